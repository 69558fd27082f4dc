//! Which features help nearest neighbours. Each one that does not help makes the wrong states look near.

use super::Sample;
use super::neighbours::Neighbours;

const FOLDS: usize = 3;
/// Larger sets are thinned to about this, so that the time stays bounded.
const MOST_SAMPLES: usize = 900;
/// A larger set of features has to leave at most this part of the error.
const WORTHWHILE: f64 = 0.95;
/// How many features are tried without gain, since some help only together.
const PATIENCE: usize = 2;
const MOST_SELECTED: usize = 8;
/// With fewer ratings, cross-validation mostly measures luck.
const FEWEST_STRETCHES: usize = 2 * FOLDS;

/// Adds, one at a time, the feature that best predicts stretches that were held out.
pub(super) fn forward(samples: &[Sample], all: &[usize], neighbours: usize) -> Vec<usize> {
    if samples.last().is_none_or(|last| last.stretch + 1 < FEWEST_STRETCHES) {
        return all.to_vec();
    }
    // Ratings often come in a rhythm, such as good and bad in turn, and neither thinning nor folds may fall in with it.
    let scatter = |number: usize| ((number as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as usize;
    let thinning = samples.len().div_ceil(MOST_SAMPLES);
    let kept = || samples.iter().enumerate().filter(|(at, _)| scatter(*at) % thinning == 0).map(|(_, sample)| *sample);
    let folds: Vec<(Vec<Sample>, Vec<Sample>)> = (0..FOLDS)
        .map(|fold| kept().partition(|sample| scatter(sample.stretch) % FOLDS == fold))
        .filter(|(_, taught): &(_, Vec<Sample>)| !taught.is_empty())
        .collect();
    let error = |features: &[usize]| {
        let mut sum = 0.0;
        for (held_out, taught) in &folds {
            let learnt = Neighbours::fit(taught, features, neighbours);
            let misses = held_out.iter().map(|sample| f64::from(learnt.predict(sample.features) - sample.value));
            sum += misses.map(|miss| miss * miss).sum::<f64>();
        }
        sum
    };

    let varies = |&feature: &usize| samples.iter().any(|it| it.features[feature] != samples[0].features[feature]);
    let mut left: Vec<usize> = all.iter().copied().filter(varies).collect();
    let (mut added, mut best_count, mut best_error) = (Vec::new(), 0, error(&[]));
    while added.len() < MOST_SELECTED.min(best_count + PATIENCE) {
        let errors = left.iter().map(|&feature| error(&[&added[..], &[feature]].concat()));
        let Some((at, least)) = errors.enumerate().min_by(|a, b| a.1.total_cmp(&b.1)) else { break };
        added.push(left.remove(at));
        if least < WORTHWHILE * best_error {
            (best_count, best_error) = (added.len(), least);
        }
    }
    // Nothing predicts a rating that is the exception, such as a first dislike, and yet it has to count where it is.
    if best_count == 0 {
        return all.to_vec();
    }
    added.truncate(best_count);
    added
}
