//! The runs of one setting along an axis, with their mean and its interval.

use glam::vec2;
use passerby_report::canvas::{Canvas, FAINT, GREY, INK, RED};

use crate::estimate::{Bound, Estimate};

/// Pixels.
const WIDTH: f32 = 270.0;
const HEIGHT: f32 = 40.0;
const MARGIN: f32 = 18.0;
const DOT: &str = "#0072b299";

pub(super) struct Axis {
    /// From end to end; empty if there is nothing to draw.
    ticks: Vec<f64>,
    decimals: usize,
    marks_zero: bool,
}

impl Axis {
    /// Reaches every run and interval, and zero if that is marked, in steps of 1, 2 or 5 times a power of ten.
    pub fn over<'a>(estimates: impl Iterator<Item = &'a Estimate>, marks_zero: bool) -> Self {
        let values =
            estimates.flat_map(|it| it.points.iter().map(|point| point.0).chain(it.interval.into_iter().flatten()));
        let Some((low, high)) = values.map(|it| (it, it)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))) else {
            return Self { ticks: Vec::new(), decimals: 0, marks_zero };
        };
        let (low, high) = if marks_zero { (low.min(0.0), high.max(0.0)) } else { (low, high) };
        // Values that differ only by rounding get room on both sides.
        let (low, high) = if high - low < 1e-9 * high.abs().max(1.0) { (low - 1.0, high + 1.0) } else { (low, high) };
        let rough = (high - low) / 4.0;
        let power = 10_f64.powf(rough.log10().floor());
        let step = [1.0, 2.0, 5.0].map(|it| it * power).into_iter().find(|&it| it >= rough).unwrap_or(10.0 * power);
        let ticks = ((low / step).floor() as i64..=(high / step).ceil() as i64).map(|tick| tick as f64 * step);
        Self { ticks: ticks.collect(), decimals: (-step.log10() - 1e-9).ceil().max(0.0) as usize, marks_zero }
    }

    fn x(&self, value: f64) -> f32 {
        let (low, high) = (self.ticks[0], self.ticks[self.ticks.len() - 1]);
        MARGIN + ((value - low) / (high - low)) as f32 * (WIDTH - 2.0 * MARGIN)
    }

    pub fn scale(&self) -> Canvas {
        let mut canvas = Canvas::new(vec2(WIDTH, 16.0));
        for &tick in &self.ticks {
            canvas.text(vec2(self.x(tick), 7.0), "middle", &format!("{tick:.0$}", self.decimals).replace('-', "−"));
        }
        canvas
    }

    /// Draws at most `dots` of the runs. The estimate is one of those that the axis was made for.
    pub fn strip(&self, estimate: &Estimate, dots: usize) -> Canvas {
        let mut canvas = Canvas::new(vec2(WIDTH, HEIGHT));
        for &tick in &self.ticks {
            let colour = if self.marks_zero && tick == 0.0 { GREY } else { FAINT };
            canvas.line([0.0, HEIGHT].map(|y| vec2(self.x(tick), y)), 1.0, colour);
        }
        for (at, &(value, is_cut_short)) in estimate.points.iter().take(dots).enumerate() {
            // Spread by the golden ratio, so that equal values do not hide each other.
            let place = vec2(self.x(value), 6.0 + 16.0 * (at as f32 * 0.618 + 0.5).fract());
            if is_cut_short { canvas.cross(place, 2.5, RED) } else { canvas.disc(place, 2.5, DOT) }
        }
        let mean = vec2(self.x(estimate.mean), 32.0);
        canvas.line([mean - vec2(0.0, 4.5), mean + vec2(0.0, 4.5)], 3.0, INK);
        match (estimate.interval, estimate.bound) {
            (Some(ends), _) => canvas.line(ends.map(|end| vec2(self.x(end), mean.y)), 2.0, INK),
            (_, Bound::AtLeast | Bound::AtMost) => {
                let way = vec2(if estimate.bound == Bound::AtLeast { 1.0 } else { -1.0 }, 1.0);
                canvas.line([mean, mean + way * vec2(12.0, 0.0)], 2.0, INK);
                canvas.polygon([vec2(10.0, -4.0), vec2(17.0, 0.0), vec2(10.0, 4.0)].map(|it| mean + way * it), INK);
            }
            _ => {}
        }
        canvas
    }
}
