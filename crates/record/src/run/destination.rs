//! Choosing a run's folder without losing anything that is there.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use passerby_source::Problem;

use super::read_summary;
use crate::Setting;
use crate::folder::Lock;

const RUNS: &str = "runs";

/// A folder being filled. If it is dropped unfinished, what it made is removed.
pub(super) struct Destination {
    target: PathBuf,
    /// Beside an earlier run that it will replace; otherwise the target itself.
    working: PathBuf,
    /// The target's real path, if it is to be replaced.
    replaces: Option<PathBuf>,
    /// Whether `working` was made here, and may be removed.
    own: bool,
    /// On `working`, and on the run that it replaces.
    _locks: Vec<Lock>,
}

fn failed(path: &Path, what: &str, error: &std::io::Error) -> Problem {
    Problem::in_file(path.display(), format!("cannot be {what}: {error}"))
}

/// Makes the first of `candidate(1)`, `candidate(2)`... that is not there, so that runs at the same time never share.
fn make_new(first: u64, candidate: impl Fn(u64) -> PathBuf) -> Result<PathBuf, Problem> {
    let mut number = first;
    loop {
        let path = candidate(number);
        match std::fs::create_dir(&path) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => number += 1,
            result => return result.map_err(|error| failed(&path, "made", &error)).map(|()| path),
        }
    }
}

impl Destination {
    pub fn claim(out: Option<&Path>, overwrite: bool) -> Result<Self, Problem> {
        let in_place = |path: PathBuf, own| {
            Ok(Self { _locks: vec![Lock::take(&path)?], target: path.clone(), working: path, replaces: None, own })
        };
        let make = |path: &Path| std::fs::create_dir_all(path).map_err(|error| failed(path, "made", &error));
        let Some(out) = out else {
            make(Path::new(RUNS))?;
            let numbers = std::fs::read_dir(RUNS)
                .into_iter()
                .flatten()
                .filter_map(|entry| entry.ok()?.file_name().to_str()?.parse::<u32>().ok());
            let next = u64::from(numbers.max().unwrap_or(0)) + 1;
            return in_place(make_new(next, |number| Path::new(RUNS).join(number.to_string()))?, true);
        };
        if !out.exists() {
            return make(out).and_then(|()| in_place(out.to_owned(), true));
        }
        if std::fs::read_dir(out).map_err(|error| failed(out, "used as a run folder", &error))?.next().is_none() {
            return in_place(out.to_owned(), false);
        }

        let is_run =
            read_summary(out).is_some_and(|summary| summary["digest"].is_string()) || Setting::read(out).is_ok();
        if !is_run {
            return Err(Problem::in_file(out.display(), "this folder holds other files, and is not a run")
                .hint("name a new or empty folder"));
        }
        if !overwrite {
            return Err(
                Problem::in_file(out.display(), "there is already a run here").hint("`--overwrite` replaces it")
            );
        }
        let real = out.canonicalize().map_err(|error| failed(out, "read", &error))?;
        let earlier = Lock::take(&real)?;
        let working = make_new(1, |number| real.with_added_extension(format!("partial{number}")))?;
        Ok(Self {
            _locks: vec![earlier, Lock::take(&working)?],
            target: out.to_owned(),
            working,
            replaces: Some(real),
            own: true,
        })
    }

    pub fn working_folder(&self) -> &Path {
        &self.working
    }

    /// Puts the run in its place, and returns that.
    pub fn finish(mut self) -> Result<PathBuf, Problem> {
        self.own = false;
        if let Some(old) = &self.replaces {
            let kept =
                |error| failed(old, "replaced", &error).hint(format!("the new run is in {}", self.working.display()));
            std::fs::remove_dir_all(old).and_then(|()| std::fs::rename(&self.working, old)).map_err(kept)?;
        }
        Ok(std::mem::take(&mut self.target))
    }
}

impl Drop for Destination {
    fn drop(&mut self) {
        // A run that has its summary is worth keeping, even if that is a checkpoint's or its page could not be made.
        if self.own && read_summary(&self.working).is_none() {
            let _ = std::fs::remove_dir_all(&self.working);
        }
    }
}
