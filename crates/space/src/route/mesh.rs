//! The triangles that routes run over.

use geo::MultiPolygon;
use glam::Vec2;

use super::triangulate::triangulate;
use crate::buckets::{Buckets, Cells};
use crate::geometry::{nearest_on_edges, ring_edges};
use crate::plan::Walls;

/// Routes keep this many metres from walls, so a gap under twice this is closed.
pub const CLEARANCE: f32 = 0.18;
/// A body can be pressed this far off the mesh. The mesh beyond the thinnest wall is farther.
const OFF_MESH: f32 = 0.1;
/// How far to look for the mesh from a point in a crack.
const SEARCH_RADIUS: f32 = 4.0;
/// Triangles crossed in search of a point before the buckets are quicker.
const MOST_HOPS: usize = 12;
/// Ground within this many metres of a corner costs more, up to `1 + CORNER_COST` times as much, so that routes round
/// it. Plain walls cost nothing: triangles along them are too coarse, and routes would wobble.
const CORNER_SHYNESS: f32 = 0.6;
const CORNER_COST: f32 = 3.5;
/// A gap under this many metres must be squeezed through, which costs this much more for each metre that it lacks.
const SHOULDERS: f32 = 0.6;
const SQUEEZE_COST: f32 = 100.0;
const NONE: u32 = u32::MAX;

#[derive(Debug)]
#[repr(align(64))]
pub(super) struct Triangle {
    pub corners: [Vec2; 3],
    pub vertices: [u32; 3],
    /// The triangle across the edge from corner `i` to the next.
    neighbours: [u32; 3],
    /// What a metre here counts as.
    pub cost: f32,
    /// Triangles with the same number are connected.
    island: u32,
}

impl Triangle {
    /// For each edge, twice the area it spans with `p`: negative if `p` is beyond it.
    #[inline]
    pub fn sides(&self, p: Vec2) -> [f32; 3] {
        let [a, b, c] = self.corners.map(|corner| corner - p);
        [a.perp_dot(b), b.perp_dot(c), c.perp_dot(a)]
    }

    /// Each corner's share in `p`.
    #[inline]
    pub fn weights(&self, p: Vec2) -> [f32; 3] {
        let [c, a, b] = self.sides(p).map(|side| side.max(0.0));
        let share = 1.0 / (a + b + c + f32::MIN_POSITIVE);
        [a * share, b * share, c * share]
    }

    fn nearest(&self, p: Vec2) -> Vec2 {
        if self.sides(p).iter().all(|&side| side >= 0.0) { p } else { nearest_on_edges(p, ring_edges(&self.corners)) }
    }

    pub fn neighbours(&self) -> impl Iterator<Item = u32> + use<> {
        self.neighbours.into_iter().filter(|&next| next != NONE)
    }

    pub fn is_border(&self, edge: usize) -> bool {
        self.neighbours[edge] == NONE
    }

    pub fn centre(&self) -> Vec2 {
        self.corners.iter().sum::<Vec2>() / 3.0
    }

    pub fn bounds(&self) -> (Vec2, Vec2) {
        let [a, b, c] = self.corners;
        (a.min(b).min(c), a.max(b).max(c))
    }
}

/// A triangle as one of its vertices sees it. A march reads these, which lie together, and not the triangles.
#[derive(Clone, Copy, Debug)]
pub(super) struct Blade {
    pub triangle: u32,
    pub other_vertices: [u32; 2],
    pub cost: f32,
}

/// A point on the mesh, and the triangle that holds it.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Footing {
    pub triangle: u32,
    pub at: Vec2,
}

/// The part of a floor that is at least [`CLEARANCE`] from every wall.
#[derive(Debug)]
pub struct Mesh {
    pub(super) points: Vec<Vec2>,
    pub(super) triangles: Vec<Triangle>,
    /// The triangles at vertex `v` are `fans[fan_starts[v]..fan_starts[v + 1]]`.
    fans: Vec<Blade>,
    fan_starts: Vec<u32>,
    buckets: Buckets,
    is_one_island: bool,
}

