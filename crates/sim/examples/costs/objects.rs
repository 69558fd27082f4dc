//! What the action table saves, and what objects and actions cost while nobody uses them.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use passerby_action::{Type, Value};
use passerby_sim::{Files, Options, Registry, Scene, World};
use passerby_source::{Problems, Source};

use crate::race;

const USES: usize = 200;

fn hall(
    side: f64,
    people: usize,
    goal: &str,
    objects: &str,
    library: &str,
    registry: Registry,
) -> Result<World, Problems> {
    let strip = |x: f64, width: f64| format!("POLYGON (({x} 0, {0} 0, {0} {side}, {x} {side}, {x} 0))", x + width);
    let scene = format!(
        "library = ['own.toml']
        level = [{{ name = 'hall', plan = 'hall.wkt' }}]
        place = [{{ name = 'west', kind = 'exit', area = '{}' }}, {{ name = 'east', kind = 'exit', area = '{}' }}]
        crowd = [{{ name = 'crowd', count = {people}, goal = [{goal}], choose = 'random' }}]
        object = [{objects}]",
        strip(0.0, 1.0),
        strip(side - 1.0, 1.0)
    );
    let files = Files::in_folder(Source::new("scene.toml", scene), Path::new(""))
        .with("hall.wkt", strip(0.0, side))
        .with("own.toml", library);
    Ok(World::new(Scene::load(files, registry)?.into(), 1, &Options { threads: 1, ..Options::default() })?)
}

/// A thousand people choose again and again among the uses of one object. Each time, just one use appeals: the one
/// that `wanted` makes of a random number.
fn action_table(title: &str, wanted: fn(f64) -> f64) -> Result<(), Problems> {
    let counters = [(); 4].map(|()| Arc::new(AtomicU64::new(0)));
    let world = |table: usize, weighed: &Arc<AtomicU64>, choices: &Arc<AtomicU64>| {
        let (mut registry, weighed, choices) = (Registry::standard(), weighed.clone(), choices.clone());
        registry.add_random_cue("whim", &[], Type::Number, move |view, _| {
            choices.fetch_add(1, Relaxed);
            Some(wanted(view.random()).floor().into())
        });
        registry.add_cue("counted", &[Type::Bool], Type::Number, move |_, given| {
            weighed.fetch_add(1, Relaxed);
            Some(Value::Number(f64::from(given[0].is_true())))
        });
        let uses: String = (1..=USES)
            .map(|use_| format!("use.u{use_} = {{ do = [], appeal = 'counted(me.wish == {use_})' }}\n"))
            .collect();
        let library = format!(
            "trait.wish = {{ range = [0, 1000], default = 0 }}
            [object.machine]\ntable = {table}\n{uses}
            [role.chooser]\nurgency = 0.5
            state.find = {{ enter = \"it = nearest_object('machine')\", then = 'choose' }}
            state.choose = {{ do = ['me.wish = whim()', 'use(it)'], then = 'choose' }}"
        );
        hall(100.0, 1000, "", "{ kind = 'machine', at = [50, 50] }", &library, registry)
    };
    let mut worlds = [world(0, &counters[0], &counters[1])?, world(8, &counters[2], &counters[3])?];
    let [without, with, ratio] = race(&mut worlds);
    let [all, choices, fewer, same_choices] = counters.map(|counter| counter.load(Relaxed) as f64);
    println!("{USES} uses, {title}:");
    println!("  no table:   {:5.1} uses weighed a choice, {:.2} ms a tick", all / choices, without * 1e3);
    println!(
        "  table of 8: {:5.1} uses weighed a choice, {:.2} ms a tick, {ratio:.2} of the time",
        fewer / same_choices,
        with * 1e3
    );
    Ok(())
}

fn unused(people: usize) -> Result<(), Problems> {
    let side = (people as f64 / 0.5).sqrt() + 10.0;
    let kinds = ["bench", "vending_machine", "bag", "table", "stage"];
    let place = |n: usize| {
        format!(
            "{{ kind = '{}', at = [{}, {}] }},",
            kinds[n % kinds.len()],
            side * (n % 32) as f64 / 32.0,
            side * (n / 32) as f64 / 32.0
        )
    };
    let objects: String = (0..1000).map(place).collect();
    let actions: String = (0..100)
        .map(|n| format!("[action.chore{n}]\nextends = 'manipulate'\nsteps = ['wait({n})', 'nod']\n"))
        .collect();
    let world = |objects, library| hall(side, people, "'west', 'east'", objects, library, Registry::standard());
    let mut worlds = [world("", "")?, world(&objects, &actions)?];
    let [bare, furnished, ratio] = race(&mut worlds);
    assert_eq!(worlds[0].summary().person_steps, worlds[1].summary().person_steps);
    println!(
        "{people} people: {:.3} ms a tick; with 1,000 unused objects and 100 unused actions {:.3} ms, {:+.1}%",
        bare * 1e3,
        furnished * 1e3,
        100.0 * (ratio - 1.0)
    );
    Ok(())
}

pub fn measure() -> Result<(), Problems> {
    action_table("the nth wanted in proportion to 1/n²", |random| {
        1.0 / (1.0 - random * USES as f64 / (USES + 1) as f64)
    })?;
    action_table("the nth wanted in proportion to 1/n", |random| ((USES + 1) as f64).powf(random))?;
    action_table("all wanted alike", |random| 1.0 + random * USES as f64)?;
    unused(1000)?;
    unused(10_000)
}
