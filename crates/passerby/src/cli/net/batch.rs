//! `net batch`

use std::io::Write;
use std::num::NonZeroUsize;
use std::ops::Range;
use std::path::PathBuf;

use passerby_belief::{Cases, Kind, LANES, Network};
use passerby_source::{Problem, Source, csv_cell};
use rayon::prelude::*;

use super::Shipped;
use super::arguments::NetworkArgument;
use super::output::Failure;
use super::questions::{Questions, Reply, Runner};

/// Fewer threads are used if their buffers would take more than this.
const MOST_BYTES: usize = 2 << 30;
const MOST_THREADS: usize = 256;
/// About how many cells a thread fills between two writes.
const CELLS_PER_TURN: usize = 100_000;

#[derive(clap::Args, Debug)]
pub struct Batch {
    #[command(flatten)]
    network: NetworkArgument,
    /// A case in each row and a node in each column; an empty cell is unobserved
    #[arg(value_name = "CASES.csv")]
    cases: PathBuf,
    /// How many threads to use [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
    /// Work out only this node
    #[arg(long, value_name = "NODE")]
    only: Vec<String>,
    /// Take each decision even where what it waits for is unobserved, as a behaviour does
    #[arg(long)]
    act_now: bool,
}

struct Job<'a> {
    network: &'a Network,
    questions: Questions<'a>,
    /// For each target that is a decision, the cell of each option.
    options: Vec<Vec<String>>,
}

impl Batch {
    pub(crate) fn run(self, shipped: Shipped, out: &mut dyn Write) -> Result<(), Failure> {
        let network = self.network.read(shipped)?;
        let cases = Cases::read(&Source::read(&self.cases)?, &network)?;
        let questions = Questions::new(&network, &cases, &self.only, self.act_now);
        let job = Job::new(&network, questions.map_err(|problem| self.network.locate(problem))?);
        let program = &job.questions.program;

        let rows_per_turn = (CELLS_PER_TURN / (program.output_slots() + 1)).clamp(1, 4096).next_multiple_of(LANES);
        let turns: Vec<Range<usize>> = (0..cases.len())
            .step_by(rows_per_turn)
            .map(|first| first..cases.len().min(first + rows_per_turn))
            .collect();
        let asked = self.threads.or(std::thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get);
        let fitting = MOST_BYTES / (64 * program.registers() + 1);
        let threads = asked.min(fitting).min(turns.len()).clamp(1, MOST_THREADS);
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
        let pool = pool.map_err(|error| Problem::new(format!("{threads} threads cannot be started: {error}")))?;
        let mut workers: Vec<(Runner, Vec<u8>)> = (0..threads).map(|_| (job.questions.runner(), Vec::new())).collect();

        writeln!(out, "{}", job.header())?;
        for round in turns.chunks(threads) {
            pool.install(|| {
                workers
                    .par_iter_mut()
                    .zip(round)
                    .for_each(|((runner, text), rows)| job.answer(rows.clone(), runner, text));
            });
            workers.iter().take(round.len()).try_for_each(|(_, text)| out.write_all(text))?;
        }
        Ok(())
    }
}

impl<'a> Job<'a> {
    fn new(network: &'a Network, questions: Questions<'a>) -> Self {
        let options = questions.targets.iter().map(|target| network.node(target.id)).map(|node| match node.kind() {
            Kind::Decision => node.states().iter().map(|option| csv_cell(option)).collect(),
            _ => Vec::new(),
        });
        Self { network, options: options.collect(), questions }
    }

    fn header(&self) -> String {
        let headings = self.questions.targets.iter().map(|target| self.network.node(target.id)).flat_map(|node| {
            match node.kind() {
                Kind::Decision => vec![csv_cell(node.name())],
                _ => node.states().iter().map(|state| csv_cell(&format!("{}={state}", node.name()))).collect(),
            }
        });
        headings.chain(["error".to_owned()]).collect::<Vec<_>>().join(",")
    }

    /// Replaces `text` with the lines of `rows`.
    fn answer(&self, rows: Range<usize>, runner: &mut Runner, text: &mut Vec<u8>) {
        text.clear();
        self.questions.run(runner, rows, |row, states, outputs| {
            for (target, options) in self.questions.targets.iter().zip(&self.options) {
                write_cells(self.network.node(target.id).states().len(), options, &target.reply(states, outputs), text);
            }
            if outputs.is_none() {
                let nodes = self.questions.cases.findings(row).map(|(id, state)| (self.network.node(id), state));
                let findings: Vec<String> =
                    nodes.map(|(node, at)| format!("{}={}", node.name(), node.states()[at])).collect();
                text.extend(csv_cell(&format!("the evidence is impossible: {}", findings.join(", "))).bytes());
            }
            text.push(b'\n');
        });
    }
}

/// Each cell ends with its comma.
fn write_cells(states: usize, options: &[String], reply: &Reply, text: &mut Vec<u8>) {
    if !options.is_empty() {
        text.extend(reply.best().map_or("", |best| &options[best]).bytes());
        text.push(b',');
        return;
    }
    let mut digits = zmij::Buffer::new();
    for state in 0..states {
        match *reply {
            Reply::Observed(observed) => text.push(if observed == state { b'1' } else { b'0' }),
            Reply::Values(values) => text.extend_from_slice(digits.format_finite(values[state]).as_bytes()),
            Reply::None => {}
        }
        text.push(b',');
    }
}
