//! The time for one walking pose with planted feet and gaze, on one thread:
//!
//!     cargo run --release -p passerby-motion --example speed

use std::hint::black_box;
use std::time::Instant;

use passerby_motion::{Character, Detail, Performance, Person, Sample, Style, Vec3};

const PEOPLE: u64 = 200;
const SECONDS: u32 = 60;
const FPS: u32 = 60;

/// Someone who weaves along and looks about.
fn walker(seed: u64) -> Performance {
    let character = Character::generate(&Person { seed, ..Person::default() }, Detail::Low);
    let (mut position, phase) = (Vec3::ZERO, seed as f32);
    let mut samples = (0..=10 * SECONDS).map(|tick| {
        let time = tick as f32 / 10.0;
        let heading = phase + 0.6 * (0.4 * time + phase).sin();
        position += Vec3::new(heading.cos(), heading.sin(), 0.0) * (0.134 + 0.02 * phase.sin());
        Sample { time: time.into(), position, heading, gaze: heading + (0.7 * time).sin(), ..Sample::default() }
    });
    let mut performance =
        Performance::new(character.skeleton().clone(), &Style::default(), seed, samples.next().unwrap_or_default());
    samples.for_each(|sample| performance.push(sample));
    performance.settle(SECONDS.into());
    performance
}

fn main() {
    let crowd: Vec<Performance> = (0..PEOPLE).map(walker).collect();
    // Frame by frame through the whole crowd, as a game would. The median frame is one that no other program cut into.
    let frame = |frame: u32| {
        let (began, time) = (Instant::now(), black_box(f64::from(frame) / f64::from(FPS)));
        crowd.iter().for_each(|performance| _ = black_box(performance.skeleton().place(&performance.pose(time))));
        1e6 * began.elapsed().as_secs_f64() / PEOPLE as f64
    };
    let mut frames: Vec<f64> = (0..FPS * SECONDS).map(frame).collect();
    frames.sort_by(f64::total_cmp);
    let [low, median, high] = [1, 5, 9].map(|tenths| frames[frames.len() * tenths / 10]);
    println!("a pose, with every joint placed: {median:.2} µs, and from {low:.2} to {high:.2} in 80% of frames");
    let began = Instant::now();
    black_box((0..PEOPLE).map(walker).count());
    let each = 1e6 * began.elapsed().as_secs_f64() / PEOPLE as f64 / f64::from(SECONDS);
    println!("beforehand, making a skeleton and planning steps: {each:.1} µs for each second of walking");
}
