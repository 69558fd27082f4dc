//! A CSV file whose columns go by name, as those of people, ties and schedules do.

use passerby_source::{Problem, Problems, Row, Source, Table};

use crate::library::within;

/// Reading stops after this many problems.
const MOST_PROBLEMS: usize = 1000;

pub(super) struct Sheet {
    table: Table,
    pub columns: Vec<String>,
    /// Those that do not keep the rows from being checked.
    header_problems: Problems,
}

/// One row of a [`Sheet`].
pub(super) struct Cells<'a> {
    pub sheet: &'a Sheet,
    row: &'a Row,
}

/// `Entry time` is `entry_time`.
fn column_name(heading: &str) -> String {
    heading.to_lowercase().replace([' ', '-'], "_")
}

impl Sheet {
    /// The first `required` of the `known` columns must be there. Those whose heading starts with `#` are passed over.
    pub fn read(source: &Source, known: &[&str], required: usize) -> Result<Self, Problems> {
        let table = Table::read(source, |heading| known.contains(&column_name(heading).as_str()))?;
        let columns: Vec<String> = table.header().cells().map(column_name).collect();
        let mut problems = Problems::default();
        let in_header = |cause: String| table.problem(table.header(), cause);
        for (index, name) in columns.iter().enumerate().filter(|(_, name)| !name.is_empty() && !name.starts_with('#')) {
            if !known.contains(&name.as_str()) {
                let problem = in_header(format!("unknown column `{}`", table.header().cell(index)));
                problems.push(
                    problem.hint("a column of remarks needs a heading that starts with `#`").suggest(name, known),
                );
            } else if columns[..index].contains(name) {
                problems.push(in_header(format!("there are two columns called `{name}`")));
            }
        }
        let before = problems.0.len();
        for name in known[..required].iter().filter(|name| !columns.iter().any(|column| column == *name)) {
            problems.push(in_header(format!("the column `{name}` is missing")));
        }
        if problems.0.len() > before { Err(problems) } else { Ok(Self { table, columns, header_problems: problems }) }
    }

    /// What `read` makes of each row. Its problems are given the row's line, and follow those of the header.
    pub fn each_row<T>(&self, mut read: impl FnMut(&Cells) -> Result<T, Problems>) -> Result<Vec<T>, Problems> {
        let (mut all, mut problems) = (Vec::new(), self.header_problems.clone());
        for row in self.table.rows() {
            if problems.0.len() >= MOST_PROBLEMS {
                break;
            }
            let Some(row) = problems.keep(row) else { continue };
            match read(&Cells { sheet: self, row: &row }) {
                Ok(made) => all.push(made),
                Err(found) => problems.0.extend(
                    found.0.into_iter().map(|problem| self.table.problem(&row, problem.cause).hint(problem.hint)),
                ),
            }
        }
        problems.or(all)
    }
}

impl Cells<'_> {
    fn position(&self, name: &str) -> Option<usize> {
        self.sheet.columns.iter().position(|column| column == name)
    }

    /// One at this row, with no cause yet.
    pub fn problem(&self) -> Problem {
        self.sheet.table.problem(self.row, "")
    }

    pub fn stops_before(&self, name: &str) -> bool {
        self.position(name) >= Some(self.row.cells().count())
    }

    pub fn text(&self, name: &str) -> Option<&str> {
        self.position(name).map(|column| self.row.cell(column)).filter(|cell| !cell.is_empty())
    }

    pub fn required(&self, name: &str) -> Result<&str, Problem> {
        self.text(name).ok_or_else(|| Problem::new(format!("the `{name}` is empty")))
    }

    pub fn number(&self, name: &str, range: [f64; 2]) -> Result<Option<f64>, Problem> {
        let number = self.position(name).map_or(Ok(None), |column| self.sheet.table.number(self.row, column))?;
        number.map(|number| within(number, name, range)).transpose()
    }
}
