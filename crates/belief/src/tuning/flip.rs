//! The smallest change to one input that changes a choice.

use passerby_source::Problem;

use crate::case::Findings;
use crate::{Case, Evaluator, Input, Network, NodeId, first_best, format_utility};

/// A path is first looked at in so many places, because with several decisions a choice can change and change back.
const STEPS: u32 = 16;
/// This finds a turning point to about eight digits. Any nearer, ties by rounding would decide.
const HALVINGS: usize = 24;
/// A parameter is tried up to 2 to this power times its own size away.
const MOST_DOUBLINGS: i32 = 20;

/// A change to one input of a case. `from` is the present value, and `to` is just past the turning point.
#[derive(Clone, Debug, PartialEq)]
pub enum Change {
    /// Another state is observed.
    Evidence {
        node: NodeId,
        from: usize,
        to: usize,
    },
    /// The share of `state` in a likelihood moves, while the other states keep their ratios.
    Likelihood {
        node: NodeId,
        state: usize,
        from: f64,
        to: f64,
    },
    /// The prior of `state` moves, while the other states keep their ratios.
    Prior {
        node: NodeId,
        state: usize,
        from: f64,
        to: f64,
    },
    Parameter {
        index: usize,
        from: f64,
        to: f64,
    },
}

/// A change, and the choice that it leads to.
#[derive(Clone, Debug, PartialEq)]
pub struct Flip {
    pub change: Change,
    /// The probability moved, which is 1 for evidence. For a parameter: the distance, over its size if that is above 1.
    pub cost: f64,
    /// The option or state that then wins.
    pub choice: usize,
}

impl Change {
    /// Words to follow "if", such as "`helpful`=yes had a prior of 0.42, not 0.7".
    pub fn describe(&self, network: &Network) -> String {
        let name = |id: NodeId| network.node(id).name();
        let label = |id: NodeId, state: usize| &network.node(id).states()[state];
        let moved = |from: f64, to: f64| format!("{}, not {}", format_utility(to), format_utility(from));
        match *self {
            Self::Evidence { node, from, to } => {
                format!("{} were {}, not {}", name(node), label(node, to), label(node, from))
            }
            Self::Likelihood { node, state, from, to } => {
                format!("{}={} had a weight of {}", name(node), label(node, state), moved(from, to))
            }
            Self::Prior { node, state, from, to } => {
                format!("{}={} had a prior of {}", name(node), label(node, state), moved(from, to))
            }
            Self::Parameter { index, from, to } => {
                format!("{} were {}", network.parameters()[index].name, moved(from, to))
            }
        }
    }
}

impl Network {
    /// The first of [`flips`](Self::flips): `None` if no single input of the case can change the choice.
    pub fn cheapest_flip(&self, case: &Case, node: NodeId) -> Result<Option<Flip>, Problem> {
        Ok(self.search_flips(case, node, true)?.into_iter().next())
    }

    /// For each input that `case` gives, the least change that alters the "act now" choice of `node`, cheapest first.
    pub fn flips(&self, case: &Case, node: NodeId) -> Result<Vec<Flip>, Problem> {
        self.search_flips(case, node, false)
    }

    fn search_flips(&self, case: &Case, node: NodeId, only_cheapest: bool) -> Result<Vec<Flip>, Problem> {
        let given = Findings::new(self, case)?;
        let findings = given.loosened(self);
        let mut evaluator = findings.evaluator(self, &[self.choice_output(node)])?;
        if !evaluator.run() {
            return Err(given.conflict(self));
        }
        let mut search = Search {
            choice: first_best(evaluator.outputs()),
            evaluator,
            input: 0,
            ceiling: only_cheapest.then_some(f64::INFINITY),
        };
        let mut flips = Vec::new();
        for (at, (input, values)) in findings.inputs.iter().enumerate() {
            search.input = at;
            let found = match (*input, given.evidence.get(at)) {
                (_, Some(&(id, _))) if id == node => Vec::new(),
                (_, Some(&(id, state))) => search.evidence(id, state, values.len()),
                (Input::Parameter(index), _) => search.parameter(index, values[0]),
                (Input::Likelihood(node), _) => {
                    search.weights(values, |state, from, to| Change::Likelihood { node, state, from, to })
                }
                (Input::Prior(node) | Input::Table(node), _) => {
                    search.weights(values, |state, from, to| Change::Prior { node, state, from, to })
                }
            };
            // Of two states that mirror each other, the first is named.
            flips.extend(found.into_iter().reduce(|best, it| if it.cost < best.cost - 1e-9 { it } else { best }));
            search.evaluator.input_mut(at).copy_from_slice(values);
        }
        flips.sort_by(|a, b| a.cost.total_cmp(&b.cost));
        Ok(flips)
    }
}

