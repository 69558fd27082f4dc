//! Takes for training an ensemble: with one model alone, with the latest ratings, and in place of what was disliked.

use std::sync::Arc;

use passerby_action::{Tick, seconds, ticks};
use passerby_record::weight_bars;
use passerby_sim::{Input, Played, Verdict};
use passerby_source::Problem;
use serde_json::{Value, json};

use super::Session;
use super::session::is_like;
use super::take::{Act, Take};

/// Ticks. The studio answers nothing else while alternatives are run.
const LONGEST_ALTERNATIVE: Tick = 600;
const MOST_RATINGS_LISTED: usize = 30;

/// What each other model would have done in place of a disliked stretch.
pub(super) struct Offer {
    person: String,
    stretch: [f64; 2],
    /// The take that was disliked.
    original: Take,
    alternatives: Vec<Alternative>,
}

struct Alternative {
    model: String,
    take: Take,
    verdicts: Vec<Verdict>,
    /// Its number among the session's takes, once it has been watched.
    watched: Option<usize>,
}

/// Some of one person's decisions, to be rated.
pub struct Lesson {
    pub person: String,
    pub ensemble: String,
    pub verdicts: Vec<Verdict>,
    pub stretch: [f64; 2],
}

fn solo(person: &str, model: Option<&str>) -> Act {
    Act::Input(Input::Solo { person: person.to_owned(), model: model.map(str::to_owned) })
}

fn line(Verdict { time, option, models, alone, .. }: &Verdict) -> Value {
    json!({ "time": time, "option": option, "models": models, "alone": alone })
}

impl Session {
    fn verdicts(&self, person: u32) -> &[Verdict] {
        self.timeline.minds.verdicts(person)
    }

    /// The decisions up to the moment in view, or to the end of the stretch if that is later.
    pub fn lesson(&self, name: &str, stretch: [f64; 2]) -> Result<Lesson, Problem> {
        let (world, person) = (self.world(), self.world().scene().person(name)?);
        let ensemble = world.ensemble_of(person)?.to_owned();
        if ticks(stretch[1]) > self.timeline.known {
            return Err(Problem::new(format!("this take has been played only to {} s", seconds(self.timeline.known))));
        }
        Verdict::during(self.verdicts(person), stretch)?;
        let verdicts = Verdict::during(self.verdicts(person), [0.0, world.time().max(stretch[1])])?.to_vec();
        Ok(Lesson { person: name.to_owned(), ensemble, verdicts, stretch })
    }

    /// A take in which `model` decides for someone from `tick` on, or with none their whole ensemble.
    fn recast(mut take: Take, person: &str, model: Option<&str>, tick: Tick) -> Take {
        take.leave_to_themselves(person, tick);
        take.add(tick, solo(person, model));
        take
    }

    fn start_rehearsal(&mut self, take: Take, person: &str, model: Option<&str>, tick: Tick) -> Result<(), Problem> {
        let mut take = Self::recast(take, person, model, tick);
        take.bring_forward(tick);
        if self.followed.can_follow(&take.scene) && !is_like(&self.followed, take.latest_scene()) {
            take.add(tick, Act::Revise(Arc::clone(&self.followed)));
        }
        self.start(take, tick)
    }

    /// Starts a take, with all ratings so far, from the decision that was in force at `time`.
    pub(super) fn rehearse(&mut self, name: &str, model: Option<&str>, time: Tick) -> Result<(), Problem> {
        let (scene, time) = (self.world().scene(), time.min(self.take().reached));
        let person = scene.person(name)?;
        let training = scene.training(self.world().ensemble_of(person)?)?;
        model.map(|model| training.lineage(model)).transpose()?;
        let in_force = Verdict::during(self.verdicts(person), [seconds(time); 2]);
        let tick = in_force.map_or(time, |verdicts| ticks(verdicts[0].time));
        self.start_rehearsal(self.branch_at(tick), name, model, tick)
    }

