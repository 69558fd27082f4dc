//! Bringing messages to subscribers. A board looks for them once a second, and only while it holds a message, so an
//! event costs nothing for those whom it does not concern.

use std::sync::Arc;

use passerby_action::{Symbol, Tick};
use passerby_space::{Spot, Vec2};
use serde::{Deserialize, Serialize};

use super::News;
use super::attention::Call;
use crate::World;

use crate::scene::Board;

/// Ticks between looks at who subscribes, and at who has come within an event's radius.
const ROLL_CALL: Tick = 10;

/// What one of the scene's boards holds now.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Posts {
    events: Vec<u32>,
    /// In order. `None` while it holds no message.
    subscribers: Option<Vec<u32>>,
    /// All that any of them is primed as, and perhaps more.
    pub primings: Vec<Option<Symbol>>,
    any_on_call: bool,
}

/// What it takes to tell whether an event concerns someone.
#[derive(Clone, Copy)]
struct Entry {
    person: u32,
    at: Vec2,
    primed: Option<Symbol>,
    on_call: bool,
}

impl World {
    fn entry(&self, row: usize) -> Entry {
        let walker = &self.state.walkers[row];
        let record = &self.state.people[walker.person as usize];
        Entry { person: walker.person, at: walker.motion.at, primed: record.primed, on_call: record.on_call }
    }

    /// Takes an event off its boards, and puts it on these.
    pub(super) fn post(&mut self, number: u32, boards: Vec<u32>) {
        for board in std::mem::take(&mut self.state.events[number as usize].boards) {
            self.state.posts[board as usize].events.retain(|&posted| posted != number);
        }
        boards.iter().for_each(|&board| self.state.posts[board as usize].events.push(number));
        self.state.events[number as usize].boards = boards;
    }

    pub(in crate::world) fn deliver_messages(&mut self) {
        let (scene, now) = (Arc::clone(&self.scene), self.state.tick);
        self.prime_by_places();
        for (board, number) in scene.boards.iter().zip(0..) {
            let posts = &mut self.state.posts[number as usize];
            if posts.events.is_empty() {
                *posts = Posts::default();
            } else if posts.subscribers.is_none() || (now + number).is_multiple_of(ROLL_CALL) {
                self.call_the_roll(board, number);
            }
        }
        // Every radius is searched in the same tick, so that all can share one compact list of people.
        let mut roster = Vec::new();
        for position in 0..self.state.live.len() {
            let number = self.state.live[position];
            let event = &self.state.events[number as usize];
            let is_searched = event.radius > 0.0 && now.is_multiple_of(ROLL_CALL);
            if is_searched && roster.is_empty() {
                roster.extend((0..self.state.walkers.len()).map(|row| self.entry(row)));
            }
            if is_searched || event.news != News::None {
                self.push_message(number, &roster);
            }
        }
        self.check_for_missed();
    }

    pub(super) fn subscribes(&self, person: u32, spot: Spot, board: &Board) -> bool {
        board.covers(&self.scene.ground, spot)
            || !board.subscribers.is_empty() && self.is_among(person, &board.subscribers)
    }

    /// Those who have just subscribed read all that the board holds.
    fn call_the_roll(&mut self, board: &Board, number: u32) {
        let subscribing =
            self.state.walkers.iter().filter(|walker| self.subscribes(walker.person, walker.spot(), board));
        let mut subscribers: Vec<u32> = subscribing.map(|walker| walker.person).collect();
        subscribers.sort_unstable();
        let (mut primings, mut any_on_call) = (Vec::new(), false);
        for record in subscribers.iter().map(|&person| &self.state.people[person as usize]) {
            primings.extend((!primings.contains(&record.primed)).then_some(record.primed));
            any_on_call |= record.on_call;
        }
        let posts = &mut self.state.posts[number as usize];
        let new = posts.subscribers.as_ref().map_or(Vec::new(), |known| newcomers(&subscribers, known));
        (posts.subscribers, posts.primings, posts.any_on_call) = (Some(subscribers), primings, any_on_call);
        for position in 0..if new.is_empty() { 0 } else { posts.events.len() } {
            let event = self.state.posts[number as usize].events[position];
            if self.state.events[event as usize].news == News::None && self.may_concern(event, number) {
                new.iter().for_each(|&person| self.call(Call { person, event, board: Some(number), is_news: true }));
            }
        }
    }

    /// Whether the event has a response for any of a board's subscribers, or may prime one for it.
    fn may_concern(&self, event: u32, board: u32) -> bool {
        let (posts, stage) = (&self.state.posts[board as usize], self.state.events[event as usize].stage(&self.scene));
        stage
            .is_some_and(|stage| posts.any_on_call || posts.primings.iter().any(|&primed| stage.cell(primed).is_some()))
    }

    /// Tells those who have come within its radius and, if it has news, all its subscribers. The nearest hear first.
    /// `roster` is empty, or has an entry for each row.
    fn push_message(&mut self, number: u32, roster: &[Entry]) {
        let scene = Arc::clone(&self.scene);
        let news = std::mem::take(&mut self.state.events[number as usize].news);
        let event = &self.state.events[number as usize];
        let Some(stage) = event.stage(&scene).filter(|stage| stage.concerns_anyone()) else { return };
        // Neighbours are mostly primed alike.
        let mut last = (None, stage.cell(None).is_some());
        let mut is_concerned = |primed: Option<Symbol>, on_call: bool| {
            if last.0 != primed {
                last = (primed, stage.cell(primed).is_some());
            }
            last.1 || on_call
        };
        let mut nearby = Vec::new();
        for row in self.index.grid.rows_near(event.spot, event.radius).filter(|_| event.radius > 0.0).flatten() {
            let entry = roster.get(row).copied().unwrap_or_else(|| self.entry(row));
            if is_concerned(entry.primed, entry.on_call)
                && entry.at.distance_squared(event.spot.at) <= event.radius * event.radius
            {
                nearby.push(entry.person);
            }
        }
        nearby.sort_unstable();
        let fresh = newcomers(&nearby, if news == News::None { &event.nearby } else { &[] });

        let mut calls: Vec<(u32, Option<u32>)> = Vec::new();
        for &board in event.boards.iter().filter(|&&board| news != News::None && self.may_concern(number, board)) {
            for &person in self.state.posts[board as usize].subscribers.iter().flatten() {
                let record = &self.state.people[person as usize];
                calls.extend(is_concerned(record.primed, record.on_call).then_some((person, Some(board))));
            }
        }
        calls.extend(fresh.into_iter().map(|person| (person, None)));
        calls.sort_by_cached_key(|&(person, _)| {
            let spot = self.index.walker(&self.state, person).map(|walker| walker.spot());
            (spot.map(|spot| (spot.surface != event.spot.surface, spot.at.distance(event.spot.at).to_bits())), person)
        });
        self.state.events[number as usize].nearby = nearby;
        for ways in calls.chunk_by(|a, b| a.0 == b.0) {
            let (person, board) =
                ways.iter().copied().find(|&(_, board)| self.has_room_for_one(number, board)).unwrap_or(ways[0]);
            self.call(Call { person, event: number, board, is_news: news != News::Reminder });
        }
    }
}

/// Both lists are in order.
fn newcomers(now: &[u32], before: &[u32]) -> Vec<u32> {
    let mut before = before.iter().peekable();
    let is_new = |person: &u32| {
        while before.next_if(|known| *known < person).is_some() {}
        before.peek() != Some(&person)
    };
    now.iter().copied().filter(is_new).collect()
}
