//! Builds a scene with no files, and adds, directs and removes people, objects and events as it runs.

use passerby::{NewPerson, Settings, Setup, TraitValue};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut setup = Setup::from_text("[[level]]\nname = 'yard'\nplan = 'yard.wkt'");
    setup.file("yard.wkt", "POLYGON ((0 0, 20 0, 20 10, 0 10, 0 0))");
    let mut yard = setup.start(Settings::default())?;

    let at = |name, x| NewPerson { name: Some(name), position: Some([x, 5.0, 0.0]), ..NewPerson::default() };
    let (patient, helper) = (yard.add_person(&at("patient", 6.0))?, yard.add_person(&at("helper", 2.0))?);
    yard.set_trait(helper, "helpful", TraitValue::Number(1.0))?;
    let bench = yard.add_object("bench", [3.0, 9.0, 0.0], -1.57)?;
    yard.instruct("Helper, sit down")?;

    for tick in 0..400 {
        match tick {
            150 => yard.start_event_at("collapse", patient)?,
            300 => yard.stop_event(0)?,
            380 => yard.remove_object(bench).and(yard.remove_person(patient))?,
            _ => {}
        }
        yard.step();
        for happening in yard.happenings().iter().filter(|it| matches!(it.kind, "doing" | "left")) {
            println!("{:5.1} s  {}", happening.time, happening.text);
        }
    }
    Ok(())
}
