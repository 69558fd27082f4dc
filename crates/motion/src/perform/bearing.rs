//! How age, haste, mood, Effort and Shape come to one way of carrying oneself. All the amounts are chosen by eye.

use crate::math::{chance, mix, ramp};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Mood {
    #[default]
    Neutral,
    Happy,
    Angry,
    Depressed,
    Afraid,
}

impl Mood {
    /// Any word that it does not know is neutral.
    pub fn named(word: &str) -> Self {
        match word {
            "happy" => Self::Happy,
            "angry" => Self::Angry,
            "depressed" | "sad" => Self::Depressed,
            "afraid" => Self::Afraid,
            _ => Self::Neutral,
        }
    }
}

/// Laban's Effort and Shape, each from -1 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Manner {
    /// Light to strong.
    pub weight: f32,
    /// Indirect to direct.
    pub space: f32,
    /// Sustained to sudden.
    pub time: f32,
    /// Free to bound.
    pub flow: f32,
    pub advancing: f32,
    pub spreading: f32,
    pub rising: f32,
    pub opening: f32,
}

impl From<[f32; 8]> for Manner {
    fn from(values: [f32; 8]) -> Self {
        let [weight, space, time, flow, advancing, spreading, rising, opening] = values.map(|it| it.clamp(-1.0, 1.0));
        Self { weight, space, time, flow, advancing, spreading, rising, opening }
    }
}

/// All that colours someone's movement.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Style {
    /// Years.
    pub age: f32,
    /// From 0 to 1.
    pub haste: f32,
    pub mood: Mood,
    pub manner: Manner,
}

impl Default for Style {
    fn default() -> Self {
        Self { age: 35.0, haste: 0.5, mood: Mood::Neutral, manner: Manner::default() }
    }
}

macro_rules! bearing {
    ($($(#[$doc:meta])* $field:ident,)*) => {
        /// Angles are radians, and lengths are metres on an average adult.
        #[derive(Clone, Copy, Debug)]
        pub(super) struct Bearing { $($(#[$doc])* pub $field: f32,)* }

        impl Bearing {
            pub fn mix(self, to: Self, share: f32) -> Self {
                Self { $($field: mix(self.$field, to.$field, share),)* }
            }
        }
    };
}

bearing! {
    /// Forward, from the hips while moving; and in the back.
    lean, stoop,
    head_drop,
    /// Of the hips.
    sink,
    /// Forward and up.
    hunch, shrug,
    /// Multiples of the usual: the arms' swing, the feet's lift and roll, the hips' sway, steps a minute.
    swing, spring, sway, cadence,
    /// Added to the gap between the feet.
    straddle,
    elbows, arms_out, fists,
    /// How far the hands and the head stray from the straight way.
    straying,
    happy, angry, sad, afraid,
}

impl Bearing {
    pub fn new(style: &Style, seed: u64) -> Self {
        let Manner { weight, space, time, flow, advancing, spreading, rising, opening } = style.manner;
        let [happy, angry, sad, afraid] =
            [Mood::Happy, Mood::Angry, Mood::Depressed, Mood::Afraid].map(|mood| f32::from(style.mood == mood));
        let (old, young) = (ramp(58.0, 90.0, style.age), 1.0 - ramp(5.0, 15.0, style.age));
        let haste = 2.0 * style.haste.clamp(0.0, 1.0) - 1.0;
        let own = |purpose: u64| 2.0 * chance(seed, purpose) - 1.0;
        let swing = 1.0 + 0.2 * own(1) + 0.25 * haste + 0.45 * happy + 0.3 * angry + 0.3 * young + 0.2 * weight;
        Self {
            lean: 0.035 * haste + 0.14 * advancing + 0.09 * angry + 0.08 * old,
            stoop: 0.03 * own(2) + 0.36 * old + 0.3 * sad + 0.14 * afraid + 0.06 * angry - 0.07 * happy
                + 0.08 * advancing
                - 0.16 * rising,
            head_drop: 0.03 + 0.42 * sad + 0.12 * angry + 0.12 * old - 0.12 * happy - 0.18 * rising,
            sink: (0.02 * old + 0.012 * (sad + afraid) + 0.025 * weight - 0.04 * rising).max(0.0),
            hunch: 0.22 * sad + 0.15 * old + 0.15 * afraid - 0.08 * happy - 0.2 * opening,
            shrug: 0.12 * angry + 0.18 * afraid - 0.1 * sad + 0.06 * rising + 0.06 * flow,
            swing: swing * (1.0 - 0.45 * old) * (1.0 - 0.7 * (sad + afraid)) * (1.0 - 0.55 * flow),
            spring: (1.0 + 0.4 * happy + 0.3 * young - 0.35 * sad - 0.2 * weight + 0.2 * rising) * (1.0 - 0.4 * old),
            sway: 1.0 + 0.2 * own(3) + 0.4 * happy + 0.5 * weight.max(0.0) - 0.4 * flow - 0.3 * space + 0.3 * old,
            cadence: 1.0 + 0.015 * haste + 0.03 * old + 0.02 * (angry + afraid) - 0.02 * sad + 0.08 * time,
            straddle: 0.04 * old + 0.04 * angry + 0.06 * spreading + 0.02 * weight,
            elbows: (0.06 * own(4) + 0.14 * haste + 0.5 * angry + 0.25 * old + 0.7 * afraid + 0.25 * flow).max(-0.1),
            arms_out: (0.1 * angry + 0.05 * happy + 0.2 * spreading + 0.08 * opening).max(-0.03),
            fists: (angry + 0.6 * weight + 0.3 * flow - 0.2 * opening).clamp(-0.2, 1.0),
            straying: (0.25 - 0.75 * space).max(0.0),
            happy,
            angry,
            sad,
            afraid,
        }
    }
}
