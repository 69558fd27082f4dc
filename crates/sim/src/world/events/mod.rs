//! Events: each evolves as a machine of its own, and posts what it is now to those whom it concerns.

mod account;
mod attention;
mod beginning;
mod boards;
mod census;

use std::sync::Arc;

use passerby_action::expression::Registers;
use passerby_action::{Agenda, Symbol, Tick, Value};
use passerby_space::Spot;
use serde::{Deserialize, Serialize};

pub use self::account::{EventState, EventSummary, StageSummary};
pub(crate) use self::attention::{Attending, Missed};
pub(crate) use self::beginning::{Awaited, Site};
pub(crate) use self::boards::Posts;
pub(crate) use self::census::Census;
use super::decide::Thinker;
use super::{Slot, World};
use crate::library::{EventKind, Stage};
use crate::registry::NOBODY;
use crate::{Change, Scene, View};

/// Metres by which closed ground must move or grow before routes are made again.
const NOTICEABLE: f32 = 0.25;
/// The rise in its level at which an event is announced again.
const WORTH_A_REMINDER: f32 = 0.05;
/// The most metres that an event reaches, and that it closes.
const FARTHEST: (f32, f32) = (1000.0, 100.0);

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Event {
    /// Positions among the library's events, and the scene's.
    pub kind: u32,
    pub scheduled: Option<u32>,
    pub parent: Option<u32>,
    pub person: Option<u32>,
    pub object: Option<u32>,
    pub spot: Spot,
    /// Where it started. `spot` goes along with a person or an object.
    origin: Spot,
    pub started: Tick,
    pub ended: Option<Tick>,
    pub agenda: Agenda,
    pub wake: Tick,
    /// What it is doing, in words.
    pub state: Option<Symbol>,
    pub marks: Vec<Symbol>,
    /// How often each mark has been made in this stage.
    pub counts: Vec<(Symbol, u32)>,
    /// Laid out when the first is asked for.
    pub slots: Option<Vec<Slot>>,
    /// Each as the position of its state, with when it began. The last is the present one.
    pub stages: Vec<(u16, Tick)>,
    pub level: f32,
    announced_level: f32,
    pub radius: f32,
    pub closed: Option<(Spot, f32)>,
    pub boards: Vec<u32>,
    /// Those within its radius whom it concerns, in order.
    nearby: Vec<u32>,
    pub participants: Vec<u32>,
    /// How often someone has taken it up.
    taken_up: u32,
    news: News,
}

/// What its subscribers have yet to hear.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd, Serialize, Deserialize)]
enum News {
    #[default]
    None,
    /// It has room again, or has grown more urgent.
    Reminder,
    NewStage,
}

impl Event {
    pub fn kind<'a>(&self, scene: &'a Scene) -> &'a EventKind {
        &scene.library.events[self.kind as usize]
    }

    /// `None` before its first, and once it is over.
    pub fn stage<'a>(&self, scene: &'a Scene) -> Option<&'a Stage> {
        let &(state, _) = self.stages.last().filter(|_| self.ended.is_none())?;
        self.kind(scene).stages[usize::from(state)].as_ref()
    }

    fn announce(&mut self, news: News) {
        if news > self.news {
            self.news = news;
        }
    }

    pub fn mark(&mut self, mark: Symbol, now: Tick) {
        if !self.marks.contains(&mark) {
            self.marks.push(mark);
        }
        match self.counts.iter_mut().find(|count| count.0 == mark) {
            Some(count) => count.1 = count.1.saturating_add(1),
            None => self.counts.push((mark, 1)),
        }
        self.wake = self.wake.min(now + 1);
    }
}

