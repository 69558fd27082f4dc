//! The studio, through its server.

mod client;
mod directing;
mod editing;
mod guarding;
mod training;
