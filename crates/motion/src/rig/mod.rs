//! Retargeting: between the humanoid skeleton and the nodes of any rig, whatever its axes, units and resting pose.

mod fit;
mod joints;
mod mapping;
mod names;
mod shape;

use glam::{Affine3A, Quat, Vec3};

pub(crate) use self::fit::{Fit, PELVIS};
pub(crate) use self::joints::Joints;
pub use self::mapping::Mapping;
use crate::math::turn;
use crate::tree::TO_Y_UP;
use crate::{Joint, Pose, Side, Skeleton, Tree};

/// Radians that the joints of a curled thumb bend in all, and those of a finger.
const CURLED: [f32; 2] = [1.0, 3.3];
const MOST_BEND: f32 = 1.5;

/// How one node follows one joint.
#[derive(Clone, Debug)]
struct Drive {
    node: usize,
    joint: Joint,
    /// The joint of the nearest ancestor that has one.
    above: Option<Joint>,
    /// The node's rotation is the joint's turn from `above`, between these two.
    before: Quat,
    after: Quat,
    /// For a node that its ancestors do not carry to its place: where it is in the joint's frame, and the way from the
    /// frame of `above` to that of its parent.
    moved: Option<(Vec3, Affine3A)>,
}

#[derive(Clone, Debug)]
struct Knuckle {
    node: usize,
    side: Side,
    /// The thumb, the index finger or another.
    digit: usize,
    /// In its parent's frame, and as long as the radians of a full curl.
    axis: Vec3,
    rest: Quat,
}

#[derive(Clone, Debug)]
pub(crate) struct Rig {
    pub skeleton: Skeleton,
    /// Metres for each of the file's units.
    pub scale: f32,
    drives: Vec<Drive>,
    knuckles: Vec<Knuckle>,
    /// The nodes that have no name of their own.
    nameless: Vec<(usize, Joint)>,
}

fn rotation_of(affine: &Affine3A) -> Quat {
    crate::model::rotation(&affine.to_scale_rotation_translation().1.to_array())
}

impl Rig {
    pub fn new(tree: &Tree, fit: &Fit, height: f32) -> Self {
        let scale = height / fit.skeleton.height;
        let skeleton =
            Skeleton { offsets: crate::PerJoint(fit.skeleton.offsets.0.map(|offset| offset * scale)), height };
        let (nodes, sized) = (&fit.joints.nodes, Affine3A::from_scale(Vec3::splat(scale)));
        let parent_of = |node: usize| tree.nodes()[node].parent.map_or(Affine3A::IDENTITY, |parent| fit.world[parent]);
        let joint_of = |node: usize| Joint::ALL.into_iter().find(|&joint| nodes[joint] == Some(node));

        let drive = |joint: Joint, node: usize| {
            let above = tree.ancestors(node).find_map(joint_of);
            let from_above = above.map_or(Affine3A::from_quat(TO_Y_UP.conjugate()), |above| fit.frame(above));
            let from_parent = sized * from_above * parent_of(node);
            let expected =
                std::iter::successors(joint.parent(), |joint| joint.parent()).find(|&it| nodes[it].is_some());
            let place = scale * fit.frame(joint).transform_point3(fit.world[node].translation.into());
            Drive {
                node,
                joint,
                above,
                before: rotation_of(&from_parent).conjugate(),
                after: rotation_of(&(fit.frame(joint) * parent_of(node))) * fit.locals[node].rotation,
                moved: (above.is_none() || above != expected).then(|| (place, from_parent.inverse())),
            }
        };
        let knuckle = |&(node, side, digit, count): &(usize, Side, usize, usize)| {
            let axis = if digit == 0 { Vec3::new(0.7, 0.0, 0.7) } else { Vec3::X } * -side.sign();
            let bend = (CURLED[digit.min(1)] / count as f32).min(MOST_BEND);
            let axis = rotation_of(&(fit.frame(side.arm()[3]) * parent_of(node))).conjugate() * axis * bend;
            Knuckle { node, side, digit, axis, rest: fit.locals[node].rotation }
        };
        let drives: Vec<Drive> = Joint::ALL.into_iter().filter_map(|joint| Some(drive(joint, nodes[joint]?))).collect();
        let nameless =
            drives.iter().filter(|it| tree.nodes()[it.node].name.is_empty()).map(|it| (it.node, it.joint)).collect();
        Self { skeleton, scale, drives, knuckles: fit.joints.knuckles.iter().map(knuckle).collect(), nameless }
    }

    /// A name for a node that has none.
    pub fn name_of(&self, node: usize) -> Option<&'static str> {
        self.nameless.iter().find(|it| it.0 == node).map(|it| it.1.name())
    }

    /// Each node that a pose turns, its rotation, and its translation if that changes too. The nodes with no parent
    /// are taken to be under one that is at the pose's ground, has y up, and is scaled by [`scale`](Self::scale).
    pub fn drive(&self, pose: &Pose) -> impl Iterator<Item = (usize, Quat, Option<Vec3>)> {
        let (placed, curls) = (self.skeleton.place(&Pose { hips: pose.hips - pose.ground, ..*pose }), pose.curls);
        let joints = self.drives.iter().map(move |drive| {
            let (back, origin) = drive
                .above
                .map_or((Quat::IDENTITY, Vec3::ZERO), |it| (placed.turns[it].conjugate(), placed.positions[it]));
            let (turn, at) = (placed.turns[drive.joint], placed.positions[drive.joint]);
            let moved =
                drive.moved.map(|(place, to_parent)| to_parent.transform_point3(back * (at + turn * place - origin)));
            (drive.node, drive.before * back * turn * drive.after, moved)
        });
        joints.chain(
            self.knuckles
                .iter()
                .map(move |it| (it.node, turn(it.axis * curls[it.side as usize][it.digit]) * it.rest, None)),
        )
    }

    /// The pose that the nodes are in. `upright` turns the file's frame so that z is up.
    pub fn capture(&self, tree: &Tree, fit: &Fit, locals: &[crate::Transform], upright: Quat) -> Pose {
        let (world, mut pose) = (tree.world(locals), Pose::default());
        let mut turns = pose.turns;
        for joint in Joint::ALL {
            let above = joint.parent().map_or(Quat::IDENTITY, |parent| turns[parent]);
            turns[joint] = fit.joints.nodes[joint].map_or(above, |node| {
                let from_joint = world[node] * (fit.frame(joint) * fit.world[node]).inverse();
                if joint == Joint::Hips {
                    pose.hips = upright * Vec3::from(from_joint.translation) * self.scale;
                }
                upright * rotation_of(&from_joint)
            });
            pose.turns[joint] = (above.conjugate() * turns[joint]).normalize();
        }
        for (side, digit) in Side::BOTH.into_iter().flat_map(|side| [0, 1, 2].map(|digit| (side, digit))) {
            let own = self.knuckles.iter().filter(|it| (it.side, it.digit) == (side, digit));
            let (sum, count) = own.fold((0.0, 0.0), |(sum, count), it| {
                let bent = locals[it.node].rotation * it.rest.conjugate();
                let bent = if bent.w < 0.0 { -bent } else { bent }.to_scaled_axis();
                (sum + bent.dot(it.axis) / it.axis.length_squared(), count + 1.0)
            });
            if count > 0.0 {
                pose.curls[side as usize][digit] = f32::clamp(sum / count, 0.0, 1.0);
            }
        }
        pose
    }
}
