//! Turning what someone does into fades. Each is chosen with what comes before and after it in view.

use glam::{Vec2, Vec3};

use super::bearing::{Bearing, Style};
use super::gesture::{Gesture, HeadGesture};
use super::path::Path;
use super::playback::Playing;
use super::posture::{BEFORE_SEAT, Key, Posture, lurch};
use super::reach::{Load, approach};
use super::track::Track;
use crate::math::direction;
use crate::{Side, Skeleton};

/// Seconds. A hand that is needed again this soon does not come down in between.
const SOON: f64 = 0.6;
/// Seconds for a hand to come down, and the least for one to reach anything.
const RELEASE: f32 = 0.6;
const QUICKEST_REACH: f64 = 0.65;
/// The share of a key's fade after which the next begins, so that the body does not pause at each.
const OVERLAP: f32 = 0.6;

/// Something that someone begins to show, and goes on showing until the next change of its kind.
#[derive(Clone, Debug)]
pub enum Change {
    Style(Style),
    Posture(Posture),
    Hands(Option<Gesture>),
    Head(Option<HeadGesture>),
    Carry(Side, Option<Load>),
    Speaking(bool),
    /// Radians below level that they look.
    LookDown(f32),
    Clip(Option<Playing>),
}

/// Why someone leaves their path for a while.
#[derive(Clone, Copy, Debug)]
enum Detour {
    Seat(Vec3),
    Reach(Vec3),
    Stagger,
}

/// Each part of the body has a track of its own, so that they all run at once.
#[derive(Clone, Debug)]
pub(super) struct Tracks {
    pub bearing: Track<Bearing>,
    pub keys: Track<Key>,
    pub hands: Track<Option<Gesture>>,
    pub head: Track<Option<HeadGesture>>,
    pub loads: [Track<Option<Load>>; 2],
    pub speaking: Track<f32>,
    pub look_down: Track<f32>,
    pub clips: Track<Option<Playing>>,
    /// For the posture and for the hands, each with the time from which it is needed.
    detours: [Track<Option<(Detour, f64)>>; 2],
    posture: Posture,
    seed: u64,
    /// Nothing is begun in anticipation before this time, which has been shown.
    pub shown: f64,
}

impl Tracks {
    pub fn new(style: &Style, seed: u64) -> Self {
        Self {
            bearing: Track::new(Bearing::new(style, seed)),
            keys: Track::default(),
            hands: Track::default(),
            head: Track::default(),
            loads: Default::default(),
            speaking: Track::default(),
            look_down: Track::default(),
            clips: Track::default(),
            detours: Default::default(),
            posture: Posture::Standing,
            seed,
            shown: f64::NEG_INFINITY,
        }
    }

    /// What holds `from_the_start` has no fade.
    pub fn change(&mut self, time: f64, change: Change, from_the_start: bool) {
        let start = if from_the_start { time - 60.0 } else { time };
        match change {
            Change::Style(style) => self.bearing.set(start, 0.8, Bearing::new(&style, self.seed)),
            Change::Posture(posture) if posture == self.posture => {}
            Change::Posture(posture) => self.assume(posture, start, time),
            Change::Hands(None) => {
                let slowness = self.hands.last().value.map_or(1.0, |gesture| gesture.attack() / 0.55);
                self.hands.rest(time, RELEASE * slowness);
                self.detours[1].rest(time + 0.2, 1.0);
            }
            Change::Hands(Some(gesture)) => self.gesture(gesture, time),
            Change::Head(gesture) => self.head.set(time, 0.25, gesture),
            Change::Carry(side, load) => self.loads[side as usize].set(start, 0.5, load),
            Change::Speaking(speaking) => self.speaking.set(time, 0.12, speaking.into()),
            Change::LookDown(angle) => self.look_down.set(start, 0.5, angle.clamp(-1.0, 1.2)),
            Change::Clip(None) => self.clips.rest(time, 0.5),
            Change::Clip(playing) => {
                self.clips.skip_rest_since(time - 0.3);
                self.clips.set(start, 0.4, playing);
            }
        }
    }

