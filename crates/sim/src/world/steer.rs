//! What a body's course asks of its next step.

use passerby_space::route::{Footing, SHUT_DOOR, Way};
use passerby_space::walking::Intent;
use passerby_space::{Spot, Vec2};

use super::crossing::pushed_across;
use super::enter::usual_speed;
use super::walk::Context;
use super::{Course, Index, Walker};
use crate::Scene;
use crate::scene::{FlightKind, Lift, Means};

/// Metres a second for someone standing who makes way.
const SHUFFLE: f32 = 0.8;
/// Near the end of a course, speed is at most the first plus the second times the metres left.
const ARRIVAL: (f32, f32) = (0.35, 1.3);
/// The least distance that can be asked for, in metres. Closer than this, a body would overshoot.
const CLOSEST: f32 = 0.15;
/// Metres off the mesh from which someone first gets back on to it.
const ASTRAY: f32 = 0.2;
/// Metres before a shut door at which one waits.
const BEFORE_DOOR: f32 = 0.6;
/// Metres from the middle of a lift's cabin at which one stops, and the speed under which one settles for anywhere in it.
const MIDDLE_OF_CABIN: f32 = 0.25;
const SETTLING: f32 = 0.15;

impl Index {
    /// `None` if there is no way there.
    pub fn course_to(&self, scene: &Scene, walker: &Walker, spot: Spot, within: f32, speed: f32) -> Option<Course> {
        let (mut course, from) = self.routed_course_to(scene, walker, spot, within, speed)?;
        if let Course::Point { aim, straight, .. } = &mut course {
            *straight = spot.surface == walker.surface
                && scene.ground.surface(walker.surface).mesh.straight_between(from, *aim)
                && self.routing.open_between(walker.spot(), aim.at);
        }
        Some(course)
    }

    /// The same without looking whether one can go straight, which costs the most; and where they stand.
    pub fn routed_course_to(
        &self,
        scene: &Scene,
        walker: &Walker,
        spot: Spot,
        within: f32,
        speed: f32,
    ) -> Option<(Course, Footing)> {
        let (ground, surface) = (&scene.ground, scene.ground.surface(walker.surface));
        let from = surface.mesh.follow(walker.triangle, walker.motion.at, &surface.walls);
        let here = (walker.surface, surface.mesh.island(from.triangle));
        let aim = ground.footing(spot).filter(|aim| {
            let there = (spot.surface, ground.surface(spot.surface).mesh.island(aim.triangle));
            there == here || ground.site.islands_reaching([there]).contains(&here)
        })?;
        Some((Course::Point { surface: spot.surface, aim, straight: false, within: within.max(CLOSEST), speed }, from))
    }
}

#[derive(Clone, Copy, Default)]
pub(super) enum Stride {
    #[default]
    Still,
    Walk(Intent),
    /// With the ground, at this velocity.
    Ride(Vec2),
}

#[derive(Clone, Copy, Default)]
pub(super) struct Steering {
    pub stride: Stride,
    /// The link that they stand in and want to take.
    pub link: Option<u32>,
    /// The way that they would like to be going and the speed; zero if they have nowhere to go.
    pub aim: Vec2,
    pub wanted_speed: f32,
}

fn standing(walker: &Walker) -> Intent {
    Intent { direction: Vec2::ZERO, speed: SHUFFLE, stop_in: 0.0, dodge: walker.avoiding.dodge }
}

/// Steers someone who has only to follow the `quickest` way to their place, as most have, and else returns false.
#[inline(always)]
pub(super) fn steer_plainly(
    walker: &Walker,
    footing: Footing,
    quickest: Way,
    context: Context,
    steering: &mut Steering,
) -> bool {
    let (Course::Place { speed, .. }, now) = (walker.body.course, context.state.tick) else { return false };
    let is_plain = quickest.remaining < SHUT_DOOR
        && footing.at.distance_squared(walker.motion.at) <= ASTRAY * ASTRAY
        && !walker.queueing.is_on(now)
        && !walker.queueing.waits(now)
        && context.scene.ground.join(walker.surface).is_none();
    if is_plain {
        let intent = Intent { direction: quickest.direction, speed, stop_in: f32::MAX, ..standing(walker) };
        *steering = Steering { stride: Stride::Walk(intent), link: None, aim: intent.direction, wanted_speed: speed };
    }
    is_plain
}

/// `quickest` is the way to their place, if that is already known.
#[inline(never)]
pub(super) fn steer(
    walker: &mut Walker,
    footing: Footing,
    quickest: Option<Way>,
    context: Context,
    steering: &mut Steering,
) {
    steer_on_a_level(walker, footing, quickest, context, steering);
    if context.scene.ground.join(walker.surface).is_some() {
        *steering = on_a_join(walker, *steering, context);
    }
}

