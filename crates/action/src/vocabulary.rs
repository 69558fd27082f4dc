//! The words that a host gives to authors.

use std::ops::BitOr;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use crate::{Type, Typed};

/// A position in [`Vocabulary::cues`].
pub type CueId = u32;
/// A position in [`Vocabulary::primitives`].
pub type PrimitiveId = u32;

/// The primitives behind `owner.state = value` and `+=`. They are given the owner, the [`CueId`] and the value.
pub const ASSIGN: &str = "=";
pub const ADD: &str = "+=";
/// The cue that tests whether an object is of a kind. A host that lists kinds must have it.
pub const IS_A: &str = "is_a";

/// A set of parts of the body. Two goals run at once only if they need none in common.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Channels(u8);

impl Channels {
    pub const NONE: Self = Self(0);
    /// Walking, facing and posture.
    pub const LEGS: Self = Self(1);
    pub const GAZE: Self = Self(2);
    pub const HANDS: Self = Self(4);
    pub const VOICE: Self = Self(8);
    pub const ALL: Self = Self(15);

    pub fn overlaps(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    /// The name of a part that both need.
    pub fn shared(self, other: Self) -> Option<&'static str> {
        ["legs", "gaze", "hands", "voice"].get((self.0 & other.0).trailing_zeros() as usize).copied()
    }
}

impl BitOr for Channels {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// Something that can be sensed or recalled.
#[derive(Clone, Debug)]
pub struct CueSignature {
    pub parameters: Vec<Type>,
    pub result: Typed,
    /// Whether it draws a random number. Such a cue is refused where it would be drawn again and again.
    pub draws: bool,
    /// Whether it tells what no mind can know. Such a cue serves only to judge a reading.
    pub reveals: bool,
}

/// Something that a body can do.
#[derive(Clone, Debug)]
pub struct PrimitiveSignature {
    pub parameters: Vec<Type>,
    pub channels: Channels,
}

#[derive(Clone, Debug, Default)]
pub struct Vocabulary {
    pub cues: IndexMap<String, CueSignature>,
    pub primitives: IndexMap<String, PrimitiveSignature>,
    /// The cues whose values can be assigned.
    pub settable: std::ops::Range<CueId>,
    /// The kinds of object.
    pub kinds: Vec<String>,
}
