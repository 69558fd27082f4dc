//! Inference equals enumeration on random networks, and does not depend on how it is run.

mod common;

use common::{BruteForce, Random, assert_near, random_case, random_network};
use fearless_simd::Level;
use passerby_belief::{Batch, Case, Evaluator, Input, Kind, LANES, Network, Output, Program, Real};

/// Every input and output there is.
fn signature(network: &Network) -> (Vec<Input>, Vec<Output>) {
    let observable = network.ids().filter(|&id| network.node(id).kind() != Kind::Utility);
    let roots = network.of_kind(Kind::Chance).filter(|&id| network.node(id).parents().is_empty());
    let parameters = (0..network.parameters().len()).map(Input::Parameter);
    let beliefs = network.of_kind(Kind::Chance).map(Output::Belief);
    (
        observable.map(Input::Likelihood).chain(roots.map(Input::Prior)).chain(parameters).collect(),
        beliefs.chain(network.decisions().map(Output::Utilities)).collect(),
    )
}

fn slots(network: &Network, inputs: &[Input], case: &Case) -> Vec<f64> {
    let values = inputs.iter().flat_map(|&input| match input {
        Input::Likelihood(id) => {
            let node = network.node(id);
            let weights = node.states().iter().enumerate().map(|(at, state)| {
                let agrees = case.evidence.get(node.name()).is_none_or(|seen| seen == state);
                f64::from(agrees) * case.likelihood.get(node.name()).map_or(1.0, |weights| weights[at])
            });
            weights.collect()
        }
        Input::Prior(id) | Input::Table(id) => {
            case.prior.get(network.node(id).name()).cloned().unwrap_or(network.node(id).probabilities().to_vec())
        }
        Input::Parameter(at) => {
            let parameter = &network.parameters()[at];
            vec![*case.parameters.get(&parameter.name).unwrap_or(&parameter.default)]
        }
    });
    values.collect()
}

#[test]
fn answers_and_programs_equal_enumeration() {
    let (mut possible, mut impossible) = (0, 0);
    for seed in 0..600 {
        let mut random = Random(seed);
        let (chances, decisions) = (1 + random.below(6), random.below(4));
        let network = random_network(&mut random, chances, decisions, seed % 3 == 0);
        let (inputs, outputs) = signature(&network);
        // One evaluator serves all cases, so anything that a case left behind would show.
        let mut evaluator = Evaluator::<f64>::new(&Program::compile(&network, &inputs, &outputs).unwrap());
        for _ in 0..4 {
            let case = random_case(&mut random, &network);
            let context = format!("seed {seed}, {case:?}");
            let brute = BruteForce { network: &network, case: &case };
            evaluator.inputs_mut().copy_from_slice(&slots(&network, &inputs, &case));
            assert_eq!(evaluator.run(), brute.meu().is_some(), "{context}");
            let Some(meu) = brute.meu() else {
                assert!(network.query(&case).unwrap_err().cause.contains("impossible"), "{context}");
                assert!(evaluator.outputs().iter().all(|&output| output == 0.0), "{context}");
                impossible += 1;
                continue;
            };
            possible += 1;
            let (now, query) = (network.act_now(&case).unwrap(), network.query(&case).unwrap());
            assert_near(&[query.meu().unwrap_or(0.0)], &[meu], 1e-9, &context);
            for (at, &output) in outputs.iter().enumerate() {
                let (wanted, answers) = match output {
                    Output::Belief(id) => (brute.belief(id), [now.belief(id), query.belief(id)]),
                    Output::Utilities(id) => (brute.act_now(id), [now.utilities(id), query.utilities(id)]),
                    _ => continue,
                };
                for found in answers.into_iter().flatten().chain([evaluator.output(at)]) {
                    assert_near(found, &wanted, 1e-9, &format!("{context}, {output:?}"));
                }
            }
        }
    }
    assert!(possible > 1000 && impossible > 100, "{possible} possible and {impossible} impossible cases");
}

fn lanes_equal_single_cases<T: Real>() {
    for seed in 0..40 {
        let mut random = Random(seed);
        let network = random_network(&mut random, 10, seed as usize % 3, seed % 2 == 0);
        let (inputs, outputs) = signature(&network);
        let program = Program::compile(&network, &inputs, &outputs).unwrap();
        let (mut batch, mut single) = (Batch::<T>::new(&program), Evaluator::<T>::new(&program));
        for (cases, level) in
            [(LANES, Level::new()), (37, Level::baseline()), (1, Level::baseline()), (0, Level::new())]
        {
            (0..program.input_slots()).for_each(|slot| batch.input_mut(slot).fill(T::from_f64(f64::NAN)));
            for lane in 0..cases {
                for (slot, value) in slots(&network, &inputs, &random_case(&mut random, &network)).iter().enumerate() {
                    batch.input_mut(slot)[lane] = T::from_f64(*value);
                }
            }
            batch.run(&program, cases, level);
            for lane in 0..cases {
                single.inputs_mut().iter_mut().enumerate().for_each(|(slot, it)| *it = batch.input(slot)[lane]);
                assert_eq!(single.run(), batch.possible(lane));
                for (slot, &output) in single.outputs().iter().enumerate() {
                    assert!(!output.into().is_nan());
                    assert_eq!(output.into().to_bits(), batch.output(slot)[lane].into().to_bits(), "seed {seed}");
                }
                assert_eq!(single.best(program.output(0)), batch.best(program.output(0), lane));
            }
        }
    }
}

#[test]
fn any_lane_and_simd_level_gives_the_same_bits() {
    lanes_equal_single_cases::<f32>();
    lanes_equal_single_cases::<f64>();
}

#[test]
fn toml_round_trips_exactly() {
    for seed in 0..100 {
        let network = random_network(&mut Random(seed), 6, 2, true);
        assert_eq!(common::toml(&network.to_toml()), network, "seed {seed}");
    }
}
