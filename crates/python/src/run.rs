//! Run folders.

use std::path::PathBuf;

use passerby::record::{self, Dressing, RunOptions, Selection};
use passerby::{Files, Registry};
use pyo3::prelude::*;

use crate::bridge::{Signals, load_scene, refused, to_json, warn};

/// How a run or a sweep is asked for, as a dictionary.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Running {
    /// A JSON object.
    pub set: String,
    duration: Option<f64>,
    pub threads: usize,
    /// Seconds; `None` keeps only the summary.
    record_every: Option<f64>,
}

impl Running {
    pub fn duration(&self) -> PyResult<Option<f64>> {
        self.duration.map(checked_duration).transpose()
    }

    pub fn record_every(&self) -> PyResult<Option<u32>> {
        let ticks = |seconds| RunOptions::duration(seconds).and_then(RunOptions::interval);
        self.record_every.map(ticks).transpose().map_err(|problem| refused(format!("`record_every`: {problem}")))
    }
}

pub fn checked_duration(seconds: f64) -> PyResult<f64> {
    RunOptions::duration(seconds).map_err(|problem| refused(format!("a duration of {seconds}: {problem}")))
}

#[pyfunction]
#[expect(clippy::too_many_arguments, reason = "they are Python's keywords")]
pub fn run(
    py: Python,
    scene: PathBuf,
    out: Option<PathBuf>,
    overwrite: bool,
    seed: Option<u64>,
    running: Running,
    watch: Vec<String>,
    instructions: Vec<String>,
) -> PyResult<PathBuf> {
    let scene = load_scene(py, Files::open(scene).map_err(refused)?, &running.set)?;
    let options = RunOptions {
        out,
        overwrite,
        seed: seed.unwrap_or(scene.seed),
        duration: running.duration()?.unwrap_or(scene.duration),
        threads: running.threads,
        scalar: false,
        record_every: running.record_every()?,
        watch,
        instructions,
    };
    let finished = Signals::during(py, |signals| record::run(scene.into(), &options, &mut |_| signals.check()))?;
    Ok(finished.map_err(refused)?.folder)
}

#[pyfunction]
pub fn resume(py: Python, folder: PathBuf, duration: f64, threads: usize, instructions: Vec<String>) -> PyResult<()> {
    let duration = checked_duration(duration)?;
    let finished = Signals::during(py, |signals| {
        record::resume(&folder, duration, threads, &instructions, Registry::standard(), &mut |_| signals.check())
    })?;
    finished.map(|_| ()).map_err(refused)
}

/// The story as text and as JSON.
#[pyfunction]
pub fn why(py: Python, folder: PathBuf, person: &str, at: Option<f64>) -> PyResult<(String, String)> {
    let story = py.detach(|| record::why(&folder, person, at)).map_err(refused)?;
    Ok((story.to_string(), to_json(&story)?))
}

#[pyfunction]
#[expect(clippy::too_many_arguments, reason = "they are Python's keywords")]
pub fn export(
    py: Python,
    folder: PathBuf,
    file: PathBuf,
    span: (Option<f64>, Option<f64>),
    fps: Option<f64>,
    level: Option<String>,
    people: Vec<String>,
    character: Option<PathBuf>,
) -> PyResult<Vec<PathBuf>> {
    let selection = Selection { from: span.0, to: span.1, fps, level, people };
    let dressing = Dressing { character, ..Dressing::default() };
    let exported = py.detach(|| record::export_dressed(&folder, &file, &selection, &dressing)).map_err(refused)?;
    warn(py, &exported.notes)?;
    Ok(exported.files)
}
