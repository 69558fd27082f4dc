//! Cues about objects and the places at them. Where an object lies and what state it is in are common knowledge.

use passerby_action::Type::{
    Bool, Kind, Me, Name, Nothing, Number, Object as ObjectType, Person, Place, Spot as SpotType, Target,
};
use passerby_action::{IS_A, NEVER, Symbol, Value, seconds, ticks};
use passerby_space::{Spot, Vec2};

use super::view::spot_value;
use super::{Registry, View};
use crate::world::{HeldPlace, Object, RESTING, Slot};

/// Metres added to the distance of something on another level.
const OTHER_LEVEL: f32 = 100.0;
/// Metres short of it at which a walk ends: for a person, an object with no site to stand at, and anything else.
const BERTHS: [f64; 3] = [0.9, 0.6, 0.2];

pub(super) fn register(registry: &mut Registry) {
    finding(registry);
    structure(registry);
    belongings(registry);
    places(registry);
}

fn finding(registry: &mut Registry) {
    registry.add_cue("exists", &[Target], Bool, |view, given| {
        Some(Value::Bool(match given[0] {
            Value::Person(person) => view.index.row(person).is_some(),
            Value::Object(_) => view.object(given[0]).is_some(),
            other => other != Value::Unknown,
        }))
    });
    registry.add_cue(IS_A, &[Target, Kind], Bool, |view, given| {
        let (kinds, object) = (&view.scene.library.kinds, view.object(given[0]));
        Some(
            object
                .zip(kinds.kind_named(given[1].name()?))
                .is_some_and(|(object, kind)| kinds.is_a(object.kind, kind))
                .into(),
        )
    });
    registry.add_cue("nearest_object", &[Kind], ObjectType, |view, given| view.nearest_object(given[0], |_| true));
    registry.add_cue("nearest_that", &[Kind, Name, Bool], ObjectType, |view, given| {
        let quality = given[1].name()?;
        view.nearest_object(given[0], |object| view.quality(object, quality) == Some(given[2]))
    });
    registry.add_cue("free_in", &[Kind, Place], ObjectType, |view, given| {
        let Value::Place(place) = given[1] else { return None };
        view.nearest_object(given[0], |object| {
            view.is_free(object) && view.scene.places()[place as usize].holds(object.spot)
        })
    });
    registry.add_cue("has_quality", &[ObjectType, Name, Bool], Bool, |view, given| {
        Some((view.quality(view.object(given[0])?, given[1].name()?)? == given[2]).into())
    });
    registry.add_cue("object_for", &[Place], ObjectType, |view, given| {
        let Value::Place(place) = given[0] else { return None };
        view.scene.furniture.of_place[place as usize].map(Value::Object).filter(|&object| view.object(object).is_some())
    });
    registry.add_cue("next_change", &[ObjectType, Name, Nothing, Number], Number, |view, given| {
        let wanted = (given[0].object()?, view.scene.library.kinds.state_named(given[1].name()?)?, given[2]);
        let earliest = view.now().saturating_add(ticks(given[3].number()?));
        let changes = view.state.changes.iter().filter(|change| (change.object, change.state, change.value) == wanted);
        let times = changes.filter_map(|change| {
            change.at.checked_add(earliest.saturating_sub(change.at).div_ceil(change.every).checked_mul(change.every)?)
        });
        Some(seconds(times.filter(|&time| time != NEVER).min()? - view.now()).into())
    });
}

