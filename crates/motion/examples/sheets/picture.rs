//! A small software renderer: a grid of labelled cells, each with shaded triangles over a chequered floor.

use std::path::Path;

use font8x8::legacy::BASIC_LEGACY;
use glam::{Vec2, Vec3};
use passerby_motion::Triangle;

/// Samples along each side of a pixel.
const FINE: usize = 2;
const SKY: Vec3 = Vec3::new(0.8, 0.84, 0.88);
const SUN: Vec3 = Vec3::new(0.35, 0.85, 0.39);
/// Metres from the camera to what it looks at, for each metre that it shows.
const DISTANCE: f32 = 4.0;

/// In the file's frame, where y is up.
#[derive(Clone, Copy)]
pub struct Camera {
    pub looks_at: Vec3,
    /// Radians: the side that it looks from, as a heading, and how far it looks down.
    pub from: f32,
    pub down: f32,
    /// Metres from the bottom of the cell to its top.
    pub shows: f32,
    /// The height that shadows fall on.
    pub floor: f32,
    pub chequered: bool,
}

pub struct Sheet {
    cell: [usize; 2],
    size: [usize; 2],
    colours: Vec<Vec3>,
}

/// Calls `pixel` with each one that a triangle covers, and its three weights. Corners are x, y and 1 over the depth.
fn cover([a, b, c]: [Vec3; 3], [width, height]: [usize; 2], mut pixel: impl FnMut(usize, Vec3)) {
    let (low, high) = (a.min(b).min(c), a.max(b).max(c));
    let area = (b - a).truncate().perp_dot((c - a).truncate());
    if area == 0.0 || low.z <= 0.0 {
        return;
    }
    for y in low.y as usize..height.min(high.y as usize + 1) {
        for x in low.x as usize..width.min(high.x as usize + 1) {
            let [a, b, c] = [a, b, c].map(|corner| corner.truncate() - Vec2::new(x as f32 + 0.5, y as f32 + 0.5));
            let weights = Vec3::new(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b)) / area;
            if weights.min_element() >= 0.0 {
                pixel(y * width + x, weights);
            }
        }
    }
}

/// Halves a triangle until no part that could be seen reaches behind the camera.
fn pieces(triangle: Triangle, depth: &dyn Fn(Vec3) -> f32, splits: u32, piece: &mut dyn FnMut(&Triangle)) {
    let behind = triangle.corners.iter().filter(|&&corner| depth(corner) < 0.3).count();
    if behind == 0 {
        piece(&triangle);
    } else if behind < 3 && splits > 0 {
        let side = |at: usize| triangle.corners[at].distance(triangle.corners[(at + 1) % 3]).to_bits();
        let from = (0..3).max_by_key(|&at| side(at)).unwrap_or(0);
        for moved in [from, (from + 1) % 3] {
            let mut half = triangle;
            half.corners[moved] = triangle.corners[from].midpoint(triangle.corners[(from + 1) % 3]);
            pieces(half, depth, splits - 1, piece);
        }
    }
}

impl Sheet {
    pub fn new(cell: [usize; 2], [columns, rows]: [usize; 2]) -> Self {
        let size = [cell[0] * columns, cell[1] * rows];
        Self { cell, size, colours: vec![Vec3::ONE; size[0] * size[1]] }
    }

