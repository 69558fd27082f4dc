//! Walking together.

use super::*;

/// The mean extent of a party of three across its way and along it, while it is in the middle of the street.
fn shape(width: f64, others: usize) -> [f64; 2] {
    let people = "id,x,y,goal,group,speed\na,3,Y,east,g,1.2\nb,3.7,Y,east,g,1.4\nc,4.4,Y,east,g,1.3"
        .replace('Y', &(width / 2.0).to_string());
    let crowd = format!("[[crowd]]\nname = 'others'\ncount = {others}\ngoal = 'east'\ntraits.speed = 1.2\n");
    let (mut sums, mut count) = ([0.0; 2], 0.0);
    for seed in 1..=3 {
        let scene = street(
            70.0,
            width,
            &format!("[[crowd]]\nname = 'cast'\npeople = 'cast.csv'\n{crowd}"),
            &[("cast.csv", &people)],
        );
        run_watched(&mut world(&scene, seed), 30.0, |world| {
            if world.time() > 12.0 {
                let along = |axis: usize| ["a", "b", "c"].map(|name| position(world, name)[axis]);
                let extent = |values: [f64; 3]| {
                    values.into_iter().fold(f64::MIN, f64::max) - values.into_iter().fold(f64::MAX, f64::min)
                };
                (sums, count) = ([sums[0] + extent(along(1)), sums[1] + extent(along(0))], count + 1.0);
            }
        });
    }
    sums.map(|sum| sum / count)
}

#[test]
fn a_group_walks_abreast_and_folds_into_a_v_or_a_file() {
    let [open, crowd, crush, passage] = [shape(10.0, 0), shape(10.0, 350), shape(10.0, 1100), shape(1.1, 0)];
    println!("{open:.2?} {crowd:.2?} {crush:.2?} {passage:.2?}");
    assert!(open[0] > 1.4 && open[1] < 0.15);
    assert!(crowd[0] < open[0] && crowd[1] > open[1] + 0.15);
    assert!(crush[1] > crush[0] && passage[0] < 0.3 && passage[1] > 1.2);
}

#[test]
fn groups_come_in_together_and_arrive_together_by_the_same_exit() {
    let rest = "[[crowd]]\nname = 'c'\nrate = 2\ncount = 120\ngoal = ['west', 'east']\nchoose = 'random'\ngroups = { 1 = 2, 2 = 3, 3 = 2, 5 = 1 }\n";
    let mut world = world(&street(60.0, 12.0, rest, &[]), 1);
    let mut left = vec![None; 120];
    run_watched(&mut world, 200.0, |world| {
        for note in &world.journal().notes {
            if let NoteKind::Left { exit } = note.kind {
                left[note.person as usize] = Some((exit, world.time()));
            }
        }
    });
    let pairs: Vec<_> =
        (0..120).flat_map(|person| world.acquaintances(person).map(move |(other, _)| (person, other))).collect();
    assert!(pairs.len() > 100);
    for (a, b) in pairs {
        let (a, b) = (left[a as usize].unwrap(), left[b as usize].unwrap());
        // The bound is that of NIST's technical note 1822.
        assert!(a.0 == b.0 && (a.1 - b.1).abs() < 10.0, "{a:?}, {b:?}");
    }
}

#[test]
fn a_group_waits_for_one_who_has_stopped() {
    let direction = "[[direction]]\nsay = 'b, wait for 20 seconds'\nat = 3\n";
    let mut world = world(&cast(50.0, 8.0, "id,x,y,goal,group\na,3,4,east,1\nb,3,4.8,east,1", direction), 1);
    let log = Log::of(&mut world, 22.0);
    assert!(did(&log, "a", "doing waiting for the group") && gap(&world, "a", "b") < 9.0);
    run_checked(&mut world, 38.0);
    assert!(gap(&world, "a", "b") < 1.2);
}

#[test]
fn someone_with_another_goal_parts_from_a_leader_who_stays() {
    let mut world = world(&cast(50.0, 8.0, "id,x,y,goal,group\na,3,4,,1\nb,3,4.8,east,1", ""), 1);
    assert_eq!(run_checked(&mut world, 90.0).arrived, 1);
}

#[test]
fn a_group_of_zero_means_alone_however_the_number_is_written() {
    for alone in ["0", "0.0", "-1.0"] {
        let people = format!("id,x,y,goal,group\na,25,4,east,{alone}\nb,25,4.8,west,{alone}");
        let log = Log::of(&mut world(&cast(50.0, 8.0, &people, ""), 1), 5.0);
        assert!(!did(&log, "b", "doing walking with the group"), "{alone}");
    }
}

#[test]
fn others_go_round_a_group_and_not_through_it() {
    let splits = |group: &str| {
        let tries = (0..9).map(|step| 4.4 + 0.15 * f64::from(step));
        let is_between = |y: f64| {
            let people = format!(
                "id,x,y,goal,group,speed\na,3,4.3,east,{group},1.2\nb,3,5.7,east,{group},1.2\nc,3,5,east,{group},1.2\nx,27,{y},west,,1.3"
            );
            let (mut world, mut between) = (world(&cast(30.0, 10.0, &people, ""), 1), false);
            run_watched(&mut world, 14.0, |world| {
                let [a, b, x] = ["a", "b", "x"].map(|name| position(world, name));
                between |= (x[0] - a[0]).abs() < 0.2 && (a[1]..b[1]).contains(&x[1]);
            });
            between
        };
        tries.filter(|&y| is_between(y)).count()
    };
    assert!(splits("g") == 0 && splits("") > 3, "{} and {}", splits("g"), splits(""));
}
