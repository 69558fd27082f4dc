//! A scene file as authors write it.

use passerby_action::file::{CodeList, Named};
use passerby_source::Spanned;
use schemars::JsonSchema;
use serde::Deserialize;

use super::doors::DoorFile;
use super::drawn::{Layers, PlansFile};
use super::joins::{FlightFile, LiftFile};
use super::timetable::WaveFile;

pub(super) const FORMAT: u32 = 1;

pub(super) type Name = Spanned<String>;
pub(super) type TraitValues = Named<Spanned<toml::Value>>;

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(super) struct SceneFile {
    #[serde(rename = "format")]
    _format: u32,
    pub title: Option<String>,
    pub duration: Option<Spanned<f64>>,
    /// Seconds at the start that are simulated, but left out of the trajectories and the replay.
    pub warm_up: Option<Spanned<f64>>,
    pub seed: Option<u64>,
    pub library: Vec<Name>,
    pub networks: Named<Name>,
    /// A file of characters and clips, for exports.
    pub bodies: Option<String>,
    /// For every crowd that does not say otherwise.
    #[schemars(with = "crate::schema::Traits")]
    pub traits: TraitValues,
    pub plans: PlansFile,
    pub level: Vec<LevelFile>,
    pub place: Vec<PlaceFile>,
    pub stair: Vec<FlightFile>,
    pub escalator: Vec<FlightFile>,
    pub ramp: Vec<FlightFile>,
    pub lift: Vec<LiftFile>,
    pub door: Vec<DoorFile>,
    pub crowd: Vec<CrowdFile>,
    pub tie: Vec<super::ties::TieFile>,
    /// A CSV file with the columns `person`, `knows` and `liking`.
    pub ties: Option<Name>,
    pub tables: Vec<super::tables::TablesFile>,
    pub ensemble: Vec<super::ensembles::GivenFile>,
    pub solo: Vec<super::ensembles::SoloFile>,
    pub perception: super::perception::PerceptionFile,
    pub event: Vec<super::events::EventFile>,
    pub message_board: Vec<super::boards::BoardFile>,
    /// The time of day at the start, such as "08:55".
    pub clock: Option<Name>,
    pub schedule: Vec<super::schedule::EntryFile>,
    /// A CSV file with the columns `who`, `from`, `until`, `do` and `urgency`.
    pub schedules: Option<Name>,
    pub object: Vec<super::objects::ObjectFile>,
    pub start: Vec<super::outset::StartFile>,
    pub direction: Vec<super::script::DirectionFile>,
    pub pin: Vec<super::script::PinFile>,
    pub measure: Vec<super::measures::MeasureFile>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct LevelFile {
    pub name: Name,
    pub plan: CodeList,
    pub elevation: Option<Spanned<f64>>,
    pub storey: Option<Spanned<f64>>,
    pub units: Option<Name>,
    pub scale: Option<Spanned<f64>>,
    #[serde(default)]
    pub layers: Layers,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(super) enum PlaceKind {
    #[default]
    Area,
    Exit,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct PlaceFile {
    pub name: Name,
    #[serde(default)]
    pub kind: PlaceKind,
    pub level: Option<Name>,
    pub area: Spanned<String>,
    /// Any word, such as `classroom`, by which behaviours and primings find it.
    #[serde(rename = "type")]
    pub category: Option<String>,
}

/// How someone picks among several goals.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Choose {
    #[default]
    Quickest,
    Nearest,
    Random,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct CrowdFile {
    pub name: Name,
    pub count: Option<Spanned<u64>>,
    pub people: Option<Name>,
    #[serde(default)]
    pub from: CodeList,
    #[serde(default)]
    pub goal: CodeList,
    #[serde(default)]
    pub choose: Choose,
    #[serde(default)]
    pub round: CodeList,
    #[schemars(with = "Option<crate::schema::Drawn>")]
    pub entry_time: Option<Spanned<toml::Value>>,
    pub rate: Option<Spanned<f64>>,
    #[serde(default)]
    pub timetable: Vec<Spanned<WaveFile>>,
    /// How many of this crowd each person knows, on average.
    pub acquaintances: Option<Spanned<f64>>,
    /// How much they like them.
    #[schemars(with = "Option<crate::schema::Drawn>")]
    pub liking: Option<Spanned<toml::Value>>,
    /// A weight for each size of group, such as { 1 = 5, 2 = 3 }.
    #[serde(default)]
    pub groups: Named<Spanned<f64>>,
    #[serde(default)]
    pub identities: CodeList,
    /// The identity that is to the fore at the start.
    pub primed: Option<Name>,
    /// The places and people that are theirs, by tag.
    #[serde(default)]
    pub tags: Named<CodeList>,
    pub behaviours: Option<CodeList>,
    #[serde(default)]
    #[schemars(with = "crate::schema::Traits")]
    pub traits: TraitValues,
}
