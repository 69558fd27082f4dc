//! Cues and primitives for events, identities, and the places and objects that they name.

use passerby_action::Type::{Bool, Event, Me, Name, Number, Object, Person, Place, Target};
use passerby_action::{Channels, PrimitiveRun, Progress, Value, seconds};

use super::signs::UNKNOWN;
use super::{Doer, Registry, View};
use crate::library::Befalls;
use crate::world::{self, Effect, Site};

/// Metres added to the distance of something on another level.
const OTHER_LEVEL: f32 = 100.0;
/// Metres beyond closed ground within which someone is in harm's way.
const TOO_CLOSE: f32 = 0.3;

pub(super) fn register(registry: &mut Registry) {
    events(registry);
    selves(registry);
    names(registry);
    registry.add_primitive("start_event", &[Name, Target, Event], Channels::NONE, start_event);
    registry.add_primitive("respond", &[Event, Name], Channels::NONE, |doer: &mut Doer, run: &mut PrimitiveRun| {
        let ([Value::Event(event), Value::Name(name)], true) = (&run.arguments[..], doer.is_person()) else {
            return UNKNOWN;
        };
        doer.request(Effect::Respond { event: *event, name: *name });
        Progress::Committed
    });
    registry.add_primitive("meet", &[Person], Channels::NONE, |doer: &mut Doer, run: &mut PrimitiveRun| {
        run.arguments[0]
            .person()
            .filter(|_| doer.is_person())
            .into_iter()
            .for_each(|other| doer.request(Effect::Meet { other }));
        Progress::Done
    });
}

fn event<'a>(view: &View<'a>, value: Value) -> Option<&'a world::Event> {
    view.state.events.get(value.event()? as usize)
}

fn events(registry: &mut Registry) {
    registry.add_cue("person", &[Event], Person, |view, given| event(view, given[0])?.person.map(Value::Person));
    registry.add_cue("object", &[Event], Object, |view, given| event(view, given[0])?.object.map(Value::Object));
    registry.add_cue("part_of", &[Event], Event, |view, given| event(view, given[0])?.parent.map(Value::Event));
    registry.add_cue("location", &[Event], Place, |view, given| {
        view.scene.ground.place_at(event(view, given[0])?.spot).map(Value::Place)
    });
    registry.add_cue("over", &[Event], Bool, |view, given| Some(event(view, given[0])?.ended.is_some().into()));
    registry.add_cue("marked", &[Event, Name], Bool, |view, given| {
        Some(event(view, given[0])?.marks.contains(&given[1].name()?).into())
    });
    registry.add_cue("times", &[Event, Name], Number, |view, given| {
        let count = event(view, given[0])?.counts.iter().find(|count| Some(count.0) == given[1].name());
        Some(f64::from(count.map_or(0, |count| count.1)).into())
    });
    registry
        .add_cue("stage", &[Event], Name, |view, given| Some(event(view, given[0])?.stage(view.scene)?.name.into()));
    registry.add_cue("stage_time", &[Event], Number, |view, given| {
        Some(seconds(view.now() - event(view, given[0])?.stages.last()?.1).into())
    });
    registry.add_cue("emergency_level", &[Event], Number, |view, given| Some(event(view, given[0])?.level.into()));
    registry.add_cue("closes", &[Event], Number, |view, given| {
        Some(event(view, given[0])?.closed.map_or(0.0, |closed| closed.1).into())
    });
    registry.add_cue("participants", &[Event], Number, |view, given| {
        Some((event(view, given[0])?.participants.len() as f64).into())
    });
    registry.add_cue("attending", &[Me], Event, |view, _| {
        view.memory().attending.map(|attending| Value::Event(attending.event))
    });
    registry.add_cue("nearest_responding", &[Event, Name], Person, |view, given| {
        let (event, here) = (event(view, given[0])?, view.here()?);
        let response = view.scene.library.roles[event.kind(view.scene).response(given[1].name()?)? as usize].machine;
        let responds = |&&person: &&u32| {
            person != view.me()
                && view.state.memories[person as usize]
                    .attending
                    .is_some_and(|attending| attending.response == response)
        };
        let others =
            event.participants.iter().filter(responds).filter_map(|&person| view.index.walker(view.state, person));
        others
            .min_by_key(|other| (away(view, here, other.spot()).to_bits(), other.person))
            .map(|other| Value::Person(other.person))
    });
    registry.add_cue("in_harms_way", &[Event], Person, |view, given| {
        let (centre, radius) = event(view, given[0])?.closed?;
        let near = view.index.within(view.state, centre, radius + TOO_CLOSE).map(|(_, walker)| walker);
        let is_unhurt = |person: u32| {
            !view.state.events.iter().any(|other| other.parent == given[0].event() && other.person == Some(person))
        };
        let exposed = near.filter(|walker| {
            view.index.routing.clear_between(view.scene, centre, walker.motion.at) && is_unhurt(walker.person)
        });
        exposed
            .min_by_key(|walker| (walker.motion.at.distance(centre.at).to_bits(), walker.person))
            .map(|walker| Value::Person(walker.person))
    });
}

