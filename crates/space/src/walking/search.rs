//! Finding the rows of someone's neighbours.

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, u32x8};
use glam::Vec2;

use super::{Bodies, FELT_RANGE, LANES, VIEW_RANGE};
use crate::Grid;
use crate::grid::{REACH, STRIP};
use crate::lanes::OCTET;

/// More than can stand within the view range at the least separation.
pub(super) const CAPACITY: usize = 640;

/// For each set of eight bits, the positions of those that are set.
static SET_BITS: [[u8; OCTET]; 256] = {
    let (mut table, mut bits) = ([[0; OCTET]; 256], 0);
    while bits < table.len() {
        let (mut left, mut at) = (bits, 0);
        while left != 0 {
            table[bits][at] = left.trailing_zeros() as u8;
            (left, at) = (left & (left - 1), at + 1);
        }
        bits += 1;
    }
    table
};

/// One person's neighbours. What follows them is left over from others, but names a row.
pub(super) type Rows = [u32; CAPACITY + LANES];

/// Where the last person's three runs of rows began.
#[derive(Clone, Debug, Default)]
pub(super) struct Search([usize; 3]);

impl Search {
    /// For an ascending sequence of rows.
    pub fn starting_at(grid: &Grid, row: usize) -> Self {
        Self(first_keys(grid.keys[row]).map(|first| grid.keys.partition_point(|&key| key < first)))
    }

    /// Lists whoever is in view range in the half plane `ahead` or close on any side, and returns how many they are.
    #[inline(always)]
    pub fn find<S: Simd>(
        &mut self,
        simd: S,
        grid: &Grid,
        bodies: &Bodies,
        row: usize,
        ahead: Vec2,
        found: &mut Rows,
    ) -> usize {
        let (keys, centre) = (&grid.keys[..], bodies.at(row));
        let seeker = Seeker { keys, xs: &bodies.x[..keys.len()], ys: &bodies.y[..keys.len()], row, centre, ahead };
        let ([below, level, above], [low, middle, high]) = (first_keys(keys[row]), &mut self.0);
        let count = seeker.scan::<S, false>(simd, below, low, found, 0);
        let count = seeker.scan::<S, true>(simd, level, middle, found, count);
        seeker.scan::<S, false>(simd, above, high, found, count).min(CAPACITY)
    }
}

#[derive(Clone, Copy)]
struct Seeker<'a> {
    keys: &'a [u32],
    xs: &'a [f32],
    ys: &'a [f32],
    row: usize,
    centre: Vec2,
    ahead: Vec2,
}

impl Seeker<'_> {
    /// Moves `start` up to the key `first`, and adds the neighbours in that strip to the `count` that are `found`.
    #[inline(always)]
    fn scan<S: Simd, const IS_OWN_STRIP: bool>(
        &self,
        simd: S,
        first: u32,
        start: &mut usize,
        found: &mut Rows,
        mut count: usize,
    ) -> usize {
        let (Self { keys, xs, ys, centre, ahead, .. }, last, mut at) = (*self, first + 2 * REACH, *start);
        loop {
            let reached = u32x8::from_slice(simd, &keys[at..at + OCTET]).simd_ge(first).to_bitmask();
            at += OCTET - reached.count_ones() as usize;
            if reached != 0 {
                break;
            }
        }
        *start = at;
        let ranges = [f32x8::splat(simd, VIEW_RANGE * VIEW_RANGE), f32x8::splat(simd, FELT_RANGE * FELT_RANGE)];
        while count < CAPACITY {
            let (keys, xs, ys) = (&keys[at..at + LANES], &xs[at..at + LANES], &ys[at..at + LANES]);
            let (into, mut added) = (&mut found[count..count + LANES], 0);
            for half in [0, OCTET] {
                let in_run = u32x8::from_slice(simd, &keys[half..half + OCTET]).simd_le(last);
                let x = f32x8::from_slice(simd, &xs[half..half + OCTET]) - centre.x;
                let y = f32x8::from_slice(simd, &ys[half..half + OCTET]) - centre.y;
                let range = (x * ahead.x + y * ahead.y).simd_gt(0.0).select(ranges[0], ranges[1]);
                let mut kept = in_run & (x * x + y * y).simd_lt(range);
                if IS_OWN_STRIP {
                    let lanes = u32x8::from_fn(simd, |lane| (half + lane) as u32);
                    kept &= !lanes.simd_eq(self.row.wrapping_sub(at) as u32);
                }
                let kept = kept.to_bitmask() as u8;
                let rows = u32x8::from_fn(simd, |lane| SET_BITS[usize::from(kept)][lane].into()) + (at + half) as u32;
                rows.store_slice(&mut into[added..added + OCTET]);
                added += kept.count_ones() as usize;
            }
            count += added;
            if keys[LANES - 1] > last {
                break;
            }
            at += LANES;
        }
        count
    }
}

/// The lowest key of a neighbour in the strip below, the same strip and the strip above.
#[inline(always)]
fn first_keys(key: u32) -> [u32; 3] {
    [key - STRIP - REACH, key - REACH, key + STRIP - REACH]
}
