//! The rows of a world that is still running, kept in memory, and told as those of a run folder are.

use std::sync::Arc;

use passerby_action::seconds;
use passerby_sim::World;
use passerby_source::Problem;
use passerby_viewer::{Happening, Likeness, Scene, Speech};

use super::sink::Sink;
use super::{journal, transcribe};
use crate::selection::Filter;
use crate::stored::{StoredDecision, StoredNote};
use crate::story::history::{Deed, History};
use crate::story::teller::Teller;
use crate::story::wording;
use crate::{Action, Decision, Note, NoteKind, PersonInfo, Setting, Story, replay};

/// About so many rows of each kind are kept in all, and within these bounds for one person.
const ROWS: usize = 400_000;
const ROWS_OF_ONE: (usize, usize) = (16, 1000);
/// Once there are this many, only the starts of events are added, and as many again of those.
const MOST_HAPPENINGS: usize = 2000;
const MOST_SPEECH: usize = 200_000;
/// Seconds; less than a tick.
const MOMENT: f64 = 0.01;

pub struct Logbook {
    setting: Arc<Setting>,
    /// The plan, with the happenings and the speech so far.
    scene: Scene,
    histories: Vec<History>,
    /// For each person, the time up to which rows have been dropped.
    forgotten: Vec<Option<f64>>,
}

/// One person's rows, to be told away from the running world.
pub struct Tale {
    setting: Arc<Setting>,
    person: usize,
    history: History,
    forgotten: Option<f64>,
}

/// Adds the networks that a world has adopted, under the names that its decisions give them.
pub(super) fn add_editions(world: &World, networks: &mut Vec<(String, String)>) {
    for (name, network) in world.scene().networks().filter(|&(name, _)| world.edition(name) != name) {
        networks.retain(|known| known.0 != world.edition(name));
        networks.push((world.edition(name).to_owned(), network.to_toml()));
    }
}

fn deed(action: &Action) -> Deed {
    let [outcome, reason, purpose] = [action.outcome, action.reason, action.purpose].map(str::to_owned);
    let phrase = wording::deed(action.action, action.target);
    Deed { phrase, start: action.start, end: action.end, outcome, reason, purpose }
}

impl PersonInfo {
    /// The figure that stands for them in the page's 3D view.
    pub fn likeness(&self) -> Likeness {
        Likeness::of(&self.name, &self.role, &self.gender, self.traits.iter().find(|it| it.0 == "age").map(|it| it.1))
    }
}

impl Logbook {
    /// For a world at its start, which keeps a journal.
    pub fn new(world: &World) -> Self {
        let setting = transcribe::setting(world, 1);
        let everything = Filter { from: 0.0, to: f64::INFINITY, fps: 1.0 / seconds(1), level: None, people: None };
        let scene = replay::plan(&setting, &everything);
        let people = setting.people.len();
        Self {
            setting: setting.into(),
            scene,
            histories: vec![History::default(); people],
            forgotten: vec![None; people],
        }
    }

    pub fn setting(&self) -> &Setting {
        &self.setting
    }

    /// The levels, places, happenings and speech.
    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    /// Takes in the last step.
    pub fn observe(&mut self, world: &World) -> Result<(), Problem> {
        journal::last_step(world, self)
    }

    /// To be called when the world has adopted other networks.
    pub fn note_editions(&mut self, world: &World) {
        add_editions(world, &mut Arc::make_mut(&mut self.setting).networks);
    }

    /// Drops the steps from this tick on.
    pub fn forget_from(&mut self, tick: u32) {
        let is_kept = |time: f64| time < seconds(tick) - MOMENT;
        for History { notes, decisions, deeds, .. } in &mut self.histories {
            notes.retain(|note| is_kept(note.time));
            decisions.retain(|decision| is_kept(decision.time));
            deeds.retain(|deed| deed.end.is_some_and(is_kept));
        }
        self.forgotten.iter_mut().flatten().for_each(|time| *time = time.min(seconds(tick)));
        self.scene.happenings.retain(|happening| is_kept(happening.time));
        self.scene.speech.retain(|speech| is_kept(speech.time));
    }

