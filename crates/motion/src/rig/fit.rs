//! Measuring a rig in a pose of its own: which way it stands, how each bone lies, and how long it is.

use glam::{Affine3A, Mat3, Quat, Vec3};
use passerby_source::Problem;

use super::Joints;
use crate::math::{angle_of, arc, yaw};
use crate::{Animation, Asset, JOINTS, Joint, Model, PerJoint, Side, Skeleton, Transform};

/// Leg lengths from between the hip joints up to the middle of the hips.
pub(crate) const PELVIS: f32 = 0.07;
/// A body's height over that of its head joint: usually, and at most.
const CROWN: (f32, f32) = (1.13, 1.75);
/// The cosines of: the most that a direction is from an axis to be taken for it, the least bend that shows which way a
/// hinge goes, and the splay of a leg beyond which a bare skeleton's foot is tilted with it.
const NEAR_AXIS: f32 = 0.9;
const CLEARLY_BENT: f32 = 0.85;
const SPLAYED: f32 = 0.975;

#[derive(Clone, Debug)]
pub(crate) struct Fit {
    pub joints: Joints,
    /// The pose in which it was measured.
    pub locals: Vec<Transform>,
    pub world: Vec<Affine3A>,
    /// From the file's frame to the body's.
    pub basis: Quat,
    /// In the file's units.
    pub skeleton: Skeleton,
    /// In the body's frame: where each joint is, and how it is turned from the humanoid's rest.
    places: PerJoint<Vec3>,
    turns: PerJoint<Quat>,
}

fn snapped(direction: Vec3) -> Vec3 {
    let mut axes = Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]);
    axes.find(|axis| axis.dot(direction) > NEAR_AXIS).unwrap_or(direction)
}

/// `None` unless the nodes are in the shape of someone who stands.
fn basis(joints: &Joints, world: &[Affine3A]) -> Option<Quat> {
    let at = |joint: Joint| joints.nodes[joint].map(|node| Vec3::from(world[node].translation));
    let sockets = [at(Joint::LeftUpperLeg)?, at(Joint::RightUpperLeg)?];
    let (middle, feet) = (sockets[0].midpoint(sockets[1]), at(Joint::LeftFoot)?.midpoint(at(Joint::RightFoot)?));
    let (legs, back) = ((middle - feet).try_normalize()?, (at(Joint::Head)? - middle).try_normalize()?);
    let up = snapped((legs + back).try_normalize()?);
    let across = sockets[0] - sockets[1] + at(Joint::LeftUpperArm)? - at(Joint::RightUpperArm)?;
    let left = snapped(across.try_normalize()?).reject_from_normalized(up).try_normalize()?;
    (legs.dot(back) > 0.3).then(|| Quat::from_mat3(&Mat3::from_cols(left.cross(up), left, up)).conjugate())
}

/// The turns of a limb's two bones from hanging. `bends` is the way along x that its end goes when it bends.
fn limb([top, middle, end]: [Vec3; 3], bends: f32) -> [Quat; 2] {
    let (upper, lower) = ((middle - top).normalize_or_zero(), (end - middle).normalize_or_zero());
    let mut turn = arc(Vec3::NEG_Z, upper);
    let (usual, found) = (turn * Vec3::X * bends, lower.reject_from_normalized(upper));
    if upper.dot(lower) < CLEARLY_BENT && usual.dot(found.normalize_or_zero()) > -0.5 {
        turn = arc(usual, found) * turn;
    }
    [turn, arc(upper, lower) * turn]
}

impl Fit {
    /// A rig whose rest is no pose at all, as in some BVH files, is measured in the first frame of `animation`.
    pub fn new(asset: &Asset, joints: Joints, animation: Option<&Animation>) -> Result<Self, Problem> {
        let (model, refuse) = (&*asset.model, |cause: String| Problem::in_file(&asset.name, cause));
        let mut poses = [None].into_iter().chain(animation.map(Some)).map(|animation| {
            let mut locals = model.tree.rest();
            animation.into_iter().for_each(|animation| animation.apply(animation.span()[0], &mut locals));
            (model.tree.world(&locals), locals)
        });
        let standing = poses.find_map(|(world, locals)| Some((basis(&joints, &world)?, world, locals)));
        let (basis, world, locals) =
            standing.ok_or_else(|| refuse("its joints are not in the shape of someone standing".into()))?;
        for (joint, node) in Joint::ALL.into_iter().filter_map(|joint| Some((joint, joints.nodes[joint]?))) {
            if !(world[node].is_finite() && (1e-24..1e24).contains(&world[node].matrix3.determinant())) {
                let problem = refuse(format!("its {} is mirrored, or scaled to nothing", joint.name()));
                return Err(problem.hint("apply the armature's scale before exporting it"));
            }
        }
        let extent = extent(model, &joints, &world, basis);
        let fit = Self::measure(joints, locals, world, basis, extent);
        let (skeleton, mut bones) =
            (&fit.skeleton, Side::BOTH.into_iter().flat_map(|it| [it.arm()[2], it.arm()[3], it.leg()[1], it.leg()[2]]));
        let is_sane = (1e-6..1e9).contains(&skeleton.height)
            && skeleton.offsets.0.iter().all(|it| it.length() < 2.0 * skeleton.height);
        match bones.find(|&joint| !is_sane || skeleton.offsets[joint].length() < 0.02 * skeleton.height) {
            Some(joint) => {
                Err(refuse(format!("the bone that ends at its {} is not of a length to be a limb's", joint.name())))
            }
            None => Ok(fit),
        }
    }

