//! Arguments that several commands share.

use std::path::Path;

use passerby_belief::{Case, Network, NodeId};
use passerby_source::{Problem, Problems, Source};

use super::Shipped;
use super::questions::with_states;

/// A file, or else a shipped network.
pub fn read_network(name: &str, shipped: Shipped) -> Result<Network, Problems> {
    let path = Path::new(name);
    let source = match (path.is_file(), path.extension()) {
        (false, None) => shipped(name)
            .ok_or_else(|| Problem::in_file(name, "there is no such file, and no shipped network of this name"))?,
        _ => Source::read(path)?,
    };
    Network::read(&source)
}

#[derive(clap::Args, Debug)]
pub(crate) struct NetworkArgument {
    /// A network file, or the name of a shipped network
    pub(crate) network: String,
}

impl NetworkArgument {
    pub(crate) fn read(&self, shipped: Shipped) -> Result<Network, Problems> {
        read_network(&self.network, shipped)
    }

    /// Says which network a problem with another argument is about.
    pub(crate) fn locate(&self, problem: Problem) -> Problem {
        Problem { file: self.network.clone(), ..problem }
    }

    /// The chance nodes or decisions that `names` give.
    pub(crate) fn nodes(&self, network: &Network, names: &[String]) -> Result<Vec<NodeId>, Problem> {
        names.iter().map(|name| with_states(network, name).map_err(|problem| self.locate(problem))).collect()
    }
}

/// A network, a case, and the node whose choice is looked into.
#[derive(clap::Args, Debug)]
pub(crate) struct ChoiceArguments {
    #[command(flatten)]
    pub(crate) network: NetworkArgument,
    /// The node that chooses [default: the first open decision]
    #[arg(long, value_name = "NODE")]
    node: Option<String>,
    #[command(flatten)]
    case: CaseArguments,
}

impl ChoiceArguments {
    pub(crate) fn read(&self, shipped: Shipped) -> Result<(Network, Case, NodeId), Problems> {
        let (network, case) = (self.network.read(shipped)?, self.case.case()?);
        let named = self.network.nodes(&network, self.node.as_slice())?;
        let open = network.decisions().filter(|&id| !case.evidence.contains_key(network.node(id).name()));
        let none = || self.network.locate(Problem::new("there is no open decision, and no --node"));
        let node = named.into_iter().chain(open).next().ok_or_else(none)?;
        Ok((network, case, node))
    }
}

#[derive(clap::Args, Debug)]
pub(crate) struct CaseArguments {
    /// An observed state, or a choice already made
    #[arg(long, value_name = "NODE=STATE")]
    evidence: Vec<String>,
    /// Uncertain evidence: a weight for each state
    #[arg(long, value_name = "NODE=W,W")]
    likelihood: Vec<String>,
    /// Replaces the prior of a node without parents
    #[arg(long, value_name = "NODE=P,P")]
    prior: Vec<String>,
    /// Sets a parameter of the utilities
    #[arg(long, value_name = "NAME=X")]
    parameter: Vec<String>,
}

impl CaseArguments {
    pub(crate) fn case(&self) -> Result<Case, Problem> {
        let number = |text: &str| text.trim().parse::<f64>().map_err(|_| format!("`{text}` is not a number"));
        let numbers = |text: &str| text.split(',').map(number).collect();
        Ok(Case {
            evidence: pairs("evidence", &self.evidence, |state| Ok(state.trim().to_owned()))?,
            likelihood: pairs("likelihood", &self.likelihood, numbers)?,
            prior: pairs("prior", &self.prior, numbers)?,
            parameters: pairs("parameter", &self.parameter, number)?,
        })
    }
}

/// Splits each argument at its first `=`.
fn pairs<T: PartialEq, Map: FromIterator<(String, T)>>(
    option: &str,
    arguments: &[String],
    read: impl Fn(&str) -> Result<T, String>,
) -> Result<Map, Problem> {
    let mut pairs: Vec<(String, T)> = Vec::new();
    for argument in arguments {
        let refuse = |why: String| Problem::new(format!("--{option} {argument}: {why}"));
        let (name, value) =
            argument.split_once('=').ok_or_else(|| refuse("this needs a name, `=` and a value".into()))?;
        let (name, value) = (name.trim(), read(value).map_err(refuse)?);
        if pairs.iter().any(|(known, other)| known == name && (*other != value || option == "likelihood")) {
            return Err(refuse(format!("`{name}` has been given already")));
        }
        pairs.push((name.to_owned(), value));
    }
    Ok(pairs.into_iter().collect())
}