    pub fn draw(&mut self, [column, row]: [usize; 2], triangles: &[Triangle], camera: Camera, label: &str) {
        let size @ [width, height] = self.cell.map(|pixels| pixels * FINE);
        let back =
            Vec3::new(camera.from.cos() * camera.down.cos(), camera.down.sin(), -camera.from.sin() * camera.down.cos());
        let (right, eye) = (Vec3::Y.cross(back).normalize(), camera.looks_at + back * DISTANCE * camera.shows);
        let (up, focal, middle) =
            (back.cross(right), DISTANCE * height as f32, Vec2::new(width as f32, height as f32) / 2.0);
        let depth = |point: Vec3| (eye - point).dot(back);
        let project = |point: Vec3| {
            (middle + Vec2::new((point - eye).dot(right), -(point - eye).dot(up)) * focal / depth(point))
                .extend(1.0 / depth(point))
        };
        let background = |at: usize| {
            let ray = right * ((at % width) as f32 - middle.x) - up * ((at / width) as f32 - middle.y) - back * focal;
            let hit = (eye + ray * (camera.floor - eye.y) / ray.y) * 2.0;
            let is_dark = (hit.x.floor() + hit.z.floor()) % 2.0 == 0.0;
            if ray.y < 0.0 && camera.chequered { Vec3::splat(if is_dark { 0.6 } else { 0.68 }) } else { SKY }
        };
        let mut colours: Vec<Vec3> = (0..width * height).map(background).collect();
        let (mut nearness, mut shaded, mut raised) =
            (vec![0.0; colours.len()], vec![false; colours.len()], vec![false; colours.len()]);
        let light = (back + 0.9 * up - 0.6 * right).normalize();
        for &triangle in triangles {
            pieces(triangle, &depth, 16, &mut |Triangle { corners, normals, colours: tints }| {
                let (seen, flat) = (corners.map(project), (corners[1] - corners[0]).cross(corners[2] - corners[0]));
                let heights = corners.map(|corner| corner.y - camera.floor);
                let is_raised = heights.iter().any(|height| height.abs() > 0.012);
                cover(seen, size, |at, weights| {
                    let near = weights.dot(Vec3::new(seen[0].z, seen[1].z, seen[2].z));
                    if near > nearness[at] {
                        let blend =
                            |values: &[Vec3; 3]| values[0] * weights.x + values[1] * weights.y + values[2] * weights.z;
                        let normal = blend(normals).try_normalize().unwrap_or(flat.normalize_or_zero());
                        let normal = normal * flat.dot(eye - corners[0]).signum();
                        colours[at] = blend(tints) * (0.4 + 0.14 * normal.y + 0.68 * normal.dot(light).max(0.0));
                        (nearness[at], raised[at]) = (near, is_raised);
                    }
                });
                if is_raised && heights.iter().all(|&height| height > -0.02) {
                    cover([0, 1, 2].map(|at| project(corners[at] - SUN * heights[at] / SUN.y)), size, |at, _| {
                        shaded[at] = true
                    });
                }
            });
        }
        let corner = row * self.cell[1] * self.size[0] + column * self.cell[0];
        for (y, x) in (0..self.cell[1] - 1).flat_map(|y| (0..self.cell[0] - 1).map(move |x| (y, x))) {
            let samples = (0..FINE * FINE).map(|at| (y * FINE + at / FINE) * width + x * FINE + at % FINE);
            let sum: Vec3 = samples.map(|at| colours[at] * if shaded[at] && !raised[at] { 0.68 } else { 1.0 }).sum();
            let glyph =
                label.as_bytes().get(x.wrapping_sub(3) / 8).and_then(|&letter| BASIC_LEGACY.get(usize::from(letter)));
            let is_ink = glyph
                .and_then(|glyph| glyph.get(y.wrapping_sub(3)))
                .is_some_and(|line| line >> (x.wrapping_sub(3) % 8) & 1 == 1);
            self.colours[corner + y * self.size[0] + x] = if is_ink { Vec3::ZERO } else { sum / (FINE * FINE) as f32 };
        }
    }

    pub fn save(&self, path: &Path) -> Result<(), Box<dyn std::error::Error>> {
        let mut encoder = png::Encoder::new(std::fs::File::create(path)?, self.size[0] as u32, self.size[1] as u32);
        encoder.set_color(png::ColorType::Rgb);
        let levels = self.colours.iter().flat_map(Vec3::to_array).map(|linear| (linear.powf(1.0 / 2.2) * 255.0) as u8);
        encoder.write_header()?.write_image_data(&levels.collect::<Vec<u8>>())?;
        println!("{}", path.display());
        Ok(())
    }
}
