//! Where a scene's files come from: the disk, the shipped library, or a run folder.

use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use passerby_source::{Problem, Source};

macro_rules! embedded {
    ($($path:literal),* $(,)?) => { &[$(($path, include_str!(concat!("../library/", $path)))),*] };
}

/// Loaded for every scene, in this order.
const LIBRARY: &[(&str, &str)] = embedded![
    "traits.toml",
    "objects.toml",
    "actions.toml",
    "handling.toml",
    "english.toml",
    "travel.toml",
    "doors.toml",
    "patrol.toml",
    "collapse.toml",
    "emergency.toml",
    "errands.toml",
    "groups.toml",
    "mood.toml",
    "gaze.toml",
    "greeting.toml",
    "partnering.toml",
    "identities.toml",
    "needs.toml",
    "fire.toml",
    "requests.toml",
];
const NETWORKS: &[(&str, &str)] = embedded![
    "networks/read_avoidance.toml",
    "networks/avoid.toml",
    "networks/sector.toml",
    "networks/seriousness.toml",
    "networks/respond.toml",
    "networks/help_coming.toml",
    "networks/fetch_help.toml",
    "networks/leave.toml",
    "networks/intention.toml",
    "networks/emotion.toml",
    "networks/read_dodging.toml",
    "networks/read_meeting.toml",
    "networks/read_behaviour.toml",
    "networks/read_intent.toml",
    "networks/greet.toml",
    "networks/join.toml",
    "networks/accept.toml",
    "networks/read_answer.toml",
    "networks/take_rejection.toml",
    "networks/comply.toml",
];
/// A name with a hyphen is a part of a scene.
const SCENES: &[(&str, &str)] = embedded![
    "scenes/station.toml",
    "scenes/station.wkt",
    "scenes/school.toml",
    "scenes/school-ground.wkt",
    "scenes/school-first.wkt",
    "scenes/school-teachers.csv",
    "scenes/school-families.csv",
    "scenes/school-timetable.csv",
    "scenes/school-life.toml",
    "scenes/school-nerve.toml"
];

const SCENE_KEY: &str = "scene.toml";
const SHIPPED: &str = "library/";
const BESIDE_SCENE: &str = "files/";

fn embedded(table: &[(&str, &str)], path: &str) -> Option<Source> {
    table.iter().find(|file| file.0 == path).map(|(path, text)| Source::new(format!("{SHIPPED}{path}"), *text))
}

