//! The treads of a stair, for feet and for drawing alike.

use glam::{Vec2, Vec3};

/// Metres.
const RISER: f32 = 0.17;
const MOST_RISERS: f32 = 2000.0;

/// Its treads are level with the even slope from end to end at their middles.
#[derive(Clone, Debug, PartialEq)]
pub struct Stair {
    line: Vec<Vec2>,
    heights: [f32; 2],
    length: f32,
    risers: u32,
}

impl Stair {
    /// `line` runs along its middle, from the first of the `heights` to the second. `None` if it has no length.
    pub fn new(mut line: Vec<Vec2>, heights: [f32; 2]) -> Option<Self> {
        line.dedup();
        let length: f32 = line.windows(2).map(|ends| ends[0].distance(ends[1])).sum();
        let risers = ((heights[1] - heights[0]).abs() / RISER).round().clamp(1.0, MOST_RISERS) as u32;
        (length > 0.01).then_some(Self { line, heights, length, risers })
    }

    pub fn length(&self) -> f32 {
        self.length
    }

    pub fn risers(&self) -> u32 {
        self.risers
    }

    /// The depth of a tread.
    pub fn going(&self) -> f32 {
        self.length / self.risers as f32
    }

    /// Tread 0 is the floor at the start, and tread [`risers`](Self::risers) the floor at the end.
    pub fn height(&self, tread: u32) -> f32 {
        crate::math::mix(self.heights[0], self.heights[1], tread as f32 / self.risers as f32)
    }

    /// Each straight piece: the metres before it, its start, its direction and its length.
    fn pieces(&self) -> impl Iterator<Item = (f32, Vec2, Vec2, f32)> {
        self.line.windows(2).scan(0.0, |before, ends| {
            let (onward, length) = (ends[1] - ends[0]).normalize_and_length();
            Some((std::mem::replace(before, *before + length), ends[0], onward, length))
        })
    }

    /// The point of its line so many metres along, and its direction there.
    pub fn point(&self, metres: f32) -> (Vec2, Vec2) {
        let piece = self.pieces().take_while(|piece| piece.0 <= metres.max(0.0)).last();
        piece.map_or((Vec2::ZERO, Vec2::X), |(before, start, onward, _)| (start + onward * (metres - before), onward))
    }

    /// The metres along it, which are below 0 or above its length off its ends, and its direction there.
    pub fn metres(&self, at: Vec2) -> (f32, Vec2) {
        let projected = self.pieces().enumerate().map(|(number, (before, start, onward, length))| {
            let free = (at - start).dot(onward);
            let held = free.clamp(0.0, length);
            let is_off_end = number == 0 && free < 0.0 || number + 2 == self.line.len() && free > length;
            (at.distance(start + onward * held), before + if is_off_end { free } else { held }, onward)
        });
        projected.min_by(|a, b| a.0.total_cmp(&b.0)).map_or((0.0, Vec2::X), |(_, metres, onward)| (metres, onward))
    }

    /// The nearest point at which something `half` as long each way lies on one tread.
    pub(super) fn foothold(&self, at: Vec2, half: f32) -> Vec3 {
        let (metres, onward) = self.metres(at);
        let tread = (metres / self.going()).round().clamp(0.0, self.risers as f32) as u32;
        let (off, room) = (metres - tread as f32 * self.going(), (0.5 * self.going() - half).max(0.0));
        let least = if tread == 0 { f32::MIN } else { -room };
        let most = if tread == self.risers { f32::MAX } else { room };
        (at + onward * (off.max(least).min(most) - off)).extend(self.height(tread))
    }
}
