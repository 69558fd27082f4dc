use std::fs::{read_to_string, write};

use serde_json::{Value, json};

use crate::client::{Client, SCENE, eventually, hall};

fn table_of(studio: &Client, node: &str) -> Vec<String> {
    let network = studio.ask("network", json!({ "name": "respond" }));
    let node = network["nodes"].as_array().unwrap().iter().find(|known| known["name"] == node).unwrap();
    let words =
        |list: &Value| list.as_array().unwrap().iter().map(|it| it.as_str().unwrap()).collect::<Vec<_>>().join(" ");
    node["table"]["rows"]
        .as_array()
        .unwrap()
        .iter()
        .map(|row| words(&row["labels"]) + ": " + &words(&row["cells"]))
        .collect()
}

#[test]
fn scene_edits_keep_comments_and_layout_and_undo_to_the_letter() {
    let folder = hall();
    let (studio, path) = (Client::open(folder.path()), folder.path().join("scene.toml"));
    let changes = json!([
        { "do": "set", "list": "", "index": 0, "fields": { "duration": 90 } },
        { "do": "remove", "list": "object", "index": 0 },
        { "do": "add", "list": "object", "fields": { "kind": "bench", "at": [9.5, 0.4] } },
    ]);
    studio.ask("edit", json!({ "do": "scene", "changes": changes }));
    assert_eq!((studio.status()["duration"].as_f64(), read_to_string(&path).unwrap().as_str()), (Some(90.0), SCENE));
    studio.edit("save");
    let expected = SCENE.replace("60 #", "90 #").replace("[6, 0.4]", "[9.5, 0.4]").replace("[3, 0.4]", "[6, 0.4]");
    assert_eq!(read_to_string(&path).unwrap(), expected);
    studio.edit("undo");
    studio.edit("save");
    assert_eq!(read_to_string(&path).unwrap(), SCENE);
}

#[test]
fn a_change_made_outside_is_never_saved_over_and_a_broken_one_leaves_the_scene_running() {
    let folder = hall();
    let (studio, path) = (Client::open(folder.path()), folder.path().join("scene.toml"));
    let digest = studio.seek(3.0);
    let retitle = json!([{ "do": "set", "list": "", "index": 0, "fields": { "title": "Mine" } }]);
    studio.ask("edit", json!({ "do": "scene", "changes": retitle }));
    let theirs = SCENE.replace("\"exit\"", "\"exti\"");
    write(&path, &theirs).unwrap();
    assert!(studio.refusal("edit", json!({ "do": "save" })).contains("changed outside"));
    assert_eq!(read_to_string(&path).unwrap(), theirs);

    studio.edit("discard");
    assert_eq!(studio.state()["project"]["problems"][0]["line"], 16);
    assert_eq!(studio.seek(3.0), digest);
    write(&path, SCENE.replace("60 #", "75 #")).unwrap();
    eventually("the reload", || (studio.status()["duration"] == 75.0).then_some(()));
    assert_eq!(studio.state()["project"]["problems"], json!([]));
}

#[test]
fn tables_follow_their_parents_and_states() {
    let folder = hall();
    let studio = Client::open(folder.path());
    let before = table_of(&studio, "mood");
    studio.edit_respond(json!({ "do": "add", "name": "low", "kind": "chance", "states": ["yes", "no"] }));
    studio.edit_respond(json!({ "do": "link", "from": "low", "to": "mood" }));
    let copied: Vec<_> =
        ["yes", "no"].iter().flat_map(|state| before.iter().map(move |row| format!("{state} {row}"))).collect();
    assert_eq!(table_of(&studio, "mood"), copied);
    studio.edit_respond(json!({ "do": "parameter", "name": "d", "default": 0.5 }));
    studio.edit_respond(json!({ "do": "cell", "node": "mood", "row": 1, "column": 0, "text": "5 - 2 * d" }));
    studio.edit_respond(json!({ "do": "link", "from": "helpful", "to": "low" }));
    studio.edit_respond(json!({ "do": "cell", "node": "low", "row": 1, "column": 0, "text": "0.8" }));
    studio.edit_respond(json!({ "do": "states", "node": "low", "states": ["very", "no", "a, bit"] }));
    studio.edit_respond(json!({ "do": "rename", "node": "low", "name": "depressed" }));
    assert_eq!(table_of(&studio, "depressed"), ["yes: 0.5 0.5 0", "no: 0.8 0.2 0"]);
    assert_eq!(table_of(&studio, "mood")[5], "a, bit inactive: 5 - 2 * d -2 -4");

    let cycle =
        json!({ "do": "network", "name": "respond", "change": { "do": "link", "from": "depressed", "to": "helpful" } });
    assert!(studio.refusal("edit", cycle).contains("depressed"));
    studio.edit_respond(json!({ "do": "expect", "title": "", "case": {}, "node": "depressed" }));
    studio.edit_respond(json!({ "do": "unlink", "from": "helpful", "to": "depressed" }));
    let failures = studio.ask("network", json!({ "name": "respond" }))["expectations"][0]["failures"].to_string();
    assert!(failures.contains("should be 0.65"), "{failures}");
    studio.edit_respond(json!({ "do": "remove", "node": "depressed" }));
    assert_eq!(table_of(&studio, "mood")[0], before[0]);
    studio.edit("save");
    assert!(read_to_string(folder.path().join("networks/respond.toml")).unwrap().starts_with("# Yu's figure 6.1."));
    assert_eq!(studio.state()["project"]["problems"], json!([]));
}

#[test]
fn a_new_utility_gains_and_loses_its_only_parent() {
    let folder = hall();
    let studio = Client::open(folder.path());
    studio.edit_respond(json!({ "do": "add", "name": "effort", "kind": "utility", "states": [] }));
    studio.edit_respond(json!({ "do": "link", "from": "response", "to": "effort" }));
    studio.edit_respond(json!({ "do": "cell", "node": "effort", "row": 0, "column": 2, "text": "forbidden" }));
    studio.edit_respond(json!({ "do": "link", "from": "serious", "to": "effort" }));
    assert_eq!(table_of(&studio, "effort"), ["yes: 0 0 forbidden", "no: 0 0 forbidden"]);
    for from in ["response", "serious"] {
        studio.edit_respond(json!({ "do": "unlink", "from": from, "to": "effort" }));
    }
    assert_eq!(table_of(&studio, "effort"), [": 0"]);
}
