//! Scenes times seeds times varied values, with a table and a page of the results.
//!
//! ```
//! use passerby_sweep::{Plan, Sweep};
//!
//! let folder = tempfile::tempdir()?;
//! let plan = Plan {
//!     scenes: vec!["station".into()],
//!     seeds: 2,
//!     vary: vec!["crowd.commuters.count=10,20".parse()?],
//!     duration: Some(1.0),
//!     ..Plan::default()
//! };
//! let sweep = Sweep::open(&plan, folder.path())?;
//! for run in sweep.pending() {
//!     // A job and its result are plain bytes, so `perform` may be called on another machine.
//!     let result = passerby_sweep::perform(&sweep.job(run))?;
//!     sweep.accept(run, &result)?;
//! }
//! assert_eq!(sweep.finish()?.done, 4);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! [`Sweep::run_here`] does the same on this machine's cores.

mod estimate;
mod figures;
mod job;
mod local;
mod page;
mod parcel;
mod plan;
mod results;
mod sweep;

pub use job::perform;
pub use plan::{MAX_RUNS, MAX_SETTINGS, Plan, Varied};
pub use sweep::{Outcome, PAGE_FILE, RESULTS_FILE, Sweep};
