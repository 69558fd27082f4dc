//! Mood, blinking and lips.

use super::bearing::Bearing;
use crate::EXPRESSIONS;
use crate::math::{chance, ramp, wander};

/// One blink falls somewhere in each span of so many seconds: about 17 a minute.
const BLINK_EVERY: f64 = 3.5;
/// Seconds for the lids to fall, and until they are up again.
const BLINK: (f32, f32) = (0.08, 0.24);
const SYLLABLES_A_SECOND: f64 = 4.5;

/// `speaking` and `senseless` are from 0 to 1. The lips follow the rhythm of speech, and not its words.
#[inline]
pub(super) fn face(bearing: &Bearing, speaking: f32, senseless: f32, seed: u64, time: f64) -> [f32; EXPRESSIONS.len()] {
    let span = (time / BLINK_EVERY) as u64;
    let since = (time - span as f64 * BLINK_EVERY) as f32 - chance(seed, span) * (BLINK_EVERY as f32 - BLINK.1);
    let blink = ramp(0.0, BLINK.0, since) - ramp(BLINK.0 + 0.03, BLINK.1, since);
    let (mut open, mut round) = (0.15 * senseless, 0.0);
    if speaking > 0.0 {
        let syllable = time * SYLLABLES_A_SECOND;
        let opening = speaking * crate::math::arch(syllable.fract() as f32) * (0.7 + 0.3 * wander(seed, syllable));
        let rounded = ramp(0.0, 0.6, wander(seed ^ 9, syllable));
        (open, round) = (open.max(opening * (1.0 - rounded)), opening * rounded);
    }
    let awake = 1.0 - senseless;
    [
        blink.max(senseless),
        awake * bearing.happy,
        awake * bearing.angry,
        awake * bearing.sad,
        awake * bearing.afraid,
        open,
        round,
    ]
}
