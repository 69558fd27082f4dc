//! Reading the way at any point of one surface from the arrows at its vertices.

use std::sync::Arc;

use glam::Vec2;

use super::hindrance::Bars;
use super::march::{Arrow, March};
use super::mesh::Triangle;
use super::{Footing, Mesh, Region};
use crate::Surface;
use crate::geometry::nearest_on_edges;

/// Corners whose directions differ by more than 60° lie on different sides of a watershed, and are not blended.
pub(super) const SAME_WAY: f32 = 0.5;
/// Those that converge, as before a narrow door, are blended unless they are as opposed as this cosine.
pub(super) const HEAD_ON: f32 = -0.95;
/// Metres.
const TOUCHING: f32 = 0.01;
/// Within this many metres of the mesh's edge, a direction that leads straight out of it is replaced.
const AT_EDGE: f32 = 0.1;

/// Which way to go, and how far there is left.
#[derive(Clone, Copy, Debug)]
pub struct Way {
    /// A unit vector.
    pub direction: Vec2,
    /// Metres, with slow and awkward ones counting for more. Infinite if the goal cannot be reached.
    pub remaining: f32,
    /// The link that these are the last steps to.
    pub link: Option<u32>,
}

impl Way {
    pub(super) const NONE: Self = Self { direction: Vec2::X, remaining: f32::INFINITY, link: None };
}

/// Where ways end on a surface: in the goal, or where a link leaves it.
#[derive(Clone, Debug)]
pub(super) struct End {
    pub region: Arc<Region>,
    /// Metres still to go from there.
    pub beyond: f32,
    pub link: Option<u32>,
}

#[derive(Debug)]
pub(super) struct Field {
    arrows: Vec<Arrow>,
    /// The cheapest first.
    pub ends: Vec<End>,
    /// Triangles from which one walks straight to an end, in order, each with that end's position.
    last_triangles: Vec<(u32, u32)>,
    bars: Bars,
    /// One bit a triangle, set if it is a last one or barred.
    unusual: Vec<u64>,
}

impl Field {
    pub fn new(March { mesh, hindrances, arrows, .. }: March, mut ends: Vec<End>) -> Self {
        ends.sort_by(|a, b| a.beyond.total_cmp(&b.beyond));
        let mut last_triangles = Vec::new();
        for (end, position) in ends.iter().zip(0..) {
            let unbeaten = |&vertex: &u32| arrows[vertex as usize].remaining >= end.beyond - TOUCHING;
            for piece in &end.region.pieces {
                let triangle = mesh.triangle(piece.triangle);
                if triangle.vertices.iter().all(unbeaten) {
                    last_triangles.push((piece.triangle, position));
                }
                // A vertex where ways end has no direction to share with the triangles around it.
                for (vertex, corner) in triangle.vertices.into_iter().zip(triangle.corners) {
                    if unbeaten(&vertex) && nearest_on_edges(corner, piece.edges()).distance(corner) < TOUCHING {
                        last_triangles.extend(mesh.fan(vertex).iter().map(|blade| (blade.triangle, position)));
                    }
                }
            }
        }
        last_triangles.sort_unstable();
        last_triangles.dedup_by_key(|last| last.0);
        let mut unusual = vec![0; mesh.triangle_count().div_ceil(64)];
        for triangle in last_triangles.iter().map(|last| last.0).chain(hindrances.bars.triangles()) {
            unusual[triangle as usize / 64] |= 1 << (triangle % 64);
        }
        Self { arrows, ends, last_triangles, bars: hindrances.bars.clone(), unusual }
    }

    #[inline(always)]
    pub fn prefetch(&self, triangle: u32, mesh: &Mesh) {
        for vertex in mesh.triangle(triangle).vertices {
            crate::prefetch(&self.arrows[vertex as usize].remaining);
        }
    }

    /// The arrows at a triangle's corners, unless it is a last one or barred.
    #[inline(always)]
    pub fn usual_arrows(&self, number: u32, triangle: &Triangle) -> Option<[Arrow; 3]> {
        let [a, b, c] = triangle.vertices;
        (self.unusual[number as usize / 64] >> (number % 64) & 1 == 0)
            .then(|| [self.arrows[a as usize], self.arrows[b as usize], self.arrows[c as usize]])
    }

    /// The most that is left from a corner of the triangle.
    pub fn most_remaining(&self, triangle: u32, mesh: &Mesh) -> f32 {
        mesh.triangle(triangle)
            .vertices
            .iter()
            .map(|&vertex| self.arrows[vertex as usize].remaining)
            .fold(0.0, f32::max)
    }

