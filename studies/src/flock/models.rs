//! Three ways to fly, each an acceleration, and one bird's lesson in them.

use fastrand::Rng;
use glam::{Vec3, vec3};
use passerby_learn::{Ensemble, Member, Scenario, Selection, Settings};
use passerby_source::Problem;

use super::sky::{CRUISE, HARDEST, Sight, Sky};
use crate::rater::Scripted;

type Way = fn(&Sight) -> Vec3;

pub const MODELS: [(&str, Way); 3] = [("boid", boid), ("V-formation", formation), ("stunt", stunt)];
pub const STUNT: usize = 2;
const FEATURES: [&str; 6] = ["x", "y", "z", "clearance", "bearing", "leading"];
/// In metres: from where a boid turns away.
const WARY: f32 = 20.0;
/// In radians a second, and the seconds of a full circle at that rate.
const STUNT_TURN: f32 = 0.5;
const CIRCLE: f32 = std::f32::consts::TAU / STUNT_TURN;

fn cruise(sight: &Sight) -> Vec3 {
    (sight.heading() * CRUISE).extend(0.0) - sight.bird.velocity
}

/// Reynolds's cohesion, alignment and separation, and a turn away from an obstacle ahead.
fn boid(sight: &Sight) -> Vec3 {
    let steer =
        |[centre, velocity, push]: [Vec3; 3]| 0.15 * centre + 0.6 * (velocity - sight.bird.velocity) + 8.0 * push;
    let flocking = (cruise(sight) + sight.neighbours.map_or(Vec3::ZERO, steer)).clamp_length_max(HARDEST / 2.0);
    let alarm = (1.0 - sight.clearance / WARY).clamp(0.0, 1.0) * (sight.heading().dot(sight.obstacle) + 0.2).max(0.0);
    let aside = sight.heading().perp() * -sight.heading().perp_dot(sight.obstacle).signum();
    flocking + aside.extend(0.0) * 2.0 * HARDEST * alarm
}

fn formation(sight: &Sight) -> Vec3 {
    sight.place.map_or(cruise(sight), |[way, velocity]| 3.0 * way + 3.0 * (velocity - sight.bird.velocity))
}

/// Each bird goes through a figure of eight, an S, a loop left and a loop right, with level flight between.
fn stunt(sight: &Sight) -> Vec3 {
    /// The way to turn, and for what part of a circle.
    const PROGRAMME: [(f32, f32); 10] =
        [(1., 1.), (-1., 1.), (0., 1.), (1., 0.5), (-1., 0.5), (0., 1.), (1., 1.), (0., 1.), (-1., 1.), (0., 1.)];
    let whole: f32 = PROGRAMME.iter().map(|(_, part)| part).sum();
    let mut left = (sight.time / CIRCLE + 0.37 * sight.bird.name as f32) % whole;
    let now = PROGRAMME.iter().find(|(_, part)| {
        left -= part;
        left < 0.0
    });
    let turn = sight.heading().perp() * now.map_or(0.0, |(turn, _)| turn * STUNT_TURN * CRUISE);
    cruise(sight) + vec3(turn.x, turn.y, 0.0)
}

pub fn ensemble(settings: Settings) -> Result<Ensemble<Sight, [f32; 3]>, Problem> {
    let members =
        MODELS.map(|(name, way)| Member::rule(name, move |it| Some(way(it).clamp_length_max(HARDEST).into())));
    let describe = |sight: &Sight, features: &mut [f32]| {
        let Vec3 { x, y, z } = sight.bird.position;
        features.copy_from_slice(&[x, y, z, sight.clearance, sight.bearing(), f32::from(sight.place.is_none())]);
    };
    Ensemble::new(members.into(), &FEATURES, describe, Settings { selection: Selection::Blend, ..settings })
}

/// One formation alone in the sky. One of its birds is driven from outside, and the others keep their places.
#[derive(Clone, Debug)]
pub struct Lesson {
    sky: Sky,
    sights: Vec<Sight>,
    pupil: Sight,
}

impl Lesson {
    /// The pupil is the leader or the last follower, with even chances.
    pub fn new(mut random: Rng) -> Self {
        let mut sky = Sky::new(random.fork(), 40);
        for _ in 0..50 {
            sky.fly(&sky.sights(), formation);
        }
        sky.formations.truncate(1);
        let sights = sky.sights();
        Self { pupil: sights[if random.bool() { 0 } else { sights.len() - 1 }], sky, sights }
    }
}

impl Scenario for Lesson {
    type State = Sight;
    type Action = [f32; 3];

    fn state(&self) -> &Sight {
        &self.pupil
    }

    fn now(&self) -> f32 {
        self.pupil.time
    }

    fn advance(&mut self, action: Option<&[f32; 3]>) {
        let (name, own) = (self.pupil.bird.name, Vec3::from(action.copied().unwrap_or_default()));
        self.sky.fly(&self.sights, |sight| if sight.bird.name == name { own } else { formation(sight) });
        self.sights = self.sky.sights();
        self.pupil = *self.sights.iter().find(|sight| sight.bird.name == name).expect("no bird is lost");
    }
}

impl Scripted for Lesson {
    /// The boid the more, the closer an obstacle is ahead. For the rest, stunts for a leader and the V for a follower.
    fn liking(&self, model: usize) -> f32 {
        let Sight { clearance, place, .. } = self.pupil;
        let is_in_the_way = self.pupil.bearing() < 1.3 || clearance < 4.0;
        // In quarters, as on a slider.
        let threat = if is_in_the_way { ((27.0 - clearance) / 3.0).floor().clamp(0.0, 4.0) / 4.0 } else { 0.0 };
        let otherwise = if place.is_some() { 1 } else { STUNT };
        if model == 0 { threat } else { f32::from(model == otherwise) * (1.0 - threat) }
    }
}
