//! A world inside a host program, which adds to it, drives bodies in it, or does all of its moving.

mod additions;
mod footing;
mod minds_only;
mod outsiders;
mod speech;

use passerby_action::Tick;
use passerby_source::Problem;
use serde::{Deserialize, Serialize};

pub use self::additions::NewPerson;
pub use self::minds_only::Wish;
pub(crate) use self::outsiders::Nearby;
pub use self::outsiders::{Contact, Drive};
use super::{Signal, World};

/// The part of a world's state that these calls change.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Embedding {
    /// Each with the number of instructions that came before it, since names and symbols are numbered in turn.
    additions: Vec<(usize, additions::Addition)>,
    /// In order of person.
    outsiders: Vec<outsiders::Outsider>,
    speeches: Vec<Signal>,
    minds_only: Option<minds_only::MindsOnly>,
}

impl World {
    /// The first phase of a tick.
    pub(super) fn heed_host(&mut self) {
        self.take_placings();
        self.show_outsiders();
        self.utter_speeches();
    }

    /// After walking: bodies are where the host has put them, whatever their minds wanted.
    pub(super) fn obey_host(&mut self) {
        self.hold_bodies();
        self.move_outsiders();
    }

    /// Refuses a number that is nobody's.
    pub fn check_person(&self, person: u32) -> Result<u32, Problem> {
        let known = (person as usize) < self.state.people.len();
        known.then_some(person).ok_or_else(|| Problem::new(format!("nobody has the number {person}")))
    }

    /// When someone left, if they have.
    pub fn left_at(&self, person: u32) -> Option<Tick> {
        self.state.people.get(person as usize)?.left
    }

    pub fn is_present(&self, person: u32) -> bool {
        self.index.row(person).is_some()
    }

    pub(super) fn row_of_present(&self, person: u32) -> Result<usize, Problem> {
        let name = &self.scene.members()[self.check_person(person)? as usize].name;
        self.index.row(person).ok_or_else(|| Problem::new(format!("`{name}` is not there just now")))
    }
}
