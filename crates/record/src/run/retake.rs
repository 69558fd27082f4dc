//! Running a run again into a new folder, with some people changed.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use passerby_sim::{Recast, Registry, World};
use passerby_source::{Problem, Problems};

use super::inputs::{self, Recording};
use super::{Finished, Performer, Watcher, open_saved, perform};
use crate::Wardrobe;
use crate::folder::{damaged, write_whole};
use crate::staging::Staging;

/// In the folder of a retake: every recast that it was made with, the first first.
pub(super) const FILE: &str = "retakes.json";

/// A retake that is ready to run.
pub struct Retake {
    takes: passerby_sim::Retake,
    recasts: Vec<Recast>,
    recording: Recording,
    staging: Staging,
    wardrobe: Wardrobe,
    folder: PathBuf,
    /// How the run ended: its tick, its digest, and whether anyone was left.
    ending: (u32, u64, bool),
}

impl Retake {
    pub fn open(folder: &Path, recast: Recast, threads: usize, registry: Registry) -> Result<Self, Problems> {
        let (recorded, recording, engine) = open_saved(folder, threads, registry)?;
        let path = folder.join(FILE);
        let mut recasts: Vec<Recast> = match path.exists() {
            true => serde_json::from_slice(&std::fs::read(&path).unwrap_or_default())
                .map_err(|error| damaged(&path, error))?,
            false => Vec::new(),
        };
        recasts.push(recast);
        let staging = Staging::read(folder)?;
        Ok(Self {
            takes: passerby_sim::Retake::new(&recorded, &recasts, &engine)?,
            wardrobe: Wardrobe::load(&folder.join(inputs::FOLDER), &staging.casting, &None)?,
            staging: Staging { casting: staging.casting, ..Staging::of(&recorded) },
            ending: (recorded.tick(), recorded.digest(), !recorded.is_empty()),
            folder: folder.to_owned(),
            recasts,
            recording,
        })
    }

    /// As long as the run or, if that ended because everyone had left, as long as its scene allows.
    pub fn usual_duration(&self) -> f64 {
        let recorded = passerby_action::seconds(self.ending.0);
        if self.ending.2 { recorded } else { recorded.max(self.takes.world().scene().duration) }
    }

    pub fn run(
        mut self,
        out: Option<&Path>,
        overwrite: bool,
        duration: f64,
        watcher: Watcher,
    ) -> Result<Finished, Problems> {
        let destination = super::Destination::claim(out, overwrite)?;
        let recasts = serde_json::to_vec_pretty(&self.recasts).map_err(|error| Problem::new(error.to_string()))?;
        let staging = std::mem::take(&mut self.staging);
        let (recording, wardrobe) = (self.recording.clone(), std::mem::take(&mut self.wardrobe));
        let summary = perform(
            &mut self,
            destination.working_folder(),
            duration,
            Some((&recording, &staging, &wardrobe)),
            watcher,
        )?;
        write_whole(destination.working_folder().join(FILE), &recasts)?;
        Ok(Finished { folder: destination.finish()?, summary, recorded: true })
    }

    fn check(&self) -> Result<(), Problem> {
        let recorded = self.takes.recorded();
        if recorded.tick() == self.ending.0 && recorded.digest() != self.ending.1 {
            let problem = Problem::in_file(
                self.folder.display(),
                "this release does not repeat this run exactly, so it cannot keep anyone's performance",
            );
            return Err(problem.hint("run its `inputs/scene.toml` again, and retake that"));
        }
        Ok(())
    }
}

impl Performer for Retake {
    fn world(&self) -> &World {
        self.takes.world()
    }

    fn step(&mut self) -> Result<(), Problem> {
        self.takes.step();
        self.check()
    }

    fn worlds(&self) -> impl Iterator<Item = &World> {
        self.takes.worlds()
    }

    fn shares(&self) -> Vec<Option<Arc<[bool]>>> {
        let (people, last) = (self.world().scene().members().len() as u32, self.recasts.len());
        let share = |take: usize| {
            Some((0..people).map(|person| self.takes.take_of(person) == take).chain([take == last]).collect())
        };
        (0..=last).map(share).collect()
    }
}
