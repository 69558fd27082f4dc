//! Cues and primitives for knowing people, and for being with them.

use passerby_action::Type::{Bool, Event, Me, Name, Number, Person, Place};
use passerby_action::{Channels, PrimitiveRun, Progress, Tick, Value};
use passerby_space::route::Footing;
use passerby_space::walking::TOP_SPEED;

use super::signs::{UNKNOWN, metres, time_to_say};
use super::{Doer, Primitive, Registry, View};
use crate::world::{Bond, Effect, Intent, Sense, Signal, Walker};
use crate::{Body, Course, NoteKind};

/// Ticks between looks at whether company still holds.
const CHECK: Tick = 10;
/// Metres before an exit that is not theirs at which someone parts from their leader.
const PARTING: f32 = 5.0;
/// Metres within which someone hears what is said to them.
const EARSHOT: f32 = 6.0;
/// The cosine of the angle within which someone is ahead, and going the same way.
const AHEAD: f32 = 0.7;

pub(super) fn register(registry: &mut Registry) {
    registry.add_cue("knows", &[Person], Bool, |view, given| {
        Some(view.index.acquaintances.liking(view.me(), given[0].person()?).is_some().into())
    });
    registry.add_cue("liking", &[Me, Person], Number, |view, given| {
        view.index.acquaintances.liking(view.me(), given[1].person()?).map(Value::from)
    });
    registry.add_cue("leader", &[Me], Person, |view, _| {
        let leader = view.index.leader_of(view.state, view.scene.cast.group_of(view.walker?.person))?;
        (leader.person != view.me() && !view.state.people[view.me() as usize].apart)
            .then_some(Value::Person(leader.person))
    });
    registry.add_cue("company", &[Person], Number, |view, given| {
        Some((party(view, view.seen(given[0])?).len().saturating_sub(1) as f64).into())
    });
    registry.add_cue("conversing", &[Person], Bool, |view, given| {
        let other = view.seen(given[0])?;
        Some((matches!(other.body.bond, Some(Bond::Converses(_))) && party(view, other).len() > 1).into())
    });
    registry.add_cue("in_company", &[Me], Bool, |view, _| Some((!party(view, view.walker?).is_empty()).into()));
    registry.add_cue("with_me", &[Person], Bool, |view, given| {
        Some(party(view, view.walker?).contains(&given[0].person()?).into())
    });
    registry.add_cue("bound_for", &[Person], Place, |view, given| {
        let companions = party(view, view.walker?);
        let person = given[0].person().filter(|person| companions.contains(person))?;
        view.state.people[person as usize].goal.map(Value::Place)
    });
    registry.add_cue("stranger_ahead", &[Number], Person, |view, given| {
        let (me, range) = (view.walker?, metres(given[0].number()?));
        let suits = |other: &&Walker| {
            me.facing.dot((other.motion.at - me.motion.at).normalize_or_zero()) > AHEAD
                && other.striding
                && other.facing.dot(me.facing) > AHEAD
                && party(view, other).is_empty()
                && view.index.acquaintances.liking(me.person, other.person).is_none()
                && view.sees(other.spot())
        };
        let near = view.index.within(view.state, me.spot(), range).map(|(_, other)| other).filter(suits);
        near.min_by_key(|other| (other.motion.at.distance_squared(me.motion.at).to_bits(), other.person))
            .map(|other| Value::Person(other.person))
    });

    registry.add_primitive("accompany", &[Person], Channels::LEGS, Joined(|other, _| Bond::Accompanies(other)));
    registry.add_primitive("stand_with", &[Person], Channels::LEGS, Joined(|other, _| Bond::Converses(other)));
    let pursues = |other, run: &PrimitiveRun| {
        Bond::Pursues(other, (run.arguments[1].number().unwrap_or(0.0) as f32 * run.manner.tempo()).min(TOP_SPEED))
    };
    registry.add_primitive("keep_beside", &[Person, Number], Channels::LEGS, Joined(pursues));
    registry.add_primitive("intend", &[Person, Name], Channels::NONE, |doer: &mut Doer, run: &mut PrimitiveRun| {
        intend(doer, run.arguments[0], run.arguments[1].name())
    });
    registry.add_primitive("welcome", &[Person], Channels::NONE, |doer: &mut Doer, run: &mut PrimitiveRun| {
        intend(doer, run.arguments[0], None)
    });
    registry.add_primitive("leave_group", &[], Channels::NONE, |doer: &mut Doer, _: &mut PrimitiveRun| {
        if doer.is_person() {
            doer.request(Effect::LeaveGroup);
        }
        Progress::Done
    });
    registry.add_primitive("address", &[Person, Name, Name], Channels::VOICE, address);
    registry.add_primitive("consider", &[Person, Name], Channels::NONE, consider);
    registry.add_primitive("show", &[Name, Number, Event], Channels::NONE, show);
}

