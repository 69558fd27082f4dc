//! Decision tables, policies, flips and the value of information.

mod common;

use common::{BruteForce, Random, assert_near, random_case, random_network, sample};
use passerby_belief::{Case, Change, Kind, Network, NodeId};

#[test]
fn a_decision_table_has_the_answer_of_each_case() {
    let network = sample("busker.toml");
    let [audience, generous, response] = ["audience", "generous", "response"].map(|name| network.find(name).unwrap());
    let case = Case::default().parameter("haste", 1.0).evidence("generous", "no");
    let rows = network.decision_table(&case, &[audience, generous], response).unwrap();
    assert_eq!(rows.iter().map(|row| row.best.unwrap()).collect::<Vec<_>>(), [2, 1, 2, 1, 0, 0]);
    assert_eq!(rows[3].states, [1, 1]);
    assert_near(&rows[3].values, &[0.0, 0.4, -1.6], 1e-12, "few, not generous");
}

/// The expected utility of following the policies, by walking all outcomes.
fn worth(network: &Network, states: &mut Vec<usize>, policies: &[passerby_belief::Policy]) -> f64 {
    let row = |parents: &[NodeId], states: &[usize]| {
        parents.iter().fold(0, |row, &id| row * network.node(id).states().len() + states[id.0])
    };
    let node = &network.nodes()[states.len()];
    if node.kind() == Kind::Utility {
        let follows = policies.iter().all(|policy| {
            let seen: Vec<usize> = policy.given.iter().map(|id| states[id.0]).collect();
            policy.rules.contains(&(seen, states[policy.decision.0]))
        });
        let utilities = network.of_kind(Kind::Utility).map(|id| {
            let entry = &network.node(id).utilities()[row(network.node(id).parents(), states)];
            entry.constant + entry.terms.iter().map(|&(at, x)| x * network.parameters()[at].default).sum::<f64>()
        });
        return if follows { utilities.sum() } else { 0.0 };
    }
    let first = row(node.parents(), states) * node.states().len();
    let branches = (0..node.states().len()).map(|state| {
        states.push(state);
        let below = worth(network, states, policies);
        states.pop();
        below * node.probabilities().get(first + state).unwrap_or(&1.0)
    });
    branches.sum()
}

#[test]
fn following_the_policies_earns_the_best_expected_utility() {
    for seed in 0..100 {
        let network = random_network(&mut Random(seed), 4, 3, false);
        let policies = network.policies(&Case::default()).unwrap();
        assert!(policies.iter().all(|it| it.given.iter().all(|id| network.known_at(it.decision).contains(id))));
        let best = BruteForce { network: &network, case: &Case::default() }.meu().unwrap();
        assert_near(&[worth(&network, &mut Vec::new(), &policies)], &[best], 1e-9, &format!("seed {seed}"));
    }
}

#[test]
fn flips_find_the_turning_points() {
    let network = sample("busker.toml");
    let response = network.find("response").unwrap();
    // With talent at 0.8: listening is worth 4.8 - 2 haste, and giving 0.8 + 5.6 generous.
    let case = Case::default().evidence("audience", "many").prior("generous", &[0.3, 0.7]).parameter("haste", 0.5);
    let flips = network.flips(&case, response).unwrap();
    assert_near(&flips.iter().map(|flip| flip.cost).collect::<Vec<_>>(), &[3.0 / 5.6 - 0.3, 0.66, 1.0], 1e-7, "costs");
    assert_eq!(flips.iter().map(|flip| flip.choice).collect::<Vec<_>>(), [2, 2, 0]);
    assert_eq!(
        flips.iter().map(|flip| flip.change.describe(&network)).collect::<Vec<_>>(),
        ["generous=yes had a prior of 0.5357, not 0.3", "haste were 1.16, not 0.5", "audience were none, not many"]
    );
    assert_eq!(network.cheapest_flip(&case, response).unwrap().as_ref(), flips.first());
    assert_eq!(network.cheapest_flip(&Case::default(), response), Ok(None));
}

#[test]
fn making_the_cheapest_change_gives_the_choice_it_promises() {
    let mut checked = 0;
    for seed in 0..300 {
        let mut random = Random(seed);
        let network = random_network(&mut random, 5, 1, false);
        let (mut case, decision) = (random_case(&mut random, &network), network.decisions().next().unwrap());
        case.evidence.shift_remove(network.node(decision).name());
        let Ok(Some(flip)) = network.cheapest_flip(&case, decision) else { continue };
        assert_eq!(Some(&flip), network.flips(&case, decision).unwrap().first());
        let before = network.act_now(&case).unwrap().best(decision);
        let name = |id: NodeId| network.node(id).name();
        let moved = |weights: &mut Vec<f64>, state: usize, share: f64| {
            weights[state] = 0.0;
            let (rest, others) = (weights.iter().sum::<f64>(), (weights.len() - 1) as f64);
            weights.iter_mut().for_each(|it| *it = (1.0 - share) * if rest > 0.0 { *it / rest } else { 1.0 / others });
            weights[state] = share;
        };
        let past = |from: f64, to: f64| to + 1e-7 * (to - from).signum();
        match flip.change {
            Change::Evidence { node, to, .. } => {
                case.likelihood.shift_remove(name(node));
                case = case.evidence(name(node), &network.node(node).states()[to]);
            }
            Change::Likelihood { node, state, from, to } => {
                moved(&mut case.likelihood[name(node)], state, past(from, to).clamp(0.0, 1.0));
            }
            Change::Prior { node, state, from, to } => {
                moved(&mut case.prior[name(node)], state, past(from, to).clamp(0.0, 1.0))
            }
            Change::Parameter { from, to, .. } => case = case.parameter("a", past(from, to)),
        }
        assert_ne!(before, Some(flip.choice));
        assert_eq!(network.act_now(&case).unwrap().best(decision), Some(flip.choice), "seed {seed}: {flip:?}");
        checked += 1;
    }
    assert!(checked > 40, "{checked}");
}

#[test]
fn information_is_worth_what_an_arc_to_the_decision_adds() {
    let network = sample("busker.toml");
    let blind = network.query(&Case::default()).unwrap().meu().unwrap();
    let values = network.value_of_information(&Case::default(), network.find("response").unwrap()).unwrap();
    assert_eq!((values.len(), network.node(values[0].0).name()), (4, "talent"));
    for (id, value) in values {
        let arc = format!("[decision.response]\ngiven = ['{}']", network.node(id).name());
        let informed = common::toml(&network.to_toml().replace("[decision.response]", &arc));
        assert_near(&[value], &[informed.query(&Case::default()).unwrap().meu().unwrap() - blind], 1e-12, &arc);
    }
}
