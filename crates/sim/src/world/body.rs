//! What a body is told to do, and the row that holds its state.

use passerby_action::{Manner, Symbol, Tick};
use passerby_space::route::Footing;
use passerby_space::walking::{Motion, Outward};
use passerby_space::{Spot, Vec2};
use serde::{Deserialize, Serialize};

use super::Bond;
use super::queueing::Queueing;
use crate::avoidance::Avoiding;

/// Metres gained that count as progress.
const PROGRESS: f32 = 0.2;
/// Metres within which someone has not really moved.
const LINGERING: f32 = 1.0;

/// Something to look at or to face.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Focus {
    Person(u32),
    Point(Vec2),
}

/// What the legs do.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Course {
    /// Standing, but making way for anyone who pushes past.
    Stand { facing: Option<Focus> },
    /// Not moving for anyone.
    Fixed,
    /// Following the shared route until inside the place.
    Place { place: u32, speed: f32 },
    /// Going until `within` metres of a point: straight, or by the route to its triangle.
    Point { surface: u16, aim: Footing, straight: bool, within: f32, speed: f32 },
}

/// The sum of a person's running primitives. It holds until their mind next runs.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Body {
    pub course: Course,
    pub looking: Option<Focus>,
    pub posture: Symbol,
    /// Metres of extra room that it takes up.
    pub girth: f32,
    pub gesture: Option<Symbol>,
    pub bond: Option<Bond>,
    /// The most urgent goal has the last word on each quality.
    #[serde(default)]
    pub manner: Manner,
}

impl Body {
    pub(crate) fn at_rest(standing: Symbol) -> Self {
        Self {
            course: Course::Stand { facing: None },
            looking: None,
            posture: standing,
            girth: 0.0,
            gesture: None,
            bond: None,
            manner: Manner::default(),
        }
    }
}

impl Course {
    pub(crate) fn is_going(self) -> bool {
        matches!(self, Self::Place { .. } | Self::Point { .. })
    }

    pub(crate) fn speed(self) -> Option<f32> {
        if let Self::Place { speed, .. } | Self::Point { speed, .. } = self { Some(speed) } else { None }
    }

    /// Whether progress along one is progress along the other.
    pub(crate) fn leads_alike(self, other: Self) -> bool {
        match (self, other) {
            (Self::Place { place, .. }, Self::Place { place: other, .. }) => place == other,
            (Self::Point { surface, aim, .. }, Self::Point { surface: there, aim: other, .. }) => {
                surface == there && aim.at.distance(other.at) < 0.05
            }
            _ => false,
        }
    }
}

/// Everything about a present person that each tick touches. Rows are kept in the order of the grid.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Walker {
    pub person: u32,
    pub surface: u16,
    pub triangle: u32,
    pub motion: Motion,
    /// A tick ago, so that others can tell a turn or a change of speed.
    pub last_velocity: Vec2,
    /// Unit vectors.
    pub facing: Vec2,
    pub gaze: Vec2,
    pub body: Body,
    pub activity: Symbol,
    /// Who seized their attention, and until when it overrides where they mean to look.
    pub startled_by: u32,
    pub startled_until: Tick,
    /// When their mind runs next.
    pub wake: Tick,
    /// When they next look round for those they know.
    pub looks_round: Tick,
    pub avoiding: Avoiding,
    /// The least way left to a point so far, and when that last fell noticeably.
    pub closest: f32,
    pub progressed: Tick,
    /// Where they have been, give or take a metre, while going somewhere, and since when.
    pub lingering_at: Vec2,
    pub lingering_since: Tick,
    pub queueing: Queueing,
    /// Whether they are trying to walk, even without progress.
    pub striding: bool,
    pub avoids: bool,
    /// Whether they have come to the end of their course.
    pub arrived: bool,
    pub leaving: bool,
}

impl Walker {
    #[inline]
    pub fn spot(&self) -> Spot {
        Spot { surface: self.surface, at: self.motion.at }
    }

    /// Whether `point` is within the 180° that they are looking into.
    #[inline]
    pub fn has_in_view(&self, point: Vec2) -> bool {
        self.gaze.dot(point - self.motion.at) >= 0.0
    }

    #[inline]
    pub fn outward(&self) -> Outward {
        // Someone who is being moved aside makes those behind them move too.
        let heading = if self.striding { self.facing } else { self.motion.urge };
        Outward { id: self.person, at: self.motion.at, velocity: self.motion.velocity, heading, girth: self.body.girth }
    }

    #[inline]
    pub fn arrive(&mut self, now: Tick) {
        if !std::mem::replace(&mut self.arrived, true) {
            self.wake = now + 1;
        }
    }

    #[inline]
    pub fn note_remaining(&mut self, metres: f32, now: Tick) {
        if metres < self.closest - PROGRESS {
            (self.closest, self.progressed) = (metres, now);
        }
    }

    /// The ticks for which they have got nowhere. Someone who is not `trying` starts afresh.
    #[inline]
    pub fn linger(&mut self, trying: bool, now: Tick) -> Tick {
        if !trying || self.motion.at.distance_squared(self.lingering_at) > LINGERING * LINGERING {
            (self.lingering_at, self.lingering_since) = (self.motion.at, now);
        }
        now - self.lingering_since
    }

    pub fn step_on_to(&mut self, surface: u16, footing: Footing, now: Tick) {
        (self.surface, self.triangle, self.motion.at) = (surface, footing.triangle, footing.at);
        (self.closest, self.startled_until) = (f32::MAX, 0);
        self.linger(false, now);
        // Points that they look at or make for were those of the other surface.
        if let Course::Point { straight, .. } = &mut self.body.course {
            *straight = false;
        }
        self.body.looking = None;
    }

    pub fn obey(&mut self, body: Body, now: Tick) {
        if !self.body.course.leads_alike(body.course) {
            (self.closest, self.progressed, self.arrived) = (f32::MAX, now, false);
            self.queueing = Queueing::default();
        }
        self.body = body;
    }
}