/// The names of the TOML files in `table`.
fn stems(table: &'static [(&str, &str)]) -> impl Iterator<Item = &'static str> {
    table.iter().filter_map(|(path, _)| path.rsplit('/').next()?.strip_suffix(".toml"))
}

/// The shipped network of this name.
pub fn shipped_network(name: &str) -> Option<Source> {
    embedded(NETWORKS, &format!("networks/{name}.toml"))
}

#[derive(Debug)]
enum Origin {
    Folder(PathBuf),
    Shipped,
    /// Everything has been read already.
    Stored,
}

/// A scene file and all that it leads to. It keeps what was read, so that a run can store its inputs.
#[derive(Debug)]
pub struct Files {
    origin: Origin,
    read: IndexMap<String, Source>,
}

impl Files {
    /// A scene file, a folder that holds `scene.toml`, or else the name of a shipped scene.
    pub fn open(scene: impl AsRef<Path>) -> Result<Self, Problem> {
        let given = scene.as_ref();
        let path = if given.is_dir() { given.join(SCENE_KEY) } else { given.to_owned() };
        let name = given.to_string_lossy();
        match embedded(SCENES, &format!("scenes/{name}.toml")) {
            _ if path.exists() => Ok(Self::in_folder(Source::read(&path)?, path.parent().unwrap_or(Path::new("")))),
            Some(source) if !name.contains('-') => Ok(Self::new(source, Origin::Shipped)),
            _ => Err(Problem::in_file(path.display(), "there is no such file or shipped scene")
                .suggest(&name, stems(SCENES).filter(|stem| !stem.contains('-')))),
        }
    }

    /// A scene whose paths are relative to `folder`.
    pub fn in_folder(scene: Source, folder: &Path) -> Self {
        Self::new(scene, Origin::Folder(folder.to_owned()))
    }

    /// Files as [`all`](Self::all) gave them. Nothing else is read, not even the shipped library.
    pub fn stored(files: impl IntoIterator<Item = (String, Source)>) -> Self {
        Self { origin: Origin::Stored, read: files.into_iter().collect() }
    }

    fn new(scene: Source, origin: Origin) -> Self {
        let library = LIBRARY
            .iter()
            .filter_map(|(path, _)| embedded(LIBRARY, path))
            .map(|source| (source.name().to_owned(), source));
        Self { origin, read: [(SCENE_KEY.to_owned(), scene)].into_iter().chain(library).collect() }
    }

    /// Supplies a file that the scene names, in place of one on the disk.
    #[must_use]
    pub fn with(mut self, path: &str, text: impl Into<String>) -> Self {
        self.supply(path, text);
        self
    }

    /// As [`with`](Self::with), in place.
    pub fn supply(&mut self, path: &str, text: impl Into<String>) {
        self.read.insert(format!("{BESIDE_SCENE}{path}"), Source::new(path, text));
    }

    /// Changes the scene as `KEY=VALUE` says. Keys are dotted, and list items go by name.
    pub fn set(&mut self, assignment: &str) -> Result<(), Problem> {
        let changed = crate::scene::with_assignment(&self.scene()?, assignment)?;
        self.read.insert(SCENE_KEY.to_owned(), changed);
        Ok(())
    }

    /// Each file that has been read, under a key that looks like a relative path but may hold anything.
    pub fn all(&self) -> impl Iterator<Item = (&str, &Source)> {
        self.read.iter().map(|(key, source)| (key.as_str(), source))
    }

    /// The scene, as `scene.toml`, and each file that it led to, by its path from the scene.
    pub fn own(&self) -> impl Iterator<Item = (&str, &Source)> {
        self.all().filter_map(|(key, source)| {
            Some((if key == SCENE_KEY { key } else { key.strip_prefix(BESIDE_SCENE)? }, source))
        })
    }

    /// The folder that the scene's paths start from, unless it was stored.
    pub fn folder(&self) -> Option<&Path> {
        match &self.origin {
            Origin::Folder(folder) => Some(folder),
            Origin::Shipped => Some(Path::new("")),
            Origin::Stored => None,
        }
    }

    pub(crate) fn scene(&self) -> Result<Source, Problem> {
        self.read.get(SCENE_KEY).cloned().ok_or_else(|| Problem::new("the stored files include no scene"))
    }

    pub(crate) fn shipped_library(&self) -> Vec<Source> {
        let in_library = |key: &str| key.strip_prefix(SHIPPED).is_some_and(|name| !name.contains('/'));
        self.all().filter(|(key, _)| in_library(key)).map(|(_, source)| source.clone()).collect()
    }

    /// The file at `path`, relative to the scene.
    pub(crate) fn beside_scene(&mut self, path: &str) -> Result<Source, Problem> {
        self.read_beside_scene(path, Source::read)
    }

    /// As [`beside_scene`](Self::beside_scene), with `read` for a file that is on the disk.
    pub(crate) fn read_beside_scene(
        &mut self,
        path: &str,
        read: fn(PathBuf) -> Result<Source, Problem>,
    ) -> Result<Source, Problem> {
        let key = format!("{BESIDE_SCENE}{path}");
        let found = match (self.read.get(&key), &self.origin) {
            (Some(source), _) => Some(source.clone()),
            (None, Origin::Folder(folder)) => Some(read(folder.join(path))?),
            (None, Origin::Shipped) => match embedded(SCENES, &format!("scenes/{path}")) {
                None => Some(read(path.into())?),
                source => source,
            },
            (None, Origin::Stored) => None,
        };
        let source = found.ok_or_else(|| Problem::in_file(path, "is not among the stored files"))?;
        self.read.insert(key, source.clone());
        Ok(source)
    }

    pub(crate) fn shipped_network(&mut self, name: &str) -> Result<Source, Problem> {
        let key = format!("{SHIPPED}networks/{name}.toml");
        let source = self
            .read
            .get(&key)
            .cloned()
            .or_else(|| shipped_network(name).filter(|_| !matches!(self.origin, Origin::Stored)));
        let source = source.ok_or_else(|| {
            Problem::new(format!("there is no network called `{name}`")).suggest(name, stems(NETWORKS))
        })?;
        self.read.insert(key, source.clone());
        Ok(source)
    }
}
