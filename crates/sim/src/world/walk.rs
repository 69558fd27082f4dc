//! Moving every body by one tick. Each reads the rows of the last tick and writes only its own.

use fearless_simd::{Level, Simd, dispatch};

use passerby_space::lanes::{SQUAD, set_bits};
use passerby_space::route::{Footing, Ways};
use passerby_space::walking::{Intent, Outward, Setting, Squad, Steps, Views};
use passerby_space::{Vec2, prefetch};

use super::congestion::{HeldUp, LOOK_EVERY};
use super::crossing::Crossing;
use super::queueing::{HELD_UP, press_on, take_turns};
use super::report::{QUEUEING, STUCK_AFTER};
use super::steer::{Steering, Stride, steer, steer_plainly};
use super::turning::Turning;
use super::{Course, Focus, Index, State, Walker, World};
use crate::avoidance::Deliberations;

use crate::{NoteKind, Scene};

/// Fewer rows than this are not worth a thread.
const GRAIN: usize = 256;

/// What the stages of one row's step hand on.
#[derive(Clone, Copy, Default)]
struct Mover {
    footing: Footing,
    steering: Steering,
    /// The way that they look for neighbours in.
    direction: Vec2,
}

pub(super) struct Buffers {
    squad: Box<Squad>,
    ways: Ways,
    steps: Steps,
    views: Views,
    turning: Turning,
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
            ways: Ways::default(),
            steps: Steps::default(),
            views: Views::default(),
            turning: Turning::default(),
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

/// Each stage is done for a whole squad before the next, most of them in the lanes of vectors.
#[inline(always)]
fn walk_rows<S: Simd>(simd: S, context: Context, first_row: usize, moved: &mut [Walker], buffers: &mut Buffers) {
    let Context { scene, state, index, level, watched } = context;
    buffers.squad.start_at(&index.grid, first_row);
    for first in (0..moved.len()).step_by(SQUAD) {
        let (row, count) = (first_row + first, (moved.len() - first).min(SQUAD));
        let (before, (walkers, later)) = (&state.walkers[row..][..count], moved[first..].split_at_mut(count));
        steer_squad(simd, context, before, walkers, buffers);
        plan_steps(simd, context, row, walkers, later, buffers);

        let mut pondering = 0;
        for member in 0..count {
            if let Some(next) = state.walkers.get(row + SQUAD + member) {
                scene.ground.surface(next.surface).mesh.prefetch(next.triangle);
            }
            let (walker, before) = (&mut walkers[member], &before[member]);
            pondering |= u64::from(take_step(context, walker, before, member, buffers)) << member;
            take_stock(context, row + member, walker, before, member, buffers);
            if let Some(Focus::Person(other)) = walker.body.looking {
                index.prefetch(other);
            }
            buffers.turning.set(member, walker, buffers.movers[member].steering.aim, context);
        }
        buffers.turning.turn_bodies(simd);
        for (member, walker) in (0..SQUAD).zip(walkers) {
            buffers.turning.apply(member, walker, context);
        }

        let Buffers { squad, steps, views, movers, deliberations, .. } = buffers;
        views.survey(simd, squad, pondering);
        for member in set_bits(pondering) {
            let traits = &scene.library.traits;
            prefetch(&state.traits[before[member].person as usize * traits.all.len() + traits.haste]);
            let (goal, threats) = (movers[member].direction, steps.threats(member));
            deliberations.queue(first + member, goal, threats, squad.around(member), views.of(member));
            if deliberations.is_full() {
                deliberations.decide(scene, state, index, level, watched, first_row, moved);
            }
        }
    }
    buffers.deliberations.decide(scene, state, index, level, watched, first_row, moved);
}

/// Makes `walkers` copies of their rows `before`, and finds what each wants of this step.
#[inline(always)]
fn steer_squad<S: Simd>(
    simd: S,
    context: Context,
    before: &[Walker],
    walkers: &mut [Walker],
    Buffers { ways, movers, .. }: &mut Buffers,
) {
    let Context { scene, state, index, .. } = context;
    let mut strayed = 0;
    for (member, walker) in (0..SQUAD).zip(before) {
        let mesh = &scene.ground.surface(walker.surface).mesh;
        strayed |= u64::from(!mesh.still_holds(walker.triangle, walker.motion.at)) << member;
        movers[member].footing = Footing { triangle: walker.triangle, at: walker.motion.at };
        if let Course::Place { place, .. } = walker.body.course {
            index.routing.to_place(scene, place).prefetch(walker.surface, mesh, walker.triangle);
            if walker.queueing.is_on(state.tick) {
                index.routing.shortest(scene, place).prefetch(walker.surface, mesh, walker.triangle);
            }
        }
    }
    walkers.copy_from_slice(before);
    for member in set_bits(strayed) {
        let (walker, surface) = (&before[member], scene.ground.surface(before[member].surface));
        movers[member].footing = surface.mesh.follow(walker.triangle, walker.motion.at, &surface.walls);
    }
    for (member, walker) in (0..SQUAD).zip(before) {
        if let Course::Place { place, .. } = walker.body.course {
            let mesh = &scene.ground.surface(walker.surface).mesh;
            ways.ask(member, index.routing.to_place(scene, place), walker.surface, mesh, movers[member].footing);
        }
    }
    ways.blend(simd);
    for (member, walker) in (0..SQUAD).zip(walkers) {
        let Mover { footing, steering, direction } = &mut movers[member];
        (walker.last_velocity, walker.triangle) = (walker.motion.velocity, footing.triangle);
        if let Some(way) = ways.get(member)
            && steer_plainly(walker, *footing, way, context, steering)
        {
            *direction = way.direction;
            continue;
        }
        steer(walker, *footing, ways.get(member), context, steering);
        *direction = match steering.stride {
            Stride::Still => Vec2::ZERO,
            Stride::Walk(Intent { direction, .. }) => direction,
            Stride::Ride(velocity) => velocity.normalize_or_zero(),
        };
    }
}

/// Meanwhile it asks for the rows that follow, of which `later` are those to be written.
#[inline(always)]
fn plan_steps<S: Simd>(
    simd: S,
    context @ Context { scene, state, index, .. }: Context,
    first_row: usize,
    walkers: &[Walker],
    later: &[Walker],
    Buffers { squad, steps, movers, beyond, .. }: &mut Buffers,
) {
    squad.clear();
    let has_beyond = !scene.ground.joins.is_empty() || !index.outsiders.is_empty();
    beyond.clear();
    for (member, walker) in (0..SQUAD).zip(walkers) {
        if let Some(into) = later.get(member) {
            prefetch(&state.walkers[first_row + SQUAD + member]);
            prefetch(into);
        }
        if !matches!(movers[member].steering.stride, Stride::Still) {
            if has_beyond {
                index.collect_beyond(&scene.ground, state, walker, beyond);
            }
            let (walls, shut_doors) =
                (&scene.ground.surface(walker.surface).walls, index.routing.shut_doors(walker.surface));
            let (setting, crowd) = (Setting { walls, shut_doors, beyond }, (&index.grid, &index.bodies));
            squad.add(simd, crowd, setting, member, first_row + member, movers[member].direction);
        }
    }
    squad.measure(simd, &index.bodies);
    for (member, walker) in (0..SQUAD).zip(walkers) {
        let steering = &mut movers[member].steering;
        match steering.stride {
            Stride::Still => {}
            Stride::Ride(velocity) => steps.carry(member, velocity),
            Stride::Walk(mut intent) => {
                let may_lean = steering.link.is_none() && !walker.queueing.is_on(state.tick);
                steering.wanted_speed *= index.parties.adjust(first_row + member, &mut intent, squad, member, may_lean);
                press_on(walker, squad, member, context);
                steps.intend(member, &walker.motion, &intent);
            }
        }
    }
    steps.plan(simd, &scene.walking, squad);
}

/// Returns whether they must decide anew how to avoid someone.
#[inline(always)]
fn take_step(
    context @ Context { state, index, .. }: Context,
    walker: &mut Walker,
    before: &Walker,
    member: usize,
    Buffers { squad, steps, movers, .. }: &Buffers,
) -> bool {
    let (Mover { steering, direction, .. }, mut ponders) = (&movers[member], false);
    match steering.stride {
        Stride::Still => (walker.motion.velocity, walker.motion.urge) = (Vec2::ZERO, Vec2::ZERO),
        Stride::Ride(_) => steps.take(member, &mut walker.motion),
        Stride::Walk(_) => {
            let (around, [threat, _]) = (squad.around(member), steps.threats(member));
            steps.take(member, &mut walker.motion);
            ponders = walker.avoids && walker.avoiding.must_reconsider(threat, around, state.tick);
            take_turns(walker, before, around, context);
        }
    }
    walker.striding = *direction != Vec2::ZERO;

    // Nobody is pushed on to closed ground. A shorter step never breaks the guard's guarantee.
    if !index.routing.no_hazard_between(before.spot(), walker.motion.at) {
        (walker.motion.at, walker.motion.velocity) = (before.motion.at, Vec2::ZERO);
    }
    ponders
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
