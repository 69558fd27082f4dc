//! `new` and `schema`: a folder to start a scene in, and the schemas by which editors complete its files.

use std::path::{Component, Path, PathBuf};

use passerby_record::Wardrobe;
use passerby_sim::{Files, Registry, Scene};
use passerby_source::{Problem, Problems, Source};

const SCENE: &str = "scene.toml";
const SCHEMAS: &str = "schemas";
/// The line that tells an editor where a TOML file's schema is.
const DIRECTIVE: &str = "#:schema ";
const STARTER: [(&str, &str); 3] = [
    (SCENE, include_str!("starter/scene.toml")),
    ("room.wkt", include_str!("starter/room.wkt")),
    ("own.toml", include_str!("starter/own.toml")),
];

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Authored {
    Scene,
    Library,
    Network,
    Bodies,
}

impl Authored {
    pub fn schema(self) -> String {
        match self {
            Self::Scene => passerby_sim::scene_schema(),
            Self::Library => passerby_sim::library_schema(),
            Self::Network => passerby_belief::network_schema(),
            Self::Bodies => passerby_record::bodies_schema(),
        }
    }

    fn schema_path(self) -> String {
        format!("{SCHEMAS}/{}.json", ["scene", "library", "network", "bodies"][self as usize])
    }

    /// What a TOML file is, by its keys.
    pub fn of(table: &toml::Table) -> Self {
        let has = |keys: &[&str]| keys.iter().any(|&key| table.contains_key(key));
        if has(&["chance", "decision", "utility"]) {
            Self::Network
        } else if has(&["level", "place", "crowd", "duration"]) {
            Self::Scene
        } else if has(&["character", "clip"]) {
            Self::Bodies
        } else {
            Self::Library
        }
    }
}

/// Writes a scene and all that it needs into `folder`, and replaces nothing.
pub fn new(folder: &Path, from: Option<&Path>) -> Result<String, Problems> {
    let from = from.map(|scene| Scene::load(Files::open(scene)?, Registry::standard())).transpose()?;
    let mut files = match &from {
        Some(scene) => copies(scene),
        None => STARTER.iter().map(|&(path, text)| (PathBuf::from(path), text.to_owned())).collect(),
    };
    files.iter_mut().for_each(|(path, text)| point_at_schema(path, text));
    let mut files: Vec<(PathBuf, Vec<u8>)> = files.into_iter().map(|(path, text)| (path, text.into())).collect();
    for wardrobe in from.iter().map(Wardrobe::of_scene) {
        files.extend(wardrobe?.copies().into_iter().map(|(path, bytes)| (path, bytes.to_vec())));
    }
    let listed: Vec<String> = files.iter().map(|(path, _)| path.display().to_string()).collect();
    files.extend(
        [Authored::Scene, Authored::Library, Authored::Network, Authored::Bodies]
            .map(|kind| (kind.schema_path().into(), kind.schema().into())),
    );

    if let Some((path, _)) = files.iter().find(|(path, _)| folder.join(path).symlink_metadata().is_ok()) {
        return Err(Problem::in_file(folder.join(path).display(), "is there already").hint("name a new folder").into());
    }
    for (path, text) in &files {
        let path = folder.join(path);
        let written =
            std::fs::create_dir_all(path.parent().unwrap_or(folder)).and_then(|()| std::fs::write(&path, text));
        written.map_err(|error| Problem::in_file(path.display(), format!("cannot be written: {error}")))?;
    }
    Scene::load(Files::open(folder)?, Registry::standard())?;
    Ok(format!(
        "Wrote {} and {SCHEMAS}/ in {folder}.\nRun it: passerby run {folder}",
        listed.join(", "),
        folder = folder.display()
    ))
}

/// The scene and its own files. Those that lay outside its folder are brought inside, and named anew where it lists them.
fn copies(scene: &Scene) -> Vec<(PathBuf, String)> {
    // What has yet to be learnt is held as an empty file.
    let is_there = |path: &str| scene.files().folder().is_some_and(|folder| folder.join(path).exists());
    let own = scene.files().own().filter(|(path, source)| !source.text().is_empty() || is_there(path));
    let mut files: Vec<(PathBuf, String)> =
        own.map(|(path, source)| (inside(path), source.text().to_owned())).collect();
    // The scene may name a file whole, or give its folder apart.
    let outside = scene.files().own().map(|(path, _)| path).filter(|path| inside(path) != tidied(path));
    let written: Vec<&str> = outside.flat_map(|path| Path::new(path).ancestors().filter_map(Path::to_str)).collect();
    for (_, text) in files.iter_mut().filter(|(path, _)| path == Path::new(SCENE)) {
        for path in written.iter().filter(|path| !path.is_empty()) {
            let moved = inside(path).to_string_lossy().replace('\\', "/");
            for (quote, end) in [('"', ""), ('\'', ""), ('"', "/"), ('\'', "/")] {
                *text = text.replace(&format!("{quote}{path}{end}{quote}"), &format!("{quote}{moved}{quote}"));
            }
        }
    }
    files
}

/// Without `.`, and with `..` only at the start.
fn tidied(path: &str) -> PathBuf {
    let mut parts: Vec<Component> = Vec::new();
    for part in Path::new(path).components().filter(|&part| part != Component::CurDir) {
        if !(part == Component::ParentDir && parts.pop_if(|last| matches!(last, Component::Normal(_))).is_some()) {
            parts.push(part);
        }
    }
    parts.into_iter().collect()
}

fn inside(path: &str) -> PathBuf {
    let path = tidied(path);
    let names: PathBuf = path.components().filter(|part| matches!(part, Component::Normal(_))).collect();
    if names == path { path } else { Path::new("imported").join(names) }
}

fn point_at_schema(path: &Path, text: &mut String) {
    let is_toml = path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("toml"));
    if let Some(table) = is_toml.then(|| Source::new("", text.as_str()).toml().ok()).flatten() {
        let up = "../".repeat(path.components().count() - 1);
        let rest =
            text.strip_prefix(DIRECTIVE).and_then(|line| line.split_once('\n')).map_or(text.as_str(), |(_, rest)| rest);
        *text = format!("{DIRECTIVE}./{up}{}\n{rest}", Authored::of(&table).schema_path());
    }
}
