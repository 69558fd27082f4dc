//! The one neighbour pass.

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, u32x16};
use glam::Vec2;

use super::{LANES, SEPARATION, TICK, TOP_SPEED, Threat, VIEW_RANGE};
use crate::Grid;
use crate::geometry::nearest_on_segment;
use crate::grid::{REACH, STRIP};
use crate::plan::Walls;

/// People behind count only within this many metres.
const FELT_RANGE: f32 = SEPARATION + 2.0 * TOP_SPEED * TICK;
/// More than can stand within the view range at the least separation.
pub(super) const CAPACITY: usize = 640;
const INDEX_BITS: u32 = 1023;
/// The distance given to lanes that hold nobody.
const FAR: f32 = 100.0;

/// What one body shows to its neighbours.
#[derive(Clone, Copy, Debug, Default)]
pub struct Outward {
    pub id: u32,
    pub at: Vec2,
    pub velocity: Vec2,
    /// The way it faces if it is walking, even without progress. If it stands, the way that it is being moved.
    pub heading: Vec2,
    /// Metres of extra room that others give it if they can, as for someone lying down.
    pub girth: f32,
}

/// Everyone's [`Outward`] as columns, in the rows of the [`Grid`].
#[derive(Clone, Debug, Default)]
pub struct Bodies {
    ids: Vec<u32>,
    /// x, y, velocity, heading and girth.
    columns: [Vec<f32>; 7],
}

impl Bodies {
    /// Makes a row nobody's neighbour, until the next fill. It must not gather either.
    pub fn hide(&mut self, row: usize) {
        self.columns[0][row] = 1e9;
    }

    pub fn fill(&mut self, bodies: impl ExactSizeIterator<Item = Outward>) {
        let padded = bodies.len() + LANES;
        self.ids.resize(padded, 0);
        let mut columns = self.columns.each_mut().map(|column| {
            column.resize(padded, 0.0);
            &mut column[..padded]
        });
        for (row, Outward { id, at, velocity, heading, girth }) in bodies.enumerate() {
            self.ids[row] = id;
            for (column, value) in
                columns.iter_mut().zip([at.x, at.y, velocity.x, velocity.y, heading.x, heading.y, girth])
            {
                column[row] = value;
            }
        }
    }
}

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

/// One gathered neighbour, relative to the person at the centre.
#[derive(Clone, Copy, Debug)]
pub struct Neighbour {
    pub id: u32,
    pub direction: Vec2,
    pub distance: f32,
    pub velocity: Vec2,
    pub girth: f32,
}

#[derive(Clone, Debug)]
#[repr(align(64))]
pub(super) struct Column<T>(pub [T; CAPACITY + 2 * LANES]);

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

/// The neighbours and walls of one person at a time: a reusable buffer of about 35 kB.
#[derive(Clone, Debug, Default)]
pub struct Around {
    pub(super) count: usize,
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
    /// Written by [`step`](super::step): how threatening each is, from 0 to 1.
    pub(super) threat: Column<f32>,
    pub(super) walls: Vec<NearWall>,
    /// Where the last person's three runs of rows began.
    run_starts: [usize; 3],
}

impl Around {
    /// Must precede the first of each ascending sequence of rows.
    pub fn start_at(&mut self, grid: &Grid, row: usize) {
        self.run_starts = first_keys(grid.keys[row]).map(|first| grid.keys.partition_point(|&key| key < first));
    }

    /// Collects whoever is in view range in the half plane `ahead` of `row`, whoever is close on any side, and walls.
    #[inline(always)]
    pub fn gather<S: Simd>(
        &mut self,
        simd: S,
        grid: &Grid,
        bodies: &Bodies,
        setting: Setting,
        row: usize,
        ahead: Vec2,
    ) {
        let [xs, ys, others @ ..] = &bodies.columns;
        let (centre, me) = (Vec2::new(xs[row], ys[row]), bodies.ids[row]);
        let mut count = 0;
        for (strip, first) in first_keys(grid.keys[row]).into_iter().enumerate() {
            let mut at = self.run_starts[strip];
            loop {
                let before =
                    u32x16::from_slice(simd, &grid.keys[at..at + LANES]).simd_lt(first).to_bitmask().count_ones();
                at += before as usize;
                if before < LANES as u32 {
                    break;
                }
            }
            self.run_starts[strip] = at;
            while count < CAPACITY {
                let rows = at..at + LANES;
                let in_run = u32x16::from_slice(simd, &grid.keys[rows.clone()]).simd_le(first + 2 * REACH);
                let ids = u32x16::from_slice(simd, &bodies.ids[rows.clone()]);
                let x = f32x16::from_slice(simd, &xs[rows.clone()]) - centre.x;
                let y = f32x16::from_slice(simd, &ys[rows.clone()]) - centre.y;
                let in_front = (x * ahead.x + y * ahead.y).simd_gt(0.0);
                let range = in_front
                    .select(f32x16::splat(simd, VIEW_RANGE * VIEW_RANGE), f32x16::splat(simd, FELT_RANGE * FELT_RANGE));
                let kept = in_run & (x * x + y * y).simd_lt(range) & !ids.simd_eq(me);
                ids.compress(kept).store_slice(&mut self.ids.0[count..count + LANES]);
                self.x.store(count, x.compress(kept));
                self.y.store(count, y.compress(kept));
                let ([vx, vy], [hx, hy]) = (&mut self.velocity, &mut self.heading);
                for (to, from) in [vx, vy, hx, hy, &mut self.girth].into_iter().zip(others) {
                    to.store(count, f32x16::from_slice(simd, &from[rows.clone()]).compress(kept));
                }
                count += kept.to_bitmask().count_ones() as usize;
                if in_run.any_false() {
                    break;
                }
                at += LANES;
            }
        }
        self.count = count;
        for other in setting.beyond.iter().take(CAPACITY.saturating_sub(count)) {
            self.add(other, centre);
        }
        self.walls.clear();
        self.gather_walls(setting.walls, centre);
        if let Some(doors) = setting.shut_doors {
            self.gather_walls(doors, centre);
        }
        self.measure(simd);
        // This surface's walls do not hide those on the next.
        if self.count > count {
            self.seen_at.0[count..self.count].copy_from_slice(&self.distance.0[count..self.count]);
        }
    }

