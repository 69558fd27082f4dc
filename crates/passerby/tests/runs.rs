//! The run commands, as a user types them.

mod common;

use std::path::Path;

use common::{listing, refused, succeeds, summary};
use tempfile::TempDir;

/// A folder that holds `scene/scene.toml`, whose plan lies outside `scene`.
fn project() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| std::fs::write(folder.path().join(name), text).unwrap();
    std::fs::create_dir(folder.path().join("scene")).unwrap();
    write("hall.wkt", "POLYGON ((0 0, 50 0, 50 20, 0 20, 0 0))");
    write("scene/people.csv", "id,x,y,heading,helpful,courage,haste,goal\njane,25,10,0,,,,\nsam,12,10,0,1,1,0,east\n");
    write(
        "scene/scene.toml",
        r#"format = 1
        duration = 30
        level = [{ name = "ground", plan = "../hall.wkt" }]
        place = [{ name = "east", kind = "exit", area = "POLYGON ((48 0, 50 0, 50 20, 48 20, 48 0))" }]
        crowd = [{ name = "commuters", count = 60, goal = "east" }, { name = "cast", people = "people.csv" }]
        event = [{ kind = "collapse", at = 1, person = "jane" }]
        measure = [
            { name = "=gate", line = "LINESTRING (40 0, 40 20)" },
            { name = "middle", area = "POLYGON ((20 5, 30 5, 30 15, 20 15, 20 5))" },
            { name = "onward", from = "middle", to = "east" },
        ]"#,
    );
    folder
}

#[test]
fn the_station_runs_into_a_numbered_folder_and_says_where_the_replay_is() {
    let folder = tempfile::tempdir().unwrap();
    succeeds(folder.path(), "run station --duration 1 --record summary");
    assert!(succeeds(folder.path(), "run station --duration 2").contains("replay.html"));
    assert_eq!(listing(folder.path().join("runs/1")), ["summary.json"]);
    let files = listing(folder.path().join("runs/2"));
    for name in ["trajectories.parquet", "decisions.parquet", "actions.parquet", "replay.html", "inputs"] {
        assert!(files.contains(&name.to_owned()), "{name}");
    }
    let summary = summary(folder.path().join("runs/2"));
    for key in
        "format seed simulated_s ended people arrived remaining cleared_s person_steps consults stuck digest phase_s"
            .split(' ')
    {
        assert!(summary.get(key).is_some(), "{key}");
    }
    refused(folder.path(), "resume runs/1 --duration 5", "--record all");
    refused(folder.path(), "run staton", "did you mean `station`?");
}

#[test]
fn a_resumed_run_equals_the_unbroken_one_without_its_scene() {
    let project = project();
    let folder = project.path();
    let options = "--seed 4 --set crowd.commuters.count=80 --watch sam --record-every 0.3";
    succeeds(folder, &format!("run scene --out whole {options} --threads 1 --no-simd"));
    succeeds(folder, &format!("run scene/scene.toml --out parts --duration 3.1 {options}"));
    std::fs::remove_dir_all(folder.join("scene")).unwrap();
    std::fs::remove_file(folder.join("hall.wkt")).unwrap();
    succeeds(folder, "resume parts --duration 11.7 --threads 8");
    succeeds(folder, "resume parts --duration 30");
    refused(folder, "resume parts --duration 10", "already 30 s long");

    let [whole, parts] = ["whole", "parts"].map(|run| {
        let mut summary = summary(folder.join(run));
        summary["phase_s"].take();
        (
            summary,
            succeeds(folder, &format!("why {run} sam --json")),
            ["replay.html", "measures.csv"].map(|name| std::fs::read(folder.join(run).join(name)).unwrap()),
        )
    });
    assert_eq!((&whole.0, &whole.1), (&parts.0, &parts.1));
    assert!(whole.2 == parts.2, "the replays or the series differ");
}

#[test]
fn why_tells_what_was_seen_weighed_and_chosen() {
    let project = project();
    succeeds(project.path(), "run scene --out run");
    let story = succeeds(project.path(), "why run sam");
    for expected in [
        "Saw jane's collapse",
        "chose “run”, ahead of “observe” by",
        "█",
        "Began running over",
        "lost to “seeing to the patient”",
    ] {
        assert!(story.contains(expected), "{expected}\n{story}");
    }
    refused(project.path(), "why run sma", "did you mean `sam`?");
}