fn party<'a>(view: &View<'a>, walker: &Walker) -> &'a [u32] {
    view.index.row(walker.person).map_or(&[], |row| view.index.parties.with(row))
}

/// Keeps a bond with the person who is its first argument. The party that comes of it does the steering.
struct Joined(fn(u32, &PrimitiveRun) -> Bond);

impl Primitive for Joined {
    fn advance(&self, doer: &mut Doer, run: &mut PrimitiveRun) -> Progress {
        let view = &doer.view;
        let (Some(me), Some(person)) = (view.walker, run.arguments[0].person().filter(|&person| person != view.me()))
        else {
            return Progress::Failed("there was nobody to be with");
        };
        let Some(other) = view.index.walker(view.state, person) else { return Progress::Done };
        let ending = match self.0(person, run) {
            Bond::Accompanies(_) => end_of_walk(view, me, other),
            Bond::Pursues(..) => {
                view.locate(run.arguments[0]).is_none().then_some(Progress::Failed("they lost sight of them"))
            }
            Bond::Converses(_) => None,
        };
        if run.fresh && ending.is_none() {
            doer.set_off(run.arguments[0]);
            doer.request(Effect::Meet { other: person });
        }
        ending.unwrap_or(Progress::Until(doer.view.now() + CHECK))
    }

    fn show(&self, view: &View, run: &PrimitiveRun, body: &mut Body) {
        let (Some(me), Some(other)) = (view.walker, run.arguments[0].person()) else { return };
        body.bond = Some(self.0(other, run));
        // They go on as they were until their party says otherwise.
        body.course = if me.body.course == Course::Fixed { body.course } else { me.body.course };
    }
}

fn end_of_walk(view: &View, me: &Walker, leader: &Walker) -> Option<Progress> {
    let (scene, goal) = (view.scene, view.state.people[me.person as usize].goal);
    let welcomes = |intent: &Intent| intent.name.is_none() && intent.towards.is_none_or(|towards| towards == me.person);
    let is_apart = [me, leader].iter().any(|walker| view.state.people[walker.person as usize].apart);
    let is_welcome = scene.cast.group_of(me.person).contains(&leader.person) && !is_apart
        || view.state.memories[leader.person as usize].intents.iter().any(welcomes);
    let is_parting = match me.body.course {
        Course::Place { place, .. } if scene.places()[place as usize].is_exit && me.body.bond.is_some() => {
            match goal == Some(place) {
                true => me.arrived,
                false => {
                    view.index
                        .routing
                        .way_to_place(scene, place, me.surface, Footing { triangle: me.triangle, at: me.motion.at })
                        .remaining
                        < PARTING
                }
            }
        }
        _ => false,
    };
    match me.body.bond {
        _ if !is_welcome => Some(Progress::Failed("they were not welcome")),
        Some(Bond::Accompanies(_)) if view.index.head_of(view.state, me) == me.person => {
            Some(Progress::Failed("each was following the other"))
        }
        _ => is_parting.then_some(Progress::Done),
    }
}

/// With no `name`, it is a welcome.
fn intend(doer: &mut Doer, towards: Value, name: Option<passerby_action::Symbol>) -> Progress {
    let Some(goal) = doer.view.goal.filter(|_| doer.is_person()) else {
        return Progress::Failed("only a person can intend");
    };
    doer.request(Effect::Intend(Intent { goal, towards: towards.person(), name }));
    Progress::Done
}

/// Speech that only the one who is spoken to attends to.
fn address(doer: &mut Doer, run: &mut PrimitiveRun) -> Progress {
    let [Value::Person(to), Value::Name(kind), Value::Name(words)] = run.arguments[..] else { return UNKNOWN };
    if run.fresh {
        doer.signal(kind, Sense::Address { to, words }, EARSHOT, None);
        doer.note(NoteKind::Said { kind, words });
    }
    time_to_say(doer, run, words)
}

/// Starts one's own roles that notice the message, with the person for their source.
fn consider(doer: &mut Doer, run: &mut PrimitiveRun) -> Progress {
    let [Value::Person(person), Value::Name(kind)] = run.arguments[..] else { return UNKNOWN };
    if let Some(other) = doer.view.index.walker(doer.view.state, person) {
        doer.request(Effect::Signal(Signal::quiet(kind, Sense::Attention { to: doer.view.me() }, other)));
    }
    Progress::Done
}

fn show(doer: &mut Doer, run: &mut PrimitiveRun) -> Progress {
    let [Value::Name(kind), Value::Number(range), event] = run.arguments[..] else { return UNKNOWN };
    doer.signal(kind, Sense::Glimpse, metres(range), event.event());
    Progress::Done
}
