//! A world's journal as rows.

use passerby_action::{Outcome, seconds};
use passerby_sim::{ActionEntry, NoteEntry, NoteKind as Kind, Primer, World};
use passerby_source::Problem;

use super::sink::Sink;
use super::transcribe::objects;
use crate::story::messages::{about_event, primer};
use crate::{Action, Decision, Grounds, Note, NoteKind, Object};

const EVENT_KIND: &str = "event";

pub(super) fn last_step(world: &World, recorder: &mut impl Sink) -> Result<(), Problem> {
    let journal = world.journal();
    for entry in &journal.decisions {
        let passerby_sim::DecisionWords { behaviour, network, node, choice, ref inputs, .. } = world.decision(entry);
        recorder.decision(&Decision {
            time: seconds(entry.tick),
            person: entry.person,
            behaviour,
            network: world.edition(network),
            node,
            choice,
            inputs: Grounds::Case(inputs),
        })?;
    }
    for (poll, verdict) in journal.polls.iter().filter_map(|poll| Some((poll, world.verdict(poll)?))) {
        recorder.decision(&Decision {
            time: verdict.time,
            person: poll.person,
            behaviour: world.behaviour_of(poll),
            network: &verdict.ensemble,
            node: "",
            choice: verdict.option.as_deref().unwrap_or_default(),
            inputs: Grounds::Verdict(&verdict),
        })?;
    }
    objects(world, journal.objects.iter().copied(), recorder)?;
    journal.events.iter().try_for_each(|&number| event(world, number, recorder))?;
    journal.actions.iter().try_for_each(|entry| action(world, entry, recorder))?;
    journal.notes.iter().try_for_each(|entry| note(world, entry, recorder))
}

/// An event that befalls a place is kept among the objects, as large as the ground that it closes.
fn event(world: &World, number: u32, recorder: &mut impl Sink) -> Result<(), Problem> {
    let event = world.event(number);
    if event.person.is_some() {
        return Ok(());
    }
    recorder.object(&Object {
        time: world.time(),
        name: &format!("{} #{}", event.name, number + 1),
        kind: EVENT_KIND,
        level: event.level,
        position: event.position,
        size: [2.0 * event.closes; 2],
        gone: event.ended.is_some(),
        state: &event.stage.map_or(String::new(), |stage| format!("{}=true", stage.replace(' ', "_"))),
        ..Object::default()
    })
}

pub(super) fn running_actions(world: &World, recorder: &mut impl Sink) -> Result<(), Problem> {
    world.running_actions().try_for_each(|entry| action(world, &entry, recorder))
}

pub(super) fn action(world: &World, entry: &ActionEntry, recorder: &mut impl Sink) -> Result<(), Problem> {
    let (outcome, reason) = match entry.ended.map(|(_, outcome)| outcome) {
        None => ("running", ""),
        Some(Outcome::Done) => ("done", ""),
        Some(Outcome::Interrupted) => ("interrupted", ""),
        Some(Outcome::Failed(reason)) => ("failed", world.reason(reason)),
    };
    let (start, end) = (seconds(entry.deed.started), entry.ended.map(|(tick, _)| seconds(tick)));
    recorder.action(&Action {
        person: entry.person,
        action: world.verb_name(entry.deed.verb),
        target: &world.target_name(entry.deed.target),
        start,
        end,
        outcome,
        reason,
        purpose: entry.deed.purpose.map_or("", |purpose| world.text(purpose)),
    })
}

fn note(world: &World, entry: &NoteEntry, recorder: &mut impl Sink) -> Result<(), Problem> {
    let text = |symbol| world.text(symbol);
    let place = |place: Option<u32>| place.map_or("", |place| &world.scene().places()[place as usize].name);
    let (event_name, phrase);
    let (kind, subject, detail, other) = match entry.kind {
        Kind::Entered { goal } => (NoteKind::Entered, place(goal), "", None),
        Kind::Left { exit } => (NoteKind::Left, place(exit), "", None),
        Kind::EventStarted { kind } => (NoteKind::EventStarted, text(kind), "", None),
        Kind::EventChanged { kind, state } => (NoteKind::EventChanged, text(kind), text(state), None),
        Kind::EventEnded { kind } => (NoteKind::EventEnded, text(kind), "", None),
        Kind::Primed { identity, by } => {
            phrase = primer(world, by);
            (
                NoteKind::Primed,
                text(identity),
                phrase.as_str(),
                if let Primer::Met(other) = by { Some(other) } else { None },
            )
        }
        Kind::Happened { event, .. }
        | Kind::TookUp { event, .. }
        | Kind::Unheeded { event, .. }
        | Kind::Updated { event, .. }
        | Kind::Dismissed { event, .. }
        | Kind::TurnedTo { event, .. } => {
            let kind;
            (event_name, (kind, phrase)) = (world.event_name(event), about_event(world, entry.kind));
            (kind, event_name.as_str(), phrase.as_str(), None)
        }
        Kind::Scheduled { text: words } => (NoteKind::Scheduled, "", text(words), None),
        Kind::Saw { kind, source } => (NoteKind::Saw, text(kind), "", source),
        Kind::Heard { kind, source, words } => (NoteKind::Heard, text(kind), words.map_or("", text), source),
        Kind::Noticed { kind, source } => (NoteKind::Noticed, text(kind), "", source),
        Kind::Misread { other, question, believed, truth } => {
            phrase = format!("took it to be “{}”, and it was “{}”", text(believed), text(truth));
            (NoteKind::Misread, world.question_title(question), phrase.as_str(), Some(other))
        }
        Kind::Danced { other, believed, truth } => {
            phrase = match believed == truth {
                true => format!("saw them step {truth}, and counted on them to change"),
                false => format!("had taken their way of avoiding to be “{believed}”, and it was “{truth}”"),
            };
            (NoteKind::Danced, "", phrase.as_str(), Some(other))
        }
        Kind::Said { kind, words } => (NoteKind::Said, text(kind), text(words), None),
        Kind::Remembered { role, other } => (NoteKind::Remembered, text(role), "", Some(other)),
        Kind::Doing { activity, goal } => (NoteKind::Doing, text(activity), world.behaviour_name(goal), None),
        Kind::Directed { text: words } => (NoteKind::Directed, "", text(words), None),
        Kind::SetAside { goal, urgency, winner, winning_urgency } => {
            phrase = format!("“{}” (urgency {winning_urgency} against {urgency})", world.goal_name(winner));
            (NoteKind::SetAside, world.goal_name(goal), phrase.as_str(), None)
        }
        Kind::Resumed { goal } => (NoteKind::Resumed, world.goal_name(goal), "", None),
        Kind::GaveUp { goal, reason } => (NoteKind::GaveUp, world.goal_name(goal), world.reason(reason), None),
        Kind::Stuck { reason } => (NoteKind::Stuck, "", reason, None),
    };
    let (level, [x, y, _]) = world.locate(entry.spot);
    recorder.note(&Note {
        time: seconds(entry.tick),
        person: entry.person,
        kind,
        subject,
        detail,
        other,
        level,
        x,
        y,
        notable: world.is_notable(entry.kind) && world.time() >= world.scene().warm_up,
    })
}
