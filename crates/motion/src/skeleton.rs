//! The humanoid skeleton, and a pose of it.
//!
//! With no joint turned, a body stands facing +x with +y to its left and +z up. Its limbs hang straight down and its
//! palms face its thighs, so that knees and elbows alike are hinges about y.

use glam::{Quat, Vec3};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Left,
    Right,
}

impl Side {
    pub const BOTH: [Self; 2] = [Self::Left, Self::Right];

    /// The sign of y on this side.
    #[inline]
    pub fn sign(self) -> f32 {
        if self == Self::Left { 1.0 } else { -1.0 }
    }

    #[must_use]
    pub fn other(self) -> Self {
        Self::BOTH[1 - self as usize]
    }

    pub fn name(self) -> &'static str {
        ["Left", "Right"][self as usize]
    }

    /// The shoulder, upper arm, lower arm and hand.
    #[inline]
    pub fn arm(self) -> [Joint; 4] {
        std::array::from_fn(|along| Joint::ALL[Joint::LeftShoulder as usize + 4 * self as usize + along])
    }

    /// The upper leg, lower leg, foot and toes.
    #[inline]
    pub fn leg(self) -> [Joint; 4] {
        std::array::from_fn(|along| Joint::ALL[Joint::LeftUpperLeg as usize + 4 * self as usize + along])
    }

    pub fn eye(self) -> Joint {
        [Joint::LeftEye, Joint::RightEye][self as usize]
    }
}

macro_rules! joints {
    ($($joint:ident under $parent:ident,)*) => {
        /// Named as in VRM. Each comes after its parent.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Joint { Hips, $($joint,)* }

        impl Joint {
            pub const ALL: [Self; JOINTS] = [Self::Hips, $(Self::$joint,)*];
            const PARENTS: [Self; JOINTS] = [Self::Hips, $(Self::$parent,)*];
            const NAMES: [&str; JOINTS] = ["Hips", $(stringify!($joint),)*];
        }
    };
}

pub const JOINTS: usize = 23;

joints! {
    Spine under Hips, Chest under Spine, Neck under Chest, Head under Neck, LeftEye under Head, RightEye under Head,
    LeftShoulder under Chest, LeftUpperArm under LeftShoulder, LeftLowerArm under LeftUpperArm, LeftHand under LeftLowerArm,
    RightShoulder under Chest, RightUpperArm under RightShoulder, RightLowerArm under RightUpperArm, RightHand under RightLowerArm,
    LeftUpperLeg under Hips, LeftLowerLeg under LeftUpperLeg, LeftFoot under LeftLowerLeg, LeftToes under LeftFoot,
    RightUpperLeg under Hips, RightLowerLeg under RightUpperLeg, RightFoot under RightLowerLeg, RightToes under RightFoot,
}

impl Joint {
    #[inline]
    pub fn parent(self) -> Option<Self> {
        (self != Self::Hips).then(|| Self::PARENTS[self as usize])
    }

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }

    /// The same joint on the other side; itself if it is in the middle.
    #[must_use]
    pub fn mirrored(self) -> Self {
        let of = |side: Side| side.arm().into_iter().chain(side.leg()).chain([side.eye()]);
        let mut pairs = Side::BOTH.into_iter().flat_map(|side| of(side).zip(of(side.other())));
        pairs.find(|pair| pair.0 == self).map_or(self, |pair| pair.1)
    }
}

/// A value for each joint.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PerJoint<T>(pub [T; JOINTS]);

impl<T> std::ops::Index<Joint> for PerJoint<T> {
    type Output = T;

    #[inline]
    fn index(&self, joint: Joint) -> &T {
        &self.0[joint as usize]
    }
}

impl<T> std::ops::IndexMut<Joint> for PerJoint<T> {
    #[inline]
    fn index_mut(&mut self, joint: Joint) -> &mut T {
        &mut self.0[joint as usize]
    }
}

/// One body's proportions, in metres.
#[derive(Clone, Debug, PartialEq)]
pub struct Skeleton {
    /// From the parent; for the hips, from the floor. Those of knees, ankles, elbows and wrists are straight down.
    pub offsets: PerJoint<Vec3>,
    pub height: f32,
}

