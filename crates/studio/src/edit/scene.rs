//! The scene editor: levels and their layers, places, crowds, objects and events.

use std::path::Path;

use passerby_drawing::{Drawing, Role};
use passerby_source::{Problem, Problems, Source};
use serde::Deserialize;
use serde_json::{Map, Value as Json, json};
use toml_edit::{Array, DocumentMut, InlineTable, Item, TableLike, Value};

use super::{items, number, parse, printed, push_item, remove_item, set};
use crate::project::Project;

/// What the page may set, by list. None of these keys names a file.
const KEYS: [(&str, &[&str]); 6] = [
    ("", &["title", "duration", "seed"]),
    ("level", &["name", "elevation", "units"]),
    ("place", &["name", "kind", "level", "area"]),
    ("crowd", &["name", "count", "from", "goal", "choose", "rate", "acquaintances"]),
    ("object", &["name", "kind", "level", "at", "heading"]),
    ("event", &["name", "kind", "at", "person", "place", "position", "level", "on_command"]),
];
/// Metres between levels that are added.
const STOREY: f64 = 4.0;

#[derive(Deserialize)]
#[serde(tag = "do", rename_all = "snake_case", deny_unknown_fields)]
pub enum Change {
    Add {
        list: String,
        fields: Map<String, Json>,
    },
    /// Null removes a key. The list "" is the scene itself.
    Set {
        list: String,
        index: usize,
        fields: Map<String, Json>,
    },
    Remove {
        list: String,
        index: usize,
    },
    /// Gives a level its plan, or with no `level` adds one. With `text` the file is new to the project.
    Plan {
        path: String,
        text: Option<String>,
        level: Option<usize>,
    },
    /// With no role, the layer is read by its name again.
    Layer {
        level: usize,
        layer: String,
        role: Option<String>,
    },
}

pub fn is_plan(path: &str) -> bool {
    let ending = Path::new(path).extension().unwrap_or_default().to_string_lossy().to_lowercase();
    ending == "wkt" || ending != "json" && passerby_drawing::ENDINGS.contains(&ending.as_str())
}

fn value_of(given: &Json) -> Result<Value, Problem> {
    Ok(match given {
        Json::Bool(flag) => (*flag).into(),
        Json::Number(given) => given.as_i64().map_or_else(|| number(given.as_f64().unwrap_or_default()), Value::from),
        Json::String(text) => text.into(),
        Json::Array(list) => list.iter().map(value_of).collect::<Result<Array, _>>()?.into(),
        Json::Null | Json::Object(_) => return Err(Problem::new("a value must be a number, a word or a list")),
    })
}

fn set_fields(table: &mut dyn TableLike, list: &str, fields: &Map<String, Json>) -> Result<(), Problem> {
    let allowed = KEYS.iter().find(|keys| keys.0 == list).map_or(&[][..], |keys| keys.1);
    for (key, given) in fields {
        match given {
            _ if !allowed.contains(&key.as_str()) => {
                return Err(Problem::new(format!("the studio does not set `{key}` there")).suggest(key, allowed));
            }
            Json::Null => _ = table.remove(key),
            _ => set(table, key, value_of(given)?),
        }
    }
    Ok(())
}

fn item<'a>(document: &'a mut DocumentMut, list: &str, index: usize) -> Result<&'a mut dyn TableLike, Problem> {
    if list.is_empty() {
        return Ok(document.as_table_mut());
    }
    items(document, list).into_iter().nth(index).ok_or_else(|| Problem::new(format!("there is no such {list}")))
}

/// One word, or a list of them.
fn words(item: &Item) -> Vec<String> {
    let listed = item.as_array().into_iter().flatten().filter_map(Value::as_str);
    listed.chain(item.as_str()).map(str::to_owned).collect()
}

/// What comes before the name of each plan.
fn plans_folder(document: &DocumentMut) -> String {
    let folder = document.get("plans").and_then(|plans| plans.get("folder")?.as_str());
    folder.map_or(String::new(), |folder| format!("{}/", folder.trim_end_matches('/')))
}

fn map_layer(level: &mut dyn TableLike, layer: &str, role: Option<&String>) -> Result<(), Problem> {
    let layers = level.entry("layers").or_insert(Item::Value(InlineTable::new().into()));
    let layers = layers.as_table_like_mut().ok_or_else(|| Problem::new("`layers` must be a table"))?;
    let mut lists: Vec<(String, Vec<String>)> =
        layers.iter().map(|(role, item)| (role.to_owned(), words(item))).collect();
    lists.extend(role.filter(|role| !layers.contains_key(role)).map(|role| (role.clone(), Vec::new())));
    for (known, before) in lists {
        let kept = before.iter().map(String::as_str).filter(|name| !name.eq_ignore_ascii_case(layer));
        match kept.chain((role == Some(&known)).then_some(layer)).collect::<Vec<_>>()[..] {
            ref same if same == before => {}
            [] => _ = layers.remove(&known),
            [one] => set(layers, &known, one),
            ref several => set(layers, &known, several.iter().copied().collect::<Array>()),
        }
    }
    if layers.is_empty() {
        level.remove("layers");
    }
    Ok(())
}

