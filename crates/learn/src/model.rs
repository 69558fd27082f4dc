//! What an ensemble is made of, and what a character keeps between decisions.

use serde::{Deserialize, Serialize};

use crate::Explanation;

/// The most levels of ensembles within ensembles.
pub const MAX_DEPTH: usize = 4;

/// Anything that proposes an action. Proposing has no side effect, since the proposal may lose.
pub trait Model<S: ?Sized, A>: Send + Sync {
    /// `None` abstains.
    fn propose(&self, state: &S, turn: Turn) -> Option<Proposal<A>>;

    /// How an ensemble comes to its proposal. A black box says nothing.
    fn explain(&self, _state: &S, _turn: Turn) -> Option<Explanation> {
        None
    }

    /// How many levels of ensembles this is.
    fn depth(&self) -> usize {
        0
    }
}

/// What an ensemble has to know about actions.
pub trait Action: Clone + PartialEq {
    /// Whether [`mix`](Self::mix) makes new actions. Only then can an ensemble blend.
    const BLENDS: bool = false;

    /// From 0, for nothing in common, to 1, for the same. It must not depend on the order of the two.
    fn similarity(&self, other: &Self) -> f32 {
        f32::from(self == other)
    }

    /// Moves `share`, from 0 to 1, of the way to `other`.
    fn mix(&mut self, _other: &Self, _share: f32) {}

    /// A few words for explanations.
    fn describe(&self) -> String;
}

/// One of a numbered list of actions.
impl Action for usize {
    fn describe(&self) -> String {
        format!("action {self}")
    }
}

/// A velocity or an acceleration.
impl<const N: usize> Action for [f32; N] {
    const BLENDS: bool = true;

    /// The cosine between the two, times the ratio of the shorter to the longer, and 0 past a right angle.
    fn similarity(&self, other: &Self) -> f32 {
        let dot = |a: &Self, b: &Self| a.iter().zip(b).map(|(a, b)| a * b).sum::<f32>();
        let longer = dot(self, self).max(dot(other, other));
        if longer == 0.0 { 1.0 } else { (dot(self, other) / longer).max(0.0) }
    }

    fn mix(&mut self, other: &Self, share: f32) {
        self.iter_mut().zip(other).for_each(|(own, other)| *own += share * (other - *own));
    }

    fn describe(&self) -> String {
        format!("{self:.2?}")
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Proposal<A> {
    pub action: A,
    /// On the caller's own scale. An ensemble passes on its winner's, and does not weigh by it.
    pub urgency: f32,
    /// What the character has to keep for its next [`Turn`], if this proposal is carried out.
    pub control: Control,
}

impl<A> Proposal<A> {
    pub fn new(action: A, urgency: f32) -> Self {
        Self { action, urgency, control: Control::default() }
    }
}

/// All that a decision depends on, besides the state.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Turn {
    /// In any unit, such as seconds or moves. The boost decays by this clock.
    pub now: f32,
    /// Drawn evenly from 0 up to 1.
    pub chance: f64,
    /// From the last proposal that was carried out.
    pub control: Control,
}

impl Turn {
    /// The turn to give to one of an ensemble's models.
    pub fn of_member(self, model: usize) -> Self {
        let mut control = Control::default();
        if self.control.model() == Some(model) {
            control.0[..MAX_DEPTH - 1].copy_from_slice(&self.control.0[1..]);
        }
        // Each level uses later bits of the one draw, so that its choice does not follow from the outer one.
        Self { now: self.now, chance: (self.chance * 4096.0).fract(), control }
    }
}

/// A character's whole memory of an ensemble: which model is in control at each level, and since when.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Control([Option<Reign>; MAX_DEPTH]);

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Reign {
    model: u8,
    since: f32,
}

impl Control {
    /// The model in control of the outermost ensemble. In a blend it is the heaviest.
    pub fn model(&self) -> Option<usize> {
        self.0[0].map(|reign| reign.model.into())
    }

    /// When `model` took control, if it has it.
    pub(crate) fn since(&self, model: usize) -> Option<f32> {
        self.0[0].filter(|reign| usize::from(reign.model) == model).map(|reign| reign.since)
    }

    /// The control after `model`, whose own is `self`, has won `turn`.
    pub(crate) fn under(self, model: usize, turn: Turn) -> Self {
        let mut chain = [Some(Reign { model: model as u8, since: turn.control.since(model).unwrap_or(turn.now) }); _];
        chain[1..].copy_from_slice(&self.0[..MAX_DEPTH - 1]);
        Self(chain)
    }
}
