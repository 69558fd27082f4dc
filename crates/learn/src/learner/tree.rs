//! A regression tree, split by least squared error.

use super::{Sample, mean, tame};

const MOST_LEVELS: usize = 24;
/// A split has to take at least this from the sum of squared errors.
const LEAST_GAIN: f64 = 1e-3;

#[derive(Clone, Copy, Debug)]
enum Node {
    /// What is at most `at` goes to the next node.
    Split {
        feature: usize,
        at: f32,
        upper: usize,
    },
    Leaf(f32),
}

#[derive(Clone, Debug)]
pub(crate) struct Tree(Vec<Node>);

impl Tree {
    /// There must be a sample.
    pub fn fit(samples: &[Sample], features: &[usize], leaf: usize) -> Self {
        let mut tree = Self(Vec::new());
        tree.grow(samples, features, leaf, MOST_LEVELS);
        tree
    }

    fn grow(&mut self, samples: &[Sample], features: &[usize], leaf: usize, levels: usize) {
        let node = self.0.len();
        self.0.push(Node::Leaf(mean(samples.iter().map(|sample| sample.value)) as f32));
        if let Some((feature, at)) = (levels > 0).then(|| best_split(samples, features, leaf)).flatten() {
            let (lower, upper): (Vec<Sample>, Vec<Sample>) = samples.iter().partition(|it| it.features[feature] <= at);
            self.grow(&lower, features, leaf, levels - 1);
            self.0[node] = Node::Split { feature, at, upper: self.0.len() };
            self.grow(&upper, features, leaf, levels - 1);
        }
    }

    pub fn predict(&self, features: &[f32]) -> f32 {
        let mut node = 0;
        loop {
            match self.0[node] {
                Node::Split { feature, at, upper } => {
                    node = if tame(features[feature]) <= at { node + 1 } else { upper }
                }
                Node::Leaf(value) => return value,
            }
        }
    }

    pub fn features(&self) -> impl Iterator<Item = usize> {
        self.0.iter().filter_map(|node| if let Node::Split { feature, .. } = node { Some(*feature) } else { None })
    }
}

/// Of equally good splits, that on the first feature.
fn best_split(samples: &[Sample], features: &[usize], leaf: usize) -> Option<(usize, f32)> {
    let centre = mean(samples.iter().map(|sample| sample.value));
    let (mut best, mut best_gain, count) = (None, LEAST_GAIN, samples.len());
    for &feature in features {
        let mut column: Vec<(f32, f32)> = samples.iter().map(|it| (it.features[feature], it.value)).collect();
        column.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.total_cmp(&b.1)));
        let mut excess = 0.0;
        for (below, pair) in (1..).zip(column.windows(2)) {
            let (low, high) = (pair[0].0, pair[1].0);
            excess += f64::from(pair[0].1) - centre;
            let gain = excess * excess * count as f64 / (below * (count - below)) as f64;
            if low < high && below.min(count - below) >= leaf && gain > best_gain * (1.0 + 1e-9) {
                // Between two adjacent floats, the midpoint may round up to the higher.
                (best, best_gain) = (Some((feature, low.midpoint(high).min(high.next_down()))), gain);
            }
        }
    }
    best
}
