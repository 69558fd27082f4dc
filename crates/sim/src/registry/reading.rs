//! The cues by which people read each other. Each is unknown while the other is hidden, and the farther off they are,
//! the likelier it is to be wrong.

use passerby_action::Type::{Bool, Event, Name, Number, Person, Spot as SpotType, Target};
use passerby_action::{Tick, Value};
use passerby_space::{Spot, Vec2};

use super::view::spot_value;
use super::{Registry, View};
use crate::random::{Random, hash, mix};
use crate::world::{Bond, Focus, SIGHT_RANGE, Walker};

/// Ticks for which a mistake lasts, so that looking twice does not mend it.
const MISTAKE: Tick = 8;
/// Metres by which a gaze may miss someone and still be on them.
const LOOKING: f32 = 0.6;
// The cosines of the angles within which someone faces and heads for something: 35° and 14°.
const FACING: f32 = 0.82;
const HEADING: f32 = 0.97;
/// Metres a second under which someone has stopped, and under which they dawdle.
const STOPPED: f32 = 0.3;
const DAWDLING: f32 = 0.95;
/// Changes in a tick, in metres a second, that the eye picks up.
const SWERVE: f32 = 0.025;
const CHANGE_OF_PACE: f32 = 0.03;
/// Metres within which something is in someone's way, and within which they face someone to talk.
const IN_THE_WAY: f32 = 2.5;
const FACE_TO_FACE: f32 = 2.0;

type Sign = fn(&View, &Walker, Vec2) -> bool;

/// Each is given the other, and the unit vector from them to whoever is looking.
const SIGNS: [(&str, Sign); 12] = [
    ("looks_at_me", |view, other, _| looks_at_me(view, other)),
    ("faces_me", |_, other, to_me| other.facing.dot(to_me) > FACING),
    ("heads_for_me", |_, other, to_me| course(other).dot(to_me) > HEADING),
    ("turns_to_me", |_, other, to_me| {
        swerve(other).abs() > SWERVE && swerve(other) * course(other).perp_dot(to_me) > 0.0
    }),
    ("swerving", |_, other, _| swerve(other).abs() > SWERVE),
    ("changing_pace", |_, other, _| gain(other).abs() > CHANGE_OF_PACE),
    ("slowing", |_, other, _| gain(other) < -CHANGE_OF_PACE || other.motion.velocity.length() < DAWDLING),
    ("stopped", |_, other, _| other.motion.velocity.length() < STOPPED),
    ("faces_obstacle", faces_obstacle),
    ("looks_at_another", |view, other, _| regarded(view, other).is_some()),
    ("heads_for_another", |view, other, _| {
        regarded(view, other).is_some_and(|offset| course(other).dot(offset.normalize_or_zero()) > FACING)
    }),
    ("faces_another", |view, other, _| {
        regarded(view, other)
            .is_some_and(|offset| offset.length() < FACE_TO_FACE && other.facing.dot(offset) > 0.5 * offset.length())
    }),
];

pub(super) fn register(registry: &mut Registry) {
    for (name, sign) in SIGNS {
        registry.add_cue(name, &[Person], Bool, move |view, given| {
            view.read(given[0], hash(name), |other, to_me| sign(view, other, to_me))
        });
    }
    registry.add_cue("signs_to_me", &[Person, Name], Bool, |view, given| {
        let (gesture, other) = (Some(given[1].name()?), view.index.walker(view.state, given[0].person()?)?);
        let to_me = view.read(given[0], const { hash("signs_to_me") }, |other, _| looks_at_me(view, other))?;
        // One can miss a gesture, or take one for oneself that was not meant so, but not see one that is not made.
        Some((to_me.is_true() && other.body.gesture == gesture).into())
    });
    geometry(registry);
    truths(registry);
}

/// Where people are going can be seen past others, and without mistake.
fn geometry(registry: &mut Registry) {
    registry.add_cue("bearing", &[Target], Number, |view, given| {
        let (me, spot) = (view.walker?, view.locate(given[0])?);
        (me.surface == spot.surface).then(|| angle(me.facing, spot.at - me.motion.at).into())
    });
    registry.add_cue("course_angle", &[Person], Number, |view, given| {
        let (mine, theirs) = (view.walker?.queueing.aim(), course(view.seen(given[0])?));
        (mine != Vec2::ZERO && theirs != Vec2::ZERO).then(|| angle(mine, theirs).into())
    });
    registry.add_cue("closing_speed", &[Person], Number, |view, given| {
        let (me, other) = (view.walker?.motion, view.seen(given[0])?.motion);
        Some((me.velocity - other.velocity).dot((other.at - me.at).try_normalize()?).into())
    });
    registry.add_cue("passes_within", &[Person], Number, |view, given| {
        let (me, other) = (view.walker?.motion, view.seen(given[0])?.motion);
        let (offset, closing) = (other.at - me.at, (me.velocity - other.velocity).normalize_or_zero());
        Some(if closing.dot(offset) > 0.0 { closing.perp_dot(offset).abs() } else { offset.length() }.into())
    });
    registry.add_cue("gaze_spot", &[Person], SpotType, |view, given| {
        let other = view.seen(given[0])?;
        let metres = focus(view, other).map_or(SIGHT_RANGE, |at| at.distance(other.motion.at));
        Some(spot_value(Spot { at: other.motion.at + other.gaze * metres, ..other.spot() }))
    });
    registry.add_cue("have_seen", &[Event], Bool, |view, given| {
        Some(view.memory().seen.iter().any(|seen| seen.1 == given[0]).into())
    });
}

