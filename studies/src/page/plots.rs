//! Bars and life graphs.

use glam::{Vec2, vec2};

use passerby_report::canvas::{BLUE, Canvas, FAINT, GREY, INK, LEGEND};
use passerby_report::statistics::Sample;

pub struct Bar<'a> {
    pub name: String,
    pub ours: &'a Sample,
    pub paper: Option<f64>,
}

/// Our means with their intervals, each over the paper's figure.
pub fn bars(bars: &[Bar]) -> Canvas {
    let (left, length, pitch) = (330.0, 570.0, 34.0);
    let most = bars.iter().map(|bar| bar.ours.interval()[1].max(bar.paper.unwrap_or(0.0))).fold(1e-9, f64::max);
    let reach = |value: f64| (value.max(0.0) / most) as f32 * length;
    let mut canvas = Canvas::new(vec2(960.0, bars.len() as f32 * pitch + LEGEND));
    for (at, Bar { name, ours, paper }) in bars.iter().enumerate() {
        let start = vec2(left, at as f32 * pitch + 8.0);
        canvas.text(start + vec2(-8.0, 6.0), "end", name);
        let [low, high] = ours.interval().map(|end| start + vec2(reach(end), 0.0));
        canvas.rectangle(start - vec2(0.0, 6.0), vec2(reach(ours.mean()), 12.0), BLUE);
        canvas.line([low, high], 2.0, INK);
        canvas.text(high + vec2(6.0, 0.0), "start", &ours.short());
        if let Some(paper) = *paper {
            canvas.rectangle(start + vec2(0.0, 8.0), vec2(reach(paper), 10.0), GREY);
            canvas.text(start + vec2(reach(paper) + 6.0, 13.0), "start", &ours.number(paper));
        }
    }
    canvas.legend(&[("ours, with its interval", BLUE), ("the paper", GREY)]);
    canvas
}

/// Health from 0 to 100 over `steps` encounters, one strip a life. A life that ends below zero ends in a cross.
pub fn lives(lives: &[(&str, &str, Vec<i32>)], steps: usize) -> Canvas {
    let (left, size, pitch) = (32.0, vec2(430.0, 70.0), 102.0);
    let mut canvas = Canvas::new(vec2(480.0, lives.len() as f32 * pitch + 26.0));
    for (at, (name, colour, healths)) in lives.iter().enumerate() {
        let origin = vec2(left, at as f32 * pitch + 22.0 + size.y);
        let place = |step: usize, health: i32| -> Vec2 {
            origin + size * vec2(step as f32 / steps as f32, -health.max(0) as f32 / 100.0)
        };
        canvas.text(place(0, 100) - vec2(0.0, 12.0), "start", name);
        for health in [0, 50, 100] {
            canvas.line([place(0, health), place(steps, health)], 1.0, FAINT);
            canvas.text(place(0, health) - vec2(5.0, 0.0), "end", &health.to_string());
        }
        canvas.line(healths.iter().enumerate().map(|(step, &health)| place(step, health)), 1.5, colour);
        if healths.last().is_some_and(|&health| health < 0) {
            canvas.cross(place(healths.len() - 1, 0), 5.0, INK);
        }
        for step in (0..=steps).step_by(steps / 4).filter(|_| at + 1 == lives.len()) {
            canvas.text(place(step, 0) + vec2(0.0, 16.0), "middle", &step.to_string());
        }
    }
    canvas
}
