//! Bayesian and decision networks with exact inference.
//!
//! Ask by name with a [`Case`]:
//!
//! ```
//! use passerby_belief::{Case, Network};
//! use passerby_source::Source;
//!
//! let network = Network::read(&Source::new("umbrella.toml", r#"
//!     format = 1
//!     [chance.rain]
//!     states = ["yes", "no"]
//!     prior = [0.2, 0.8]
//!     [chance.clouds]
//!     states = ["dark", "light"]
//!     given = ["rain"]
//!     table = { yes = [0.9, 0.1], no = [0.2, 0.8] }
//!     [decision.umbrella]
//!     options = ["leave", "take"]
//!     [utility.comfort]
//!     given = ["rain", "umbrella"]
//!     table = { yes = [0, 70], no = [100, 70] }
//! "#))?;
//! let answer = network.act_now(&Case::default().evidence("clouds", "dark"))?;
//! assert_eq!(answer.best(network.find("umbrella").unwrap()), Some(1));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Where the same question is asked often, compile it once to a [`Program`], and run that with an [`Evaluator`] (one
//! case) or a [`Batch`] (up to [`LANES`] cases). Neither allocates in a call, and both give the same bits.

mod answer;
mod builder;
mod case;
mod cases;
mod compile;
mod diagram;
mod expect;
mod formats;
mod graph;
mod learn;
mod network;
mod noise;
mod run;
mod shorthand;
mod tuning;

pub use answer::{Answer, first_best};
pub use builder::{Builder, MAX_DECISIONS, MAX_ENTRIES, MAX_NODES, MAX_PARENTS, MAX_STATES};
pub use case::Case;
pub use cases::Cases;
pub use compile::{Input, MAX_WORK, Output, Program};
pub use diagram::{StateBar, format_utility};
pub use expect::Expectation;
pub use formats::{Format, network_schema};
pub use learn::{Fit, FitOptions, Learner};
pub use network::{Carry, Kind, Linear, Network, Node, NodeId, Parameter};
pub use run::{Batch, Evaluator, LANES, Real};
pub use shorthand::Cause;
pub use tuning::{Change, Flip, MAX_ROWS, Policy, TableRow};
