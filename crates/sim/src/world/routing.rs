//! The ways to places and points as they are now, with doors and crowds. All of it follows from the state.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use passerby_action::Tick;
use passerby_source::Problem;
use passerby_space::plan::Walls;
use passerby_space::route::{Directions, Footing, Hindrances, Region, SHUT_DOOR, Way};
use passerby_space::{Spot, Vec2};

use super::congestion::{Delays, LOOK_EVERY};
use super::renewal::Renewal;
use super::{State, Walker, World};
use crate::Scene;
use crate::random::mix;
use crate::scene::{Ground, Passage};

/// Routes to single points are kept while their triangles number fewer than this, which is about 100 MB.
const KEPT_TRIANGLES: usize = 12_000_000;

/// By how much the quickest way must be nearer to how someone faces, as a difference of cosines, to be another queue's.
const SAME_QUEUE: f32 = 0.4;

/// Where people queue for a lift, each gives up their place after the first number of ticks and up to the second more.
const LIFT_PATIENCE: (Tick, Tick) = (150, 900);

/// Metres that routes keep from closed ground, and by which someone is so far in that any way out will do.
const FROM_HAZARD: f32 = 0.4;
const WELL_INSIDE: f32 = 0.2;

/// Metres that a route to a point covers, if that will do. Most such walks are a few steps round a corner.
const REACHES: [u16; 3] = [10, 30, 90];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Extent {
    Metres(u16),
    Surface,
    Site,
}

/// The surface and triangle that it leads to, and what it covers.
type PointKey = (u16, u32, Extent);

/// A route depends on its key alone, so what is kept here has no bearing on a run.
#[derive(Default)]
struct PointRoutes {
    /// Each with the count of uses at its last.
    kept: BTreeMap<PointKey, (Arc<Directions>, u64)>,
    uses: u64,
}

impl PointRoutes {
    fn get(&mut self, key: PointKey, most: usize, find: impl FnOnce() -> Directions) -> Arc<Directions> {
        self.uses += 1;
        let (route, used) = self.kept.entry(key).or_insert_with(|| (find().into(), 0));
        *used = self.uses;
        let route = Arc::clone(route);
        if self.kept.len() > most.clamp(16, 2048)
            && let Some((&stalest, _)) = self.kept.iter().min_by_key(|(_, kept)| kept.1)
        {
            self.kept.remove(&stalest);
        }
        route
    }
}

#[derive(Default)]
pub(crate) struct Routing {
    /// The middle and the radius of each patch of closed ground.
    hazards: Vec<(Spot, f32)>,
    /// The flights and lifts that lead into closed ground at one of their stops.
    closed_joins: Vec<usize>,
    /// By surface, as are the next two. It is empty if every door is open.
    shut_doors: Vec<Option<Walls>>,
    for_doors: Vec<Hindrances>,
    for_doors_and_crowds: Vec<Hindrances>,
    /// By place, as is the next. It is empty if every door is open, and the scene's own routes serve.
    past_doors: Vec<OnceLock<Directions>>,
    /// Empty if nobody is held up.
    past_crowds: Vec<OnceLock<Directions>>,
    renewal: Option<Renewal>,
    to_points: Mutex<PointRoutes>,
}

impl Routing {
    pub fn new(scene: &Scene, state: &State) -> Self {
        let (ground, mut routing) = (&scene.ground, Self::default());
        let yields =
            |door| scene.furniture.doorways.iter().any(|doorway| doorway.door == door && state.yields(scene, doorway));
        let barred = || (0..ground.doors.len()).filter(|&door| !state.doors_open[door] && !yields(door));
        routing.hazards = state.live.iter().filter_map(|&event| state.events[event as usize].closed).collect();
        let is_hindered = barred().next().is_some() || !routing.hazards.is_empty();
        for level in (0..ground.site.surfaces().len() as u16).filter(|_| is_hindered) {
            let (mut hindrances, mesh) = (Hindrances::default(), &ground.surface(level).mesh);
            let doors = barred().map(|door| &ground.doors[door]).filter(|door| door.level == level);
            doors.for_each(|door| hindrances.shut(mesh, door.line));
            let hazards = routing.hazards.iter().filter(|hazard| hazard.0.surface == level);
            hazards.for_each(|&(centre, radius)| hindrances.close(mesh, centre.at, radius + FROM_HAZARD));
            routing.for_doors.push(hindrances);
        }
        routing.close_landings(&scene.ground);
        if !routing.for_doors.is_empty() {
            routing.past_doors.resize_with(scene.places().len(), OnceLock::new);
        }
        routing.place_doors(scene, state);
        routing.take_in_crowds(scene, state);
        routing
    }

    /// Stepping off a flight or a lift into closed ground crosses no edge of it, so the step itself counts as shut.
    fn close_landings(&mut self, ground: &Ground) {
        for (passage, number) in ground.passages.iter().zip(0..).filter(|(passage, _)| !passage.boarding) {
            let link = ground.site.link(number);
            let touches = |&(centre, radius): &(Spot, f32)| {
                let (low, high) = link.landing.area().bounds();
                centre.surface == link.to && centre.at.clamp(low, high).distance(centre.at) < radius
            };
            if self.hazards.iter().any(touches) {
                self.for_doors[usize::from(link.from)].waits.push((number, SHUT_DOOR));
                self.closed_joins.push(passage.join);
            }
        }
    }

