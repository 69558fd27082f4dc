//! Gives behaviours a new thing to sense, the host's weather, and a new thing to do.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use passerby::action::{Channels, PrimitiveRun, Progress, Type};
use passerby::sim::{Body, Doer, Primitive, View};
use passerby::{Settings, Setup};

const SCENE: &str = "
library = ['weather.toml']
level = [{ name = 'square', plan = 'square.wkt' }]
crowd = [{ name = 'walkers', count = 3 }]
";
const WEATHER: &str = r#"
[role.sheltering]
urgency = 0.3
state.dry = { next = [{ when = "raining()", to = "wet" }] }
state.wet = { doing = "sheltering", meanwhile = "hold_up('umbrella')", next = [{ when = "not raining()", to = "dry" }] }
"#;

/// Shows a gesture and takes up more room, until it is stopped.
struct HoldUp;

impl Primitive for HoldUp {
    fn advance(&self, _: &mut Doer, _: &mut PrimitiveRun) -> Progress {
        Progress::Until(passerby::action::NEVER)
    }

    fn show(&self, _: &View, run: &PrimitiveRun, body: &mut Body) {
        (body.gesture, body.girth) = (run.arguments[0].name(), 0.3);
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // It is changed only between steps, so that the run stays repeatable.
    let rain = Arc::new(AtomicBool::new(false));
    let (mut settings, sensed) = (Settings::default(), Arc::clone(&rain));
    settings.registry.add_cue("raining", &[], Type::Bool, move |_, _| Some(sensed.load(Ordering::Relaxed).into()));
    settings.registry.add_primitive("hold_up", &[Type::Name], Channels::HANDS, HoldUp);

    let mut setup = Setup::from_text(SCENE);
    setup.file("square.wkt", "POLYGON ((0 0, 20 0, 20 20, 0 20, 0 0))").file("weather.toml", WEATHER);
    let mut square = setup.start(settings)?;
    for raining in [false, true, false] {
        rain.store(raining, Ordering::Relaxed);
        (0..20).for_each(|_| square.step());
        let gesture = square.people().gesture[0];
        println!("Raining: {raining}. Holding up: {}.", square.word(gesture).unwrap_or("nothing"));
    }
    Ok(())
}
