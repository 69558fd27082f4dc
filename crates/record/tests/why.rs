mod common;

use std::fs;

use common::{HOSTILE, SMALL, noise};
use passerby_record::{EntryKind, Note, NoteKind, Recorder, Story, why};

fn sentences(story: &Story) -> Vec<&str> {
    story.entries.iter().map(|entry| entry.text.as_str()).collect()
}

#[test]
fn a_story_runs_from_cause_to_effect() {
    let story = why(SMALL.folder(250).path(), "bob", None).unwrap();
    let expected = [
        "Entered, heading for east.",
        "Set out to watch; still at it.",
        "Saw jane's collapse.",
        "Judged “the situation is serious”: yes (80%), ahead of “no” by 60.0 points.",
        "Weighed “how to respond” and chose “run over”, ahead of “walk over” by 22.0.",
        "Began running over.",
        "Set out to wake (jane).",
        "Said “Somebody get help!”",
        "Judged “the situation is serious”: yes (80%), ahead of “no” by 60.0 points. \
         Came to the same 5 more times by 21.0 s.",
        "Failed to wake (jane): she did not answer.",
    ];
    assert_eq!(sentences(&story), expected);
    assert!(story.omitted[0].contains("250 avoidance decisions"));
}

#[test]
fn utilities_are_recomputed_from_the_stored_inputs() {
    let story = why(SMALL.folder(120).path(), "bob", None).unwrap();
    let json = serde_json::to_value(&story).unwrap();
    let reasoning = &json["entries"][4]["reasoning"];
    assert_eq!(reasoning["runner_up"], "walk_over");
    // With the situation 80% serious: 0.2 × 80, 0.8 × 60 + 0.2 × 50, and 0.8 × 100.
    for (at, expected) in [16.0, 58.0, 80.0].into_iter().enumerate() {
        assert!((reasoning["options"]["bars"][at]["value"].as_f64().unwrap() - expected).abs() < 1e-9);
    }
    // Running is worth 100 p and walking 50 + 10 p, which meet at p = 5/9.
    let flip = "It would have been “walk over” if “the situation is serious: yes” had been given below 56%, not 80%.";
    assert_eq!(reasoning["remarks"][0], flip);
    let printed = story.to_string();
    assert!(printed.contains("████████████████····   80%"), "{printed}");
    assert!(printed.contains("run over  ████████████████████  80.0 ◀"), "{printed}");
}

#[test]
fn a_moment_has_what_led_to_it_and_nothing_later() {
    let dir = SMALL.folder(250);
    let story = why(dir.path(), "bob", Some(12.5)).unwrap();
    let moment = story.moment.as_ref().unwrap();
    assert_eq!(moment.activity.as_deref(), Some("running over"));
    assert!(moment.text.contains("run to jane"), "{}", moment.text);
    assert!(story.entries.iter().all(|entry| entry.time <= 12.5));
    assert!(sentences(&story).contains(&"Set out to run to jane; still at it."));
    let explained = |kind| story.entries.iter().filter(|entry| entry.kind == kind && entry.reasoning.is_some()).count();
    assert_eq!((explained(EntryKind::Decision), explained(EntryKind::Routine)), (2, 5));

    let late = why(dir.path(), "bob", Some(900.0)).unwrap().moment.unwrap().text;
    assert!(late.starts_with("At 24.9 s (the last time recorded up to 900.0 s)"), "{late}");
    assert!(why(dir.path(), "bob", Some(f64::NAN)).is_err());
}

#[test]
fn a_run_without_rows_has_an_empty_story() {
    let dir = tempfile::tempdir().unwrap();
    Recorder::create(dir.path(), &SMALL.setting()).unwrap().finish().unwrap();
    assert!(why(dir.path(), "bob", None).unwrap().to_string().contains("recorded nothing"));
    assert_eq!(why(dir.path(), "bob", Some(1.0)).unwrap().moment.unwrap().position, None);
}

