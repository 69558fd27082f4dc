//! A running machine.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::task::Task;
use super::{Destination, Host, MachineId, Outcome, Repertoire, State, Statement};
use crate::expression::{Expression, Inputs, Registers};
use crate::file::Ending;
use crate::{Channels, CueId, Manner, Symbol, Tick, Value, ticks};

/// A machine that changes state this often in one pass is going round in circles, and must wait for the next tick.
const MOST_TRANSITIONS: usize = 32;
/// Ticks between tests of a `when` condition, if nothing wakes the mind sooner.
pub(super) const POLL: Tick = 3;
/// Variables past this many are mostly a consult's, and seldom read.
const MOST_READ: usize = 12;

/// One run over one person's machines.
pub(crate) struct Pass<'a, H> {
    pub repertoire: &'a Repertoire,
    pub host: &'a mut H,
    pub registers: &'a mut Registers,
    /// When the next pass is needed.
    pub wake: Tick,
}

struct FrameInputs<'a, H>(&'a [Value], &'a H);

impl<H: Host> Inputs for FrameInputs<'_, H> {
    fn variable(&self, _: usize, variable: usize) -> Value {
        self.0[variable]
    }

    fn cue(&self, _: usize, cue: CueId, arguments: &[Value]) -> Value {
        self.1.cue(cue, arguments)
    }
}

