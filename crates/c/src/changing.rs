//! Adding, removing and directing. Each change shows after the next step.

use std::ffi::c_char;

use passerby::{NewPerson, TraitValue};

use crate::boundary::*;

#[repr(C)]
pub struct PasserbyTrait {
    name: *const c_char,
    /// For a trait such as `role`. Null for one that is a number.
    word: *const c_char,
    number: f32,
}

/// Whatever is null is their crowd's. With no crowd, they have the whole default mind and no goal.
#[repr(C)]
pub struct PasserbyNewPerson {
    name: *const c_char,
    crowd: *const c_char,
    /// x, y and z. The height picks the floor.
    position: *const f64,
    heading: *const f32,
    goal: *const c_char,
    traits: *const PasserbyTrait,
    trait_count: usize,
}

unsafe fn trait_of<'a>(given: &PasserbyTrait) -> Outcome<(&'a str, TraitValue<'a>)> {
    Ok((text(given.name)?, optional_text(given.word)?.map_or(TraitValue::Number(given.number), TraitValue::Name)))
}

/// They are there after the next step, or as soon as there is room.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn passerby_add_person(
    simulation: *mut PasserbySimulation,
    who: *const PasserbyNewPerson,
    person: *mut u32,
) -> PasserbyStatus {
    with(simulation, |it| {
        let who = needed(who.as_ref(), "the new person")?;
        let traits = slice(who.traits, who.trait_count)?.iter().map(|it| trait_of(it)).collect::<Outcome<Vec<_>>>()?;
        let (name, crowd, goal) = (optional_text(who.name)?, optional_text(who.crowd)?, optional_text(who.goal)?);
        let (position, heading) = (point(who.position).ok(), who.heading.as_ref().copied());
        store(person, it.add_person(&NewPerson { name, crowd, position, heading, goal, traits: &traits })?)
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn passerby_remove_person(simulation: *mut PasserbySimulation, person: u32) -> PasserbyStatus {
    with(simulation, |it| Ok(it.remove_person(person)?))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn passerby_set_trait(
    simulation: *mut PasserbySimulation,
    person: u32,
    value: *const PasserbyTrait,
) -> PasserbyStatus {
    with(simulation, |it| {
        let (name, value) = trait_of(needed(value.as_ref(), "the trait")?)?;
        Ok(it.set_trait(person, name, value)?)
    })
}

/// In English, such as "Officers, walk to the east exit".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn passerby_instruct(
    simulation: *mut PasserbySimulation,
    instruction: *const c_char,
) -> PasserbyStatus {
    with(simulation, |it| Ok(it.instruct(text(instruction)?)?))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn passerby_add_object(
    simulation: *mut PasserbySimulation,
    kind: *const c_char,
    xyz: *const f64,
    heading: f32,
    object: *mut u32,
) -> PasserbyStatus {
    with(simulation, |it| store(object, it.add_object(text(kind)?, point(xyz)?, heading)?))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn passerby_remove_object(simulation: *mut PasserbySimulation, object: u32) -> PasserbyStatus {
    with(simulation, |it| Ok(it.remove_object(object)?))
}

/// Starts an event of one of the library's kinds at someone, or else where they stand.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn passerby_start_event_at(
    simulation: *mut PasserbySimulation,
    kind: *const c_char,
    person: u32,
) -> PasserbyStatus {
    with(simulation, |it| Ok(it.start_event_at(text(kind)?, person)?))
}

/// Starts an event of a kind that befalls places.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn passerby_start_event_on(
    simulation: *mut PasserbySimulation,
    kind: *const c_char,
    xyz: *const f64,
) -> PasserbyStatus {
    with(simulation, |it| Ok(it.start_event_on(text(kind)?, point(xyz)?)?))
}

/// Starts one of the scene's own events.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn passerby_trigger(simulation: *mut PasserbySimulation, event: *const c_char) -> PasserbyStatus {
    with(simulation, |it| Ok(it.trigger(text(event)?)?))
}

/// By its position in `PASSERBY_REPORT_EVENTS`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn passerby_stop_event(simulation: *mut PasserbySimulation, event: u32) -> PasserbyStatus {
    with(simulation, |it| Ok(it.stop_event(event)?))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn passerby_set_door(
    simulation: *mut PasserbySimulation,
    door: *const c_char,
    open: bool,
) -> PasserbyStatus {
    with(simulation, |it| Ok(it.set_door(text(door)?, open)?))
}
