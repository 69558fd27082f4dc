//! Drives a robot through the station's crowd. One in five people does not keep out of its way.

use passerby::{Drive, NewPerson, Simulation, TraitValue};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut station = Simulation::open("station")?;
    let (traits, mut position) = ([("role", TraitValue::Name("robot"))], [5.0, 75.0, 0.0]);
    let robot = NewPerson { name: Some("robot"), position: Some(position), traits: &traits, ..NewPerson::default() };
    let robot = station.add_person(&robot)?;

    for tick in 1..=600 {
        position[0] += 0.08;
        station.drive(robot, &Drive { radius: 0.6, heeded: 0.8, ..Drive::to(position) })?;
        if tick % 100 == 0 {
            station.say(robot, "Make way, please")?;
        }
        station.step();
        for contact in station.contacts() {
            println!("{:5.1} s  Touched {} at {:.1} m/s.", station.time(), station.name(contact.other)?, contact.speed);
        }
        for answer in station.happenings().iter().filter(|it| it.kind == "decided" && it.subject == "comply") {
            println!("{:5.1} s  {}", answer.time, answer.text);
        }
    }
    Ok(())
}
