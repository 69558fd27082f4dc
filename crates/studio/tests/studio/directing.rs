use serde_json::json;

use crate::client::{Client, eventually, hall};

#[test]
fn a_branch_changes_a_choice_and_keeps_the_first_take() {
    let folder = hall();
    let studio = Client::open(folder.path());
    studio.seek(1.0);
    studio.give(json!({ "do": "befall", "kind": "collapse", "person": "jane" }));
    let first = studio.seek(12.0);
    assert_eq!(studio.response_of("<script>").1, "observe");
    let unstarted = studio.ask("inspect", json!("jane"))["unstarted"].to_string();
    assert!(unstarted.contains("source != me") && unstarted.contains("It waits until they notice"), "{unstarted}");

    studio.give(json!({ "do": "trait", "person": "<script>", "name": "courage", "value": 1 }));
    studio.ask("command", json!({ "do": "branch", "time": 2 }));
    assert_ne!(studio.seek(12.0), first);
    assert_eq!(studio.response_of("<script>").1, "run");
    studio.ask("command", json!({ "do": "switch", "take": 0 }));
    assert_eq!((studio.seek(12.0), studio.response_of("<script>").1), (first, "observe".into()));
}

#[test]
fn every_kind_of_input_replays_exactly_by_scrubbing_and_from_a_run_folder() {
    let folder = hall();
    let studio = Client::open(folder.path());
    let inputs = [
        json!({ "do": "door", "door": "gate", "open": false }),
        json!({ "do": "trait", "person": "bob", "name": "speed", "value": 0.7 }),
        json!({ "do": "steer", "person": "bob", "steering": { "towards": -1, "run": true } }),
        json!({ "do": "steer", "person": "bob", "steering": { "to": ["ground", [2, 8]], "gesture": "wave" } }),
        json!({ "do": "instruct", "text": "Jane, wave." }),
        json!({ "do": "release", "person": "bob" }),
        json!({ "do": "befall", "kind": "collapse", "person": "jane" }),
        json!({ "do": "break", "kind": "fire", "level": "ground", "at": [18, 9] }),
    ];
    let mut digests = Vec::new();
    for (second, input) in (0..).map(f64::from).zip(inputs) {
        digests.push((second, studio.seek(second)));
        studio.give(input);
    }
    studio.edit_respond(json!({ "do": "cell", "node": "mood", "row": 0, "column": 0, "text": "99" }));
    digests.push((16.0, studio.seek(16.0)));
    assert_eq!(studio.response_of("<script>"), ("respond from 7 s".into(), "ignore".into()));
    assert!(studio.frame(20.0)["shown"]["objects"].to_string().contains("fire #"));
    let run = std::path::PathBuf::from(studio.ask("record", json!(null))["folder"].as_str().unwrap());
    assert!(passerby_record::why(&run, "<script>", None).unwrap().to_string().contains("chose “ignore”, ahead of"));
    assert_eq!(passerby_record::Setting::read(&run).unwrap().places.last().unwrap().turns_at, [0.0]);

    let reopened = Client::open(&run);
    for (time, digest) in digests.iter().rev().chain(&digests) {
        assert_eq!([studio.seek(*time), reopened.seek(*time)], [digest.clone(), digest.clone()], "at {time} s");
    }
    assert!(reopened.state()["session"]["notice"].is_null());
    // To save is no input, even at a moment before the networks changed.
    studio.seek(2.0);
    studio.edit("save");
    assert_eq!(studio.state()["session"]["takes"], json!(["Take 1"]));
}

#[test]
fn someone_who_is_taken_over_goes_where_they_are_steered_and_is_sent_in_detail_only_in_view() {
    let folder = hall();
    let studio = Client::open(folder.path());
    let counts = |east| ["inView", "rest"].map(|key| studio.frame(east)["shown"][key].as_u64().unwrap());
    assert_eq!(counts(3.0), [1, 2]);
    studio.give(json!({ "do": "steer", "person": "jane", "steering": { "to": ["ground", [1, 3]] } }));
    studio.seek(20.0);
    let here = &studio.ask("inspect", json!("jane"))["sector"][0];
    assert!((here[0].as_f64().unwrap() - 1.0).hypot(here[1].as_f64().unwrap() - 3.0) < 0.5, "{here}");
    let far_off = json!({ "do": "break", "kind": "fire", "level": "ground", "at": [1e30, -1e30] });
    assert!(studio.refusal("command", json!({ "do": "give", "input": far_off })).contains("not on the floor"));
    let astray = json!({ "do": "steer", "person": "jane", "steering": { "to": ["ground", [90, 3]] } });
    assert!(studio.refusal("command", json!({ "do": "give", "input": astray })).contains("not on the floor"));
}

#[test]
fn a_page_that_asks_and_never_reads_does_not_hold_the_scene_up() {
    let folder = hall();
    let studio = Client::open(folder.path());
    // Far more than a socket holds.
    let requests = format!("GET / HTTP/1.1\r\nHost: {}\r\n\r\n", studio.host).repeat(50);
    let mut stalled = std::net::TcpStream::connect(&studio.host).unwrap();
    std::io::Write::write_all(&mut stalled, requests.as_bytes()).unwrap();
    studio.ask("command", json!({ "do": "speed", "speed": 100 }));
    studio.ask("command", json!({ "do": "play", "playing": true }));
    eventually("the end of the scene", || (studio.status()["time"] == 60.0).then_some(()));
}
