//! Giving those who have just entered the ensembles, seats, belongings and knowledge that the scene starts them with.

use std::sync::Arc;

use passerby_action::Value;
use passerby_space::{Spot, Vec2};

use super::objects::Destination;
use super::state::remember;
use super::{RESTING, Request, Sighting, World};
use crate::scene::{Belonging, Start};
use crate::{Course, View};

impl World {
    pub(super) fn settle_in(&mut self) {
        if !self.scene.ensembles.is_empty() {
            (0..self.state.newcomers.len()).for_each(|position| _ = self.enrol(self.state.newcomers[position]));
        }
        for start in &Arc::clone(&self.scene).starts {
            for position in 0..self.state.newcomers.len() {
                let person = self.state.newcomers[position];
                if let Some(row) = self.index.row(person).filter(|_| self.is_among(person, &[start.who])) {
                    self.start(person, row, start);
                }
            }
        }
    }

    fn start(&mut self, person: u32, row: usize, start: &Start) {
        if let Some(object) = start.on {
            let (from, owner) = (self.state.walkers[row].spot(), Value::Object(object));
            self.grant(Request { person, from, goal: RESTING, owner, offer: None });
            let faces =
                self.state.objects[object as usize].slots.iter().flatten().find(|slot| slot.holder == Some(person));
            if let Some(facing) = faces.and_then(|slot| (slot.faces - from.at).try_normalize()) {
                (self.state.walkers[row].facing, self.state.walkers[row].gaze) = (facing, facing);
            }
        }
        if let Some(posture) = start.posture.filter(|&posture| posture != self.scene.library.standing) {
            self.state.memories[person as usize].rest = Some(posture);
            let body = &mut self.state.walkers[row].body;
            (body.posture, body.course) = (posture, Course::Fixed);
        }
        for &belonging in &start.holds {
            match belonging {
                Belonging::Kind(kind) => self.make(kind, person),
                Belonging::Object(object) => self.relocate(object, Destination::Person(person)),
            }
        }
        for &(role, whereabouts) in &start.knows {
            let mut view = View::new(&self.scene, &self.state, &self.index, person, 0);
            view.directed = true;
            let Some(spot): Option<Spot> = view.locate(whereabouts) else { continue };
            let sighting = Sighting {
                role,
                person: whereabouts.person().unwrap_or(person),
                spot,
                velocity: Vec2::ZERO,
                tick: self.state.tick,
            };
            remember(&mut self.state.memories[person as usize].sightings, sighting, |known| known.role == role);
        }
    }
}
