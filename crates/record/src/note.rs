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
    /// Of an event that befalls a place. `subject`: its name; `detail`: the change, as a phrase; `person`: whoever was nearest.
    Happened,
    /// `subject`: the identity; `detail`: what primed it, as a phrase.
    Primed,
    /// `subject`: the event; `detail`: how they were told of it and what they made of it, as a phrase.
    TookUp,
    /// As `TookUp`.
    Unheeded,
    /// As `TookUp`, for someone who was taking part.
    Updated,
    /// `detail`: the entry of their timetable.
    Scheduled,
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

/// Each kind, as written in `notes.parquet`.
const NAMES: [(NoteKind, &str); 24] = {
    use NoteKind::*;
    [
        (Entered, "entered"),
        (Left, "left"),
        (EventStarted, "event_started"),
        (EventChanged, "event_changed"),
        (EventEnded, "event_ended"),
        (Happened, "happened"),
        (Primed, "primed"),
        (TookUp, "took_up"),
        (Unheeded, "unheeded"),
        (Updated, "updated"),
        (Scheduled, "scheduled"),
        (Saw, "saw"),
        (Heard, "heard"),
        (Noticed, "noticed"),
        (Misread, "misread"),
        (Danced, "danced"),
        (Said, "said"),
        (Remembered, "remembered"),
        (Doing, "doing"),
        (Directed, "directed"),
        (SetAside, "set_aside"),
        (Resumed, "resumed"),
        (GaveUp, "gave_up"),
        (Stuck, "stuck"),
    ]
};

impl NoteKind {
    /// As written in `notes.parquet`.
    pub fn name(self) -> &'static str {
        NAMES[self as usize].1
    }

    pub(crate) fn named(name: &str) -> Option<Self> {
        NAMES.iter().find(|known| known.1 == name).map(|known| known.0)
    }
}

#[test]
fn names_are_in_the_order_of_the_kinds() {
    assert!(NAMES.iter().enumerate().all(|(position, known)| known.0 as usize == position));
}
