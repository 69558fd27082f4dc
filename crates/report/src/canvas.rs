//! Shapes as SVG, in pixels with y downwards.

use glam::{Vec2, vec2};

use crate::html::escape;

/// After Okabe and Ito, to stay apart in colour blindness.
pub const BLUE: &str = "#0072b2";
pub const RED: &str = "#d55e00";
pub const GREEN: &str = "#009e73";
pub const PURPLE: &str = "#cc79a7";
pub const YELLOW: &str = "#e69f00";
pub const INK: &str = "#333";
pub const GREY: &str = "#999";
pub const FAINT: &str = "#ddd";
pub const GROUND: &str = "#f5f5f2";

/// The height that a [`Canvas::legend`] takes.
pub const LEGEND: f32 = 24.0;

pub struct Canvas {
    size: Vec2,
    shapes: String,
}

impl Canvas {
    pub fn new(size: Vec2) -> Self {
        Self { size, shapes: String::new() }
    }

    /// A ground of this size, with a legend under it.
    pub fn field(size: Vec2, legend: &[(&str, &str)]) -> Self {
        let mut canvas = Self::new(size + vec2(0.0, LEGEND));
        canvas.rectangle(Vec2::ZERO, size, GROUND);
        canvas.legend(legend);
        canvas
    }

    pub fn rectangle(&mut self, Vec2 { x, y }: Vec2, size: Vec2, fill: &str) {
        let (width, height) = size.into();
        self.shapes +=
            &format!(r#"<rect x="{x:.1}" y="{y:.1}" width="{width:.1}" height="{height:.1}" fill="{fill}"/>"#);
    }

    pub fn disc(&mut self, Vec2 { x, y }: Vec2, radius: f32, fill: &str) {
        self.shapes += &format!(r#"<circle cx="{x:.1}" cy="{y:.1}" r="{radius:.1}" fill="{fill}"/>"#);
    }

    fn path(&mut self, points: impl IntoIterator<Item = Vec2>, style: String) {
        let points: Vec<String> = points.into_iter().map(|Vec2 { x, y }| format!("{x:.1},{y:.1}")).collect();
        self.shapes += &format!(r#"<polyline points="{}" {style}/>"#, points.join(" "));
    }

    pub fn line(&mut self, points: impl IntoIterator<Item = Vec2>, width: f32, colour: &str) {
        let style = r#"fill="none" stroke-linejoin="round" stroke-linecap="round""#;
        self.path(points, format!(r#"stroke="{colour}" stroke-width="{width}" {style}"#));
    }

    pub fn polygon(&mut self, points: impl IntoIterator<Item = Vec2>, fill: &str) {
        self.path(points, format!(r#"fill="{fill}""#));
    }

    pub fn cross(&mut self, at: Vec2, reach: f32, colour: &str) {
        for arm in [vec2(reach, reach), vec2(reach, -reach)] {
            self.line([at - arm, at + arm], 2.0, colour);
        }
    }

    pub fn flag(&mut self, foot: Vec2, colour: &str) {
        self.line([foot, foot - vec2(0.0, 17.0)], 1.5, INK);
        self.polygon([vec2(0.0, -18.0), vec2(13.0, -13.0), vec2(0.0, -8.0)].map(|corner| foot + corner), colour);
    }

    /// `anchor` is `start`, `middle` or `end`. The text is centred on the height.
    pub fn text(&mut self, Vec2 { x, y }: Vec2, anchor: &str, text: &str) {
        let (y, text) = (y + 4.5, escape(text));
        self.shapes += &format!(r#"<text x="{x:.1}" y="{y:.1}" text-anchor="{anchor}" fill="{INK}">{text}</text>"#);
    }

    /// Names and their colours, along the bottom.
    pub fn legend(&mut self, entries: &[(&str, &str)]) {
        let mut at = vec2(6.0, self.size.y - LEGEND / 2.0);
        for (name, colour) in entries {
            self.disc(at, 5.0, colour);
            self.text(at + vec2(9.0, 0.0), "start", name);
            at.x += 30.0 + 6.8 * name.len() as f32;
        }
    }

    pub fn svg(&self, label: &str) -> String {
        let (Vec2 { x, y }, label) = (self.size, escape(label));
        format!(r#"<svg viewBox="0 0 {x} {y}" role="img" aria-label="{label}">{}</svg>"#, self.shapes)
    }
}
