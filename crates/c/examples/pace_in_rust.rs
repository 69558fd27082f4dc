//! What `pace.c` does, with no boundary to cross.

use std::time::Instant;

use passerby::{Settings, Setup};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [scene, ticks] = &arguments[..] else { return Err("expected SCENE TICKS".into()) };
    let mut scene = Setup::open(scene)?.start(Settings { threads: 1, explains: false, ..Settings::default() })?;
    let began = Instant::now();
    for _ in 0..ticks.parse()? {
        scene.step();
        std::hint::black_box(&scene.people().position);
    }
    println!("{} {:016x}", began.elapsed().as_secs_f64(), scene.digest());
    Ok(())
}
