//! Networks, and the compiled questions that are put to them.

use std::ops::Range;
use std::path::Path;

use indexmap::IndexMap;
use passerby_belief::{Case, Input, Kind, Network, Node, NodeId, Output, Program};
use passerby_source::{Problem, Problems};

use crate::Files;

/// Every network that a scene uses, by name, and every question compiled from them.
#[derive(Debug, Default)]
pub(crate) struct Networks {
    /// Each with the path that it was named by, if it was.
    loaded: IndexMap<String, (Network, Option<String>)>,
    pub questions: Vec<Question>,
}

/// One node of a network, asked with a fixed list of inputs.
#[derive(Debug)]
pub(crate) struct Question {
    pub network: usize,
    pub asked: NodeId,
    pub inputs: Vec<Input>,
    /// The nodes whose beliefs follow the answer.
    also: Vec<NodeId>,
    pub program: Program,
}

impl Question {
    /// The output slots: a belief or an expected utility for each state of the node that was asked.
    pub fn answer(&self) -> Range<usize> {
        self.program.output(0)
    }
}

impl Networks {
    /// Makes `name` mean this network, whether or not a shipped one has that name.
    pub fn insert(&mut self, name: &str, network: Network) {
        self.loaded.insert(name.to_owned(), (network, None));
    }

    /// The number of the network that `reference` names: a name, or a path relative to `folder` beside the scene.
    pub fn require(&mut self, reference: &str, folder: &str, files: &mut Files) -> Result<usize, Problems> {
        let path = reference.contains('.').then(|| Path::new(folder).join(reference).to_string_lossy().into_owned());
        let name = Path::new(reference).file_stem().unwrap_or_default().to_string_lossy();
        match self.loaded.get_full(&*name) {
            Some((number, _, (_, known))) if path.is_none() || path == *known => return Ok(number),
            Some(_) => {
                let problem = Problem::new(format!("another network is already called `{name}`"));
                return Err(problem
                    .hint("rename the file, or list it under [networks] in the scene to replace the other")
                    .into());
            }
            None => {}
        }
        let source = match &path {
            Some(path) => files.beside_scene(path)?,
            None => files.shipped_network(reference)?,
        };
        Ok(self.loaded.insert_full(name.into_owned(), (Network::read(&source)?, path)).0)
    }

    pub fn name(&self, network: usize) -> &str {
        self.loaded.get_index(network).map_or("", |(name, _)| name)
    }

    pub fn network(&self, network: usize) -> &Network {
        &self.loaded[network].0
    }

    pub fn all(&self) -> impl Iterator<Item = (&str, &Network)> {
        self.loaded.iter().map(|(name, (network, _))| (name.as_str(), network))
    }

    /// Compiles a question, and returns its number. The beliefs in `also` follow the answer among its outputs.
    pub fn ask(&mut self, network: usize, asked: NodeId, inputs: Vec<Input>, also: &[NodeId]) -> Result<u32, Problem> {
        let output = match self.network(network).node(asked).kind() {
            Kind::Chance => Output::Belief(asked),
            Kind::Decision => Output::Utilities(asked),
            Kind::Utility => return Err(Problem::new("a utility cannot be asked; ask its decision")),
        };
        let outputs: Vec<Output> = [output].into_iter().chain(also.iter().copied().map(Output::Belief)).collect();
        let program = Program::compile(self.network(network), &inputs, &outputs)?;
        self.questions.push(Question { network, asked, inputs, also: also.to_vec(), program });
        Ok(self.questions.len() as u32 - 1)
    }

    /// Puts a question to another network, which must start with the same nodes and parameters.
    pub fn ask_again(&mut self, question: u32, network: usize) -> Result<u32, Problem> {
        let Question { network: usual, asked, ref inputs, ref also, .. } = self.questions[question as usize];
        let (old, new) = (self.network(usual), self.network(network));
        let shape = |node: &Node| (node.name().to_owned(), node.kind(), node.states().to_vec());
        let lost_node =
            old.nodes().iter().enumerate().find(|&(at, node)| new.nodes().get(at).map(shape) != Some(shape(node)));
        let lost_parameter = old
            .parameters()
            .iter()
            .enumerate()
            .find(|&(at, known)| new.parameters().get(at).is_none_or(|own| own.name != known.name));
        let links = |network: &Network| network.carried().iter().map(|link| (link.from, link.to)).collect::<Vec<_>>();
        let lost = lost_node.map(|(_, node)| node.name()).or(lost_parameter.map(|(_, known)| &*known.name));
        if let Some(name) = lost.or((links(old) != links(new)).then_some("previous")) {
            let usual = self.name(usual);
            return Err(Problem::new(format!(
                "this does not have `{name}` as `{usual}` does, with its states and in its place"
            ))
            .hint(format!("start from a copy: `passerby net convert {usual} FILE.toml`")));
        }
        self.ask(network, asked, inputs.clone(), &also.clone())
    }

    /// The input slots of one call, by name.
    pub fn case(&self, question: &Question, slots: &[f32]) -> Case {
        let network = self.network(question.network);
        question.inputs.iter().enumerate().fold(Case::default(), |case, (index, input)| {
            let numbers: Vec<f64> = slots[question.program.input(index)].iter().map(|&slot| widened(slot)).collect();
            match *input {
                Input::Parameter(parameter) => case.parameter(&network.parameters()[parameter].name, numbers[0]),
                // No question here replaces a whole table.
                Input::Table(_) => case,
                Input::Prior(node) => case.prior(network.node(node).name(), &numbers),
                Input::Likelihood(node) => {
                    let node = network.node(node);
                    let mut possible = numbers.iter().zip(node.states()).filter(|&(&weight, _)| weight != 0.0);
                    match (possible.next(), possible.next()) {
                        (Some((_, state)), None) => case.evidence(node.name(), state),
                        _ if numbers.iter().all(|&weight| weight == 1.0) => case,
                        _ => case.likelihood(node.name(), &numbers),
                    }
                }
            }
        })
    }
}

/// The `f64` that prints as this `f32` does: 0.3, and not 0.30000001192.
fn widened(number: f32) -> f64 {
    number.to_string().parse().unwrap_or(f64::from(number))
}
