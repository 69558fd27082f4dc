//! The rows of `notes.parquet`, in the units of the other rows.

/// Something that someone perceived, said or underwent.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Note<'a> {
    pub time: f64,
    pub person: u32,
    pub kind: NoteKind,
    pub subject: &'a str,
    pub detail: &'a str,
    /// Another person.
    pub other: Option<u32>,
    pub level: u16,
    pub x: f64,
    pub y: f64,
    /// Whether it belongs on the run's timeline.
    pub notable: bool,
}

/// What a [`Note`] is about, and so what its other fields mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum NoteKind {
    /// `subject`: the name of their goal, or empty.
    Entered,
    /// `subject`: the exit.
    Left,
    /// `subject`: the kind of event; `person`: whom it befell.
    EventStarted,
    /// As `EventStarted`; `detail`: the new state.
    EventChanged,
    /// As `EventStarted`.
    EventEnded,
    /// `subject`: the kind of event or message; `other`: its source.
    Saw,
    /// As `Saw`; `detail`: the words, if it was speech.
    Heard,
    /// `subject`: a quiet sight, or what was thought of; `other`: its source.
    Noticed,
    /// `subject`: what was judged; `detail`: what it was taken to be and what it was; `other`: who was read.
    Misread,
    /// As `Misread`, of someone who stepped to the same side.
    Danced,
    /// `subject`: the message; `detail`: the words.
    Said,
    /// `subject`: a role; `other`: who was seen in it.
    Remembered,
    /// `subject`: the activity begun; `detail`: the behaviour.
    Doing,
    /// `detail`: the instruction.
    Directed,
    /// `subject`: the goal that lost on the agenda; `detail`: what it lost to, as a phrase with both urgencies.
    SetAside,
    /// `subject`: the goal.
    Resumed,
    /// `subject`: the goal; `detail`: why.
    GaveUp,
    /// `detail`: the reason.
    Stuck,
}

impl NoteKind {
    /// As written in `notes.parquet`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Entered => "entered",
            Self::Left => "left",
            Self::EventStarted => "event_started",
            Self::EventChanged => "event_changed",
            Self::EventEnded => "event_ended",
            Self::Saw => "saw",
            Self::Heard => "heard",
            Self::Noticed => "noticed",
            Self::Misread => "misread",
            Self::Danced => "danced",
            Self::Said => "said",
            Self::Remembered => "remembered",
            Self::Doing => "doing",
            Self::Directed => "directed",
            Self::SetAside => "set_aside",
            Self::Resumed => "resumed",
            Self::GaveUp => "gave_up",
            Self::Stuck => "stuck",
        }
    }

    pub(crate) fn named(name: &str) -> Option<Self> {
        use NoteKind::*;
        let events = [EventStarted, EventChanged, EventEnded];
        let rest = [Entered, Left, Saw, Heard, Said, Remembered, Doing, Directed, SetAside, Resumed, GaveUp, Stuck];
        events.into_iter().chain(rest).chain([Noticed, Misread, Danced]).find(|kind| kind.name() == name)
    }
}
