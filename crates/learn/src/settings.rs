//! How an ensemble learns and chooses.

use passerby_source::{Problem, brief};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::MAX_MODELS;

pub const MAX_NEIGHBOURS: usize = 32;

/// What turns ratings into a rating for any state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum LearnerKind {
    /// The nearest rated states, weighted by nearness.
    Neighbours,
    /// A regression tree.
    Tree,
}

/// How weights become an action.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Selection {
    /// The heaviest proposal. A tie goes to the model listed first.
    Top,
    /// One of the heaviest, with a chance in proportion to its weight.
    Chance,
    /// The weighted mean of the heaviest. Only for actions that are real numbers.
    Blend,
}

/// How an ensemble learns and chooses.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    pub learner: LearnerKind,
    /// How many rated states the `neighbours` learner looks at, from 1 to 32.
    pub neighbours: usize,
    /// The fewest rated states in a leaf of the `tree` learner.
    pub leaf: usize,
    /// The features to learn from. If left out, each model's are selected from its ratings.
    pub features: Option<Vec<String>>,
    pub selection: Selection,
    /// How many of the heaviest proposals `chance` and `blend` take in.
    pub among: usize,
    /// How much a model gains from the ratings of those that propose something similar, from 0 to 1.
    pub agreement: f32,
    /// Added to the weight of a model that has just taken control, from 0 to 100.
    pub boost: f32,
    /// The part of the boost that is left after each unit of time, from 0 to 1.
    pub decay: f32,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            learner: LearnerKind::Neighbours,
            neighbours: 5,
            leaf: 2,
            features: None,
            selection: Selection::Top,
            among: MAX_MODELS,
            agreement: 1.0,
            boost: 0.0,
            decay: 0.5,
        }
    }
}

impl Settings {
    pub(crate) fn check(&self) -> Result<(), Problem> {
        check_range("neighbours", self.neighbours as f32, 1.0, MAX_NEIGHBOURS as f32)?;
        check_range("leaf", self.leaf as f32, 1.0, 10_000.0)?;
        check_range("among", self.among as f32, 1.0, MAX_MODELS as f32)?;
        check_range("agreement", self.agreement, 0.0, 1.0)?;
        check_range("boost", self.boost, 0.0, 100.0)?;
        check_range("decay", self.decay, 0.0, 1.0)
    }
}

pub(crate) fn check_range(name: &str, value: f32, least: f32, most: f32) -> Result<(), Problem> {
    if (least..=most).contains(&value) {
        return Ok(());
    }
    // By way of its digits, or 1.1 would be shown as 1.100000023841858.
    let [value, least, most] = [value, least, most].map(|it| brief(it.to_string().parse().unwrap_or(f64::NAN)));
    Err(Problem::new(format!("`{name}` must be from {least} to {most}, not {value}")))
}
