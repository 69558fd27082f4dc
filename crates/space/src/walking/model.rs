//! A step for each member of a squad.

use fearless_simd::f32x16;
use fearless_simd::prelude::*;
use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::guard::guard;
use super::lanes::{Numbers, Pairs, Vectors};
use super::pressure::Pressure;
use super::{Around, Parameters, SQUAD, Squad, TICK, TOP_SPEED, WALL_GAP};

/// Someone standing stays put under a weaker urge than this, and so comes to a full stop.
const STANDING_STILL: f32 = 0.12;
/// Metres a second at most for someone who is turned back, who would otherwise bounce to and fro.
const BACKING: f32 = 0.5;
const MOST_SIDESTEP: f32 = 1.5;
/// Up to this weight of people coming straight on, each is dodged singly. Beyond it they are a stream to keep right of.
const FEW_ONCOMING: f32 = 0.5;
/// At this threat a change of pace applies in full.
const FULL_THREAT: f32 = 0.5;
// Between these densities ahead, a chosen side and pace give way to reflex. Stopping or crossing over in a crush
// breaks up the lanes that keep counterflow moving.
const ROOM_TO_CHOOSE: f32 = 2.5;
const CRUSH: f32 = 5.0;

/// People a square metre below which a crowd is no queue.
const MOVING_QUEUE: f32 = 2.0;

/// Metres of width under which a crowd queues, and does not push; and the least share of its flow that this leaves.
const WIDE_PASSAGE: f32 = 3.0;
const LEAST_QUEUE_FLOW: f32 = 0.4;

/// People a square metre coming the other way, beyond which more of them slow nobody further.
const STREAM: f32 = 0.4;
/// People a square metre above a moving queue's, beyond which opposed streams wedge no tighter.
const WEDGED: f32 = 1.5;

/// Metres a second from which someone alone keeps off the walls in full.
const WARY: f32 = 0.6;

/// A body's state of motion.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Motion {
    pub at: Vec2,
    pub velocity: Vec2,
    /// The smoothed direction that it strives in, at most 1 long.
    pub urge: Vec2,
}

/// What a mind has chosen to do about one neighbour.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Dodge {
    pub other: u32,
    /// Positive to the left; 1 is an ordinary sidestep and 0 is none. `None` leaves it to reflex.
    pub side: Option<f32>,
    /// The factor on speed.
    pub pace: f32,
}

impl Dodge {
    pub const NONE: Self = Self { other: u32::MAX, side: None, pace: 1.0 };
}

/// What a person wants of this step.
#[derive(Clone, Copy, Debug)]
pub struct Intent {
    /// A unit vector, or zero to stand.
    pub direction: Vec2,
    /// Free speed, in metres a second.
    pub speed: f32,
    /// Metres to where they will stop. Nobody beyond is dodged.
    pub stop_in: f32,
    pub dodge: Dodge,
}

impl Default for Intent {
    /// Standing still.
    fn default() -> Self {
        Self { direction: Vec2::ZERO, speed: 0.0, stop_in: 0.0, dodge: Dodge::NONE }
    }
}

/// The nearest wall on one side of each member.
#[derive(Clone, Copy, Debug, Default)]
struct Wall {
    direction: Pairs,
    distance: Numbers,
}

/// The steps of a squad's members. Sums over neighbours have a neighbour in each lane, and the rest a member in each.
#[derive(Clone, Debug, Default)]
pub struct Steps {
    intents: [Intent; SQUAD],
    // The intents and the motions again, as columns.
    ahead: Pairs,
    free_speed: Numbers,
    stop_in: Numbers,
    pace: Numbers,
    velocity: Pairs,
    urge: Pairs,
    /// Left and right.
    walls: [Wall; 2],
    pressure: Pressure,
    /// What each would go by, if the guard allows.
    stride: Pairs,
    /// A bit for each who stays put.
    still: u64,
}

impl Steps {
    #[inline(always)]
    pub fn intend(&mut self, member: usize, motion: &Motion, intent: &Intent) {
        self.intents[member] = *intent;
        self.ahead.set(member, intent.direction);
        (self.free_speed.0[member], self.stop_in.0[member]) = (intent.speed, intent.stop_in);
        self.pace.0[member] = intent.dodge.pace;
        self.velocity.set(member, motion.velocity);
        self.urge.set(member, motion.urge);
    }

