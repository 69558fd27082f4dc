//! Poses someone at 60 frames a second, between the ticks, with nothing recorded.

use passerby::Simulation;
use passerby::motion::Joint;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut station = Simulation::open("station")?;
    let officer = station.person("officer-1")?;
    let skeleton = station.skeleton(officer)?.clone();
    for frame in 0..180 {
        let clock = f64::from(frame) / 60.0;
        while station.time() < clock {
            station.step();
        }
        let pose = station.pose(officer, clock)?.ok_or("the officer has left")?;
        if frame % 15 == 0 {
            println!("{clock:.2} s  The left foot is at {:.2}.", skeleton.place(&pose).positions[Joint::LeftFoot]);
        }
    }
    Ok(())
}
