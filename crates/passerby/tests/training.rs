//! The training loop from the command line, with scripted ratings.

mod common;

use common::{refused, succeeds};

#[test]
fn a_visitor_is_trained_by_rating_runs() {
    let folder = tempfile::tempdir().unwrap();
    let here = folder.path();
    succeeds(here, &format!("new . --from {}/../../examples/park", env!("CARGO_MANIFEST_DIR").replace(' ', "~")));
    let each = succeeds(here, "train run . visitors-1 --each --duration 12");
    assert!(each.contains("3: athlete alone\n      0.0 s  jog, by athlete"), "{each}");
    succeeds(here, "train rate . runs/3 visitors-1 1 --to 10");
    refused(here, "train rate . runs/3 visitors-1 -1", "from 0 to 1");
    refused(here, "train rate . runs/3 visitors-1 1 --from 20", "only 12 s long");
    refused(here, "train run . visitors-1 --model athlet", "did you mean `athlete`");
    assert!(succeeds(here, "check visit-ratings.csv").contains("1 rating"));

    assert!(succeeds(here, "train run . visitors-1 --duration 12").contains("0.0 s  jog, by athlete"));
    let why = succeeds(here, "why runs/5 visitors-1 --at 0");
    assert!(why.contains("Chose “jog” by the model “athlete”") && why.contains("habit: stroll"), "{why}");
    refused(here, "train prefer . runs/5 visitors-1", "no model decided alone");
    assert!(succeeds(here, "train dislike . runs/5 visitors-1").contains("7: habit instead"));
    succeeds(here, "train prefer . runs/7 visitors-1");
    assert!(succeeds(here, "train run . visitors-1 --duration 1").contains("0.0 s  stroll, by habit"));
    assert!(succeeds(here, "train list .").contains("habit 3: 1 for"));
    succeeds(here, "train forget . visit habit 3");
    refused(here, "train forget . visit habit 3", "no rating number 3");

    let library = std::fs::read_to_string(here.join("visit.toml")).unwrap();
    std::fs::create_dir(here.join("other")).unwrap();
    for file in ["scene.toml", "park.wkt", "pause.toml"] {
        std::fs::copy(here.join(file), here.join("other").join(file)).unwrap();
    }
    std::fs::write(here.join("other/visit.toml"), library + "\n[ensemble.visit]\nratings = '../stray.csv'").unwrap();
    refused(here, "train rate other runs/3 visitors-1 1", "outside the project's folder");
    assert!(!here.join("stray.csv").exists());

    refused(here, "train imitate .", "no imitator has a record");
    std::fs::write(here.join("visitor.csv"), "tiredness;action\nbelow 0.5;rest\nfrom 0.5;rest\n").unwrap();
    succeeds(here, "train imitate .");
    assert!(succeeds(here, "net query visitor.toml").contains("rest"));
    assert!(succeeds(here, "train run . visitors-1 --model imitator --duration 1").contains("rest, by imitator"));
}
