//! Where people are and how they move: floor plans, routes, sight lines, neighbours and walking.
//!
//! This crate knows nothing of scenes or minds. Lengths are metres, as `f32` near each surface's own origin.

mod buckets;
mod cache;
mod geometry;
mod grid;
pub mod lanes;
pub mod plan;
pub mod route;
pub mod walking;

pub use cache::{prefetch, prefetch_bytes};
pub use geometry::{Area, Spot, turn_towards};
pub use glam::Vec2;
pub use grid::Grid;
pub use plan::{Line, Shape, Surface};
