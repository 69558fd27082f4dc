//! Studies of people who meet.
//!
//!     meeting groups                 speeds and spacing, beside those of two real streets
//!     meeting bystanders FILE.svg    helping against the number of bystanders
//!
//! The streets are read from `$PASSERBY_CONFORMANCE/walking/experiments`.

mod bystanders;
mod groups;

use std::error::Error;

fn main() -> Result<(), Box<dyn Error>> {
    match &std::env::args().skip(1).collect::<Vec<_>>()[..] {
        [command] if command == "groups" => groups::compare(),
        [command, file] if command == "bystanders" => Ok(std::fs::write(file, bystanders::draw()?)?),
        _ => Err("expected `groups` or `bystanders FILE.svg`".into()),
    }
}
