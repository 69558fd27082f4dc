//! What people do, as data: expressions, machines, parameterized actions and the agenda that arbitrates among them.
//!
//! Nothing here touches a world. A host lists its cues and primitives in a [`Vocabulary`], a [`Compiler`] turns
//! authored files into a [`Repertoire`] of machines, and an [`Agenda`] runs them by asking its [`Host`].

mod agenda;
mod compile;
pub mod english;
pub mod expression;
pub mod file;
mod machine;
mod manner;
mod value;
mod vocabulary;

pub use agenda::{Agenda, Proposal, Standing, Turn};
pub use compile::{Compiler, ConsultCall, Consults, Scope};
pub use machine::{
    Deed, Host, Machine, MachineId, Outcome, Parameter, PrimitiveRun, Progress, Reason, Repertoire, Report, Signature,
    Verb,
};
pub use manner::{Manner, QUALITIES};
pub use value::{Symbol, Symbols, Type, Typed, Value};
pub use vocabulary::{ADD, ASSIGN, Channels, CueId, CueSignature, IS_A, PrimitiveId, PrimitiveSignature, Vocabulary};

/// Time, counted in tenths of a second from the start of a run.
pub type Tick = u32;
pub const TICKS_PER_SECOND: f64 = 10.0;
/// A tick that never comes.
pub const NEVER: Tick = Tick::MAX;

/// The nearest whole number of ticks; [`NEVER`] for infinity, and 0 for anything negative.
pub fn ticks(seconds: f64) -> Tick {
    (seconds * TICKS_PER_SECOND).round() as Tick
}

pub fn seconds(ticks: Tick) -> f64 {
    f64::from(ticks) / TICKS_PER_SECOND
}
