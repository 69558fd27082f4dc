//! The decisions of ensembles: reading them back, and telling each model's proposal and weight.

use std::path::Path;

use passerby_sim::Verdict;
use passerby_sim::learn::{Explanation, Opinion, Selection, Weight};
use passerby_source::Problem;
use passerby_viewer::{Bar, Bars, Reasoning};

use super::history::Tables;
use super::reasoning::figure;
use super::wording::spoken;
use crate::Setting;
use crate::stored::StoredDecision;

impl StoredDecision {
    pub(super) fn is_of_ensemble(&self) -> bool {
        self.node.is_empty()
    }

    fn verdict(&self) -> Result<Verdict, Problem> {
        serde_json::from_str(&self.inputs).map_err(|error| Problem::new(format!("its inputs cannot be read: {error}")))
    }
}

/// What the ensemble of `person` decided in the run in `dir`, in time order.
pub fn verdicts(dir: &Path, person: &str) -> Result<Vec<Verdict>, Problem> {
    let setting = Setting::read(dir)?;
    let history = Tables::open(dir, &setting)?.histories(&[setting.person(dir, person)?], |_, _| false)?.remove(0);
    history.decisions.iter().filter(|decision| decision.is_of_ensemble()).map(StoredDecision::verdict).collect()
}

fn weights(name: &str, ballot: &Explanation, in_control: &[String], into: &mut Vec<Bars>) {
    let top = ballot.opinions.iter().map(|it| it.weight.total()).fold(1.0, f32::max);
    let bar = |Opinion { model, proposal, weight, .. }: &Opinion| Bar {
        state: model.clone(),
        value: weight.total().into(),
        label: format!("{}: {}", spoken(model), proposal.as_deref().map_or("abstains".into(), spoken)),
        text: proposal.as_ref().map_or(String::new(), |_| format!("{:.2}", weight.total())),
        length: (f64::from(weight.total() / top) * 1000.0).round() / 1000.0,
        chosen: in_control.contains(model),
    };
    let bars = ballot.opinions.iter().map(bar).collect();
    into.push(Bars { node: name.to_owned(), title: spoken(name), basis: "weight".into(), bars });
    for opinion in &ballot.opinions {
        opinion.inner.iter().for_each(|inner| weights(&opinion.model, inner, in_control, into));
    }
}

/// Each model's proposal and weight: the ensemble's own models first, and then those of each inner one.
pub fn weight_bars(Verdict { ensemble, models, ballot, .. }: &Verdict) -> Vec<Bars> {
    let mut bars = Vec::new();
    weights(ensemble, ballot, models, &mut bars);
    bars
}

/// The terms of each weight.
fn terms(ballot: &Explanation, into: &mut Vec<String>) {
    for Opinion { model, weight, share, rated_by, inner, .. } in
        ballot.opinions.iter().filter(|it| it.proposal.is_some())
    {
        let Weight { rating, agreement, boost } = *weight;
        let by = if rated_by.is_empty() { String::new() } else { format!(" (by {})", spoken(&rated_by.join(", "))) };
        let parts = [
            Some(format!("rated {rating:.2}{by}")),
            (agreement > 0.0).then(|| format!("{agreement:.2} from those that agree")),
            (boost >= 0.005).then(|| format!("{boost:.2} for being in control")),
            (ballot.selection == Selection::Chance).then(|| format!("a chance of {:.0}%", 100.0 * share)),
        ];
        into.push(format!("“{}”: {}.", spoken(model), parts.into_iter().flatten().collect::<Vec<_>>().join(", ")));
        inner.iter().for_each(|inner| terms(inner, into));
    }
}

/// A sentence on the decision, and the numbers behind it.
pub(super) fn explain(decision: &StoredDecision) -> Result<(String, Reasoning), Problem> {
    let verdict = decision.verdict()?;
    let mut bars = weight_bars(&verdict);
    let Verdict { ensemble, option, models, alone, ballot, .. } = verdict;
    let (name, model) = (spoken(&ensemble), spoken(&models.join("”, and in it “")));
    let how = match ballot.selection {
        _ if alone => "which was made to decide alone",
        Selection::Chance => "which was drawn by its weight",
        _ => "which weighed most",
    };
    let text = match &option {
        Some(option) => format!("Chose “{}” by the model “{model}” of “{name}”, {how}.", spoken(option)),
        None if alone => format!("Had nothing from the model “{model}” of “{name}”, {how}."),
        None => format!("Had nothing from “{name}”: every model abstained."),
    };

    let options = bars.remove(0);
    let features: Vec<String> =
        ballot.features.iter().map(|(name, &value)| format!("{} {}", spoken(name), figure(value.into()))).collect();
    let mut remarks = vec![format!("Given {}.", features.join(", "))];
    terms(&ballot, &mut remarks);
    let rivals = ballot.opinions.iter().rev().filter(|it| it.proposal.is_some() && it.proposal != option);
    let runner_up = rivals.max_by(|a, b| a.weight.total().total_cmp(&b.weight.total()));
    let winner = options.bars.iter().find(|bar| bar.chosen);
    let reasoning = Reasoning {
        behaviour: decision.behaviour.clone(),
        network: ensemble,
        choice: decision.choice.clone(),
        runner_up: runner_up.and_then(|opinion| opinion.proposal.clone()),
        margin: winner.zip(runner_up).map(|(winner, next)| winner.value - f64::from(next.weight.total())),
        beliefs: bars,
        options,
        remarks,
    };
    Ok((text, reasoning))
}
