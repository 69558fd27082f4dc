//! The two commanders, and a battle as a lesson for their ensemble.

use glam::{Vec2, vec2};
use passerby_learn::{Action, Ensemble, Member, Scenario, Settings};
use passerby_source::Problem;

use super::field::{ALARM, Battle, STEP, TARGETS, Unit, nearest};
use super::troops::View;
use crate::rater::Scripted;

type Strategy = fn(&Battle) -> Order;

pub const COMMANDERS: [(&str, Strategy); 2] = [("rush", rush), ("end-around", end_around)];
const FEATURES: [&str; 5] = ["x", "y", "to_enemy", "own_health", "enemy_health"];
/// The end-around keeps to this edge of the field until it is this far along.
const FLANK: Vec2 = vec2(92.0, 66.0);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Order {
    /// Go there, and fall on any enemy in sight.
    Advance(Vec2),
    /// Form up around a point, and let the enemy come.
    Hold { centre: Vec2, facing: Vec2 },
}

impl Order {
    pub fn is_defensive(&self) -> bool {
        matches!(self, Self::Hold { .. })
    }
}

impl Action for Order {
    fn describe(&self) -> String {
        match self {
            Self::Advance(goal) => format!("advance to {goal:.0}"),
            Self::Hold { centre, .. } => format!("hold at {centre:.0}"),
        }
    }
}

pub fn centre(battle: &Battle) -> Vec2 {
    battle.attackers().map(|unit| unit.position).sum::<Vec2>() / battle.attackers().count().max(1) as f32
}

fn rush(battle: &Battle) -> Order {
    let (centre, open) = (centre(battle), TARGETS.into_iter().zip(battle.secured).filter(|(_, secured)| !secured));
    let next = open.map(|(target, _)| target).min_by(|a, b| a.distance(centre).total_cmp(&b.distance(centre)));
    Order::Advance(next.unwrap_or(centre))
}

fn end_around(battle: &Battle) -> Order {
    let centre = centre(battle);
    match nearest(battle.skeletons(), centre) {
        Some(enemy) if battle.gap() < ALARM => {
            Order::Hold { centre, facing: (enemy.position - centre).normalize_or(Vec2::X) }
        }
        _ if centre.x < FLANK.x && battle.secured == [false; 2] => Order::Advance(vec2(centre.x + 15.0, FLANK.y)),
        _ => rush(battle),
    }
}

pub fn ensemble(settings: Settings) -> Result<Ensemble<Battle, Order>, Problem> {
    let members = COMMANDERS.map(|(name, strategy)| Member::rule(name, move |battle| Some(strategy(battle))));
    let describe = |battle: &Battle, features: &mut [f32]| {
        let (Vec2 { x, y }, health) = (centre(battle), |unit: &Unit| unit.health);
        let (own, enemy) = (battle.attackers().map(health).sum(), battle.skeletons().map(health).sum());
        features.copy_from_slice(&[x, y, battle.gap(), own, enemy]);
    };
    Ensemble::new(members.into(), &FEATURES, describe, settings)
}

/// Orders come from outside, and plain troops follow them.
impl Scenario for Battle {
    type State = Self;
    type Action = Order;

    fn state(&self) -> &Self {
        self
    }

    fn now(&self) -> f32 {
        self.steps as f32 * STEP
    }

    fn advance(&mut self, order: Option<&Order>) {
        let order = order.copied().unwrap_or(Order::Advance(centre(self)));
        self.fight(order.is_defensive(), |battle, me| View::new(battle, me, order).plain_deed());
    }

    fn is_over(&self) -> bool {
        Battle::is_over(self)
    }
}

impl Scripted for Battle {
    /// The direct way while the enemy is far, and the end-around's defence when they are near.
    fn liking(&self, model: usize) -> f32 {
        f32::from(model == usize::from(self.gap() < ALARM))
    }
}
