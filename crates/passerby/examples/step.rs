//! Steps a scene, reads its people as slices, follows what happens, and asks why.

use passerby::Simulation;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut station = Simulation::open("station")?;
    let mut last_to_speak = None;
    while station.time() < 60.0 {
        station.step();
        for happening in station.happenings().iter().filter(|it| matches!(it.kind, "event_started" | "said")) {
            println!("{:5.1} s  {}", happening.time, happening.text);
            last_to_speak = Some(happening.person);
        }
    }
    let people = station.people();
    let in_the_west = people.position.iter().filter(|[x, ..]| *x < 100.0).count();
    println!("{in_the_west} of {} people are in the west.\n", people.person.len());
    println!("{}", station.why(last_to_speak.ok_or("nobody spoke")?)?);
    Ok(())
}
