//! The one neighbour pass, for up to a vector of people at a time.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, u32x16};
use glam::Vec2;

use super::bodies::Record;
use super::{Around, Bodies, LANES, Outward, SEPARATION, TICK, TOP_SPEED, VIEW_RANGE};
use crate::Grid;
use crate::geometry::nearest_on_segment;
use crate::grid::{REACH, STRIP};
use crate::plan::Walls;

/// The most people in a [`Squad`].
pub const SQUAD: usize = LANES;
/// People behind count only within this many metres.
const FELT_RANGE: f32 = SEPARATION + 2.0 * TOP_SPEED * TICK;
/// More than can stand within the view range at the least separation.
const CAPACITY: usize = 640;
/// The most slots that one member writes to.
const LARGEST_SHARE: usize = CAPACITY + 2 * LANES;
/// An odd number of vectors, so that the columns do not contend for the same lines of the cache.
const SLOTS: usize = 2 * LARGEST_SHARE + LANES;
/// The distance given to lanes that hold nobody.
const FAR: f32 = 100.0;

/// What is round someone besides the people on their own surface.
#[derive(Clone, Copy, Debug)]
pub struct Setting<'a> {
    pub walls: &'a Walls,
    pub shut_doors: Option<&'a Walls>,
    /// People close by on a surface that joins this one, in this one's coordinates.
    pub beyond: &'a [Outward],
}

/// A wall near someone, relative to them.
#[derive(Clone, Copy, Debug)]
pub(super) struct NearWall {
    pub from: Vec2,
    pub to: Vec2,
    /// The unit vector to its nearest point.
    pub direction: Vec2,
    pub distance: f32,
    /// Whether this is the side that faces them.
    pub facing: bool,
}

#[derive(Clone, Debug)]
#[repr(align(64))]
pub(super) struct Column<T>(pub [T; SLOTS]);

impl Column<f32> {
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S, at: usize) -> f32x16<S> {
        f32x16::from_slice(simd, &self.0[at..at + LANES])
    }

    #[inline(always)]
    pub fn store<S: Simd>(&mut self, at: usize, values: f32x16<S>) {
        values.store_slice(&mut self.0[at..at + LANES]);
    }
}

impl<T: Copy + Default> Default for Column<T> {
    fn default() -> Self {
        Self([T::default(); _])
    }
}

/// Where one person's neighbours are in the squad's lists.
#[derive(Clone, Debug, Default)]
pub(super) struct Member {
    centre: Vec2,
    /// They start at a whole vector. Those from `beyond` come last.
    pub slots: Range<usize>,
    pub walls: Range<usize>,
    beyond: Range<usize>,
}

impl Member {
    /// Where each vector of neighbours starts.
    #[inline(always)]
    pub fn vectors(&self) -> impl Iterator<Item = usize> + use<> {
        (self.slots.start / LANES..self.slots.end.div_ceil(LANES).min(SLOTS / LANES)).map(|vector| vector * LANES)
    }
}

/// The neighbours and walls of a few people: a reusable buffer of about 65 kB.
///
/// One person's step is a long chain of operations that each wait for the last. So each stage is done for the whole
/// squad before the next, and the processor overlaps them.
#[derive(Clone, Debug, Default)]
pub struct Squad {
    pub(super) members: [Member; SQUAD],
    pub(super) len: usize,
    /// The first slot that no member has.
    free: usize,
    /// Their rows at first, and their ids once they are measured.
    pub(super) ids: Column<u32>,
    /// Unit vectors to the neighbours.
    pub(super) x: Column<f32>,
    pub(super) y: Column<f32>,
    pub(super) distance: Column<f32>,
    /// The distance again, but [`FAR`] for those whom a wall hides.
    pub(super) seen_at: Column<f32>,
    pub(super) velocity: [Column<f32>; 2],
    pub(super) heading: [Column<f32>; 2],
    pub(super) girth: Column<f32>,
    /// Written by [`Steps::plan`](super::Steps::plan): how threatening each is, from 0 to 1.
    pub(super) threat: Column<f32>,
    pub(super) walls: Vec<NearWall>,
    beyond: Vec<Record>,
    /// Where the last person's three runs of rows began.
    run_starts: [usize; 3],
}

