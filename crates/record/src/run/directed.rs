//! Runs whose world is changed from outside as they go, and what is needed to run a folder's scene again.

use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Arc;

use passerby_sim::{Registry, Scene, World};
use passerby_source::{Problem, Problems};

use super::Finished;
use super::destination::Destination;
use super::inputs::{self, Recording};
use super::perform::{Performer, perform};
use super::transcribe::add_editions;
use crate::staging::Staging;
use crate::{Setting, Wardrobe};

struct Directed<'a> {
    world: World,
    direct: &'a mut dyn FnMut(&mut World),
    editions: Vec<(String, String)>,
    /// The time, the door, and whether it was opened.
    doors: Vec<(f64, usize, bool)>,
    door_count: usize,
}

impl Performer for Directed<'_> {
    fn world(&self) -> &World {
        &self.world
    }

    fn step(&mut self) -> Result<(), Problem> {
        let (scene, world) = (Arc::clone(self.world.shared_scene()), &mut self.world);
        let were_open: Vec<bool> = (0..self.door_count).map(|door| world.is_door_open(door)).collect();
        (self.direct)(world);
        let moved = were_open.into_iter().enumerate().filter(|&(door, was)| world.is_door_open(door) != was);
        self.doors.extend(moved.map(|(door, was)| (world.time(), door, !was)));
        if !Arc::ptr_eq(&scene, world.shared_scene()) {
            add_editions(world, &mut self.editions);
        }
        world.step();
        Ok(())
    }
}

/// When a door shuts and opens in turn, given when the clock turns it and what else was done to it.
fn turns_with(scheduled: &[f64], done: impl Iterator<Item = (f64, bool)>) -> Vec<f64> {
    let mut states: Vec<_> = done.chain(scheduled.iter().zip(0..).map(|(&time, turn)| (time, turn % 2 == 1))).collect();
    states.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut open = true;
    states.into_iter().filter(|state| std::mem::replace(&mut open, state.1) != state.1).map(|state| state.0).collect()
}

/// Records `world`, which is at its start and keeps a journal, into the new folder `out`. `direct` is called before
/// each step.
pub fn run_directed(
    world: World,
    duration: f64,
    out: &Path,
    direct: &mut dyn FnMut(&mut World),
) -> Result<Finished, Problems> {
    let (wardrobe, staging) = (Wardrobe::of_scene(world.scene())?, Staging::of(&world));
    let (destination, recording) = (Destination::claim(Some(out), false)?, Recording { every: 1, watch: Vec::new() });
    let door_count = world.scene().fixtures().filter(|fixture| fixture.kind == "door").count();
    let mut directed = Directed { world, direct, editions: Vec::new(), doors: Vec::new(), door_count };
    let (folder, kept) = (destination.working_folder(), Some((&recording, &staging, &wardrobe)));
    let summary = perform(&mut directed, folder, duration, kept, &mut |_| ControlFlow::Continue(()))?;

    if !directed.editions.is_empty() || !directed.doors.is_empty() {
        let mut setting = Setting::read(folder)?;
        setting.networks.append(&mut directed.editions);
        for (door, place) in setting.places.iter_mut().filter(|place| place.kind == "door").enumerate() {
            let done = directed.doors.iter().filter(|it| it.1 == door).map(|it| (it.0, it.2));
            place.turns_at = turns_with(&place.turns_at, done);
        }
        setting.write(folder)?;
        crate::write_replay(folder)?;
    }
    Ok(Finished { folder: destination.finish()?, summary, recorded: true })
}

/// The scene that the run in `folder` started with.
pub fn scene_of_run(folder: &Path, registry: Registry) -> Result<Scene, Problems> {
    let title = Setting::read(folder)?.title;
    let mut scene = Scene::load(inputs::load(folder)?.0, registry)?;
    scene.title = title;
    Ok(scene)
}
