//! A body by what generators care about. They blend these, and the joints are solved once at the end, so that feet
//! stay planted and hinges stay hinges through every blend.

use glam::{Quat, Vec3};

use super::feet::Foot;
use super::limbs::{Arm, place_leg};
use crate::math::{mix, ramp, turn};
use crate::{Joint, Pose, Side, Skeleton};

#[derive(Clone, Copy, Debug)]
pub(super) struct Stance {
    pub hips: Vec3,
    pub pelvis: Quat,
    /// Radians of roll, pitch and yaw: along the whole back, and added to the head.
    pub back: Vec3,
    pub head: Vec3,
    /// From 0 to 1: how far the head follows the gaze, how far the legs can squat, and how far the eyes are shut.
    pub gazing: f32,
    pub upright: f32,
    pub senseless: f32,
    pub feet: [Foot; 2],
    pub arms: [Arm; 2],
}

impl Stance {
    /// With `in_turn`, one foot moves after the other.
    pub fn mix(&self, to: &Self, share: f32, in_turn: bool) -> Self {
        let shares = if in_turn { [ramp(0.0, 0.5, share), ramp(0.3, 1.0, share)] } else { [share; 2] };
        Self {
            hips: self.hips.lerp(to.hips, share),
            pelvis: self.pelvis.lerp(to.pelvis, share),
            back: self.back.lerp(to.back, share),
            head: self.head.lerp(to.head, share),
            gazing: mix(self.gazing, to.gazing, share),
            upright: mix(self.upright, to.upright, share),
            senseless: mix(self.senseless, to.senseless, share),
            feet: [0, 1].map(|side| self.feet[side].mix(&to.feet[side], shares[side])),
            arms: [0, 1].map(|side| self.arms[side].mix(&to.arms[side], share)),
        }
    }

    /// The turn of each of the two joints of the back.
    #[inline]
    fn half_back(&self) -> Quat {
        turn(0.5 * self.back)
    }

    #[inline]
    pub fn chest(&self) -> Quat {
        let half = self.half_back();
        self.pelvis * half * half
    }

    /// Where an arm hangs from.
    pub fn shoulder(&self, skeleton: &Skeleton, side: Side, arm: &Arm) -> Vec3 {
        let ([collar, joint, ..], half, offsets) = (side.arm(), self.half_back(), &skeleton.offsets);
        let from_chest = offsets[collar] + arm.shoulder(side) * offsets[joint];
        self.hips + self.pelvis * (offsets[Joint::Spine] + half * (offsets[Joint::Chest] + half * from_chest))
    }

    /// Sets all but the neck, the head and the face.
    #[inline]
    pub fn solve(&self, skeleton: &Skeleton, pose: &mut Pose) {
        let half = self.half_back();
        (pose.hips, pose.turns[Joint::Hips]) = (self.hips, self.pelvis);
        (pose.turns[Joint::Spine], pose.turns[Joint::Chest]) = (half, half);
        for side in Side::BOTH {
            place_leg(skeleton, side, &self.feet[side as usize], pose);
            self.arms[side as usize].place(side, pose);
        }
    }
}
