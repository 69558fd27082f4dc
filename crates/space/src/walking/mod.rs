//! Walking: a speed-from-headway model that keeps bodies apart and inside the walls, whatever a mind has chosen.
//!
//! A [`Squad`] collects the neighbours and walls of a few people once, [`Steps`] moves their bodies, and
//! [`sectors`] tells how crowded each part of the view is. Everyone reads the last tick, so order does not matter.
//!
//! Neighbours fill the lanes of vectors that are 16 wide on every processor, and no operation is fused or
//! approximate, so every SIMD level gives the same bits. The functions that take a [`Simd`](fearless_simd::Simd)
//! token are inlined into the caller's `dispatch!`.

mod around;
mod bodies;
mod guard;
mod lanes;
mod model;
mod parameters;
mod pressure;
mod sectors;
mod squad;

pub use around::{Around, Neighbour, Threat};
pub use bodies::{Bodies, BodyRows, Outward};
pub use model::{Dodge, Intent, Motion, Steps, carry};
pub use parameters::Parameters;
pub use pressure::KEEP_RIGHT;
pub use sectors::{CENTRE_SECTOR, SECTORS, Sectors, sector_of, sectors, sectors_of_row};
pub use squad::{SQUAD, Setting, Squad};

/// Seconds in a tick.
pub const TICK: f32 = 0.1;
/// Metres within which people and walls affect walking.
pub const VIEW_RANGE: f32 = 3.0;
/// The least distance between two centres: 0.25 m, and a margin for rounding.
pub const SEPARATION: f32 = 0.252;
/// The least distance from a centre to a wall.
pub const WALL_GAP: f32 = SEPARATION / 2.0;
/// Metres a second. Anyone who could be reached in a tick at this speed is among the gathered neighbours.
pub const TOP_SPEED: f32 = 4.5;

pub(crate) const LANES: usize = 16;
