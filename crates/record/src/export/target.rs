//! A file that an export writes.

use std::ffi::OsStr;
use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use passerby_source::Problem;

use crate::folder::Draft;
use crate::run::{INPUTS, is_own_name};
use crate::setting;

const BUFFER_BYTES: usize = 256 << 10;
const LONGEST_NAME: usize = 40;

/// If it is dropped unfinished, whatever was at its path stays as it was.
pub(super) struct Target {
    // Before `draft`, so that the file is closed by the time that is removed.
    file: Option<BufWriter<File>>,
    draft: Draft,
    path: PathBuf,
    is_empty: bool,
}

/// Whether `path` is, or lies in, one of the files and folders that make up some run.
fn belongs_to_a_run(path: &Path) -> bool {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let Ok(folder) = folder.canonicalize() else { return false };
    folder.join(path.file_name().unwrap_or_default()).ancestors().any(|part| {
        part.file_name().is_some_and(|name| is_own_name(&name.to_string_lossy()))
            && part.with_file_name(setting::FILE).exists()
    })
}

/// Whether `path` is there, and is named as one of a run's inputs. It may have been edited since, so its content tells nothing.
pub(super) fn may_be_a_source(path: &Path, run: &Path) -> bool {
    fn holds(folder: &Path, name: &OsStr) -> bool {
        std::fs::read_dir(folder).into_iter().flatten().flatten().any(|entry| {
            entry.file_name().eq_ignore_ascii_case(name)
                || entry.file_type().is_ok_and(|kind| kind.is_dir()) && holds(&entry.path(), name)
        })
    }
    path.exists() && path.file_name().is_some_and(|name| holds(&run.join(INPUTS), name))
}

/// `out.NAME.txt` for `out.txt`, with each name made fit for a file and unlike the others.
pub(super) fn beside<'a>(file: &Path, names: impl IntoIterator<Item = &'a str>) -> Vec<PathBuf> {
    let (mut taken, ending) =
        (std::collections::HashSet::new(), file.extension().unwrap_or_default().to_string_lossy());
    let path = |name: &str| {
        let plain = |letter: char| if letter.is_alphanumeric() || letter == '-' { letter } else { '_' };
        let mut name: String = name.chars().map(plain).take(LONGEST_NAME).collect();
        // Some file systems ignore letter case.
        while name.is_empty() || !taken.insert(name.to_lowercase()) {
            name.push('_');
        }
        file.with_extension(format!("{name}.{ending}"))
    };
    names.into_iter().map(path).collect()
}

impl Target {
    pub fn create(path: PathBuf, header: &[u8]) -> Result<Self, Problem> {
        if belongs_to_a_run(&path) {
            return Err(
                Problem::in_file(path.display(), "this is one of a run's own files").hint("choose another name")
            );
        }
        let (draft, file) = Draft::create(path.clone())?;
        let mut file = BufWriter::with_capacity(BUFFER_BYTES, file);
        file.write_all(header).map_err(|error| draft.unwritable(error))?;
        Ok(Self { file: Some(file), draft, path, is_empty: true })
    }

    #[inline]
    pub fn write(&mut self, bytes: &[u8]) -> Result<(), Problem> {
        self.is_empty = false;
        self.with_file(|file| file.write_all(bytes))
    }

    pub fn append(&mut self, other: &mut File) -> Result<(), Problem> {
        self.with_file(|file| std::io::copy(other, file).map(drop))
    }

    /// Nothing more can be written. A system lets a program have only so many files open.
    pub fn close(&mut self) -> Result<(), Problem> {
        self.file.take().map_or(Ok(()), |mut file| file.flush()).map_err(|error| self.draft.unwritable(error))
    }

    #[inline]
    fn with_file(&mut self, write: impl FnOnce(&mut BufWriter<File>) -> std::io::Result<()>) -> Result<(), Problem> {
        let file = self.file.as_mut().ok_or_else(|| std::io::Error::other("it has been closed"));
        file.and_then(write).map_err(|error| self.draft.unwritable(error))
    }

    /// Whether it has only its header.
    pub fn is_empty(&self) -> bool {
        self.is_empty
    }

    pub fn finish(mut self) -> Result<(Draft, PathBuf), Problem> {
        self.close()?;
        Ok((self.draft, self.path))
    }
}
