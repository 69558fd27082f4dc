//! Choosing where and when each foot comes down. Starts, stops, turns and sidesteps all follow from one rule: a foot
//! goes to where the body will be over it.

use glam::{Vec2, Vec3};

use super::bearing::Bearing;
use super::feet::{Foot, ROLLING};
use super::path::{Footing, Path};
use super::track::Track;
use crate::math::{chance, direction, mix, ramp};
use crate::{Side, Skeleton};

/// Seconds a step for an average adult at 1 m/s. It falls with the root of the speed, as the walk ratio has it, which
/// gives 112 steps a minute at 1.34 m/s.
const STEP_AT_ONE: f32 = 0.618;
/// Seconds: the slowest step of a walk, and a step on the spot.
const SLOWEST: f32 = 0.68;
const SHUFFLE: f32 = 0.42;
/// The share of a stance that has passed when the body is over the ankle.
const OVER_ANKLE: f32 = 0.36;
/// A foot that is further than this from where it should be, in metres or radians, takes a step.
const MISPLACED: (f32, f32) = (0.07, 0.3);
/// Seconds ahead that someone standing feels the need to step.
const ANTICIPATION: f64 = 0.3;
/// Radians: each foot's usual turn outwards, and the most that it turns outwards and inwards from the other
/// on the spot. In a stride it can turn further.
const TOE_OUT: f32 = 0.09;
const MOST_APART: (f32, f32) = (1.5, 0.25);
/// Leg lengths by which a foot may be left behind before it must lift.
const MOST_TRAILING: f32 = 0.8;
/// And by which it may land ahead of the body.
const MOST_LEADING: f32 = 0.46;
/// How much more trailing counts when going backwards, and sideways.
const AWKWARD: Vec2 = Vec2::new(1.6, 2.0);

/// One swing of a foot, and where it ends.
#[derive(Clone, Copy, Debug)]
pub(super) struct Step {
    pub lift: f64,
    pub land: f64,
    /// The floor under the ankle.
    pub at: Vec3,
    pub heading: f32,
    /// Radians that the heel is raised on lifting, and the toes on landing.
    pub push: f32,
    pub strike: f32,
    /// Metres.
    pub clearance: f32,
    /// From 0 for a walk to 1 for a run.
    pub running: f32,
    /// The ankle from the path, on lifting and on landing.
    pub ends: [Vec3; 2],
}

#[derive(Clone, Debug)]
pub(super) struct Steps {
    /// For each side. Neither is empty once they have been planned.
    pub taken: [Vec<Step>; 2],
    /// The last landing or, while standing, the last time that no step was needed.
    clock: f64,
    /// The foot whose turn it is, unless they are standing.
    next: Option<Side>,
    seed: u64,
}

/// People change to a run at about the same Froude number, whatever their size.
#[inline]
pub(super) fn running(speed: f32, size: f32) -> f32 {
    ramp(1.95, 2.5, speed / size.sqrt())
}

struct Planner<'a> {
    path: &'a Path,
    skeleton: &'a Skeleton,
    bearing: Bearing,
    feet: [Step; 2],
}

