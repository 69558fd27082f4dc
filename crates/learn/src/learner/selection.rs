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

/// Adds, one at a time, the feature that best predicts stretches that were held out, and drops one that has
/// become a burden.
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
    let least_of =
        |sets: Vec<Vec<usize>>| sets.into_iter().map(|set| (error(&set), set)).min_by(|a, b| a.0.total_cmp(&b.0));
    let (mut present, mut best, mut idle) = (Vec::new(), (error(&[]), Vec::new()), 0);
    while idle < PATIENCE && present.len() < MOST_SELECTED {
        let Some(larger) = least_of(left.iter().map(|&it| [&present[..], &[it]].concat()).collect()) else { break };
        left.retain(|feature| !larger.1.contains(feature));
        // An early feature may only have stood in for later ones.
        let without = |at: usize| [&larger.1[..at], &larger.1[at + 1..]].concat();
        let smaller = least_of((0..present.len()).map(without).collect()).filter(|smaller| smaller.0 < larger.0);
        let next = smaller.unwrap_or(larger);
        (present, idle) = (next.1.clone(), idle + 1);
        if next.0 < WORTHWHILE * best.0 {
            (best, idle) = (next, 0);
        }
    }
    // Nothing predicts a rating that is the exception, such as a first dislike, and yet it has to count where it is.
    if best.1.is_empty() { all.to_vec() } else { best.1 }
}
