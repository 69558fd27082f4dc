//! Reading chosen columns and rows of a table that may be damaged.

use std::fmt::Display;
use std::fs::File;
use std::ops::RangeInclusive;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};

use parquet::column::reader::get_typed_column_reader;
use parquet::data_type::{BoolType, ByteArrayType, DataType, DoubleType, FloatType, Int32Type};
use parquet::errors::ParquetError;
use parquet::file::metadata::{ColumnChunkMetaData, ParquetMetaData};
use parquet::file::reader::{FileReader, RowGroupReader, SerializedFileReader};
use parquet::file::statistics::Statistics;
use passerby_source::Problem;

use super::{Layout, Words, checksum};
use crate::folder::{damaged, unreadable};

pub struct TableReader {
    path: PathBuf,
    pub(super) file: File,
    pub(super) checksums: Vec<u64>,
    reader: SerializedFileReader<File>,
}

/// One row group. Every column read from it has one value for each row asked for.
#[derive(Clone, Copy)]
pub struct Group<'a> {
    table: &'a TableReader,
    index: usize,
}

#[derive(Clone, Copy, Debug)]
pub enum Rows<'a> {
    All,
    /// Positions in the row group, rising.
    Only(&'a [usize]),
}

/// The `parquet` crate panics on some malformed input, and checksums do not cover a file's index.
fn guarded<T>(path: &Path, read: impl FnOnce() -> Result<T, ParquetError>) -> Result<T, Problem> {
    match catch_unwind(AssertUnwindSafe(read)) {
        Ok(result) => result.map_err(|error| damaged(path, error)),
        Err(_) => Err(damaged(path, "it cannot be decoded")),
    }
}

fn lies_within(chunk: &ColumnChunkMetaData, file_bytes: u64) -> bool {
    let start = chunk.dictionary_page_offset().unwrap_or(chunk.data_page_offset());
    let size = chunk.compressed_size();
    start >= 0 && size >= 0 && start as u64 + size as u64 <= file_bytes
}

impl TableReader {
    pub fn open(dir: &Path, layout: &Layout) -> Result<Self, Problem> {
        let path = dir.join(layout.file);
        let file = File::open(&path).map_err(|error| unreadable(&path, &error))?;
        let (reader, schema, file_bytes) = guarded(&path, || {
            Ok((SerializedFileReader::new(file.try_clone()?)?, layout.schema()?, file.metadata()?.len()))
        })?;
        if reader.metadata().file_metadata().schema() != &*schema {
            return Err(damaged(&path, "it does not have the columns that Passerby writes"));
        }
        let sound = reader.metadata().row_groups().iter().all(|group| {
            let whole = |chunk: &ColumnChunkMetaData| chunk.num_values() == group.num_rows();
            (1..=layout.rows_per_group as i64).contains(&group.num_rows())
                && group.columns().iter().all(|chunk| whole(chunk) && lies_within(chunk, file_bytes))
        });
        let chunks = reader.num_row_groups() * layout.columns.len();
        match checksum::from_metadata(reader.metadata().file_metadata()) {
            Some(checksums) if sound && checksums.len() == chunks => Ok(Self { path, file, checksums, reader }),
            _ => Err(damaged(&path, "its index does not fit its contents")),
        }
    }

    pub(super) fn metadata(&self) -> &ParquetMetaData {
        self.reader.metadata()
    }

    pub fn groups(&self) -> impl DoubleEndedIterator<Item = Group<'_>> {
        (0..self.reader.num_row_groups()).map(|index| Group { table: self, index })
    }

    /// `wanted` has a slot, or none, for each person. Visits each row group with rows of those who have one, giving
    /// the rows and each row's slot.
    pub fn for_rows_of(
        &self,
        person_column: impl Into<usize> + Copy,
        wanted: &[Option<usize>],
        mut visit: impl FnMut(Group<'_>, &[usize], &[usize]) -> Result<(), Problem>,
    ) -> Result<(), Problem> {
        for group in self.groups() {
            let people = group.people(person_column, Rows::All, wanted.len())?.into_iter().enumerate();
            let (rows, slots): (Vec<_>, Vec<_>) =
                people.filter_map(|(row, person)| Some((row, wanted[person as usize]?))).unzip();
            if !rows.is_empty() {
                visit(group, &rows, &slots)?;
            }
        }
        Ok(())
    }
}

