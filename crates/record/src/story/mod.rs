//! One person's story: what they perceived, believed, weighed, chose and did.

mod ballot;
pub(crate) mod history;
pub(crate) mod messages;
mod moment;
mod print;
mod reasoning;
pub(crate) mod teller;
pub(crate) mod wording;

use std::path::Path;

use passerby_source::Problem;
use passerby_viewer::{Entry, Trait};
use serde::Serialize;

pub use ballot::{verdicts, weight_bars};
pub use moment::Moment;

use crate::Setting;
use history::Tables;
use teller::Teller;

/// Decisions of this behaviour come several times a second, and are told only near the moment asked about.
pub const ROUTINE_BEHAVIOUR: &str = "avoidance";
/// Routine decisions are told if they came at most this many seconds before that moment.
const ROUTINE_SECONDS: f64 = 0.5;
/// Times closer than this are the same tick, rounded differently.
const SAME_TIME: f64 = 1e-4;

/// Prints as sentences and belief bars, and serialises with the numbers behind them.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Story {
    pub person: String,
    /// A sentence on who they are.
    pub about: String,
    pub traits: Vec<Trait>,
    /// Present if a time was asked about; the entries then stop there.
    pub moment: Option<Moment>,
    /// In time order.
    pub entries: Vec<Entry>,
    /// Sentences on what is left out.
    pub omitted: Vec<String>,
}

/// The story of `person` in the run in `dir`: all of it, or what led to the time `at`.
pub fn why(dir: &Path, person: &str, at: Option<f64>) -> Result<Story, Problem> {
    if let Some(at) = at.filter(|at| !(0.0..f64::INFINITY).contains(at)) {
        return Err(Problem::new(format!("the time must be a number of seconds from 0 up, not {at}")));
    }
    let setting = Setting::read(dir)?;
    let index = setting.person(dir, person)?;
    let is_near = |time: f64, _| at.is_some_and(|at| (at - ROUTINE_SECONDS..at).contains(&(time - SAME_TIME)));
    let tables = Tables::open(dir, &setting)?;
    let mut history = tables.histories(&[index], is_near)?.remove(0);
    let teller = Teller::new(&setting);
    let Some(at) = at else { return Ok(teller.tell(index, &history, None)) };
    let moment = Moment::read(dir, &setting, index, &history, at)?;
    history.stop_at(at + SAME_TIME);
    Ok(Story { moment: Some(moment), ..teller.tell(index, &history, Some(history.start_of_behaviour())) })
}
