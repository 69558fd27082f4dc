//! The guarantee that bodies stay apart and inside the walls.
//!
//! Nobody closes more than half of the spare gap to a neighbour in one step, so two people together cannot close all
//! of it. Walls do not move, so the whole spare gap to one may be used.

use fearless_simd::f32x8;
use fearless_simd::prelude::*;

use super::squad::Octet;
use super::{SEPARATION, WALL_GAP};

const SLIDES: usize = 2;
/// Metres by which a slide leans outward, so that rounding does not leave it in violation.
const LEAN: f32 = 1e-5;

/// Each member's stride, slid along whatever it would violate most, and then shortened until it violates nothing.
#[inline(always)]
pub(super) fn guard<S: Simd>(simd: S, octet: &Octet, [mut x, mut y]: [f32x8<S>; 2]) -> [f32x8<S>; 2] {
    let (zero, one) = (f32x8::splat(simd, 0.0), f32x8::splat(simd, 1.0));
    for _ in 0..SLIDES {
        let (mut most, mut worst_x, mut worst_y) = (zero, zero, zero);
        each_limit(
            simd,
            octet,
            #[inline(always)]
            |towards_x, towards_y, allowed| {
                let excess = towards_x * x + towards_y * y - allowed;
                let is_worse = excess.simd_gt(most);
                (worst_x, worst_y) = (is_worse.select(towards_x, worst_x), is_worse.select(towards_y, worst_y));
                most = most.max(excess);
            },
        );
        let violates = most.simd_gt(0.0);
        if !violates.any_true() {
            return [x, y];
        }
        (x, y) = (violates.select(x - worst_x * (most + LEAN), x), violates.select(y - worst_y * (most + LEAN), y));
    }
    let mut share = one;
    each_limit(
        simd,
        octet,
        #[inline(always)]
        |towards_x, towards_y, allowed| {
            let closing = towards_x * x + towards_y * y;
            share = share.min(closing.simd_gt(allowed).select(allowed / closing, one));
        },
    );
    [x * share, y * share]
}

/// Calls `visit` for each neighbour and wall, with x and y of its direction and the metres that a stride may go that way.
#[inline(always)]
fn each_limit<S: Simd>(simd: S, octet: &Octet, mut visit: impl FnMut(f32x8<S>, f32x8<S>, f32x8<S>)) {
    for rank in octet.ranks() {
        visit(rank.x.load(simd), rank.y.load(simd), (rank.distance.load(simd) - SEPARATION).max(0.0) * 0.5);
    }
    for wall in &octet.walls.ranks {
        let [x, y] = &wall.direction;
        visit(x.load(simd), y.load(simd), (wall.distance.load(simd) - WALL_GAP).max(0.0));
    }
}
