//! Turning a person's history into entries in time order.

use std::cell::OnceCell;

use passerby_belief::Network;
use passerby_source::{Problem, Source};
use passerby_viewer::{Entry, EntryKind, Trait};

use super::history::History;
use super::wording::{self, counted, seconds, spoken};
use super::{ROUTINE_BEHAVIOUR, SAME_TIME, Story, ballot, reasoning};
use crate::stored::{StoredDecision, StoredNote};
use crate::{NoteKind, Setting};

/// The same choice again within this many seconds, with nothing noticed or begun between, is a mere repeat.
const REPEAT_SECONDS: f64 = 15.0;

/// The order of what happens to someone within one tick: causes before effects.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Phase {
    Befall,
    Perceive,
    Decide,
    Intend,
    Act,
    Leave,
}

fn phase_of(kind: NoteKind) -> Phase {
    use NoteKind::*;
    match kind {
        Entered | EventStarted | EventChanged | EventEnded | Happened => Phase::Befall,
        Saw | Heard | Remembered | Directed | Noticed | Primed | TookUp | Unheeded | Updated | Scheduled => {
            Phase::Perceive
        }
        Misread | Doing | SetAside | Resumed | GaveUp => Phase::Intend,
        Said | Stuck | Danced => Phase::Act,
        Left => Phase::Leave,
    }
}

/// A decision and its repeats.
struct Streak<'a> {
    first: &'a StoredDecision,
    last: &'a StoredDecision,
    repeats: usize,
}

fn streaks(history: &History) -> Vec<Streak<'_>> {
    let mut streaks: Vec<Streak<'_>> = Vec::new();
    let mut latest = foldhash::HashMap::<_, usize>::default();
    let notes_up_to = |time: f64| history.notes.partition_point(|note| note.time <= time);
    for decision in &history.decisions {
        let question = (&decision.behaviour, &decision.network, &decision.node);
        match latest.get(&question).map(|&at| &mut streaks[at]) {
            Some(streak)
                if streak.last.choice == decision.choice
                    && decision.time - streak.last.time <= REPEAT_SECONDS
                    && notes_up_to(streak.last.time) == notes_up_to(decision.time) =>
            {
                streak.last = decision;
                streak.repeats += 1;
            }
            _ => {
                latest.insert(question, streaks.len());
                streaks.push(Streak { first: decision, last: decision, repeats: 0 });
            }
        }
    }
    streaks
}

pub struct Teller<'a> {
    setting: &'a Setting,
    /// The setting's networks, each read when first needed.
    networks: Vec<OnceCell<Result<Network, Problem>>>,
}

/// Seconds. A shorter action is a detail of an activity, and is told only if it fails or if it or its first
/// step has a purpose.
const WORTH_TELLING: f64 = 6.0;

impl<'a> Teller<'a> {
    pub fn new(setting: &'a Setting) -> Self {
        Self { setting, networks: setting.networks.iter().map(|_| OnceCell::new()).collect() }
    }

    fn network(&self, name: &str) -> Result<&Network, Problem> {
        let at = (self.setting.networks.iter().position(|(known, _)| known == name))
            .ok_or_else(|| Problem::new("the run did not keep this network"))?;
        let read = || Network::read(&Source::new(name, &self.setting.networks[at].1));
        let network = self.networks[at].get_or_init(|| read().map_err(|problems| Problem::new(problems.to_string())));
        network.as_ref().map_err(Problem::clone)
    }

    /// One decision that cannot be recomputed does not cost the reader the rest of the story.
    fn decision(&self, decision: &StoredDecision, kind: EntryKind, with_bars: bool) -> Entry {
        let explained = match decision.is_of_ensemble() {
            true => ballot::explain(decision).map(|(text, reasoning)| (text, with_bars.then_some(reasoning))),
            false => {
                self.network(&decision.network).and_then(|network| reasoning::explain(network, decision, with_bars))
            }
        };
        let (text, reasoning) = match explained {
            Ok(explained) => explained,
            Err(problem) => {
                let (choice, network) = (spoken(&decision.choice), &decision.network);
                (
                    format!("Chose “{choice}” by the network `{network}`, which cannot be redone: {}.", problem.cause),
                    None,
                )
            }
        };
        Entry { time: decision.time, kind, text, reasoning }
    }

