//! The network editor: which file a network is in, changing it, and what the page draws.

mod change;
mod table;

use std::path::Path;

use passerby_belief::{Case, Network, NodeId};
use passerby_sim::shipped_network;
use passerby_source::{Problem, Problems, Source};
use serde_json::{Value, json};
use toml_edit::{InlineTable, Item};

pub use self::change::Change;
use self::change::Editor;
use self::table::{Cells, section, text_of};
use super::{items, parse, printed, remove_item, set};
use crate::project::Project;

/// Pixels: a node's width, and its height above its states and for each. The page's styles agree.
const BOX: [f64; 3] = [200.0, 36.0, 22.0];
const MOST_CASES_CHECKED: usize = 100;

/// The project's file of a network; `None` for one that is still the shipped one.
fn path_of(project: &Project, name: &str) -> Option<String> {
    let scene = parse("", &project.text(&project.scene_file)?).ok();
    let listed = scene.and_then(|scene| Some(scene.get("networks")?.get(name)?.as_str()?.to_owned()));
    listed.or_else(|| {
        let mut files = project.scene.as_ref()?.files().own();
        let is_it = |(path, source): &(&str, &Source)| {
            Path::new(path).file_stem() == Some(name.as_ref()) && Network::read(source).is_ok()
        };
        files.find(is_it).map(|file| file.0.to_owned()).filter(|path| project.text(path).is_some())
    })
}

fn source_of(project: &Project, name: &str) -> Result<Source, Problem> {
    let source = match path_of(project, name) {
        Some(path) => project.text(&path).map(|text| Source::new(path, text)),
        None => shipped_network(name),
    };
    source.ok_or_else(|| Problem::new(format!("there is no network called `{name}`")))
}

/// The first change to a shipped network copies it into the project, and has the scene name the copy.
pub fn edit(project: &mut Project, name: &str, change: &Change) -> Result<(), Problems> {
    let (source, own) = (source_of(project, name)?, path_of(project, name));
    if source.ending() != "toml" {
        let hint =
            format!("convert it with `passerby net convert {} {name}.toml`, and name that in the scene", source.name());
        return Err(Problem::in_file(source.name(), "only networks in TOML can be edited").hint(hint).into());
    }
    let (network, mut document) = (Network::read(&source)?, parse(source.name(), source.text())?);
    Editor { document: &mut document, network: &network }.apply(change)?;
    let text = printed(&document, source.text());
    // The lines of a text that is thrown away would only mislead.
    let unplaced = |Problem { cause, hint, .. }| Problem::new(cause).hint(hint);
    Network::read(&Source::new("", &text))
        .map_err(|problems| Problems(problems.0.into_iter().map(unplaced).collect()))?;
    if let Some(path) = own {
        return Ok(project.change(vec![(path, text)])?);
    }

    let numbered = (2..).map(|number| format!("networks/{name}-{number}.toml"));
    let mut paths = [format!("networks/{name}.toml")].into_iter().chain(numbered);
    let path = paths.find(|path| project.check(path).is_err() || project.text(path).is_none()).unwrap_or_default();
    let before =
        project.text(&project.scene_file).ok_or_else(|| Problem::new("there is no scene to use the network"))?;
    let mut scene = parse(&project.scene_file, &before)?;
    let networks = scene.entry("networks").or_insert(Item::Value(InlineTable::new().into())).as_table_like_mut();
    set(networks.ok_or_else(|| Problem::new("the scene's `networks` must be a table"))?, name, &path);
    Ok(project.change(vec![(path, text), (project.scene_file.clone(), printed(&scene, &before))])?)
}

fn table(network: &Network, id: NodeId) -> Option<Value> {
    let cells = Cells::of(network, id).ok()??;
    let row = |(row, values): (usize, &[_])| json!({ "labels": cells.labels(row), "cells": values.iter().map(text_of).collect::<Vec<_>>() });
    Some(json!({
        "given": cells.axes.iter().rev().skip(1).rev().map(|axis| &axis.node).collect::<Vec<_>>(),
        "columns": cells.axes.last().map_or(vec!["value".to_owned()], |axis| axis.states.clone()),
        "rows": cells.values.chunks(cells.width()).enumerate().map(row).collect::<Vec<_>>(),
    }))
}

/// What does not hold of one `expect` case, found by checking the network with that case alone.
fn failures(network: &Network, index: usize) -> Option<Vec<String>> {
    let mut document = parse("", &network.to_toml()).ok()?;
    for other in (0..items(&mut document, "expect").len()).rev().filter(|&other| other != index) {
        remove_item(&mut document, "expect", other).ok()?;
    }
    let checked = Network::read(&Source::new("", document.to_string())).and_then(|alone| alone.check_expectations());
    Some(checked.err().unwrap_or_default().0.into_iter().map(|problem| problem.cause).collect())
}

pub fn view(project: &Project, name: &str, case: &Case) -> Result<Value, Problems> {
    let source = source_of(project, name)?;
    let last_good = || project.scene.as_ref()?.networks().find(|known| known.0 == name).map(|known| known.1.clone());
    let network = &Network::read(&source).or_else(|problems| last_good().ok_or(problems))?;
    let mut case = case.clone();
    case.evidence.retain(|node, state| network.find(node).is_some_and(|id| network.node(id).state(state).is_ok()));
    case.parameters.retain(|name, _| network.parameter(name).is_ok());
    let answer = network.act_now(&case);
    let arranged = network.arranged(|id| [BOX[0], 3.0 * BOX[1] + BOX[2] * network.node(id).states().len() as f64]);
    // Beside nodes that the author has placed, a new one goes below them all.
    let placed = || network.nodes().iter().filter_map(|node| node.position());
    let mut below =
        placed().reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]).map(|[x, y]| [x - BOX[0] - BOX[1], y + 4.0 * BOX[1]]);
    let node = |id: NodeId| {
        let node = network.node(id);
        let next_below = || {
            below.as_mut().map(|at| {
                at[0] += BOX[0] + BOX[1];
                *at
            })
        };
        json!({
            "name": node.name(),
            "title": node.title(),
            "kind": section(node.kind()),
            "states": node.states(),
            "parents": node.parents().iter().map(|&parent| network.node(parent).name()).collect::<Vec<_>>(),
            "position": node.position().or_else(next_below).unwrap_or(arranged[id.0]),
            "bars": answer.as_ref().map_or(Vec::new(), |answer| network.state_bars(answer, id)),
            "table": table(network, id),
        })
    };
    let all_hold = network.check_expectations().is_ok();
    let expectation = |(index, expected): (usize, &passerby_belief::Expectation)| {
        let failures = if all_hold {
            Some(Vec::new())
        } else {
            (index < MOST_CASES_CHECKED).then(|| failures(network, index)).flatten()
        };
        json!({ "title": expected.title, "case": expected.case, "best": expected.best, "failures": failures })
    };
    Ok(json!({
        "title": network.title(),
        "file": path_of(project, name),
        "nodes": network.ids().map(node).collect::<Vec<_>>(),
        "parameters": network.parameters().iter().map(|it| json!({ "name": it.name, "default": it.default })).collect::<Vec<_>>(),
        "expectations": network.expectations().iter().enumerate().map(expectation).collect::<Vec<_>>(),
        "impossible": answer.as_ref().err().map(|problem| &problem.cause),
    }))
}
