//! One person's step.

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, u32x16};
use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::guard::guard;

use super::{Around, LANES, Parameters, SEPARATION, TICK, TOP_SPEED, VIEW_RANGE, WALL_GAP};

// Someone standing makes way only for those who walk into them.
const YIELDING: f32 = 0.6;
const YIELDING_RANGE: f32 = 0.35;
/// Someone standing stays put under a weaker urge than this, and so comes to a full stop.
const STANDING_STILL: f32 = 0.12;
/// Metres a second beyond which the range of repulsion grows no more, so that a runner is not held back from afar.
const BRISK: f32 = 1.5;
/// Metres a second at most for someone who is turned back, who would otherwise bounce to and fro.
const BACKING: f32 = 0.5;
const MOST_SIDESTEP: f32 = 1.5;
/// Seconds ahead within which a collision is foreseen.
const HORIZON: f32 = 2.5;
/// Metres by which someone oncoming is taken to be farther left, so that both keep right.
pub const KEEP_RIGHT: f32 = 0.16;
/// Up to this weight of people coming straight on, each is dodged singly. Beyond it they are a stream to keep right of.
const FEW_ONCOMING: f32 = 0.5;
/// The one being dodged counts for this much more, so that attention does not flit between two.
const PERSISTENCE: f32 = 1.25;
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

/// A neighbour on course to collide.
#[derive(Clone, Copy, Debug, Default)]
pub struct Threat {
    /// For [`Around::neighbour`].
    pub index: usize,
    /// About 1 for a head-on collision at once; 0 for a clear miss, or one beyond the horizon.
    pub level: f32,
}

/// Sums over the neighbours.
struct Pressure {
    repulsion: Vec2,
    sidestep: f32,
    /// The share of free speed that the density ahead leaves, and how fast those ahead are moving on.
    crowding: f32,
    onward: f32,
    /// The factor on speed that their choice comes to.
    pace: f32,
    worst: Threat,
}

/// Moves a body by one tick, and returns the greatest threat among the neighbours in `around`.
#[inline(always)]
pub fn step<S: Simd>(simd: S, model: &Parameters, motion: &mut Motion, intent: &Intent, around: &mut Around) -> Threat {
    let speed = motion.velocity.length();
    let (ahead, left) = (intent.direction, intent.direction.perp());
    let walls = around.walls_beside(ahead);
    let pressure = pressure(simd, model, around, intent, walls, speed);

    // Someone alone who has all but stopped is let near the walls, or the jambs of a narrow door could keep them out.
    let wariness = if pressure.repulsion == Vec2::ZERO { (speed / WARY).min(1.0) } else { 1.0 };
    let sideways = pressure.sidestep + from_walls(model, walls, intent) * wariness;
    let wanted = (ahead + pressure.repulsion + left * sideways).clamp_length_max(1.0);
    motion.urge += (wanted - motion.urge) * (TICK / model.steering_lag);
    let strength = motion.urge.length();
    if strength < if ahead == Vec2::ZERO { STANDING_STILL } else { 1e-4 } {
        motion.velocity = Vec2::ZERO;
        // Left to decay, the urge would become subnormal, which is slow.
        if wanted.length_squared() < 1e-6 {
            motion.urge = Vec2::ZERO;
        }
        return pressure.worst;
    }

    let direction = motion.urge / strength;

    let crowded = intent.speed * pressure.crowding;
    let drawn_on = crowded + model.following * (pressure.onward.min(intent.speed) - crowded).max(0.0);
    let unhindered = drawn_on * pressure.pace * (model.keenness * strength).min(1.0);
    let fastest = if direction.dot(ahead) < 0.0 { BACKING } else { TOP_SPEED };
    let limit = unhindered.min(headway_speed(simd, model, around, direction).max(model.creep)).min(fastest);
    let speed = limit.min(speed + (limit - speed) * (TICK / model.acceleration_lag));
    let stride = guard(simd, around, direction * (speed * TICK));
    motion.at += stride;
    motion.velocity = stride / TICK;
    pressure.worst
}