    /// It changes when their story does.
    pub fn mark(&self, person: u32) -> usize {
        let History { notes, decisions, deeds, .. } = &self.histories[person as usize];
        notes.len() + decisions.len() + deeds.len()
    }

    /// With `latest`, a world at the last step that was observed, it includes what they are still doing.
    pub fn tale(&self, person: u32, latest: Option<&World>) -> Tale {
        let mut history = self.histories[person as usize].clone();
        history.deeds.reverse();
        let running = latest.map(|world| running_deeds(world, person)).unwrap_or_default();
        history.deeds.splice(..0, running);
        // As in a run folder, an action is reported after its own steps, and is told before them.
        history.deeds.sort_by(|a, b| a.start.total_cmp(&b.start));
        let person = person as usize;
        Tale { setting: self.setting.clone(), person, history, forgotten: self.forgotten[person] }
    }

    /// What someone is doing, the outermost action first, each with its purpose and its start.
    pub fn doings(world: &World, person: u32) -> Vec<(String, String, f64)> {
        running_deeds(world, person).into_iter().map(|deed| (deed.phrase, deed.purpose, deed.start)).collect()
    }

    /// Makes room for one more in a list of a person's.
    fn list_of<T>(&mut self, person: u32, list: fn(&mut History) -> &mut Vec<T>, time: fn(&T) -> f64) -> &mut Vec<T> {
        let most = (ROWS / self.histories.len()).clamp(ROWS_OF_ONE.0, ROWS_OF_ONE.1);
        let (list, forgotten) = (list(&mut self.histories[person as usize]), &mut self.forgotten[person as usize]);
        if list.len() >= most {
            *forgotten = list.drain(..most / 4).map(|row| time(&row)).chain(*forgotten).reduce(f64::max);
        }
        list
    }
}

fn running_deeds(world: &World, person: u32) -> Vec<Deed> {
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

impl Sink for Logbook {
    fn decision(&mut self, row: &Decision) -> Result<(), Problem> {
        let [behaviour, network, node, choice] = [row.behaviour, row.network, row.node, row.choice].map(str::to_owned);
        let inputs = serde_json::to_string(row.inputs).map_err(|error| Problem::new(error.to_string()))?;
        let stored = StoredDecision { time: row.time, behaviour, network, node, choice, inputs };
        self.list_of(row.person, |history| &mut history.decisions, |it| it.time).push(stored);
        Ok(())
    }

    fn action(&mut self, row: &Action) -> Result<(), Problem> {
        self.list_of(row.person, |history| &mut history.deeds, |it| it.start).push(deed(row));
        Ok(())
    }

    fn note(&mut self, row: &Note) -> Result<(), Problem> {
        let &Note { time, person, kind, level, x, y, .. } = row;
        let name_of = |person: u32| self.setting.people[person as usize].name.as_str();
        let [subject, detail, other] = [row.subject, row.detail, row.other.map_or("", name_of)].map(str::to_owned);
        let note = StoredNote { time, person, kind, subject, detail, other, level, position: [x, y] };
        let Scene { happenings, speech, origin, .. } = &mut self.scene;
        if row.notable {
            let happening: Happening = replay::happening(&note, name_of(person), level, *origin);
            let room = MOST_HAPPENINGS * (1 + usize::from(happening.major));
            happenings.extend((happenings.len() < room).then_some(happening));
        }
        if kind == NoteKind::Said && !note.detail.is_empty() {
            speech.drain(..if speech.len() == MOST_SPEECH { MOST_SPEECH / 4 } else { 0 });
            speech.push(Speech { time, person: name_of(person).to_owned(), words: note.detail.clone() });
        }
        self.list_of(person, |history| &mut history.notes, |it| it.time).push(note);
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
