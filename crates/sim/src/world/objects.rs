//! Objects as they are now, and the changes that people and the clock make to them.

use std::sync::Arc;

use passerby_action::{NEVER, Symbol, Value};
use passerby_space::{Spot, Vec2};
use serde::{Deserialize, Serialize};

use super::state::Slot;
use super::{RESTING, World};
use crate::Scene;
use crate::random::mix;
use crate::scene::Change;

/// Metres from a held place within which someone who sits or lies down is on it.
const ON_PLACE: f32 = 1.0;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Object {
    pub kind: u32,
    /// Where it lies, or last lay.
    pub spot: Spot,
    pub facing: Vec2,
    pub holder: Option<u32>,
    /// Its number is never used again, so a mind that still has it finds nothing there.
    pub gone: bool,
    pub values: Vec<(u32, Value)>,
    pub slots: Option<Vec<Slot>>,
    /// How often each use has been chosen, and the most chosen ones in order: the action table.
    pub chosen: Vec<u32>,
    pub table: Vec<u32>,
}

impl Object {
    pub fn all_of(scene: &Scene) -> Vec<Self> {
        let objects = scene.furniture.objects.iter();
        objects
            .map(|placed| Self {
                kind: placed.kind,
                spot: placed.spot,
                facing: placed.facing,
                values: placed.values.clone(),
                ..Self::default()
            })
            .collect()
    }

    pub fn value(&self, state: u32) -> Option<Value> {
        self.values.iter().find(|held| held.0 == state).map(|held| held.1)
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Destination {
    Person(u32),
    Floor(Spot),
    Nowhere,
}

/// A change to objects, to the board or to a person's own state that a mind asks for.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Handling {
    /// `variable` counts through the traits, the states of objects and the board.
    Set {
        owner: Value,
        variable: usize,
        value: Value,
        adds: bool,
    },
    /// It happens only if `from` still has the object, so of two who reach for it the first gets it.
    Pass {
        object: u32,
        from: Option<u32>,
        to: Destination,
    },
    Make {
        kind: u32,
    },
    Hand {
        on: Option<(u32, bool)>,
    },
    Rest {
        posture: Option<Symbol>,
        goal: u32,
    },
    /// Walking off gives up the posture, the grip, and every place at an object but that of the goal `keeping`.
    Depart {
        keeping: Option<u32>,
    },
    Chose {
        object: u32,
        number: u32,
    },
}

impl World {
    /// Applies the schedule, and what the host program has asked for since the last step.
    pub(super) fn change_objects(&mut self) {
        let now = self.state.tick;
        while let Some(change) = self.state.changes.pop_if(|change| change.at <= now) {
            if change.reverts && self.is_held_open(change.object) {
                self.schedule(Change { at: now + 10, ..change });
                continue;
            }
            self.set_state(change.object, change.state, change.value);
            if change.every != NEVER {
                self.schedule(Change { at: now.saturating_add(change.every), ..change });
            }
        }
        while let Some(object) = self.state.removals.pop() {
            self.relocate(object, Destination::Nowhere);
        }
        self.attend_doorways();
    }

    fn schedule(&mut self, change: Change) {
        let position = self.state.changes.partition_point(|other| other.at > change.at);
        self.state.changes.insert(position, change);
    }

    pub(super) fn handle(&mut self, person: u32, handling: Handling) {
        // An event that befalls a place has no memory to change.
        let mut nobodys = Default::default();
        let memory = self.state.memories.get_mut(person as usize).unwrap_or(&mut nobodys);
        match handling {
            Handling::Set { owner, variable, value, adds } => self.assign(owner, variable, value, adds),
            Handling::Pass { object, from, to } if self.state.objects[object as usize].holder == from => {
                self.relocate(object, to)
            }
            Handling::Pass { .. } => {}
            Handling::Make { kind } => self.make(kind, person),
            Handling::Hand { on } => memory.hand = on,
            Handling::Rest { posture: None, .. } => {
                memory.rest = None;
                self.release_places(person, |held| held.goal == RESTING);
            }
            Handling::Rest { posture, goal } => {
                memory.rest = posture;
                let Some(here) = self.index.walker(&self.state, person).map(|walker| walker.motion.at) else { return };
                let mut places = self.state.memories[person as usize].places.iter_mut();
                let under = places.find(|held| {
                    held.goal == goal && held.owner.object().is_some() && held.spot.at.distance(here) <= ON_PLACE
                });
                under.into_iter().for_each(|held| held.goal = RESTING);
            }
            Handling::Depart { keeping } => {
                (memory.rest, memory.hand) = (None, None);
                self.release_places(person, |held| held.owner.object().is_some() && Some(held.goal) != keeping);
            }
            Handling::Chose { object, number } => {
                let object = &mut self.state.objects[object as usize];
                let kind = &self.scene.library.kinds.all[object.kind as usize];
                object.chosen.resize(kind.uses.len(), 0);
                object.chosen[number as usize] += 1;
                if !object.table.contains(&number) {
                    object.table.push(number);
                }
                object.table.sort_by_key(|&number| std::cmp::Reverse(object.chosen[number as usize]));
                object.table.truncate(kind.table);
            }
        }
    }

