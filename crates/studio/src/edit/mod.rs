//! Changes to authored files that keep their comments and their layout.

pub mod ensemble;
pub mod network;
pub mod scene;

use passerby_source::{Problem, Source};
use toml_edit::{DocumentMut, Item, Key, TableLike, Value};

fn parse(path: &str, text: &str) -> Result<DocumentMut, Problem> {
    Source::new(path, text).toml_table()?;
    text.parse().map_err(|error| Problem::in_file(path, format!("{error}")))
}

/// With the line endings that the file had.
fn printed(document: &DocumentMut, before: &str) -> String {
    let text = document.to_string();
    if before.contains("\r\n") { text.replace("\r\n", "\n").replace('\n', "\r\n") } else { text }
}

/// Keeps the comments round any value that was there.
fn set(table: &mut dyn TableLike, key: &str, value: impl Into<Value>) {
    let mut value = value.into();
    match table.get_mut(key) {
        Some(Item::Value(old)) => {
            *value.decor_mut() = old.decor().clone();
            *old = value;
        }
        _ => _ = table.insert(key, Item::Value(value)),
    }
}

/// Renames keys where they stand, with their comments.
fn rename_keys(table: &mut dyn TableLike, rename: impl Fn(&str) -> String) {
    let renamed = |(name, item): (&str, &Item)| {
        let (old, new) = (table.key(name)?, rename(name));
        let key = if new == name { old.clone() } else { Key::new(new).with_leaf_decor(old.leaf_decor().clone()) };
        Some((key, item.clone()))
    };
    let entries: Vec<_> = table.iter().filter_map(renamed).collect();
    table.clear();
    entries.into_iter().for_each(|(key, item)| _ = table.entry_format(&key).or_insert(item));
}

/// Whole numbers are written without a point, as authors write them.
fn number(value: f64) -> Value {
    if value.fract() == 0.0 && value.abs() < 1e15 { (value as i64).into() } else { value.into() }
}

/// The tables of a list, whether it is written as `[[name]]` or as an array.
fn items<'a>(document: &'a mut DocumentMut, list: &str) -> Vec<&'a mut dyn TableLike> {
    match document.get_mut(list) {
        Some(Item::ArrayOfTables(tables)) => tables.iter_mut().map(|table| table as &mut dyn TableLike).collect(),
        Some(Item::Value(Value::Array(values))) => {
            values.iter_mut().filter_map(|value| Some(value.as_inline_table_mut()? as &mut dyn TableLike)).collect()
        }
        _ => Vec::new(),
    }
}

/// In the way that the list is written.
fn push_item(document: &mut DocumentMut, list: &str, fields: toml_edit::InlineTable) {
    match document.entry(list).or_insert(Item::ArrayOfTables(Default::default())) {
        Item::ArrayOfTables(tables) => tables.push(fields.into_table()),
        Item::Value(Value::Array(values)) => {
            let before = values.iter().last().and_then(|last| last.decor().prefix()?.as_str());
            let indent = before.and_then(|before| before.rfind('\n').map(|line| &before[line..])).unwrap_or(" ");
            let value = Value::from(fields).decorated(indent, "");
            values.push_formatted(value);
        }
        _ => {}
    }
}

fn remove_item(document: &mut DocumentMut, list: &str, index: usize) -> Result<(), Problem> {
    let count = items(document, list).len();
    match document.get_mut(list).filter(|_| index < count) {
        Some(Item::ArrayOfTables(tables)) => _ = tables.remove(index),
        Some(Item::Value(Value::Array(values))) => {
            // A comment above it may head those that follow too.
            let before =
                values.remove(index).decor().prefix().and_then(|it| it.as_str()).unwrap_or_default().to_owned();
            if let Some(next) = values.get_mut(index).filter(|_| before.contains('#')) {
                let own = next.decor().prefix().and_then(|it| it.as_str()).unwrap_or_default().trim_start();
                let both = format!("{before}{own}");
                next.decor_mut().set_prefix(both);
            }
        }
        _ => return Err(Problem::new(format!("there is no such {list}"))),
    }
    Ok(())
}
