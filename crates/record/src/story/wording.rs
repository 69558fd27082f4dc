//! Sentences for notes and actions. Every word that belongs to a scene comes from the data.

use super::history::Deed;
use crate::stored::StoredNote;
use crate::{NoteKind, PersonInfo};

/// After these an action's target reads as its object.
const PREPOSITIONS: [&str; 12] =
    ["to", "at", "for", "on", "in", "with", "by", "from", "beside", "near", "around", "towards"];

/// An identifier as words.
pub fn spoken(name: &str) -> String {
    name.replace('_', " ")
}

pub fn seconds(time: f64) -> String {
    format!("{time:.1} s")
}

/// "1 time" or "3 times".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// `before` and `text`, or nothing if `text` is empty.
pub fn optional(before: &str, text: &str) -> String {
    if text.is_empty() { String::new() } else { format!("{before}{text}") }
}

fn sentence(mut words: String) -> String {
    if !words.trim_end_matches('”').ends_with(['.', '!', '?']) {
        words.push('.');
    }
    words
}

pub fn about(person: &PersonInfo) -> String {
    let facts = [("role: ", &person.role), ("gender: ", &person.gender)];
    let facts: Vec<String> =
        facts.iter().map(|(name, value)| optional(name, value)).filter(|f| !f.is_empty()).collect();
    let facts = if facts.is_empty() { String::new() } else { format!(" ({})", facts.join(", ")) };
    format!("{} is one of the crowd “{}”{facts}.", person.name, person.crowd)
}

/// A note as a sentence that starts with the person's `name`, or leaves them understood.
pub fn note(note: &StoredNote, name: Option<&str>) -> String {
    let StoredNote { detail, other, .. } = note;
    let subject = spoken(&note.subject);
    let event = |rest: String| match name {
        Some(name) => sentence(format!("{name}'s {subject} {rest}")),
        None => sentence(format!("Their {subject} {rest}")),
    };
    let noticed = if other.is_empty() { format!("the {subject}") } else { format!("{other}'s {subject}") };
    let someone = if other.is_empty() { "someone" } else { other };
    let did = match note.kind {
        NoteKind::EventStarted => return event(format!("began{}", optional(": ", &spoken(detail)))),
        NoteKind::EventChanged => return event(format!("changed{}", optional(": now ", &spoken(detail)))),
        NoteKind::EventEnded => return event("ended".to_owned()),
        NoteKind::Happened => return sentence(format!("The {subject} {detail}")),
        NoteKind::Primed => format!("was primed as {subject} {detail}"),
        NoteKind::TookUp | NoteKind::Unheeded => format!("was told of the {subject} {detail}"),
        NoteKind::Updated => format!("had news of the {subject} {detail}"),
        NoteKind::Scheduled => format!("came to the next thing on their timetable: “{detail}”"),
        NoteKind::Entered => format!("entered{}", optional(", heading for ", &subject)),
        NoteKind::Left => format!("left{}", optional(" by ", &subject)),
        NoteKind::Saw => format!("saw {noticed}"),
        NoteKind::Heard if detail.is_empty() => format!("heard {noticed}"),
        NoteKind::Heard => format!("heard {someone} say “{detail}”"),
        NoteKind::Noticed => format!("took notice of {someone} ({subject})"),
        NoteKind::Misread => format!("misread {someone}, as to “{subject}”: {detail}"),
        NoteKind::Danced => format!("stepped to the same side as {someone}, and so into their way: {detail}"),
        NoteKind::Said if detail.is_empty() => format!("spoke ({subject})"),
        NoteKind::Said => format!("said “{detail}”"),
        NoteKind::Remembered => format!("noted where {someone} ({subject}) was"),
        NoteKind::Doing if subject.split(' ').next().is_some_and(|verb| verb.ends_with("ing")) => {
            format!("began {subject}")
        }
        NoteKind::Doing => format!("was now {subject}"),
        NoteKind::Directed => format!("was directed: “{detail}”"),
        NoteKind::SetAside => format!("set aside the goal “{subject}”{}", optional(", which lost to ", detail)),
        NoteKind::Resumed => format!("went back to the goal “{subject}”"),
        NoteKind::GaveUp => format!("gave up the goal “{subject}”{}", optional(": ", detail)),
        NoteKind::Stuck => format!("got stuck{}", optional(": ", detail)),
    };
    // Each of these starts with one of the plain verbs above.
    sentence(name.map_or_else(|| did[..1].to_uppercase() + &did[1..], |name| format!("{name} {did}")))
}

/// An action with its target, to follow "to".
pub fn deed(action: &str, target: &str) -> String {
    let action = spoken(action);
    if target.is_empty() || action.rsplit(' ').next().is_some_and(|last| PREPOSITIONS.contains(&last)) {
        action + &optional(" ", target)
    } else {
        format!("{action} ({target})")
    }
}

/// A failure gets its own sentence, at its own time, from [`failure`].
pub fn start(deed: &Deed) -> String {
    let ending = match deed.end {
        None => "; still at it".to_owned(),
        Some(_) if deed.outcome == "failed" => String::new(),
        Some(end) => format!("; {} after {}", deed.outcome, seconds(end - deed.start)),
    };
    format!("Set out to {}{}{ending}.", deed.phrase, optional(", in order to ", &deed.purpose))
}

pub fn failure(deed: &Deed) -> String {
    sentence(format!("Failed to {}{}", deed.phrase, optional(": ", &deed.reason)))
}
