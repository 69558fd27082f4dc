//! Twelve attackers try to secure two targets that eight skeletons guard. The thesis gives the armies; all other
//! numbers are reconstructed. Metres and seconds throughout.

use fastrand::Rng;
use glam::{Vec2, vec2};

pub const SIZE: Vec2 = vec2(120.0, 70.0);
pub const TARGETS: [Vec2; 2] = [vec2(85.0, 20.0), vec2(100.0, 45.0)];
pub const STEP: f32 = 0.5;
pub const MOST_STEPS: usize = 1200;
pub const ATTACKERS: usize = 12;
const SKELETONS: usize = 8;
pub const FULL_HEALTH: f32 = 100.0;
const SPEED: f32 = 1.0;
/// With the armies this near, the skeletons attack.
pub const ALARM: f32 = 22.0;
/// A target is secured by an attacker this near, with no skeleton within twice that.
const SECURING: f32 = 5.0;
const ELBOW_ROOM: f32 = 1.5;
pub const SWORD_REACH: f32 = 2.0;
pub const FIREBALL_REACH: f32 = 10.0;
pub const HEALING_REACH: f32 = 5.0;

/// Mean health a second. A mage and a paladin are an even match, as she has 8 s before he reaches her.
const SWORD: f32 = 4.0;
const FIREBALL: f32 = 3.0;
const HEALING: f32 = 1.0;
/// Set so that plain troops under the rush commander win about as often as in the thesis.
const SKELETON_SWORD: f32 = 8.8;
/// The part of the damage that a defensive stand keeps off. Set likewise, for the end-around commander.
const SHELTER: f32 = 0.3;
/// The chance that a deed has an effect in one step.
const HIT: f32 = 0.15;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Deed {
    Wait,
    Go(Vec2),
    Strike(usize),
    Shoot(usize),
    Heal(usize),
}

#[derive(Clone, Copy, Debug)]
pub struct Unit {
    pub number: usize,
    pub position: Vec2,
    pub health: f32,
    pub deed: Deed,
}

#[derive(Clone, Debug)]
pub struct Battle {
    /// The attackers, and then the skeletons. The dead stay, with no health.
    pub units: [Unit; ATTACKERS + SKELETONS],
    pub secured: [bool; 2],
    pub steps: usize,
    /// Taken by the attackers, and by the skeletons.
    pub damage: [f32; 2],
    pub healing: f32,
    /// Where on their round the skeletons start, in radians.
    patrol: f32,
    random: Rng,
}

pub fn nearest<'a>(units: impl Iterator<Item = &'a Unit>, to: Vec2) -> Option<Unit> {
    units.map(|it| (it, it.position.distance_squared(to))).min_by(|a, b| a.1.total_cmp(&b.1)).map(|(unit, _)| *unit)
}

fn patrol_point(angle: f32) -> Vec2 {
    TARGETS[0].midpoint(TARGETS[1]) + 16.0 * vec2(libm::cosf(angle), libm::sinf(angle))
}

impl Battle {
    pub fn new(mut random: Rng) -> Self {
        let patrol = random.f32() * std::f32::consts::TAU;
        let units = std::array::from_fn(|number| {
            let middle = if number < ATTACKERS { vec2(10.0, 35.0) } else { patrol_point(patrol) };
            let position = middle + (vec2(random.f32(), random.f32()) - 0.5) * vec2(14.0, 24.0);
            Unit { number, position, health: FULL_HEALTH, deed: Deed::Wait }
        });
        Self { units, secured: [false; 2], steps: 0, damage: [0.0; 2], healing: 0.0, patrol, random }
    }

    /// The living ones.
    pub fn attackers(&self) -> impl Iterator<Item = &Unit> + Clone {
        self.units[..ATTACKERS].iter().filter(|unit| unit.health > 0.0)
    }

    pub fn skeletons(&self) -> impl Iterator<Item = &Unit> + Clone {
        self.units[ATTACKERS..].iter().filter(|unit| unit.health > 0.0)
    }

