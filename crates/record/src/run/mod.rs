//! Running a scene into a folder, and continuing it from there.

mod checkpoint;
mod destination;
#[cfg(feature = "replay")]
pub(crate) mod directed;
mod inputs;
mod journal;
mod layout;
pub(crate) mod live;
#[cfg(feature = "replay")]
pub(crate) mod logbook;
mod perform;
mod retake;
mod showing;
mod sink;
mod tables;
mod transcribe;

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexMap;
use passerby_sim::{MAX_SECONDS, Options, Registry, Scene, Summary, World};
use passerby_source::{Problem, Problems};
use serde::Serialize;

use self::destination::Destination;
pub(crate) use self::inputs::FOLDER as INPUTS;
use self::inputs::Recording;
pub use self::layout::is_plain;
use self::perform::{Performer, carry_on, check_space, perform};
pub use self::retake::Retake;
use self::showing::LastShown;
use self::tables::Tables;
use crate::folder::{Draft, Lock, damaged, recover, unreadable};
use crate::measure::{self, Clearing, Figures, Saved};
use crate::staging::Staging;
use crate::{Casting, REPLAY_FILE, Recorder, Setting, Wardrobe, readings};

const SUMMARY: &str = "summary.json";
const SNAPSHOT: &str = "world.cbor";

#[derive(Clone, Debug)]
pub struct RunOptions {
    /// `None` makes a new numbered folder under `runs`.
    pub out: Option<PathBuf>,
    pub overwrite: bool,
    pub seed: u64,
    /// Seconds, at most.
    pub duration: f64,
    /// 0 uses every core.
    pub threads: usize,
    /// Uses only the instructions that every processor of this kind has: on x86-64, no AVX.
    pub scalar: bool,
    /// Ticks between recorded poses; `None` writes only the summary.
    pub record_every: Option<u32>,
    /// People whose avoidance decisions are kept too.
    pub watch: Vec<String>,
    /// In English, given at the start.
    pub instructions: Vec<String>,
}

/// The content of `summary.json`.
#[derive(Clone, Debug, Serialize)]
pub struct RunSummary {
    pub format: u32,
    pub scene: String,
    /// `duration`, `empty`, `interrupted`, `disk full`, or `checkpoint` if the run went on from here.
    pub ended: &'static str,
    #[serde(flatten)]
    pub world: Summary,
    pub clearing: Clearing,
    /// By name.
    pub measures: IndexMap<String, Figures>,
}

impl RunSummary {
    fn draft(&self, folder: &Path) -> Result<Draft, Problem> {
        let text = serde_json::to_string_pretty(self).map_err(|error| Problem::new(error.to_string()))?;
        Draft::holding(folder.join(SUMMARY), (text + "\n").as_bytes())
    }
}

#[derive(Clone, Debug)]
pub struct Finished {
    pub folder: PathBuf,
    pub summary: RunSummary,
    /// Whether there is more than the summary.
    pub recorded: bool,
}

impl RunOptions {
    /// Ticks between poses that are so many seconds apart.
    pub fn interval(seconds: f64) -> Result<u32, Problem> {
        Some(passerby_action::ticks(seconds))
            .filter(|&every| every > 0 && (passerby_action::seconds(every) - seconds).abs() < 1e-6)
            .ok_or_else(|| Problem::new("expected a multiple of 0.1 s, the length of a tick"))
    }

    /// `seconds`, if a run can last so long.
    pub fn duration(seconds: f64) -> Result<f64, Problem> {
        Some(seconds)
            .filter(|seconds| (0.0..=MAX_SECONDS).contains(seconds))
            .ok_or_else(|| Problem::new(format!("expected seconds, from 0 to {MAX_SECONDS}")))
    }
}

/// Called after each tick. Breaking ends the run there, whole and resumable.
pub type Watcher<'a> = &'a mut dyn FnMut(&World) -> ControlFlow<()>;

/// Runs a scene and writes its folder. An earlier run is replaced only once the new one is complete.
pub fn run(scene: Arc<Scene>, options: &RunOptions, watcher: Watcher) -> Result<Finished, Problems> {
    let wardrobe = Wardrobe::of_scene(&scene)?;
    run_dressed(scene, &wardrobe, options, watcher)
}

/// As [`run`], for a scene of stored files whose [characters and clips](Wardrobe::copies) are in `folder`.
pub fn run_with_bodies(
    scene: Arc<Scene>,
    folder: &Path,
    options: &RunOptions,
    watcher: Watcher,
) -> Result<Finished, Problems> {
    let wardrobe = Wardrobe::load(folder, &Casting::of(&scene), &None)?;
    run_dressed(scene, &wardrobe, options, watcher)
}

