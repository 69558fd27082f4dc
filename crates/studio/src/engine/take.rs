//! One way that things go: a scene, a seed, and what is done to the world at which tick.

use std::sync::Arc;

use passerby_action::Tick;
use passerby_sim::{Input, Options, Scene, World};
use passerby_source::Problem;

#[derive(Clone)]
pub enum Act {
    Input(Input),
    /// The same scene with other networks or ratings.
    Revise(Arc<Scene>),
}

#[derive(Clone, PartialEq)]
pub struct Cue {
    /// It is applied once the world has reached this tick, before the next step.
    pub tick: Tick,
    pub act: Act,
}

#[derive(Clone)]
pub struct Take {
    pub scene: Arc<Scene>,
    pub seed: u64,
    /// In order of tick.
    pub cues: Vec<Cue>,
    /// The furthest tick that it has been played to.
    pub reached: Tick,
    pub origin: Origin,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    Start,
    Branch {
        take: usize,
        tick: Tick,
    },
    /// The files changed. Until it is `directed`, the next change replaces it.
    Reload {
        directed: bool,
    },
    /// A run folder, with the tick at which it ended and the digest that it had there.
    Run {
        ended: Tick,
        digest: u64,
    },
}

impl PartialEq for Act {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Input(a), Self::Input(b)) => a == b,
            (Self::Revise(a), Self::Revise(b)) => Arc::ptr_eq(a, b),
            _ => false,
        }
    }
}

impl Act {
    pub fn apply(&self, world: &mut World) -> Result<(), Problem> {
        match self {
            Self::Input(input) => world.take(input),
            Self::Revise(scene) => world.adopt(Arc::clone(scene)),
        }
    }

    /// Whether it changes a mind for good, as opposed to being something that happens.
    fn is_lasting(&self) -> bool {
        matches!(self, Self::Revise(_) | Self::Input(Input::Trait { .. }))
    }

    /// Whether both set the same thing.
    fn overrides(&self, other: &Self) -> bool {
        fn key(act: &Act) -> Option<(&str, &str)> {
            match act {
                Act::Revise(_) => Some(("", "")),
                Act::Input(Input::Trait { person, name, .. }) => Some((person, name)),
                Act::Input(Input::Solo { person, .. }) => Some((person, "")),
                Act::Input(_) => None,
            }
        }
        key(self).is_some_and(|own| key(other) == Some(own))
    }

    fn steered(&self) -> Option<&str> {
        match self {
            Self::Input(Input::Steer { person, .. } | Input::Choose { person, .. } | Input::Release { person }) => {
                Some(person)
            }
            _ => None,
        }
    }
}

impl Take {
    pub fn first(scene: Arc<Scene>) -> Self {
        Self { seed: scene.seed, scene, cues: Vec::new(), reached: 0, origin: Origin::Start }
    }

    /// At time 0, before any cue.
    pub fn new_world(&self) -> Result<World, Problem> {
        World::new(Arc::clone(&self.scene), self.seed, &options())
    }

    /// With the networks that it ends with.
    pub fn latest_scene(&self) -> &Arc<Scene> {
        let mut revised = self.cues.iter().filter_map(|cue| match &cue.act {
            Act::Revise(scene) => Some(scene),
            Act::Input(_) => None,
        });
        revised.next_back().unwrap_or(&self.scene)
    }

    pub fn cues_at(&self, tick: Tick) -> impl Iterator<Item = &Act> {
        let first = self.cues.partition_point(|cue| cue.tick < tick);
        self.cues[first..].iter().take_while(move |cue| cue.tick == tick).map(|cue| &cue.act)
    }

    /// Adds a cue after the others of its tick, and drops those that would undo it.
    pub fn add(&mut self, tick: Tick, act: Act) {
        let steers_alike = |cue: &Cue| act.steered().is_some() && act.steered() == cue.act.steered();
        self.cues.retain(|cue| !(cue.tick >= tick && act.overrides(&cue.act) || cue.tick > tick && steers_alike(cue)));
        self.cues.insert(self.cues.partition_point(|cue| cue.tick <= tick), Cue { tick, act });
        if let Origin::Reload { directed } = &mut self.origin {
            *directed = true;
        }
    }

    /// From `tick` on, no player has this person.
    pub fn leave_to_themselves(&mut self, person: &str, tick: Tick) {
        self.cues.retain(|cue| cue.tick < tick || cue.act.steered() != Some(person));
        let release = Act::Input(Input::Release { person: person.to_owned() });
        if self.cues.iter().rfind(|cue| cue.act.steered() == Some(person)).is_some_and(|cue| cue.act != release) {
            self.add(tick, release);
        }
    }

    /// Has the later changes to traits, networks and ratings hold from `tick`.
    pub fn bring_forward(&mut self, tick: Tick) {
        let lasting: Vec<Cue> = self.cues.extract_if(.., |cue| cue.tick > tick && cue.act.is_lasting()).collect();
        lasting.into_iter().for_each(|cue| self.add(tick, cue.act));
    }

    /// The tick up to which both go alike; `None` if not even their starts do.
    pub fn fork_from(&self, other: &Self) -> Option<Tick> {
        let alike = self.cues.iter().zip(&other.cues).take_while(|(a, b)| a == b).count();
        let fork = [self, other].iter().filter_map(|take| Some(take.cues.get(alike)?.tick)).min();
        (Arc::ptr_eq(&self.scene, &other.scene) && self.seed == other.seed).then(|| fork.unwrap_or(Tick::MAX))
    }
}

pub fn options() -> Options {
    Options { journal: true, ..Options::default() }
}
