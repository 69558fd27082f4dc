//! What a world tells about itself.

use indexmap::IndexMap;
use passerby_action::{Tick, seconds};
use passerby_space::Spot;
use passerby_space::route::{Footing, SHUT_DOOR};
use serde::Serialize;

use super::{Course, EventSummary, PHASES, Walker, World};
use crate::ActionEntry;
use crate::avoidance::STRATEGIES;

/// Ticks without progress, or without room to enter, after which someone counts as stuck.
pub(super) const STUCK_AFTER: Tick = 300;
/// The reason that is no news while the queue moves.
pub(super) const QUEUEING: &str = "held up in a queue";
/// Metres within which another person is in the way.
const ELBOW_ROOM: f32 = 0.7;

#[derive(Clone, Debug, Serialize)]
pub struct Stuck {
    pub who: String,
    #[serde(rename = "where")]
    pub place: Location,
    pub why: &'static str,
    pub since_s: f64,
}

#[derive(Clone, Debug, Serialize)]
pub struct Location {
    pub level: String,
    pub x: f64,
    pub y: f64,
}

#[derive(Clone, Debug, Serialize)]
pub struct Summary {
    pub seed: u64,
    pub simulated_s: f64,
    /// Those who have entered.
    pub people: usize,
    /// Those who have left.
    pub arrived: usize,
    pub remaining: usize,
    pub not_entered: usize,
    /// When the last person with an exit for a goal left; `None` if one has not, or there is none.
    pub cleared_s: Option<f64>,
    pub person_steps: u64,
    pub consults: IndexMap<String, u64>,
    /// How often each interpretation was right.
    pub readings: IndexMap<String, super::Accuracy>,
    /// How often each avoidance strategy was chosen.
    pub avoidance: IndexMap<&'static str, u64>,
    pub events: Vec<EventSummary>,
    pub directions: Vec<super::DirectionSummary>,
    pub stuck: Vec<Stuck>,
    pub digest: String,
    /// Seconds of the clock spent in each phase since the world was made or loaded.
    pub phase_s: IndexMap<String, f64>,
}

impl World {
    /// The actions that have started and not yet ended.
    pub fn running_actions(&self) -> impl Iterator<Item = ActionEntry> {
        self.state.agendas.iter().zip(0..).flat_map(|(agenda, person)| {
            agenda.actions().into_iter().map(move |deed| ActionEntry { person, deed, ended: None })
        })
    }

    /// A rough estimate of the person-steps still to come in a run of `duration` seconds. Those with an exit for a goal
    /// are taken to walk half the plan's diagonal at 1 m/s, and to queue a second for every 50 people.
    pub fn steps_to_come(&self, duration: f64) -> u64 {
        let (now, end) = (self.state.tick, passerby_action::ticks(duration));
        let diagonals =
            self.scene.levels().iter().map(|level| level.surface.floor.bounds()).map(|(low, high)| low.distance(high));
        let stay = passerby_action::ticks(
            f64::from(diagonals.fold(0.0, f32::max)) / 2.0 + self.state.walkers.len() as f64 / 50.0,
        );
        let staying = self.state.people.iter().zip(0..).filter(|(record, _)| record.left.is_none());
        let steps = |(record, person): (&super::state::Person, u32)| {
            let steps = end.saturating_sub(record.entry.max(now));
            u64::from(if self.is_to_leave(person) { steps.min(stay) } else { steps })
        };
        staying.map(steps).sum()
    }

    /// Whether their goal is an exit or, if they have not entered, may be.
    fn is_to_leave(&self, person: u32) -> bool {
        let (record, member) = (&self.state.people[person as usize], &self.scene.members()[person as usize]);
        let is_exit = |&goal: &u32| self.scene.places()[goal as usize].is_exit;
        match record.goal.or(member.given_goal()) {
            Some(goal) => is_exit(&goal),
            None => self.scene.cast.crowds[member.crowd].goals.iter().any(is_exit),
        }
    }

    /// For each person with an exit for a goal, when they left if they have.
    pub fn departures(&self) -> impl Iterator<Item = Option<Tick>> {
        let records = self.state.people.iter().zip(0..);
        records.filter(|&(_, person)| self.is_to_leave(person)).map(|(record, _)| record.left)
    }

