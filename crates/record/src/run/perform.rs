//! Stepping a world to its end, and writing what it does.

use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use passerby_sim::World;
use passerby_source::Problem;

use super::inputs::{self, Recording};
use super::showing::LastShown;
use super::{RunSummary, SNAPSHOT, SUMMARY, Watcher, journal, transcribe};
use crate::folder::{Draft, write_whole};
use crate::measure::{Meter, Saved};
use crate::readings::Cases;
use crate::staging::Staging;
use crate::{Recorder, Wardrobe, estimated_bytes};

const SUMMARY_FORMAT: u32 = 1;
/// Bytes of setting, snapshot and notes for each person, beside their poses.
const BYTES_PER_PERSON: u64 = 4000;
/// A run stops, whole, while the disk still has this many bytes for finishing it.
const RESERVE_BYTES: u64 = 100 << 20;
/// Poses recorded between looks at the disk.
const POSES_PER_LOOK: usize = 200_000;

/// For each person, and last for what is nobody's, whether their rows come from one world. `None` is all of them.
type Share = Option<Arc<[bool]>>;

/// A world, or the several of a retake.
pub(super) trait Performer {
    /// The one that has everyone in it, and is measured and saved.
    fn world(&self) -> &World;

    fn step(&mut self) -> Result<(), Problem>;

    /// All that rows come from.
    fn worlds(&self) -> impl Iterator<Item = &World> {
        std::iter::once(self.world())
    }

    /// One for each of the worlds.
    fn shares(&self) -> Vec<Share> {
        vec![None]
    }
}

impl Performer for World {
    fn world(&self) -> &World {
        self
    }

    fn step(&mut self) -> Result<(), Problem> {
        World::step(self);
        Ok(())
    }
}

pub(super) struct Tables {
    recorder: Recorder,
    /// Ticks between poses.
    every: u32,
    shown: LastShown,
    cases: Cases,
}

impl Tables {
    pub fn new(recorder: Recorder, every: u32, shown: LastShown, folder: &Path) -> Self {
        Self { recorder, every, shown, cases: Cases::new(folder) }
    }

    fn for_each_share(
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

    fn add_poses(&mut self, world: &World) -> Result<(), Problem> {
        if world.time() < world.scene().warm_up {
            return Ok(());
        }
        transcribe::poses(world, &mut self.recorder)?;
        self.shown.record(world, &mut self.recorder)
    }
}

/// From time 0. Only the summary is written, unless there is all that a recorded run keeps.
pub(super) fn perform(
    performer: &mut impl Performer,
    folder: &Path,
    duration: f64,
    kept: Option<(&Recording, &Staging, &Wardrobe)>,
    watcher: Watcher,
) -> Result<RunSummary, Problem> {
    let (world, mut tables) = (performer.world(), None);
    if let Some((recording, staging, wardrobe)) = kept {
        check_space(world, duration, recording.every, folder)?;
        inputs::store(folder, world.scene().files(), wardrobe, recording)?;
        staging.write(folder)?;
        let mut recorder = Recorder::create(folder, &transcribe::setting(world, recording.every))?;
        transcribe::objects(world, 0..world.objects().len() as u32, &mut recorder)?;
        let tables = tables.insert(Tables::new(recorder, recording.every, LastShown::default(), folder));
        tables.for_each_share(performer, &performer.shares(), Tables::add_poses)?;
    }
    let meter = Meter::new(world);
    carry_on(performer, meter, duration, tables, folder, watcher, &Default::default())
}

/// Steps to the end, and writes everything that closes a run. `earlier` holds the phase times of a run so far.
pub(super) fn carry_on(
    performer: &mut impl Performer,
    mut meter: Meter,
    duration: f64,
    mut tables: Option<Tables>,
    folder: &Path,
    watcher: Watcher,
    earlier: &serde_json::Value,
) -> Result<RunSummary, Problem> {
    let (mut stopped, mut poses, mut measuring_s, mut recording_s) = (None, 0, 0.0, 0.0);
    let shares = performer.shares();
    while stopped.is_none() && !performer.world().is_over(duration) {
        performer.step()?;
        let (world, began) = (performer.world(), Instant::now());
        meter.observe(world);
        measuring_s += began.elapsed().as_secs_f64();
        if let Some(tables) = &mut tables {
            let began = Instant::now();
            tables
                .for_each_share(performer, &shares, |tables, world| journal::last_step(world, &mut tables.recorder))?;
            tables.cases.observe(world)?;
            if world.tick().is_multiple_of(tables.every) {
                tables.for_each_share(performer, &shares, Tables::add_poses)?;
                poses += world.people().len();
            }
            if poses >= POSES_PER_LOOK {
                poses = 0;
                stopped = fs4::available_space(folder).is_ok_and(|free| free < RESERVE_BYTES).then_some("disk full");
            }
            recording_s += began.elapsed().as_secs_f64();
        }
        stopped = stopped.or(watcher(world).is_break().then_some("interrupted"));
    }

    let world = performer.world();
    let ended =
        stopped.filter(|_| !world.is_over(duration)).unwrap_or(if world.is_empty() { "empty" } else { "duration" });
    let report = meter.report(world);
    let mut summary = RunSummary {
        format: SUMMARY_FORMAT,
        scene: world.scene().title.clone(),
        ended,
        world: world.summary(),
        clearing: report.clearing.clone(),
        measures: report.measures.iter().map(|it| (it.measure.name.clone(), it.figures.clone())).collect(),
    };
    summary.world.phase_s.extend([("measure".into(), measuring_s), ("record".into(), recording_s)]);
    summary.world.phase_s.iter_mut().for_each(|(phase, seconds)| *seconds += earlier[phase].as_f64().unwrap_or(0.0));

    let recorded = tables.is_some();
    if let Some(mut tables) = tables {
        tables.for_each_share(performer, &shares, |tables, world| {
            journal::running_actions(world, &mut tables.recorder)
        })?;
        // Everything is written before anything is put in place, so that a failure leaves all as it was.
        let (snapshot, file) = Draft::create(folder.join(SNAPSHOT))?;
        world.save(file).map_err(|error| snapshot.unwritable(error))?;
        let measures = Saved { digest: world.digest(), meter, report }.draft(folder)?;
        let cases = tables.cases.finish()?;
        tables.recorder.finish()?;
        measures.into_iter().chain(cases).chain([snapshot]).try_for_each(Draft::commit)?;
    }
    let text = serde_json::to_string_pretty(&summary).map_err(|error| Problem::new(error.to_string()))?;
    write_whole(folder.join(SUMMARY), (text + "\n").as_bytes())?;
    if recorded {
        #[cfg(feature = "replay")]
        crate::write_replay(folder)?;
    }
    Ok(summary)
}

pub(super) fn check_space(world: &World, duration: f64, every: u32, folder: &Path) -> Result<(), Problem> {
    let poses = world.steps_to_come(duration) / u64::from(every);
    let needed = estimated_bytes(poses) + BYTES_PER_PERSON * world.scene().members().len() as u64;
    match fs4::available_space(folder) {
        Ok(free) if free < needed => {
            let gigabytes = |bytes: u64| bytes as f64 / 1e9;
            let problem = Problem::new(format!(
                "this run may need {:.1} GB, and the disk has {:.1} GB free",
                gigabytes(needed),
                gigabytes(free)
            ));
            let interval = (2 * u64::from(every) * needed.div_ceil(free.max(1))) as f64 / 10.0;
            Err(problem.hint(format!("try `--record-every {interval}`, `--record summary`, a shorter `--duration`, or `--out` on another disk")))
        }
        _ => Ok(()),
    }
}
