//! From a host's points and angles to surfaces and unit vectors.

use std::f32::consts::FRAC_PI_4;

use passerby_source::Problem;
use passerby_space::route::Footing;
use passerby_space::walking::TICK;
use passerby_space::{Spot, Surface, Vec2};

use crate::world::{Walker, World, unit};

/// Metres of height by which another surface must be nearer, before someone is taken off their own.
const STAYING: f64 = 0.5;
/// Metres off the floor from which someone is put back on its edge. A host's walls are never quite ours.
const STRAYING: f32 = 1.0;
/// Metres a second above which a move is a jump, and no velocity.
const JUMP: f32 = 40.0;

pub(in crate::world) type Place = (u16, Footing);

pub(super) fn direction(angle: Option<f32>, name: &str) -> Result<Option<Vec2>, Problem> {
    match angle {
        Some(angle) if !angle.is_finite() => Err(Problem::new(format!("`{name}` must be a number of radians"))),
        _ => Ok(angle.map(unit)),
    }
}

/// A point of the floor's edge close to `at`, which may be inside a wall.
fn edge_near(surface: &Surface, at: Vec2) -> Option<Footing> {
    let probes = (0..16).map(|turn| at + unit(turn as f32 * FRAC_PI_4) * STRAYING * if turn < 8 { 0.5 } else { 1.0 });
    let found = probes
        .filter_map(|probe| surface.mesh.under(probe))
        .map(|found| surface.mesh.follow(found.triangle, at, &surface.walls));
    found.min_by_key(|found| found.at.distance(at).to_bits())
}

impl World {
    /// The floor at a point that is nearest to it in height, for someone who was at `last`.
    pub(super) fn place_at(&self, [x, y, z]: [f64; 3], last: Option<(u16, u32)>) -> Result<Place, Problem> {
        let off_floor = || Problem::new(format!("({x:.2}, {y:.2}) is not on the floor"));
        if ![x, y, z].iter().all(|metres| metres.abs() < 1e9) {
            return Err(Problem::new(format!("({x}, {y}, {z}) is no position")));
        }
        let ground = &self.scene.ground;
        let height_off = |&(surface, footing): &Place| (self.locate(Spot { surface, at: footing.at }).1[2] - z).abs();
        let own = last.map(|(number, triangle)| {
            let (surface, at) = (ground.surface(number), ground.surface(number).to_local([x, y]));
            (number, at, surface.mesh.follow(triangle, at, &surface.walls))
        });
        if let Some((number, at, footing)) = own
            && (footing.at == at || ground.surface(number).floor.contains(at))
            && height_off(&(number, footing)) <= STAYING
        {
            return Ok((number, Footing { at, ..footing }));
        }

        let under = ground.site.surfaces().iter().zip(0..).filter_map(|(surface, number)| {
            let at = surface.to_local([x, y]);
            let footing = surface.floor.contains(at).then(|| surface.mesh.nearest(at, &surface.walls))??;
            Some((number, Footing { at, ..footing }))
        });
        let edge = own.and_then(|(number, at, _)| Some((number, edge_near(ground.surface(number), at)?)));
        let cost = |place: &Place| height_off(place) + if Some(*place) == edge { STAYING } else { 0.0 };
        under.chain(edge).min_by(|a, b| cost(a).total_cmp(&cost(b))).ok_or_else(off_floor)
    }

    /// The velocity that takes a body to `place` in a tick.
    pub(super) fn velocity_to(&self, walker: &Walker, (surface, footing): Place) -> Vec2 {
        let shift = self.scene.ground.surface(walker.surface).shift_to(self.scene.ground.surface(surface));
        let velocity = (footing.at - (walker.motion.at + shift)) / TICK;
        if velocity.length() > JUMP { Vec2::ZERO } else { velocity }
    }
}

impl Walker {
    pub(super) fn put(&mut self, (surface, footing): Place, velocity: Vec2, now: u32) {
        if surface != self.surface {
            self.step_on_to(surface, footing, now);
        }
        (self.triangle, self.motion.at, self.motion.velocity) = (footing.triangle, footing.at, velocity);
    }
}
