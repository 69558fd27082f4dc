//! What the page is told of a session, apart from its frames.

use passerby_action::seconds;
use passerby_sim::{Input, Scene};
use passerby_viewer::Person;
use serde_json::{Value, json};

use super::Session;
use super::take::{Act, Origin, Take};

fn sentence(input: &Input) -> String {
    match input {
        Input::Trait { person, name, value } => format!("Set {person}'s {} to {value}.", name.replace('_', " ")),
        Input::Instruct { text } => format!("Said “{text}”"),
        Input::Trigger { event } => format!("Started “{event}”."),
        Input::Befall { kind, person } => format!("Started “{kind}” at {person}."),
        Input::Break { kind, level, at: [x, y] } => format!("Started “{kind}” at ({x:.1}, {y:.1}) on {level}."),
        Input::Door { door, open } => format!("{} the door “{door}”.", if *open { "Opened" } else { "Shut" }),
        Input::Steer { person, .. } => format!("Steered {person}."),
        Input::Release { person } => format!("Let go of {person}."),
        Input::Choose { person, option } => format!("Chose “{}” for {person}.", option.replace('_', " ")),
        Input::Solo { person, model: Some(model) } => format!("Had “{model}” alone decide for {person}."),
        Input::Solo { person, model: None } => format!("Had the whole ensemble decide for {person}."),
    }
}

/// A line for each cue, but one for a run of steering.
fn lines(take: &Take) -> Vec<Value> {
    let mut scene: &Scene = &take.scene;
    let sentences = take.cues.iter().map(|cue| match &cue.act {
        Act::Input(input) => sentence(input),
        Act::Revise(revised) => {
            let before = std::mem::replace(&mut scene, revised);
            let names: Vec<_> = revised.networks_revised_since(before).collect();
            if names.is_empty() && revised.is_rated_otherwise(before) {
                "Changed the ratings.".into()
            } else if names.is_empty() {
                "Put the networks back.".into()
            } else {
                format!("Changed the network “{}”.", names.join("”, “"))
            }
        }
    });
    let numbered: Vec<(usize, String)> = sentences.enumerate().collect();
    let is_steering = |number: usize| matches!(take.cues[number].act, Act::Input(Input::Steer { .. }));
    let line = |alike: &[(usize, String)]| {
        let cues: Vec<usize> = alike.iter().map(|it| it.0).collect();
        json!({ "time": seconds(take.cues[cues[0]].tick), "text": alike[0].1, "cues": cues })
    };
    numbered.chunk_by(|a, b| is_steering(a.0) && a.1 == b.1).map(line).collect()
}

fn title((number, take): (usize, &Take)) -> String {
    let whence = match take.origin {
        Origin::Start => String::new(),
        Origin::Branch { take, tick } => format!(", from take {} at {:.1} s", take + 1, seconds(tick)),
        Origin::Reload { .. } => ", with edited files".into(),
        Origin::Run { .. } => ", as recorded".into(),
    };
    let start = if let Origin::Branch { tick, .. } = take.origin { tick } else { passerby_action::NEVER };
    let solo = take.cues_at(start).find_map(|act| match act {
        Act::Input(Input::Solo { model, .. }) => Some(format!(": {}", model.as_deref().unwrap_or("the ensemble"))),
        _ => None,
    });
    format!("Take {}{}{whence}", number + 1, solo.unwrap_or_default())
}

impl Session {
    /// The plan and the people, as a replay has them.
    pub fn scene(&self) -> Value {
        let (logbook, scene) = (&self.timeline.logbook, &self.take().scene);
        let people = &logbook.setting().people;
        let plan = logbook.scene();
        let shown = passerby_viewer::Scene {
            title: plan.title.clone(),
            origin: plan.origin,
            levels: plan.levels.clone(),
            places: plan.places.clone(),
            people: people
                .iter()
                .map(|it| Person { name: it.name.clone(), role: it.role.clone(), track_bytes: 0 })
                .collect(),
            likenesses: people.iter().map(passerby_record::PersonInfo::likeness).collect(),
            ..Default::default()
        };
        let kinds = scene.kinds_of_event().map(|(name, personal)| json!({ "name": name, "personal": personal }));
        json!({
            "edition": self.scene_edition,
            "scene": shown,
            "eventKinds": kinds.collect::<Vec<_>>(),
            "ensembles": scene.ensemble_names().collect::<Vec<_>>(),
            "events": scene.event_names().collect::<Vec<_>>(),
            "objectKinds": scene.object_kind_names().collect::<Vec<_>>(),
        })
    }

    pub(super) fn account(&self) -> Value {
        json!({
            "takes": self.takes.iter().enumerate().map(title).collect::<Vec<_>>(),
            "take": self.current,
            "inputs": lines(self.take()),
            "happenings": self.timeline.logbook.scene().happenings,
            "notice": self.notice,
        })
    }
}
