//! Writing results, and what can stop a command.

use std::io::{self, Write};
use std::path::Path;

use passerby_belief::{Format, Network};
use passerby_source::{Problem, Problems, csv_cell};

pub(crate) enum Failure {
    Input(Problems),
    Output(io::Error),
}

impl Failure {
    /// A reader that has seen enough and closes the pipe is no failure.
    pub(crate) fn report(self) -> Result<(), Problems> {
        match self {
            Self::Input(problems) => Err(problems),
            Self::Output(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
            Self::Output(error) => Err(Problem::new(format!("the results cannot be written: {error}")).into()),
        }
    }
}

impl From<Problem> for Failure {
    fn from(problem: Problem) -> Self {
        Self::Input(problem.into())
    }
}

impl From<Problems> for Failure {
    fn from(problems: Problems) -> Self {
        Self::Input(problems)
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Output(error)
    }
}

/// Says something on standard error, if that is open.
pub(crate) fn remark(text: &str) {
    let _ = writeln!(io::stderr(), "{text}");
}

/// Prints rows as CSV, or in aligned columns.
pub(crate) fn write_rows(rows: &[Vec<String>], as_csv: bool, out: &mut dyn Write) -> io::Result<()> {
    let width = |column: usize| rows.iter().filter_map(|row| row.get(column)).map(|cell| cell.chars().count()).max();
    let widths: Vec<usize> = (0..).map_while(width).map(|width| width.min(200)).collect();
    let mut out = io::BufWriter::new(out);
    for row in rows {
        let cells = row
            .iter()
            .zip(&widths)
            .map(|(cell, &width)| if as_csv { csv_cell(cell) } else { format!("{cell:width$}") });
        writeln!(out, "{}", cells.collect::<Vec<_>>().join(if as_csv { "," } else { "  " }).trim_end())?;
    }
    out.flush()
}

pub(crate) fn ending(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

pub(crate) fn format_of(path: &Path) -> Result<Format, Problem> {
    Format::from_ending(&ending(path)).map_err(|problem| Problem { file: path.display().to_string(), ..problem })
}

pub(crate) fn save(path: &Path, text: &str) -> Result<(), Problem> {
    std::fs::write(path, text).map_err(|error| Problem::in_file(path.display(), format!("cannot be written: {error}")))
}

/// Writes the format that the ending names, and returns a remark for each thing that it leaves out.
pub fn write_network(path: &Path, network: &Network) -> Result<Vec<String>, Problem> {
    let format = format_of(path)?;
    save(path, &network.write(format)?)?;
    Ok(network.lost_in(format).iter().map(|what| format!("{}: this format has no {what}", path.display())).collect())
}

pub(crate) fn save_network(path: &Path, network: &Network) -> Result<(), Problem> {
    write_network(path, network).map(|remarks| remarks.iter().for_each(|text| remark(text)))
}
