//! Models that a program adds, for ensembles to name.

use super::{Registry, View};

/// What a model would have someone do. Only that of the model which wins is started.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Suggestion {
    /// A position among the options that the model was added with.
    pub option: usize,
    /// On the agenda's scale. `None` leaves it to the ensemble's file.
    pub urgency: Option<f32>,
}

impl From<usize> for Suggestion {
    fn from(option: usize) -> Self {
        Self { option, urgency: None }
    }
}

type Propose = dyn Fn(&View, &[f32]) -> Option<Suggestion> + Send + Sync;

pub(crate) struct OwnModel {
    pub features: Vec<String>,
    pub options: Vec<String>,
    pub propose: Box<Propose>,
}

impl Registry {
    /// Adds a model, or replaces the one of that name. An ensemble takes it in with `registered = "NAME"`, and is
    /// refused unless it has these `features` and `options`.
    ///
    /// `propose` is given those features in that order, and abstains with `None`. It is called on any thread, whether or
    /// not it will win, so it must change nothing. Chance comes from [`View::random`].
    pub fn add_model(
        &mut self,
        name: &str,
        features: &[&str],
        options: &[&str],
        propose: impl Fn(&View, &[f32]) -> Option<Suggestion> + Send + Sync + 'static,
    ) {
        let [features, options] = [features, options].map(|names| names.iter().map(|&name| name.to_owned()).collect());
        self.models.insert(name.to_owned(), OwnModel { features, options, propose: Box::new(propose) });
    }
}
