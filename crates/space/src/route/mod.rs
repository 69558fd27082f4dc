//! Finding the way. A surface is cut into triangles once; each goal gets a field over them that everyone shares.

mod adjoining;
mod field;
mod hindrance;
mod march;
mod mesh;
mod region;
mod site;
mod survey;
mod triangulate;
mod ways;

pub use field::Way;
pub use hindrance::{Hindrances, SHUT_DOOR};
pub use mesh::{CLEARANCE, Footing, Mesh};
pub use region::Region;
pub use site::{Directions, Island, Link, Site};
pub use survey::Survey;
pub use ways::Ways;
