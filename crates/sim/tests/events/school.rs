//! The shipped school, and its fire.

use super::*;

fn school_fire(assignments: &[&str], seed: u64) -> EventSummary {
    let mut world =
        World::new(open("school", assignments), seed, &Options { threads: 1, ..Options::default() }).unwrap();
    let is_settled = |world: &World| {
        world.events().any(|event| event.name == "fire" && (event.ended.is_some() || event.stage == Some("lost")))
    };
    while !world.is_over(1200.0) && !is_settled(&world) {
        world.step();
    }
    world.step();
    world.summary().events.into_iter().find(|event| event.name == "fire").unwrap()
}

#[test]
fn the_fire_reaches_each_ending_by_what_people_did_in_time() {
    let ending = |assignments: &[&str], seed| {
        let fire = school_fire(assignments, seed);
        let has = |mark: &str| fire.marks.iter().any(|made| made == mark);
        match stages(&fire)[..] {
            ["small"] if has("treated") && has("put_out") => "put out",
            ["small", "medium", .., "small"] if has("sprayed") && has("put_out") => "beaten back",
            [.., "large"] if has("hosed") && has("fought_down") => "fought down",
            [.., "large", "lost"] if has("building_lost") => "lost",
            _ => panic!("{fire:?}"),
        }
    };
    let endings: Vec<&str> = (1..=12).map(|seed| ending(&[], seed)).collect();
    println!("{endings:?}");
    assert!(["put out", "beaten back", "fought down"].iter().all(|one| endings.contains(one)));
    // The same seeds end otherwise if the fire is nearer to water, or if too few come to fight it.
    let seeds = || (1..).zip(&endings).filter(|(_, one)| **one == "fought down").map(|(seed, _)| seed);
    assert!(seeds().all(|seed| ["put out", "beaten back"].contains(&ending(&["event.fire.place=classroom 3"], seed))));
    // A lone firefighter may come before it is large, but cannot fight it down.
    let alone: Vec<&str> = seeds().map(|seed| ending(&["crowd.firefighters.count=1"], seed)).collect();
    assert!(alone.contains(&"lost") && !alone.contains(&"fought down"), "{alone:?}");
}

#[test]
fn two_teachers_differ_by_courage_where_a_cell_consults_a_network() {
    let mut world = world(&open("school", &["traits.resourceful=0"]), 1);
    while world.events().all(|event| event.stage != Some("medium")) {
        assert!(!world.is_over(600.0));
        world.step();
    }
    let later = world.time() + 1.0;
    run(&mut world, later);
    assert_eq!(
        ["teacher-3", "teacher-4"].map(|name| (primed(&world, name), response(&world, name))),
        [("teacher".into(), "extinguish".into()), ("teacher".into(), "lead_away".into())]
    );
}

#[test]
fn the_school_keeps_its_timetable_cleans_its_coffee_machine_and_resumes_alike() {
    let scene = open("school", &[]);
    let mut unbroken = world(&scene, 2);
    let summary = run_checked(&mut unbroken, 325.0);
    let seated = unbroken.people().filter(|state| state.posture == "sitting" && state.activity == "studying").count();
    assert!(
        seated >= 34 && summary.directions.is_empty() && summary.stuck.is_empty(),
        "{seated} {:?} {:?}",
        summary.directions,
        summary.stuck
    );
    assert!(
        summary.events[0].kind == "dirty_machine"
            && summary.events[0].ended_s.is_some()
            && summary.events[0].responses >= 1
    );

    let reloaded = |world: &World| {
        let mut bytes = Vec::new();
        world.save(&mut bytes).unwrap();
        World::load(scene.clone(), &bytes[..], &Options { threads: 2, ..Options::default() }).unwrap()
    };
    let mut broken = reloaded(&unbroken);
    while !unbroken.is_over(520.0) {
        unbroken.step();
        broken.step();
        if unbroken.tick().is_multiple_of(37) {
            broken = reloaded(&broken);
        }
        assert_eq!(broken.digest(), unbroken.digest(), "at {} s", unbroken.time());
    }
}
