//! The scene and library files of a run, as they were.

use std::path::Path;

use passerby_sim::Files;
use passerby_source::{Problem, Source};
use serde::{Deserialize, Serialize};

use super::layout::{AS_WRITTEN, INDEX, Layout, is_plain};
use crate::Wardrobe;
use crate::folder::{damaged, unreadable, unwritable, write_whole};

pub(crate) const FOLDER: &str = "inputs";

/// How a run is recorded, so that it is continued in the same way.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Recording {
    /// Ticks between poses.
    pub every: u32,
    pub watch: Vec<String>,
}

#[derive(Serialize, Deserialize)]
struct Index {
    recording: Recording,
    /// The key under which the scene asks for each file, and where it is below the folder.
    files: Vec<(String, String)>,
}

/// Stores the files so that `inputs/scene.toml` is itself a scene to run.
pub(super) fn store(run: &Path, files: &Files, wardrobe: &Wardrobe, recording: &Recording) -> Result<(), Problem> {
    let folder = run.join(FOLDER);
    let write_bytes = |name: &Path, bytes: &[u8]| {
        let path = folder.join(name);
        std::fs::create_dir_all(path.parent().unwrap_or(&folder)).map_err(|error| unwritable(&path, error))?;
        write_whole(path, bytes)
    };
    wardrobe.copies().into_iter().try_for_each(|(name, bytes)| write_bytes(&name, bytes))?;
    let write = |name: &str, text: &str| write_bytes(name.as_ref(), text.as_bytes());
    let layout = Layout::new(files);
    let mut index = Index { recording: recording.clone(), files: Vec::new() };
    for (key, source) in files.all() {
        let mut name = layout.path(key).to_owned();
        // A saved world continues only with the very text that it was made from.
        if let Some(adapted) = layout.adapt(key, source.text()) {
            write(&name, &adapted)?;
            name = format!("{AS_WRITTEN}/{name}");
        }
        write(&name, source.text())?;
        index.files.push((key.to_owned(), name));
    }
    write_whole(
        folder.join(INDEX),
        &serde_json::to_vec_pretty(&index).map_err(|error| Problem::new(error.to_string()))?,
    )
}

pub(super) fn load(run: &Path) -> Result<(Files, Recording), Problem> {
    let path = run.join(FOLDER).join(INDEX);
    let bytes = std::fs::read(&path).map_err(|error| unreadable(&path, &error))?;
    let Index { recording, files } = serde_json::from_slice(&bytes).map_err(|error| damaged(&path, error))?;
    if recording.every == 0 || !files.iter().all(|(_, name)| is_plain(name)) {
        return Err(damaged(&path, "it holds a value that no run writes"));
    }
    // Each keeps the name that the scene knows it by, since a behaviour is named after its file.
    let read = |(key, name): (String, String)| {
        Ok((key.clone(), Source::new(key, Source::read(run.join(FOLDER).join(name))?.text())))
    };
    Ok((Files::stored(files.into_iter().map(read).collect::<Result<Vec<_>, Problem>>()?), recording))
}
