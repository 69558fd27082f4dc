//! One person's mind at the present tick.

use std::collections::BTreeMap;

use passerby_action::{Tick, seconds, ticks};
use passerby_record::{Logbook, Tale};
use passerby_sim::{Refusal, TraitValue, Verdict, World};
use passerby_source::Problem;
use serde_json::{Value, json};

use super::Session;

/// Of each kind, for each person.
const MOST_KEPT: usize = 48;
/// About so many decisions of ensembles are kept in all, and within these bounds for one person.
const VERDICTS: usize = 100_000;
const VERDICTS_OF_ONE: (usize, usize) = (16, 1000);
/// The most people in view, and readings, that are listed.
const MOST_LISTED: usize = 8;

/// A judgement whose right answer is known.
struct Reading {
    tick: Tick,
    about: Option<u32>,
    /// The question, what was believed, and what was so.
    words: [Box<str>; 3],
}

/// What the world does not keep of its people's pasts, and their stories leave out. Each list is in time order.
pub struct Minds {
    refusals: Vec<Vec<Refusal>>,
    readings: Vec<Vec<Reading>>,
    verdicts: BTreeMap<u32, Vec<Verdict>>,
}

/// When the list is full, one of the same kind gives way first, so that what is frequent does not push out the rest.
fn keep<T>(list: &mut Vec<T>, item: T, is_alike: impl Fn(&T, &T) -> bool) {
    if list.len() >= MOST_KEPT {
        list.remove(list.iter().position(|known| is_alike(known, &item)).unwrap_or(0));
    }
    list.push(item);
}

impl Minds {
    pub fn new(people: usize) -> Self {
        let readings = (0..people).map(|_| Vec::new()).collect();
        Self { refusals: vec![Vec::new(); people], readings, verdicts: BTreeMap::new() }
    }

    pub fn verdicts(&self, person: u32) -> &[Verdict] {
        self.verdicts.get(&person).map_or(&[], Vec::as_slice)
    }

    pub fn observe(&mut self, world: &mut World) {
        for refusal in world.take_refusals() {
            keep(&mut self.refusals[refusal.person as usize], refusal, |a, b| a.role == b.role);
        }
        for poll in &world.journal().polls {
            let most = (VERDICTS / self.verdicts.len().max(1)).clamp(VERDICTS_OF_ONE.0, VERDICTS_OF_ONE.1);
            let list = self.verdicts.entry(poll.person).or_default();
            list.drain(..(list.len() + 1).saturating_sub(most));
            list.extend(world.verdict(poll));
        }
        for entry in world.journal().decisions.iter().filter(|entry| entry.is_judged()) {
            let words = world.decision(entry);
            let network = world.scene().networks().find(|known| known.0 == words.network).map(|known| known.1);
            let question = network.and_then(|it| Some(it.node(it.find(words.node)?).title())).unwrap_or(words.node);
            let words = [question, words.choice, words.truth.unwrap_or_default()].map(|it| it.replace('_', " ").into());
            let reading = Reading { tick: entry.tick, about: entry.about, words };
            keep(&mut self.readings[entry.person as usize], reading, |a, b| a.about == b.about);
        }
    }

    pub fn forget_from(&mut self, tick: Tick) {
        self.refusals.iter_mut().for_each(|list| list.retain(|refusal| refusal.tick < tick));
        self.readings.iter_mut().for_each(|list| list.retain(|reading| reading.tick < tick));
        self.verdicts.values_mut().for_each(|list| list.retain(|verdict| ticks(verdict.time) < tick));
    }

    /// The latest reading of each question about each person, and where they last saw those whom they remember.
    fn beliefs(&self, world: &World, person: u32) -> Vec<Value> {
        let mut latest: Vec<&Reading> = Vec::new();
        for reading in self.readings[person as usize].iter().rev().filter(|reading| reading.tick < world.tick()) {
            if !latest.iter().any(|later| (later.about, &later.words[0]) == (reading.about, &reading.words[0])) {
                latest.push(reading);
            }
        }
        let belief = |time: f64, about: Option<u32>, [question, believed, truth]: [&str; 3], right: bool| json!({ "time": time, "about": about, "question": question, "believed": believed, "truth": truth, "right": right });
        let read = latest.into_iter().take(MOST_LISTED).map(|Reading { tick, about, words }| {
            belief(seconds(*tick), *about, words.each_ref().map(|it| &**it), words[1] == words[2])
        });
        let recalled = world.recollections(person).map(|seen| {
            /// Metres within which someone is still where they were seen.
            const NEAR: f64 = 5.0;
            let [x, y, z] = seen.believed;
            let off = seen.truth.map(|now| libm::hypot(libm::hypot(now[0] - x, now[1] - y), now[2] - z));
            let truth = off.map_or("gone".to_owned(), |metres| format!("{metres:.0} m from there"));
            let words = [format!("where the {} is", seen.role), format!("at ({x:.0}, {y:.0})"), truth];
            belief(seen.time, Some(seen.person), words.each_ref().map(String::as_str), off.is_some_and(|it| it < NEAR))
        });
        read.chain(recalled).collect()
    }
}

fn traits(world: &World, person: u32) -> Vec<Value> {
    let one = |(name, value)| match value {
        TraitValue::Number(value) => json!({ "name": name, "value": value, "range": world.scene().trait_range(name) }),
        TraitValue::Name(word) => json!({ "name": name, "word": word }),
    };
    world.traits(person).map(one).collect()
}

impl Session {
    pub fn inspect(&self, name: &str) -> Result<Value, Problem> {
        let (world, minds, logbook) = (self.world(), &self.timeline.minds, &self.timeline.logbook);
        let (person, origin) = (world.scene().person(name)?, logbook.scene().origin);
        let local = |points: Vec<[f64; 2]>| -> Vec<[f32; 2]> {
            points.into_iter().map(|[x, y]| [(x - origin[0]) as f32, (y - origin[1]) as f32]).collect()
        };
        let sight = world.sight(person);
        let seen = sight.people.iter().take(MOST_LISTED).map(|&(other, metres)| {
            let liking = world.acquaintances(person).find(|known| known.0 == other).map(|known| known.1);
            json!({ "person": other, "metres": metres, "liking": liking })
        });
        let doing = |(what, purpose, since)| json!({ "what": what, "purpose": purpose, "since": since });
        Ok(json!({
            "person": person,
            "storyMark": format!("{} {} {}", self.scene_edition, self.current, logbook.mark(person)),
            "takenOver": world.is_taken_over(person),
            "training": self.training(person),
            "traits": traits(world, person),
            "primed": world.primed(person),
            "response": world.response(person).map(|(event, response)| [world.event_name(event), response.to_owned()]),
            "goals": world.goal_stack(person),
            "actions": Logbook::doings(world, person).into_iter().map(doing).collect::<Vec<_>>(),
            "seen": seen.collect::<Vec<_>>(),
            "seenCount": sight.people.len(),
            "attending": sight.attending.map(|(other, startled)| json!({ "person": other, "startled": startled })),
            "companions": world.companions(person).collect::<Vec<_>>(),
            "beliefs": minds.beliefs(world, person),
            "unstarted": world.unstarted(person, &minds.refusals[person as usize]),
            "sector": local(sight.outline),
            "route": local(world.route(person)),
        }))
    }

    pub fn tale(&self, name: &str) -> Result<Tale, Problem> {
        let world = self.world();
        let latest = (world.tick() == self.timeline.known).then_some(world);
        Ok(self.timeline.logbook.tale(world.scene().person(name)?, latest))
    }
}
