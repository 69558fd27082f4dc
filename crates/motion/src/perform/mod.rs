//! The motion generators, and the [`Performance`] that runs them together.

mod bearing;
mod changes;
mod face;
mod feet;
mod gait;
mod gaze;
mod gesture;
mod limbs;
mod path;
mod playback;
mod posture;
mod reach;
mod stair;
mod stance;
mod steps;
mod track;

use glam::Vec3;

use self::bearing::Bearing;
pub use self::bearing::{Manner, Mood, Style};
pub use self::changes::Change;
use self::changes::Tracks;
pub use self::gesture::{Gesture, HeadGesture, Motif};
pub use self::path::{Footing, Sample};
use self::path::{Path, Root};
pub use self::playback::{Aim, Parts, Playing};
pub use self::posture::Posture;
use self::posture::{Key, Poser};
pub use self::reach::Load;
pub use self::stair::Stair;
use self::stance::Stance;
use self::steps::Steps;
use self::track::Entry;
use crate::math::{mix, wander, yaw};
use crate::{Pose, Side, Skeleton};

/// Seconds beyond a time for which samples and changes can alter the pose at that time.
pub const LOOK_AHEAD: f64 = 6.0;
/// Seconds ahead that steps are planned, since a heel rises before its step; and that the path is fixed for them.
const STEPS_AHEAD: f64 = 0.6;
const PATH_AHEAD: f64 = 2.4;

/// One person's movement through time.
///
/// Give it their [samples](Self::push) and [changes](Self::change), each in order of time, and
/// [settle](Self::settle) it. Any instant up to there can then be [posed](Self::pose), in any order. For a long one, go on
/// giving and settling, and [forget](Self::forget_before) what has been shown. The result is the same however it is fed,
/// if it is fed [`LOOK_AHEAD`] seconds beyond where it is settled. With nothing known ahead, [follow](Self::follow).
#[derive(Clone, Debug)]
pub struct Performance {
    skeleton: Skeleton,
    path: Path,
    steps: Steps,
    tracks: Tracks,
    seed: u64,
}

impl Performance {
    /// `seed` gives them their own timing and small habits.
    pub fn new(skeleton: Skeleton, style: &Style, seed: u64, first: Sample) -> Self {
        Self { skeleton, path: Path::new(first), steps: Steps::new(seed), tracks: Tracks::new(style, seed), seed }
    }

    pub fn skeleton(&self) -> &Skeleton {
        &self.skeleton
    }

    /// The times of the first sample and the last.
    pub fn span(&self) -> [f64; 2] {
        [self.path.start, self.path.end()]
    }

    /// One that is no later than the last is passed over.
    pub fn push(&mut self, sample: Sample) {
        self.path.push(sample);
    }

    pub fn change(&mut self, time: f64, change: Change) {
        self.tracks.change(time, change, time <= self.path.start);
    }

    /// Plans their steps up to `until`. Past the last sample, they are taken to go straight on.
    pub fn settle(&mut self, until: f64) {
        let until = until.clamp(self.path.start, self.path.end() + LOOK_AHEAD);
        self.path.settle(until + PATH_AHEAD, |path, time| self.tracks.detour(&self.skeleton, path, time));
        self.steps.plan(until + STEPS_AHEAD, &self.path, &self.skeleton, &self.tracks.bearing);
    }

    /// For a world that is running, where nothing is known ahead: adds the latest sample, and plans again all that
    /// comes after it. Any instant since the sample before can then be posed.
    pub fn follow(&mut self, sample: Sample) {
        let (shown, now) = (self.path.end(), sample.time);
        self.path.push(sample);
        self.path.unsettle_after(now);
        self.steps.unplan_after(shown);
        self.settle(now);
        self.forget_before(shown - 1.0);
        self.tracks.shown = now;
    }

    /// Frees what only times before this need. It must have been settled that far.
    pub fn forget_before(&mut self, time: f64) {
        self.path.forget_before(time - LOOK_AHEAD);
        self.steps.forget_before(time);
        self.tracks.forget_before(time - 1.0);
    }