impl Mesh {
    pub(crate) fn new(floor: &MultiPolygon, walls: &Walls, bounds: (Vec2, Vec2)) -> Result<Self, String> {
        let (points, corners) = triangulate(floor)?;
        let triangles: Vec<Triangle> = corners
            .iter()
            .map(|&vertices| {
                let corners = vertices.map(|v| points[v as usize]);
                let centre = corners.iter().sum::<Vec2>() / 3.0;
                let closeness = (1.0 - walls.corner_distance(centre) / CORNER_SHYNESS).max(0.0);
                let cost = 1.0
                    + CORNER_COST * closeness * closeness
                    + SQUEEZE_COST * (SHOULDERS - walls.gap_at(centre)).max(0.0);
                Triangle { corners, vertices, neighbours: [NONE; 3], cost, island: NONE }
            })
            .collect();

        let mut uses: Vec<(u32, u32)> =
            corners.iter().zip(0..).flat_map(|(vertices, t)| vertices.map(|v| (v, t))).collect();
        uses.sort_unstable();
        let fan_starts = (0..=points.len() as u32).map(|v| uses.partition_point(|&(u, _)| u < v) as u32).collect();
        let cells = Cells::new(bounds, 2.0);
        let buckets = Buckets::new(cells, triangles.len(), |t| {
            let (low, high) = triangles[t].bounds();
            cells.covering(low, high)
        });
        let blade = |&(vertex, triangle): &(u32, u32)| {
            let Triangle { vertices: [a, b, c], cost, .. } = triangles[triangle as usize];
            let other_vertices = [if vertex == a { b } else { a }, if vertex == c { b } else { c }];
            Blade { triangle, other_vertices, cost }
        };
        let fans = uses.iter().map(blade).collect();
        let mut mesh = Self { points, triangles, fans, fan_starts, buckets, is_one_island: false };
        mesh.link_neighbours();
        mesh.number_islands();
        mesh.is_one_island = mesh.triangles.iter().all(|triangle| triangle.island == 0);
        Ok(mesh)
    }

    fn link_neighbours(&mut self) {
        for t in 0..self.triangles.len() {
            let vertices = self.triangles[t].vertices;
            self.triangles[t].neighbours = std::array::from_fn(|edge| {
                let shares = |&other: &u32| {
                    other as usize != t && self.triangle(other).vertices.contains(&vertices[(edge + 1) % 3])
                };
                self.fan(vertices[edge]).iter().map(|blade| blade.triangle).find(shares).unwrap_or(NONE)
            });
        }
    }

    fn number_islands(&mut self) {
        for seed in 0..self.triangles.len() as u32 {
            let mut open = vec![seed];
            while let Some(t) = open.pop() {
                if self.triangle(t).island == NONE {
                    self.triangles[t as usize].island = seed;
                    open.extend(self.triangle(t).neighbours());
                }
            }
        }
    }

    pub fn triangle_count(&self) -> usize {
        self.triangles.len()
    }

    #[inline]
    pub(super) fn triangle(&self, triangle: u32) -> &Triangle {
        &self.triangles[triangle as usize]
    }

    pub(super) fn fan(&self, vertex: u32) -> &[Blade] {
        &self.fans[self.fan_starts[vertex as usize] as usize..self.fan_starts[vertex as usize + 1] as usize]
    }

    /// The triangles that may overlap a box, some more than once.
    pub fn near(&self, low: Vec2, high: Vec2) -> impl Iterator<Item = u32> {
        self.buckets.cells.covering(low, high).flat_map(|run| self.buckets.items(run)).copied()
    }

    /// A number that two triangles share if one can walk from one to the other.
    #[inline]
    pub fn island(&self, triangle: u32) -> u32 {
        if self.is_one_island { 0 } else { self.triangle(triangle).island }
    }

    /// The island of the footing that [`follow`](Self::follow) gives.
    #[inline]
    pub fn island_at(&self, last: u32, p: Vec2, walls: &Walls) -> u32 {
        if self.is_one_island { 0 } else { self.island(self.follow(last, p, walls).triangle) }
    }

