//! An ensemble as authors write it.

use passerby_action::file::{Code, CodeList, Named, StateFile, TransitionFile};
use passerby_learn::Settings;
use passerby_learn::imitation::Rules;
use passerby_source::Spanned;
use schemars::JsonSchema;
use serde::Deserialize;

type Name = Spanned<String>;

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct EnsembleFile {
    /// What ratings are learnt from: numbers, or true or false. The other expressions can use them by name.
    pub feature: Named<Code>,
    /// What the models choose among.
    pub option: Named<OptionFile>,
    pub model: Named<ModelFile>,
    /// A CSV file; `NAME-ratings.csv` if left out.
    pub ratings: Option<Name>,
    pub settings: Option<Spanned<Settings>>,
    /// For each option that does not say.
    pub reconsider: Option<Spanned<f64>>,
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct OptionFile {
    /// What it is for, as `why` words it.
    pub goal: Option<String>,
    pub doing: Option<String>,
    /// Actions in sequence. With neither these nor states, the option leaves them to their other goals.
    #[serde(rename = "do")]
    pub steps: Vec<CodeList>,
    pub anytime: Vec<TransitionFile>,
    pub state: Named<StateFile>,
    /// A model that proposes it while this is not true abstains.
    pub possible: Option<Code>,
    pub urgency: Option<Code>,
    /// Seconds after which the models are asked again, though it has not ended.
    pub reconsider: Option<Spanned<f64>>,
    /// How alike it is to other options, from 0 to 1.
    pub like: Named<f64>,
    /// For an imitator: what would be left after it. Below 0 is fatal.
    pub health: Option<Code>,
    /// For an imitator, on any scale.
    pub benefit: Option<Code>,
}

/// It has one of `rule`, `consult`, `primed`, `imitates`, `registered` and `model`.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct ModelFile {
    /// It abstains unless this is true.
    pub when: Option<Code>,
    /// In place of the option's.
    pub urgency: Option<Code>,
    /// An expression that names an option, or is unknown.
    pub rule: Option<Code>,
    /// A consult of this file, whose answers are options.
    pub consult: Option<Name>,
    /// An option for each identity that may be to the fore, and for `default`.
    pub primed: Option<Named<Name>>,
    /// The network that is learnt from a player. Their choices are in a CSV file of the same name.
    pub imitates: Option<Name>,
    /// The features that an imitator goes by, each with the rising values at which its bands start.
    pub cues: Named<Vec<f32>>,
    /// An imitator's types of player.
    pub types: Vec<String>,
    /// An imitator's self-learning.
    pub rules: Option<Spanned<Rules>>,
    /// A model that the program has added to the registry.
    pub registered: Option<Name>,
    /// Makes it an ensemble itself, with the same features and options.
    pub model: Named<ModelFile>,
    pub ratings: Option<Name>,
    pub settings: Option<Spanned<Settings>>,
}
