//! Runs one scene and prints, as JSON, what it cost: loading, every tick, each phase and memory.
//!
//!     pace SCENE SECONDS THREADS [KEY=VALUE]...

use std::error::Error;
use std::time::Instant;

use passerby_sim::{Files, Options, Registry, Scene, World};
use serde_json::json;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [scene, seconds, threads, settings @ ..] = &arguments[..] else {
        return Err("expected SCENE SECONDS THREADS [KEY=VALUE]...".into());
    };
    let (seconds, options) = (seconds.parse()?, Options { threads: threads.parse()?, ..Options::default() });

    let began = Instant::now();
    let mut files = Files::open(scene)?;
    settings.iter().try_for_each(|setting| files.set(setting))?;
    let mut world = World::new(Scene::load(files, Registry::standard())?.into(), 1, &options)?;
    let load_s = began.elapsed().as_secs_f64();

    let (mut ticks_s, mut present) = (Vec::new(), Vec::new());
    while !world.is_over(seconds) {
        present.push(world.people().len());
        let began = Instant::now();
        world.step();
        ticks_s.push(began.elapsed().as_secs_f64());
    }
    let (peak_bytes, summary) = (peak_memory(), world.summary());
    let report = json!({
        "load_s": load_s, "ticks_s": ticks_s, "present": present, "peak_bytes": peak_bytes, "summary": summary,
    });
    println!("{report}");
    Ok(())
}

/// The most bytes that have been resident at once. Only Linux tells.
fn peak_memory() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kibibytes = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?.trim().strip_suffix(" kB")?;
    Some(kibibytes.parse::<u64>().ok()? * 1024)
}