    /// With `focus`, decisions up to that time lose their bars, and of later ones the last repeat is told as well.
    pub fn tell(&self, person: usize, history: &History, focus: Option<f64>) -> Story {
        let plain = |time, kind, text| Entry { time, kind, text, reasoning: None };
        let mut entries: Vec<(Phase, Entry)> = Vec::new();
        let is_repeat = |pair: &[StoredNote]| {
            pair[1].kind == NoteKind::Misread && (&pair[0].other, &pair[0].detail) == (&pair[1].other, &pair[1].detail)
        };
        for note in history
            .notes
            .iter()
            .take(1)
            .chain(history.notes.windows(2).filter(|pair| !is_repeat(pair)).map(|pair| &pair[1]))
        {
            // They were only the nearest, and may have known nothing of it.
            if note.kind == NoteKind::Happened {
                continue;
            }
            let phase = phase_of(note.kind);
            let kind = if phase == Phase::Perceive { EntryKind::Perception } else { EntryKind::Note };
            entries.push((phase, plain(note.time, kind, wording::note(note, None))));
        }
        let mut told = foldhash::HashMap::default();
        for Streak { first, last, mut repeats } in streaks(history) {
            let before = told.insert((&first.behaviour, &first.network, &first.node), last);
            let with_bars = match focus {
                Some(focus) => last.time > focus,
                // The same choice as just before needs no bars again, though something has happened between.
                None => before
                    .is_none_or(|before| before.choice != first.choice || first.time - before.time > REPEAT_SECONDS),
            };
            let mut entry = self.decision(first, EntryKind::Decision, with_bars);
            let mut again = None;
            if focus.is_some() && with_bars && repeats > 0 && last.inputs != first.inputs {
                again = Some(self.decision(last, EntryKind::Decision, true));
                repeats -= 1;
            }
            if repeats > 0 {
                entry.text +=
                    &format!(" Came to the same {} by {}.", counted(repeats, "more time"), seconds(last.time));
            }
            entries.extend([entry].into_iter().chain(again).map(|entry| (Phase::Decide, entry)));
        }
        entries.extend(
            history.routine.iter().map(|decision| (Phase::Act, self.decision(decision, EntryKind::Routine, true))),
        );
        for (at, deed) in history.deeds.iter().enumerate() {
            let next = history.deeds.get(at + 1).filter(|next| next.start - deed.start < SAME_TIME);
            if [deed].into_iter().chain(next).any(|deed| !deed.purpose.is_empty())
                || deed.end.is_none_or(|end| end - deed.start >= WORTH_TELLING)
            {
                entries.push((Phase::Act, plain(deed.start, EntryKind::Action, wording::start(deed))));
            }
            if let Some(end) = deed.end.filter(|_| deed.outcome == "failed") {
                let phase = if end - deed.start > SAME_TIME { Phase::Perceive } else { Phase::Act };
                entries.push((phase, plain(end, EntryKind::Note, wording::failure(deed))));
            }
        }
        entries.sort_by_key(|(phase, entry)| ((entry.time / SAME_TIME).round() as i64, *phase));

        let info = &self.setting.people[person];
        let rounded = |value: f32| (f64::from(value) * 100.0).round() / 100.0;
        let omitted = (history.routine_omitted > 0).then(|| {
            let decisions = counted(history.routine_omitted, &format!("{ROUTINE_BEHAVIOUR} decision"));
            format!("Left out: {decisions}. `why` with `--at` shows those of any moment.")
        });
        Story {
            person: info.name.clone(),
            about: wording::about(info),
            traits: info
                .traits
                .iter()
                .map(|(name, value)| Trait { name: name.clone(), value: rounded(*value) })
                .collect(),
            moment: None,
            entries: entries.into_iter().map(|(_, entry)| entry).collect(),
            omitted: Vec::from_iter(omitted),
        }
    }
}
