//! A foot at any instant: it strikes with the heel, lies flat, rolls over the ball, and swings. Whatever touches the
//! floor stays exactly where it is.

use glam::{Quat, Vec2, Vec3};

use super::steps::Step;
use crate::math::{arch, ease, mix, pitch, ramp, sin_cos, yaw};
use crate::{Side, Skeleton};

/// Seconds, at most: from the heel's strike until the foot is flat, and for which the heel rises before a step.
const SETTLING: f32 = 0.13;
pub(super) const ROLLING: f32 = 0.36;

#[derive(Clone, Copy, Debug)]
pub(super) struct Foot {
    pub ankle: Vec3,
    pub turn: Quat,
    /// Radians that the toes are bent up.
    pub toes: f32,
}

/// A foot, and what the rest of the body takes from it.
pub(super) struct Treading {
    pub foot: Foot,
    pub heading: f32,
    /// 0 on the floor, and 1 in the middle of a swing.
    pub swinging: f32,
    /// How far through its swing it is; 0 on the floor.
    pub share: f32,
    /// What the hips must stay within reach of, and how firmly. In a swing the ankle moves too fast for them to follow,
    /// so they let go of where it lifted and take up where it will land.
    pub tethers: [(Vec2, f32); 2],
    pub tether_height: f32,
}

impl Foot {
    /// Pitched by `tilt` about the ball or the heel of a flat foot whose ankle is over `at`.
    #[inline]
    pub fn over(skeleton: &Skeleton, side: Side, at: Vec3, heading: f32, tilt: f32) -> Self {
        let (height, ball) = (skeleton.ankle_height(), skeleton.offsets[side.leg()[3]]);
        let pivot = if tilt > 0.0 { ball } else { Vec3::new(-0.4 * ball.x, 0.0, -height) };
        let ((sin, cos), facing) = (sin_cos(tilt), yaw(heading));
        let rolled =
            Vec3::new(pivot.x * (1.0 - cos) - pivot.z * sin, 0.0, pivot.z * (1.0 - cos) + pivot.x * sin + height);
        Self { ankle: at + facing * rolled, turn: facing * pitch(tilt), toes: tilt.max(0.0) }
    }

    /// A foot that has some way to go is lifted over the floor.
    pub fn mix(&self, to: &Self, share: f32) -> Self {
        let lift = (0.25 * self.ankle.distance(to.ankle)).min(0.07) * arch(share);
        Self {
            ankle: self.ankle.lerp(to.ankle, share) + Vec3::Z * lift,
            turn: self.turn.lerp(to.turn, share),
            toes: mix(self.toes, to.toes, share),
        }
    }
}

#[inline]
pub(super) fn tread(skeleton: &Skeleton, side: Side, steps: &[Step], ground: Vec3, time: f64) -> Treading {
    let number = steps.partition_point(|step| step.lift <= time).max(1) - 1;
    let step = &steps[number];
    if time >= step.land || number == 0 {
        let next = steps.get(number + 1);
        let (since, stance) = ((time - step.land) as f32, next.map_or(f32::MAX, |next| (next.lift - step.land) as f32));
        let settling = (1.0 - since / SETTLING.min(0.4 * stance)).clamp(0.0, 1.0);
        let rising = next.map_or(0.0, |next| {
            let share = (1.0 - (next.lift - time) as f32 / ROLLING.min(0.6 * stance)).max(0.0);
            next.push * share * share
        });
        let foot = Foot::over(skeleton, side, step.at, step.heading, rising - step.strike * ease(settling));
        let (tethers, tether_height) = ([(foot.ankle.truncate(), 1.0); 2], foot.ankle.z);
        return Treading { foot, heading: step.heading, swinging: 0.0, share: 0.0, tethers, tether_height };
    }

    let (from, share) = (&steps[number - 1], ((time - step.lift) / (step.land - step.lift)) as f32);
    let (onward, rest) = (ease(share), 1.0 - share);
    // A foot goes up before it goes over an edge, and over an edge before it goes down.
    let rise = step.at.z - from.at.z;
    let climbed = if rise > 0.0 { ramp(0.0, 0.5, share) } else { onward.powi(4) };
    let lift = step.clearance * arch(share) * (1.0 + step.running * (0.5 - share) * 1.6);
    let over = mix(onward, onward * onward, 0.5 * ramp(0.0, 0.15, rise));
    let at = from.at.lerp(step.at, over).with_z(from.at.z + rise * climbed + lift);
    let tilt = mix(step.push, -step.strike, onward) + (0.9 + 2.0 * step.running) * step.push * share * rest * rest;
    let heading = mix(from.heading, step.heading, onward);
    let mut foot = Foot::over(skeleton, side, at, heading, tilt);
    foot.toes *= 1.0 - 0.8 * ramp(0.0, 0.45, share) * ramp(0.0, 0.3, rest);
    let swinging = arch(share);
    let tethers = [(0, ramp(1.0, 0.0, share)), (1, ramp(0.1, 1.0, share))]
        .map(|(end, hold)| ((ground + step.ends[end]).truncate(), hold));
    let tether_height = ground.z + mix(step.ends[0].z, step.ends[1].z, onward);
    Treading { foot, heading, swinging: swinging * mix(swinging, 1.0, step.running), share, tethers, tether_height }
}
