//! Reading TOML into a type, with all its mistakes at once.

use serde::de::DeserializeOwned;
use toml::de::{DeTable, DeValue, Deserializer, Error};

use crate::{Problem, Problems, Source, Span};

/// Each costs one more reading.
const MOST_MISTAKES: usize = 20;

impl Source {
    /// Where `T` denies unknown keys, a misspelt one gets a suggestion.
    pub fn toml<T: DeserializeOwned>(&self) -> Result<T, Problems> {
        let first = match toml::from_str(self.text()) {
            Ok(file) => return Ok(file),
            Err(error) => error,
        };
        let (mut problems, mut last) = (Problems::from(self.toml_problem(&first)), first.span());
        let Ok(mut document) = DeTable::parse(self.text()) else { return Err(problems) };
        // serde stops at a mistake, so the entry is taken out and the rest read again.
        while problems.0.len() < MOST_MISTAKES && last.is_some_and(|span| take_out(document.get_mut(), &span)) {
            let Err(error) = T::deserialize(Deserializer::from(document.clone())) else { break };
            // It may be missing only because it was misspelt, or has been taken out.
            if !error.message().starts_with("missing field") {
                problems.push(self.toml_problem(&error));
            }
            last = error.span();
        }
        problems.0.sort_by_key(|problem| problem.line);
        Err(problems)
    }

    fn toml_problem(&self, error: &Error) -> Problem {
        let span = error.span().unwrap_or(0..0);
        let at = |cause: String| self.problem(span.clone(), cause);
        let is_unquoted =
            self.text().get(span.clone()).is_some_and(|text| text.parse::<toml::value::Datetime>().is_ok());
        // serde words these as "unknown field `word`, expected one of `a`, `b`".
        let mut quoted = error.message().split('`').skip(1).step_by(2);
        match (error.message().split(" `").next(), quoted.next()) {
            _ if is_unquoted && error.message().ends_with("expected a string") => {
                at("a time of day must be in quotes".into())
            }
            _ if is_unquoted => {
                at("a date or a time of day cannot stand here".into()).hint("times are seconds from the start")
            }
            (Some("unknown field"), Some(word)) => at(format!("unknown key `{word}`")).suggest(word, quoted),
            (Some("unknown variant"), Some(word)) => at(format!("unknown value `{word}`")).suggest(word, quoted),
            (Some("missing field"), Some(word)) => at(format!("the key `{word}` is missing")),
            _ => at(error.message().trim().to_owned()),
        }
    }

    /// Any TOML. Only its syntax can be wrong, and reading stops there.
    pub fn toml_table(&self) -> Result<toml::Table, Problem> {
        toml::from_str(self.text()).map_err(|error| self.toml_problem(&error))
    }

    /// Refuses a file whose `format` key is newer than `newest`, before its other keys are misread.
    pub fn check_format(&self, newest: u32) -> Result<(), Problem> {
        #[derive(serde::Deserialize)]
        struct Versioned {
            format: Option<toml::Spanned<u32>>,
        }
        match toml::from_str::<Versioned>(self.text()).map_err(|error| self.toml_problem(&error))?.format {
            Some(format) if !(1..=newest).contains(format.get_ref()) => Err(self.problem(
                format.span(),
                format!("this file has format {}, and this release reads format {newest}", format.get_ref()),
            )),
            _ => Ok(()),
        }
    }
}

/// Removes the innermost entry or item that is at `span`, and says whether there was one.
fn take_out(table: &mut DeTable, span: &Span) -> bool {
    if table.iter_mut().any(|(_, value)| take_out_of(value.get_mut(), span)) {
        return true;
    }
    let found = table.iter().find(|(key, value)| key.span() == *span || value.span() == *span);
    found.map(|(key, _)| key.clone()).is_some_and(|key| table.remove(&key).is_some())
}

fn take_out_of(value: &mut DeValue, span: &Span) -> bool {
    match value {
        DeValue::Table(table) => take_out(table, span),
        DeValue::Array(items) if items.iter().any(|item| item.span() == *span) => {
            *items = items.iter().filter(|item| item.span() != *span).cloned().collect();
            true
        }
        DeValue::Array(items) => items.iter_mut().any(|item| take_out_of(item.get_mut(), span)),
        _ => false,
    }
}