    fn assign(&mut self, owner: Value, variable: usize, value: Value, adds: bool) {
        let scene = Arc::clone(&self.scene);
        let (traits, kinds) = (&scene.library.traits.all, &scene.library.kinds);
        let result = |old: Value| {
            if adds { old.number().zip(value.number()).map(|(old, more)| old + more).into() } else { value }
        };
        match (owner, variable.checked_sub(traits.len())) {
            (Value::Person(person), None) => {
                let (declared, held) =
                    (&traits[variable], &mut self.state.traits[person as usize * traits.len() + variable]);
                match result(declared.value(*held)) {
                    Value::Number(number) => *held = number.clamp(declared.range[0], declared.range[1]) as f32,
                    Value::Name(name) => *held = name.0 as f32,
                    _ => {}
                }
                self.note_whether_on_call(person);
            }
            (Value::Object(object), Some(state)) => {
                let (state, now) = (state as u32, self.state.tick);
                let Object { kind, .. } = self.state.objects[object as usize];
                let Some(old) = self.state.objects[object as usize].value(state) else { return };
                self.set_state(object, state, result(old));
                let kind = &kinds.all[kind as usize];
                let first = scene.furniture.objects.get(object as usize).map_or(&kind.values, |placed| &placed.values);
                if let (Some(&(_, after)), Some(&(_, value))) =
                    (kind.reverts.iter().find(|held| held.0 == state), first.iter().find(|held| held.0 == state))
                {
                    self.state
                        .changes
                        .retain(|change| !(change.reverts && (change.object, change.state) == (object, state)));
                    self.schedule(Change {
                        at: now.saturating_add(after),
                        every: NEVER,
                        object,
                        state,
                        value,
                        reverts: true,
                    });
                }
            }
            (Value::Unknown, Some(state)) => {
                let entry = state.checked_sub(kinds.states.len()).and_then(|entry| self.state.board.get_mut(entry));
                entry.into_iter().for_each(|entry| *entry = result(*entry));
            }
            _ => {}
        }
    }

    pub(super) fn set_state(&mut self, object: u32, state: u32, value: Value) {
        let Object { values, gone, .. } = &mut self.state.objects[object as usize];
        if let Some(held) = values.iter_mut().find(|held| held.0 == state && held.1 != value && !*gone) {
            held.1 = value;
            self.work_door(object, Some(state));
            self.note_change(object);
        }
    }

    pub(super) fn make(&mut self, kind: u32, person: u32) {
        let Some(walker) = self.index.walker(&self.state, person).filter(|walker| !walker.leaving) else { return };
        let values = self.scene.library.kinds.all[kind as usize].values.clone();
        self.state.objects.push(Object {
            kind,
            spot: walker.spot(),
            facing: walker.facing,
            values,
            ..Object::default()
        });
        self.relocate(self.state.objects.len() as u32 - 1, Destination::Person(person));
    }

    /// The one way in which an object changes hands, so that it is never in two.
    pub(super) fn relocate(&mut self, number: u32, to: Destination) {
        let is_absent = |person| self.index.walker(&self.state, person).is_none_or(|walker| walker.leaving);
        if self.state.objects[number as usize].gone || matches!(to, Destination::Person(person) if is_absent(person)) {
            return;
        }
        self.withdraw_places(number);
        let (state, scene) = (&mut self.state, Arc::clone(&self.scene));
        let object = &mut state.objects[number as usize];
        let before = object.spot.at;
        if let Some(holder) = object.holder.take() {
            let memory = &mut state.memories[holder as usize];
            memory.carried.retain(|&carried| carried != number);
            memory.hand.take_if(|hand| hand.0 == number);
        }
        state.loose.retain(|&loose| loose != number);
        match to {
            Destination::Person(person) => {
                object.holder = Some(person);
                state.memories[person as usize].carried.push(number);
            }
            Destination::Floor(spot) => {
                object.spot = spot;
                state.loose.extend((number as usize >= scene.furniture.objects.len()).then_some(number));
            }
            Destination::Nowhere => (object.gone, object.values) = (true, Vec::new()),
        }
        self.note_change(number);
        self.work_door(scene.furniture.whole(number).unwrap_or(number), None);
        for part in scene.furniture.parts(number) {
            let offset = self.state.objects[part as usize].spot.at - before;
            let to = if let Destination::Floor(spot) = to {
                Destination::Floor(Spot { at: spot.at + offset, ..spot })
            } else {
                to
            };
            self.relocate(part, to);
        }
    }

    /// Someone who leaves gives back their places, and takes with them what they carry.
    pub(super) fn give_up_belongings(&mut self, person: u32) {
        self.requests.retain(|request| request.person != person);
        self.release_places(person, |_| true);
        for object in std::mem::take(&mut self.state.memories[person as usize].carried) {
            self.relocate(object, Destination::Nowhere);
        }
    }

    fn note_change(&mut self, object: u32) {
        self.state.digest = mix(self.state.digest ^ u64::from(object));
        if self.options.journal && !self.journal.objects.contains(&object) {
            self.journal.objects.push(object);
        }
    }

    /// Has their mind run at the next chance.
    pub(super) fn wake(&mut self, person: u32) {
        if let Some(row) = self.index.row(person) {
            self.state.walkers[row].wake = self.state.tick;
            self.index.awake.push(row as u32);
        }
    }
}
