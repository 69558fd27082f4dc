//! Characters that learn: ensembles of models that are trained by ratings, after J. Whiting's *Cognitive and Behavioral
//! Model Ensembles for Autonomous Virtual Characters* (2007), and the [`imitation`] of a player.
//!
//! ```
//! use passerby_learn::{Ensemble, Member, Model, Rating, Ratings, Settings, Turn};
//!
//! // The state is the distance to a dog, and the action a velocity.
//! let members = vec![
//!     Member::rule("stroll", |_: &f32| Some([1.0, 0.0])),
//!     Member::rule("flee", |_: &f32| Some([-3.0, 0.0])),
//! ];
//! let describe = |distance: &f32, features: &mut [f32]| features[0] = *distance;
//! let mut ensemble = Ensemble::new(members, &["distance"], describe, Settings::default())?;
//!
//! let mut ratings = Ratings::new(ensemble.controller());
//! for (model, distance, value) in [(0, 1.0, 0.0), (0, 9.0, 1.0), (1, 1.0, 1.0), (1, 9.0, 0.2)] {
//!     ratings.add(Rating { model, value, note: String::new(), states: vec![vec![distance]] })?;
//! }
//! ensemble.train(&ratings)?;
//! assert_eq!(ensemble.propose(&2.0, Turn::default()).unwrap().action, [-3.0, 0.0]);
//! assert_eq!(ensemble.propose(&7.0, Turn::default()).unwrap().action, [1.0, 0.0]);
//! # Ok::<(), passerby_source::Problem>(())
//! ```
//!
//! Deciding changes nothing and allocates nothing. Time, chance and a character's memory come from the caller in a
//! [`Turn`], so one ensemble serves a crowd on any number of threads, with the same bits.

mod check;
mod controller;
mod ensemble;
mod explanation;
pub mod imitation;
mod learner;
mod model;
mod ratings;
mod settings;
mod sheet;
mod training;

pub use check::check_file;
pub use controller::{Controller, MAX_FEATURES, MAX_MODELS};
pub use ensemble::{Ensemble, Member};
pub use explanation::{Explanation, Opinion, Weight};
pub use learner::NEUTRAL;
pub use model::{Action, Control, MAX_DEPTH, Model, Proposal, Turn};
pub use ratings::{MAX_RATED_STATES, Rating, Ratings};
pub use settings::{LearnerKind, MAX_NEIGHBOURS, Selection, Settings};
pub use sheet::save_file;
pub use training::{ACCEPTED, Driver, Offer, Scenario, Step, Take, Trainer};
