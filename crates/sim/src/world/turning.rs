//! Turning the body and the gaze, each no faster than a person can.

use fearless_simd::f32x16;
use fearless_simd::prelude::*;
use passerby_space::lanes::{Numbers, Pairs, Vectors};
use passerby_space::{Vec2, turn_towards};

use super::walk::Context;
use super::{Course, Focus, Walker};

/// Metres a second: a body faces between its velocity and this much of where it wants to go, so that someone who is
/// jostled steps aside without spinning.
const INTENT_IN_FACING: f32 = 0.6;
/// The share of the way to its aim that a body turns in a tick.
const TURN_EASE: f32 = 0.5;
// The cosine and sine of: the most that a body turns in a tick (24°), that the eyes do (35°), and that the gaze can
// differ from the body (100°).
const BODY_TURN: Vec2 = Vec2::new(0.913_545_5, 0.406_736_64);
const GAZE_TURN: Vec2 = Vec2::new(0.819_152, 0.573_576_45);
const NECK: Vec2 = Vec2::new(-0.173_648_18, 0.984_807_7);

/// The bodies of a squad.
#[derive(Default)]
pub(super) struct Turning {
    facing: Pairs,
    /// Where each wants to go or to face; zero for neither.
    direction: Pairs,
    velocity: Pairs,
    /// 1 for those who walk, and else 0.
    walks: Numbers,
}

impl Turning {
    /// For someone who has taken their step, and would like to be going in `direction`.
    #[inline(always)]
    pub fn set(&mut self, member: usize, walker: &Walker, direction: Vec2, context: Context) {
        let (direction, walks) = match walker.body.course {
            Course::Stand { facing } => {
                (facing.and_then(|focus| towards(walker, focus, context)).unwrap_or_default(), false)
            }
            _ => (direction, walker.striding),
        };
        self.facing.set(member, walker.facing);
        self.direction.set(member, direction);
        self.velocity.set(member, walker.motion.velocity);
        self.walks.0[member] = walks.into();
    }

    #[inline(always)]
    pub fn turn_bodies<S: Simd>(&mut self, simd: S) {
        let (facing, direction, velocity) =
            (self.facing.load(simd), self.direction.load(simd), self.velocity.load(simd));
        let is_pushed_back = velocity.dot(direction).simd_lt(0.0) & velocity.length().simd_lt(INTENT_IN_FACING);
        let outright = self.walks.load(simd).simd_eq(0.0) | is_pushed_back;
        let (between, has_between) = (velocity + direction * INTENT_IN_FACING).normalized();
        let (aim, has_aim) = (direction.or_else(outright, between), !direction.is_zero() & (outright | has_between));

        let (eased, has_eased) = (facing * (1.0 - TURN_EASE) + aim * TURN_EASE).normalized();
        let eased = eased.or_else(has_eased, facing.perp());
        let sine = f32x16::splat(simd, BODY_TURN.y);
        let sine = facing.perp_dot(eased).simd_ge(0.0).select(sine, -sine);
        let utmost: Vectors<S> = (facing * BODY_TURN.x + facing.perp() * sine).normalized().0;
        let turned = eased.or_else(facing.dot(eased).simd_ge(BODY_TURN.x), utmost);
        self.facing = Pairs::of(turned.or_else(has_aim, facing));
    }

    /// Gives a walker their new facing, and turns their gaze.
    #[inline(always)]
    pub fn apply(&self, member: usize, walker: &mut Walker, context: Context) {
        let faced = std::mem::replace(&mut walker.facing, self.facing.get(member));
        // A sudden stimulus comes before whatever they meant to look at; with neither, they look where they are going.
        let startled = context.state.tick < walker.startled_until && walker.body.course != Course::Fixed;
        let focus = if startled { Some(Focus::Person(walker.startled_by)) } else { walker.body.looking };
        let looks_ahead = focus.is_none() && walker.gaze == faced;
        walker.gaze = if looks_ahead { walker.facing } else { turned_gaze(walker, faced, focus, context) };
    }
}

#[inline(never)]
fn turned_gaze(walker: &Walker, faced: Vec2, focus: Option<Focus>, context: Context) -> Vec2 {
    match focus.and_then(|focus| towards(walker, focus, context)) {
        None if walker.gaze == faced => walker.facing,
        None => turn_towards(walker.gaze, walker.facing, GAZE_TURN),
        Some(aim) => {
            // The head comes round through the front, never the back.
            let aim = turn_towards(walker.facing, aim, NECK);
            let via_front = walker.gaze.dot(walker.facing) + aim.dot(walker.facing) < 0.0 && walker.gaze.dot(aim) < 0.0;
            turn_towards(walker.gaze, if via_front { walker.facing } else { aim }, GAZE_TURN)
        }
    }
}

fn towards(walker: &Walker, focus: Focus, Context { index, .. }: Context) -> Option<Vec2> {
    let point = match focus {
        Focus::Point(point) => point,
        Focus::Person(person) => index.spot(person).filter(|other| other.surface == walker.surface)?.at,
    };
    (point - walker.motion.at).try_normalize()
}
