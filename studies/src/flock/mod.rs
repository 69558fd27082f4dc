//! Whiting's second case study: birds that blend three models, to keep a V, do stunts and still miss the trees.

mod models;
mod sky;

use glam::{Vec2, Vec3, Vec3Swizzles, vec2};
use passerby_learn::{Model, Turn};
use passerby_source::Problem;
use rayon::prelude::*;
use serde_json::json;

use crate::page::Page;
use crate::page::plots::{Bar, bars};
use crate::rater::{Trained, train_both};
use crate::{Options, Purpose};
use models::{Lesson, MODELS, STUNT};
use passerby_report::canvas::{BLUE, Canvas, GREEN, RED};
use passerby_report::statistics::Sample;
use sky::{FIELD, HEIGHTS, STEP, Sight, Sky};

const BIRDS: usize = 100;
const LESSON_STEPS: usize = 60;
/// In metres from its place: a follower is in formation.
const IN_PLACE: f32 = 4.0;
/// Each model alone and then each learner, with the collisions a second in tables 4.4 and 4.14 of the thesis.
const PILOTS: [(&str, f64); 5] =
    [("boid", 3.0), ("V-formation", 16.25), ("stunt", 8.43), ("blend by neighbours", 3.23), ("blend by tree", 5.01)];
const MODEL_COLOURS: [&str; 3] = [GREEN, BLUE, RED];
/// Where an obstacle stops only low birds, and where it stops all.
const SLOPE: &str = "#e9e9e6";
const SUMMIT: &str = "#ccc";

/// An acceleration, and the model that has most say in it.
fn steer(pilot: usize, trained: &[Trained<Lesson>], sight: &Sight) -> (Vec3, usize) {
    if let Some((_, way)) = MODELS.get(pilot) {
        return (way(sight), pilot);
    }
    let blend = trained[pilot - MODELS.len()].ensemble.propose(sight, Turn::default()).expect("no model abstains");
    (blend.action.into(), blend.control.model().unwrap_or(0))
}

struct Flight {
    end: Sky,
    /// Parts of the followers' time, and of the leaders'.
    in_formation: f64,
    in_stunts: f64,
}

fn fly(pilot: usize, trained: &[Trained<Lesson>], mut sky: Sky, steps: usize) -> Flight {
    let [mut following, mut in_place, mut leading, mut stunting] = [0.0; 4];
    for _ in 0..steps {
        sky.fly(&sky.sights(), |sight| {
            let (acceleration, model) = steer(pilot, trained, sight);
            match sight.place {
                Some([way, _]) => {
                    (following, in_place) = (following + 1.0, in_place + f64::from(way.length() < IN_PLACE))
                }
                None => (leading, stunting) = (leading + 1.0, stunting + f64::from(model == STUNT)),
            }
            acceleration
        });
    }
    Flight { end: sky, in_formation: in_place / following, in_stunts: stunting / leading }
}

