//! The shapes of the trunk, the limbs and the shoes, in metres on an average adult.

use std::f32::consts::FRAC_PI_2;

use glam::{Quat, Vec3};

use super::frame::Frame;
use super::mesher::between;
use super::profile::{Profile, Ring};
use crate::math::pitch;
use crate::tree::spread_arm;
use crate::{Joint, Side};

// Places along the trunk, an arm and a leg.
pub(super) const HIPS: f32 = 2.0;
pub(super) const BELT: f32 = 3.0;
pub(super) const WAIST: f32 = 4.0;
pub(super) const CHEST: f32 = 6.0;
pub(super) const NECKLINE: f32 = 9.0;
pub(super) const UPPER_ARM: f32 = 3.0;
pub(super) const WRIST: f32 = 9.0;
pub(super) const KNEE: f32 = 5.0;
pub(super) const ANKLE: f32 = 9.0;

pub(super) fn trunk(frame: &Frame) -> Profile {
    use Joint::{Chest, Head, Hips, Neck, Spine};
    let Frame { womanly: she, manly: he, weight: fat, .. } = *frame;
    let breadth = frame.skeleton.rest(Joint::LeftUpperArm).y / frame.girth;
    // Height above the hip joints, how far forward, the radii, and the bones.
    let rings = [
        (-0.088, 0.0, [0.0, 0.0, 0.0], (Hips, Hips, 0.0)),
        (-0.06, 0.0, [0.06, 0.08, 0.105], (Hips, Hips, 0.0)),
        (
            0.015,
            0.0,
            [0.094 + 0.018 * fat, 0.11 + 0.008 * she + 0.012 * fat, 0.158 + 0.016 * she + 0.022 * fat],
            (Hips, Hips, 0.0),
        ),
        (0.09, 0.0, [0.098 + 0.034 * fat, 0.099 + 0.012 * fat, 0.15 + 0.002 * she + 0.027 * fat], (Hips, Spine, 0.15)),
        (
            0.17,
            0.004,
            [
                0.098 - 0.012 * she + 0.045 * fat,
                0.086 - 0.008 * she + 0.012 * fat,
                0.139 - 0.018 * she + 0.004 * he + 0.03 * fat,
            ],
            (Hips, Spine, 0.7),
        ),
        (
            0.265,
            0.002,
            [
                0.102 + 0.006 * he + 0.032 * fat,
                0.092 - 0.008 * she + 0.01 * fat,
                0.141 - 0.012 * she + 0.013 * he + 0.022 * fat,
            ],
            (Spine, Chest, 0.4),
        ),
        (
            0.355,
            0.0,
            [0.104 + 0.026 * she + 0.014 * he + 0.018 * fat, 0.1 - 0.008 * she + 0.008 * fat, breadth - 0.014],
            (Spine, Chest, 0.95),
        ),
        (0.435, -0.008, [0.088 + 0.014 * he + 0.01 * fat, 0.088 + 0.008 * he, breadth - 0.012], (Chest, Chest, 0.0)),
        (0.495, -0.014, [0.064 + 0.006 * he, 0.066 + 0.006 * he, 0.68 * breadth], (Chest, Chest, 0.0)),
        (0.53, -0.012, [0.05 + 0.005 * he, 0.051 + 0.005 * he, 0.056 + 0.008 * he], (Chest, Neck, 0.2)),
        (
            0.562,
            -0.006,
            [0.042 + 0.006 * he + 0.005 * fat, 0.044 + 0.006 * he, 0.042 + 0.008 * he + 0.005 * fat],
            (Neck, Head, 0.2),
        ),
        (0.64, 0.0, [0.042 + 0.006 * he, 0.046 + 0.006 * he, 0.043 + 0.008 * he], (Head, Head, 0.0)),
    ];
    let base = frame.skeleton.rest(Joint::LeftUpperLeg).z;
    let ring = |(up, ahead, radii, (first, second, share)): (f32, f32, [f32; 3], (Joint, Joint, f32))| Ring {
        centre: Vec3::new(ahead * frame.girth, 0.0, base + up * if up < 0.0 { frame.girth } else { frame.trunk }),
        // A neckline is lower in front.
        turn: pitch(if (0.51..0.55).contains(&up) { 0.25 } else { 0.0 }),
        radii: Vec3::from(radii) * frame.girth,
        bones: between(first as u16, second as u16, share),
    };
    Profile { rings: rings.map(ring).into(), squareness: 0.05, sides: 26.0 }
}

