//! The command line.

mod account;
mod assets;
mod check;
mod export;
mod interrupt;
pub mod net;
mod new;
mod plans;
mod run;
mod studio;
mod sweep;
mod train;
mod words;

use std::ffi::OsString;
use std::io::{ErrorKind, Write};
use std::path::PathBuf;

use clap::{Parser, Subcommand};

use passerby_source::{Problem, Problems};

/// The exit code for bad input.
const BAD_INPUT: u8 = 2;

/// Virtual people who perceive, decide and act, and can say why.
#[derive(Parser)]
#[command(name = "passerby", version)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Run a scene, and write its run folder
    Run(run::Run),
    /// Continue a run
    Resume(run::Resume),
    /// Run again with some people changed, while everyone else does just what they did
    Retake(run::Retake),
    /// Run scenes with many seeds and varied values, and compare them in a table and plots
    Sweep(sweep::Sweep),
    /// Tell what a person saw, believed, weighed and chose
    Why {
        /// A run folder
        run: PathBuf,
        /// Their id
        person: String,
        /// Explain the moment at this many seconds
        #[arg(long, value_name = "S", value_parser = seconds)]
        at: Option<f64>,
        #[arg(long)]
        json: bool,
    },
    /// Write a run, or part of it, as CSV, PedPy's text, a replay, or animated people in glTF or BVH
    Export(export::Export),
    /// Watch a scene or a run in a browser, ask why, direct it, and edit its files
    Studio(studio::Studio),
    /// Check a scene, library file, network, plan, people file, bodies file, clip or character
    Check(check::Check),
    /// Start a scene in a new folder
    New {
        #[arg(value_name = "DIR")]
        folder: PathBuf,
        /// Copy this scene, a path or a shipped name, with all that it needs
        #[arg(long, value_name = "SCENE")]
        from: Option<PathBuf>,
    },
    /// Print the JSON Schema of a kind of file, for editors
    Schema { kind: new::Authored },
    /// List the words that instructions can use in a scene, or show how one is understood
    Words {
        /// A scene file, or the name of a shipped scene
        scene: PathBuf,
        instruction: Option<String>,
    },
    /// Train an ensemble by rating what its models do
    #[command(subcommand)]
    Train(train::Train),
    /// Ask, tune, convert and train decision networks
    #[command(subcommand)]
    Net(net::NetCommand),
}

/// Runs the command in `arguments`, the first of which is the program's name, and returns the exit code.
pub fn main(arguments: impl IntoIterator<Item = impl Into<OsString> + Clone>) -> u8 {
    match Arguments::try_parse_from(arguments).map(|arguments| execute(arguments.command)) {
        Ok(Ok(code)) => code,
        Ok(Err(problems)) => {
            remark(&format!("error: {problems}"));
            BAD_INPUT
        }
        Err(usage) => {
            let _ = usage.print();
            usage.exit_code() as u8
        }
    }
}

fn execute(command: Command) -> Result<u8, Problems> {
    match command {
        Command::Run(command) => return command.execute(),
        Command::Resume(command) => return command.execute(),
        Command::Retake(command) => return command.execute(),
        Command::Sweep(command) => return command.execute(),
        Command::Why { run, person, at, json } => {
            let story = passerby_record::why(&run, &person, at)?;
            let text = if json { serde_json::to_string_pretty(&story) } else { Ok(story.to_string()) };
            print(&text.map_err(|error| Problem::new(error.to_string()))?)?;
        }
        Command::Studio(command) => command.execute()?,
        Command::Check(command) => print(&command.execute()?)?,
        Command::Export(command) => command.execute()?,
        Command::New { folder, from } => print(&new::new(&folder, from.as_deref())?)?,
        Command::Schema { kind } => print(&kind.schema())?,
        Command::Words { scene, instruction } => print(&words::words(&scene, instruction.as_deref())?)?,
        Command::Train(command) => command.execute()?,
        Command::Net(command) => net::run(command, &passerby_sim::shipped_network)?,
    }
    Ok(0)
}

fn seconds(text: &str) -> Result<f64, String> {
    passerby_record::RunOptions::duration(text.parse().unwrap_or(f64::NAN)).map_err(|problem| problem.cause)
}

/// Writes a result. A reader that has stopped reading is no error.
fn print(text: &str) -> Result<(), Problem> {
    match writeln!(std::io::stdout(), "{}", text.trim_end()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Problem::new(format!("cannot write the result: {error}")))
        }
        _ => Ok(()),
    }
}

fn remark(text: &str) {
    let _ = writeln!(std::io::stderr(), "{text}");
}
