//! Poses as BVH: in metres, with y up, at rest in a T that faces +z.

use std::f32::consts::{FRAC_PI_2, PI};
use std::io::{Result, Write};

use glam::{EulerRot, Quat, Vec3};

use crate::math::wrapped;
use crate::tree::{TO_Y_UP, facing_z, humanoid_nodes, spread_arm, y_up};
use crate::{Joint, Pose, Side, Skeleton};

/// The same turn as [`facing_z`].
const FACING_Z: Quat = Quat::from_xyzw(-0.5, -0.5, -0.5, 0.5);

/// The joints that follow one in the file. Eyes are left out, as motion capture leaves them.
fn children(joint: Joint) -> impl Iterator<Item = Joint> {
    Joint::ALL.into_iter().filter(move |child| child.parent() == Some(joint) && joint != Joint::Head)
}

/// How the T differs from hanging arms at a joint.
fn spread(joint: Joint) -> Quat {
    let side = Side::BOTH.into_iter().find(|side| side.arm()[1..].contains(&joint));
    side.map_or(Quat::IDENTITY, |side| spread_arm(side, FRAC_PI_2))
}

/// The middle axis is the one that the joint is least likely to be a right angle round, where angles are ambiguous.
fn order(joint: Joint) -> (EulerRot, &'static str) {
    match Side::BOTH.into_iter().any(|side| side.leg().contains(&joint)) {
        true => (EulerRot::XZY, "Xrotation Zrotation Yrotation"),
        false if joint == Joint::Hips || spread(joint) != Quat::IDENTITY => {
            (EulerRot::YZX, "Yrotation Zrotation Xrotation")
        }
        false => (EulerRot::ZXY, "Zrotation Xrotation Yrotation"),
    }
}

fn write_joint(
    out: &mut impl Write,
    skeleton: &Skeleton,
    joint: Joint,
    depth: usize,
    listed: &mut Vec<Joint>,
) -> Result<()> {
    let (indent, is_root) = ("\t".repeat(depth), joint == Joint::Hips);
    let offset = |offset: Vec3| format!("OFFSET {:.5} {:.5} {:.5}", offset.x, offset.y, offset.z);
    let at = if is_root { Vec3::ZERO } else { humanoid_nodes(skeleton, FRAC_PI_2)[joint as usize].rest.translation };
    let (keyword, channels) = if is_root { ("ROOT", "6 Xposition Yposition Zposition") } else { ("JOINT", "3") };
    writeln!(out, "{indent}{keyword} {}\n{indent}{{\n{indent}\t{}", joint.name(), offset(at))?;
    writeln!(out, "{indent}\tCHANNELS {channels} {}", order(joint).1)?;
    listed.push(joint);
    children(joint).try_for_each(|child| write_joint(out, skeleton, child, depth + 1, listed))?;
    if children(joint).next().is_none() {
        let tip = match joint {
            Joint::Head => Vec3::Z * (skeleton.height - skeleton.rest(joint).z),
            Joint::LeftHand | Joint::RightHand => spread(joint) * Vec3::NEG_Z * skeleton.grip(),
            _ => Vec3::X * 0.07 * skeleton.size(),
        };
        writeln!(out, "{indent}\tEnd Site\n{indent}\t{{\n{indent}\t\t{}\n{indent}\t}}", offset(facing_z(tip)))?;
    }
    writeln!(out, "{indent}}}")
}

/// Of all the angles that give the same turn, those nearest to the last frame's, so that curves are continuous.
fn nearest(angles: Vec3, last: Vec3) -> Vec3 {
    let near = |angles: Vec3| last + (angles - last).map(wrapped);
    let [one, other] = [angles, Vec3::new(angles.x + PI, PI - angles.y, angles.z + PI)].map(near);
    if one.distance(last) <= other.distance(last) { one } else { other }
}

/// The end site of a hand is its grip.
pub fn write(
    out: &mut impl Write,
    skeleton: &Skeleton,
    fps: f64,
    poses: impl ExactSizeIterator<Item = Pose>,
) -> Result<()> {
    writeln!(out, "HIERARCHY")?;
    let mut joints = Vec::new();
    write_joint(out, skeleton, Joint::Hips, 0, &mut joints)?;
    writeln!(out, "MOTION\nFrames: {}\nFrame Time: {:.8}", poses.len(), 1.0 / fps)?;
    let mut last = vec![Vec3::ZERO; joints.len()];
    for pose in poses {
        let hips = y_up(pose.hips);
        write!(out, "{:.5} {:.5} {:.5}", hips.x, hips.y, hips.z)?;
        for (&joint, last) in joints.iter().zip(&mut last) {
            let above = joint.parent().map_or(TO_Y_UP, |parent| FACING_Z * spread(parent));
            let turn = above * pose.turns[joint] * (FACING_Z * spread(joint)).conjugate();
            *last = nearest(turn.normalize().to_euler(order(joint).0).into(), *last);
            write!(out, " {:.3} {:.3} {:.3}", last.x.to_degrees(), last.y.to_degrees(), last.z.to_degrees())?;
        }
        writeln!(out)?;
    }
    Ok(())
}
