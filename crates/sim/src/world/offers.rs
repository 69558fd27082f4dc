//! Places at an event or an object: asked for in parallel, given out in a fixed order, and always given back.

use std::f32::consts::{FRAC_PI_2, TAU};
use std::sync::Arc;

use passerby_action::{Symbol, Value};
use passerby_space::{Spot, Vec2};

use super::enter::unit;
use super::state::{HeldPlace, Slot};
use super::{State, World};
use crate::library::Offer;
use crate::scene::Ground;

/// Metres between places along a ring, the least between any two of those, and the least from a wall.
const ALONG_RING: f32 = 0.9;
const APART: f32 = 0.6;
const FROM_WALL: f32 = 0.3;
/// Metres between places in a line.
const ALONG_LINE: f32 = 0.8;
/// Metres that someone will walk round to stand a metre closer, in a ring.
const EAGERNESS: f32 = 3.0;
/// In place of a goal's serial number, for the place where someone sits or lies. It is theirs until they get up.
pub(crate) const RESTING: u32 = u32::MAX;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Request {
    pub person: u32,
    pub from: Spot,
    /// The serial number of the goal that asks.
    pub goal: u32,
    /// An event or an object.
    pub owner: Value,
    /// `None` for any of its offers.
    pub offer: Option<Symbol>,
}

impl State {
    /// Where an owner is, and its places. It has none until the first is asked for.
    pub fn offering(&self, owner: Value) -> Option<(Spot, Option<&[Slot]>)> {
        match owner {
            Value::Event(event) => self.events.get(event as usize).map(|event| (event.spot, event.slots.as_deref())),
            _ => self.objects.get(owner.object()? as usize).map(|object| (object.spot, object.slots.as_deref())),
        }
    }

    fn slots_mut(&mut self, owner: Value) -> Option<&mut Option<Vec<Slot>>> {
        match owner {
            Value::Event(event) => Some(&mut self.events[event as usize].slots),
            _ => Some(&mut self.objects[owner.object()? as usize].slots),
        }
    }
}

impl World {
    /// The nearest person is served first.
    pub(super) fn settle_offers(&mut self) {
        let mut requests = std::mem::take(&mut self.requests);
        let distance = |request: &Request| {
            self.state.offering(request.owner).map(|(spot, _)| request.from.at.distance(spot.at).to_bits())
        };
        requests.sort_by_key(|request| (distance(request), request.person));
        for request in requests.drain(..) {
            self.release_place(request.person, request.goal);
            self.grant(request);
        }
        self.requests = requests;
    }

    /// The nearest free place, or else the first that is free in a line.
    pub(super) fn grant(&mut self, Request { person, from, goal, owner, offer }: Request) {
        let Some((centre, slots)) = self.state.offering(owner) else { return };
        let laid_out = slots.is_none().then(|| self.places_of(owner, centre));
        let Some(slots) = self.state.slots_mut(owner).map(|slots| slots.get_or_insert(laid_out.unwrap_or_default()))
        else {
            return;
        };
        let is_open = |slot: &Slot| offer.is_none_or(|offer| slot.offer == offer) && slot.holder.is_none();
        let best = slots.iter_mut().enumerate().filter(|(_, slot)| is_open(slot)).min_by_key(|(index, slot)| {
            let eagerness = if slot.in_ring { EAGERNESS } else { 0.0 };
            (
                slot.in_line.then_some(*index),
                (slot.at.distance(from.at) + eagerness * slot.at.distance(centre.at)).to_bits(),
            )
        });
        if let Some((index, slot)) = best.filter(|_| from.surface == centre.surface || owner.object().is_some()) {
            slot.holder = Some(person);
            let held = HeldPlace { goal, owner, slot: index, offer: slot.offer, spot: Spot { at: slot.at, ..centre } };
            self.state.memories[person as usize].places.push(held);
        }
    }

    /// Frees whatever place a goal holds, and withdraws what it has asked for.
    pub(super) fn release_place(&mut self, person: u32, goal: u32) {
        self.requests.retain(|request| (request.person, request.goal) != (person, goal));
        self.release_places(person, |held| held.goal == goal);
    }

    pub(super) fn release_places(&mut self, person: u32, chosen: impl Fn(&HeldPlace) -> bool) {
        while let Some(position) = self.state.memories[person as usize].places.iter().position(&chosen) {
            let held = self.state.memories[person as usize].places.remove(position);
            let mut vacant = Some(held.slot);
            while let Some(slot) = vacant {
                vacant = self.move_up(held.owner, slot);
            }
        }
    }

