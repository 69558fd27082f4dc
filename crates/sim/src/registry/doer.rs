//! The host that one person's machines run against.

use passerby_action::expression::Registers;
use passerby_action::{
    CueId, Host, MachineId, Outcome, PrimitiveId, PrimitiveRun, Progress, Report, Symbol, Tick, Value,
};

use super::View;
use crate::library::{Ability, Start};
use crate::random::Random;
use crate::world::{Effect, Outbox, Sense, Signal};
use crate::{ActionEntry, NoteEntry, NoteKind};

/// A [`View`], and the means to ask for changes. They are made after every mind has run.
pub struct Doer<'a> {
    pub view: View<'a>,
    outbox: &'a mut Outbox,
    goal: MachineId,
    wave: u32,
    may_consult: bool,
    leaving: bool,
}

impl<'a> Doer<'a> {
    pub(crate) fn new(view: View<'a>, outbox: &'a mut Outbox, wave: u32, may_consult: bool) -> Self {
        Self { view, outbox, goal: 0, wave, may_consult, leaving: false }
    }

    /// Makes a sound that is heard within `range` metres, and may be about an event.
    pub fn sound(&mut self, kind: Symbol, range: f32, event: Option<u32>) {
        self.signal(kind, Sense::Sound, range, event);
    }

    /// Takes the person out of the scene at the end of this tick.
    pub fn leave(&mut self) {
        self.leaving = true;
    }

    pub(crate) fn is_leaving(&self) -> bool {
        self.leaving || self.view.memory().dismissed && (self.view.goal.is_none() || self.is_person())
    }

    pub(crate) fn signal(&mut self, kind: Symbol, sense: Sense, range: f32, event: Option<u32>) {
        let anywhere = matches!(sense, Sense::Message { .. }).then(Default::default);
        if let Some(spot) =
            self.view.here().or(event.and_then(|event| self.view.locate(Value::Event(event)))).or(anywhere)
        {
            self.request(Effect::Signal(Signal {
                kind,
                sense,
                source: self.view.me(),
                spot,
                range: range.max(0.0),
                event,
                object: None,
            }));
        }
    }

    pub(crate) fn request(&mut self, effect: Effect) {
        self.outbox.effects.push((self.view.me(), effect));
    }

    pub(crate) fn note(&mut self, kind: NoteKind) {
        if let (Some(journal), Some(spot)) = (&mut self.outbox.journal, self.view.here()) {
            journal.notes.push(NoteEntry { tick: self.view.now(), person: self.view.me(), spot, kind });
        }
    }

    /// Whether the goal in hand is a person's, and not an event's own machine.
    pub(crate) fn is_person(&self) -> bool {
        self.view.directed || self.view.scene.library.role_of(self.goal).is_some()
    }
}

impl Host for Doer<'_> {
    fn now(&self) -> Tick {
        self.view.now()
    }

    fn attend_to(&mut self, goal: MachineId, serial: u32) {
        (self.goal, self.view.goal) = (goal, Some(serial));
        self.view.directed = self.view.scene.library.is_direction(goal);
        self.view.purpose.set(u64::from(serial) << 24 ^ u64::from(goal) << 8 ^ u64::from(self.wave));
    }

    fn cue(&self, cue: CueId, arguments: &[Value]) -> Value {
        self.view.cue(cue, arguments)
    }

    fn heard(&self, message: Symbol) -> bool {
        self.view.memory().heard.contains(&(message, self.now()))
    }

    fn advance(&mut self, run: &mut PrimitiveRun) -> Progress {
        self.view.scene.library.registry.primitive(run.primitive).advance(self, run)
    }

    fn rate(&mut self, action: MachineId) -> Option<f32> {
        let (view, library) = (&self.view, &self.view.scene.library);
        match library.agents.ability(action, || view.role()) {
            Ability::Nominal => Some(1.0),
            Ability::Rated(rates) => Some(rates.draw(&mut Random::new(view.random().to_bits(), 0, 0, 0)) as f32),
            Ability::Unable => None,
        }
    }

    fn stand_in(
        &mut self,
        primitive: PrimitiveId,
        arguments: &[Value],
        registers: &mut Registers,
    ) -> Option<MachineId> {
        (primitive == self.view.scene.library.registry.choosing).then(|| self.choose_use(arguments[0], registers))?
    }

    fn consult(&mut self, consult: u32, inputs: &[Value]) -> Option<u32> {
        self.may_consult.then(|| self.outbox.ask(&self.view, consult, self.goal, inputs) as u32)
    }

    fn answer(&mut self, ticket: u32, into: &mut [Value]) {
        into.copy_from_slice(&self.outbox.values[ticket as usize..][..into.len()]);
    }

    fn report(&mut self, report: Report) {
        if !self.is_person() {
            return;
        }
        match report {
            Report::Action { deed, outcome } => {
                let entry = ActionEntry { person: self.view.me(), deed, ended: Some((self.now(), outcome)) };
                self.outbox.journal.iter_mut().for_each(|journal| journal.actions.push(entry));
            }
            Report::SetAside { goal, urgency, winner, winning_urgency } => {
                self.note(NoteKind::SetAside { goal, urgency, winner, winning_urgency })
            }
            Report::Resumed { goal } => self.note(NoteKind::Resumed { goal }),
            Report::GoalEnded { goal, serial, topic, outcome } => {
                self.request(Effect::Ended { goal: serial });
                if self.view.directed {
                    self.request(Effect::Directed { machine: goal, outcome });
                } else if self.view.scene.library.role_of(goal).is_some_and(|role| role.start == Start::Told) {
                    self.request(Effect::Responded { response: goal, topic, outcome });
                } else if topic != Value::Unknown {
                    self.request(Effect::Played { role: goal, topic });
                }
                if let Outcome::Failed(reason) = outcome {
                    self.note(NoteKind::GaveUp { goal, reason });
                }
            }
        }
    }
}