impl Planner<'_> {
    /// Where a foot belongs for the body as it is at `time`.
    fn place_for(&self, side: Side, time: f64) -> (Vec3, f32) {
        let (root, size) = (self.path.at(time), self.skeleton.size());
        let hip = self.skeleton.offsets[side.leg()[0]].y.abs();
        let gap = mix(1.15, 0.7, ramp(0.2, 1.0, root.speed)) * hip + 0.5 * size * self.bearing.straddle;
        let aside = direction(root.heading).perp() * side.sign() * gap.max(0.045 * size);
        (root.walked + aside.extend(0.0), root.heading + side.sign() * TOE_OUT)
    }

    /// Above 1, the foot needs to move.
    fn misplacement(&self, side: Side, time: f64) -> f32 {
        let ((at, heading), foot) = (self.place_for(side, time), &self.feet[side as usize]);
        let tolerated = match self.path.footings.at(time) {
            Footing::Stair(stair) => MISPLACED.0 + 0.5 * stair.going().min(0.35),
            _ => MISPLACED.0 * self.skeleton.size(),
        };
        ((at - foot.at).truncate().length() / tolerated).max((heading - foot.heading).abs() / MISPLACED.1)
    }

    /// The foot on the side that they are going or turning to leads.
    fn first_foot(&self, time: f64, seed: u64) -> Option<Side> {
        let needs = Side::BOTH.map(|side| self.misplacement(side, time + ANTICIPATION));
        if needs[0].max(needs[1]) <= 1.0 {
            return None;
        }
        let (now, soon) = (self.path.at(time), self.path.at(time + 0.6));
        let leftwards = direction(now.heading).perp_dot((soon.walked - now.walked).truncate()) * 4.0
            + (soon.heading - now.heading)
            + 0.3 * (chance(seed, time.to_bits()) - 0.5);
        let is_alike = needs[0].min(needs[1]) > 0.6 * needs[0].max(needs[1]);
        Some(if if is_alike { leftwards > 0.0 } else { needs[0] > needs[1] } { Side::Left } else { Side::Right })
    }

    /// Seconds from one landing to the next.
    fn period(&self, speed: f32) -> f32 {
        let size = self.skeleton.size();
        // Among adults, size matters less than dynamic similarity says.
        let scale = mix(size.sqrt(), 0.6 + 0.4 * size, ramp(0.75, 0.9, size));
        // In a brisk walk, steps can get no longer and so get quicker.
        let walk = (STEP_AT_ONE / speed.max(0.01).sqrt()).min(SLOWEST) * (1.0 - 0.12 * ramp(1.4, 2.0, speed));
        let run = 60.0 / (150.0 + 6.0 * speed);
        mix(SHUFFLE, mix(walk, run, running(speed, size)), ramp(0.1, 0.45, speed)) * scale / self.bearing.cadence
    }

    /// The step that lands a `period` after `clock`, and the metres by which a stair has moved it.
    fn step(&self, side: Side, clock: f64, period: f32, from_standing: bool) -> (Step, f32) {
        let (foot, other, size) = (&self.feet[side as usize], &self.feet[side.other() as usize], self.skeleton.size());
        let running = running(self.path.at(clock + f64::from(0.7 * period)).speed, size);
        let swing = mix((0.78 * period).min(0.46), 1.32 * period, running);
        let (lift, land) = match from_standing {
            true => (clock, clock + f64::from(0.8 * period)),
            false => ((clock + f64::from(period - swing)).max(foot.land + 0.1), clock + f64::from(period)),
        };
        let over = land + f64::from(OVER_ANKLE * (2.0 * period - swing));
        let (mut at, heading) = self.place_for(side, over);
        let landing = self.path.at(land).walked;
        at = landing + (at - landing).clamp_length_max(MOST_LEADING * self.skeleton.leg(side));
        let (ahead, freer) = (direction(heading - side.sign() * TOE_OUT), ramp(0.2, 0.9, self.path.at(over).speed));
        let outwards =
            (side.sign() * (heading - other.heading)).clamp(-MOST_APART.1 - freer, MOST_APART.0 + 0.5 * freer);
        let heading = other.heading + side.sign() * outwards;
        let forward = direction(heading - side.sign() * TOE_OUT);

        // The legs never cross.
        let aside = ahead.perp() * side.sign();
        let apart = (at - other.at).truncate();
        let least = mix(0.13, -0.1, ramp(0.25, 0.7, apart.dot(ahead).abs() / size)) * size;
        at += (aside * (least - apart.dot(aside)).max(0.0)).extend(0.0);

        let stair = [0.0, -0.5, 0.5].into_iter().find_map(|later| match self.path.footings.at(over + later) {
            Footing::Stair(stair) => Some(stair),
            _ => None,
        });
        let wished = at.truncate();
        if let Some(stair) = stair {
            let (ridden, middle) = (self.path.at(over).ridden, forward * 0.075 * size);
            at = stair.foothold(wished + ridden.truncate() + middle, 0.13 * size) - ridden - middle.extend(0.0);
        }

        let (stride, rise) = ((at - foot.at).truncate().dot(forward) / (1.44 * size), at.z - foot.at.z);
        let level = if stair.is_some() { 1.0 - ramp(0.03, 0.12, rise.abs()) } else { 1.0 };
        let (spring, stride) = (self.bearing.spring, stride.clamp(0.0, 1.1));
        // The further behind a foot is, the higher its heel rises.
        let behind =
            ((self.path.at(lift).walked - foot.at).truncate().dot(forward) / (0.52 * size)).clamp(stride, 1.15);
        let mut step = Step {
            lift,
            land,
            at,
            heading,
            push: mix(0.65, mix(0.12, 0.85 + 0.15 * spring, behind), level),
            strike: mix(-0.2, stride * mix(0.3 * spring.min(1.2), 0.04, running), level),
            clearance: size * mix(mix(0.07, (0.03 + 0.018 * stride) * spring.max(0.8), level), 0.22 * spring, running),
            running,
            ends: [Vec3::ZERO; 2],
        };
        step.ends = [(foot, step.push, lift), (&step, -step.strike, land)].map(|(print, tilt, time)| {
            Foot::over(self.skeleton, side, print.at, print.heading, tilt).ankle - self.path.at(time).walked
        });
        (step, wished.distance(at.truncate()))
    }

    fn best_step(&self, side: Side, clock: f64, from_standing: bool) -> Step {
        let speed = [0.1, 0.3, 0.5].map(|later| self.path.at(clock + later).speed).into_iter().fold(0.0, f32::max);
        let mut period = self.period(speed);
        if let Footing::Stair(stair) = self.path.footings.at(clock + 0.6)
            && speed > 0.2
            && (0.0..stair.length()).contains(&stair.metres(self.path.sampled(clock + 0.6).0.truncate()).0)
        {
            // A whole number of treads a step, timed so that the foot need hardly be moved on to one.
            let treads = (0.3 * speed / stair.going()).ceil();
            let usual = (treads * stair.going() / speed).min(1.1 * SLOWEST);
            let tried = [1.0, 0.9, 1.1, 0.8, 1.2].map(|share| self.step(side, clock, usual * share, from_standing));
            return tried
                .into_iter()
                .reduce(|best, it| if it.1 + 0.01 < best.1 { it } else { best })
                .unwrap_or(tried[0])
                .0;
        }
        loop {
            let (step, _) = self.step(side, clock, period, from_standing);
            let behind = |side: Side, time: f64| {
                let (root, foot) = (self.path.at(time), self.feet[side as usize].at);
                let offset = direction(-root.heading).rotate((root.walked - foot).truncate());
                offset * Vec2::new(if offset.x < 0.0 { AWKWARD.x } else { 1.0 }, AWKWARD.y)
            };
            let other_lifts = step.land + f64::from(mix(0.22, -0.32, step.running) * period);
            let trailing = behind(side, step.lift).length().max(behind(side.other(), other_lifts).length());
            if trailing < MOST_TRAILING * self.skeleton.leg(side) || period < 0.26 {
                return step;
            }
            period *= 0.96;
        }
    }
}

