//! Retakes, as a user makes them.

mod common;

use std::collections::BTreeMap;
use std::path::Path;

use common::{refused, succeeds, summary};

/// Each person's rows of the trajectories.
fn performances(folder: &Path, run: &str) -> BTreeMap<String, Vec<String>> {
    succeeds(folder, &format!("export {run} rows.csv"));
    let mut people = BTreeMap::<String, Vec<String>>::new();
    for row in std::fs::read_to_string(folder.join("rows.csv")).unwrap().lines().skip(1) {
        people.entry(row.split(',').nth(1).unwrap().into()).or_default().push(row.into());
    }
    people
}

fn changed(folder: &Path, before: &str, after: &str) -> Vec<String> {
    let [before, after] = [before, after].map(|run| performances(folder, run));
    assert!(before.keys().eq(after.keys()));
    before.into_iter().filter(|(name, rows)| after[name] != *rows).map(|person| person.0).collect()
}

#[test]
fn only_the_chosen_change_and_a_retake_can_be_retaken() {
    let project = tempfile::tempdir().unwrap();
    let folder = project.path();
    let smaller = "--set crowd.commuters.count=150 --set event.faint.at=3";
    succeeds(folder, &format!("run station --out first --duration 15 {smaller}"));
    succeeds(folder, "resume first --duration 40 --instruct Busker,~walk~to~the~concourse");

    let some: String = (1..=150).step_by(2).map(|number| format!(" --person commuters-{number}")).collect();
    succeeds(folder, &format!("retake first --out same --threads 1 --person officer-1{some}"));
    assert_eq!(changed(folder, "first", "same"), [""; 0]);

    succeeds(folder, "retake first --out second --person officer-1 --instruct Officer-1,~run~to~the~arcade");
    assert_eq!(changed(folder, "first", "second"), ["officer-1"]);
    succeeds(
        folder,
        "retake second --out third --person commuters-7 --person departing-3 --trait age=90 --trait mood=angry",
    );
    assert!(changed(folder, "second", "third").iter().all(|name| name == "commuters-7" || name == "departing-3"));
    assert!(changed(folder, "first", "third").len() >= 2);

    let patient = summary(folder.join("first"))["events"][0]["person"].as_str().unwrap().to_owned();
    assert_eq!(succeeds(folder, &format!("why first {patient}")), succeeds(folder, &format!("why third {patient}")));
    assert!(succeeds(folder, "why third officer-1").contains("run to the arcade"));
    succeeds(folder, "export third out.glb --person officer-1 --to 2");

    refused(folder, "resume second --duration 50", "this is a retake");
    refused(folder, "retake first --person oficer-1", "did you mean `officer-1`?");
    refused(folder, "retake first --person officer-1 --trait courage=2", "must be from 0 to 1");
    refused(folder, "retake first --person officer-1 --instruct Commuters-2,~wave", "keeps their performance");
    refused(folder, "retake first --person officer-1 --out first", "already a run here");
}

#[test]
fn the_chosen_react_to_what_the_others_did() {
    let project = tempfile::tempdir().unwrap();
    let folder = project.path();
    let scene = format!("{}/../../examples/bodies", env!("CARGO_MANIFEST_DIR").replace(' ', "~"));
    succeeds(folder, &format!("run {scene} --out first --duration 25"));
    // Ben can drink only what Ana, who is kept, hands him.
    succeeds(folder, "retake first --out second --person ben --instruct Ben,~at~23~seconds~kneel");
    assert_eq!(changed(folder, "first", "second"), ["ben"]);
    assert!(performances(folder, "second")["ben"].iter().any(|row| row.ends_with("drinking")));
}
