//! `KEY=VALUE` applied to a scene's text, so that the changed scene is checked and stored like any other.

use passerby_source::{Problem, Source};
use toml_edit::{DocumentMut, InlineTable, Item, TableLike, Value};

const CHANGED: &str = " (as set)";

pub(crate) fn with_assignment(scene: &Source, assignment: &str) -> Result<Source, Problem> {
    let refuse =
        |problem: Problem| Problem { cause: format!("cannot set `{assignment}`: {}", problem.cause), ..problem };
    let (key, value) = assignment.split_once('=').ok_or_else(|| refuse(Problem::new("expected KEY=VALUE")))?;
    scene.toml_table()?;
    let mut document: DocumentMut =
        scene.text().parse().map_err(|error| Problem::in_file(scene.name(), format!("{error}")))?;
    // A shell has usually taken the quotes off a name.
    let value = value.trim().parse().unwrap_or_else(|_| Value::from(value.trim()));
    set(document.as_table_mut(), key.trim(), value).map_err(refuse)?;
    Ok(Source::new(format!("{}{CHANGED}", scene.name().trim_end_matches(CHANGED)), document.to_string()))
}

fn set(mut table: &mut dyn TableLike, mut path: &str, value: Value) -> Result<(), Problem> {
    while let Some((key, rest)) = path.split_once('.') {
        let item = table.entry(key).or_insert(Item::Value(InlineTable::new().into()));
        (table, path) = match item {
            Item::ArrayOfTables(list) => {
                by_name(list.iter_mut().map(|item| item as &mut dyn TableLike).collect(), key, rest)?
            }
            Item::Value(Value::Array(list)) => by_name(
                list.iter_mut()
                    .filter_map(|item| item.as_inline_table_mut().map(|item| item as &mut dyn TableLike))
                    .collect(),
                key,
                rest,
            )?,
            item => (
                item.as_table_like_mut()
                    .ok_or_else(|| Problem::new(format!("`{key}` is a single value, with no keys under it")))?,
                rest,
            ),
        };
    }
    table.insert(path, Item::Value(value));
    Ok(())
}

/// The item whose name `path` starts with, and the rest of the path. A name may itself hold dots.
fn by_name<'t, 'p>(
    items: Vec<&'t mut dyn TableLike>,
    list: &str,
    path: &'p str,
) -> Result<(&'t mut dyn TableLike, &'p str), Problem> {
    let names: Vec<String> =
        items.iter().map(|item| item.get("name").and_then(Item::as_str).unwrap_or_default().to_owned()).collect();
    let matching = items
        .into_iter()
        .zip(&names)
        .filter_map(|(item, name)| Some((item, path.strip_prefix(name.as_str())?.strip_prefix('.')?)));
    matching.min_by_key(|(_, rest)| rest.len()).ok_or_else(|| match path.split_once('.') {
        Some((name, _)) => Problem::new(format!("no {list} is called `{name}`"))
            .suggest(name, names.iter().filter(|name| !name.is_empty())),
        None => Problem::new(format!("name the item and its key, as in `{list}.NAME.KEY`")),
    })
}
