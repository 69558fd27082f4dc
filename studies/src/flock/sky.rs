//! Birds over a field that wraps at its edges, with trees and a mountain. All numbers are reconstructed.

use std::sync::Arc;

use fastrand::Rng;
use glam::{Vec2, Vec3, Vec3Swizzles, vec2};

/// Metres, seconds and radians throughout.
pub const FIELD: f32 = 400.0;
pub const STEP: f32 = 0.1;
pub const CRUISE: f32 = 10.0;
pub const HARDEST: f32 = 12.0;
const SPEEDS: [f32; 2] = [6.0, 15.0];
pub const HEIGHTS: [f32; 2] = [8.0, 40.0];
const TREES: usize = 80;
const NEIGHBOURHOOD: f32 = 20.0;
/// Formations join when their leaders are this near, and a bird leaves one whose leader is twice as far.
const JOINING: f32 = 35.0;
const LARGEST_FORMATION: usize = 9;
/// Between birds along a wing, backwards and sideways.
const SPACING: f32 = 4.0;
/// The clearance of a bird that has nothing nearer.
const OPEN: f32 = 60.0;

#[derive(Clone, Copy, Debug)]
pub struct Obstacle {
    pub centre: Vec2,
    radius: f32,
    /// How much narrower it is for each metre up.
    taper: f32,
}

