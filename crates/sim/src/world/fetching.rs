//! Fetching minds before they are used. A sleeping mind has left the processor's caches, and is a tree of small blocks:
//! read in turn, each would be a wait. So a level of the tree is asked for at a time, for many minds together.

use passerby_space::{prefetch, prefetch_bytes};

use super::decide::Thinker;
use super::{Index, State, World};
use crate::Scene;

/// Goals, their tasks, and the tasks of those.
const LEVELS: usize = 4;

pub(super) fn prefetch_thinkers(thinkers: &[Thinker], scene: &Scene, state: &State, index: &Index) {
    for level in 0..LEVELS {
        for Thinker { person, agenda, .. } in thinkers {
            agenda.blocks(level, prefetch_bytes);
            if level == 0
                && let Some(memory) = state.memories.get(*person as usize)
            {
                prefetch(&memory.dismissed);
                prefetch(&memory.rest);
                prefetch(&memory.heard);
                prefetch(&state.people[*person as usize].goal);
                index.prefetch(*person);
            } else if level == 1
                && let Some(walker) = index.walker(state, *person)
            {
                prefetch(walker);
            } else if level == 2
                && let Some(walker) = index.walker(state, *person)
            {
                scene.ground.surface(walker.surface).mesh.prefetch(walker.triangle);
            }
        }
    }
}

impl World {
    /// Asks for what a proposal of a role reads.
    pub(super) fn prefetch_noticers(&self, people: impl Iterator<Item = u32> + Clone) {
        let State { agendas, memories, people: records, .. } = &self.state;
        let people = people.map(|person| person as usize).filter(|&person| person < agendas.len());
        for person in people.clone() {
            prefetch(&agendas[person]);
            prefetch(&memories[person].played);
            prefetch(&memories[person].seen);
            prefetch(&records[person].driven);
            prefetch(&self.scene.members()[person].crowd);
            self.index.prefetch(person as u32);
        }
        for person in people {
            agendas[person].blocks(0, prefetch_bytes);
            prefetch(&memories[person].played[..]);
            prefetch(&memories[person].seen[..]);
        }
    }
}
