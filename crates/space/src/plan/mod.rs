//! Floor plans: shapes as drawn, and the surfaces that people walk on.

mod joining;
mod marking;
mod shape;
mod surface;
mod triangles;
mod walls;

pub use joining::{Line, REACH, Strip, along};
pub use marking::{Bounds, MarkedArea, MarkedLine, Towards};
pub use shape::{MAX_EXTENT, MAX_POINTS, Shape};
pub use surface::Surface;
pub use walls::Walls;