fn structure(registry: &mut Registry) {
    registry.add_cue("part", &[ObjectType, Kind], ObjectType, |view, given| {
        let (kinds, mut parts) =
            (&view.scene.library.kinds, view.scene.furniture.parts(given[0].object()?).map(Value::Object));
        let kind = kinds.kind_named(given[1].name()?)?;
        parts.find(|&part| view.object(part).is_some_and(|part| kinds.is_a(part.kind, kind)))
    });
    registry.add_cue("whole", &[ObjectType], ObjectType, |view, given| {
        view.scene.furniture.whole(given[0].object()?).map(Value::Object)
    });
    registry.add_cue("place", &[ObjectType], Place, |view, given| {
        view.scene.furniture.objects.get(given[0].object()? as usize)?.place.map(Value::Place)
    });
    registry.add_cue("approach", &[Target], SpotType, |view, given| view.destination(given[0]).map(spot_value));
    registry.add_cue("far_side", &[ObjectType, Number], SpotType, |view, given| {
        let object = view.object(given[0])?;
        let away = object.facing * object.facing.dot(object.spot.at - view.here()?.at).signum();
        Some(spot_value(Spot {
            at: object.spot.at + away * given[1].number()?.clamp(0.0, 200.0) as f32,
            ..object.spot
        }))
    });
    registry.add_cue("grasp_site", &[ObjectType], SpotType, |view, given| view.grasp_site(given[0]).map(spot_value));
    registry.add_cue("berth", &[Target], Number, |view, given| {
        let [person, object, point] = BERTHS;
        Some(Value::Number(match view.object(given[0]) {
            Some(held) if held.holder.is_some() => person,
            Some(_) if view.site(given[0]).is_none() => object,
            _ if given[0].person().is_some() => person,
            _ if let Some((_, radius)) =
                given[0].event().and_then(|event| view.state.events[event as usize].closed) =>
            {
                f64::from(radius) + person
            }
            _ => point,
        }))
    });
}

fn belongings(registry: &mut Registry) {
    registry.add_cue("holder", &[ObjectType], Person, |view, given| view.object(given[0])?.holder.map(Value::Person));
    registry.add_cue("holding", &[ObjectType], Bool, |view, given| {
        Some(view.object(given[0]).is_some_and(|object| object.holder == Some(view.me())).into())
    });
    registry.add_cue("carried", &[Kind], ObjectType, |view, given| {
        let (kinds, mut carried) = (&view.scene.library.kinds, view.memory().carried.iter().copied());
        let kind = kinds.kind_named(given[0].name()?)?;
        carried.rfind(|&object| kinds.is_a(view.state.objects[object as usize].kind, kind)).map(Value::Object)
    });
    for (name, firmly) in [("touching", false), ("grasping", true)] {
        registry.add_cue(name, &[ObjectType], Bool, move |view, given| {
            Some(
                view.memory()
                    .hand
                    .is_some_and(|(object, grips)| Value::Object(object) == given[0] && (grips || !firmly))
                    .into(),
            )
        });
    }
    registry.add_cue("upright", &[Me], Bool, |view, _| Some(view.memory().rest.is_none().into()));
}

fn places(registry: &mut Registry) {
    registry.add_cue("free", &[ObjectType], Bool, |view, given| Some(view.is_free(view.object(given[0])?).into()));
    registry.add_cue("has_place", &[Target], Bool, |view, given| Some(view.place_at(given[0]).is_some().into()));
    registry.add_cue("my_turn", &[Target], Bool, |view, given| {
        Some(view.place_at(given[0]).and_then(|held| view.slot(held)).is_some_and(|slot| !slot.in_line).into())
    });
    registry.add_cue("place_faces", &[], SpotType, |view, _| {
        let held = view.my_place()?;
        Some(spot_value(Spot { at: view.slot(held)?.faces, ..held.spot }))
    });
    registry.add_cue("before_place", &[Number], SpotType, |view, given| {
        let held = view.my_place()?;
        let at = held.spot.at
            + (view.slot(held)?.faces - held.spot.at).normalize_or_zero()
                * given[0].number()?.clamp(-10.0, 10.0) as f32;
        Some(spot_value(if view.surface(held.spot).walls.clear_between(held.spot.at, at) {
            Spot { at, ..held.spot }
        } else {
            held.spot
        }))
    });
    registry.add_cue("line_length", &[ObjectType], Number, |view, given| {
        let slots = view.object(given[0])?.slots.iter().flatten();
        Some((slots.filter(|slot| slot.holder.is_some()).count() as f64).into())
    });
    registry.add_cue("line_end", &[ObjectType], SpotType, |view, given| {
        let object = view.object(given[0])?;
        let last = object.slots.iter().flatten().rfind(|slot| slot.holder.is_some());
        last.map(|slot| Spot { at: slot.at, ..object.spot }).or_else(|| view.destination(given[0])).map(spot_value)
    });
    registry.add_cue("shortest_line", &[Kind, Number], ObjectType, |view, given| {
        let metres_per_person = given[1].number()? as f32;
        let waiting =
            |object: &Object| object.slots.iter().flatten().filter(|slot| slot.holder.is_some()).count() as f32;
        view.best_object(given[0], |object| Some(waiting(object) * metres_per_person.max(0.0)))
    });
}

