//! A scene, checked and compiled. It holds nothing that depends on the seed, and only its cast can grow in a run.

mod assignment;
mod audience;
mod boards;
mod crowd;
mod doors;
mod drawn;
mod ensembles;
mod events;
mod file;
mod ground;
mod groups;
mod guests;
mod joins;
mod measures;
mod objects;
mod outset;
mod people_file;
mod perception;
mod regions;
mod schedule;
mod script;
mod selves;
mod sheet;
mod starts;
mod tables;
mod ties;
mod timetable;

use std::path::Path;
use std::sync::OnceLock;

use passerby_action::english::Names;
use passerby_action::{Symbol, Value};
use passerby_belief::Network;
use passerby_source::{Problems, Source, Spanned};
use passerby_space::walking::Parameters;

pub(crate) use self::assignment::with_assignment;
pub(crate) use self::audience::Audience;
pub(crate) use self::boards::Board;
pub(crate) use self::crowd::{Cast, Crowd};
pub use self::crowd::{MAX_PEOPLE, Member};
pub use self::drawn::Part;
pub(crate) use self::events::{After, Scheduled};
pub(crate) use self::file::Choose;
use self::file::{FORMAT, SceneFile};
pub use self::ground::{Fixture, Level, Place};
pub(crate) use self::ground::{Ground, find};
pub(crate) use self::guests::Guest;
pub(crate) use self::joins::{FlightKind, Join, Lift, Means, Passage};
pub use self::measures::{Mark, Marking, Measure, Subject};
pub(crate) use self::objects::{Change, Doorway, Furniture};
pub(crate) use self::outset::{Belonging, Start};
pub(crate) use self::people_file::COLUMNS as PEOPLE_COLUMNS;
pub use self::people_file::check_people_file;
use self::perception::Perception;
pub(crate) use self::script::{Order, Pin, Script};
use self::tables::OwnTables;
pub(crate) use self::timetable::Timetable;
use crate::library::{Library, Networks, locate, within};
use crate::{Files, Registry};

/// The longest run: a year.
pub const MAX_SECONDS: f64 = 365.0 * 86_400.0;
const USUAL_SECONDS: f64 = 3600.0;

pub struct Scene {
    pub title: String,
    /// The longest that a run lasts, in seconds.
    pub duration: f64,
    /// Seconds at the start that are not to be shown or measured.
    pub warm_up: f64,
    pub seed: u64,
    /// The path of a file of characters and clips. They change nothing in a run, so it is not read here.
    pub bodies: Option<String>,
    /// What was accepted but that the author should know of.
    pub notices: Vec<String>,
    /// No file sets these; they are open for calibration.
    pub walking: Parameters,
    files: Files,
    pub(crate) library: Library,
    pub(crate) ground: Ground,
    pub(crate) cast: Cast,
    pub(crate) events: Vec<Scheduled>,
    /// Those that cover the least first.
    pub(crate) boards: Vec<Board>,
    pub(crate) place_types: Vec<(u32, Symbol)>,
    pub(crate) priming_places: Vec<u32>,
    /// The places and objects whose names some expression may hold.
    pub(crate) named: Vec<(Symbol, Value)>,
    pub(crate) furniture: Furniture,
    pub(crate) starts: Vec<Start>,
    pub(crate) perception: Perception,
    own_tables: Vec<OwnTables>,
    pub(crate) ensembles: ensembles::Ensembles,
    pub(crate) script: Script,
    names: OnceLock<Names>,
    /// Those whom a host has added, by name. It is only looked up, never iterated.
    added: std::collections::HashMap<String, u32>,
    measures: Vec<Measure>,
}

