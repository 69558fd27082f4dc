//! Parallel transition networks: the one runtime of behaviours, complex actions and events.

mod frame;
mod host;
mod steps;
mod task;

use std::fmt;
use std::sync::Arc;

pub(crate) use frame::{Frame, Pass, Status, addresses};
pub use host::{Deed, Host, Outcome, PrimitiveRun, Progress, Reason, Report};
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use crate::expression::Expression;
use crate::file::Ending;
use crate::{Channels, Manner, PrimitiveId, Symbol, Type};

/// A position in a [`Repertoire`].
pub type MachineId = u32;

/// Every compiled machine. More can be added to a copy, but none ever changes.
#[derive(Clone, Debug, Default)]
pub struct Repertoire {
    pub(crate) machines: Vec<Arc<Machine>>,
    pub(crate) actions: IndexMap<String, Signature>,
    pub(crate) adverbs: IndexMap<String, Manner>,
}

impl Repertoire {
    pub fn machine(&self, machine: MachineId) -> &Machine {
        &self.machines[machine as usize]
    }

    pub fn machines(&self) -> impl ExactSizeIterator<Item = &Machine> {
        self.machines.iter().map(|machine| &**machine)
    }

    /// The Actionary.
    pub fn actions(&self) -> &IndexMap<String, Signature> {
        &self.actions
    }

    /// Whether a machine, or any action that it is built from, may start the primitive.
    pub fn may_run(&self, machine: MachineId, primitive: PrimitiveId) -> bool {
        self.machine(machine).states.iter().flat_map(State::calls).any(|call| match call.verb {
            Verb::Primitive(found) => found == primitive,
            Verb::Action(action) => self.may_run(action, primitive),
        })
    }
}

/// How an action is called.
#[derive(Clone, Debug)]
pub struct Signature {
    pub machine: MachineId,
    pub parameters: Vec<Parameter>,
}

#[derive(Clone, Debug)]
pub struct Parameter {
    /// Empty for a primitive's.
    pub name: String,
    pub ty: Type,
    /// The kind that an object must be of.
    pub kind: Option<String>,
    /// Whether it has a default.
    pub optional: bool,
}

impl fmt::Display for Parameter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.name.is_empty() {
            write!(f, "{}: ", self.name)?;
        }
        write!(f, "{}{}", self.ty, if self.optional { ", optional" } else { "" })
    }
}

#[derive(Debug, Default)]
pub struct Machine {
    pub name: String,
    pub(crate) variables: usize,
    /// It starts in the first.
    pub(crate) states: Vec<State>,
    pub(crate) action: ActionParts,
}

impl Machine {
    /// Every part of the body that it may use.
    pub fn channels(&self) -> Channels {
        self.states.iter().fold(Channels::NONE, |all, state| all | state.channels)
    }
}

/// What a machine has only if it is an action.
#[derive(Debug, Default)]
pub(crate) struct ActionParts {
    /// Its preparatory conditions. If one has lapsed during an interruption, the action starts again.
    pub needs: Vec<Expression>,
    /// The state that takes the steps. The next makes the assertions, and the one after that only ends.
    pub main: u16,
    /// The first of three variables that an instance may set: `lasts`, `limit`, and whether it has its own `until`.
    pub overrides: usize,
    pub manner: Manner,
    pub purpose: Option<Symbol>,
}

#[derive(Debug, Default)]
pub(crate) struct State {
    /// Whether it is part of an action, whose primitives are details that stay off the record.
    pub in_action: bool,
    pub doing: Option<Symbol>,
    pub entry: Vec<Statement>,
    /// In sequence; the calls of one step run in parallel.
    pub steps: Vec<Vec<Call>>,
    pub meanwhile: Vec<Call>,
    /// Whether the steps start again when they are done.
    pub repeats: bool,
    /// The first that applies is taken.
    pub transitions: Vec<Transition>,
    /// Taken when the steps are done. Without it the state waits for a transition.
    pub then: Option<Destination>,
    pub channels: Channels,
}

impl State {
    pub fn leading_to(then: Destination) -> Self {
        Self { then: Some(then), ..Self::default() }
    }

    pub fn step(&self, step: usize) -> &[Call] {
        self.steps.get(step).map_or(&[], Vec::as_slice)
    }

    fn calls(&self) -> impl Iterator<Item = &Call> {
        self.steps.iter().flatten().chain(&self.meanwhile)
    }

    pub fn claim_channels(&mut self) {
        self.channels = self.calls().fold(Channels::NONE, |all, call| all | call.channels);
    }
}

#[derive(Debug)]
pub(crate) enum Statement {
    Set(usize, Expression),
    /// Sets the variable only if it is unknown.
    Default(usize, Expression),
    /// The answer fills the variables `answer..asked`, and the inputs are kept from `asked` on.
    Consult {
        consult: u32,
        inputs: Vec<Expression>,
        answer: usize,
        asked: usize,
    },
}

/// Something that can be done.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Verb {
    Primitive(PrimitiveId),
    Action(MachineId),
}

#[derive(Debug)]
pub(crate) struct Call {
    pub verb: Verb,
    pub arguments: Vec<Expression>,
    pub channels: Channels,
    pub manner: Manner,
    pub purpose: Option<Symbol>,
    /// It is passed over unless this holds when its turn comes.
    pub when: Option<Expression>,
    pub until: Option<Expression>,
    pub lasts: Option<Expression>,
    pub limit: Option<Expression>,
    /// A bit for each call of the same step that must end first.
    pub after: u32,
    /// An assignment is no action to record.
    pub assigns: bool,
}

impl Call {
    pub fn new(verb: Verb, channels: Channels) -> Self {
        let (arguments, manner) = Default::default();
        Self {
            verb,
            arguments,
            channels,
            manner,
            purpose: None,
            when: None,
            until: None,
            lasts: None,
            limit: None,
            after: 0,
            assigns: false,
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Transition {
    pub on: Option<Ending>,
    pub hears: Option<Symbol>,
    /// The variable that holds the seconds to wait, drawn on entering.
    pub after: Option<usize>,
    /// A condition, and whether it must be true or must not be.
    pub when: Option<(Expression, bool)>,
    pub to: Destination,
}

impl Transition {
    pub fn always(to: Destination) -> Self {
        Self { on: None, hears: None, after: None, when: None, to }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Destination {
    State(u16),
    Done,
    Failed(Reason),
}
