//! Passerby fills a place with virtual people who perceive, read each other, decide under uncertainty and act, and it
//! can say why each of them did what they did.
//!
//! ```
//! use passerby::{Files, Options, Registry, Scene, World};
//!
//! let mut files = Files::open("station")?;
//! files.set("crowd.commuters.count=50")?;
//! let mut world = World::new(Scene::load(files, Registry::standard())?.into(), 1, &Options::default())?;
//! while !world.is_over(5.0) {
//!     world.step();
//! }
//! for person in world.people() {
//!     println!("{:?} is {}", person.position, person.activity);
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod cli;

pub use passerby_action as action;
pub use passerby_belief as belief;
pub use passerby_drawing as drawing;
pub use passerby_motion as motion;
pub use passerby_record as record;
pub use passerby_sim as sim;
pub use passerby_sim::{Files, Options, Registry, Scene, World};
pub use passerby_source::{Problem, Problems, Source};
