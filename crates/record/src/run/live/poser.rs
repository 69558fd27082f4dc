//! Poses between the ticks of a running world, for those whom a host draws.

use std::collections::BTreeMap;

use passerby_action::seconds;
use passerby_motion::{
    Change, Character, Detail, Gesture, HeadGesture, Motif, Performance, Pose, Sample, Side, Skeleton, seed_of,
};
use passerby_sim::{PersonState, World};
use passerby_source::Problem;

use crate::Shown;
use crate::export::bodies::{Form, Site, changes_between, figure_of, style_of};
use crate::run::{showing, transcribe};
use crate::staging::Staging;

/// Ticks for which someone is followed after they were last posed.
const FOLLOWED: u32 = 30;

/// It follows only those who are asked about, so the rest cost nothing.
pub struct Poser {
    site: Site,
    staging: Staging,
    actors: BTreeMap<u32, Actor>,
    skeletons: BTreeMap<u32, Skeleton>,
}

struct Actor {
    performance: Performance,
    shown: Option<Shown>,
    /// What is in the right hand, and the left.
    held: [Option<u32>; 2],
    last_posed: u32,
}

impl Poser {
    pub fn new(world: &World) -> Self {
        let site = Site::new(&transcribe::plan(world));
        Self { site, staging: Staging::of(world), actors: BTreeMap::new(), skeletons: BTreeMap::new() }
    }

    /// What to add to a pose's positions for the plan's own metres. It is zero for a plan within 1 km of its origin.
    pub fn origin(&self) -> [f64; 3] {
        self.site.origin
    }

    /// Takes in the last step.
    pub fn observe(&mut self, world: &World) {
        let mut actors = std::mem::take(&mut self.actors);
        actors.retain(|&person, actor| {
            let state = world.person_state(person).filter(|_| world.tick() <= actor.last_posed + FOLLOWED);
            state.map(|state| self.follow(world, &state, actor)).is_some()
        });
        self.actors = actors;
        self.skeletons.retain(|&person, _| world.left_at(person).is_none());
    }

    /// The one that they have been given, or else one for their age and gender.
    pub fn skeleton(&mut self, world: &World, person: u32) -> &Skeleton {
        let figure = || figure_of(&transcribe::person(world, person));
        self.skeletons.entry(person).or_insert_with(|| Character::generate(&figure(), Detail::Low).skeleton().clone())
    }

    pub fn set_skeleton(&mut self, person: u32, skeleton: Skeleton) {
        self.skeletons.insert(person, skeleton);
        self.actors.remove(&person);
    }

    /// At a time in the last step. `None` for someone who is not there.
    pub fn pose(&mut self, world: &World, person: u32, time: f64) -> Result<Option<Pose>, Problem> {
        let (now, tick) = (world.time(), seconds(1));
        if !(now - tick - 1e-6..=now + 1e-6).contains(&time) {
            let problem =
                Problem::new(format!("poses are of the last step, which ended at {now} s, and not of {time} s"));
            return Err(problem.hint("step while the world's time is less than your own"));
        }
        let Some(state) = world.person_state(person) else { return Ok(None) };
        if !self.actors.contains_key(&person) {
            let actor = self.begin(world, &state);
            self.actors.insert(person, actor);
        }
        Ok(self.actors.get_mut(&person).map(|actor| {
            actor.last_posed = world.tick();
            actor.performance.pose(time)
        }))
    }

    fn sample(&self, time: f64, state: &PersonState) -> Sample {
        let (position, angle) = (self.site.local(state.position), |[x, y]: [f32; 2]| libm::atan2f(y, x));
        let footing = self.site.footing(state.fixture.unwrap_or(""), position);
        Sample { time, position, heading: angle(state.facing), gaze: angle(state.gaze), footing }
    }

    /// They are taken to have come at their present velocity, and so are in their stride.
    fn begin(&mut self, world: &World, state: &PersonState) -> Actor {
        let mut before = self.sample(world.time() - seconds(1), state);
        before.position -= passerby_motion::Vec2::from(state.velocity).extend(0.0) * seconds(1) as f32;
        let (info, skeleton) = (transcribe::person(world, state.person), self.skeleton(world, state.person).clone());
        let performance = Performance::new(skeleton, &style_of(&info), seed_of(&info.name), before);
        let mut actor = Actor { performance, shown: None, held: [None; 2], last_posed: world.tick() };
        self.follow(world, state, &mut actor);
        actor
    }

    fn follow(&self, world: &World, state: &PersonState, actor: &mut Actor) {
        let Some(showing) = world.showing(state.person) else { return };
        let (now, [x, y, floor]) = (world.time(), state.position);
        let row = showing::row(world, state.person, [x, y], &showing);
        let form = |object: u32| {
            let object = world.object(object);
            self.staging.kinds.get(object.kind).map(|kind| Form::new(kind, object.size))
        };
        let seat = showing
            .seat
            .and_then(|(seat, [x, y])| Some(self.site.local([x, y, floor + f64::from(form(seat)?.seat())])));
        let age = || style_of(&transcribe::person(world, state.person));
        let mut changes = changes_between(actor.shown.as_ref(), &row, age, seat);

        let held = [0, 1].map(|hand| world.carried_by(state.person).get(hand).copied());
        for ((side, now), before) in [Side::Right, Side::Left].into_iter().zip(held).zip(actor.held) {
            changes.extend((now != before).then(|| Change::Carry(side, now.and_then(form).map(|form| form.load()))));
        }
        let doing = |row: &Shown| (row.gesture.clone(), row.span, row.target);
        if actor.shown.as_ref().is_none_or(|last| doing(last) != doing(&row)) {
            changes.push(Change::Hands(self.gesture(&row, held)));
        }

        // What they show from the start has no fade.
        let from = if actor.shown.is_some() { now } else { now - seconds(1) };
        changes.into_iter().for_each(|change| actor.performance.change(from, change));
        actor.performance.follow(self.sample(now, state));
        (actor.shown, actor.held) = (Some(row), held);
    }

    fn gesture(&self, row: &Shown, [right, left]: [Option<u32>; 2]) -> Option<Gesture> {
        let motif = Motif::named(row.motion());
        let is_right_full = right.is_some() && left.is_none() && !motif.uses_load();
        (!row.gesture.is_empty() && HeadGesture::named(&row.gesture).is_none()).then(|| Gesture {
            motif,
            side: if is_right_full { Side::Left } else { Side::Right },
            target: self.site.aim_of(row),
            began: row.span.map_or(row.time, |span| span[0]),
            ends: row.span.map(|span| span[1]),
            manner: row.manner.into(),
        })
    }
}
