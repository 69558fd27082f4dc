//! Biovision's motion capture format.

mod read;
mod write;

pub(crate) use self::read::read;
pub use self::write::write;
