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

/// The people in a stretch of a strip if they were spread evenly, to within a factor of two.
const IN_A_STRETCH: usize = 2;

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
    counts: Vec<u32>,
    /// Each strip is cut into `stretches` of `1 << shift` columns, and `starts` has the first row of each.
    starts: Vec<u32>,
    stretches: u32,
    shift: u32,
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

    /// What [`sort`](Self::sort) orders a spot by. It is never `u32::MAX`.
    #[inline(always)]
    pub fn key(&self, Spot { surface, at }: Spot) -> u32 {
        let layout = &self.layouts[usize::from(surface)];
        let strip = whole_up_to((at.y - layout.low.y) / VIEW_RANGE, layout.last_strip - layout.first_strip);
        let column = whole_up_to((at.x - layout.low.x) * CELLS_PER_METRE, layout.last_column - REACH);
        (layout.first_strip + strip) * STRIP + REACH + column
    }

    /// Sorts, and returns for each new row its key and the number that came with it. Ties keep their order.
    pub fn sort(&mut self, keys: impl Iterator<Item = (u32, u32)>) -> &[(u32, u32)] {
        let [mut pairs, mut spare] = std::mem::take(&mut self.pairs);
        pairs.clear();
        pairs.extend(keys);
        spare.resize(pairs.len(), (0, 0));
        let columns = self.layouts.iter().map(|layout| layout.last_column + 1).max().unwrap_or(0);
        let strips = self.layouts.last().map_or(0, |layout| layout.last_strip + 1);
        counting_sort(&pairs, &mut spare, &mut self.counts, columns, |key| key % STRIP);
        counting_sort(&spare, &mut pairs, &mut self.counts, strips, |key| key / STRIP);
        self.keys.clear();
        self.keys.extend(pairs.iter().map(|&(key, _)| key).chain([u32::MAX; LANES]));
        self.pairs = [pairs, spare];
        self.find_starts(columns, strips);
        &self.pairs[0]
    }

    fn find_starts(&mut self, columns: u32, strips: u32) {
        let wanted = (self.pairs[0].len() / IN_A_STRETCH / strips.max(1) as usize).max(1);
        self.shift = (columns as usize).div_ceil(wanted).next_power_of_two().ilog2();
        self.stretches = (columns >> self.shift) + 1;
        let mut starts = std::mem::take(&mut self.starts);
        starts.clear();
        starts.resize((strips * self.stretches) as usize + 1, 0);
        for (&(key, _), end) in self.pairs[0].iter().zip(1..) {
            starts[self.stretch(key) + 1] = end;
        }
        let mut end = 0;
        for start in &mut starts {
            end = end.max(*start);
            *start = end;
        }
        self.starts = starts;
    }

    #[inline(always)]
    fn stretch(&self, key: u32) -> usize {
        (key / STRIP * self.stretches + ((key % STRIP) >> self.shift)) as usize
    }

    /// How many rows have a lower key.
    #[inline(always)]
    fn rows_before(&self, key: u32) -> usize {
        let Some(&[start, end]) = self.starts.get(self.stretch(key)..self.stretch(key) + 2) else { return 0 };
        let (start, end) = (start as usize, end as usize);
        if end - start <= LANES {
            start + self.keys[start..start + LANES].iter().map(|&other| u32::from(other < key)).sum::<u32>() as usize
        } else {
            start + self.keys[start..end].partition_point(|&other| other < key)
        }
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
        let (low, high) =
            (self.key(Spot { at: centre.at - radius, ..centre }), self.key(Spot { at: centre.at + radius, ..centre }));
        (low / STRIP..high / STRIP + 1).map(move |strip| {
            self.rows_before(strip * STRIP + low % STRIP)..self.rows_before(strip * STRIP + high % STRIP + 1)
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
