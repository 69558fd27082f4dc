//! The author's settings for an imitator.

use indexmap::IndexMap;
use passerby_source::Problem;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::settings::check_range;

/// The three self-learning rules. All are off unless set.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Rules {
    /// Passes over an action that would take health below zero.
    pub survive: bool,
    /// What an action gains in priority each time that it is possible and not chosen, from 0 to 1.
    pub starvation: f32,
    /// The paper's α, from 0 to 1: how much probability each decision moves to the most beneficial action.
    pub feedback: f32,
    /// The paper's λ, from 0 to 1, by type of player: how far feedback favours what such a player does. 1 if left out.
    pub type_weights: IndexMap<String, f32>,
    /// The type of player to act as, where the record has several. If left out, all are imitated together.
    pub play_as: Option<String>,
}

impl Rules {
    /// Refuses a number that is out of range.
    pub fn check(&self) -> Result<(), Problem> {
        check_range("starvation", self.starvation, 0.0, 1.0)?;
        check_range("feedback", self.feedback, 0.0, 1.0)?;
        self.type_weights.iter().try_for_each(|(name, &weight)| check_range(name, weight, 0.0, 1.0))
    }

    /// Whether an avatar's [`Experience`](super::Experience) holds anything under these rules.
    pub fn remembers(&self) -> bool {
        self.starvation > 0.0 || self.feedback > 0.0
    }
}
