//! Errors, values and Ctrl-C, between Python and Rust.

use std::ffi::CString;
use std::fmt::Display;
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use passerby::{Files, Registry, Scene};
use pyo3::exceptions::{PyUserWarning, PyValueError};
use pyo3::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;

/// Taking the lock back can mean waiting for another Python thread.
const BETWEEN_LOOKS: Duration = Duration::from_millis(100);

pyo3::create_exception!(passerby, InputError, PyValueError, "Bad input. The message names the file, line and cause.");

pub fn refused(problem: impl Display) -> PyErr {
    InputError::new_err(problem.to_string())
}

pub fn warn(py: Python, notes: &[String]) -> PyResult<()> {
    notes.iter().try_for_each(|note| {
        PyErr::warn(py, &py.get_type::<PyUserWarning>(), &CString::new(note.replace('\0', " "))?, 2)
    })
}

pub fn from_json<T: DeserializeOwned>(text: &str) -> PyResult<T> {
    // By way of a `Value`, so that errors name no line of a text that the user never saw.
    let value: serde_json::Value =
        serde_json::from_str(text).map_err(|_| refused("a number is not finite, or a value is nested too deeply"))?;
    serde_json::from_value(value).map_err(refused)
}

pub fn to_json(value: &impl Serialize) -> PyResult<String> {
    serde_json::to_string(value).map_err(refused)
}

/// A value as it would be typed after `--set KEY=`.
pub fn as_typed(value: &toml::Value) -> String {
    match value.as_str() {
        Some(text) if !text.is_empty() && text.trim() == text && text.parse::<toml::Value>().is_err() => {
            text.to_owned()
        }
        _ => value.to_string(),
    }
}

/// `KEY=VALUE` for each entry of a JSON object.
pub fn assignments(set: &str) -> PyResult<Vec<String>> {
    Ok(from_json::<toml::Table>(set)?.iter().map(|(key, value)| format!("{key}={}", as_typed(value))).collect())
}

pub fn load_scene(py: Python, mut files: Files, set: &str) -> PyResult<Scene> {
    assignments(set)?.iter().try_for_each(|assignment| files.set(assignment)).map_err(refused)?;
    let scene = py.detach(|| Scene::load(files, Registry::standard())).map_err(refused)?;
    warn(py, &scene.notices)?;
    Ok(scene)
}

/// Lets Python's signal handlers run now and then during work that has released the lock.
pub struct Signals {
    looked: Instant,
    raised: Option<PyErr>,
}

impl Signals {
    /// Runs `work` without the lock. If a handler raises meanwhile, that is raised once `work` has come to a clean stop.
    pub fn during<T: Send>(py: Python, work: impl FnOnce(&mut Self) -> T + Send) -> PyResult<T> {
        let mut signals = Self { looked: Instant::now(), raised: None };
        let result = py.detach(|| work(&mut signals));
        signals.raised.map_or(Ok(result), Err)
    }

    pub fn check(&mut self) -> ControlFlow<()> {
        if self.looked.elapsed() < BETWEEN_LOOKS && self.raised.is_none() {
            ControlFlow::Continue(())
        } else {
            self.call(|_| Ok(()))
        }
    }

    /// Runs the handlers and then `python`, with the lock.
    pub fn call(&mut self, python: impl FnOnce(Python) -> PyResult<()>) -> ControlFlow<()> {
        if self.raised.is_none() {
            self.raised = Python::attach(|py| py.check_signals().and_then(|()| python(py))).err();
            self.looked = Instant::now();
        }
        if self.raised.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}