    /// It allocates nothing. Until it has been settled at all, the pose is the default.
    pub fn pose(&self, time: f64) -> Pose {
        if self.steps.taken[0].is_empty() {
            return Pose::default();
        }
        let (skeleton, tracks, root) = (&self.skeleton, &self.tracks, self.path.at(time));
        let bearing = tracks.bearing.blend(time, |entry| entry.value, Bearing::mix);
        let mut pose = Pose { ground: root.walked + root.ridden, ..Pose::default() };
        let mut stance = gait::stance(skeleton, &root, &self.steps, &bearing, self.seed, time);
        self.take_posture(&mut stance, &root, time);
        gaze::turn_back(&root, &mut stance);
        let mut look_down = tracks.look_down.blend(time, |entry| entry.value, mix);
        for side in Side::BOTH.into_iter().filter(|&side| !tracks.loads[side as usize].is_idle(time)) {
            let free = stance.arms[side as usize];
            let arm = |entry: &Entry<Option<Load>>| entry.value.map_or(free, |load| load.arm(side, &free));
            let laden = tracks.loads[side as usize].blend(time, arm, |from, to, share| from.mix(&to, share));
            stance.arms[side as usize] = laden.mix(&free, stance.senseless);
        }
        if !tracks.hands.is_idle(time) {
            self.use_hands(&mut stance, &root, &mut look_down, time);
        }

        let speaking = tracks.speaking.blend(time, |entry| entry.value, mix);
        let nodding = |entry: &Entry<Option<HeadGesture>>| {
            entry.value.map_or(Vec3::ZERO, |gesture| gesture.turn((time - entry.start).min(1e6) as f32))
        };
        stance.head += tracks.head.blend(time, nodding, Vec3::lerp);
        if speaking > 0.0 {
            stance.head.y += 0.05 * speaking * wander(self.seed, time * 2.7);
        }
        stance.solve(skeleton, &mut pose);
        gaze::look(&root, look_down, bearing.head_drop, &stance, &mut pose);
        pose.face = face::face(&bearing, speaking, stance.senseless, self.seed, time);
        if tracks.clips.is_idle(time) {
            return pose;
        }
        let played = |entry: &Entry<Option<Playing>>| {
            entry.value.as_ref().map_or(pose, |playing| playing.over(&pose, skeleton, &root, time))
        };
        tracks.clips.blend(time, played, |from, to, share| from.mix(&to, share))
    }

    #[inline]
    fn take_posture(&self, stance: &mut Stance, root: &Root, time: f64) {
        if self.tracks.keys.blend(time, |entry| entry.value == Key::Upright, |a, b, _| a && b) {
            return;
        }
        let (ground, heading) = (root.walked + root.ridden, root.heading);
        let poser = Poser { skeleton: &self.skeleton, standing: stance, ground, heading, seed: self.seed, time };
        let shaped = |entry: &Entry<Key>| {
            (poser.stance(entry.value, (time - entry.start).min(1e6) as f32), entry.value == Key::Kneeling)
        };
        let blend = |from: (Stance, bool), to: (Stance, bool), share| (from.0.mix(&to.0, share, from.1 || to.1), to.1);
        *stance = self.tracks.keys.blend(time, shaped, blend).0;
    }

    /// Each gesture bends the back and solves the arms for itself. Blending those, and not the hands' targets, gives
    /// arcs with no snap of the elbow.
    fn use_hands(&self, stance: &mut Stance, root: &Root, look_down: &mut f32, time: f64) {
        let (skeleton, ground, straight) = (&self.skeleton, root.walked + root.ridden, *stance);
        let shaped = |entry: &Entry<Option<Gesture>>| {
            let Some(gesture) = &entry.value else { return (straight, *look_down) };
            let Some(target) = gesture.contact(skeleton, &straight, time) else {
                return (
                    Stance { arms: gesture.in_the_air(skeleton, &straight, self.seed, time), ..straight },
                    *look_down,
                );
            };
            // A hand that has let go comes along with the body.
            let then = self.path.at(time.min(entry.until));
            let offset = yaw(root.heading - then.heading) * (target - then.walked - then.ridden);
            let look = libm::atan2f(0.9 * skeleton.height - offset.z, offset.truncate().length().max(0.3));
            (gesture.touching(skeleton, &straight, ground, ground + offset, time), look.clamp(-0.7, 1.0))
        };
        let blend =
            |from: (Stance, f32), to: (Stance, f32), share| (from.0.mix(&to.0, share, false), mix(from.1, to.1, share));
        (*stance, *look_down) = self.tracks.hands.blend(time, shaped, blend);
    }
}
