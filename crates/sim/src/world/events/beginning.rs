//! Starting events: by the clock, a condition, another event or a command.

use std::sync::Arc;

use passerby_action::expression::Registers;
use passerby_action::{NEVER, Proposal, Tick, Turn, Value};
use passerby_source::Problem;
use passerby_space::Spot;
use serde::{Deserialize, Serialize};

use super::Event;
use crate::library::Befalls;
use crate::random::{Random, hash};
use crate::registry::NOBODY;
use crate::scene::{After, Scheduled, find};
use crate::{Change, View, World};

/// Ticks between tests of whether an event that is due can start.
const RETRY: u32 = 5;
/// Events that start each other stop here: in a run, and at one time beyond the scene's own. A tick slows with each that is live.
const MOST_EVENTS: usize = 1_000_000;
const MOST_LIVE: usize = 2000;

/// One of the scene's events that has yet to start, or may start again.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Awaited {
    number: u32,
    from: Tick,
    commanded: bool,
}

/// Where an event is, and whom or what it befalls.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Site {
    pub spot: Spot,
    pub person: Option<u32>,
    pub object: Option<u32>,
}

impl Awaited {
    pub fn all_of(scene: &crate::Scene) -> Vec<Self> {
        scene.events.iter().zip(0..).map(|(event, number)| Self { number, from: event.at, commanded: false }).collect()
    }
}

impl World {
    /// Starts one of the scene's events in the next step, whatever it was waiting for, even if it has been before.
    pub fn trigger(&mut self, name: &str) -> Result<(), Problem> {
        let number = find(name, "event", self.scene.events.iter().map(|event| event.name.as_str()))? as u32;
        if self.state.live.iter().any(|&live| self.state.events[live as usize].scheduled == Some(number)) {
            return Err(Problem::new(format!("`{name}` is already under way")));
        }
        self.state.awaited.retain(|awaited| awaited.number != number);
        self.state.awaited.push(Awaited { number, from: self.state.tick, commanded: true });
        Ok(())
    }

    /// The event that an instruction such as "Start the fire" means.
    pub(in crate::world) fn event_meant(&self, text: &str) -> Option<String> {
        let text = text.trim().trim_end_matches(['.', '!']).to_lowercase();
        let rest = text.strip_prefix("start ")?.trim_start();
        let is_meant = |name: &&String| {
            [rest, rest.trim_start_matches("the ")]
                .iter()
                .any(|said| said.replace('_', " ") == name.to_lowercase().replace('_', " "))
        };
        self.scene.events.iter().map(|event| &event.name).find(is_meant).cloned()
    }

    pub(super) fn start_awaited(&mut self) {
        let (scene, now, mut registers) = (Arc::clone(&self.scene), self.state.tick, Registers::default());
        let mut awaited = std::mem::take(&mut self.state.awaited);
        awaited.retain(|&Awaited { number, from, commanded }| {
            let event = &scene.events[number as usize];
            if now < from
                || !(now - from).is_multiple_of(RETRY)
                || !(commanded || self.may_start(event, &mut registers))
            {
                return true;
            }
            let Some(site) = self.site_of(event, number) else { return true };
            self.start_event(event.kind as u32, site, Some(number), None);
            false
        });
        self.state.awaited = awaited;
    }

    pub(super) fn await_again(&mut self, ended: u32) {
        let Some(number) = self.state.events[ended as usize].scheduled else { return };
        let from = self.state.tick.saturating_add(self.scene.events[number as usize].again_after.max(1));
        self.state.awaited.extend((from != NEVER).then_some(Awaited { number, from, commanded: false }));
    }

    fn may_start(&self, event: &Scheduled, registers: &mut Registers) -> bool {
        let (scene, now) = (&*self.scene, self.state.tick);
        let has_come = |After { event, stage, delay }: After| {
            let other = self.state.events.iter().rfind(|other| other.scheduled == Some(event));
            let reached = other.and_then(|other| match stage {
                None => other.ended,
                Some(name) => {
                    let is_it = |state: u16| {
                        other.kind(scene).stages[usize::from(state)].as_ref().is_some_and(|stage| stage.name == name)
                    };
                    other.stages.iter().find(|stage| is_it(stage.0)).map(|stage| stage.1)
                }
            });
            reached.is_some_and(|tick| now >= tick.saturating_add(delay))
        };
        let view = View::new(scene, &self.state, &self.index, NOBODY, 0);
        !event.on_command
            && now < event.until
            && event.after.is_none_or(has_come)
            && event.when.as_ref().is_none_or(|when| view.value(when, &[Value::Unknown], registers).is_true())
    }

