//! The `passerby net` commands.

mod arguments;
mod batch;
mod convert;
mod flip;
mod learn;
mod output;
mod policy;
mod query;
pub mod questions;
mod table;
mod value;

use std::io::Write;

use passerby_source::{Problems, Source};

pub use arguments::read_network;
use output::Failure;
pub use output::write_network;
pub use query::to_json;

/// Ask, tune, convert and train decision networks.
#[derive(clap::Subcommand, Debug)]
pub enum NetCommand {
    /// Show the beliefs, and the expected utilities of the best policy, in one case
    Query(query::Query),
    /// Answer every row of a CSV file
    Batch(batch::Batch),
    /// Write a network in another format, or draw it
    Convert(convert::Convert),
    /// Fit a network's tables to the cases in a CSV file
    Learn(learn::Learn),
    /// Show what is chosen in every combination of some inputs
    Table(table::Table),
    /// Show the rules that are best for each decision in a sequence
    Policy(policy::Policy),
    /// Show the least change to each input that would change a choice
    Flip(flip::Flip),
    /// Show what it would be worth to observe each node before deciding
    Value(value::Value),
}

/// Finds a shipped network by its name.
type Shipped<'a> = &'a dyn Fn(&str) -> Option<Source>;

/// Prints results to standard output and remarks to standard error. A network that is no file is looked up in `shipped`.
pub fn run(command: NetCommand, shipped: &dyn Fn(&str) -> Option<Source>) -> Result<(), Problems> {
    run_to(command, shipped, &mut std::io::stdout().lock())
}

/// As [`run`], with results going to `out`. If that is a pipe that closes, the command ends without an error.
pub fn run_to(command: NetCommand, shipped: Shipped, out: &mut dyn Write) -> Result<(), Problems> {
    let result = match command {
        NetCommand::Query(command) => command.run(shipped, out),
        NetCommand::Batch(command) => command.run(shipped, out),
        NetCommand::Convert(command) => command.run(shipped),
        NetCommand::Learn(command) => command.run(shipped, out),
        NetCommand::Table(command) => command.run(shipped, out),
        NetCommand::Policy(command) => command.run(shipped, out),
        NetCommand::Flip(command) => command.run(shipped, out),
        NetCommand::Value(command) => command.run(shipped, out),
    };
    result.and_then(|()| Ok(out.flush()?)).or_else(Failure::report)
}
