//! Chen's world: an avatar meets one smart object after another. All numbers are reconstructed.

use fastrand::Rng;
use passerby_learn::imitation::{Cue, Prospect};

pub const ACTIONS: [&str; 5] = ["leave", "take", "use", "attack", "talk"];
const LEAVE: usize = 0;
const TAKE: usize = 1;
const USE: usize = 2;
const ATTACK: usize = 3;
const TALK: usize = 4;

const HEALTH_CUTS: [f32; 10] = [10.0, 20.0, 30.0, 40.0, 50.0, 60.0, 70.0, 80.0, 90.0, 100.0];
const STRENGTH_CUTS: [f32; 2] = [11.0, 21.0];
/// How often a player does anything at all that is not fatal, instead of following their rules.
const WHIMS: f32 = 0.03;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Object {
    Weapon,
    Kit,
    Enemy,
}

#[derive(Clone, Copy, Debug)]
pub struct Encounter {
    pub object: Object,
    /// From 1 to 30.
    pub strength: i32,
    /// Picks a player's whim, if they have one here.
    whim: Option<u8>,
}

impl Encounter {
    pub fn draw(random: &mut Rng) -> Self {
        let object =
            [Object::Weapon, Object::Kit, Object::Kit, Object::Enemy, Object::Enemy][usize::from(random.u8(..5))];
        Self { object, strength: random.i32(1..=30), whim: (random.f32() < WHIMS).then(|| random.u8(..)) }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Avatar {
    /// At most 100. Below zero is death.
    pub health: i32,
    /// None, light or heavy.
    weapon: i32,
    pub experience: i32,
}

/// The avatar's abilities and its surroundings, as the record has them.
pub fn cues() -> [Cue; 4] {
    [
        Cue::banded("health", &HEALTH_CUTS),
        Cue::new("weapon", ["none", "light", "heavy"]),
        Cue::new("object", ["weapon", "kit", "enemy"]),
        Cue::banded("strength", &STRENGTH_CUTS),
    ]
}

impl Avatar {
    pub const NEW: Self = Self { health: 100, weapon: 0, experience: 0 };

    pub fn sees(&self, met: Encounter) -> [usize; 4] {
        let health = Cue::band(&HEALTH_CUTS, self.health as f32);
        [health, self.weapon as usize, met.object as usize, Cue::band(&STRENGTH_CUTS, met.strength as f32)]
    }

    /// `None` if the object does not offer the action.
    pub fn after(mut self, Encounter { object, strength, .. }: Encounter, action: usize) -> Option<Self> {
        match (object, action) {
            (_, LEAVE) => {}
            (Object::Weapon, TAKE) => self.weapon = if strength > 20 { 2 } else { 1 },
            (Object::Kit, USE) => self.health = (self.health + strength).min(100),
            (Object::Enemy, ATTACK) => {
                self.health -= strength * (4 - self.weapon) / 2;
                self.experience += strength;
                // A strong enemy blunts the weapon.
                self.weapon = (self.weapon - i32::from(strength > 20)).max(0);
            }
            (Object::Enemy, TALK) => (self.health, self.experience) = (self.health - 2, self.experience + 3),
            _ => return None,
        }
        Some(self)
    }

    pub fn prospects(&self, met: Encounter) -> [Option<Prospect>; ACTIONS.len()] {
        let worth = |it: &Self| it.experience as f32 + 0.5 * it.health as f32 + 5.0 * it.weapon as f32;
        let prospect = |after: Self| Prospect { health: after.health as f32, benefit: worth(&after) - worth(self) };
        std::array::from_fn(|action| self.after(met, action).map(prospect))
    }
}

/// Rules in a human's place. They go by exact numbers, of which the record keeps only bands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Player {
    Bold,
    Cautious,
}

impl Player {
    pub const ALL: [Self; 2] = [Self::Bold, Self::Cautious];
    pub const NAMES: [&str; 2] = ["bold", "cautious"];

    pub fn choose(self, me: &Avatar, met: Encounter) -> usize {
        let after = |action| me.after(met, action).filter(|it| it.health >= 0);
        if let Some(whim) = met.whim {
            let safe: Vec<usize> = (0..ACTIONS.len()).filter(|&action| after(action).is_some()).collect();
            return safe[usize::from(whim) % safe.len()];
        }
        match (self, met.object) {
            (Self::Bold, Object::Weapon) if after(TAKE).is_some_and(|it| it.weapon > me.weapon) => TAKE,
            (Self::Bold, Object::Kit) if me.health < 70 => USE,
            (Self::Bold, Object::Enemy) if after(ATTACK).is_some_and(|it| it.health > 5) => ATTACK,
            (Self::Cautious, Object::Weapon) if me.weapon == 0 => TAKE,
            (Self::Cautious, Object::Kit) if me.health < 100 => USE,
            (Self::Cautious, Object::Enemy) if me.weapon > 0 && me.health > 75 && met.strength < 21 => ATTACK,
            (Self::Cautious, Object::Enemy) if me.health > 30 => TALK,
            _ => LEAVE,
        }
    }
}
