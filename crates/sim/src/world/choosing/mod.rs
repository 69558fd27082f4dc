//! People who have an ensemble. When their option has ended its models are polled, and the winner's goes on the agenda.

mod player;
mod poll;
mod verdict;

use std::collections::BTreeMap;
use std::sync::Arc;

use passerby_action::{Agenda, NEVER, Proposal, Tick, Turn, Value};
use passerby_learn::Control;
use passerby_learn::imitation::Experience;
use serde::{Deserialize, Serialize};

pub use self::poll::Poll;
pub use self::verdict::Verdict;
use super::World;
use super::decide::GROUP;
use crate::library::{Choice, Ensemble};
use crate::{Played, Scene, View};

/// The fewest ticks between decisions, so that an option which fails at once is not started at every tick.
const PAUSE: Tick = 10;

/// By person. Empty in a scene without ensembles.
pub(crate) type Choosers = BTreeMap<u32, Chooser>;

/// What someone keeps between the decisions of their ensemble.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Chooser {
    ensemble: usize,
    control: Control,
    /// The last to be chosen.
    option: Option<usize>,
    decided: Tick,
    /// When to decide again, though the option has not ended.
    due: Tick,
    /// The model that the host has decide alone, and whichever did at the last decision.
    soloist: Option<usize>,
    alone: Option<usize>,
    /// What they have learnt by themselves, by the number of each imitator.
    experiences: BTreeMap<usize, Experience>,
    /// What a player has chosen since last taking them over.
    played: Vec<Played>,
}

impl Chooser {
    fn choice<'a>(&self, scene: &'a Scene) -> Option<&'a Choice> {
        Some(&scene.library.ensembles[self.ensemble].options[self.option?])
    }

    fn is_busy(&self, scene: &Scene, agenda: &Agenda, now: Tick) -> bool {
        self.choice(scene)
            .is_some_and(|it| if it.acts { agenda.has(it.machine, Value::Unknown) } else { now < self.due })
    }

    /// Gives up the option, so that the next chance to decide is taken.
    fn abandon(&mut self, scene: &Scene, agenda: &mut Agenda) {
        self.choice(scene).into_iter().for_each(|choice| agenda.cancel_about(choice.machine, Value::Unknown));
        (self.option, self.due) = (None, 0);
    }
}

impl World {
    /// Gives someone the ensemble that the scene has for them, unless they have it.
    pub(super) fn enrol(&mut self, person: u32) -> Option<&mut Chooser> {
        let ensemble = self.scene.ensemble_for(person, self.state.role_of(&self.scene, person))?;
        Some(self.state.choosers.entry(person).or_insert_with(|| Chooser { ensemble, ..Chooser::default() }))
    }

    pub(super) fn choose(&mut self) {
        if self.state.choosers.is_empty() {
            return;
        }
        let people = &self.state.people;
        self.state.choosers.retain(|&person, _| people[person as usize].left.is_none());
        let mut buffers = std::mem::take(&mut self.deciding);
        buffers
            .polls
            .extend(self.state.choosers.iter().filter_map(|(&person, chooser)| self.poll_if_due(person, chooser)));

        let (scene, state, index, simd, journal) =
            (&*self.scene, &self.state, &self.index, self.simd, self.options.journal);
        self.workers.share(&mut buffers.polls, GROUP, &mut buffers.desks, |_, polls, desk| {
            desk.keep_journal(journal);
            polls.chunks_mut(GROUP).for_each(|group| desk.poll(group, scene, state, index, simd));
        });
        self.clear_desks(&mut buffers.desks);
        for poll in buffers.polls.drain(..) {
            self.carry_out(&poll, &mut buffers.desks[0].registers);
            self.journal.polls.extend(journal.then_some(poll));
        }
        self.deciding = buffers;
    }

