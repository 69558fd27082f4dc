//! A running world's diary, with the plan, the timeline and the speech that the page shows.

use std::sync::Arc;

use passerby_action::seconds;
use passerby_sim::World;
use passerby_source::Problem;
use passerby_viewer::{Happening, Likeness, Scene, Speech};

use super::live::{Diary, MOMENT, Tale};
use super::transcribe::{self, add_editions};
use crate::selection::Filter;
use crate::{NoteKind, PersonInfo, Setting, replay};

/// Once there are this many, only the starts of events are added, and as many again of those.
const MOST_HAPPENINGS: usize = 2000;
const MOST_SPEECH: usize = 200_000;

pub struct Logbook {
    setting: Arc<Setting>,
    /// The plan, with the happenings and the speech so far.
    scene: Scene,
    diary: Diary,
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
        Self { scene: replay::plan(&setting, &everything), setting: setting.into(), diary: Diary::new(world) }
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
        let Scene { happenings, speech, origin, .. } = &mut self.scene;
        self.diary.observe_with(world, &mut |note, is_notable| {
            let name = &self.setting.people[note.person as usize].name;
            if is_notable {
                let happening: Happening = replay::happening(note, name, note.level, *origin);
                let room = MOST_HAPPENINGS * (1 + usize::from(happening.major));
                happenings.extend((happenings.len() < room).then_some(happening));
            }
            if note.kind == NoteKind::Said && !note.detail.is_empty() {
                speech.drain(..if speech.len() == MOST_SPEECH { MOST_SPEECH / 4 } else { 0 });
                speech.push(Speech { time: note.time, person: name.clone(), words: note.detail.clone() });
            }
        })
    }

    /// To be called when the world has adopted other networks.
    pub fn note_editions(&mut self, world: &World) {
        add_editions(world, &mut Arc::make_mut(&mut self.setting).networks);
    }

    /// Drops the steps from this tick on.
    pub fn forget_from(&mut self, tick: u32) {
        let is_kept = |time: f64| time < seconds(tick) - MOMENT;
        self.diary.forget_from(tick);
        self.scene.happenings.retain(|happening| is_kept(happening.time));
        self.scene.speech.retain(|speech| is_kept(speech.time));
    }

    /// It changes when their story does.
    pub fn mark(&self, person: u32) -> usize {
        self.diary.mark(person)
    }

    /// With `latest`, a world at the last step that was observed, it includes what they are still doing.
    pub fn tale(&self, person: u32, latest: Option<&World>) -> Tale {
        self.diary.tale(self.setting.clone(), person, latest)
    }

    /// What someone is doing, the outermost action first, each with its purpose and its start.
    pub fn doings(world: &World, person: u32) -> Vec<(String, String, f64)> {
        let deeds = super::live::running_deeds(world, person).into_iter();
        deeds.map(|deed| (deed.phrase, deed.purpose, deed.start)).collect()
    }
}
