//! The skull, the nose and the ears. Lengths are in head heights, with 0 at the chin and 1 at the crown.

use std::f32::consts::{PI, TAU};

use glam::{Quat, Vec2, Vec3};

use super::Person;
use super::frame::Frame;
use super::looks::Looks;
use super::mesher::{Mesher, Point, between};
use super::profile::{Profile, Ring};
use crate::Joint;
use crate::math::{along, chance, mix, pitch, ramp, yaw};

pub(super) const BONE: u16 = Joint::Head as u16;

pub(super) struct Head {
    pub skull: Profile,
    /// Metres.
    pub size: f32,
    /// Under the middle of the skull, level with the chin.
    origin: Vec3,
    /// Heights, and the `t` of the skull at each.
    levels: Vec<(f32, f32)>,
    /// From 0 for a child to 1 for an adult.
    pub grown: f32,
    /// Each from -1 to 1, for small differences between faces.
    pub quirks: [f32; 4],
    manly: f32,
}

impl Head {
    pub fn new(frame: &Frame, person: &Person) -> Self {
        let quirks = [0, 1, 2, 3].map(|purpose| 2.0 * chance(person.seed, 110 + purpose) - 1.0);
        let jaw = 1.0 + 0.09 * frame.manly - 0.05 * frame.womanly + 0.1 * frame.weight + 0.04 * quirks[0];
        // Height, how far forward, and the radii.
        let rings = [
            (0.0, 0.19, [0.0, 0.0, 0.0]),
            (0.035, 0.17, [0.135, 0.17, 0.135 * jaw]),
            (0.16, 0.07, [0.285, 0.25, 0.258 * jaw]),
            (0.34, 0.02, [0.355, 0.34, 0.322 * mix(1.0, jaw, 0.3)]),
            (0.54, 0.0, [0.372, 0.4, 0.343]),
            (0.74, -0.01, [0.352, 0.39, 0.332]),
            (0.895, -0.02, [0.255, 0.285, 0.245]),
            (0.98, -0.03, [0.105, 0.12, 0.105]),
            (1.0, -0.03, [0.0, 0.0, 0.0]),
        ];
        let (size, origin) = (frame.head, frame.skeleton.rest(Joint::Head) + Vec3::new(0.04, 0.0, -0.2) * frame.head);
        let ring = |(up, ahead, radii): (f32, f32, [f32; 3])| Ring {
            centre: origin + Vec3::new(ahead, 0.0, up) * size,
            turn: Quat::IDENTITY,
            radii: Vec3::from(radii) * size,
            bones: between(BONE, 0, 0.0),
        };
        let skull = Profile { rings: rings.map(ring).into(), squareness: 0.045, sides: 28.0 };
        let levels =
            (0..=40).map(|step| step as f32 / 40.0).map(|up| (up, skull.level(origin.z + up * size))).collect();
        Self { skull, size, origin, levels, grown: ramp(4.0, 20.0, person.years()), quirks, manly: frame.manly }
    }

    /// Ahead, to the left and up.
    pub fn at(&self, point: [f32; 3]) -> Vec3 {
        self.origin + Vec3::from(point) * self.size
    }

    /// The `t` of the skull at a height.
    pub fn level(&self, up: f32) -> f32 {
        along(&self.levels, up)
    }

    /// The point of the face that is so far to the left and up as seen from the front, `lifted` off the skin.
    pub fn on_face(&self, point: Vec2, lifted: f32) -> Point {
        let t = self.level(point.y);
        let half_width = self.skull.point(t, 0.5 * PI, 0.0).outward.y / self.size;
        let sine = (point.x / half_width).clamp(-0.98, 0.98);
        let on_skin = self.skull.point(t, libm::asinf(sine), 0.0);
        Point { at: on_skin.at + on_skin.outward.normalize_or_zero() * lifted * self.size, ..on_skin }
    }

    /// Children's features are lower, under a larger brow.
    pub fn eye_level(&self) -> f32 {
        mix(0.45, 0.495, self.grown)
    }

    pub fn add(&self, mesher: &mut Mesher, looks: &Looks) {
        let (end, blush) = (self.skull.end(), looks.skin * Vec3::new(1.0, 0.72, 0.74));
        let paint = |u: f32, v: f32| {
            let from_cheek = Vec2::new((u.min(1.0 - u) * TAU - 0.72) / 0.5, (v * end - 2.95) / 0.8).length();
            looks.skin.lerp(blush, (0.35 + 0.35 * looks.delicate) * (1.0 - ramp(0.1, 1.0, from_cheek)))
        };
        mesher.painted_sheet([self.skull.sides, 22.0], paint, |u, v| self.skull.point(v * end, TAU * u, 0.0));
        if !mesher.is_near() {
            return;
        }
        let large = mix(0.78, 0.95, self.grown) + 0.15 * self.manly + 0.08 * self.quirks[1];
        let ring = |(below, radii): (f32, [f32; 2])| Ring {
            centre: self.on_face(Vec2::new(0.0, self.eye_level() - below * mix(0.8, 1.0, self.grown)), -0.012).at,
            turn: Quat::IDENTITY,
            radii: Vec3::new(radii[0], 0.01, radii[1]) * large * self.size,
            bones: between(BONE, 0, 0.0),
        };
        let rings = [
            (-0.03, [0.004, 0.015]),
            (0.05, [0.034, 0.03]),
            (0.115, [0.07, 0.048]),
            (0.155, [0.074, 0.062]),
            (0.18, [0.04, 0.046]),
            (0.187, [0.0; 2]),
        ];
        let nose = Profile { rings: rings.map(ring).into(), squareness: 0.0, sides: 10.0 };
        mesher.sheet([8.0, 10.0], looks.skin.lerp(blush, 0.3), |u, v| nose.point(v * nose.end(), PI * (u - 0.5), 0.0));
        for sign in [1.0, -1.0] {
            let (at, turn) =
                (|out: f32| self.at([-0.02, sign * out, self.eye_level() - 0.05]), yaw(-sign * 0.45) * pitch(-0.2));
            mesher.blob(at(0.34), Vec3::new(0.062, 0.03, 0.095) * self.size, turn, looks.skin.lerp(blush, 0.45), BONE);
        }
    }
}
