//! Bodies for people whose paths and doings are already known.
//!
//! A [`Performance`] turns samples of a path, and changes in what someone does, into a [`Pose`] at any instant. A
//! [`Character`] is something to show it on: generated, or read from glTF or VRM. A [`Clip`] is stored motion, from BVH
//! or glTF. A [`Stage`] writes characters and their poses as glTF, and [`bvh::write`] writes one person's.
//!
//! Units are metres, seconds and radians; z is up, and heading 0 is +x.
//!
//! ```
//! use passerby_motion::{Character, Detail, Joint, Performance, Person, Sample, Style, Vec3};
//!
//! let character = Character::generate(&Person { age: 8.0, ..Person::default() }, Detail::Low);
//! let sample = |time: f64| Sample { time, position: Vec3::X * 1.2 * time as f32, ..Sample::default() };
//! let mut performance = Performance::new(character.skeleton().clone(), &Style::default(), 1, sample(0.0));
//! (1..=100).for_each(|tick| performance.push(sample(f64::from(tick) / 10.0)));
//! performance.settle(10.0);
//! let placed = character.skeleton().place(&performance.pose(7.25));
//! assert!((placed.positions[Joint::Hips].x - 8.7).abs() < 0.05);
//! ```

pub mod bvh;
mod character;
mod clip;
mod crowd;
mod figure;
mod file;
mod gltf;
mod math;
mod model;
mod perform;
mod rig;
mod skeleton;
mod solid;
mod stage;
mod tree;

pub use character::Character;
pub use clip::{Clip, Cut, Reach};
pub use crowd::{CrowdMesh, CrowdVertex, PoseTable};
pub use figure::{Detail, Person};
pub use file::{Asset, ENDINGS};
pub use glam::{Quat, Vec2, Vec3};
pub use math::{seed_of, wrapped};
pub use model::{Animation, Model, Triangle};
pub use perform::*;
pub use rig::Mapping;
pub use skeleton::{EXPRESSIONS, JOINTS, Joint, PerJoint, Placed, Pose, Side, Skeleton};
pub use solid::{Colour, Solid};
pub use stage::{MOST_GLB_BYTES, Stage, Take};
pub use tree::{Node, Transform, Tree};