    /// Whether it leads on to a flight or a lift that has closed ground at a stop.
    pub fn is_closed(&self, passage: Passage) -> bool {
        passage.boarding && self.closed_joins.contains(&passage.join)
    }

    /// Whether the only way on from a spot that is safe is by a flight or a lift into closed ground.
    pub fn boards_for_hazard(&self, ground: &Ground, from: Spot, way: &Way) -> bool {
        let holds = |&(centre, radius): &(Spot, f32)| {
            centre.surface == from.surface && centre.at.distance(from.at) < radius + FROM_HAZARD
        };
        way.remaining >= SHUT_DOOR
            && way.link.is_some_and(|link| self.is_closed(ground.passages[link as usize]))
            && !self.hazards.iter().any(holds)
    }

    /// Has the shut doors block bodies and sight. That is all that a door does if people can open it.
    pub fn place_doors(&mut self, scene: &Scene, state: &State) {
        let ground = &scene.ground;
        let shut = || ground.doors.iter().zip(&state.doors_open).filter(|(_, open)| !**open).map(|(door, _)| door);
        self.shut_doors.clear();
        for level in (0..ground.levels.len() as u16).filter(|_| shut().next().is_some()) {
            let lines: Vec<[Vec2; 2]> = shut().filter(|door| door.level == level).map(|door| door.line).collect();
            self.shut_doors.push((!lines.is_empty()).then(|| Walls::standing(&lines)));
        }
    }

    fn take_in_crowds(&mut self, scene: &Scene, state: &State) {
        let (delays, renewal) = (&state.congestion.heeded, self.renewal.take());
        self.past_crowds.clear();
        if !delays.are_any() {
            return;
        }
        self.past_crowds.resize_with(scene.places().len(), OnceLock::new);
        let Some(mut renewal) = renewal else { return self.for_doors_and_crowds = self.hindered_by(scene, delays) };
        renewal.finish(scene).for_each(|(place, route)| self.past_crowds[place as usize] = route.into());
        self.for_doors_and_crowds = renewal.hindrances;
    }

    fn hindered_by(&self, scene: &Scene, delays: &Delays) -> Vec<Hindrances> {
        let mut hindrances = self.for_doors.clone();
        delays.hinder(&scene.ground, &mut hindrances);
        hindrances
    }

    #[inline]
    pub fn shut_doors(&self, surface: u16) -> Option<&Walls> {
        self.shut_doors.get(usize::from(surface))?.as_ref()
    }

    /// Whether no shut door stands between a spot and a point of its surface.
    #[inline]
    pub fn no_door_between(&self, from: Spot, to: Vec2) -> bool {
        self.shut_doors(from.surface).is_none_or(|doors| doors.clear_between(from.at, to))
    }

    /// Whether a step from a spot to a point keeps out of closed ground, or leads out of it.
    #[inline]
    pub fn no_hazard_between(&self, from: Spot, to: Vec2) -> bool {
        self.hazards.iter().filter(|hazard| hazard.0.surface == from.surface).all(|&(centre, radius)| {
            let (inward, step) = (centre.at - from.at, to - from.at);
            let nearest = step * (inward.dot(step) / step.length_squared().max(1e-6)).clamp(0.0, 1.0);
            inward.length() < radius - WELL_INSIDE || inward.dot(step) <= 0.0 || nearest.distance(inward) >= radius
        })
    }

    /// Whether one can walk straight there, as far as doors and hazards go.
    #[inline]
    pub fn open_between(&self, from: Spot, to: Vec2) -> bool {
        self.no_door_between(from, to) && self.no_hazard_between(from, to)
    }

    /// Whether any way may be shut.
    pub fn may_bar(&self, scene: &Scene) -> bool {
        !scene.ground.doors.is_empty() || !self.hazards.is_empty()
    }

    /// Whether neither a wall nor a shut door does.
    #[inline]
    pub fn clear_between(&self, scene: &Scene, from: Spot, to: Vec2) -> bool {
        scene.ground.surface(from.surface).walls.clear_between(from.at, to) && self.no_door_between(from, to)
    }

    /// The quickest way.
    #[inline(always)]
    pub fn to_place<'a>(&'a self, scene: &'a Scene, place: u32) -> &'a Directions {
        match self.past_crowds.get(place as usize) {
            Some(known) => known.get_or_init(|| scene.ground.directions(place, &self.for_doors_and_crowds)),
            None => self.shortest(scene, place),
        }
    }

    /// The way if nobody else were about.
    #[inline]
    pub fn shortest<'a>(&'a self, scene: &'a Scene, place: u32) -> &'a Directions {
        match self.past_doors.get(place as usize) {
            Some(known) => known.get_or_init(|| scene.ground.directions(place, &self.for_doors)),
            None => scene.ground.unhindered(place),
        }
    }