#[test]
fn names_cannot_steer_the_terminal() {
    let printed = why(SMALL.folder(160).path(), HOSTILE, Some(15.5)).unwrap().to_string();
    assert!(printed.contains("</script><img") && !printed.contains('\u{1b}'));
}

#[test]
fn a_network_that_cannot_be_read_costs_only_its_own_bars() {
    let (dir, mut setting) = (tempfile::tempdir().unwrap(), SMALL.setting());
    setting.networks[0].1 = "not a network".into();
    SMALL.record(Recorder::create(dir.path(), &setting).unwrap(), 0..120).unwrap();
    let story = why(dir.path(), "bob", None).unwrap();
    assert!(story.entries[3].text.contains("`judge`, which cannot be redone"));
    assert!(story.entries[4].reasoning.is_some());
}

#[test]
fn what_is_wrong_with_a_request_or_a_folder_is_named() {
    let dir = SMALL.folder(20);
    let refusal = |person| why(dir.path(), person, None).unwrap_err().to_string();
    assert!(refusal("jnae").contains("did you mean `jane`?"));
    assert!(why(&dir.path().join("nowhere"), "jane", None).unwrap_err().cause.contains("no run folder"));

    fs::copy(dir.path().join("notes.parquet"), dir.path().join("actions.parquet")).unwrap();
    assert!(refusal("jane").contains("actions.parquet: is damaged"));
    fs::remove_file(dir.path().join("notes.parquet")).unwrap();
    assert!(refusal("jane").contains("notes.parquet: is missing"));
    fs::write(dir.path().join("setting.json"), r#"{"format": 2}"#).unwrap();
    assert!(refusal("jane").contains("format 2"));

    let summary_only = tempfile::tempdir().unwrap();
    fs::write(summary_only.path().join("summary.json"), "{}").unwrap();
    assert!(why(summary_only.path(), "jane", None).unwrap_err().hint.contains("--record all"));
}

#[test]
fn damage_anywhere_in_a_table_is_an_error_that_names_it_or_goes_unread() {
    let dir = SMALL.folder(120);
    let expected = why(dir.path(), "bob", Some(11.5)).unwrap().entries;
    for table in ["trajectories", "decisions", "actions", "notes"] {
        let path = dir.path().join(format!("{table}.parquet"));
        let sound = fs::read(&path).unwrap();
        let mut refused = 0;
        for trial in 0..300 {
            // The footer is the most intricate part, so it gets half of the trials.
            let reach = if trial % 2 == 0 { sound.len() } else { sound.len().min(1500) };
            let at = sound.len() - 1 - (noise(trial, 0) * reach as f64) as usize;
            let mut bytes = sound.clone();
            bytes[at] ^= 1 + (noise(trial, 1) * 255.0) as u8;
            bytes.truncate(if trial % 20 == 0 { at } else { sound.len() });
            fs::write(&path, bytes).unwrap();
            match why(dir.path(), "bob", Some(11.5)) {
                // Only damage to the times in the index can go unnoticed, and it can only hide the pose.
                Ok(story) => assert_eq!(story.entries, expected),
                Err(problem) => {
                    assert!(problem.file.contains(table) && problem.cause.starts_with("is damaged"), "{problem}");
                    refused += 1;
                }
            }
        }
        assert!(refused >= 15, "{table}: {refused}");
        fs::write(&path, sound).unwrap();
    }
}

#[test]
fn notes_are_worded_from_their_own_data() {
    use NoteKind::*;
    let notes = [
        (Entered, "", "", "Entered."),
        (Heard, "a_tune", "La la", "Heard jane say “La la”."),
        (Heard, "fall", "", "Heard jane's fall."),
        (Remembered, "busker", "", "Noted where jane (busker) was."),
        (
            SetAside,
            "go home",
            "listening (0.7 to 0.2)",
            "Set aside the goal “go home”, which lost to listening (0.7 to 0.2).",
        ),
        (Doing, "spellbound", "busking", "Was now spellbound."),
        (EventEnded, "daydream", "", "Their daydream ended."),
        (GaveUp, "tip", "no coins", "Gave up the goal “tip”: no coins."),
        (Resumed, "go home", "", "Went back to the goal “go home”."),
        (Stuck, "", "a jam", "Got stuck: a jam."),
        (Left, "east", "", "Left by east."),
    ];
    let dir = tempfile::tempdir().unwrap();
    let mut recorder = Recorder::create(dir.path(), &SMALL.setting()).unwrap();
    for ((kind, subject, detail, _), second) in notes.into_iter().zip(5..) {
        let (time, other) = (f64::from(second), Some(common::JANE));
        let note =
            Note { time, person: common::BOB, kind, subject, detail, other, level: 0, x: 0.0, y: 0.0, notable: false };
        recorder.note(&note).unwrap();
    }
    recorder.finish().unwrap();
    assert_eq!(sentences(&why(dir.path(), "bob", None).unwrap()), notes.map(|(.., sentence)| sentence));
    let moment = |at| why(dir.path(), "bob", Some(at)).unwrap().moment.unwrap().text;
    assert_eq!(moment(1.0), "At 1.0 s, bob was not there yet, and entered at 5.0 s.");
    assert_eq!(moment(20.0), "At 20.0 s, bob had gone, having left at 15.0 s.");
}

fn story_of(scene: &str, seed: u64, duration: f64, people: &[&str]) -> Vec<String> {
    let scene =
        passerby_sim::Scene::load(passerby_sim::Files::open(scene).unwrap(), passerby_sim::Registry::standard())
            .unwrap();
    let dir = tempfile::tempdir().unwrap();
    let options = passerby_record::RunOptions {
        out: Some(dir.path().join("run")),
        seed,
        duration,
        threads: 1,
        record_every: Some(50),
        overwrite: false,
        scalar: false,
        watch: Vec::new(),
        instructions: Vec::new(),
    };
    let folder =
        passerby_record::run(scene.into(), &options, &mut |_| std::ops::ControlFlow::Continue(())).unwrap().folder;
    let told = |person: &&str| {
        why(&folder, person, None).unwrap().entries.iter().map(|entry| entry.text.clone() + "\n").collect()
    };
    people.iter().map(told).collect()
}

#[test]
fn it_says_what_primed_someone_which_board_told_them_and_why_they_took_an_event_up_or_ignored_it() {
    let stories = story_of("school", 1, 362.0, &["teacher-1", "teacher-2", "teacher-3", "teacher-4", "head"]).concat();
    for sentence in [
        "Was primed as teacher on entering classroom 4.",
        "Was told of the fire (small) by the board “first floor”, and took it up: its level of 0.55 was above their 0.36. Primed as teacher",
        "Was told of the dirty coffee machine (dirty) by the board “ground floor”, and took it up",
    ] {
        assert!(stories.contains(sentence), "{sentence}");
    }
    let busy = story_of(
        concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/busy.toml"),
        1,
        3.0,
        &["staff-1", "staff-2", "staff-3"],
    )
    .concat();
    assert!(busy.contains("and ignored it: its level of 0.30 was not above the 0.36 of “Wait for a minute”"), "{busy}");
    assert!(busy.contains("and ignored it: enough people were seeing to it"), "{busy}");
}

#[test]
fn it_explains_a_wave_that_is_not_returned_and_a_side_step_dance() {
    let example = |name: &str| format!("{}/../../examples/meeting/{name}.toml", env!("CARGO_MANIFEST_DIR"));
    let ben = &story_of(&example("unreturned"), 1, 15.0, &["ben"])[0];
    assert!(ben.contains("Misread carl") && ben.contains("the wave was not returned"), "{ben}");
    let dana = &story_of(&example("dance"), 2, 8.0, &["dana"])[0];
    assert!(dana.contains("Stepped to the same side as eli"), "{dana}");
}
