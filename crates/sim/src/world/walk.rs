//! Moving every body by one tick. Each reads the rows of the last tick and writes only its own.

use fearless_simd::{Level, Simd, dispatch};

use passerby_space::route::Footing;
use passerby_space::walking::{Outward, SQUAD, Setting, Squad, Steps, carry};
use passerby_space::{Vec2, prefetch, turn_towards};

use super::congestion::{HeldUp, LOOK_EVERY};
use super::crossing::Crossing;
use super::queueing::{HELD_UP, press_on, take_turns};
use super::report::{QUEUEING, STUCK_AFTER};
use super::steer::{Steering, Stride, find_footing, steer};
use super::{Course, Focus, Index, State, Walker, World};
use crate::avoidance::Deliberations;

use crate::{NoteKind, Scene};

/// Fewer rows than this are not worth a thread.
const GRAIN: usize = 256;
/// Metres a second: a body faces between its velocity and this much of where it wants to go, so that someone who is
/// jostled steps aside without spinning.
const INTENT_IN_FACING: f32 = 0.6;
/// The share of the way to its aim that a body turns in a tick.
const TURN_EASE: f32 = 0.5;
// The cosine and sine of: the most that a body turns in a tick (24°), that the eyes do (35°), and that the gaze can
// differ from the body (100°).
const BODY_TURN: Vec2 = Vec2::new(0.913_545_5, 0.406_736_64);
const GAZE_TURN: Vec2 = Vec2::new(0.819_152, 0.573_576_45);
const NECK: Vec2 = Vec2::new(-0.173_648_18, 0.984_807_7);

/// What the stages of one row's step hand on.
#[derive(Clone, Copy, Default)]
struct Mover {
    footing: Footing,
    steering: Steering,
    /// The way that they look for neighbours in.
    direction: Vec2,
    /// Their number in the squad, unless they are still.
    member: usize,
}

pub(super) struct Buffers {
    squad: Box<Squad>,
    steps: Steps,
    movers: [Mover; SQUAD],
    deliberations: Deliberations,
    beyond: Vec<Outward>,
    newly_stuck: Vec<usize>,
    held_up: Vec<HeldUp>,
    pub crossings: Vec<Crossing>,
}