impl Scene {
    pub fn load(mut files: Files, registry: Registry) -> Result<Self, Problems> {
        let source = files.scene()?;
        source.check_format(FORMAT)?;
        let mut file: SceneFile = source.toml()?;
        file.crowd.extend(guests::crowd_of_the_added(&file.crowd)?);

        let mut problems = Problems::default();
        let duration =
            file.duration.as_ref().and_then(|duration| problems.keep(seconds(&source, duration, "duration")));
        let duration = duration.unwrap_or(USUAL_SECONDS);
        let library = problems.keep(library(&source, &file, &mut files, registry));
        let ground = problems.keep(Ground::load(&source, &file, &mut files));
        let (Some(mut library), Some(mut ground)) = (library, ground) else { return Err(problems) };

        let mut notices = ground.notices.clone();
        let cast = problems.keep(Cast::load(&source, &file, duration, &mut files, &ground, &mut library, &mut notices));
        let measures = problems.keep(measures::load(&source, &file.measure, &ground, &mut notices)).unwrap_or_default();
        let furniture =
            problems.keep(Furniture::load(&source, &file.object, &mut ground, &mut library)).unwrap_or_default();
        let warm_up = file.warm_up.as_ref().and_then(|time| problems.keep(seconds(&source, time, "warm_up")));
        let perception = problems.keep(Perception::load(&source, &file.perception)).unwrap_or_default();
        let Some(cast) = cast else { return Err(problems) };
        let mut scene = problems.or(Self {
            title: file.title.clone().unwrap_or_else(|| {
                Path::new(source.name()).file_stem().unwrap_or_default().to_string_lossy().into_owned()
            }),
            duration,
            seed: file.seed.unwrap_or(1),
            bodies: file.bodies.clone(),
            notices,
            walking: Parameters::default(),
            files,
            library,
            ground,
            cast,
            events: Vec::new(),
            boards: Vec::new(),
            place_types: Vec::new(),
            priming_places: Vec::new(),
            named: Vec::new(),
            measures,
            furniture,
            warm_up: warm_up.unwrap_or(0.0),
            starts: Vec::new(),
            perception,
            own_tables: Vec::new(),
            ensembles: Default::default(),
            script: Script::default(),
            names: OnceLock::new(),
            added: Default::default(),
        })?;

        for Measure { during, .. } in &mut scene.measures {
            *during = passerby_action::ticks(scene.warm_up).max(*during.start())..=*during.end();
        }

        // These speak of all the rest by name.
        let (mut problems, mut seated) = (Problems::default(), Vec::new());
        scene.starts = file
            .start
            .iter()
            .filter_map(|start| problems.keep(Start::load(&source, start, &mut scene, &mut seated)))
            .collect();
        scene.own_tables = file
            .tables
            .iter()
            .filter_map(|tables| problems.keep(OwnTables::load(&source, tables, &mut scene)))
            .collect();
        scene.ensembles = problems.keep(ensembles::Ensembles::load(&source, &file, &mut scene)).unwrap_or_default();
        scene.events = problems.keep(events::schedule(&source, &file.event, &mut scene)).unwrap_or_default();
        scene.boards = problems.keep(boards::load(&source, &file.message_board, &mut scene)).unwrap_or_default();
        scene.index_names(&file);
        let sheet = file.schedules.as_ref().and_then(|path| {
            problems.keep(scene.files.beside_scene(path.get_ref()).map_err(|problem| locate(problem, &source, path)))
        });
        if let Some(mut script) = problems.keep(Script::load(&source, &file.direction, &file.pin, &scene)) {
            problems.keep(schedule::plan(&source, &file, sheet.as_ref(), &scene, &mut script));
            scene.script = script;
        }
        problems.or(scene)
    }

    fn index_names(&mut self, file: &SceneFile) {
        let symbols = &mut self.library.symbols;
        let typed = file
            .place
            .iter()
            .zip(0..)
            .filter_map(|(place, number)| Some((number, symbols.intern(place.category.as_ref()?))));
        self.place_types = typed.collect();
        let places = self.ground.places.iter().zip(0..).map(|(place, number)| (&place.name, Value::Place(number)));
        let objects =
            self.furniture.objects.iter().zip(0..).map(|(object, number)| (&object.name, Value::Object(number)));
        self.named = places.chain(objects).filter_map(|(name, value)| Some((symbols.find(name)?, value))).collect();
        self.priming_places = self.find_priming_places();
    }

    /// Every file that the scene was made from.
    pub fn files(&self) -> &Files {
        &self.files
    }

    pub fn levels(&self) -> &[Level] {
        &self.ground.levels
    }

    pub fn places(&self) -> &[Place] {
        &self.ground.places
    }

