//! `net query`

use std::io::Write;

use passerby_belief::{Answer, Kind, Network, NodeId};
use serde_json::{Map, Value, json};

use super::Shipped;
use super::arguments::{CaseArguments, NetworkArgument};
use super::output::Failure;

#[derive(clap::Args, Debug)]
pub struct Query {
    #[command(flatten)]
    network: NetworkArgument,
    #[command(flatten)]
    case: CaseArguments,
    /// Weigh every open decision as if it had to be taken now, as a behaviour does
    #[arg(long)]
    act_now: bool,
    /// Print JSON instead of bars
    #[arg(long)]
    json: bool,
}

impl Query {
    pub(crate) fn run(self, shipped: Shipped, out: &mut dyn Write) -> Result<(), Failure> {
        let (network, case) = (self.network.read(shipped)?, self.case.case()?);
        let answer = if self.act_now { network.act_now(&case) } else { network.query(&case) }?;
        let text = if self.json { format!("{}\n", to_json(&network, &answer)) } else { network.to_text(&answer) };
        Ok(out.write_all(text.as_bytes())?)
    }
}

/// What `net query --json` prints.
pub fn to_json(network: &Network, answer: &Answer) -> Value {
    // Forbidden options are left out.
    let by_state = |id: NodeId, values: &[f64]| -> Map<String, Value> {
        let pairs = network.node(id).states().iter().zip(values).filter(|(_, value)| value.is_finite());
        pairs.map(|(state, &value)| (state.clone(), value.into())).collect()
    };
    let name = |id: NodeId| network.node(id).name().to_owned();
    let unobserved = network.of_kind(Kind::Chance).filter(|&id| answer.observed(id).is_none());
    let beliefs: Map<_, _> =
        unobserved.filter_map(|id| Some((name(id), by_state(id, answer.belief(id)?).into()))).collect();
    let decision = |id: NodeId| {
        let best = answer.best(id).map(|best| &network.node(id).states()[best]);
        let mut decision = json!({ "best": best, "utilities": by_state(id, answer.utilities(id)?) });
        if answer.is_tie(id) {
            decision["tie"] = true.into();
        }
        Some((name(id), decision))
    };
    let decisions: Map<_, _> = network.decisions().filter_map(decision).collect();
    json!({ "beliefs": beliefs, "meu": answer.meu(), "decisions": decisions })
}
