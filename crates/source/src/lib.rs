//! Authored files, and what is wrong with them.
//!
//! Every reader in Passerby takes a [`Source`] and fails with [`Problems`], so that all errors look the same: file,
//! line, cause and, where one is near, the name that was probably meant.

mod problem;
mod saving;
mod source;
mod spanned;
mod table;
mod toml_file;

pub use problem::{Problem, Problems, brief, is_same_name, nearest};
pub use saving::replace_file;
pub use source::{MAX_FILE_BYTES, Source, Span};
pub use spanned::{AnyValue, Spanned, schema_of};
pub use table::{Row, Table, csv_cell, spreadsheet_safe};
