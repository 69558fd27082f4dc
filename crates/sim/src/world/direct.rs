//! Giving people their directions, and keeping count of what came of them.

use std::sync::Arc;

use passerby_action::{MachineId, NEVER, Outcome, Proposal, Symbol, Tick, Value, seconds};
use passerby_source::Problem;
use serde::{Deserialize, Serialize};

use super::World;
use crate::registry::NOBODY;
use crate::scene::{Audience, Script};
use crate::{NoteKind, Scene};

/// A sight or sound that comes again from the same person within this many ticks is the same happening.
const SAME_HAPPENING: Tick = 10;
const MOST_HAPPENINGS: usize = 1024;
/// Failures of one direction that are kept by name.
const MOST_FAILURES: usize = 20;
/// An entry of a timetable that fails is tried again this often, after so many ticks.
const RETRIES: (u8, Tick) = (5, 20);

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Directing {
    /// Those given during the run, each with its tick. They are compiled again when a world is loaded.
    pub instructions: Vec<(Tick, String)>,
    /// For each order of the script.
    accounts: Vec<Account>,
    /// The latest last.
    pub happenings: Vec<Happening>,
    retries: Vec<Retry>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Happening {
    pub signal: Symbol,
    pub source: u32,
    pub began: Tick,
    last: Tick,
}

/// Someone who has failed at an entry of a timetable.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Retry {
    order: usize,
    person: u32,
    tries: u8,
    at: Tick,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Account {
    issued: bool,
    given: u32,
    done: u32,
    failed: u32,
    cancelled: u32,
    failures: Vec<(u32, Tick, String)>,
}

/// What came of one instruction. The counts are of people, and of times for one that is given again.
#[derive(Clone, Debug, Serialize)]
pub struct DirectionSummary {
    pub say: String,
    pub given: u32,
    pub done: u32,
    pub failed: u32,
    /// By "stop", or because they left.
    pub cancelled: u32,
    pub running: u32,
    /// The first few.
    pub failures: Vec<DirectionFailure>,
}

#[derive(Clone, Debug, Serialize)]
pub struct DirectionFailure {
    pub who: String,
    pub at_s: f64,
    pub why: String,
}

impl Script {
    pub(super) fn add_at(&mut self, now: Tick, text: &str, scene: &Scene) -> Result<(), Problem> {
        let order = self.add(text, Vec::new(), scene)?;
        order.at = Some(order.at.unwrap_or(0).max(now));
        Ok(())
    }
}

impl World {
    /// Gives an instruction in English. It takes effect in the next step, or at the time that it names, and is part of
    /// a saved world. One that is not understood changes nothing. "Start the fire" [triggers](Self::trigger) an event.
    pub fn instruct(&mut self, text: &str) -> Result<(), Problem> {
        if let Some(event) = self.event_meant(text) {
            return self.trigger(&event);
        }
        self.instruct_at(self.state.tick, text)
    }

    pub(super) fn instruct_at(&mut self, tick: Tick, text: &str) -> Result<(), Problem> {
        self.index.script.add_at(tick, text, &self.scene)?;
        self.state.directing.instructions.push((tick, text.to_owned()));
        Ok(())
    }

    pub(super) fn instructions(&self) -> &[(Tick, String)] {
        &self.state.directing.instructions
    }

    pub(super) fn direct(&mut self) {
        let now = self.state.tick;
        for pin in 0..self.index.script.pins.len() {
            let crate::scene::Pin { person, ref during, text, .. } = self.index.script.pins[pin];
            if if self.state.newcomers.contains(&person) {
                during.contains(&now)
            } else {
                now == during.start && self.index.row(person).is_some()
            } {
                self.note(person, NoteKind::Directed { text });
            }
        }
        if self.index.script.orders.is_empty() {
            return;
        }
        self.state.directing.accounts.resize(self.index.script.orders.len(), Account::default());
        let orders = &self.index.script.orders;
        self.state.directing.retries.retain(|retry| Some(now) < orders[retry.order].until);
        for position in 0..self.state.directing.retries.len() {
            let Retry { order, person, at, .. } = self.state.directing.retries[position];
            if at == now {
                self.give(order, person, Value::Unknown);
            }
        }
        let fresh = self.note_happenings();
        for number in 0..self.index.script.orders.len() {
            let order = &self.index.script.orders[number];
            let until = order.until.unwrap_or(NEVER);
            if now == until {
                let machine = order.machine;
                for person in self.addressed(number) {
                    self.state.agendas[person as usize].cancel(|goal| goal == machine);
                    self.wake(person);
                }
                continue;
            } else if !(order.at.unwrap_or(0)..until).contains(&now) {
                continue;
            }
            if let Some((signal, whom)) = order.trigger {
                for position in fresh..self.state.directing.happenings.len() {
                    let Happening { signal: kind, source, .. } = self.state.directing.happenings[position];
                    if kind == signal && [Value::Unknown, Value::Person(source)].contains(&whom) {
                        let others = self
                            .addressed(number)
                            .into_iter()
                            .filter(|&person| person != source || whom != Value::Unknown);
                        others.for_each(|person| self.give(number, person, Value::Person(source)));
                    }
                }
            } else if !std::mem::replace(&mut self.state.directing.accounts[number].issued, true) {
                self.addressed(number).into_iter().for_each(|person| self.give(number, person, Value::Unknown));
            } else {
                for position in 0..self.state.newcomers.len() {
                    let (person, order) = (self.state.newcomers[position], &self.index.script.orders[number]);
                    if order.audience.contains(&Audience::Person(person))
                        || (order.at.is_none() || order.until.is_some()) && self.is_among(person, &order.audience)
                    {
                        self.give(number, person, Value::Unknown);
                    }
                }
            }
        }
    }

    /// Takes note of this tick's signals, and returns where the new happenings start.
    fn note_happenings(&mut self) -> usize {
        let (now, happenings) = (self.state.tick, &mut self.state.directing.happenings);
        for signal in self
            .state
            .signals
            .iter()
            .filter(|signal| self.index.script.awaited.contains(&signal.kind) && signal.source != NOBODY)
        {
            match happenings.iter().position(|known| (known.signal, known.source) == (signal.kind, signal.source)) {
                Some(known) if now - happenings[known].last <= SAME_HAPPENING => happenings[known].last = now,
                known => {
                    let oldest = || {
                        (0..happenings.len())
                            .min_by_key(|&at| happenings[at].last)
                            .filter(|_| happenings.len() == MOST_HAPPENINGS)
                    };
                    known.or_else(oldest).into_iter().for_each(|stale| _ = happenings.remove(stale));
                    happenings.push(Happening { signal: signal.kind, source: signal.source, began: now, last: now });
                }
            }
        }
        happenings.partition_point(|happening| happening.began < now)
    }

    pub(super) fn is_among(&self, person: u32, audience: &[Audience]) -> bool {
        let role = self.state.role_of(&self.scene, person);
        audience.iter().any(|audience| audience.includes(person, role, &self.scene))
    }

    /// Those of an order's audience who are present, and those that it names who have left.
    fn addressed(&self, order: usize) -> Vec<u32> {
        let audience = &self.index.script.orders[order].audience;
        let named = audience
            .iter()
            .filter_map(|audience| if let Audience::Person(person) = *audience { Some(person) } else { None });
        let mut people: Vec<u32> = named.filter(|&person| self.state.people[person as usize].start.is_some()).collect();
        if audience.iter().any(|audience| !matches!(audience, Audience::Person(_))) {
            people.extend(
                self.state.walkers.iter().map(|walker| walker.person).filter(|&person| self.is_among(person, audience)),
            );
        }
        people.sort_unstable();
        people.dedup();
        people
    }

    fn give(&mut self, number: usize, person: u32, topic: Value) {
        let (now, scene) = (self.state.tick, Arc::clone(&self.scene));
        if self.index.row(person).is_none() && self.index.script.orders[number].until.is_some() {
            return;
        } else if self.index.row(person).is_none() {
            self.state.directing.accounts[number].given += 1;
            return self.fail(number, person, "they had already left".into());
        }
        let (Script { repertoire, orders, .. }, agenda) =
            (&mut self.index.script, &mut self.state.agendas[person as usize]);
        let order = &mut orders[number];
        if order.cancels {
            agenda.cancel(|machine| scene.library.is_direction(machine) && machine != order.machine);
        }
        order.given[..2].copy_from_slice(&[Value::Person(person), topic]);
        let proposal = Proposal {
            machine: order.machine,
            given: &order.given,
            topic,
            urgency: order.urgency,
            expires: NEVER,
            turn: order.turn,
        };
        if agenda.propose(repertoire, proposal, now) {
            let (text, is_timetabled) = (order.text, order.until.is_some());
            self.state.directing.accounts[number].given += 1;
            self.state.memories[person as usize].directed =
                !order.cancels || self.state.memories[person as usize].directed;
            self.note(person, if is_timetabled { NoteKind::Scheduled { text } } else { NoteKind::Directed { text } });
            self.wake(person);
        }
    }

    pub(super) fn end_direction(&mut self, person: u32, machine: MachineId, outcome: Outcome) {
        let Some(number) = self.index.script.order_of(machine) else { return };
        match outcome {
            Outcome::Done => self.state.directing.accounts[number].done += 1,
            Outcome::Interrupted => self.state.directing.accounts[number].cancelled += 1,
            Outcome::Failed(_) if self.will_retry(number, person) => self.state.directing.accounts[number].given -= 1,
            Outcome::Failed(reason) => self.fail(number, person, self.reason(reason).to_owned()),
        }
    }

    fn will_retry(&mut self, order: usize, person: u32) -> bool {
        let retries = &mut self.state.directing.retries;
        let tries = retries
            .extract_if(.., |retry| (retry.order, retry.person) == (order, person))
            .last()
            .map_or(0, |retry| retry.tries);
        let again = self.index.script.orders[order].until.is_some() && tries < RETRIES.0;
        retries.extend(again.then_some(Retry { order, person, tries: tries + 1, at: self.state.tick + RETRIES.1 }));
        again
    }

    fn fail(&mut self, number: usize, person: u32, why: String) {
        let account = &mut self.state.directing.accounts[number];
        account.failed += 1;
        if account.failures.len() < MOST_FAILURES {
            account.failures.push((person, self.state.tick, why));
        }
    }

    /// The scene's directions, the entries of its timetables that anyone failed at, and then those given during the run.
    pub fn directions(&self) -> Vec<DirectionSummary> {
        let summary = |(number, order): (usize, &crate::scene::Order)| {
            let Account { given, done, failed, cancelled, failures, .. } =
                self.state.directing.accounts.get(number).cloned().unwrap_or_default();
            let failure = |(person, tick, why): (u32, Tick, String)| DirectionFailure {
                who: self.scene.members()[person as usize].name.clone(),
                at_s: seconds(tick),
                why,
            };
            let (say, running) = (self.text(order.text).to_owned(), given - done - failed - cancelled);
            DirectionSummary {
                say,
                given,
                done,
                failed,
                cancelled,
                running,
                failures: failures.into_iter().map(failure).collect(),
            }
        };
        let is_listed = |(number, order): &(usize, &crate::scene::Order)| {
            order.until.is_none()
                || self.state.directing.accounts.get(*number).is_some_and(|account| account.failed > 0)
        };
        self.index.script.orders.iter().enumerate().filter(is_listed).map(summary).collect()
    }
}
