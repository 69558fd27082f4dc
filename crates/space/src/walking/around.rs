//! What is round one member of a squad.

use glam::Vec2;

use super::squad::Octet;
use crate::lanes::OCTET;

/// One gathered neighbour, relative to the person at the centre.
#[derive(Clone, Copy, Debug)]
pub struct Neighbour {
    pub id: u32,
    /// `None` for someone from [`Setting::beyond`](super::Setting::beyond).
    pub row: Option<u32>,
    pub direction: Vec2,
    pub distance: f32,
    pub velocity: Vec2,
    pub girth: f32,
}

#[derive(Clone, Copy, Debug)]
pub struct Around<'a> {
    pub(super) octet: &'a Octet,
    pub(super) lane: usize,
}

impl Around<'_> {
    #[inline(always)]
    pub fn neighbour(self, index: usize) -> Neighbour {
        let (rank, lane) = (&self.octet.ranks()[index], self.lane % OCTET);
        Neighbour {
            id: rank.id.0[lane].to_bits(),
            row: (index < self.octet.on_surface[lane] as usize).then(|| self.octet.rows[lane][index]),
            direction: Vec2::new(rank.x.0[lane], rank.y.0[lane]),
            distance: rank.distance.0[lane],
            velocity: Vec2::new(rank.velocity[0].0[lane], rank.velocity[1].0[lane]),
            girth: rank.girth.0[lane],
        }
    }

    /// Those within `metres` whom no wall hides.
    #[inline]
    pub fn neighbours_within(self, metres: f32) -> impl Iterator<Item = Neighbour> {
        let lane = self.lane % OCTET;
        let ranks = self.octet.ranks()[..self.octet.counts[lane] as usize].iter().enumerate();
        ranks.filter(move |(_, rank)| rank.seen_at.0[lane] < metres).map(move |(index, _)| self.neighbour(index))
    }
}
