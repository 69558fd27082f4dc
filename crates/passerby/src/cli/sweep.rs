//! `sweep`.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar};
use passerby_source::{Problem, Problems};
use passerby_sweep::{PAGE_FILE, Plan, RESULTS_FILE};

use super::interrupt::{self, INTERRUPTED};
use super::run::{Record, interval, progress_bar};
use super::{print, remark, seconds};

/// Where there is no terminal for a bar, as in a batch job's log.
const BETWEEN_LINES: Duration = Duration::from_secs(10);

#[derive(clap::Args)]
pub struct Sweep {
    /// Scene files, or names of shipped scenes
    #[arg(value_name = "SCENE", required = true)]
    scenes: Vec<PathBuf>,
    /// The sweep's folder; a sweep that is there is picked up
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Run each setting with the seeds from 1 to N
    #[arg(long, value_name = "N")]
    seeds: u64,
    /// Try each value, as in crowd.commuters.count=500,1000; differences are from the first
    #[arg(long, value_name = "KEY=A,B,C")]
    vary: Vec<String>,
    /// Change the scene for every run
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// Simulated seconds, at most [default: the scene's]
    #[arg(long, value_name = "S", value_parser = seconds)]
    duration: Option<f64>,
    /// The result is the same for any number [default: every core]
    #[arg(long, value_name = "N")]
    threads: Option<usize>,
    #[arg(long, value_enum, default_value = "summary")]
    record: Record,
    /// With `--record all`, seconds between recorded positions, in tenths
    #[arg(long, value_name = "S", value_parser = interval, default_value = "0.1")]
    record_every: u32,
}

impl Sweep {
    pub fn execute(self) -> Result<u8, Problems> {
        let plan = Plan {
            scenes: self.scenes,
            seeds: self.seeds,
            vary: self.vary.iter().map(|text| text.parse()).collect::<Result<_, _>>()?,
            set: self.set,
            duration: self.duration,
            record_every: (self.record == Record::All).then_some(self.record_every),
        };
        let sweep = passerby_sweep::Sweep::open(&plan, &self.out)?;
        sweep.notes().iter().for_each(|note| remark(&format!("note: {note}")));
        interrupt::listen();
        let mut progress = Progress::new(sweep.runs());
        sweep.run_here(self.threads.unwrap_or(0), &mut |done| {
            progress.show(done);
            interrupt::check()
        })?;
        progress.bar.finish_and_clear();

        let outcome = sweep.finish()?;
        let [table, page] = [RESULTS_FILE, PAGE_FILE].map(|name| self.out.join(name));
        print(&format!("{}\n\nTable: {}\nPlots: {}", outcome.account, table.display(), page.display()))?;
        if outcome.done + outcome.failures.len() < outcome.runs {
            remark("Interrupted. The same command picks the sweep up again.");
            return Ok(INTERRUPTED);
        }
        Problems(outcome.failures.into_iter().map(Problem::new).collect()).or(0)
    }
}

struct Progress {
    bar: ProgressBar,
    runs: usize,
    /// Runs that were done before this began.
    earlier: Option<usize>,
    /// When the last line was written, and for how many runs.
    told: (Instant, usize),
}

impl Progress {
    fn new(runs: usize) -> Self {
        Self { bar: progress_bar(runs as u64), runs, earlier: None, told: (Instant::now(), 0) }
    }

    fn show(&mut self, done: usize) {
        let mut text = format!("{done} of {} runs", self.runs);
        if self.earlier.is_none() && done > 0 {
            remark(&format!("Picking up: {text} were done before."));
        }
        let fresh = done - *self.earlier.get_or_insert(done);
        if fresh > 0 && done < self.runs {
            let left = self.bar.elapsed().mul_f64((self.runs - done) as f64 / fresh as f64);
            text += &format!(", about {} to go", HumanDuration(left));
        }
        let is_due = done == self.runs || self.told.1 == 0 || self.told.0.elapsed() >= BETWEEN_LINES;
        if self.bar.is_hidden() && fresh > self.told.1 && is_due {
            self.told = (Instant::now(), fresh);
            remark(&text);
        }
        self.bar.set_position(done as u64);
        self.bar.set_message(text);
    }
}
