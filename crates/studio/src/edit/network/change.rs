//! Changes to a network's file. Each touches as few of its lines as it can.

use passerby_belief::{Case, Kind, Network, NodeId};
use passerby_source::{Problem, Source};
use serde::Deserialize;
use toml_edit::{Array, DocumentMut, InlineTable, Item, Table, TableLike, Value};

use super::table::{Axis, Cells, cell_of, row_key, section};
use crate::edit::{items, number, push_item, remove_item, rename_keys, set};

#[derive(Deserialize)]
#[serde(tag = "do", rename_all = "snake_case", deny_unknown_fields)]
pub enum Change {
    /// `kind` is `chance`, `decision` or `utility`.
    Add {
        name: String,
        kind: String,
        states: Vec<String>,
    },
    Remove {
        node: String,
    },
    Rename {
        node: String,
        name: String,
    },
    Title {
        node: String,
        title: String,
    },
    States {
        node: String,
        states: Vec<String>,
    },
    /// The entries that there are hold for every state of the new parent.
    Link {
        from: String,
        to: String,
    },
    /// The entries for the parent's first state stay.
    Unlink {
        from: String,
        to: String,
    },
    Cell {
        node: String,
        row: usize,
        column: usize,
        text: String,
    },
    Place {
        positions: Vec<(String, [f64; 2])>,
    },
    Parameter {
        name: String,
        default: f64,
    },
    /// Expects what the network now answers: every decision's best option, and the beliefs in `node`.
    Expect {
        title: String,
        case: Box<Case>,
        node: Option<String>,
    },
    Unexpect {
        index: usize,
    },
}

/// A file, and the network that it was before the change.
pub struct Editor<'a> {
    pub document: &'a mut DocumentMut,
    pub network: &'a Network,
}

fn list(words: &[String]) -> Array {
    words.iter().collect()
}

fn subtable<'a>(document: &'a mut DocumentMut, key: &str, implicit: bool) -> Result<&'a mut dyn TableLike, Problem> {
    let mut new = Table::new();
    new.set_implicit(implicit);
    let table = document.entry(key).or_insert(Item::Table(new)).as_table_like_mut();
    table.ok_or_else(|| Problem::new(format!("`{key}` must be a table")))
}

