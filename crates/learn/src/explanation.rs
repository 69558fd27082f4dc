//! Each model's proposal and weight in one decision.

use std::fmt;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use crate::Selection;

/// The three terms of a model's weight.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Weight {
    /// Learnt, from 0 to 1.
    pub rating: f32,
    /// The other models' ratings, each times the similarity of its proposal.
    pub agreement: f32,
    /// Only the model in control has one.
    pub boost: f32,
}

impl Weight {
    pub fn total(&self) -> f32 {
        self.rating + self.agreement + self.boost
    }
}

/// One model's part in a decision.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Opinion {
    pub model: String,
    /// `None` if it abstained.
    pub proposal: Option<String>,
    pub weight: Weight,
    /// Its chance of being chosen, or its part of the blend.
    pub share: f32,
    /// The features on which its rating depends.
    pub rated_by: Vec<String>,
    /// If the model is an ensemble itself.
    pub inner: Option<Explanation>,
}

/// Displays as a small table.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Explanation {
    pub features: IndexMap<String, f32>,
    pub selection: Selection,
    pub opinions: Vec<Opinion>,
    /// An index into `opinions`; `None` if all abstained.
    pub winner: Option<usize>,
    pub action: Option<String>,
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let how = match self.selection {
            Selection::Top => "the top weight",
            Selection::Chance => "chance among the top weights",
            Selection::Blend => "blending",
        };
        match &self.action {
            Some(action) => writeln!(f, "{action}, by {how}")?,
            None => writeln!(f, "nothing, as every model abstains")?,
        }
        let features: Vec<String> = self.features.iter().map(|(name, value)| format!("{name} {value:.2}")).collect();
        writeln!(f, "given {}", features.join(", "))?;
        let width = self.opinions.iter().map(|it| it.model.chars().count()).fold("model".len(), usize::max);
        write!(f, "  {:width$}  rating  agreement  boost  weight  share  proposes", "model")?;
        for (at, Opinion { model, proposal, weight, share, inner, .. }) in self.opinions.iter().enumerate() {
            let (mark, total) = (if self.winner == Some(at) { '*' } else { ' ' }, weight.total());
            let (Weight { rating, agreement, boost }, percent) = (weight, share * 100.0);
            write!(f, "\n{mark} {model:width$}  ")?;
            match proposal {
                Some(action) => {
                    write!(f, "{rating:6.2}  {agreement:9.2}  {boost:5.2}  {total:6.2}  {percent:4.0}%  {action}")?
                }
                None => write!(f, "{:41}nothing", "")?,
            }
            for line in inner.as_ref().map(Self::to_string).unwrap_or_default().lines() {
                write!(f, "\n      {line}")?;
            }
        }
        Ok(())
    }
}