#[test]
fn nothing_is_overwritten_unless_it_is_a_run_and_the_new_one_is_whole() {
    let project = project();
    let folder = project.path();
    succeeds(folder, "run scene --out run --duration 1");
    refused(folder, "run scene --out run", "--overwrite");
    refused(folder, "run scene --out scene --overwrite", "is not a run");
    refused(folder, "run scene --out run --overwrite --watch nobody", "no person called `nobody`");
    refused(
        folder,
        "run scene --out run --overwrite --duration 30000000 --set crowd.commuters.goal=[] --set crowd.commuters.count=3000",
        "--record summary",
    );
    assert_eq!(summary(folder.join("run"))["simulated_s"], 1.0);
    succeeds(folder, "run scene --out run --overwrite --duration 2 --record summary");
    assert_eq!(listing(folder.join("run")), ["summary.json"]);
    assert_eq!(listing(folder), ["hall.wkt", "run", "scene"]);
}

#[test]
fn check_knows_every_kind_of_authored_file() {
    let project = project();
    let example = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/busker");
    for name in ["busking.toml", "stop_for_music.toml"] {
        std::fs::copy(Path::new(example).join(name), project.path().join(name)).unwrap();
    }
    for (file, expected) in [
        ("scene/scene.toml", "People: 62"),
        ("station", "200 x 150 m"),
        ("hall.wkt", "a plan of 50 x 20 m"),
        ("scene/people.csv", "People: 2"),
        ("busking.toml", "1 role"),
        ("stop_for_music.toml", "decision"),
        ("respond", "decision"),
    ] {
        let said = succeeds(project.path(), &format!("check {file}"));
        assert!(said.contains(expected), "{said}");
    }
    std::fs::write(project.path().join("bad.toml"), "[role.r]\nurgency = 1\nstate.s.do = ['wiat(1)']").unwrap();
    refused(project.path(), "check bad.toml", "bad.toml:3: there is no action called `wiat`");
}

#[test]
fn a_drawing_is_checked_drawn_run_and_resumed_without_its_file() {
    let folder = tempfile::tempdir().unwrap();
    let (folder, samples) = (folder.path(), Path::new(env!("CARGO_MANIFEST_DIR")).join("../drawing/tests/data"));
    std::fs::copy(samples.join("kiosk.svg"), folder.join("kiosk.svg")).unwrap();
    let text = succeeds(folder, "check kiosk.svg --draw seen.svg");
    assert!(text.contains("wall: Walls (2)") && text.contains("Exits: east"), "{text}");
    assert!(std::fs::read_to_string(folder.join("seen.svg")).unwrap().contains(">Tea &amp; cake</text>"));
    refused(folder, "check kiosk.svg --draw ./kiosk.svg", "the plan itself");
    refused(folder, "check kiosk.svg --set plans.units=mm", "too small");

    // A comment in a code page, as old CAD programs write it.
    let plan = [b"999\nGr\xfcnau\n", &std::fs::read(samples.join("apse.dxf")).unwrap()[..]].concat();
    std::fs::write(folder.join("apse.dxf"), plan).unwrap();
    let scene = "level = [{ name = 'a', plan = 'apse.dxf' }]\ncrowd = [{ name = 'b', count = 20, goal = 'exits' }]";
    std::fs::write(folder.join("scene.toml"), scene).unwrap();
    succeeds(folder, "run scene.toml --out whole --duration 6");
    succeeds(folder, "run scene.toml --out parts --duration 3");
    std::fs::remove_file(folder.join("apse.dxf")).unwrap();
    succeeds(folder, "resume parts --duration 6");
    assert_eq!(summary(folder.join("parts"))["digest"], summary(folder.join("whole"))["digest"]);
}

