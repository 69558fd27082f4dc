//! What each member's neighbours add up to.

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, u32x16};
use glam::Vec2;

use super::lanes::{Numbers, Pairs};
use super::{Intent, LANES, Parameters, SEPARATION, Squad, VIEW_RANGE};

// Someone standing makes way only for those who walk into them.
const YIELDING: f32 = 0.6;
const YIELDING_RANGE: f32 = 0.35;
/// Metres a second beyond which the range of repulsion grows no more, so that a runner is not held back from afar.
const BRISK: f32 = 1.5;
/// Seconds ahead within which a collision is foreseen.
const HORIZON: f32 = 2.5;
/// Metres by which someone oncoming is taken to be farther left, so that both keep right.
pub const KEEP_RIGHT: f32 = 0.16;
/// The one being dodged counts for this much more, so that attention does not flit between two.
const PERSISTENCE: f32 = 1.25;

/// Sums over the neighbours of each member.
#[derive(Clone, Debug, Default)]
pub(super) struct Pressure {
    /// Towards those who are close.
    pub push: Pairs,
    /// To the left: by reflex, and what more comes of the side that was chosen.
    pub sidestep: Numbers,
    pub by_choice: Numbers,
    /// The threat of the one being dodged.
    pub dodged: Numbers,
    /// The weight of those ahead; of those of them who come the other way, and straight on; and times their onward speed.
    pub presence: Numbers,
    pub opposing: Numbers,
    pub against: Numbers,
    pub onward: Numbers,
}

impl Pressure {
    /// Works out one member's sums, and the threat of each neighbour. `speed` is the member's present one.
    #[inline(always)]
    pub fn feel<S: Simd>(
        &mut self,
        simd: S,
        model: &Parameters,
        squad: &mut Squad,
        member: usize,
        &Intent { direction: g, stop_in, dodge, .. }: &Intent,
        speed: f32,
    ) {
        let (zero, one) = (f32x16::splat(simd, 0.0), f32x16::splat(simd, 1.0));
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
        for at in squad.members[member].vectors() {
            let (x, y, distance) = (squad.x.load(simd, at), squad.y.load(simd, at), squad.seen_at.load(simd, at));
            let (heading_x, heading_y) = (squad.heading[0].load(simd, at), squad.heading[1].load(simd, at));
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
            let (velocity_x, velocity_y) = (squad.velocity[0].load(simd, at), squad.velocity[1].load(simd, at));
            density += presence;
            onward += presence * (velocity_x * g.x + velocity_y * g.y).max(0.0);
            against += presence * opposed * straight_ahead * straight_ahead;

            // The time and the signed distance of closest approach.
            let (closing_x, closing_y) = (-velocity_x + own.x, -velocity_y + own.y);
            let per_speed = one / (closing_x * closing_x + closing_y * closing_y + 1e-6).sqrt();
            let time = (x * closing_x + y * closing_y) * distance * per_speed * per_speed;
            let miss = (closing_x * y - closing_y * x) * distance * per_speed;
            let girth = squad.girth.load(simd, at);
            let soon = (one - time * (1.0 / HORIZON)).max(0.0);
            let near = (one - (miss.abs() - girth).max(0.0) * per_miss).max(0.0);
            let fading = (-distance + VIEW_RANGE).min(1.0).max(0.0);
            let counts = ahead.simd_gt(0.0) & time.simd_gt(0.0) & (distance * ahead).simd_lt(stop_in);
            let threat = counts.select(soon * near * fading * (girth * 2.0 + 1.0), zero);

            let chosen = u32x16::from_slice(simd, &squad.ids.0[at..at + LANES]).simd_eq(dodge.other);
            let reflex = ((miss + opposed * KEEP_RIGHT) * -10.0).min(1.0).max(-1.0);
            sidestep += threat * reflex;
            dodged_reflex += chosen.select(threat * reflex, zero);
            dodged = dodged.max(chosen.select(threat, zero));
            squad.threat.store(at, chosen.select(threat * PERSISTENCE, threat));
        }

        let dodged = dodged.reduce_max();
        self.push.set(member, Vec2::new(push_x.reduce_sum(), push_y.reduce_sum()));
        self.sidestep.0[member] = sidestep.reduce_sum();
        let by_choice = dodge.side.unwrap_or(0.0) * dodged - dodged_reflex.reduce_sum();
        self.by_choice.0[member] = if dodge.side.is_some() { by_choice } else { 0.0 };
        self.dodged.0[member] = dodged;
        self.presence.0[member] = density.reduce_sum();
        self.opposing.0[member] = opposing.reduce_sum();
        self.against.0[member] = against.reduce_sum();
        self.onward.0[member] = onward.reduce_sum();
    }
}
