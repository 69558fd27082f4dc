//! Eyes, brows and mouth, laid on the head in thin layers. An expression is the same layers drawn with other numbers.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3};

use super::Detail;
use super::head::{BONE, Head};
use super::looks::{Looks, colour};
use super::mesher::{Mesher, Point, between};
use crate::math::{direction, mix};
use crate::model::Mesh;
use crate::{EXPRESSIONS, Side};

/// Head heights between layers.
const LAYER: f32 = 0.0028;
/// The share of an eye's turn that its iris follows, which slides it across the white.
const IRIS_FOLLOWS: f32 = 0.13;

/// All 0 is the face at rest. Lengths are in head heights.
#[derive(Clone, Copy, Default)]
struct Features {
    /// Shares of the eye's height that the upper lid is lowered, and that the lower one is raised.
    lid: f32,
    squint: f32,
    /// How far the inner and the outer ends of the brows are raised.
    brows: [f32; 2],
    corners: f32,
    open: f32,
    /// A share of the mouth's width.
    wider: f32,
}

const REST: Features = Features { lid: 0.0, squint: 0.0, brows: [0.0; 2], corners: 0.0, open: 0.0, wider: 0.0 };
const SHOWN: [Features; EXPRESSIONS.len()] = [
    Features { lid: 1.0, brows: [-0.008; 2], ..REST },
    Features { squint: 0.25, brows: [0.014, 0.008], corners: 0.04, open: 0.042, wider: 0.22, ..REST },
    Features { lid: 0.14, squint: 0.12, brows: [-0.052, 0.012], corners: -0.03, wider: -0.08, ..REST },
    Features { lid: 0.24, brows: [0.032, -0.028], corners: -0.04, wider: -0.06, ..REST },
    Features { lid: -0.14, brows: [0.046, 0.022], corners: -0.016, open: 0.05, wider: -0.25, ..REST },
    Features { open: 0.085, wider: -0.1, corners: -0.012, ..REST },
    Features { open: 0.055, wider: -0.5, corners: -0.014, ..REST },
];

pub(super) fn mesh(head: &Head, looks: &Looks, detail: Detail) -> Mesh {
    let drawn = |features: Features| {
        let mut face = Face { mesher: Mesher::new(detail), head, looks, features };
        Side::BOTH.into_iter().for_each(|side| face.add_eye(side));
        face.add_mouth();
        face.mesher
    };
    let targets = EXPRESSIONS.into_iter().zip(SHOWN).filter(|_| detail != Detail::Low);
    drawn(REST).into_mesh("face", targets.map(|(name, features)| (name, drawn(features).vertices.positions)).collect())
}

struct Face<'a> {
    mesher: Mesher,
    head: &'a Head,
    looks: &'a Looks,
    features: Features,
}

/// A half circle over -1 to 1.
fn dome(x: f32) -> f32 {
    (1.0 - x * x).max(0.0).sqrt()
}