    /// In a straight line, from middle to middle.
    pub fn metres_between(&self, from: u32, to: u32) -> f32 {
        self.triangle(from).centre().distance(self.triangle(to).centre())
    }

    #[inline(always)]
    pub fn prefetch(&self, triangle: u32) {
        crate::prefetch(self.triangle(triangle));
    }

    /// Whether a triangle holds `p`. If not, this is a hint that [`follow`](Self::follow) will soon be called.
    #[inline(always)]
    pub fn still_holds(&self, triangle: u32, p: Vec2) -> bool {
        let triangle = self.triangle(triangle);
        let holds = triangle.sides(p).iter().all(|&side| side >= 0.0);
        if !holds {
            triangle.neighbours().for_each(|next| self.prefetch(next));
        }
        holds
    }

    /// `p` with its triangle, if it is on the mesh.
    pub fn under(&self, p: Vec2) -> Option<Footing> {
        let holds = |&&t: &&u32| self.triangle(t).sides(p).iter().all(|&side| side >= 0.0);
        self.buckets.items(self.buckets.cells.at(p)).iter().find(holds).map(|&triangle| Footing { triangle, at: p })
    }

    /// The nearest point of the mesh that no wall parts from `p`, if there is one within a few metres.
    pub fn nearest(&self, p: Vec2, walls: &Walls) -> Option<Footing> {
        let within = |radius: f32| {
            self.near(p - radius, p + radius)
                .map(|triangle| Footing { triangle, at: self.triangle(triangle).nearest(p) })
                .filter(|found| found.at.distance(p) <= radius && walls.clear_between(p, found.at))
                .min_by(|a, b| a.at.distance_squared(p).total_cmp(&b.at.distance_squared(p)))
        };
        self.under(p).or_else(|| within(2.0 * CLEARANCE)).or_else(|| within(SEARCH_RADIUS))
    }

    /// As [`nearest`](Self::nearest), but quick for someone who was in triangle `last` a step ago.
    #[inline(always)]
    pub fn follow(&self, last: u32, p: Vec2, walls: &Walls) -> Footing {
        if self.triangle(last).sides(p).iter().all(|&side| side >= 0.0) {
            return Footing { triangle: last, at: p };
        }
        self.follow_out_of(last, p, walls)
    }

    #[inline(never)]
    fn follow_out_of(&self, last: u32, p: Vec2, walls: &Walls) -> Footing {
        self.hop(last, p)
            .or_else(|| self.nearest(p, walls))
            .unwrap_or_else(|| Footing { triangle: last, at: self.triangle(last).nearest(p) })
    }

    fn hop(&self, mut triangle: u32, p: Vec2) -> Option<Footing> {
        for _ in 0..MOST_HOPS {
            let here = self.triangle(triangle);
            let sides = here.sides(p);
            match (0..3).find(|&edge| sides[edge] < 0.0 && here.neighbours[edge] != NONE) {
                Some(edge) => triangle = here.neighbours[edge],
                None => {
                    return Some(Footing { triangle, at: here.nearest(p) })
                        .filter(|found| found.at.distance(p) <= OFF_MESH);
                }
            }
        }
        None
    }

    /// Whether one can walk in a straight line from one point to the other.
    pub fn straight_between(&self, from: Footing, to: Footing) -> bool {
        // Starting a little inside its triangle keeps a line along the mesh's edge from being called blocked.
        let inward = |footing: Footing| footing.at.move_towards(self.triangle(footing.triangle).centre(), 0.01);
        let (start, end) = (inward(from), inward(to));
        let mut triangle = from.triangle;
        for _ in 0..self.triangles.len() {
            if triangle == to.triangle {
                return true;
            }
            let here = self.triangle(triangle);
            let on_left = here.corners.map(|corner| (end - start).perp_dot(corner - start) > 0.0);
            match (0..3).find(|&edge| !on_left[edge] && on_left[(edge + 1) % 3]) {
                Some(edge) if here.sides(end)[edge] >= 0.0 => return true,
                Some(edge) if here.neighbours[edge] != NONE => triangle = here.neighbours[edge],
                _ => return false,
            }
        }
        false
    }
}
