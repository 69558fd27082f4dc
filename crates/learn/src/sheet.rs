//! What ratings and records share as files: CSV under a line that gives their kind and format.

use std::path::Path;

use passerby_source::{Problem, Source, replace_file, spreadsheet_safe};

const FORMAT: u64 = 1;
/// The title may have been pushed down by a user's own.
const TITLE_LINES: usize = 20;

/// The first line of a file. It is one cell under any delimiter.
pub(crate) fn title(kind: &str) -> String {
    format!("# Passerby {kind} format {FORMAT}\n")
}

/// Refuses a newer format. A file without the title is read as the first.
pub(crate) fn check_format(source: &Source, kind: &str) -> Result<(), Problem> {
    let (marker, mut at) = (format!("# passerby {kind} format "), 0);
    for line in source.text().split_inclusive(['\n', '\r']).take(2 * TITLE_LINES) {
        if let Some(rest) = line.trim_start_matches(['"', ' ']).to_lowercase().strip_prefix(&marker) {
            let format = rest.split(|letter: char| !letter.is_ascii_digit()).next().unwrap_or_default();
            if format.parse() != Ok(FORMAT) {
                let cause = format!("this file has format {format}, and this release reads format {FORMAT}");
                return Err(source.problem(at..at, cause));
            }
        }
        at += line.len();
    }
    Ok(())
}

/// Replaces a file of ratings, choices or what was learnt in one step, so that a failure leaves the old one whole.
pub fn save_file(path: &Path, text: &str) -> Result<(), Problem> {
    // Without a byte-order mark, Excel misreads all but ASCII.
    let mark = if text.is_ascii() { "" } else { "\u{feff}" };
    replace_file(path, &format!("{mark}{text}"))
        .map_err(|error| Problem::in_file(path.display(), format!("cannot be written: {error}")))
}

/// Names have to come back from a spreadsheet as they went in, but for their capitals.
pub(crate) fn check_names(
    kind: &str,
    names: &[impl AsRef<str>],
    most: usize,
    taken: &[&str],
) -> Result<Vec<String>, Problem> {
    if !(1..=most).contains(&names.len()) {
        return Err(Problem::new(format!("there must be from 1 to {most} {kind}s, not {}", names.len())));
    }
    let names: Vec<String> = names.iter().map(|name| name.as_ref().trim().to_owned()).collect();
    for (at, name) in names.iter().enumerate() {
        let why = if name.is_empty() || name.contains(char::is_control) {
            "is empty or holds a control character"
        } else if spreadsheet_safe(name) != *name {
            "would be a formula in a spreadsheet"
        } else if position(taken, name).is_some() {
            "is kept for another column"
        } else if position(&names[..at], name).is_some() {
            "is there twice"
        } else {
            continue;
        };
        return Err(Problem::new(format!("the {kind} name {name:?} {why}")));
    }
    Ok(names)
}

/// Where `word` is among `names`, whatever its capitals.
pub(crate) fn position(names: &[impl AsRef<str>], word: &str) -> Option<usize> {
    names.iter().position(|name| name.as_ref().eq_ignore_ascii_case(word))
}
