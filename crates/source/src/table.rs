//! CSV as spreadsheets save it.

use std::borrow::Cow;
use std::sync::OnceLock;

use crate::{Problem, Source};

/// How many rows may stand above the header.
const MOST_TITLE_ROWS: usize = 20;

/// A CSV file with commas, semicolons or tabs. Titles above the header and empty rows are passed over, and cells are
/// trimmed.
#[derive(Debug)]
pub struct Table {
    source: Source,
    delimiter: u8,
    header: Row,
    /// The byte after the header.
    body: usize,
    /// Whether any number plainly has a decimal point, and a decimal comma.
    plain_marks: OnceLock<[bool; 2]>,
}

/// One row of a [`Table`].
#[derive(Clone, Debug)]
pub struct Row {
    cells: csv::StringRecord,
    /// The byte of the source where the row starts.
    start: usize,
}

impl Row {
    /// The trimmed cell, empty if the row stops short of it.
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).unwrap_or_default().trim()
    }

    pub fn cells(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().map(str::trim)
    }
}

fn reader(text: &str, delimiter: u8) -> csv::Reader<&[u8]> {
    csv::ReaderBuilder::new().delimiter(delimiter).has_headers(false).flexible(true).from_reader(text.as_bytes())
}

/// The rows from byte `from` on, each with the byte after it.
fn rows_from(text: &str, from: usize, delimiter: u8) -> impl Iterator<Item = (Row, usize)> {
    let mut reader = reader(&text[from..], delimiter);
    let mut cells = csv::StringRecord::new();
    std::iter::from_fn(move || {
        let after_last = from + reader.position().byte() as usize;
        // Text in memory with rows of any length cannot fail to read.
        reader.read_record(&mut cells).ok().filter(|&more| more)?;
        let start = text.len() - text[after_last..].trim_start_matches(['\r', '\n']).len();
        Some((Row { cells: cells.clone(), start }, from + reader.position().byte() as usize))
    })
}

impl Table {
    /// Takes as header the first row, under any delimiter, with the most cells that `is_column` knows.
    pub fn read(source: &Source, is_column: impl Fn(&str) -> bool) -> Result<Self, Problem> {
        let mut best: Option<((usize, bool), Self)> = None;
        for delimiter in *b",;\t" {
            let filled = rows_from(source.text(), 0, delimiter).filter(|(row, _)| row.cells().any(|c| !c.is_empty()));
            for (header, body) in filled.take(MOST_TITLE_ROWS) {
                let known = header.cells().filter(|cell| is_column(cell)).count();
                let score = (known, header.cells().filter(|cell| !cell.is_empty()).count() > 1);
                if best.as_ref().is_none_or(|(best, _)| score > *best) {
                    best = Some((
                        score,
                        Self { source: source.clone(), delimiter, header, body, plain_marks: OnceLock::new() },
                    ));
                }
            }
        }
        best.map(|(_, table)| table).ok_or_else(|| Problem::in_file(source.name(), "the file is empty"))
    }

    pub fn header(&self) -> &Row {
        &self.header
    }

    /// The rows that hold anything. One with more filled cells than the header has is a problem.
    pub fn rows(&self) -> impl Iterator<Item = Result<Row, Problem>> {
        self.all_rows().filter(|row| !row.as_ref().is_ok_and(|row| row.cells().all(str::is_empty)))
    }

    /// As [`rows`](Self::rows), but with the rows whose cells are all empty, for files where these mean something.
    pub fn all_rows(&self) -> impl Iterator<Item = Result<Row, Problem>> {
        rows_from(self.source.text(), self.body, self.delimiter).map(|(row, _)| {
            let stray = row.cells().enumerate().find(|&(at, cell)| !cell.is_empty() && self.header.cell(at).is_empty());
            match stray.map(|(_, cell)| format!("`{cell}` stands in a column with no heading")) {
                Some(cause) => Err(self.problem(&row, cause).hint("a cell that holds the delimiter needs quotes")),
                None => Ok(row),
            }
        })
    }

    pub fn problem(&self, row: &Row, cause: impl Into<String>) -> Problem {
        self.source.problem(row.start..row.start, cause)
    }

    /// The finite number in a cell, or `None` if it is empty. A point or a comma is a decimal mark, unless it could as
    /// well separate thousands.
    pub fn number(&self, row: &Row, column: usize) -> Result<Option<f64>, Problem> {
        let cell = row.cell(column);
        if cell.is_empty() {
            return Ok(None);
        }
        let refuse = |why: &str| self.problem(row, format!("`{cell}` in column `{}` {why}", self.header.cell(column)));
        if let Some((mark, true)) = mark_of(cell)
            && !self.is_decimal(mark)
        {
            let why =
                format!("may have a decimal {} or a thousands separator", if mark == '.' { "point" } else { "comma" });
            return Err(refuse(&why).hint("leave the separator out, or add a fourth decimal"));
        }
        match cell.replacen(',', ".", 1).replacen('\u{2212}', "-", 1).parse::<f64>() {
            Ok(number) if number.is_finite() => Ok(Some(number)),
            _ => Err(refuse("is not a number")),
        }
    }

    /// Whether a mark that could separate thousands does not: by the file's other numbers, or else by its delimiter.
    fn is_decimal(&self, mark: char) -> bool {
        if self.delimiter == b',' {
            return mark == '.';
        }
        let plain_marks = self.plain_marks.get_or_init(|| {
            let mut seen = [false; 2];
            for row in self.rows().flatten() {
                row.cells().filter_map(mark_of).filter(|it| !it.1).for_each(|it| seen[usize::from(it.0 == ',')] = true);
            }
            seen
        });
        let [own, other] = [mark == ',', mark != ','].map(|is_comma| plain_marks[usize::from(is_comma)]);
        !other && (own || (mark == ',') == (self.delimiter == b';'))
    }
}

/// The point or comma in a plain number, and whether it could separate thousands.
fn mark_of(cell: &str) -> Option<(char, bool)> {
    let (whole, fraction) = cell.trim_start_matches(['-', '+', '\u{2212}']).split_once(['.', ','])?;
    let is_number = !fraction.is_empty() && whole.bytes().chain(fraction.bytes()).all(|byte| byte.is_ascii_digit());
    let may_be_thousands = fraction.len() == 3 && (1..=3).contains(&whole.len()) && !whole.starts_with('0');
    is_number.then_some((if cell.contains(',') { ',' } else { '.' }, may_be_thousands))
}

/// `text` as a CSV cell that no spreadsheet takes for a formula.
pub fn spreadsheet_safe(text: &str) -> Cow<'_, str> {
    if text.starts_with(['=', '+', '-', '@', '\t', '\r']) && text.parse::<f64>().is_err() {
        Cow::Owned(format!("'{text}"))
    } else {
        Cow::Borrowed(text)
    }
}

/// `text` as a whole cell of CSV, quoted if need be, that stays text in a spreadsheet.
pub fn csv_cell(text: &str) -> String {
    let text = spreadsheet_safe(text);
    if text.contains([',', ';', '\t', '"', '\n', '\r']) {
        format!("\"{}\"", text.replace('"', "\"\""))
    } else {
        text.into_owned()
    }
}
