//! All that changes in a run, as plain data.

use std::collections::BTreeMap;

use passerby_action::{Agenda, MachineId, Symbol, Tick, Value};
use passerby_space::{Spot, Vec2};
use serde::{Deserialize, Serialize};

use super::congestion::Congestion;
use super::events::{Attending, Awaited, Event, Missed, Posts};
use super::lifts::Cabin;
use super::{Directing, Object, Score, Walker};
use crate::Scene;
use crate::avoidance::STRATEGIES;
use crate::library::{Role, Start};
use crate::scene::Change;

/// The most of each kind of thing that a person keeps in mind. The oldest is forgotten first.
const MOST_REMEMBERED: usize = 32;

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct State {
    pub seed: u64,
    pub tick: Tick,
    /// A hash of every tick so far.
    pub digest: u64,
    // These four are in the order of the scene's members, the traits with a run of values for each.
    pub people: Vec<Person>,
    pub traits: Vec<f32>,
    pub memories: Vec<Memory>,
    pub agendas: Vec<Agenda>,
    pub walkers: Vec<Walker>,
    /// Those whose entry time is still to come, the next one last.
    pub due: Vec<u32>,
    /// Those whose entry time has come, but who have found no room.
    pub waiting: Vec<u32>,
    /// Those who have just entered, and have not yet taken up their roles.
    pub newcomers: Vec<u32>,
    /// Those present whom others remember seeing.
    pub memorable: Vec<u32>,
    /// The scene's objects, and then those that have been made.
    pub objects: Vec<Object>,
    /// Those that were made and have been put down.
    pub loose: Vec<u32>,
    /// What the clock will do to objects, the next one last.
    pub changes: Vec<Change>,
    /// Objects that the host program wants gone.
    pub removals: Vec<u32>,
    pub board: Vec<Value>,
    pub directing: Directing,
    pub awaited: Vec<Awaited>,
    /// All that have started, and the numbers of those that are not over.
    pub events: Vec<Event>,
    pub live: Vec<u32>,
    /// For each message board.
    pub posts: Vec<Posts>,
    pub missed: BTreeMap<u32, Missed>,
    /// Sights and sounds that nobody has had the chance to notice yet.
    pub signals: Vec<Signal>,
    /// For each door, and whether any, or any closed ground, has changed since routes were made.
    pub doors_open: Vec<bool>,
    pub doors_moved: bool,
    /// For each join: its cabin if it is a lift, and the second from which the next person may step on to a flight.
    pub cabins: Vec<Cabin>,
    pub next_boarding: Vec<f64>,
    pub congestion: Congestion,
    pub tally: Tally,
    #[serde(default)]
    pub hosting: super::inputs::Hosting,
    #[serde(default)]
    pub embedding: super::host::Embedding,
    #[serde(default)]
    pub choosers: super::choosing::Choosers,
}

impl State {
    #[inline]
    pub fn trait_of(&self, scene: &Scene, person: u32, index: usize) -> f32 {
        self.traits[person as usize * scene.library.traits.all.len() + index]
    }

    #[inline]
    pub fn role_of(&self, scene: &Scene, person: u32) -> Symbol {
        Symbol(self.trait_of(scene, person, scene.library.traits.role) as u32)
    }

