//! The simulation: a [`Scene`] is loaded from files, and a [`World`] runs it tick by tick.
//!
//! ```
//! use passerby_sim::{Files, Options, Registry, Scene, World};
//!
//! let scene = Scene::load(Files::open("station")?, Registry::standard())?;
//! let mut world = World::new(scene.into(), 7, &Options::default())?;
//! while world.time() < 2.0 {
//!     world.step();
//! }
//! assert!(world.people().count() > 100);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Behaviours are files. Rust supplies only cues and primitives, through the [`Registry`].

mod avoidance;
mod files;
mod journal;
mod library;
mod random;
mod registry;
mod scene;
mod schema;
mod world;

pub use files::{Files, shipped_network};
pub use journal::{ActionEntry, Change, DecisionEntry, Journal, NoteEntry, NoteKind, Primer, Unheeded};
pub use library::{ImitatorOutline, Played, Rated, STARTER_ENSEMBLE, Training, check_library_file, library_schema};
pub use passerby_learn as learn;
pub use registry::{Doer, Primitive, Registry, Suggestion, View};
pub use scene::{
    Fixture, Level, MAX_PEOPLE, MAX_SECONDS, Mark, Marking, Measure, Member, Part, Place, Scene, Subject,
    check_people_file, scene_schema,
};
pub use world::*;
