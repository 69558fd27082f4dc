//! Passerby fills a place with virtual people who perceive, read each other, decide under uncertainty and act, and it
//! can say why each of them did what they did.
//!
//! A host program needs only a [`Simulation`]:
//!
//! ```
//! use passerby::{Settings, Setup};
//!
//! let mut setup = Setup::open("station")?;
//! setup.seed(7).set("crowd.commuters.count=50")?;
//! let mut station = setup.start(Settings::default())?;
//! while station.time() < 5.0 {
//!     station.step();
//! }
//! let people = station.people();
//! println!("{} people; the first is at {:?}", people.person.len(), people.position[0]);
//! println!("{}", station.why(station.person("officer-1")?)?);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The crate's `examples` show the rest. Without its default feature `cli`, it builds with no Node.js.

#[cfg(feature = "cli")]
pub mod cli;
mod face;

pub use face::{Action, NO_WORD, People, Settings, Setup, Simulation, Wishes};
pub use passerby_action as action;
pub use passerby_belief as belief;
pub use passerby_drawing as drawing;
pub use passerby_motion as motion;
pub use passerby_record as record;
pub use passerby_record::{Happening, Story};
pub use passerby_sim as sim;
pub use passerby_sim::{Contact, Drive, Files, Goal, NewPerson, Options, Registry, Scene, TraitValue, World};
pub use passerby_source::{Problem, Problems, Source};
