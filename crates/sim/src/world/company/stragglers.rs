//! Who leads a group, and telling them when someone has been left behind.

use passerby_action::Tick;
use passerby_space::route::SHUT_DOOR;

use super::formation::lag;
use crate::Scene;
use crate::world::{Index, Sense, Signal, State, Walker, World};

/// Ticks between looks back.
const LOOK_BACK: Tick = 10;
/// Metres of route by which a straggler is behind the next member. A long file is not waited for: it would block itself.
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
        let mut strung_out = std::mem::take(&mut self.index.parties.strung_out);
        let (scene, index, now) = (&*self.scene, &self.index, self.state.tick);
        for group in scene.cast.groups.iter().skip((now % LOOK_BACK) as usize).step_by(LOOK_BACK as usize) {
            let Some(&leader) = index.leader_of(&self.state, group) else { continue };
            part_if_settled(scene, &mut self.state, group, &leader);
            // Nobody stops to wait on a stair or in a queue.
            if scene.ground.join(leader.surface).is_some() || leader.queueing.is_on(now) {
                continue;
            }
            let behind = |other: &Walker| Some((lag(scene, index, &leader, other)?.max(0.0), other.person));
            strung_out.clear();
            strung_out.extend(index.still_in(&self.state, group).filter_map(behind).filter(|lag| lag.0 < SHUT_DOOR));
            strung_out.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
            let gap = strung_out.windows(2).find(|pair| pair[1].0 - pair[0].0 > LEFT_BEHIND);
            if let Some(last) = gap.and_then(|pair| index.walker(&self.state, pair[1].1)) {
                let signal = Signal::quiet(scene.library.words.straggler, Sense::Attention { to: leader.person }, last);
                self.state.signals.push(signal);
            }
        }
        self.index.parties.strung_out = strung_out;
    }
}

/// Once the leader has nowhere more to go, those with a goal of their own leave the group for it.
fn part_if_settled(scene: &Scene, state: &mut State, group: &[u32], leader: &Walker) {
    let goal = state.people[leader.person as usize].goal;
    let place = goal.map(|goal| &scene.places()[goal as usize]);
    if place.is_none_or(|place| !place.is_exit && place.holds(leader.spot())) {
        for &person in group {
            let member = &mut state.people[person as usize];
            member.apart |= member.goal.is_some() && member.goal != goal;
        }
    }
}
