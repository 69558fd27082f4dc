//! Taking an event up, or not: one comparison of emergency levels, and one cell of its table.

use std::collections::BTreeMap;
use std::sync::Arc;

use passerby_action::{MachineId, NEVER, Outcome, Proposal, Symbol, Tick, Turn, Value};
use serde::{Deserialize, Serialize};

use super::News;
use crate::library::Cell;
use crate::random::{Random, hash};
use crate::{NoteKind, Unheeded, World};

/// Someone whose most urgent action is below this is idle or bored.
const BORED: f32 = 0.25;
/// Ticks between looks at who is bored, and after which anyone checks their boards.
const GLANCE: Tick = 10;
const CHECK_EVERY: Tick = 300;
/// Ticks before someone asks for another response to the same event: when they have made one, and when they failed to.
const AFTER_DONE: Tick = 10;
const AFTER_FAILED: Tick = 100;

/// The one event that someone is taking part in.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Attending {
    pub event: u32,
    pub response: MachineId,
    /// The board that sent them; `None` if they were within its radius.
    board: Option<u32>,
}

/// Someone whose boards may hold something for them.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Missed {
    /// When they check, however busy they are.
    due: Tick,
    /// An event that they leave alone until then.
    resting_from: Option<u32>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Call {
    pub person: u32,
    pub event: u32,
    pub board: Option<u32>,
    /// Whether leaving it unheeded is worth a note.
    pub is_news: bool,
}

impl World {
    pub(super) fn has_room_for_one(&self, event: u32, board: Option<u32>) -> bool {
        let event = &self.state.events[event as usize];
        let capacity = board.map_or(usize::MAX, |board| self.scene.boards[board as usize].capacity);
        let is_sent = |&&person: &&u32| {
            self.state.memories[person as usize].attending.is_some_and(|attending| attending.board == board)
        };
        event.stage(&self.scene).is_some_and(|stage| event.participants.len() < stage.capacity)
            && (event.participants.len() < capacity || event.participants.iter().filter(is_sent).count() < capacity)
    }

    /// Tells one person of one event.
    pub(super) fn call(&mut self, Call { person, event: number, board, is_news }: Call) {
        let (scene, now) = (Arc::clone(&self.scene), self.state.tick);
        let (event, attending) = (&self.state.events[number as usize], self.state.memories[person as usize].attending);
        let rests = self
            .state
            .missed
            .get(&person)
            .is_some_and(|missed| missed.resting_from == Some(number) && now < missed.due);
        let Some(stage) = event.stage(&scene).filter(|_| self.index.row(person).is_some()) else { return };
        if attending.is_some_and(|attending| attending.event == number)
            || event.person == Some(person)
            || self.state.people[person as usize].driven
            || rests && !is_news
        {
            return;
        }
        let level = event.level;
        event.kind(&scene).category.into_iter().for_each(|category| self.prime_by_event(person, category));
        let primed = self.state.people[person as usize].primed;
        let Some(cell) = stage.cell(primed).filter(|cell| self.can_respond(person, cell)) else { return };

        let (busy, with) = self.state.agendas[person as usize]
            .most_urgent_action()
            .map_or((0.0, None), |(urgency, goal)| (urgency, Some(goal)));
        let why = match with {
            _ if !self.has_room_for_one(number, board) => Unheeded::Full,
            Some(goal) if busy >= level => {
                self.state.missed.entry(person).or_insert(Missed { due: now + CHECK_EVERY, resting_from: None });
                Unheeded::Busy { goal, urgency: busy }
            }
            _ => match self.draw(person, number, cell) {
                None => Unheeded::Chance,
                Some(response) => {
                    self.drop_out(person, Outcome::Interrupted);
                    self.state.memories[person as usize].attending = Some(Attending { event: number, response, board });
                    let event = &mut self.state.events[number as usize];
                    event.participants.push(person);
                    event.taken_up += 1;
                    self.note(person, NoteKind::TookUp { event: number, board, level, busy, primed, response });
                    return self.start_response(person, response);
                }
            },
        };
        if is_news {
            self.note(person, NoteKind::Unheeded { event: number, board, level, why });
        }
    }

