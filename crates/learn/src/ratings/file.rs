//! Ratings as CSV, with a row for each rated state.

use std::path::Path;

use passerby_source::{Problem, Problems, Row, Source, Table, csv_cell, spreadsheet_safe};

use super::{Rating, Ratings};
use crate::Controller;
use crate::sheet::{self, position};

const KIND: &str = "ratings";
/// These come before the features. Only the model and the rating are needed.
pub(crate) const OWN_COLUMNS: [&str; 4] = ["stretch", "model", "rating", "note"];
const LARGEST_NUMBER: f64 = 1e15;
/// Reading stops after so many.
const MOST_PROBLEMS: usize = 30;

/// Whether a note is written after an apostrophe: to keep it from being a formula, or from reading as if it had been.
fn takes_apostrophe(note: &str) -> bool {
    let bare = note.trim_start_matches('\'');
    spreadsheet_safe(bare) != bare
}

/// Where things are in a row.
struct Columns {
    stretch: Option<usize>,
    model: usize,
    rating: usize,
    note: Option<usize>,
    features: Vec<usize>,
}

impl Columns {
    fn find(table: &Table, names: &[&str]) -> Result<Self, Problem> {
        let refuse = |cause: String| table.problem(table.header(), cause);
        let mut places = vec![None; names.len()];
        for (place, heading) in table.header().cells().enumerate().filter(|(_, heading)| !heading.is_empty()) {
            // Passing over such a column would lose it when the ratings are saved.
            let unknown = || refuse(format!("the column `{heading}` is no feature of this ensemble"));
            let name = position(names, heading).ok_or_else(|| unknown().suggest(heading, names))?;
            if places[name].replace(place).is_some() {
                return Err(refuse(format!("there are two columns `{heading}`")));
            }
        }
        let needed = |at: usize| places[at].ok_or_else(|| refuse(format!("the column `{}` is missing", names[at])));
        let (model, rating) = (needed(1)?, needed(2)?);
        let features = (OWN_COLUMNS.len()..names.len()).map(needed).collect::<Result<_, _>>()?;
        Ok(Self { stretch: places[0], model, rating, note: places[3], features })
    }

    fn read(&self, table: &Table, row: &Row, models: &[String]) -> Result<(Option<u64>, Rating), Problem> {
        let number = |column: usize| {
            let empty = || table.problem(row, format!("the cell in column `{}` is empty", table.header().cell(column)));
            table.number(row, column)?.map(|number| number as f32).ok_or_else(empty)
        };
        let stretch = self.stretch.map_or(Ok(None), |column| table.number(row, column))?;
        if stretch.is_some_and(|it| it.fract() != 0.0 || !(0.0..=LARGEST_NUMBER).contains(&it)) {
            return Err(table.problem(row, format!("a stretch has a whole number from 0 to {LARGEST_NUMBER:e}")));
        }
        let name = row.cell(self.model);
        let unknown = || table.problem(row, format!("there is no model `{name}`")).suggest(name, models);
        let note = self.note.map_or("", |column| row.cell(column));
        let rating = Rating {
            model: position(models, name).ok_or_else(unknown)?,
            value: number(self.rating)?,
            note: note.strip_prefix('\'').filter(|rest| takes_apostrophe(rest)).unwrap_or(note).to_owned(),
            states: vec![self.features.iter().map(|&column| number(column)).collect::<Result<_, _>>()?],
        };
        Ok((stretch.map(|number| number as u64), rating))
    }
}

impl Ratings {
    /// Columns and rows may come in any order. A row without a stretch is a rating of its own, after all others.
    pub fn read(source: &Source, controller: &Controller) -> Result<Self, Problems> {
        sheet::check_format(source, KIND)?;
        let names: Vec<&str> =
            OWN_COLUMNS.into_iter().chain(controller.features().iter().map(String::as_str)).collect();
        let table = Table::read(source, |heading| position(&names, heading).is_some())?;
        let columns = Columns::find(&table, &names)?;
        let (mut ratings, mut problems) = (Self::new(controller), Problems::default());
        for numbered in [true, false] {
            for row in table.rows() {
                let added = row.and_then(|row| {
                    if numbered == columns.stretch.is_none_or(|column| row.cell(column).is_empty()) {
                        return Ok(());
                    }
                    let added = match columns.read(&table, &row, controller.models())? {
                        (Some(number), rating) => ratings.put(number, rating),
                        (None, rating) => ratings.add(rating).map(drop),
                    };
                    added.map_err(|problem| table.problem(&row, problem.cause).hint(problem.hint))
                });
                if let Err(problem) = added
                    && !problems.0.contains(&problem)
                {
                    let is_full = ratings.states == super::MAX_RATED_STATES;
                    problems.push(problem);
                    if is_full || problems.0.len() == MOST_PROBLEMS {
                        return Err(problems);
                    }
                }
            }
        }
        problems.or(ratings)
    }

    /// The text that reads back as equal ratings.
    pub fn to_csv(&self) -> String {
        let features = self.features.iter().map(|name| csv_cell(name));
        let header: Vec<String> = OWN_COLUMNS.map(str::to_owned).into_iter().chain(features).collect();
        let mut text = sheet::title(KIND) + &header.join(",") + "\n";
        for (number, Rating { model, value, note, states }) in self.iter() {
            let note = if takes_apostrophe(note) { &format!("'{note}") } else { note };
            for (at, state) in states.iter().enumerate() {
                let (model, note) = (csv_cell(&self.models[*model]), csv_cell(if at == 0 { note } else { "" }));
                let features: Vec<String> = state.iter().map(f32::to_string).collect();
                text += &format!("{number},{model},{value},{note},{}\n", features.join(","));
            }
        }
        text
    }

    /// Writes [`to_csv`](Self::to_csv). A failure leaves the old file whole.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Problem> {
        sheet::save_file(path.as_ref(), &self.to_csv())
    }
}
