//! What things cost a tick, each as the ratio of two worlds that step in turn on one thread.
//!
//!     costs objects    the action table, and objects that nobody uses
//!     costs events     events that concern nobody, and a primed response beside a network's

mod events;
mod objects;

use std::time::Instant;

use passerby_sim::World;
use passerby_source::{Problem, Problems};

const TICKS: usize = 300;

fn main() -> Result<(), Problems> {
    match std::env::args().nth(1).as_deref() {
        Some("objects") => objects::measure(),
        Some("events") => events::measure(),
        _ => Err(Problem::new("expected `objects` or `events`").into()),
    }
}

/// The median seconds a tick for each world, and the median ratio of the second's to the first's. They step in turn,
/// so that whatever else the machine is doing weighs on both.
fn race(worlds: &mut [World; 2]) -> [f64; 3] {
    let mut samples = [const { Vec::new() }; 3];
    for tick in 0..TICKS {
        for which in [tick % 2, 1 - tick % 2] {
            let began = Instant::now();
            worlds[which].step();
            samples[which].push(began.elapsed().as_secs_f64());
        }
        let ratio = samples[1][tick] / samples[0][tick];
        samples[2].push(ratio);
    }
    samples.map(|mut samples| {
        samples.sort_by(f64::total_cmp);
        samples[TICKS / 2]
    })
}