    /// Whether a role is of one of their behaviours, and they have not lately played it for the topic. The driven notice
    /// nothing.
    pub fn may_play(&self, scene: &Scene, person: u32, role: &Role, topic: Value) -> bool {
        let resting =
            |&(machine, played, until): &(_, _, Tick)| machine == role.machine && played == topic && self.tick < until;
        scene.cast.crowds[scene.members()[person as usize].crowd].behaviours[role.behaviour]
            && !self.memories[person as usize].played.iter().any(resting)
            && (role.start == Start::Entering || !self.people[person as usize].driven)
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Person {
    pub entry: Tick,
    /// Both are settled on entering.
    pub start: Option<Spot>,
    pub goal: Option<u32>,
    pub left: Option<Tick>,
    pub primed: Option<Symbol>,
    /// Whether they have left their group.
    pub apart: bool,
    /// Whether being told of some type of event would prime them, as it was on entering or when a trait was last set.
    pub on_call: bool,
    /// Whether a host drives their body.
    #[serde(default)]
    pub driven: bool,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Memory {
    /// The latest for each role.
    pub sightings: Vec<Sighting>,
    /// When each kind of sound was last heard.
    pub heard: Vec<(Symbol, Tick)>,
    /// The kinds and topics of sights, each of which is news only once.
    pub seen: Vec<(Symbol, Value)>,
    /// Roles that have been played for a topic, and when they may be again.
    pub played: Vec<(MachineId, Value, Tick)>,
    pub places: Vec<HeldPlace>,
    pub intents: Vec<Intent>,
    pub attending: Option<Attending>,
    /// The place that last primed them, while they are in it.
    pub within: Option<u32>,
    /// A posture other than standing, which lasts until they get up.
    pub rest: Option<Symbol>,
    /// The object that their hand is on, and whether it grips it.
    pub hand: Option<(u32, bool)>,
    pub carried: Vec<u32>,
    /// Whether they have ever been given a direction.
    pub directed: bool,
    /// Whether the host program wants them gone.
    pub dismissed: bool,
}

/// Adds `item` to a list of memories, in place of any that is the `same`.
pub(crate) fn remember<T>(list: &mut Vec<T>, item: T, same: impl Fn(&T) -> bool) {
    list.retain(|known| !same(known));
    if list.len() == MOST_REMEMBERED {
        list.remove(0);
    }
    list.reserve_exact(1);
    list.push(item);
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Sighting {
    pub role: Symbol,
    pub person: u32,
    pub spot: Spot,
    pub velocity: Vec2,
    pub tick: Tick,
}

/// What someone means to do about another, for as long as one goal lasts.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Intent {
    pub goal: u32,
    /// `None` for anyone.
    pub towards: Option<u32>,
    /// `None` welcomes their company.
    pub name: Option<Symbol>,
}

/// A place at an event or an object, held for no longer than one goal lasts.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct HeldPlace {
    pub goal: u32,
    pub owner: Value,
    pub slot: usize,
    pub offer: Symbol,
    pub spot: Spot,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Slot {
    pub offer: Symbol,
    pub at: Vec2,
    /// The point to face from there.
    pub faces: Vec2,
    pub holder: Option<u32>,
    pub in_ring: bool,
    pub in_line: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Sense {
    Sight,
    Sound,
    Speech(Symbol),
    Message {
        to: u32,
    },
    /// Speech that only one person attends to.
    Address {
        to: u32,
        words: Symbol,
    },
    /// These two seize nobody's gaze and are not remembered: a sight, and a thought about the source.
    Glimpse,
    Attention {
        to: u32,
    },
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Signal {
    pub kind: Symbol,
    pub sense: Sense,
    pub source: u32,
    pub spot: Spot,
    /// Metres.
    pub range: f32,
    pub event: Option<u32>,
    pub object: Option<u32>,
}

impl Sense {
    pub fn is_quiet(self) -> bool {
        matches!(self, Self::Glimpse | Self::Attention { .. })
    }
}

impl Signal {
    pub fn quiet(kind: Symbol, sense: Sense, source: &Walker) -> Self {
        Self { kind, sense, source: source.person, spot: source.spot(), range: 0.0, event: None, object: None }
    }

    pub fn topic(&self) -> Value {
        self.event.map(Value::Event).or(self.object.map(Value::Object)).unwrap_or(self.source())
    }

    pub fn source(&self) -> Value {
        Some(self.source).filter(|&person| person != crate::registry::NOBODY).map(Value::Person).into()
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Tally {
    pub person_steps: u64,
    /// These two are for each question of the library.
    pub consults: Vec<u64>,
    pub scores: Vec<Score>,
    pub strategies: [u64; STRATEGIES.len()],
}

impl Tally {
    pub fn for_scene(scene: &Scene) -> Self {
        let count = scene.library.networks.questions.len();
        Self { consults: vec![0; count], scores: vec![Score::default(); count], ..Self::default() }
    }

    /// Moves the counts of `other` to this one.
    pub fn take_from(&mut self, other: &mut Self) {
        let counts = self
            .consults
            .iter_mut()
            .zip(&mut other.consults)
            .chain(self.strategies.iter_mut().zip(&mut other.strategies));
        counts.for_each(|(total, count)| *total += std::mem::take(count));
        for (total, score) in self.scores.iter_mut().zip(other.scores.iter_mut().map(std::mem::take)) {
            (total.cases, total.right) = (total.cases + score.cases, total.right + score.right);
        }
    }
}
