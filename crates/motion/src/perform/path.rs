//! Where a body goes, as a smooth curve through evenly spaced knots.

use std::sync::Arc;

use glam::{Vec2, Vec3};

use super::Stair;
use super::track::Track;
use crate::math::{mix, wrapped};

/// Knots a second.
const RATE: f64 = 10.0;
/// Knots before the first sample, so that someone who enters walking is already in their stride.
const LEAD_IN: i64 = 30;
/// For smoothing over seven knots.
const WINDOW: [f32; 7] = [0.04, 0.12, 0.21, 0.26, 0.21, 0.12, 0.04];

/// What is underfoot.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Footing {
    /// Level or sloping.
    #[default]
    Floor,
    Stair(Arc<Stair>),
    /// All their movement is the ground's, as on an escalator.
    Belt,
    /// Their rising and sinking is the ground's.
    Lift,
}

/// Where someone is at one time: metres near the origin, and radians from +x.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sample {
    pub time: f64,
    /// On the floor, or on the even slope of a stair.
    pub position: Vec3,
    pub heading: f32,
    pub gaze: f32,
    pub footing: Footing,
}

/// A sample with the ground's movement taken apart, and angles that do not wrap.
#[derive(Clone, Copy, Debug, Default)]
struct Given {
    walked: Vec3,
    ridden: Vec3,
    heading: f32,
    gaze: f32,
}

