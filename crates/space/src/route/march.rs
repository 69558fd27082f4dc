//! Fast marching over one mesh: the cheapest way from each vertex, at any angle.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x4, f32x8};
use glam::Vec2;

use super::mesh::Blade;
use super::{Hindrances, Mesh, Region};
use crate::geometry::nearest_on_edges;
use crate::lanes::{Eight, OCTET, by_field, set_bits};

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

/// A march that has been put down, and borrows nothing.
#[derive(Debug)]
pub(super) struct Paused {
    arrows: Vec<Arrow>,
    front: BinaryHeap<Reverse<u64>>,
}

impl Paused {
    /// It must be given what it was begun with.
    pub fn resume<'a>(self, mesh: &'a Mesh, hindrances: &'a Hindrances) -> March<'a> {
        March { mesh, hindrances, arrows: self.arrows, front: self.front }
    }

    /// The least that any vertex still to be visited has left.
    pub fn next_cost(&self) -> Option<f32> {
        self.front.peek().map(|entry| f32::from_bits((entry.0 >> 32) as u32))
    }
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

    pub fn pause(self) -> Paused {
        Paused { arrows: self.arrows, front: self.front }
    }

    /// Visits every vertex that has at most `reach` metres left. False if it runs out of `visits` first.
    pub fn run(&mut self, reach: f32, visits: &mut usize) -> bool {
        dispatch!(Level::new(), simd => self.run_with(simd, reach, visits))
    }

    #[inline(always)]
    fn run_with<S: Simd>(&mut self, simd: S, reach: f32, visits: &mut usize) -> bool {
        while *visits > 0 {
            let Some(popped) = self.front.pop().filter(|popped| *popped >= entry(reach, u32::MAX)) else { return true };
            let vertex = popped.0 as u32;
            if popped == entry(self.arrows[vertex as usize].remaining, vertex) {
                *visits -= 1;
                for blades in self.mesh.fan(vertex).chunks(OCTET) {
                    self.visit(simd, vertex, blades);
                }
            }
        }
        false
    }

    /// Offers the other two vertices of each triangle a way through the edge that is across from them.
    #[inline(always)]
    fn visit<S: Simd>(&mut self, simd: S, vertex: u32, blades: &[Blade]) {
        let (points, Hindrances { bars, .. }) = (&self.mesh.points[..], self.hindrances);
        let (there, settled) = (points[vertex as usize], self.arrows[vertex as usize].remaining);
        // For either vertex: x, y, what it has left, and what a metre costs.
        let mut corners = [[[0.0; 4]; OCTET]; 2];
        for (lane, blade) in (0..OCTET).zip(blades) {
            let cost = blade.cost + self.hindrances.delay_in(blade.triangle);
            for (corners, other) in corners.iter_mut().zip(blade.other_vertices) {
                let Vec2 { x, y } = points[other as usize];
                f32x4::load_array(simd, [x, y, self.arrows[other as usize].remaining, cost])
                    .store_slice(&mut corners[lane]);
            }
        }
        let corners = [by_field(simd, corners[0].each_ref()), by_field(simd, corners[1].each_ref())];
        let mut offers = [[Eight::default(); 3]; 2];
        let mut worthwhile = 0;
        for side in 0..2 {
            let ([x, y, remaining, cost], [other_x, other_y, mut at_other, _]) = (corners[side], corners[1 - side]);
            let mut at_vertex = f32x8::splat(simd, settled);
            // Past a door, ways keep to the triangle's edges, where it is clear which of them pass through it.
            if !bars.is_empty() {
                for (lane, blade) in blades.iter().enumerate().filter(|(_, it)| !bars.across(it.triangle).is_empty()) {
                    at_vertex[lane] += bars.toll(blade.triangle, points[blade.other_vertices[side] as usize], there);
                    at_other[lane] = f32::INFINITY;
                }
            }
            let (to_vertex, to_other) = ([-x + there.x, -y + there.y], [other_x - x, other_y - y]);
            let [x, y, offered] = across(to_vertex, at_vertex, to_other, at_other, cost);
            offers[side] = [Eight::of(x), Eight::of(y), Eight::of(offered)];
            let gains = remaining.simd_gt(settled) & offered.simd_lt(remaining - WORTH_REVISITING);
            worthwhile |= (gains.to_bitmask() & ((1 << blades.len()) - 1)) << (side * OCTET);
        }
        for bit in set_bits(worthwhile) {
            let (side, lane) = (bit / OCTET % 2, bit % OCTET);
            let [x, y, remaining] = &offers[side];
            let arrow = Arrow { direction: Vec2::new(x.0[lane], y.0[lane]), remaining: remaining.0[lane] };
            self.offer(blades[lane].other_vertices[side], arrow, WORTH_REVISITING);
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

/// The cheapest way from the origin through the edge from `a` to `b`, along which the remaining cost is linear: x and y of
/// its direction, and its cost.
#[inline(always)]
fn across<S: Simd>(
    [a_x, a_y]: [f32x8<S>; 2],
    at_a: f32x8<S>,
    [b_x, b_y]: [f32x8<S>; 2],
    at_b: f32x8<S>,
    cost: f32x8<S>,
) -> [f32x8<S>; 3] {
    let (x, y) = (b_x - a_x, b_y - a_y);
    let length = (x * x + y * y).sqrt();
    let (along_x, along_y, slope) = (x / length, y / length, (at_b - at_a) / (length * cost));
    let aside = (a_x * along_y - a_y * along_x).abs();
    let metres = -(a_x * along_x + a_y * along_y) - slope * aside / (-(slope * slope) + 1.0).sqrt();
    let (is_past_a, metres) = (slope.abs().simd_lt(1.0) & metres.simd_gt(0.0), metres.min(length));
    let (x, y) = (is_past_a.select(a_x + along_x * metres, a_x), is_past_a.select(a_y + along_y * metres, a_y));
    let distance = (x * x + y * y).sqrt().max(1e-9);
    [x / distance, y / distance, is_past_a.select(at_a + slope * cost * metres, at_a) + cost * distance]
}
