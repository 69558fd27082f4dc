//! Running a scene again with some people changed, while everyone else does just what they did.
//!
//! A run follows from its scene, its seed and its instructions. So the recorded take is run again beside the new one,
//! and lends it the bodies and the deeds of everyone who is kept. A retake of a retake has one more world in the chain.

mod follow;
mod numbers;

use std::sync::Arc;

use passerby_action::Tick;
use passerby_source::Problem;
use serde::{Deserialize, Serialize};

use self::numbers::Made;
use super::enter::usual_speed;
use super::{Effect, Options, World};
use crate::library::within;
use crate::scene::{Audience, find};

/// Who acts afresh in a retake, and how they differ.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Recast {
    pub people: Vec<String>,
    /// Each as `NAME=VALUE`, for all of them.
    pub traits: Vec<String>,
    /// In English, given at the start.
    pub instructions: Vec<String>,
}

struct Take {
    world: World,
    /// For each person, whether their mind runs here.
    acts: Vec<bool>,
    made: Made,
    /// What minds asked for in the last step, here or in the takes before.
    effects: Vec<(u32, Effect)>,
}

pub struct Retake(Vec<Take>);

impl Retake {
    /// At time 0. `recorded` is the world that the run ended with, and the last of the `recasts` is the new one; any
    /// before it are those that the run was itself made with.
    pub fn new(recorded: &World, recasts: &[Recast], options: &Options) -> Result<Self, Problem> {
        let (scene, given) = (&recorded.scene, recorded.instructions());
        let added: usize = recasts.iter().rev().skip(1).map(|recast| recast.instructions.len()).sum();
        let mut instructions: Vec<(Tick, String)> = given[..given.len().saturating_sub(added)].to_vec();
        let mut takes: Vec<Take> = Vec::new();
        for recast in [None].into_iter().chain(recasts.iter().map(Some)) {
            let mut world = World::new(Arc::clone(scene), recorded.state.seed, options)?;
            // Every take has those of the ones before it, so that their words have the same numbers in all.
            instructions.iter().try_for_each(|(tick, text)| world.instruct_at(*tick, text))?;
            let mut acts = vec![recast.is_none(); scene.members().len()];
            if let Some((recast, before)) = recast.zip(takes.last()) {
                recast
                    .people
                    .iter()
                    .try_for_each(|name| scene.person(name).map(|person| acts[person as usize] = true))?;
                world.state.traits.clone_from(&before.world.state.traits);
                recast.traits.iter().try_for_each(|assignment| world.change_trait(assignment, &acts))?;
                recast.instructions.iter().try_for_each(|text| world.instruct_only(text, &acts))?;
                instructions.extend(recast.instructions.iter().map(|text| (0, text.clone())));
            }
            takes.push(Take { made: Made::default(), world, acts, effects: Vec::new() });
            takes.iter_mut().for_each(|take| take.made.catch_up(&take.world));
        }
        Ok(Self(takes))
    }

    pub fn step(&mut self) {
        for number in 0..self.0.len() {
            let (before, rest) = self.0.split_at_mut(number);
            rest[0].step(before.last());
        }
    }

    /// The new take, with everyone in it. Its counts of decisions and instructions are of those who act afresh.
    pub fn world(&self) -> &World {
        &self.0[self.0.len() - 1].world
    }

    /// The take that is being retaken.
    pub fn recorded(&self) -> &World {
        &self.0[self.0.len().max(2) - 2].world
    }

    /// Every take from the first. Someone's journal and what they show are in the one that is [theirs](Self::take_of).
    pub fn worlds(&self) -> impl Iterator<Item = &World> {
        self.0.iter().map(|take| &take.world)
    }

    /// The last in which their mind runs.
    pub fn take_of(&self, person: u32) -> usize {
        self.0.iter().rposition(|take| take.acts[person as usize]).unwrap_or(0)
    }
}

impl World {
    fn change_trait(&mut self, assignment: &str, of: &[bool]) -> Result<(), Problem> {
        let traits = &self.scene.library.traits;
        let (name, text) =
            assignment.split_once('=').ok_or_else(|| Problem::new(format!("`{assignment}` is not NAME=VALUE")))?;
        let (name, text) = (name.trim(), text.trim().trim_matches(['"', '\'']));
        let index = find(name, "trait", traits.all.keys().map(String::as_str))?;
        let value = if traits.all[index].is_name() {
            let mut symbols = self.scene.library.symbols.clone();
            let value = traits.all[index].name(text, name, &mut symbols)?;
            if symbols.texts().count() > self.scene.library.symbols.texts().count() {
                return Err(Problem::new(format!("nothing in this scene has the `{name}` `{text}`")));
            }
            value
        } else {
            let number =
                text.parse().map_err(|_| Problem::new(format!("`{name}` must be a number, but is `{text}`")))?;
            within(number, name, traits.all[index].range)?
        };
        for (own, _) in self.state.traits.chunks_mut(traits.all.len()).zip(of).filter(|person| *person.1) {
            let follows = own[traits.speed] == usual_speed(own[traits.age], own[traits.haste]) && index != traits.speed;
            own[index] = value as f32;
            if follows {
                own[traits.speed] = usual_speed(own[traits.age], own[traits.haste]);
            }
        }
        Ok(())
    }

    fn instruct_only(&mut self, text: &str, acts: &[bool]) -> Result<(), Problem> {
        self.instruct(text).map_err(|problem| Problem { excerpt: text.into(), ..problem })?;
        let mut audience = self.index.script.orders.last().into_iter().flat_map(|order| &order.audience);
        match audience.find(|audience| matches!(audience, Audience::Person(person) if !acts[*person as usize])) {
            Some(&Audience::Person(person)) => {
                let name = &self.scene.members()[person as usize].name;
                let problem = Problem::new(format!("`{name}` keeps their performance, and cannot be instructed"));
                Err(Problem { excerpt: text.into(), ..problem.hint("name them among the people of the retake") })
            }
            _ => Ok(()),
        }
    }
}
