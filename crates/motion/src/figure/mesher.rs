//! Turning smooth surfaces into triangles, as finely as a level of detail asks.

use std::sync::Arc;

use glam::Vec3;

use super::Detail;
use crate::model::{Mesh, Primitive, Vertices, strongest};
use crate::tree::facing_z;

/// Bones with their weights. Any may be repeated.
pub(super) type Bones = [(u16, f32); 4];

/// `share` of the second bone, and the rest of the first.
pub(super) fn between(first: u16, second: u16, share: f32) -> Bones {
    [(first, 1.0 - share), (second, share), (0, 0.0), (0, 0.0)]
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Point {
    pub at: Vec3,
    /// Roughly; it says only which side is the outside.
    pub outward: Vec3,
    pub bones: Bones,
}

pub(super) struct Mesher {
    pub detail: Detail,
    pub vertices: Vertices,
    triangles: Vec<[u32; 3]>,
}

impl Mesher {
    pub fn new(detail: Detail) -> Self {
        Self { detail, vertices: Vertices::default(), triangles: Vec::new() }
    }

    /// Whether small things are worth their triangles.
    pub fn is_near(&self) -> bool {
        self.detail != Detail::Low
    }

    pub fn sheet(&mut self, finest: [f32; 2], colour: Vec3, point: impl Fn(f32, f32) -> Point) {
        self.painted_sheet(finest, |_, _| colour, point);
    }

    /// A surface whose two parameters each go from 0 to 1, in so many pieces each way at the `finest`.
    pub fn painted_sheet(
        &mut self,
        finest: [f32; 2],
        colour: impl Fn(f32, f32) -> Vec3,
        point: impl Fn(f32, f32) -> Point,
    ) {
        let share = [1.0, 0.56, 0.3][self.detail as usize];
        let [columns, rows] =
            finest.map(|pieces| (pieces * share).max(pieces.min(3.0) * share.max(0.67)).ceil().max(1.0) as u32);
        let (first, du, dv) = (self.vertices.positions.len(), 0.2 / columns as f32, 0.2 / rows as f32);
        let mut facing_out = 0.0;
        for (row, column) in (0..=rows).flat_map(|row| (0..=columns).map(move |column| (row, column))) {
            let (u, v) = (column as f32 / columns as f32, row as f32 / rows as f32);
            // The surface's own normal, from just inside its edge in case that is a pole.
            let (here, inside) = (point(u, v), v.clamp(dv, 1.0 - dv));
            let across = point(u + du, inside).at - point(u - du, inside).at;
            let normal = across.cross(point(u, inside + dv).at - point(u, inside - dv).at).normalize_or_zero();
            facing_out += normal.dot(here.outward);
            self.vertices.positions.push(facing_z(here.at));
            self.vertices.normals.push(facing_z(normal));
            self.vertices.colours.push(colour(u, v).clamp(Vec3::ZERO, Vec3::ONE).extend(1.0));
            self.vertices.influences.push(strongest(here.bones));
        }
        let sign = if facing_out < 0.0 { -1.0 } else { 1.0 };
        self.vertices.normals[first..].iter_mut().for_each(|normal| *normal = (*normal * sign).normalize_or(Vec3::Z));
        for (row, column) in (0..rows).flat_map(|row| (0..columns).map(move |column| (row, column))) {
            let a = first as u32 + row * (columns + 1) + column;
            let (b, c) = if sign > 0.0 { (a + 1, a + columns + 1) } else { (a + columns + 1, a + 1) };
            self.triangles.extend([[a, b, a + columns + 2], [a, a + columns + 2, c]]);
        }
    }

    /// An ellipsoid whose `radii` are along the axes of `turn`.
    pub fn blob(&mut self, centre: Vec3, radii: Vec3, turn: glam::Quat, colour: Vec3, bone: u16) {
        self.sheet([10.0, 7.0], colour, |u, v| {
            let (round, (sin, cos)) =
                (crate::math::direction(std::f32::consts::TAU * u), crate::math::sin_cos(std::f32::consts::PI * v));
            let outward = turn * ((round * sin).extend(cos) * radii);
            Point { at: centre + outward, outward, bones: between(bone, 0, 0.0) }
        });
    }

    /// Each of the `targets` is a name, and where every vertex is in it.
    pub fn into_mesh(mut self, name: &str, targets: Vec<(&str, Vec<Vec3>)>) -> Mesh {
        let moves = |(_, places): &(_, Vec<Vec3>)| {
            places.iter().zip(&self.vertices.positions).map(|(to, from)| *to - *from).collect()
        };
        self.vertices.targets = targets.iter().map(moves).collect();
        Mesh {
            name: name.into(),
            primitives: vec![Primitive {
                vertices: Arc::new(self.vertices),
                triangles: self.triangles,
                material: None,
            }],
            targets: targets.into_iter().map(|target| (target.0.to_owned(), 0.0)).collect(),
        }
    }
}