    pub fn summary(&self) -> Summary {
        let (state, networks) = (&self.state, &self.scene.library.networks);
        let people = state.people.iter().filter(|record| record.start.is_some()).count();
        let mut to_leave = self.departures().peekable();
        let cleared = to_leave.peek().is_some().then(|| to_leave.try_fold(0, |last, left| Some(left?.max(last))));
        let mut consults = IndexMap::new();
        for (question, count) in networks.questions.iter().zip(&state.tally.consults) {
            *consults.entry(networks.name(question.network).to_owned()).or_default() += count;
        }
        Summary {
            seed: state.seed,
            simulated_s: self.time(),
            people,
            arrived: people - state.walkers.len(),
            remaining: state.walkers.len(),
            not_entered: state.people.len() - people,
            cleared_s: cleared.flatten().map(seconds),
            person_steps: state.tally.person_steps,
            consults,
            readings: self.readings(),
            avoidance: STRATEGIES.into_iter().zip(state.tally.strategies).collect(),
            events: self.event_summaries(),
            directions: self.directions(),
            stuck: self.stuck(),
            digest: format!("{:016x}", state.digest),
            phase_s: PHASES
                .iter()
                .zip(self.timings)
                .map(|((name, _), time)| (name.to_string(), time.as_secs_f64()))
                .collect(),
        }
    }

    pub(super) fn location(&self, spot: Spot) -> Location {
        let (level, position) = self.locate(spot);
        let [x, y, _] = position.map(|metres| (metres * 100.0).round() / 100.0);
        Location { level: self.scene.levels()[usize::from(level)].name.clone(), x, y }
    }

    /// Those who are stuck now, in the order of the scene.
    fn stuck(&self) -> Vec<Stuck> {
        let (state, scene) = (&self.state, &*self.scene);
        let going = state.walkers.iter().filter(|walker| state.tick - walker.lingering_since > STUCK_AFTER);
        let mut stuck: Vec<_> = going
            .map(|walker| (walker.person, walker.spot(), self.why_stuck(walker), walker.lingering_since))
            .collect();
        for &person in
            state.waiting.iter().filter(|&&person| state.tick - state.people[person as usize].entry > STUCK_AFTER)
        {
            let member = &scene.members()[person as usize];
            let given = member
                .given
                .as_ref()
                .and_then(|given| given.start)
                .map(|(surface, footing)| Spot { surface, at: footing.at });
            let drawn = scene.cast.crowds[member.crowd].from.first();
            let drawn = drawn.map(|origin| Spot { surface: origin.level, at: origin.region(&scene.ground).middle() });
            stuck.push((
                person,
                given.or(drawn).unwrap_or_default(),
                "no room to enter",
                state.people[person as usize].entry,
            ));
        }
        stuck.sort_unstable_by_key(|&(person, ..)| person);
        let named = |(person, spot, why, since): (u32, _, _, _)| Stuck {
            who: scene.members()[person as usize].name.clone(),
            place: self.location(spot),
            why,
            since_s: seconds(since),
        };
        stuck.into_iter().map(named).collect()
    }

    pub(super) fn why_stuck(&self, walker: &Walker) -> &'static str {
        let near = self.index.within(&self.state, walker.spot(), ELBOW_ROOM).map(|(_, other)| other);
        let ahead: Vec<&Walker> =
            near.filter(|other| walker.facing.dot(other.motion.at - walker.motion.at) > 0.0).collect();
        let way = match walker.body.course {
            Course::Place { place, .. } => {
                let from = Footing { triangle: walker.triangle, at: walker.motion.at };
                Some(self.index.routing.way_to_place(&self.scene, place, walker.surface, from))
            }
            _ => None,
        };

        if !self.index.routing.no_hazard_between(walker.spot(), walker.motion.at + walker.queueing.aim() * 2.0)
            || way.is_some_and(|way| self.index.routing.boards_for_hazard(&self.scene.ground, walker.spot(), &way))
        {
            "waiting for closed ground"
        } else if way.is_some_and(|way| way.remaining >= SHUT_DOOR) && self.state.doors_open.contains(&false) {
            "waiting for a shut door"
        } else if way.and_then(|way| way.link).is_some_and(|link| self.scene.ground.is_for_a_lift(link)) {
            QUEUEING
        } else if ahead.iter().any(|other| other.body.course == Course::Fixed) {
            "blocked by someone who cannot move"
        } else if ahead.iter().any(|other| !other.body.course.is_going()) {
            "blocked by people who are standing"
        } else if ahead.iter().any(|other| other.facing.dot(walker.facing) < -0.5) {
            "blocked by people coming the other way"
        } else if !ahead.is_empty() {
            QUEUEING
        } else {
            "not getting any nearer, though nobody is in the way"
        }
    }
}
