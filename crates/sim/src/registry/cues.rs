//! The standard cues. Those about other people tell only what a body shows, and only while it is seen.

use passerby_action::Type::{Bool, Me, Name, Number, Person, Place, Spot as SpotType, Target};
use passerby_action::{Value, seconds};
use passerby_space::route::Footing;
use passerby_space::walking::{Setting, sectors_of_row};
use passerby_space::{Spot, Surface, Vec2};

use super::view::spot_value;
use super::{Registry, View};
use crate::world::{SIGHT_RANGE, Sighting, Walker, unit};

/// Metres a second above which someone is running.
const RUNNING: f32 = 2.1;
/// Points tried in search of one that can be walked to.
const TRIES: usize = 8;
/// The farthest that a cue looks for a spot, in metres.
const FARTHEST: f64 = 200.0;

pub(super) fn register(registry: &mut Registry) {
    oneself(registry);
    surroundings(registry);
    others(registry);
    memory(registry);
}

fn oneself(registry: &mut Registry) {
    registry.add_cue("now", &[], Number, |view, _| Some(seconds(view.now()).into()));
    registry.add_random_cue("random", &[Number, Number], Number, |view, given| {
        let (low, high) = (given[0].number()?, given[1].number()?);
        Some((low + (high - low) * view.random()).into())
    });
    registry.add_cue("goal", &[Me], Place, |view, _| view.state.people.get(view.me() as usize)?.goal.map(Value::Place));
    registry.add_cue("stop", &[Me, Number], Place, |view, given| {
        let round = &view.scene.cast.crowds[view.scene.members().get(view.me() as usize)?.crowd].round;
        Some(Value::Place(round[(given[1].number()? as usize).checked_rem(round.len())?]))
    });
}

fn surroundings(registry: &mut Registry) {
    registry.add_cue("spot", &[Target], SpotType, |view, given| view.locate(given[0]).map(spot_value));
    registry.add_cue("distance", &[Target], Number, |view, given| between(view.here()?, view.locate(given[0])?));
    registry.add_cue("distance_between", &[Target, Target], Number, |view, given| {
        between(view.locate(given[0])?, view.locate(given[1])?)
    });
    registry.add_cue("sees", &[Target], Bool, |view, given| {
        Some(view.locate(given[0]).is_some_and(|spot| view.sees(spot)).into())
    });
    registry.add_cue("is_exit", &[Place], Bool, |view, given| Some(place(view, given[0])?.is_exit.into()));
    registry.add_cue("inside", &[Place], Bool, |view, given| Some(place(view, given[0])?.holds(view.here()?).into()));
    registry.add_cue("spot_at", &[Number, Number], SpotType, |view, given| {
        let (walker, angle, metres) = (view.walker?, given[0].number()?, given[1].number()?.clamp(0.0, FARTHEST));
        let at = walker.motion.at + walker.facing.rotate(unit(angle as f32)) * metres as f32;
        at.is_finite().then(|| spot_value(Spot { at, ..walker.spot() }))
    });
    registry.add_cue("way_round", &[Target, Number], SpotType, |view, given| {
        let (walker, centre) = (view.walker?, view.locate(given[0])?);
        let (berth, offset) = (given[1].number()?.clamp(0.0, FARTHEST) as f32, centre.at - walker.motion.at);
        let miss = walker.facing.perp_dot(offset);
        if centre.surface != walker.surface
            || !walker.body.course.is_going()
            || walker.facing.dot(offset) <= 0.0
            || miss.abs() >= berth
        {
            return None;
        }
        let Surface { mesh, walls, .. } = view.surface(centre);
        let beside =
            mesh.under(centre.at + offset.try_normalize()?.perp() * if miss > 0.0 { -berth } else { berth })?;
        mesh.straight_between(mesh.follow(walker.triangle, walker.motion.at, walls), beside)
            .then(|| spot_value(Spot { at: beside.at, ..centre }))
    });
    registry.add_random_cue("spot_in", &[Place], SpotType, |view, given| {
        let place = place(view, given[0])?;
        let mesh = &view.scene.ground.surface(place.level).mesh;
        reachable(view, place.level, (0..TRIES).map(|_| place.route.region.sample(mesh, || view.random())))
    });
    registry.add_random_cue("spot_near", &[Target, Number], SpotType, |view, given| {
        let (centre, radius) = (view.locate(given[0])?, given[1].number()?.clamp(0.0, FARTHEST));
        let offset = |_| unit((view.random() * std::f64::consts::TAU) as f32) * (radius * view.random().sqrt()) as f32;
        reachable(
            view,
            centre.surface,
            (0..TRIES).map(offset).filter_map(|offset| view.surface(centre).mesh.under(centre.at + offset)),
        )
    });
    registry.add_cue("occupancy", &[Number], Number, |view, given| {
        let (walker, row) = (view.walker?, view.index.row(view.me())?);
        let (walls, shut_doors) = (&view.surface(walker.spot()).walls, view.index.routing.shut_doors(walker.surface));
        let setting = Setting { walls, shut_doors, beyond: &[] };
        let sectors = sectors_of_row(&view.index.grid, &view.index.bodies, setting, row, walker.facing);
        Some((*sectors.occupancy.get((given[0].number()? as usize).checked_sub(1)?)?).into())
    });
}