    /// Of the attackers, and of the skeletons.
    pub fn deaths(&self) -> [usize; 2] {
        [ATTACKERS - self.attackers().count(), SKELETONS - self.skeletons().count()]
    }

    /// Between the nearest two of the armies, and at most the length of the field.
    pub fn gap(&self) -> f32 {
        let gaps = self.attackers().flat_map(|a| self.skeletons().map(|b| a.position.distance_squared(b.position)));
        gaps.fold(SIZE.x * SIZE.x, f32::min).sqrt()
    }

    pub fn is_won(&self) -> bool {
        self.secured == [true; 2]
    }

    pub fn is_over(&self) -> bool {
        self.is_won() || self.attackers().next().is_none() || self.steps == MOST_STEPS
    }

    fn skeleton_deed(&self, me: &Unit, is_alarmed: bool) -> Deed {
        match nearest(self.attackers(), me.position).filter(|_| is_alarmed) {
            Some(prey) if prey.position.distance(me.position) <= SWORD_REACH => Deed::Strike(prey.number),
            Some(prey) => Deed::Go(prey.position),
            None => Deed::Go(patrol_point(self.patrol + 0.04 * STEP * self.steps as f32 + 0.2 * me.number as f32)),
        }
    }

    /// One step, in which all act at once. `decide` is asked for each living attacker.
    pub fn fight(&mut self, is_defensive: bool, mut decide: impl FnMut(&Self, &Unit) -> Deed) {
        let is_alarmed = self.gap() < ALARM;
        let skeleton_sword = SKELETON_SWORD * if is_defensive { 1.0 - SHELTER } else { 1.0 };
        let before = self.units.map(|unit| {
            let deed = match unit.number {
                _ if unit.health <= 0.0 => Deed::Wait,
                ..ATTACKERS => decide(self, &unit),
                _ => self.skeleton_deed(&unit, is_alarmed),
            };
            Unit { deed, ..unit }
        });
        self.units = before;
        for me in before.iter().filter(|unit| unit.health > 0.0) {
            let effect = if self.random.f32() < HIT { STEP / HIT } else { 0.0 };
            let others = before.iter().filter(|it| it.health > 0.0).map(|other| me.position - other.position);
            let crowding: Vec2 = others.filter(|away| away.length_squared() < ELBOW_ROOM * ELBOW_ROOM).sum();
            let mut walk = crowding.normalize_or_zero() * 0.4 * SPEED * STEP;
            match me.deed {
                Deed::Wait => {}
                Deed::Go(goal) => walk += (goal - me.position).clamp_length_max(SPEED * STEP),
                Deed::Strike(other) => {
                    self.hurt(other, effect * if other < ATTACKERS { skeleton_sword } else { SWORD })
                }
                Deed::Shoot(other) => self.hurt(other, effect * FIREBALL),
                Deed::Heal(other) => self.heal(other, effect * HEALING),
            }
            self.units[me.number].position =
                (me.position + walk.clamp_length_max(SPEED * STEP)).clamp(Vec2::ZERO, SIZE);
        }
        for (at, target) in TARGETS.into_iter().enumerate() {
            let is_held = self.attackers().any(|unit| unit.position.distance(target) < SECURING)
                && self.skeletons().all(|unit| unit.position.distance(target) > 2.0 * SECURING);
            self.secured[at] |= is_held;
        }
        self.steps += 1;
    }

    fn hurt(&mut self, unit: usize, amount: f32) {
        let lost = amount.min(self.units[unit].health);
        self.units[unit].health -= lost;
        self.damage[usize::from(unit >= ATTACKERS)] += lost;
    }

    fn heal(&mut self, unit: usize, amount: f32) {
        let health = &mut self.units[unit].health;
        let gained = if *health > 0.0 { amount.min(FULL_HEALTH - *health) } else { 0.0 };
        *health += gained;
        self.healing += gained;
    }
}
