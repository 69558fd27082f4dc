//! A sweep, and its jobs as bytes.

use std::path::PathBuf;

use passerby_sweep::{Plan, Varied};
use pyo3::prelude::*;

use crate::bridge::{Signals, as_typed, assignments, from_json, refused, warn};
use crate::run::Running;

/// It holds its folder's lock until it is finished.
#[pyclass(module = "passerby._native")]
pub struct Sweep {
    open: Option<passerby_sweep::Sweep>,
    threads: usize,
}

fn finished() -> PyErr {
    refused("this sweep is finished")
}

impl Sweep {
    fn open(&self) -> PyResult<&passerby_sweep::Sweep> {
        self.open.as_ref().ok_or_else(finished)
    }
}

#[pymethods]
impl Sweep {
    /// `vary` is JSON: a list of pairs of a key and its values.
    #[new]
    fn new(py: Python, scenes: Vec<PathBuf>, out: PathBuf, seeds: u64, vary: &str, running: Running) -> PyResult<Self> {
        let vary: Vec<(String, Vec<toml::Value>)> = from_json(vary)?;
        let plan = Plan {
            scenes,
            seeds,
            vary: vary
                .into_iter()
                .map(|(key, values)| Varied { key, values: values.iter().map(as_typed).collect() })
                .collect(),
            set: assignments(&running.set)?,
            duration: running.duration()?,
            record_every: running.record_every()?,
        };
        let sweep = py.detach(|| passerby_sweep::Sweep::open(&plan, &out)).map_err(refused)?;
        warn(py, sweep.notes())?;
        Ok(Self { open: Some(sweep), threads: running.threads })
    }

    fn runs(&self) -> PyResult<usize> {
        Ok(self.open()?.runs())
    }

    fn pending(&self) -> PyResult<Vec<usize>> {
        Ok(self.open()?.pending())
    }

    fn job(&self, run: usize) -> PyResult<Vec<u8>> {
        Ok(self.open()?.job(run))
    }

    fn accept(&self, py: Python, run: usize, result: &[u8]) -> PyResult<()> {
        let sweep = self.open()?;
        py.detach(|| sweep.accept(run, result)).map_err(refused)
    }

    fn fail(&self, run: usize, why: String) -> PyResult<()> {
        self.open().map(|sweep| sweep.fail(run, why))
    }

    fn run_here(&self, py: Python, progress: Py<PyAny>) -> PyResult<()> {
        let sweep = self.open()?;
        let ran = Signals::during(py, |signals| {
            sweep.run_here(self.threads, &mut |done| signals.call(|py| progress.call1(py, (done,)).map(drop)))
        });
        ran?.map_err(refused)
    }

    /// Returns what went wrong in each run that failed.
    fn finish(&mut self, py: Python) -> PyResult<Vec<String>> {
        let sweep = self.open.take().ok_or_else(finished)?;
        Ok(py.detach(|| sweep.finish()).map_err(refused)?.failures)
    }
}

#[pyfunction]
pub fn perform(py: Python, job: &[u8]) -> PyResult<Vec<u8>> {
    py.detach(|| passerby_sweep::perform(job)).map_err(refused)
}
