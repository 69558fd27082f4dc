//! Bodies that a host drives: players and robots. Their minds wait, and others read them as they read anyone.

use passerby_action::Symbol;
use passerby_source::Problem;
use passerby_space::walking::{Outward, TICK, TOP_SPEED, VIEW_RANGE, WALL_GAP};
use passerby_space::{Spot, Vec2};
use serde::{Deserialize, Serialize};

use super::footing::{Place, direction};
use crate::library::within;
use crate::random::{Random, hash};
use crate::world::{Body, Course, RESTING, Sense, Signal, State, World};

/// Metres: the radius of a person, and the most that can be given.
const PERSON: f32 = 0.2;
const WIDEST: f64 = 20.0;
/// Metres a second from which a body is walking, and running.
const WALKING: f32 = 0.15;
const RUNNING: f32 = 2.3;
/// Metres by which two must part before they can touch anew. It is also the overlap that counts as touching.
const SKIN: f32 = 0.005;
/// Metres: someone who is inside a body still has its edge this far ahead, and so is moved out of it.
const INSIDE: f32 = 0.05;
/// Metres within which a gesture is seen, if a behaviour waits for it.
const GESTURE_SEEN: f32 = 15.0;

/// Where a driven body is to be at the end of the next step, and what it shows. It stays so until it is driven again.
#[derive(Clone, Copy, Debug)]
pub struct Drive<'a> {
    /// In the plan's own metres. The height picks the floor.
    pub position: [f64; 3],
    /// Radians. With none, it faces the way that it last moved.
    pub heading: Option<f32>,
    /// Radians from +x. With none, it looks the way that it faces.
    pub gaze: Option<f32>,
    /// Any word. With none, it stands.
    pub posture: Option<&'a str>,
    /// Any word, such as `wave`.
    pub gesture: Option<&'a str>,
    /// Metres, up to 20.
    pub radius: f32,
    /// The share of people who keep out of its way. Each either always does or never does.
    pub heeded: f32,
}

impl Drive<'_> {
    /// A body of a person's size, whom everyone avoids.
    pub fn to(position: [f64; 3]) -> Self {
        Self { position, heading: None, gaze: None, posture: None, gesture: None, radius: PERSON, heeded: 1.0 }
    }
}

/// A driven body and someone else have begun to touch.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Contact {
    pub driven: u32,
    pub other: u32,
    /// Where the other is.
    pub position: [f64; 3],
    /// Metres a second at which they were closing.
    pub speed: f32,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Outsider {
    person: u32,
    place: Place,
    facing: Option<Vec2>,
    gaze: Option<Vec2>,
    posture: Symbol,
    gesture: Option<Symbol>,
    radius: f32,
    heeded: f32,
    touching: Vec<u32>,
}

/// For each person who heeds a driven body, a stand-in of a person's size at its nearest edge. In order of person.
#[derive(Default)]
pub(crate) struct Nearby(Vec<(u32, Outward)>);

impl Nearby {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn of(&self, person: u32) -> impl Iterator<Item = Outward> {
        let from = &self.0[self.0.partition_point(|entry| entry.0 < person)..];
        from.iter().take_while(move |entry| entry.0 == person).map(|entry| entry.1)
    }
}

impl State {
    fn outsider(&self, person: u32) -> Result<usize, usize> {
        self.embedding.outsiders.binary_search_by_key(&person, |outsider| outsider.person)
    }

    pub(in crate::world) fn driven_to(&self, person: u32) -> Option<Place> {
        self.outsider(person).ok().map(|at| self.embedding.outsiders[at].place)
    }
}

