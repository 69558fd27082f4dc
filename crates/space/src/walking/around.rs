//! What is round one member of a squad.

use fearless_simd::prelude::*;
use fearless_simd::u32x16;
use glam::Vec2;

use super::squad::{Member, NearWall};
use super::{Squad, VIEW_RANGE};

const INDEX_BITS: u32 = 1023;

/// One gathered neighbour, relative to the person at the centre.
#[derive(Clone, Copy, Debug)]
pub struct Neighbour {
    pub id: u32,
    pub direction: Vec2,
    pub distance: f32,
    pub velocity: Vec2,
    pub girth: f32,
}

/// A neighbour on course to collide.
#[derive(Clone, Copy, Debug, Default)]
pub struct Threat {
    /// For [`Around::neighbour`].
    pub index: usize,
    /// About 1 for a head-on collision at once; 0 for a clear miss, or one beyond the horizon.
    pub level: f32,
}

#[derive(Clone, Copy, Debug)]
pub struct Around<'a> {
    pub(super) squad: &'a Squad,
    pub(super) member: &'a Member,
}

impl<'a> Around<'a> {
    #[inline(always)]
    pub(super) fn vectors(self) -> impl Iterator<Item = usize> {
        self.member.vectors()
    }

    #[inline(always)]
    pub(super) fn walls(self) -> &'a [NearWall] {
        &self.squad.walls[self.member.walls.clone()]
    }

    #[inline]
    pub fn neighbour(self, index: usize) -> Neighbour {
        let (squad, slot) = (self.squad, self.member.slots.start + index);
        Neighbour {
            id: squad.ids.0[slot],
            direction: Vec2::new(squad.x.0[slot], squad.y.0[slot]),
            distance: squad.distance.0[slot],
            velocity: Vec2::new(squad.velocity[0].0[slot], squad.velocity[1].0[slot]),
            girth: squad.girth.0[slot],
        }
    }

    /// Those within `metres` whom no wall hides.
    #[inline]
    pub fn neighbours_within(self, metres: f32) -> impl Iterator<Item = Neighbour> {
        let seen_at = self.squad.seen_at.0[self.member.slots.clone()].iter().enumerate();
        seen_at.filter(move |&(_, &seen_at)| seen_at < metres).map(move |(index, _)| self.neighbour(index))
    }

    /// The neighbour with the highest threat, as the last [`plan`](super::Steps::plan) measured it, but for the one at `except`.
    #[inline(always)]
    pub fn worst_threat<S: Simd>(self, simd: S, except: usize) -> Threat {
        // A threat is never negative, so its bits sort as it does; the lowest ten make way for its index.
        let mut worst = u32x16::splat(simd, 0);
        for at in self.vectors() {
            let index = u32x16::from_fn(simd, |lane| lane as u32) + (at - self.member.slots.start) as u32;
            let ranked = self.squad.threat.load(simd, at).abs().to_bits() & !INDEX_BITS | index;
            worst = worst.max(index.simd_eq(except as u32).select(u32x16::splat(simd, 0), ranked));
        }
        let worst = worst.reduce_max();
        Threat { index: (worst & INDEX_BITS) as usize, level: f32::from_bits(worst & !INDEX_BITS) }
    }

    /// The nearest wall on the left of `ahead` and the nearest on its right, each as a direction and a distance.
    #[inline]
    pub fn walls_beside(self, ahead: Vec2) -> [(Vec2, f32); 2] {
        let mut nearest = [(Vec2::ZERO, VIEW_RANGE); 2];
        for wall in self.walls().iter().filter(|wall| wall.facing) {
            let side = &mut nearest[usize::from(ahead.perp_dot(wall.direction) < 0.0)];
            if wall.distance < side.1 {
                *side = (wall.direction, wall.distance);
            }
        }
        nearest
    }
}
