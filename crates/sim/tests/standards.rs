//! The scenes of `examples/rimea`, which are modelled on the fifteen tests of the RiMEA guideline.

mod common;

use std::collections::HashMap;

use common::{exits_taken, open, run_checked, run_watched, world};
use passerby_sim::{PersonState, TraitValue, World};

fn start_seeded(name: &str, assignments: &[&str], seed: u64) -> World {
    world(&open(&format!("{}/../../examples/rimea/{name}.toml", env!("CARGO_MANIFEST_DIR")), assignments), seed)
}

fn start(name: &str, assignments: &[&str]) -> World {
    start_seeded(name, assignments, 1)
}

fn time_to_clear(name: &str, assignments: &[&str]) -> f64 {
    let summary = run_checked(&mut start(name, assignments), 1500.0);
    println!("{name} {assignments:?}: {:?} s", summary.cleared_s);
    summary.cleared_s.unwrap_or_else(|| panic!("{name} {assignments:?}: {:?}", summary.stuck.first()))
}

fn speed(state: &PersonState) -> f64 {
    f64::from(state.velocity[0].hypot(state.velocity[1]))
}

fn number(world: &World, person: u32, name: &str) -> f64 {
    match world.traits(person).find(|(known, _)| *known == name) {
        Some((_, TraitValue::Number(value))) => f64::from(value),
        other => panic!("{other:?}"),
    }
}

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

fn is_between_levels(state: &PersonState) -> bool {
    0.0 < state.position[2] && state.position[2] < 5.0
}

#[test]
fn test_1_speed_in_a_corridor() {
    assert!((26.0..34.0).contains(&time_to_clear("01-corridor", &[])));
}

#[test]
fn tests_2_and_3_speed_on_a_stair() {
    for (name, speed) in [("02-stair-up", 0.5), ("03-stair-down", 0.7)] {
        let mut seconds = 0.0;
        let on_stair = |world: &World| seconds += 0.1 * world.people().filter(is_between_levels).count() as f64;
        assert_eq!(run_watched(&mut start(name, &[]), 60.0, on_stair).arrived, 1);
        assert!((seconds * speed / 8.66 - 1.0).abs() < 0.03, "{name}: {seconds} s");
    }
}

#[test]
fn test_4_speed_falls_with_density() {
    let speeds = [500, 1000, 2000, 3000, 4000, 5000, 6000].map(|count| {
        let mut world = start("04-density", &[&format!("crowd.all.count={count}")]);
        assert_eq!(run_checked(&mut world, 8.0).people, count);
        let middle = world.people().filter(|state| (35.0..65.0).contains(&state.position[0]));
        mean(&middle.map(|state| f64::from(state.velocity[0])).collect::<Vec<_>>())
    });
    println!("{speeds:.2?}");
    assert!(speeds.is_sorted_by(|a, b| a > b) && speeds[0] > 1.1 && speeds[6] < 0.25, "{speeds:?}");
}

#[test]
fn test_5_each_sets_off_at_their_time() {
    let (mut world, mut set_off) = (start("05-delays", &[]), HashMap::new());
    let summary = run_watched(&mut world, 200.0, |world| {
        for state in world.people().filter(|state| state.activity == "walking") {
            set_off.entry(state.person).or_insert(world.time());
        }
    });
    assert_eq!((summary.arrived, set_off.len()), (10, 10));
    for (person, time) in set_off {
        assert!((time - number(&world, person, "delay")).abs() < 0.3, "{person} at {time} s");
    }
}

#[test]
fn test_6_nobody_cuts_a_corner() {
    assert!(time_to_clear("06-right-angle", &[]) < 40.0);
}

#[test]
fn test_7_speeds_follow_age() {
    let mut world = start("07-speed-by-age", &[]);
    run_checked(&mut world, 12.0);
    for (ages, expected) in [(20.0..40.0, 1.405), (40.0..60.0, 1.315), (60.0..80.0, 1.075)] {
        let group = world.people().filter(|state| ages.contains(&number(&world, state.person, "age")));
        let found = mean(&group.map(|state| speed(&state)).collect::<Vec<_>>());
        assert!((found / expected - 1.0).abs() < 0.06, "{ages:?}: {found}");
    }
}

#[test]
fn test_8_one_change_moves_the_time_one_way() {
    let usual = time_to_clear("08-storeys", &[]);
    for (key, quicker, slower) in
        [("crowd.all.traits.speed", 1.7, 0.9), ("stair.lower.width", 1.8, 0.8), ("crowd.all.count", 120.0, 240.0)]
    {
        let [quicker, slower] =
            [quicker, slower].map(|value| time_to_clear("08-storeys", &[&format!("{key}={value}")]));
        assert!(quicker < usual && usual < slower, "{key}: {quicker}, {usual}, {slower}");
    }
}