impl Given {
    fn mix(&self, to: &Self, share: f32) -> Self {
        Self {
            walked: self.walked.lerp(to.walked, share),
            ridden: self.ridden.lerp(to.ridden, share),
            heading: mix(self.heading, to.heading, share),
            gaze: mix(self.gaze, to.gaze, share),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Root {
    /// Where their own steps have brought them. Footprints are in the same frame.
    pub walked: Vec3,
    /// How far the ground has carried them.
    pub ridden: Vec3,
    pub heading: f32,
    pub gaze: f32,
    /// The gaze, smoothed to what a head can follow.
    pub slow_gaze: f32,
    pub speed: f32,
    pub acceleration: Vec2,
    /// Metres walked in all.
    pub distance: f32,
}

/// The numbers of a [`Root`], so that all are interpolated at once.
type Knot = [f32; 13];

#[derive(Clone, Debug)]
pub(super) struct Path {
    pub start: f64,
    last: (Sample, Given),
    /// Both begin at knot `first`, where knot 0 is at the start.
    given: Vec<Given>,
    knots: Vec<Knot>,
    first: i64,
    pub footings: Track<Footing>,
}

impl Path {
    pub fn new(sample: Sample) -> Self {
        let gaze = sample.heading + wrapped(sample.gaze - sample.heading);
        let given = Given { walked: sample.position, ridden: Vec3::ZERO, heading: sample.heading, gaze };
        Self {
            start: sample.time,
            footings: Track::new(sample.footing.clone()),
            last: (sample, given),
            given: vec![given; LEAD_IN as usize + 1],
            knots: Vec::new(),
            first: -LEAD_IN,
        }
    }

    fn time_of(&self, knot: i64) -> f64 {
        self.start + knot as f64 / RATE
    }

    pub fn beginning(&self) -> f64 {
        self.time_of(2 - LEAD_IN)
    }

    pub fn end(&self) -> f64 {
        self.last.0.time
    }

    pub fn push(&mut self, sample: Sample) {
        let (before, from) = self.last.clone();
        if sample.time <= before.time {
            return;
        }
        let moved = sample.position - before.position;
        let ridden = from.ridden
            + match before.footing {
                Footing::Belt => moved,
                Footing::Lift => Vec3::Z * moved.z,
                Footing::Floor | Footing::Stair(_) => Vec3::ZERO,
            };
        let heading = from.heading + wrapped(sample.heading - from.heading);
        let gaze = heading + wrapped(sample.gaze - sample.heading);
        let to = Given { walked: sample.position - ridden, ridden, heading, gaze };
        let share = |time: f64| ((time - before.time) / (sample.time - before.time)) as f32;
        if before.time == self.start {
            for knot in -LEAD_IN..0 {
                let earlier = from.mix(&to, share(self.time_of(knot)));
                self.given[(knot + LEAD_IN) as usize] =
                    Given { walked: earlier.walked, ridden: earlier.ridden, ..from };
            }
        }
        while let time = self.time_of(self.first + self.given.len() as i64)
            && time <= sample.time + 1e-6
        {
            self.given.push(from.mix(&to, share(time)));
        }
        if sample.footing != before.footing {
            self.footings.set(sample.time, 1.0, sample.footing.clone());
        }
        self.last = (sample, to);
    }

    /// After the last sample, they go straight on.
    fn given(&self, knot: i64) -> Given {
        let (at, last) = ((knot - self.first).max(0) as usize, self.given.len() - 1);
        self.given.get(at).copied().unwrap_or_else(|| {
            let Given { walked, ridden, .. } = self.given[last - 1].mix(&self.given[last], (at + 1 - last) as f32);
            Given { walked, ridden, ..self.given[last] }
        })
    }

    /// Where the samples put them, and which way they face.
    pub fn sampled(&self, time: f64) -> (Vec3, f32) {
        let knot = (time - self.start) * RATE;
        let at =
            self.given(knot.floor() as i64).mix(&self.given(knot.floor() as i64 + 1), (knot - knot.floor()) as f32);
        (at.walked + at.ridden, at.heading)
    }

    /// Fixes the curve up to `until`. `detour` is how far from their samples they are at a time.
    pub fn settle(&mut self, until: f64, detour: impl Fn(&Self, f64) -> Vec2) {
        while let knot = self.first + self.knots.len() as i64
            && self.time_of(knot - 3) < until
        {
            let near: [Given; 7] = std::array::from_fn(|at| {
                let (knot, mut given) = (knot + at as i64 - 3, self.given(knot + at as i64 - 3));
                given.walked += detour(self, self.time_of(knot)).extend(0.0);
                given
            });
            let smooth = |of: fn(&Given) -> f32| {
                of(&near[3]) + near.iter().zip(WINDOW).map(|(it, weight)| (of(it) - of(&near[3])) * weight).sum::<f32>()
            };
            let between = |from: usize, to: usize| (near[to].walked - near[from].walked).truncate();
            let Given { walked, ridden, gaze, .. } = near[3];
            let speed = between(1, 5).length() * RATE as f32 / 4.0;
            let acceleration = (between(3, 6) - between(0, 3)) * (RATE * RATE / 9.0) as f32;
            let distance = self.knots.last().map_or(0.0, |knot| knot[12]) + between(2, 3).length();
            let ([x, y, z], [a, b, c], [forth, across]) = (walked.into(), ridden.into(), acceleration.into());
            let (heading, slow_gaze) = (smooth(|it| it.heading), smooth(|it| it.gaze));
            self.knots.push([x, y, z, a, b, c, heading, gaze, slow_gaze, speed, forth, across, distance]);
        }
    }

    /// Frees the knots after `time`, to be fixed again from later samples.
    pub fn unsettle_after(&mut self, time: f64) {
        self.knots.truncate((((time - self.start) * RATE + 1e-3).floor() as i64 + 1 - self.first).max(0) as usize);
    }

    /// A cubic B-spline, which has no jolts and stays within about a centimetre of a walker's samples.
    #[inline]
    pub fn at(&self, time: f64) -> Root {
        let knot = ((time - self.start) * RATE - self.first as f64).clamp(1.0, self.knots.len() as f64 - 2.001);
        let (whole, t) = (knot as usize, (knot - (knot as usize) as f64) as f32);
        let [before, here, next, after] = [whole - 1, whole, whole + 1, whole + 2].map(|at| &self.knots[at]);
        let (rest, sixth) = (1.0 - t, 1.0 / 6.0);
        let weights = [rest * rest * rest * sixth, (1.0 + 3.0 * t * (1.0 + t * rest)) * sixth, t * t * t * sixth];
        // As differences, so that someone far from the origin does not tremble with rounding.
        let value: Knot = std::array::from_fn(|at| {
            let from = here[at];
            from + ((before[at] - from) * weights[0] + (next[at] - from) * weights[1] + (after[at] - from) * weights[2])
        });
        let [x, y, z, a, b, c, heading, gaze, slow_gaze, speed, forth, across, distance] = value;
        let (walked, ridden, acceleration) = (Vec3::new(x, y, z), Vec3::new(a, b, c), Vec2::new(forth, across));
        Root { walked, ridden, heading, gaze, slow_gaze, speed, acceleration, distance }
    }

    pub fn forget_before(&mut self, time: f64) {
        let kept = self.knots.len().min(self.given.len()).saturating_sub(WINDOW.len() + LEAD_IN as usize);
        let count = (((time - self.start) * RATE) as i64 - self.first - 4).clamp(0, kept as i64);
        self.given.drain(..count as usize);
        self.knots.drain(..count as usize);
        self.first += count;
        self.footings.forget_before(time);
    }
}
