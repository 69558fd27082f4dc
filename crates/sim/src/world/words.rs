//! The journal's numbers as names and phrases.

use std::borrow::Cow;

use passerby_action::{MachineId, Reason, Symbol, Value, Verb};
use passerby_belief::Case;

use super::World;
use crate::scene::Audience;
use crate::{DecisionEntry, NoteKind};

/// A decision by name.
#[derive(Clone, Debug)]
pub struct DecisionWords<'a> {
    pub behaviour: &'a str,
    pub network: &'a str,
    pub node: &'a str,
    /// Empty if the evidence was impossible.
    pub choice: &'a str,
    pub inputs: Case,
    /// The right answer, for a reading that can be judged.
    pub truth: Option<&'a str>,
}

impl World {
    /// `entry` must be from the present [`journal`](Self::journal).
    pub fn decision(&self, entry: &DecisionEntry) -> DecisionWords<'_> {
        let networks = &self.scene.library.networks;
        let question = &networks.questions[entry.question as usize];
        let node = networks.network(question.network).node(question.asked);
        DecisionWords {
            behaviour: entry.goal.map_or(crate::avoidance::NAME, |goal| self.behaviour_name(goal)),
            network: networks.name(question.network),
            node: node.name(),
            choice: entry.choice.map_or("", |choice| &node.states()[choice]),
            truth: entry.truth.map(|truth| node.states()[truth].as_str()),
            inputs: networks.case(question, &self.journal.inputs[entry.inputs.clone()]),
        }
    }

    /// What a question asks, in the words of its network.
    pub fn question_title(&self, question: u32) -> &str {
        let networks = &self.scene.library.networks;
        let question = &networks.questions[question as usize];
        let node = networks.network(question.network).node(question.asked);
        node.title()
    }

    pub fn text(&self, symbol: Symbol) -> &str {
        self.index.script.symbols.text(symbol)
    }

    /// A role's `goal`, or else its name; for a direction, its words.
    pub fn goal_name(&self, role: MachineId) -> &str {
        match self.index.script.order_of(role) {
            Some(order) => self.text(self.index.script.orders[order].text),
            None => self.scene.library.role_of(role).map_or("", |role| &role.goal),
        }
    }

    pub fn behaviour_name(&self, role: MachineId) -> &str {
        self.scene.library.behaviour_name(role)
    }

    pub fn verb_name(&self, verb: Verb) -> &str {
        match verb {
            Verb::Action(machine) => &self.scene.library.repertoire.machine(machine).name,
            Verb::Primitive(primitive) => {
                self.scene.library.registry.primitive_names().nth(primitive as usize).unwrap_or_default()
            }
        }
    }

    pub fn reason(&self, reason: Reason) -> &str {
        match reason {
            Reason::Fixed(text) => text,
            Reason::Authored(symbol) => self.text(symbol),
        }
    }

    /// The name of a person, a place, an object or an event, or a spot's coordinates; empty for anything else.
    pub fn target_name(&self, target: Value) -> Cow<'_, str> {
        match target {
            Value::Person(person) => Cow::from(&self.scene.members()[person as usize].name),
            Value::Place(place) => Cow::from(&self.scene.places()[place as usize].name),
            Value::Object(object) => self.object_name(object),
            Value::Event(event) => self.event_name(event).into(),
            Value::Spot { surface, x, y } => {
                let [x, y] = self.scene.ground.surface(surface).to_plan([x, y].into());
                format!("the spot at {x:.1}, {y:.1}").into()
            }
            _ => "".into(),
        }
    }

    /// Whether a note belongs on a run's timeline.
    pub fn is_notable(&self, note: NoteKind) -> bool {
        match note {
            NoteKind::EventStarted { .. }
            | NoteKind::EventChanged { .. }
            | NoteKind::EventEnded { .. }
            | NoteKind::Happened { .. }
            | NoteKind::Stuck { .. } => true,
            NoteKind::Directed { text } => self.index.script.orders.iter().any(|order| {
                order.text == text && order.audience.iter().all(|audience| matches!(audience, Audience::Person(_)))
            }),
            NoteKind::GaveUp { goal, .. } => self.scene.library.is_direction(goal),
            NoteKind::Said { kind: word, .. } | NoteKind::Doing { activity: word, .. } => {
                self.scene.library.notable.contains(&word)
            }
            _ => false,
        }
    }
}
