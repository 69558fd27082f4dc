//! What a world tells about its objects, and how a host program removes things from it.

use std::borrow::Cow;

use passerby_action::{Manner, Value};
use passerby_source::{Problem, brief};

use super::World;

/// An object, in the plan's own metres.
#[derive(Clone, Debug, serde::Serialize)]
pub struct ObjectState<'a> {
    pub object: u32,
    pub name: Cow<'a, str>,
    pub kind: &'a str,
    /// Where it lies; while it is held, where it last lay.
    pub level: u16,
    pub position: [f64; 2],
    /// A unit vector.
    pub facing: [f32; 2],
    /// Depth and width.
    pub size: [f32; 2],
    /// Where a hand takes hold of it, with the height above the floor.
    pub grasp_sites: Vec<[f64; 3]>,
    pub holder: Option<u32>,
    /// Whether it has been used up, removed, or carried out of the scene.
    pub gone: bool,
    /// Each state's name, and its value as text.
    pub states: Vec<(&'a str, String)>,
    /// Those who have reserved a place at it, or in its line.
    pub users: Vec<u32>,
    /// Its action table: the uses that it offers first, each with how often it has been chosen.
    pub table: Vec<(&'a str, u32)>,
}

impl World {
    /// Every object that there has been. The scene's own come first.
    pub fn objects(&self) -> impl ExactSizeIterator<Item = ObjectState<'_>> {
        (0..self.state.objects.len() as u32).map(|object| self.object(object))
    }

    /// The number of the scene's object with this name.
    pub fn find_object(&self, name: &str) -> Result<u32, Problem> {
        self.scene.furniture.find(name)
    }

    pub fn object(&self, number: u32) -> ObjectState<'_> {
        let (object, kinds) = (&self.state.objects[number as usize], &self.scene.library.kinds);
        let (kind, surface) = (&kinds.all[object.kind as usize], self.scene.ground.surface(object.spot.surface));
        let site = |&(offset, height): &(_, f32)| {
            let [x, y] = surface.to_plan(object.spot.at + object.facing.rotate(offset));
            [x, y, f64::from(height)]
        };
        ObjectState {
            object: number,
            name: self.object_name(number),
            kind: kinds.name(object.kind),
            level: object.spot.surface,
            position: surface.to_plan(object.spot.at),
            facing: object.facing.into(),
            size: self.scene.furniture.objects.get(number as usize).map_or(kind.size, |placed| placed.size),
            grasp_sites: kind.grasp.iter().map(site).collect(),
            holder: object.holder,
            gone: object.gone,
            states: object
                .values
                .iter()
                .map(|&(state, value)| (kinds.state_name(state), self.value_text(value)))
                .collect(),
            users: object.slots.iter().flatten().filter_map(|slot| slot.holder).collect(),
            table: object
                .table
                .iter()
                .filter_map(|&at| Some((kind.uses.get_index(at as usize)?.0.as_str(), object.chosen[at as usize])))
                .collect(),
        }
    }

    /// One that was made during the run is called after its kind and its number.
    pub(super) fn object_name(&self, number: u32) -> Cow<'_, str> {
        match self.scene.furniture.objects.get(number as usize) {
            Some(placed) => Cow::from(&placed.name),
            None => {
                format!("{} #{number}", self.scene.library.kinds.name(self.state.objects[number as usize].kind)).into()
            }
        }
    }

    fn value_text(&self, value: Value) -> String {
        match value {
            Value::Bool(value) => value.to_string(),
            Value::Number(number) => brief(number),
            Value::Name(name) => self.text(name).to_owned(),
            _ => "unknown".into(),
        }
    }

    /// Each entry of the blackboard, with its value as text.
    pub fn board(&self) -> impl Iterator<Item = (&str, String)> {
        self.scene
            .library
            .board
            .keys()
            .zip(&self.state.board)
            .map(|(name, &value)| (name.as_str(), self.value_text(value)))
    }

    /// The objects that someone has with them.
    pub fn carried_by(&self, person: u32) -> &[u32] {
        &self.state.memories[person as usize].carried
    }

    /// The events and objects at which someone has reserved a place.
    pub fn places_held_by(&self, person: u32) -> impl Iterator<Item = Value> {
        self.state.memories[person as usize].places.iter().map(|held| held.owner)
    }

    /// The Effort and Shape of what someone is doing. The most urgent goal has the last word on each.
    pub fn manner(&self, person: u32) -> Manner {
        self.index.walker(&self.state, person).map_or_else(Manner::default, |walker| walker.body.manner)
    }

    /// Takes an object and its parts out of the scene in the next step. Actions that need it fail.
    pub fn remove_object(&mut self, object: u32) {
        if (object as usize) < self.state.objects.len() {
            self.state.removals.push(object);
        }
    }

    /// Takes someone out of the scene in the next step, as if they had left. Someone who has yet to enter never does.
    pub fn remove_person(&mut self, person: u32) {
        self.let_go(person);
        let state = &mut self.state;
        if self.index.row(person).is_some() {
            state.memories[person as usize].dismissed = true;
            self.wake(person);
        } else if let Some(record) = state.people.get_mut(person as usize).filter(|record| record.left.is_none()) {
            record.left = Some(state.tick);
            [&mut state.due, &mut state.waiting].into_iter().for_each(|list| list.retain(|&other| other != person));
        }
    }
}