    /// Works out the step of every member, from what each was last given to [`intend`](Self::intend).
    #[inline(always)]
    pub fn plan<S: Simd>(&mut self, simd: S, model: &Parameters, squad: &mut Squad) {
        let (members, speed) = (0..squad.len.min(SQUAD), self.velocity.load(simd).length());
        let speeds = Numbers::of(speed);
        for member in members.clone() {
            let intent = &self.intents[member];
            let beside = squad.around(member).walls_beside(intent.direction);
            for (wall, (direction, distance)) in self.walls.iter_mut().zip(beside) {
                wall.direction.set(member, direction);
                wall.distance.0[member] = distance;
            }
            self.pressure.feel(simd, model, squad, member, intent, speeds.0[member]);
        }

        let (ahead, free_speed, pressure) = (self.ahead.load(simd), self.free_speed.load(simd), &self.pressure);
        let (one, presence) = (f32x16::splat(simd, 1.0), pressure.presence.load(simd));
        let area = self.area_in_view(simd, model);
        let (density, opposing) = (presence / area, pressure.opposing.load(simd) / area);
        let freedom = share((-density + CRUSH - opposing) / (CRUSH - ROOM_TO_CHOOSE));
        let sidestep = (pressure.sidestep.load(simd) + pressure.by_choice.load(simd) * freedom) * model.sidestep;
        let sidestep = sidestep.max(-MOST_SIDESTEP).min(MOST_SIDESTEP)
            - share(pressure.against.load(simd) - FEW_ONCOMING) * model.keep_right;
        let repulsion = pressure.push.load(simd) * -model.repulsion;

        // Someone alone who has all but stopped is let near the walls, or the jambs of a narrow door could keep them out.
        let wariness = repulsion.is_zero().select((speed / WARY).min(1.0), one);
        let wanted = ahead + repulsion + ahead.perp() * (sidestep + self.push_from_walls(simd, model) * wariness);
        let (wanted, urge) = (wanted / wanted.length().max(1.0), self.urge.load(simd));
        let urge = urge + (wanted - urge) * (TICK / model.steering_lag);
        let strength = urge.length();
        let still = strength.simd_lt(ahead.is_zero().select(one * STANDING_STILL, one * 1e-4));
        // Left to decay, the urge would become subnormal, which is slow.
        self.urge = Pairs::of(urge.zero_where(still & wanted.dot(wanted).simd_lt(1e-6)));
        self.still = still.to_bitmask();

        let direction = urge / still.select(one, strength);
        let crowded = free_speed * self.crowding(simd, model, density, opposing);
        let onward = pressure.onward.load(simd) / presence.max(1e-3);
        let drawn_on = crowded + (onward.min(free_speed) - crowded).max(0.0) * model.following;
        let pace = (self.pace.load(simd) - 1.0) * (pressure.dodged.load(simd) / FULL_THREAT).min(1.0) * freedom + 1.0;
        let unhindered = drawn_on * pace * (strength * model.keenness).min(1.0);
        let fastest = direction.dot(ahead).simd_lt(0.0).select(one * BACKING, one * TOP_SPEED);

        let (directions, mut headway) = (Pairs::of(direction), Numbers::default());
        for member in members {
            headway.0[member] = headway_speed(simd, model, squad.around(member), directions.get(member));
        }
        let limit = unhindered.min(headway.load(simd).max(model.creep)).min(fastest);
        let speed = limit.min(speed + (limit - speed) * (TICK / model.acceleration_lag));
        self.stride = Pairs::of(direction * (speed * TICK));
    }

    /// Moves a member's body by the step that was planned.
    #[inline(always)]
    pub fn take<S: Simd>(&self, simd: S, member: usize, around: Around, motion: &mut Motion) {
        motion.urge = self.urge.get(member);
        if self.still >> member & 1 == 1 {
            motion.velocity = Vec2::ZERO;
        } else {
            let stride = guard(simd, around, self.stride.get(member));
            motion.at += stride;
            motion.velocity = stride / TICK;
        }
    }

