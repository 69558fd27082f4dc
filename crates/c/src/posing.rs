//! Skeletons, and poses between ticks.

use std::ffi::c_char;

use passerby::Problem;
use passerby::motion::{EXPRESSIONS, Joint};

use crate::boundary::*;

pub const PASSERBY_JOINTS: usize = 23;
pub const PASSERBY_EXPRESSIONS: usize = 7;
const _: () = assert!(EXPRESSIONS.len() == PASSERBY_EXPRESSIONS);

/// With no joint turned, a body stands facing +x with its limbs hanging straight down.
#[repr(C)]
pub struct PasserbySkeleton {
    /// Each joint comes after its parent. The first, the hips, has -1.
    parents: [i32; PASSERBY_JOINTS],
    /// From the parent; for the hips, from the floor.
    offsets: [[f32; 3]; PASSERBY_JOINTS],
    height: f32,
}

#[repr(C)]
pub struct PasserbyPose {
    hips: [f64; 3],
    /// Each joint's turn from its parent, as x, y, z and w; for the hips, from the world.
    turns: [[f32; 4]; PASSERBY_JOINTS],
    /// For the left hand and the right, how far the thumb, the index finger and the others are curled, from 0 to 1.
    curls: [[f32; 3]; 2],
    /// From 0 to 1: blink, happy, angry, sad, surprised, aa and ou.
    face: [f32; PASSERBY_EXPRESSIONS],
}

/// As in VRM.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn passerby_joint_name(
    joint: u32,
    buffer: *mut c_char,
    capacity: usize,
    length: *mut usize,
) -> PasserbyStatus {
    let unknown = || Problem::new(format!("no joint has the number {joint}"));
    guarded(|| fill_text(Joint::ALL.get(joint as usize).ok_or_else(unknown)?.name(), buffer, capacity, length))
}

/// The proportions that someone's poses are for.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn passerby_skeleton(
    simulation: *mut PasserbySimulation,
    person: u32,
    skeleton: *mut PasserbySkeleton,
) -> PasserbyStatus {
    with(simulation, |it| {
        let (own, parents) =
            (it.skeleton(person)?, Joint::ALL.map(|joint| joint.parent().map_or(-1, |parent| parent as i32)));
        store(skeleton, PasserbySkeleton { parents, offsets: own.offsets.0.map(Into::into), height: own.height })
    })
}

/// At a time in the last step. Only those who have been posed in the last three seconds cost anything.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn passerby_pose(
    simulation: *mut PasserbySimulation,
    person: u32,
    time: f64,
    pose: *mut PasserbyPose,
) -> PasserbyStatus {
    with(simulation, |it| {
        let absent = || Failure(PasserbyStatus::Absent, format!("person {person} is not there just now"));
        let (own, origin) = (it.pose(person, time)?.ok_or_else(absent)?, it.pose_origin());
        let hips = [0, 1, 2].map(|axis| origin[axis] + f64::from(own.hips[axis]));
        store(
            pose,
            PasserbyPose { hips, turns: own.turns.0.map(Into::into), curls: own.curls.map(Into::into), face: own.face },
        )
    })
}
