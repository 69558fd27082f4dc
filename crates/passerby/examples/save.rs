//! Saves in the middle of an emergency, loads, and goes on the same. `save` and `load` do this with a file.

use passerby::{Settings, Simulation};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut station = Simulation::open("station")?;
    (0..450).for_each(|_| station.step());
    let bytes = station.to_bytes()?;
    let mut loaded = Simulation::from_bytes(&bytes, Settings::default())?;
    for _ in 0..100 {
        station.step();
        loaded.step();
    }
    assert_eq!(loaded.digest(), station.digest());
    println!("The save has {} kB, and both end with the digest {:016x}.", bytes.len() / 1000, loaded.digest());
    Ok(())
}