impl Face<'_> {
    /// Between two curves: `edges` gives the distance to the left and the two heights, from -1 to 1.
    fn band(&mut self, pieces: [f32; 2], layer: f32, colour: Vec3, edges: impl Fn(f32) -> (f32, [f32; 2])) {
        let head = self.head;
        // Closer together at the ends, where the curves turn.
        let across = |u: f32| -direction(std::f32::consts::PI * u).x;
        self.mesher.sheet(pieces, colour, |u, v| {
            let (left, [low, high]) = edges(across(u.clamp(0.0, 1.0)));
            // Never quite closed, so that it has a front.
            head.on_face(Vec2::new(left, mix(low, high.max(low + 1e-4), v)), layer * LAYER)
        });
    }

    fn add_eye(&mut self, side: Side) {
        let (Features { lid, squint, brows, .. }, head, looks) = (self.features, self.head, self.looks);
        let large = mix(1.1, 1.0, head.grown) + 0.05 * looks.delicate + 0.04 * head.quirks[2];
        let (middle, size) = (Vec2::new(0.148, head.eye_level()), Vec2::new(0.068, 0.05) * large);
        // From the inner corner to the outer.
        let left = |x: f32| side.sign() * (middle.x + size.x * x);
        let lids = |x: f32| {
            let (level, round) = (middle.y - 0.15 * size.y + 0.004 * x, size.y * dome(x));
            let lower = level - round * 0.72 * (1.0 - 2.2 * squint);
            [lower, mix(level + round * 1.15, lower, lid)]
        };
        let dark = colour(0x1c1412);
        if !self.mesher.is_near() {
            return self.band([6.0, 1.0], 6.0, dark, |x| (left(0.6 * x), lids(x)));
        }
        self.band([10.0, 2.0], 1.0, colour(0xf7f4ee), |x| (left(x), lids(x)));
        let discs = [(0.0, 0.0, 0.84, looks.iris), (0.0, 0.0, 0.46, dark * 0.3), (0.28, 0.3, 0.2, Vec3::ONE)];
        for (number, (across, up, radius, colour)) in discs.into_iter().enumerate() {
            self.mesher.sheet([12.0, 1.0], colour, |u, v| {
                let from_middle =
                    (Vec2::new(across, up) + direction(TAU * u) * radius * v) * size.y - Vec2::X * side.sign() * 0.004;
                let [low, high] = lids(side.sign() * from_middle.x / size.x);
                let point = Vec2::new(left(0.0) + from_middle.x, (middle.y + from_middle.y).min(high).max(low));
                let bones = between(BONE, side.eye() as u16, IRIS_FOLLOWS);
                Point { bones, ..head.on_face(point, (3.3 + 0.3 * number as f32) * LAYER) }
            });
        }
        let lash = |x: f32| (0.006 + 0.007 * looks.delicate) * (0.75 + 0.45 * x) + 0.003 * dome(x);
        self.band([10.0, 1.0], 4.4, dark, |x| {
            (left(1.06 * x + 0.04 * looks.delicate), [lids(x)[1] - 0.003, lids(x)[1] + lash(x)])
        });

        let thickness = mix(0.03, 0.018, looks.delicate);
        self.band([8.0, 1.0], 2.0, looks.hair.1 * 0.6, |x| {
            let line =
                middle.y + 0.098 * large + 0.016 * (1.0 - x * x) - 0.004 * x + mix(brows[0], brows[1], 0.5 + 0.5 * x);
            let half = 0.5 * thickness * (1.0 - 0.3 * x) * dome(x * x * x * 0.97);
            (left(1.18 * x + 0.08), [line - half, line + half])
        });
    }

    fn add_mouth(&mut self) {
        let (Features { corners, open, wider, .. }, head, looks) = (self.features, self.head, self.looks);
        let half_width = (mix(0.082, 0.098, head.grown) + 0.006 * head.quirks[3]) * (1.0 + wider);
        let (level, full) = (mix(0.205, 0.215, head.grown), 0.012 + 0.008 * looks.delicate * head.grown);
        let gap = |x: f32| {
            let line = level + (0.012 + corners) * (x * x - 0.3);
            [line - (0.003 + 0.8 * open) * dome(x), line + (0.003 + 0.2 * open) * dome(x)]
        };
        let lips = |x: f32| [gap(x)[0] - 1.3 * full * (1.0 - x * x), gap(x)[1] + 0.8 * full * (1.0 - x * x)];
        if !self.mesher.is_near() {
            return self.band([4.0, 1.0], 6.0, looks.lips * 0.6, |x| (x * half_width, lips(x)));
        }
        self.band([12.0, 3.0], 1.0, looks.lips, |x| (1.04 * x * half_width, lips(x)));
        self.band([12.0, 2.0], 2.0, colour(0x47181a), |x| (x * half_width, gap(x)));
        let teeth = (0.42 * open).min(0.02);
        self.band([8.0, 1.0], 2.7, colour(0xf4f1ea), |x| {
            (0.8 * x * half_width, [gap(0.8 * x)[1] - 0.002 - teeth * dome(0.9 * x), gap(0.8 * x)[1] - 0.002])
        });
    }
}
