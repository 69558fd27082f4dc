//! The flag game in the thesis's four settings, after each of two rounds of ratings.

mod game;

use glam::Vec2;
use passerby_learn::{Driver, LearnerKind, Model, Ratings, Scenario, Selection, Settings, Take, Trainer};
use passerby_source::Problem;
use rayon::prelude::*;
use serde_json::json;

use crate::board::{Move, square};
use crate::page::Page;
use crate::page::plots::{Bar, bars};
use crate::rater::{LEARNERS, Rater, Trained};
use crate::{Options, Purpose};
use game::{Game, MOST_TURNS, SIDE};
use passerby_report::canvas::{BLUE, Canvas, FAINT, GREEN, INK, RED, YELLOW};
use passerby_report::statistics::Sample;

const FIRST_STARTS: usize = 60;
const BOOST: f32 = 0.5;
const DECAY: f32 = 0.8;

/// The thesis's capture rate and turns after each round, from its tables 4.1 and 4.2.
type Published = [(f64, f64); 2];

/// With the boost of each.
const SETTINGS: [(&str, Selection, f32, Published); 4] = [
    ("top", Selection::Top, 0.0, [(0.841, 27.1), (0.982, 31.2)]),
    ("top with boost", Selection::Top, BOOST, [(0.582, 36.2), (0.512, 34.8)]),
    ("chance", Selection::Chance, 0.0, [(0.992, 85.2), (1.0, 73.1)]),
    ("chance with boost", Selection::Chance, BOOST, [(0.964, 97.0), (0.996, 91.1)]),
];

/// One learner's ratings after each round.
struct Course {
    knows_goal: bool,
    learner: LearnerKind,
    rounds: [Ratings; 2],
}

impl Course {
    fn take(options: &Options, practice: &[Game], knows_goal: bool, learner: LearnerKind) -> Result<Self, Problem> {
        let games = options.games(Purpose::FirstRound, FIRST_STARTS, Game::new);
        let on_one_map = |(at, game): (usize, &Game)| {
            let mut start = games[0].clone();
            (start.agent, start.holding) = (game.agent, at % 2 == 1 || game.agent == start.red);
            start
        };
        let mut rater = Rater::new(game::ensemble(knows_goal, Settings { learner, ..Settings::default() })?, options);
        rater.first_round(&games.iter().enumerate().map(on_one_map).collect::<Vec<_>>(), 8)?;
        let first = rater.trainer.ratings().clone();
        rater.second_round(practice, MOST_TURNS)?;
        Ok(Self { knows_goal, learner, rounds: [first, rater.trainer.ratings().clone()] })
    }

    fn trainer(&self, round: usize, setting: usize) -> Result<Trainer<Game, Move>, Problem> {
        let (_, selection, boost, _) = SETTINGS[setting];
        let settings = Settings { learner: self.learner, selection, boost, decay: DECAY, ..Settings::default() };
        Trainer::resume(game::ensemble(self.knows_goal, settings)?, self.rounds[round].clone())
    }

    /// Which games end in a capture, and the turns that those take.
    fn test(&self, round: usize, setting: usize, maps: &[Game]) -> Result<(Sample, Sample), Problem> {
        let mut trainer = self.trainer(round, setting)?;
        let mut ends: Vec<Game> =
            maps.iter().map(|map| trainer.run(map, Driver::Ensemble, MOST_TURNS).end().clone()).collect();
        let captures = Sample::rate(&ends, Game::is_over);
        ends.retain(Game::is_over);
        Ok((captures, Sample::of(&ends, |end| end.turns as f64)))
    }
}

pub fn study(options: &Options, page: &mut Page) -> Result<(), Problem> {
    let maps = options.games(Purpose::Test, options.size(500, 30), Game::new);
    let mut practice = options.games(Purpose::SecondRound, options.size(4000, 200), Game::new);
    practice.retain(|game| !maps.iter().any(|map| (map.agent, map.red, map.blue) == (game.agent, game.red, game.blue)));
    page.section("The flag game");
    page.text(&format!(
        "On a board of 16 by 16, an agent has {MOST_TURNS} turns to bring the red flag to the blue one. Each of its \
         four models knows one move. The script likes a move towards the goal. The first round rates each model from \
         {FIRST_STARTS} starts on one map. In the second, the ensemble plays {} practice maps by top weight, and \
         where it gets stuck the wrong moves are marked and the alternatives rated. It is tested on {} other maps. \
         The boost is {BOOST}, and decays to {DECAY} of itself each turn. Turns are those of games with a capture.",
        practice.len(),
        maps.len()
    ));
    let courses = |knows_goal| -> Result<Vec<Course>, Problem> {
        LEARNERS.par_iter().map(|(learner, _)| Course::take(options, &practice, knows_goal, *learner)).collect()
    };
    let thesis = courses(false)?;
    let length = |map: &&Game| map.agent.manhattan_distance(map.red).min(map.red.manhattan_distance(map.blue));
    pictures(page, &thesis[0], maps.iter().max_by_key(length).unwrap_or(&maps[0]))?;
    let captures = report(page, "thesis_features", "With the thesis's features", &thesis, &maps)?;
    page.results["flag_capture_rate"] = captures[1][0].mean().into();
    let bar = |(round, setting): (usize, usize)| Bar {
        name: format!("round {}, {}", round + 1, SETTINGS[setting].0),
        ours: &captures[round][setting],
        paper: Some(SETTINGS[setting].3[round].0),
    };
    let all: Vec<Bar> = (0..2).flat_map(|round| (0..SETTINGS.len()).map(move |it| (round, it))).map(bar).collect();
    page.figures([(bars(&all), "Captures with the thesis's features, by nearest neighbours.".to_owned())]);
    let rounds = |it: &[Vec<Sample>]| format!("{}, then {}", it[0][0].short(), it[1][0].short());
    page.headline(
        "Flag captured by top weight, after ratings on one map, then also where stuck on practice maps",
        "84.1%, then 98.2%",
        rounds(&captures),
    );
    let trained = |course: &Course| {
        Ok(Trained::<Game> { ensemble: course.trainer(1, 0)?.ensemble().clone(), ratings: course.rounds[1].clone() })
    };
    page.training("flag", &thesis.iter().map(trained).collect::<Result<Vec<_>, Problem>>()?)?;

    page.text(
        "On one map, the agent's position and its ways to the two flags all change together, so no learner can tell \
         which of them matters. Below, the features are not selected but chosen: only the way to the present goal.",
    );
    let captures = report(page, "goal_feature", "With the way to the goal as chosen feature", &courses(true)?, &maps)?;
    page.headline("The same, with the way to the goal as chosen feature", "not tried", rounds(&captures));
    Ok(())
}

