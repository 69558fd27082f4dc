//! Choosing among a crowd's goals, and changing one's mind.

use passerby_space::route::{Footing, SHUT_DOOR};

use super::{Course, State, World};
use crate::random::{Random, hash};
use crate::scene::{Choose, Crowd};

/// Another goal is taken only if the way to it costs less than this share of one's own, less these metres.
const CLEARLY_BETTER: (f32, f32) = (0.85, 4.0);
/// The share of people who think again each time, so that a queue does not change sides as one.
const THINKING_AGAIN: f64 = 0.2;
/// Only someone more `flexible` than this leaves their queue for another goal's: about a third of people.
const FLEXIBLE: f32 = 0.6;

impl World {
    /// A goal behind a shut door is chosen only if they all are.
    pub(super) fn choose_goal(&self, crowd: &Crowd, surface: u16, from: Footing, random: &mut Random) -> Option<u32> {
        let (scene, ground) = (&*self.scene, &self.scene.ground);
        let island = ground.surface(surface).mesh.island(from.triangle);
        let reachable = crowd.goals.iter().copied().filter(|&goal| ground.reaches(surface, island, goal));
        let now = |goal: u32| self.index.routing.way_to_place(scene, goal, surface, from).remaining;
        let barred = |goal: u32| self.index.routing.may_bar(scene) && now(goal) >= SHUT_DOOR;
        let any_open = !reachable.clone().all(barred);
        let mut open = reachable.filter(|&goal| !(any_open && barred(goal)));
        match crowd.choose {
            Choose::Random => open.nth(random.below(open.clone().count())),
            Choose::Quickest => open.min_by_key(|&goal| now(goal).to_bits()),
            Choose::Nearest => open.min_by_key(|&goal| {
                self.index.routing.shortest(scene, goal).way(&ground.site, surface, from).remaining.to_bits()
            }),
        }
    }

    /// The places that anyone is going to, or may choose instead.
    pub(super) fn places_in_demand(&self) -> Vec<u32> {
        let mut wanted = vec![false; self.scene.places().len()];
        for walker in &self.state.walkers {
            if let Course::Place { place, .. } = walker.body.course {
                wanted[place as usize] = true;
            }
        }
        for crowd in self.scene.cast.crowds.iter().filter(|crowd| crowd.choose == Choose::Quickest) {
            crowd.goals.iter().for_each(|&goal| wanted[goal as usize] = true);
        }
        (0..).zip(wanted).filter_map(|(place, wanted)| wanted.then_some(place)).collect()
    }

    /// Someone whom a crush has swept into another of their crowd's exits takes it. Turning back would plug it for good.
    pub(super) fn take_exits_swept_into(&mut self) {
        let (scene, State { walkers, people, tick, .. }) = (&*self.scene, &mut self.state);
        for (walker, row) in walkers.iter().zip(0..).filter(|(walker, _)| walker.queueing.is_on(*tick)) {
            let (member, goal) = (&scene.members()[walker.person as usize], &mut people[walker.person as usize].goal);
            let is_exit = |place: &u32| scene.places()[*place as usize].is_exit;
            let is_given = member.given_goal().is_some();
            let is_bound =
                matches!(walker.body.course, Course::Place { place, .. } if *goal == Some(place) && is_exit(&place));
            let mut exits = scene.cast.crowds[member.crowd].goals.iter().copied().filter(is_exit);
            if is_bound
                && !is_given
                && let Some(exit) = exits.find(|&exit| scene.places()[exit as usize].holds(walker.spot()))
            {
                *goal = Some(exit);
                self.index.awake.push(row);
            }
        }
    }

    /// Those on their way to one of several goals take another if theirs is shut off or, if they want the quickest, slower.
    pub(super) fn reconsider_goals(&mut self) {
        let scene = std::sync::Arc::clone(&self.scene);
        let may_bar = self.index.routing.may_bar(&scene);
        let has_choice = |crowd: &Crowd| crowd.goals.len() > 1 && (crowd.choose == Choose::Quickest || may_bar);
        for row in (0..self.state.walkers.len()).take_while(|_| scene.cast.crowds.iter().any(has_choice)) {
            let walker = &self.state.walkers[row];
            let (person, member) = (walker.person as usize, &scene.members()[walker.person as usize]);
            let crowd = &scene.cast.crowds[member.crowd];
            let Course::Place { place, .. } = walker.body.course else { continue };
            let is_given = member.given_goal().is_some();
            if !has_choice(crowd) || is_given || self.state.people[person].goal != Some(place) {
                continue;
            }
            let surface = scene.ground.surface(walker.surface);
            let from = surface.mesh.follow(walker.triangle, walker.motion.at, &surface.walls);
            let cost = |goal: u32| self.index.routing.way_to_place(&scene, goal, walker.surface, from).remaining;
            let mut random = Random::new(self.state.seed, member.key, self.state.tick, const { hash("another goal") });
            let own = cost(place);
            let is_flexible = self.state.trait_of(&scene, person as u32, scene.library.traits.flexible) > FLEXIBLE;
            if own >= SHUT_DOOR || crowd.choose == Choose::Quickest && is_flexible && random.uniform() < THINKING_AGAIN
            {
                let other = self.choose_goal(crowd, walker.surface, from, &mut random);
                // The role that is taking them there either leaves or stays, so an exit is changed only for an exit.
                let is_exit = |goal: u32| scene.places()[goal as usize].is_exit;
                if other.is_some_and(|other| {
                    is_exit(other) == is_exit(place) && cost(other) < CLEARLY_BETTER.0 * own - CLEARLY_BETTER.1
                }) {
                    self.state.people[person].goal = other;
                    self.index.awake.push(row as u32);
                }
            }
        }
    }
}
