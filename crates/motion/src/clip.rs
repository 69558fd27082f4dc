//! Stored motion, taken off its own rig so that any body can play it.

use glam::{Quat, Vec3};
use passerby_source::{Problem, brief};

use crate::math::{angle_of, arc, ramp, wrapped, yaw};
use crate::rig::{Fit, Joints, Rig};
use crate::{Animation, Asset, Joint, Pose, Side, Skeleton};

/// Frames a second at which it is kept.
const RATE: f32 = 60.0;
const LONGEST_S: f32 = 1200.0;
/// Leg lengths a second from which a clip is a way of going, and not something done on the spot.
const SLOWEST_PACE: f32 = 0.35;
/// Frames each way over which the course of one that travels is averaged: about a stride in all.
const HALF_STRIDE: usize = 33;
/// Seconds over which the end of a loop is bent to meet its start.
const SEAM: f32 = 0.3;

/// Which part of a file is wanted. The default is all of its only animation.
#[derive(Clone, Debug, Default)]
pub struct Cut {
    pub animation: Option<String>,
    /// Seconds.
    pub from: Option<f32>,
    pub to: Option<f32>,
}

/// The movement by which a hand gets furthest from where it hangs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Reach {
    pub side: Side,
    /// Seconds into the clip.
    pub start: f32,
    pub contact: f32,
}

/// It begins over the origin, upright on the floor and facing +x. One that travels stays there, as on a treadmill.
#[derive(Clone, Debug)]
pub struct Clip {
    skeleton: Skeleton,
    frames: Vec<Pose>,
    pace: Option<f32>,
    /// The frame at which it loops.
    last: usize,
    reach: Reach,
}

fn chosen<'a>(asset: &'a Asset, name: Option<&str>) -> Result<&'a Animation, Problem> {
    let (animations, refuse) = (&asset.model.animations, |cause: String| Problem::in_file(&asset.name, cause));
    let names = || animations.iter().map(|animation| animation.name.as_str());
    match (name, &animations[..]) {
        (_, []) => Err(refuse("it holds no motion".into())),
        (None, [only]) => Ok(only),
        (None, _) => Err(refuse(format!("it holds {} animations, and none is chosen", animations.len()))
            .hint(format!("give `animation`, as one of: {}", names().take(100).collect::<Vec<_>>().join(", ")))),
        (Some(name), _) => animations
            .iter()
            .find(|animation| animation.name == name)
            .or_else(|| animations.get(name.parse::<usize>().ok()?))
            .ok_or_else(|| refuse(format!("it has no animation called `{name}`")).suggest(name, names())),
    }
}

fn heading(pose: &Pose) -> f32 {
    // From the line of the hips, which stays level in a bow or a fall.
    angle_of(-(pose.turns[Joint::Hips] * Vec3::Y).truncate().perp())
}

fn difference(a: &Pose, b: &Pose) -> f32 {
    a.turns.0.iter().zip(&b.turns.0).map(|(a, b)| 1.0 - a.dot(*b).abs()).sum()
}

fn quantile(mut values: Vec<f32>, share: f32) -> Option<f32> {
    values.sort_by(f32::total_cmp);
    values.get((values.len() as f32 * share) as usize).copied()
}