struct Search {
    evaluator: Evaluator,
    /// The present choice.
    choice: Option<usize>,
    /// The index of the input that is varied.
    input: usize,
    /// When only the cheapest flip is wanted: the cost past which a path is given up.
    ceiling: Option<f64>,
}

impl Search {
    /// The choice with the inputs as they now are, if it is another.
    fn other_choice(&mut self) -> Option<usize> {
        let choice = self.evaluator.run().then(|| first_best(self.evaluator.outputs()))?;
        choice.filter(|_| choice != self.choice)
    }

    /// Follows `stops` away from `start` to the first with another choice, and then narrows down where that begins.
    /// A distance of `unit` costs 1.
    fn turning_point(
        &mut self,
        from: f64,
        unit: f64,
        stops: impl Iterator<Item = f64>,
        set: impl Fn(&mut [f64], f64),
    ) -> Option<(f64, usize)> {
        let (mut start, ceiling) = (from, self.ceiling.unwrap_or(f64::INFINITY));
        let cost = |value: f64| (value - from).abs() / unit;
        let mut choice_at = |value: f64| {
            set(self.evaluator.input_mut(self.input), value);
            self.other_choice()
        };
        for stop in stops {
            if cost(start) > ceiling {
                break;
            }
            let Some(choice) = choice_at(stop) else {
                start = stop;
                continue;
            };
            let mut found = (stop, choice);
            for _ in 0..HALVINGS {
                let middle = start.midpoint(found.0);
                match choice_at(middle) {
                    Some(choice) => found = (middle, choice),
                    None if cost(middle) > ceiling => return None,
                    None => start = middle,
                }
            }
            // The margin leaves near ties to be settled as in the whole list.
            self.ceiling = self.ceiling.map(|ceiling| ceiling.min(cost(found.0) + 1e-6));
            return Some(found);
        }
        None
    }

    fn evidence(&mut self, node: NodeId, from: usize, states: usize) -> Vec<Flip> {
        let flip = |to| {
            self.evaluator.observe(self.input, Some(to));
            Some(Flip { change: Change::Evidence { node, from, to }, cost: 1.0, choice: self.other_choice()? })
        };
        (0..states).filter_map(flip).collect()
    }

    fn weights(&mut self, weights: &[f64], change: impl Fn(usize, f64, f64) -> Change) -> Vec<Flip> {
        let mut flips = Vec::new();
        for state in 0..weights.len() {
            let rest: f64 = weights.iter().enumerate().filter(|&(at, _)| at != state).map(|(_, weight)| weight).sum();
            let from = weights[state] / (weights[state] + rest);
            let set = |slots: &mut [f64], share: f64| {
                for (slot, weight) in slots.iter_mut().zip(weights) {
                    *slot = (1.0 - share) * if rest > 0.0 { weight / rest } else { 1.0 / (weights.len() - 1) as f64 };
                }
                slots[state] = share;
            };
            for end in [0.0, 1.0] {
                let stops = (0..STEPS).rev().map(|left| end + (from - end) * f64::from(left) / f64::from(STEPS));
                flips.extend(self.turning_point(from, 1.0, stops, set).map(|(to, choice)| Flip {
                    change: change(state, from, to),
                    cost: (to - from).abs(),
                    choice,
                }));
            }
        }
        flips
    }

    fn parameter(&mut self, index: usize, from: f64) -> Vec<Flip> {
        let size = from.abs().max(1.0);
        let flip = |direction: f64| {
            let stops = (-4..=MOST_DOUBLINGS).map(|power| from + direction * size * 2_f64.powi(power));
            let (to, choice) = self.turning_point(from, size, stops, |slots, value| slots[0] = value)?;
            Some(Flip { change: Change::Parameter { index, from, to }, cost: (to - from).abs() / size, choice })
        };
        [-1.0, 1.0].into_iter().filter_map(flip).collect()
    }
}
