//! The project's folder. Every path that the page names goes through here, and none leads out.

use std::path::{Component, Path, PathBuf};

use passerby_source::{Problem, replace_file};

const MOST_DEPTH: usize = 3;
const MOST_ENTRIES: usize = 5000;
const PASSED_OVER: [&str; 3] = ["runs", "target", "node_modules"];

/// Its real path.
pub struct Folder(PathBuf);

pub fn unwritable(path: &Path, error: &std::io::Error) -> Problem {
    Problem::in_file(path.display(), format!("cannot be written: {error}"))
}

/// Whether a path from a folder stays in it, links aside.
pub fn is_plain(path: &str) -> bool {
    let mut parts = Path::new(path).components().filter(|&part| part != Component::CurDir).peekable();
    parts.peek().is_some() && parts.all(|part| matches!(part, Component::Normal(_)))
}

pub fn outside(path: &str) -> Problem {
    Problem::in_file(path, "is outside the project's folder, and such files are left alone")
}

impl Folder {
    pub fn new(path: &Path) -> Result<Self, Problem> {
        let real = if path.as_os_str().is_empty() { Path::new(".") } else { path }.canonicalize();
        real.map(Self).map_err(|error| Problem::in_file(path.display(), format!("cannot be opened: {error}")))
    }

    /// Makes `stem`, or else the first of `stem-2`, `stem-3`... that is not there.
    pub fn make_new(&self, stem: &str) -> Result<Self, Problem> {
        let names = [stem.to_owned()].into_iter().chain((2..).map(|number| format!("{stem}-{number}")));
        let path =
            names.map(|name| self.0.join(name)).find(|path| path.symlink_metadata().is_err()).unwrap_or_default();
        std::fs::create_dir(&path).map_err(|error| unwritable(&path, &error))?;
        Ok(Self(path))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    /// The real path of something that may not be there yet.
    pub fn resolve(&self, path: &str) -> Result<PathBuf, Problem> {
        let whole = self.0.join(path);
        let present = whole.ancestors().find(|ancestor| ancestor.symlink_metadata().is_ok()).filter(|_| is_plain(path));
        let real = present.and_then(|present| {
            let rest = whole.strip_prefix(present).ok()?;
            Some(present.canonicalize().ok()?.components().chain(rest.components()).collect::<PathBuf>())
        });
        real.filter(|real| real.starts_with(&self.0)).ok_or_else(|| outside(path))
    }

    /// Replaces a file whole, or leaves it as it was.
    pub fn write(&self, path: &str, text: &str) -> Result<(), Problem> {
        let target = self.resolve(path)?;
        std::fs::create_dir_all(target.parent().unwrap_or(&self.0))
            .and_then(|()| replace_file(&target, text))
            .map_err(|error| unwritable(path.as_ref(), &error))
    }

    /// Paths from the folder, in order. Links are not followed.
    pub fn files(&self) -> Vec<String> {
        let (mut files, mut folders, mut entries) = (Vec::new(), vec![(String::new(), 0)], 0);
        while let Some((folder, depth)) = folders.pop() {
            for entry in
                std::fs::read_dir(self.0.join(&folder)).into_iter().flatten().flatten().take(MOST_ENTRIES - entries)
            {
                entries += 1;
                let (Ok(name), Ok(kind)) = (entry.file_name().into_string(), entry.file_type()) else { continue };
                match name.starts_with('.') || PASSED_OVER.contains(&name.as_str()) {
                    false if kind.is_file() => files.push(format!("{folder}{name}")),
                    false if kind.is_dir() && depth < MOST_DEPTH => {
                        folders.push((format!("{folder}{name}/"), depth + 1))
                    }
                    _ => {}
                }
            }
        }
        files.sort();
        files
    }
}