    fn can_respond(&self, person: u32, cell: &Cell) -> bool {
        let behaviours = &self.scene.cast.crowds[self.scene.members()[person as usize].crowd].behaviours;
        cell.iter()
            .filter_map(|choice| choice.0)
            .any(|role| behaviours[self.scene.library.roles[role as usize].behaviour])
    }

    /// It is the same for as long as the stage lasts if there is a chance of doing nothing, or asking again would
    /// make everyone respond in the end.
    fn draw(&self, person: u32, number: u32, cell: &Cell) -> Option<MachineId> {
        let began = self.state.events[number as usize].stages.last().map_or(0, |stage| stage.1);
        let tick = if cell.iter().any(|choice| choice.0.is_none()) { began } else { self.state.tick };
        let mut random = Random::new(
            self.state.seed,
            self.scene.members()[person as usize].key,
            tick,
            const { hash("response") } ^ u64::from(number),
        );
        let role = cell[random.weighted(cell.iter().map(|choice| choice.1))].0?;
        Some(self.scene.library.roles[role as usize].machine)
    }

    /// For someone who attends to an event. Any other response to it is given up.
    fn start_response(&mut self, person: u32, response: MachineId) {
        let Some(attending) = &mut self.state.memories[person as usize].attending else { return };
        let (before, topic) = (std::mem::replace(&mut attending.response, response), Value::Event(attending.event));
        let (urgency, agenda) =
            (self.state.events[attending.event as usize].level, &mut self.state.agendas[person as usize]);
        agenda.cancel_about(before, topic);
        let given = &[Value::Person(person), topic];
        agenda.propose(
            &self.scene.library.repertoire,
            Proposal { machine: response, given, topic, urgency, expires: NEVER, turn: Turn::Incumbent },
            self.state.tick,
        );
        self.wake(person);
    }

    /// Has a participant go over to another of the event's responses. Any other name has them drop out.
    pub(in crate::world) fn change_response(&mut self, person: u32, number: u32, name: Symbol) {
        if self.state.memories[person as usize].attending.is_some_and(|attending| attending.event == number) {
            match self.state.events[number as usize].kind(&self.scene).response(name) {
                Some(role) => {
                    let response = self.scene.library.roles[role as usize].machine;
                    self.note(person, NoteKind::TurnedTo { event: number, response });
                    self.start_response(person, response);
                }
                None => self.drop_out(person, Outcome::Failed(passerby_action::Reason::Fixed(""))),
            }
        }
    }

    /// For a goal that has ended, and may have been their response.
    pub(in crate::world) fn end_response(&mut self, person: u32, goal: MachineId, topic: Value, outcome: Outcome) {
        let attending = self.state.memories[person as usize].attending;
        if outcome != Outcome::Interrupted
            && attending.is_some_and(|attending| (attending.response, Value::Event(attending.event)) == (goal, topic))
        {
            self.drop_out(person, outcome);
        }
    }

    /// Ends someone's part in their event, which reopens its message if that was full.
    pub(in crate::world) fn drop_out(&mut self, person: u32, outcome: Outcome) {
        let Some(Attending { event: number, response, board }) = self.state.memories[person as usize].attending else {
            return;
        };
        let was_full = !self.has_room_for_one(number, board);
        self.state.memories[person as usize].attending = None;
        self.state.agendas[person as usize].cancel_about(response, Value::Event(number));
        self.wake(person);
        let event = &mut self.state.events[number as usize];
        event.participants.retain(|&other| other != person);
        if was_full {
            event.announce(News::Reminder);
        }
        let pause = if matches!(outcome, Outcome::Failed(_)) { AFTER_FAILED } else { AFTER_DONE };
        self.state.missed.insert(person, Missed { due: self.state.tick + pause, resting_from: Some(number) });
    }

