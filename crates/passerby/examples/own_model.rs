//! `cargo run -p passerby --example own_model`: a model written in Rust joins an ensemble, and a rating puts it in control.

use passerby::sim::{Suggestion, Verdict};
use passerby::{Files, Options, Problems, Registry, Scene, Source, World};

const SCENE: &str = r#"
library = ["pacing.toml"]
level = [{ name = "yard", plan = "yard.wkt" }]
crowd = [{ name = "guard", count = 1, traits = { tiredness = 0.2 } }]
ensemble = [{ name = "pacing", who = "guard" }]
"#;

const LIBRARY: &str = r#"
[ensemble.pacing]
reconsider = 2
feature.tiredness = "me.tiredness"
option.stand.do = ["wait(10)"]
option.pace.do = ["stroll_to(spot_near(me, 5))"]
model.lazy.rule = "'stand'"
model.clockwork.registered = "clockwork"
"#;

/// It paces for four seconds in every eight, unless it is tired.
fn registry() -> Registry {
    let mut registry = Registry::standard();
    registry.add_model("clockwork", &["tiredness"], &["pace", "stand"], |view, features| {
        let is_due = view.now() % 80 < 40;
        (features[0] < 0.8).then_some(Suggestion { option: if is_due { 0 } else { 1 }, urgency: Some(0.5) })
    });
    registry
}

/// Prints the guard's decisions. `learnt` are paths from the scene, each with its text.
fn run(learnt: Vec<(String, String)>) -> Result<(World, Vec<Verdict>), Problems> {
    let files = Files::in_folder(Source::new("scene.toml", SCENE), ".".as_ref());
    let files = files.with("yard.wkt", "POLYGON ((0 0, 20 0, 20 20, 0 20, 0 0))").with("pacing.toml", LIBRARY);
    let files = learnt.into_iter().fold(files, |files, (path, text)| files.with(&path, text));
    let mut world =
        World::new(Scene::load(files, registry())?.into(), 1, &Options { journal: true, ..Options::default() })?;
    let mut verdicts = Vec::new();
    while !world.is_over(8.0) {
        world.step();
        verdicts.extend(world.journal().polls.iter().filter_map(|poll| world.verdict(poll)));
    }
    for Verdict { time, option, models, .. } in &verdicts {
        println!("{time:4.1} s  {}, by {}", option.as_deref().unwrap_or("nothing"), models.join(" > "));
    }
    Ok((world, verdicts))
}

fn main() -> Result<(), Problems> {
    println!("Without ratings:");
    let (world, verdicts) = run(Vec::new())?;
    let mut training = world.scene().training("pacing")?;
    training.rate("guard-1", &verdicts, [0.0, 8.0], 0.1)?;

    println!("\nAfter that was rated 0.1:");
    let (_, verdicts) = run(training.changes())?;
    println!("\nThe first decision: {}", verdicts[0].ballot);
    Ok(())
}