#[test]
fn test_9_half_the_exits_take_twice_as_long() {
    let shut = ["door.north-west.open=false", "door.north-east.open=false"];
    let ratio = time_to_clear("09-exits", &shut) / time_to_clear("09-exits", &[]);
    assert!((1.7..2.3).contains(&ratio), "{ratio}");
}

#[test]
fn test_10_everyone_uses_their_own_exit() {
    let mut world = start("10-own-exits", &[]);
    let starts: HashMap<u32, f64> = world.people().map(|state| (state.person, state.position[0])).collect();
    let taken = exits_taken(&mut world, 100.0);
    assert_eq!((taken["main"].len(), taken["side"].len()), (15, 8));
    assert!(taken["main"].iter().all(|person| starts[person] < 12.0));
}

/// Only half of the guideline's test: it also expects most to take the nearer exit, and here the crowd splits evenly.
#[test]
fn test_11_most_take_the_nearer_exit_and_some_the_farther() {
    let taken = exits_taken(&mut start("11-nearer-exit", &[]), 900.0);
    let (near, far) = (taken["near"].len(), taken["far"].len());
    println!("{near} near, {far} far");
    assert!(near + far == 1000 && near > 550 && far > 100, "{near}, {far}");
}

#[test]
fn two_queues_side_by_side_clear_when_exits_are_drawn_at_random() {
    time_to_clear("11-nearer-exit", &["crowd.all.choose=random"]);
}

#[test]
fn test_12_flow_rises_with_width_and_there_is_no_second_jam() {
    let times = [80, 100, 120].map(|width| {
        let mut most_waiting = 0;
        let at_second = |state: &PersonState| {
            (state.position[0] - 25.0).hypot(state.position[1] - 5.0) < 2.5 && state.position[0] < 25.0
        };
        let mut world = start("12-bottlenecks", &[&format!("level.ground.plan=bottlenecks-{width}.wkt")]);
        let summary = run_watched(&mut world, 400.0, |world| {
            most_waiting = most_waiting.max(world.people().filter(at_second).count())
        });
        println!("{width} cm: {:?} s, at most {most_waiting} at the second", summary.cleared_s);
        assert!(most_waiting <= 12, "{width}: {most_waiting}");
        summary.cleared_s.unwrap()
    });
    assert!(times.is_sorted_by(|a, b| a > b), "{times:?}");
}

#[test]
fn test_13_a_crowd_is_faster_down_than_up_at_equal_density() {
    let [down, up] = [&[][..], &["crowd.all.from=foot", "crowd.all.goal=top"]].map(|assignments| {
        let mut by_count = HashMap::<usize, Vec<f64>>::new();
        let summary = run_watched(&mut start("13-crowd-on-a-stair", assignments), 400.0, |world| {
            let speeds: Vec<f64> = world.people().filter(is_between_levels).map(|state| speed(&state)).collect();
            by_count.entry(speeds.len() / 5).or_default().extend(speeds);
        });
        assert_eq!(summary.arrived, 150);
        by_count
    });
    let shared: Vec<usize> = down.keys().copied().filter(|&count| count > 0 && up.contains_key(&count)).collect();
    assert!(shared.len() >= 3 && shared.iter().all(|count| mean(&down[count]) > mean(&up[count])));
}

#[test]
fn test_14_the_level_way_is_taken_unless_it_is_shut() {
    for (assignments, over_the_bridge) in [(&[][..], false), (&["door.gate.open=false"], true)] {
        let mut climbed = false;
        let watch = |world: &World| climbed |= world.people().any(|state| state.level == 1);
        assert_eq!(run_watched(&mut start("14-stairs-or-level", assignments), 120.0, watch).arrived, 10);
        assert_eq!(climbed, over_the_bridge);
    }
}

#[test]
fn test_15_a_corner_takes_between_the_short_and_the_long_straight() {
    // A straight's time is that of its slowest walker, which varies by 20 s from seed to seed.
    let times = [1, 2, 3].map(|seed| {
        let mut last_seen = [0.0; 3];
        let watch =
            |world: &World| world.people().for_each(|state| last_seen[state.person as usize / 500] = world.time());
        assert_eq!(run_watched(&mut start_seeded("15-corner", &[], seed), 400.0, watch).arrived, 1500);
        last_seen
    });
    let [corner, short, long] = [0, 1, 2].map(|way| mean(&times.map(|run| run[way])));
    println!("corner {corner} s, short {short} s, long {long} s");
    assert!(short < corner && corner < long, "{times:?}");
}
