//! Bodies that the host moves: a player or a robot, or everyone.

use std::ffi::c_char;

use passerby::{Contact, Drive};

use crate::boundary::*;
use crate::reading::PASSERBY_NONE;

/// Where a driven body is to be at the end of the next step, and what it shows. Start from `passerby_drive_to`.
#[repr(C)]
pub struct PasserbyDrive {
    position: [f64; 3],
    /// With NAN, it faces the way that it last moved, and looks the way that it faces.
    heading: f32,
    gaze: f32,
    /// Any words, or null.
    posture: *const c_char,
    gesture: *const c_char,
    radius: f32,
    /// The share of people who keep out of its way.
    heeded: f32,
}

/// A driven body and someone else have begun to touch.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct PasserbyContact {
    driven: u32,
    other: u32,
    position: [f64; 3],
    /// Metres a second at which they were closing.
    speed: f32,
}

/// A body of a person's size, whom everyone avoids.
#[unsafe(no_mangle)]
pub extern "C" fn passerby_drive_to(x: f64, y: f64, z: f64) -> PasserbyDrive {
    let (Drive { position, radius, heeded, .. }, none) = (Drive::to([x, y, z]), std::ptr::null());
    PasserbyDrive { position, heading: f32::NAN, gaze: f32::NAN, posture: none, gesture: none, radius, heeded }
}

/// Takes a body from its mind, or drives it on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn passerby_drive(
    simulation: *mut PasserbySimulation,
    person: u32,
    drive: *const PasserbyDrive,
) -> PasserbyStatus {
    with(simulation, |it| {
        let &PasserbyDrive { position, heading, gaze, posture, gesture, radius, heeded } =
            needed(drive.as_ref(), "the drive")?;
        let (heading, gaze, posture, gesture) =
            (angle(heading), angle(gaze), optional_text(posture)?, optional_text(gesture)?);
        Ok(it.drive(person, &Drive { position, heading, gaze, posture, gesture, radius, heeded })?)
    })
}

/// Gives a driven body back to its mind.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn passerby_let_go(simulation: *mut PasserbySimulation, person: u32) -> PasserbyStatus {
    with(simulation, |it| Ok(it.let_go(person)?))
}

/// Those that began in the last step.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn passerby_contacts(
    simulation: *mut PasserbySimulation,
    contacts: *mut PasserbyContact,
    capacity: usize,
    count: *mut usize,
) -> PasserbyStatus {
    let plain = |Contact { driven, other, position, speed }| PasserbyContact { driven, other, position, speed };
    with(simulation, |it| {
        fill(&it.contacts().iter().copied().map(plain).collect::<Vec<_>>(), contacts, capacity, count)
    })
}

/// Has someone say a message that behaviours know, such as "stand back" or "you, get help!". `listener` is whom it is
/// addressed to, or `PASSERBY_NONE`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn passerby_say(
    simulation: *mut PasserbySimulation,
    person: u32,
    sentence: *const c_char,
    listener: *mut u32,
) -> PasserbyStatus {
    with(simulation, |it| store(listener, it.say(person, text(sentence)?)?.unwrap_or(PASSERBY_NONE)))
}

/// While it is on, only `passerby_place` moves people.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn passerby_set_minds_only(simulation: *mut PasserbySimulation, on: bool) -> PasserbyStatus {
    with(simulation, |it| {
        it.set_minds_only(on);
        Ok(())
    })
}

/// Says where people are now: x, y and z for each. `headings` is null unless the host turns them too.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn passerby_place(
    simulation: *mut PasserbySimulation,
    people: *const u32,
    positions: *const f64,
    headings: *const f32,
    count: usize,
) -> PasserbyStatus {
    with(simulation, |it| {
        Ok(it.place(slice(people, count)?, slice(positions.cast(), count)?, slice(headings, count).ok())?)
    })
}
