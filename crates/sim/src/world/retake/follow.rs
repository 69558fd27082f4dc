//! One tick of a take, in which those who are kept follow the take before.

use super::Take;
use super::numbers::Numbers;
use crate::world::{PHASES, Walker};

impl Take {
    /// `before` has been through this tick already.
    pub(super) fn step(&mut self, before: Option<&Take>) {
        self.world.journal.clear();
        for (name, phase) in PHASES {
            match (name, before) {
                ("decide", _) => self.decide(before),
                ("publish", Some(before)) => self.publish(before),
                _ => phase(&mut self.world),
            }
            self.made.catch_up(&self.world);
        }
    }

    fn decide(&mut self, before: Option<&Take>) {
        let (state, acts) = (&mut self.world.state, &self.acts);
        self.world.index.awake.retain(|&row| {
            let person = state.walkers[row as usize].person as usize;
            if !acts[person] {
                state.agendas[person] = Default::default();
            }
            acts[person]
        });
        state.choosers.retain(|&person, _| acts[person as usize]);
        self.world.overheard = Some(Vec::new());
        self.world.decide();
        if let Some(before) = before {
            for &(person, effect) in &before.effects {
                self.made.catch_up(&self.world);
                if let Some(effect) = Numbers(before, self).effect(effect).filter(|_| !self.acts[person as usize]) {
                    self.world.apply(person, effect);
                }
            }
            self.take_parts(before);
        }
        self.effects = self.world.overheard.take().unwrap_or_default();
        // A body does what its mind has just told it, and those who walk with it go by that.
        let kept = self.world.state.walkers.iter_mut().filter(|walker| !self.acts[walker.person as usize]);
        for (walker, recorded) in
            kept.filter_map(|walker| before?.walker(walker.person).map(|recorded| (walker, recorded)))
        {
            (walker.body, walker.activity) = (recorded.body, recorded.activity);
        }
    }

    fn walker(&self, person: u32) -> Option<&Walker> {
        self.world.index.walker(&self.world.state, person)
    }

    /// Those who are kept take up the room in events that they did before, and no other.
    fn take_parts(&mut self, before: &Take) {
        let recorded =
            before.world.state.live.iter().filter_map(|&event| Some((event, Numbers(before, self).event(event)?)));
        let (recorded, state): (Vec<_>, _) = (recorded.collect(), &mut self.world.state);
        for &event in &state.live {
            for person in
                state.events[event as usize].participants.extract_if(.., |person| !self.acts[*person as usize])
            {
                state.memories[person as usize].attending = None;
            }
        }
        for (theirs, ours) in recorded.into_iter().filter(|pair| state.live.contains(&pair.1)) {
            for &person in
                before.world.state.events[theirs as usize].participants.iter().filter(|&&it| !self.acts[it as usize])
            {
                let mut attending = before.world.state.memories[person as usize].attending;
                attending.iter_mut().for_each(|attending| attending.event = ours);
                state.memories[person as usize].attending = attending;
                state.events[ours as usize].participants.push(person);
            }
        }
    }

    /// Everyone enters when and where they did, and those who are kept are where they were.
    fn publish(&mut self, before: &Take) {
        let (world, recorded) = (&mut self.world, &before.world.state);
        for walker in world.moved.iter_mut().filter(|walker| !self.acts[walker.person as usize]) {
            *walker = before.walker(walker.person).copied().unwrap_or(Walker { leaving: true, ..*walker });
            world.state.people[walker.person as usize].goal = recorded.people[walker.person as usize].goal;
        }
        for &person in &recorded.newcomers {
            world.moved.extend(before.walker(person));
            world.state.people[person as usize] = recorded.people[person as usize].clone();
            world.state.memorable.extend(recorded.memorable.contains(&person).then_some(person));
            world.state.newcomers.push(person);
        }
        let mut due = std::mem::take(&mut world.state.due);
        world.state.waiting.clear();
        world.publish();
        due.truncate(recorded.due.len());
        (world.state.due, world.state.waiting) = (due, recorded.waiting.clone());
    }
}