    /// Gives a vacated place to whoever is next in its line, and returns the place that they leave.
    fn move_up(&mut self, owner: Value, vacant: usize) -> Option<usize> {
        let slots = self.state.slots_mut(owner)?.as_mut()?;
        let Slot { offer, at, .. } = *slots.get(vacant)?;
        let next = (vacant + 1..slots.len()).find(|&next| slots[next].offer == offer && slots[next].in_line);
        slots[vacant].holder = next.and_then(|next| slots[next].holder);
        let person = slots[vacant].holder?;
        let places = &mut self.state.memories[person as usize].places;
        let held = places.iter_mut().find(|held| (held.owner, Some(held.slot)) == (owner, next))?;
        (held.slot, held.spot.at) = (vacant, at);
        next
    }

    /// Takes back every place at an object, as when it is moved or removed. Whoever rests there gets up.
    pub(super) fn withdraw_places(&mut self, object: u32) {
        let owner = Value::Object(object);
        for person in
            self.state.objects[object as usize].slots.take().into_iter().flatten().filter_map(|slot| slot.holder)
        {
            let memory = &mut self.state.memories[person as usize];
            if memory.places.iter().any(|held| (held.owner, held.goal) == (owner, RESTING)) {
                memory.rest = None;
            }
            memory.places.retain(|held| held.owner != owner);
            self.wake(person);
        }
    }

    fn places_of(&self, owner: Value, centre: Spot) -> Vec<Slot> {
        let scene = Arc::clone(&self.scene);
        let (offers, facing) = match owner {
            Value::Event(event) => {
                let event = &self.state.events[event as usize];
                let facing = event
                    .person
                    .and_then(|person| self.index.walker(&self.state, person))
                    .map_or(Vec2::X, |walker| walker.facing);
                (&event.kind(&scene).offers, facing)
            }
            _ => match owner.object().map(|object| &self.state.objects[object as usize]) {
                Some(object) if !object.gone && object.holder.is_none() => {
                    (&scene.library.kinds.all[object.kind as usize].offers, object.facing)
                }
                _ => return Vec::new(),
            },
        };
        lay_out(offers, centre, facing, &scene.ground)
    }
}

/// Each offer's places and then its line, where there is room. In a ring, those at the owner's sides come first, and
/// each has a clear view of it.
pub(crate) fn lay_out(offers: &[Offer], centre: Spot, facing: Vec2, ground: &Ground) -> Vec<Slot> {
    let (surface, centre) = (ground.surface(centre.surface), centre.at);
    let mut slots: Vec<Slot> = Vec::new();
    for offer in offers {
        let slot = |at: Vec2, in_ring: bool| {
            let faces = offer.facing.map_or(centre, |angle| at + facing.rotate(unit(angle)) * 5.0);
            Slot { offer: offer.name, at, faces, holder: None, in_ring, in_line: false }
        };
        let first = slots.len();
        let singles = offer.at.iter().map(|&offset| centre + facing.rotate(offset));
        slots.extend(singles.filter(|&at| surface.floor.contains(at)).map(|at| slot(at, false)));
        let before = slots.len();
        for &radius in &offer.rings {
            let count = ((TAU * radius / ALONG_RING) as usize).max(4) & !1;
            let mut directions: Vec<Vec2> =
                (0..count).map(|step| unit(FRAC_PI_2 + TAU * step as f32 / count as f32)).collect();
            directions.sort_by_key(|direction| (direction.x.abs() * 100.0) as u32);
            for at in directions.into_iter().map(|direction| centre + facing.rotate(direction) * radius) {
                if slots.len() - before < offer.places
                    && surface.walls.clear_between(centre, at)
                    && surface.walls.distance(at) >= FROM_WALL
                    && slots.iter().all(|slot| slot.at.distance(at) >= APART)
                {
                    slots.push(slot(at, true));
                }
            }
        }
        // A gap at the head of the line lets those who have been served get away.
        let Some(head) = slots.get(first).map(|slot| slot.at) else { continue };
        let onward = (head - centre).normalize_or(facing) * ALONG_LINE;
        let line = (1..=offer.line).map(|place| head + onward * (place as f32 + 0.5));
        let line =
            line.take_while(|&at| surface.walls.clear_between(head, at) && surface.walls.distance(at) >= FROM_WALL);
        slots.extend(line.map(|at| Slot { faces: centre, in_line: true, ..slot(at, false) }));
    }
    slots
}
