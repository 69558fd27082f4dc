//! Finding the inputs and outputs of the three networks by name, so that a scene can replace their tables.

use passerby_belief::{Input, NodeId};
use passerby_source::{Problem, Problems};
use passerby_space::walking::SECTORS;

use super::STRATEGIES;
use crate::Files;
use crate::library::Networks;

pub(super) const OTHERS_STRATEGIES: [&str; 6] = ["none", "speed_up", "slow_down", "stop", "left", "right"];
const SECTOR_NAMES: [&str; SECTORS] = ["I", "II", "III", "IV", "V", "VI", "VII"];

/// The numbers of the three questions. Each one's slots are in the order in which [`Avoidance::new`] lists them.
#[derive(Debug)]
pub(crate) struct Avoidance {
    pub read: u32,
    pub strategy: u32,
    pub sector: u32,
}

type NodeStates<'a> = (&'a str, &'a [&'a str]);

impl Avoidance {
    pub fn new(networks: &mut Networks, files: &mut Files) -> Result<Self, Problems> {
        let cues: [NodeStates; 3] = [
            ("saw_me", &["yes", "no"]),
            ("turn", &["none", "left", "right"]),
            ("pace", &["same", "faster", "slower", "stopped"]),
        ];
        let read = question(networks, files, "read_avoidance", ("other", &OTHERS_STRATEGIES), &cues, &[])?;

        let weights = STRATEGIES.map(|name| format!("wt_{name}"));
        let parameters = [&weights[..], &["keep_left".into(), "keep_right".into()]].concat();
        let known: [NodeStates; 2] = [("other", &OTHERS_STRATEGIES), ("wall", &["none", "left", "right"])];
        let strategy = question(networks, files, "avoid", ("strategy", &STRATEGIES), &known, &parameters)?;

        let parameters =
            ["occupancy", "boundary"].map(|kind| SECTOR_NAMES.map(|name| format!("{kind}_{name}"))).concat();
        let sector = question(
            networks,
            files,
            "sector",
            ("sector", &SECTOR_NAMES),
            &[("steer", &["left", "right"])],
            &parameters,
        )?;
        Ok(Self { read, strategy, sector })
    }
}

fn question(
    networks: &mut Networks,
    files: &mut Files,
    name: &str,
    asked: NodeStates,
    observed: &[NodeStates],
    parameters: &[String],
) -> Result<u32, Problems> {
    let number = networks.require(name, "", files)?;
    let network = networks.network(number);
    let node = |&(node, states): &NodeStates| -> Result<NodeId, Problem> {
        let found = network.find(node).filter(|&id| network.node(id).states() == states);
        found.ok_or_else(|| {
            Problem::new(format!("it needs a node `{node}` with the states {}, in that order", states.join(", ")))
        })
    };
    let evidence = observed.iter().map(|wanted| node(wanted).map(Input::Likelihood));
    let inputs: Result<_, _> =
        evidence.chain(parameters.iter().map(|name| network.parameter(name).map(Input::Parameter))).collect();
    let compiled = node(&asked).and_then(|asked| networks.ask(number, asked, inputs?, &[]));
    compiled.map_err(|problem| {
        Problem { cause: format!("the network `{name}` cannot be used for avoidance: {}", problem.cause), ..problem }
            .into()
    })
}
