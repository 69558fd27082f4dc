//! A CSV file with a row for each person.

use std::collections::HashSet;
use std::path::Path;

use passerby_source::{Problem, Problems, Source};
use passerby_space::Spot;
use passerby_space::route::Footing;

use super::crowd::{Crowd, Given};
use super::schedule::{needs_a_clock, time_of_day};
use super::selves::SelfImage;
use super::sheet::{Cells, Sheet};
use super::starts::unreachable_goal;
use super::{Ground, MAX_PEOPLE, MAX_SECONDS};
use crate::library::{Library, Networks};
use crate::{Files, Registry};

/// The first three must be there.
pub(crate) const COLUMNS: [&str; 11] =
    ["id", "x", "y", "level", "heading", "entry_time", "goal", "character", "group", "identities", "primed"];
/// A start this many metres outside the floor is taken to be on its edge.
const ROUNDING: f32 = 0.01;

const FOOTER: &str = "every row under the header is a person; empty cells for `x` and `y` give a drawn start";

/// The people's crowd, their ground, and the time of day at the start.
type Surroundings<'a> = (&'a Crowd, &'a Ground, Option<f64>);

fn is_total(id: &str) -> bool {
    let first_word = id.split(|letter: char| !letter.is_alphanumeric()).next().unwrap_or_default();
    ["total", "sum", "count"].iter().any(|word| first_word.eq_ignore_ascii_case(word))
}

/// Checks what can be checked of a people file without its scene, and says what it holds.
pub fn check_people_file(source: &Source, registry: Registry) -> Result<String, Problems> {
    let is_its_own = |heading: &str| COLUMNS[..3].iter().any(|column| column.eq_ignore_ascii_case(heading));
    if !passerby_source::Table::read(source, is_its_own)?.header().cells().any(is_its_own) {
        let problem = Problem::in_file(source.name(), "this has no `id`, `x` or `y`, so it is no people file");
        return Err(problem.hint("ties and timetables are checked with their scene, and cases by `net batch`").into());
    }
    let mut files = Files::in_folder(Source::new("", ""), Path::new(""));
    let mut library = Library::load(&mut files, Vec::new(), Networks::default(), registry)?;
    let people = read(source, None, MAX_PEOPLE, &mut library)?;
    Ok(format!(
        "a people file. People: {}. Their positions and goals are checked with the scene that names it.",
        people.len()
    ))
}

/// Each person's name and what their row gives. `room` is how many more people the scene may have.
pub(super) fn read(
    source: &Source,
    scene: Option<Surroundings>,
    room: usize,
    library: &mut Library,
) -> Result<Vec<(String, Given)>, Problems> {
    let known: Vec<&str> = COLUMNS
        .into_iter()
        .chain(library.traits.all.keys().chain(library.identities.tags.keys()).map(String::as_str))
        .collect();
    let mut names = HashSet::new();
    Sheet::read(source, &known, 3)?.each_row(|cells| {
        let name = cells.required("id")?;
        let problem = if cells.stops_before("x") || cells.stops_before("y") {
            Problem::new(format!("the row `{name}` stops before its `x` and `y`")).hint(FOOTER)
        } else if cells.text("x").is_none() && is_total(name) {
            Problem::new(format!("the row `{name}` looks like a total, not a person")).hint(FOOTER)
        } else if names.len() == room {
            Problem::new(format!("a scene may have at most {MAX_PEOPLE} people"))
        } else if !names.insert(name.to_owned()) {
            Problem::new(format!("the id `{name}` is used twice"))
        } else {
            return cells.given(scene, library).map(|given| (name.to_owned(), given));
        };
        Err(problem.into())
    })
}

