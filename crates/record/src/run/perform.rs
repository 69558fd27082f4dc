//! Stepping a world to its end, and writing what it does.

use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use passerby_sim::World;
use passerby_source::Problem;

use super::checkpoint::Checkpoints;
use super::inputs::{self, Recording};
use super::showing::LastShown;
use super::tables::Tables;
use super::{RunSummary, Watcher, read_summary, transcribe};
use crate::measure::{Meter, Report, Saved};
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
pub(super) type Share = Option<Arc<[bool]>>;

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

    /// Whether its world is all that is needed to go on, so that checkpoints are worth taking.
    fn is_resumable(&self) -> bool {
        false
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

    fn is_resumable(&self) -> bool {
        true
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
    meter: Meter,
    duration: f64,
    tables: Option<Tables>,
    folder: &Path,
    watcher: Watcher,
    earlier: &serde_json::Value,
) -> Result<RunSummary, Problem> {
    let is_resumable = performer.is_resumable() && tables.is_some();
    step_and_write(performer, meter, duration, tables, folder, watcher, earlier).map_err(|problem| match read_summary(
        folder,
    )
    .and_then(|summary| summary["simulated_s"].as_f64())
    {
        Some(time) if is_resumable && problem.hint.is_empty() => problem
            .hint(format!("the first {time} s are kept in {}, and `resume` goes on from there", folder.display())),
        _ => problem,
    })
}

fn step_and_write(
    performer: &mut impl Performer,
    mut meter: Meter,
    duration: f64,
    mut tables: Option<Tables>,
    folder: &Path,
    watcher: Watcher,
    earlier: &serde_json::Value,
) -> Result<RunSummary, Problem> {
    let (mut stopped, mut poses, mut measuring_s, mut recording_s) = (None, 0, 0.0, 0.0);
    let summarize = |world: &World, report: &Report, ended, own: [f64; 2]| {
        let mut summary = RunSummary {
            format: SUMMARY_FORMAT,
            scene: world.scene().title.clone(),
            ended,
            world: world.summary(),
            clearing: report.clearing.clone(),
            measures: report.measures.iter().map(|it| (it.measure.name.clone(), it.figures.clone())).collect(),
        };
        let phases = &mut summary.world.phase_s;
        phases.extend(["measure", "record"].map(String::from).into_iter().zip(own));
        phases.iter_mut().for_each(|(phase, seconds)| *seconds += earlier[phase].as_f64().unwrap_or(0.0));
        summary
    };
    let shares = performer.shares();
    let mut checkpoints = tables
        .as_ref()
        .filter(|_| performer.is_resumable())
        .map(|tables| Checkpoints::new(performer.world(), tables.every));
    while stopped.is_none() && !performer.world().is_over(duration) {
        performer.step()?;
        let (world, began) = (performer.world(), Instant::now());
        meter.observe(world);
        measuring_s += began.elapsed().as_secs_f64();
        stopped = watcher(world).is_break().then_some("interrupted");
        let Some(mut open) = tables.take() else { continue };

        let began = Instant::now();
        poses += open.add_last_step(performer, &shares)?;
        if poses >= POSES_PER_LOOK {
            poses = 0;
            stopped = stopped.or((!has_room(folder, 0)).then_some("disk full"));
        }
        let goes_on = stopped.is_none() && !world.is_over(duration);
        // Going on from a checkpoint copies the tables, so one is passed over where that would fill the disk.
        if goes_on && checkpoints.as_mut().and_then(|it| it.due(world)).is_some_and(|bytes| has_room(folder, bytes)) {
            let report = meter.report(world);
            let summary = summarize(world, &report, "checkpoint", [measuring_s, recording_s]);
            let saved = Saved { digest: world.digest(), meter: meter.clone(), report };
            let (every, shown) = open.close(performer, &shares, &saved, &summary, folder)?;
            open = Tables::new(Recorder::reopen(folder)?, every, shown, folder);
        }
        tables = Some(open);
        recording_s += began.elapsed().as_secs_f64();
    }

    let world = performer.world();
    let ended =
        stopped.filter(|_| !world.is_over(duration)).unwrap_or(if world.is_empty() { "empty" } else { "duration" });
    let report = meter.report(world);
    let summary = summarize(world, &report, ended, [measuring_s, recording_s]);
    match tables {
        Some(tables) => {
            tables.close(performer, &shares, &Saved { digest: world.digest(), meter, report }, &summary, folder)?;
            #[cfg(feature = "replay")]
            crate::write_replay(folder)?;
        }
        None => summary.draft(folder)?.commit()?,
    }
    Ok(summary)
}

/// Whether so many bytes more would leave enough for finishing a run.
fn has_room(folder: &Path, bytes: u64) -> bool {
    !fs4::available_space(folder).is_ok_and(|free| free < RESERVE_BYTES.saturating_add(bytes))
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
