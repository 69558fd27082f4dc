//! The plan, near the origin of an export.

use std::sync::Arc;

use indexmap::IndexMap;
use passerby_motion::{Footing, Stair, Vec2, Vec3};

use crate::{PlaceOutline, Setting};

/// Metres. A plan within this of its own origin keeps it; any other gets one at its middle, to the nearest step.
const NEAR: f64 = 1000.0;
const STEP: f64 = 100.0;

pub(crate) struct Flight {
    pub kind: String,
    pub levels: [usize; 2],
    pub stair: Arc<Stair>,
    pub width: f32,
}

pub(crate) struct Site {
    /// In the plan's own metres. It is the same for every export of a run.
    pub origin: [f64; 3],
    /// Of each level.
    pub floors: Vec<f32>,
    pub flights: IndexMap<String, Flight>,
}

impl Site {
    pub fn new(setting: &Setting) -> Self {
        let corners = setting
            .levels
            .iter()
            .flat_map(|level| level.polygons.iter().flatten().flatten().map(|&[x, y]| [x, y, level.elevation]));
        let origin = [0, 1, 2].map(|axis| {
            let (low, high) = corners
                .clone()
                .fold((f64::MAX, f64::MIN), |(low, high), corner| (low.min(corner[axis]), high.max(corner[axis])));
            if low > high || low.abs().max(high.abs()) <= NEAR {
                0.0
            } else {
                (low.midpoint(high) / STEP).round() * STEP + 0.0
            }
        });
        let floors = setting.levels.iter().map(|level| (level.elevation - origin[2]) as f32).collect();
        let mut site = Self { origin, floors, flights: IndexMap::new() };
        // A flight is listed on the level at its start, and then on that at its end.
        let flights: Vec<&PlaceOutline> = setting.places.iter().filter(|place| !place.course.is_empty()).collect();
        for [start, end] in flights.as_chunks().0 {
            let line = start.course.iter().map(|&point| site.flat(point)).collect();
            if let Some(stair) = Stair::new(line, [start.level, end.level].map(|level| site.floors[level])) {
                let rings = start.polygons.iter().flatten();
                let area: f32 =
                    rings.map(|ring| twice_area(&ring.iter().map(|&point| site.flat(point)).collect::<Vec<_>>())).sum();
                let (kind, width) = (start.kind.clone(), 0.5 * area.abs() / stair.length());
                site.flights.insert(
                    start.name.clone(),
                    Flight { kind, levels: [start.level, end.level], stair: stair.into(), width },
                );
            }
        }
        site
    }

    pub fn flat(&self, [x, y]: [f64; 2]) -> Vec2 {
        Vec2::new((x - self.origin[0]) as f32, (y - self.origin[1]) as f32)
    }

    pub fn local(&self, [x, y, z]: [f64; 3]) -> Vec3 {
        self.flat([x, y]).extend((z - self.origin[2]) as f32)
    }

    /// For someone at a point, who is `on` the flight or lift of this name, or on none if it is empty.
    pub fn footing(&self, on: &str, at: Vec3) -> Footing {
        let Some(Flight { kind, stair, .. }) = self.flights.get(on) else {
            return if on.is_empty() { Footing::Floor } else { Footing::Lift };
        };
        match kind.as_str() {
            "stair" => Footing::Stair(stair.clone()),
            "escalator" if (0.0..stair.length()).contains(&stair.metres(at.truncate()).0) => Footing::Belt,
            _ => Footing::Floor,
        }
    }
}

/// Positive for a ring that goes counter-clockwise.
pub(super) fn twice_area(ring: &[Vec2]) -> f32 {
    ring.windows(2).map(|edge| (edge[0] - ring[0]).perp_dot(edge[1] - ring[0])).sum()
}