fn give_plan(document: &mut DocumentMut, path: &str, level: Option<usize>) -> Result<(), Problem> {
    let folder = plans_folder(document);
    let path = path
        .strip_prefix(&folder)
        .ok_or_else(|| Problem::in_file(path, format!("this scene's plans are in {folder}")))?;
    if let Some(level) = level {
        let level = item(document, "level", level)?;
        level.remove("layers");
        set(level, "plan", path);
        return Ok(());
    }
    let count = items(document, "level").len();
    let name = if count == 0 { "ground".to_owned() } else { format!("level-{count}") };
    let mut fields = InlineTable::from_iter([("name", name.as_str()), ("plan", path)]);
    fields.extend((count > 0).then(|| ("elevation", number(STOREY * count as f64))));
    push_item(document, "level", fields);
    Ok(())
}

pub fn edit(project: &mut Project, changes: &[Change]) -> Result<(), Problems> {
    let before = project
        .text(&project.scene_file)
        .unwrap_or_else(|| "format = 1\ntitle = \"A new scene\"\nduration = 300\n".into());
    let (mut document, mut texts) = (parse(&project.scene_file, &before)?, Vec::new());
    for change in changes {
        match change {
            Change::Add { list, .. } | Change::Remove { list, .. }
                if list.is_empty() || !KEYS.iter().any(|keys| keys.0 == list) =>
            {
                return Err(Problem::new(format!("the studio does not edit `{list}`")).into());
            }
            Change::Add { list, fields } => {
                let mut table = InlineTable::new();
                set_fields(&mut table, list, fields)?;
                push_item(&mut document, list, table);
            }
            Change::Set { list, index, fields } => set_fields(item(&mut document, list, *index)?, list, fields)?,
            Change::Remove { list, index } => remove_item(&mut document, list, *index)?,
            Change::Layer { level, layer, role } => {
                role.iter()
                    .try_for_each(|role| serde_json::from_value::<Role>(json!(role)).map(drop))
                    .map_err(|error| Problem::new(error.to_string()))?;
                map_layer(item(&mut document, "level", *level)?, layer, role.as_ref())?;
            }
            Change::Plan { path, text, level } => {
                let path = if text.is_some() { plans_folder(&document) + path } else { path.clone() };
                project.check(&path)?;
                let refused = |cause| Err(Problem::in_file(&path, cause).into());
                match (text, is_plan(&path).then(|| project.text(&path))) {
                    (_, None) => return refused("a plan must be a .dxf, .svg, .geojson, .osm or .wkt file"),
                    (None, Some(None)) => return refused("is not in the project"),
                    (Some(new), Some(Some(old))) if *new != old => {
                        return refused("another file of this name is in the project");
                    }
                    _ => texts.extend(text.clone().map(|text| (path.clone(), text))),
                }
                give_plan(&mut document, &path, *level)?;
            }
        }
    }
    texts.push((project.scene_file.clone(), printed(&document, &before)));
    Ok(project.change(texts)?)
}

/// Each layer of a level's plans, with how many figures it has and the role that the scene gives it.
fn layers(project: &Project, folder: &str, level: &dyn TableLike) -> Vec<Json> {
    let roles = level.get("layers").and_then(Item::as_table_like);
    let role_of = |layer: &str| {
        let names = |item: &Item| words(item).iter().any(|name| name.eq_ignore_ascii_case(layer));
        roles.and_then(|roles| roles.iter().find(|(_, item)| names(item))).map(|(role, _)| role)
    };
    let paths = level.get("plan").map(words).unwrap_or_default().into_iter().map(|plan| format!("{folder}{plan}"));
    let drawings = paths.filter(|path| is_plan(path) && !path.ends_with(".wkt"));
    let drawings = drawings.filter_map(|path| Drawing::read(&Source::new(&path, project.text(&path)?)).ok());
    let listed = |drawing: Drawing| {
        let layer = |(name, figures)| json!({ "name": name, "figures": figures, "role": role_of(name) });
        drawing.layers().into_iter().map(layer).collect::<Vec<_>>()
    };
    drawings.flat_map(listed).collect()
}

/// The scene's file as it is now, whether or not it loads.
pub fn view(project: &Project) -> Result<Json, Problems> {
    let text = project.text(&project.scene_file).unwrap_or_default();
    let mut document = parse(&project.scene_file, &text)?;
    let (file, folder): (toml::Table, _) =
        (Source::new(&project.scene_file, text).toml_table()?, plans_folder(&document));
    let level = |(index, level): (usize, &mut dyn TableLike)| {
        let loaded =
            project.scene.as_ref().and_then(|scene| scene.levels().get(index)).filter(|_| project.problems.is_empty());
        json!({ "layers": layers(project, &folder, level), "legend": loaded.map_or(&[][..], |level| &level.legend) })
    };
    let levels: Vec<Json> = items(&mut document, "level").into_iter().enumerate().map(level).collect();
    Ok(json!({ "file": file, "levels": levels, "plans": project.plans() }))
}
