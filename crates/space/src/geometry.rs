//! Points, segments and areas in a surface's local metres.

use glam::Vec2;
use serde::{Deserialize, Serialize};

/// A point on a surface.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Spot {
    pub surface: u16,
    pub at: Vec2,
}

/// `(number as usize).min(most)` for a `most` below 2³¹. Processors convert to `i32` much faster.
#[inline(always)]
pub(crate) fn whole_up_to(number: f32, most: u32) -> u32 {
    ((number as i32).max(0) as u32).min(most)
}

/// The point of the segment from `a` to `b` that is nearest to `p`.
#[inline]
pub(crate) fn nearest_on_segment(p: Vec2, a: Vec2, b: Vec2) -> Vec2 {
    let along = b - a;
    a + along * ((p - a).dot(along) / along.length_squared().max(1e-12)).clamp(0.0, 1.0)
}

/// Whether two segments meet. Touching counts, so that nothing slips through the joint of two walls.
#[inline]
pub(crate) fn segments_meet(p: Vec2, q: Vec2, a: Vec2, b: Vec2) -> bool {
    let (a_side, b_side) = ((q - p).perp_dot(a - p), (q - p).perp_dot(b - p));
    let (p_side, q_side) = ((b - a).perp_dot(p - a), (b - a).perp_dot(q - a));
    a_side * b_side <= 0.0 && p_side * q_side <= 0.0 && p_side != q_side
}

/// The edges of a ring whose last point does not repeat its first.
pub(crate) fn ring_edges(ring: &[Vec2]) -> impl Iterator<Item = (Vec2, Vec2)> {
    ring.iter().copied().zip(ring.iter().copied().cycle().skip(1))
}

/// The point on `edges` that is nearest to `p`; `p` itself if there are none.
pub(crate) fn nearest_on_edges(p: Vec2, edges: impl Iterator<Item = (Vec2, Vec2)>) -> Vec2 {
    edges
        .map(|(a, b)| nearest_on_segment(p, a, b))
        .min_by(|a, b| a.distance_squared(p).total_cmp(&b.distance_squared(p)))
        .unwrap_or(p)
}

/// The unit vector `from` turned towards the unit vector `to` by at most the angle whose cosine and sine are `most`.
#[inline]
pub fn turn_towards(from: Vec2, to: Vec2, most: Vec2) -> Vec2 {
    if from.dot(to) >= most.x {
        return to;
    }
    let turn = if from.perp_dot(to) >= 0.0 { most } else { Vec2::new(most.x, -most.y) };
    turn.rotate(from).normalize()
}

/// Polygons with holes, such as an exit.
#[derive(Clone, Debug)]
pub struct Area {
    rings: Vec<Vec<Vec2>>,
    low: Vec2,
    high: Vec2,
}

impl Area {
    /// Outer rings run counter-clockwise and holes clockwise.
    pub(crate) fn new(rings: Vec<Vec<Vec2>>) -> Self {
        let points = || rings.iter().flatten().copied();
        let (low, high) = (points().fold(Vec2::MAX, Vec2::min), points().fold(Vec2::MIN, Vec2::max));
        Self { rings, low, high }
    }

    pub(crate) fn rings(&self) -> &[Vec<Vec2>] {
        &self.rings
    }

    pub(crate) fn edges(&self) -> impl Iterator<Item = (Vec2, Vec2)> {
        self.rings.iter().flat_map(|ring| ring_edges(ring))
    }

    /// The lowest and highest corners of the bounding box.
    pub fn bounds(&self) -> (Vec2, Vec2) {
        (self.low, self.high)
    }

    #[inline]
    pub(crate) fn may_overlap(&self, low: Vec2, high: Vec2) -> bool {
        (low.x <= self.high.x) & (low.y <= self.high.y) & (high.x >= self.low.x) & (high.y >= self.low.y)
    }

    pub fn contains(&self, p: Vec2) -> bool {
        let passes_right =
            |&(a, b): &(Vec2, Vec2)| (a.y > p.y) != (b.y > p.y) && ((b - a).perp_dot(p - a) > 0.0) == (b.y > a.y);
        self.may_overlap(p, p) && self.edges().filter(passes_right).count() % 2 == 1
    }

    /// Whether a step ends inside, or passes through. An area thinner than a stride is still entered.
    #[inline(always)]
    pub fn entered_by(&self, from: Vec2, to: Vec2) -> bool {
        self.may_overlap(from.min(to), from.max(to)) && self.meets_step(from, to)
    }

    #[inline(never)]
    fn meets_step(&self, from: Vec2, to: Vec2) -> bool {
        self.contains(to) || self.edges().any(|(a, b)| segments_meet(from, to, a, b))
    }
}
