//! What each member's neighbours add up to.

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, u32x8};

use super::squad::Octet;
use super::{Parameters, SEPARATION, VIEW_RANGE};
use crate::lanes::{Eight, Numbers, Pairs};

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

/// A threat is never negative, so its bits sort as it does. These make way for its index.
const INDEX_BITS: u32 = 1023;

/// A neighbour on course to collide.
#[derive(Clone, Copy, Debug, Default)]
pub struct Threat {
    /// For [`Around::neighbour`](super::Around::neighbour), unless the level is 0.
    pub index: usize,
    /// About 1 for a head-on collision at once; 0 for a clear miss, or one beyond the horizon.
    pub level: f32,
}

/// What the sums need to know of the members of an octet.
#[derive(Clone, Copy)]
pub(super) struct Feeling<S: Simd> {
    /// A unit vector, or zero to stand.
    pub ahead: [f32x8<S>; 2],
    /// Their present one.
    pub speed: f32x8<S>,
    pub stop_in: f32x8<S>,
    /// The id of the one being dodged.
    pub dodging: u32x8<S>,
}

/// Sums over the neighbours of each member.
#[derive(Clone, Debug, Default)]
pub(super) struct Pressure {
    /// Towards those who are close.
    pub push: Pairs,
    /// To the left, by reflex.
    pub sidestep: Numbers,
    /// The threat of the one being dodged, and their part in the sidestep.
    pub dodged: Numbers,
    pub dodged_reflex: Numbers,
    /// The weight of those ahead; of those of them who come the other way, and straight on; and times their onward speed.
    pub presence: Numbers,
    pub opposing: Numbers,
    pub against: Numbers,
    pub onward: Numbers,
    /// The two greatest threats, each with its index in its lowest bits.
    greatest: [Numbers; 2],
}

impl Pressure {
    /// The greatest threat to a member, and the next.
    #[inline(always)]
    pub fn threats(&self, member: usize) -> [Threat; 2] {
        [self.greatest[0].0[member].to_bits(), self.greatest[1].0[member].to_bits()]
            .map(|bits| Threat { index: (bits & INDEX_BITS) as usize, level: f32::from_bits(bits & !INDEX_BITS) })
    }

    /// Sums the push of those who are close, and the weight of those ahead.
    #[inline(always)]
    pub fn feel<S: Simd>(&mut self, simd: S, model: &Parameters, octet: &Octet, number: usize, me: Feeling<S>) {
        let (zero, one, [ahead_x, ahead_y]) = (f32x8::splat(simd, 0.0), f32x8::splat(simd, 1.0), me.ahead);
        let (facing, stands) = ((1.0 - model.repulsion_from_behind) / 4.0, ahead_x.simd_eq(0.0) & ahead_y.simd_eq(0.0));
        let base = stands.select(zero, one * (model.repulsion_from_behind + 2.0 * facing));
        let theirs = stands.select(one * -YIELDING, one * facing);
        let range = me.speed.min(BRISK) * model.repulsion_seconds + model.repulsion_range;
        let (per_range, per_density_range) =
            (one / stands.select(one * YIELDING_RANGE, range), 1.0 / model.density_range);

        let [mut push_x, mut push_y, mut density, mut against, mut opposing, mut onward] = [zero; 6];
        for rank in octet.ranks() {
            let (x, y, distance) = (rank.x.load(simd), rank.y.load(simd), rank.seen_at.load(simd));
            let (heading_x, heading_y) = (rank.heading[0].load(simd), rank.heading[1].load(simd));
            let ahead = x * ahead_x + y * ahead_y;

            let weight = (ahead * facing + (x * heading_x + y * heading_y) * theirs + base).max(0.0);
            let closeness = (one - (distance - SEPARATION) * per_range).max(0.0);
            let push = weight * closeness * closeness;
            push_x += push * x;
            push_y += push * y;

            let (straight_ahead, opposed) = (ahead * ahead, -(heading_x * ahead_x + heading_y * ahead_y).min(0.0));
            let presence = (one - distance * per_density_range).max(0.0) * ahead.max(0.0);
            density += presence;
            opposing += presence * opposed;
            against += presence * opposed * straight_ahead * straight_ahead;
            onward +=
                presence * (rank.velocity[0].load(simd) * ahead_x + rank.velocity[1].load(simd) * ahead_y).max(0.0);
        }
        self.push.set_octet(number, [push_x, push_y]);
        self.presence.set_octet(number, density);
        self.opposing.set_octet(number, opposing);
        self.against.set_octet(number, against);
        self.onward.set_octet(number, onward);
    }

    /// Works out the threat of each neighbour, and the sidestep from them all.
    #[inline(always)]
    pub fn foresee<S: Simd>(&mut self, simd: S, model: &Parameters, octet: &mut Octet, number: usize, me: Feeling<S>) {
        let (zero, one, [ahead_x, ahead_y]) = (f32x8::splat(simd, 0.0), f32x8::splat(simd, 1.0), me.ahead);
        let (own_x, own_y, per_miss) = (ahead_x * me.speed.max(0.5), ahead_y * me.speed.max(0.5), 1.0 / model.miss);
        let [mut sidestep, mut dodged, mut dodged_reflex] = [zero; 3];
        let [mut index, mut worst, mut next] = [u32x8::splat(simd, 0); 3];
        for rank in octet.ranks_mut() {
            let (x, y, distance) = (rank.x.load(simd), rank.y.load(simd), rank.seen_at.load(simd));
            let (ahead, girth) = (x * ahead_x + y * ahead_y, rank.girth.load(simd));

            // The time and the signed distance of closest approach.
            let (closing_x, closing_y) = (own_x - rank.velocity[0].load(simd), own_y - rank.velocity[1].load(simd));
            let per_speed = one / (closing_x * closing_x + closing_y * closing_y + 1e-6).sqrt();
            let time = (x * closing_x + y * closing_y) * distance * per_speed * per_speed;
            let miss = (closing_x * y - closing_y * x) * distance * per_speed;
            let soon = (one - time * (1.0 / HORIZON)).max(0.0);
            let near = (one - (miss.abs() - girth).max(0.0) * per_miss).max(0.0);
            let fading = (one * VIEW_RANGE - distance).min(1.0).max(0.0);
            let counts = ahead.min(time).simd_gt(0.0) & (distance * ahead).simd_lt(me.stop_in);
            let threat = counts.select(soon * near * fading * (girth + girth + 1.0), zero);

            let alike = rank.heading[0].load(simd) * ahead_x + rank.heading[1].load(simd) * ahead_y;
            let reflex = threat * ((miss - alike.min(0.0) * KEEP_RIGHT) * -10.0).min(1.0).max(-1.0);
            let chosen = rank.id.load(simd).to_bits().simd_eq(me.dodging);
            sidestep += reflex;
            dodged_reflex += chosen.select(reflex, zero);
            dodged = dodged.max(chosen.select(threat, zero));
            rank.threat = Eight::of(threat);

            let ranked =
                chosen.select(threat * PERSISTENCE, threat).to_bits() & (!INDEX_BITS & i32::MAX as u32) | index;
            (next, worst, index) = (next.max(worst.min(ranked)), worst.max(ranked), index + 1);
        }
        self.sidestep.set_octet(number, sidestep);
        self.dodged.set_octet(number, dodged);
        self.dodged_reflex.set_octet(number, dodged_reflex);
        self.greatest[0].set_octet(number, worst.bitcast::<f32x8<S>>());
        self.greatest[1].set_octet(number, next.bitcast::<f32x8<S>>());
    }
}
