//! Fitting the walking parameters. Each round tries random changes, fits a plane to every error, and takes a damped
//! Gauss-Newton step on the planes. Runs are too noisy for derivatives, and their summed cost tells too little.

use passerby_space::walking::Parameters;
use rayon::prelude::*;

use crate::experiment::Experiment;

type Knob = (fn(&mut Parameters) -> &mut f32, f32, f32);

/// Each parameter, and the range in which it still means what its name says.
const KNOBS: [Knob; 26] = [
    (|p| &mut p.repulsion, 1.5, 10.0),
    (|p| &mut p.repulsion_range, 0.08, 0.45),
    (|p| &mut p.repulsion_seconds, 0.05, 0.8),
    (|p| &mut p.repulsion_from_behind, 0.0, 0.8),
    (|p| &mut p.sidestep, 0.5, 1.3),
    (|p| &mut p.miss, 0.45, 0.8),
    (|p| &mut p.keep_right, 0.0, 5.0),
    (|p| &mut p.wall_push, 0.3, 2.5),
    (|p| &mut p.wall_range, 0.2, 0.8),
    (|p| &mut p.half_speed_density, 2.0, 8.0),
    (|p| &mut p.queue_density, 1.5, 4.5),
    (|p| &mut p.queue_flow, 0.4, 1.4),
    (|p| &mut p.orderliness, 0.0, 1.5),
    (|p| &mut p.creep, 0.05, 0.25),
    (|p| &mut p.density_range, 1.5, 3.0),
    (|p| &mut p.following, 0.0, 0.9),
    (|p| &mut p.oncoming, 0.0, 8.0),
    (|p| &mut p.giving_way, 0.0, 1.5),
    (|p| &mut p.wedging, 0.0, 0.4),
    (|p| &mut p.keenness, 1.0, 3.0),
    (|p| &mut p.confinement, 0.0, 1.0),
    (|p| &mut p.standing_gap, 0.26, 0.5),
    (|p| &mut p.time_gap, 0.1, 1.0),
    (|p| &mut p.in_the_way, 0.1, 0.35),
    (|p| &mut p.steering_lag, 0.18, 0.4),
    (|p| &mut p.acceleration_lag, 0.3, 1.0),
];
const N: usize = KNOBS.len();
/// For each measure, the error that is aimed for, and the largest that any one experiment should have.
const AIMS: [(f64, f64); 5] = [(0.03, 0.1), (0.03, 0.1), (0.05, 0.2), (0.05, 0.2), (0.15, 0.3)];
/// Errors are cut off here, so that one jam does not tilt a plane.
const WORST: f64 = 0.6;
/// A run is cut off at this many times the real time to clear.
const PATIENCE: f64 = 1.25;
/// Trials in a round, and the rounds whose trials are fitted together.
const TRIALS: usize = 24;
const REMEMBERED: usize = 4;
/// The size of a trial's change to each parameter, as a share of its range.
const CHANGE: f64 = 0.06;
/// What holds back a step, and what holds back a plane's slopes.
const DAMPING: f64 = 120.0;
const RIDGE: f64 = 0.03;

/// Each parameter as a share of its range.
type Shares = [f64; N];

fn parameters(shares: &Shares) -> Parameters {
    let mut parameters = Parameters::default();
    for ((knob, low, high), &share) in KNOBS.iter().zip(shares) {
        *knob(&mut parameters) = ((low + (high - low) * share as f32) * 100.0).round() / 100.0;
    }
    parameters
}

/// The logarithm of each measure's ratio to the real one, for each experiment in turn.
fn errors(experiments: &mut [Experiment], shares: &Shares, seed: u64) -> Vec<f64> {
    experiments.iter_mut().for_each(|experiment| experiment.set(parameters(shares)));
    let logarithm = |error: f64| if error.is_nan() { WORST } else { (1.0 + error).ln().clamp(-WORST, WORST) };
    experiments.par_iter().flat_map_iter(|experiment| experiment.run(seed, PATIENCE).errors.map(logarithm)).collect()
}

