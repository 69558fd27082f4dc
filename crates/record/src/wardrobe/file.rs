//! A bodies file as authors write it.

use passerby_action::file::{CodeList, Named};
use passerby_motion::Parts;
use passerby_source::{Problems, Source, Spanned};
use schemars::JsonSchema;
use serde::Deserialize;

const FORMAT: u32 = 1;

/// Characters, who wears them, and the clips that actions play. Paths are relative to this file.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(super) struct BodiesFile {
    #[serde(rename = "format")]
    _format: u32,
    pub character: Named<CharacterFile>,
    pub clip: Named<ClipFile>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct CharacterFile {
    /// glTF or VRM.
    pub file: Spanned<String>,
    /// A mapping file, if it is not FILE.joints.toml.
    pub joints: Option<Spanned<String>>,
    /// Metres; the person's own if left out.
    pub height: Option<Spanned<f32>>,
    #[serde(default)]
    pub people: CodeList,
    #[serde(default)]
    pub crowds: CodeList,
    #[serde(default)]
    pub roles: CodeList,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct ClipFile {
    /// BVH, glTF or VRM Animation.
    pub file: Spanned<String>,
    /// A mapping file, if it is not FILE.joints.toml.
    pub joints: Option<Spanned<String>>,
    /// Its name in a file that holds several.
    pub animation: Option<String>,
    /// Seconds.
    pub from: Option<f32>,
    pub to: Option<f32>,
    /// Actions, gestures or postures; the clip's own name if left out.
    #[serde(default)]
    pub actions: CodeList,
    /// whole, upper, arms, left_arm, right_arm or head.
    #[serde(default)]
    #[schemars(with = "Option<String>")]
    pub parts: Parts,
    #[serde(default)]
    pub repeat: bool,
    /// Whether it is a reach, to be bent so that it ends at the action's target.
    #[serde(default)]
    pub reach: bool,
    /// Who plays it; everyone if all three are left out.
    #[serde(default)]
    pub people: CodeList,
    #[serde(default)]
    pub crowds: CodeList,
    #[serde(default)]
    pub roles: CodeList,
}

impl BodiesFile {
    pub fn read(source: &Source) -> Result<Self, Problems> {
        source.check_format(FORMAT)?;
        source.toml()
    }
}

/// The JSON Schema of a bodies file.
pub fn bodies_schema() -> String {
    passerby_source::schema_of::<BodiesFile>("A Passerby bodies file")
}
