//! One pass over the notes, for the timeline, the speech bubbles and who matters most.

use std::cmp::Reverse;

use foldhash::HashMap;
use passerby_source::Problem;
use passerby_viewer::{Happening, Scene, Speech};

use crate::NoteKind;
use crate::schema::notes::Column;
use crate::selection::Filter;
use crate::stored::{StoredNote, read_notes};
use crate::story::history::Tables;
use crate::story::wording;
use crate::table::Rows;

/// Of each class: the starts of events, and everything else.
const MOST_HAPPENINGS: usize = 2000;
const MOST_SPEECH: usize = 40_000;
const MOST_FEATURED: usize = 300;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Part {
    #[default]
    None,
    /// Saw, heard or said something.
    Witness,
    /// Appears in a notable note.
    Involved,
    /// An event befell them.
    Centre,
}

/// An even sample of a stream of unknown length.
struct EveryNth<T> {
    most: usize,
    stride: usize,
    offered: usize,
    kept: Vec<T>,
}

impl<T> EveryNth<T> {
    fn at_most(most: usize) -> Self {
        Self { most, stride: 1, offered: 0, kept: Vec::new() }
    }

    fn offer(&mut self, make: impl FnOnce() -> T) {
        if self.offered.is_multiple_of(self.stride) {
            self.kept.push(make());
        }
        self.offered += 1;
        if self.kept.len() > self.most {
            self.kept = std::mem::take(&mut self.kept).into_iter().step_by(2).collect();
            self.stride *= 2;
        }
    }

    fn finish(self, what: &str, thinning: &mut Vec<String>) -> Vec<T> {
        if self.stride > 1 {
            thinning.push(format!("Of {} {what}, one in {} is shown.", self.offered, self.stride));
        }
        self.kept
    }
}

pub struct Survey {
    /// Everyone, those who matter most first.
    pub ranked: Vec<usize>,
    /// How many of the first are involved in notable happenings.
    pub featured: usize,
}

impl Survey {
    /// Also fills the scene's happenings and speech.
    pub fn take(tables: &Tables<'_>, filter: &Filter, scene: &mut Scene) -> Result<Self, Problem> {
        let people = &tables.setting.people;
        let by_name: HashMap<&str, usize> = people.iter().map(|person| person.name.as_str()).zip(0..).collect();
        let mut parts = vec![Part::None; people.len()];
        let mut raise = |person: usize, part: Part| parts[person] = parts[person].max(part);
        let (mut major, mut minor) = (EveryNth::at_most(MOST_HAPPENINGS), EveryNth::at_most(MOST_HAPPENINGS));
        let (mut notable_speech, mut speech) = (EveryNth::at_most(MOST_SPEECH), EveryNth::at_most(MOST_SPEECH));
        for group in tables.notes.groups() {
            let notable = group.flags(Column::Notable, Rows::All)?;
            for (note, notable) in read_notes(group, Rows::All, tables.setting)?.iter().zip(notable) {
                let person = note.person as usize;
                let Some(level) = filter.level_number(note.level) else { continue };
                if !filter.has_time(note.time) || !filter.has_person(person) {
                    continue;
                }
                let name = &people[person].name;
                if matches!(note.kind, NoteKind::Saw | NoteKind::Heard | NoteKind::Said) {
                    raise(person, Part::Witness);
                }
                if note.kind == NoteKind::Said && !note.detail.is_empty() {
                    let said = || Speech { time: note.time, person: name.clone(), words: note.detail.clone() };
                    if notable { &mut notable_speech } else { &mut speech }.offer(said);
                }
                if notable {
                    let is_major = note.starts_event();
                    raise(person, if is_major { Part::Centre } else { Part::Involved });
                    by_name.get(note.other.as_str()).into_iter().for_each(|&other| raise(other, Part::Involved));
                    if is_major { &mut major } else { &mut minor }.offer(|| happening(note, name, level, scene.origin));
                }
            }
        }
        scene.happenings = major.finish("events", &mut scene.thinning);
        scene.happenings.extend(minor.finish("lesser happenings", &mut scene.thinning));
        scene.happenings.sort_by(|a, b| a.time.total_cmp(&b.time));
        scene.speech = notable_speech.finish("notable utterances", &mut scene.thinning);
        scene.speech.extend(speech.finish("other utterances", &mut scene.thinning));
        scene.speech.sort_by(|a, b| a.time.total_cmp(&b.time));

        // Multiples of the golden ratio spread evenly, so any first part of the ranking samples every crowd.
        let scattered = |person: usize| (person as u32).wrapping_mul(0x9e37_79b9);
        let mut ranked: Vec<usize> = (0..people.len()).collect();
        ranked.sort_by_key(|&person| (Reverse(parts[person]), scattered(person)));
        let featured = parts.iter().filter(|&&part| part >= Part::Involved).count().min(MOST_FEATURED);
        Ok(Self { ranked, featured })
    }
}

impl StoredNote {
    fn starts_event(&self) -> bool {
        self.kind == NoteKind::EventStarted || self.kind == NoteKind::Happened && self.detail == "began"
    }
}

pub fn happening(note: &StoredNote, name: &str, level: u16, origin: [f64; 2]) -> Happening {
    Happening {
        time: note.time,
        text: wording::note(note, Some(name)),
        major: note.starts_event(),
        person: name.to_owned(),
        level,
        position: super::local(note.position, origin),
    }
}