    /// Flights, lifts and doors, once for each level that they are on.
    pub fn fixtures(&self) -> impl Iterator<Item = Fixture<'_>> {
        let joins = self.ground.joins.iter().enumerate().flat_map(move |(number, join)| {
            join.levels.iter().map(move |&level| Fixture {
                name: &join.name,
                kind: join.kind(),
                level,
                shape: &join.footprint,
                course: self.ground.course(number),
                turns_at: Vec::new(),
            })
        });
        let doors = self.ground.doors.iter();
        joins.chain(doors.map(|door| Fixture {
            name: &door.name,
            kind: "door",
            level: door.level,
            shape: &door.footprint,
            course: Vec::new(),
            turns_at: door.turns_at(),
        }))
    }

    /// Everyone who is due to enter. A person's number is their position here.
    pub fn members(&self) -> &[Member] {
        &self.cast.members
    }

    pub fn crowd_name(&self, member: &Member) -> &str {
        &self.cast.crowds[member.crowd].name
    }

    pub fn object_count(&self) -> usize {
        self.furniture.objects.len()
    }

    /// Each action that an instruction can ask for, with each way of saying it.
    pub fn phrases(&self) -> impl Iterator<Item = (&str, &str)> {
        self.library.lexicon.phrases()
    }

    /// The adverbs, adjectives, nouns and conditions of instructions, each list under its title.
    pub fn words(&self) -> impl Iterator<Item = (&str, Vec<&str>)> {
        let kinds = self.library.kinds.all.iter().flat_map(|(name, kind)| [name].into_iter().chain(&kind.nouns));
        [("objects", kinds.map(String::as_str).collect())].into_iter().chain(self.library.lexicon.words())
    }

    /// How an instruction would be understood: the actions that it comes to.
    pub fn reading(&self, instruction: &str) -> Result<String, passerby_source::Problem> {
        passerby_action::english::Instruction::parse(instruction, &self.library.lexicon, self.names())
            .map(|understood| understood.reading())
    }

    pub fn measures(&self) -> &[Measure] {
        &self.measures
    }

    pub fn event_count(&self) -> usize {
        self.events.len()
    }

    pub fn networks(&self) -> impl Iterator<Item = (&str, &Network)> {
        self.library.networks.all()
    }
}

/// The JSON Schema of a scene file.
pub fn scene_schema() -> String {
    passerby_source::schema_of::<SceneFile>("A Passerby scene")
}

fn library(source: &Source, file: &SceneFile, files: &mut Files, registry: Registry) -> Result<Library, Problems> {
    let (mut problems, mut networks) = (Problems::default(), Networks::default());
    let mut read =
        |path: &Spanned<String>| files.beside_scene(path.get_ref()).map_err(|problem| locate(problem, source, path));
    for (name, path) in &file.networks {
        if let Some(network) = problems.keep(read(path).and_then(|source| Network::read(&source))) {
            networks.insert(name.get_ref(), network);
        }
    }
    let own =
        file.library.iter().filter_map(|path| Some((path.get_ref().clone(), problems.keep(read(path))?))).collect();
    problems.or(())?;

    let library = Library::load(files, own, networks, registry)?;
    let used: Vec<&str> =
        library.networks.questions.iter().map(|question| library.networks.name(question.network)).collect();
    let unused = file.networks.keys().filter(|name| !used.contains(&name.get_ref().as_str()));
    Problems(
        unused
            .map(|name| {
                source
                    .problem(name.span(), format!("nothing consults a network called `{name}`"))
                    .suggest(name.get_ref(), &used)
            })
            .collect(),
    )
    .or(library)
}

fn seconds(source: &Source, value: &Spanned<f64>, name: &str) -> Result<f64, Problems> {
    within(*value.get_ref(), name, [0.0, MAX_SECONDS]).map_err(|problem| locate(problem, source, value))
}

/// A problem for each name that has come before.
fn repeated<'a>(source: &Source, what: &str, names: impl Iterator<Item = &'a Spanned<String>>) -> Problems {
    let mut seen = std::collections::BTreeSet::new();
    let again = names.filter(|name| !seen.insert(name.get_ref()));
    Problems(
        again.map(|name| source.problem(name.span(), format!("there is already {what} called `{name}`"))).collect(),
    )
}