    /// What the weights of those ahead add up to at one person a square metre: a third of the range squared, less what
    /// lies behind the walls on either side.
    #[inline(always)]
    fn area_in_view<S: Simd>(&self, simd: S, model: &Parameters) -> f32x16<S> {
        let (one, mut hidden) = (f32x16::splat(simd, 1.0), f32x16::splat(simd, 0.0));
        for wall in &self.walls {
            let share = (one - wall.distance.load(simd) * (1.0 / model.density_range)).max(0.0);
            hidden += share * share * share / 2.0;
        }
        (one - hidden * model.confinement) * (model.density_range * model.density_range / 3.0)
    }

    /// The push to the left that keeps someone off the walls. It fades as they arrive, since their goal may be beside one.
    #[inline(always)]
    fn push_from_walls<S: Simd>(&self, simd: S, model: &Parameters) -> f32x16<S> {
        let mut push = f32x16::splat(simd, 0.0);
        for wall in &self.walls {
            let closeness = (-((wall.distance.load(simd) - WALL_GAP) / model.wall_range) + 1.0).max(0.0);
            push += closeness * closeness * wall.direction.load(simd).perp_dot(self.ahead.load(simd));
        }
        push * model.wall_push * self.stop_in.load(simd).min(1.0)
    }

    /// The share of free speed that is left. It falls with the density ahead, of which `opposing` comes the other way,
    /// until the flow is that of a queue. That is the same at any density, unless a stream opposes it.
    #[inline(always)]
    fn crowding<S: Simd>(&self, simd: S, model: &Parameters, density: f32x16<S>, opposing: f32x16<S>) -> f32x16<S> {
        let (one, [left, right]) = (f32x16::splat(simd, 1.0), &self.walls);
        let (ratio, queueing) = (density / model.half_speed_density, density / model.queue_density);
        let (opposing, queueing) = (opposing.min(STREAM), queueing * queueing);
        let walking = one / (one + ratio * ratio + queueing * queueing + opposing * model.oncoming * opposing);
        let narrowness = (one - (left.distance.load(simd) + right.distance.load(simd)) * (1.0 / WIDE_PASSAGE)).max(0.0);
        let sides: Vectors<S> = left.direction.load(simd) + right.direction.load(simd);
        let friction = share(sides.dot(self.ahead.load(simd))) * model.giving_way
            + (density - MOVING_QUEUE).max(0.0).min(WEDGED) * model.wedging;
        let lost = narrowness * model.orderliness + friction * opposing * (1.0 / STREAM);
        walking.max((one - lost).max(LEAST_QUEUE_FLOW) * model.queue_flow / density.max(MOVING_QUEUE))
    }
}

#[inline(always)]
fn share<S: Simd>(lanes: f32x16<S>) -> f32x16<S> {
    lanes.max(0.0).min(1.0)
}

/// Moves a body with the ground that it stands on, as far as there is room.
#[inline(always)]
pub fn carry<S: Simd>(simd: S, motion: &mut Motion, velocity: Vec2, around: Around) {
    let stride = guard(simd, around, velocity * TICK);
    *motion = Motion { at: motion.at + stride, velocity: stride / TICK, urge: velocity.normalize_or_zero() };
}

/// The greatest speed along `direction` that keeps the time gap to everyone in the way.
#[inline(always)]
fn headway_speed<S: Simd>(simd: S, model: &Parameters, around: Around, direction: Vec2) -> f32 {
    let (squad, mut limit) = (around.squad, f32x16::splat(simd, TOP_SPEED));
    for at in around.vectors() {
        let (x, y, distance) = (squad.x.load(simd, at), squad.y.load(simd, at), squad.seen_at.load(simd, at));
        let offset = (y * direction.x - x * direction.y) * distance * (1.0 / model.in_the_way);
        let overlap = -(offset * offset) + 1.0;
        let in_the_way = (x * direction.x + y * direction.y).simd_gt(0.0) & overlap.simd_gt(0.0);
        limit =
            in_the_way.select(limit.min((distance - model.standing_gap) / (overlap.max(1e-6) * model.time_gap)), limit);
    }
    limit.reduce_min()
}
