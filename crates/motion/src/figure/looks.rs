//! What someone's skin, hair and clothes are like. Everything is drawn from their seed.

use std::cell::Cell;

use glam::Vec3;

use super::Person;
use crate::Colour;
use crate::math::{chance, ramp};

const SKINS: [u32; 8] = [0xf6d3b8, 0xf0c3a2, 0xe6b48f, 0xd9a179, 0xc48a60, 0xa96f48, 0x8a5636, 0x6b4129];
/// Darkest first.
const HAIRS: [u32; 7] = [0x1d1917, 0x2b211c, 0x45301f, 0x63422a, 0x8a5a30, 0xc9a160, 0xa34e26];
const IRISES: [u32; 4] = [0x3a2415, 0x5a3a1c, 0x3f6b4a, 0x3d6a9a];
const BRIGHT: [u32; 10] =
    [0xd9534a, 0xf0a63a, 0x4f9d69, 0x3f86c6, 0x8e6bbf, 0xe87fa0, 0x2fa7a0, 0xf2d14b, 0xe8703a, 0x5bb5e0];
const MUTED: [u32; 12] = [
    0x9c4a42, 0xc79a4a, 0x5d7d5a, 0x4a6d96, 0x6f5a86, 0xc98a8a, 0x3c7f80, 0xe3ddd0, 0x7d8791, 0x8a6a4d, 0x2f4058,
    0xb8623c,
];
const PALE: [u32; 5] = [0xf4f2ec, 0xcfe0f0, 0xf0dcdc, 0xe9e3cf, 0xdde8dc];
const SUITS: [u32; 5] = [0x2b3650, 0x3d4047, 0x5a6069, 0x4d4038, 0x25272c];
const TROUSERS: [u32; 8] = [0x35496b, 0x4d6890, 0x2a2d35, 0x55585e, 0xa8946e, 0x4b4237, 0x46523f, 0x27354f];
const SHOES: [u32; 5] = [0x26221f, 0x4f3322, 0x7a5232, 0xe9e7e1, 0x39445a];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Hair {
    Cropped,
    Parted,
    Curly,
    Balding,
    Bob,
    Long,
    Ponytail,
    Bun,
    Pigtails,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Top {
    /// With short sleeves or long.
    Jersey(bool),
    /// Tucked in, with a collar and a belt.
    Shirt,
    /// Open over a shirt of this colour.
    Jacket(Vec3),
    Uniform,
    /// A firefighter's coat, with reflective bands.
    Turnout,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Bottom {
    Trousers,
    Shorts,
    Skirt,
}

/// Colours are linear.
#[derive(Clone, Copy, Debug)]
pub(super) struct Looks {
    pub skin: Vec3,
    pub lips: Vec3,
    pub iris: Vec3,
    pub hair: (Hair, Vec3),
    pub beard: bool,
    pub glasses: bool,
    /// From 0 to 1: longer lashes and finer brows.
    pub delicate: f32,
    pub top: (Top, Vec3),
    pub bottom: (Bottom, Vec3),
    pub shoes: Vec3,
    pub tie: Option<Vec3>,
    pub gloves: Option<Vec3>,
    pub backpack: Option<Vec3>,
}

pub(super) fn colour(srgb: u32) -> Vec3 {
    Colour(srgb).linear()
}

struct Dice(u64, Cell<u64>);

impl Dice {
    fn roll(&self) -> f32 {
        chance(self.0, self.1.replace(self.1.get() + 1))
    }

    fn pick<T: Copy>(&self, among: &[T]) -> T {
        among[(self.roll() * among.len() as f32) as usize]
    }

    fn colour(&self, among: &[u32]) -> Vec3 {
        colour(self.pick(among))
    }
}

impl Looks {
    pub fn new(person: &Person) -> Self {
        use Hair::*;
        let (dice, years) = (Dice(person.seed, Cell::new(200)), person.years());
        let (is_she, is_child, is_old) = (dice.roll() < person.feminine(), years < 14.0, years > 64.0);
        let tone = (dice.roll() * SKINS.len() as f32) as usize;
        let (skin, fairest) = (colour(SKINS[tone]), if tone < 3 { HAIRS.len() } else { 3 });
        let style = dice.pick(match (is_she, is_child, years > 52.0) {
            (true, true, _) => &[Pigtails, Ponytail, Bob, Long, Pigtails][..],
            (true, _, false) => &[Bob, Long, Long, Ponytail, Bun, Curly],
            (true, _, true) => &[Bob, Bun, Bun, Curly],
            (false, _, false) => &[Cropped, Cropped, Parted, Parted, Curly],
            (false, _, true) => &[Cropped, Parted, Balding, Balding],
        });
        let grey = ramp(45.0, 72.0, years + 14.0 * (dice.roll() - 0.5));
        let mut looks = Self {
            skin,
            lips: skin * if is_she && !is_child { Vec3::new(0.82, 0.36, 0.42) } else { Vec3::new(0.82, 0.56, 0.58) },
            iris: dice.colour(&IRISES[..if tone < 3 { 4 } else { 2 }]),
            hair: (style, dice.colour(&HAIRS[..fairest]).lerp(colour(0xcfcdc9), grey * grey)),
            beard: dice.roll() < 0.22 && !is_she && years > 21.0,
            glasses: dice.roll() < 0.1 + 0.5 * ramp(35.0, 70.0, years),
            delicate: if is_she { 1.0 } else { 0.4 * (1.0 - person.grown()) },
            top: (Top::Jersey(dice.roll() < 0.5), dice.colour(if years < 24.0 { &BRIGHT } else { &MUTED })),
            bottom: (
                if dice.roll() < 0.35 && is_she { Bottom::Skirt } else { Bottom::Trousers },
                dice.colour(&TROUSERS),
            ),
            shoes: dice.colour(&SHOES),
            tie: None,
            gloves: None,
            backpack: (dice.roll() < 0.25 && years < 35.0).then_some(dice.colour(&MUTED)),
        };
        let (shirt, suit, tie, style) =
            (dice.colour(&PALE), dice.colour(&SUITS), dice.colour(&BRIGHT) * 0.55, dice.roll());
        match person.role.as_str() {
            "officer" => looks.wear_uniform((Top::Uniform, 0x24365e), 0x1b2540),
            "firefighter" => {
                looks.wear_uniform((Top::Turnout, 0xa8894e), 0x9a7c46);
                looks.gloves = Some(colour(0x33302c));
            }
            role if is_child || role == "student" => {
                if style < 0.4 && is_child && looks.bottom.0 == Bottom::Trousers {
                    looks.bottom.0 = Bottom::Shorts;
                }
                looks.shoes = dice.colour(&[0xe9e7e1, 0xc8433a, 0x39445a, 0x3f86c6]);
                looks.backpack = looks.backpack.or((role == "student").then(|| dice.colour(&BRIGHT) * 0.8));
            }
            role if is_old || role == "teacher" || (0.2..0.42).contains(&style) => {
                looks.top.0 = Top::Jacket(shirt);
                looks.tie = (role == "teacher" && !is_she).then_some(tie);
            }
            _ if style < 0.2 && years > 22.0 => {
                (looks.top, looks.bottom.1, looks.shoes) = ((Top::Jacket(shirt), suit), suit * 0.85, colour(SHOES[0]));
                (looks.tie, looks.backpack) = ((!is_she).then_some(tie), None);
            }
            _ if style < 0.58 => looks.top = (Top::Shirt, shirt.lerp(looks.top.1, 0.6 * dice.roll())),
            _ => {}
        }
        looks
    }

    fn wear_uniform(&mut self, (top, above): (Top, u32), below: u32) {
        (self.top, self.bottom, self.shoes) =
            ((top, colour(above)), (Bottom::Trousers, colour(below)), colour(0x1a1a1c));
        (self.backpack, self.glasses) = (None, false);
        // It must go under a hat.
        self.hair.0 = if self.delicate == 1.0 { Hair::Ponytail } else { Hair::Cropped };
    }
}
