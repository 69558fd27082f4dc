//! Recomputing a decision from its stored network and inputs.

use passerby_belief::{Answer, Case, Change, Flip, Kind, Network, NodeId};
use passerby_source::Problem;
use passerby_viewer::{Bar, Bars, Reasoning};

use super::wording::spoken;
use crate::stored::StoredDecision;

/// The least utility still gets this much of a bar, so that it reads as an option and not as an absence.
const SHORTEST_BAR: f64 = 0.05;

/// About three significant digits, and never a false zero.
pub fn figure(value: f64) -> String {
    match value.abs() {
        0.0 => "0".to_owned(),
        size if !(1e-3..1e7).contains(&size) => format!("{value:.1e}"),
        size if size >= 100.0 => format!("{value:.0}"),
        size => format!("{value:.*}", if size >= 10.0 { 1 } else { 2 + usize::from(size < 0.1) }),
    }
}

/// Only certainty is printed as 0% or 100%.
fn percent(probability: f64) -> String {
    match probability * 100.0 {
        percent if percent > 1e-9 && percent <= 0.5 => "<1%".to_owned(),
        percent if (99.5..100.0 - 1e-9).contains(&percent) => ">99%".to_owned(),
        percent => format!("{percent:.0}%"),
    }
}

fn bars(network: &Network, id: NodeId, basis: &str, values: &[f64], chosen: Option<usize>) -> Bars {
    let node = network.node(id);
    let allowed = || values.iter().copied().filter(|value| value.is_finite());
    let (floor, top) = (allowed().fold(0.0, f64::min), allowed().fold(f64::NEG_INFINITY, f64::max));
    let bar = |(at, (state, &value)): (usize, (&String, &f64))| {
        let (text, length) = match node.kind() {
            Kind::Chance => (percent(value), value),
            _ if !value.is_finite() => ("ruled out".to_owned(), 0.0),
            _ if top > floor => (figure(value), ((value - floor) / (top - floor)).max(SHORTEST_BAR)),
            _ => (figure(value), 1.0),
        };
        let length = (length * 1000.0).round() / 1000.0;
        Bar { state: state.clone(), value, label: spoken(state), text, length, chosen: chosen == Some(at) }
    };
    Bars {
        node: node.name().to_owned(),
        title: spoken(node.title()),
        basis: basis.to_owned(),
        bars: node.states().iter().zip(values).enumerate().map(bar).collect(),
    }
}

fn beliefs(network: &Network, case: &Case, answer: &Answer, asked: NodeId) -> Vec<Bars> {
    let belief = |id: NodeId| {
        let name = network.node(id).name();
        let basis = if answer.observed(id).is_some() {
            "observed"
        } else if case.likelihood.contains_key(name) {
            "partly observed"
        } else if case.prior.contains_key(name) {
            "given"
        } else if network.node(id).parents().is_empty() && case.evidence.is_empty() && case.likelihood.is_empty() {
            "assumed"
        } else {
            "inferred"
        };
        Some(bars(network, id, basis, answer.belief(id)?, None))
    };
    network.of_kind(Kind::Chance).filter(|&id| id != asked).filter_map(belief).collect()
}

/// How the choice stands to the runner-up, which trails it by `margin`.
fn comparison(kind: Kind, runner_up: &str, margin: f64) -> String {
    let by = match kind {
        Kind::Chance => format!("{} points", figure(100.0 * margin.abs())),
        _ => figure(margin.abs()),
    };
    match margin {
        _ if margin.abs() < 1e-9 => format!("level with “{runner_up}”"),
        _ if margin > 0.0 => format!("ahead of “{runner_up}” by {by}"),
        _ => format!("although “{runner_up}” comes out ahead by {by}"),
    }
}

/// The smallest change to one input that would have changed the choice.
fn what_if(network: &Network, asked: NodeId, flip: &Flip) -> String {
    let title = |id| spoken(network.node(id).title());
    let label = |id, state: usize| spoken(&network.node(id).states()[state]);
    let beyond = |from: f64, to: f64, print: fn(f64) -> String| {
        format!("{} {}, not {}", if to < from { "below" } else { "above" }, print(to), print(from))
    };
    let condition = match flip.change {
        Change::Evidence { node, from, to } => {
            format!("“{}” had been “{}”, not “{}”", title(node), label(node, to), label(node, from))
        }
        Change::Likelihood { node, state, from, to } | Change::Prior { node, state, from, to } => {
            format!("“{}: {}” had been given {}", title(node), label(node, state), beyond(from, to, percent))
        }
        Change::Parameter { index, from, to } => {
            format!("{} had been {}", spoken(&network.parameters()[index].name), beyond(from, to, figure))
        }
    };
    format!("It would have been “{}” if {condition}.", label(asked, flip.choice))
}

/// A sentence on the decision and, if `in_full`, the numbers behind it.
pub fn explain(
    network: &Network,
    decision: &StoredDecision,
    in_full: bool,
) -> Result<(String, Option<Reasoning>), Problem> {
    let case: Case = serde_json::from_str(&decision.inputs)
        .map_err(|error| Problem::new(format!("its inputs cannot be read: {error}")))?;
    let asked = network.require(&decision.node)?;
    let node = network.node(asked);
    let chosen = node.state(&decision.choice)?;
    let answer = network.act_now(&case)?;
    let values = (answer.utilities(asked).or(answer.belief(asked)))
        .ok_or_else(|| Problem::new(format!("`{}` was not open to choice", node.name())))?;
    let rivals = (0..values.len()).rev().filter(|&at| at != chosen && values[at].is_finite());
    let runner_up = rivals.max_by(|&a, &b| values[a].total_cmp(&values[b]));
    let margin = runner_up.map(|at| values[chosen] - values[at]);

    let untitled = node.title() == node.name() && !network.title().is_empty();
    let question = spoken(if untitled { network.title() } else { node.title() });
    let choice = spoken(&decision.choice);
    let standing = match runner_up.zip(margin) {
        Some((at, margin)) => comparison(node.kind(), &spoken(&node.states()[at]), margin),
        None => "the only option".to_owned(),
    };
    let (text, basis) = match node.kind() {
        Kind::Chance => {
            (format!("Judged “{question}”: {choice} ({}), {standing}.", percent(values[chosen])), "concluded")
        }
        _ => (format!("Weighed “{question}” and chose “{choice}”, {standing}."), "expected utility"),
    };

    if !in_full {
        return Ok((text, None));
    }

    let parameters: Vec<String> =
        case.parameters.iter().map(|(name, &value)| format!("{} {}", spoken(name), figure(value))).collect();
    let mut remarks =
        Vec::from_iter((!parameters.is_empty()).then(|| format!("Weighed with {}.", parameters.join(", "))));
    if answer.best(asked) == Some(chosen) {
        remarks.extend(network.cheapest_flip(&case, asked)?.map(|flip| what_if(network, asked, &flip)));
    }
    let reasoning = Reasoning {
        behaviour: decision.behaviour.clone(),
        network: decision.network.clone(),
        choice: decision.choice.clone(),
        runner_up: runner_up.map(|at| node.states()[at].clone()),
        margin,
        beliefs: beliefs(network, &case, &answer, asked),
        options: Bars { title: question, ..bars(network, asked, basis, values, Some(chosen)) },
        remarks,
    };
    Ok((text, Some(reasoning)))
}
