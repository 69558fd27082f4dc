//! Walking: a speed-from-headway model that keeps bodies apart and inside the walls, whatever a mind has chosen.
//!
//! A [`Squad`] collects the neighbours and walls of a few people once, [`Steps`] moves their bodies, and
//! [`Views`] tells how crowded each part of the view is. Everyone reads the last tick, so order does not matter.
//!
//! Each person has a lane of a vector, and their neighbours are summed in the order of the rows. No operation is fused
//! or approximate, so a step has the same bits in any squad and at any SIMD level. The functions that take a
//! [`Simd`](fearless_simd::Simd) token are inlined into the caller's `dispatch!`.

mod around;
mod bodies;
mod guard;
mod model;
mod near_walls;
mod parameters;
mod pressure;
mod search;
mod sectors;
mod squad;

pub use around::{Around, Neighbour};
pub use bodies::{Bodies, BodyRows, Outward};
pub use model::{Dodge, Intent, Motion, Steps};
pub use parameters::Parameters;
pub use pressure::{KEEP_RIGHT, Threat};
pub use sectors::{CENTRE_SECTOR, SECTORS, Sectors, Views, sector_of, sectors_of_row};
pub use squad::{Setting, Squad};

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

/// People behind count only within this many metres.
const FELT_RANGE: f32 = SEPARATION + 2.0 * TOP_SPEED * TICK;
/// The distance given to lanes that hold nobody, or no wall.
const FAR: f32 = 100.0;

/// The rows that a search tests at a time.
pub(crate) const LANES: usize = 16;