impl Squad {
    /// Must precede the first of each ascending sequence of rows.
    pub fn start_at(&mut self, grid: &Grid, row: usize) {
        self.run_starts = first_keys(grid.keys[row]).map(|first| grid.keys.partition_point(|&key| key < first));
    }

    #[inline]
    pub fn clear(&mut self) {
        (self.len, self.free) = (0, 0);
        self.walls.clear();
        self.beyond.clear();
    }

    /// In a crush it fills with fewer than [`SQUAD`].
    #[inline]
    pub fn is_full(&self) -> bool {
        self.len == SQUAD || self.free + LARGEST_SHARE > SLOTS
    }

    /// Adds `row`, and returns which member it is. Its neighbours are whoever is in view range in the half plane `ahead`,
    /// whoever is close on any side, and walls.
    #[inline(always)]
    pub fn add<S: Simd>(
        &mut self,
        simd: S,
        grid: &Grid,
        bodies: &Bodies,
        setting: Setting,
        row: usize,
        ahead: Vec2,
    ) -> usize {
        let (centre, start) = (bodies.at(row), self.free);
        let (keys, lanes) = (&grid.keys[..], u32x16::from_fn(simd, |lane| lane as u32));
        let (xs, ys) = (&bodies.x[..keys.len()], &bodies.y[..keys.len()]);
        let mut end = start;
        for (strip, first) in first_keys(keys[row]).into_iter().enumerate() {
            let mut at = self.run_starts[strip];
            loop {
                let before = u32x16::from_slice(simd, &keys[at..at + LANES]).simd_lt(first).to_bitmask().count_ones();
                at += before as usize;
                if before < LANES as u32 {
                    break;
                }
            }
            self.run_starts[strip] = at;
            while end < start + CAPACITY {
                let (rows, numbers) = (at..at + LANES, lanes + at as u32);
                let in_run = u32x16::from_slice(simd, &keys[rows.clone()]).simd_le(first + 2 * REACH);
                let x = f32x16::from_slice(simd, &xs[rows.clone()]) - centre.x;
                let y = f32x16::from_slice(simd, &ys[rows]) - centre.y;
                let in_front = (x * ahead.x + y * ahead.y).simd_gt(0.0);
                let range = in_front
                    .select(f32x16::splat(simd, VIEW_RANGE * VIEW_RANGE), f32x16::splat(simd, FELT_RANGE * FELT_RANGE));
                let kept = in_run & (x * x + y * y).simd_lt(range) & !numbers.simd_eq(row as u32);
                numbers.compress(kept).store_slice(&mut self.ids.0[end..end + LANES]);
                end += kept.to_bitmask().count_ones() as usize;
                if keys[at + LANES - 1] > first + 2 * REACH {
                    break;
                }
                at += LANES;
            }
        }
        // Lanes that hold nobody are read too, so they must name a row.
        u32x16::splat(simd, 0).store_slice(&mut self.ids.0[end..end + LANES]);

        let (first_wall, first_beyond) = (self.walls.len(), self.beyond.len());
        if !setting.beyond.is_empty() {
            let room = (start + CAPACITY).saturating_sub(end);
            self.beyond.extend(setting.beyond.iter().take(room).map(|&other| Record::from(other)));
            let added = self.beyond.len() - first_beyond;
            self.ids.0[end..end + added + LANES].fill(0);
            end += added;
        }
        self.add_walls(setting.walls, centre);
        if let Some(doors) = setting.shut_doors {
            self.add_walls(doors, centre);
        }
        let (walls, beyond) = (first_wall..self.walls.len(), first_beyond..self.beyond.len());
        self.members[self.len] = Member { centre, slots: start..end, walls, beyond };
        (self.len, self.free) = (self.len + 1, end.next_multiple_of(LANES));
        self.len - 1
    }

