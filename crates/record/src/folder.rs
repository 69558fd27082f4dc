//! Replacing the files of a run folder so that a reader never meets half of one.

use std::fmt::Display;
use std::fs::{File, TryLockError};
use std::io::Write;
use std::path::{Path, PathBuf};

use passerby_source::Problem;

const PARTIAL: &str = "partial";
/// While this file is there, every draft in the folder is whole and is to be put in place.
const COMMITTING: &str = "committing";

/// A file written under another name until it is whole. Dropping it uncommitted removes it.
#[derive(Debug)]
pub struct Draft {
    path: PathBuf,
    target: PathBuf,
}

impl Draft {
    pub fn create(target: PathBuf) -> Result<(Self, File), Problem> {
        let path = target.with_added_extension(PARTIAL);
        let draft = Self { path, target };
        let file = File::create(&draft.path).map_err(|error| draft.unwritable(error))?;
        Ok((draft, file))
    }

    pub fn holding(target: PathBuf, bytes: &[u8]) -> Result<Self, Problem> {
        let (draft, mut file) = Self::create(target)?;
        file.write_all(bytes).map_err(|error| draft.unwritable(error))?;
        Ok(draft)
    }

    pub fn read_back(&self) -> Result<File, Problem> {
        File::open(&self.path).map_err(|error| self.unwritable(error))
    }

    pub fn unwritable(&self, error: impl Display) -> Problem {
        unwritable(&self.target, error)
    }

    pub fn commit(self) -> Result<(), Problem> {
        std::fs::rename(&self.path, &self.target).map_err(|error| self.unwritable(error))
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        // After a commit there is nothing left to remove.
        let _ = std::fs::remove_file(&self.path);
    }
}

pub fn write_whole(target: PathBuf, bytes: &[u8]) -> Result<(), Problem> {
    Draft::holding(target, bytes)?.commit()
}

/// Puts drafts in place so that, if the process is killed among them, [`recover`] does the rest.
pub(crate) fn commit_together(folder: &Path, drafts: Vec<Draft>) -> Result<(), Problem> {
    let mark = folder.join(COMMITTING);
    File::create(&mark).map_err(|error| unwritable(&mark, error))?;
    // From here on a draft must outlast a failure, since others may be in place already.
    let moves: Vec<_> =
        drafts.into_iter().map(|mut draft| (std::mem::take(&mut draft.path), draft.target.clone())).collect();
    moves.iter().try_for_each(|(path, target)| std::fs::rename(path, target).map_err(|it| unwritable(target, it)))?;
    std::fs::remove_file(&mark).map_err(|error| unwritable(&mark, error))
}

/// Deals with the drafts that a killed process left in `folder` and in its subfolder `also`: they are put in place if
/// that had begun, and otherwise removed.
pub(crate) fn recover(folder: &Path, also: &str) -> Result<(), Problem> {
    let mark = folder.join(COMMITTING);
    let are_whole = mark.exists();
    let entries = [folder, &folder.join(also)].map(std::fs::read_dir).into_iter().flatten().flatten().flatten();
    for path in entries.map(|entry| entry.path()).filter(|path| path.extension() == Some(PARTIAL.as_ref())) {
        let done =
            if are_whole { std::fs::rename(&path, path.with_extension("")) } else { std::fs::remove_file(&path) };
        done.map_err(|error| unwritable(&path, error))?;
    }
    if are_whole { std::fs::remove_file(&mark).map_err(|error| unwritable(&mark, error)) } else { Ok(()) }
}

/// Keeps a second writer out of a folder until it is dropped or the process ends. Where folders cannot be locked, as
/// on Windows and some network disks, it keeps nobody out.
#[derive(Debug)]
pub struct Lock(Option<File>);

impl Lock {
    pub fn take(folder: &Path) -> Result<Self, Problem> {
        let handle = File::open(folder).ok();
        match handle.as_ref().map(File::try_lock) {
            Some(Err(TryLockError::WouldBlock)) => Err(Problem::in_file(
                folder.display(),
                "this folder is being written by a run or sweep that is still going",
            )),
            _ => Ok(Self(handle)),
        }
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        // Closing would not be enough if a forked child, such as a worker, has the handle too.
        let _ = self.0.as_ref().map(File::unlock);
    }
}

pub fn unwritable(path: &Path, error: impl Display) -> Problem {
    Problem::in_file(path.display(), format!("cannot be written: {error}"))
}

pub fn damaged(path: &Path, cause: impl Display) -> Problem {
    Problem::in_file(path.display(), format!("is damaged: {cause}")).hint("run the scene again to replace it")
}

pub fn unreadable(path: &Path, error: &std::io::Error) -> Problem {
    if error.kind() == std::io::ErrorKind::NotFound {
        Problem::in_file(path.display(), "is missing").hint("the run did not finish, or part of its folder was removed")
    } else {
        Problem::in_file(path.display(), format!("cannot be read: {error}"))
    }
}
