//! `new`, `schema`, `words` and directions, as a user types them.

use std::path::Path;
use std::process::Command;

use serde_json::Value;

/// Checks the exit code, and returns standard output and error together.
fn passerby(folder: &Path, code: i32, arguments: &[&str]) -> String {
    let output = Command::new(env!("CARGO_BIN_EXE_passerby")).args(arguments).current_dir(folder).output().unwrap();
    let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert_eq!(output.status.code(), Some(code), "{arguments:?}\n{text}");
    text
}

fn json(path: &Path) -> Value {
    serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap()
}

#[test]
fn a_new_scene_runs_and_is_never_overwritten() {
    let scratch = tempfile::tempdir().unwrap();
    let folder = scratch.path();
    passerby(folder, 0, &["new", "mine"]);
    passerby(folder, 0, &["run", "mine", "--out", "run"]);
    assert_eq!(json(&folder.join("run/summary.json"))["directions"][0]["done"], 1);
    assert!(passerby(folder, 2, &["new", "mine"]).contains("is there already"));
    assert!(passerby(folder, 0, &["words", "mine"]).contains("ring {bell}"));
    assert_eq!(passerby(folder, 0, &["words", "mine", "Jane, ring the bell gently"]), "ring(bell, gently)\n");
    let own = std::fs::read_to_string(folder.join("mine/own.toml")).unwrap();
    let schema = own.lines().next().unwrap().strip_prefix("#:schema ").unwrap();
    assert_eq!(json(&folder.join("mine").join(schema))["title"], "A Passerby library file");
}

#[test]
fn a_copy_of_a_scene_stands_alone_and_runs_the_same() {
    let scratch = tempfile::tempdir().unwrap();
    let folder = scratch.path();
    passerby(folder, 0, &["new", "original", "--from", "station"]);
    std::fs::rename(folder.join("original/station.wkt"), folder.join("plan.wkt")).unwrap();
    let scene = std::fs::read_to_string(folder.join("original/scene.toml")).unwrap();
    std::fs::write(folder.join("original/scene.toml"), scene.replace("station.wkt", "../plan.wkt")).unwrap();
    passerby(folder, 0, &["new", "copy", "--from", "original"]);
    std::fs::remove_file(folder.join("plan.wkt")).unwrap();
    let digests = ["station", "copy"].map(|scene| {
        passerby(folder, 0, &["run", scene, "--duration", "3", "--record", "summary", "--out", "run", "--overwrite"]);
        json(&folder.join("run/summary.json"))["digest"].clone()
    });
    assert_eq!(digests[0], digests[1]);
}

#[test]
fn the_schemas_accept_every_shipped_file_and_refuse_a_misspelt_key() {
    let project = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let mut compiler = boon::Compiler::new();
    let mut schemas = boon::Schemas::new();
    let [scene, library, network] = ["scene", "library", "network"].map(|kind| {
        let url = format!("urn:passerby:{kind}");
        compiler.add_resource(&url, serde_json::from_str(&passerby(&project, 0, &["schema", kind])).unwrap()).unwrap();
        compiler.compile(&url, &mut schemas).unwrap()
    });
    let check = |text: &str| {
        let file: Value = toml::from_str(&text.replace("= inf", "= 1e300")).unwrap();
        let has = |key: &str| file.get(key).is_some();
        let schema = if has("level") {
            scene
        } else if has("chance") {
            network
        } else {
            library
        };
        schemas.validate(&file, schema).map_err(|error| format!("{error:#}"))
    };
    let (mut folders, mut count) = (vec![project.join("examples"), project.join("crates/sim/library")], 0);
    while let Some(folder) = folders.pop() {
        for path in std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
            if path.is_dir() {
                folders.push(path);
            } else if path.extension().is_some_and(|ending| ending == "toml") {
                assert_eq!(check(&std::fs::read_to_string(&path).unwrap()), Ok(()), "{}", path.display());
                count += 1;
            }
        }
    }
    assert!(count > 20);
    for wrong in [
        "level = [{ name = 'a', plann = 'b' }]",
        "action.a.stepps = []",
        "object.a.size = 'big'",
        "chance.a.sates = []",
    ] {
        assert!(check(wrong).is_err(), "{wrong}");
    }
}

#[test]
fn instructions_are_given_at_the_start_or_on_resuming_and_failures_are_told() {
    let scratch = tempfile::tempdir().unwrap();
    let (folder, door) = (scratch.path(), concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/door"));
    let account = passerby(folder, 0, &["run", door, "--out", "run", "--duration", "14", "--instruct", "Jane, drink"]);
    assert!(
        account.contains("FAILED: “Jane, drink” for jane-1 at 0 s: there was no drink to do it with."),
        "{account}"
    );
    assert!(passerby(folder, 2, &["resume", "run", "--duration", "17", "--instruct", "Jane, wvae"]).contains("`wave`"));
    passerby(folder, 0, &["resume", "run", "--duration", "17", "--instruct", "Jane, say \"Who is there?\""]);
    let story = passerby(folder, 0, &["why", "run", "jane-1"]);
    let told = [
        "Failed to drink",
        "stand up, in order to walk",
        "Set out to turn (door handle)",
        "in order to grasp",
        "Said “Who is there?”",
    ];
    let places = told.map(|words| story.find(words));
    assert!(places[0].is_some() && places.is_sorted(), "{story}");
}

#[test]
fn the_warm_up_is_simulated_but_not_recorded() {
    let scratch = tempfile::tempdir().unwrap();
    let (folder, door) = (scratch.path(), concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/door"));
    passerby(folder, 0, &["run", door, "--out", "cold"]);
    passerby(folder, 0, &["run", door, "--out", "warm", "--set", "warm_up=20"]);
    assert_eq!(json(&folder.join("cold/summary.json"))["digest"], json(&folder.join("warm/summary.json"))["digest"]);
    assert!(passerby(folder, 0, &["why", "warm", "jane-1", "--at", "19"]).contains("was not recorded"));
    assert!(passerby(folder, 0, &["why", "warm", "jane-1", "--at", "20"]).contains("was walking"));
    assert!(passerby(folder, 0, &["run", door, "--out", "short", "--set", "warm_up=50"]).contains("warm-up"));
}

#[test]
fn sheets_take_clock_times_and_either_form_of_an_accent_and_no_export_replaces_one() {
    let folder = tempfile::tempdir().unwrap();
    let (here, people) = (folder.path(), "id;x;y;entry_time\nZo\u{eb};1;1;09:00:05\nb;3;3;9:01 AM\n");
    let scene = "clock = '09:00'\nties = 'ties.csv'\nlevel = [{ name = 'l', plan = 'l.wkt' }]\ncrowd = [{ name = 'c', people = 'people.csv' }]";
    for (name, text) in [
        ("scene.toml", scene),
        ("l.wkt", "POLYGON ((0 0, 5 0, 5 5, 0 5, 0 0))"),
        ("people.csv", people),
        ("ties.csv", "person,knows\nZoe\u{308},b"),
    ] {
        std::fs::write(here.join(name), text).unwrap();
    }
    passerby(here, 0, &["run", ".", "--duration", "61"]);
    for (person, time) in [("Zo\u{eb}", "5.0 s  Entered"), ("b", "60.0 s  Entered")] {
        assert!(passerby(here, 0, &["why", "runs/1", person]).contains(time));
    }
    assert!(passerby(here, 2, &["export", "runs/1", "people.csv"]).contains("made from"));
    assert_eq!(std::fs::read_to_string(here.join("people.csv")).unwrap(), people);
    assert!(passerby(here, 2, &["check", "ties.csv"]).contains("with their scene"));
}
