//! Walls, their corners, and the sight lines that they block.

use glam::Vec2;

use crate::Area;
use crate::buckets::{Buckets, Cells};
use crate::geometry::{nearest_on_segment, ring_edges, segments_meet};
use crate::walking::VIEW_RANGE;

const CELL_SIZE: f32 = 2.0;
/// Covers rounding, for a line that runs along the border of two cells.
const SLACK: f32 = 0.01;
/// A wall that turns away from the floor by more than the angle with this cosine (20°) makes a corner.
const CORNER: f32 = 0.94;

/// Two walls are across from each other if their directions are within the angle with this cosine of opposite.
const ACROSS: f32 = 0.7;

/// One edge of a floor, which is on its left.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Wall {
    pub from: Vec2,
    pub to: Vec2,
    /// Whether `to` is a corner that juts into the floor.
    juts: bool,
}

#[derive(Debug)]
pub struct Walls {
    walls: Vec<Wall>,
    /// Their ends again, to load into vectors.
    lines: Vec<[f32; 4]>,
    crossing: Buckets,
    in_view_range: Buckets,
}

impl Walls {
    pub(crate) fn new(floor: &Area) -> Self {
        let mut walls = Vec::new();
        for ring in floor.rings() {
            let edges: Vec<_> = ring_edges(ring).filter(|(from, to)| from != to).collect();
            let wall = |(&(from, to), &(_, next)): (&(Vec2, Vec2), &(Vec2, Vec2))| {
                let (along, onward) = ((to - from).normalize_or_zero(), (next - to).normalize_or_zero());
                Wall { from, to, juts: along.perp_dot(onward) < 0.0 && along.dot(onward) < CORNER }
            };
            walls.extend(edges.iter().zip(edges.iter().cycle().skip(1)).map(wall));
        }
        Self::within(walls, floor.bounds())
    }

    /// Walls that stand free, with floor on both sides, as shut doors do.
    pub fn standing(lines: &[[Vec2; 2]]) -> Self {
        let walls = lines.iter().flat_map(|&[a, b]| [(a, b), (b, a)]).map(|(from, to)| Wall { from, to, juts: false });
        let points = || lines.iter().flatten().copied();
        let margin = VIEW_RANGE + CELL_SIZE;
        let bounds = (points().fold(Vec2::MAX, Vec2::min) - margin, points().fold(Vec2::MIN, Vec2::max) + margin);
        Self::within(walls.collect(), bounds)
    }

    fn within(walls: Vec<Wall>, bounds: (Vec2, Vec2)) -> Self {
        let cells = Cells::new(bounds, CELL_SIZE);
        let within = |margin| Buckets::new(cells, walls.len(), |i| cells.along(walls[i].from, walls[i].to, margin));
        let lines = walls.iter().map(|Wall { from, to, .. }| [from.x, from.y, to.x, to.y]).collect();
        Self { crossing: within(SLACK), in_view_range: within(VIEW_RANGE), lines, walls }
    }

    /// Whether no wall stands between two points.
    pub fn clear_between(&self, p: Vec2, q: Vec2) -> bool {
        // A wall that a short line meets is near its middle, and open ground has none.
        if p.distance_squared(q) < VIEW_RANGE * VIEW_RANGE * 3.9 && self.numbers_near((p + q) / 2.0).is_empty() {
            return true;
        }
        !self.crossing.cells.along(p, q, SLACK).flat_map(|run| self.crossing.items(run)).any(|&wall| {
            let Wall { from, to, .. } = self.walls[wall as usize];
            segments_meet(p, q, from, to)
        })
    }

    /// Every wall within [`VIEW_RANGE`] of `p`, and some a little farther.
    #[inline(always)]
    pub(crate) fn numbers_near(&self, p: Vec2) -> &[u32] {
        self.in_view_range.items(self.in_view_range.cells.at(p))
    }

    #[inline(always)]
    pub(crate) fn line(&self, number: u32) -> &[f32; 4] {
        &self.lines[number as usize]
    }

    #[inline]
    pub(crate) fn near(&self, p: Vec2) -> impl Iterator<Item = &Wall> {
        self.numbers_near(p).iter().map(|&wall| &self.walls[wall as usize])
    }

    /// The distance to the nearest wall, up to [`VIEW_RANGE`].
    pub fn distance(&self, p: Vec2) -> f32 {
        self.near(p).map(|wall| nearest_on_segment(p, wall.from, wall.to).distance(p)).fold(VIEW_RANGE, f32::min)
    }

    /// The distance to the nearest wall and on to one across from it, up to twice [`VIEW_RANGE`].
    pub(crate) fn gap_at(&self, p: Vec2) -> f32 {
        let offsets = || self.near(p).map(|wall| nearest_on_segment(p, wall.from, wall.to) - p);
        let nearest = offsets().min_by_key(|offset| offset.length_squared().to_bits()).unwrap_or(Vec2::X * VIEW_RANGE);
        let across = offsets().filter(|offset| offset.dot(nearest) < -ACROSS * offset.length() * nearest.length());
        nearest.length() + across.map(Vec2::length).fold(VIEW_RANGE, f32::min)
    }

    /// The distance to the nearest corner that juts into the floor, up to [`VIEW_RANGE`].
    pub(crate) fn corner_distance(&self, p: Vec2) -> f32 {
        self.near(p).filter(|wall| wall.juts).map(|wall| wall.to.distance(p)).fold(VIEW_RANGE, f32::min)
    }
}