    /// Runs each other model from the decision that began the stretch.
    pub fn offer_alternatives(&mut self, lesson: &Lesson) -> Result<(), Problem> {
        let (scene, name) = (self.world().scene(), lesson.person.as_str());
        let (person, first) = (scene.person(name)?, &Verdict::during(&lesson.verdicts, lesson.stretch)?[0]);
        let from = ticks(first.time);
        let to = ticks(lesson.stretch[1]).clamp(from + 1, from + LONGEST_ALTERNATIVE);
        let alternative = |model: &str| {
            let mut take = Self::recast(self.branch_at(from), name, Some(model), from);
            take.add(to, solo(name, self.world().soloist(person)));
            let verdicts = self.timeline.try_out(&take, person, from..to)?;
            Ok(Alternative { model: model.to_owned(), take, verdicts, watched: None })
        };
        let rivals = scene.training(&lesson.ensemble)?.rivals(first);
        let mut alternatives: Vec<_> = rivals.into_iter().map(alternative).collect::<Result<_, Problem>>()?;
        alternatives.retain(|it| it.verdicts.iter().any(|verdict| verdict.option.is_some()));
        let (stretch, original) = ([from, to].map(seconds), self.branch_at(from));
        self.serial += 1;
        self.offer = Some(Offer { person: name.to_owned(), stretch, original, alternatives });
        Ok(())
    }

    fn offered(&self, number: usize) -> Result<(&Offer, &Alternative), Problem> {
        let found = self.offer.as_ref().and_then(|offer| Some((offer, offer.alternatives.get(number)?)));
        found.ok_or_else(|| Problem::new("there is no such alternative"))
    }

    pub(super) fn watch_alternative(&mut self, number: usize) -> Result<(), Problem> {
        let (offer, Alternative { take, watched, .. }) = self.offered(number)?;
        let tick = ticks(offer.stretch[0]);
        match *watched {
            Some(take) => self.switch(take, tick)?,
            None => self.start(take.clone(), tick)?,
        }
        self.offer.iter_mut().for_each(|offer| offer.alternatives[number].watched = Some(self.current));
        Ok(())
    }

    pub fn alternative(&self, number: usize) -> Result<Lesson, Problem> {
        let (Offer { person, stretch, .. }, Alternative { verdicts, .. }) = self.offered(number)?;
        let ensemble = verdicts.first().map_or(String::new(), |verdict| verdict.ensemble.clone());
        Ok(Lesson { person: person.clone(), ensemble, verdicts: verdicts.clone(), stretch: *stretch })
    }

    /// Has the ensemble go through the disliked stretch again.
    pub fn close_offer(&mut self) -> Result<(), Problem> {
        let Some(Offer { person, stretch, original, .. }) = self.offer.take() else { return Ok(()) };
        self.serial += 1;
        self.start_rehearsal(original, &person, None, ticks(stretch[0]))
    }

    /// Lets go of someone. If the player chose anything, it returns their ensemble and those choices.
    pub fn hand_back(&mut self, name: &str) -> Result<Option<(String, Vec<Played>)>, Problem> {
        let (world, person) = (self.world(), self.world().scene().person(name)?);
        let played = Some(world.played(person).to_vec()).filter(|it| !it.is_empty() && world.is_taken_over(person));
        let lesson = world.ensemble_of(person).ok().map(str::to_owned).zip(played);
        self.obey(super::Command::Give { input: Input::Release { person: name.to_owned() } })?;
        Ok(lesson)
    }

    /// What the page needs to train someone; `None` if they have no ensemble.
    pub(super) fn training(&self, person: u32) -> Option<Value> {
        let (world, verdicts) = (self.world(), self.verdicts(person));
        let ensemble = world.ensemble_of(person).ok()?;
        let training = self.followed.training(ensemble).or_else(|_| world.scene().training(ensemble)).ok()?;
        let possible = world.possible_options(person);
        let options = training.options().map(|name| json!({ "name": name, "possible": possible.contains(&name) }));
        let offer = self.offer.as_ref().filter(|it| it.person == world.scene().members()[person as usize].name);
        let alternative = |it: &Alternative| json!({ "model": it.model, "decisions": it.verdicts.iter().map(line).collect::<Vec<_>>() });
        Some(json!({
            "ensemble": ensemble,
            "models": training.models().collect::<Vec<_>>(),
            "soloist": world.soloist(person),
            "options": options.collect::<Vec<_>>(),
            "played": if world.is_taken_over(person) { world.played(person).len() } else { 0 },
            "imitators": training.imitators().collect::<Vec<_>>(),
            "decisions": verdicts.iter().map(line).collect::<Vec<_>>(),
            "weights": Verdict::during(verdicts, [world.time(); 2]).map_or(Vec::new(), |it| weight_bars(&it[0])),
            "ratingCount": training.list().count(),
            "ratings": training.list().rev().take(MOST_RATINGS_LISTED).collect::<Vec<_>>(),
            "offer": offer.map(|offer| json!({
                "stretch": offer.stretch,
                "alternatives": offer.alternatives.iter().map(alternative).collect::<Vec<_>>(),
            })),
        }))
    }
}