/// Moves a body with the ground that it stands on, as far as there is room.
#[inline(always)]
pub fn carry<S: Simd>(simd: S, motion: &mut Motion, velocity: Vec2, around: &Around) {
    let stride = guard(simd, around, velocity * TICK);
    *motion = Motion { at: motion.at + stride, velocity: stride / TICK, urge: velocity.normalize_or_zero() };
}

/// The push to the left that keeps someone off the walls. It fades as they arrive, since their goal may be beside one.
#[inline(always)]
fn from_walls(model: &Parameters, [left, right]: [(Vec2, f32); 2], intent: &Intent) -> f32 {
    let push = |(direction, distance): (Vec2, f32)| {
        let closeness = (1.0 - (distance - WALL_GAP) / model.wall_range).max(0.0);
        closeness * closeness * direction.perp_dot(intent.direction)
    };

    model.wall_push * (push(left) + push(right)) * intent.stop_in.min(1.0)
}

/// The share of free speed that is left. It falls with the density ahead, of which `opposing` comes the other way, until
/// the flow is that of a queue. That is the same at any density, unless a stream opposes it.
#[inline(always)]
fn crowding(model: &Parameters, density: f32, opposing: f32, [left, right]: [(Vec2, f32); 2], ahead: Vec2) -> f32 {
    let (ratio, queueing) = (density / model.half_speed_density, density / model.queue_density);
    let (opposing, queueing) = (opposing.min(STREAM), queueing * queueing);
    let walking = 1.0 / (1.0 + ratio * ratio + queueing * queueing + model.oncoming * opposing * opposing);
    let (narrowness, funnel) =
        ((1.0 - (left.1 + right.1) * (1.0 / WIDE_PASSAGE)).max(0.0), (left.0 + right.0).dot(ahead).clamp(0.0, 1.0));
    let friction = model.giving_way * funnel + model.wedging * (density - MOVING_QUEUE).clamp(0.0, WEDGED);
    let lost = model.orderliness * narrowness + friction * opposing * (1.0 / STREAM);
    walking.max(model.queue_flow * (1.0 - lost).max(LEAST_QUEUE_FLOW) / density.max(MOVING_QUEUE))
}

