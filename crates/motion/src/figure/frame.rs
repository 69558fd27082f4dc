//! Someone's bones and build. Lengths are written as metres on an average adult, and scaled.

use glam::{Quat, Vec3};

use super::Person;
use crate::math::{along, chance, mix, ramp};
use crate::rig::PELVIS;
use crate::tree::{facing_z, humanoid_nodes, spread_arm};
use crate::{JOINTS, Joint, Node, PerJoint, Side, Skeleton, Transform, Tree};

/// Radians that the arms are out from hanging in the mesh, half way through their usual range.
const SPREAD: f32 = 0.6;
/// Metres from chin to crown at each age. A little more than life, so that faces read from afar.
const HEAD_BY_AGE: [(f32, f32); 5] = [(0.0, 0.185), (2.0, 0.2), (5.0, 0.218), (10.0, 0.234), (18.0, 0.25)];

/// The bones of a hand: each one's name, its parent among these, and its place from the wrist when the arm hangs.
pub(super) const HAND_BONES: [(&str, Option<usize>, [f32; 3]); 6] = [
    ("ThumbProximal", None, [0.018, -0.004, -0.022]),
    ("ThumbDistal", Some(0), [0.05, -0.014, -0.058]),
    ("IndexProximal", None, [0.029, 0.0, -0.088]),
    ("IndexIntermediate", Some(2), [0.03, 0.0, -0.128]),
    ("MiddleProximal", None, [-0.008, 0.0, -0.088]),
    ("MiddleIntermediate", Some(4), [-0.008, 0.0, -0.128]),
];

pub(super) struct Frame {
    pub skeleton: Skeleton,
    /// From chin to crown.
    pub head: f32,
    /// Multiples of an average adult's: the trunk's length, the thickness of the flesh, and hands and feet.
    pub trunk: f32,
    pub girth: f32,
    pub extremities: f32,
    /// From 0 to 1, and 0 in childhood.
    pub womanly: f32,
    pub manly: f32,
    /// From about -0.5 for the thinnest to 1 for the heaviest.
    pub weight: f32,
}

impl Frame {
    pub fn new(person: &Person) -> Self {
        let (height, years, grown) = (person.height(), person.years(), person.grown());
        let (womanly, manly) = (grown * person.feminine(), grown * (1.0 - person.feminine()));
        let head = along(&HEAD_BY_AGE, years) * (1.0 + 0.025 * (manly - womanly));
        let chin = height - head;
        let sockets = chin * mix(0.5, 0.615, ramp(-4.0, 13.0, years));
        let (size, trunk) = (chin / 1.47, (chin - sockets) / 0.566);
        let (girth, extremities) = (mix(1.0, size, 0.72), mix(1.0, size, 0.85) * (1.0 + 0.04 * (manly - womanly)));
        let heavy = chance(person.seed, 103);
        let weight = (1.3 * heavy * heavy - 0.45 + 0.25 * ramp(25.0, 60.0, years)) * mix(0.4, 1.0, grown);
        let ankle = 0.078 * extremities;
        let leg = sockets - ankle;

        let mut offsets = PerJoint([Vec3::ZERO; JOINTS]);
        offsets[Joint::Hips].z = sockets + PELVIS * leg;
        offsets[Joint::Spine] = Vec3::new(-0.01 * girth, 0.0, 0.15 * trunk - PELVIS * leg);
        offsets[Joint::Chest].z = 0.15 * trunk;
        offsets[Joint::Neck] = Vec3::new(-0.005 * girth, 0.0, 0.225 * trunk);
        offsets[Joint::Head] = Vec3::new(0.012 * girth, 0.0, 0.041 * trunk + 0.2 * head);
        let shoulders = girth * (0.156 + 0.02 * manly + 0.012 * weight);
        for side in Side::BOTH {
            let ([collar, shoulder, elbow, wrist], [hip, knee, foot, toes]) = (side.arm(), side.leg());
            let at = |ahead: f32, out: f32, up: f32| Vec3::new(ahead, side.sign() * out, up);
            // Not in the eyeballs but under the irises, which slide over the face as they turn.
            offsets[side.eye()] = at(0.03, 0.04, 0.3) * head;
            offsets[collar] = at(0.0, 0.03 * girth, 0.17 * trunk);
            offsets[shoulder] = at(0.0, shoulders - 0.03 * girth, -0.032 * trunk);
            (offsets[elbow].z, offsets[wrist].z) = (-0.19 * chin, -0.165 * chin);
            offsets[hip] = at(0.0, girth * (0.082 + 0.006 * womanly + 0.008 * weight), -PELVIS * leg);
            (offsets[knee].z, offsets[foot].z) = (-0.505 * leg, -0.495 * leg);
            offsets[toes] = at(0.135, 0.0, -0.061) * extremities;
        }
        Self { skeleton: Skeleton { offsets, height }, head, trunk, girth, extremities, womanly, manly, weight }
    }

    pub fn arm_turn(side: Side) -> Quat {
        spread_arm(side, SPREAD)
    }

    /// A point of the mesh, from where it would be from the shoulder if the arm hung.
    pub fn on_arm(&self, side: Side, from_shoulder: Vec3) -> Vec3 {
        self.skeleton.rest(side.arm()[1]) + Self::arm_turn(side) * from_shoulder
    }

    /// The same from the wrist, in an average left hand's metres.
    pub fn on_hand(&self, side: Side, [ahead, out, up]: [f32; 3]) -> Vec3 {
        self.on_arm(
            side,
            Vec3::new(ahead, side.sign() * out, up) * self.extremities - Vec3::Z * self.skeleton.arm(side),
        )
    }

    pub fn hand_bone(side: Side, bone: usize) -> u16 {
        (JOINTS + side as usize * HAND_BONES.len() + bone) as u16
    }

    /// The joints, the bones of the hands, and a grip in each for whatever an animator puts there.
    pub fn tree(&self) -> Tree {
        let mut nodes = humanoid_nodes(&self.skeleton, SPREAD);
        let node = |side: Side, name: &str, parent: usize, offset: Vec3| Node {
            name: format!("{}{name}", side.name()),
            parent: Some(parent),
            rest: Transform::at(facing_z(offset)),
        };
        for side in Side::BOTH {
            nodes.extend(HAND_BONES.map(|(name, parent, at)| {
                let from = self.on_hand(side, parent.map_or([0.0; 3], |parent| HAND_BONES[parent].2));
                let parent = parent.map_or(side.arm()[3] as usize, |parent| Self::hand_bone(side, parent).into());
                node(side, name, parent, self.on_hand(side, at) - from)
            }));
        }
        let grip = |side: Side| {
            node(side, "Grip", side.arm()[3] as usize, Self::arm_turn(side) * Vec3::NEG_Z * self.skeleton.grip())
        };
        nodes.extend(Side::BOTH.map(grip));
        Tree::new(nodes).unwrap_or_default()
    }
}
