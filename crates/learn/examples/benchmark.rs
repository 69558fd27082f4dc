//! `cargo run --release -p passerby-learn --example benchmark`: the CPU time, on one thread, of a crowd's decisions and
//! of retraining. The models themselves cost next to nothing here, and everyone decides at every tick.

use std::hint::black_box;

use cpu_time::ThreadTime;
use fastrand::Rng;
use passerby_learn::{Control, Ensemble, LearnerKind, Member, Model, Rating, Ratings, Settings, Turn};
use passerby_source::Problem;

const PEOPLE: usize = 10_000;
const RATINGS: usize = 1_000;
const FEATURES: [&str; 8] = ["a", "b", "c", "d", "e", "f", "g", "h"];
const TRIALS: usize = 11;

type State = [f32; FEATURES.len()];

fn drift(state: &State, random: &mut Rng) -> State {
    state.map(|feature| (feature + 0.05 * (random.f32() - 0.5)).clamp(0.0, 1.0))
}

/// Scripted: each model is liked by three features of its own, with noise.
fn ratings(ensemble: &Ensemble<State, [f32; 2]>, length: usize, random: &mut Rng) -> Result<Ratings, Problem> {
    let mut ratings = Ratings::new(ensemble.controller());
    for model in (0..3).cycle().take(RATINGS) {
        let start: State = std::array::from_fn(|_| random.f32());
        let value = 0.3 * start[2 * model..][..3].iter().sum::<f32>() + 0.1 * random.f32();
        let states = std::iter::successors(Some(start), |state| Some(drift(state, random)));
        ratings.add(Rating {
            model,
            value,
            note: String::new(),
            states: states.take(length).map(Vec::from).collect(),
        })?;
    }
    Ok(ratings)
}

fn median_milliseconds(mut work: impl FnMut()) -> f64 {
    let mut trials = [(); TRIALS].map(|()| {
        let start = ThreadTime::now();
        work();
        start.elapsed().as_secs_f64() * 1e3
    });
    trials.sort_by(f64::total_cmp);
    trials[TRIALS / 2]
}

fn measure(settings: Settings, length: usize) -> Result<(f64, f64), Problem> {
    let member = |at: usize| Member::rule(format!("model {at}"), move |it: &State| Some([it[at] - 0.5, it[7 - at]]));
    let describe = |state: &State, features: &mut [f32]| features.copy_from_slice(state);
    let mut ensemble = Ensemble::new((0..3).map(member).collect(), &FEATURES, describe, settings)?;
    let mut random = Rng::with_seed(1);
    let ratings = ratings(&ensemble, length, &mut random)?;
    let retraining = median_milliseconds(|| ensemble.train(&ratings).expect("the ratings are this ensemble's"));

    let mut people: Vec<(State, Control)> =
        (0..PEOPLE).map(|_| (std::array::from_fn(|_| random.f32()), Control::default())).collect();
    let mut now = 0.0;
    let tick = median_milliseconds(|| {
        now += 0.1;
        for (state, control) in &mut people {
            *state = drift(state, &mut random);
            let proposal = ensemble.propose(state, Turn { now, chance: random.f64(), control: *control });
            *control = black_box(proposal).expect("no model abstains").control;
        }
    });
    Ok((tick, retraining))
}

fn main() -> Result<(), Problem> {
    println!("{PEOPLE} people, 3 models, {} features, {RATINGS} ratings; a tick has 100 ms\n", FEATURES.len());
    println!(
        "| learner | features | states in a rating | tick | retraining all three |\n| --- | --- | --- | --- | --- |"
    );
    let all = Some(FEATURES.map(str::to_owned).to_vec());
    let cases = [
        ("neighbours | selected", LearnerKind::Neighbours, None),
        ("neighbours | all", LearnerKind::Neighbours, all),
        ("tree | selected", LearnerKind::Tree, None),
    ];
    for (name, learner, features) in cases {
        for length in [1, 10] {
            let settings = Settings { learner, features: features.clone(), boost: 0.2, ..Settings::default() };
            let (tick, retraining) = measure(settings, length)?;
            println!("| {name} | {length} | {tick:.1} ms | {retraining:.1} ms |");
        }
    }
    Ok(())
}