    fn assume(&mut self, posture: Posture, at: f64, needed: f64) {
        let last = self.keys.last();
        let (way, is_before) = last.value.way_to(Key::of(posture));
        let whole: f32 = way.iter().map(|key| OVERLAP * key.1).sum::<f32>() + (1.0 - OVERLAP) * way[way.len() - 1].1;
        let wished = if is_before { at - f64::from(0.9 * whole) } else { at };
        let first = wished.max(last.start + f64::from(OVERLAP * last.fade)).max(self.shown);
        way.into_iter().fold(first, |start, (key, seconds)| {
            self.keys.set(start, seconds, key);
            start + f64::from(OVERLAP * seconds)
        });
        match posture {
            Posture::Sitting(Some(seat)) => {
                self.detours[0].set(self.shown.max(first - 1.3), 1.0, Some((Detour::Seat(seat), needed)))
            }
            Posture::Staggering => self.detours[0].set(at, 0.5, Some((Detour::Stagger, needed))),
            _ if self.posture == Posture::Staggering => self.detours[0].rest(self.shown.max(first - 0.2), 0.8),
            _ => self.detours[0].rest(at, 1.0),
        }
        self.posture = posture;
    }

    fn gesture(&mut self, gesture: Gesture, time: f64) {
        self.hands.skip_rest_since(self.shown.max(time - SOON));
        let contact = |gesture: &Gesture| gesture.target.filter(|_| gesture.motif.touches());
        let before = self.hands.last().value.filter(|before| before.side == gesture.side);
        let Some(target) = contact(&gesture) else {
            // Straightening up from the floor takes longer than a wave takes to begin.
            let fade = if before.as_ref().and_then(contact).is_some() { 0.75 } else { gesture.attack() };
            self.hands.set(time, fade, Some(gesture));
            return self.detours[1].rest(time + 0.2, 1.0);
        };
        let is_there = before.as_ref().and_then(contact).is_some_and(|held| held.distance(target) < 0.05);
        let arrives = gesture.ends.map_or(time + QUICKEST_REACH, |ends| ends.min(time + 1.5));
        // One that moves what it holds must have hold of it half way.
        let moves_it = matches!(gesture.motif, super::Motif::Push | super::Motif::Pull | super::Motif::Turn);
        let arrives = if moves_it { 0.5 * (time + arrives) } else { arrives };
        let start = if is_there { time } else { time.min(arrives - QUICKEST_REACH) }
            .max(self.hands.last().start)
            .max(self.shown);
        self.hands.set(start, if is_there { 0.2 } else { (arrives - start).max(0.35) as f32 }, Some(gesture));
        if self.posture == Posture::Standing && !is_there {
            self.detours[1].skip_rest_since(self.shown.max(time - SOON));
            self.detours[1].set(self.shown.max(arrives - 1.3), 1.1, Some((Detour::Reach(target), arrives)));
        }
    }

    /// How far from their samples they are.
    pub fn detour(&self, skeleton: &Skeleton, path: &Path, time: f64) -> Vec2 {
        let of = |track: &Track<Option<(Detour, f64)>>| {
            let offset = |entry: &super::track::Entry<_>| {
                let Some((detour, needed)) = entry.value else { return Vec2::ZERO };
                // While it fades in and out it keeps its size, so that it does not fight their walking.
                let (at, heading) = path.sampled(time.min(entry.until - 0.2).max(needed));
                match detour {
                    Detour::Seat(seat) => (seat - at).truncate() + direction(heading) * BEFORE_SEAT,
                    Detour::Reach(target) => approach(skeleton, at, target),
                    Detour::Stagger => lurch(self.seed, time),
                }
                .clamp_length_max(1.2)
            };
            track.blend(time, offset, Vec2::lerp)
        };
        of(&self.detours[0]) + of(&self.detours[1])
    }

    pub fn forget_before(&mut self, time: f64) {
        self.bearing.forget_before(time);
        self.keys.forget_before(time);
        self.hands.forget_before(time);
        self.head.forget_before(time);
        self.loads.iter_mut().for_each(|track| track.forget_before(time));
        self.speaking.forget_before(time);
        self.look_down.forget_before(time);
        self.clips.forget_before(time);
        self.detours.iter_mut().for_each(|track| track.forget_before(time));
    }
}