impl World {
    /// Takes a body from its mind, or drives it on. Someone who has yet to enter does so there, room or no room.
    pub fn drive(&mut self, person: u32, drive: &Drive) -> Result<(), Problem> {
        if self.left_at(self.check_person(person)?).is_some() {
            return self.row_of_present(person).map(drop);
        }
        let last = self.index.walker(&self.state, person).map(|walker| (walker.surface, walker.triangle));
        let mut outsider = Outsider {
            person,
            place: self.place_at(drive.position, last)?,
            facing: direction(drive.heading, "heading")?,
            gaze: direction(drive.gaze, "gaze")?,
            radius: within(drive.radius.into(), "radius", [0.0, WIDEST])? as f32,
            heeded: within(drive.heeded.into(), "heeded", [0.0, 1.0])? as f32,
            posture: drive.posture.map_or(Ok(self.scene.library.standing), |word| self.word(word))?,
            gesture: drive.gesture.map(|word| self.word(word)).transpose()?,
            touching: Vec::new(),
        };
        match self.state.outsider(person) {
            Ok(at) => {
                outsider.touching = std::mem::take(&mut self.state.embedding.outsiders[at].touching);
                self.state.embedding.outsiders[at] = outsider;
            }
            Err(at) => {
                self.release(person);
                self.state.embedding.outsiders.insert(at, outsider);
                self.state.people[person as usize].driven = true;
                if self.state.memories[person as usize].rest.take().is_some() {
                    self.release_place(person, RESTING);
                }
            }
        }
        Ok(())
    }

    /// Gives a driven body back to its mind.
    pub fn let_go(&mut self, person: u32) {
        if let Ok(at) = self.state.outsider(person) {
            self.state.embedding.outsiders.remove(at);
            self.state.people[person as usize].driven = false;
            self.wake(person);
        }
    }

    /// Those that began in the last step.
    pub fn contacts(&self) -> &[Contact] {
        &self.contacts
    }

    /// Those who walk meet a driven body only as its stand-ins.
    pub(in crate::world) fn walk_among_outsiders(&mut self) {
        for outsider in &self.state.embedding.outsiders {
            if let Some(row) = self.index.row(outsider.person) {
                self.index.bodies.hide(row);
            }
        }
        self.walk();
    }

    /// The stand-ins are already where the body is going.
    pub(super) fn show_outsiders(&mut self) {
        let mut nearby = std::mem::take(&mut self.index.outsiders.0);
        nearby.clear();
        for at in 0..self.state.embedding.outsiders.len() {
            let outsider = &self.state.embedding.outsiders[at];
            let Some(row) = self.index.row(outsider.person) else { continue };

            self.add_stand_ins(outsider, self.velocity_to(&self.state.walkers[row], outsider.place), &mut nearby);
            let (gesture, walker) = (outsider.gesture, &mut self.state.walkers[row]);
            let body = Body { course: Course::Fixed, gesture, ..Body::at_rest(outsider.posture) };
            walker.obey(body, self.state.tick);
            let is_awaited = |&kind: &Symbol| {
                self.scene.library.roles_noticing(kind).next().is_some() || self.index.script.awaited.contains(&kind)
            };
            let sight = |kind| Signal { range: GESTURE_SEEN, ..Signal::quiet(kind, Sense::Sight, walker) };
            self.state.signals.extend(gesture.filter(is_awaited).map(sight));
        }
        nearby.sort_by_key(|entry| entry.0);
        self.index.outsiders.0 = nearby;
    }

    fn add_stand_ins(&self, outsider: &Outsider, velocity: Vec2, nearby: &mut Vec<(u32, Outward)>) {
        let (scene, centre) = (&*self.scene, Spot { surface: outsider.place.0, at: outsider.place.1.at });
        let key = |person: u32| scene.members()[person as usize].key;
        let purpose = key(outsider.person) ^ const { hash("heeds") };
        let heading = if velocity.length() > WALKING { velocity.normalize() } else { Vec2::ZERO };
        for (_, walker) in self.index.within(&self.state, centre, outsider.radius + VIEW_RANGE) {
            let heeds = Random::new(self.state.seed, key(walker.person), 0, purpose).uniform() < outsider.heeded.into();
            if heeds
                && walker.person != outsider.person
                && self.index.routing.clear_between(scene, centre, walker.motion.at)
            {
                let offset = centre.at - walker.motion.at;
                let metres = (offset.length() - (outsider.radius - WALL_GAP).max(0.0)).max(INSIDE);
                let (at, girth) =
                    (walker.motion.at + offset.normalize_or(Vec2::X) * metres, (outsider.radius - PERSON).max(0.0));
                nearby.push((walker.person, Outward { id: outsider.person, at, velocity, heading, girth }));
            }
        }
    }

