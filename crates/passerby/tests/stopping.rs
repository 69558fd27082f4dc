//! Runs and sweeps that are cut short: by Ctrl-C, by a kill, and by a disk that takes no more.
#![cfg(unix)]

mod common;

use std::path::Path;
use std::process::{Child, Command, Stdio};

use common::{listing, refused, succeeds, summary};
use tempfile::TempDir;

const PROGRAM: &str = env!("CARGO_BIN_EXE_passerby");

/// People walk their rounds for as long as it is let run, and one collapses.
fn project() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("hall.wkt"), "POLYGON ((0 0, 40 0, 40 20, 0 20, 0 0))").unwrap();
    let scene = r#"duration = 20000
        level = [{ name = "ground", plan = "hall.wkt" }]
        place = [
            { name = "west", area = "POLYGON ((1 1, 5 1, 5 19, 1 19, 1 1))" },
            { name = "east", area = "POLYGON ((35 1, 39 1, 39 19, 35 19, 35 1))" },
        ]
        crowd = [{ name = "all", count = 30, round = ["west", "east"], acquaintances = 3 }]
        event = [{ kind = "collapse", at = 5, person = "all-1" }]"#;
    std::fs::write(folder.path().join("scene.toml"), scene).unwrap();
    folder
}

/// Starts a command, and returns once `is_ready`.
fn start_until(folder: &Path, arguments: &str, is_ready: impl Fn() -> bool) -> Child {
    let mut child = Command::new(PROGRAM)
        .args(arguments.split(' '))
        .current_dir(folder)
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    while !is_ready() {
        assert_eq!(child.try_wait().unwrap(), None, "{arguments} ended too soon");
        std::thread::sleep(std::time::Duration::from_millis(2));
    }
    child
}

fn interrupt(mut child: Child) {
    assert!(Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap().success());
    assert_eq!(child.wait().unwrap().code(), Some(130));
}

/// Asks why, resumes for 10 s more, and compares that with a run that was never stopped.
fn opens_and_goes_on(folder: &Path, ended: &str) {
    let stopped = summary(folder.join("run"));
    assert_eq!(stopped["ended"], ended);
    succeeds(folder, "why run all-2");
    let duration = stopped["simulated_s"].as_f64().unwrap() + 10.0;
    succeeds(folder, &format!("resume run --duration {duration} --threads 1"));
    succeeds(folder, &format!("run . --out whole --duration {duration} --threads 1"));
    let [resumed, whole] = ["run", "whole"].map(|run| {
        succeeds(folder, &format!("export {run} {run}.csv --fps 1"));
        let (path, poses) = (folder.join(run), std::fs::read(folder.join(format!("{run}.csv"))).unwrap());
        (summary(&path)["digest"].take(), listing(&path), succeeds(folder, &format!("why {run} all-2")), poses)
    });
    assert_eq!((&resumed.0, &resumed.1, &resumed.2), (&whole.0, &whole.1, &whole.2));
    assert!(resumed.3 == whole.3, "the trajectories differ");
}

#[test]
fn ctrl_c_leaves_a_whole_run() {
    let project = project();
    let folder = project.path();
    interrupt(start_until(folder, "run . --out run --threads 1", || folder.join("run/setting.json").exists()));
    assert!(folder.join("run/replay.html").exists());
    opens_and_goes_on(folder, "interrupted");
}

#[test]
fn a_kill_leaves_the_last_checkpoint_and_nobody_else_writes_until_then() {
    let project = project();
    let folder = project.path();
    let mut child = start_until(folder, "run . --out run --threads 1", || folder.join("run/summary.json").exists());
    // Held still, so that it cannot end meanwhile.
    Command::new("sh").args(["-c", &format!("kill -STOP {}", child.id())]).status().unwrap();
    let others =
        ["resume run --duration 5", "run . --out run --overwrite --duration 1"].map(|it| common::passerby(folder, it));
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(others.iter().all(|(code, text)| *code == 2 && text.contains("still going")), "{others:?}");
    opens_and_goes_on(folder, "checkpoint");
}

#[test]
fn a_kill_while_files_are_put_in_place_loses_nothing() {
    let project = project();
    let folder = project.path();
    succeeds(folder, "run . --out earlier --duration 5");
    succeeds(folder, "run . --out run --duration 9");
    for name in ["actions.parquet", "world.cbor", "summary.json"] {
        std::fs::rename(folder.join("run").join(name), folder.join(format!("run/{name}.partial"))).unwrap();
        std::fs::copy(folder.join("earlier").join(name), folder.join("run").join(name)).unwrap();
    }
    std::fs::write(folder.join("run/committing"), "").unwrap();
    refused(folder, "resume run --duration 6", "already 9 s long");
    opens_and_goes_on(folder, "duration");
}

#[test]
fn a_write_that_fails_leaves_the_last_checkpoint() {
    let project = project();
    let folder = project.path();
    // No file may pass 10,000 blocks of 512 bytes, which the trajectories do after the first checkpoint.
    let script = "trap '' XFSZ; ulimit -f 10000; exec \"$0\" run . --out run --threads 1";
    let output = Command::new("sh").args(["-c", script, PROGRAM]).current_dir(folder).output().unwrap();
    let text = String::from_utf8(output.stderr).unwrap();
    assert!(
        !output.status.success() && text.contains("cannot be written") && text.contains("s are kept in run"),
        "{text}"
    );
    opens_and_goes_on(folder, "checkpoint");
}

#[test]
fn a_sweep_goes_on_after_ctrl_c() {
    let project = project();
    let folder = project.path();
    let sweep = |out: &str, seeds| format!("sweep . --out {out} --seeds {seeds} --duration 10 --threads 2");
    let has_third =
        || folder.join("parts/runs").read_dir().into_iter().flatten().any(|it| it.unwrap().path().join("3").exists());
    interrupt(start_until(folder, &sweep("parts", 5000), has_third));
    let table = |out: &str| std::fs::read_to_string(folder.join(out).join("results.csv")).unwrap();
    assert!(table("parts").contains(",3,duration,") && table("parts").contains(",5000,not run,"));
    assert!(succeeds(folder, &sweep("parts", 8)).contains("were done before"));
    succeeds(folder, &sweep("whole", 8));
    assert_eq!(table("parts"), table("whole"));
}
