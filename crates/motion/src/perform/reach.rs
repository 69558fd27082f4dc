//! Bringing a hand to something with the whole body: a step nearer, a bow, a squat, and then the arm.

use glam::{Vec2, Vec3};

use super::gesture::{Gesture, Motif};
use super::limbs::{Arm, Hand};
use super::stance::Stance;
use crate::math::{ease, mix, pitch, ramp, sin};
use crate::{Side, Skeleton};

/// The shares of an arm's length from which the back begins to help, and at which it must.
const COMFORTABLE: (f32, f32) = (0.86, 0.97);
/// Steps from upright to the deepest bend.
const EFFORTS: u32 = 20;
/// Metres, on an average adult, that a push or a pull moves the hand.
const SHOVE: f32 = 0.15;

/// How a carried thing is held.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Load {
    /// At the side, by its handle.
    Hanging,
    InFront,
}

impl Load {
    /// What is left of the arm's swing.
    pub(super) fn arm(self, side: Side, free: &Arm) -> Arm {
        let (swing, elbow, hand) = match self {
            Self::Hanging => ([0.02, 0.2, 0.0], 0.1, Hand::new(0.0, 0.0, [0.7, 0.9, 0.9])),
            Self::InFront => ([0.05, 0.1, 0.3], 1.65, Hand::new(0.0, 0.0, [0.5, 0.55, 0.6])),
        };
        free.mix(&Arm::swung(side, swing, elbow, hand), 0.8)
    }
}

/// How far someone at `from` must move to be at a good distance from `target`.
pub(super) fn approach(skeleton: &Skeleton, from: Vec3, target: Vec3) -> Vec2 {
    let (arm, towards) = (skeleton.arm(Side::Right) + skeleton.grip(), (target - from).truncate());
    let overhead = ramp(0.3, 0.9, (target.z - from.z - skeleton.rest(Side::Right.arm()[1]).z) / arm);
    let underfoot = ramp(0.5, 0.1, (target.z - from.z) / skeleton.size());
    let (distance, farthest) = (towards.length(), arm * (0.8 - 0.45 * overhead - 0.12 * underfoot));
    towards / distance.max(0.2) * (distance - distance.clamp(0.75 * farthest, farthest))
}

/// A bow, a squat and a twist: radians, metres and radians.
fn bend(skeleton: &Skeleton, stance: &mut Stance, bending: Vec3) {
    let [bow, squat, twist] = bending.into();
    let (behind, standing) = ((stance.pelvis * Vec3::NEG_X).with_z(0.0), stance.upright);
    // The hips go back as the chest goes forward, which keeps the weight over the feet.
    stance.hips += standing * (behind * 0.1 * skeleton.size() * bow - Vec3::Z * (squat + 0.03 * skeleton.size() * bow));
    stance.pelvis *= pitch(0.55 * bow);
    stance.back += Vec3::new(0.0, 0.45 * bow, twist);
}

impl Gesture {
    fn progress(&self, time: f64) -> f32 {
        self.ends.map_or(1.0, |ends| ((time - self.began) / (ends - self.began).max(0.1)).clamp(0.0, 1.0) as f32)
    }

    /// Where the grip is to be, if it touches anything.
    pub(super) fn contact(&self, skeleton: &Skeleton, stance: &Stance, time: f64) -> Option<Vec3> {
        let shove = match self.motif {
            Motif::Push => SHOVE,
            Motif::Pull => -SHOVE,
            _ => 0.0,
        };
        let ahead =
            (stance.pelvis * Vec3::X).with_z(0.0) * shove * skeleton.size() * ramp(0.5, 1.0, self.progress(time));
        self.target.filter(|_| self.motif.touches()).map(|target| target + ahead)
    }

    /// The least bending that brings `target` within easy reach.
    fn bending(&self, skeleton: &Skeleton, stance: &Stance, ground: Vec3, target: Vec3) -> Vec3 {
        let (side, size) = (self.side, skeleton.size());
        let low = 1.0 - ramp(0.05, 0.95, (target.z - ground.z) / size);
        let high = ramp(1.2, 1.6, (target.z - ground.z) / size);
        let most = Vec3::new(mix(0.7, 1.35, low) * (1.0 - high), 0.56 * size * low, -0.4 * side.sign());
        let length = skeleton.arm(side) + skeleton.grip();
        let stretch = |step: u32| {
            let mut bent = *stance;
            bend(skeleton, &mut bent, most * step as f32 / EFFORTS as f32);
            bent.shoulder(skeleton, side, &stance.arms[side as usize]).distance(target) / length
        };
        // Each step of effort counts while no lesser one is enough. Unlike a search, this never leaps.
        let needed = (0..EFFORTS).map(stretch).scan(f32::MAX, |least, distance| {
            *least = distance.min(*least);
            Some(ramp(COMFORTABLE.0, COMFORTABLE.1, *least))
        });
        most * needed.sum::<f32>() / EFFORTS as f32
    }

    /// With the grip at `target`.
    pub(super) fn touching(
        &self,
        skeleton: &Skeleton,
        straight: &Stance,
        ground: Vec3,
        target: Vec3,
        time: f64,
    ) -> Stance {
        let (progress, mut stance) = (self.progress(time), *straight);
        let bending = self.bending(skeleton, straight, ground, target) * straight.gazing;
        bend(skeleton, &mut stance, bending);
        // A free arm hangs, however far they bow.
        let free = &mut stance.arms[self.side.other() as usize];
        free.upper = pitch(-0.7 * bending.x) * free.upper;
        let curled = |share: f32| [0.6, 0.7, 0.75].map(|curl| mix(0.08, curl, ease(share)));
        let hand = match self.motif {
            Motif::Grasp => Hand::new(0.8, 0.0, curled(progress)),
            Motif::Turn => Hand::new(0.8 - 1.1 * sin(std::f32::consts::PI * progress), 0.0, curled(1.0)),
            Motif::Push => Hand::new(1.3, 0.0, curled(0.0)),
            Motif::Pull | Motif::Put => Hand::new(0.5, 0.0, curled(1.0)),
            Motif::Give => Hand::new(-0.2, 0.0, curled(0.8)),
            Motif::Take => Hand::new(-0.2, 0.0, curled(3.0 * progress - 2.0)),
            _ => Hand::new(0.8, 0.0, curled(0.1)),
        };
        let arm = stance.arms[self.side as usize];
        let target = stance.chest().conjugate() * (target - stance.shoulder(skeleton, self.side, &arm));
        let swivel = 0.4 + 0.35 * self.manner.opening + 0.25 * self.manner.spreading;
        stance.arms[self.side as usize] = arm.reaching(skeleton, self.side, target, swivel, hand);
        stance
    }
}
