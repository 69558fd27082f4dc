//! The examples that the manual walks through.

mod common;

use std::path::PathBuf;

use common::stage::{Deeds, state_of};
use common::{load, world};
use passerby_sim::Files;

fn in_project(path: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "../..", path].iter().collect()
}

#[test]
fn the_busker_and_the_coin_take_under_80_lines_and_are_as_the_tutorial_shows_them() {
    let tutorial = std::fs::read_to_string(in_project("docs/tutorial-behaviour.md")).unwrap();
    let files = std::fs::read_dir(in_project("examples/busker")).unwrap().map(|entry| entry.unwrap().path());
    let texts: Vec<String> =
        files.filter(|path| path.is_file()).map(|path| std::fs::read_to_string(path).unwrap()).collect();
    assert!(texts.iter().map(|text| text.lines().count()).sum::<usize>() < 80);
    for paragraph in texts.iter().flat_map(|text| text.split("\n\n")) {
        assert!(tutorial.contains(paragraph.trim()), "{paragraph}");
    }
}

#[test]
fn some_stop_for_the_busker_and_the_generous_give_a_coin() {
    let takings = |assignment: &str| {
        let mut files = Files::open(in_project("examples/busker")).unwrap();
        files.set(assignment).unwrap();
        let mut world = world(&load(files).unwrap(), 1);
        let deeds = Deeds::of(&mut world, 150.0);
        let count =
            |action: &str| deeds.0.iter().filter(|deed| deed.action == action && deed.outcome == "done").count();
        assert_eq!(state_of(&world, "hat", "coins"), count("toss_coin").to_string());
        (count("watch"), count("toss_coin"))
    };
    let (listeners, coins) = takings("seed=1");
    assert!((10..60).contains(&listeners) && (1..listeners).contains(&coins), "{listeners} {coins}");
    assert_eq!(takings("traits.generous=0").1, 0);
    assert_eq!(takings("traits.haste=1"), (0, 0));
}

#[test]
fn the_door_example_does_all_that_it_is_told() {
    let mut world = world(&load(Files::open(in_project("examples/door")).unwrap()).unwrap(), 1);
    let deeds = Deeds::of(&mut world, 45.0);
    assert_eq!(deeds.by("jane-1")[..5], ["stand_up", "walk_to", "reach", "grasp", "turn"]);
    assert!(world.directions().iter().all(|direction| direction.done == 1));
    assert!(world.object(world.find_object("bag").unwrap()).position[0] > 10.0);
}
