//! The web page that shows a run, as a replay or in the studio, and the data it is fed.
//!
//! The page holds no engine logic: it interpolates [`Track`]s and lays out sentences and bars that arrive computed.
//! `page/src/data.ts` mirrors the types here.

#[cfg(feature = "page")]
mod figures;
#[cfg(feature = "page")]
mod measures;
#[cfg(feature = "page")]
mod object;
#[cfg(feature = "page")]
mod page;
#[cfg(feature = "page")]
mod replay;
mod story;
mod track;

#[cfg(feature = "page")]
pub use figures::Likeness;
#[cfg(feature = "page")]
pub use measures::{DensityLayer, DensityMap, Mark, Measure, Plot};
#[cfg(feature = "page")]
pub use object::{Object, ObjectChange};
#[cfg(feature = "page")]
pub use page::studio_page;
#[cfg(feature = "page")]
pub use replay::{Happening, Level, Look, Person, Place, Replay, Scene, Speech, Stories};
pub use story::{Bar, Bars, Entry, EntryKind, Reasoning, Trait};
pub use track::{Sample, Tolerance, Track};