#[test]
fn measures_are_the_same_however_much_is_recorded() {
    let project = project();
    let folder = project.path();
    let [all, sparse, bare] = ["--record all", "--record-every 7", "--record summary"].map(|option| {
        let account = succeeds(folder, &format!("run scene --out run --overwrite {option}"));
        assert!(account.contains("Measure `middle`: mean density"), "{account}");
        (summary(folder.join("run"))["measures"].take(), std::fs::read_to_string(folder.join("run/measures.csv")).ok())
    });
    assert!(["=gate", "middle", "onward"].iter().all(|name| all.0[name]["people"].as_u64() > Some(5)), "{}", all.0);
    assert_eq!((&all, &all.0, None), (&sparse, &bare.0, bare.1));
    assert!(all.1.unwrap().starts_with("time,present,left,'=gate.people,'=gate.flow_per_s,middle.density_per_m2,"));
}

#[test]
fn measures_of_another_moment_are_not_resumed() {
    let project = project();
    let folder = project.path();
    succeeds(folder, "run scene --out run --duration 1");
    let state = folder.join("run/measures.cbor");
    let earlier = std::fs::read(&state).unwrap();
    succeeds(folder, "resume run --duration 2");
    for bytes in [&earlier[..], &earlier[..40]] {
        std::fs::write(&state, bytes).unwrap();
        refused(folder, "resume run --duration 3", "measures.cbor: is damaged");
    }
}

#[test]
fn export_goes_by_the_ending_and_spares_the_files_of_runs() {
    let project = project();
    let folder = project.path();
    succeeds(folder, "run scene --out run --duration 2");
    assert_eq!(succeeds(folder, "export run out.TXT --fps 5"), "out.TXT\nout.ids.csv\n");
    succeeds(folder, "export run run/sam.html --person sam --from 1");
    for own in ["run/replay.html", "scene/../run/Measures.csv", "run/inputs/people.csv", "run/inputs/library/new.txt"] {
        refused(folder, &format!("export run {own}"), "a run's own files");
    }
    refused(&folder.join("run"), "export . replay.html", "a run's own files");
    refused(folder, "export run out.csv --character a.glb", "only for .glb and .bvh");
    refused(folder, "export run run/trajectories.parquet", "the endings are .csv");
    refused(folder, "export run nowhere/out.csv", "cannot be written");
    refused(folder, "export scene out.csv", "not a run folder");
}

#[test]
fn the_stored_inputs_are_a_scene_wherever_its_files_were() {
    let project = project();
    let folder = project.path();
    let example = Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/busker"));
    let copy = |name: &str, to: &str, old: &str, new: &str| {
        let text = std::fs::read_to_string(example.join(name)).unwrap();
        assert!(text.contains(old), "{name}");
        std::fs::create_dir_all(folder.join(to).parent().unwrap()).unwrap();
        std::fs::write(folder.join(to), text.replace(old, new)).unwrap();
    };
    copy("street.wkt", "old/plans/street (1).wkt", "", "");
    copy("stop_for_music.toml", "old/nets/stop_for_music.toml", "", "");
    copy("busking.toml", "old/lib/busking.toml", "stop_for_music.toml", "../nets/stop_for_music.toml");
    copy("scene.toml", "old/scenes/a.toml", "busking.toml", "../lib/busking.toml");
    let plan = folder.join("old/plans/street (1).wkt");
    let scene = std::fs::read_to_string(folder.join("old/scenes/a.toml")).unwrap();
    std::fs::write(folder.join("old/scenes/a.toml"), scene.replace("\"street.wkt\"", &format!("{plan:?}"))).unwrap();

    succeeds(folder, "run old/scenes/a.toml --out first --duration 20");
    std::fs::remove_dir_all(folder.join("old")).unwrap();
    succeeds(folder, "resume first --duration 30");
    succeeds(folder, "run first/inputs/scene.toml --out second --duration 30");
    std::fs::rename(folder.join("first"), folder.join("moved")).unwrap();
    succeeds(folder, "run second/inputs --out third --duration 30");
    let [first, second, third] = ["moved", "second", "third"].map(|run| {
        let summary = summary(folder.join(run));
        (summary["digest"].clone(), summary["consults"]["stop_for_music"].as_u64().unwrap())
    });
    assert!(first.1 > 0 && first == second && first == third, "{first:?} {second:?} {third:?}");
}
