//! Postures, and the ways from one to another.

use std::f32::consts::FRAC_PI_2;

use glam::{Vec2, Vec3};

use super::feet::Foot;
use super::limbs::{Arm, Hand};
use super::stance::Stance;
use crate::math::{arch, pitch, ramp, roll, wander, yaw};
use crate::{Joint, Side, Skeleton};

/// Metres from the middle of a seat to the feet of whoever sits on it.
pub(super) const BEFORE_SEAT: f32 = 0.42;
/// Seconds from one jump to the next.
const JUMP: f32 = 1.2;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Posture {
    /// On their feet, whether still or going.
    #[default]
    Standing,
    /// On the middle of a seat's top, or else on the floor.
    Sitting(Option<Vec3>),
    Kneeling,
    Crouching,
    Lying,
    Staggering,
    Jumping,
}

impl Posture {
    /// Any word that it does not know is standing.
    pub fn named(word: &str, seat: Option<Vec3>) -> Self {
        match word {
            "sitting" => Self::Sitting(seat),
            "kneeling" => Self::Kneeling,
            "crouching" | "squatting" => Self::Crouching,
            "lying" => Self::Lying,
            "staggering" => Self::Staggering,
            "jumping" => Self::Jumping,
            _ => Self::Standing,
        }
    }
}

/// A shape that a body holds or passes through.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Key {
    #[default]
    Upright,
    /// Half way on to a seat whose top is at this height, and on it.
    Perched(f32),
    Seated(f32),
    Kneeling,
    Squatting,
    /// With the knees giving way.
    Buckled,
    OnFloor,
    Lying {
        senseless: bool,
    },
    Reeling,
    Jumping,
}

impl Key {
    pub fn of(posture: Posture) -> Self {
        match posture {
            Posture::Standing => Self::Upright,
            Posture::Sitting(seat) => seat.map_or(Self::OnFloor, |seat| Self::Seated(seat.z)),
            Posture::Kneeling => Self::Kneeling,
            Posture::Crouching => Self::Squatting,
            Posture::Lying => Self::Lying { senseless: false },
            Posture::Staggering => Self::Reeling,
            Posture::Jumping => Self::Jumping,
        }
    }

    /// The keys from this one to `goal`, each with its seconds, and whether they come before the time of the change.
    /// Someone who gets up may walk off at once, so they must be up by then.
    pub fn way_to(self, goal: Self) -> (Vec<(Self, f32)>, bool) {
        let is_down = |key| matches!(key, Self::OnFloor | Self::Lying { .. });
        let mut way = match (self, goal) {
            (Self::Reeling, Self::Lying { .. }) => {
                return (
                    vec![(Self::Buckled, 0.45), (Self::OnFloor, 0.42), (Self::Lying { senseless: true }, 0.5)],
                    true,
                );
            }
            (Self::Lying { .. }, Self::OnFloor) | (Self::OnFloor, Self::Lying { .. }) => vec![],
            (Self::Lying { .. }, _) => vec![(Self::OnFloor, 0.9), (Self::Squatting, 0.8)],
            (_, Self::Lying { .. }) => vec![(Self::Squatting, 0.8), (Self::OnFloor, 0.8)],
            _ if is_down(self) || is_down(goal) => vec![(Self::Squatting, 0.7)],
            (Self::Seated(top), _) | (_, Self::Seated(top)) => vec![(Self::Perched(top), 0.65)],
            (Self::Upright, Self::Reeling | Self::Jumping) => return (vec![(goal, 0.3)], false),
            (Self::Reeling | Self::Jumping, _) => return (vec![(goal, 0.35)], false),
            (Self::Upright, _) => return (vec![(goal, 0.9)], false),
            _ => vec![],
        };
        way.push((goal, if way.is_empty() { 0.9 } else { 0.7 }));
        (way, true)
    }
}

/// How far someone who staggers has lurched from their spot.
pub(super) fn lurch(seed: u64, time: f64) -> Vec2 {
    0.2 * Vec2::new(wander(seed ^ 2, time * 1.3), wander(seed ^ 3, time * 1.5))
}