/// It starts inside the trunk and curves over the shoulder. Nowhere is it thinner than `least`.
pub(super) fn arm(frame: &Frame, side: Side, least: f32) -> Profile {
    let ([collar, upper, lower, hand], length) = (side.arm(), frame.skeleton.arm(side));
    let (elbow, thick) =
        (-frame.skeleton.offsets[lower].z / length, frame.girth * (0.93 + 0.12 * frame.manly + 0.13 * frame.weight));
    let ring = |centre: Vec3, turn: Quat, radii: [f32; 3], (first, second, share): (Joint, Joint, f32)| Ring {
        centre,
        turn,
        radii: Vec3::from(radii).max(Vec3::splat(least)) * thick,
        bones: between(first as u16, second as u16, share),
    };
    let inside =
        |inward: f32, up: f32| frame.on_arm(side, Vec3::ZERO) + Vec3::new(0.0, -side.sign() * inward, up) * frame.girth;
    let along = |share: f32, radii, bones| {
        ring(frame.on_arm(side, Vec3::NEG_Z * share * length), Frame::arm_turn(side), radii, bones)
    };
    let rings = vec![
        ring(inside(0.085, 0.02), spread_arm(side, FRAC_PI_2), [0.052, 0.052, 0.05], (Joint::Chest, collar, 0.5)),
        ring(inside(0.022, 0.002), spread_arm(side, 1.25), [0.054, 0.054, 0.048], (collar, upper, 0.3)),
        along(0.06, [0.051, 0.051, 0.046], (collar, upper, 0.85)),
        along(0.24, [0.046, 0.047, 0.043], (upper, upper, 0.0)),
        along(elbow - 0.1, [0.039, 0.04, 0.037], (upper, lower, 0.04)),
        along(elbow, [0.035, 0.039, 0.036], (upper, lower, 0.5)),
        along(elbow + 0.1, [0.039, 0.038, 0.036], (upper, lower, 0.96)),
        along(0.78, [0.035, 0.034, 0.031], (lower, lower, 0.0)),
        along(0.92, [0.028, 0.028, 0.023], (lower, hand, 0.15)),
        along(1.01, [0.026, 0.026, 0.02], (lower, hand, 0.8)),
    ];
    Profile { rings, squareness: 0.0, sides: 14.0 }
}

pub(super) fn leg(frame: &Frame, side: Side, least: f32) -> Profile {
    let [thigh, shin, foot, _] = side.leg();
    let (full, slim) =
        (1.0 + 0.05 * frame.womanly + 0.17 * frame.weight, 1.0 - 0.04 * frame.womanly + 0.1 * frame.weight);
    // The share of the way down, how far inward, the radii, their scale, and the bones.
    let rings = [
        (-0.1, 0.02, [0.05, 0.05, 0.045], full, (Joint::Hips, thigh, 0.0)),
        (-0.005, 0.004, [0.08, 0.094, 0.079], full, (Joint::Hips, thigh, 0.5)),
        (0.13, 0.0, [0.085, 0.086, 0.079], full, (Joint::Hips, thigh, 0.97)),
        (0.3, 0.0, [0.074, 0.07, 0.068], full, (thigh, thigh, 0.0)),
        (0.43, 0.0, [0.061, 0.056, 0.056], slim, (thigh, shin, 0.05)),
        (0.505, 0.0, [0.059, 0.05, 0.052], slim, (thigh, shin, 0.5)),
        (0.58, 0.0, [0.05, 0.056, 0.05], slim, (thigh, shin, 0.95)),
        (0.7, 0.0, [0.046, 0.061, 0.05], slim, (shin, shin, 0.0)),
        (0.87, 0.0, [0.035, 0.04, 0.035], slim, (shin, shin, 0.0)),
        (1.0, 0.0, [0.033, 0.034, 0.03], 1.0, (shin, foot, 0.3)),
        (1.05, 0.0, [0.033, 0.034, 0.028], 1.0, (shin, foot, 1.0)),
    ];
    let ring =
        |(down, inward, radii, scale, (first, second, share)): (f32, f32, [f32; 3], f32, (Joint, Joint, f32))| Ring {
            centre: frame.skeleton.rest(thigh) - Vec3::new(0.0, side.sign() * inward, down * frame.skeleton.leg(side)),
            turn: Quat::IDENTITY,
            radii: (Vec3::from(radii) * scale).max(Vec3::splat(least)) * frame.girth,
            bones: between(first as u16, second as u16, share),
        };
    Profile { rings: rings.map(ring).into(), squareness: 0.0, sides: 16.0 }
}

/// From heel to toe. Its `sole` is the same outline, a little wider and flat.
pub(super) fn shoe(frame: &Frame, side: Side, sole: bool) -> Profile {
    let [_, _, foot, toes] = side.leg();
    // How far ahead of the ankle, the height, half the width, and the toes' share.
    let rings = [
        (-0.058, 0.03, 0.0, 0.0),
        (-0.05, 0.078, 0.027, 0.0),
        (-0.015, 0.095, 0.038, 0.0),
        (0.04, 0.088, 0.041, 0.0),
        (0.1, 0.062, 0.045, 0.1),
        (0.155, 0.05, 0.044, 0.9),
        (0.195, 0.04, 0.028, 1.0),
        (0.206, 0.024, 0.0, 1.0),
    ];
    let ring = |(ahead, height, width, share): (f32, f32, f32, f32)| {
        let open = f32::from(width > 0.0);
        let (ahead, middle, radii) = match sole {
            true => (ahead * 1.03, 0.009, Vec3::new(0.009, 0.012, width + 0.004)),
            false => (ahead, 0.022, Vec3::new(0.016, height - 0.022, width)),
        };
        Ring {
            centre: frame.skeleton.rest(foot).with_z(0.0) + Vec3::new(ahead, 0.0, middle) * frame.extremities,
            turn: pitch(FRAC_PI_2),
            radii: radii * open * frame.extremities,
            bones: between(foot as u16, toes as u16, share),
        }
    };
    Profile { rings: rings.map(ring).into(), squareness: if sole { 0.22 } else { 0.08 }, sides: 12.0 }
}