    /// Someone in a queue keeps their place in it. Of the quickest way and the shortest, they take the one nearer to how
    /// they face; the quickest alone would send those at the back wandering round it.
    pub fn way_in_queue(
        &self,
        scene: &Scene,
        walker: &Walker,
        place: u32,
        from: Footing,
        quickest: Way,
        now: Tick,
    ) -> Way {
        let gives_up = || {
            let patience = LIFT_PATIENCE.0 + (mix(u64::from(walker.person)) % u64::from(LIFT_PATIENCE.1)) as Tick;
            self.has_lift_queue_on(walker.surface) && walker.queueing.age(now) > patience
        };
        if self.past_crowds.is_empty() || gives_up() {
            return quickest;
        }
        let shortest = self.shortest(scene, place).way(&scene.ground.site, walker.surface, from);
        if (shortest.direction - quickest.direction).dot(walker.facing) > -SAME_QUEUE { shortest } else { quickest }
    }

    pub fn way_to_place(&self, scene: &Scene, place: u32, surface: u16, from: Footing) -> Way {
        self.to_place(scene, place).way(&scene.ground.site, surface, from)
    }

    fn has_lift_queue_on(&self, surface: u16) -> bool {
        self.for_doors_and_crowds.get(usize::from(surface)).is_some_and(|hindrances| !hindrances.waits.is_empty())
    }

    /// The route to one triangle, shared by everyone who is going to a point in it. It ignores crowds, and may cover no
    /// more than is needed to get there from `from`.
    pub fn to_point(&self, scene: &Scene, from: (u16, u32), (surface, triangle): (u16, u32)) -> Arc<Directions> {
        let (site, mesh) = (&scene.ground.site, &scene.ground.surface(surface).mesh);
        let (goal, most) = (|| Arc::new(Region::triangle(triangle, mesh)), KEPT_TRIANGLES / scene.ground.triangles);
        let linked = from.0 != surface || mesh.island(from.1) != mesh.island(triangle);
        let mut routes = self.to_points.lock().unwrap_or_else(PoisonError::into_inner);
        let straight = if linked { f32::INFINITY } else { mesh.metres_between(from.1, triangle) };
        for reach in REACHES.into_iter().filter(|&reach| straight < f32::from(reach)) {
            let find = || site.directions_near(surface, goal(), &self.for_doors, reach.into());
            let route = routes.get((surface, triangle, Extent::Metres(reach)), most, find);
            if route.most_remaining(site, surface, from.1) <= f32::from(reach) {
                return route;
            }
        }
        let key = (surface, triangle, if linked { Extent::Site } else { Extent::Surface });
        routes.get(key, most, || site.directions(surface, &goal(), &self.for_doors, linked))
    }
}

impl World {
    /// The number of the door with this name.
    pub fn door(&self, name: &str) -> Result<usize, Problem> {
        self.scene.ground.door(name)
    }

    pub fn is_door_open(&self, door: usize) -> bool {
        self.state.doors_open[door]
    }

    /// Opens or shuts a door. Routes and choices of exit follow from the next step.
    pub fn set_door(&mut self, door: usize, open: bool) {
        if std::mem::replace(&mut self.state.doors_open[door], open) != open {
            self.state.doors_moved = true;
        }
    }

    pub(super) fn reroute(&mut self) {
        let (scene, now) = (Arc::clone(&self.scene), self.state.tick);
        for (number, door) in scene.ground.doors.iter().enumerate() {
            if let Ok(found) = door.changes.binary_search_by_key(&now, |change| change.0) {
                self.set_door(number, door.changes[found].1);
            }
        }
        if now.is_multiple_of(LOOK_EVERY) {
            self.take_exits_swept_into();
        }
        self.weigh_congestion();
        let congestion = &mut self.state.congestion;
        let crowds_moved =
            congestion.coming.take_if(|(_, from)| *from <= now).map(|(delays, _)| congestion.heeded = delays).is_some();
        let doors_moved = std::mem::take(&mut self.state.doors_moved);
        if doors_moved {
            self.index.routing = Routing::new(&scene, &self.state);
        } else if crowds_moved {
            self.index.routing.take_in_crowds(&scene, &self.state);
        }
        if doors_moved || crowds_moved {
            let (mut wanted, routing) = (self.places_in_demand(), &self.index.routing);
            self.workers.share(&mut wanted, 1, &mut vec![(); self.workers.parts()], |_, places, ()| {
                places.iter().for_each(|&place| _ = routing.to_place(&scene, place));
            });
            self.reconsider_goals();
        } else if let Some((delays, from)) = &self.state.congestion.coming {
            let renewal = self.index.routing.renewal.take();
            let mut renewal = renewal.unwrap_or_else(|| {
                Renewal::new(
                    &scene,
                    self.index.routing.hindered_by(&scene, delays),
                    self.places_in_demand(),
                    from - now,
                )
            });
            renewal.advance(&scene, &self.workers);
            self.index.routing.renewal = Some(renewal);
        }
    }
}
