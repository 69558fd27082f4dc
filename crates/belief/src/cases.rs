//! Many cases of hard evidence, as a spreadsheet holds them.

use std::ops::Range;

use passerby_source::{Problem, Problems, Row, Source, Table, is_same_name};

use crate::{Batch, Kind, LANES, Network, Node, NodeId, Program, Real};

/// Columns whose heading starts so are passed over.
const EXPECTED: &str = "expect:";
/// Reading stops after this many problems.
const MOST_PROBLEMS: usize = 100;
const UNOBSERVED: u16 = u16::MAX;

/// A row for each case and a column for each node that may be observed.
#[derive(Clone, Debug)]
pub struct Cases {
    columns: Vec<NodeId>,
    cells: Vec<u16>,
    rows: usize,
    source: Option<Source>,
}

impl Cases {
    /// No cases yet.
    pub fn new(columns: &[NodeId]) -> Self {
        Self { columns: columns.to_vec(), cells: Vec::new(), rows: 0, source: None }
    }

    /// Adds a case: for each column, the index of the state observed.
    ///
    /// # Panics
    ///
    /// If the length is not that of the columns.
    pub fn push(&mut self, states: &[Option<usize>]) {
        assert_eq!(states.len(), self.columns.len(), "a case has one entry for each column");
        self.cells
            .extend(states.iter().map(|state| state.map_or(UNOBSERVED, |state| state.min(crate::MAX_STATES) as u16)));
        self.rows += 1;
    }

    /// Reads CSV with the names of nodes as headings and of states in the cells. An empty cell is unobserved.
    pub fn read(source: &Source, network: &Network) -> Result<Self, Problems> {
        let table = Self::table(source, network)?;
        let locate = |row, problem: Problem| table.problem(row, problem.cause).hint(problem.hint);
        let mut places = Vec::new();
        let mut cases = Self { source: Some(source.clone()), ..Self::new(&[]) };
        for (place, heading) in table.header().cells().enumerate() {
            if network.find(heading).is_none()
                && (heading.is_empty() || heading.starts_with('#') || is_expectation(heading))
            {
                continue;
            }
            let id = column(network, heading)
                .map_or_else(|| network.require(heading), Ok)
                .map_err(|problem| locate(table.header(), problem))?;
            if network.node(id).kind() == Kind::Utility {
                return Err(table
                    .problem(table.header(), format!("`{heading}` is a utility, and cannot be observed"))
                    .into());
            }
            if cases.columns.contains(&id) {
                return Err(table.problem(table.header(), format!("there are two columns `{heading}`")).into());
            }
            places.push(place);
            cases.columns.push(id);
        }
        let mut problems = Problems::default();
        for row in rows(&table) {
            if problems.0.len() >= MOST_PROBLEMS {
                break;
            }
            let Some(row) = problems.keep(row) else { continue };
            for (&place, &id) in places.iter().zip(&cases.columns) {
                let state = state(network.node(id), row.cell(place));
                cases.cells.extend(
                    problems.keep(state.map_err(|problem| table.problem(&row, problem.cause).hint(problem.hint))),
                );
            }
            cases.rows += 1;
        }
        problems.or(cases)
    }

    fn table(source: &Source, network: &Network) -> Result<Table, Problem> {
        Table::read(source, |heading| column(network, heading).is_some() || is_expectation(heading))
    }

    pub fn columns(&self) -> &[NodeId] {
        &self.columns
    }

    pub fn len(&self) -> usize {
        self.rows
    }

    pub fn is_empty(&self) -> bool {
        self.rows == 0
    }

    /// The state in each column of one case.
    pub fn row(&self, row: usize) -> impl Iterator<Item = Option<usize>> {
        self.cells(row).iter().map(|&state| (state != UNOBSERVED).then_some(usize::from(state)))
    }

    pub(crate) fn cells(&self, row: usize) -> &[u16] {
        &self.cells[row * self.columns.len()..][..self.columns.len()]
    }

    /// The observed nodes of one case, with their states.
    pub fn findings(&self, row: usize) -> impl Iterator<Item = (NodeId, usize)> {
        self.columns.iter().zip(self.row(row)).filter_map(|(&id, state)| Some((id, state?)))
    }

    /// Puts up to [`LANES`] cases in the first lanes of a batch whose first inputs are the likelihoods of the columns.
    pub fn fill<T: Real>(&self, batch: &mut Batch<T>, program: &Program, rows: Range<usize>) {
        // With states as numbers of the batch's own type, the comparisons are done in vectors.
        let [unobserved, zero, one] = [f64::from(UNOBSERVED), 0.0, 1.0].map(T::from_f64);
        let mut states = [unobserved; LANES];
        let width = self.columns.len();
        let cells = &self.cells[rows.start * width..rows.end * width];
        for column in 0..width {
            for (state, row) in states[..rows.len()].iter_mut().zip(cells.chunks_exact(width)) {
                *state = T::from_f64(f64::from(row[column]));
            }
            for (at, slot) in program.input(column).enumerate() {
                let at = T::from_f64(at as f64);
                for (weight, &state) in batch.input_mut(slot).iter_mut().zip(&states) {
                    *weight = if (state == at) | (state == unobserved) { one } else { zero };
                }
            }
        }
    }

    /// A problem at the line of one case.
    pub(crate) fn problem(&self, network: &Network, row: usize, cause: String) -> Problem {
        let table = self.source.as_ref().and_then(|source| Self::table(source, network).ok());
        let located = table.and_then(|table| Some(table.problem(&rows(&table).nth(row)?.ok()?, &cause)));
        located.unwrap_or_else(|| Problem::new(format!("case {}: {cause}", row + 1)))
    }
}

/// A row of empty cells is a case with nothing observed, but a line of spaces is no row.
fn rows(table: &Table) -> impl Iterator<Item = Result<Row, Problem>> {
    let is_wide = table.header().cells().count() > 1;
    table.all_rows().filter(move |row| !(is_wide && row.as_ref().is_ok_and(|row| row.cells().eq([""]))))
}

/// The only name that differs from `word` at most in capitals. A spreadsheet turns `true` into `TRUE`.
fn only_alike<'a>(names: impl Iterator<Item = &'a str>, word: &str) -> Option<usize> {
    let mut alike = names.enumerate().filter(|(_, name)| is_same_name(name, word));
    alike.next().filter(|_| alike.next().is_none()).map(|(at, _)| at)
}

fn is_expectation(heading: &str) -> bool {
    heading.get(..EXPECTED.len()).is_some_and(|start| start.eq_ignore_ascii_case(EXPECTED))
}

fn column(network: &Network, heading: &str) -> Option<NodeId> {
    network.find(heading).or_else(|| only_alike(network.nodes().iter().map(Node::name), heading).map(NodeId))
}

fn state(node: &Node, cell: &str) -> Result<u16, Problem> {
    if cell.is_empty() {
        return Ok(UNOBSERVED);
    }
    let states = || node.states().iter().map(String::as_str);
    let found = states().position(|state| state == cell).or_else(|| only_alike(states(), cell));
    found.map_or_else(|| node.state(cell), Ok).map(|state| state as u16)
}
