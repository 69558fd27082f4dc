//! The same questions asked of many cases, for `net batch` and for Python.

use std::ops::Range;

use fearless_simd::Level;
use passerby_belief::{Batch, Cases, Evaluator, Input, Kind, LANES, Network, NodeId, Output, Program, first_best};
use passerby_source::Problem;

/// A program with more registers runs one case at a time, in an eighth of the memory.
const MOST_REGISTERS_IN_LANES: usize = 4_000_000;

/// A node that is asked about.
pub struct Target {
    pub id: NodeId,
    /// Its place among the program's outputs, unless no row can have an answer.
    slots: Option<Range<usize>>,
    /// Its own column among the cases.
    column: Option<usize>,
    /// The columns that must be filled for it to have an answer.
    needs: Vec<usize>,
}

/// What one case says of one node.
pub enum Reply<'a> {
    Observed(usize),
    /// Beliefs, or a decision's expected utilities.
    Values(&'a [f64]),
    /// The case is impossible, or lacks something that the node waits for.
    None,
}

pub struct Questions<'a> {
    pub cases: &'a Cases,
    pub program: Program,
    pub targets: Vec<Target>,
}

/// One thread's buffers.
pub enum Runner {
    Lanes(Batch<f64>),
    Single(Evaluator),
}

impl Reply<'_> {
    /// The likeliest state or the best option.
    #[inline]
    pub fn best(&self) -> Option<usize> {
        match *self {
            Self::Observed(state) => Some(state),
            Self::Values(values) => first_best(values),
            Self::None => None,
        }
    }
}

impl Target {
    /// From a row's states and, if it is possible, its outputs.
    #[inline]
    pub fn reply<'a>(&self, states: &[Option<usize>], outputs: Option<&'a [f64]>) -> Reply<'a> {
        match (outputs, self.column.and_then(|column| states[column]), &self.slots) {
            (Some(_), Some(state), _) => Reply::Observed(state),
            (Some(outputs), _, Some(slots)) if self.needs.iter().all(|&column| states[column].is_some()) => {
                Reply::Values(&outputs[slots.clone()])
            }
            _ => Reply::None,
        }
    }
}

impl<'a> Questions<'a> {
    /// About the nodes that are named, or else every chance node and decision. With `act_now`, a decision is taken even
    /// where what it waits for is unobserved.
    pub fn new(network: &Network, cases: &'a Cases, only: &[String], act_now: bool) -> Result<Self, Problem> {
        let mut asked = only.iter().map(|name| with_states(network, name)).collect::<Result<Vec<_>, _>>()?;
        if asked.is_empty() {
            asked.extend(network.of_kind(Kind::Chance).chain(network.decisions()));
        }
        let mut seen = std::collections::HashSet::new();
        asked.retain(|&id| seen.insert(id));

        let mut columns = vec![None; network.nodes().len()];
        cases.columns().iter().enumerate().for_each(|(column, id)| columns[id.0] = Some(column));
        let influenced = |decision| network.undecided(|id| id != decision && network.node(id).kind() == Kind::Decision);
        let influences: Vec<(NodeId, Vec<bool>)> = network.decisions().map(|id| (id, influenced(id))).collect();
        let (mut targets, mut outputs) = (Vec::new(), Vec::new());
        for id in asked {
            let (output, waits_for) = match network.node(id).kind() {
                Kind::Decision => (Output::Utilities(id), if act_now { Vec::new() } else { network.known_at(id) }),
                _ => (Output::Belief(id), influences.iter().filter(|it| it.1[id.0]).map(|it| it.0).collect()),
            };
            let needs: Option<Vec<usize>> = waits_for.iter().map(|id| columns[id.0]).collect();
            let slots = needs.as_ref().map(|_| outputs.len()..outputs.len());
            outputs.extend(needs.as_ref().map(|_| output));
            targets.push(Target { id, slots, column: columns[id.0], needs: needs.unwrap_or_default() });
        }
        let inputs: Vec<Input> = cases.columns().iter().map(|&id| Input::Likelihood(id)).collect();
        let program = Program::compile(network, &inputs, &outputs)?;
        let answered = targets.iter_mut().filter_map(|target| target.slots.as_mut());
        answered.enumerate().for_each(|(at, slots)| *slots = program.output(at));
        Ok(Self { cases, program, targets })
    }

    pub fn runner(&self) -> Runner {
        match self.program.registers() {
            ..=MOST_REGISTERS_IN_LANES => Runner::Lanes(Batch::new(&self.program)),
            _ => Runner::Single(Evaluator::new(&self.program)),
        }
    }

    /// Calls `each` with every row in turn, its states, and its outputs if it is possible.
    pub fn run(
        &self,
        runner: &mut Runner,
        rows: Range<usize>,
        mut each: impl FnMut(usize, &[Option<usize>], Option<&[f64]>),
    ) {
        let Self { cases, program, .. } = self;
        let mut states = Vec::new();
        let mut each = |row, outputs: Option<&[f64]>| {
            states.clear();
            states.extend(cases.row(row));
            each(row, &states, outputs);
        };
        match runner {
            Runner::Single(evaluator) => {
                for row in rows {
                    cases.row(row).enumerate().for_each(|(column, state)| evaluator.observe(column, state));
                    each(row, evaluator.run().then(|| evaluator.outputs()));
                }
            }
            Runner::Lanes(batch) => {
                let mut outputs = vec![0.0; program.output_slots()];
                for first in rows.clone().step_by(LANES) {
                    let rows = first..rows.end.min(first + LANES);
                    cases.fill(batch, program, rows.clone());
                    batch.run(program, rows.len(), Level::new());
                    for (lane, row) in rows.enumerate() {
                        outputs.iter_mut().enumerate().for_each(|(slot, output)| *output = batch.output(slot)[lane]);
                        each(row, batch.possible(lane).then_some(&outputs));
                    }
                }
            }
        }
    }
}

/// The chance node or decision of this name.
pub fn with_states(network: &Network, name: &str) -> Result<NodeId, Problem> {
    match network.require(name)? {
        id if network.node(id).kind() == Kind::Utility => {
            Err(Problem::new(format!("`{name}` is a utility, and has no states")))
        }
        id => Ok(id),
    }
}