    /// In a new stage, each goes on with their response if their cell still has it, and otherwise takes the new one.
    pub(super) fn update_participants(&mut self, number: u32, is_new_stage: bool) {
        let scene = Arc::clone(&self.scene);
        let event = &self.state.events[number as usize];
        let (Some(stage), level) = (event.stage(&scene), event.level) else { return };
        for (position, person) in event.participants.clone().into_iter().enumerate() {
            let Some(Attending { response: old, board, .. }) = self.state.memories[person as usize].attending else {
                continue;
            };
            self.state.agendas[person as usize].set_urgency(old, Value::Event(number), level);
            self.wake(person);
            if !is_new_stage {
                continue;
            }
            let primed = self.state.people[person as usize].primed;
            let cell = stage.cell(primed).filter(|_| position < stage.capacity);
            let is_kept = cell.is_some_and(|cell| {
                cell.iter().any(|choice| choice.0.map(|role| scene.library.roles[role as usize].machine) == Some(old))
            });
            let response = if is_kept { Some(old) } else { cell.and_then(|cell| self.draw(person, number, cell)) };
            self.note(person, NoteKind::Updated { event: number, board, level, primed, response });
            match response {
                _ if is_kept => {}
                Some(response) => self.start_response(person, response),
                None => self.drop_out(person, Outcome::Done),
            }
        }
    }

    /// The closing notice.
    pub(super) fn dismiss_participants(&mut self, number: u32) {
        for person in std::mem::take(&mut self.state.events[number as usize].participants) {
            let board = self.state.memories[person as usize].attending.and_then(|attending| attending.board);
            self.note(person, NoteKind::Dismissed { event: number, board });
            self.drop_out(person, Outcome::Done);
        }
    }

    /// Has someone check their boards within a second, as when they have been primed anew.
    pub(in crate::world) fn prompt_to_check(&mut self, person: u32) {
        if !self.state.live.is_empty() {
            self.state.missed.entry(person).or_default();
        }
    }

    /// Those who passed something over, or have finished, check their boards once they are bored or it is time.
    pub(super) fn check_for_missed(&mut self) {
        let now = self.state.tick;
        if !now.is_multiple_of(GLANCE) {
            return;
        }
        let is_bored = |person: u32| {
            self.state.agendas[person as usize].most_urgent_action().is_none_or(|(urgency, _)| urgency < BORED)
        };
        let checking = self
            .state
            .missed
            .iter()
            .filter(|&(&person, missed)| now >= missed.due || missed.resting_from.is_none() && is_bored(person));
        // Many who are primed alike may check at once, and most events concern none of them.
        let mut concerning = BTreeMap::<Option<Symbol>, Vec<u32>>::new();
        for person in checking.map(|(&person, _)| person).collect::<Vec<_>>() {
            self.state.missed.remove(&person);
            let primed = self.state.people[person as usize].primed;
            let concerns = |&number: &u32| {
                self.state.events[number as usize].stage(&self.scene).is_some_and(|stage| stage.cell(primed).is_some())
            };
            let events =
                concerning.entry(primed).or_insert_with(|| self.state.live.iter().copied().filter(concerns).collect());
            self.check_boards(person, events);
        }
    }

    /// The most urgent event first.
    fn check_boards(&mut self, person: u32, events: &[u32]) {
        let Some(spot) = self.index.walker(&self.state, person).map(|walker| walker.spot()) else { return };
        let call = |&number: &u32| {
            let event = &self.state.events[number as usize];

            let is_near = event.radius > 0.0
                && event.spot.surface == spot.surface
                && event.spot.at.distance(spot.at) <= event.radius;
            let boards = event
                .boards
                .iter()
                .copied()
                .filter(|&board| self.subscribes(person, spot, &self.scene.boards[board as usize]));
            let board =
                boards.map(Some).chain(is_near.then_some(None)).find(|&board| self.has_room_for_one(number, board))?;
            Some(Call { person, event: number, board, is_news: false })
        };
        let mut calls: Vec<Call> = events.iter().filter_map(call).collect();
        calls.sort_by(|a, b| {
            self.state.events[b.event as usize].level.total_cmp(&self.state.events[a.event as usize].level)
        });
        calls.into_iter().for_each(|call| self.call(call));
    }
}
