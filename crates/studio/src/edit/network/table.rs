//! A node's table with every entry written out, and writing one back.

use passerby_belief::{Kind, Network, NodeId};
use passerby_source::Problem;
use toml_edit::{Array, DocumentMut, Item, Table, TableLike, Value};

use crate::edit::{number, set};

/// The keys that hold or scale a node's numbers.
pub const TABLE_KEYS: [&str; 7] = ["prior", "values", "table", "weights", "noisy_or", "noisy_max", "weight"];
const FORBIDDEN: &str = "forbidden";
/// A larger table is not shown, and not rewritten.
pub const MOST_CELLS: usize = 20_000;

#[derive(Clone)]
pub struct Axis {
    pub node: String,
    pub states: Vec<String>,
}

/// Rows run over all axes but the last. Those are the parents, and for a chance node then itself.
#[derive(Clone)]
pub struct Cells {
    pub kind: Kind,
    pub axes: Vec<Axis>,
    /// The last axis varies fastest.
    pub values: Vec<Value>,
}

pub fn section(kind: Kind) -> &'static str {
    match kind {
        Kind::Chance => "chance",
        Kind::Decision => "decision",
        Kind::Utility => "utility",
    }
}

/// A number, `forbidden`, or an expression.
pub fn cell_of(text: &str) -> Value {
    text.trim().parse().ok().filter(|value: &f64| value.is_finite()).map_or_else(|| text.trim().into(), number)
}

pub fn text_of(cell: &Value) -> String {
    cell.as_str().map_or_else(|| figure(cell).to_string(), str::to_owned)
}

fn figure(cell: &Value) -> f64 {
    cell.as_float().or(cell.as_integer().map(|whole| whole as f64)).unwrap_or(0.0)
}

/// Without the noise that normalising leaves in the last digits.
fn tidied(value: f64) -> Value {
    if value.is_finite() { number(format!("{value:.11e}").parse().unwrap_or(value)) } else { FORBIDDEN.into() }
}

pub fn row_key(states: &[&str]) -> String {
    let escaped = |state: &&str| state.replace('\\', "\\\\").replace(',', "\\,").replace('*', "\\*");
    states.iter().map(escaped).collect::<Vec<_>>().join(", ")
}

impl Cells {
    /// `None` for a decision.
    pub fn of(network: &Network, id: NodeId) -> Result<Option<Self>, Problem> {
        let node = network.node(id);
        if node.probabilities().len() + node.utilities().len() > MOST_CELLS {
            return Err(Problem::new(format!("the table of `{}` is too large for the studio", node.name())));
        }
        let entry = |entry: &passerby_belief::Linear| {
            let terms = entry.terms.iter().map(|&(at, factor)| format!("{factor} * {}", network.parameters()[at].name));
            let parts: Vec<String> =
                (entry.constant != 0.0).then(|| entry.constant.to_string()).into_iter().chain(terms).collect();
            if entry.terms.is_empty() { tidied(entry.constant) } else { parts.join(" + ").replace("+ -", "- ").into() }
        };
        let (own, values) = match node.kind() {
            Kind::Decision => return Ok(None),
            Kind::Chance => (Some(&id), node.probabilities().iter().copied().map(tidied).collect()),
            Kind::Utility => (None, node.utilities().iter().map(entry).collect()),
        };
        let axis = |&id: &NodeId| Axis {
            node: network.node(id).name().to_owned(),
            states: network.node(id).states().to_vec(),
        };
        Ok(Some(Self { kind: node.kind(), axes: node.parents().iter().chain(own).map(axis).collect(), values }))
    }

    pub fn width(&self) -> usize {
        self.axes.last().map_or(1, |axis| axis.states.len())
    }

    /// The states that a row is for.
    pub fn labels(&self, mut row: usize) -> Vec<&str> {
        let leading = self.axes.iter().rev().skip(1);
        let mut labels: Vec<&str> = leading
            .map(|axis| {
                let state = row % axis.states.len();
                row /= axis.states.len();
                axis.states[state].as_str()
            })
            .collect();
        labels.reverse();
        labels
    }

    /// Gives an axis other states, each with the entries of the old state that `sources` names, or else with 0.
    pub fn restate(&mut self, axis: usize, states: Vec<String>, sources: &[Option<usize>]) {
        let inner: usize = self.axes[axis + 1..].iter().map(|axis| axis.states.len()).product();
        let block = |old: &[Value]| -> Vec<Value> {
            let entries =
                |source: &Option<usize>| source.map_or(vec![0.into(); inner], |at| old[at * inner..][..inner].to_vec());
            sources.iter().flat_map(entries).collect()
        };
        self.values = self.values.chunks(inner * self.axes[axis].states.len()).flat_map(block).collect();
        self.axes[axis].states = states;
    }

    /// Makes each row add up to 1.
    pub fn normalise(&mut self) {
        let width = self.width();
        for row in self.values.chunks_mut(width) {
            let sum: f64 = row.iter().map(figure).sum();
            row.iter_mut()
                .for_each(|cell| *cell = tidied(if sum > 0.0 { figure(cell) / sum } else { 1.0 / width as f64 }));
        }
    }

    /// Sets one probability, and scales the others of its row to make up the rest.
    pub fn set_probability(&mut self, at: usize, probability: f64) {
        let (width, old) = (self.width(), figure(&self.values[at]));
        let row = &mut self.values[at - at % width..][..width];
        for (column, cell) in row.iter_mut().enumerate() {
            let share = if old < 1.0 { figure(cell) / (1.0 - old) } else { 1.0 / (width - 1) as f64 };
            *cell = tidied(if column == at % width {
                probability
            } else {
                (share * (1.0 - probability) * 1e6).round() / 1e6
            });
        }
    }

    pub fn row(&self, row: usize) -> Array {
        self.values[row * self.width()..][..self.width()].iter().cloned().collect()
    }

    /// In place of whatever held the node's numbers. Comments on the old rows go to the top of the new ones.
    pub fn write(&self, node: &mut dyn TableLike) {
        let single = if self.kind == Kind::Chance { "prior" } else { "values" };
        let key = if self.axes.len() > 1 { "table" } else { single };
        let mut comments = String::new();
        for old in TABLE_KEYS.into_iter().filter(|&old| old != key || key == "table") {
            let above =
                node.key(old).and_then(|key| key.leaf_decor().prefix()?.as_str()).unwrap_or_default().to_owned();
            comments += &node.remove(old).map_or(String::new(), |item| comments_in(&above, item));
        }
        if key == single {
            set(node, key, self.row(0));
        } else {
            let rows = (0..self.values.len() / self.width()).map(|row| (row_key(&self.labels(row)), self.row(row)));
            node.insert(key, Item::Table(rows.collect::<Table>()));
        }
        match node.get_mut(key).filter(|_| !comments.is_empty()) {
            Some(Item::Table(table)) => table.decor_mut().set_prefix(format!("\n{comments}")),
            Some(_) => node.key_mut(key).into_iter().for_each(|mut key| key.leaf_decor_mut().set_prefix(&comments)),
            None => {}
        }
    }
}

/// Each comment above and in an item, a line each.
fn comments_in(above: &str, item: Item) -> String {
    let mut alone = DocumentMut::new();
    alone.insert("item", item);
    let comment = |line: &str| {
        let outside_quotes = |&(at, _): &(usize, &str)| line[..at].matches('"').count().is_multiple_of(2);
        line.match_indices('#').find(outside_quotes).map(|(at, _)| format!("{}\n", &line[at..]))
    };
    format!("{above}\n{alone}").lines().filter_map(comment).collect()
}
