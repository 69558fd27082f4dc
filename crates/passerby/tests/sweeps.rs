//! `sweep`, as a user types it.

mod common;

use std::collections::BTreeMap;
use std::path::Path;

use common::{listing, passerby, refused, succeeds, summary};
use passerby::Source;
use passerby_source::Table;
use tempfile::TempDir;

fn project() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("hall.wkt"), "POLYGON ((0 0, 20 0, 20 10, 0 10, 0 0))").unwrap();
    let scene = r#"duration = 40
        level = [{ name = "ground", plan = "hall.wkt" }]
        place = [{ name = "east", kind = "exit", area = "POLYGON ((19 0, 20 0, 20 10, 19 10, 19 0))" }]
        crowd = [{ name = "all", count = 20, goal = "east" }]
        measure = [{ name = "<b>gate", line = "LINESTRING (15 0, 15 10)" }]"#;
    std::fs::write(folder.path().join("hall.toml"), scene).unwrap();
    folder
}

fn rows(path: impl AsRef<Path>) -> Vec<BTreeMap<String, String>> {
    let table = Table::read(&Source::read(path).unwrap(), |heading| heading == "scene").unwrap();
    let named = |row: passerby_source::Row| {
        table.header().cells().zip(row.cells()).map(|(a, b)| (a.into(), b.into())).collect()
    };
    table.rows().map(|row| named(row.unwrap())).collect()
}

#[test]
fn each_row_is_the_run_that_the_same_settings_give_and_differences_are_paired() {
    let project = project();
    let folder = project.path();
    let vary = "--vary crowd.all.traits.speed=1.5,1,0.2";
    let account = succeeds(folder, &format!("sweep hall.toml --out sweep --seeds 3 {vary}"));
    assert!(account.contains("3 of 9 runs did not clear") && account.contains("9 of 9 runs"), "{account}");
    let runs = rows(folder.join("sweep/results.csv"));
    let cleared: Vec<_> = runs.iter().map(|row| (row["cleared"].as_str(), row["cleared_s"].is_empty())).collect();
    assert_eq!(cleared, [&[("true", false); 6][..], &[("false", true); 3]].concat());

    succeeds(folder, "run hall.toml --out alone --seed 2 --set crowd.all.traits.speed=1 --record summary");
    assert_eq!(summary(folder.join("alone"))["digest"], runs[4]["digest"]);
    assert_eq!(listing(folder.join("sweep").join(&runs[4]["run"])), ["summary.json"]);

    let means = rows(folder.join("sweep/means.csv"));
    let time = |run: usize| runs[run]["cleared_s"].parse::<f64>().unwrap();
    let difference = (0..3).map(|seed| time(3 + seed) - time(seed)).sum::<f64>() / 3.0;
    assert!(difference > 3.0 && (means[1]["difference"].parse::<f64>().unwrap() - difference).abs() < 1e-9);
    assert_eq!([&means[2]["mean"], &means[2]["mean_is"], &means[2]["low"]], ["40", "at least", ""]);

    let page = std::fs::read_to_string(folder.join("sweep/index.html")).unwrap();
    assert!(page.contains("3 of 3 did not clear") && page.contains("&lt;b&gt;gate") && !page.contains("<b>"));

    succeeds(folder, &format!("sweep hall.toml --out single --seeds 3 {vary} --threads 1"));
    assert_eq!(rows(folder.join("single/results.csv")), runs);
}

#[test]
fn a_sweep_is_picked_up_unless_its_inputs_have_changed() {
    let project = project();
    let folder = project.path();
    let sweep =
        |seeds| succeeds(folder, &format!("sweep hall.toml --out sweep --seeds {seeds} --vary crowd.all.count=5,9"));
    sweep(2);
    assert!(sweep(3).contains("4 of 6 runs were done before"));
    let before = rows(folder.join("sweep/results.csv"));
    std::fs::write(folder.join("sweep").join(&before[0]["run"]).join("summary.json"), "{").unwrap();
    assert!(sweep(3).contains("5 of 6 runs were done before"));
    assert_eq!(rows(folder.join("sweep/results.csv")), before);

    let plan = std::fs::read_to_string(folder.join("hall.wkt")).unwrap();
    std::fs::write(folder.join("hall.wkt"), plan.replace("0 10, 0 0", "0 5, 0 0")).unwrap();
    let account = sweep(3);
    assert!(account.contains("the inputs have changed") && !account.contains("done before"), "{account}");
    assert!(rows(folder.join("sweep/results.csv")).iter().zip(&before).all(|(a, b)| a["digest"] != b["digest"]));

    std::fs::write(folder.join("hall.wkt"), plan).unwrap();
    assert!(sweep(3).contains("6 of 6 runs were done before"));
    assert_eq!(rows(folder.join("sweep/results.csv")), before);
}

#[test]
fn recorded_runs_of_several_scenes_can_be_asked_why() {
    let project = project();
    let folder = project.path();
    succeeds(folder, "sweep hall.toml ./hall.toml station --out sweep --seeds 1 --duration 1 --record all");
    let runs = rows(folder.join("sweep/results.csv"));
    assert!(runs[0]["digest"] == runs[1]["digest"] && runs[0]["run"] != runs[1]["run"]);
    succeeds(folder, &format!("why sweep/{} officer-1", runs[2]["run"]));
}

#[test]
fn mistakes_are_refused_before_anything_is_run() {
    let project = project();
    let folder = project.path();
    for (options, expected) in [
        ("--vary crowd.al.count=1,2", "did you mean `all`?"),
        ("--vary crowd.all.count=1,many", "(with crowd.all.count=many)"),
        ("--vary crowd.all.count=1,,2", "a value is missing"),
        ("--vary crowd.all.count=1,1", "listed twice"),
        ("--vary seed=1,2", "gives the seeds itself"),
        ("--vary duration=1,2 --duration 3", "one value for every run"),
        ("--vary duration", "KEY=A,B,C"),
    ] {
        refused(folder, &format!("sweep hall.toml --out sweep --seeds 2 {options}"), expected);
    }
    refused(folder, "sweep hall.toml --out sweep --seeds 0", "at least one");
    refused(folder, "sweep hall.toml --out sweep --seeds 18446744073709551615", "the limit is 100000");
    refused(folder, "sweep hall.toml --out . --seeds 1", "is not a sweep");
    assert_eq!(listing(folder), ["hall.toml", "hall.wkt"]);
}

#[test]
fn a_run_that_fails_is_marked_and_does_not_stop_the_others() {
    let project = project();
    let folder = project.path();
    // The second would never fit on a disk.
    let options = "--record all --set crowd.all.goal=[] --set crowd.all.count=3000 --vary duration=1,30000000";
    let (code, text) = passerby(folder, &format!("sweep hall.toml --out sweep --seeds 1 {options}"));
    assert!(code == 2 && text.contains("duration = 30000000, seed 1: this run may need"), "{text}");
    let runs = rows(folder.join("sweep/results.csv"));
    assert_eq!([&runs[0]["ended"], &runs[1]["ended"]], ["duration", "failed"]);
}
