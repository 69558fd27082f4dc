//! Bringing one of a person's identities to the fore: on entering a place, meeting someone, or hearing of an event.

use std::sync::Arc;

use passerby_action::expression::Registers;
use passerby_action::{Symbol, Tick, Value};

use super::World;
use crate::library::Occasion;
use crate::{NoteKind, Primer, View};

/// Ticks between looks at where someone is.
const LOOK_EVERY: Tick = 5;

impl View<'_> {
    pub(crate) fn has_identity(&self, identity: Symbol) -> bool {
        let rule = self.scene.library.identities.rule_for(identity).filter(|_| !self.is_testing_identity.replace(true));
        // A rule that asks after another identity finds only those that are given, so no two can ask after each other.
        let holds = rule.is_some_and(|rule| {
            let holds = self.value(rule, &[Value::Person(self.me())], &mut Registers::default()).is_true();
            self.is_testing_identity.set(false);
            holds
        });
        holds
            || self
                .scene
                .cast
                .images(self.me())
                .any(|image| image.identities.contains(&identity) || image.primed == Some(identity))
    }
}

impl World {
    /// The identity that is to the fore.
    pub fn primed(&self, person: u32) -> Option<&str> {
        self.state.people[person as usize].primed.map(|identity| self.text(identity))
    }

    pub(super) fn note_whether_on_call(&mut self, person: u32) {
        self.state.people[person as usize].on_call =
            self.priming(person, |occasion| matches!(occasion, Occasion::ToldOf(_))).is_some();
    }

    fn first_held(&self, person: u32, identities: &[Symbol]) -> Option<Symbol> {
        let view = View::new(&self.scene, &self.state, &self.index, person, 0);
        identities.iter().copied().find(|&identity| view.has_identity(identity))
    }

    /// What the first rule that `applies` primes in them.
    fn priming(&self, person: u32, applies: impl Fn(&Occasion) -> bool) -> Option<Symbol> {
        let mut rules = self.scene.library.identities.primings.iter().filter(|priming| applies(&priming.on));
        rules.find_map(|priming| self.first_held(person, &priming.primes))
    }

    fn prime(&mut self, person: u32, identity: Option<Symbol>, by: Primer) {
        let primed = &mut self.state.people[person as usize].primed;
        if let Some(identity) = identity.filter(|&identity| primed.replace(identity) != Some(identity)) {
            let boards = self.state.posts.iter_mut().filter(|posts| !posts.primings.contains(&Some(identity)));
            boards.for_each(|posts| posts.primings.push(Some(identity)));
            self.note(person, NoteKind::Primed { identity, by });
            self.prompt_to_check(person);
        }
    }

    pub(super) fn meet(&mut self, one: u32, other: u32) {
        let primings = [(one, other), (other, one)].map(|(person, met)| {
            let identity = self.priming(person, |occasion| match occasion {
                Occasion::Meets(tag) => self.scene.cast.tags(person).any(|own| own == (*tag, Value::Person(met))),
                Occasion::MeetsPrimed(identities) => {
                    self.state.people[met as usize].primed.is_some_and(|primed| identities.contains(&primed))
                }
                _ => false,
            });
            (person, identity, met)
        });
        primings.into_iter().for_each(|(person, identity, met)| self.prime(person, identity, Primer::Met(met)));
    }

    pub(super) fn prime_by_event(&mut self, person: u32, category: Symbol) {
        if self.state.people[person as usize].on_call {
            self.prime(
                person,
                self.priming(person, |occasion| *occasion == Occasion::ToldOf(category)),
                Primer::Event(category),
            );
        }
    }

    pub(super) fn prime_by_places(&mut self) {
        let (scene, now) = (Arc::clone(&self.scene), self.state.tick);
        for position in 0..self.state.newcomers.len() {
            let person = self.state.newcomers[position];
            self.note_whether_on_call(person);
            self.prime(person, scene.cast.images(person).find_map(|image| image.primed), Primer::Scene);
        }
        for row in (0..self.state.walkers.len()).take_while(|_| !scene.priming_places.is_empty()) {
            let (person, spot) = (self.state.walkers[row].person, self.state.walkers[row].spot());
            if !(now + person).is_multiple_of(LOOK_EVERY) && self.state.people[person as usize].entry != now {
                continue;
            }
            let within = self.state.memories[person as usize].within;
            let mut holding =
                scene.priming_places.iter().copied().filter(|&place| scene.places()[place as usize].holds(spot));
            let entered = holding.find_map(|place| {
                let is_entered = |occasion: &Occasion| {
                    matches!(*occasion, Occasion::Enters(word) if scene.place_types.contains(&(place, word)) || scene.cast.tags(person).any(|own| own == (word, Value::Place(place))))
                };
                if within == Some(place) { Some((place, None)) } else { self.priming(person, is_entered).map(|identity| (place, Some(identity))) }
            });
            self.state.memories[person as usize].within = entered.map(|entered| entered.0);
            entered.into_iter().for_each(|(place, identity)| self.prime(person, identity, Primer::Entered(place)));
        }
    }
}
