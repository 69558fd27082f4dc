//! A fixed uniform grid of item numbers.

use std::ops::Range;

use glam::Vec2;

use crate::geometry::whole_up_to;

/// Cells grow beyond the wanted size rather than exceed this number.
const MOST_CELLS: f32 = 2e6;

/// Square cells over a rectangle. Points outside it count as in the nearest cell.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cells {
    low: Vec2,
    per_metre: f32,
    columns: usize,
    rows: usize,
}

impl Cells {
    pub fn new((low, high): (Vec2, Vec2), wanted_size: f32) -> Self {
        let extent = high - low;
        let per_metre = 1.0 / wanted_size.max((extent.x * extent.y / MOST_CELLS).sqrt());
        Self { low, per_metre, columns: (extent.x * per_metre) as usize + 1, rows: (extent.y * per_metre) as usize + 1 }
    }

    #[inline]
    fn column(&self, x: f32) -> usize {
        whole_up_to((x - self.low.x) * self.per_metre, self.columns as u32 - 1) as usize
    }

    #[inline]
    fn row(&self, y: f32) -> usize {
        whole_up_to((y - self.low.y) * self.per_metre, self.rows as u32 - 1) as usize
    }

    #[inline]
    pub fn at(&self, p: Vec2) -> Range<usize> {
        let cell = self.row(p.y) * self.columns + self.column(p.x);
        cell..cell + 1
    }

    /// A run of cells for each row, covering the box from `low` to `high`.
    pub fn covering(self, low: Vec2, high: Vec2) -> impl Iterator<Item = Range<usize>> {
        (self.row(low.y)..=self.row(high.y)).map(move |row| self.run(row, low.x, high.x))
    }

    /// A run of cells for each row, covering everything within `margin` of the segment.
    pub fn along(self, a: Vec2, b: Vec2, margin: f32) -> impl Iterator<Item = Range<usize>> {
        let (a, b) = if a.y <= b.y { (a, b) } else { (b, a) };
        (self.row(a.y - margin)..=self.row(b.y + margin)).map(move |row| {
            let bottom = self.low.y + row as f32 / self.per_metre;
            let x_at = |y: f32| a.x + (b.x - a.x) * ((y - a.y) / (b.y - a.y)).clamp(0.0, 1.0);
            let (from, to) = if b.y - a.y < 1e-3 {
                (a.x, b.x)
            } else {
                (x_at(bottom - margin), x_at(bottom + 1.0 / self.per_metre + margin))
            };
            self.run(row, from.min(to) - margin, from.max(to) + margin)
        })
    }

    fn run(&self, row: usize, from_x: f32, to_x: f32) -> Range<usize> {
        row * self.columns + self.column(from_x)..row * self.columns + self.column(to_x) + 1
    }
}

/// For each cell, the numbers of the items that were placed in it.
#[derive(Debug)]
pub(crate) struct Buckets {
    pub cells: Cells,
    starts: Vec<u32>,
    items: Vec<u32>,
}

impl Buckets {
    pub fn new<R: Iterator<Item = Range<usize>>>(cells: Cells, count: usize, cells_of: impl Fn(usize) -> R) -> Self {
        let mut starts = vec![0u32; cells.columns * cells.rows + 1];
        for cell in (0..count).flat_map(&cells_of).flatten() {
            starts[cell] += 1;
        }
        let mut total = 0;
        for start in &mut starts {
            total += *start;
            *start = total;
        }
        let mut items = vec![0; total as usize];
        for item in (0..count).rev() {
            for cell in cells_of(item).flatten() {
                starts[cell] -= 1;
                items[starts[cell] as usize] = item as u32;
            }
        }
        Self { cells, starts, items }
    }

    /// The items of a run of cells; one that lies in several comes several times.
    #[inline]
    pub fn items(&self, run: Range<usize>) -> &[u32] {
        &self.items[self.starts[run.start] as usize..self.starts[run.end] as usize]
    }
}
