//! Fast marching over one mesh: the cheapest way from each vertex, at any angle.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::Vec2;

use super::{Hindrances, Mesh, Region};
use crate::geometry::nearest_on_edges;

/// A vertex is visited again only if its cost falls by more than this many metres.
const WORTH_REVISITING: f32 = 2e-3;

/// The way on from a vertex.
#[derive(Clone, Copy, Debug)]
pub(super) struct Arrow {
    /// A unit vector, or zero where the way ends.
    pub direction: Vec2,
    pub remaining: f32,
}

pub(super) struct March<'a> {
    pub mesh: &'a Mesh,
    pub hindrances: &'a Hindrances,
    pub arrows: Vec<Arrow>,
    front: BinaryHeap<Reverse<u64>>,
}

/// Costs are never negative, so their bits sort as they do.
fn entry(remaining: f32, vertex: u32) -> Reverse<u64> {
    Reverse(u64::from(remaining.to_bits()) << 32 | u64::from(vertex))
}

impl<'a> March<'a> {
    pub fn new(mesh: &'a Mesh, hindrances: &'a Hindrances) -> Self {
        let arrows = vec![Arrow { direction: Vec2::ZERO, remaining: f32::INFINITY }; mesh.points.len()];
        Self { mesh, hindrances, arrows, front: BinaryHeap::new() }
    }

    /// Adds somewhere that ways can end, with `beyond` metres still to go from there.
    pub fn end_in(&mut self, region: &Region, beyond: f32) {
        for piece in &region.pieces {
            let triangle = self.mesh.triangle(piece.triangle);
            for (vertex, corner) in triangle.vertices.into_iter().zip(triangle.corners) {
                let nearest = nearest_on_edges(corner, piece.edges());
                let toll = self.hindrances.bars.toll(piece.triangle, corner, nearest);
                let remaining = beyond + nearest.distance(corner) * triangle.cost + toll;
                self.offer(vertex, Arrow { direction: (nearest - corner).normalize_or_zero(), remaining }, 0.0);
            }
        }
    }

    #[inline]
    fn offer(&mut self, vertex: u32, arrow: Arrow, margin: f32) {
        if arrow.remaining < self.arrows[vertex as usize].remaining - margin {
            self.arrows[vertex as usize] = arrow;
            self.front.push(entry(arrow.remaining, vertex));
        }
    }

    /// The least that any vertex still to be visited has left.
    pub fn next_cost(&self) -> Option<f32> {
        self.front.peek().map(|entry| f32::from_bits((entry.0 >> 32) as u32))
    }

    /// Visits every vertex that has at most `reach` metres left.
    pub fn run(&mut self, reach: f32) {
        let (mesh, hindrances) = (self.mesh, self.hindrances);
        while let Some(popped) = self.front.pop().filter(|popped| *popped >= entry(reach, u32::MAX)) {
            let vertex = popped.0 as u32;
            let settled = self.arrows[vertex as usize].remaining;
            if popped != entry(settled, vertex) {
                continue;
            }
            for &number in mesh.fan(vertex) {
                let triangle = mesh.triangle(number);
                let [first, second] = match triangle.vertices {
                    [v, a, b] | [a, v, b] | [a, b, v] if v == vertex => [a, b],
                    _ => continue,
                };
                let (cost, barred) =
                    (triangle.cost + hindrances.delay_in(number), !hindrances.bars.across(number).is_empty());
                for (target, other) in [(first, second), (second, first)] {
                    if self.arrows[target as usize].remaining <= settled {
                        continue;
                    }
                    let [here, there, beside] = [target, vertex, other].map(|v| mesh.points[v as usize]);
                    // Past a door, ways keep to the triangle's edges, where it is clear which of them pass through it.
                    let (toll, at_other) = match barred {
                        true => (hindrances.bars.toll(number, here, there), f32::INFINITY),
                        false => (0.0, self.arrows[other as usize].remaining),
                    };
                    self.offer(
                        target,
                        across(there - here, settled + toll, beside - here, at_other, cost),
                        WORTH_REVISITING,
                    );
                }
            }
        }
    }

    /// The most that anyone in `region` has left.
    pub fn most_remaining_in(&self, region: &Region) -> f32 {
        let in_piece = |piece: &super::region::Piece| {
            let triangle = self.mesh.triangle(piece.triangle);
            let remaining = triangle.vertices.map(|vertex| self.arrows[vertex as usize].remaining);
            let at =
                |&point: &Vec2| triangle.weights(point).iter().zip(remaining).map(|(weight, left)| weight * left).sum();
            if remaining.contains(&f32::INFINITY) {
                f32::INFINITY
            } else {
                piece.rings.iter().flatten().map(at).fold(0.0, f32::max)
            }
        };
        region.pieces.iter().map(in_piece).fold(0.0, f32::max)
    }
}

/// The cheapest way from the origin through the edge from `a` to `b`, along which the remaining cost is linear.
#[inline]
fn across(a: Vec2, at_a: f32, b: Vec2, at_b: f32, cost: f32) -> Arrow {
    let length = a.distance(b);
    let along = (b - a) / length;
    let slope = (at_b - at_a) / (length * cost);
    let metres = if slope.abs() < 1.0 {
        (-a.dot(along) - slope * a.perp_dot(along).abs() / (1.0 - slope * slope).sqrt()).clamp(0.0, length)
    } else {
        0.0
    };
    let (through, there) = if metres > 0.0 { (a + along * metres, at_a + slope * cost * metres) } else { (a, at_a) };
    let distance = through.length().max(1e-9);
    Arrow { direction: through / distance, remaining: there + cost * distance }
}
