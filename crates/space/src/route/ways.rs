//! Reading the way for a squad at once, where it is a plain blend of three arrows.

use fearless_simd::f32x16;
use fearless_simd::prelude::*;

use super::field::{HEAD_ON, SAME_WAY};
use super::{Directions, Footing, Mesh, Way};
use crate::lanes::{Numbers, Pairs};

/// What it answers has the bits that [`Directions::way`] would give.
#[derive(Clone, Debug, Default)]
pub struct Ways {
    at: Pairs,
    corners: [Pairs; 3],
    arrows: [(Pairs, Numbers); 3],
    /// A bit for each member: who has asked, and who has been answered.
    asked: u64,
    answered: u64,
    direction: Pairs,
    remaining: Numbers,
}

impl Ways {
    /// `mesh` is that of `surface`.
    #[inline(always)]
    pub fn ask(&mut self, member: usize, directions: &Directions, surface: u16, mesh: &Mesh, from: Footing) {
        let triangle = mesh.triangle(from.triangle);
        let Some(field) = directions.field(surface) else { return };
        let Some(arrows) = field.usual_arrows(from.triangle, triangle) else { return };
        for (corner, arrow) in arrows.into_iter().enumerate() {
            self.corners[corner].set(member, triangle.corners[corner]);
            self.arrows[corner].0.set(member, arrow.direction);
            self.arrows[corner].1.0[member] = arrow.remaining;
        }
        self.at.set(member, from.at);
        self.asked |= 1 << member;
    }

    /// Answers those who have asked since it was last called.
    #[inline(always)]
    pub fn blend<S: Simd>(&mut self, simd: S) {
        let ([a, b, c], at) = (&self.corners, self.at.load(simd));
        let corners = [a.load(simd), b.load(simd), c.load(simd)];
        let [a, b, c] = [corners[0] - at, corners[1] - at, corners[2] - at];
        let [a, b, c] = [b.perp_dot(c).max(0.0), c.perp_dot(a).max(0.0), a.perp_dot(b).max(0.0)];
        let share = f32x16::splat(simd, 1.0) / (a + b + c + f32::MIN_POSITIVE);
        let [a, b, c] = [a * share, b * share, c * share];

        let [first, second, third] = &self.arrows;
        let arrows = [first.0.load(simd), second.0.load(simd), third.0.load(simd)];
        let (direction, mut is_plain) = (arrows[0] * a + arrows[1] * b + arrows[2] * c).normalized();
        for (i, j) in [(0, 1), (1, 2), (2, 0)] {
            let (alike, parting) = (arrows[i].dot(arrows[j]), arrows[i] - arrows[j]);
            is_plain &=
                alike.simd_ge(SAME_WAY) | alike.simd_gt(HEAD_ON) & parting.dot(corners[i] - corners[j]).simd_lt(0.0);
        }
        self.direction = Pairs::of(direction);
        self.remaining = Numbers::of(first.1.load(simd) * a + second.1.load(simd) * b + third.1.load(simd) * c);
        is_plain &= first.1.load(simd).simd_lt(f32::INFINITY);
        self.answered = std::mem::take(&mut self.asked) & is_plain.to_bitmask();
    }

    /// `None` near a goal, a shut door or a watershed, or for someone who did not ask.
    #[inline(always)]
    pub fn get(&self, member: usize) -> Option<Way> {
        let way = Way { direction: self.direction.get(member), remaining: self.remaining.0[member], link: None };
        (self.answered >> member & 1 == 1).then_some(way)
    }
}
