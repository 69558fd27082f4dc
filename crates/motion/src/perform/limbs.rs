//! Inverse kinematics for arms and legs. Elbows and knees are hinges that can only bend the right way.

use std::f32::consts::FRAC_PI_2;

use glam::{Mat3, Quat, Vec3};

use super::feet::Foot;
use crate::math::{arc, mix, pitch, roll, turn, yaw};
use crate::{Joint, Pose, Side, Skeleton};

/// The share of a limb's length up to which its end is placed exactly. Beyond, it eases towards straight, so that the
/// joint does not snap.
pub(super) const EXACT_REACH: f32 = 0.997;
/// The least distance between a limb's ends, as a share of its length.
const FOLDED: f32 = 0.22;

/// The cosines of the angle between the upper bone and the line to the end, and of the bend in the middle.
#[inline]
pub(super) fn triangle(upper: f32, lower: f32, distance: f32) -> (f32, f32) {
    let (length, spare) = (upper + lower, 1.0 - EXACT_REACH);
    let over = (distance / length - EXACT_REACH).max(0.0);
    let distance = distance.min(length * (EXACT_REACH + 0.8 * spare * over / (over + spare))).max(FOLDED * length);
    let at_top = (upper * upper + distance * distance - lower * lower) / (2.0 * upper * distance);
    let bend = (distance * distance - upper * upper - lower * lower) / (2.0 * upper * lower);
    (at_top.clamp(-1.0, 1.0), bend.clamp(-1.0, 1.0))
}

#[inline]
fn hinge(cosine: f32) -> Quat {
    Quat::from_xyzw(0.0, (0.5 - 0.5 * cosine).sqrt(), 0.0, (0.5 + 0.5 * cosine).sqrt())
}

/// The pose's hips must be in place. The knee points between the foot's way and the hips'.
#[inline]
pub(super) fn place_leg(skeleton: &Skeleton, side: Side, foot: &Foot, pose: &mut Pose) {
    let ([thigh, shin, ankle, toes], pelvis) = (side.leg(), pose.turns[Joint::Hips]);
    let (up, distance) = (pose.hips + pelvis * skeleton.offsets[thigh] - foot.ankle).normalize_and_length();
    let across = foot.turn * Vec3::Y + pelvis * Vec3::new(0.0, 0.6, 0.0);
    let forward = across.cross(up).normalize_or(up.any_orthonormal_vector());
    let (at_top, bend) = triangle(-skeleton.offsets[shin].z, -skeleton.offsets[ankle].z, distance);
    let upper = Quat::from_mat3(&Mat3::from_cols(forward, up.cross(forward), up)) * hinge(at_top).conjugate();
    pose.turns[thigh] = pelvis.conjugate() * upper;
    pose.turns[shin] = hinge(bend);
    pose.turns[ankle] = (upper * pose.turns[shin]).conjugate() * foot.turn;
    pose.turns[toes] = pitch(-foot.toes);
}

/// How a hand is held, alike for both sides.
#[derive(Clone, Copy, Debug)]
pub(super) struct Hand {
    /// Radians: positive turns the palm down when the forearm points ahead.
    pub twist: f32,
    /// Radians towards the palm.
    pub flex: f32,
    pub curl: Vec3,
}

impl Hand {
    pub const LOOSE: Self = Self::new(0.25, 0.08, [0.2, 0.2, 0.3]);

    pub const fn new(twist: f32, flex: f32, curl: [f32; 3]) -> Self {
        Self { twist, flex, curl: Vec3::from_array(curl) }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Arm {
    /// Radians that the shoulder is brought forward, and raised.
    pub hunch: f32,
    pub shrug: f32,
    /// From the chest.
    pub upper: Quat,
    /// Radians of bend, never below 0.
    pub elbow: f32,
    pub hand: Hand,
}

impl Arm {
    /// Swung `forward` and `out` from hanging, with the forearm turned `inward`; all in radians.
    #[inline]
    pub fn swung(side: Side, [forward, out, inward]: [f32; 3], elbow: f32, hand: Hand) -> Self {
        let upper = turn(Vec3::new(side.sign() * out, -forward, 0.0)) * yaw(-side.sign() * inward);
        Self { hunch: 0.0, shrug: 0.0, upper, elbow: elbow.max(0.05), hand }
    }

    #[inline]
    pub fn shoulder(&self, side: Side) -> Quat {
        turn(Vec3::new(self.shrug, 0.0, -self.hunch) * side.sign())
    }

    /// Brings the grip of a straight wrist to `target`, which is from the shoulder joint in the chest's frame. The
    /// elbow is `swivel` radians out from its lowest.
    pub fn reaching(self, skeleton: &Skeleton, side: Side, target: Vec3, swivel: f32, hand: Hand) -> Self {
        let [_, _, elbow, wrist] = side.arm();
        let (upper, lower) = (-skeleton.offsets[elbow].z, skeleton.grip() - skeleton.offsets[wrist].z);
        let (at_top, bend) = triangle(upper, lower, target.length());
        // From straight ahead, the only way with no shortest turn is straight behind, where no arm goes.
        let target = target.with_x(target.x.max(0.25 * upper - target.y.abs().max(target.z.abs())));
        let frame = arc(Vec3::X, target) * pitch(-FRAC_PI_2) * yaw(-side.sign() * swivel);
        Self { upper: frame * hinge(at_top), elbow: libm::acosf(bend), hand, ..self }
    }

    pub fn mix(&self, to: &Self, share: f32) -> Self {
        let (from, hand) = (self.hand, to.hand);
        Self {
            hunch: mix(self.hunch, to.hunch, share),
            shrug: mix(self.shrug, to.shrug, share),
            // Not by the shortest way, which changes sides at once when they are half a turn apart.
            upper: (self.upper * (1.0 - share) + to.upper * share).normalize(),
            elbow: mix(self.elbow, to.elbow, share),
            hand: Hand {
                twist: mix(from.twist, hand.twist, share),
                flex: mix(from.flex, hand.flex, share),
                curl: from.curl.lerp(hand.curl, share),
            },
        }
    }

    #[inline]
    pub fn place(&self, side: Side, pose: &mut Pose) {
        let ([shoulder, upper, lower, hand], inward) = (side.arm(), -side.sign());
        // The forearm and the wrist share the twist, or the skin would wring at one of them.
        let half_twist = yaw(0.5 * inward * self.hand.twist);
        pose.turns[shoulder] = self.shoulder(side);
        pose.turns[upper] = pose.turns[shoulder].conjugate() * self.upper;
        pose.turns[lower] = pitch(-self.elbow) * half_twist;
        pose.turns[hand] = half_twist * roll(inward * self.hand.flex);
        pose.curls[side as usize] = self.hand.curl;
    }
}
