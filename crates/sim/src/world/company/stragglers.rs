//! Who leads a group, and telling them when someone has been left behind.

use passerby_action::Tick;

use super::formation::lag;
use crate::world::{Index, Sense, Signal, State, Walker, World};

/// Ticks between looks back.
const LOOK_BACK: Tick = 10;
/// Metres of route by which a straggler is behind.
const LEFT_BEHIND: f32 = 6.0;

impl Index {
    fn still_in<'s>(&self, state: &'s State, group: &[u32]) -> impl Iterator<Item = &'s Walker> {
        let together = group.iter().filter(|&&person| !state.people[person as usize].apart);
        together.filter_map(|&person| self.walker(state, person)).filter(|walker| !walker.leaving)
    }

    /// Of those present, the one who was due first.
    pub fn leader_of<'s>(&self, state: &'s State, group: &[u32]) -> Option<&'s Walker> {
        let present = self.still_in(state, group);
        present.min_by_key(|walker| (state.people[walker.person as usize].entry, walker.person))
    }
}

impl World {
    pub(super) fn look_for_stragglers(&mut self) {
        let (scene, index, now) = (&*self.scene, &self.index, self.state.tick);
        for group in scene.cast.groups.iter().skip((now % LOOK_BACK) as usize).step_by(LOOK_BACK as usize) {
            // Nobody stops to wait on a stair or in a queue.
            let has_room =
                |leader: &&Walker| scene.ground.join(leader.surface).is_none() && !leader.queueing.is_on(now);
            let Some(leader) = index.leader_of(&self.state, group).filter(has_room) else { continue };
            let last = index
                .still_in(&self.state, group)
                .find(|other| lag(scene, index, leader, other).is_some_and(|metres| metres > LEFT_BEHIND));
            if let Some(last) = last {
                let signal = Signal::quiet(scene.library.words.straggler, Sense::Attention { to: leader.person }, last);
                self.state.signals.push(signal);
            }
        }
    }
}
