//! Fetching minds before they are used. A sleeping mind has left the processor's caches, and is a tree of small blocks:
//! read in turn, each would be a wait. So a level of the tree is asked for at a time, for many minds together.

use passerby_space::{prefetch, prefetch_bytes};

use super::decide::Thinker;
use super::{Index, State, Walker, World};
use crate::Scene;

/// Goals, their tasks, and the tasks of those.
const LEVELS: usize = 4;
/// Rows between asking for one level and the next, where every row is read in turn.
const LEAD: usize = 4;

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
    /// Asks for what the showings of the rows that are `coming` read: the deeper levels, of the nearer rows.
    pub(super) fn prefetch_showings(&self, coming: &[Walker], mood: Option<usize>) {
        let State { agendas, memories, traits, .. } = &self.state;
        let person = |levels_ahead: usize| coming.get(levels_ahead * LEAD).map(|walker| walker.person as usize);
        if let Some(person) = person(LEVELS) {
            prefetch(&agendas[person]);
            prefetch(&memories[person].rest);
            prefetch(&memories[person].hand);
            let declared = &self.scene.library.traits;
            mood.into_iter().chain([declared.haste]).for_each(|at| prefetch(&traits[person * declared.all.len() + at]));
        }
        for level in 0..LEVELS - 1 {
            person(LEVELS - 1 - level).into_iter().for_each(|person| agendas[person].blocks(level, prefetch_bytes));
        }
    }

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
