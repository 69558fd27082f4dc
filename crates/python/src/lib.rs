//! `passerby._native`, which the Python package beside it wraps. It holds no logic of its own.
//!
//! What is asked seldom crosses as JSON text, so that its shape is that of the command line's `--json`.

mod bridge;
mod decider;
mod network;
mod run;
mod simulation;
mod sweep;

#[pyo3::pymodule]
mod _native {
    use std::ffi::OsString;

    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::bridge::InputError;
    #[pymodule_export]
    use crate::network::Network;
    #[pymodule_export]
    use crate::run::{export, resume, run, why};
    #[pymodule_export]
    use crate::simulation::{Simulation, names_in_poses};
    #[pymodule_export]
    use crate::sweep::{Sweep, perform};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pyfunction]
    fn command_line(py: Python, arguments: Vec<OsString>) -> u8 {
        py.detach(|| passerby::cli::main(arguments))
    }
}
