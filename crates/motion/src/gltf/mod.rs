//! glTF 2.0, and the VRM files that are built on it.

mod accessor;
mod container;
mod document;
mod meshes;
mod read;
mod schema;
mod vrm;
mod write;

pub(crate) use self::container::{is_gltf, pack};
pub(crate) use self::document::{Document, List};
pub(crate) use self::read::read;
pub(crate) use self::write::Shared;

/// Why a file is refused.
type Refusal = String;

/// The item that an index in the file names.
fn item<'a, T>(list: &'a [T], index: usize, what: &str) -> Result<&'a T, Refusal> {
    list.get(index).ok_or_else(|| format!("it refers to {what} {index}, and has only {}", list.len()))
}