impl Clip {
    pub fn from_asset(asset: &Asset, cut: &Cut) -> Result<Self, Problem> {
        let (tree, refuse) = (&asset.model.tree, |cause: String| Problem::in_file(&asset.name, cause));
        let animation = chosen(asset, cut.animation.as_deref())?;
        let fit = Fit::new(asset, Joints::find(asset)?, Some(animation))?;
        let rig = Rig::new(tree, &fit, 1.72);
        let [first, last] = animation.span();
        let (from, to) = (cut.from.unwrap_or(first), cut.to.unwrap_or(last));
        if !(from <= to && (0.0..=last).contains(&from) && to <= last + 0.05) {
            let [from, to, last] = [from, to, last].map(|time| brief((f64::from(time) * 100.0).round() / 100.0));
            return Err(refuse(format!("there is nothing from {from} s to {to} s in a clip of {last} s")));
        }
        if to - from > LONGEST_S {
            return Err(refuse(format!("a clip may last at most {LONGEST_S} s")).hint("give `from` and `to`"));
        }

        let mut locals = tree.rest();
        let mut capture = |frame: usize| {
            animation.apply(from + frame as f32 / RATE, &mut locals);
            rig.capture(tree, &fit, &locals, fit.basis)
        };
        let mut frames: Vec<Pose> = (0..=((to - from) * RATE + 0.01) as usize).map(&mut capture).collect();
        if !frames.iter().all(|pose| pose.hips.abs().max_element() < 1e5 && pose.hips.is_finite()) {
            return Err(refuse("its hips go to no finite place".into()));
        }
        // Some converters put a T-pose in front.
        if frames.len() > 8 && difference(&frames[0], &frames[2]) > 0.1 + 50.0 * difference(&frames[2], &frames[4]) {
            frames.drain(..2);
        }
        stand_up(&mut frames, &rig.skeleton, fit.basis);
        Ok(Self::new(rig.skeleton, frames))
    }

    fn new(skeleton: Skeleton, mut frames: Vec<Pose>) -> Self {
        // For each frame and side, the toes, and how far the foot is above where it would be when flat on the floor.
        let foot = |pose: &Pose| {
            let placed = skeleton.place(pose);
            Side::BOTH.map(|side| {
                let [ankle, toes] = [2, 3]
                    .map(|at| side.leg()[at])
                    .map(|joint| placed.positions[joint] - Vec3::Z * skeleton.rest(joint).z);
                (toes, ankle.z.min(toes.z))
            })
        };
        let feet: Vec<_> = frames.iter().map(foot).collect();
        let floor = quantile(feet.iter().map(|feet| feet[0].1.min(feet[1].1)).collect(), 0.2).unwrap_or(0.0);
        let pushing = (1..frames.len()).filter_map(|at| {
            let side = usize::from(feet[at][1].1 < feet[at][0].1);
            let moved = frames[at].hips - frames[at - 1].hips - (feet[at][side].0 - feet[at - 1][side].0);
            (feet[at][side].1 < floor + 0.03)
                .then(|| (yaw(-heading(&frames[at])) * moved).x * RATE / skeleton.leg(Side::Left))
        });
        let pace = quantile(pushing.collect(), 0.5).filter(|&pace| pace > SLOWEST_PACE);

        let unwrapped = frames.iter().scan(heading(&frames[0]), |last, pose| {
            *last += wrapped(heading(pose) - *last);
            Some(pose.hips.with_z(*last))
        });
        let course: Vec<Vec3> = unwrapped.collect();
        for (at, pose) in frames.iter_mut().enumerate() {
            let mean = |span: &[Vec3]| span.iter().sum::<Vec3>() / span.len() as f32;
            let near = HALF_STRIDE.min(at).min(course.len() - 1 - at);
            let wide = &course[at.saturating_sub(HALF_STRIDE)..course.len().min(at + HALF_STRIDE)];
            let (origin, heading) = if pace.is_some() {
                (mean(&course[at - near..=at + near]), mean(wide).z)
            } else {
                (course[0], course[0].z)
            };
            pose.hips = yaw(-heading) * (pose.hips - origin.with_z(floor));
            pose.turns[Joint::Hips] = yaw(-heading) * pose.turns[Joint::Hips];
        }

        let end = frames.len() - 1;
        let mismatch = |&at: &usize| {
            (difference(&frames[0], &frames[at]) + difference(&frames[3.min(end)], &frames[(at + 3).min(end)]))
                .to_bits()
        };
        let is_closed = difference(&frames[0], &frames[end]) < 0.003;
        let last = (end / 2..=end).min_by_key(mismatch).filter(|_| pace.is_some() && !is_closed).unwrap_or(end);
        Self { reach: furthest_reach(&skeleton, &frames), skeleton, frames, pace, last }
    }

    pub fn seconds(&self) -> f32 {
        (self.frames.len() - 1) as f32 / RATE
    }

