//! A library file as authors write it.

use passerby_action::english::EnglishFile;
use passerby_action::file::{ActionFile, Code, CodeList, Named, StateFile, TransitionFile};
use passerby_source::Spanned;
use schemars::JsonSchema;
use serde::Deserialize;

use super::agents::AgentFile;
use super::ensemble::EnsembleFile;
use super::event_file::EventFile;
use super::identity::{IdentityFile, PrimingFile, TagFile};
use super::kind_file::{KindFile, StateValue};

pub(crate) const FORMAT: u32 = 1;

/// Any mix of traits, actions, objects, consults, roles, events and ensembles. Its roles are one behaviour, named after the file.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct LibraryFile {
    #[serde(rename = "format")]
    _format: u32,
    /// Whether even a crowd that lists its behaviours has this one.
    pub always: bool,
    /// Roles (the trait) whose holders are remembered when seen.
    pub remembers: Vec<String>,
    /// Activities and messages that belong on a run's timeline.
    pub notable: Vec<String>,
    #[serde(rename = "trait")]
    pub traits: Named<TraitFile>,
    pub action: Named<ActionFile>,
    /// Kinds of object.
    pub object: Named<KindFile>,
    pub agent: Named<AgentFile>,
    /// The blackboard's entries, each with its first value.
    pub board: Named<StateValue>,
    pub english: EnglishFile,
    pub consult: Named<ConsultFile>,
    pub role: Named<RoleFile>,
    pub event: Named<EventFile>,
    pub ensemble: Named<EnsembleFile>,
    pub identity: Named<IdentityFile>,
    pub tag: Named<TagFile>,
    pub priming: Vec<Spanned<PrimingFile>>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct TraitFile {
    #[schemars(with = "Option<crate::schema::TraitValue>")]
    pub default: Option<Spanned<toml::Value>>,
    /// For a number; 0 to 1 if left out.
    pub range: Option<[f64; 2]>,
    /// Makes it a name: one of these, or any if the list is empty.
    pub names: Option<Vec<String>>,
    /// Whether others can see it.
    #[serde(default)]
    pub visible: bool,
    /// Where no scene gives it, it is shifted by these multiples of how far other traits are from the middle of their range.
    #[serde(default)]
    pub follows: Named<f64>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct ConsultFile {
    /// A name or a path; the consult's own name if left out.
    pub network: Option<Spanned<String>>,
    pub ask: Spanned<String>,
    #[serde(default)]
    pub evidence: Named<Code>,
    #[serde(default)]
    pub likelihood: Named<CodeList>,
    #[serde(default)]
    pub prior: Named<CodeList>,
    #[serde(default)]
    pub parameters: Named<Code>,
    /// Nodes above that a scene's own network need not have.
    #[serde(default)]
    pub optional: Vec<String>,
    /// The right answer, by which the engine judges the reading. No mind learns it.
    pub truth: Option<Code>,
    /// The person who is read. With it, each misreading goes on the record.
    pub about: Option<Code>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct RoleFile {
    /// What it is for, as `why` words it.
    pub goal: Option<String>,
    /// The events and messages that start it. With none, it starts on entering the scene.
    #[serde(default)]
    pub notices: CodeList,
    pub when: Option<Code>,
    pub urgency: Code,
    /// Seconds.
    pub expires: Option<Spanned<f64>>,
    /// Seconds before it may start again for the same event or source.
    pub again_after: Option<Spanned<f64>>,
    #[serde(default)]
    pub anytime: Vec<TransitionFile>,
    pub state: Named<StateFile>,
}