#[inline(always)]
fn steer_on_a_level(
    walker: &mut Walker,
    footing: Footing,
    quickest: Option<Way>,
    context: Context,
    steering: &mut Steering,
) {
    let (Context { scene, state, index, .. }, at) = (context, walker.motion.at);
    let going_nowhere = |stride| Steering { stride, link: None, aim: Vec2::ZERO, wanted_speed: 0.0 };
    let (way, speed, stop_in) = match walker.body.course {
        Course::Fixed => return *steering = going_nowhere(Stride::Still),
        Course::Stand { .. } => return *steering = going_nowhere(Stride::Walk(standing(walker))),
        Course::Place { place, speed } => {
            let quickest =
                quickest.unwrap_or_else(|| index.routing.way_to_place(scene, place, walker.surface, footing));
            let is_queueing = walker.queueing.is_on(state.tick);
            let way = if is_queueing {
                index.routing.way_in_queue(scene, walker, place, footing, quickest, state.tick)
            } else {
                quickest
            };
            (way, speed, f32::MAX)
        }
        Course::Point { surface, aim, straight, within, speed } => {
            let way = match surface == walker.surface && (straight || footing.triangle == aim.triangle) {
                true => {
                    Way { direction: (aim.at - at).normalize_or_zero(), remaining: at.distance(aim.at), link: None }
                }
                false => routed(walker.surface, footing, surface, aim, context),
            };
            if way.remaining <= within && surface == walker.surface {
                walker.arrive(state.tick);
                return *steering = going_nowhere(Stride::Walk(standing(walker)));
            }
            walker.note_remaining(way.remaining, state.tick);
            let stop_in = (way.remaining - within).max(0.0);
            (way, speed.min(ARRIVAL.0 + ARRIVAL.1 * stop_in), stop_in)
        }
    };

    let (mut aim, mut link, mut barred) = (way.direction, None, false);
    if footing.at.distance_squared(at) > ASTRAY * ASTRAY {
        aim = (footing.at - at).normalize();
    } else if way.remaining >= SHUT_DOOR && index.routing.boards_for_hazard(&scene.ground, walker.spot(), &way) {
        barred = true;
    } else if let Some(number) = way.link.filter(|&link| scene.ground.site.link(link).entry.area().contains(footing.at))
    {
        (link, aim, barred) =
            (Some(number), scene.ground.passages[number as usize].onward, !state.admits(&scene.ground, number));
    } else if way.remaining >= SHUT_DOOR && !index.routing.open_between(walker.spot(), at + aim * BEFORE_DOOR) {
        walker.queueing.wait(state.tick);
    }
    let gives_way = walker.queueing.waits(state.tick);
    if gives_way && !link.is_some_and(|link| scene.ground.is_for_a_lift(link)) {
        link = pushed_across(&scene.ground, walker, footing.at)
            .filter(|&link| !index.routing.is_closed(scene.ground.passages[link as usize]));
    }
    let waits = barred || gives_way;
    let intent = if waits { standing(walker) } else { Intent { direction: aim, speed, stop_in, ..standing(walker) } };
    *steering = Steering { stride: Stride::Walk(intent), link, aim, wanted_speed: speed };
}

#[cold]
fn routed(on: u16, from: Footing, surface: u16, aim: Footing, Context { scene, index, .. }: Context) -> Way {
    let route = index.routing.to_point(scene, (on, from.triangle), (surface, aim.triangle));
    let way = route.way(&scene.ground.site, on, from);
    Way { remaining: if on == surface { way.remaining.max(from.at.distance(aim.at)) } else { way.remaining }, ..way }
}

/// Changes the steering to suit a flight or a lift, if they are on one.
fn on_a_join(walker: &Walker, mut steering: Steering, context @ Context { scene, state, .. }: Context) -> Steering {
    let flight = match scene.ground.join(walker.surface).map(|(_, join)| &join.means) {
        None => return steering,
        Some(Means::Lift(lift)) => return in_a_lift(walker, lift, steering, context),
        Some(Means::Flight(flight)) => flight,
    };
    let (metres, along) = flight.along(walker.motion.at);
    if !(0.0..flight.length).contains(&metres) {
        return steering;
    }
    if flight.kind == FlightKind::Escalator {
        return Steering {
            stride: Stride::Ride(along * flight.belt()),
            link: None,
            aim: along,
            wanted_speed: flight.belt(),
        };
    }
    if let Stride::Walk(intent) = &mut steering.stride
        && intent.direction != Vec2::ZERO
    {
        let traits = &scene.library.traits;
        let [age, own] = [traits.age, traits.speed].map(|index| state.trait_of(scene, walker.person, index));
        intent.speed = flight.speed(intent.direction.dot(along) > 0.0, age, intent.speed, [own, usual_speed(age, 0.5)]);
        steering.wanted_speed = intent.speed;
    }
    steering
}

/// Into the cabin, and out again when it is open at their level.
#[cold]
fn in_a_lift(
    walker: &Walker,
    lift: &Lift,
    steering: Steering,
    Context { scene, state, index, .. }: Context,
) -> Steering {
    let Some(number) = index.link_off(scene, walker) else { return steering };
    let (at, lobby) = (walker.motion.at, &scene.ground.site.link(number).entry);
    let settled = || {
        at.distance(lift.middle) < MIDDLE_OF_CABIN
            || lift.cabin.area().contains(at) && walker.motion.velocity.length() < SETTLING
    };
    let (towards, link) = match state.admits(&scene.ground, number) {
        true if lobby.area().contains(at) => (scene.ground.passages[number as usize].onward, Some(number)),
        true => (lobby.nearest_inside(at) - at, None),
        false if settled() => (Vec2::ZERO, None),
        false => (lift.middle - at, None),
    };
    let intent = Intent { direction: towards.normalize_or_zero(), stop_in: towards.length(), ..standing(walker) };
    Steering { stride: Stride::Walk(intent), link, aim: intent.direction, wanted_speed: 0.0 }
}
