//! The time for one walking pose with planted feet and gaze, on one thread:
//!
//!     cargo run --release -p passerby-motion --example speed

use std::hint::black_box;
use std::time::Instant;

use passerby_motion::{Character, Detail, Performance, Person, Sample, Style, Vec3};

const PEOPLE: u64 = 200;
const SECONDS: u32 = 60;
const ROUNDS: usize = 15;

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

/// Microseconds for each call, in the quickest round and in the middle one.
fn time(crowd: &[Performance], pose: impl Fn(&Performance, f64)) -> [f64; 2] {
    let round = |_| {
        let began = Instant::now();
        // Frame by frame through the whole crowd, as a game would.
        for frame in 0..10 * SECONDS {
            crowd.iter().for_each(|performance| pose(performance, black_box(f64::from(frame) / 10.0 + 0.013)));
        }
        1e6 * began.elapsed().as_secs_f64() / f64::from(10 * SECONDS) / crowd.len() as f64
    };
    let mut rounds: Vec<f64> = (0..ROUNDS).map(round).collect();
    rounds.sort_by(f64::total_cmp);
    [rounds[0], rounds[ROUNDS / 2]]
}

fn main() {
    let crowd: Vec<Performance> = (0..PEOPLE).map(walker).collect();
    let [least, middle] =
        time(&crowd, |performance, time| _ = black_box(performance.skeleton().place(&performance.pose(time))));
    println!("a pose, with every joint placed in the world: {middle:.2} µs (quickest round {least:.2})");
    let began = Instant::now();
    black_box((0..PEOPLE).map(walker).count());
    let each = 1e6 * began.elapsed().as_secs_f64() / PEOPLE as f64 / f64::from(SECONDS);
    println!("beforehand, making a skeleton and planning steps: {each:.1} µs for each second of walking");
}
