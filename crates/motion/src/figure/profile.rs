//! A smooth tube through a few rings. Skin, clothes and trim are all parts of one, at different distances from it.

use std::f32::consts::TAU;

use glam::{Quat, Vec3};

use super::mesher::{Bones, Mesher, Point};
use crate::math::{mix, sin_cos};

/// Rows of triangles from one ring to the next, at the finest.
const ROWS: f32 = 2.6;

#[derive(Clone, Copy, Debug)]
pub(super) struct Ring {
    pub centre: Vec3,
    /// It lies in the x and y of this.
    pub turn: Quat,
    /// Towards +x, towards -x, and to either side.
    pub radii: Vec3,
    /// Only the first two count.
    pub bones: Bones,
}

/// A place on it is a number `t`, which is whole at the rings, and an angle from +x.
#[derive(Clone, Debug)]
pub(super) struct Profile {
    pub rings: Vec<Ring>,
    /// 0 is an ellipse, and 0.15 a rounded box.
    pub squareness: f32,
    /// Pieces round it, at the finest.
    pub sides: f32,
}

impl Profile {
    pub fn end(&self) -> f32 {
        (self.rings.len() - 1) as f32
    }

    /// `pad` metres outside it.
    pub fn point(&self, t: f32, angle: f32, pad: f32) -> Point {
        let t = t.clamp(0.0, self.end());
        let (last, ring) = (self.rings.len() - 1, (t as usize).min(self.rings.len() - 2));
        let (share, [before, from, to, after]) =
            (t - ring as f32, [ring.max(1) - 1, ring, ring + 1, last.min(ring + 2)].map(|at| &self.rings[at]));
        // Catmull and Rom's spline.
        let spline = |of: fn(&Ring) -> Vec3| {
            let (leaving, arriving, rest) = (0.5 * (of(to) - of(before)), 0.5 * (of(after) - of(from)), 1.0 - share);
            of(from).lerp(of(to), crate::math::ease(share)) + share * rest * (rest * leaving - share * arriving)
        };
        let (radii, (sin, cos)) = (spline(|ring| ring.radii).max(Vec3::ZERO) + pad, sin_cos(angle));
        let corner = 1.0 + self.squareness * 4.0 * sin * sin * cos * cos;
        let outward = from.turn.lerp(to.turn, share)
            * Vec3::new(cos * if cos > 0.0 { radii.x } else { radii.y }, sin * radii.z, 0.0);
        let weighed = |(bone, weight): (u16, f32), share: f32| (bone, weight * share);
        let bones = [
            weighed(from.bones[0], 1.0 - share),
            weighed(from.bones[1], 1.0 - share),
            weighed(to.bones[0], share),
            weighed(to.bones[1], share),
        ];
        Point { at: spline(|ring| ring.centre) + outward * corner, outward, bones }
    }

    /// The `t` at which a profile that only rises is at height `z`.
    pub fn level(&self, z: f32) -> f32 {
        let halve = |(low, high): (f32, f32), _| {
            let middle = 0.5 * (low + high);
            if self.point(middle, 0.0, 0.0).at.z < z { (middle, high) } else { (low, middle) }
        };
        (0..16).fold((0.0, self.end()), halve).0
    }
}

impl Mesher {
    pub fn tube(&mut self, profile: &Profile, [from, to]: [f32; 2], pad: f32, colour: Vec3) {
        self.sheet([profile.sides, ROWS * (to - from).abs()], colour, |u, v| {
            profile.point(mix(from, to, v), TAU * u, pad)
        });
    }

    pub fn whole(&mut self, profile: &Profile, colour: Vec3) {
        self.tube(profile, [0.0, profile.end()], 0.0, colour);
    }

    /// The edge of a garment that is `pad` outside the profile.
    pub fn hem(&mut self, profile: &Profile, t: f32, pad: f32, colour: Vec3) {
        if self.is_near() {
            self.sheet([profile.sides, 1.0], colour * 0.6, |u, v| profile.point(t, TAU * u, mix(pad, -0.012, v)));
        }
    }

    /// Laid on it: `edges` gives the two angles at each share of the way from one `t` to the other.
    pub fn patch(
        &mut self,
        profile: &Profile,
        [from, to]: [f32; 2],
        edges: impl Fn(f32) -> [f32; 2],
        pad: f32,
        colour: Vec3,
    ) {
        let widest = [0.0, 0.5, 1.0].map(|v| (edges(v)[1] - edges(v)[0]).abs()).into_iter().fold(0.0, f32::max);
        self.sheet([(widest * 5.0).max(1.0), 1.5 * ROWS * (to - from).abs()], colour, |u, v| {
            let [left, right] = edges(v.clamp(0.0, 1.0));
            profile.point(mix(from, to, v), mix(left, right, u), pad)
        });
    }
}