impl Skeleton {
    /// From hip to ankle.
    #[inline]
    pub fn leg(&self, side: Side) -> f32 {
        let [_, knee, ankle, _] = side.leg();
        -self.offsets[knee].z - self.offsets[ankle].z
    }

    /// From shoulder to wrist.
    #[inline]
    pub fn arm(&self, side: Side) -> f32 {
        let [_, _, elbow, wrist] = side.arm();
        -self.offsets[elbow].z - self.offsets[wrist].z
    }

    /// From the wrist to where things are gripped.
    #[inline]
    pub fn grip(&self) -> f32 {
        0.045 * self.height
    }

    #[inline]
    pub fn ankle_height(&self) -> f32 {
        self.offsets[Joint::Hips].z + self.offsets[Joint::LeftUpperLeg].z - self.leg(Side::Left)
    }

    /// The length of the legs, where an average adult's is 1.
    #[inline]
    pub fn size(&self) -> f32 {
        self.leg(Side::Left) / 0.83
    }

    /// Where a joint is with none turned.
    pub fn rest(&self, joint: Joint) -> Vec3 {
        std::iter::successors(Some(joint), |joint| joint.parent()).map(|joint| self.offsets[joint]).sum()
    }

    #[inline]
    pub fn place(&self, pose: &Pose) -> Placed {
        let (mut turns, mut positions) = (pose.turns, PerJoint([pose.hips; JOINTS]));
        for joint in 1..JOINTS {
            let parent = Joint::PARENTS[joint] as usize;
            positions.0[joint] = positions.0[parent] + turns.0[parent] * self.offsets.0[joint];
            turns.0[joint] = turns.0[parent] * pose.turns.0[joint];
        }
        Placed { turns, positions, grip: self.grip() }
    }
}

/// What a face can show, named after VRM's expressions.
pub const EXPRESSIONS: [&str; 7] = ["blink", "happy", "angry", "sad", "surprised", "aa", "ou"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pose {
    /// The point of the floor that the body is over.
    pub ground: Vec3,
    pub hips: Vec3,
    /// Each joint's turn from its parent; for the hips, from the world.
    pub turns: PerJoint<Quat>,
    /// For each hand, how far the thumb, the index finger and the others are curled, from 0 to 1.
    pub curls: [Vec3; 2],
    /// From 0 to 1, for each of [`EXPRESSIONS`].
    pub face: [f32; EXPRESSIONS.len()],
}

impl Default for Pose {
    fn default() -> Self {
        let turns = PerJoint([Quat::IDENTITY; JOINTS]);
        Self { ground: Vec3::ZERO, hips: Vec3::ZERO, turns, curls: [Vec3::splat(0.2); 2], face: Default::default() }
    }
}

impl Pose {
    /// So much of the way to `other`.
    #[must_use]
    pub fn mix(&self, other: &Self, share: f32) -> Self {
        use std::array::from_fn;
        Self {
            ground: self.ground.lerp(other.ground, share),
            hips: self.hips.lerp(other.hips, share),
            turns: PerJoint(from_fn(|joint| self.turns.0[joint].lerp(other.turns.0[joint], share))),
            curls: from_fn(|side| self.curls[side].lerp(other.curls[side], share)),
            face: from_fn(|shape| crate::math::mix(self.face[shape], other.face[shape], share)),
        }
    }

    /// With left and right exchanged.
    #[must_use]
    pub fn mirrored(&self) -> Self {
        let flip = |turn: Quat| Quat::from_xyzw(-turn.x, turn.y, -turn.z, turn.w);
        Self {
            hips: self.hips.with_y(-self.hips.y),
            turns: PerJoint(Joint::ALL.map(|joint| flip(self.turns[joint.mirrored()]))),
            curls: [self.curls[1], self.curls[0]],
            ..*self
        }
    }
}

/// A pose of one skeleton, in the world's frame.
#[derive(Clone, Copy, Debug)]
pub struct Placed {
    pub turns: PerJoint<Quat>,
    pub positions: PerJoint<Vec3>,
    grip: f32,
}

impl Placed {
    /// The middle of what a hand grips. It is what a reach brings to its target.
    pub fn grip(&self, side: Side) -> Vec3 {
        let hand = side.arm()[3];
        self.positions[hand] + self.turns[hand] * Vec3::new(0.0, 0.0, -self.grip)
    }
}