    /// The proportions of whoever performed it, as tall as an average adult.
    pub fn skeleton(&self) -> &Skeleton {
        &self.skeleton
    }

    /// Leg lengths a second, if it is a way of going.
    pub fn pace(&self) -> Option<f32> {
        self.pace
    }

    pub fn reach(&self) -> Reach {
        self.reach
    }

    /// Before its start and after its end, it holds still.
    pub fn pose(&self, seconds: f32) -> Pose {
        let (at, end) = ((seconds * RATE).max(0.0), self.frames.len() - 1);
        self.frames[(at as usize).min(end)].mix(&self.frames[(at as usize).saturating_add(1).min(end)], at.fract())
    }

    pub(crate) fn looped(&self, seconds: f32) -> Pose {
        let (period, first, last) = ((self.last as f32 / RATE).max(1e-3), &self.frames[0], &self.frames[self.last]);
        let seconds = seconds.rem_euclid(period);
        let (mut pose, share) = (self.pose(seconds), ramp(period - SEAM.min(0.5 * period), period, seconds));
        pose.hips += (first.hips - last.hips) * share;
        for joint in Joint::ALL {
            pose.turns[joint] *= Quat::IDENTITY.lerp(last.turns[joint].conjugate() * first.turns[joint], share);
        }
        pose
    }

    /// Where the hips of one of its poses are on another body.
    pub(crate) fn hips_on(&self, skeleton: &Skeleton, pose: &Pose) -> Vec3 {
        pose.hips * skeleton.offsets[Joint::Hips].z / self.skeleton.offsets[Joint::Hips].z
    }
}

/// A file's motion may have another axis up than its rest has. If they are never near upright, and would be all along
/// with the file's y or z up, then that is up.
fn stand_up(frames: &mut [Pose], skeleton: &Skeleton, basis: Quat) {
    let lengthwise = |pose: &Pose| {
        let at = skeleton.place(pose).positions;
        (at[Joint::Head] - at[Joint::LeftFoot].midpoint(at[Joint::RightFoot])).normalize_or_zero()
    };
    let ways: Vec<Vec3> = frames.iter().map(lengthwise).collect();
    let mean = ways.iter().sum::<Vec3>() / ways.len() as f32;
    // Someone who lies down is low as well as level, and their hips are not a leg's length along the other axis.
    let is_up = |up: &Vec3| mean.dot(*up) > 0.7 && frames[0].hips.dot(*up) > 0.5 * skeleton.leg(Side::Left);
    if ways.iter().all(|way| way.z < 0.6)
        && let Some(up) = [Vec3::Y, Vec3::Z].map(|axis| basis * axis).into_iter().find(is_up)
    {
        let upright = arc(up, Vec3::Z);
        frames.iter_mut().for_each(|pose| {
            (pose.hips, pose.turns[Joint::Hips]) = (upright * pose.hips, upright * pose.turns[Joint::Hips])
        });
    }
}

fn furthest_reach(skeleton: &Skeleton, frames: &[Pose]) -> Reach {
    let reach = |side: Side| {
        let hanging = skeleton.place(&Pose::default()).grip(side);
        let away =
            |pose: &Pose| (yaw(-heading(pose)) * (skeleton.place(pose).grip(side) - pose.hips)).distance(hanging);
        let away: Vec<f32> = frames.iter().map(away).collect();
        let furthest = away.iter().copied().fold(0.0, f32::max);
        // The first time that it is all but there, and the last before that at which it had all but not begun.
        let contact = away.iter().position(|&it| it >= 0.985 * furthest).unwrap_or(0);
        let before = contact.saturating_sub(2 * RATE as usize)..=contact;
        let nearest = away[before.clone()].iter().copied().fold(f32::MAX, f32::min);
        let start = before.rev().find(|&at| away[at] <= nearest + 0.03 * (furthest - nearest)).unwrap_or(0);
        (furthest - nearest, Reach { side, start: start as f32 / RATE, contact: contact as f32 / RATE })
    };
    let [left, right] = Side::BOTH.map(reach);
    if left.0 > right.0 { left.1 } else { right.1 }
}
