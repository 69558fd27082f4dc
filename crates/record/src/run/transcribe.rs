//! A world's state as rows.

use passerby_sim::{TraitValue, World};
use passerby_source::Problem;

use crate::{LevelOutline, PersonInfo, PlaceOutline, Pose, Recorder, Setting};

pub(super) fn setting(world: &World, ticks_per_pose: u32) -> Setting {
    let people = (0..world.scene().members().len() as u32).map(|number| person(world, number)).collect();
    Setting { people, ticks_per_pose, networks: networks(world), ..plan(world) }
}

pub(super) fn person(world: &World, number: u32) -> PersonInfo {
    let member = &world.scene().members()[number as usize];
    let mut info = PersonInfo {
        name: member.name.clone(),
        crowd: world.scene().crowd_name(member).to_owned(),
        ..PersonInfo::default()
    };
    for (name, value) in world.traits(number) {
        match (name, value) {
            (_, TraitValue::Number(value)) => info.traits.push((name.to_owned(), value)),
            ("role", TraitValue::Name(role)) => role.clone_into(&mut info.role),
            ("gender", TraitValue::Name(gender)) => gender.clone_into(&mut info.gender),
            (_, TraitValue::Name(value)) => info.traits.push((format!("{name}: {value}"), 1.0)),
        }
    }
    info
}

pub(super) fn networks(world: &World) -> Vec<(String, String)> {
    world.scene().networks().map(|(name, network)| (name.to_owned(), network.to_toml())).collect()
}

/// Adds the networks that a world has adopted, under the names that its decisions give them.
pub(super) fn add_editions(world: &World, networks: &mut Vec<(String, String)>) {
    for (name, network) in world.scene().networks().filter(|&(name, _)| world.edition(name) != name) {
        networks.retain(|known| known.0 != world.edition(name));
        networks.push((world.edition(name).to_owned(), network.to_toml()));
    }
}

/// A setting with only the title, the levels and the places.
pub(super) fn plan(world: &World) -> Setting {
    let scene = world.scene();
    let level = |level: &passerby_sim::Level| LevelOutline {
        name: level.name.clone(),
        elevation: level.surface.elevation,
        polygons: level.shape.outline(),
    };
    let place = |place: &passerby_sim::Place| PlaceOutline {
        name: place.name.clone(),
        kind: if place.is_exit { "exit" } else { "area" }.into(),
        level: usize::from(place.level),
        polygons: place.shape.outline(),
        ..PlaceOutline::default()
    };
    let fixture = |fixture: passerby_sim::Fixture| PlaceOutline {
        name: fixture.name.into(),
        kind: fixture.kind.into(),
        level: usize::from(fixture.level),
        polygons: fixture.shape.outline(),
        course: fixture.course,
        turns_at: fixture.turns_at,
    };
    Setting {
        title: scene.title.clone(),
        levels: scene.levels().iter().map(level).collect(),
        places: scene.places().iter().map(place).chain(scene.fixtures().map(fixture)).collect(),
        ..Setting::default()
    }
}

pub(super) fn poses(world: &World, recorder: &mut Recorder) -> Result<(), Problem> {
    let (time, angle) = (world.time(), |[x, y]: [f32; 2]| libm::atan2f(y, x));
    world.people().try_for_each(|state| {
        let ([x, y, z], [vx, vy], heading) = (state.position, state.velocity, angle(state.facing));
        let gaze = if state.gaze == state.facing { heading } else { angle(state.gaze) };
        let (person, level, posture, activity) = (state.person, state.level, state.posture, state.activity);
        recorder.pose(&Pose {
            time,
            person,
            level,
            x,
            y,
            z,
            heading,
            gaze,
            speed: (vx * vx + vy * vy).sqrt(),
            posture,
            activity,
        })
    })
}

pub(super) fn objects(
    world: &World,
    numbers: impl Iterator<Item = u32>,
    recorder: &mut impl super::sink::Sink,
) -> Result<(), Problem> {
    numbers.map(|number| world.object(number)).try_for_each(|object| {
        let states: Vec<String> = object.states.iter().map(|(name, value)| format!("{name}={value}")).collect();
        recorder.object(&crate::Object {
            time: world.time(),
            name: &object.name,
            kind: object.kind,
            level: object.level,
            position: object.position,
            heading: libm::atan2f(object.facing[1], object.facing[0]),
            size: object.size,
            holder: object.holder,
            gone: object.gone,
            state: &states.join(" "),
        })
    })
}
