//! Decision networks on their own.

use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use numpy::{IntoPyArray, PyArray1, PyReadonlyArray1};
use passerby::belief::{self, Answer, Cases, FitOptions, Kind};
use passerby::cli::net::questions::{Questions, Reply, with_states};
use passerby::cli::net::{read_network, to_json, write_network};
use passerby::{Problem, Source};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString};

use crate::bridge::{Signals, from_json, refused, warn};
use crate::decider::Decider;

/// Rows between looks for Ctrl-C.
const ROWS_PER_TURN: usize = 1024;

/// A column for each node: the position of its state in each case, or -1.
type Columns<'py> = Vec<(String, PyReadonlyArray1<'py, i64>)>;
type Array<'py, T> = Bound<'py, PyArray1<T>>;
/// A node's name, its values row after row, and its best state in each.
type Answered<'py> = (String, Array<'py, f64>, Array<'py, i64>);

#[pyclass(frozen, subclass, module = "passerby._native")]
pub struct Network {
    network: belief::Network,
    decider: Mutex<Decider>,
}

impl Network {
    fn answer(&self, py: Python, case: &str, act_now: bool) -> PyResult<Answer> {
        let case = from_json(case)?;
        py.detach(|| if act_now { self.network.act_now(&case) } else { self.network.query(&case) }).map_err(refused)
    }

    fn cases(&self, columns: &Columns) -> Result<Cases, Problem> {
        let nodes =
            columns.iter().map(|column| with_states(&self.network, &column.0)).collect::<Result<Vec<_>, _>>()?;
        let arrays: Vec<_> = columns.iter().map(|column| column.1.as_array()).collect();
        let rows = arrays.first().ok_or_else(|| Problem::new("the cases have no columns"))?.len();
        for (at, (array, &id)) in arrays.iter().zip(&nodes).enumerate() {
            let (name, states) = (&columns[at].0, self.network.node(id).states().len() as i64);
            let why = match array.iter().position(|state| !(-1..states).contains(state)) {
                _ if nodes[..at].contains(&id) => "is there twice".to_owned(),
                _ if array.len() != rows => format!("has {} rows, and the first has {rows}", array.len()),
                Some(row) => format!("has {} in row {row}, and its states are 0 to {}", array[row], states - 1),
                None => continue,
            };
            return Err(Problem::new(format!("the column `{name}` {why}")));
        }
        let (mut cases, mut states) = (Cases::new(&nodes), Vec::new());
        for row in 0..rows {
            states.clear();
            states.extend(arrays.iter().map(|array| usize::try_from(array[row]).ok()));
            cases.push(&states);
        }
        Ok(cases)
    }
}

#[pymethods]
impl Network {
    #[new]
    #[pyo3(signature = (source, *, text = None))]
    fn new(source: PathBuf, text: Option<String>) -> PyResult<Self> {
        let name = source.to_string_lossy();
        let network = match text {
            Some(text) => belief::Network::read(&Source::new(name, text)),
            None => read_network(&name, &passerby::sim::shipped_network),
        };
        Ok(Self { network: network.map_err(refused)?, decider: Mutex::default() })
    }

    #[getter]
    fn title(&self) -> &str {
        self.network.title()
    }

    #[getter]
    fn decisions(&self) -> Vec<&str> {
        self.network.decisions().map(|id| self.network.node(id).name()).collect()
    }

    #[getter]
    fn chance_nodes(&self) -> Vec<&str> {
        self.network.of_kind(Kind::Chance).map(|id| self.network.node(id).name()).collect()
    }

    /// The states of a chance node, or the options of a decision.
    fn states(&self, node: &str) -> PyResult<Vec<String>> {
        Ok(self.network.node(with_states(&self.network, node).map_err(refused)?).states().to_vec())
    }

