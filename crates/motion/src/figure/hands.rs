//! Palms and fingers.

use glam::Vec3;

use super::frame::{Frame, HAND_BONES};
use super::looks::Looks;
use super::mesher::{Bones, Mesher, between};
use super::profile::{Profile, Ring};
use crate::Side;
use crate::math::arc;

/// Each finger's distance ahead of the middle of the hand, its length, and its first bone.
const FINGERS: [(f32, f32, usize); 4] =
    [(0.029, 0.076, 2), (0.0095, 0.083, 4), (-0.0095, 0.077, 4), (-0.028, 0.062, 4)];
const KNUCKLES: f32 = -0.088;

pub(super) fn add(mesher: &mut Mesher, frame: &Frame, looks: &Looks) {
    let colour = looks.gloves.unwrap_or(looks.skin);
    for side in Side::BOTH {
        let (hand, bone) = (side.arm()[3] as u16, |at: usize| Frame::hand_bone(side, at));
        let ring = |at: [f32; 3], along: Vec3, [wide, thick]: [f32; 2], bones: Bones| Ring {
            centre: frame.on_hand(side, at),
            turn: Frame::arm_turn(side) * arc(Vec3::NEG_Z, along * Vec3::new(1.0, side.sign(), 1.0)),
            radii: Vec3::new(wide, wide, thick) * frame.extremities,
            bones,
        };
        let level = |up: f32, radii: [f32; 2], bones: Bones| ring([0.0, 0.0, up], Vec3::NEG_Z, radii, bones);
        let (on_hand, on_fingers) = (between(hand, 0, 0.0), between(bone(4), 0, 0.0));
        let mut rings = vec![
            level(0.012, [0.024, 0.018], between(side.arm()[2] as u16, hand, 0.6)),
            level(-0.035, [0.036, 0.018], on_hand),
        ];
        // From afar the fingers are one with the palm.
        rings.extend(match mesher.is_near() {
            true => [
                level(-0.072, [0.04, 0.015], on_hand),
                level(-0.092, [0.037, 0.011], on_hand),
                level(-0.098, [0.0; 2], on_hand),
            ],
            false => [
                level(KNUCKLES, [0.042, 0.016], on_hand),
                level(-0.15, [0.036, 0.011], on_fingers),
                level(-0.17, [0.0; 2], on_fingers),
            ],
        });
        mesher.whole(&Profile { rings, squareness: 0.12, sides: 12.0 }, colour);
        if !mesher.is_near() {
            continue;
        }

        let mut digit = |root: Vec3, middle: Vec3, tip: Vec3, radius: f32, first: usize| {
            let at = |point: Vec3, share: f32, bones| ring(point.into(), tip - root, [radius * share; 2], bones);
            let rings = vec![
                at(root.lerp(middle, -0.25), 1.1, between(hand, bone(first), 0.25)),
                at(root.lerp(middle, 0.3), 1.05, between(hand, bone(first), 0.95)),
                at(middle, 1.0, between(bone(first), bone(first + 1), 0.5)),
                at(middle.lerp(tip, 0.8), 0.85, between(bone(first + 1), 0, 0.0)),
                at(tip, 0.0, between(bone(first + 1), 0, 0.0)),
            ];
            let profile = Profile { rings, squareness: 0.0, sides: 6.0 };
            mesher.sheet([6.0, 8.0], colour, |u, v| profile.point(4.0 * v, std::f32::consts::TAU * u, 0.0));
        };
        let [root, middle] = [0, 1].map(|at| Vec3::from(HAND_BONES[at].2));
        digit(root, middle, middle + Vec3::new(0.016, -0.006, -0.034), 0.0125, 0);
        for (ahead, length, first) in FINGERS {
            let at = |down: f32| Vec3::new(ahead, 0.0, KNUCKLES - down);
            digit(at(0.0), at(0.04), at(length), 0.0098, first);
        }
    }
}
