//! The walls near each member of an octet.

use fearless_simd::f32x8;
use fearless_simd::prelude::*;
use glam::Vec2;

use super::{FAR, FELT_RANGE, VIEW_RANGE};
use crate::lanes::{Eight, OCTET, by_field, set_bits};
use crate::plan::Walls;

/// One wall of each member, relative to them. A lane with none has both ends at zero.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct WallRank {
    /// x and y of where it starts, and of where it ends.
    pub ends: [Eight; 4],
    /// The unit vector to its nearest point.
    pub direction: [Eight; 2],
    pub distance: Eight,
    /// Twice the area that it spans with them: positive if this is the side that faces them.
    pub span: Eight,
}

#[derive(Clone, Debug, Default)]
pub(super) struct NearWalls {
    pub ranks: Vec<WallRank>,
    pub counts: [u32; OCTET],
}

impl NearWalls {
    #[inline(always)]
    pub fn clear(&mut self) {
        self.ranks.clear();
        self.counts = [0; OCTET];
    }

    /// Adds those that face a member within the view range, and the backs of any that they could reach.
    #[inline(always)]
    pub fn add<S: Simd>(&mut self, simd: S, lane: usize, walls: &Walls, centre: Vec2) {
        for numbers in walls.numbers_near(centre).chunks(OCTET) {
            let mut lines = [&[0.0; 4]; OCTET];
            for (at, line) in lines.iter_mut().enumerate() {
                *line = walls.line(numbers[at.min(numbers.len() - 1)]);
            }
            let [from_x, from_y, to_x, to_y] = by_field(simd, lines);
            let ends = [from_x - centre.x, from_y - centre.y, to_x - centre.x, to_y - centre.y];
            let ([x, y], span) = nearest_and_span(ends);
            let [facing, behind] = [VIEW_RANGE * VIEW_RANGE, FELT_RANGE * FELT_RANGE / 4.0];
            let range = span.simd_gt(0.0).select(f32x8::splat(simd, facing), f32x8::splat(simd, behind));
            let kept = (x * x + y * y).simd_lt(range).to_bitmask() & ((1 << numbers.len()) - 1);

            let (first, ends) = (
                self.counts[lane] as usize,
                [Eight::of(ends[0]), Eight::of(ends[1]), Eight::of(ends[2]), Eight::of(ends[3])],
            );
            self.counts[lane] += kept.count_ones();
            if self.ranks.len() < self.counts[lane] as usize {
                self.ranks.resize(self.counts[lane] as usize, WallRank::default());
            }
            for (at, rank) in set_bits(kept).zip(&mut self.ranks[first..]) {
                for (into, end) in rank.ends.iter_mut().zip(&ends) {
                    into.0[lane] = end.0[at % OCTET];
                }
            }
        }
    }

    #[inline(always)]
    pub fn measure<S: Simd>(&mut self, simd: S) {
        let counts = fearless_simd::u32x8::load_array(simd, self.counts);
        for (rank, number) in self.ranks.iter_mut().zip(0u32..) {
            let ([x, y], span) = nearest_and_span(rank.load_ends(simd));
            let distance = (x * x + y * y).sqrt().max(1e-6);
            rank.direction = [Eight::of(x / distance), Eight::of(y / distance)];
            rank.distance = Eight::of(counts.simd_le(number).select(f32x8::splat(simd, FAR), distance));
            rank.span = Eight::of(span);
        }
    }

    /// The nearest wall on the left of `ahead` and the nearest on its right: x and y of its direction, and its distance.
    #[inline(always)]
    pub fn beside<S: Simd>(&self, simd: S, ahead: [f32x8<S>; 2]) -> [[f32x8<S>; 3]; 2] {
        let zero = f32x8::splat(simd, 0.0);
        let mut sides = [[zero, zero, zero + VIEW_RANGE]; 2];
        for rank in &self.ranks {
            let wall @ [x, y, distance] =
                [rank.direction[0].load(simd), rank.direction[1].load(simd), rank.distance.load(simd)];
            let (on_right, facing) = ((ahead[0] * y - ahead[1] * x).simd_lt(0.0), rank.span.load(simd).simd_gt(0.0));
            for (side, is_on_it) in sides.iter_mut().zip([!on_right, on_right]) {
                let is_nearer = is_on_it & facing & distance.simd_lt(side[2]);
                for (known, new) in side.iter_mut().zip(wall) {
                    *known = is_nearer.select(new, *known);
                }
            }
        }
        sides
    }
}

impl WallRank {
    #[inline(always)]
    pub fn load_ends<S: Simd>(&self, simd: S) -> [f32x8<S>; 4] {
        let [from_x, from_y, to_x, to_y] = &self.ends;
        [from_x.load(simd), from_y.load(simd), to_x.load(simd), to_y.load(simd)]
    }
}

/// The point of each wall that is nearest to the origin, and its [`span`](WallRank::span).
#[inline(always)]
fn nearest_and_span<S: Simd>([from_x, from_y, to_x, to_y]: [f32x8<S>; 4]) -> ([f32x8<S>; 2], f32x8<S>) {
    let (x, y) = (to_x - from_x, to_y - from_y);
    let share = (-(from_x * x + from_y * y) / (x * x + y * y).max(1e-12)).max(0.0).min(1.0);
    ([from_x + x * share, from_y + y * share], from_x * to_y - from_y * to_x)
}
