//! Minds without legs: the host moves every body, and is told where each would go.

use passerby_source::Problem;
use passerby_space::route::Footing;
use passerby_space::{Spot, Vec2};
use serde::{Deserialize, Serialize};

use super::footing::{Place, direction};
use crate::world::{Course, World};

#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) struct MindsOnly {
    /// Who has been put where since the last step, and which way they face.
    placings: Vec<(u32, Place, Option<Vec2>)>,
    /// For each person, the velocity that the engine would have given them in the last step.
    velocities: Vec<Vec2>,
}

/// Where someone's mind wants their body to go.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Wish {
    /// The point that they make for, or the middle of the place. `None` if they mean to stay.
    pub target: Option<[f64; 3]>,
    /// Metres a second, with nobody in the way.
    pub speed: f32,
    /// The step that the engine takes or would take for them, round walls and people, in metres a second.
    pub velocity: [f32; 2],
}

impl World {
    /// While it is on, only [`place`](Self::place) moves people. Their minds and their gaze go on.
    pub fn set_minds_only(&mut self, on: bool) {
        let mode = &mut self.state.embedding.minds_only;
        *mode = on.then(|| mode.take().unwrap_or_default());
    }

    /// Says where people are at the start of the next step and, if the host turns them too, their headings. Those who
    /// are not there are passed over. If one is refused, none is placed.
    pub fn place(&mut self, people: impl Iterator<Item = (u32, [f64; 3], Option<f32>)>) -> Result<(), Problem> {
        let off = || Problem::new("people can be placed only while the world is minds only");
        let mut placings = Vec::with_capacity(people.size_hint().0);
        for (person, position, heading) in people {
            let Some(walker) = self.index.walker(&self.state, self.check_person(person)?) else { continue };
            let placing = self
                .place_at(position, Some((walker.surface, walker.triangle)))
                .and_then(|place| Ok((person, place, direction(heading, "heading")?)));
            let name = &self.scene.members()[person as usize].name;
            placings
                .push(placing.map_err(|problem| Problem::new(format!("cannot place `{name}`: {}", problem.cause)))?);
        }
        self.state.embedding.minds_only.as_mut().ok_or_else(off)?.placings.append(&mut placings);
        Ok(())
    }

    /// `None` for someone who is not there.
    pub fn wish(&self, person: u32) -> Option<Wish> {
        let walker = self.index.walker(&self.state, person)?;
        let target = match walker.body.course {
            Course::Place { place, .. } => {
                let place = &self.scene.places()[place as usize];
                Some(Spot { surface: place.level, at: place.route.region.middle() })
            }
            Course::Point { surface, aim, .. } => Some(Spot { surface, at: aim.at }),
            Course::Stand { .. } | Course::Fixed => None,
        };
        let wished = |mode: &MindsOnly| mode.velocities.get(person as usize).copied().unwrap_or_default();
        Some(Wish {
            target: target.map(|spot| self.locate(spot).1),
            speed: walker.body.course.speed().unwrap_or(0.0),
            velocity: self.state.embedding.minds_only.as_ref().map_or(walker.motion.velocity, wished).into(),
        })
    }

    pub(super) fn take_placings(&mut self) {
        let Some(mode) = &mut self.state.embedding.minds_only else { return };
        let (placings, now) = (std::mem::take(&mut mode.placings), self.state.tick);
        self.moved.clone_from(&self.state.walkers);
        for walker in self.moved.iter_mut().filter(|walker| !self.state.people[walker.person as usize].driven) {
            walker.motion.velocity = Vec2::ZERO;
        }
        for (person, place, facing) in placings {
            let Some(row) = self.index.row(person).filter(|_| !self.state.people[person as usize].driven) else {
                continue;
            };
            let velocity = self.velocity_to(&self.state.walkers[row], place);
            let walker = &mut self.moved[row];
            walker.put(place, velocity, now);
            walker.facing = facing.unwrap_or(walker.facing);
        }
        self.sort_moved();
    }

    /// Takes back the step, but not a change of surface: flights and lifts are entered from where they overlap a level.
    pub(super) fn hold_bodies(&mut self) {
        let (state, ground) = (&mut self.state, &self.scene.ground);
        let Some(mode) = &mut state.embedding.minds_only else { return };
        mode.velocities.resize(state.people.len(), Vec2::ZERO);
        for (walker, before) in self.moved.iter_mut().zip(&state.walkers) {
            mode.velocities[walker.person as usize] = walker.motion.velocity;
            let surface = ground.surface(walker.surface);
            let at = before.motion.at + ground.surface(before.surface).shift_to(surface);
            let footing = Footing { at, ..surface.mesh.follow(walker.triangle, at, &surface.walls) };
            walker.put((walker.surface, footing), before.motion.velocity, state.tick);
        }
    }
}
