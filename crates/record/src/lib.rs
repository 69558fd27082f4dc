//! Run folders: running a scene into one, continuing it, measuring it, telling a person's story, building the replay
//! page, and exporting.
//!
//! A [`Recorder`] streams rows to Parquet files. Everything else here reads only the folder, so a run can be explained
//! long after, and far from, the scene that made it.

mod decimal;
mod export;
pub mod folder;
pub mod measure;
mod note;
mod readings;
mod recorder;
#[cfg(feature = "replay")]
mod replay;
mod rows;
mod run;
mod schema;
mod selection;
mod setting;
mod shown;
mod staging;
mod stored;
mod story;
mod table;
mod wardrobe;

pub use export::{Dressing, Exported, export, export_dressed};

pub use measure::Meter;
pub use note::{Note, NoteKind};
pub use passerby_viewer::{Bar, Bars, Entry, EntryKind, Reasoning, Trait};
pub use recorder::{Recorder, estimated_bytes};
#[cfg(feature = "replay")]
pub use replay::{write_replay, write_replay_within};
pub use rows::{Action, Decision, Grounds, Object, Pose};
#[cfg(feature = "replay")]
pub use run::directed::{run_directed, scene_of_run};
pub use run::live::{Diary, Happening, Poser, Tale, happenings};
#[cfg(feature = "replay")]
pub use run::logbook::Logbook;
pub use run::*;
pub use selection::Selection;
pub use setting::{LevelOutline, PersonInfo, PlaceOutline, Polygons, Setting};
pub use shown::Shown;
pub use story::{Moment, ROUTINE_BEHAVIOUR, Story, verdicts, weight_bars, why};
pub use wardrobe::{Casting, Wardrobe, bodies_schema};

/// The size that `replay.html` never exceeds.
pub const MAX_REPLAY_BYTES: usize = 50_000_000;
const REPLAY_FILE: &str = "replay.html";