    fn site_of(&self, event: &Scheduled, number: u32) -> Option<Site> {
        let (scene, befalls) = (&*self.scene, self.scene.library.events[event.kind].befalls);
        match *event {
            Scheduled { position: Some(spot), .. } => Some(Site { spot, ..Site::default() }),
            Scheduled { object: Some(number), .. } => {
                let object = Some(&self.state.objects[number as usize]).filter(|object| !object.gone)?;
                let holder = object.holder.and_then(|holder| self.index.walker(&self.state, holder));
                Some(Site {
                    spot: holder.map_or(object.spot, |holder| holder.spot()),
                    person: None,
                    object: Some(number),
                })
            }
            Scheduled { place: Some(place), person: None, crowd: None, .. } if befalls == Befalls::Place => {
                let (place, mut random) = (
                    &scene.places()[place as usize],
                    Random::new(self.state.seed, hash(&event.name), number, hash("befalls")),
                );
                let at = place.route.region.sample(&scene.ground.surface(place.level).mesh, || random.uniform()).at;
                Some(Site { spot: Spot { surface: place.level, at }, ..Site::default() })
            }
            _ => {
                let person = self.whom_it_befalls(event, number)?;
                Some(Site { spot: self.index.walker(&self.state, person)?.spot(), person: Some(person), object: None })
            }
        }
    }

    /// Of those who fit and are in no other event, the one who draws the lowest number. Someone who is named need only be
    /// in none of the same kind.
    fn whom_it_befalls(&self, event: &Scheduled, number: u32) -> Option<u32> {
        let (scene, state) = (&*self.scene, &self.state);
        let candidates = match event.person {
            Some(person) => std::slice::from_ref(self.index.walker(state, person)?),
            None => &state.walkers[..],
        };
        let place = event.place.map(|place| &scene.places()[place as usize]);
        let rules_out = |other: &&Event| event.person.is_none() || other.kind == event.kind as u32;
        let live = state.live.iter().map(|&other| &state.events[other as usize]);
        let busy: Vec<u32> = live.filter(rules_out).filter_map(|other| other.person).collect();
        let fitting = candidates.iter().filter(|walker| {
            place.is_none_or(|place| place.holds(walker.spot()))
                && event.crowd.is_none_or(|crowd| scene.members()[walker.person as usize].crowd == crowd)
                && !busy.contains(&walker.person)
                && (event.person.is_some() || !state.people[walker.person as usize].driven)
        });
        let draw = |person: u32| {
            Random::new(state.seed, scene.members()[person as usize].key, number, hash("befalls")).uniform().to_bits()
        };
        fitting.map(|walker| walker.person).min_by_key(|&person| draw(person))
    }

    /// One that a machine asks for. Nothing befalls the same person or object twice at once.
    pub(in crate::world) fn start_sub_event(&mut self, kind: u32, site: Site, parent: Option<u32>) {
        let is_same = |other: &Event| {
            other.kind == kind
                && (site.person.is_some() && other.person == site.person
                    || site.object.is_some() && other.object == site.object)
        };
        let has_room = self.state.live.len() < MOST_LIVE + self.scene.events.len();
        if has_room && !self.state.live.iter().any(|&other| is_same(&self.state.events[other as usize])) {
            self.start_event(kind, site, None, parent);
        }
    }

    fn start_event(
        &mut self,
        kind: u32,
        Site { spot, person, object }: Site,
        scheduled: Option<u32>,
        parent: Option<u32>,
    ) {
        if self.state.events.len() == MOST_EVENTS {
            return;
        }
        let (library, now, number) = (&self.scene.library, self.state.tick, self.state.events.len() as u32);
        let (of_kind, topic) = (&library.events[kind as usize], Value::Event(number));
        let person = person.filter(|_| of_kind.befalls == Befalls::Person);
        let until = scheduled
            .map(|scheduled| self.scene.events[scheduled as usize].until)
            .filter(|&until| until != NEVER && until > now);
        let mut event = Event {
            kind,
            scheduled,
            parent,
            person,
            object,
            spot,
            origin: spot,
            started: now,
            wake: now,
            ..Event::default()
        };
        let (given, expires) =
            (&[person.map(Value::Person).into(), topic], until.unwrap_or(now.saturating_add(of_kind.expires)));
        event.agenda.propose(
            &library.repertoire,
            Proposal { machine: of_kind.machine, given, topic, urgency: 1.0, expires, turn: Turn::Incumbent },
            now,
        );
        self.state.events.push(event);
        self.state.live.push(number);
        self.note_event(number, Change::Began);
    }
}
