//! Who is primed as what, so that an event that concerns few need not search a crowd for them.

use passerby_action::Symbol;

use crate::library::Stage;
use crate::world::State;
use crate::world::state::Person;

/// Up to this many people are quicker to look up than an event's radius is to search.
const FEW: usize = 200;

/// It lists everyone present, and perhaps some who have left or been primed anew. So it changes no run, and is not saved.
#[derive(Default)]
pub(crate) struct Census {
    by_priming: Vec<(Option<Symbol>, Vec<u32>)>,
    on_call: Vec<u32>,
    entries: usize,
}

impl Census {
    pub fn take(state: &State) -> Self {
        let mut census = Self::default();
        state.walkers.iter().for_each(|walker| census.add(walker.person, &state.people[walker.person as usize]));
        census
    }

    pub fn add(&mut self, person: u32, record: &Person) {
        match self.by_priming.iter_mut().find(|list| list.0 == record.primed) {
            Some(list) => list.1.push(person),
            None => self.by_priming.push((record.primed, vec![person])),
        }
        self.on_call.extend(record.on_call.then_some(person));
        self.entries += 1;
    }

    pub fn is_stale(&self, state: &State) -> bool {
        self.entries > 2 * state.walkers.len() + FEW
    }

    /// All whom a stage may concern, some more than once; `None` unless they are few.
    pub fn few_concerned(&self, stage: &Stage) -> Option<impl Iterator<Item = u32>> {
        let primed = self.by_priming.iter().filter(|list| stage.cell(list.0).is_some()).map(|list| &list.1);
        let lists = primed.chain([&self.on_call]);
        (lists.clone().map(Vec::len).sum::<usize>() <= FEW).then(|| lists.flatten().copied())
    }
}