impl Editor<'_> {
    fn keys(&mut self, id: NodeId) -> Result<&mut dyn TableLike, Problem> {
        let node = self.network.node(id);
        let keys = subtable(self.document, section(node.kind()), true)?.get_mut(node.name());
        keys.and_then(Item::as_table_like_mut)
            .ok_or_else(|| Problem::new(format!("`{}` is not in the file", node.name())))
    }

    fn children(&self, id: NodeId) -> Vec<NodeId> {
        self.network.ids().filter(|&child| self.network.node(child).parents().contains(&id)).collect()
    }

    fn set_parents(&mut self, id: NodeId, parents: &[String]) -> Result<(), Problem> {
        let keys = self.keys(id)?;
        if parents.is_empty() {
            _ = keys.remove("given")
        } else {
            set(keys, "given", list(parents))
        }
        Ok(())
    }

    fn parents(&self, id: NodeId) -> Vec<String> {
        self.network.node(id).parents().iter().map(|&parent| self.network.node(parent).name().to_owned()).collect()
    }

    pub fn apply(&mut self, change: &Change) -> Result<(), Problem> {
        let network = self.network;
        match change {
            Change::Add { name, kind, states } => self.add(name, kind, states)?,
            Change::Remove { node } => {
                let id = network.require(node)?;
                self.children(id).into_iter().try_for_each(|child| self.unlink(id, child))?;
                subtable(self.document, section(network.node(id).kind()), true)?.remove(node);
            }
            Change::Rename { node, name } => self.rename(network.require(node)?, name)?,
            Change::Title { node, title } if title.is_empty() => _ = self.keys(network.require(node)?)?.remove("title"),
            Change::Title { node, title } => set(self.keys(network.require(node)?)?, "title", title),
            Change::States { node, states } => self.restate(network.require(node)?, states)?,
            Change::Link { from, to } => self.link(network.require(from)?, network.require(to)?)?,
            Change::Unlink { from, to } => self.unlink(network.require(from)?, network.require(to)?)?,
            Change::Cell { node, row, column, text } => self.set_cell(network.require(node)?, *row, *column, text)?,
            Change::Place { positions } => {
                for (node, at) in positions {
                    let at: Array = at.iter().map(|pixels| number(pixels.round())).collect();
                    set(self.keys(network.require(node)?)?, "position", at);
                }
            }
            Change::Parameter { name, default } => {
                set(subtable(self.document, "parameters", false)?, name, number(*default))
            }
            Change::Expect { title, case, node } => self.expect(title, case, node.as_deref())?,
            Change::Unexpect { index } => remove_item(self.document, "expect", *index)?,
        }
        Ok(())
    }

    fn check_free(&self, name: &str) -> Result<(), Problem> {
        match self.network.find(name) {
            _ if name.trim().is_empty() => Err(Problem::new("a node needs a name")),
            Some(_) => Err(Problem::new(format!("there is already a node called `{name}`"))),
            None => Ok(()),
        }
    }

    fn add(&mut self, name: &str, kind: &str, states: &[String]) -> Result<(), Problem> {
        self.check_free(name)?;
        let even: Array = states.iter().map(|_| number((1e6 / states.len() as f64).round() / 1e6)).collect();
        let keys = match kind {
            "chance" => vec![("states", list(states)), ("prior", even)],
            "decision" => vec![("options", list(states))],
            "utility" => vec![("values", [0].into_iter().collect())],
            _ => return Err(Problem::new(format!("`{kind}` is no kind of node"))),
        };
        subtable(self.document, kind, true)?.insert(name, Item::Table(keys.into_iter().collect()));
        Ok(())
    }

    fn rename(&mut self, id: NodeId, name: &str) -> Result<(), Problem> {
        self.check_free(name)?;
        let (network, old) = (self.network, self.network.node(id).name());
        let renamed = |known: &str| if known == old { name } else { known }.to_owned();
        for child in self.children(id) {
            self.set_parents(child, &self.parents(child).iter().map(|it| renamed(it)).collect::<Vec<_>>())?;
            for shorthand in ["weights", "noisy_or", "noisy_max"] {
                let cause = |key: &str| {
                    key.split_once('=').map_or(key.into(), |(node, state)| format!("{}={state}", renamed(node)))
                };
                self.keys(child)?
                    .get_mut(shorthand)
                    .and_then(Item::as_table_like_mut)
                    .into_iter()
                    .for_each(|it| rename_keys(it, cause));
            }
        }
        for carry in network.carried().iter().filter(|carry| carry.from == id) {
            set(self.keys(carry.to)?, "previous", name);
        }
        for (key, part) in items(self.document, "expect").into_iter().flat_map(|case| case.iter_mut()) {
            part.as_table_like_mut()
                .filter(|_| key.get() != "parameters")
                .into_iter()
                .for_each(|it| rename_keys(it, renamed));
        }
        rename_keys(subtable(self.document, section(network.node(id).kind()), true)?, renamed);
        Ok(())
    }

    /// The new parent comes first, so each row needs only a `*` before its key.
    fn link(&mut self, from: NodeId, to: NodeId) -> Result<(), Problem> {
        let (parent, mut parents) = (self.network.node(from), self.parents(to));
        if parent.kind() == Kind::Utility || self.network.node(to).parents().contains(&from) {
            return Err(Problem::new(format!("no new arc can lead there from `{}`", parent.name())));
        }
        parents.insert(0, parent.name().to_owned());
        self.set_parents(to, &parents)?;
        let (cells, keys) = (Cells::of(self.network, to), self.keys(to)?);
        if let Some(rows) = keys.get_mut("table").and_then(Item::as_table_like_mut).filter(|_| parents.len() > 1) {
            rename_keys(rows, |key| if key.trim() == "*" { key.to_owned() } else { format!("*, {key}") });
        } else if ["prior", "values", "table"].iter().any(|key| keys.contains_key(key))
            && let Some(mut cells) = cells?
        {
            cells.axes.insert(0, Axis { node: parent.name().to_owned(), states: vec![String::new()] });
            cells.restate(0, parent.states().to_vec(), &vec![Some(0); parent.states().len()]);
            cells.write(keys);
        }
        Ok(())
    }

    fn unlink(&mut self, from: NodeId, to: NodeId) -> Result<(), Problem> {
        let axis = self.network.node(to).parents().iter().position(|&parent| parent == from);
        let (axis, mut parents) = (axis.ok_or_else(|| Problem::new("there is no such arc"))?, self.parents(to));
        parents.remove(axis);
        self.set_parents(to, &parents)?;
        if let Some(mut cells) = Cells::of(self.network, to)? {
            cells.restate(axis, vec![String::new()], &[Some(0)]);
            cells.axes.remove(axis);
            cells.write(self.keys(to)?);
        }
        Ok(())
    }

    /// A state keeps its entries if it keeps its name, or if it takes the place of one that goes.
    fn restate(&mut self, id: NodeId, states: &[String]) -> Result<(), Problem> {
        let (node, old) = (self.network.node(id), self.network.node(id).states());
        if states.is_empty() || states.len() > passerby_belief::MAX_STATES || node.kind() == Kind::Utility {
            return Err(Problem::new(format!("`{}` cannot have those states", node.name())));
        }
        let source = |(at, state): (usize, &String)| {
            old.iter()
                .position(|known| known == state)
                .or(old.get(at).filter(|gone| !states.contains(gone)).map(|_| at))
        };
        let sources: Vec<Option<usize>> = states.iter().enumerate().map(source).collect();
        let copied: Vec<Option<usize>> = sources.iter().map(|source| source.or(Some(0))).collect();
        set(self.keys(id)?, if node.kind() == Kind::Chance { "states" } else { "options" }, list(states));
        for changed in self.children(id).into_iter().chain([id]) {
            let Some(mut cells) = Cells::of(self.network, changed)? else { continue };
            let axis = cells.axes.iter().position(|axis| axis.node == node.name()).unwrap_or_default();
            cells.restate(axis, states.to_vec(), if changed == id { &sources } else { &copied });
            if changed == id {
                cells.normalise();
            }
            cells.write(self.keys(changed)?);
        }
        Ok(())
    }

    fn set_cell(&mut self, id: NodeId, row: usize, column: usize, text: &str) -> Result<(), Problem> {
        let cells = Cells::of(self.network, id)?.filter(|it| column < it.width() && row < it.values.len() / it.width());
        let mut cells = cells.ok_or_else(|| Problem::new("there is no such entry"))?;
        let at = row * cells.width() + column;
        match text.trim().parse::<f64>() {
            _ if cells.kind == Kind::Utility => cells.values[at] = cell_of(text),
            Ok(probability) if (0.0..=1.0).contains(&probability) => cells.set_probability(at, probability),
            _ => return Err(Problem::new(format!("a probability is a number from 0 to 1, not `{text}`"))),
        }
        let (key, keys) = (row_key(&cells.labels(row)), self.keys(id)?);
        let is_plain = cells.axes.len() > 1 && !keys.contains_key("weight");
        let Some(rows) = keys.get_mut("table").and_then(Item::as_table_like_mut).filter(|_| is_plain) else {
            cells.write(keys);
            return Ok(());
        };
        // A new row goes last, where it overrides those with stars. An old one moves there if a later row overrides it.
        set(rows, &key, cells.row(row));
        let name = self.network.node(id).name();
        let read = Network::read(&Source::new("", self.document.to_string())).ok();
        let written = read.and_then(|network| Cells::of(&network, network.find(name)?).ok()?);
        if written.is_some_and(|written| written.row(row).to_string() != cells.row(row).to_string())
            && let Some(rows) = self.keys(id)?.get_mut("table").and_then(Item::as_table_like_mut)
            && let Some((key, item)) = rows.key(&key).cloned().zip(rows.remove(&key))
        {
            rows.entry_format(&key).or_insert(item);
        }
        Ok(())
    }

    fn expect(&mut self, title: &str, case: &Case, node: Option<&str>) -> Result<(), Problem> {
        let (network, answer) = (self.network, self.network.act_now(case)?);
        let open = network.of_kind(Kind::Decision).filter(|&id| answer.observed(id).is_none());
        let best = open.filter_map(|id| Some((network.node(id).name(), &network.node(id).states()[answer.best(id)?])));
        let believed = node.and_then(|name| {
            let id = network.find(name)?;
            let rounded = answer.belief(id)?.iter().map(|belief| number((belief * 1000.0).round() / 1000.0));
            Some((name, network.node(id).states().iter().zip(rounded).collect::<InlineTable>()))
        });
        let parts: [(&str, InlineTable); 4] = [
            ("evidence", case.evidence.iter().collect()),
            ("parameters", case.parameters.iter().map(|(name, &value)| (name, number(value))).collect()),
            ("best", best.collect()),
            ("belief", believed.into_iter().collect()),
        ];
        if parts[2].1.is_empty() && parts[3].1.is_empty() {
            return Err(Problem::new("there is no open decision to expect anything of").hint("select a chance node"));
        }
        let title = (!title.is_empty()).then(|| ("title", Value::from(title)));
        let parts = parts.into_iter().filter(|part| !part.1.is_empty()).map(|(key, part)| (key, part.into()));
        push_item(self.document, "expect", title.into_iter().chain(parts).collect());
        Ok(())
    }
}
