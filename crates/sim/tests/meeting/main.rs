//! Acquaintances, partners, groups and moods.

#[path = "../common/mod.rs"]
mod common;
mod greeting;
mod groups;
mod reading;
mod ties;

use std::sync::Arc;

use common::{Log, exit, files, load, position, rectangle, run_checked, run_watched, scene, world};
use passerby_belief::{Cases, FitOptions, Kind, Network};
use passerby_sim::{Files, NoteKind, Options, Scene, TraitValue, World, shipped_network};

const EXAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/meeting");

/// A shipped example, with some cells of its people file changed.
fn example(name: &str, changes: &[(&str, &str, &str)], assignments: &[&str]) -> Arc<Scene> {
    let mut files = Files::open(format!("{EXAMPLES}/{name}.toml")).unwrap();
    let text = std::fs::read_to_string(format!("{EXAMPLES}/{name}.csv")).unwrap();
    let mut rows: Vec<Vec<&str>> = text.lines().map(|line| line.split(',').collect()).collect();
    for &(who, column, value) in changes {
        let column = rows[0].iter().position(|name| *name == column).unwrap();
        rows.iter_mut().find(|row| row[0] == who).unwrap()[column] = value;
    }
    assignments.iter().for_each(|assignment| files.set(assignment).unwrap());
    let text: Vec<String> = rows.iter().map(|row| row.join(",")).collect();
    load(files.with(&format!("{name}.csv"), text.join("\n"))).unwrap()
}

/// In how many of ten seeds.
fn how_often(scene: &Arc<Scene>, holds: impl Fn(&Log) -> bool) -> usize {
    (1..=10).filter(|&seed| holds(&Log::of(&mut world(scene, seed), 70.0))).count()
}

fn did(log: &Log, who: &str, what: &str) -> bool {
    log.when(who, what).is_some()
}

fn mood(world: &World, name: &str) -> String {
    let mood = world.traits(world.scene().person(name).unwrap()).find(|held| held.0 == "mood").unwrap().1;
    if let TraitValue::Name(mood) = mood { mood.into() } else { panic!() }
}

fn number(world: &World, person: u32, name: &str) -> f32 {
    if let TraitValue::Number(value) = world.traits(person).find(|held| held.0 == name).unwrap().1 {
        value
    } else {
        panic!()
    }
}

fn gap(world: &World, a: &str, b: &str) -> f64 {
    let (a, b) = (position(world, a), position(world, b));
    (a[0] - b[0]).hypot(a[1] - b[1])
}

fn street(length: f64, width: f64, rest: &str, others: &[(&str, &str)]) -> Arc<Scene> {
    let exits =
        exit("west", &rectangle(0.0, 0.0, 1.0, width)) + &exit("east", &rectangle(length - 1.0, 0.0, length, width));
    scene(&rectangle(0.0, 0.0, length, width), &format!("{rest}\n{exits}"), others)
}

fn cast(length: f64, width: f64, people: &str, rest: &str) -> Arc<Scene> {
    street(length, width, &format!("{rest}\n[[crowd]]\nname = 'cast'\npeople = 'cast.csv'\n"), &[("cast.csv", people)])
}

fn town(rest: &str, others: &[(&str, &str)]) -> Arc<Scene> {
    let crowd = "[[crowd]]\nname = 'c'\ncount = 150\ngoal = ['west', 'east']\nchoose = 'random'\nacquaintances = 30\n";
    street(150.0, 14.0, &format!("{rest}\n{crowd}"), others)
}

#[test]
fn company_is_the_same_at_any_thread_count_and_across_a_save() {
    let crowd = "[[crowd]]\nname = 'c'\ncount = 1500\ngoal = ['west', 'east']\nchoose = 'random'\nacquaintances = 60\ngroups = { 1 = 3, 2 = 1, 4 = 1 }\ntraits.desire_to_chat = 0.9\n";
    let scene = street(150.0, 60.0, crowd, &[]);
    let mut unbroken = world(&scene, 1);
    let summary = run_checked(&mut unbroken, 25.0);
    assert!(summary.consults["accept"] > 0 && unbroken.people().any(|state| state.activity == "chatting"));
    let mut broken = World::new(scene.clone(), 1, &Options::default()).unwrap();
    for (seconds, threads) in [(7.3, 2), (13.1, 8), (19.9, 1), (25.0, 1)] {
        while !broken.is_over(seconds) {
            broken.step();
        }
        let mut bytes = Vec::new();
        broken.save(&mut bytes).unwrap();
        broken = World::load(scene.clone(), &bytes[..], &Options { threads, ..Options::default() }).unwrap();
    }
    assert_eq!(broken.digest(), unbroken.digest());
}