impl<H: Host> Pass<'_, H> {
    pub fn value(&mut self, expression: &Expression, variables: &[Value]) -> Value {
        expression.value(&FrameInputs(variables, self.host), self.registers)
    }

    pub fn wake_by(&mut self, tick: Tick) {
        self.wake = self.wake.min(tick);
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Status {
    Running,
    /// Waiting for the answer to a consult.
    Thinking,
    /// It needs a part of the body that a more urgent goal has.
    Blocked,
    Ended(Outcome),
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) enum Stage {
    Entering {
        statement: u16,
        ticket: Option<u32>,
    },
    Ready,
    /// `pending` has a bit for each call of the step that waits for another.
    Acting {
        step: u16,
        pending: u32,
        suspended: bool,
    },
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Frame {
    pub machine: MachineId,
    pub state: u16,
    pub(super) stage: Stage,
    pub manner: Manner,
    entered: Tick,
    pub variables: Box<[Value]>,
    /// The current step's tasks and the accompanying ones. Later steps are not worked out until their turn comes, so
    /// they fit the world as it is then.
    pub tasks: Vec<Task>,
}

#[inline]
pub(crate) fn addresses<T>(items: &[T]) -> Range<*const u8> {
    let Range { start, end } = items.as_ptr_range();
    start.cast()..end.cast()
}

impl Frame {
    /// `given` are the first variables.
    pub fn new(repertoire: &Repertoire, machine: MachineId, given: impl IntoIterator<Item = Value>, now: Tick) -> Self {
        let mut variables = vec![Value::Unknown; repertoire.machine(machine).variables].into_boxed_slice();
        variables.iter_mut().zip(given).for_each(|(variable, value)| *variable = value);
        let stage = Stage::Entering { statement: 0, ticket: None };
        Self { machine, state: 0, stage, manner: Manner::default(), entered: now, variables, tasks: Vec::new() }
    }

    pub fn state<'r>(&self, repertoire: &'r Repertoire) -> &'r State {
        &repertoire.machine(self.machine).states[usize::from(self.state)]
    }

    /// See [`Agenda::blocks`](crate::Agenda::blocks).
    #[inline]
    pub fn blocks(&self, depth: usize, visit: impl Fn(Range<*const u8>) + Copy) {
        if depth == 0 {
            visit(addresses(&self.variables[..self.variables.len().min(MOST_READ)]));
            visit(addresses(&self.tasks));
        } else {
            self.tasks.iter().for_each(|task| task.blocks(depth - 1, visit));
        }
    }

    /// Runs as far as it can now, without the parts of the body that are `taken`.
    pub fn advance<H: Host>(&mut self, pass: &mut Pass<H>, taken: Channels) -> Status {
        for _ in 0..MOST_TRANSITIONS {
            let state = self.state(pass.repertoire);
            if !self.enter(state, pass) {
                return Status::Thinking;
            }
            let mut destination = self.transition(state, None, pass);
            if destination.is_none() {
                if state.channels.overlaps(taken) {
                    self.suspend(pass);
                    return Status::Blocked;
                }
                destination = match self.act(state, pass) {
                    None => return Status::Running,
                    Some(Ok(())) => self.transition(state, Some(Ending::Done), pass).or(state.then),
                    Some(Err(reason)) => {
                        self.transition(state, Some(Ending::Failed), pass).or(Some(Destination::Failed(reason)))
                    }
                };
            }
            match destination {
                None => return Status::Running,
                Some(Destination::State(next)) => self.go_to(next, pass),
                Some(Destination::Done) => return self.end(Outcome::Done, pass),
                Some(Destination::Failed(reason)) => return self.end(Outcome::Failed(reason), pass),
            }
        }
        pass.wake_by(pass.host.now() + 1);
        Status::Thinking
    }

    fn go_to<H: Host>(&mut self, state: u16, pass: &mut Pass<H>) {
        self.drop_tasks(pass);
        (self.state, self.stage, self.entered) =
            (state, Stage::Entering { statement: 0, ticket: None }, pass.host.now());
    }

    pub fn end<H: Host>(&mut self, outcome: Outcome, pass: &mut Pass<H>) -> Status {
        self.drop_tasks(pass);
        Status::Ended(outcome)
    }

    /// Makes the state's assignments and consults. False while an answer is awaited.
    fn enter<H: Host>(&mut self, state: &State, pass: &mut Pass<H>) -> bool {
        while let Stage::Entering { statement, ticket } = self.stage {
            match (state.entry.get(usize::from(statement)), ticket) {
                (None, _) => {
                    self.stage = Stage::Ready;
                    break;
                }
                (Some(Statement::Set(variable, value)), _) => {
                    self.variables[*variable] = pass.value(value, &self.variables)
                }
                (Some(Statement::Default(variable, value)), _) => {
                    if self.variables[*variable] == Value::Unknown {
                        self.variables[*variable] = pass.value(value, &self.variables);
                    }
                }
                (Some(&Statement::Consult { answer, asked, .. }), Some(ticket)) => {
                    pass.host.answer(ticket, &mut self.variables[answer..asked]);
                }
                (Some(&Statement::Consult { consult, ref inputs, answer, asked }), None) => {
                    // A decision holds until one of its inputs changes.
                    for (index, input) in inputs.iter().enumerate() {
                        let value = pass.value(input, &self.variables);
                        if std::mem::replace(&mut self.variables[asked + index], value) != value {
                            self.variables[answer] = Value::Unknown;
                        }
                    }
                    if self.variables[answer] == Value::Unknown {
                        let ticket = pass.host.consult(consult, &self.variables[asked..asked + inputs.len()]);
                        self.stage = Stage::Entering { statement, ticket };
                        pass.wake_by(pass.host.now() + 1);
                        return false;
                    }
                }
            }
            self.stage = Stage::Entering { statement: statement + 1, ticket: None };
        }
        true
    }

    /// The first transition that applies, given how the steps have ended if they have.
    fn transition<H: Host>(&self, state: &State, ending: Option<Ending>, pass: &mut Pass<H>) -> Option<Destination> {
        let now = pass.host.now();
        for transition in state.transitions.iter().filter(|transition| transition.on == ending) {
            // What was heard in the tick of entering may be what led here.
            if transition.hears.is_some_and(|message| self.entered == now || !pass.host.heard(message)) {
                continue;
            }
            let wait = transition.after.and_then(|variable| self.variables[variable].number());
            let due = self.entered.saturating_add(wait.map_or(0, ticks));
            if now < due {
                pass.wake_by(due);
            } else if transition
                .when
                .as_ref()
                .is_none_or(|(test, wanted)| pass.value(test, &self.variables).is_true() == *wanted)
            {
                return Some(transition.to);
            } else if transition.hears.is_none() && ending.is_none() {
                pass.wake_by(now + POLL);
            }
        }
        None
    }

    /// What an onlooker would say: the state's own words, or else those of the action under way.
    pub fn activity(&self, repertoire: &Repertoire) -> Option<Symbol> {
        let mut steps = self.tasks.iter().filter(|task| !task.accompanies);
        self.state(repertoire).doing.or_else(|| steps.find_map(|task| task.activity(repertoire)))
    }

    /// Ends an action early. Its assertions are made only if it had got as far as its steps.
    pub fn terminate<H: Host>(&mut self, pass: &mut Pass<H>) {
        let main = pass.repertoire.machine(self.machine).action.main;
        if self.state <= main {
            self.go_to(if self.state == main { main + 1 } else { main + 2 }, pass);
        }
    }

    pub fn suspend<H: Host>(&mut self, pass: &mut Pass<H>) {
        if let Stage::Acting { step, pending, suspended: false } = self.stage {
            self.stage = Stage::Acting { step, pending, suspended: true };
            self.tasks.iter_mut().for_each(|task| task.stop(Outcome::Interrupted, pass));
        }
    }

    /// Starts an interrupted action again if what it had prepared is no longer so.
    pub fn prepare_again_if_lapsed<H: Host>(&mut self, pass: &mut Pass<H>) {
        let action = &pass.repertoire.machine(self.machine).action;
        if self.state <= action.main && action.needs.iter().any(|need| !pass.value(need, &self.variables).is_true()) {
            self.go_to(0, pass);
        }
    }

    fn drop_tasks<H: Host>(&mut self, pass: &mut Pass<H>) {
        if let Stage::Acting { suspended: false, .. } = self.stage {
            let steps_done = self.tasks.iter().all(|task| task.accompanies);
            let outcome = if steps_done { Outcome::Done } else { Outcome::Interrupted };
            self.tasks.iter_mut().for_each(|task| task.stop(outcome, pass));
        }
        self.tasks.clear();
    }
}