#[inline(always)]
fn pressure<S: Simd>(
    simd: S,
    model: &Parameters,
    around: &mut Around,
    intent: &Intent,
    walls: [(Vec2, f32); 2],
    speed: f32,
) -> Pressure {
    let (zero, one) = (f32x16::splat(simd, 0.0), f32x16::splat(simd, 1.0));
    let g = intent.direction;
    let own = g * speed.max(0.5);
    let facing = (1.0 - model.repulsion_from_behind) / 4.0;
    let (base, theirs, range) = if g == Vec2::ZERO {
        (0.0, -YIELDING, YIELDING_RANGE)
    } else {
        (
            model.repulsion_from_behind + 2.0 * facing,
            facing,
            model.repulsion_range + model.repulsion_seconds * speed.min(BRISK),
        )
    };
    let (per_range, per_miss, per_density_range) = (1.0 / range, 1.0 / model.miss, 1.0 / model.density_range);

    let [
        mut push_x,
        mut push_y,
        mut sidestep,
        mut density,
        mut dodged,
        mut dodged_reflex,
        mut against,
        mut opposing,
        mut onward,
    ] = [zero; 9];
    for at in around.vectors() {
        let (x, y, distance) = (around.x.load(simd, at), around.y.load(simd, at), around.seen_at.load(simd, at));
        let (heading_x, heading_y) = (around.heading[0].load(simd, at), around.heading[1].load(simd, at));
        let ahead = x * g.x + y * g.y;
        let opposed = (heading_x * -g.x - heading_y * g.y).max(0.0);

        let weight = (ahead * facing + (x * heading_x + y * heading_y) * theirs + base).max(0.0);
        let closeness = (one - (distance - SEPARATION) * per_range).max(0.0);
        let push = weight * closeness * closeness;
        push_x += push * x;
        push_y += push * y;

        let straight_ahead = ahead * ahead;
        let presence = (one - distance * per_density_range).max(0.0) * ahead.max(0.0);
        opposing += presence * opposed;
        let (velocity_x, velocity_y) = (around.velocity[0].load(simd, at), around.velocity[1].load(simd, at));
        density += presence;
        onward += presence * (velocity_x * g.x + velocity_y * g.y).max(0.0);
        against += presence * opposed * straight_ahead * straight_ahead;

        // The time and the signed distance of closest approach.
        let (closing_x, closing_y) = (-velocity_x + own.x, -velocity_y + own.y);
        let per_speed = one / (closing_x * closing_x + closing_y * closing_y + 1e-6).sqrt();
        let time = (x * closing_x + y * closing_y) * distance * per_speed * per_speed;
        let miss = (closing_x * y - closing_y * x) * distance * per_speed;
        let girth = around.girth.load(simd, at);
        let soon = (one - time * (1.0 / HORIZON)).max(0.0);
        let near = (one - (miss.abs() - girth).max(0.0) * per_miss).max(0.0);
        let fading = (-distance + VIEW_RANGE).min(1.0).max(0.0);
        let counts = ahead.simd_gt(0.0) & time.simd_gt(0.0) & (distance * ahead).simd_lt(intent.stop_in);
        let threat = counts.select(soon * near * fading * (girth * 2.0 + 1.0), zero);

        let chosen = u32x16::from_slice(simd, &around.ids.0[at..at + LANES]).simd_eq(intent.dodge.other);
        let reflex = ((miss + opposed * KEEP_RIGHT) * -10.0).min(1.0).max(-1.0);
        sidestep += threat * reflex;
        dodged_reflex += chosen.select(threat * reflex, zero);
        dodged = dodged.max(chosen.select(threat, zero));
        around.threat.store(at, chosen.select(threat * PERSISTENCE, threat));
    }

    let (presence, against, dodged) = (density.reduce_sum(), against.reduce_sum(), dodged.reduce_max());
    // The weights add up to a third of the range squared, less what lies behind the walls on either side.
    let hidden =
        walls.map(|(_, metres)| (1.0 - metres * per_density_range).max(0.0)).map(|share| share * share * share / 2.0);
    let area = model.density_range * model.density_range / 3.0 * (1.0 - model.confinement * (hidden[0] + hidden[1]));
    let (density, opposing) = (presence / area, opposing.reduce_sum() / area);

    let freedom = ((CRUSH - density - opposing) / (CRUSH - ROOM_TO_CHOOSE)).clamp(0.0, 1.0);
    let by_choice = intent.dodge.side.map_or(0.0, |side| side * dodged - dodged_reflex.reduce_sum());
    Pressure {
        repulsion: Vec2::new(push_x.reduce_sum(), push_y.reduce_sum()) * -model.repulsion,
        sidestep: ((sidestep.reduce_sum() + by_choice * freedom) * model.sidestep).clamp(-MOST_SIDESTEP, MOST_SIDESTEP)
            - model.keep_right * (against - FEW_ONCOMING).clamp(0.0, 1.0),
        crowding: crowding(model, density, opposing, walls, g),
        onward: onward.reduce_sum() / presence.max(1e-3),
        pace: 1.0 + (intent.dodge.pace - 1.0) * (dodged / FULL_THREAT).min(1.0) * freedom,
        worst: around.worst_threat(simd, usize::MAX),
    }
}

/// The greatest speed along `direction` that keeps the time gap to everyone in the way.
#[inline(always)]
fn headway_speed<S: Simd>(simd: S, model: &Parameters, around: &Around, direction: Vec2) -> f32 {
    let mut limit = f32x16::splat(simd, TOP_SPEED);
    for at in around.vectors() {
        let (x, y, distance) = (around.x.load(simd, at), around.y.load(simd, at), around.seen_at.load(simd, at));
        let offset = (y * direction.x - x * direction.y) * distance * (1.0 / model.in_the_way);
        let overlap = -(offset * offset) + 1.0;
        let in_the_way = (x * direction.x + y * direction.y).simd_gt(0.0) & overlap.simd_gt(0.0);
        limit =
            in_the_way.select(limit.min((distance - model.standing_gap) / (overlap.max(1e-6) * model.time_gap)), limit);
    }
    limit.reduce_min()
}
