//! Paladin, mage and nurse, and a battle as a lesson for one who can be all three.

use glam::{Vec2, vec2};
use passerby_learn::{Action, Ensemble, Member, Scenario, Settings};
use passerby_source::Problem;

use super::commanders::{COMMANDERS, Order};
use super::field::{ALARM, Battle, Deed, FIREBALL_REACH, FULL_HEALTH, HEALING_REACH, SIZE, SWORD_REACH, Unit, nearest};
use crate::rater::Scripted;

type Trade = fn(&View) -> Deed;

/// There are four of each, in this order.
pub const TRADES: [(&str, Trade); 3] = [("paladin", paladin), ("mage", mage), ("nurse", nurse)];
/// Two paladins and two mages, whom an ensemble replaces.
pub const REPLACED: [usize; 4] = [0, 1, 4, 5];
const FEATURES: [&str; 6] = ["x", "y", "to_friend", "friend_health", "to_enemy", "enemy_health"];
/// In metres: how near someone has to be for one who holds to step out to them.
const SALLY: f32 = 10.0;

pub fn trade(unit: &Unit) -> usize {
    unit.number / 4
}

impl Action for Deed {
    fn describe(&self) -> String {
        format!("{self:.0?}").to_lowercase()
    }
}

/// All that a soldier's models know.
#[derive(Clone, Copy, Debug)]
pub struct View {
    me: Unit,
    order: Order,
    /// The nearest of each.
    enemy: Option<Unit>,
    friend: Option<Unit>,
    wounded: Option<Unit>,
}

impl View {
    pub fn new(battle: &Battle, me: &Unit, order: Order) -> Self {
        let (at, friends) = (me.position, battle.attackers().filter(|unit| unit.number != me.number));
        let wounded = nearest(friends.clone().filter(|unit| unit.health < FULL_HEALTH), at);
        Self { me: *me, order, enemy: nearest(battle.skeletons(), at), friend: nearest(friends, at), wounded }
    }

    pub fn plain_deed(&self) -> Deed {
        TRADES[trade(&self.me)].1(self)
    }

    fn distance(&self, other: Option<Unit>) -> f32 {
        other.map_or(SIZE.x, |other| other.position.distance(self.me.position))
    }

    /// Does `deed` to `other` from `reach`, or closes in if the order allows, or else follows the order. In formation,
    /// paladins stand in front and nurses behind.
    fn attend(&self, other: Option<Unit>, reach: f32, deed: fn(usize) -> Deed) -> Deed {
        let leash = if self.order.is_defensive() { SALLY } else { ALARM };
        let place = vec2(3.0 - 3.0 * trade(&self.me) as f32, 2.0 * (self.me.number % 4) as f32 - 3.0);
        match (other, self.order) {
            (Some(unit), _) if self.distance(other) <= reach => deed(unit.number),
            (Some(unit), _) if self.distance(other) <= leash => Deed::Go(unit.position),
            (_, Order::Advance(goal)) => Deed::Go(goal),
            (_, Order::Hold { centre, facing }) => Deed::Go(centre + facing.rotate(place)),
        }
    }

    fn describe(&self, features: &mut [f32]) {
        let (Vec2 { x, y }, health) = (self.me.position, |unit: Option<Unit>| unit.map_or(0.0, |unit| unit.health));
        // Beyond the alarm all distances mean the same, and would only squeeze those that matter.
        let [friend, enemy] = [self.friend, self.enemy].map(|other| self.distance(other).min(ALARM));
        features.copy_from_slice(&[x, y, friend, health(self.friend), enemy, health(self.enemy)]);
    }
}

fn paladin(view: &View) -> Deed {
    view.attend(view.enemy, SWORD_REACH, Deed::Strike)
}

fn mage(view: &View) -> Deed {
    view.attend(view.enemy, FIREBALL_REACH, Deed::Shoot)
}

fn nurse(view: &View) -> Deed {
    view.attend(view.wounded, HEALING_REACH, Deed::Heal)
}

pub fn ensemble(settings: Settings) -> Result<Ensemble<View, Deed>, Problem> {
    let members = TRADES.map(|(name, trade)| Member::rule(name, move |view| Some(trade(view))));
    Ensemble::new(members.into(), &FEATURES, View::describe, settings)
}

/// One attacker is driven from outside, among plain troops.
#[derive(Clone, Debug)]
pub struct Drill {
    battle: Battle,
    commander: usize,
    view: View,
}

impl Drill {
    /// Starts shortly before the armies meet.
    pub fn new(mut battle: Battle, commander: usize, pupil: usize) -> Self {
        let order = COMMANDERS[commander].1;
        while battle.gap() > ALARM + 3.0 && !battle.is_over() {
            battle.advance(Some(&order(&battle)));
        }
        Self { view: View::new(&battle, &battle.units[pupil], order(&battle)), battle, commander }
    }
}

impl Scenario for Drill {
    type State = View;
    type Action = Deed;

    fn state(&self) -> &View {
        &self.view
    }

    fn now(&self) -> f32 {
        self.battle.now()
    }

    fn advance(&mut self, deed: Option<&Deed>) {
        let (pupil, order, own) = (self.view.me.number, self.view.order, deed.copied().unwrap_or(Deed::Wait));
        self.battle.fight(order.is_defensive(), |battle, me| {
            if me.number == pupil { own } else { View::new(battle, me, order).plain_deed() }
        });
        self.view = View::new(&self.battle, &self.battle.units[pupil], COMMANDERS[self.commander].1(&self.battle));
    }

    fn is_over(&self) -> bool {
        self.battle.is_over() || self.view.me.health <= 0.0
    }
}

impl Scripted for Drill {
    /// The sword at arm's length, healing for a hurt neighbour with no enemy in range, and else fireballs.
    fn liking(&self, model: usize) -> f32 {
        let (view, enemy) = (&self.view, self.view.distance(self.view.enemy));
        let can_heal = enemy > FIREBALL_REACH && view.friend.is_some_and(|friend| friend.health < 70.0);
        f32::from(model == if enemy <= SWORD_REACH { 0 } else { 1 + usize::from(can_heal) })
    }
}