fn selves(registry: &mut Registry) {
    registry.add_cue("primed", &[Person], Name, |view, given| {
        view.state.people[view.seen(given[0])?.person as usize].primed.map(Value::Name)
    });
    registry.add_cue("has_identity", &[Me, Name], Bool, |view, given| Some(view.has_identity(given[1].name()?).into()));
    let own = |view: &View, tag: Value, fits: fn(Value) -> bool| {
        view.scene.cast.tags(view.me()).find(|own| Some(own.0) == tag.name() && fits(own.1)).map(|own| own.1)
    };
    registry.add_cue("own_place", &[Me, Name], Place, move |view, given| {
        own(view, given[1], |value| matches!(value, Value::Place(_)))
    });
    // One knows such things of those who are one's own.
    registry.add_cue("place_of", &[Person, Name], Place, |view, given| {
        let person = given[0].person().filter(|_| view.scene.cast.tags(view.me()).any(|own| own.1 == given[0]))?;
        view.scene
            .cast
            .tags(person)
            .find(|own| Some(own.0) == given[1].name() && own.1.person().is_none())
            .map(|own| own.1)
    });
    registry.add_cue("own_person", &[Me, Name], Person, move |view, given| {
        own(view, given[1], |value| value.person().is_some())
    });
}

fn names(registry: &mut Registry) {
    let named = |view: &View, name: Value, fits: fn(Value) -> bool| {
        view.scene.named.iter().find(|named| Some(named.0) == name.name() && fits(named.1)).map(|named| named.1)
    };
    registry.add_cue("place_named", &[Name], Place, move |view, given| {
        named(view, given[0], |value| value.object().is_none())
    });
    registry.add_cue("object_named", &[Name], Object, move |view, given| {
        named(view, given[0], |value| value.object().is_some())
    });
    registry.add_cue("nearest_place", &[Name], Place, |view, given| {
        let (here, typed) =
            (view.here()?, view.scene.place_types.iter().filter(|typed| Some(typed.1) == given[0].name()));
        let places = typed.map(|typed| Value::Place(typed.0));
        places.min_by_key(|&place| view.locate(place).map(|spot| away(view, here, spot).to_bits()))
    });
    registry.add_cue("head_count", &[Place], Number, |view, given| {
        let Value::Place(place) = given[0] else { return None };
        let place = &view.scene.places()[place as usize];
        Some(
            (view.state.walkers[view.index.grid.rows_on(place.level)]
                .iter()
                .filter(|walker| place.holds(walker.spot()))
                .count() as f64)
                .into(),
        )
    });
}

fn away(view: &View, from: passerby_space::Spot, to: passerby_space::Spot) -> f32 {
    let shifted = from.at + view.surface(from).shift_to(view.surface(to));
    shifted.distance(to.at) + if from.surface == to.surface { 0.0 } else { OTHER_LEVEL }
}

/// `start_event(kind, target, parent)`.
fn start_event(doer: &mut Doer, run: &mut PrimitiveRun) -> Progress {
    let (view, [name, target, parent]) = (&doer.view, [0, 1, 2].map(|argument| run.arguments[argument]));
    let Some(kind) = view.scene.library.events.values().position(|kind| Some(kind.name) == name.name()) else {
        return Progress::Failed("there is no such kind of event");
    };
    let body = target
        .person()
        .or_else(|| view.object(target)?.holder)
        .and_then(|person| view.index.walker(view.state, person));
    match body.map(|walker| walker.spot()).or_else(|| view.locate(target)) {
        Some(spot) if target.person().is_some() || view.scene.library.events[kind].befalls == Befalls::Place => {
            let site = Site { spot, person: target.person(), object: target.object() };
            doer.request(Effect::Start { kind: kind as u32, site, parent: parent.event() });
            Progress::Committed
        }
        _ => Progress::Failed("there was nobody or nowhere for it to befall"),
    }
}
