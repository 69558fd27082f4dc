//! Plain coloured shapes with flat faces, for scenery and props.

use std::sync::Arc;

use glam::Vec3;

use crate::model::{Mesh, Primitive, Vertices};
use crate::tree::y_up;

/// sRGB, as in `0xRRGGBB`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Colour(pub u32);

impl Colour {
    pub(crate) fn linear(self) -> Vec3 {
        let level = |shift: u32| ((self.0 >> shift) & 255) as f32 / 255.0;
        let decode =
            |level: f32| if level <= 0.04045 { level / 12.92 } else { libm::powf((level + 0.055) / 1.055, 2.4) };
        Vec3::from([16, 8, 0].map(level).map(decode))
    }
}

/// In metres, with z up.
#[derive(Clone, Debug, Default)]
pub struct Solid {
    vertices: Vertices,
    triangles: Vec<[u32; 3]>,
}

impl Solid {
    /// A flat, convex face whose corners go counter-clockwise. One with no area is left out.
    pub fn face(&mut self, corners: &[Vec3], colour: Colour) {
        let spans = corners.windows(2).map(|edge| (edge[0] - corners[0]).cross(edge[1] - corners[0]));
        let Some(normal) = spans.sum::<Vec3>().try_normalize() else { return };
        let first = self.vertices.positions.len() as u32;
        self.vertices.positions.extend(corners.iter().map(|&corner| y_up(corner)));
        self.vertices.normals.extend(corners.iter().map(|_| y_up(normal)));
        self.vertices.colours.extend(std::iter::repeat_n(colour.linear().extend(1.0), corners.len()));
        self.triangles.extend((2..corners.len() as u32).map(|at| [first, first + at - 1, first + at]));
    }

    /// A convex outline, counter-clockwise from above, from where it is up by `height`.
    pub fn prism(&mut self, outline: &[Vec3], height: f32, colour: Colour) {
        let top: Vec<Vec3> = outline.iter().map(|&corner| corner + Vec3::Z * height).collect();
        self.face(&top, colour);
        self.face(&outline.iter().rev().copied().collect::<Vec<_>>(), colour);
        for (at, next) in (0..outline.len()).map(|at| (at, (at + 1) % outline.len())) {
            self.face(&[outline[at], outline[next], top[next], top[at]], colour);
        }
    }

    /// Between its least and its greatest corner.
    pub fn cuboid(&mut self, [x, y, z]: [f32; 3], [far_x, far_y, top]: [f32; 3], colour: Colour) {
        self.prism(&[[x, y, z], [far_x, y, z], [far_x, far_y, z], [x, far_y, z]].map(Vec3::from), top - z, colour);
    }

    /// Upright, on the middle of its `base`.
    pub fn cylinder(&mut self, base: Vec3, radius: f32, height: f32, colour: Colour) {
        let corner =
            |at: usize| base + (crate::math::direction(at as f32 * std::f32::consts::TAU / 12.0) * radius).extend(0.0);
        self.prism(&std::array::from_fn::<_, 12, _>(corner), height, colour);
    }

    /// `None` if it is empty.
    pub(crate) fn into_mesh(self, name: &str) -> Option<Mesh> {
        let primitive = Primitive { vertices: Arc::new(self.vertices), triangles: self.triangles, material: None };
        (!primitive.triangles.is_empty()).then(|| Mesh {
            name: name.into(),
            primitives: vec![primitive],
            targets: Vec::new(),
        })
    }
}
