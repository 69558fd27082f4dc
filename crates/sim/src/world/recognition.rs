//! Picking out acquaintances. Someone looks at where those they know are, and not at everyone near them, and looks
//! again only when one could have come into range.

use passerby_action::{Tick, Value};
use passerby_space::{Spot, Vec2, prefetch};

use super::state::Person;
use super::{Index, Sense, Signal, State, Walker, World};
use crate::Scene;

/// Metres within which a face is recognised.
const RECOGNISED_WITHIN: f32 = 12.0;
/// Metres that two people are taken to close in a tick.
const CLOSING: f32 = 0.32;
/// The fewest and the most ticks between looks, and the most while someone may come on to the same surface.
const BETWEEN_LOOKS: (Tick, Tick) = (5, 100);
const EXPECTING: Tick = 15;
/// Fewer people than this are not worth a thread.
const GRAIN: usize = 256;
const AT_A_TIME: usize = 32;

/// A row that looks round in this tick, and when it next will.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Looker {
    pub row: u32,
    pub person: u32,
    pub next: Tick,
}

impl Index {
    /// Whether a third body stands between two people.
    pub fn is_hidden(&self, scene: &Scene, state: &State, from: &Walker, other: &Walker) -> bool {
        let (start, line, half_width) =
            (from.motion.at, other.motion.at - from.motion.at, scene.perception.hiding / 2.0);
        if half_width == 0.0 {
            return false;
        }
        let (length, middle) = (line.length(), Spot { at: start + line / 2.0, ..from.spot() });
        let is_on_the_line = |at: Vec2| {
            let (aside, along) = (line.perp_dot(at - start), line.dot(at - start));
            (aside.abs() < half_width * length) & (along >= 0.0) & (along < length * length)
        };
        let near = self.grid.rows_near(middle, line.abs().max_element() / 2.0 + half_width);
        near.flat_map(|rows| self.bodies.matching(rows, is_on_the_line)).any(|row| {
            let between = &state.walkers[row];
            ![from.person, other.person].contains(&between.person) && between.body.posture == scene.library.standing
        })
    }
}

impl World {
    /// Adds a signal for each acquaintance whom someone makes out.
    pub(super) fn recognise(&mut self) {
        let mut lookers = std::mem::take(&mut self.index.lookers);
        let (scene, state, index) = (&*self.scene, &self.state, &self.index);
        self.workers.share(&mut lookers, GRAIN, &mut self.recognised, |_, lookers, signals| {
            lookers.chunks_mut(AT_A_TIME).for_each(|lookers| look_round(scene, state, index, lookers, signals));
        });
        lookers.drain(..).for_each(|looker| self.state.walkers[looker.row as usize].looks_round = looker.next);
        self.recognised.iter_mut().for_each(|signals| self.state.signals.append(signals));
        self.index.lookers = lookers;
    }

    /// Whom a person knows, each with how much they like them.
    pub fn acquaintances(&self, person: u32) -> impl Iterator<Item = (u32, f32)> {
        self.index.acquaintances.of(person).iter().map(|known| (known.person, known.liking))
    }
}

/// It goes in stages, each of which asks for the memory that the next will read.
fn look_round(scene: &Scene, state: &State, index: &Index, lookers: &mut [Looker], signals: &mut Vec<Signal>) {
    for looker in &*lookers {
        index.acquaintances.prefetch(looker.person);
        index.prefetch(looker.person);
        prefetch(&state.walkers[looker.row as usize].looks_round);
    }
    lookers.iter().for_each(|looker| prefetch(index.acquaintances.of(looker.person)));
    let (mut hopeful, mut count) = ([(0, 0); AT_A_TIME], 0);
    for looker in lookers {
        let (nearest, longest) = nearest_known(state, index, looker.person);
        let wait = ((nearest.sqrt() - RECOGNISED_WITHIN) / CLOSING) as Tick;
        looker.next = state.tick + wait.clamp(BETWEEN_LOOKS.0, longest);
        hopeful[count] = (looker.row as usize, looker.person as usize);
        count += usize::from(nearest <= RECOGNISED_WITHIN * RECOGNISED_WITHIN);
    }
    for &(row, person) in &hopeful[..count] {
        prefetch(&state.walkers[row]);
        prefetch(&scene.members()[person]);
        prefetch(&state.memories[person].played);
    }
    hopeful[..count].iter().for_each(|&(_, person)| prefetch(&state.memories[person].played[..]));
    hopeful[..count].iter().for_each(|&(row, _)| make_out(scene, state, index, &state.walkers[row], signals));
}

/// The square of the distance to the nearest acquaintance, and the most ticks that may pass before the next look.
fn nearest_known(state: &State, index: &Index, person: u32) -> (f32, Tick) {
    let (mut nearest, mut longest, me) = (f32::MAX, BETWEEN_LOOKS.1, index.spot(person).unwrap_or_default());
    for known in index.acquaintances.of(person) {
        if let Some(other) = index.spot(known.person).filter(|other| other.surface == me.surface) {
            let squared = other.at.distance_squared(me.at);
            nearest = if squared < nearest { squared } else { nearest };
        } else if let record @ Person { left: None, .. } = &state.people[known.person as usize] {
            longest = longest.min(record.entry.saturating_sub(state.tick).max(EXPECTING));
        }
    }
    (nearest, longest)
}

fn make_out(scene: &Scene, state: &State, index: &Index, me: &Walker, signals: &mut Vec<Signal>) {
    for known in index.acquaintances.of(me.person) {
        if let Some(Spot { surface, at }) = index.spot(known.person)
            && at.distance_squared(me.motion.at) <= RECOGNISED_WITHIN * RECOGNISED_WITHIN
            && surface == me.surface
            && me.has_in_view(at)
            && !scene.cast.group_of(me.person).contains(&known.person)
            && may_respond(scene, state, me.person, known.person)
            && index.routing.clear_between(scene, me.spot(), at)
            && let Some(other) = index.walker(state, known.person)
            && !index.is_hidden(scene, state, me, other)
        {
            signals.push(Signal::quiet(scene.library.words.acquaintance, Sense::Attention { to: me.person }, other));
        }
    }
}

fn may_respond(scene: &Scene, state: &State, person: u32, other: u32) -> bool {
    let mut roles = scene.library.roles_noticing(scene.library.words.acquaintance);
    roles.any(|role| state.may_play(scene, person, role, Value::Person(other)))
}