    #[inline(always)]
    fn add_walls(&mut self, walls: &Walls, centre: Vec2) {
        for wall in walls.near(centre) {
            let (from, to) = (wall.from - centre, wall.to - centre);
            let (nearest, facing) = (nearest_on_segment(Vec2::ZERO, from, to), from.perp_dot(to) > 0.0);
            let range = if facing { VIEW_RANGE } else { FELT_RANGE / 2.0 };
            if nearest.length_squared() < range * range {
                let distance = nearest.length().max(1e-6);
                self.walls.push(NearWall { from, to, direction: nearest / distance, distance, facing });
            }
        }
    }

    /// Looks at the neighbours of all who have been added. Call it once, before anything is asked about them.
    #[inline(always)]
    pub fn measure<S: Simd>(&mut self, simd: S, bodies: &Bodies) {
        for at in (0..self.free.min(SLOTS) / LANES).map(|vector| vector * LANES) {
            let [x, y, vx, vy, hx, hy, girth, ids] = bodies.columns(simd, &self.ids.0[at..at + LANES]);
            self.x.store(at, x);
            self.y.store(at, y);
            self.velocity[0].store(at, vx);
            self.velocity[1].store(at, vy);
            self.heading[0].store(at, hx);
            self.heading[1].store(at, hy);
            self.girth.store(at, girth);
            ids.to_bits().store_slice(&mut self.ids.0[at..at + LANES]);
        }
        if !self.beyond.is_empty() {
            self.place_those_beyond();
        }

        let (far, zero) = (f32x16::splat(simd, FAR), f32x16::splat(simd, 0.0));
        for member in &self.members[..self.len] {
            let own_surface = member.slots.end - member.beyond.len();
            for at in member.vectors() {
                let slots = u32x16::from_fn(simd, |lane| lane as u32) + at as u32;
                let filled = slots.simd_lt(member.slots.end as u32);
                let x = filled.select(self.x.load(simd, at) - member.centre.x, far);
                let y = filled.select(self.y.load(simd, at) - member.centre.y, zero);
                let distance = (x * x + y * y).max(1e-8).sqrt();
                let mut seen_at = distance;
                for &NearWall { from, to, facing, .. } in &self.walls[member.walls.clone()] {
                    if facing {
                        let (after_from, before_to) = (y * from.x - x * from.y, x * to.y - y * to.x);
                        let behind = (after_from + before_to).simd_gt(from.perp_dot(to));
                        seen_at = (after_from.simd_ge(0.0) & before_to.simd_ge(0.0) & behind).select(far, seen_at);
                    }
                }
                let inverse = f32x16::splat(simd, 1.0) / distance;
                self.x.store(at, x * inverse);
                self.y.store(at, y * inverse);
                self.distance.store(at, distance);
                // This surface's walls do not hide those on the next.
                self.seen_at.store(at, slots.simd_lt(own_surface as u32).select(seen_at, distance));
            }
        }
    }

    fn place_those_beyond(&mut self) {
        for Member { slots, beyond, .. } in &self.members[..self.len] {
            for (slot, Record(fields)) in (slots.end - beyond.len()..).zip(&self.beyond[beyond.clone()]) {
                let ([vx, vy], [hx, hy]) = (&mut self.velocity, &mut self.heading);
                let columns = [&mut self.x, &mut self.y, vx, vy, hx, hy, &mut self.girth];
                columns.into_iter().zip(fields).for_each(|(column, &value)| column.0[slot] = value);
                self.ids.0[slot] = fields[7].to_bits();
            }
        }
    }

    /// Has `companions` seem to a member `factor` times as far off, to all but the guard.
    pub fn keep_company(&mut self, member: usize, companions: &[u32], factor: f32) {
        for slot in self.members[member].slots.clone().filter(|&slot| companions.contains(&self.ids.0[slot])) {
            self.seen_at.0[slot] *= factor;
        }
    }

    #[inline(always)]
    pub fn around(&self, member: usize) -> Around<'_> {
        Around { squad: self, member: &self.members[member] }
    }
}

/// The lowest key of a neighbour in the strip below, the same strip and the strip above.
#[inline(always)]
fn first_keys(key: u32) -> [u32; 3] {
    [key - STRIP - REACH, key - REACH, key + STRIP - REACH]
}