    fn add(&mut self, &Outward { id, at, velocity, heading, girth }: &Outward, centre: Vec2) {
        let ([vx, vy], [hx, hy], at) = (&mut self.velocity, &mut self.heading, at - centre);
        let columns = [&mut self.x, &mut self.y, vx, vy, hx, hy, &mut self.girth];
        for (column, value) in
            columns.into_iter().zip([at.x, at.y, velocity.x, velocity.y, heading.x, heading.y, girth])
        {
            column.0[self.count] = value;
        }
        self.ids.0[self.count] = id;
        self.count += 1;
    }

    #[inline(always)]
    fn gather_walls(&mut self, walls: &Walls, centre: Vec2) {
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

    /// Turns offsets into directions and distances, and marks who is hidden.
    #[inline(always)]
    fn measure<S: Simd>(&mut self, simd: S) {
        let (far, zero) = (f32x16::splat(simd, FAR), f32x16::splat(simd, 0.0));
        for at in self.vectors() {
            let filled = u32x16::from_fn(simd, |lane| lane as u32).simd_lt((self.count - at) as u32);
            let (x, y) = (filled.select(self.x.load(simd, at), far), filled.select(self.y.load(simd, at), zero));
            let distance = (x * x + y * y).max(1e-8).sqrt();
            let mut seen_at = distance;
            for &NearWall { from, to, facing, .. } in &self.walls {
                if facing {
                    let (after_from, before_to) = (y * from.x - x * from.y, x * to.y - y * to.x);
                    let beyond = (after_from + before_to).simd_gt(from.perp_dot(to));
                    seen_at = (after_from.simd_ge(0.0) & before_to.simd_ge(0.0) & beyond).select(far, seen_at);
                }
            }
            let inverse = f32x16::splat(simd, 1.0) / distance;
            self.x.store(at, x * inverse);
            self.y.store(at, y * inverse);
            self.distance.store(at, distance);
            self.seen_at.store(at, seen_at);
        }
    }

    /// Has `companions` seem `factor` times as far off to all but the guard.
    pub fn keep_company(&mut self, companions: &[u32], factor: f32) {
        for (id, seen_at) in self.ids.0[..self.count].iter().zip(&mut self.seen_at.0) {
            if companions.contains(id) {
                *seen_at *= factor;
            }
        }
    }

    /// Where each vector of neighbours starts.
    #[inline(always)]
    pub(super) fn vectors(&self) -> impl Iterator<Item = usize> + use<> {
        (0..self.count.min(CAPACITY + LANES).div_ceil(LANES)).map(|vector| vector * LANES)
    }

    #[inline]
    pub fn neighbour(&self, index: usize) -> Neighbour {
        Neighbour {
            id: self.ids.0[index],
            direction: Vec2::new(self.x.0[index], self.y.0[index]),
            distance: self.distance.0[index],
            velocity: Vec2::new(self.velocity[0].0[index], self.velocity[1].0[index]),
            girth: self.girth.0[index],
        }
    }

    /// Those within `metres` whom no wall hides.
    #[inline]
    pub fn neighbours_within(&self, metres: f32) -> impl Iterator<Item = Neighbour> {
        (0..self.count).filter(move |&index| self.seen_at.0[index] < metres).map(|index| self.neighbour(index))
    }

    /// The neighbour with the highest threat, as the last [`step`](super::step) measured it, but for the one at `except`.
    #[inline(always)]
    pub fn worst_threat<S: Simd>(&self, simd: S, except: usize) -> Threat {
        // A threat is never negative, so its bits sort as it does; the lowest ten make way for its index.
        let mut worst = u32x16::splat(simd, 0);
        for at in self.vectors() {
            let index = u32x16::from_fn(simd, |lane| lane as u32) + at as u32;
            let ranked = self.threat.load(simd, at).abs().to_bits() & !INDEX_BITS | index;
            worst = worst.max(index.simd_eq(except as u32).select(u32x16::splat(simd, 0), ranked));
        }
        let worst = worst.reduce_max();
        Threat { index: (worst & INDEX_BITS) as usize, level: f32::from_bits(worst & !INDEX_BITS) }
    }

    /// The nearest wall on the left of `ahead` and the nearest on its right, each as a direction and a distance.
    #[inline]
    pub fn walls_beside(&self, ahead: Vec2) -> [(Vec2, f32); 2] {
        let mut nearest = [(Vec2::ZERO, VIEW_RANGE); 2];
        for wall in self.walls.iter().filter(|wall| wall.facing) {
            let side = &mut nearest[usize::from(ahead.perp_dot(wall.direction) < 0.0)];
            if wall.distance < side.1 {
                *side = (wall.direction, wall.distance);
            }
        }
        nearest
    }
}

/// The lowest key of a neighbour in the strip below, the same strip and the strip above.
#[inline(always)]
fn first_keys(key: u32) -> [u32; 3] {
    [key - STRIP - REACH, key - REACH, key + STRIP - REACH]
}