    /// The best option of `node`, or of the first open decision, if it had to be taken now. For a chance node, its
    /// likeliest state. The first call with a set of observed nodes compiles for it.
    #[pyo3(signature = (evidence, node = None))]
    fn decide(&self, evidence: &Bound<PyDict>, node: Option<&str>) -> PyResult<&str> {
        let network = &self.network;
        let mut findings = Vec::with_capacity(evidence.len());
        for (name, state) in evidence.iter().filter(|entry| !entry.1.is_none()) {
            let (Ok(name), Ok(state)) = (name.cast::<PyString>(), state.cast::<PyString>()) else {
                return Err(PyTypeError::new_err(format!("evidence is by name, as text, not {name:?}: {state:?}")));
            };
            let id = with_states(network, name.to_str()?).map_err(refused)?;
            findings.push((id, network.node(id).state(state.to_str()?).map_err(refused)?));
        }
        let asked = node.map(|name| with_states(network, name)).transpose().map_err(refused)?;
        let mut decider = self.decider.lock().unwrap_or_else(PoisonError::into_inner);
        let (id, best) = decider.decide(network, &mut findings, asked).map_err(refused)?;
        Ok(&network.node(id).states()[best])
    }

    fn to_toml(&self) -> String {
        self.network.to_toml()
    }

    /// Writes the format that the ending names, with a warning for anything that it cannot hold.
    fn save(&self, py: Python, path: PathBuf) -> PyResult<()> {
        warn(py, &write_network(&path, &self.network).map_err(refused)?)
    }

    fn _position(&self, node: &str, state: &str) -> PyResult<usize> {
        with_states(&self.network, node).and_then(|id| self.network.node(id).state(state)).map_err(refused)
    }

    fn _query(&self, py: Python, case: &str, act_now: bool) -> PyResult<String> {
        Ok(to_json(&self.network, &self.answer(py, case, act_now)?).to_string())
    }

    fn _draw(&self, py: Python, case: &str, act_now: bool, as_svg: bool) -> PyResult<String> {
        let answer = self.answer(py, case, act_now)?;
        Ok(if as_svg { self.network.to_svg(&answer) } else { self.network.to_text(&answer) })
    }

    /// Also says which cases are possible.
    fn _batch<'py>(
        &self,
        py: Python<'py>,
        columns: Columns<'py>,
        only: Vec<String>,
        act_now: bool,
    ) -> PyResult<(Vec<Answered<'py>>, Array<'py, bool>)> {
        let cases = self.cases(&columns).map_err(refused)?;
        let questions = py.detach(|| Questions::new(&self.network, &cases, &only, act_now)).map_err(refused)?;
        let nodes: Vec<_> = questions.targets.iter().map(|target| self.network.node(target.id)).collect();
        let (mut answers, mut possible) = (vec![(Vec::new(), Vec::new()); nodes.len()], Vec::new());
        let mut take = |_, states: &[Option<usize>], outputs: Option<&[f64]>| {
            possible.push(outputs.is_some());
            for ((target, node), (values, best)) in questions.targets.iter().zip(&nodes).zip(&mut answers) {
                let (reply, all) = (target.reply(states, outputs), 0..node.states().len());
                best.push(reply.best().map_or(-1, |best| best as i64));
                match reply {
                    Reply::Values(own) => values.extend_from_slice(own),
                    Reply::Observed(state) if node.kind() == Kind::Chance => {
                        values.extend(all.map(|it| f64::from(it == state)))
                    }
                    _ => values.extend(all.map(|_| f64::NAN)),
                }
            }
        };
        Signals::during(py, |signals| {
            let mut runner = questions.runner();
            for first in (0..cases.len()).step_by(ROWS_PER_TURN).take_while(|_| signals.check().is_continue()) {
                questions.run(&mut runner, first..cases.len().min(first + ROWS_PER_TURN), &mut take);
            }
        })?;
        let answers = nodes.iter().zip(answers);
        let answers = answers
            .map(|(node, (values, best))| (node.name().to_owned(), values.into_pyarray(py), best.into_pyarray(py)));
        Ok((answers.collect(), possible.into_pyarray(py)))
    }

    /// The learnt network, as TOML.
    fn _learn(
        &self,
        py: Python,
        columns: Columns,
        prior_weight: Option<f64>,
        iterations: Option<usize>,
    ) -> PyResult<String> {
        let (cases, mut options) = (self.cases(&columns).map_err(refused)?, FitOptions::default());
        options.prior_weight = prior_weight.unwrap_or(options.prior_weight);
        options.max_iterations = iterations.unwrap_or(options.max_iterations);
        let fit = py.detach(|| self.network.fit(&cases, options)).map_err(refused)?;
        if !fit.converged {
            warn(py, &["the tables were still moving; allow more iterations".to_owned()])?;
        }
        Ok(fit.network.to_toml())
    }
}