    /// Keeps the minds of the driven from running.
    pub(in crate::world) fn still_outsiders(&mut self) {
        let State { embedding, walkers, people, .. } = &self.state;
        if !embedding.outsiders.is_empty() {
            self.index.awake.retain(|&row| !people[walkers[row as usize].person as usize].driven);
        }
    }

    pub(super) fn move_outsiders(&mut self) {
        self.contacts.clear();
        for outsider in &self.state.embedding.outsiders {
            let Some(row) = self.index.row(outsider.person) else { continue };
            let (before, symbols) = (&self.state.walkers[row], &self.index.script.symbols);
            let velocity = self.velocity_to(before, outsider.place);
            let (walker, speed) = (&mut self.moved[row], velocity.length());
            walker.put(outsider.place, velocity, self.state.tick);
            walker.striding = speed > WALKING;
            walker.motion.urge = if walker.striding { velocity / speed } else { Vec2::ZERO };
            walker.facing = outsider.facing.unwrap_or(if walker.striding { walker.motion.urge } else { before.facing });
            walker.gaze = outsider.gaze.unwrap_or(walker.facing);
            let moving = walker.striding.then(|| symbols.find(if speed > RUNNING { "running" } else { "walking" }));
            walker.activity = moving.flatten().unwrap_or(outsider.posture);
        }
        for at in 0..self.state.embedding.outsiders.len() {
            self.find_contacts(at);
        }
    }

    fn find_contacts(&mut self, at: usize) {
        let mut touching = std::mem::take(&mut self.state.embedding.outsiders[at].touching);
        let (outsiders, mut contacts) = (&self.state.embedding.outsiders, std::mem::take(&mut self.contacts));
        let (person, radius) = (outsiders[at].person, outsiders[at].radius);
        let Some(me) = self.index.row(person).map(|row| &self.moved[row]) else {
            return self.contacts = contacts;
        };
        // The grid is a step old, and its rows are still those of the moved walkers.
        let rows = self.index.grid.rows_near(me.spot(), radius + WALL_GAP + SKIN + TOP_SPEED * TICK).flatten();
        let people = rows
            .map(|row| (&self.moved[row], WALL_GAP))
            .filter(|(other, _)| !self.state.people[other.person as usize].driven);
        let driven = outsiders[at + 1..]
            .iter()
            .filter_map(|other| Some((&self.moved[self.index.row(other.person)?], other.radius)));
        let before = touching.len();
        for (other, size) in people.chain(driven).filter(|(other, _)| other.surface == me.surface) {
            let (offset, touched) = (other.motion.at - me.motion.at, touching[..before].contains(&other.person));
            let gap = offset.length() - radius - size;
            if gap < if touched { SKIN } else { -SKIN }
                && self.index.routing.clear_between(&self.scene, me.spot(), other.motion.at)
            {
                touching.push(other.person);
                let speed = (me.motion.velocity - other.motion.velocity).dot(offset.normalize_or_zero()).max(0.0);
                let contact =
                    Contact { driven: person, other: other.person, position: self.locate(other.spot()).1, speed };
                contacts.extend((!touched).then_some(contact));
            }
        }
        touching.drain(..before);
        (self.state.embedding.outsiders[at].touching, self.contacts) = (touching, contacts);
    }
}
