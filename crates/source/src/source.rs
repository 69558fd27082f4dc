//! A named text.

use std::io::Read;
use std::ops::Range;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use crate::Problem;

/// The largest file that is read.
pub const MAX_FILE_BYTES: u64 = 512 << 20;
const EXCERPT_BYTES: usize = 120;

/// A range of bytes in a [`Source`].
pub type Span = Range<usize>;

/// The text of one authored file, with the name to use in errors. Cheap to clone.
#[derive(Clone, Debug)]
pub struct Source(Arc<Inner>);

#[derive(Debug)]
struct Inner {
    name: String,
    text: String,
    line_starts: OnceLock<Vec<usize>>,
}

impl Source {
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self(Arc::new(Inner { name: name.into(), text: text.into(), line_starts: OnceLock::new() }))
    }

    /// Reads UTF-8, or the Unicode encoding that a byte-order mark names.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Problem> {
        let (source, malformed) = Self::decode(path.as_ref())?;
        match source.text().find(char::REPLACEMENT_CHARACTER) {
            Some(at) if malformed => Err(source.problem(at..at, "this is not UTF-8 text").hint("save it as UTF-8")),
            _ => Ok(source),
        }
    }

    /// As [`read`](Self::read), but bytes that are not text become U+FFFD.
    pub fn read_lossy(path: impl AsRef<Path>) -> Result<Self, Problem> {
        Self::decode(path.as_ref()).map(|(source, _)| source)
    }

    /// Also says whether any bytes were not text.
    fn decode(path: &Path) -> Result<(Self, bool), Problem> {
        let name = path.display().to_string();
        let mut bytes = Vec::new();
        std::fs::File::open(path)
            .and_then(|file| file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes))
            .map_err(|error| Problem::in_file(&name, format!("cannot be read: {error}")))?;
        if bytes.len() as u64 > MAX_FILE_BYTES {
            return Err(Problem::in_file(name, format!("is larger than the limit of {} MiB", MAX_FILE_BYTES >> 20)));
        }
        let (text, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
        Ok((Self::new(name, text), malformed))
    }

    pub fn name(&self) -> &str {
        &self.0.name
    }

    pub fn text(&self) -> &str {
        &self.0.text
    }

    /// The file's ending in lower case, without the dot.
    pub fn ending(&self) -> String {
        Path::new(self.name()).extension().unwrap_or_default().to_string_lossy().to_lowercase()
    }

    /// A problem at the line where `span` starts.
    pub fn problem(&self, span: Span, cause: impl Into<String>) -> Problem {
        let text = self.text();
        let starts = self
            .0
            .line_starts
            .get_or_init(|| std::iter::once(0).chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect());
        let at = span.start.min(text.len());
        let line = starts.partition_point(|&start| start <= at);
        let end = starts.get(line).copied().unwrap_or(text.len());
        let from = text.floor_char_boundary(at.saturating_sub(EXCERPT_BYTES * 2 / 3).max(starts[line - 1]));
        let to = text.floor_char_boundary(end.min(from + EXCERPT_BYTES));
        let excerpt = text[from..to].trim().replace(char::is_control, " ");
        Problem { line: Some(line), excerpt, ..Problem::in_file(self.name(), cause) }
    }
}
