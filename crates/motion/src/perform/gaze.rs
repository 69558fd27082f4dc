//! Sharing a look among the eyes, the head and the back. The eyes get there first, and the head follows.

use glam::{Quat, Vec3};

use super::path::Root;
use super::stance::Stance;
use crate::math::{direction, pitch, sin_cos, soft_limit, turn, yaw};
use crate::{Joint, Pose};

/// The shares of a look to the side that the back takes, and the back and the head together.
const BACK_SHARE: f32 = 0.25;
const HEAD_SHARE: f32 = 0.86;
/// The head's share of a look up or down, and the neck's share of what the head does.
const NODDING_SHARE: f32 = 0.7;
const NECK_SHARE: f32 = 0.4;
/// The tangent of half the most that a head turns on the chest, about 85°; and radians that the eyes turn.
const MOST_HEAD: f32 = 0.92;
const MOST_EYES: [f32; 2] = [0.5, 0.35];

#[inline]
pub(super) fn turn_back(root: &Root, stance: &mut Stance) {
    stance.back.z += BACK_SHARE * stance.gazing * (root.slow_gaze - root.heading);
}

/// `drop` is the radians that they look down.
#[inline]
pub(super) fn look(root: &Root, drop: f32, head_drop: f32, stance: &Stance, pose: &mut Pose) {
    let chest = stance.chest();
    let wanted =
        yaw(root.heading + HEAD_SHARE * (root.slow_gaze - root.heading)) * pitch(NODDING_SHARE * drop + head_drop);
    let on_chest = chest.conjugate() * wanted;
    // The tangent of half the angle, along the axis. It has no seam until the head is right round.
    let tangent = on_chest.xyz() * (on_chest.w / (on_chest.w * on_chest.w + 0.01));
    let tangent = (tangent * 1.01).clamp_length_max(MOST_HEAD) * stance.gazing;
    let head = Quat::from_vec4(tangent.extend(1.0)).normalize() * turn(stance.head);
    let neck = Quat::IDENTITY.lerp(head, NECK_SHARE);
    (pose.turns[Joint::Neck], pose.turns[Joint::Head]) = (neck, neck.conjugate() * head);

    let (down, level) = sin_cos(drop + 0.8 * head_drop);
    let seen = (chest * head).conjugate() * (direction(root.gaze) * level).extend(-down) * stance.gazing;
    let limited = |sine: f32, most: f32| if sine.abs() < 0.5 * most { sine } else { eased(sine, 0.5 * most) };
    let eyes = turn(Vec3::new(0.0, limited(-seen.z, MOST_EYES[1]), limited(seen.y, MOST_EYES[0])));
    (pose.turns[Joint::LeftEye], pose.turns[Joint::RightEye]) = (eyes, eyes);
}

/// Beyond `free` either way, a value can go only as far again.
fn eased(value: f32, free: f32) -> f32 {
    let free = free.copysign(value);
    free + soft_limit(value - free, free.abs())
}