impl Group<'_> {
    pub fn rows(self) -> usize {
        self.table.metadata().row_group(self.index).num_rows() as usize
    }

    pub fn damaged(self, cause: impl Display) -> Problem {
        damaged(&self.table.path, cause)
    }

    /// The least and greatest value of a [`Time`](super::Kind::Time) column, without reading it.
    pub fn span(self, column: impl Into<usize>) -> Result<RangeInclusive<f64>, Problem> {
        if let Some(Statistics::Double(times)) =
            self.table.metadata().row_group(self.index).column(column.into()).statistics()
            && let (Some(&least), Some(&greatest)) = (times.min_opt(), times.max_opt())
        {
            return Ok(least..=greatest);
        }
        Err(self.damaged("a row group does not say which times it covers"))
    }

    /// The row group's reader, once `column` is known to be as it was written.
    fn verified(&self, column: usize) -> Result<Box<dyn RowGroupReader + '_>, ParquetError> {
        let group = self.table.reader.get_row_group(self.index)?;
        let chunk = group.metadata().column(column);
        if checksum::of(&self.table.file, chunk)? != self.table.checksums[self.index * group.num_columns() + column] {
            return Err(ParquetError::General(format!("the column {} fails its checksum", chunk.column_path())));
        }
        Ok(group)
    }

    /// The values that are present and, for each row of an optional column, 1 if it has one.
    fn read<T: DataType>(self, column: usize, rows: Rows<'_>) -> Result<(Vec<T::T>, Vec<i16>), Problem> {
        guarded(&self.table.path, || {
            let mut reader = get_typed_column_reader::<T>(self.verified(column)?.get_column_reader(column)?);
            let (mut values, mut present) = (Vec::new(), Vec::new());
            let mut next = 0;
            let mut read_run = |start: usize, count: usize| {
                let skipped = reader.skip_records(start - next)?;
                let (read, ..) = reader.read_records(count, Some(&mut present), None, &mut values)?;
                next += skipped + read;
                if next == start + count { Ok(()) } else { Err(ParquetError::EOF("a column ends early".into())) }
            };
            match rows {
                Rows::All => read_run(0, self.rows())?,
                Rows::Only(rows) => {
                    rows.chunk_by(|a, b| a + 1 == *b).try_for_each(|run| read_run(run[0], run.len()))?
                }
            }
            Ok((values, present))
        })
    }

    pub fn doubles(self, column: impl Into<usize>, rows: Rows<'_>) -> Result<Vec<f64>, Problem> {
        Ok(self.read::<DoubleType>(column.into(), rows)?.0)
    }

    pub fn optional_doubles(self, column: impl Into<usize>, rows: Rows<'_>) -> Result<Vec<Option<f64>>, Problem> {
        let (values, present) = self.read::<DoubleType>(column.into(), rows)?;
        let mut values = values.into_iter();
        Ok(present.into_iter().map(|present| if present == 1 { values.next() } else { None }).collect())
    }

    pub fn floats(self, column: impl Into<usize>, rows: Rows<'_>) -> Result<Vec<f32>, Problem> {
        Ok(self.read::<FloatType>(column.into(), rows)?.0)
    }

    pub fn flags(self, column: impl Into<usize>, rows: Rows<'_>) -> Result<Vec<bool>, Problem> {
        Ok(self.read::<BoolType>(column.into(), rows)?.0)
    }

    /// Positions in a list of `people`, checked against its length.
    pub fn people(self, column: impl Into<usize>, rows: Rows<'_>, people: usize) -> Result<Vec<u32>, Problem> {
        let indexes = self.read::<Int32Type>(column.into(), rows)?.0;
        let indexes: Vec<u32> = indexes.into_iter().map(i32::cast_unsigned).collect();
        match indexes.iter().copied().max() {
            Some(last) if last as usize >= people => Err(self.damaged("it names someone who is not in setting.json")),
            _ => Ok(indexes),
        }
    }

    pub fn texts(self, column: impl Into<usize>, rows: Rows<'_>) -> Result<Vec<String>, Problem> {
        let texts = self.read::<ByteArrayType>(column.into(), rows)?.0;
        texts.iter().map(|text| text.as_utf8().map(str::to_owned).map_err(|error| self.damaged(error))).collect()
    }

    pub fn words(self, column: impl Into<usize>, rows: Rows<'_>) -> Result<Words, Problem> {
        let column = column.into();
        let mut words =
            guarded(&self.table.path, || Words::decode(self.verified(column)?.get_column_page_reader(column)?))?;
        if words.ids.len() != self.rows() {
            return Err(self.damaged("a column has the wrong number of rows"));
        }
        if let Rows::Only(rows) = rows {
            words.ids = rows.iter().map(|&row| words.ids[row]).collect();
        }
        Ok(words)
    }
}
