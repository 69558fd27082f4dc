//! One choice at a time, from programs that are compiled when they are first needed.

use passerby::Problem;
use passerby::belief::{Case, Evaluator, Input, Kind, Network, NodeId, Output, Program, first_best};

/// Programs that are kept. The oldest makes way.
const MOST_KEPT: usize = 64;

struct Compiled {
    asked: NodeId,
    /// Rising.
    observed: Vec<NodeId>,
    evaluator: Evaluator,
}

#[derive(Default)]
pub struct Decider {
    compiled: Vec<Compiled>,
}

impl Decider {
    /// The node that chooses, which is `asked` or else the first open decision, and its best option or likeliest state.
    /// The same as [`Network::act_now`] gives.
    pub fn decide(
        &mut self,
        network: &Network,
        evidence: &mut [(NodeId, usize)],
        asked: Option<NodeId>,
    ) -> Result<(NodeId, usize), Problem> {
        evidence.sort_unstable_by_key(|finding| finding.0.0);
        let observed = || evidence.iter().map(|finding| finding.0);
        let asked = asked.or_else(|| network.decisions().find(|&id| observed().all(|other| other != id)));
        let asked = asked.ok_or_else(|| Problem::new("there is no open decision").hint("name the `node` to ask"))?;

        let known = self.compiled.iter().position(|it| it.asked == asked && it.observed.iter().copied().eq(observed()));
        let at = match known {
            Some(at) => at,
            None => self.compile(network, asked, observed().collect())?,
        };
        let evaluator = &mut self.compiled[at].evaluator;
        evidence.iter().enumerate().for_each(|(input, finding)| evaluator.observe(input, Some(finding.1)));
        if !evaluator.run() {
            // Asked by name, the network says which findings are at odds.
            let named = |case: Case, &(id, state): &(NodeId, usize)| {
                case.evidence(network.node(id).name(), &network.node(id).states()[state])
            };
            network.act_now(&evidence.iter().fold(Case::default(), named))?;
        }
        let forbidden = || Problem::new(format!("every option of `{}` is forbidden", network.node(asked).name()));
        Ok((asked, first_best(evaluator.outputs()).ok_or_else(forbidden)?))
    }

    fn compile(&mut self, network: &Network, asked: NodeId, observed: Vec<NodeId>) -> Result<usize, Problem> {
        let output = match network.node(asked).kind() {
            Kind::Decision => Output::Utilities(asked),
            _ if network.undecided(|id| observed.contains(&id))[asked.0] => {
                let name = network.node(asked).name();
                return Err(Problem::new(format!("`{name}` depends on a decision that is still open")));
            }
            _ => Output::Belief(asked),
        };
        let inputs: Vec<Input> = observed.iter().map(|&id| Input::Likelihood(id)).collect();
        let evaluator = Evaluator::new(&Program::compile(network, &inputs, &[output])?);
        if self.compiled.len() == MOST_KEPT {
            self.compiled.remove(0);
        }
        self.compiled.push(Compiled { asked, observed, evaluator });
        Ok(self.compiled.len() - 1)
    }
}
