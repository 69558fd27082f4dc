//! From a model's ratings in some states to its rating in any state.

mod neighbours;
mod selection;
mod tree;

use crate::{LearnerKind, Settings};
use neighbours::Neighbours;
use tree::Tree;

/// The rating of a model that has never been rated.
pub const NEUTRAL: f32 = 0.5;
/// Squared distances between larger features could overflow.
pub(crate) const LARGEST_FEATURE: f32 = 1e12;

/// One rated state.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sample<'a> {
    pub features: &'a [f32],
    pub value: f32,
    /// Counts the model's ratings from 0. The states of one stretch are too alike to test each other.
    pub stretch: usize,
}

#[derive(Clone, Debug, Default)]
pub(crate) enum Learnt {
    #[default]
    Nothing,
    Neighbours(Neighbours),
    Tree(Tree),
}

impl Learnt {
    /// Without `chosen` features, they are selected. A tree does that as it splits.
    pub fn fit(samples: &[Sample], chosen: Option<&[usize]>, settings: &Settings) -> Self {
        let Some(first) = samples.first() else { return Self::Nothing };
        let all: Vec<usize> = (0..first.features.len()).collect();
        match settings.learner {
            LearnerKind::Tree => Self::Tree(Tree::fit(samples, chosen.unwrap_or(&all), settings.leaf)),
            LearnerKind::Neighbours => {
                let select = || selection::forward(samples, &all, settings.neighbours);
                let features = chosen.map_or_else(select, <[usize]>::to_vec);
                Self::Neighbours(Neighbours::fit(samples, &features, settings.neighbours))
            }
        }
    }

    pub fn predict(&self, features: &[f32]) -> f32 {
        match self {
            Self::Nothing => NEUTRAL,
            Self::Neighbours(neighbours) => neighbours.predict(features),
            Self::Tree(tree) => tree.predict(features),
        }
    }

    /// Those that predictions depend on, in order.
    pub fn features(&self) -> Vec<usize> {
        let mut used: Vec<usize> = match self {
            Self::Nothing => Vec::new(),
            Self::Neighbours(neighbours) => neighbours.features().collect(),
            Self::Tree(tree) => tree.features().collect(),
        };
        used.sort_unstable();
        used.dedup();
        used
    }
}

/// A feature as a host may give it, brought within what can be rated.
fn tame(feature: f32) -> f32 {
    if feature.is_nan() { 0.0 } else { feature.clamp(-LARGEST_FEATURE, LARGEST_FEATURE) }
}

fn mean(values: impl ExactSizeIterator<Item = f32>) -> f64 {
    let count = values.len() as f64;
    values.map(f64::from).sum::<f64>() / count
}
