//! What hands do in the air, and how the head answers.

use std::f32::consts::TAU;

use glam::Vec3;

use super::bearing::Manner;
use super::limbs::{Arm, Hand};
use super::stance::Stance;
use crate::math::{arch, mix, ramp, sin_cos, wander};
use crate::{Joint, Side, Skeleton};

const OPEN: [f32; 3] = [0.0, 0.0, 0.03];
const CUPPED: [f32; 3] = [0.15, 0.2, 0.3];
const HOLDING: [f32; 3] = [0.55, 0.6, 0.65];

/// A kind of movement of the hands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Motif {
    Wave,
    Point,
    Beckon,
    Talk,
    Radio,
    Spray,
    Throw,
    Wipe,
    Eat,
    Drink,
    Play,
    Pay,
    Lift,
    // The rest bring the hand to the target.
    Reach,
    Grasp,
    Turn,
    Push,
    Pull,
    Put,
    Give,
    Take,
}

impl Motif {
    /// Any word that it does not know is the gesturing that goes with talk.
    pub fn named(word: &str) -> Self {
        match word {
            "wave" => Self::Wave,
            "point" => Self::Point,
            "beckon" => Self::Beckon,
            "radio" | "phone" => Self::Radio,
            "spray" => Self::Spray,
            "throw" => Self::Throw,
            "wipe" => Self::Wipe,
            "eat" => Self::Eat,
            "drink" => Self::Drink,
            "play" => Self::Play,
            "pay" => Self::Pay,
            "lift" => Self::Lift,
            "reach" | "touch" => Self::Reach,
            "grasp" | "slide" => Self::Grasp,
            "turn" => Self::Turn,
            "push" => Self::Push,
            "pull" => Self::Pull,
            "put" => Self::Put,
            "give" => Self::Give,
            "take" => Self::Take,
            _ => Self::Talk,
        }
    }

    pub fn touches(self) -> bool {
        self as u8 >= Self::Reach as u8
    }

