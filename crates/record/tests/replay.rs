//! The data in `replay.html`. The viewer's browser test covers the page itself.

mod common;

use std::path::Path;

use base64::Engine;
use common::{HOSTILE, Hall, ORIGIN, SMALL};
use passerby_record::{MAX_REPLAY_BYTES, Recorder, Selection, export, write_replay, write_replay_within};
use serde_json::{Value, json};

fn page(dir: &Path) -> String {
    std::fs::read_to_string(dir.join("replay.html")).unwrap()
}

fn scene(page: &str) -> Value {
    let packed = page.split_once("id=\"data-scene\">").unwrap().1.split_once('<').unwrap().0;
    let packed = base64::engine::general_purpose::STANDARD.decode(packed).unwrap();
    serde_json::from_slice(&miniz_oxide::inflate::decompress_to_vec_zlib(&packed).unwrap()).unwrap()
}

fn names(scene: &Value) -> Vec<&str> {
    scene["people"].as_array().unwrap().iter().map(|person| person["name"].as_str().unwrap()).collect()
}

#[test]
fn a_small_run_is_whole_and_its_text_stays_data() {
    let dir = SMALL.folder(200);
    write_replay(dir.path()).unwrap();
    // The names of XML namespaces only look like addresses.
    let page = page(dir.path()).replace("createElementNS(\"http://www.w3.org/", "");
    assert!(!page.contains("onerror=alert") && !page.contains("made-up") && !page.contains("://"));
    let scene = scene(&page);
    assert_eq!(scene["thinning"], json!([]));
    assert_eq!(scene["origin"], json!(ORIGIN));
    assert_eq!(names(&scene).len(), 40);
    assert!(names(&scene).contains(&HOSTILE));
    assert_eq!(scene["happenings"][0]["text"], "jane's collapse began.");
    assert_eq!(scene["happenings"][0]["position"], json!([30.0, 20.0]));
    assert_eq!(scene["speech"][0]["words"], "Somebody get help!");
}

#[test]
fn a_run_is_thinned_to_any_size_and_keeps_those_involved() {
    let dir = Hall { people: 400, ..SMALL }.folder(900);
    // The page itself, with its script and figures.
    let bare = MAX_REPLAY_BYTES - passerby_viewer::Replay::room(MAX_REPLAY_BYTES) / 3 * 4;
    for (for_data, everyone) in [(860_000, true), (360_000, true), (80_000, false), (20_000, false)] {
        let limit = bare + for_data;
        write_replay_within(dir.path(), limit).unwrap();
        let page = page(dir.path());
        assert!(page.len() <= limit, "{} > {limit}", page.len());
        let scene = scene(&page);
        let (names, thinning) = (names(&scene), scene["thinning"].to_string());
        assert!(thinning.contains("Paths are simplified"), "{limit}: {thinning}");
        assert_eq!(names.len() == 400, everyone, "{limit}: {thinning}");
        assert_eq!(thinning.contains(&format!("Only {} of 400 people", names.len())), !everyone);
        assert!(names[0] == "jane" && names[..3].contains(&"bob"));
    }
    assert!(write_replay_within(dir.path(), 1000).unwrap_err().cause.contains("do not fit"));
}

#[test]
fn a_run_without_rows_still_has_a_page() {
    let dir = tempfile::tempdir().unwrap();
    Recorder::create(dir.path(), &SMALL.setting()).unwrap().finish().unwrap();
    write_replay(dir.path()).unwrap();
    assert!(names(&scene(&page(dir.path()))).is_empty());
}

#[test]
fn an_exported_page_has_only_the_selection() {
    let dir = SMALL.folder(200);
    let exported = |selection: Selection| {
        let file = dir.path().join("part.html");
        export(dir.path(), &file, &selection).unwrap();
        scene(&std::fs::read_to_string(file).unwrap())
    };
    let late =
        exported(Selection { from: Some(13.0), to: Some(16.0), people: vec!["bob".into()], ..Selection::default() });
    assert_eq!((names(&late), &late["start"], &late["end"]), (vec!["bob"], &json!(13.0), &json!(16.0)));
    assert_eq!(late["happenings"].as_array().unwrap().len(), 1, "only his call for help");
    assert_eq!(late["thinning"], json!([]));

    let upstairs = exported(Selection { level: Some("gallery".into()), ..Selection::default() });
    assert_eq!((names(&upstairs), &upstairs["levels"][0]["name"]), (vec!["p4"], &json!("gallery")));
    assert_eq!([&upstairs["places"], &upstairs["happenings"]], [&json!([]); 2]);
}

#[test]
fn the_density_map_holds_everyone_where_they_stood() {
    let dir = SMALL.folder(400);
    write_replay(dir.path()).unwrap();
    let maps = &scene(&page(dir.path()))["density_maps"];
    let layer = |level: usize, layer: usize| -> Vec<f64> {
        serde_json::from_value(maps[level]["layers"][layer].clone()).unwrap()
    };
    let people = |level| (layer(level, 0).iter().sum::<f64>() / 1000.0).round();
    assert_eq!((people(0), people(1)), (39.0, 1.0));
    // Jane lies at (30, 20) for the last three quarters of the run.
    assert_eq!([0, 1].map(|at| layer(0, at)[20 * 60 + 30]), [750.0, 1000.0]);
}
