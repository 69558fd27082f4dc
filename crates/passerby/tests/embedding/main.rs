//! The library's face, used as a host program uses it.

mod changing;
mod driving;
mod minds_only;
mod poses;
mod saving;

use passerby::{NewPerson, Problem, Settings, Setup, Simulation};

fn settings() -> Settings {
    Settings { threads: 1, ..Settings::default() }
}

/// A hall of 40 by 12 m with an exit at each end, and whatever else `rest` says.
fn hall(rest: &str) -> Simulation {
    let mut setup = Setup::from_text(&format!(
        "level = [{{ name = 'hall', plan = 'hall.wkt' }}]
        place = [
            {{ name = 'west', kind = 'exit', area = 'POLYGON ((0 0, 1 0, 1 12, 0 12, 0 0))' }},
            {{ name = 'east', kind = 'exit', area = 'POLYGON ((39 0, 40 0, 40 12, 39 12, 39 0))' }},
            {{ name = 'start', area = 'POLYGON ((2 4, 12 4, 12 8, 2 8, 2 4))' }},
        ]
        {rest}"
    ));
    setup.file("hall.wkt", "POLYGON ((0 0, 40 0, 40 12, 0 12, 0 0))");
    setup.start(settings()).unwrap()
}

fn at(x: f64, y: f64) -> NewPerson<'static> {
    NewPerson { position: Some([x, y, 0.0]), ..NewPerson::default() }
}

fn run(simulation: &mut Simulation, seconds: f64) {
    (0..(seconds * 10.0) as u32).for_each(|_| simulation.step());
}

fn position(simulation: &mut Simulation, person: u32) -> [f64; 3] {
    let people = simulation.people();
    people.position[people.person.binary_search(&person).unwrap()]
}

fn apart(a: [f64; 3], b: [f64; 3]) -> f64 {
    (a[0] - b[0]).hypot(a[1] - b[1])
}

fn refused<T>(result: Result<T, Problem>, expected: &str) {
    let text = result.err().unwrap_or_else(|| panic!("expected: {expected}")).to_string();
    assert!(text.contains(expected), "{text}");
}