/// Returns the first learner's captures, by round and setting.
fn report(
    page: &mut Page,
    key: &str,
    title: &str,
    courses: &[Course],
    maps: &[Game],
) -> Result<Vec<Vec<Sample>>, Problem> {
    let (mut rows, mut captures) = (Vec::new(), vec![Vec::new(), Vec::new()]);
    for (round, captures) in captures.iter_mut().enumerate() {
        for (setting, (name, _, _, paper)) in SETTINGS.iter().enumerate() {
            let test = |course: &Course| course.test(round, setting, maps);
            let (neighbours, tree) = rayon::join(|| test(&courses[0]), || test(&courses[1]));
            let (neighbours, tree, (rate, turns)) = (neighbours?, tree?, paper[round]);
            let cell = |(captures, turns): &(Sample, Sample)| format!("{captures}, {} turns", turns.short());
            rows.push(vec![
                (round + 1).to_string(),
                name.to_string(),
                format!("{:.1}%, {turns:.1} turns", 100.0 * rate),
                cell(&neighbours),
                cell(&tree),
                neighbours.0.verdict(&tree.0, "neighbours", "tree"),
            ]);
            page.results["flag"][key][format!("round {}", round + 1)][name] = json!({
                "neighbours": { "captures": neighbours.0.json(), "turns": neighbours.1.json() },
                "tree": { "captures": tree.0.json_against(&neighbours.0), "turns": tree.1.json() },
            });
            captures.push(neighbours.0);
        }
    }
    page.table(title, &["round", "selection", "the paper", "neighbours", "tree", "more captures"], &rows);
    Ok(captures)
}

fn pictures(page: &mut Page, course: &Course, map: &Game) -> Result<(), Problem> {
    let mut figures = Vec::new();
    for (round, setting) in [(0, 0), (1, 0), (1, 2)] {
        let take = course.trainer(round, setting)?.run(map, Driver::Ensemble, MOST_TURNS);
        let outcome = if take.end().is_over() { format!("{} turns", take.end().turns) } else { "stuck".to_owned() };
        let caption = format!("A long test map after round {}, by {}: {outcome}.", round + 1, SETTINGS[setting].0);
        figures.push((picture(&take), caption));
    }
    page.figures(figures);
    if let Some(why) = course.trainer(1, 0)?.ensemble().explain(map, Default::default()) {
        page.listing("The first move of the second picture, explained", &why.to_string());
    }
    Ok(())
}

fn picture(take: &Take<Game>) -> Canvas {
    let (side, end) = (20.0, take.end());
    let legend = [("start", INK), ("fetching", YELLOW), ("carrying", GREEN)];
    let mut canvas = Canvas::field(Vec2::splat(side * SIDE as f32), &legend);
    for at in (0..SIDE * SIDE).map(|at| glam::ivec2(at % SIDE, at / SIDE)) {
        canvas.disc(square(at, side), 1.2, FAINT);
    }
    let path = [take.watch(|game, _| (game.agent, game.holding)), vec![(end.agent, end.holding)]].concat();
    let pick_up = path.iter().position(|(_, holding)| *holding).unwrap_or(path.len() - 1);
    canvas.line(path[..=pick_up].iter().map(|(at, _)| square(*at, side) - 2.0), 3.0, YELLOW);
    canvas.line(path[pick_up..].iter().map(|(at, _)| square(*at, side) + 2.0), 3.0, GREEN);
    canvas.disc(square(path[0].0, side), 5.0, INK);
    for (at, colour) in [(end.red, RED), (end.blue, BLUE)] {
        canvas.flag(square(at, side) + glam::vec2(-3.0, 8.0), colour);
    }
    if !end.is_over() {
        canvas.cross(square(end.agent, side), 5.0, INK);
    }
    canvas
}
