//! What the fuzz targets require of scenes, the sheets that they name, and what a host says.

use std::path::Path;
use std::sync::{Arc, LazyLock};

use passerby_sim::{Files, Options, Registry, Scene, World};
use passerby_source::Source;

use crate::authoring::run;

/// Larger scenes are only loaded, to keep the fuzzer fast.
const MOST_PEOPLE: usize = 50;
const SAMPLE: &str = "clock = '08:55'
level = [{ name = 'ground', plan = 'rooms.wkt' }]
place = [{ name = 'east', kind = 'exit', area = 'POLYGON ((5 0, 6 0, 6 6, 5 6, 5 0))' }]
crowd = [{ name = 'cast', people = 'people.csv' }]";
const PEOPLE: &str = "id,x,y\njane,1,1\nbob,2,1";

fn files(scene: &str) -> Files {
    let files = Files::in_folder(Source::new("scene.toml", scene), Path::new("/dev/null"));
    files.with("rooms.wkt", "POLYGON ((0 0, 6 0, 6 6, 0 6, 0 0))").with("people.csv", PEOPLE)
}

fn try_to_run(files: Files) {
    if let Some(scene) = Scene::load(files, Registry::standard()).ok().filter(|it| it.members().len() <= MOST_PEOPLE) {
        run(scene.into(), None);
    }
}

/// The text is refused, or it gives a scene that runs. A last line that starts with `#` is also tried as a `--set`.
pub fn scene(text: &str) {
    // An absolute path would read this machine's own files.
    if text.contains('/') || text.contains('\\') {
        return;
    }
    let mut files = files(text);
    let assignment = text.lines().last().and_then(|line| line.strip_prefix('#'));
    if assignment.is_none_or(|assignment| files.set(assignment).is_ok()) {
        try_to_run(files);
    }
}

/// The text is refused, or it runs: as a timetable or as ties if it has their columns, and otherwise as people.
pub fn sheet(text: &str) {
    try_to_run(match [("until", "schedules"), ("knows", "ties")].into_iter().find(|kind| text.contains(kind.0)) {
        Some((_, key)) => files(&format!("{key} = 'sheet.csv'\n{SAMPLE}")).with("sheet.csv", text),
        None => files(SAMPLE).with("people.csv", text),
    });
}

/// The text is refused, or it can be said and heard.
pub fn speech(text: &str) {
    static SCENE: LazyLock<Arc<Scene>> =
        LazyLock::new(|| Scene::load(files(SAMPLE), Registry::standard()).expect("the sample is valid").into());
    let mut world =
        World::new(SCENE.clone(), 1, &Options { threads: 1, ..Options::default() }).expect("one thread can be used");
    if world.say(0, text).is_ok() {
        (0..20).for_each(|_| world.step());
    }
}
