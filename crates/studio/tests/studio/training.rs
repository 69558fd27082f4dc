//! Scripted ratings and a scripted player.

use serde_json::{Value, json};

use crate::client::{Client, hall};

fn training(client: &Client) -> Value {
    client.ask("inspect", json!("jane"))["training"].take()
}

fn last_decision(client: &Client) -> Value {
    training(client)["decisions"].as_array().unwrap().last().unwrap().clone()
}

#[test]
fn a_dislike_offers_alternatives_and_the_run_that_learnt_replays_exactly() {
    let folder = hall();
    let client = Client::open(folder.path());
    assert!(
        client
            .refusal("train", json!({ "do": "dislike", "person": "jane", "stretch": [0, 0] }))
            .contains("no ensemble")
    );
    client.ask("train", json!({ "do": "give", "person": "jane", "crowd": false }));
    client.ask("command", json!({ "do": "rehearse", "person": "jane", "model": "habit", "time": 0 }));
    let played = client.seek(8.0);
    let rate = |stretch: [f64; 2], value| json!({ "do": "rate", "person": "jane", "stretch": stretch, "value": value });
    assert!(client.refusal("train", rate([0.0, 9.0], 1.0)).contains("only to 8 s"));
    assert!(client.refusal("train", rate([0.0, 5.0], 1.5)).contains("from 0 to 1"));

    // What has been played stays as it was, so that more of it can be rated.
    client.seek(2.0);
    let takes = client.state()["session"]["takes"].take();
    client.ask("train", json!({ "do": "dislike", "person": "jane", "stretch": [0, 8] }));
    assert_eq!((client.seek(8.0), client.state()["session"]["takes"].take()), (played, takes));
    let offered = training(&client)["offer"]["alternatives"].take();
    assert_eq!((&offered[1]["model"], &offered[1]["decisions"][0]["option"]), (&json!("idler"), &json!("sit_down")));
    client.ask("command", json!({ "do": "watch", "alternative": 1 }));
    client.seek(5.0);
    assert_eq!(training(&client)["decisions"], offered[1]["decisions"]);

    client.ask("train", json!({ "do": "prefer", "alternative": 1 }));
    let digest = client.seek(8.0);
    assert_eq!(
        last_decision(&client),
        json!({ "time": 0.0, "option": "sit_down", "models": ["idler"], "alone": false })
    );
    let run = client.ask("record", Value::Null)["folder"].take();
    assert_eq!(Client::open(run.as_str().unwrap().as_ref()).seek(8.0), digest);

    client.edit("save");
    let saved = std::fs::read_to_string(folder.path().join("pastime-ratings.csv")).unwrap();
    assert!(saved.contains("1,habit,0,disliked: jane") && saved.contains("2,idler,1,preferred: jane"), "{saved}");
    client.ask("train", json!({ "do": "forget", "ensemble": "pastime", "model": "idler", "number": 2 }));
    assert_eq!(training(&client)["ratingCount"], 1);
    client.edit("undo");
    assert_eq!(training(&client)["ratingCount"], 2);
}

#[test]
fn someone_who_is_handed_back_carries_on_as_the_player_did() {
    let folder = hall();
    let client = Client::open(folder.path());
    client.ask("train", json!({ "do": "give", "person": "jane", "crowd": true }));
    for time in [1.0, 2.0] {
        client.seek(time);
        client.give(json!({ "do": "choose", "person": "jane", "option": "sit_down" }));
    }
    client.ask("train", json!({ "do": "hand_back", "person": "jane" }));
    client.seek(40.0);
    let decision = last_decision(&client);
    assert!(decision["time"].as_f64() > Some(10.0), "{decision}");
    assert_eq!((&decision["option"], &decision["models"]), (&json!("sit_down"), &json!(["imitator"])));
    assert_eq!(client.ask("network", json!({ "name": "pastime-player" }))["file"], "pastime-player.toml");

    let rules = |feedback| json!({ "do": "rules", "ensemble": "pastime", "model": "imitator", "survive": true, "starvation": 0.05, "feedback": feedback });
    assert!(client.refusal("train", rules(2)).contains("from 0 to 1"));
    client.ask("train", rules(0));
    client.edit("save");
    let saved = |name| std::fs::read_to_string(folder.path().join(name)).unwrap();
    assert!(saved("pastime.toml").contains("rules = { survive = true, starvation = 0.05, feedback = 0 }"));
    assert_eq!(saved("pastime-player.csv").matches("sit_down").count(), 2);
}
