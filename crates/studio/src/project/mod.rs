//! The author's files, and the last scene that could be made of them.

mod drafts;
mod folder;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use passerby_sim::{Files, Scene};
use passerby_source::{Problem, Problems, Source};
use serde_json::{Value, json};

use self::drafts::{Draft, Step};
pub use self::folder::Folder;
use crate::MakeRegistry;

const SCENE_FILE: &str = "scene.toml";

/// When a file was last changed, and its length; `None` if it is not there.
type Stamp = Option<(SystemTime, u64)>;

pub struct Project {
    /// The scene's path from the folder.
    pub scene_file: String,
    /// The last one that loaded.
    pub scene: Option<Arc<Scene>>,
    /// What is wrong with the files as they are now.
    pub problems: Problems,
    name: String,
    /// For a copy that has not been saved, the folder that its own will be made in.
    folder: Folder,
    /// A shipped scene or that of a run, until it is saved.
    copied: Option<Arc<Scene>>,
    drafts: BTreeMap<String, Draft>,
    done: Vec<Step>,
    undone: Vec<Step>,
    stamps: BTreeMap<String, Stamp>,
    registry: MakeRegistry,
}

impl Project {
    fn empty(folder: Folder, registry: MakeRegistry) -> Self {
        let (scene, problems, copied, drafts, done, undone, stamps) = Default::default();
        let (scene_file, name) = (SCENE_FILE.to_owned(), String::new());
        Self { scene_file, scene, problems, name, folder, copied, drafts, done, undone, stamps, registry }
    }

    /// A scene file, a folder with or without one, or a shipped scene.
    pub fn open(target: &Path, here: &Path, registry: MakeRegistry) -> Result<Self, Problems> {
        if !target.exists() {
            let scene = Scene::load(Files::open(target)?, registry())?;
            return Self::copy_of(scene.into(), &target.to_string_lossy(), here, registry);
        }
        let mut project = match (target.is_dir(), target.parent(), target.file_name().and_then(|name| name.to_str())) {
            (true, ..) => Self::empty(Folder::new(target)?, registry),
            (false, Some(folder), Some(name)) => {
                Self { scene_file: name.into(), ..Self::empty(Folder::new(folder)?, registry) }
            }
            _ => return Err(Problem::in_file(target.display(), "the name of a scene must be valid Unicode").into()),
        };
        project.reload();
        Ok(project)
    }

    /// It is saved to a new folder in `here`, called after `name`.
    pub fn copy_of(scene: Arc<Scene>, name: &str, here: &Path, registry: MakeRegistry) -> Result<Self, Problems> {
        let (name, copied) = (name.to_owned(), Some(Arc::clone(&scene)));
        Ok(Self { name, copied, scene: Some(scene), ..Self::empty(Folder::new(here)?, registry) })
    }

    /// A run whose scene this release cannot load. Nothing in it is watched.
    pub fn unusable(problems: Problems, run: &Path, registry: MakeRegistry) -> Result<Self, Problems> {
        Ok(Self { problems, ..Self::empty(Folder::new(run)?, registry) })
    }

    fn files(&self) -> Result<Files, Problem> {
        let drafted = self.drafts.get(&self.scene_file).map(|draft| Source::new(&self.scene_file, &draft.text));
        let files = match &self.copied {
            Some(copied) => {
                let all = copied.files().all().map(|(key, source)| (key.to_owned(), source.clone()));
                Files::stored(all.chain(drafted.map(|source| (SCENE_FILE.to_owned(), source))))
            }
            None => {
                let read = || Source::read(self.folder.path().join(&self.scene_file));
                Files::in_folder(drafted.map_or_else(read, Ok)?, self.folder.path())
            }
        };
        let others = self.drafts.iter().filter(|(path, _)| **path != self.scene_file);
        Ok(others.fold(files, |files, (path, draft)| files.with(path, &draft.text)))
    }

    fn has_scene_file(&self) -> bool {
        self.copied.is_some() || self.drafts.contains_key(&self.scene_file) || self.stamp(&self.scene_file).is_some()
    }

    pub fn reload(&mut self) {
        // Taken first, so that a change during the load is noticed.
        let mut before: BTreeMap<_, _> =
            self.watched().into_iter().map(|path| (path.clone(), self.stamp(&path))).collect();
        self.problems = Problems::default();
        if self.has_scene_file() || self.scene.is_some() {
            match self.files().map_err(Problems::from).and_then(|files| Scene::load(files, (self.registry)())) {
                Ok(scene) => self.scene = Some(scene.into()),
                Err(problems) => self.problems = problems,
            }
        }
        let inside = format!("{}{}", self.folder.path().display(), std::path::MAIN_SEPARATOR);
        for Problem { file, cause, .. } in &mut self.problems.0 {
            (*file, *cause) = (file.replace(&inside, ""), cause.replace(&inside, ""));
        }
        let stamped = |path: String| (path.clone(), before.remove(&path).unwrap_or_else(|| self.stamp(&path)));
        self.stamps = self.watched().into_iter().map(stamped).collect();
    }

    /// The files of the last good scene. While there is a problem its cure may be any file, even a new one.
    fn watched(&self) -> Vec<String> {
        if self.copied.is_some() {
            return Vec::new();
        }
        let named = self.scene.iter().flat_map(|scene| scene.files().own()).map(|file| file.0.to_owned());
        let mut paths: Vec<String> = named.filter(|path| path != SCENE_FILE).chain([self.scene_file.clone()]).collect();
        if !self.problems.is_empty() || self.scene.is_none() {
            paths.extend(self.folder.files());
        }
        paths
    }

    fn stamp(&self, path: &str) -> Stamp {
        let metadata = self.folder.path().join(path).metadata().ok()?;
        Some((metadata.modified().ok()?, metadata.len()))
    }

    pub fn has_changed_outside(&self) -> bool {
        !self.stamps.is_empty() && self.watched().iter().any(|path| self.stamps.get(path) != Some(&self.stamp(path)))
    }

    /// The files that could be a level's plan.
    pub fn plans(&self) -> Vec<String> {
        let mut paths = match &self.copied {
            Some(copied) => copied.files().own().map(|file| file.0.to_owned()).collect(),
            None => self.folder.files(),
        };
        paths.extend(self.drafts.keys().cloned());
        paths.retain(|path| crate::edit::scene::is_plan(path));
        paths.sort();
        paths.dedup();
        paths
    }

    /// The next numbered folder under `runs`.
    pub fn next_run_folder(&self) -> Result<PathBuf, Problem> {
        let runs = self.folder.resolve("runs")?;
        let entries = std::fs::read_dir(&runs).into_iter().flatten().flatten();
        let numbers = entries.filter_map(|entry| entry.file_name().to_str()?.parse::<u32>().ok());
        Ok(runs.join((u64::from(numbers.max().unwrap_or(0)) + 1).to_string()))
    }

    pub fn account(&self) -> Value {
        let scene = self.scene.as_ref();
        json!({
            "folder": self.folder.path().display().to_string(),
            "isCopy": self.copied.is_some(),
            "hasScene": self.has_scene_file(),
            "unsaved": self.drafts.keys().collect::<Vec<_>>(),
            "conflicts": self.conflicts(),
            "canUndo": !self.done.is_empty(),
            "canRedo": !self.undone.is_empty(),
            "problems": crate::api::listed(&self.problems),
            "notices": scene.map_or(&[][..], |scene| &scene.notices),
            "networks": scene.iter().flat_map(|scene| scene.networks()).map(|network| network.0).collect::<Vec<_>>(),
        })
    }
}
