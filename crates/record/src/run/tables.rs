//! The files that grow as a run goes, and closing them together with the world that they lead up to.

use std::path::Path;

use passerby_sim::World;
use passerby_source::Problem;

use super::perform::{Performer, Share};
use super::showing::LastShown;
use super::{RunSummary, SNAPSHOT, journal, transcribe};
use crate::Recorder;
use crate::folder::{Draft, commit_together};
use crate::measure::Saved;
use crate::readings::Cases;

pub(super) struct Tables {
    recorder: Recorder,
    /// Ticks between poses.
    pub every: u32,
    shown: LastShown,
    cases: Cases,
}

impl Tables {
    pub fn new(recorder: Recorder, every: u32, shown: LastShown, folder: &Path) -> Self {
        Self { recorder, every, shown, cases: Cases::new(folder) }
    }

    pub fn for_each_share(
        &mut self,
        performer: &impl Performer,
        shares: &[Share],
        add: impl Fn(&mut Self, &World) -> Result<(), Problem>,
    ) -> Result<(), Problem> {
        performer.worlds().zip(shares).try_for_each(|(world, share)| {
            self.recorder.only.clone_from(share);
            add(self, world)
        })
    }

    pub fn add_poses(&mut self, world: &World) -> Result<(), Problem> {
        if world.time() < world.scene().warm_up {
            return Ok(());
        }
        transcribe::poses(world, &mut self.recorder)?;
        self.shown.record(world, &mut self.recorder)
    }

    /// Returns how many poses were due.
    pub fn add_last_step(&mut self, performer: &impl Performer, shares: &[Share]) -> Result<usize, Problem> {
        let world = performer.world();
        self.for_each_share(performer, shares, |tables, world| journal::last_step(world, &mut tables.recorder))?;
        self.cases.observe(world)?;
        if !world.tick().is_multiple_of(self.every) {
            return Ok(0);
        }
        self.for_each_share(performer, shares, Self::add_poses)?;
        Ok(world.people().len())
    }

    /// Makes the folder a whole run, but for its replay. Returns what tables that go on from it need.
    pub fn close(
        mut self,
        performer: &impl Performer,
        shares: &[Share],
        measures: &Saved,
        summary: &RunSummary,
        folder: &Path,
    ) -> Result<(u32, LastShown), Problem> {
        self.for_each_share(performer, shares, |tables, world| journal::running_actions(world, &mut tables.recorder))?;
        // Everything is written before anything is put in place, so that a failure leaves all as it was.
        let (snapshot, file) = Draft::create(folder.join(SNAPSHOT))?;
        performer.world().save(file).map_err(|error| snapshot.unwritable(error))?;
        let mut drafts = self.recorder.drafts()?;
        drafts.extend(self.cases.finish()?);
        drafts.extend(measures.draft(folder)?);
        drafts.extend([snapshot, summary.draft(folder)?]);
        commit_together(folder, drafts)?;
        Ok((self.every, self.shown))
    }
}
