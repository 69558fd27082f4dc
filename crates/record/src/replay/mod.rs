//! Building `replay.html` from a run folder, in memory that is bounded by the size of the page and not of the run.

mod density;
mod motion;
mod objects;
mod plots;
mod stories;
mod survey;

use std::path::Path;

use passerby_source::Problem;
use passerby_viewer::{Level, Person, Place, Replay, Scene};

use crate::folder::write_whole;
use crate::measure::{STATE_FILE, Saved};
use crate::selection::Filter;
use crate::story::history::Tables;
use crate::{MAX_REPLAY_BYTES, Polygons, REPLAY_FILE, Selection, Setting};
use motion::Motion;
use survey::Survey;
pub(crate) use survey::happening;

/// The share of the page, once the plan and the timeline are in, that motion may take. The density map, the plots
/// and then the stories get what is left.
const MOTION_SHARE: f64 = 0.75;
/// Held back for the sentences on thinning and for the index of stories.
const RESERVED_BYTES: usize = 2000;
const RESERVED_SHARE: usize = 200;

/// Writes `replay.html` in `dir`, at most [`MAX_REPLAY_BYTES`] long.
pub fn write_replay(dir: &Path) -> Result<(), Problem> {
    write_replay_within(dir, MAX_REPLAY_BYTES)
}

/// As [`write_replay`], thinning the run to fit a page of `max_bytes`.
pub fn write_replay_within(dir: &Path, max_bytes: usize) -> Result<(), Problem> {
    let setting = Setting::read(dir)?;
    let replay = build(dir, &setting, &Filter::new(&Selection::default(), dir, &setting)?, max_bytes)?;
    write_whole(dir.join(REPLAY_FILE), replay.html().as_bytes())
}

pub(crate) fn build(dir: &Path, setting: &Setting, filter: &Filter, max_bytes: usize) -> Result<Replay, Problem> {
    let tables = Tables::open(dir, setting)?;
    let mut scene = plan(setting, filter);
    let survey = Survey::take(&tables, filter, &mut scene)?;
    objects::read(dir, setting, filter, &mut scene)?;
    let room_beside = |scene: &Scene| {
        let room = Replay::room(max_bytes);
        room.checked_sub(scene.packed_size() + RESERVED_BYTES + room / RESERVED_SHARE).ok_or_else(|| {
            let cause = format!("the plan, names and timeline of this run do not fit in a page of {max_bytes} bytes");
            Problem::in_file(dir.join(REPLAY_FILE).display(), cause)
        })
    };

    let budget = (room_beside(&scene)? as f64 * MOTION_SHARE) as usize;
    let Motion { shown, tracks } = Motion::read(dir, setting, filter, &survey, budget, &mut scene)?;
    // A folder that a `Recorder` alone has filled has no measures.
    if dir.join(STATE_FILE).exists() {
        plots::add(&Saved::read(dir)?.report, filter, &mut scene);
    }
    let person = |&(person, track_bytes): &(usize, usize)| {
        let info = &setting.people[person];
        Person { name: info.name.clone(), role: info.role.clone(), track_bytes }
    };
    scene.people = shown.iter().map(person).collect();
    scene.likenesses = shown.iter().map(|&(person, _)| setting.people[person].likeness()).collect();

    let shown: Vec<usize> = shown.into_iter().map(|(person, _)| person).collect();
    let budget = room_beside(&scene)?.saturating_sub(tracks.len());
    let stories = stories::pack(&tables, &shown, budget, &mut scene.thinning)?;
    Ok(Replay { scene, tracks, stories })
}

/// A point as metres from the scene's origin, to the centimetre.
fn local([x, y]: [f64; 2], origin: [f64; 2]) -> [f32; 2] {
    [x - origin[0], y - origin[1]].map(|metres| ((metres * 100.0).round() / 100.0) as f32)
}

/// A scene with the levels and places, moved near the origin, since a canvas draws in single precision.
pub(crate) fn plan(setting: &Setting, filter: &Filter) -> Scene {
    let corners = || setting.levels.iter().flat_map(|level| &level.polygons).flatten().flatten();
    let origin = [0, 1].map(|axis| corners().map(|corner| corner[axis]).reduce(f64::min).unwrap_or(0.0).floor());
    let rings = |polygons: &Polygons| {
        polygons.iter().flatten().map(|ring| ring.iter().map(|&corner| local(corner, origin)).collect()).collect()
    };
    let levels = setting.levels.iter().zip(0..).filter(|&(_, number)| filter.has_level(number));
    let levels = levels.map(|(level, _)| Level {
        name: level.name.clone(),
        elevation: level.elevation,
        rings: rings(&level.polygons),
    });
    let places = setting.places.iter().filter_map(|place| {
        let level = filter.level_number(place.level as u16)?.into();
        Some(Place {
            name: place.name.clone(),
            kind: place.kind.clone(),
            level,
            rings: rings(&place.polygons),
            course: place.course.iter().map(|&point| local(point, origin)).collect(),
            turns_at: place.turns_at.clone(),
        })
    });
    Scene {
        title: setting.title.clone(),
        origin,
        levels: levels.collect(),
        places: places.collect(),
        ..Scene::default()
    }
}
