//! Running a scene into a folder, and continuing it from there.

mod destination;
mod inputs;
mod journal;
mod layout;
mod transcribe;

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use indexmap::IndexMap;
use passerby_sim::{Options, Registry, Scene, Summary, World};
use passerby_source::{Problem, Problems};
use serde::Serialize;

use self::destination::Destination;
use self::inputs::Recording;
use crate::folder::{Draft, damaged, unreadable, write_whole};
use crate::measure::{self, Clearing, Figures, Meter, Saved};
use crate::{REPLAY_FILE, Recorder, Setting, estimated_bytes};

const SUMMARY: &str = "summary.json";
const SNAPSHOT: &str = "world.cbor";
const SUMMARY_FORMAT: u32 = 1;
/// Bytes of setting, snapshot and notes for each person, beside their poses.
const BYTES_PER_PERSON: u64 = 4000;
/// A run stops, whole, while the disk still has this many bytes for finishing it.
const RESERVE_BYTES: u64 = 100 << 20;
/// Poses recorded between looks at the disk.
const POSES_PER_LOOK: usize = 200_000;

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
    /// Computes without SIMD.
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
    /// `duration`, `empty`, `interrupted` or `disk full`.
    pub ended: &'static str,
    #[serde(flatten)]
    pub world: Summary,
    pub clearing: Clearing,
    /// By name.
    pub measures: IndexMap<String, Figures>,
}

#[derive(Clone, Debug)]
pub struct Finished {
    pub folder: PathBuf,
    pub summary: RunSummary,
    /// Whether there is more than the summary.
    pub recorded: bool,
}

/// Called after each tick. Breaking ends the run there, whole and resumable.
pub type Watcher<'a> = &'a mut dyn FnMut(&World) -> ControlFlow<()>;

/// Runs a scene and writes its folder. An earlier run is replaced only once the new one is complete.
pub fn run(scene: Arc<Scene>, options: &RunOptions, watcher: Watcher) -> Result<Finished, Problems> {
    let recording = options.record_every.map(|every| Recording { every, watch: options.watch.clone() });
    let engine = engine_options(&scene, options.threads, options.scalar, recording.is_some(), &options.watch)?;
    let destination = Destination::claim(options.out.as_deref(), options.overwrite)?;
    let mut world = World::new(scene, options.seed, &engine)?;
    instruct(&mut world, &options.instructions)?;
    let folder = destination.working_folder();

    let mut recorder = None;
    if let Some(recording) = &recording {
        check_space(&world, options.duration, recording.every, folder)?;
        inputs::store(folder, world.scene().files(), recording)?;
        let mut new = Recorder::create(folder, &transcribe::setting(&world, recording.every))?;
        transcribe::poses(&world, &mut new)?;
        transcribe::objects(&world, 0..world.objects().len() as u32, &mut new)?;
        recorder = Some((new, recording.every));
    }
    let meter = Meter::new(&world);
    let summary = carry_on(&mut world, meter, options.duration, recorder, folder, watcher, &Default::default())?;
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
    let title = Setting::read(folder)?.title;
    let (files, recording) = inputs::load(folder)?;
    let mut scene = Scene::load(files, registry)?;
    // It may have come from the name that the scene's file had.
    scene.title = title;
    let engine = engine_options(&scene, threads, false, true, &recording.watch)?;
    let path = folder.join(SNAPSHOT);
    let saved = std::fs::read(&path).map_err(|error| unreadable(&path, &error))?;
    let mut world = World::load(scene.into(), &saved[..], &engine)
        .map_err(|problem| Problem::in_file(path.display(), problem.cause))?;
    drop(saved);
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
        Some((Recorder::reopen(folder)?, recording.every)),
        folder,
        watcher,
        &earlier["phase_s"],
    )?;
    Ok(Finished { folder: folder.to_owned(), summary, recorded: true })
}

fn instruct(world: &mut World, instructions: &[String]) -> Result<(), Problem> {
    let quoting = |text: &String, problem| Problem { excerpt: text.clone(), ..problem };
    instructions.iter().try_for_each(|text| world.instruct(text).map_err(|problem| quoting(text, problem)))
}

/// Whether a run keeps a file or folder of this name, among those with an ending that `export` writes.
pub(crate) fn is_own_name(name: &str) -> bool {
    [inputs::FOLDER, measure::TABLE_FILE, REPLAY_FILE].iter().any(|own| own.eq_ignore_ascii_case(name))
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

/// Steps to the end, and writes everything that closes a run. `earlier` holds the phase times of a run so far.
fn carry_on(
    world: &mut World,
    mut meter: Meter,
    duration: f64,
    mut recorder: Option<(Recorder, u32)>,
    folder: &Path,
    watcher: Watcher,
    earlier: &serde_json::Value,
) -> Result<RunSummary, Problem> {
    let (mut stopped, mut poses, mut measuring_s, mut recording_s) = (None, 0, 0.0, 0.0);
    while stopped.is_none() && !world.is_over(duration) {
        world.step();
        let began = Instant::now();
        meter.observe(world);
        measuring_s += began.elapsed().as_secs_f64();
        if let Some((recorder, every)) = &mut recorder {
            let began = Instant::now();
            journal::last_step(world, recorder)?;
            if world.tick().is_multiple_of(*every) {
                transcribe::poses(world, recorder)?;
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

    let recorded = recorder.is_some();
    if let Some((mut recorder, _)) = recorder {
        journal::running_actions(world, &mut recorder)?;
        // Everything is written before anything is put in place, so that a failure leaves all as it was.
        let (snapshot, file) = Draft::create(folder.join(SNAPSHOT))?;
        world.save(file).map_err(|error| snapshot.unwritable(error))?;
        let measures = Saved { digest: world.digest(), meter, report }.draft(folder)?;
        recorder.finish()?;
        measures.into_iter().chain([snapshot]).try_for_each(Draft::commit)?;
    }
    let text = serde_json::to_string_pretty(&summary).map_err(|error| Problem::new(error.to_string()))?;
    write_whole(folder.join(SUMMARY), (text + "\n").as_bytes())?;
    if recorded {
        #[cfg(feature = "replay")]
        crate::write_replay(folder)?;
    }
    Ok(summary)
}

fn check_space(world: &World, duration: f64, every: u32, folder: &Path) -> Result<(), Problem> {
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