fn run_dressed(
    scene: Arc<Scene>,
    wardrobe: &Wardrobe,
    options: &RunOptions,
    watcher: Watcher,
) -> Result<Finished, Problems> {
    let recording = options.record_every.map(|every| Recording { every, watch: options.watch.clone() });
    let engine = engine_options(&scene, options.threads, options.scalar, recording.is_some(), &options.watch)?;
    let destination = Destination::claim(options.out.as_deref(), options.overwrite)?;
    let mut world = World::new(scene, options.seed, &engine)?;
    instruct(&mut world, &options.instructions)?;
    let staging = Staging::of(&world);
    let kept = recording.as_ref().map(|recording| (recording, &staging, wardrobe));
    let summary = perform(&mut world, destination.working_folder(), options.duration, kept, watcher)?;
    Ok(Finished { folder: destination.finish()?, summary, recorded: recording.is_some() })
}

/// Continues the run in `folder` until `duration` seconds in all, exactly as if it had not stopped but been given
/// the `instructions` then.
pub fn resume(
    folder: &Path,
    duration: f64,
    threads: usize,
    instructions: &[String],
    registry: Registry,
    watcher: Watcher,
) -> Result<Finished, Problems> {
    if folder.join(retake::FILE).exists() {
        let problem = Problem::in_file(folder.display(), "this is a retake, which cannot be resumed");
        return Err(problem.hint("make the retake again with a longer `--duration`").into());
    }
    let _lock = Lock::take(folder)?;
    // Nothing is removed from a folder that is no run.
    Setting::read(folder)?;
    recover(folder, readings::FOLDER)?;
    let (mut world, recording, _) = open_saved(folder, threads, registry)?;
    let shown = if world.tick().is_multiple_of(recording.every) && world.time() >= world.scene().warm_up {
        LastShown::of(&world)
    } else {
        LastShown::default()
    };
    instruct(&mut world, instructions)?;
    if duration < world.time() {
        let problem = Problem::in_file(folder.display(), format!("this run is already {} s long", world.time()));
        return Err(problem.hint("the duration is the new total").into());
    }

    let Saved { digest, mut meter, report } = Saved::read(folder)?;
    if digest != world.digest() || !report.measures.iter().map(|it| &it.measure).eq(world.scene().measures()) {
        return Err(damaged(&folder.join(measure::STATE_FILE), "it is not of the world that was saved").into());
    }
    meter.resume(&world);

    check_space(&world, duration, recording.every, folder)?;
    let earlier = read_summary(folder).unwrap_or_default();
    let summary = carry_on(
        &mut world,
        meter,
        duration,
        Some(Tables::new(Recorder::reopen(folder)?, recording.every, shown, folder)),
        folder,
        watcher,
        &earlier["phase_s"],
    )?;
    Ok(Finished { folder: folder.to_owned(), summary, recorded: true })
}

/// The world that the run in `folder` ended with, which keeps a journal.
pub fn last_world(folder: &Path, threads: usize, registry: Registry) -> Result<World, Problems> {
    Ok(open_saved(folder, threads, registry)?.0)
}

/// The world that a run ended with, how it was recorded, and the options to go on with.
fn open_saved(folder: &Path, threads: usize, registry: Registry) -> Result<(World, Recording, Options), Problems> {
    let title = Setting::read(folder)?.title;
    let (files, recording) = inputs::load(folder)?;
    let mut scene = Scene::load(files, registry)?;
    // It may have come from the name that the scene's file had.
    scene.title = title;
    let engine = engine_options(&scene, threads, false, true, &recording.watch)?;
    let path = folder.join(SNAPSHOT);
    let saved = std::fs::read(&path).map_err(|error| unreadable(&path, &error))?;
    let world = World::load(scene.into(), &saved[..], &engine)
        .map_err(|problem| Problem::in_file(path.display(), problem.cause))?;
    Ok((world, recording, engine))
}

fn instruct(world: &mut World, instructions: &[String]) -> Result<(), Problem> {
    let quoting = |text: &String, problem| Problem { excerpt: text.clone(), ..problem };
    instructions.iter().try_for_each(|text| world.instruct(text).map_err(|problem| quoting(text, problem)))
}

/// Whether a run keeps a file or folder of this name, among those with an ending that `export` writes.
pub(crate) fn is_own_name(name: &str) -> bool {
    [inputs::FOLDER, readings::FOLDER, measure::TABLE_FILE, REPLAY_FILE]
        .iter()
        .any(|own| own.eq_ignore_ascii_case(name))
}

fn read_summary(folder: &Path) -> Option<serde_json::Value> {
    serde_json::from_slice(&std::fs::read(folder.join(SUMMARY)).ok()?).ok()
}

fn engine_options(
    scene: &Scene,
    threads: usize,
    scalar: bool,
    journal: bool,
    watch: &[String],
) -> Result<Options, Problem> {
    Ok(Options {
        threads,
        scalar,
        journal,
        watched: watch.iter().map(|name| scene.person(name)).collect::<Result<_, _>>()?,
    })
}
