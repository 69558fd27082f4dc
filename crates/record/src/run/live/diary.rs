//! Each person's latest rows, kept in memory, and told as those of a run folder are.

use std::collections::VecDeque;
use std::sync::Arc;

use passerby_action::seconds;
use passerby_sim::World;
use passerby_source::Problem;

use crate::run::sink::Sink;
use crate::run::{journal, transcribe};
use crate::stored::{StoredDecision, StoredNote};
use crate::story::history::{Deed, History};
use crate::story::teller::Teller;
use crate::story::wording;
use crate::{Action, Decision, Note, NoteKind, Setting, Story};

/// About so many rows of each kind are kept in all, and within these bounds for one person.
const ROWS: usize = 400_000;
const ROWS_OF_ONE: (usize, usize) = (16, 1000);
/// The stories of so many who have left are kept.
const DEPARTED: usize = 20_000;
/// Seconds; less than a tick.
pub(in crate::run) const MOMENT: f64 = 0.01;

/// For a world that keeps a journal.
#[derive(Default)]
pub struct Diary {
    /// By person.
    pages: Vec<Option<Box<Page>>>,
    /// The latest last.
    departed: VecDeque<u32>,
    /// Nothing is known of the time before this.
    began: f64,
}

#[derive(Clone, Default)]
struct Page {
    history: History,
    /// The time up to which rows have been dropped.
    forgotten: Option<f64>,
}

/// One person's rows, to be told away from the running world.
pub struct Tale {
    setting: Arc<Setting>,
    person: usize,
    history: History,
    forgotten: Option<f64>,
}

struct Writing<'a> {
    diary: &'a mut Diary,
    world: &'a World,
    also: &'a mut dyn FnMut(&StoredNote, bool),
}

fn deed(action: &Action) -> Deed {
    let [outcome, reason, purpose] = [action.outcome, action.reason, action.purpose].map(str::to_owned);
    let phrase = wording::deed(action.action, action.target);
    Deed { phrase, start: action.start, end: action.end, outcome, reason, purpose }
}

pub(super) fn stored(world: &World, row: &Note) -> StoredNote {
    let &Note { time, person, kind, level, x, y, .. } = row;
    let other = row.other.map_or("", |other| &world.scene().members()[other as usize].name);
    let [subject, detail, other] = [row.subject, row.detail, other].map(str::to_owned);
    StoredNote { time, person, kind, subject, detail, other, level, position: [x, y] }
}

impl Diary {
    pub fn new(world: &World) -> Self {
        Self { began: world.time(), ..Self::default() }
    }

    /// Takes in the last step.
    pub fn observe(&mut self, world: &World) -> Result<(), Problem> {
        self.observe_with(world, &mut |_, _| {})?;
        for person in self.departed.drain(..self.departed.len().saturating_sub(DEPARTED)) {
            self.pages[person as usize] = None;
        }
        Ok(())
    }

    /// `also` is given each note, and whether it belongs on a timeline. Nobody is forgotten.
    pub(in crate::run) fn observe_with(
        &mut self,
        world: &World,
        also: &mut dyn FnMut(&StoredNote, bool),
    ) -> Result<(), Problem> {
        self.pages.resize(world.scene().members().len(), None);
        journal::last_step(world, &mut Writing { diary: self, world, also })
    }

    /// Drops the steps from this tick on.
    pub fn forget_from(&mut self, tick: u32) {
        let is_kept = |time: f64| time < seconds(tick) - MOMENT;
        for Page { history: History { notes, decisions, deeds, .. }, forgotten } in
            self.pages.iter_mut().flatten().map(Box::as_mut)
        {
            notes.retain(|note| is_kept(note.time));
            decisions.retain(|decision| is_kept(decision.time));
            deeds.retain(|deed| deed.end.is_some_and(is_kept));
            *forgotten = forgotten.map(|time| time.min(seconds(tick)));
        }
    }

    fn page(&self, person: u32) -> Option<&Page> {
        self.pages.get(person as usize)?.as_deref()
    }

