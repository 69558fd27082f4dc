//! A kind of event as authors write it.

use passerby_action::file::{Code, CodeList, Named, StateFile, TransitionFile};
use passerby_source::Spanned;
use schemars::JsonSchema;
use serde::Deserialize;

use super::offer::OfferFile;

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct EventFile {
    /// A more general kind. Stages, responses, offers and cells add to its, and the other keys replace them.
    pub extends: Option<Spanned<String>>,
    /// Such as `emergency`, `social` or `work`.
    #[serde(rename = "type")]
    pub category: Option<String>,
    pub befalls: Option<Befalls>,
    pub expires: Option<Spanned<f64>>,
    /// The most seconds between two updates of its message.
    pub update_every: Option<Spanned<f64>>,
    pub offer: Named<OfferFile>,
    pub anytime: Vec<TransitionFile>,
    pub state: Named<StateFile>,
    /// What its message says from the moment that the state of the same name is entered.
    pub stage: Named<StageFile>,
    pub response: Named<ResponseFile>,
    /// For each identity, and for `default`, the response in each stage.
    pub table: Named<Named<Spanned<CellFile>>>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Befalls {
    /// It goes where they go, and its `me` is them.
    #[default]
    Person,
    /// It stays at a spot or an object, and has no `me`.
    Place,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct StageFile {
    /// The emergency level, on the scale of urgency.
    pub level: Code,
    /// Metres within which people are told of it.
    pub radius: Option<Code>,
    /// The scene's message boards that it is posted to: by name, `local` for the smallest that covers it, or `enclosing` for all that do.
    #[serde(default)]
    pub boards: CodeList,
    /// The most who may take part at once.
    pub capacity: Option<u32>,
    /// Metres round it that nobody walks into.
    pub closes: Option<Code>,
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct ResponseFile {
    /// What it is for, as `why` words it.
    pub goal: Option<String>,
    /// Actions in sequence, for a response that needs no states.
    #[serde(rename = "do")]
    pub steps: Vec<CodeList>,
    pub anytime: Vec<TransitionFile>,
    pub state: Named<StateFile>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(
    untagged,
    deny_unknown_fields,
    expecting = "expected a response, a list of them, a table of their weights, or { consult = \"NAME\" }"
)]
pub(crate) enum CellFile {
    One(String),
    Even(Vec<String>),
    /// A consult whose options are responses.
    Consult {
        consult: String,
    },
    Weighted(indexmap::IndexMap<String, f64>),
}
