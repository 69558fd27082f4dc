//! What the simulator reports. `person` and `level` are positions in the [`Setting`](crate::Setting)'s lists; units are
//! seconds, radians and the plan's own metres.

use passerby_belief::Case;
use passerby_sim::Verdict;
use serde::Serialize;

/// Where someone is and what their body shows. Poses arrive tick by tick, in any order of people.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pose<'a> {
    pub time: f64,
    pub person: u32,
    pub level: u16,
    pub x: f64,
    pub y: f64,
    pub z: f64,
    pub heading: f32,
    /// An absolute angle, as `heading` is.
    pub gaze: f32,
    pub speed: f32,
    /// Any word; the replay draws `standing`, `staggering`, `sitting`, `kneeling` and `lying` each in its own way.
    pub posture: &'a str,
    /// A phrase that can follow "was", such as `running over`.
    pub activity: &'a str,
}

/// One consultation of a network, or one decision of an ensemble.
#[derive(Clone, Copy, Debug)]
pub struct Decision<'a> {
    pub time: f64,
    pub person: u32,
    pub behaviour: &'a str,
    /// Or the ensemble.
    pub network: &'a str,
    /// A decision node, or a chance node whose likeliest state is the choice. Empty for an ensemble.
    pub node: &'a str,
    pub choice: &'a str,
    pub inputs: Grounds<'a>,
}

/// What a decision was made from. It is stored as JSON.
#[derive(Clone, Copy, Debug, Serialize)]
#[serde(untagged)]
pub enum Grounds<'a> {
    Case(&'a Case),
    Verdict(&'a Verdict),
}

/// An action, reported when it ends, or as `running` when the run does.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Action<'a> {
    pub person: u32,
    pub action: &'a str,
    pub target: &'a str,
    pub start: f64,
    pub end: Option<f64>,
    /// `done`, `failed`, `interrupted` or `running`.
    pub outcome: &'a str,
    /// Why it failed; otherwise empty.
    pub reason: &'a str,
    /// Words to follow "in order to", or empty.
    pub purpose: &'a str,
}

/// An object, reported at the start and whenever it is made, moved or changed.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Object<'a> {
    pub time: f64,
    pub name: &'a str,
    pub kind: &'a str,
    pub level: u16,
    pub position: [f64; 2],
    pub heading: f32,
    /// Depth and width.
    pub size: [f32; 2],
    pub holder: Option<u32>,
    pub gone: bool,
    /// Such as `open=true locked=false`.
    pub state: &'a str,
}