fn truths(registry: &mut Registry) {
    registry.add_true_cue("really_intends", &[Person], Name, |view, given| {
        let intents = view.state.memories[given[0].person()? as usize].intents.iter();
        intents.rev().filter(|intent| intent.towards == Some(view.me())).find_map(|intent| intent.name).map(Value::Name)
    });
    registry.add_true_cue("really_dodging", &[Person], Bool, |view, given| {
        let other = view.index.walker(view.state, given[0].person()?)?;
        Some((other.avoiding.is_dodging() && other.avoiding.dodge.other != view.me()).into())
    });
    registry.add_true_cue("really_intends_another", &[Person, Name], Bool, |view, given| {
        let mut intents = view.state.memories[given[0].person()? as usize].intents.iter();
        Some(intents.any(|intent| intent.towards != Some(view.me()) && intent.name == given[1].name()).into())
    });
}

impl View<'_> {
    fn read(&self, person: Value, cue: u64, sign: impl Fn(&Walker, Vec2) -> bool) -> Option<Value> {
        let (me, other) = (self.walker?, self.index.walker(self.state, person.person()?)?);
        if self.made_out.get().0 != other.person {
            let is_clear = self.seen(person).is_some()
                && (self.directed || !self.index.is_hidden(self.scene, self.state, me, other));
            self.made_out.set((other.person, is_clear));
        }
        let (to_me, metres) = (me.motion.at - other.motion.at).normalize_and_length();
        let pair = self.key() ^ mix(self.scene.members()[other.person as usize].key);
        let is_wrong = Random::new(self.state.seed, pair, self.now() / MISTAKE, cue).uniform()
            < f64::from(self.scene.perception.error_at(metres));
        self.made_out.get().1.then(|| (sign(other, to_me) != (is_wrong && !self.directed)).into())
    }
}

/// From 0 to π.
fn angle(a: Vec2, b: Vec2) -> f32 {
    libm::atan2f(a.perp_dot(b).abs(), a.dot(b))
}

fn looks_at_me(view: &View, other: &Walker) -> bool {
    view.walker
        .map(|me| me.motion.at - other.motion.at)
        .is_some_and(|to_me| other.gaze.dot(to_me) > 0.0 && other.gaze.perp_dot(to_me).abs() < LOOKING)
}

/// The way that someone is moving, or zero.
fn course(walker: &Walker) -> Vec2 {
    let (direction, speed) = walker.motion.velocity.normalize_and_length();
    if speed < STOPPED { Vec2::ZERO } else { direction }
}

/// Leftward.
fn swerve(walker: &Walker) -> f32 {
    course(walker).perp_dot(walker.motion.velocity - walker.last_velocity)
}

fn gain(walker: &Walker) -> f32 {
    course(walker).dot(walker.motion.velocity - walker.last_velocity)
}

/// Where someone's eyes rest.
fn focus(view: &View, walker: &Walker) -> Option<Vec2> {
    match walker.body.looking? {
        Focus::Point(at) => Some(at),
        Focus::Person(person) => view.index.walker(view.state, person).map(|other| other.motion.at),
    }
}

/// The way to the third person whom someone looks at or stands with.
fn regarded(view: &View, walker: &Walker) -> Option<Vec2> {
    let third = match (walker.body.bond, walker.body.looking) {
        (Some(Bond::Converses(person)), _) | (_, Some(Focus::Person(person))) if person != view.me() => person,
        _ => return None,
    };
    Some(view.index.walker(view.state, third)?.motion.at - walker.motion.at)
}

fn faces_obstacle(view: &View, other: &Walker, _: Vec2) -> bool {
    let ahead = Spot { at: other.motion.at + course(other) * (IN_THE_WAY / 2.0), ..other.spot() };
    let is_in_the_way = |third: &Walker| {
        ![view.me(), other.person].contains(&third.person)
            && course(other).perp_dot(third.motion.at - ahead.at).abs() < 0.6
    };
    course(other) != Vec2::ZERO
        && (view.index.within(view.state, ahead, IN_THE_WAY / 2.0).any(|(_, third)| is_in_the_way(third))
            || !view.index.routing.clear_between(view.scene, other.spot(), ahead.at))
}