impl Obstacle {
    pub fn radius_at(&self, height: f32) -> f32 {
        self.radius - self.taper * height
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Bird {
    pub name: usize,
    pub position: Vec3,
    pub velocity: Vec3,
    is_inside: bool,
}

/// All that a bird's models know.
#[derive(Clone, Copy, Debug)]
pub struct Sight {
    pub bird: Bird,
    pub time: f32,
    /// To the side of the nearest obstacle; negative within it.
    pub clearance: f32,
    /// Towards its centre, of length 1.
    pub obstacle: Vec2,
    /// Over the neighbours: the mean way to them, their mean velocity, and a push from those too near.
    pub neighbours: Option<[Vec3; 3]>,
    /// For a follower: the way to its place in the V, and the leader's velocity.
    pub place: Option<[Vec3; 2]>,
}

impl Sight {
    pub fn heading(&self) -> Vec2 {
        self.bird.velocity.xy().normalize_or(Vec2::X)
    }

    /// Of the obstacle, from 0 straight ahead to π behind.
    pub fn bearing(&self) -> f32 {
        libm::acosf(self.heading().dot(self.obstacle).clamp(-1.0, 1.0))
    }
}

#[derive(Clone, Debug)]
pub struct Sky {
    pub obstacles: Arc<[Obstacle]>,
    /// The first of each leads it. A lone bird leads itself.
    pub formations: Vec<Vec<Bird>>,
    pub steps: usize,
    /// How often a bird has entered an obstacle. It flies on through.
    pub collisions: usize,
}

/// The shortest way, which may cross an edge.
fn way(from: Vec3, to: Vec3) -> Vec3 {
    let wrap = |gap: f32| if gap.abs() > FIELD / 2.0 { gap - FIELD.copysign(gap) } else { gap };
    Vec3::new(wrap(to.x - from.x), wrap(to.y - from.y), to.z - from.z)
}

impl Sky {
    pub fn new(mut random: Rng, birds: usize) -> Self {
        let mut unit = || Vec3::new(random.f32(), random.f32(), random.f32());
        let mountain = Obstacle { centre: Vec2::splat(FIELD / 2.0), radius: 55.0, taper: 0.7 };
        let trees = std::iter::repeat_with(&mut unit)
            .map(|it| Obstacle { centre: it.xy() * FIELD, radius: 3.0 + 3.0 * it.z, taper: 0.0 })
            .filter(|tree| tree.centre.distance(mountain.centre) > mountain.radius);
        let obstacles = trees.take(TREES).chain([mountain]).collect();
        let bird = |name| {
            let (place, heading) = (unit(), (unit() - 0.5) * Vec3::new(1.0, 1.0, 0.2));
            let position = (place.xy() * FIELD).extend(HEIGHTS[0] + place.z * (HEIGHTS[1] - HEIGHTS[0]));
            // Starting within an obstacle is no collision.
            vec![Bird { name, position, velocity: heading.normalize_or(Vec3::X) * CRUISE, is_inside: true }]
        };
        Self { obstacles, formations: (0..birds).map(bird).collect(), steps: 0, collisions: 0 }
    }

    /// Of each bird, formation by formation.
    pub fn sights(&self) -> Vec<Sight> {
        let birds: Vec<Bird> = self.formations.concat();
        let ranked =
            self.formations.iter().flat_map(|it| it.iter().enumerate().map(|(rank, bird)| (&it[0], rank, bird)));
        ranked.map(|(leader, rank, bird)| self.sight(*bird, leader, rank, &birds)).collect()
    }

    fn sight(&self, bird: Bird, leader: &Bird, rank: usize, all: &[Bird]) -> Sight {
        let (mut clearance, mut obstacle) = (OPEN, -bird.velocity.xy());
        for other in self.obstacles.iter() {
            let towards = way(bird.position, other.centre.extend(0.0)).xy();
            let gap = towards.length() - other.radius_at(bird.position.z);
            if gap < clearance {
                (clearance, obstacle) = (gap, towards);
            }
        }
        let (mut sums, mut count) = ([Vec3::ZERO; 3], 0.0);
        for other in all {
            let to = way(bird.position, other.position);
            if to.length_squared() < NEIGHBOURHOOD * NEIGHBOURHOOD && other.name != bird.name {
                sums = [sums[0] + to, sums[1] + other.velocity, sums[2] - to / to.length_squared().max(0.1)];
                count += 1.0;
            }
        }
        let place = (rank > 0).then(|| {
            let (ahead, wing) = (leader.velocity.xy().normalize_or(Vec2::X), if rank % 2 == 1 { 1.0 } else { -1.0 });
            let offset = ahead.rotate(vec2(-1.0, wing)) * SPACING * rank.div_ceil(2) as f32;
            [way(bird.position, leader.position) + offset.extend(0.0), leader.velocity]
        });
        let neighbours = (count > 0.0).then(|| [sums[0] / count, sums[1] / count, sums[2]]);
        Sight {
            bird,
            time: self.steps as f32 * STEP,
            clearance,
            obstacle: obstacle.normalize_or(Vec2::X),
            neighbours,
            place,
        }
    }

    /// One step, given this step's [`sights`](Self::sights) and what each bird makes of its own.
    pub fn fly(&mut self, sights: &[Sight], mut acceleration: impl FnMut(&Sight) -> Vec3) {
        for (bird, sight) in self.formations.iter_mut().flatten().zip(sights) {
            self.collisions += usize::from(sight.clearance < 0.0 && !bird.is_inside);
            bird.is_inside = sight.clearance < 0.0;
            let velocity = bird.velocity + acceleration(sight).clamp_length_max(HARDEST) * STEP;
            bird.velocity = velocity.clamp_length(SPEEDS[0], SPEEDS[1]);
            let next = bird.position + bird.velocity * STEP;
            bird.position = next.xy().rem_euclid(Vec2::splat(FIELD)).extend(next.z.clamp(HEIGHTS[0], HEIGHTS[1]));
            if bird.position.z != next.z {
                bird.velocity.z = 0.0;
            }
        }
        self.steps += 1;
        if self.steps.is_multiple_of(10) {
            self.regroup();
        }
    }

    fn regroup(&mut self) {
        let apart = |a: &Bird, b: &Bird| way(a.position, b.position).length();
        let mut strays = Vec::new();
        for formation in &mut self.formations {
            let leader = formation[0];
            strays.extend(formation.extract_if(.., |bird| apart(bird, &leader) > 2.0 * JOINING).map(|bird| vec![bird]));
        }
        let mut waiting = std::mem::take(&mut self.formations);
        waiting.append(&mut strays);
        // The smaller joins the larger.
        waiting.sort_by_key(|formation| std::cmp::Reverse(formation.len()));
        for mut formation in waiting {
            let takes = |host: &&mut Vec<Bird>| {
                host.len() + formation.len() <= LARGEST_FORMATION && apart(&host[0], &formation[0]) < JOINING
            };
            match self.formations.iter_mut().find(takes) {
                Some(host) => host.append(&mut formation),
                None => self.formations.push(formation),
            }
        }
    }
}
