//! Waiting one's turn. Two files that meet in a door, or an arch at a gate, would hold for ever if everyone pressed on.
//!
//! Of two people who block each other, the one who has queued for less long stands and lets themselves be moved aside.
//! Those behind someone who waits, wait too. The order is the same for everyone, so someone always gets through.

use passerby_action::Tick;
use passerby_space::Vec2;
use passerby_space::walking::{Around, Squad};
use serde::{Deserialize, Serialize};

use super::walk::Context;
use super::{Course, Index, State, Walker};
use crate::random::mix;

/// Someone is held up below this share of the speed that they want.
pub(super) const HELD_UP: f32 = 0.4;
/// Someone held up who has not gained a metre in the first number of ticks is in a queue for the second.
const IN_A_QUEUE: (Tick, Tick) = (30, 50);
/// Metres a second of progress under which someone is at a standstill, and the share of it that each tick renews.
const STANDSTILL: f32 = 0.07;
const RECENT: f32 = 0.1;
/// Those who joined queues within the same stretch of this many ticks go in order of goal, so that a stream goes as one.
const ONE_TURN: Tick = 300;
/// Ticks for which someone waits after they last had cause, pauses for someone of their own stream, and between looks round for one.
const WAIT: Tick = 20;
const PAUSE: Tick = 8;
const LOOK_EVERY: Tick = 2;
/// Someone is in the way within these metres, and within the angle with this cosine of where one wants to go.
const IN_THE_WAY: (f32, f32) = (0.75, 0.4);

/// Ticks without a metre gained after which someone presses on: past those who stand, and past those who wait.
const PRESS_AFTER: (Tick, Tick) = (30, 80);
/// Those within these metres then seem this many times as far off.
const PRESSING: (f32, f32) = (1.3, 1.8);

/// The lower goes first.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd, Serialize, Deserialize)]
struct Turn {
    stretch: u16,
    stream: u16,
    person: u32,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Queueing {
    since: Tick,
    until: Tick,
    waits_until: Tick,
    /// The turn of whoever they wait for, in the end. Only those whose own is later wait behind them.
    waits_for: Turn,
    /// The way that they want to go, which their stance shows; zero if they have nowhere to go.
    aim: Vec2,
    /// Their recent speed along it.
    progress: f32,
}

impl Queueing {
    #[inline]
    pub fn is_on(&self, now: Tick) -> bool {
        now < self.until
    }

    #[inline]
    pub fn aim(&self) -> Vec2 {
        self.aim
    }

    /// Ticks since they joined the queue that they are in.
    pub fn age(&self, now: Tick) -> Tick {
        now - self.since
    }

    #[inline]
    pub fn waits(&self, now: Tick) -> bool {
        now < self.waits_until
    }

    /// For someone at a shut door.
    pub fn wait(&mut self, now: Tick) {
        (self.waits_until, self.waits_for) = (now + WAIT, Turn::default());
    }

    /// Takes in a step. `lingered` is the ticks in which they have not gained a metre.
    #[inline]
    pub fn note_step(&mut self, aim: Vec2, speed: f32, held_up: bool, lingered: Tick, now: Tick) {
        // The offset keeps a decaying mean from becoming subnormal, which is slow.
        (self.aim, self.progress) = (aim, self.progress + (speed + 1e-9 - self.progress) * RECENT);
        if lingered >= IN_A_QUEUE.0 && held_up {
            self.stay_in(now);
        }
    }

    fn stay_in(&mut self, now: Tick) {
        if !self.is_on(now) {
            self.since = now;
        }
        self.until = now + IN_A_QUEUE.1;
    }
}

impl Turn {
    const LAST: Self = Self { stretch: u16::MAX, stream: u16::MAX, person: u32::MAX };

    fn of(walker: &Walker, now: Tick) -> Self {
        let stretch = if walker.queueing.is_on(now) { walker.queueing.since } else { now } / ONE_TURN;
        let stream = place_of(walker).map_or(0, |place| mix(u64::from(place) ^ u64::from(stretch) << 32));
        Self { stretch: stretch as u16, stream: stream as u16, person: walker.person }
    }
}

fn place_of(walker: &Walker) -> Option<u32> {
    if let Course::Place { place, .. } = walker.body.course { Some(place) } else { None }
}

/// Someone who has long got nowhere walks right up to those who stand there, or who wait for them. At the usual distance
/// a row of seats, or a few who wait in a cup, would turn them back for ever.
#[inline(always)]
pub(super) fn press_on(walker: &Walker, squad: &mut Squad, member: usize, Context { state, index, .. }: Context) {
    if state.tick - walker.lingering_since >= PRESS_AFTER.0 && !walker.queueing.waits(state.tick) {
        press_past(walker, squad, member, state, index);
    }
}

#[inline(never)]
fn press_past(walker: &Walker, squad: &mut Squad, member: usize, state: &State, index: &Index) {
    let (now, me) = (state.tick, &walker.queueing);
    let lingered = now - walker.lingering_since;
    let waits_for_me = |they: &Queueing| lingered >= PRESS_AFTER.1 && they.waits(now) && they.aim.dot(me.aim) < 0.0;
    let (mut waiting, mut count) = ([0; 16], 0);
    for other in squad.around(member).neighbours_within(PRESSING.0).filter_map(|near| index.neighbour(state, &near)) {
        if count < waiting.len() && (!other.body.course.is_going() || waits_for_me(&other.queueing)) {
            (waiting[count], count) = (other.person, count + 1);
        }
    }
    if count > 0 {
        squad.keep_company(member, &waiting[..count], PRESSING.1);
    }
}

/// Has someone in a queue look at who is in their way.
#[inline(always)]
pub(super) fn take_turns(walker: &mut Walker, before: &Walker, around: Around, Context { state, index, .. }: Context) {
    if before.queueing.is_on(state.tick) && (state.tick + walker.person).is_multiple_of(LOOK_EVERY) {
        look_ahead(walker, before, around, state, index);
    }
}

#[inline(never)]
fn look_ahead(walker: &mut Walker, before: &Walker, around: Around, state: &State, index: &Index) {
    let (now, me) = (state.tick, before.queueing);
    let (stalled, mine, queueing) =
        (me.progress < STANDSTILL || me.waits(now), Turn::of(before, now), &mut walker.queueing);
    for near in around.neighbours_within(IN_THE_WAY.0).filter(|near| near.direction.dot(me.aim) > IN_THE_WAY.1) {
        let Some(other) = index.neighbour(state, &near) else { continue };
        let they = &other.queueing;
        if they.aim.dot(near.direction) < -IN_THE_WAY.1 && they.aim.dot(me.aim) < 0.0 {
            // Neither loses their turn while the one is pushing the other back.
            queueing.stay_in(now);
            let theirs = Turn::of(other, now);
            if place_of(other).is_some() && place_of(other) == place_of(before) {
                // They converge on one gate, which a moment's pause is enough for.
                if stalled && they.progress < STANDSTILL && theirs < mine && !me.waits(now) {
                    (queueing.waits_until, queueing.waits_for) = (now + PAUSE, Turn::LAST);
                }
            } else if stalled && theirs < mine {
                (queueing.waits_until, queueing.waits_for) = (now + WAIT, theirs);
            }
        } else if they.waits_until > queueing.waits_until && they.waits_for < mine && they.aim.dot(me.aim) > 0.0 {
            (queueing.waits_until, queueing.waits_for) = (they.waits_until, they.waits_for);
        }
    }
}
