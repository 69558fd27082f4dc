//! Part of a run, as a file for another program or another person.

pub(crate) mod bodies;
mod csv;
mod frames;
mod pedpy;
mod target;

use std::path::{Path, PathBuf};

use passerby_source::{Problem, Problems};

use crate::selection::Filter;
use crate::{Selection, Setting};
pub use bodies::Dressing;
use bodies::Production;
use target::Target;

#[derive(Clone, Debug)]
pub struct Exported {
    pub files: Vec<PathBuf>,
    /// What the user should know of them.
    pub notes: Vec<String>,
}

/// Writes the selection of the run in `dir` in the format that the ending of `file` names, and returns every file
/// written. Files that are there are replaced once all the new ones are whole, unless they are a run's own or
/// what it was made from.
pub fn export(dir: &Path, file: &Path, selection: &Selection) -> Result<Vec<PathBuf>, Problem> {
    let exported = export_dressed(dir, file, selection, &Dressing::default());
    exported.map(|exported| exported.files).map_err(Problems::first)
}

/// As [`export`], with a say in how people look in `.glb` and `.bvh`.
pub fn export_dressed(
    dir: &Path,
    file: &Path,
    selection: &Selection,
    dressing: &Dressing,
) -> Result<Exported, Problems> {
    let (ending, refuse) = (file.extension().unwrap_or_default().to_string_lossy().to_lowercase(), |cause| {
        Problem::in_file(file.display(), cause)
    });
    let plain = match ending.as_str() {
        "csv" => Some(csv::write as fn(&Path, &Setting, &Filter, &Path) -> _),
        "txt" => Some(pedpy::write as _),
        #[cfg(feature = "replay")]
        "html" | "htm" => Some(write_page as _),
        "glb" | "bvh" => None,
        _ => {
            return Err(refuse("there is no format with this ending")
                .hint("the endings are .csv, .txt (PedPy), .html, .glb and .bvh")
                .into());
        }
    };
    if plain.is_some() && *dressing != Dressing::default() {
        return Err(refuse("characters, clips and detail are only for .glb and .bvh").into());
    }
    let setting = Setting::read(dir)?;
    let filter = Filter::new(selection, dir, &setting)?;
    let (targets, notes) = match plain {
        Some(write) => (write(dir, &setting, &filter, file)?, Vec::new()),
        None => {
            let mut production = Production::new(dir, &setting, &filter, selection, dressing)?;
            if production.reads(file) {
                return Err(refuse("this is one of the characters or clips").hint("choose another name").into());
            }
            (if ending == "glb" { production.write_glb(file) } else { production.write_bvh(file) }?, production.notes)
        }
    };
    if targets.iter().all(Target::is_empty) {
        return Err(Problem::in_file(dir.display(), "nobody was recorded in this selection").into());
    }
    let whole = targets.into_iter().map(Target::finish).collect::<Result<Vec<_>, _>>()?;
    if let Some((_, path)) = whole.iter().find(|(_, path)| target::may_be_a_source(path, dir)) {
        let problem =
            Problem::in_file(path.display(), "the run was made from a file of this name, and it is not replaced");
        return Err(problem.hint("choose another name").into());
    }
    let files = whole.into_iter().map(|(draft, path)| draft.commit().map(|()| path)).collect::<Result<_, _>>()?;
    Ok(Exported { files, notes })
}

#[cfg(feature = "replay")]
fn write_page(dir: &Path, setting: &Setting, filter: &Filter, file: &Path) -> Result<Vec<Target>, Problem> {
    let mut target = Target::create(file.to_owned(), b"")?;
    let replay = crate::replay::build(dir, setting, filter, crate::MAX_REPLAY_BYTES)?;
    if !replay.scene.people.is_empty() {
        target.write(replay.html().as_bytes())?;
    }
    Ok(vec![target])
}
