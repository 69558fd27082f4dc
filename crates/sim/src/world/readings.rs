//! How often people read each other rightly. The engine knows the truth, and no mind does.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::World;

/// Counts for one question.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Score {
    pub cases: u64,
    pub right: u64,
}

/// For one network.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Accuracy {
    /// The readings whose truth was known.
    pub cases: u64,
    pub right: u64,
    /// From 0 to 1.
    pub accuracy: f64,
}

impl Score {
    #[inline]
    pub fn add(&mut self, is_right: bool) {
        (self.cases, self.right) = (self.cases + 1, self.right + u64::from(is_right));
    }
}

impl World {
    /// By network, for those that have been judged.
    pub(super) fn readings(&self) -> IndexMap<String, Accuracy> {
        let (networks, mut all) = (&self.scene.library.networks, IndexMap::<String, Accuracy>::new());
        for (question, score) in
            networks.questions.iter().zip(&self.state.tally.scores).filter(|(_, score)| score.cases > 0)
        {
            let sum = all.entry(networks.name(question.network).to_owned()).or_default();
            (sum.cases, sum.right) = (sum.cases + score.cases, sum.right + score.right);
            sum.accuracy = sum.right as f64 / sum.cases as f64;
        }
        all
    }
}