impl Cells<'_> {
    fn given(&self, scene: Option<Surroundings>, library: &mut Library) -> Result<Given, Problems> {
        let (mut traits, mut problems) = (Vec::new(), Problems::default());
        for name in &self.sheet.columns {
            if let (Some((index, _, declared)), Some(cell)) = (library.traits.all.get_full(name), self.text(name)) {
                let value = match declared.is_name() {
                    true => declared.name(cell, name, &mut library.symbols).map(Some),
                    false => self.number(name, declared.range),
                };
                traits.extend(problems.keep(value).flatten().map(|value| (index, value as f32)));
            }
        }
        // Degrees would be read as a great many turns.
        let heading = self.number("heading", [-7.0, 7.0]).map_err(|problem| problem.hint("headings are in radians"));
        let heading = problems.keep(heading).flatten();
        let [x, y] = ["x", "y"].map(|name| problems.keep(self.number(name, [-1e9, 1e9])).flatten());
        if self.text("x").is_some() != self.text("y").is_some() {
            problems.push(Problem::new("only one of `x` and `y` is given"));
        }
        let entry_time = problems.keep(self.entry_time(scene)).flatten();
        let image = problems.keep(SelfImage::of_row(self, &library.identities)).unwrap_or_default();
        let Some((crowd, ground, _)) = scene else { return problems.or(Given::default()) };
        let goal = self.text("goal").map(|name| problems.keep(ground.place(name)));
        let start = x.zip(y).and_then(|point| problems.keep(self.start(point.into(), crowd, ground)));
        let (is_goal_known, goal) = (goal != Some(None), goal.flatten());
        if let Some((level, footing)) = start.filter(|_| is_goal_known) {
            let island = ground.surface(level).mesh.island(footing.triangle);
            if !goal
                .map_or_else(|| crowd.can_start_on(level, island, ground), |goal| ground.reaches(level, island, goal))
            {
                problems.push(unreachable_goal("this person's goal cannot be reached from their start".into()));
            }
        }
        let [character, group] = ["character", "group"].map(|name| self.text(name).map(str::to_owned));
        problems.or(Given { start, heading, entry_time, goal, traits, character, group, image })
    }

    /// Seconds from the start, or a time of day.
    fn entry_time(&self, scene: Option<Surroundings>) -> Result<Option<f64>, Problem> {
        let is_of_the_day = |text: &&str| text.contains(':') || text.ends_with(['m', 'M']);
        let Some(text) = self.text("entry_time").filter(is_of_the_day) else {
            return self.number("entry_time", [0.0, MAX_SECONDS]);
        };
        let time = time_of_day(text)?;
        match scene.map_or(Some(0.0), |(.., clock)| clock).ok_or_else(needs_a_clock)? {
            clock if time < clock => Err(Problem::new(format!("`{text}` is before the scene's `clock`"))
                .hint("for the next day, give seconds from the start")),
            clock => Ok(Some(time - clock)),
        }
    }

    /// The point as given, with the triangle nearest to it.
    fn start(&self, [x, y]: [f64; 2], crowd: &Crowd, ground: &Ground) -> Result<(u16, Footing), Problem> {
        let level = match (self.text("level"), &crowd.from[..]) {
            (None, [first, rest @ ..]) if rest.iter().all(|origin| origin.level == first.level) => first.level,
            (name, _) => ground.level(name)?,
        };
        let surface = ground.surface(level);
        let at = surface.to_local([x, y]);
        let on_floor = || surface.mesh.under(at).is_some() || surface.floor.contains(at);
        let found = if on_floor() {
            ground.footing(Spot { surface: level, at }).map(|footing| Footing { at, ..footing })
        } else {
            let nudges = [(1.0, 1.0), (-1.0, 1.0), (1.0, -1.0), (-1.0, -1.0)]
                .map(|nudge| at + passerby_space::Vec2::from(nudge) * ROUNDING);
            let inside = nudges.into_iter().find(|&at| surface.floor.contains(at));
            let at = inside.ok_or_else(|| Problem::new(format!("({x} {y}) is outside the walkable area")))?;
            ground.footing(Spot { surface: level, at })
        };
        found
            .map(|footing| (level, footing))
            .ok_or_else(|| Problem::new(format!("({x} {y}) is in a gap too narrow to stand in")))
    }
}