pub(super) struct Poser<'a> {
    pub skeleton: &'a Skeleton,
    /// How they would be on their feet.
    pub standing: &'a Stance,
    pub ground: Vec3,
    pub heading: f32,
    pub seed: u64,
    pub time: f64,
}

impl Poser<'_> {
    /// From metres on an average adult, ahead, to the left and up.
    fn at(&self, point: [f32; 3]) -> Vec3 {
        self.ground + yaw(self.heading) * Vec3::from(point) * self.skeleton.size()
    }

    fn foot(&self, side: Side, [ahead, out]: [f32; 2], toe_out: f32, tilt: f32) -> Foot {
        let at = self.at([ahead, side.sign() * out, 0.0]);
        Foot::over(self.skeleton, side, at, self.heading + side.sign() * toe_out, tilt)
    }

    /// Feet where they stood, and both arms alike.
    fn shaped(&self, hips: Vec3, [lean, bend]: [f32; 2], swing: [f32; 3], elbow: f32, hand: Hand) -> Stance {
        Stance {
            hips,
            pelvis: yaw(self.heading) * pitch(lean),
            back: Vec3::new(0.0, bend + 0.5 * self.standing.back.y, 0.0),
            upright: 0.0,
            arms: Side::BOTH.map(|side| Arm::swung(side, swing, elbow, hand)),
            ..*self.standing
        }
    }

    /// `since` is the seconds since the key began.
    pub fn stance(&self, key: Key, since: f32) -> Stance {
        let (skeleton, size) = (self.skeleton, self.skeleton.size());
        let flat = Hand::new(1.3, -0.1, [0.1, 0.15, 0.2]);
        // From the hip joints to the middle of the hips, and to the knees.
        let (pelvis, thigh) = (-skeleton.offsets[Joint::LeftUpperLeg].z, -skeleton.offsets[Joint::LeftLowerLeg].z);
        let on_seat = |top: f32| self.at([-0.97 * thigh / size, 0.0, 0.0]).with_z(top + 0.075 * size + pelvis);
        match key {
            Key::Upright => *self.standing,
            Key::Perched(top) => {
                let hips = on_seat(top).lerp(self.standing.hips, 0.33);
                self.shaped(hips, [0.5, 0.3], [0.75, 0.15, 0.3], 0.6, flat)
            }
            Key::Seated(top) => {
                let mut stance = self.shaped(on_seat(top), [-0.14, 0.16], [0.16, 0.1, 0.42], 0.95, flat);
                // Short legs dangle.
                let lowest = top + 0.03 * size - (skeleton.leg(Side::Left) - thigh);
                stance.feet.iter_mut().for_each(|foot| foot.ankle.z = foot.ankle.z.max(lowest));
                stance
            }
            Key::Kneeling => {
                let hips = self.at([0.0; 3]) + Vec3::Z * (0.98 * thigh + 0.055 * size + pelvis);
                let mut stance = self.shaped(hips, [0.1, 0.25], [0.35, 0.12, 0.2], 0.4, Hand::LOOSE);
                stance.feet =
                    [self.foot(Side::Left, [0.4, 0.13], 0.1, 0.0), self.foot(Side::Right, [-0.5, 0.1], 0.0, 1.3)];
                stance.arms[0] = Arm::swung(Side::Left, [0.62, 0.16, 0.5], 0.95, flat);
                stance
            }
            Key::Squatting => {
                self.shaped(self.at([-0.17, 0.0, 0.42]), [0.45, 0.45], [1.05, 0.25, 0.3], 0.6, Hand::LOOSE)
            }
            Key::Buckled => {
                let stance = self.shaped(self.at([-0.08, 0.04, 0.52]), [0.1, 0.5], [0.45, 0.2, 0.0], 0.3, Hand::LOOSE);
                Stance { head: Vec3::new(0.2, 0.5, 0.0), gazing: 0.0, senseless: 1.0, ..stance }
            }
            Key::OnFloor => {
                let hips = self.at([0.0, 0.0, 0.085]) + Vec3::Z * pelvis;
                let stance = self.shaped(hips, [-0.5, 0.6], [0.6, 0.2, 0.35], 0.75, flat);
                Stance { feet: Side::BOTH.map(|side| self.foot(side, [0.56, 0.14], 0.2, 0.0)), ..stance }
            }
            Key::Lying { senseless } => self.lying(senseless),
            Key::Reeling => self.reeling(),
            Key::Jumping => self.jumping(since.rem_euclid(JUMP) / JUMP),
        }
    }

    fn lying(&self, senseless: bool) -> Stance {
        let hand = Hand::new(if senseless { -0.9 } else { 1.2 }, 0.0, [0.2, 0.3, 0.4]);
        let mut stance = self.shaped(self.at([0.0, 0.0, 0.115]), [-FRAC_PI_2, 0.0], [-0.14, 0.2, 0.0], 0.12, hand);
        let long = (0.992 * self.skeleton.leg(Side::Left) - self.skeleton.offsets[Joint::LeftUpperLeg].z)
            / self.skeleton.size();
        let foot = |side: Side, ahead: f32, splay: f32| Foot {
            ankle: self.at([ahead, side.sign() * 0.15, 0.07]),
            turn: yaw(self.heading) * roll(-side.sign() * splay) * pitch(-1.05),
            toes: 0.0,
        };
        stance.feet = [foot(Side::Left, long, 0.4), foot(Side::Right, long, 0.4)];
        (stance.back.y, stance.gazing, stance.senseless) = (0.0, 0.0, f32::from(senseless));
        if senseless {
            stance.feet[1] = foot(Side::Right, long - 0.1, 1.25);
            stance.arms[0] = Arm::swung(Side::Left, [-0.24, 0.85, -1.45], 0.7, hand);
            stance.arms[1] = Arm::swung(Side::Right, [-0.1, 0.35, 1.15], 1.35, Hand::new(0.2, 0.2, [0.2, 0.3, 0.4]));
            stance.head = Vec3::new(0.0, 0.0, 0.7);
        }
        stance
    }

    fn reeling(&self) -> Stance {
        let (size, swing) = (self.skeleton.size(), |purpose: u64| wander(self.seed ^ purpose, self.time * 1.6));
        let mut stance = Stance { gazing: 0.3, senseless: 0.5, ..*self.standing };
        stance.hips.z -= size * (0.06 + 0.025 * swing(4));
        stance.back += Vec3::new(0.25 * swing(3), 0.35 + 0.15 * swing(2), 0.15 * swing(5));
        stance.head = Vec3::new(0.2 * swing(6), 0.2, 0.0);
        stance.arms[0] = Arm::swung(Side::Left, [0.5, 0.65 + 0.3 * swing(7), 0.0], 0.5, Hand::new(1.0, -0.3, [0.0; 3]));
        let brow = super::gesture::from_shoulder_to_face(self.skeleton, Side::Right, [0.1, 0.04, 0.02]);
        stance.arms[1] = stance.arms[1].reaching(self.skeleton, Side::Right, brow, 0.5, Hand::new(-0.6, 0.2, [0.1; 3]));
        stance
    }

    /// They crouch, push off, fly on a parabola, and land into a crouch.
    fn jumping(&self, share: f32) -> Stance {
        let (size, (off, down)) = (self.skeleton.size(), (0.36, 0.74));
        let bump = |from: f32, middle: f32, to: f32| ramp(from, middle, share) - ramp(middle, to, share);
        let crouch = bump(0.0, 0.22, off + 0.02) + 0.75 * bump(down - 0.02, 0.85, 1.0);
        let (flight, stretch) = (arch((share - off) / (down - off)), ramp(0.28, 0.42, share) - ramp(0.66, 0.8, share));
        let hips = self.standing.hips + self.at([-0.1 * crouch, 0.0, 0.255 * flight - 0.22 * crouch]) - self.ground;
        let arms = 1.3 * bump(0.22, 0.5, 0.95) - 0.6 * bump(0.0, 0.2, 0.36);
        let mut stance =
            self.shaped(hips, [0.4 * crouch, 0.25 * crouch], [arms, 0.2, 0.0], 0.3 + 0.5 * stretch, Hand::LOOSE);
        for foot in &mut stance.feet {
            foot.ankle.z += size * (0.27 * flight + 0.07 * stretch);
            (foot.turn, foot.toes) = (foot.turn * pitch(0.55 * stretch), 0.55 * stretch * (1.0 - flight));
        }
        stance
    }
}
