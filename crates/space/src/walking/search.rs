//! Finding the rows of someone's neighbours.

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, u32x8};
use glam::Vec2;

use super::squad::Octet;
use super::{Bodies, FELT_RANGE, LANES, VIEW_RANGE};
use crate::Grid;
use crate::grid::{REACH, STRIP};
use crate::lanes::{OCTET, SQUAD};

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

/// The neighbours that one member has among [`LANES`] rows.
#[derive(Clone, Copy, Debug)]
struct Find {
    first_row: u32,
    /// A bit for each row.
    kept: u16,
    member: u16,
    /// Where they go in the member's list.
    position: u32,
}

/// It tests rows for a whole squad before it lists any. Where a list goes on depends on the test before, and some
/// processors hold back every read until they know where earlier writes go.
#[derive(Clone, Debug, Default)]
pub(super) struct Search {
    /// Where the last person's three runs of rows began.
    starts: [usize; 3],
    finds: Vec<Find>,
}

impl Search {
    /// For an ascending sequence of rows.
    pub fn start_at(&mut self, grid: &Grid, row: usize) {
        self.starts = first_keys(grid.keys[row]).map(|first| grid.keys.partition_point(|&key| key < first));
    }

    /// Finds whoever is in view range in the half plane `ahead` or close on any side, and returns how many they are.
    #[inline(always)]
    pub fn find<S: Simd>(
        &mut self,
        simd: S,
        grid: &Grid,
        bodies: &Bodies,
        member: usize,
        row: usize,
        ahead: Vec2,
    ) -> usize {
        let (keys, centre) = (&grid.keys[..], bodies.at(row));
        let (xs, ys) = (&bodies.x[..keys.len()], &bodies.y[..keys.len()]);
        let (firsts, mut starts, mut count) = (first_keys(keys[row]), self.starts, 0);
        for (start, first) in starts.iter_mut().zip(firsts) {
            loop {
                let reached = u32x8::from_slice(simd, &keys[*start..*start + OCTET]).simd_ge(first).to_bitmask();
                *start += OCTET - reached.count_ones() as usize;
                if reached != 0 {
                    break;
                }
            }
        }
        self.starts = starts;

        let ranges = [f32x8::splat(simd, VIEW_RANGE * VIEW_RANGE), f32x8::splat(simd, FELT_RANGE * FELT_RANGE)];
        for (mut at, first) in starts.into_iter().zip(firsts) {
            let last = first + 2 * REACH;
            loop {
                let (keys, xs, ys) = (&keys[at..at + LANES], &xs[at..at + LANES], &ys[at..at + LANES]);
                let mut kept = 0;
                for half in [0, OCTET] {
                    let in_run = u32x8::from_slice(simd, &keys[half..half + OCTET]).simd_le(last);
                    let x = f32x8::from_slice(simd, &xs[half..half + OCTET]) - centre.x;
                    let y = f32x8::from_slice(simd, &ys[half..half + OCTET]) - centre.y;
                    let range = (x * ahead.x + y * ahead.y).simd_gt(0.0).select(ranges[0], ranges[1]);
                    kept |= (in_run & (x * x + y * y).simd_lt(range)).to_bitmask() << half;
                }
                let kept = (kept & !(1 << row.wrapping_sub(at).min(LANES))) as u16;
                self.finds.push(Find { first_row: at as u32, kept, member: member as u16, position: count });
                count += kept.count_ones();
                if keys[LANES - 1] > last {
                    break;
                }
                at += LANES;
            }
        }
        (count as usize).min(CAPACITY)
    }

    /// Writes the list of each member who has been given to [`find`](Self::find) since this was last called.
    #[inline(always)]
    pub fn list<S: Simd>(&mut self, simd: S, octets: &mut [Octet; SQUAD / OCTET]) {
        for &Find { first_row, kept, member, position } in &self.finds {
            let (member, [low, high]) = (usize::from(member) % SQUAD, kept.to_le_bytes());
            let into = &mut octets[member / OCTET].rows[member % OCTET][(position as usize).min(CAPACITY)..][..LANES];
            for (bits, first_row, skipped) in [(low, first_row, 0), (high, first_row + OCTET as u32, low.count_ones())]
            {
                let rows = u32x8::from_fn(simd, |lane| SET_BITS[usize::from(bits)][lane].into()) + first_row;
                rows.store_slice(&mut into[skipped as usize..][..OCTET]);
            }
        }
        self.finds.clear();
    }
}

/// The lowest key of a neighbour in the strip below, the same strip and the strip above.
#[inline(always)]
fn first_keys(key: u32) -> [u32; 3] {
    [key - STRIP - REACH, key - REACH, key + STRIP - REACH]
}
