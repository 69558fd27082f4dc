//! The one neighbour pass, for a few people at a time.

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, u32x8};
use glam::Vec2;

use super::near_walls::NearWalls;
use super::search::{CAPACITY, Rows, Search};
use super::{Around, Bodies, FAR, Outward};
use crate::Grid;
use crate::lanes::{Eight, OCTET, Pairs, SQUAD, by_field};
use crate::plan::Walls;

/// What is round someone besides the people on their own surface.
#[derive(Clone, Copy, Debug)]
pub struct Setting<'a> {
    pub walls: &'a Walls,
    pub shut_doors: Option<&'a Walls>,
    /// People close by on a surface that joins this one, in this one's coordinates.
    pub beyond: &'a [Outward],
}

/// One neighbour of each member of an octet. A lane with none holds someone who is [`FAR`] off.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Rank {
    /// The unit vector to them.
    pub x: Eight,
    pub y: Eight,
    pub distance: Eight,
    /// The distance again, but [`FAR`] for those whom a wall hides.
    pub seen_at: Eight,
    pub velocity: [Eight; 2],
    pub heading: [Eight; 2],
    pub girth: Eight,
    /// As bits.
    pub id: Eight,
    /// Written by [`Steps::plan`](super::Steps::plan): from 0 to 1.
    pub threat: Eight,
}

/// Half a squad.
#[derive(Clone, Debug)]
pub(super) struct Octet {
    /// Each member's neighbours on their own surface, and how many they are.
    pub rows: [Rows; OCTET],
    pub on_surface: [u32; OCTET],
    /// With those beyond it, who come last.
    pub counts: [u32; OCTET],
    /// The first `depth` are in use.
    ranks: Vec<Rank>,
    depth: usize,
    pub walls: NearWalls,
}

/// The neighbours and walls of up to [`SQUAD`] people: a reusable buffer of about 42 kB.
#[derive(Clone, Debug, Default)]
pub struct Squad {
    pub(super) octets: [Octet; SQUAD / OCTET],
    centres: Pairs,
    /// The way that each looked for neighbours in.
    pub(super) ahead: Pairs,
    /// Each with the member whose neighbour they are, and their rank.
    beyond: Vec<(usize, usize, Outward)>,
    search: Search,
}

impl Default for Octet {
    fn default() -> Self {
        let (on_surface, counts, ranks, depth, walls) = Default::default();
        Self { rows: [[0; _]; _], on_surface, counts, ranks, depth, walls }
    }
}

impl Squad {
    /// Must precede the first of each ascending sequence of rows.
    pub fn start_at(&mut self, grid: &Grid, row: usize) {
        self.search.start_at(grid, row);
        self.octets.iter_mut().for_each(|octet| octet.rows.as_flattened_mut().fill(0));
    }

    /// Leaves every member with nothing round them.
    #[inline(always)]
    pub fn clear(&mut self) {
        for octet in &mut self.octets {
            (octet.on_surface, octet.counts) = Default::default();
            octet.walls.clear();
        }
        self.beyond.clear();
    }

    /// Makes `row` a member. Its neighbours are whoever is in view range in the half plane `ahead`, whoever is close on
    /// any side, and walls.
    #[inline(always)]
    pub fn add<S: Simd>(
        &mut self,
        simd: S,
        (grid, bodies): (&Grid, &Bodies),
        setting: Setting,
        member: usize,
        row: usize,
        ahead: Vec2,
    ) {
        let (octet, lane, centre) = (&mut self.octets[member / OCTET], member % OCTET, bodies.at(row));
        let found = self.search.find(simd, grid, bodies, member, row, ahead);
        let mut count = found;
        for &other in setting.beyond.iter().take(CAPACITY - found) {
            self.beyond.push((member, count, other));
            count += 1;
        }
        (octet.on_surface[lane], octet.counts[lane]) = (found as u32, count as u32);
        let (mut next, mut doors) = (Some(setting.walls), setting.shut_doors);
        while let Some(walls) = next {
            octet.walls.add(simd, lane, walls, centre);
            next = doors.take();
        }
        self.centres.set(member, centre);
        self.ahead.set(member, ahead);
    }

    /// Looks at the neighbours of all who have been added. Call it once, before anything is asked about them.
    #[inline(always)]
    pub fn measure<S: Simd>(&mut self, simd: S, bodies: &Bodies) {
        self.search.list(simd, &mut self.octets);
        for (number, octet) in self.octets.iter_mut().enumerate() {
            octet.measure(simd, bodies, self.centres.octet(simd, number));
            octet.walls.measure(simd);
            octet.hide_behind_walls(simd);
        }
        // This surface's walls do not hide those on the next.
        for &(member, rank, other) in &self.beyond {
            self.octets[member / OCTET].ranks[rank].set(member % OCTET, other, self.centres.get(member));
        }
    }

