//! The body over its feet: standing, walking and running. Everything swings with the feet themselves and not with a
//! clock, so it starts, stops and turns as they do.

use glam::Vec3;

use super::bearing::Bearing;
use super::feet::{Foot, Treading, tread};
use super::limbs::{Arm, EXACT_REACH, Hand};
use super::path::Root;
use super::stance::Stance;
use super::steps::{Steps, running};
use crate::math::{direction, mix, ramp, sin, soft_limit, soft_min, turn, wander, yaw};
use crate::{Joint, Side, Skeleton};

/// Radians that the hips can be turned from the feet.
const HIP_TWIST: f32 = 0.55;
/// Leg lengths: the hips sink no lower than this above an ankle that is far off, which is then dragged.
const LOWEST: f32 = 0.77;
/// Seconds a breath.
const BREATH: f64 = 4.1;

#[inline]
pub(super) fn stance(
    skeleton: &Skeleton,
    root: &Root,
    steps: &Steps,
    bearing: &Bearing,
    seed: u64,
    time: f64,
) -> Stance {
    let [left, right] = Side::BOTH.map(|side| tread(skeleton, side, &steps.taken[side as usize], root.walked, time));
    let (size, forward) = (skeleton.size(), direction(root.heading));
    let (moving, running) = (ramp(0.05, 0.9, root.speed), running(root.speed, size));
    // Both are positive for the left: how far that foot is ahead, and how far it is in the air.
    let stride = soft_limit((left.foot.ankle - right.foot.ankle).truncate().dot(forward) / (0.7 * size), 2.0);
    let swinging = left.swinging - right.swinging;
    let shifting = wander(seed, time * 0.23) * (1.0 - moving);
    let breath = sin(std::f32::consts::TAU * (time / BREATH + (seed % 64) as f64 / 64.0).fract() as f32);

    let feet_heading = 0.5 * (left.heading + right.heading);
    let hips_heading = feet_heading + soft_limit(root.heading - feet_heading, HIP_TWIST);
    let tilt = |along: f32| soft_limit(0.035 * along, 0.16);
    let (bank, surge) = (tilt(-forward.perp_dot(root.acceleration)), tilt(forward.dot(root.acceleration)));
    let lean = (0.03 + bearing.lean) * moving + 0.13 * running + surge;
    let drop = bearing.sway * (0.035 * shifting - 0.055 * swinging * moving);
    let twist = 0.09 * bearing.sway * stride;
    let pelvis = yaw(hips_heading - twist) * turn(Vec3::new(drop + bank, lean + 0.15 * bearing.stoop, 0.0));

    let sway = size * (0.022 * shifting - mix(0.035, 0.018, moving) * bearing.sway * swinging * (1.0 - 0.7 * running));
    let mut hips = root.walked + (forward.perp() * sway - forward * (0.12 * size * bearing.stoop)).extend(0.0);
    // A runner is lowest in mid-stance and highest in flight.
    let bounce = running * bearing.spring * (0.065 * swinging * swinging - 0.015);
    hips.z += skeleton.offsets[Joint::Hips].z - size * (bearing.sink + 0.004 * moving + 0.012 * running + bounce);
    // A knee near straight moves fast for a small change in reach, so the quicker they go, the less straight it gets.
    let straightest = EXACT_REACH - 0.004 * root.speed.min(2.0).powi(2) - 0.018 * running;
    // A walker vaults over each leg: the hips are as high as both can reach.
    for (side, treading) in [(Side::Left, &left), (Side::Right, &right)] {
        let (socket, reach) = (pelvis * skeleton.offsets[side.leg()[0]], straightest * skeleton.leg(side));
        let [behind, ahead] =
            treading.tethers.map(|(at, hold)| ((hips + socket).truncate() - at).length_squared() * hold * hold);
        let spread = behind.max(ahead);
        let above = (reach * reach - spread).max(LOWEST * LOWEST * reach * reach).sqrt();
        let slack = 0.04 * size * treading.swinging;
        hips.z = soft_min(
            hips.z,
            treading.tether_height + above - socket.z + slack,
            size * (0.004 + 0.03 * (moving + running)),
        );
    }
    // A foot in the air is drawn up rather than left behind, so that the knee begins to bend as it lifts.
    let feet = [(Side::Left, &left), (Side::Right, &right)].map(|(side, &Treading { mut foot, share, .. })| {
        let (up, distance) = (hips + pelvis * skeleton.offsets[side.leg()[0]] - foot.ankle).normalize_and_length();
        let bent = ramp(0.0, 0.3, share) * ramp(1.0, 0.5, share);
        let most = skeleton.leg(side) * (straightest - 0.05 * bent);
        foot.ankle += up * (distance - soft_min(distance, most, 1e-5 + 0.05 * size * bent));
        Foot { ankle: foot.ankle + root.ridden, ..foot }
    });

    let arms = Side::BOTH.map(|side| {
        let swing = -side.sign() * stride * bearing.swing;
        let ahead = mix(0.34, 0.55, running) * swing - 0.04 * moving - 0.2 * running + lean + 0.8 * bearing.stoop;
        let out = 0.1 + bearing.arms_out + 0.08 * running;
        let pump = mix(0.17, 0.1, running) * (swing + (swing * swing + 0.1).sqrt());
        let elbow = mix(0.14 + 0.1 * moving + bearing.elbows, 1.55, running) + pump;
        let fist = bearing.fists.max(0.75 * running - 0.2);
        let hand = Hand { curl: Hand::LOOSE.curl + fist * Vec3::new(0.6, 0.8, 0.7), ..Hand::LOOSE };
        let arm = Arm::swung(side, [ahead, out, 0.2 + 0.15 * running], elbow, hand);
        Arm { hunch: bearing.hunch + 0.05 * swing, shrug: bearing.shrug + 0.008 * breath, ..arm }
    });
    let counter = twist + mix(0.06, 0.16, running) * stride * bearing.swing;
    let straying = bearing.straying * wander(seed ^ 1, time * 0.8);
    Stance {
        hips: hips + root.ridden,
        pelvis,
        back: Vec3::new(
            -1.25 * drop + 0.06 * straying,
            0.85 * bearing.stoop + 0.008 * breath,
            counter + soft_limit(root.heading - hips_heading, 0.6),
        ),
        head: Vec3::new(0.1 * straying, 0.0, 0.0),
        gazing: 1.0,
        upright: 1.0,
        senseless: 0.0,
        feet,
        arms,
    }
}