    /// For a generated model, whose first nodes are the joints, and which stands on the origin facing +z.
    pub fn of_own(model: &Model, height: f32) -> Self {
        let joints = Joints::of_own(&model.tree);
        let basis = Quat::from_xyzw(0.5, 0.5, 0.5, 0.5);
        Self::measure(joints, model.tree.rest(), model.world(None), basis, Some([0.0, height]))
    }

    fn measure(
        joints: Joints,
        locals: Vec<Transform>,
        world: Vec<Affine3A>,
        basis: Quat,
        extent: Option<[f32; 2]>,
    ) -> Self {
        let at = |joint: Joint| joints.nodes[joint].map(|node| basis * Vec3::from(world[node].translation));
        let (mut places, mut turns) =
            (PerJoint(Joint::ALL.map(|joint| at(joint).unwrap_or_default())), PerJoint([Quat::IDENTITY; JOINTS]));
        let [thigh, shin, ankle, _] = Side::Left.leg().map(|joint| places[joint]);
        let leg = thigh.distance(shin) + shin.distance(ankle);
        let lowest =
            Side::BOTH.into_iter().filter_map(|side| at(side.leg()[3])).fold(ankle.z, |low, toes| low.min(toes.z));
        let guess = (lowest - 0.02 * leg).min(ankle.z - 0.07 * leg);
        let floor =
            extent.map(|it| it[0]).filter(|floor| (0.02..0.6).contains(&((ankle.z - floor) / leg))).unwrap_or(guess);
        let head = places[Joint::Head].z - floor;
        let height = extent
            .map(|it| it[1] - floor)
            .filter(|height| (head..CROWN.1 * head).contains(height))
            .unwrap_or(CROWN.0 * head);

        // A joint that the rig lacks is where its child is, so that turning it moves nothing.
        places[Joint::Hips] = thigh.midpoint(places[Joint::RightUpperLeg]) + Vec3::Z * PELVIS * leg;
        places[Joint::Spine] = at(Joint::Spine).unwrap_or(places[Joint::Chest]);
        places[Joint::Neck] = at(Joint::Neck).unwrap_or(places[Joint::Head]);
        for side in Side::BOTH {
            let ([collar, shoulder, elbow, wrist], [hip, knee, foot, toes]) = (side.arm(), side.leg());
            places[collar] = at(collar).unwrap_or(places[shoulder]);
            let eye = Vec3::new(0.08 * leg, side.sign() * 0.04 * leg, 0.4 * (height - head));
            places[side.eye()] = at(side.eye()).unwrap_or(places[Joint::Head] + eye);
            [turns[shoulder], turns[elbow]] = limb([shoulder, elbow, wrist].map(|joint| places[joint]), 1.0);
            [turns[hip], turns[knee]] = limb([hip, knee, foot].map(|joint| places[joint]), -1.0);
            turns[wrist] = turns[elbow];
            let splay = (places[foot] - places[hip]).with_x(0.0).normalize_or_zero();
            if extent.is_none() && -splay.z < SPLAYED {
                turns[foot] = arc(Vec3::NEG_Z, splay);
            }
            let tip = Vec3::new(0.2 * leg, 0.0, floor + 0.02 * leg - places[foot].z);
            places[toes] = at(toes).unwrap_or(places[foot] + turns[foot] * tip);
            let pointing = (turns[foot].conjugate() * (places[toes] - places[foot])).truncate();
            if pointing.x > 0.05 * leg {
                turns[foot] *= yaw(angle_of(pointing));
            }
            turns[toes] = turns[foot];
        }
        let mut offsets = PerJoint(Joint::ALL.map(|joint| {
            joint.parent().map_or(Vec3::ZERO, |parent| turns[parent].conjugate() * (places[joint] - places[parent]))
        }));
        offsets[Joint::Hips].z = ankle.z - floor + leg - offsets[Joint::LeftUpperLeg].z;
        Self { joints, locals, world, basis, skeleton: Skeleton { offsets, height }, places, turns }
    }

    /// From the file's frame, in the pose that was measured, to a joint's own.
    pub fn frame(&self, joint: Joint) -> Affine3A {
        let back = self.turns[joint].conjugate();
        Affine3A::from_rotation_translation(back * self.basis, back * -self.places[joint])
    }
}

/// The lowest and the highest point of the meshes that go with the body.
fn extent(model: &Model, joints: &Joints, world: &[Affine3A], basis: Quat) -> Option<[f32; 2]> {
    let is_worn =
        |node: usize| joints.nodes[Joint::Hips].is_some_and(|hips| node == hips || model.tree.is_under(node, hips));
    let parts = model.parts.iter().filter(|part| part.skin.is_some() || is_worn(part.node));
    let vertices = parts.flat_map(|part| {
        model.meshes[part.mesh].primitives.iter().flat_map(|it| model.deformed(part, &it.vertices, world, &[]))
    });
    vertices.map(|vertex| [(basis * vertex[0]).z; 2]).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])
}
