//! Someone collapses among bystanders, who all know where an officer is. How many fetch help, or call for it?

use std::collections::BTreeSet;
use std::error::Error;
use std::fmt::Write;
use std::path::Path;
use std::sync::Arc;

use passerby_sim::{Files, NoteKind, Options, Registry, Scene, World};
use passerby_source::Source;
use rayon::prelude::*;

const CROWDS: [usize; 8] = [1, 2, 3, 5, 8, 12, 20, 30];
const SEEDS: u64 = 400;
const SECONDS: f64 = 60.0;
/// The share who helped, by the number of bystanders (Darley and Latané, 1968).
const EACH_PUBLISHED: [(usize, f64); 2] = [(1, 0.85), (5, 0.31)];
/// The share of real conflicts in which somebody did (Philpot and others, 2020).
const SOMEBODY_PUBLISHED: f64 = 0.91;

/// A hall of 14 x 14 m. The officer is out of sight and earshot, 35 m down a corridor that turns a corner.
fn scene(bystanders: usize) -> Result<Arc<Scene>, Box<dyn Error>> {
    let text = format!(
        "level = [{{ name = 'hall', plan = 'hall.wkt' }}]
        place = [
            {{ name = 'middle', area = 'POLYGON ((6.5 6.5, 7.5 6.5, 7.5 7.5, 6.5 7.5, 6.5 6.5))' }},
            {{ name = 'around', area = 'POLYGON ((3 3, 11 3, 11 11, 3 11, 3 3), (5.5 5.5, 8.5 5.5, 8.5 8.5, 5.5 8.5, 5.5 5.5))' }},
            {{ name = 'post', area = 'POLYGON ((38 15, 40 15, 40 17, 38 17, 38 15))' }},
        ]
        crowd = [
            {{ name = 'patient', count = 1, from = 'middle' }},
            {{ name = 'bystander', count = {bystanders}, from = 'around' }},
            {{ name = 'guard', count = 1, from = 'post', traits.role = 'officer' }},
        ]
        start = [{{ who = 'bystander', knows.officer = 'post' }}]
        event = [{{ kind = 'collapse', at = 1, person = 'patient-1' }}]"
    );
    let plan = "POLYGON ((0 0, 41 0, 41 18, 37 18, 37 3, 14 3, 14 14, 0 14, 0 0))";
    let files = Files::in_folder(Source::new("bystanders", text), Path::new("")).with("hall.wkt", plan);
    Ok(Scene::load(files, Registry::standard())?.into())
}

/// How many set off for help, or called for it.
fn helpers(scene: &Arc<Scene>, seed: u64) -> usize {
    let mut world = World::new(scene.clone(), seed, &Options { threads: 1, journal: true, ..Options::default() })
        .expect("one thread needs no pool");
    let mut helpers = BTreeSet::new();
    while !world.is_over(SECONDS) {
        world.step();
        let helps = |kind| matches!(kind, NoteKind::Said { kind, .. } if ["going_for_help", "call_for_help"].contains(&world.text(kind)));
        helpers.extend(world.journal().notes.iter().filter(|note| helps(note.kind)).map(|note| note.person));
    }
    helpers.len()
}

/// Prints the figures, and returns the drawing as SVG.
pub fn draw() -> Result<String, Box<dyn Error>> {
    let at = |bystanders: usize, share: f64| (70.0 + 135.0 * (bystanders as f64).ln(), 290.0 - 260.0 * share);
    let mut svg = String::from(
        "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 580 400' font-family='sans-serif' font-size='13'>\n<rect width='580' height='400' fill='white'/>\n",
    );
    for percent in (0..=100).step_by(25) {
        let y = at(1, f64::from(percent) / 100.0).1;
        writeln!(
            svg,
            "<path d='M60 {y}H555' stroke='#ddd'/><text x='52' y='{}' text-anchor='end'>{percent}%</text>",
            y + 4.0
        )?;
    }
    println!("bystanders    each  somebody   ({SEEDS} seeds; ± is a 95% interval)");
    let mut lines = [String::new(), String::new()];
    for count in CROWDS {
        let scene = scene(count)?;
        let helpers: Vec<usize> = (1..=SEEDS).into_par_iter().map(|seed| helpers(&scene, seed)).collect();
        let shares =
            [|helpers: usize, count: usize| helpers as f64 / count as f64, |helpers, _| f64::from(helpers > 0)];
        print!("{count:10}");
        for (share, line) in shares.into_iter().zip(&mut lines) {
            let values = || helpers.iter().map(|&helpers| share(helpers, count));
            let mean = values().sum::<f64>() / SEEDS as f64;
            let margin = 1.96 * values().map(|value| (value - mean).powi(2)).sum::<f64>().sqrt() / SEEDS as f64;
            print!("{:6.1}% ±{:4.1}", 100.0 * mean, 100.0 * margin);
            let (x, y) = at(count, mean);
            write!(line, "{x:.1},{y:.1} ")?;
            writeln!(
                svg,
                "<path d='M{x:.1} {:.1}V{:.1}' stroke='#333'/>",
                at(count, mean - margin).1,
                at(count, mean + margin).1
            )?;
        }
        println!();
        writeln!(svg, "<text x='{:.1}' y='308' text-anchor='middle'>{count}</text>", at(count, 0.0).0)?;
    }
    let published: String =
        EACH_PUBLISHED.iter().map(|&(count, share)| at(count, share)).map(|(x, y)| format!("{x:.1},{y:.1} ")).collect();
    let series = [
        (lines[0].clone(), "#0b66c3", "none", "each person, Passerby"),
        (lines[1].clone(), "#c2500b", "none", "somebody, Passerby"),
        (published, "#0b66c3", "7 5", "each person, Darley and Latané"),
        (
            format!("60,{0:.1} 555,{0:.1}", at(1, SOMEBODY_PUBLISHED).1),
            "#c2500b",
            "7 5",
            "somebody, Philpot and others",
        ),
    ];
    for ((points, colour, dashes, title), position) in series.into_iter().zip(0..) {
        let (x, y, width) = (60 + 260 * (position % 2), 358 + 22 * (position / 2), 2 + 2 * (position % 2));
        let stroke = format!("fill='none' stroke='{colour}' stroke-width='{width}' stroke-dasharray='{dashes}'");
        writeln!(
            svg,
            "<polyline points='{points}' {stroke}/><path d='M{x} {y}h31' {stroke}/><text x='{}' y='{}'>{title}</text>",
            x + 38,
            y + 4
        )?;
    }
    Ok(
        svg + "<text x='300' y='330' text-anchor='middle'>bystanders</text>\n<text x='60' y='18'>Fetched help, or called for it</text>\n</svg>\n"
    )
}
