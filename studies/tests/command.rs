//! The command as it is used, at its quick size and on a seed that is not the reported one.

use std::path::Path;
use std::process::{Command, Output};

use serde_json::Value;

fn run(out: &Path, arguments: &[&str]) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_passerby-studies"));
    command.args(["--quick", "--seed", "7", "--out"]).arg(out).args(arguments).output().unwrap()
}

fn written(arguments: &[&str]) -> (String, Value) {
    let folder = tempfile::tempdir().unwrap();
    let output = run(folder.path(), arguments);
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let read = |name: &str| std::fs::read_to_string(folder.path().join(name)).unwrap();
    let page = read("index.html");
    for link in page.split("href=\"").skip(1) {
        assert!(!read(link.split('"').next().unwrap()).is_empty());
    }
    (page, serde_json::from_str(&read("results.json")).unwrap())
}

#[test]
fn the_studies_show_learning_and_repeat_at_any_thread_count() {
    let (page, results) = written(&["--threads", "1"]);
    assert!(written(&["--threads", "3"]) == (page.clone(), results.clone()));
    assert!(page.matches("<h2>").count() == 5 && page.matches("<svg").count() == 16 && !page.contains("NaN"));

    let number = |path: &str| results.pointer(path).and_then(Value::as_f64).unwrap_or_else(|| panic!("no {path}"));
    let mean = |path: &str| number(&format!("{path}/mean"));
    assert!(number("/imitation_agreement") >= 0.9);
    assert!(mean("/imitation/bold/agreement/other") < 0.7 && mean("/imitation/cautious/agreement/other") < 0.7);
    assert!(mean("/imitation/bold/strategies/reasoning/survival") < 1.0);
    assert_eq!(mean("/imitation/bold/strategies/self-learning/survival"), 1.0);
    assert!(number("/flag_capture_rate") >= 0.9);
    assert_eq!(mean("/flag/goal_feature/round 1/top/tree/captures"), 1.0);
    assert!(mean("/teams/A*/neighbours/lead") > mean("/teams/A*/A*/lead"));
    assert!(mean("/flock/blend by neighbours/collisions") < mean("/flock/V-formation/collisions") / 2.0);
    let deaths = |troops: &str| mean(&format!("/battle/armies/rush commander, {troops} troops/own deaths"));
    assert!(deaths("neighbours") < deaths("plain"));
}

#[test]
fn one_study_runs_alone() {
    let (page, results) = written(&["--only", "imitation"]);
    assert!(page.matches("<h2>").count() == 1 && results["imitation"].is_object() && results["flag"].is_null());
}

#[test]
fn a_folder_that_cannot_be_made_is_refused() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let output = run(file.path(), &[]);
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&output.stderr).contains("cannot be made a folder"));
}
