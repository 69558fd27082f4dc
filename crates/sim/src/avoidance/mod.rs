//! Yu's collision avoidance: read the other's strategy, choose one's own, and choose a sector to steer into.
//!
//! The three networks are library files. This module supplies their cues and turns their choice into a
//! [`Dodge`], under which the walking model keeps bodies apart whatever was chosen.

mod deliberate;
mod networks;
mod weights;

use passerby_action::Tick;
use passerby_space::walking::{Around, Dodge, Threat};
use serde::{Deserialize, Serialize};

pub(crate) use self::deliberate::Deliberations;
pub(crate) use self::networks::Avoidance;

/// What a crowd's `behaviours` and the record call it.
pub(crate) const NAME: &str = "avoidance";

/// The options of the `avoid` network.
pub(crate) const STRATEGIES: [&str; 10] =
    ["none", "speed_up", "slow_down", "stop", "left", "right", "left_paced", "right_paced", "stop_left", "stop_right"];

/// A threat below this is left to reflex.
const WORTH_A_THOUGHT: f32 = 0.15;
/// Ticks for which a decision holds at least, and at most while the threat lasts.
const SHORTEST_HOLD: Tick = 2;
const LONGEST_HOLD: Tick = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Side {
    Left,
    Right,
}

impl Side {
    /// The side of something that is `leftward` metres to the left.
    fn of(leftward: f32) -> Self {
        if leftward > 0.0 { Self::Left } else { Self::Right }
    }

    fn opposite(self) -> Self {
        if self == Self::Left { Self::Right } else { Self::Left }
    }
}

/// In the order of [`STRATEGIES`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Strategy {
    None,
    SpeedUp,
    SlowDown,
    Stop,
    Left,
    Right,
    LeftPaced,
    RightPaced,
    StopLeft,
    StopRight,
}

impl Strategy {
    const ALL: [Self; 10] = {
        use Strategy::*;
        [None, SpeedUp, SlowDown, Stop, Left, Right, LeftPaced, RightPaced, StopLeft, StopRight]
    };

    fn side(self) -> Option<Side> {
        match self {
            Self::Left | Self::LeftPaced | Self::StopLeft => Some(Side::Left),
            Self::Right | Self::RightPaced | Self::StopRight => Some(Side::Right),
            _ => None,
        }
    }

    fn stops(self) -> bool {
        matches!(self, Self::Stop | Self::StopLeft | Self::StopRight)
    }
}

/// One person's standing decision.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Avoiding {
    pub dodge: Dodge,
    strategy: Strategy,
    /// Who was the greatest threat by position alone, and when.
    prompted_by: u32,
    decided: Tick,
    /// When they last began to stop.
    stopped: Tick,
    /// How many decisions running have taken them to the same side as their obstacle.
    mirrored: u8,
    /// Whether they are stepping round someone who comes at them in the open, and so watch them closely.
    wary: bool,
    /// What they took their obstacle to be doing, as a state of `read_avoidance`.
    reading: u8,
}

impl Avoiding {
    pub const NOBODY: Self = Self {
        dodge: Dodge::NONE,
        strategy: Strategy::None,
        prompted_by: u32::MAX,
        decided: 0,
        stopped: 0,
        mirrored: 0,
        wary: false,
        reading: 0,
    };

    pub fn is_dodging(&self) -> bool {
        self.strategy != Strategy::None
    }

    /// What they are doing, as a state of the network `read_avoidance`, to someone who faces the other way or the same.
    fn as_read(&self, opposed: bool) -> u8 {
        match self.strategy.side() {
            Some(side) => 4 + if opposed { side.opposite() } else { side } as u8,
            None => self.strategy as u8,
        }
    }

    /// Whether to decide anew: someone else has become the greatest threat, or the decision is getting old.
    #[inline(always)]
    pub fn must_reconsider(&mut self, threat: Threat, around: Around, now: Tick) -> bool {
        let age = now - self.decided;
        if threat.level < WORTH_A_THOUGHT {
            if age >= LONGEST_HOLD {
                (self.dodge, self.strategy, self.prompted_by) = (Dodge::NONE, Strategy::None, u32::MAX);
            }
            return false;
        }
        let worst = around.neighbour(threat.index).id;
        let is_known = worst == self.prompted_by || worst == self.dodge.other;
        age >= if is_known && !self.wary { LONGEST_HOLD } else { SHORTEST_HOLD }
    }
}