impl<'a> View<'a> {
    pub(crate) fn object(&self, value: Value) -> Option<&'a Object> {
        self.state.objects.get(value.object()? as usize).filter(|object| !object.gone)
    }

    /// This goal's place, or else the one where they sit or lie.
    pub(super) fn my_place(&self) -> Option<&'a HeldPlace> {
        let places = &self.memory().places;
        [self.goal, Some(RESTING)].into_iter().find_map(|goal| places.iter().find(|held| Some(held.goal) == goal))
    }

    pub(super) fn place_at(&self, owner: Value) -> Option<&'a HeldPlace> {
        self.my_place().filter(|held| held.owner == owner)
    }

    fn slot(&self, held: &HeldPlace) -> Option<&'a Slot> {
        self.state.offering(held.owner)?.1?.get(held.slot)
    }

    /// Whether nobody holds it, and it has a place to spare if it has any.
    fn is_free(&self, object: &Object) -> bool {
        let spare = |slots: &Vec<Slot>| slots.iter().any(|slot| slot.holder.is_none() && !slot.in_line);
        let offers_none = || self.scene.library.kinds.all[object.kind as usize].offers.is_empty();
        object.holder.is_none() && (object.slots.as_ref().is_none_or(spare) || offers_none())
    }

    fn quality(&self, object: &Object, quality: Symbol) -> Option<Value> {
        let kinds = &self.scene.library.kinds;
        if Some(quality) == kinds.free {
            Some(self.is_free(object).into())
        } else {
            object.value(kinds.state_named(quality)?)
        }
    }

    fn nearest_object(&self, kind: Value, suits: impl Fn(&Object) -> bool) -> Option<Value> {
        self.best_object(kind, |object| suits(object).then_some(0.0))
    }

    /// Of the objects of a kind that nobody holds, the one for which distance and `penalty` come to the fewest metres.
    fn best_object(&self, kind: Value, penalty: impl Fn(&Object) -> Option<f32>) -> Option<Value> {
        let (kinds, here) = (&self.scene.library.kinds, self.here()?);
        let kind = kinds.kind_named(kind.name()?)?;
        let made =
            self.state.loose.iter().filter(|&&object| kinds.is_a(self.state.objects[object as usize].kind, kind));
        let costs = self.scene.furniture.of_kind[kind as usize].iter().chain(made).filter_map(|&number| {
            let object = self.object(Value::Object(number)).filter(|object| object.holder.is_none())?;
            let elsewhere = if object.spot.surface == here.surface { 0.0 } else { OTHER_LEVEL };
            Some(((object.spot.at.distance(here.at) + elsewhere + penalty(object)?).to_bits(), number))
        });
        costs.min().map(|(_, number)| Value::Object(number))
    }

    /// Where to go for a target: at an object, one's place or the nearest site to stand at.
    pub(super) fn destination(&self, target: Value) -> Option<Spot> {
        target.object().and_then(|_| self.site(target)).or_else(|| self.locate(target))
    }

    /// A part that has no sites of its own is used from those of its whole.
    fn site(&self, target: Value) -> Option<Spot> {
        let object = self.object(target).filter(|object| object.holder.is_none())?;
        let own = self.nearest_of(object, self.scene.library.kinds.all[object.kind as usize].approach.iter().copied());
        let of_whole = || self.site(Value::Object(self.scene.furniture.whole(target.object()?)?));
        self.place_at(target).map(|held| held.spot).or(own).or_else(of_whole)
    }

    pub(super) fn grasp_site(&self, target: Value) -> Option<Spot> {
        let object = self.object(target)?;
        let sites = self.scene.library.kinds.all[object.kind as usize].grasp.iter().map(|site| site.0);
        self.nearest_of(object, sites).filter(|_| object.holder.is_none()).or_else(|| self.locate(target))
    }

    fn nearest_of(&self, object: &Object, offsets: impl Iterator<Item = Vec2>) -> Option<Spot> {
        let here = self.here()?.at;
        let nearest = offsets
            .map(|offset| object.spot.at + object.facing.rotate(offset))
            .min_by_key(|at| at.distance(here).to_bits());
        nearest.map(|at| Spot { at, ..object.spot })
    }
}
