//! Floors, places, stairs and lifts, from drawings as people leave them.
//!
//! A [`Drawing`] is a file's figures and their tags, in its own units. A [`Mapping`] says what they stand for, where no
//! convention does. A [`Site`] turns drawings into levels that share one frame, and finds the links between them.
//!
//! ```
//! use passerby_drawing::{Drawing, Mapping, Site};
//! use passerby_source::Source;
//!
//! let text = r#"<svg viewBox="0 0 20 10">
//!     <rect id="floor" width="20" height="10"/> <g id="exits"><rect x="19" width="1" height="10"/></g>
//! </svg>"#;
//! let drawing = Drawing::read(&Source::new("hall.svg", text))?;
//! let level = Site::default().add_level(&[&drawing], &Mapping::default(), 0.0)?;
//! assert_eq!(level.places.len(), 1);
//! # Ok::<(), passerby_source::Problem>(())
//! ```

mod conventions;
mod curves;
mod drawing;
mod floor;
mod formats;
mod items;
mod layers;
mod links;
mod mapping;
pub mod picture;
mod places;
mod polygons;
mod select;
mod site;
mod storeys;
mod units;

pub use drawing::{Drawing, MAX_FIGURES, MAX_POINTS};
pub use formats::ENDINGS;
pub use items::Origin;
pub use links::{Flight, Lift, Links};
pub use mapping::{Mapping, Role};
pub use places::Place;
pub use select::Selector;
pub use site::{Level, Site};
pub use units::Units;
