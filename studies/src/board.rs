//! What the two flag games share.

use glam::{IVec2, Vec2};
use passerby_learn::Action;

pub const MOVES: [(&str, IVec2); 4] =
    [("left", IVec2::NEG_X), ("right", IVec2::X), ("up", IVec2::NEG_Y), ("down", IVec2::Y)];

/// One of the [`MOVES`], or none.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Move(pub IVec2);

impl Action for Move {
    fn describe(&self) -> String {
        MOVES.iter().find(|(_, step)| *step == self.0).map_or("stay".to_owned(), |(name, _)| format!("go {name}"))
    }
}

/// In a picture, the middle of a square that is `side` pixels wide.
pub fn square(at: IVec2, side: f32) -> Vec2 {
    (at.as_vec2() + 0.5) * side
}
