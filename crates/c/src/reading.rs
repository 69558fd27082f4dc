//! The clock, everyone's columns, the step's happenings, and reports.

use std::ffi::c_char;

use passerby::{Happening, Problem, Simulation};

use crate::boundary::*;

/// In place of the number of a person or a word.
pub const PASSERBY_NONE: u32 = 0xffff_ffff;

/// The caller's arrays, with a row for each person present, in order of their number. Those that are null are left out.
#[repr(C)]
pub struct PasserbyPeople {
    person: *mut u32,
    /// x, y and z in each row.
    position: *mut f64,
    /// x and y in each row of these three. The last two are unit vectors.
    velocity: *mut f32,
    facing: *mut f32,
    gaze: *mut f32,
    level: *mut u16,
    /// These three are for `passerby_word`.
    posture: *mut u32,
    gesture: *mut u32,
    activity: *mut u32,
    /// Where their mind wants to go (x, y and z), at what speed, and the step round walls and people (x and y).
    wished_target: *mut f64,
    wished_speed: *mut f32,
    wished_velocity: *mut f32,
}

/// Something that someone perceived, decided, said, did or underwent. Longer text is cut short.
#[repr(C)]
pub struct PasserbyHappening {
    time: f64,
    person: u32,
    other: u32,
    /// Such as `entered`, `said`, `decided` or `acted`.
    kind: [c_char; 16],
    subject: [c_char; 96],
    detail: [c_char; 208],
    text: [c_char; 400],
}

/// The first three are of the whole scene, and the rest of one person. All but `PASSERBY_REPORT_WHY` are JSON.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum PasserbyReport {
    Summary = 0,
    Objects = 1,
    Events = 2,
    Traits = 3,
    Goals = 4,
    Actions = 5,
    /// Their story, in sentences.
    Why = 6,
    WhyAsJson = 7,
}

/// The seconds since the start, a hash of every tick so far, and whether the duration is up or nobody is left or due.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn passerby_clock(
    simulation: *mut PasserbySimulation,
    time: *mut f64,
    digest: *mut u64,
    is_over: *mut bool,
) -> PasserbyStatus {
    with(simulation, |it| store(time, it.time()).and(store(digest, it.digest())).and(store(is_over, it.is_over())))
}

/// `capacity` and `count` are in rows.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn passerby_people(
    simulation: *mut PasserbySimulation,
    columns: *const PasserbyPeople,
    capacity: usize,
    count: *mut usize,
) -> PasserbyStatus {
    with(simulation, |it| {
        let people = it.people();
        fits(people.person.len(), capacity, count)?;
        let Some(to) = columns.as_ref() else { return Ok(()) };
        for (from, to) in [
            (&people.person, to.person),
            (&people.posture, to.posture),
            (&people.gesture, to.gesture),
            (&people.activity, to.activity),
        ] {
            copy(from, to);
        }
        for (from, to) in [(&people.velocity, to.velocity), (&people.facing, to.facing), (&people.gaze, to.gaze)] {
            copy(from.as_flattened(), to);
        }
        copy(people.position.as_flattened(), to.position);
        copy(&people.level, to.level);
        if !(to.wished_target.is_null() && to.wished_speed.is_null() && to.wished_velocity.is_null()) {
            let wishes = it.wishes();
            copy(wishes.target.as_flattened(), to.wished_target);
            copy(&wishes.speed, to.wished_speed);
            copy(wishes.velocity.as_flattened(), to.wished_velocity);
        }
        Ok(())
    })
}

/// The word for a posture, a gesture or an activity; empty for `PASSERBY_NONE`. A number never changes its word.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn passerby_word(
    simulation: *mut PasserbySimulation,
    number: u32,
    buffer: *mut c_char,
    capacity: usize,
    length: *mut usize,
) -> PasserbyStatus {
    with(simulation, |it| {
        let word = it.word(number).or((number == PASSERBY_NONE).then_some(""));
        fill_text(
            word.ok_or_else(|| Problem::new(format!("no word has the number {number}")))?,
            buffer,
            capacity,
            length,
        )
    })
}

/// The number of the person with this name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn passerby_person(
    simulation: *mut PasserbySimulation,
    name: *const c_char,
    person: *mut u32,
) -> PasserbyStatus {
    with(simulation, |it| store(person, it.person(text(name)?)?))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn passerby_name(
    simulation: *mut PasserbySimulation,
    person: u32,
    buffer: *mut c_char,
    capacity: usize,
    length: *mut usize,
) -> PasserbyStatus {
    with(simulation, |it| fill_text(it.name(person)?, buffer, capacity, length))
}

fn cut<const BYTES: usize>(text: &str) -> [c_char; BYTES] {
    let mut buffer = [0; BYTES];
    copy_cut(text, &mut buffer);
    buffer
}

/// Those of the last step.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn passerby_happenings(
    simulation: *mut PasserbySimulation,
    happenings: *mut PasserbyHappening,
    capacity: usize,
    count: *mut usize,
) -> PasserbyStatus {
    with_handle(simulation, |handle| {
        let all = handle.happenings.get_or_insert_with(|| handle.simulation.happenings());
        fits(all.len(), if happenings.is_null() { 0 } else { capacity }, count)?;
        for (row, Happening { kind, time, person, subject, detail, other, text }) in all.iter().enumerate() {
            let (time, person, other) = (*time, *person, other.unwrap_or(PASSERBY_NONE));
            let (kind, subject, detail, text) = (cut(kind), cut(subject), cut(detail), cut(text));
            happenings.add(row).write(PasserbyHappening { time, person, other, kind, subject, detail, text });
        }
        Ok(())
    })
}

fn json(value: impl serde::Serialize) -> Result<String, Problem> {
    serde_json::to_string(&value).map_err(|error| Problem::new(error.to_string()))
}

fn report_of(it: &Simulation, report: u32, person: u32) -> Result<String, Problem> {
    use PasserbyReport::*;
    let known = [Summary, Objects, Events, Traits, Goals, Actions, Why, WhyAsJson]
        .into_iter()
        .find(|&known| known as u32 == report);
    match known.ok_or_else(|| Problem::new(format!("no report has the number {report}")))? {
        Summary => json(it.summary()),
        Objects => json(it.objects().collect::<Vec<_>>()),
        Events => json(it.events().collect::<Vec<_>>()),
        Traits => json(it.traits(person)?.into_iter().collect::<std::collections::BTreeMap<_, _>>()),
        Goals => json(it.goals(person)?),
        Actions => json(it.actions(person)?),
        Why => Ok(it.why(person)?.to_string()),
        WhyAsJson => json(it.why(person)?),
    }
}

/// `report` is a `PasserbyReport`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn passerby_report(
    simulation: *mut PasserbySimulation,
    report: u32,
    person: u32,
    buffer: *mut c_char,
    capacity: usize,
    length: *mut usize,
) -> PasserbyStatus {
    with(simulation, |it| fill_text(&report_of(it, report, person)?, buffer, capacity, length))
}
