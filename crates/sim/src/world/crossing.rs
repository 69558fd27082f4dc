//! Stepping from one surface to another: asked for while walking, and granted in order of row.

use passerby_action::seconds;
use passerby_space::route::Footing;
use passerby_space::walking::{Outward, VIEW_RANGE, WALL_GAP};
use passerby_space::{Spot, Vec2};

use super::{Course, Index, State, Walker, World};
use crate::Scene;
use crate::scene::{Ground, Means};

#[derive(Clone, Copy, Debug)]
pub(super) struct Crossing {
    pub row: usize,
    pub link: u32,
}

impl State {
    /// Whether a link can be taken now.
    pub(super) fn admits(&self, ground: &Ground, link: u32) -> bool {
        let passage = ground.passages[link as usize];
        match (&ground.joins[passage.join].means, passage.boarding) {
            (Means::Flight(_), boarding) => !boarding || seconds(self.tick) >= self.next_boarding[passage.join],
            (Means::Lift(_), true) => self.cabins[passage.join].lets_in_at(passage.stop, self.tick),
            (Means::Lift(_), false) => self.cabins[passage.join].is_open_at(passage.stop, self.tick),
        }
    }
}

/// The link at the end of a flight that someone who gives way is being moved into. Without it, the end of their surface
/// would pin them in the way.
pub(super) fn pushed_across(ground: &Ground, walker: &Walker, at: Vec2) -> Option<u32> {
    let of_flight = |join: usize| {
        ground.joins[join].links.clone().find(|&number| {
            let link = ground.site.link(number);
            link.from == walker.surface
                && walker.motion.urge.dot(ground.passages[number as usize].onward) > 0.0
                && link.entry.area().contains(at)
        })
    };
    match ground.join(walker.surface) {
        Some((join, _)) => of_flight(join),
        None => ground.landings[usize::from(walker.surface)]
            .near(walker.triangle)
            .iter()
            .find_map(|landing| of_flight(landing.join)),
    }
}

impl Index {
    /// The link by which someone in a lift means to leave it.
    pub(super) fn link_off(&self, scene: &Scene, walker: &Walker) -> Option<u32> {
        match walker.body.course {
            Course::Place { place, .. } => self.routing.shortest(scene, place).best_link(walker.surface),
            Course::Point { surface, aim, .. } => self
                .routing
                .to_point(scene, (walker.surface, walker.triangle), (surface, aim.triangle))
                .best_link(walker.surface),
            _ => None,
        }
    }

    /// Collects those on other surfaces who share a walker's room, at the end of a flight. If one of two people is
    /// collected for the other, so is the other for them. The driven bodies that they heed are collected too.
    #[inline(always)]
    pub(super) fn collect_beyond(&self, ground: &Ground, state: &State, walker: &Walker, beyond: &mut Vec<Outward>) {
        beyond.clear();
        if !self.outsiders.is_empty() {
            beyond.extend(self.outsiders.of(walker.person));
        }
        let at = walker.motion.at;
        let mut collect = |surface: u16, shares: &dyn Fn(Vec2) -> bool| {
            let shift = ground.surface(walker.surface).shift_to(ground.surface(surface));
            let near = self.within(state, Spot { surface, at: at + shift }, VIEW_RANGE).map(|(_, other)| other);
            beyond.extend(
                near.filter(|other| shares(other.motion.at))
                    .map(|other| Outward { at: other.motion.at - shift, ..other.outward() }),
            );
        };
        match ground.join(walker.surface) {
            None => {
                for landing in ground.landings[usize::from(walker.surface)].near(walker.triangle) {
                    if landing.holds(at)
                        && let Means::Flight(flight) = &ground.joins[landing.join].means
                    {
                        collect(ground.surface_of_join(landing.join), &|point| flight.is_near_end(point, landing.stop));
                    }
                }
            }
            Some((number, join)) => {
                for (stop, &level) in join.levels.iter().enumerate() {
                    if let Means::Flight(flight) = &join.means
                        && flight.is_near_end(at, stop)
                        && let Some(landing) = ground.landings[usize::from(level)].of(number, stop)
                    {
                        collect(level, &|point| landing.holds(point));
                    }
                }
            }
        }
    }
}

impl World {
    pub(super) fn cross(&mut self) {
        let scene = std::sync::Arc::clone(&self.scene);
        let mut crossings = std::mem::take(&mut self.walking[0].crossings);
        self.walking.iter_mut().for_each(|buffers| crossings.append(&mut buffers.crossings));
        for &Crossing { row, link: number } in &crossings {
            let (link, passage) = (scene.ground.site.link(number), scene.ground.passages[number as usize]);
            let (walker, to) = (&self.moved[row], scene.ground.surface(link.to));
            let at = walker.motion.at + scene.ground.surface(link.from).shift_to(to);
            if walker.leaving || !self.state.admits(&scene.ground, number) {
                continue;
            }
            let fits = |footing: &Footing| footing.at.distance(at) < WALL_GAP && to.walls.distance(at) >= WALL_GAP;
            let Some(footing) = to.mesh.nearest(at, &to.walls).filter(fits).map(|footing| Footing { at, ..footing })
            else {
                continue;
            };
            let means = &scene.ground.joins[passage.join].means;
            // Those in a lift and those outside do not see each other, so they may have to squeeze past.
            let room = match means {
                Means::Lift(_) => self.room_near((link.to, footing)).map(|(_, footing)| footing),
                Means::Flight(_) => self.has_room(Spot { surface: link.to, at }).then_some(footing),
            };
            let Some(footing) = room else { continue };
            self.entered.add(Spot { surface: link.to, at: footing.at });
            self.moved[row].step_on_to(link.to, footing, self.state.tick);
            match means {
                Means::Flight(flight) if passage.boarding => {
                    let next = &mut self.state.next_boarding[passage.join];
                    *next = next.max(seconds(self.state.tick) - 0.1) + f64::from(flight.interval);
                }
                Means::Flight(_) => {}
                Means::Lift(_) => self.state.cabins[passage.join].note_use(self.state.tick),
            }
        }
        self.run_lifts(&crossings);
        crossings.clear();
        self.walking[0].crossings = crossings;
    }

    /// The level that a spot counts as being on, and its place and height in the plan's own metres. On a flight or in
    /// a lift, that is the nearer level.
    #[inline]
    pub fn locate(&self, Spot { surface, at }: Spot) -> (u16, [f64; 3]) {
        let ground = &self.scene.ground;
        let [x, y] = ground.surface(surface).to_plan(at);
        let (level, z) = match ground.join(surface) {
            None => (surface, ground.surface(surface).elevation),
            Some((number, join)) => match &join.means {
                Means::Flight(flight) => ground.between(
                    [join.levels[0], join.levels[1]],
                    f64::from((flight.along(at).0 / flight.length).clamp(0.0, 1.0)),
                ),
                Means::Lift(_) => self.state.cabins[number].position(ground, join, self.state.tick),
            },
        };
        (level, [x, y, z])
    }
}
