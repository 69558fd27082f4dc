//! Cases to learn from: a row for each reading whose truth is known, in a file for each network.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use passerby_belief::Kind;
use passerby_sim::World;
use passerby_source::{Problem, csv_cell};

use crate::folder::Draft;

pub const FOLDER: &str = "cases";

struct Sheet {
    draft: Draft,
    file: BufWriter<File>,
    /// The network's chance nodes.
    columns: Vec<String>,
}

/// Adds to the files that a run has so far, and leaves them as they were unless it is finished.
pub struct Cases {
    folder: PathBuf,
    sheets: BTreeMap<String, Sheet>,
}

impl Sheet {
    fn open(folder: &Path, name: &str, world: &World) -> Result<Self, Problem> {
        std::fs::create_dir_all(folder)
            .map_err(|error| Problem::in_file(folder.display(), format!("cannot be made: {error}")))?;
        let path = folder
            .join(format!("{}.csv", name.replace(|letter: char| !letter.is_alphanumeric() && letter != '-', "_")));
        let networks = world.scene().networks().filter(|(known, _)| *known == name);
        let nodes = networks.flat_map(|(_, network)| network.nodes()).filter(|node| node.kind() == Kind::Chance);
        let (earlier, (draft, file)) = (File::open(&path), Draft::create(path)?);
        let mut sheet =
            Self { draft, file: BufWriter::new(file), columns: nodes.map(|node| node.name().to_owned()).collect() };
        let started = match earlier {
            Ok(mut earlier) => std::io::copy(&mut earlier, &mut sheet.file).map(|_| ()),
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => {
                write_row(&mut sheet.file, sheet.columns.iter().map(String::as_str))
            }
            Err(error) => Err(error),
        };
        started.map_err(|error| sheet.draft.unwritable(error))?;
        Ok(sheet)
    }
}

fn write_row<'a>(file: &mut impl Write, cells: impl Iterator<Item = &'a str>) -> std::io::Result<()> {
    writeln!(file, "{}", cells.map(csv_cell).collect::<Vec<_>>().join(","))
}

impl Cases {
    pub fn new(run: &Path) -> Self {
        Self { folder: run.join(FOLDER), sheets: BTreeMap::new() }
    }

    /// Takes in the last step.
    pub fn observe(&mut self, world: &World) -> Result<(), Problem> {
        for entry in world.journal().decisions.iter().filter(|entry| entry.is_judged()) {
            let words = world.decision(entry);
            let sheet = match self.sheets.entry(words.network.to_owned()) {
                std::collections::btree_map::Entry::Occupied(sheet) => sheet.into_mut(),
                std::collections::btree_map::Entry::Vacant(room) => {
                    room.insert(Sheet::open(&self.folder, words.network, world)?)
                }
            };
            let cell = |node: &String| {
                words
                    .truth
                    .filter(|_| node == words.node)
                    .or(words.inputs.evidence.get(node).map(String::as_str))
                    .unwrap_or("")
            };
            write_row(&mut sheet.file, sheet.columns.iter().map(cell))
                .map_err(|error| sheet.draft.unwritable(error))?;
        }
        Ok(())
    }

    /// The files, complete but not yet in place.
    pub fn finish(self) -> Result<Vec<Draft>, Problem> {
        let flushed =
            |Sheet { draft, mut file, .. }| file.flush().map_err(|error| draft.unwritable(error)).map(|()| draft);
        self.sheets.into_values().map(flushed).collect()
    }
}
