//! What makes one surface harder to cross for a while: crowds, shut doors and closed ground.

use glam::Vec2;

use super::Mesh;
use crate::geometry::{ring_edges, segments_meet};

/// Metres that passing a shut door counts as. It is finite, so that those with no other way go and wait at the door.
pub const SHUT_DOOR: f32 = 2000.0;

/// The sides of the ring round closed ground, and the metres more that a metre counts for at its middle.
const SIDES: usize = 16;
const INSIDE_CLOSED: f32 = 20.0;

/// The doors that cut across triangles, in order of triangle.
#[derive(Clone, Debug, Default)]
pub(super) struct Bars(Vec<(u32, [Vec2; 2])>);

impl Bars {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn triangles(&self) -> impl Iterator<Item = u32> {
        self.0.iter().map(|bar| bar.0)
    }

    #[inline]
    pub fn across(&self, triangle: u32) -> &[(u32, [Vec2; 2])] {
        let from = &self.0[self.0.partition_point(|bar| bar.0 < triangle)..];
        &from[..from.iter().take_while(|bar| bar.0 == triangle).count()]
    }

    /// What a step inside a triangle costs for the doors that it passes.
    pub fn toll(&self, triangle: u32, from: Vec2, to: Vec2) -> f32 {
        if self.across(triangle).iter().any(|&(_, [a, b])| segments_meet(from, to, a, b)) { SHUT_DOOR } else { 0.0 }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Hindrances {
    /// For each triangle, or empty for none.
    delays: Vec<f32>,
    pub(super) bars: Bars,
    /// Links that leave this surface, and the metres more that each counts for.
    pub waits: Vec<(u32, f32)>,
}

impl Hindrances {
    pub(super) const NONE: Self = Self { delays: Vec::new(), bars: Bars(Vec::new()), waits: Vec::new() };

    pub fn shut(&mut self, mesh: &Mesh, door @ [a, b]: [Vec2; 2]) {
        let cut =
            |&triangle: &u32| ring_edges(&mesh.triangle(triangle).corners).any(|(p, q)| segments_meet(p, q, a, b));
        self.bars.0.extend(mesh.near(a.min(b), a.max(b)).filter(cut).map(|triangle| (triangle, door)));
        self.bars.0.sort_by_key(|bar| bar.0);
        self.bars.0.dedup();
    }

    /// Closes a disc: its edge counts as a shut door, and the quickest way from inside it is out.
    pub fn close(&mut self, mesh: &Mesh, centre: Vec2, radius: f32) {
        let corner = |side: usize| {
            centre + Vec2::from_angle(std::f32::consts::TAU * (side % SIDES) as f32 / SIDES as f32) * radius
        };
        (0..SIDES).for_each(|side| self.shut(mesh, [corner(side), corner(side + 1)]));
        self.delay(mesh, centre - radius, centre + radius, |point| {
            INSIDE_CLOSED * (1.0 - point.distance(centre) / radius)
        });
    }

    /// Makes each metre in a box count for as many more as `delay` says at that point.
    pub fn delay(&mut self, mesh: &Mesh, low: Vec2, high: Vec2, delay: impl Fn(Vec2) -> f32) {
        self.delays.resize(mesh.triangle_count(), 0.0);
        for triangle in mesh.near(low, high) {
            let centre = mesh.triangle(triangle).centre();
            if centre.cmpge(low).all() && centre.cmplt(high).all() {
                self.delays[triangle as usize] = self.delays[triangle as usize].max(delay(centre));
            }
        }
    }

    pub(super) fn wait_at(&self, link: u32) -> f32 {
        self.waits.iter().find(|wait| wait.0 == link).map_or(0.0, |wait| wait.1)
    }

    #[inline]
    pub(super) fn delay_in(&self, triangle: u32) -> f32 {
        self.delays.get(triangle as usize).copied().unwrap_or(0.0)
    }
}
