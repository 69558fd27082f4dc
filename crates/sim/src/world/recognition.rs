//! Picking out acquaintances. Someone looks at where those they know are, and not at everyone near them, and looks
//! again only when one could have come into range.

use passerby_action::{Tick, Value};
use passerby_space::Spot;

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

/// A row that looks round in this tick, and when it next will.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Looker {
    pub row: u32,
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
        let mut near = self.grid.rows_near(middle, line.abs().max_element() / 2.0 + half_width).flatten();
        near.any(|row| {
            let between = &state.walkers[row];
            let offset = between.motion.at - start;
            line.perp_dot(offset).abs() < half_width * length
                && (0.0..length * length).contains(&line.dot(offset))
                && ![from.person, other.person].contains(&between.person)
                && between.body.posture == scene.library.standing
        })
    }
}

impl World {
    /// Adds a signal for each acquaintance whom someone makes out.
    pub(super) fn recognise(&mut self) {
        let mut lookers = std::mem::take(&mut self.index.lookers);
        let (scene, state, index) = (&*self.scene, &self.state, &self.index);
        self.workers.share(&mut lookers, GRAIN, &mut self.recognised, |_, lookers, signals| {
            for looker in lookers {
                looker.next =
                    state.tick + look_round(scene, state, index, &state.walkers[looker.row as usize], signals);
            }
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

/// Returns the ticks until the next look.
fn look_round(scene: &Scene, state: &State, index: &Index, me: &Walker, signals: &mut Vec<Signal>) -> Tick {
    let (mut nearest, mut longest, kind) = (f32::MAX, BETWEEN_LOOKS.1, scene.library.words.acquaintance);
    for known in index.acquaintances.of(me.person) {
        let Some(other) = index.walker(state, known.person).filter(|other| other.surface == me.surface) else {
            let record = &state.people[known.person as usize];
            if record.left.is_none() {
                longest = longest.min(record.entry.saturating_sub(state.tick).max(EXPECTING));
            }
            continue;
        };
        let squared = other.motion.at.distance_squared(me.motion.at);
        nearest = nearest.min(squared);
        if squared <= RECOGNISED_WITHIN * RECOGNISED_WITHIN
            && me.has_in_view(other.motion.at)
            && !scene.cast.group_of(me.person).contains(&other.person)
            && may_respond(scene, state, me.person, other.person)
            && index.routing.clear_between(scene, me.spot(), other.motion.at)
            && !index.is_hidden(scene, state, me, other)
        {
            signals.push(Signal::quiet(kind, Sense::Attention { to: me.person }, other));
        }
    }
    (((nearest.sqrt() - RECOGNISED_WITHIN) / CLOSING) as Tick).clamp(BETWEEN_LOOKS.0, longest)
}

fn may_respond(scene: &Scene, state: &State, person: u32, other: u32) -> bool {
    let mut roles = scene.library.roles_noticing(scene.library.words.acquaintance);
    roles.any(|role| state.may_play(scene, person, role, Value::Person(other)))
}
