//! Ensembles: options that a person can take, models that propose them, and the ratings that weigh the models.

mod compile;
mod file;
mod imitation;
mod training;

use passerby_action::expression::Expression;
use passerby_action::{ConsultCall, MachineId, Symbol, Tick, Value};
use passerby_learn::{Action, Controller, MAX_FEATURES, Ratings};
use passerby_source::{Problem, Source};

pub(crate) use self::file::EnsembleFile;
pub(crate) use self::imitation::{Avatar, Imitation, Outlook};
pub use self::training::{ImitatorOutline, Played, Rated, Training};
use crate::Files;

/// A library file with the ensemble `pastime`, which fits any scene, to start from.
pub const STARTER_ENSEMBLE: &str = include_str!("../../../library/ensembles/pastime.toml");

pub(crate) const MOST_OPTIONS: usize = 32;
/// At all levels together, with the ensemble itself.
pub(crate) const MOST_MODELS: usize = 32;

pub(crate) struct Ensemble {
    /// The path of its library file.
    pub file: String,
    pub features: Vec<Feature>,
    pub options: Vec<Choice>,
    /// The first is the ensemble itself. Each comes before its own members.
    pub models: Vec<Model>,
    pub notices: Vec<String>,
}

pub(crate) struct Feature {
    pub name: String,
    pub value: Expression,
    pub is_flag: bool,
}

/// An option.
pub(crate) struct Choice {
    pub name: String,
    pub symbol: Symbol,
    pub machine: MachineId,
    /// Otherwise it leaves the person to their other goals.
    pub acts: bool,
    pub possible: Option<Expression>,
    pub urgency: Option<Expression>,
    pub reconsider: Tick,
    /// To each option, itself among them.
    pub likeness: Vec<f32>,
    pub health: Option<Expression>,
    pub benefit: Option<Expression>,
}

pub(crate) struct Model {
    pub name: String,
    /// The model that it is a member of.
    pub parent: usize,
    pub when: Option<Expression>,
    pub urgency: Option<Expression>,
    pub kind: ModelKind,
}

pub(crate) enum ModelKind {
    Rule(Expression),
    Consult(ConsultCall),
    /// Options by identity. The one with none is the default.
    Primed(Vec<(Option<Symbol>, usize)>),
    Imitator(Box<Imitation>),
    /// A position in the registry, and the ensemble's numbers for that model's features and options.
    Registered {
        model: usize,
        features: Vec<usize>,
        options: Vec<usize>,
    },
    Panel(Box<Panel>),
}

/// A model of models.
pub(crate) struct Panel {
    pub members: Vec<usize>,
    /// Trained on the `ratings`.
    pub controller: Controller,
    pub ratings: Ratings,
    pub path: String,
}

/// An option as the action of a proposal, with the model that first proposed it.
#[derive(Clone, Copy)]
pub(crate) struct Pick<'a> {
    pub ensemble: &'a Ensemble,
    pub option: usize,
    pub model: usize,
}

impl PartialEq for Pick<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.option == other.option
    }
}

impl Action for Pick<'_> {
    fn similarity(&self, other: &Self) -> f32 {
        self.ensemble.options[self.option].likeness[other.option]
    }

    fn describe(&self) -> String {
        self.ensemble.options[self.option].name.clone()
    }
}

impl Feature {
    /// As expressions see it.
    pub fn variable(&self, number: f32) -> Value {
        if self.is_flag { Value::Bool(number != 0.0) } else { number.into() }
    }
}

impl Ensemble {
    /// What its expressions are given: `me`, and then the features.
    pub fn variables(&self, person: u32, features: &[f32]) -> [Value; 1 + MAX_FEATURES] {
        let mut variables = [Value::Person(person); _];
        for ((variable, feature), &number) in variables[1..].iter_mut().zip(&self.features).zip(features) {
            *variable = feature.variable(number);
        }
        variables
    }

    pub fn option_called(&self, name: Value) -> Option<usize> {
        self.options.iter().position(|option| Value::Name(option.symbol) == name)
    }

    /// The number of a model at any level.
    pub fn model(&self, name: &str) -> Result<usize, Problem> {
        crate::scene::find(name, "model", self.models[1..].iter().map(|model| model.name.as_str())).map(|at| at + 1)
    }

    pub fn panel(&self, model: usize) -> Option<&Panel> {
        if let ModelKind::Panel(panel) = &self.models[model].kind { Some(panel) } else { None }
    }

    pub fn imitation(&self, model: usize) -> Option<&Imitation> {
        if let ModelKind::Imitator(imitation) = &self.models[model].kind { Some(imitation) } else { None }
    }

    /// The paths of the files that training writes.
    pub fn learnt_files(&self) -> impl Iterator<Item = &str> {
        self.models.iter().flat_map(|model| learnt_files(&model.kind))
    }
}

fn learnt_files(kind: &ModelKind) -> Vec<&str> {
    match kind {
        ModelKind::Panel(panel) => vec![&panel.path],
        ModelKind::Imitator(imitation) => vec![&imitation.network_path, &imitation.record_path],
        _ => Vec::new(),
    }
}

/// A file that training writes; `None` until it has. One that is missing counts as empty, so that a run stores it and
/// the studio watches for it.
fn learnt_file(files: &mut Files, path: &str) -> Result<Option<Source>, Problem> {
    let is_on_disk = files.folder().is_some_and(|folder| folder.join(path).symlink_metadata().is_ok());
    if !is_on_disk && !files.own().any(|file| file.0 == path) {
        *files = std::mem::replace(files, Files::stored([])).with(path, "");
    }
    Ok(Some(files.beside_scene(path)?).filter(|source| !source.text().trim().is_empty()))
}
