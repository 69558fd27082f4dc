//! When a run that is still going is made whole on the disk.
//!
//! Checkpoints go by work done and not by the clock, so that the same run gives the same files on any machine.

use passerby_sim::World;

use crate::estimated_bytes;

/// Work is counted in person-steps. A tick with nobody in it costs about this many.
const WORK_PER_TICK: u64 = 50;
/// About a second's.
const LEAST_WORK: u64 = 500_000;
/// Saving the world costs about as much as 20 ticks, and is to take a small share of the time.
const LEAST_TICKS: u32 = 300;
/// Going on copies the tables, so a step of work is asked for every so many poses in them.
const POSES_PER_WORK: u64 = 2;

pub(super) struct Checkpoints {
    /// Ticks between poses.
    every: u64,
    /// At the last checkpoint, or at the start.
    tick: u32,
    person_steps: u64,
    /// Since then.
    work: u64,
}

impl Checkpoints {
    pub fn new(world: &World, every: u32) -> Self {
        Self { every: every.into(), tick: world.tick(), person_steps: world.summary().person_steps, work: 0 }
    }

    /// To be called after each step. If a checkpoint is due, the most that its tables may take on the disk.
    pub fn due(&mut self, world: &World) -> Option<u64> {
        self.work += world.people().len() as u64 + WORK_PER_TICK;
        if world.tick() - self.tick < LEAST_TICKS
            || self.work < LEAST_WORK.max(self.person_steps / self.every / POSES_PER_WORK)
        {
            return None;
        }
        *self = Self::new(world, self.every as u32);
        Some(estimated_bytes(self.person_steps / self.every))
    }
}