impl Buffers {
    pub fn new(scene: &Scene) -> Self {
        Self {
            squad: Box::default(),
            steps: Steps::default(),
            movers: Default::default(),
            deliberations: Deliberations::new(scene),
            beyond: Vec::new(),
            newly_stuck: Vec::new(),
            held_up: Vec::new(),
            crossings: Vec::new(),
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Context<'a> {
    pub scene: &'a Scene,
    pub state: &'a State,
    pub index: &'a Index,
    level: Level,
    /// `None` if no journal is kept.
    watched: Option<&'a [u32]>,
}

impl World {
    pub(super) fn walk(&mut self) {
        let Self { scene, state, index, moved, .. } = self;
        moved.truncate(state.walkers.len());
        moved.extend_from_slice(&state.walkers[moved.len()..]);
        let watched = self.options.journal.then_some(&self.options.watched[..]);
        let context = Context { scene, state, index, level: self.simd, watched };
        self.workers.share(moved, GRAIN, &mut self.walking, |first_row, moved, buffers| {
            dispatch!(context.level, simd => walk_rows(simd, context, first_row, moved, buffers));
        });

        self.state.tally.person_steps += self.state.walkers.len() as u64;
        for part in 0..self.walking.len() {
            self.walking[part].deliberations.hand_over(&mut self.state.tally, &mut self.journal);
            for row in std::mem::take(&mut self.walking[part].newly_stuck) {
                let walker = &self.state.walkers[row];
                let reason = self.why_stuck(walker);
                if reason != QUEUEING {
                    self.note(walker.person, NoteKind::Stuck { reason });
                }
            }
        }
        if self.state.tick.is_multiple_of(LOOK_EVERY) {
            self.state.congestion.sense(self.walking.iter_mut().flat_map(|buffers| buffers.held_up.drain(..)));
        }
    }
}

/// Each stage is done for several rows before the next, so that the processor can overlap them, and has asked for the
/// memory that the next will need.
#[inline(always)]
fn walk_rows<S: Simd>(simd: S, context: Context, first_row: usize, moved: &mut [Walker], buffers: &mut Buffers) {
    let Context { scene, state, index, level, watched } = context;
    let before = &state.walkers[first_row..][..moved.len()];
    buffers.squad.start_at(&index.grid, first_row);
    for first in (0..moved.len()).step_by(SQUAD) {
        let end = moved.len().min(first + SQUAD);
        for offset in first..end {
            if let (Some(later), Some(into)) = (before.get(offset + 2 * SQUAD), moved.get(offset + SQUAD)) {
                let next = &before[offset + SQUAD];
                prefetch(later);
                prefetch(into);
                scene.ground.surface(next.surface).mesh.prefetch(next.triangle);
            }
            let walker = &mut moved[offset];
            *walker = before[offset];
            walker.last_velocity = before[offset].motion.velocity;
            buffers.movers[offset - first].footing = find_footing(&before[offset], context);
        }
        for (walker, mover) in moved[first..end].iter_mut().zip(&mut buffers.movers) {
            walker.triangle = mover.footing.triangle;
            mover.steering = steer(walker, mover.footing, context);
        }

        let mut next = first;
        while next < end {
            let taken = plan_steps(simd, context, first_row + next, &moved[next..end], next - first, buffers);
            for offset in next..next + taken {
                let (row, walker) = (first_row + offset, &mut moved[offset]);
                take_step(simd, context, offset, walker, &before[offset], offset - first, buffers);
                take_stock(context, row, walker, &before[offset], offset - first, buffers);
                if buffers.deliberations.is_full() {
                    buffers.deliberations.decide(scene, state, index, level, watched, first_row, moved);
                }
            }
            next += taken;
        }
        for (walker, mover) in moved[first..end].iter_mut().zip(&buffers.movers) {
            turn(walker, mover.steering.aim, context);
        }
    }
    buffers.deliberations.decide(scene, state, index, level, watched, first_row, moved);
}

/// Fills the squad from `walkers`, and returns how many of them it has taken.
#[inline(always)]
fn plan_steps<S: Simd>(
    simd: S,
    context @ Context { scene, state, index, .. }: Context,
    first_row: usize,
    walkers: &[Walker],
    first_mover: usize,
    Buffers { squad, steps, movers, beyond, .. }: &mut Buffers,
) -> usize {
    let (movers, mut taken) = (&mut movers[first_mover..], 0);
    squad.clear();
    while taken < walkers.len() && !squad.is_full() {
        let (walker, mover) = (&walkers[taken], &mut movers[taken]);
        mover.direction = match mover.steering.stride {
            Stride::Still => Vec2::ZERO,
            Stride::Walk(intent) => intent.direction,
            Stride::Ride(velocity) => velocity.normalize_or_zero(),
        };
        if !matches!(mover.steering.stride, Stride::Still) {
            index.collect_beyond(&scene.ground, state, walker, beyond);
            let (walls, shut_doors) =
                (&scene.ground.surface(walker.surface).walls, index.routing.shut_doors(walker.surface));
            let setting = Setting { walls, shut_doors, beyond };
            mover.member = squad.add(simd, &index.grid, &index.bodies, setting, first_row + taken, mover.direction);
        }
        taken += 1;
    }
    squad.measure(simd, &index.bodies);
    for ((walker, Mover { steering, member, .. }), row) in walkers[..taken].iter().zip(movers).zip(first_row..) {
        if let Stride::Walk(mut intent) = steering.stride {
            let may_lean = steering.link.is_none() && !walker.queueing.is_on(state.tick);
            steering.wanted_speed *= index.parties.adjust(row, &mut intent, squad, *member, may_lean);
            press_on(walker, squad, *member, context);
            steps.intend(*member, &walker.motion, &intent);
        }
    }
    steps.plan(simd, &scene.walking, squad);
    taken
}

#[inline(always)]
fn take_step<S: Simd>(
    simd: S,
    context @ Context { scene, state, index, .. }: Context,
    offset: usize,
    walker: &mut Walker,
    before: &Walker,
    mover: usize,
    Buffers { squad, steps, movers, deliberations, .. }: &mut Buffers,
) {
    let Mover { ref steering, direction, member, .. } = movers[mover];
    let around = squad.around(member);
    match steering.stride {
        Stride::Still => (walker.motion.velocity, walker.motion.urge) = (Vec2::ZERO, Vec2::ZERO),
        Stride::Ride(velocity) => carry(simd, &mut walker.motion, velocity, around),
        Stride::Walk(_) => {
            steps.take(simd, member, around, &mut walker.motion);
            let threat = around.worst_threat(simd, usize::MAX);
            if walker.avoids && walker.avoiding.must_reconsider(threat, around, state.tick) {
                let traits = &scene.library.traits;
                prefetch(&state.traits[walker.person as usize * traits.all.len() + traits.haste]);
                deliberations.queue(simd, offset, direction, threat, around, index);
            }
            take_turns(walker, before, around, context);
        }
    }
    walker.striding = direction != Vec2::ZERO;

    // Nobody is pushed on to closed ground. A shorter step never breaks the guard's guarantee.
    if !index.routing.no_hazard_between(before.spot(), walker.motion.at) {
        (walker.motion.at, walker.motion.velocity) = (before.motion.at, Vec2::ZERO);
    }
}

/// Notes what a step has come to: arriving, crossing, or getting nowhere.
#[inline(always)]
fn take_stock(
    Context { scene, state, .. }: Context,
    row: usize,
    walker: &mut Walker,
    before: &Walker,
    mover: usize,
    Buffers { movers, newly_stuck, held_up, crossings, .. }: &mut Buffers,
) {
    let (now, Steering { link, aim, wanted_speed, .. }) = (state.tick, movers[mover].steering);
    if let Some(link) = link {
        crossings.push(Crossing { row, link });
    }
    if let Course::Place { place, .. } = walker.body.course
        && let place = &scene.places()[place as usize]
        && place.level == walker.surface
        && place.route.region.area().entered_by(before.motion.at, walker.motion.at)
    {
        walker.arrive(now);
    }
    let lingered = walker.linger(wanted_speed > 0.0, now);
    if lingered == STUCK_AFTER {
        newly_stuck.push(row);
    }
    let speed = walker.motion.velocity.dot(aim);
    let is_held_up = (wanted_speed > 0.0) & (speed < HELD_UP * wanted_speed);
    walker.queueing.note_step(aim, speed, is_held_up, lingered, now);
    if now.is_multiple_of(LOOK_EVERY) && is_held_up {
        held_up.push(HeldUp::one(walker.spot(), speed, wanted_speed));
    }
}

/// Turns the body and the gaze, each no faster than a person can.
#[inline(always)]
fn turn(walker: &mut Walker, direction: Vec2, Context { state, index, .. }: Context) {
    let (at, velocity, facing) = (walker.motion.at, walker.motion.velocity, walker.facing);
    let towards = |focus: Focus| match focus {
        Focus::Point(point) => (point - at).try_normalize(),
        Focus::Person(person) => index
            .walker(state, person)
            .filter(|other| other.surface == walker.surface)
            .and_then(|other| (other.motion.at - at).try_normalize()),
    };
    let aim = match walker.body.course {
        Course::Stand { facing } => facing.and_then(towards),
        _ if direction == Vec2::ZERO => None,
        _ if !walker.striding || velocity.dot(direction) < 0.0 && velocity.length() < INTENT_IN_FACING => {
            Some(direction)
        }
        _ => (velocity + direction * INTENT_IN_FACING).try_normalize(),
    };
    if let Some(aim) = aim {
        walker.facing = turn_towards(facing, facing.lerp(aim, TURN_EASE).normalize_or(facing.perp()), BODY_TURN);
    }

    // A sudden stimulus comes before whatever they meant to look at; with neither, they look where they are going.
    let startled = state.tick < walker.startled_until && walker.body.course != Course::Fixed;
    let focus = if startled { Some(Focus::Person(walker.startled_by)) } else { walker.body.looking };
    walker.gaze = match focus.and_then(towards) {
        None if walker.gaze == facing => walker.facing,
        None => turn_towards(walker.gaze, walker.facing, GAZE_TURN),
        Some(aim) => {
            // The head comes round through the front, never the back.
            let aim = turn_towards(walker.facing, aim, NECK);
            let via_front = walker.gaze.dot(walker.facing) + aim.dot(walker.facing) < 0.0 && walker.gaze.dot(aim) < 0.0;
            turn_towards(walker.gaze, if via_front { walker.facing } else { aim }, GAZE_TURN)
        }
    };
}
