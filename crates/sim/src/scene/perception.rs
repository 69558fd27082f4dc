//! How well people make each other out.

use passerby_source::{Problems, Source, Spanned};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::library::{locate, within};

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(super) struct PerceptionFile {
    /// The chance of getting a cue wrong at 10 m, from 0 to 0.5. It is in proportion to the distance.
    noise: Option<Spanned<f64>>,
    /// Metres of width that a body hides, from 0 to 1.
    hiding: Option<Spanned<f64>>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Perception {
    noise: f32,
    pub hiding: f32,
}

impl Default for Perception {
    /// Reconstructed. What is hidden is a face, so a body counts for little more than a head.
    fn default() -> Self {
        Self { noise: 0.1, hiding: 0.25 }
    }
}

impl Perception {
    pub(super) fn load(source: &Source, file: &PerceptionFile) -> Result<Self, Problems> {
        let number = |given: &Option<Spanned<f64>>, name, most, usual: f32| match given {
            Some(given) => within(*given.get_ref(), name, [0.0, most])
                .map(|number| number as f32)
                .map_err(|problem| locate(problem, source, given)),
            None => Ok(usual),
        };
        let usual = Self::default();
        Ok(Self {
            noise: number(&file.noise, "noise", 0.5, usual.noise)?,
            hiding: number(&file.hiding, "hiding", 1.0, usual.hiding)?,
        })
    }

    /// The chance of getting a cue wrong. At a half, it tells nothing.
    #[inline]
    pub fn error_at(self, metres: f32) -> f32 {
        (self.noise * metres / 10.0).min(0.5)
    }
}
