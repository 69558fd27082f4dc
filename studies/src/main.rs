//! Runs the papers' experiments on `passerby-learn`, and writes a page of the results.

mod avatar;
mod battle;
mod board;
mod flag;
mod flock;
mod page;
mod rater;
mod teams;

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Instant;

use clap::{Parser, ValueEnum};
use fastrand::Rng;
use passerby_source::Problem;

use page::Page;

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
enum Study {
    /// Chen's world of weapon, health kit and enemy
    Imitation,
    /// Whiting's flag game for one
    Flag,
    /// Capture the flag, two a side
    Teams,
    /// A hundred birds
    Flock,
    /// Troops and commanders
    Battle,
}

/// Runs Chen's and Whiting's experiments, and writes index.html and results.json.
#[derive(Debug, Parser)]
struct Options {
    /// The folder to write to. Files of an earlier run are replaced
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Runs only this study. May be repeated
    #[arg(long, value_name = "STUDY")]
    only: Vec<Study>,
    /// Draws other maps, games and rating noise
    #[arg(long, default_value_t = 1)]
    seed: u32,
    /// Plays too few games for conclusions, in a few seconds
    #[arg(long)]
    quick: bool,
    /// All cores if left out. The results do not depend on it
    #[arg(long, value_parser = clap::value_parser!(u16).range(1..=256))]
    threads: Option<u16>,
}

/// What random numbers are drawn for. No two purposes share a game.
#[derive(Clone, Copy)]
enum Purpose {
    FirstRound,
    SecondRound,
    Test,
    Noise,
}

impl Options {
    fn random(&self, purpose: Purpose, index: usize) -> Rng {
        Rng::with_seed(u64::from(self.seed) << 32 | (purpose as u64) << 24 | index as u64).fork()
    }

    fn games<T>(&self, purpose: Purpose, count: usize, game: impl Fn(Rng) -> T) -> Vec<T> {
        (0..count).map(|index| game(self.random(purpose, index))).collect()
    }

    fn size(&self, full: usize, quick: usize) -> usize {
        if self.quick { quick } else { full }
    }
}

fn run(options: &Options) -> Result<(), Problem> {
    let mut page = Page::new(options)?;
    for study in Study::value_variants().iter().filter(|it| options.only.is_empty() || options.only.contains(it)) {
        let start = Instant::now();
        match study {
            Study::Imitation => avatar::study(options, &mut page),
            Study::Flag => flag::study(options, &mut page),
            Study::Teams => teams::study(options, &mut page),
            Study::Flock => flock::study(options, &mut page),
            Study::Battle => battle::study(options, &mut page),
        }?;
        eprintln!("{}: {:.1} s", format!("{study:?}").to_lowercase(), start.elapsed().as_secs_f64());
    }
    page.finish()
}

fn main() -> ExitCode {
    let options = Options::parse();
    let pool = rayon::ThreadPoolBuilder::new().num_threads(options.threads.unwrap_or(0).into()).build();
    match pool.map_err(|error| Problem::new(error.to_string())).and_then(|pool| pool.install(|| run(&options))) {
        Ok(()) => ExitCode::SUCCESS,
        Err(problem) => {
            eprintln!("error: {problem}");
            ExitCode::from(2)
        }
    }
}
