//! What happened in a tick, as plain numbers. A [`World`](crate::World) turns them into words.

use std::ops::Range;

use passerby_action::{Deed, MachineId, Outcome, Reason, Symbol, Tick};
use passerby_space::Spot;

/// Filled only if [`Options::journal`](crate::Options::journal) is set, and emptied by each step.
#[derive(Debug, Default)]
pub struct Journal {
    pub decisions: Vec<DecisionEntry>,
    /// The decisions of ensembles.
    pub polls: Vec<crate::Poll>,
    pub actions: Vec<ActionEntry>,
    pub notes: Vec<NoteEntry>,
    /// Those that have been made, moved, changed or removed.
    pub objects: Vec<u32>,
    /// Those that have begun, changed or ended, perhaps repeated.
    pub events: Vec<u32>,
    /// The network inputs of all decisions.
    pub(crate) inputs: Vec<f32>,
}

#[derive(Clone, Debug)]
pub struct DecisionEntry {
    pub tick: Tick,
    pub person: u32,
    /// `None` for avoidance, which is no goal.
    pub(crate) goal: Option<MachineId>,
    pub(crate) question: u32,
    /// `None` if the evidence was impossible.
    pub(crate) choice: Option<usize>,
    /// The right answer, for a reading that can be judged.
    pub(crate) truth: Option<usize>,
    /// Who was read.
    pub about: Option<u32>,
    pub(crate) inputs: Range<usize>,
}

#[derive(Clone, Copy, Debug)]
pub struct ActionEntry {
    pub person: u32,
    pub deed: Deed,
    /// `None` while it runs.
    pub ended: Option<(Tick, Outcome)>,
}

#[derive(Clone, Copy, Debug)]
pub struct NoteEntry {
    pub tick: Tick,
    pub person: u32,
    pub spot: Spot,
    pub kind: NoteKind,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum NoteKind {
    Entered {
        goal: Option<u32>,
    },
    Left {
        exit: Option<u32>,
    },
    EventStarted {
        kind: Symbol,
    },
    EventChanged {
        kind: Symbol,
        state: Symbol,
    },
    EventEnded {
        kind: Symbol,
    },
    /// Of an event that befalls a place. The note's person is whoever was nearest.
    Happened {
        event: u32,
        change: Change,
    },
    Primed {
        identity: Symbol,
        by: Primer,
    },
    /// In these, there is no `board` for someone who was within the event's radius.
    TookUp {
        event: u32,
        board: Option<u32>,
        level: f32,
        busy: f32,
        primed: Option<Symbol>,
        response: MachineId,
    },
    Unheeded {
        event: u32,
        board: Option<u32>,
        level: f32,
        why: Unheeded,
    },
    Updated {
        event: u32,
        board: Option<u32>,
        level: f32,
        primed: Option<Symbol>,
        response: Option<MachineId>,
    },
    Dismissed {
        event: u32,
        board: Option<u32>,
    },
    TurnedTo {
        event: u32,
        response: MachineId,
    },
    Scheduled {
        text: Symbol,
    },
    Saw {
        kind: Symbol,
        source: Option<u32>,
    },
    Heard {
        kind: Symbol,
        source: Option<u32>,
        words: Option<Symbol>,
    },
    /// A quiet sight or a thought, which started a role.
    Noticed {
        kind: Symbol,
        source: Option<u32>,
    },
    Misread {
        other: u32,
        question: u32,
        believed: Symbol,
        truth: Symbol,
    },
    /// They stepped to the same side as `other`, having read them as doing `believed`.
    Danced {
        other: u32,
        believed: &'static str,
        truth: &'static str,
    },
    Said {
        kind: Symbol,
        words: Symbol,
    },
    Remembered {
        role: Symbol,
        other: u32,
    },
    Doing {
        activity: Symbol,
        goal: MachineId,
    },
    Directed {
        text: Symbol,
    },
    SetAside {
        goal: MachineId,
        urgency: f32,
        winner: MachineId,
        winning_urgency: f32,
    },
    Resumed {
        goal: MachineId,
    },
    GaveUp {
        goal: MachineId,
        reason: Reason,
    },
    Stuck {
        reason: &'static str,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Change {
    Began,
    Became(Symbol),
    Ended,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Primer {
    Scene,
    Entered(u32),
    Met(u32),
    /// Of this type.
    Event(Symbol),
}

/// Why someone did not take up an event that concerned them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Unheeded {
    Full,
    Busy {
        goal: MachineId,
        urgency: f32,
    },
    /// Their cell has a chance of doing nothing.
    Chance,
}

impl DecisionEntry {
    /// Whether it is a reading whose truth is known.
    pub fn is_judged(&self) -> bool {
        self.truth.is_some()
    }
}

impl Journal {
    pub(crate) fn decide(&mut self, entry: DecisionEntry, inputs: impl Iterator<Item = f32>) {
        let start = self.inputs.len();
        self.inputs.extend(inputs);
        self.decisions.push(DecisionEntry { inputs: start..self.inputs.len(), ..entry });
    }

    /// Moves everything from `other` to the end of this one.
    pub(crate) fn take_from(&mut self, other: &mut Self) {
        for entry in other.decisions.drain(..) {
            let inputs = other.inputs[entry.inputs.clone()].iter().copied();
            self.decide(entry, inputs);
        }
        self.actions.append(&mut other.actions);
        self.notes.append(&mut other.notes);
        other.clear();
    }

    pub(crate) fn clear(&mut self) {
        self.decisions.clear();
        self.polls.clear();
        self.actions.clear();
        self.notes.clear();
        self.objects.clear();
        self.events.clear();
        self.inputs.clear();
    }
}
