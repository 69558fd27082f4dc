//! Checking a file of ratings or choices apart from its ensemble.

use indexmap::IndexSet;
use passerby_source::{Problem, Problems, Source, Table};

use crate::imitation::ACTION;
use crate::ratings::OWN_COLUMNS;
use crate::sheet::{check_format, position};
use crate::{Controller, MAX_MODELS, Ratings, Settings};

const CAVEAT: &str = "Its names are checked with the scene that uses it.";

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Says what a file of ratings or a player's record holds. `None` if its columns are those of neither.
pub fn check_file(source: &Source) -> Option<Result<String, Problems>> {
    let table = Table::read(source, |heading| position(&["model", "rating", ACTION], heading).is_some()).ok()?;
    let headings: Vec<&str> = table.header().cells().collect();
    match ["model", "rating", ACTION, "id"].map(|name| position(&headings, name)) {
        [Some(models), Some(_), ..] => Some(ratings(source, &table, models)),
        [.., Some(_), None] => Some(record(source, &table)),
        _ => None,
    }
}

fn ratings(source: &Source, table: &Table, column: usize) -> Result<String, Problems> {
    let is_feature = |heading: &&str| !heading.is_empty() && position(&OWN_COLUMNS, heading).is_none();
    let features: Vec<&str> = table.header().cells().filter(is_feature).collect();
    let mut models = IndexSet::new();
    for row in table.rows().flatten().filter(|row| !row.cell(column).is_empty()) {
        if models.insert(row.cell(column).to_ascii_lowercase()) && models.len() > MAX_MODELS {
            break;
        }
    }
    let models = if models.is_empty() { vec!["none".to_owned()] } else { Vec::from_iter(models) };
    let controller = Controller::new(&models, &features, Settings::default());
    let ratings =
        Ratings::read(source, &controller.map_err(|problem| Problem::in_file(source.name(), problem.cause))?)?;
    Ok(format!("{} by {}. {CAVEAT}", counted(ratings.len(), "rating"), counted(features.len(), "feature")))
}

fn record(source: &Source, table: &Table) -> Result<String, Problems> {
    check_format(source, "record")?;
    let choices = table.rows().try_fold(0, |count, row| row.map(|_| count + 1))?;
    Ok(format!("a player's record of {}. {CAVEAT}", counted(choices, "choice")))
}
