//! People in order of where they are.

use std::ops::Range;

use glam::Vec2;

use crate::geometry::whole_up_to;
use crate::walking::{LANES, VIEW_RANGE};
use crate::{Spot, Surface};

const CELLS_PER_METRE: f32 = 4.0;
/// Added to a key to move one strip up.
pub(crate) const STRIP: u32 = 1 << 16;
/// Added to a key to move right by at least the view range.
pub(crate) const REACH: u32 = (VIEW_RANGE * CELLS_PER_METRE) as u32 + 1;

/// Where a surface's cells lie among the keys. Empty strips and columns surround them, so that looking past an edge
/// never reaches another strip or surface.
#[derive(Clone, Copy, Debug)]
struct Layout {
    low: Vec2,
    first_strip: u32,
    last_strip: u32,
    last_column: u32,
}

/// Sorts people into strips as high as the view range, and each strip from left to right. Someone's neighbours are
/// then three runs of rows. Time and memory depend on the number of people, not on the floor's area.
#[derive(Clone, Debug, Default)]
pub struct Grid {
    layouts: Vec<Layout>,
    /// Sorted, and followed by a vector of `u32::MAX`.
    pub(crate) keys: Vec<u32>,
    pairs: [Vec<(u32, u32)>; 2],
    /// Once sorted, the row at which each strip ends.
    counts: Vec<u32>,
}

impl Grid {
    /// `None` if the surfaces are too many to number their strips.
    pub fn new<'a>(surfaces: impl IntoIterator<Item = &'a Surface>) -> Option<Self> {
        let mut next_strip = 1;
        let layout = |surface: &Surface| {
            let (low, high) = surface.floor.bounds();
            let (first_strip, last_strip) = (next_strip, next_strip + ((high.y - low.y) / VIEW_RANGE) as u32);
            next_strip = last_strip + 2;
            Layout { low, first_strip, last_strip, last_column: REACH + ((high.x - low.x) * CELLS_PER_METRE) as u32 }
        };
        let layouts = surfaces.into_iter().map(layout).collect();
        (next_strip < STRIP - 1).then(|| Self { layouts, keys: vec![u32::MAX; LANES], ..Self::default() })
    }

    #[inline(always)]
    fn key(&self, Spot { surface, at }: Spot) -> u32 {
        let layout = &self.layouts[usize::from(surface)];
        let strip = whole_up_to((at.y - layout.low.y) / VIEW_RANGE, layout.last_strip - layout.first_strip);
        let column = whole_up_to((at.x - layout.low.x) * CELLS_PER_METRE, layout.last_column - REACH);
        (layout.first_strip + strip) * STRIP + REACH + column
    }

    /// Sorts, and returns for each new row its key and the number that came with its spot. Ties keep their order.
    pub fn sort(&mut self, spots: impl Iterator<Item = (Spot, u32)>) -> &[(u32, u32)] {
        let [mut pairs, mut spare] = std::mem::take(&mut self.pairs);
        pairs.clear();
        pairs.extend(spots.map(|(spot, number)| (self.key(spot), number)));
        spare.resize(pairs.len(), (0, 0));
        let columns = self.layouts.iter().map(|layout| layout.last_column + 1).max().unwrap_or(0);
        let strips = self.layouts.last().map_or(0, |layout| layout.last_strip + 1);
        counting_sort(&pairs, &mut spare, &mut self.counts, columns, |key| key % STRIP);
        counting_sort(&spare, &mut pairs, &mut self.counts, strips, |key| key / STRIP);
        self.keys.clear();
        self.keys.extend(pairs.iter().map(|&(key, _)| key).chain([u32::MAX; LANES]));
        self.pairs = [pairs, spare];
        &self.pairs[0]
    }

    /// The rows of everyone on a surface.
    pub fn rows_on(&self, surface: u16) -> Range<usize> {
        let Layout { first_strip, last_strip, .. } = self.layouts[usize::from(surface)];
        let before = |strip: u32| self.keys.partition_point(|&key| key < strip * STRIP);
        before(first_strip)..before(last_strip + 1)
    }

    /// Runs of rows that hold everyone within `radius` of `centre`, and some who are farther.
    #[inline]
    pub fn rows_near(&self, centre: Spot, radius: f32) -> impl Iterator<Item = Range<usize>> {
        let [low, high] = [centre.at - radius, centre.at + radius].map(|at| self.key(Spot { at, ..centre }));
        (low / STRIP..=high / STRIP).map(move |strip| {
            let [first, last] = [low, high].map(|key| strip * STRIP + key % STRIP);
            let Some(&[start, end]) = self.counts.get(strip as usize - 1..=strip as usize) else { return 0..0 };
            let (start, keys) = (start as usize, &self.keys[start as usize..end as usize]);
            start + keys.partition_point(|&key| key < first)..start + keys.partition_point(|&key| key <= last)
        })
    }
}

fn counting_sort(
    from: &[(u32, u32)],
    to: &mut [(u32, u32)],
    counts: &mut Vec<u32>,
    digits: u32,
    digit: impl Fn(u32) -> u32,
) {
    counts.clear();
    counts.resize(digits as usize, 0);
    for &(key, _) in from {
        counts[digit(key) as usize] += 1;
    }
    let mut total = 0;
    for count in counts.iter_mut() {
        total += std::mem::replace(count, total);
    }
    for &pair in from {
        let next = &mut counts[digit(pair.0) as usize];
        to[*next as usize] = pair;
        *next += 1;
    }
}
