//! The author's settings for an imitator.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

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
