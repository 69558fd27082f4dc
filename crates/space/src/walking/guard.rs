//! The guarantee that bodies stay apart and inside the walls.
//!
//! Nobody closes more than half of the spare gap to a neighbour in one step, so two people together cannot close all
//! of it. Walls do not move, so the whole spare gap to one may be used.

use fearless_simd::f32x16;
use fearless_simd::prelude::*;
use glam::Vec2;

use super::{Around, SEPARATION, WALL_GAP};

const SLIDES: usize = 2;
/// Metres by which a slide leans outward, so that rounding does not leave it in violation.
const LEAN: f32 = 1e-5;

/// `stride`, slid along whatever it would violate most, and then shortened until it violates nothing.
#[inline(always)]
pub(super) fn guard<S: Simd>(simd: S, around: Around, mut stride: Vec2) -> Vec2 {
    for _ in 0..SLIDES {
        if !violates(simd, around, stride) {
            return stride;
        }
        let excess = |&(direction, allowed): &(Vec2, f32)| stride.dot(direction) - allowed;
        if let Some(worst) = limits(around).max_by(|a, b| excess(a).total_cmp(&excess(b))) {
            stride -= worst.0 * (excess(&worst) + LEAN);
        }
    }
    let share = |(direction, allowed): (Vec2, f32)| {
        let closing = stride.dot(direction);
        if closing > allowed { allowed / closing } else { 1.0 }
    };
    stride * limits(around).map(share).fold(1.0, f32::min)
}

#[inline(always)]
fn violates<S: Simd>(simd: S, around: Around, stride: Vec2) -> bool {
    let mut worst = f32x16::splat(simd, 0.0);
    for at in around.vectors() {
        let closing = around.squad.x.load(simd, at) * stride.x + around.squad.y.load(simd, at) * stride.y;
        worst = worst.max(closing - (around.squad.distance.load(simd, at) - SEPARATION).max(0.0) * 0.5);
    }
    worst.simd_gt(0.0).any_true() || wall_limits(around).any(|(direction, allowed)| stride.dot(direction) > allowed)
}

/// For each neighbour and wall, its direction and the metres that a stride may go that way.
fn limits(around: Around) -> impl Iterator<Item = (Vec2, f32)> {
    let people = (0..around.member.slots.len()).map(move |index| around.neighbour(index));
    people.map(|other| (other.direction, (other.distance - SEPARATION).max(0.0) * 0.5)).chain(wall_limits(around))
}

#[inline(always)]
fn wall_limits(around: Around) -> impl Iterator<Item = (Vec2, f32)> {
    around.walls().iter().map(|wall| (wall.direction, (wall.distance - WALL_GAP).max(0.0)))
}
