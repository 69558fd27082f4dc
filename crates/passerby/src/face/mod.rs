//! The engine as a host program uses it. Python and C are given this same face.

mod changing;
mod driving;
mod people;
mod saving;
mod setup;

use std::path::Path;

use passerby_motion::{Pose, Skeleton};
use passerby_record::{Diary, Happening, Poser, Story, happenings};
use passerby_sim::{EventState, Goal, ObjectState, Summary, TraitValue, World};
use passerby_source::{Problem, Problems};
use serde::Serialize;

pub use self::people::{NO_WORD, People, Wishes};
pub use self::setup::{Settings, Setup};

/// A running scene. People, objects and events go by numbers, which are never used again. Positions are in the plan's
/// own metres, with z up; angles are radians from +x, counter-clockwise. A call that is refused changes nothing.
pub struct Simulation {
    world: World,
    /// `None` unless it explains.
    diary: Option<Diary>,
    /// Made when the first pose is asked for.
    poser: Option<Poser>,
    people: people::Cached<People>,
    wishes: people::Cached<Wishes>,
}

/// An action that someone has begun and not ended.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Action {
    /// As in `actions.parquet`, such as `walk_to`.
    pub action: String,
    /// The name of a person, place, object or event, or empty.
    pub target: String,
    pub start: f64,
}

impl Simulation {
    /// A scene file or a shipped scene, with its own seed. [`Setup`] offers more.
    pub fn open(scene: impl AsRef<Path>) -> Result<Self, Problems> {
        Setup::open(scene)?.start(Settings::default())
    }

    fn of(world: World, explains: bool) -> Self {
        let diary = explains.then(|| Diary::new(&world));
        Self { world, diary, poser: None, people: Default::default(), wishes: Default::default() }
    }

    /// Advances by a tenth of a second.
    pub fn step(&mut self) {
        self.world.step();
        if let Some(diary) = &mut self.diary {
            // Only writing to a file can fail.
            _ = diary.observe(&self.world);
        }
        self.poser.iter_mut().for_each(|poser| poser.observe(&self.world));
    }

    /// Seconds since the start.
    pub fn time(&self) -> f64 {
        self.world.time()
    }

    /// Whether the scene's duration is up, or nobody is left or due. It can be stepped all the same.
    pub fn is_over(&self) -> bool {
        self.world.is_over(self.world.scene().duration)
    }

    /// A hash of every tick so far, which `summary.json` has in hexadecimal.
    pub fn digest(&self) -> u64 {
        self.world.digest()
    }

    pub fn summary(&self) -> Summary {
        self.world.summary()
    }

    /// The layer below, which tells more: sight, memories, routes, and the scene's levels and places.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// The number of the person with this name.
    pub fn person(&self, name: &str) -> Result<u32, Problem> {
        self.world.scene().person(name)
    }

    pub fn name(&self, person: u32) -> Result<&str, Problem> {
        Ok(&self.world.scene().members()[self.world.check_person(person)? as usize].name)
    }

    pub fn traits(&self, person: u32) -> Result<Vec<(&str, TraitValue<'_>)>, Problem> {
        Ok(self.world.traits(self.world.check_person(person)?).collect())
    }

    /// The most urgent first.
    pub fn goals(&self, person: u32) -> Result<Vec<Goal>, Problem> {
        Ok(self.world.goal_stack(self.world.check_person(person)?))
    }

    /// Each before its own steps.
    pub fn actions(&self, person: u32) -> Result<Vec<Action>, Problem> {
        let action = |passerby_sim::ActionEntry { deed, .. }| Action {
            action: self.world.verb_name(deed.verb).to_owned(),
            target: self.world.target_name(deed.target).into_owned(),
            start: passerby_action::seconds(deed.started),
        };
        Ok(self.world.actions_of(self.world.check_person(person)?).map(action).collect())
    }

    /// Every object that there has been, in order of number.
    pub fn objects(&self) -> impl ExactSizeIterator<Item = ObjectState<'_>> {
        self.world.objects()
    }

    /// Every event that has started, in order of number.
    pub fn events(&self) -> impl ExactSizeIterator<Item = EventState<'_>> {
        self.world.events()
    }

    /// Those of the last step. They are put into words only when asked for.
    pub fn happenings(&self) -> Vec<Happening> {
        happenings(&self.world).unwrap_or_default()
    }

    /// What someone has lately perceived, weighed, chosen and done.
    pub fn why(&self, person: u32) -> Result<Story, Problem> {
        let diary =
            self.diary.as_ref().ok_or_else(|| Problem::new("this simulation was started with `explains` off"))?;
        Ok(diary.story(&self.world, self.world.check_person(person)?))
    }

    /// Someone's pose at a time in the last step, or `None` if they are not there. Only those who have been asked
    /// about in the last three seconds cost anything.
    pub fn pose(&mut self, person: u32, time: f64) -> Result<Option<Pose>, Problem> {
        let person = self.world.check_person(person)?;
        let (poser, world) = self.poser();
        poser.pose(world, person, time)
    }

    /// The proportions that their poses are for.
    pub fn skeleton(&mut self, person: u32) -> Result<&Skeleton, Problem> {
        let person = self.world.check_person(person)?;
        let (poser, world) = self.poser();
        Ok(poser.skeleton(world, person))
    }

    /// Has their poses fit a character of the host's, such as one from [`Character`](passerby_motion::Character). It
    /// changes nothing in the world, and is not saved.
    pub fn set_skeleton(&mut self, person: u32, skeleton: Skeleton) -> Result<(), Problem> {
        let person = self.world.check_person(person)?;
        self.poser().0.set_skeleton(person, skeleton);
        Ok(())
    }

    /// What to add to a pose's positions, which have single precision. It is zero for a plan within 1 km of its origin.
    pub fn pose_origin(&mut self) -> [f64; 3] {
        self.poser().0.origin()
    }

    fn poser(&mut self) -> (&mut Poser, &World) {
        (self.poser.get_or_insert_with(|| Poser::new(&self.world)), &self.world)
    }
}
