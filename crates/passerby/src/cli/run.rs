//! `run`, `resume` and `retake`.

use std::path::PathBuf;

use indicatif::{ProgressBar, ProgressStyle};
use passerby_action::ticks;
use passerby_record::{Finished, RunOptions, Watcher};
use passerby_sim::{Files, Recast, Registry, Scene, World};
use passerby_source::Problems;

use super::interrupt::{self, INTERRUPTED};
use super::{account, print, remark, seconds};

/// The exit code of a run that the disk cut short.
const DISK_FULL: u8 = 1;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Record {
    /// Everything that `why`, `resume` and the replay need
    All,
    /// Only summary.json
    Summary,
}

#[derive(clap::Args)]
pub struct Run {
    /// A scene file, or the name of a shipped scene such as `station`
    scene: PathBuf,
    /// The run folder [default: a new numbered one under runs/]
    #[arg(long, value_name = "RUN")]
    out: Option<PathBuf>,
    /// Replace the run that is there
    #[arg(long)]
    overwrite: bool,
    /// [default: the scene's, or 1]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Simulated seconds, at most [default: the scene's]
    #[arg(long, value_name = "S", value_parser = seconds)]
    duration: Option<f64>,
    /// The result is the same for any number [default: every core]
    #[arg(long, value_name = "N")]
    threads: Option<usize>,
    /// Change the scene, as in crowd.commuters.count=2000
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    #[arg(long, value_enum, default_value = "all")]
    record: Record,
    /// Seconds between recorded positions, in tenths
    #[arg(long, value_name = "S", value_parser = interval, default_value = "0.1")]
    record_every: u32,
    /// Keep this person's avoidance decisions too
    #[arg(long, value_name = "PERSON")]
    watch: Vec<String>,
    /// Give an instruction in English, as in "Jane, at 10 seconds sit on the nearest bench"
    #[arg(long, value_name = "TEXT")]
    instruct: Vec<String>,
    /// Use no SIMD beyond what every processor of this kind has; the result is the same
    #[arg(long)]
    no_simd: bool,
}

#[derive(clap::Args)]
pub struct Resume {
    /// A run folder
    run: PathBuf,
    /// The new total of simulated seconds
    #[arg(long, value_name = "S", value_parser = seconds)]
    duration: f64,
    /// Give an instruction in English before going on
    #[arg(long, value_name = "TEXT")]
    instruct: Vec<String>,
    /// [default: every core]
    #[arg(long, value_name = "N")]
    threads: Option<usize>,
}

#[derive(clap::Args)]
pub struct Retake {
    /// A run folder
    run: PathBuf,
    /// Someone who acts afresh; any others are named in the same way
    #[arg(long, value_name = "ID", required = true)]
    person: Vec<String>,
    /// Change a trait of those people, as in courage=0.9
    #[arg(long = "trait", value_name = "NAME=VALUE")]
    traits: Vec<String>,
    /// Give those people an instruction in English
    #[arg(long, value_name = "TEXT")]
    instruct: Vec<String>,
    /// The new run's folder [default: a new numbered one under runs/]
    #[arg(long, value_name = "RUN")]
    out: Option<PathBuf>,
    /// Replace the run that is there
    #[arg(long)]
    overwrite: bool,
    /// Simulated seconds, at most [default: as long as the run, or its scene's if everyone had left]
    #[arg(long, value_name = "S", value_parser = seconds)]
    duration: Option<f64>,
    /// [default: every core]
    #[arg(long, value_name = "N")]
    threads: Option<usize>,
}

pub fn interval(text: &str) -> Result<u32, String> {
    RunOptions::interval(seconds(text)?).map_err(|problem| problem.cause)
}

pub fn progress_bar(length: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:40} {msg}").unwrap_or_else(|_| ProgressStyle::default_bar());
    ProgressBar::new(length).with_style(style)
}

impl Run {
    pub fn execute(self) -> Result<u8, Problems> {
        let mut files = Files::open(&self.scene)?;
        self.set.iter().try_for_each(|assignment| files.set(assignment))?;
        let scene = Scene::load(files, Registry::standard())?;
        scene.notices.iter().for_each(|notice| remark(&format!("note: {notice}")));
        let options = RunOptions {
            out: self.out,
            overwrite: self.overwrite,
            seed: self.seed.unwrap_or(scene.seed),
            duration: self.duration.unwrap_or(scene.duration),
            threads: self.threads.unwrap_or(0),
            scalar: self.no_simd,
            record_every: (self.record == Record::All).then_some(self.record_every),
            watch: self.watch,
            instructions: self.instruct,
        };
        if scene.warm_up > options.duration {
            remark("note: the run ends within its warm-up, so no positions are recorded");
        }
        attend(options.duration, |watcher| passerby_record::run(scene.into(), &options, watcher))
    }
}

impl Resume {
    pub fn execute(self) -> Result<u8, Problems> {
        attend(self.duration, |watcher| {
            passerby_record::resume(
                &self.run,
                self.duration,
                self.threads.unwrap_or(0),
                &self.instruct,
                Registry::standard(),
                watcher,
            )
        })
    }
}

impl Retake {
    pub fn execute(self) -> Result<u8, Problems> {
        let recast = Recast { people: self.person, traits: self.traits, instructions: self.instruct };
        let retake = passerby_record::Retake::open(&self.run, recast, self.threads.unwrap_or(0), Registry::standard())?;
        let duration = self.duration.unwrap_or(retake.usual_duration());
        attend(duration, |watcher| retake.run(self.out.as_deref(), self.overwrite, duration, watcher))
    }
}

/// Runs with a progress bar, stops cleanly on Ctrl-C, and gives the account.
fn attend(duration: f64, run: impl FnOnce(Watcher) -> Result<Finished, Problems>) -> Result<u8, Problems> {
    interrupt::listen();
    let bar = progress_bar(u64::from(ticks(duration)));
    let finished = run(&mut |world: &World| {
        let stop = interrupt::check();
        bar.set_position(u64::from(world.tick()));
        if stop.is_break() || world.is_over(duration) {
            bar.set_message("writing the run");
        } else if world.tick().is_multiple_of(10) {
            bar.set_message(format!("{:.0} of {duration:.0} s, {} people", world.time(), world.people().len()));
        }
        stop
    });
    bar.finish_and_clear();
    let finished = finished?;
    print(&account::account(&finished))?;
    Ok(match finished.summary.ended {
        "interrupted" => INTERRUPTED,
        "disk full" => DISK_FULL,
        _ => 0,
    })
}
