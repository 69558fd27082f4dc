//! What everyone shows to their neighbours, laid out for the neighbour pass.

use std::ops::Range;

use glam::Vec2;

use super::LANES;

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

/// x, y, velocity, heading, girth, and the bits of the id.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(32))]
pub(super) struct Record(pub [[f32; 4]; 2]);

impl From<Outward> for Record {
    #[inline]
    fn from(Outward { id, at, velocity, heading, girth }: Outward) -> Self {
        Self([[at.x, at.y, velocity.x, velocity.y], [heading.x, heading.y, girth, f32::from_bits(id)]])
    }
}

/// Everyone's [`Outward`], in the rows of the [`Grid`](crate::Grid).
#[derive(Clone, Debug, Default)]
pub struct Bodies {
    /// In all three, a spare vector follows the last row.
    pub(super) records: Vec<Record>,
    /// Positions again, as columns to search.
    pub(super) x: Vec<f32>,
    pub(super) y: Vec<f32>,
}

/// Some rows of [`Bodies`], to be written.
pub struct BodyRows<'a>(&'a mut [Record], &'a mut [f32], &'a mut [f32]);

impl BodyRows<'_> {
    #[inline]
    pub fn set(&mut self, row: usize, body: Outward) {
        (self.0[row], self.1[row], self.2[row]) = (body.into(), body.at.x, body.at.y);
    }
}

impl Bodies {
    /// Makes room for `rows`, and hands them out `size` at a time. Each must then be set.
    pub fn renew(&mut self, rows: usize, size: usize) -> impl Iterator<Item = BodyRows<'_>> {
        self.records.resize(rows + LANES, Record::default());
        self.x.resize(rows + LANES, 0.0);
        self.y.resize(rows + LANES, 0.0);
        let columns = self.x.chunks_mut(size).zip(self.y.chunks_mut(size));
        self.records.chunks_mut(size).zip(columns).map(|(records, (x, y))| BodyRows(records, x, y))
    }

    /// Has a row seem too far off to affect anyone's walking, until it is next set. Searches still find it.
    pub fn hide(&mut self, row: usize) {
        self.records[row].0[0][0] = 1e9;
    }

    #[inline]
    pub fn at(&self, row: usize) -> Vec2 {
        Vec2::new(self.x[row], self.y[row])
    }

    /// Those of `rows` that are within `radius` of `centre`, in order.
    #[inline]
    pub fn within(&self, rows: Range<usize>, centre: Vec2, radius: f32) -> impl Iterator<Item = usize> {
        self.matching(rows, move |at| at.distance_squared(centre) <= radius * radius)
    }

    /// Those of `rows` whose positions pass a test, in order. It is made on a vector at a time, so it should not branch.
    #[inline]
    pub fn matching(&self, rows: Range<usize>, test: impl Fn(Vec2) -> bool) -> impl Iterator<Item = usize> {
        let (mut next, mut first, mut bits) = (rows.start, 0, 0u32);
        std::iter::from_fn(move || {
            while bits == 0 {
                if next >= rows.end {
                    return None;
                }
                (first, next) = (next, next + LANES);
                let (x, y) = (&self.x[first..next], &self.y[first..next]);
                bits = (0..LANES).fold(0, |bits, lane| bits | u32::from(test(Vec2::new(x[lane], y[lane]))) << lane);
                bits &= (1 << (rows.end - first).min(LANES)) - 1;
            }
            let lane = bits.trailing_zeros() as usize;
            bits &= bits - 1;
            Some(first + lane)
        })
    }
}
