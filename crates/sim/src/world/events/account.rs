//! What a world tells about its events.

use passerby_action::seconds;
use serde::Serialize;

use super::Event;
use crate::{Change, Location, NoteEntry, NoteKind, World};

/// Metres within which the nearest person to an event is first sought.
const NEAR: f32 = 15.0;

#[derive(Clone, Debug, Default, Serialize)]
pub struct EventSummary {
    pub name: String,
    pub kind: String,
    /// `None` for one that befalls a place and, as are the rest, if it has not happened.
    pub person: Option<String>,
    #[serde(rename = "where")]
    pub place: Option<Location>,
    pub started_s: Option<f64>,
    pub ended_s: Option<f64>,
    pub marks: Vec<String>,
    pub stages: Vec<StageSummary>,
    /// How often someone has taken it up.
    pub responses: u32,
    /// The event that it is part of.
    pub parent: Option<String>,
}

#[derive(Clone, Debug, Serialize)]
pub struct StageSummary {
    pub name: String,
    pub from_s: f64,
}

/// An event as it is now, in the plan's own metres.
#[derive(Clone, Debug, Serialize)]
pub struct EventState<'a> {
    pub name: String,
    pub kind: &'a str,
    /// Its type, such as `emergency`.
    pub category: Option<&'a str>,
    pub person: Option<u32>,
    pub level: u16,
    pub position: [f64; 2],
    /// The smallest place that holds it.
    pub location: Option<&'a str>,
    pub started: f64,
    pub ended: Option<f64>,
    pub stage: Option<&'a str>,
    pub emergency_level: f32,
    /// Its influence region: metres, and message boards.
    pub radius: f32,
    pub boards: Vec<&'a str>,
    /// Metres round it that nobody walks into.
    pub closes: f32,
    pub participants: &'a [u32],
    pub responses: Vec<&'a str>,
}

impl World {
    /// Every event that has started, in order.
    pub fn events(&self) -> impl ExactSizeIterator<Item = EventState<'_>> {
        (0..self.state.events.len() as u32).map(|number| self.event(number))
    }

    pub fn event(&self, number: u32) -> EventState<'_> {
        let (scene, event) = (&*self.scene, &self.state.events[number as usize]);
        let (kind, (level, [x, y, _])) = (event.kind(scene), self.locate(event.spot));
        EventState {
            name: self.event_name(number),
            kind: self.text(kind.name),
            category: kind.category.map(|category| self.text(category)),
            person: event.person,
            level,
            position: [x, y],
            location: scene.ground.place_at(event.spot).map(|place| scene.places()[place as usize].name.as_str()),
            started: seconds(event.started),
            ended: event.ended.map(seconds),
            stage: event.stage(scene).map(|stage| self.text(stage.name)),
            emergency_level: event.level,
            radius: event.radius,
            boards: event.boards.iter().map(|&board| self.board_name(board)).collect(),
            closes: event.closed.map_or(0.0, |closed| closed.1),
            participants: &event.participants,
            responses: kind.responses.iter().map(|response| self.text(response.0)).collect(),
        }
    }

    /// The scene's name for it, or else its kind.
    pub fn event_name(&self, number: u32) -> String {
        let event = &self.state.events[number as usize];
        event
            .scheduled
            .map_or(self.text(event.kind(&self.scene).name), |scheduled| &self.scene.events[scheduled as usize].name)
            .to_owned()
    }

    pub fn board_name(&self, board: u32) -> &str {
        self.text(self.scene.boards[board as usize].name)
    }

    /// The event that someone is taking part in, and the name of their response.
    pub fn response(&self, person: u32) -> Option<(u32, &str)> {
        let attending = self.state.memories[person as usize].attending?;
        Some((attending.event, &self.scene.library.repertoire.machine(attending.response).name))
    }

    /// A note belongs to someone, so that of an event that befalls a place goes to whoever is nearest.
    pub(super) fn note_event(&mut self, number: u32, change: Change) {
        if !self.options.journal {
            return;
        }
        let Event { person, spot, .. } = self.state.events[number as usize];
        let kind = self.state.events[number as usize].kind(&self.scene).name;
        self.journal.events.push(number);
        match (person, change) {
            (Some(person), Change::Began) => self.note(person, NoteKind::EventStarted { kind }),
            (Some(person), Change::Became(state)) => self.note(person, NoteKind::EventChanged { kind, state }),
            (Some(person), Change::Ended) => self.note(person, NoteKind::EventEnded { kind }),
            (None, _) => {
                let away = |walker: &&crate::world::Walker| {
                    (walker.surface != spot.surface, walker.motion.at.distance(spot.at).to_bits(), walker.person)
                };
                let near = self.index.within(&self.state, spot, NEAR).map(|(_, walker)| walker).min_by_key(away);
                let nearest = near.or_else(|| self.state.walkers.iter().min_by_key(away)).map(|walker| walker.person);
                let (tick, kind) = (self.state.tick, NoteKind::Happened { event: number, change });
                self.journal.notes.extend(nearest.map(|person| NoteEntry { tick, person, spot, kind }));
            }
        }
    }

    /// The scene's events in its order, each as often as it has happened, and then those that others have started.
    pub(in crate::world) fn event_summaries(&self) -> Vec<EventSummary> {
        let (scene, events) = (&*self.scene, &self.state.events);
        let summary = |(event, number): (&Event, u32)| {
            let stage = |&(state, tick): &(u16, u32)| {
                let stage = event.kind(scene).stages[usize::from(state)].as_ref()?;
                Some(StageSummary { name: self.text(stage.name).to_owned(), from_s: seconds(tick) })
            };
            let summary = EventSummary {
                name: self.event_name(number),
                kind: self.text(event.kind(scene).name).to_owned(),
                person: event.person.map(|person| scene.members()[person as usize].name.clone()),
                place: Some(self.location(event.origin)),
                started_s: Some(seconds(event.started)),
                ended_s: event.ended.map(seconds),
                marks: event.marks.iter().map(|&mark| self.text(mark).to_owned()).collect(),
                stages: event.stages.iter().filter_map(stage).collect(),
                responses: event.taken_up,
                parent: event.parent.map(|parent| self.event_name(parent)),
            };
            (event.scheduled.unwrap_or(u32::MAX), summary)
        };
        let mut has_happened = vec![false; scene.events.len()];
        events.iter().filter_map(|event| event.scheduled).for_each(|scheduled| has_happened[scheduled as usize] = true);
        let to_come = scene.events.iter().zip(0..).filter(|&(_, number)| !has_happened[number as usize]).map(
            |(event, number)| {
                let kind = self.text(scene.library.events[event.kind].name).to_owned();
                (number, EventSummary { name: event.name.clone(), kind, ..EventSummary::default() })
            },
        );
        let mut all: Vec<_> = events.iter().zip(0..).map(summary).chain(to_come).collect();
        all.sort_by_key(|event| event.0);
        all.into_iter().map(|event| event.1).collect()
    }
}
