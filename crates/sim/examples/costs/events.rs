//! Stocker and others claim that an event costs only those whom it concerns, and that a primed response is cheap.

use std::path::Path;
use std::time::Instant;

use passerby_sim::{Files, Options, Registry, Scene, World};
use passerby_source::{Problems, Source};

use crate::TICKS;

const PEOPLE: usize = 50_000;
const EVENTS: usize = 1000;
/// Metres, for 0.5 people a square metre.
const SIDE: f64 = 316.0;

/// Each of its events changes stage every 5 to 15 s, polls a condition, and asks only firefighters to respond.
const LEAK: &str = r#"
[event.leak]
type = "emergency"
befalls = "place"
expires = inf
stage.dripping = { level = 0.4, radius = 10, boards = "enclosing" }
stage.running = { level = "0.5 + event.stage_time / 100", radius = 15, boards = "enclosing" }
table.firefighter = { dripping = "mend", running = "mend" }
response.mend.do = ["walk_to(event)", "mark(event, 'mended')"]
state.dripping.next = [{ when = "event.marked('mended')", to = "end" }, { after = "random(5, 15)", to = "running" }]
state.running.next = [{ when = "event.marked('mended')", to = "end" }, { after = "random(5, 15)", to = "dripping" }]
"#;

/// Every second it has a new stage, in which everyone's response is another one.
const DRILL: &str = r#"
[consult.choice]
network = "choice.toml"
ask = "response"
prior.helpful = "me.helpful"
prior.courage = "me.courage"

[event.drill]
befalls = "place"
stage = { odd = { level = 0.5, boards = "enclosing" }, even = { level = 0.5, boards = "enclosing" } }
response = { ignore.state.idle.next = [{ after = 9, to = "end" }], observe.state.idle.next = [{ after = 9, to = "end" }], run.state.idle.next = [{ after = 9, to = "end" }] }
state.odd.next = [{ after = 1, to = "even" }]
state.even.next = [{ after = 1, to = "odd" }]
"#;

fn hall(events: &str, library: &str) -> Result<World, Problems> {
    let strip = |x: f64, width: f64| format!("POLYGON (({x} 0, {0} 0, {0} {SIDE}, {x} {SIDE}, {x} 0))", x + width);
    let scene = format!(
        "library = ['own.toml']
        level = [{{ name = 'hall', plan = 'hall.wkt' }}]
        place = [{{ name = 'west', kind = 'exit', area = '{}' }}, {{ name = 'east', kind = 'exit', area = '{}' }}]
        crowd = [{{ name = 'crowd', count = {PEOPLE}, goal = ['west', 'east'], choose = 'random', primed = 'adult' }}]
        message_board = [{{ name = 'all', covers = 'hall' }}]
        event = [{events}]",
        strip(0.0, 1.0),
        strip(SIDE - 1.0, 1.0)
    );
    let choice = passerby_sim::shipped_network("respond").map(|source| source.text().to_owned()).unwrap_or_default();
    let files = Files::in_folder(Source::new("scene.toml", scene), Path::new("")).with("hall.wkt", strip(0.0, SIDE));
    let scene = Scene::load(files.with("own.toml", library).with("choice.toml", choice), Registry::standard())?;
    Ok(World::new(scene.into(), 1, &Options { threads: 1, ..Options::default() })?)
}

/// The seconds of each world's ticks, in all. They step in turn, so that a busy machine weighs on all alike.
fn totals<const N: usize>(worlds: &mut [World; N], ticks: usize) -> [f64; N] {
    let mut totals = [0.0; N];
    for which in (0..ticks).flat_map(|tick| (0..N).map(move |turn| (tick + turn) % N)) {
        let began = Instant::now();
        worlds[which].step();
        totals[which] += began.elapsed().as_secs_f64();
    }
    totals
}

pub fn measure() -> Result<(), Problems> {
    let across = (EVENTS as f64).sqrt().ceil() as usize;
    let at = |cell: usize| (cell as f64 + 0.5) * SIDE / across as f64;
    let leaks: String = (0..EVENTS)
        .map(|n| format!("{{ kind = 'leak', at = 0, position = [{}, {}] }},", at(n % across), at(n / across)))
        .collect();
    let mut worlds = [hall("", LEAK)?, hall(&leaks, LEAK)?];
    let [without, with] = totals(&mut worlds, TICKS);
    let phases = worlds[1].summary().phase_s;
    let own = phases["events"] + phases["messages"];
    println!("{PEOPLE} people take {:.1} ms a tick.", 1e3 * without / TICKS as f64);
    println!(
        "{} live events among them: {:+.1}% in all; their two phases take {:.1}% of the rest.",
        worlds[1].events().len(),
        100.0 * (with / without - 1.0),
        100.0 * own / (with - own)
    );
    assert_eq!(worlds[0].digest(), worlds[1].digest(), "the events were to concern nobody");

    let drill = |odd: &str, even: &str| {
        hall(
            "{ kind = 'drill', at = 0, position = [100, 100] }",
            &format!("{DRILL}table.adult = {{ odd = {odd}, even = {even} }}"),
        )
    };
    let mut worlds = [
        drill("'nothing'", "'nothing'")?,
        drill("'observe'", "'run'")?,
        drill("{ consult = 'choice' }", "{ consult = 'choice' }")?,
    ];
    totals(&mut worlds, 100);
    let thinking = |world: &World| {
        ["events", "messages", "decide"].iter().map(|&phase| world.summary().phase_s[phase]).sum::<f64>()
    };
    let responses = worlds[2].summary().consults["choice"] as f64;
    for (title, world) in ["A primed response", "A response that consults a network"].into_iter().zip(&worlds[1..]) {
        println!(
            "{title}: {:.2} µs, from the message to the running goal.",
            1e6 * (thinking(world) - thinking(&worlds[0])) / responses
        );
    }
    Ok(())
}