pub fn study(options: &Options, page: &mut Page) -> Result<(), Problem> {
    let rounds =
        [Purpose::FirstRound, Purpose::SecondRound].map(|it| options.games(it, options.size(40, 10), Lesson::new));
    let trained = train_both(options, models::ensemble, &rounds, LESSON_STEPS)?;
    let (skies, steps) =
        (options.games(Purpose::Test, options.size(8, 2), |it| Sky::new(it, BIRDS)), options.size(1800, 150));
    let seconds = (steps as f64 * f64::from(STEP)).round();
    page.section("A hundred birds");
    page.text(&format!(
        "Birds fly among trees and around a mountain, on a field {FIELD} m square that wraps. Only the boid model \
         avoids obstacles. The ensemble blends the accelerations of all three. The script likes the boid the more, \
         the closer an obstacle is ahead, and for the rest stunts for a leader and the V for a follower. Each row is \
         the same {} flights of {seconds} s. A collision is a bird entering an obstacle, and a follower is in \
         formation within {IN_PLACE} m of its place.",
        skies.len()
    ));
    let all = |pilot| skies.par_iter().map(|sky| fly(pilot, &trained, sky.clone(), steps)).collect();
    let flights: Vec<Vec<Flight>> = (0..PILOTS.len()).map(all).collect();
    page.figures([0, 3].map(|pilot| {
        let caption =
            format!("The end of the first flight: {}. A bird has the colour of its heaviest model.", PILOTS[pilot].0);
        (picture(&flights[pilot][0].end, |sight| steer(pilot, &trained, sight).1), caption)
    }));

    let collisions: Vec<Sample> =
        flights.iter().map(|it| Sample::of(it, |it| it.end.collisions as f64 / seconds)).collect();
    let mut rows = Vec::new();
    for (pilot, ((name, paper), own)) in PILOTS.into_iter().zip(&collisions).enumerate() {
        let in_formation = Sample::shares(&flights[pilot], |flight| flight.in_formation);
        let in_stunts = Sample::shares(&flights[pilot], |flight| flight.in_stunts);
        let verdict = if pilot == 0 { String::new() } else { own.verdict(&collisions[0], "more", "fewer") };
        rows.push(vec![
            name.to_owned(),
            own.number(paper),
            own.to_string(),
            verdict,
            in_formation.short(),
            in_stunts.short(),
        ]);
        page.results["flock"][name] = json!({
            "collisions": own.json_against(&collisions[0]),
            "in_formation": in_formation.json(),
            "in_stunts": in_stunts.json(),
        });
    }
    let headings = ["model", "the paper", "ours", "against the boid", "followers in formation", "leaders in stunts"];
    page.table("Collisions a second", &headings, &rows);
    let [boid, _, _, neighbours, tree] = &collisions[..] else { unreachable!("there are five pilots") };
    page.text(&format!(
        "Between the learners: {}.",
        neighbours.verdict(tree, "the tree collides less", "neighbours collide less")
    ));
    page.results["flock"]["learners_p"] = neighbours.p(tree).into();
    let ours =
        format!("{} against {}: {}", neighbours.short(), boid.short(), neighbours.verdict(boid, "more", "fewer"));
    page.headline("Collisions a second, the blend against the boid", "3.23 against 3.00", ours);
    let bar = |((name, paper), ours): ((&str, f64), _)| Bar { name: name.to_owned(), ours, paper: Some(paper) };
    let all: Vec<Bar> = PILOTS.into_iter().zip(&collisions).map(bar).collect();
    page.figures([(bars(&all), "Collisions a second among 100 birds.".to_owned())]);

    let sights = flights[3][0].end.sights();
    let closest = sights
        .iter()
        .filter(|it| it.place.is_some() && it.bearing() < 1.0)
        .min_by(|a, b| a.clearance.total_cmp(&b.clearance));
    if let Some(why) = closest.and_then(|sight| trained[0].ensemble.explain(sight, Turn::default())) {
        page.listing("The follower in the second picture with the nearest obstacle ahead, explained", &why.to_string());
    }
    page.training("flock", &trained)
}

fn picture(sky: &Sky, model: impl Fn(&Sight) -> usize) -> Canvas {
    let (scale, legend) = (1.2, [0, 1, 2].map(|model| (MODELS[model].0, MODEL_COLOURS[model])));
    let mut canvas = Canvas::field(Vec2::splat(FIELD * scale), &[&legend[..], &[("obstacle", SUMMIT)]].concat());
    for (height, colour) in HEIGHTS.into_iter().zip([SLOPE, SUMMIT]) {
        sky.obstacles.iter().for_each(|it| canvas.disc(it.centre * scale, it.radius_at(height) * scale, colour));
    }
    for sight in sky.sights() {
        let corner = |corner| sight.bird.position.xy() * scale + sight.heading().rotate(corner);
        let outline = [vec2(4.0, 0.0), vec2(-3.0, 2.8), vec2(-1.5, 0.0), vec2(-3.0, -2.8)];
        canvas.polygon(outline.map(corner), MODEL_COLOURS[model(&sight)]);
    }
    canvas
}
