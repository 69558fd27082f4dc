//! A step for each member of a squad.

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, f32x16};
use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::guard::guard;
use super::pressure::{Feeling, Pressure};
use super::squad::Octet;
use super::{Parameters, Squad, TICK, TOP_SPEED, Threat, WALL_GAP};
use crate::lanes::{Numbers, Pairs, Vectors};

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

/// The steps of a squad's members, with a lane for each.
#[derive(Clone, Debug, Default)]
pub struct Steps {
    // The intents and the motions.
    ahead: Pairs,
    free_speed: Numbers,
    stop_in: Numbers,
    /// The bits of an id.
    dodging: Numbers,
    /// NaN leaves it to reflex.
    side: Numbers,
    pace: Numbers,
    velocity: Pairs,
    urge: Pairs,
    /// 1 for those who go with the ground, and else 0.
    rides: Numbers,
    /// Left and right.
    walls: [Wall; 2],
    pressure: Pressure,
    /// What each goes by.
    stride: Pairs,
}

impl Steps {
    #[inline(always)]
    pub fn intend(&mut self, member: usize, motion: &Motion, intent: &Intent) {
        self.ahead.set(member, intent.direction);
        (self.free_speed.0[member], self.stop_in.0[member]) = (intent.speed, intent.stop_in);
        let Dodge { other, side, pace } = intent.dodge;
        (self.dodging.0[member], self.side.0[member]) = (f32::from_bits(other), side.unwrap_or(f32::NAN));
        (self.pace.0[member], self.rides.0[member]) = (pace, 0.0);
        self.velocity.set(member, motion.velocity);
        self.urge.set(member, motion.urge);
    }

    /// Has a member move with the ground that they stand on, as far as there is room.
    pub fn carry(&mut self, member: usize, velocity: Vec2) {
        self.velocity.set(member, velocity);
        self.urge.set(member, velocity.normalize_or_zero());
        self.rides.0[member] = 1.0;
    }

    /// Works out the step of every member, from what each was last given to [`intend`](Self::intend) or
    /// [`carry`](Self::carry).
    #[inline(always)]
    pub fn plan<S: Simd>(&mut self, simd: S, model: &Parameters, squad: &mut Squad) {
        let speed = self.velocity.load(simd).length();
        let speeds = Numbers::of(speed);
        for (number, octet) in squad.octets.iter_mut().enumerate() {
            let me = Feeling {
                ahead: self.ahead.octet(simd, number),
                speed: speeds.octet(simd, number),
                stop_in: self.stop_in.octet(simd, number),
                dodging: self.dodging.octet(simd, number).to_bits(),
            };
            for (wall, &[x, y, distance]) in self.walls.iter_mut().zip(&octet.walls.beside(simd, me.ahead)) {
                wall.direction.set_octet(number, [x, y]);
                wall.distance.set_octet(number, distance);
            }
            self.pressure.feel(simd, model, octet, number, me);
            self.pressure.foresee(simd, model, octet, number, me);
        }

        let (ahead, free_speed, pressure) = (self.ahead.load(simd), self.free_speed.load(simd), &self.pressure);
        let (one, presence) = (f32x16::splat(simd, 1.0), pressure.presence.load(simd));
        let area = self.area_in_view(simd, model);
        let (density, opposing) = (presence / area, pressure.opposing.load(simd) / area);
        let freedom = share((-density + CRUSH - opposing) / (CRUSH - ROOM_TO_CHOOSE));
        let (side, dodged) = (self.side.load(simd), pressure.dodged.load(simd));
        let by_choice =
            side.is_nan().select(f32x16::splat(simd, 0.0), side * dodged - pressure.dodged_reflex.load(simd));
        let sidestep = (pressure.sidestep.load(simd) + by_choice * freedom) * model.sidestep;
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
        let (kept_urge, rides) =
            (urge.zero_where(still & wanted.dot(wanted).simd_lt(1e-6)), self.rides.load(simd).simd_gt(0.0));
        self.urge = Pairs::of(self.urge.load(simd).or_else(rides, kept_urge));

        let direction = urge / still.select(one, strength);
        let crowded = free_speed * self.crowding(simd, model, density, opposing);
        let onward = pressure.onward.load(simd) / presence.max(1e-3);
        let drawn_on = crowded + (onward.min(free_speed) - crowded).max(0.0) * model.following;
        let pace = (self.pace.load(simd) - 1.0) * (dodged / FULL_THREAT).min(1.0) * freedom + 1.0;
        let unhindered = drawn_on * pace * (strength * model.keenness).min(1.0);
        let fastest = direction.dot(ahead).simd_lt(0.0).select(one * BACKING, one * TOP_SPEED);

        let (directions, mut headway) = (Pairs::of(direction), Numbers::default());
        for (number, octet) in squad.octets.iter().enumerate() {
            headway.set_octet(number, headway_speed(simd, model, octet, directions.octet(simd, number)));
        }
        let limit = unhindered.min(headway.load(simd).max(model.creep)).min(fastest);
        let speed = limit.min(speed + (limit - speed) * (TICK / model.acceleration_lag));
        let stride = (direction * (speed * TICK)).zero_where(still);
        self.stride = Pairs::of((self.velocity.load(simd) * TICK).or_else(rides, stride));
        for (number, octet) in squad.octets.iter().enumerate() {
            self.stride.set_octet(number, guard(simd, octet, self.stride.octet(simd, number)));
        }
        self.velocity = Pairs::of(self.stride.load(simd) / (one * TICK));
    }

    /// Moves a member's body by the step that was planned.
    #[inline(always)]
    pub fn take(&self, member: usize, motion: &mut Motion) {
        let at = motion.at + self.stride.get(member);
        *motion = Motion { at, velocity: self.velocity.get(member), urge: self.urge.get(member) };
    }

    /// The greatest threat to a member and the next, as the last plan measured them.
    #[inline(always)]
    pub fn threats(&self, member: usize) -> [Threat; 2] {
        self.pressure.threats(member)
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

/// The greatest speed along a direction that keeps the time gap to everyone in the way.
#[inline(always)]
fn headway_speed<S: Simd>(simd: S, model: &Parameters, octet: &Octet, [along_x, along_y]: [f32x8<S>; 2]) -> f32x8<S> {
    let (one, top, per_width) = (f32x8::splat(simd, 1.0), f32x8::splat(simd, TOP_SPEED), 1.0 / model.in_the_way);
    let mut limit = top;
    for rank in octet.ranks() {
        let (x, y, distance) = (rank.x.load(simd), rank.y.load(simd), rank.seen_at.load(simd));
        let offset = (y * along_x - x * along_y) * distance * per_width;
        let overlap = one - offset * offset;
        let in_the_way = (x * along_x + y * along_y).min(overlap).simd_gt(0.0);
        limit =
            limit.min(in_the_way.select((distance - model.standing_gap) / (overlap.max(1e-6) * model.time_gap), top));
    }
    limit
}