fn others(registry: &mut Registry) {
    registry
        .add_cue("pace", &[Person], Number, |view, given| Some(view.seen(given[0])?.motion.velocity.length().into()));
    registry.add_cue("posture", &[Person], Name, |view, given| Some(view.seen(given[0])?.body.posture.into()));
    registry.add_cue("gesturing", &[Person, Name], Bool, |view, given| {
        Some((view.seen(given[0])?.body.gesture == Some(given[1].name()?)).into())
    });
    registry.add_cue("effort", &[Person, Name], Number, |view, given| {
        let name = view.index.script.symbols.text(given[1].name()?);
        let quality = passerby_action::QUALITIES.iter().position(|&quality| quality == name)?;
        Some(view.seen(given[0])?.body.manner.values()[quality].into())
    });
    registry.add_cue("nearest", &[Name], Person, |view, given| {
        let role = view.scene.library.traits.role;
        let fits = |other: &Walker| view.trait_of(other.person, role) == given[0];
        // Holders of a remembered role are listed, which saves searching a crowd for one.
        if view
            .scene
            .library
            .behaviours
            .values()
            .any(|behaviour| behaviour.remembers.contains(&given[0].name().unwrap_or(view.scene.library.standing)))
        {
            nearest_seen(
                view,
                view.state.memorable.iter().filter_map(|&person| view.index.walker(view.state, person)),
                fits,
            )
        } else {
            nearest_seen(view, in_range(view)?, fits)
        }
    });
    registry.add_cue("runner_from", &[Target], Person, |view, given| {
        let from = view.locate(given[0])?.at;
        nearest_seen(view, in_range(view)?, |other| {
            other.motion.velocity.dot((other.motion.at - from).normalize_or_zero()) > RUNNING
        })
    });
}

fn memory(registry: &mut Registry) {
    registry.add_cue("last_seen", &[Name], SpotType, |view, given| Some(spot_value(sighting(view, given[0])?.spot)));
    registry.add_cue("seen_ago", &[Name], Number, |view, given| {
        Some(seconds(view.now() - sighting(view, given[0])?.tick).into())
    });
    registry.add_cue("gone_towards", &[Name, Number], SpotType, |view, given| {
        let Sighting { spot, velocity, .. } = *sighting(view, given[0])?;
        let onward: Vec2 = velocity.try_normalize()? * given[1].number()?.clamp(0.0, FARTHEST) as f32;
        let mut nearer = (1..=TRIES).rev().map(|step| spot.at + onward * (step as f32 / TRIES as f32));
        reachable(view, spot.surface, nearer.by_ref().filter_map(|at| view.surface(spot).mesh.under(at)))
    });
    registry.add_cue("my_place", &[], SpotType, |view, _| view.my_place().map(|held| spot_value(held.spot)));
    registry.add_cue("heard_ago", &[Name], Number, |view, given| {
        let heard = view.memory().heard.iter().find(|heard| Some(heard.0) == given[0].name())?;
        Some(seconds(view.now() - heard.1).into())
    });
}

fn place<'a>(view: &View<'a>, value: Value) -> Option<&'a crate::Place> {
    if let Value::Place(place) = value { view.scene.places().get(place as usize) } else { None }
}

fn between(a: Spot, b: Spot) -> Option<Value> {
    (a.surface == b.surface).then(|| a.at.distance(b.at).into())
}

fn sighting<'a>(view: &View<'a>, role: Value) -> Option<&'a Sighting> {
    view.memory().sightings.iter().find(|sighting| Some(sighting.role) == role.name())
}

/// The first of `points` that can be walked to and is in no exit.
fn reachable(view: &View, surface: u16, mut points: impl Iterator<Item = Footing>) -> Option<Value> {
    let walker = view.walker.filter(|walker| walker.surface == surface)?;
    let mesh = &view.surface(walker.spot()).mesh;
    let found = points.find(|point| {
        mesh.island(point.triangle) == mesh.island(walker.triangle)
            && !view.scene.ground.in_an_exit(Spot { surface, at: point.at })
    })?;
    Some(spot_value(Spot { surface, at: found.at }))
}

fn in_range<'a>(view: &View<'a>) -> Option<impl Iterator<Item = &'a Walker>> {
    Some(view.index.within(view.state, view.here()?, SIGHT_RANGE).map(|(_, other)| other))
}

fn nearest_seen<'a>(
    view: &View,
    people: impl Iterator<Item = &'a Walker>,
    fits: impl Fn(&Walker) -> bool,
) -> Option<Value> {
    let here = view.here()?.at;
    let seen = people.filter(|other| other.person != view.me() && fits(other) && view.sees(other.spot()));
    seen.min_by_key(|other| (other.motion.at.distance_squared(here).to_bits(), other.person))
        .map(|other| Value::Person(other.person))
}