impl World {
    pub(super) fn evolve_events(&mut self) {
        let (scene, now) = (Arc::clone(&self.scene), self.state.tick);
        self.start_awaited();
        for &number in &self.state.live {
            let person = self.state.events[number as usize].person;
            let spot = person.and_then(|person| self.index.walker(&self.state, person)).map(|walker| walker.spot());
            let event = &mut self.state.events[number as usize];
            event.spot = spot.unwrap_or(event.spot);
            if event.wake <= now {
                let agenda = std::mem::take(&mut event.agenda);
                self.deciding.thinkers.push(Thinker::new(person.unwrap_or(NOBODY), number as usize, agenda, &scene));
            }
        }
        let mut registers = Registers::default();
        self.think(|world, thinker| {
            let (number, activity) = (thinker.owner as u32, thinker.activity.map(|(state, _)| state));
            let event = &mut world.state.events[thinker.owner];
            let before = std::mem::replace(&mut event.state, activity);
            (event.agenda, event.wake) =
                (thinker.agenda, thinker.wake.min(now.saturating_add(event.kind(&scene).update_every)));
            if event.agenda.is_empty() {
                return world.end_event(number);
            }
            if let Some(state) = activity.filter(|_| before != activity && event.started != now) {
                world.note_event(number, Change::Became(state));
            }
            world.update_message(number, &mut registers);
        });
        self.state.live.retain(|&number| self.state.events[number as usize].ended.is_none());
    }

    /// Takes up the stage of the state that its machine is in, if that has one, and works out the stage's numbers.
    fn update_message(&mut self, number: u32, registers: &mut Registers) {
        let (scene, now) = (Arc::clone(&self.scene), self.state.tick);
        let event = &mut self.state.events[number as usize];
        let state = event.agenda.first_state().filter(|&state| event.kind(&scene).stages[usize::from(state)].is_some());
        if let Some(state) = state.filter(|&state| event.stages.last().is_none_or(|last| last.0 != state)) {
            event.stages.push((state, now));
            event.counts.clear();
            event.announce(News::NewStage);
        }
        let Some(stage) = event.stage(&scene) else { return };
        let (person, given) = (event.person, [event.person.map(Value::Person).into(), Value::Event(number)]);
        let view = View::new(&scene, &self.state, &self.index, person.unwrap_or(NOBODY), 0);
        let [level, radius, closes] = stage
            .numbers
            .each_ref()
            .map(|number| view.value(number, &given, registers).number().unwrap_or(0.0).clamp(0.0, 1e6) as f32);

        let event = &mut self.state.events[number as usize];
        let closed = (closes > 0.0).then_some((event.spot, closes.min(FARTHEST.1)));
        let is_alike = match (event.closed, closed) {
            (Some((old, was)), Some((new, is))) => {
                old.surface == new.surface && old.at.distance(new.at) + (was - is).abs() < NOTICEABLE
            }
            (old, new) => old.is_some() == new.is_some(),
        };
        if !is_alike {
            (event.closed, self.state.doors_moved) = (closed, true);
        }
        if level >= event.announced_level + WORTH_A_REMINDER {
            event.announce(News::Reminder);
        }
        if event.news != News::None || level < event.announced_level {
            event.announced_level = level;
        }
        let (is_new, old_level) = (event.news == News::NewStage, std::mem::replace(&mut event.level, level));
        event.radius = radius.min(FARTHEST.0);
        if is_new || !is_alike {
            self.journal.events.extend(self.options.journal.then_some(number));
        }
        if is_new {
            let boards = scene.boards_for(&stage.boards, event.spot);
            self.post(number, boards);
        }
        if is_new || level != old_level {
            self.update_participants(number, is_new);
        }
    }

    fn end_event(&mut self, number: u32) {
        let (event, now) = (&mut self.state.events[number as usize], self.state.tick);
        (event.ended, event.slots, event.nearby) = (Some(now), Some(Vec::new()), Vec::new());
        self.state.doors_moved |= event.closed.take().is_some();
        self.post(number, Vec::new());
        self.note_event(number, Change::Ended);
        self.dismiss_participants(number);
        self.await_again(number);
    }
}
