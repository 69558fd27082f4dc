//! What a host does to a running world. A run is its scene, its seed, and these at their ticks.

use passerby_action::Tick;
use passerby_source::Problem;
use passerby_space::Spot;
use serde::{Deserialize, Serialize};

use super::takeover::{Puppet, Steering};
use super::{Site, TraitValue, World};
use crate::Scene;
use crate::library::Befalls;

/// It speaks by names and in the plan's own metres, so it still means the same after the scene has been edited.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "do", rename_all = "snake_case", deny_unknown_fields)]
pub enum Input {
    /// Sets a trait that is a number.
    Trait {
        person: String,
        name: String,
        value: f64,
    },
    /// In English.
    Instruct {
        text: String,
    },
    /// Starts one of the scene's events.
    Trigger {
        event: String,
    },
    /// Starts an event of any kind at a person, or where they stand.
    Befall {
        kind: String,
        person: String,
    },
    /// Starts an event of a kind that befalls places.
    Break {
        kind: String,
        level: String,
        at: [f64; 2],
    },
    Door {
        door: String,
        open: bool,
    },
    /// Takes someone over, or steers them anew. Their own mind waits, and others read them as they read anyone.
    Steer {
        person: String,
        steering: Steering,
    },
    Release {
        person: String,
    },
    /// Takes someone over, if that has not been done, and has them take an option of their ensemble.
    Choose {
        person: String,
        option: String,
    },
    /// Has one model of their ensemble decide alone; with none, they all have their say again.
    Solo {
        person: String,
        model: Option<String>,
    },
}

/// The part of a world's state that only a host changes.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Hosting {
    /// The kind of each event that starts in the next step, whom it befalls, and where.
    pub(super) starts: Vec<(u32, Option<u32>, Spot)>,
    pub(super) puppets: Vec<Puppet>,
    /// For each network that has been revised, its name and what its present edition is called.
    pub(super) editions: Vec<(String, String)>,
}

impl Scene {
    /// Each kind of event, and whether it befalls a person.
    pub fn kinds_of_event(&self) -> impl Iterator<Item = (&str, bool)> {
        self.library.events.iter().map(|(name, kind)| (name.as_str(), kind.befalls == Befalls::Person))
    }

    pub fn event_names(&self) -> impl Iterator<Item = &str> {
        self.events.iter().map(|event| event.name.as_str())
    }

    pub fn object_kind_names(&self) -> impl Iterator<Item = &str> {
        self.library.kinds.all.keys().map(String::as_str)
    }

    /// The least and the greatest value of a trait that is a number.
    pub fn trait_range(&self, name: &str) -> Option<[f64; 2]> {
        self.library.traits.all.get(name).filter(|declared| !declared.is_name()).map(|declared| declared.range)
    }
}

impl World {
    /// It holds from the next step. One that is refused changes nothing.
    pub fn take(&mut self, input: &Input) -> Result<(), Problem> {
        match input {
            Input::Trait { person, name, value } => {
                self.set_trait(self.scene.person(person)?, name, TraitValue::Number(*value as f32))?
            }
            Input::Instruct { text } => self.instruct(text)?,
            Input::Trigger { event } => self.trigger(event)?,
            Input::Befall { kind, person } => self.start_event_at(kind, self.scene.person(person)?)?,
            Input::Break { kind, level, at } => self.start_event_on_spot(kind, self.on_floor(level, *at)?)?,
            Input::Door { door, open } => self.set_door(self.door(door)?, *open),
            Input::Steer { person, steering } => self.take_over(self.present(person)?, steering)?,
            Input::Release { person } => self.release(self.scene.person(person)?),
            Input::Choose { person, option } => self.play_option(self.present(person)?, option)?,
            Input::Solo { person, model } => self.give_solo(self.scene.person(person)?, model.as_deref())?,
        }
        Ok(())
    }

    /// The instructions that it has been given, each with its tick.
    pub fn instructions_given(&self) -> &[(Tick, String)] {
        &self.state.directing.instructions
    }

    fn present(&self, name: &str) -> Result<u32, Problem> {
        let person = self.scene.person(name)?;
        self.row_of_present(person).map(|_| person)
    }

    pub(super) fn on_floor(&self, level: &str, [x, y]: [f64; 2]) -> Result<Spot, Problem> {
        let ground = &self.scene.ground;
        let surface = ground.level(Some(level))?;
        let spot = Spot { surface, at: ground.surface(surface).to_local([x, y]) };
        let is_floor = spot.at.is_finite() && ground.footing(spot).is_some();
        is_floor.then_some(spot).ok_or_else(|| Problem::new(format!("({x:.1}, {y:.1}) is not on the floor")))
    }

    /// Just before minds run.
    pub(super) fn follow_host(&mut self) {
        for (kind, person, spot) in std::mem::take(&mut self.state.hosting.starts) {
            self.start_sub_event(kind, Site { spot, person, object: None }, None);
        }
        self.move_puppets();
        self.still_outsiders();
    }
}
