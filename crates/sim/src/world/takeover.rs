//! People whom a player steers. They walk, avoid and are seen as anyone is; only their agenda waits.

use passerby_action::Symbol;
use passerby_source::Problem;
use passerby_space::{Spot, Vec2};
use serde::{Deserialize, Serialize};

use super::{Body, Course, Focus, RESTING, Walker, World};

/// Metres ahead that someone who is steered by direction makes for: the first that is in the clear.
const AHEAD: [f32; 3] = [2.0, 1.0, 0.5];
/// Metres from a point at which they have reached it.
const THERE: f32 = 0.25;
/// Metres a second.
const RUNNING: f32 = 3.2;

/// What a player asks of a body, until they ask something else. With neither `towards` nor `to` it stands.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Steering {
    /// A heading to walk in.
    pub towards: Option<f32>,
    /// A level, and a point of it to find the way to.
    pub to: Option<(String, [f64; 2])>,
    /// A heading to face while standing.
    pub facing: Option<f32>,
    pub run: bool,
    /// One that the library knows, such as `wave`.
    pub gesture: Option<String>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Puppet {
    person: u32,
    towards: Option<Vec2>,
    to: Option<Spot>,
    facing: Option<Vec2>,
    run: bool,
    gesture: Option<Symbol>,
}

impl World {
    pub fn is_taken_over(&self, person: u32) -> bool {
        self.state.hosting.puppets.iter().any(|puppet| puppet.person == person)
    }

    pub(super) fn take_over(&mut self, person: u32, steering: &Steering) -> Result<(), Problem> {
        let direction = |heading: Option<f32>| match heading {
            Some(heading) if !heading.is_finite() => Err(Problem::new("a heading must be a number of radians")),
            _ => Ok(heading.map(|heading| Vec2::new(libm::cosf(heading), libm::sinf(heading)))),
        };
        let gesture = |name: &String| {
            self.index.script.symbols.find(name).ok_or_else(|| Problem::new(format!("no gesture is called `{name}`")))
        };
        let puppet = Puppet {
            person,
            towards: direction(steering.towards)?,
            to: steering.to.as_ref().map(|(level, at)| self.on_floor(level, *at)).transpose()?,
            facing: direction(steering.facing)?,
            run: steering.run,
            gesture: steering.gesture.as_ref().map(gesture).transpose()?,
        };
        // To turn or to wave does not end an option that the player has chosen.
        let goes_on = self.is_taken_over(person)
            && self.is_playing_option(person)
            && (puppet.towards.is_none() && puppet.to.is_none());
        if !goes_on {
            self.abandon_option(person);
        }
        self.state.hosting.puppets.retain(|puppet| puppet.person != person);
        self.state.hosting.puppets.push(puppet);
        self.wake(person);
        if !goes_on && self.state.memories[person as usize].rest.take().is_some() {
            self.release_place(person, RESTING);
        }
        Ok(())
    }

    pub(super) fn release(&mut self, person: u32) {
        self.state.hosting.puppets.retain(|puppet| puppet.person != person);
        self.reconsider(person);
        self.wake(person);
    }

    /// So that they stay where an option leaves them.
    pub(super) fn halt_puppet(&mut self, person: u32) {
        let puppets = self.state.hosting.puppets.iter_mut().filter(|puppet| puppet.person == person);
        puppets.for_each(|puppet| (puppet.towards, puppet.to) = (None, None));
    }

    pub(super) fn move_puppets(&mut self) {
        for puppet in self.state.hosting.puppets.clone() {
            let state = &self.state;
            // Whatever befalls them needs their own mind to play it.
            let is_befallen = state.live.iter().any(|&it| state.events[it as usize].person == Some(puppet.person));
            let Some(row) = self.index.row(puppet.person).filter(|_| !is_befallen) else {
                self.release(puppet.person);
                continue;
            };
            if self.is_playing_option(puppet.person) {
                continue;
            }
            let (standing, rest) = (self.scene.library.standing, state.memories[puppet.person as usize].rest);
            let course = if rest.is_some() { Course::Fixed } else { self.course_of(&puppet, &state.walkers[row]) };
            let body = Body { course, gesture: puppet.gesture, ..Body::at_rest(rest.unwrap_or(standing)) };
            let moving = self.index.script.symbols.find(if puppet.run { "running" } else { "walking" });
            let walker = &mut self.state.walkers[row];
            walker.obey(body, self.state.tick);
            walker.activity = moving.filter(|_| course.is_going()).or(rest).unwrap_or(standing);
            self.index.awake.retain(|&awake| awake as usize != row);
        }
    }

    fn course_of(&self, puppet: &Puppet, walker: &Walker) -> Course {
        let own_speed = self.state.trait_of(&self.scene, puppet.person, self.scene.library.traits.speed);
        let (here, speed) = (walker.spot(), if puppet.run { RUNNING.max(own_speed) } else { own_speed });
        let to = |spot: Spot| self.index.course_to(&self.scene, walker, spot, THERE, speed);
        let is_far = |spot: &Spot| spot.surface != here.surface || spot.at.distance(here.at) > THERE;
        let ahead = |direction: Vec2| {
            let mut courses = AHEAD.iter().filter_map(|&metres| to(Spot { at: here.at + direction * metres, ..here }));
            courses.find(|course| matches!(course, Course::Point { straight: true, .. }))
        };
        let facing = puppet.towards.or(puppet.facing).map(|direction| Focus::Point(here.at + direction * AHEAD[0]));
        let going = puppet.towards.map_or_else(|| puppet.to.filter(is_far).and_then(to), ahead);
        going.unwrap_or(Course::Stand { facing })
    }
}