    /// Has `companions` seem to a member `factor` times as far off, to all but the guard.
    pub fn keep_company(&mut self, member: usize, companions: &[u32], factor: f32) {
        let (octet, lane) = (&mut self.octets[member / OCTET], member % OCTET);
        for rank in &mut octet.ranks[..octet.counts[lane] as usize] {
            if companions.contains(&rank.id.0[lane].to_bits()) {
                rank.seen_at.0[lane] *= factor;
            }
        }
    }

    #[inline(always)]
    pub fn around(&self, member: usize) -> Around<'_> {
        Around { octet: &self.octets[member / OCTET], lane: member % OCTET }
    }
}

impl Octet {
    #[inline(always)]
    pub fn ranks(&self) -> &[Rank] {
        &self.ranks[..self.depth]
    }

    #[inline(always)]
    pub fn ranks_mut(&mut self) -> &mut [Rank] {
        &mut self.ranks[..self.depth]
    }

    #[inline(always)]
    fn measure<S: Simd>(&mut self, simd: S, bodies: &Bodies, [centre_x, centre_y]: [f32x8<S>; 2]) {
        self.depth = (u32x8::load_array(simd, self.counts).reduce_max() as usize).min(CAPACITY);
        if self.ranks.len() < self.depth {
            self.ranks.resize(self.depth, Rank::default());
        }
        let (records, counts) = (&bodies.records[..], u32x8::load_array(simd, self.on_surface));
        let (far, zero) = (f32x8::splat(simd, FAR), f32x8::splat(simd, 0.0));
        for (number, rank) in (0..CAPACITY).zip(&mut self.ranks[..self.depth]) {
            let (mut first, mut second) = ([&[0.0; 4]; OCTET], [&[0.0; 4]; OCTET]);
            for lane in 0..OCTET {
                [first[lane], second[lane]] = records[self.rows[lane][number] as usize].0.each_ref();
            }
            let ([x, y, velocity_x, velocity_y], [heading_x, heading_y, girth, id]) =
                (by_field(simd, first), by_field(simd, second));
            rank.velocity = [Eight::of(velocity_x), Eight::of(velocity_y)];
            rank.heading = [Eight::of(heading_x), Eight::of(heading_y)];
            (rank.girth, rank.id) = (Eight::of(girth), Eight::of(id));

            let is_empty = counts.simd_le(number as u32);
            (rank.x, rank.y) =
                (Eight::of(is_empty.select(far, x - centre_x)), Eight::of(is_empty.select(zero, y - centre_y)));
        }
        // In a loop of their own, the roots and divisions overlap.
        for rank in &mut self.ranks[..self.depth] {
            let (x, y) = (rank.x.load(simd), rank.y.load(simd));
            let distance = (x * x + y * y).max(1e-8).sqrt();
            let inverse = f32x8::splat(simd, 1.0) / distance;
            (rank.x, rank.y) = (Eight::of(x * inverse), Eight::of(y * inverse));
            (rank.distance, rank.seen_at) = (Eight::of(distance), Eight::of(distance));
        }
    }

    #[inline(always)]
    fn hide_behind_walls<S: Simd>(&mut self, simd: S) {
        for wall in &self.walls.ranks {
            let ([from_x, from_y, to_x, to_y], span) = (wall.load_ends(simd), wall.span.load(simd));
            let span = span.simd_gt(0.0).select(span, f32x8::splat(simd, f32::INFINITY));
            for rank in &mut self.ranks[..self.depth] {
                let (x, y) = (rank.x.load(simd), rank.y.load(simd));
                let (after_from, before_to) = (y * from_x - x * from_y, x * to_y - y * to_x);
                let behind = ((after_from + before_to) * rank.distance.load(simd)).simd_gt(span);
                let is_hidden = after_from.min(before_to).simd_ge(0.0) & behind;
                rank.seen_at = Eight::of(is_hidden.select(f32x8::splat(simd, FAR), rank.seen_at.load(simd)));
            }
        }
    }
}

impl Rank {
    fn set(&mut self, lane: usize, other: Outward, centre: Vec2) {
        let offset = other.at - centre;
        let distance = offset.length_squared().max(1e-8).sqrt();
        Vec2 { x: self.x.0[lane], y: self.y.0[lane] } = offset * (1.0 / distance);
        (self.distance.0[lane], self.seen_at.0[lane]) = (distance, distance);
        Vec2 { x: self.velocity[0].0[lane], y: self.velocity[1].0[lane] } = other.velocity;
        Vec2 { x: self.heading[0].0[lane], y: self.heading[1].0[lane] } = other.heading;
        (self.girth.0[lane], self.id.0[lane]) = (other.girth, f32::from_bits(other.id));
    }
}
