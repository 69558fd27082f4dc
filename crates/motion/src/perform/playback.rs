//! Laying a stored clip over what a body would otherwise do.

use std::sync::Arc;

use glam::{Quat, Vec3};

use super::limbs::triangle;
use super::path::Root;
use crate::math::{arc, ramp, yaw};
use crate::{Clip, Joint, Pose, Side, Skeleton};

/// The part of the body that a clip moves. The generators keep the rest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Parts {
    /// The legs too, unless the clip stands still and the person does not.
    #[default]
    Whole,
    Upper,
    Arms,
    LeftArm,
    RightArm,
    Head,
}

impl Parts {
    fn has(self, joint: Joint) -> bool {
        let of_arm = |side: Side| side.arm().contains(&joint);
        match self {
            _ if matches!(joint, Joint::LeftEye | Joint::RightEye) => false,
            Self::Whole => true,
            Self::Upper => !is_lower(joint),
            Self::Arms => of_arm(Side::Left) || of_arm(Side::Right),
            Self::LeftArm => of_arm(Side::Left),
            Self::RightArm => of_arm(Side::Right),
            Self::Head => matches!(joint, Joint::Neck | Joint::Head),
        }
    }
}

fn is_lower(joint: Joint) -> bool {
    joint == Joint::Hips || joint as usize >= Joint::LeftUpperLeg as usize
}

/// Where and when a captured reach is to end.
#[derive(Clone, Copy, Debug)]
pub struct Aim {
    pub side: Side,
    pub target: Vec3,
    pub arrives: f64,
}

#[derive(Clone, Debug)]
pub struct Playing {
    pub clip: Arc<Clip>,
    pub parts: Parts,
    pub began: f64,
    /// Otherwise it stays at its last frame. One that travels always repeats, at the pace of the walk.
    pub repeats: bool,
    /// Plays it only up to its [reach](Clip::reach), bent to end there.
    pub aim: Option<Aim>,
}

impl Playing {
    pub(super) fn over(&self, under: &Pose, skeleton: &Skeleton, root: &Root, time: f64) -> Pose {
        let (clip, leg) = (&*self.clip, skeleton.leg(Side::Left));
        if let Some(aim) = self.aim {
            return self.reach(aim, under, skeleton, time);
        }
        let going = ramp(0.1, 0.5, root.speed);
        let (frame, upper, lower) = match clip.pace() {
            Some(pace) => (clip.looped(root.distance / leg / pace), going, going),
            None if self.repeats => (clip.looped((time - self.began) as f32), 1.0, 1.0 - going),
            None => (clip.pose((time - self.began) as f32), 1.0, 1.0 - going),
        };
        let facing = yaw(root.heading);
        let mut placed = Pose { hips: under.ground + facing * clip.hips_on(skeleton, &frame), ..frame };
        placed.turns[Joint::Hips] = facing * frame.turns[Joint::Hips];
        lay(under, &placed, self.parts, upper, lower)
    }

    /// The hand keeps the path and the timing of the clip. The difference between where that ends and the target is
    /// added to it, in step with the way that it has come.
    fn reach(&self, Aim { side, target, arrives }: Aim, under: &Pose, skeleton: &Skeleton, time: f64) -> Pose {
        let reach = self.clip.reach();
        let parts = if self.parts == Parts::Whole { Parts::Upper } else { self.parts };
        let pose_at = |seconds: f32| {
            let frame = self.clip.pose(seconds);
            lay(under, &if reach.side == side { frame } else { frame.mirrored() }, parts, 1.0, 0.0)
        };
        let share = ((time - self.began) / (arrives - self.began).max(0.1)).clamp(0.0, 1.0) as f32;
        let seconds = crate::math::mix(reach.start, reach.contact, share);
        let grip = |pose: &Pose| skeleton.place(pose).grip(side);
        let mut pose = pose_at(seconds);
        let [first, now, last] = [grip(&pose_at(reach.start)), grip(&pose), grip(&pose_at(reach.contact))];
        let come = now.distance(first) / (now.distance(first) + now.distance(last)).max(1e-6);
        bring_hand(skeleton, &mut pose, side, now + (target - last) * come);
        pose
    }
}

fn lay(under: &Pose, clip: &Pose, parts: Parts, upper: f32, lower: f32) -> Pose {
    let mut pose = *under;
    for joint in Joint::ALL.into_iter().filter(|&joint| parts.has(joint)) {
        pose.turns[joint] = under.turns[joint].lerp(clip.turns[joint], if is_lower(joint) { lower } else { upper });
    }
    for side in Side::BOTH.into_iter().filter(|side| parts.has(side.arm()[3])) {
        pose.curls[side as usize] = under.curls[side as usize].lerp(clip.curls[side as usize], upper);
    }
    if parts == Parts::Whole {
        pose.hips = under.hips.lerp(clip.hips, lower);
    }
    pose
}

/// Changes a pose as little as it can for the grip to be at `goal`: the back leans if it must, the elbow bends, and
/// the arm swings.
fn bring_hand(skeleton: &Skeleton, pose: &mut Pose, side: Side, goal: Vec3) {
    let [_, shoulder, elbow, _] = side.arm();
    let turn_in_world = |pose: &mut Pose, joint: Joint, turn: Quat| {
        let now = skeleton.place(pose).turns[joint];
        pose.turns[joint] = (pose.turns[joint] * now.conjugate() * turn * now).normalize();
    };
    let placed = skeleton.place(pose);
    let (upper, lower) = (skeleton.offsets[elbow].length(), placed.grip(side).distance(placed.positions[elbow]));

    let waist = placed.positions[Joint::Spine];
    let (trunk, towards) = (placed.positions[shoulder] - waist, goal - waist);
    let widest = libm::acosf(triangle(trunk.length(), 0.96 * (upper + lower), towards.length()).0);
    let lean = (trunk.angle_between(towards) - widest).clamp(0.0, 1.2);
    turn_in_world(pose, Joint::Spine, Quat::from_axis_angle(trunk.cross(towards).normalize_or(Vec3::Y), lean));

    let placed = skeleton.place(pose);
    let (top, middle) = (placed.positions[shoulder], placed.positions[elbow]);
    let (along, forearm) = ((middle - top).normalize_or(Vec3::NEG_Z), placed.grip(side) - middle);
    // A straight arm has no plane of its own, and takes that of its hinge.
    let hinge = along.cross(forearm / lower) + 0.2 * (placed.turns[shoulder] * Vec3::NEG_Y);
    let hinge = hinge.reject_from_normalized(along).normalize_or(along.any_orthonormal_vector());
    let bent = Quat::from_axis_angle(hinge, libm::acosf(triangle(upper, lower, goal.distance(top)).1)) * along;
    turn_in_world(pose, elbow, arc(forearm, bent));
    turn_in_world(pose, shoulder, arc(middle - top + bent * lower, goal - top));
}
