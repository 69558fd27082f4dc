//! Picking out acquaintances. Someone looks at where those they know are, and not at everyone near them, and looks
//! again only when one could have come into range.

use passerby_action::expression::Registers;
use passerby_action::{Tick, Value};
use passerby_space::lanes::set_bits;
use passerby_space::{Spot, Vec2, prefetch};

use super::state::Person;
use super::{Index, Sense, Signal, State, Walker, World};
use crate::Scene;
use crate::library::{Role, Start};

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

/// What one thread needs.
#[derive(Clone, Default)]
pub(super) struct Finds {
    /// The positions of the roles that an acquaintance can start.
    roles: Vec<usize>,
    registers: Registers,
    /// The row and the person of a looker, and an acquaintance who is in range of them.
    in_range: Vec<(u32, u32, u32)>,
    signals: Vec<Signal>,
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
        let (mut finds, library) = (std::mem::take(&mut self.recognised), &self.scene.library);
        self.workers.share(&mut lookers, GRAIN, &mut finds, |_, lookers, finds| {
            let is_started = |role: &Role| matches!(&role.start, Start::Notices(kinds) if kinds.contains(&library.words.acquaintance));
            finds.roles.clear();
            finds.roles.extend((0..library.roles.len()).filter(|&role| is_started(&library.roles[role])));
            lookers.chunks_mut(AT_A_TIME).for_each(|lookers| look_round(self, lookers, finds));
        });
        lookers.drain(..).for_each(|looker| self.state.walkers[looker.row as usize].looks_round = looker.next);
        finds.iter_mut().for_each(|finds| self.state.signals.append(&mut finds.signals));
        self.recognised = finds;
        self.index.lookers = lookers;
    }

    /// Whom a person knows, each with how much they like them.
    pub fn acquaintances(&self, person: u32) -> impl Iterator<Item = (u32, f32)> {
        self.index.acquaintances.of(person).iter().map(|known| (known.person, known.liking))
    }
}

/// It goes in stages, each of which asks for the memory that the next will read.
fn look_round(world @ World { scene, state, index, .. }: &World, lookers: &mut [Looker], finds: &mut Finds) {
    for looker in &*lookers {
        index.acquaintances.prefetch(looker.person);
        index.prefetch(looker.person);
        prefetch(&state.walkers[looker.row as usize].gaze);
        prefetch(&state.walkers[looker.row as usize].motion.at);
    }
    lookers.iter().for_each(|looker| prefetch(index.acquaintances.of(looker.person)));
    let mut in_range = std::mem::take(&mut finds.in_range);
    lookers.iter_mut().for_each(|looker| look_for_known(state, index, looker, &mut in_range));
    for &(_, person, _) in &in_range {
        prefetch(&scene.members()[person as usize].crowd);
        prefetch(&state.people[person as usize].driven);
        prefetch(&state.memories[person as usize].played);
    }
    in_range.retain(|&(row, _, other)| {
        index.spot(other).is_some_and(|spot| state.walkers[row as usize].has_in_view(spot.at))
    });
    for &(row, person, other) in &in_range {
        prefetch(&state.walkers[row as usize]);
        index.walker(state, other).into_iter().for_each(prefetch);
        prefetch(&state.memories[person as usize].played[..]);
    }
    in_range.drain(..).for_each(|(row, _, other)| make_out(world, &state.walkers[row as usize], other, finds));
    finds.in_range = in_range;
}

/// Lists the acquaintances who are in range, and sets the next look by the nearest.
#[inline]
fn look_for_known(state: &State, index: &Index, looker: &mut Looker, in_range: &mut Vec<(u32, u32, u32)>) {
    let (mut nearest, mut longest, me) = (f32::MAX, BETWEEN_LOOKS.1, index.spot(looker.person).unwrap_or_default());
    for known in index.acquaintances.of(looker.person).chunks(u64::BITS as usize) {
        let (mut near, mut elsewhere) = (0, 0);
        for other in known.iter().rev() {
            let (squared, may_come) = index.range(me, other.person);
            nearest = if squared < nearest { squared } else { nearest };
            near = near << 1 | u64::from(squared <= RECOGNISED_WITHIN * RECOGNISED_WITHIN);
            elsewhere = elsewhere << 1 | u64::from(may_come);
        }
        in_range.extend(set_bits(near).map(|at| (looker.row, looker.person, known[at].person)));
        for at in set_bits(elsewhere) {
            if let record @ Person { left: None, .. } = &state.people[known[at].person as usize] {
                longest = longest.min(record.entry.saturating_sub(state.tick).max(EXPECTING));
            }
        }
    }
    let wait = ((nearest.sqrt() - RECOGNISED_WITHIN) / CLOSING) as Tick;
    looker.next = state.tick + wait.clamp(BETWEEN_LOOKS.0, longest);
}

fn make_out(world @ World { scene, state, index, .. }: &World, me: &Walker, other: u32, finds: &mut Finds) {
    if !scene.cast.group_of(me.person).contains(&other)
        && let Some(other) = index.walker(state, other)
        && may_respond(world, me.person, other.person, finds)
        && index.routing.clear_between(scene, me.spot(), other.motion.at)
        && !index.is_hidden(scene, state, me, other)
    {
        finds.signals.push(Signal::quiet(scene.library.words.acquaintance, Sense::Attention { to: me.person }, other));
    }
}

/// Most sightings start nothing, and are dropped here, in parallel, unless a host wants to know why they did not.
fn may_respond(world: &World, person: u32, other: u32, Finds { roles, registers, .. }: &mut Finds) -> bool {
    roles.iter().map(|&role| &world.scene.library.roles[role]).any(|role| {
        world.state.may_play(&world.scene, person, role, Value::Person(other))
            && (world.refusals.is_some() || world.suits(role, person, other, registers))
    })
}