    pub fn way(&self, from: Footing, surface: &Surface) -> Way {
        let triangle = surface.mesh.triangle(from.triangle);
        let Some(arrows) = self.usual_arrows(from.triangle, triangle) else { return self.unusual_way(from, surface) };
        if arrows[0].remaining == f32::INFINITY {
            return Way::NONE;
        }
        let weights @ [a, b, c] = triangle.weights(from.at);
        let agree = |i: usize, j: usize| {
            let (alike, parting) =
                (arrows[i].direction.dot(arrows[j].direction), arrows[i].direction - arrows[j].direction);
            alike >= SAME_WAY || alike > HEAD_ON && parting.dot(triangle.corners[i] - triangle.corners[j]) < 0.0
        };
        let direction = match agree(0, 1) && agree(1, 2) && agree(2, 0) {
            true => arrows[0].direction * a + arrows[1].direction * b + arrows[2].direction * c,
            false => at_watershed(triangle, &arrows, weights, from.at),
        };
        let remaining = arrows[0].remaining * a + arrows[1].remaining * b + arrows[2].remaining * c;
        Way { direction: direction.normalize_or(Vec2::X), remaining, link: None }
    }

    #[cold]
    fn unusual_way(&self, from: Footing, surface: &Surface) -> Way {
        let toll = |to: Vec2| self.bars.toll(from.triangle, from.at, to);
        let last = self.last_triangles.binary_search_by_key(&from.triangle, |last| last.0).ok();
        if let Some(end) = last.map(|found| &self.ends[self.last_triangles[found].1 as usize]) {
            let aim = self.last_aim(from, &end.region, surface);
            let remaining = end.beyond + aim.distance(from.at) + toll(aim);
            return Way { direction: (aim - from.at).normalize_or(Vec2::X), remaining, link: end.link };
        }
        // Beside a shut door, the corners beyond it are as good as far away.
        let triangle = surface.mesh.triangle(from.triangle);
        let via = |(vertex, corner): (u32, Vec2)| {
            let Arrow { direction, remaining } = self.arrows[vertex as usize];
            let (offset, toll) = (corner - from.at, toll(corner));
            let direction = if toll > 0.0 { offset } else { direction };
            Way {
                direction: direction.normalize_or(Vec2::X),
                remaining: remaining + offset.length() + toll,
                link: None,
            }
        };
        let ways = triangle.vertices.into_iter().zip(triangle.corners).map(via);
        ways.min_by_key(|way| way.remaining.to_bits()).unwrap_or(Way::NONE)
    }

    /// The goal's nearest edge or, if a wall spoils that, where the goal touches this triangle.
    fn last_aim(&self, from: Footing, goal: &Region, Surface { mesh, walls, .. }: &Surface) -> Vec2 {
        let aim = goal.nearest_inside(from.at);
        if walls.distance(aim) >= super::CLEARANCE && walls.clear_between(from.at, aim) {
            return aim;
        }
        match goal.piece(from.triangle) {
            Some(piece) => piece.nearest_inside(from.at),
            None => self.nearest_to_the_end(mesh, from.triangle).unwrap_or(aim),
        }
    }

    fn nearest_to_the_end(&self, mesh: &Mesh, triangle: u32) -> Option<Vec2> {
        let remaining = |&vertex: &u32| self.arrows[vertex as usize].remaining.to_bits();
        mesh.triangle(triangle).vertices.into_iter().min_by_key(remaining).map(|vertex| mesh.points[vertex as usize])
    }
}

/// The direction at `p` in a triangle whose corners disagree: a blend of those that agree with the best of them.
fn at_watershed(triangle: &Triangle, arrows: &[Arrow; 3], weights: [f32; 3], p: Vec2) -> Vec2 {
    let via = |i: usize| arrows[i].remaining - triangle.cost * arrows[i].direction.dot(p - triangle.corners[i]);
    let best = (0..3).min_by(|&i, &j| via(i).total_cmp(&via(j))).unwrap_or(0);
    let agreeing = (0..3).filter(|&i| arrows[i].direction.dot(arrows[best].direction) >= SAME_WAY);
    let direction = agreeing.map(|i| arrows[i].direction * (weights[i] + 1e-3)).sum::<Vec2>().normalize_or_zero();
    for (from, to) in (0..3).filter(|&edge| triangle.is_border(edge)).map(|edge| (edge, (edge + 1) % 3)) {
        let along = (triangle.corners[to] - triangle.corners[from]).normalize_or_zero();
        if along.perp_dot(p - triangle.corners[from]) < AT_EDGE && along.perp_dot(direction) < -SAME_WAY {
            return if arrows[to].remaining < arrows[from].remaining { along } else { -along };
        }
    }
    direction
}