    /// Whether it is done with the hand that holds something, and not with a free one.
    pub fn uses_load(self) -> bool {
        matches!(
            self,
            Self::Eat | Self::Drink | Self::Lift | Self::Put | Self::Give | Self::Spray | Self::Throw | Self::Wipe
        )
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Gesture {
    pub motif: Motif,
    pub side: Side,
    /// What it is aimed at or, for one that [touches](Motif::touches), where the grip ends.
    pub target: Option<Vec3>,
    /// Giving it again with the same beginning changes its target and keeps its rhythm.
    pub began: f64,
    /// When it is due to be complete, if that is known.
    pub ends: Option<f64>,
    pub manner: Manner,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HeadGesture {
    Nod,
    Shake,
}

impl HeadGesture {
    pub fn named(word: &str) -> Option<Self> {
        match word {
            "nod" => Some(Self::Nod),
            "shake_head" | "shake" => Some(Self::Shake),
            _ => None,
        }
    }

    /// Radians of roll, pitch and yaw, `since` seconds after it began.
    pub(super) fn turn(self, since: f32) -> Vec3 {
        let (sin, cos) = sin_cos(TAU * 2.0 * since);
        match self {
            Self::Nod => Vec3::Y * 0.17 * (1.0 - cos),
            Self::Shake => Vec3::new(0.0, 0.05, 0.33 * sin),
        }
    }
}

/// To a point so many metres, on an average adult, ahead of the eyes, out to that side and up.
pub(super) fn from_shoulder_to_face(skeleton: &Skeleton, side: Side, [ahead, out, up]: [f32; 3]) -> Vec3 {
    let eyes = skeleton.rest(side.eye()).with_y(skeleton.rest(Joint::Head).y);
    eyes - skeleton.rest(side.arm()[1]) + Vec3::new(ahead, side.sign() * out, up) * skeleton.size().sqrt()
}

/// Where a hand is, in arm's lengths ahead of its shoulder, outwards and up; how far the elbow is out; and the hand.
type Shape = (Vec3, f32, Hand);

impl Gesture {
    /// Seconds for the hand to come up, which are fewer for a sudden one.
    pub(super) fn attack(&self) -> f32 {
        0.55 - 0.2 * self.manner.time
    }

    /// The shape of the leading hand, and of the other if it takes part. `aim` is a unit vector in the same frame.
    fn shapes(&self, skeleton: &Skeleton, aim: Vec3, seed: u64, time: f64) -> (Shape, Option<Shape>) {
        let Manner { weight, flow, .. } = self.manner;
        let beat = (time - self.began) as f32 * (1.0 + 0.4 * self.manner.time);
        let (size, slack) = ((1.0 + 0.35 * weight) * (1.0 - 0.45 * flow), 1.0 - 0.8 * flow);
        let cycle = |hertz: f32| sin_cos(TAU * hertz * beat);
        let face = |point: [f32; 3]| {
            from_shoulder_to_face(skeleton, Side::Left, point) / (skeleton.arm(Side::Left) + skeleton.grip())
        };
        let v = Vec3::new;
        match self.motif {
            Motif::Wave => {
                let (sin, cos) = cycle(1.9);
                (
                    (v(0.33, 0.36 + 0.18 * size * sin, 0.42), 0.25, Hand::new(1.45, -0.15 + 0.15 * slack * cos, OPEN)),
                    None,
                )
            }
            Motif::Point => ((aim * 0.98, 0.4, Hand::new(0.9, 0.0, [0.7, 0.0, 1.0])), None),
            Motif::Beckon => {
                let near = 0.5 - 0.5 * cycle(1.3).1;
                let curl = [0.1, 0.6 * near, 0.6 * near];
                let at = (aim * 0.75 + v(0.0, 0.0, -0.2)).lerp(v(0.42, 0.0, 0.08), (near * size).min(1.1));
                ((at, 0.25, Hand::new(-1.45, 0.5 * slack * near, curl)), None)
            }
            Motif::Radio => ((face([0.13, 0.05, -0.13]), 0.25, Hand::new(-0.3, 0.1, HOLDING)), None),
            Motif::Eat | Motif::Drink => {
                let up = ramp(0.25, 0.7, 0.5 - 0.5 * cycle(0.33).1);
                let at = v(0.48, -0.15, -0.25).lerp(face([0.14, 0.02, -0.105]), up);
                let twist = if self.motif == Motif::Eat { -0.7 } else { 0.5 * up };
                ((at, 0.25 - 0.15 * up, Hand::new(twist, 0.1, HOLDING)), None)
            }
            Motif::Spray => {
                let sweep = v(0.0, 0.16 * size * cycle(0.5).0, 0.0);
                let nozzle = aim * 0.7 + v(0.0, -0.15, -0.35) + sweep;
                let behind = v(0.36, -0.3, -0.58) - 0.4 * sweep;
                ((nozzle, 0.3, Hand::new(0.0, 0.0, HOLDING)), Some((behind, 0.5, Hand::new(0.2, 0.0, HOLDING))))
            }
            Motif::Throw => {
                let share = (beat / 1.5).fract();
                let thrown = ramp(0.42, 0.64, share) - ramp(0.72, 1.0, share);
                let at = v(0.3, -0.05, -0.72).lerp(aim * 0.9 + v(0.0, -0.15, 0.05), thrown * size.min(1.0));
                let shape = (at + v(0.12 * arch(thrown), 0.0, 0.0), 0.3, Hand::new(-0.2, 0.0, HOLDING));
                (shape, Some((shape.0 * v(0.92, 1.0, 1.0) + v(0.0, -0.1, -0.05), shape.1, shape.2)))
            }
            Motif::Wipe => {
                let (sin, cos) = cycle(1.4);
                (
                    (
                        aim * 0.68 + v(0.08 * cos, 0.2 * sin, 0.0) * size + v(0.0, -0.1, -0.4),
                        0.6,
                        Hand::new(1.4, -0.3, CUPPED),
                    ),
                    None,
                )
            }
            Motif::Play => {
                let strum = v(0.36, -0.3, -0.5 + 0.07 * size * cycle(2.0).0);
                let frets = v(0.46, 0.3 + 0.06 * wander(seed, time), -0.18);
                ((strum, 0.9, Hand::new(0.3, 0.3, CUPPED)), Some((frets, 0.1, Hand::new(-1.4, 0.5, HOLDING))))
            }
            Motif::Pay => {
                let out = 0.5 + 0.5 * wander(seed, time * 0.9);
                (
                    (v(mix(0.5, 0.85, out), -0.12, mix(-0.4, -0.28, out)), 0.3, Hand::new(0.7, 0.0, [0.5, 0.4, 0.6])),
                    None,
                )
            }
            Motif::Lift => ((v(0.42, 0.05, -0.62), 0.2, Hand::new(0.1, 0.0, HOLDING)), None),
            Motif::Talk => {
                let hand = |purpose: u64, height: f32| {
                    let drift = |more: u64, rate: f64| wander(seed ^ purpose ^ more, f64::from(beat) * rate);
                    let at = v(0.5, 0.08, height)
                        + size * v(0.07 * drift(0, 1.7), 0.14 * drift(8, 1.3), 0.12 * drift(16, 2.6));
                    (at, 0.3, Hand::new(-0.7 + 0.5 * drift(24, 1.1), 0.25 * slack * drift(16, 2.6), CUPPED))
                };
                (hand(32, -0.36), Some(hand(64, -0.52)))
            }
            // One that would touch, and has nothing to touch.
            _ => ((v(0.78, -0.1, -0.4), 0.3, Hand::new(0.4, 0.0, CUPPED)), None),
        }
    }

    /// The arms of `stance`, making a gesture that touches nothing.
    pub(super) fn in_the_air(&self, skeleton: &Skeleton, stance: &Stance, seed: u64, time: f64) -> [Arm; 2] {
        let Manner { space, advancing, spreading, rising, opening, .. } = self.manner;
        let (chest, side) = (stance.chest(), self.side);
        let shoulder = stance.shoulder(skeleton, side, &stance.arms[side as usize]);
        let aim = self.target.map_or(Vec3::X, |target| (chest.conjugate() * (target - shoulder)).normalize_or(Vec3::X));
        // An arm goes neither behind nor far across the body.
        let aim = Vec3::new(aim.x.max(0.15), (side.sign() * aim.y).max(-0.6), aim.z).normalize();
        let (leading, other) = self.shapes(skeleton, aim, seed, time);

        // What must meet the mouth or lead the eye to something stays where it is.
        let freedom =
            if matches!(self.motif, Motif::Radio | Motif::Eat | Motif::Drink | Motif::Point) { 0.0 } else { 1.0 };
        let stray = Vec3::from([5, 6, 7].map(|purpose| wander(seed ^ purpose, time * 1.4))) * 0.16 * (-space).max(0.0);
        let shift = freedom * (Vec3::new(0.18 * advancing, 0.24 * spreading, 0.22 * rising) + stray);
        let mut arms = stance.arms;
        for (side, (at, swivel, hand)) in [(side, leading)].into_iter().chain(other.map(|shape| (side.other(), shape)))
        {
            let at = (at + shift).clamp_length_max(0.985) * Vec3::new(1.0, side.sign(), 1.0);
            let arm = &mut arms[side as usize];
            arm.shrug += 0.25 * at.z.max(0.0);
            *arm = arm.reaching(
                skeleton,
                side,
                at * (skeleton.arm(side) + skeleton.grip()),
                swivel + 0.45 * opening,
                hand,
            );
        }
        arms
    }
}