    fn poll_if_due(&self, person: u32, chooser: &Chooser) -> Option<Poll> {
        let (scene, now, agenda) = (&*self.scene, self.state.tick, &self.state.agendas[person as usize]);
        let role = || self.state.role_of(scene, person);
        let alone = chooser.soloist.or_else(|| scene.soloist(person, chooser.ensemble, now, role));
        let is_busy = || chooser.is_busy(scene, agenda, now);
        // While something more urgent has the body, nothing that is decided could be done.
        let is_set_aside = || {
            let mut goals = agenda.standings(&self.index.script.repertoire);
            chooser.choice(scene).is_some_and(|it| goals.any(|goal| goal.machine == it.machine && goal.set_aside))
        };
        let is_due = alone != chooser.alone
            || now >= chooser.due && !is_set_aside()
            || now >= chooser.decided + PAUSE && !is_busy();
        (is_due
            && self.index.row(person).is_some()
            && !self.is_taken_over(person)
            && !self.state.people[person as usize].driven)
            .then(|| Poll::new(person, chooser, now, alone, chooser.option.filter(|_| is_busy())))
    }

    fn carry_out(&mut self, poll: &Poll, registers: &mut passerby_action::expression::Registers) {
        let (scene, person, now) = (Arc::clone(&self.scene), poll.person, self.state.tick);
        let ensemble = &scene.library.ensembles[poll.ensemble];
        let lesson = poll.outcome.and_then(|outcome| {
            let imitation = ensemble.imitation(outcome.model).filter(|it| it.rules.remembers())?;
            let (avatar, view) = (imitation.avatar.as_ref()?, View::new(&scene, &self.state, &self.index, person, 0));
            let variables = ensemble.variables(person, &poll.features);
            Some((outcome, avatar, poll.outlook(avatar, ensemble, &view, &variables, registers)))
        });
        let Some(chooser) = self.state.choosers.get_mut(&person) else { return };
        if let Some((outcome, avatar, outlook)) = lesson {
            let experience = chooser.experiences.entry(outcome.model).or_insert_with(|| avatar.imitator.experience());
            avatar.learn(&outlook, outcome.option, experience);
        }
        (chooser.decided, chooser.alone) = (now, poll.alone);
        match poll.outcome {
            Some(outcome) => {
                chooser.control = outcome.control;
                self.start_option(person, ensemble, outcome.option, outcome.urgency);
            }
            // What is under way goes on.
            None => chooser.due = now + PAUSE,
        }
    }

    /// An option that is under way is not started afresh.
    fn start_option(&mut self, person: u32, ensemble: &Ensemble, option: usize, urgency: f32) {
        let (now, agenda) = (self.state.tick, &mut self.state.agendas[person as usize]);
        let Some(chooser) = self.state.choosers.get_mut(&person) else { return };
        if chooser.option != Some(option) {
            chooser.abandon(&self.scene, agenda);
        }
        let &Choice { machine, acts, reconsider, .. } = &ensemble.options[option];
        (chooser.option, chooser.due) = (Some(option), now.saturating_add(reconsider.max(1)));
        if acts {
            let (given, topic) = (&[Value::Person(person)], Value::Unknown);
            let proposal = Proposal { machine, given, topic, urgency, expires: NEVER, turn: Turn::Incumbent };
            agenda.propose(&self.scene.library.repertoire, proposal, now);
            agenda.set_urgency(machine, topic, urgency);
        }
        self.wake(person);
    }

    /// What an imitator learnt by itself was learnt on top of its network, and goes when `next` has another.
    pub(super) fn forget_experience(&mut self, next: &Scene) {
        let revised: Vec<&str> = next.networks_revised_since(&self.scene).collect();
        for chooser in self.state.choosers.values_mut() {
            let ensemble = &next.library.ensembles[chooser.ensemble];
            chooser.experiences.retain(|&model, _| {
                let avatar = ensemble.imitation(model).and_then(|imitation| imitation.avatar.as_ref());
                avatar.is_some_and(|avatar| !revised.contains(&next.library.networks.name(avatar.network)))
            });
        }
    }
}
