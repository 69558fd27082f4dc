//! The world at its present tick, as far as a page can see it.
//!
//! A frame is the length of a JSON header (u32), the header, a record for each person in view, and then one for each of
//! the rest if those were asked for. Numbers are little-endian. `page/src/studio/frames.ts` reads it.
//!
//! | record | fields |
//! | --- | --- |
//! | in view, 20 bytes | person u32, look u16, x and y f32, heading and gaze in 65,536ths of a turn u16, cm/s u16 |
//! | the rest, 10 bytes | person u32, look u16, x and y in eighths of a metre u16 |

use std::f32::consts::TAU;

use passerby_action::seconds;
use passerby_sim::{PersonState, World};
use passerby_viewer::{Object, ObjectChange};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Session, Stage};

/// Seconds for which words stay up, and the most that are sent.
const SPEECH: (f64, usize) = (3.0, 200);
/// Metres across a view in which things that are carried can be made out.
const CARRIED_WITHIN: f32 = 120.0;
const MOST_OBJECTS: usize = 4000;

/// What a page can see, and what it has already.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Lens {
    /// Corners, in metres from the scene's origin.
    min: [f32; 2],
    max: [f32; 2],
    /// They count as in view wherever they are.
    selected: Option<u32>,
    /// Whether those out of view are wanted too.
    rest: bool,
    /// The serial of a frame that need not be sent again.
    have: Option<u64>,
}

impl Lens {
    fn sees(&self, at: [f32; 2], margin: f32) -> bool {
        (0..2).all(|axis| (self.min[axis] - margin..=self.max[axis] + margin).contains(&at[axis]))
    }
}

#[derive(Clone, Copy, PartialEq, serde::Serialize)]
struct Look<'a> {
    level: u16,
    posture: &'a str,
    activity: &'a str,
    gesture: Option<&'a str>,
}

fn angle([x, y]: [f32; 2]) -> f32 {
    libm::atan2f(y, x)
}

fn local(at: &[f64], origin: [f64; 2]) -> [f32; 2] {
    [0, 1].map(|axis| (at[axis] - origin[axis]) as f32)
}

/// The looks, the records of those in view, and those of the rest.
fn people<'a>(world: &'a World, lens: &Lens, origin: [f64; 2]) -> (Vec<Look<'a>>, Vec<u8>, Vec<u8>) {
    let (mut looks, mut near, mut far) = (Vec::new(), Vec::new(), Vec::new());
    for PersonState { person, level, position, velocity, facing, gaze, posture, gesture, activity, .. } in
        world.people()
    {
        let at = local(&position, origin);
        let in_view = lens.sees(at, 0.0) || lens.selected == Some(person);
        if !in_view && !lens.rest {
            continue;
        }
        let look = Look { level, posture, activity, gesture };
        let number = looks.iter().position(|known| *known == look).unwrap_or_else(|| {
            looks.push(look);
            looks.len() - 1
        });
        let records = if in_view { &mut near } else { &mut far };
        records.extend(person.to_le_bytes());
        records.extend((number as u16).to_le_bytes());
        if in_view {
            let turn = |unit| (angle(unit) / TAU * 65_536.0) as i32 as u16;
            let speed = (libm::hypotf(velocity[0], velocity[1]) * 100.0) as u16;
            records.extend(at.iter().flat_map(|metres| metres.to_le_bytes()));
            records.extend([turn(facing), turn(gaze), speed].iter().flat_map(|number| number.to_le_bytes()));
        } else {
            records.extend(at.iter().flat_map(|metres| ((metres * 8.0) as u16).to_le_bytes()));
        }
    }
    (looks, near, far)
}

/// With the events that befall places among them, as in a run's table.
fn objects(world: &World, lens: &Lens, origin: [f64; 2]) -> Vec<Object> {
    let mut carried = Vec::new();
    if lens.max[0] - lens.min[0] < CARRIED_WITHIN {
        let in_view = world.people().filter(|state| lens.sees(local(&state.position, origin), 0.0));
        carried.extend(in_view.flat_map(|state| world.carried_by(state.person)).map(|&object| world.object(object)));
    }
    let lying = world.objects().filter(|object| {
        !object.gone
            && object.holder.is_none()
            && lens.sees(local(&object.position, origin), object.size[0] + object.size[1])
    });
    let thing = |name, kind: &str, size, change| Object { name, kind: kind.to_owned(), size, changes: vec![change] };
    let at = |level, position: [f64; 2], state| ObjectChange {
        time: 0.0,
        level,
        position: local(&position, origin),
        heading: 0.0,
        holder: String::new(),
        gone: false,
        state,
    };
    let events = world.events().zip(1..).filter(|(event, _)| event.person.is_none() && event.ended.is_none());
    let events = events.map(|(event, number)| {
        let state = event.stage.map_or(String::new(), |stage| format!("{}=true", stage.replace(' ', "_")));
        thing(
            format!("{} #{number}", event.name),
            "event",
            [2.0 * event.closes; 2],
            at(event.level, event.position, state),
        )
    });
    let objects = lying.chain(carried).map(|object| {
        let states: Vec<String> = object.states.iter().map(|(name, value)| format!("{name}={value}")).collect();
        let holder =
            object.holder.map_or(String::new(), |holder| world.scene().members()[holder as usize].name.clone());
        let change = ObjectChange {
            heading: angle(object.facing),
            holder,
            ..at(object.level, object.position, states.join(" "))
        };
        thing(object.name.into_owned(), object.kind, object.size, change)
    });
    events.chain(objects).take(MOST_OBJECTS).collect()
}

impl Session {
    /// Adds what is in view to a header, and returns the records.
    fn shown(&self, lens: &Lens, header: &mut Value) -> Vec<u8> {
        let (world, plan) = (self.world(), self.timeline.logbook.scene());
        let (looks, mut near, mut far) = people(world, lens, plan.origin);
        let said_before = |time: f64| plan.speech.partition_point(|speech| speech.time < time);
        let last = said_before(world.time() - 0.01);
        let first = said_before(world.time() - SPEECH.0).max(last.saturating_sub(SPEECH.1)).min(last);
        let doors = plan.places.iter().filter(|place| place.kind == "door").count();
        header["shown"] = json!({
            "inView": near.len() / 20,
            "rest": lens.rest.then_some(far.len() / 10),
            "looks": looks,
            "objects": objects(world, lens, plan.origin),
            "speech": plan.speech[first..last],
            "doorsOpen": (0..doors).map(|door| world.is_door_open(door)).collect::<Vec<_>>(),
        });
        near.append(&mut far);
        near
    }
}

impl Stage {
    pub fn frame(&self, lens: &Lens) -> Vec<u8> {
        let (mut header, mut records) = (json!({ "project": self.project_edition }), Vec::new());
        if let Some(session) = &self.session {
            header["session"] = json!({
                "scene": session.scene_edition,
                "edition": session.edition,
                "serial": session.serial,
                "time": session.world().time(),
                "sought": session.sought.map(seconds),
                "reached": seconds(session.take().reached),
                "duration": session.duration(),
                "playing": session.clock.is_playing(),
                "speed": session.clock.speed,
                "pace": session.clock.pace(),
                "digest": format!("{:016x}", session.world().digest()),
            });
            if session.sought.is_none() && lens.have != Some(session.serial) {
                records = session.shown(lens, &mut header);
            }
        }
        let header = header.to_string().into_bytes();
        [&(header.len() as u32).to_le_bytes()[..], &header, &records].concat()
    }
}
