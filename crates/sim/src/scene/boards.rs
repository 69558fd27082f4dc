//! Message boards: who hears of the events that are posted to each.

use passerby_action::Symbol;
use passerby_action::file::CodeList;
use passerby_source::{Problems, Source, Spanned};
use passerby_space::Spot;
use schemars::JsonSchema;
use serde::Deserialize;

use super::file::Name;
use super::starts::Origin;
use super::{Audience, Ground, repeated};
use crate::Scene;
use crate::library::locate;

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct BoardFile {
    name: Name,
    /// Levels and places. Whoever is in one subscribes while they are there.
    #[serde(default)]
    covers: CodeList,
    /// People, crowds and roles who subscribe wherever they are.
    #[serde(default)]
    subscribers: CodeList,
    /// The most whom it sends to one event at a time.
    capacity: Option<u32>,
}

pub(crate) struct Board {
    pub name: Symbol,
    pub covers: Vec<Origin>,
    pub subscribers: Vec<Audience>,
    pub capacity: usize,
}

impl Board {
    /// A flight or a lift between covered levels is covered too.
    pub fn covers(&self, ground: &Ground, spot: Spot) -> bool {
        let has_level = |level: &u16| self.covers.iter().any(|origin| origin.place.is_none() && origin.level == *level);
        let is_in_place = |origin: &Origin| origin.place.is_some_and(|place| ground.places[place as usize].holds(spot));
        has_level(&spot.surface)
            || self.covers.iter().any(is_in_place)
            || ground.join(spot.surface).is_some_and(|(_, join)| join.levels.iter().any(has_level))
    }

    fn size(&self, ground: &Ground) -> f64 {
        self.covers.iter().map(|origin| origin.region(ground).size()).sum()
    }
}

pub(super) fn load(source: &Source, files: &[BoardFile], scene: &mut Scene) -> Result<Vec<Board>, Problems> {
    let mut problems = repeated(source, "a message board", files.iter().map(|file| &file.name));
    let mut boards = Vec::new();
    for file in files {
        let (name, words) = (scene.library.symbols.intern(file.name.get_ref()), &scene.library.words);
        if file.covers.0.is_empty() && file.subscribers.0.is_empty() || [words.local, words.enclosing].contains(&name) {
            let cause =
                "a message board needs `covers` or `subscribers`, and a name other than `local` and `enclosing`";
            problems.push(source.problem(file.name.span(), cause));
        }
        let covers = file.covers.0.iter().filter_map(|name| {
            problems.keep(
                Origin::called(name.text(), &scene.ground)
                    .map_err(|problem| locate(problem, source, &Spanned::new(name.span(), ()))),
            )
        });
        let covers = covers.flatten().collect();
        let subscribers = problems.keep(Audience::all_named(source, &file.subscribers, scene)).unwrap_or_default();
        boards.push(Board {
            name,
            covers,
            subscribers,
            capacity: file.capacity.map_or(usize::MAX, |capacity| capacity as usize),
        });
    }
    boards.sort_by(|a, b| a.size(&scene.ground).total_cmp(&b.size(&scene.ground)));
    problems.or(boards)
}

impl Scene {
    /// The boards that these names mean for an event at `spot`. A name that no board has means none.
    pub(crate) fn boards_for(&self, names: &[Symbol], spot: Spot) -> Vec<u32> {
        let (words, boards) = (&self.library.words, || self.boards.iter().zip(0..));
        let covering = || boards().filter(|(board, _)| board.covers(&self.ground, spot)).map(|(_, number)| number);
        let is_meant = |(board, number): &(&Board, u32)| {
            names.contains(&board.name)
                || names.contains(&words.enclosing) && board.covers(&self.ground, spot)
                || names.contains(&words.local) && covering().next() == Some(*number)
        };
        boards().filter(is_meant).map(|(_, number)| number).collect()
    }
}
