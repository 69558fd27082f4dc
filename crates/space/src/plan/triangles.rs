//! A floor from another program's navigation mesh.

use geo::{Area, Triangle};

use super::Shape;
use super::shape::MAX_POINTS;

/// Metres. Cracks of up to twice this are closed, such as those between tiles whose corners were rounded.
const CRACK: f64 = 0.005;
const WIDEST_AGENT: f64 = 5.0;

impl Shape {
    /// The triangles may turn either way, and overlap. The floor reaches `agent_radius` metres beyond them.
    pub fn from_triangles(vertices: &[[f64; 2]], triangles: &[[u32; 3]], agent_radius: f64) -> Result<Self, String> {
        if triangles.len() > MAX_POINTS {
            return Err(format!("the mesh has {} triangles, and the limit is {MAX_POINTS}", triangles.len()));
        } else if !(0.0..=WIDEST_AGENT).contains(&agent_radius) {
            return Err(format!("the agent's radius must be from 0 to {WIDEST_AGENT} m, but is {agent_radius}"));
        }
        let mut polygons = Vec::with_capacity(triangles.len());
        for (number, corners) in triangles.iter().enumerate() {
            let [a, b, c] = corners.map(|corner| match vertices.get(corner as usize) {
                Some(point) if point.iter().all(|metres| metres.abs() < 1e9) => Ok(geo::Coord::from(*point)),
                Some([x, y]) => Err(format!("vertex {corner}, ({x} {y}), is out of range")),
                None => Err(format!("triangle {number} has vertex {corner}, and there are only {}", vertices.len())),
            });
            let (a, b, c) = (a?, b?, c?);
            let area = Triangle::unchecked_winding(a, b, c).signed_area();
            let (b, c) = if area < 0.0 { (c, b) } else { (b, c) };
            polygons.extend((area != 0.0).then(|| Triangle::unchecked_winding(a, b, c).to_polygon()));
        }
        let joined = Self::from_valid(geo::unary_union(&polygons))?;
        let closed = joined.grown(agent_radius + CRACK).and_then(|shape| shape.grown(-CRACK));
        closed.ok_or_else(|| "the triangles enclose nothing".into())
    }
}
