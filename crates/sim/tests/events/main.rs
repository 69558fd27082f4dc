//! Smart events, message boards, priming, and the four kinds of action.

mod attention;
#[path = "../common/mod.rs"]
mod common;
mod days;
mod hazards;
mod mistakes;
mod paper;
mod school;

use std::sync::Arc;

use common::stage::Deeds;
use common::{Log, exit, files, load, open, position, rectangle, run_checked, run_watched, scene, world};
use passerby_sim::{EventSummary, NoteKind, Options, Primer, Scene, Unheeded, World};

fn place(name: &str, category: &str, [x0, y0, x1, y1]: [f64; 4]) -> String {
    format!("[[place]]\nname = '{name}'\ntype = '{category}'\narea = '{}'\n", rectangle(x0, y0, x1, y1))
}

fn object(name: &str, kind: &str, [x, y]: [f64; 2]) -> String {
    format!("[[object]]\nname = '{name}'\nkind = '{kind}'\nat = [{x}, {y}]\n")
}

/// A hall of 60 x 20 m with a library file of its own, and people.
fn hall(rest: &str, library: &str, people: &str) -> Arc<Scene> {
    let rest = format!("library = ['own.toml']\n{rest}\n[[crowd]]\nname = 'cast'\npeople = 'cast.csv'\n");
    scene(&rectangle(0.0, 0.0, 60.0, 20.0), &rest, &[("own.toml", library), ("cast.csv", people)])
}

fn run(world: &mut World, seconds: f64) -> &mut World {
    run_checked(world, seconds);
    world
}

fn response(world: &World, name: &str) -> String {
    world.response(world.scene().person(name).unwrap()).map_or("", |response| response.1).to_owned()
}

fn primed(world: &World, name: &str) -> String {
    world.primed(world.scene().person(name).unwrap()).unwrap_or("").to_owned()
}

fn notes(world: &mut World, seconds: f64) -> Vec<(String, NoteKind)> {
    let mut notes = Vec::new();
    while !world.is_over(seconds) {
        world.step();
        notes.extend(
            world
                .journal()
                .notes
                .iter()
                .map(|note| (world.scene().members()[note.person as usize].name.clone(), note.kind)),
        );
    }
    notes
}

fn stages(event: &EventSummary) -> Vec<&str> {
    event.stages.iter().map(|stage| stage.name.as_str()).collect()
}