/// The weight of an error's square. It falls once the error is past the aim, so that one odd experiment does not bend
/// the rest, and rises again towards the limit.
fn weight(error: f64, (aim, limit): (f64, f64)) -> f64 {
    1.0 / (aim * aim + error * error) + 100.0 * (error.abs() - 0.75 * limit).max(0.0) / (limit * error * error + 1e-9)
}

/// The `x` that makes the weighted squares of `row · x - wanted`, plus `ridge[i] x[i]²`, least.
fn least_squares(rows: impl Iterator<Item = (Vec<f64>, f64, f64)>, ridge: &[f64]) -> Vec<f64> {
    let size = ridge.len();
    let mut system: Vec<Vec<f64>> =
        (0..size).map(|i| (0..=size).map(|j| if i == j { ridge[i] } else { 0.0 }).collect()).collect();
    for (row, wanted, weight) in rows {
        for (equation, factor) in system.iter_mut().zip(&row) {
            equation
                .iter_mut()
                .zip(row.iter().chain([&wanted]))
                .for_each(|(sum, value)| *sum += weight * factor * value);
        }
    }
    for pivot in 0..size {
        let unit: Vec<f64> = system[pivot].iter().map(|value| value / system[pivot][pivot]).collect();
        for equation in &mut system {
            let factor = equation[pivot];
            equation.iter_mut().zip(&unit).for_each(|(value, unit)| *value -= factor * unit);
        }
        system[pivot] = unit;
    }
    system.iter().map(|equation| equation[size]).collect()
}

/// Starts from the defaults or, to be `unbiased` by the experiments that they were fitted to, from the middle of each range.
/// Each trial runs on a seed of its own, above those that are reported.
pub fn calibrate(experiments: &mut [Experiment], rounds: u64, unbiased: bool) -> Parameters {
    let mut centre: Shares =
        KNOBS.map(|(knob, low, high)| f64::from((*knob(&mut Parameters::default()) - low) / (high - low)));
    if unbiased {
        centre = [0.5; N];
    }
    let (mut trials, mut seed) = (Vec::<(Shares, Vec<f64>)>::new(), 1000u64);
    let mut state = 1u64;
    let mut sign = move || {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        if state >> 63 == 0 { -1.0 } else { 1.0 }
    };
    for round in 0..rounds {
        for _ in 0..if round == 0 { 2 * TRIALS } else { TRIALS } {
            let shares = centre.map(|share| (share + sign() * CHANGE).clamp(0.0, 1.0));
            seed += 1;
            trials.push((shares, errors(experiments, &shares, seed)));
        }
        trials.drain(..trials.len().saturating_sub(REMEMBERED * TRIALS));

        let plane = |measure: usize| {
            let offsets = |shares: &Shares| {
                shares.iter().zip(centre).map(|(share, centre)| share - centre).chain([1.0]).collect()
            };
            let rows = trials.iter().map(|(shares, errors)| (offsets(shares), errors[measure], 1.0));
            let mut slopes = least_squares(rows, &[[RIDGE; N].as_slice(), &[0.0]].concat());
            let here = slopes.pop().unwrap_or(0.0);
            (slopes, -here, weight(here, AIMS[measure % AIMS.len()]))
        };
        let planes: Vec<_> = (0..trials[0].1.len()).map(plane).collect();
        let mean = planes.iter().zip(AIMS.iter().cycle()).map(|(plane, aim)| plane.1.abs() / aim.0).sum::<f64>()
            / planes.len() as f64;
        eprintln!("round {round}: errors are {mean:.2} times the aims on average");
        // Later steps are shorter, so that the noise of the planes averages out.
        let step = least_squares(planes.into_iter(), &[DAMPING * (1.0 + 3.0 * round as f64 / rounds as f64); N]);
        centre = std::array::from_fn(|i| (centre[i] + step[i]).clamp(0.0, 1.0));
    }
    parameters(&centre)
}