impl Steps {
    pub fn new(seed: u64) -> Self {
        Self { taken: Default::default(), clock: f64::NEG_INFINITY, next: None, seed }
    }

    /// The path must be settled for 1.5 s beyond `until`.
    pub fn plan(&mut self, until: f64, path: &Path, skeleton: &Skeleton, bearings: &Track<Bearing>) {
        let still = Step {
            lift: f64::NEG_INFINITY,
            land: f64::NEG_INFINITY,
            at: Vec3::ZERO,
            heading: 0.0,
            push: 0.0,
            strike: 0.0,
            clearance: 0.0,
            running: 0.0,
            ends: [Vec3::ZERO; 2],
        };
        let mut planner = Planner { path, skeleton, bearing: *bearings.at(self.clock), feet: [still; 2] };
        if self.taken[0].is_empty() {
            // So that those who enter together are not in step.
            self.clock = path.beginning() + f64::from(chance(self.seed, 0));
            for side in Side::BOTH {
                let (at, heading) = planner.place_for(side, self.clock);
                self.taken[side as usize].push(Step { at, heading, ..still });
            }
        }
        while self.clock < until {
            planner.feet = self.taken.each_ref().map(|steps| steps[steps.len() - 1]);
            planner.bearing = *bearings.at(self.clock);
            let onward = self.next.filter(|&side| planner.misplacement(side, self.clock + 0.7) > 0.7);
            let Some(side) = onward.or_else(|| planner.first_foot(self.clock + 0.05, self.seed)) else {
                (self.clock, self.next) = (self.clock + 0.1, None);
                continue;
            };
            let pause = if onward.is_some() { 0.0 } else { 0.1 };
            let step = planner.best_step(side, self.clock + pause, onward.is_none());
            self.taken[side as usize].push(step);
            (self.clock, self.next) = (step.land, Some(side.other()));
        }
    }

    /// Takes back the steps for which no heel has begun to rise by `time`.
    pub fn unplan_after(&mut self, time: f64) {
        for steps in &mut self.taken {
            steps.truncate(steps.partition_point(|step| step.lift < time + f64::from(ROLLING)));
        }
        let landings = Side::BOTH.into_iter().filter_map(|side| Some((self.taken[side as usize].last()?.land, side)));
        if let Some((land, side)) = landings.max_by(|a, b| a.0.total_cmp(&b.0)) {
            let soonest = time + f64::from(ROLLING) - 0.1;
            (self.clock, self.next) = if land >= time { (land, Some(side.other())) } else { (soonest, None) };
        }
    }

    pub fn forget_before(&mut self, time: f64) {
        for steps in &mut self.taken {
            steps.drain(..steps.partition_point(|step| step.land <= time).saturating_sub(1));
        }
    }
}
