//! What earlier releases stored must open whole. The files in `stored` are never changed or made again.

mod common;

use std::path::Path;

use common::{refused, succeeds, summary};
use passerby::{Settings, Simulation, TraitValue};
use tempfile::TempDir;

fn copy(from: &Path, to: &Path) {
    std::fs::create_dir_all(to).unwrap();
    for entry in std::fs::read_dir(from).unwrap().flatten() {
        match entry.file_type().unwrap().is_dir() {
            true => copy(&entry.path(), &to.join(entry.file_name())),
            false => _ = std::fs::copy(entry.path(), to.join(entry.file_name())).unwrap(),
        }
    }
}

fn format_1() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    copy(Path::new("tests/stored/1"), folder.path());
    folder
}

#[test]
fn a_scene_with_its_library_network_and_ratings_runs() {
    let folder = format_1();
    assert!(succeeds(folder.path(), "train list project").contains("visit: 2 ratings"));
    assert!(succeeds(folder.path(), "train run project visitors-1 --duration 5").contains("jog, by athlete"));
    assert_eq!(summary(folder.path().join("runs/1"))["people"], 9);
}

#[test]
fn a_run_is_explained_exported_and_resumed() {
    let (folder, asked) = (format_1(), "why run sam --at 9");
    let here = folder.path();
    let story = succeeds(here, asked);
    assert!(story.contains("jane's collapse") && story.contains("chose “run”"), "{story}");
    assert!(succeeds(here, "why run visitors-2").contains("by the model “athlete”"));
    succeeds(here, "export run all.csv");
    assert_eq!(std::fs::read_to_string(here.join("all.csv")).unwrap().lines().count(), 1 + 9 * 21);
    succeeds(here, "export run all.glb --from 9");

    succeeds(here, "resume run --duration 60");
    let summary = summary(here.join("run"));
    assert_eq!((&summary["arrived"], &summary["directions"][0]["done"]), (&4.into(), &1.into()));
    assert!(summary["events"][0]["started_s"] == 2.0 && summary["measures"]["middle"]["people"].as_u64() >= Some(4));
    assert!(here.join("run/replay.html").exists());
}

#[test]
fn a_save_goes_on_with_what_its_host_had_added() {
    let mut game = Simulation::load("tests/stored/1/game.save", Settings::default()).unwrap();
    let robot = game.person("robot").unwrap();
    assert!(game.traits(robot).unwrap().contains(&("role", TraitValue::Name("robot"))));
    assert_eq!((game.time(), game.objects().len(), game.events().len()), (10.0, 2, 1));
    game.step();
    assert!(game.happenings().iter().any(|it| it.text == "robot said “Stand back”."));
    let people = game.people().clone();
    assert_eq!((people.position[9], game.word(people.gesture[9])), ([12.0, 10.0, 0.0], Some("blink")));
    assert_eq!(game.word(people.posture[game.person("jane").unwrap() as usize]), Some("lying"));
}

#[test]
fn a_newer_format_is_refused_by_its_number() {
    for (file, marks, command) in [
        ("project/scene.toml", "format = ", "run project"),
        ("project/visit.toml", "format = ", "run project"),
        ("project/pause.toml", "format = ", "run project"),
        ("project/visit-ratings.csv", "format ", "run project"),
        ("run/setting.json", "\"format\":", "why run sam"),
    ] {
        let folder = format_1();
        let text = std::fs::read_to_string(folder.path().join(file)).unwrap();
        std::fs::write(folder.path().join(file), text.replacen(&format!("{marks}1"), &format!("{marks}7"), 1)).unwrap();
        refused(folder.path(), command, "format 7");
    }
}
