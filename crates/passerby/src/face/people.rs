//! Everyone present, as columns.

use passerby_action::Symbol;
use passerby_sim::World;

use super::Simulation;

/// In place of a word's number, for no gesture.
pub const NO_WORD: u32 = u32::MAX;

/// A row for each person present, in order of their number.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct People {
    pub person: Vec<u32>,
    pub position: Vec<[f64; 3]>,
    /// Metres a second.
    pub velocity: Vec<[f32; 2]>,
    /// Unit vectors, of the body and of the eyes.
    pub facing: Vec<[f32; 2]>,
    pub gaze: Vec<[f32; 2]>,
    /// A position among the scene's levels. On a flight or in a lift, that of the nearer.
    pub level: Vec<u16>,
    /// These three are for [`Simulation::word`].
    pub posture: Vec<u32>,
    pub gesture: Vec<u32>,
    pub activity: Vec<u32>,
}

/// Where minds want their bodies to go, in the rows of [`People`].
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Wishes {
    /// The point that they make for, or the middle of the place; their own position if they mean to stay.
    pub target: Vec<[f64; 3]>,
    /// Metres a second with nobody in the way; 0 if they mean to stay.
    pub speed: Vec<f32>,
    /// The step that the engine would take for them, round walls and people, in metres a second.
    pub velocity: Vec<[f32; 2]>,
}

/// Columns, and the tick that they are of.
#[derive(Default)]
pub(super) struct Cached<T>(T, Option<u32>);

impl<T> Cached<T> {
    fn of(&mut self, world: &World, fill: impl FnOnce(&mut T)) -> &T {
        if self.1.replace(world.tick()) != self.1 {
            fill(&mut self.0);
        }
        &self.0
    }
}

impl People {
    fn fill(&mut self, world: &World) {
        let Self { person, position, velocity, facing, gaze, level, posture, gesture, activity } = self;
        person.clear();
        person.extend(world.footprints().map(|footprint| footprint.person));
        person.sort_unstable();
        [&mut *velocity, facing, gaze].into_iter().for_each(Vec::clear);
        [&mut *posture, gesture, activity].into_iter().for_each(Vec::clear);
        position.clear();
        level.clear();
        for body in person.iter().filter_map(|&person| world.figure(person)) {
            position.push(body.position);
            velocity.push(body.velocity);
            facing.push(body.facing);
            gaze.push(body.gaze);
            level.push(body.level);
            posture.push(body.posture.0);
            gesture.push(body.gesture.map_or(NO_WORD, |word| word.0));
            activity.push(body.activity.0);
        }
    }
}

impl Simulation {
    /// They are gathered once a step, when first asked for.
    pub fn people(&mut self) -> &People {
        self.people.of(&self.world, |people| people.fill(&self.world))
    }

    pub fn wishes(&mut self) -> &Wishes {
        let (world, people) = (&self.world, self.people.of(&self.world, |people| people.fill(&self.world)));
        self.wishes.of(world, |wishes| {
            let all: Vec<_> = people.person.iter().filter_map(|&person| world.wish(person)).collect();
            wishes.target = all.iter().zip(&people.position).map(|(wish, &here)| wish.target.unwrap_or(here)).collect();
            wishes.speed = all.iter().map(|wish| wish.speed).collect();
            wishes.velocity = all.iter().map(|wish| wish.velocity).collect();
        })
    }

    /// The word for a posture, a gesture or an activity. Its number holds for as long as the simulation lasts, and
    /// after loading.
    pub fn word(&self, number: u32) -> Option<&str> {
        self.world.word_of(Symbol(number))
    }
}