    /// It changes when their story does.
    pub fn mark(&self, person: u32) -> usize {
        self.page(person)
            .map_or(0, |Page { history, .. }| history.notes.len() + history.decisions.len() + history.deeds.len())
    }

    /// Someone's story so far, with what they are still doing.
    pub fn story(&self, world: &World, person: u32) -> Story {
        let mut setting = Setting {
            people: vec![transcribe::person(world, person)],
            networks: transcribe::networks(world),
            ..Setting::default()
        };
        transcribe::add_editions(world, &mut setting.networks);
        let tale = self.tale(setting.into(), person, Some(world));
        let dropped = world.left_at(person).filter(|_| self.page(person).is_none()).map(seconds);
        let forgotten = dropped.or(tale.forgotten).or(Some(self.began).filter(|&time| time > 0.0));
        Tale { person: 0, forgotten, ..tale }.tell()
    }

    /// With `latest`, a world at the last step that was observed, it includes what they are still doing.
    pub(in crate::run) fn tale(&self, setting: Arc<Setting>, person: u32, latest: Option<&World>) -> Tale {
        let Page { mut history, forgotten } = self.page(person).cloned().unwrap_or_default();
        history.deeds.reverse();
        let running = latest.map(|world| running_deeds(world, person)).unwrap_or_default();
        history.deeds.splice(..0, running);
        // As in a run folder, an action is reported after its own steps, and is told before them.
        history.deeds.sort_by(|a, b| a.start.total_cmp(&b.start));
        Tale { setting, person: person as usize, history, forgotten }
    }

    /// Makes room for one more in a list of a person's.
    fn list_of<T>(&mut self, person: u32, list: fn(&mut History) -> &mut Vec<T>, time: fn(&T) -> f64) -> &mut Vec<T> {
        let most = (ROWS / self.pages.len()).clamp(ROWS_OF_ONE.0, ROWS_OF_ONE.1);
        let Page { history, forgotten } = &mut **self.pages[person as usize].get_or_insert_default();
        let list = list(history);
        if list.len() >= most {
            *forgotten = list.drain(..most / 4).map(|row| time(&row)).chain(*forgotten).reduce(f64::max);
        }
        list
    }
}

pub(in crate::run) fn running_deeds(world: &World, person: u32) -> Vec<Deed> {
    struct Deeds(Vec<Deed>);
    impl Sink for Deeds {
        fn action(&mut self, action: &Action) -> Result<(), Problem> {
            self.0.push(deed(action));
            Ok(())
        }
    }
    let mut deeds = Deeds(Vec::new());
    world.actions_of(person).for_each(|entry| _ = journal::action(world, &entry, &mut deeds));
    deeds.0
}

impl Sink for Writing<'_> {
    fn decision(&mut self, row: &Decision) -> Result<(), Problem> {
        let [behaviour, network, node, choice] = [row.behaviour, row.network, row.node, row.choice].map(str::to_owned);
        let inputs = serde_json::to_string(&row.inputs).map_err(|error| Problem::new(error.to_string()))?;
        let stored = StoredDecision { time: row.time, behaviour, network, node, choice, inputs };
        self.diary.list_of(row.person, |history| &mut history.decisions, |it| it.time).push(stored);
        Ok(())
    }

    fn action(&mut self, row: &Action) -> Result<(), Problem> {
        self.diary.list_of(row.person, |history| &mut history.deeds, |it| it.start).push(deed(row));
        Ok(())
    }

    fn note(&mut self, row: &Note) -> Result<(), Problem> {
        let note = stored(self.world, row);
        (self.also)(&note, row.notable);
        self.diary.departed.extend((row.kind == NoteKind::Left).then_some(row.person));
        self.diary.list_of(row.person, |history| &mut history.notes, |it| it.time).push(note);
        Ok(())
    }
}

impl Tale {
    pub fn tell(&self) -> Story {
        let mut story = Teller::new(&self.setting).tell(self.person, &self.history, None);
        let sentence = |time| format!("Some of what came up to {} is no longer kept.", wording::seconds(time));
        story.omitted.extend(self.forgotten.map(sentence));
        story
    }
}
