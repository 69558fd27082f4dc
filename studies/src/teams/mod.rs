//! Whiting's first case study: does one agent with an ensemble tip a game of two against two?

mod game;
mod models;

use glam::{IVec2, Vec2, ivec2, vec2};
use passerby_learn::{Driver, Settings, Take, Trainer};
use passerby_source::Problem;
use rayon::prelude::*;
use serde_json::json;

use crate::page::Page;
use crate::page::canvas::{BLUE, Canvas, FAINT, GREEN, GREY, INK, PURPLE, RED, YELLOW, square};
use crate::page::plots::{Bar, bars};
use crate::rater::{LEARNERS, Rater, Trained};
use crate::statistics::Sample;
use crate::{Options, Purpose};
use game::{Game, MOST_TURNS, SIDE};
use models::{MODELS, Match};

/// From table 4.3 of the thesis, without and with an ensemble: blue's part of the captures, and games with a capture.
const PAPER: [[(f64, f64); 2]; 3] =
    [[(0.498, 1.0), (0.542, 0.995)], [(0.508, 0.885), (0.52, 0.902)], [(0.0, 0.0), (1.0, 0.197)]];
const TURNS_WATCHED: usize = 60;
const MODEL_COLOURS: [&str; 3] = [INK, GREEN, PURPLE];

struct Outcome {
    blue: Sample,
    red: Sample,
    /// 1 for blue's win, -1 for red's, and else 0.
    lead: Sample,
    turns: Sample,
}

fn play(trained: &Trained<Match>, driver: Driver, others: usize, games: &[Game]) -> Result<Outcome, Problem> {
    let mut trainer = Trainer::resume(trained.ensemble.clone(), trained.ratings.clone())?;
    let end = |game: &Game| trainer.run(&Match { game: game.clone(), others }, driver, MOST_TURNS).end().game.clone();
    let ends: Vec<Game> = games.iter().map(end).collect();
    Ok(Outcome {
        blue: Sample::rate(&ends, |end| end.captured == [true, false]),
        red: Sample::rate(&ends, |end| end.captured == [false, true]),
        lead: Sample::of(&ends, |end| f64::from(end.captured[0]) - f64::from(end.captured[1])),
        turns: Sample::of(&ends, |end| end.turns as f64),
    })
}

pub fn study(options: &Options, page: &mut Page) -> Result<(), Problem> {
    let rounds = [(Purpose::FirstRound, options.size(30, 6)), (Purpose::SecondRound, options.size(90, 6))].map(
        |(purpose, count)| {
            let games = options.games(purpose, count, Game::new).into_iter().enumerate();
            games.map(|(at, game)| Match { game, others: at % MODELS.len() }).collect()
        },
    );
    let train = |&(learner, _): &(_, &str)| {
        Rater::new(models::ensemble(Settings { learner, ..Settings::default() })?, options)
            .train(&rounds, TURNS_WATCHED)
    };
    let trained: Vec<Trained<Match>> = LEARNERS.par_iter().map(train).collect::<Result<_, _>>()?;
    let games = options.games(Purpose::Test, options.size(600, 12), Game::new);
    page.section("Capture the flag, two a side");
    page.text(&format!(
        "On a board of 32 by 32 with a tenth blocked, a team wins by bringing the other's flag home within {MOST_TURNS} \
         turns. Whoever comes beside an enemy in that enemy's half starts again. Three agents play by one model, and one \
         blue agent by the same or by an ensemble of all three. The script likes arc defence at home while the own flag is \
         carried off, the potential field near an enemy in their half, and else A*. Each row is the same {} games, and the \
         test is on blue's wins less red's.",
        games.len()
    ));
    let mut trainer = Trainer::resume(trained[0].ensemble.clone(), trained[0].ratings.clone())?;
    page.figures(MODELS.iter().enumerate().map(|(others, (name, _))| {
        let take = trainer.run(&Match { game: games[others].clone(), others }, Driver::Ensemble, TURNS_WATCHED);
        let caption = format!(
            "{} turns among {name}. The ensemble's path has the colour of the model in control.",
            take.steps().len()
        );
        (picture(&take), caption)
    }));

    let (mut rows, mut wins) = (Vec::new(), Vec::new());
    for (others, (name, _)) in MODELS.iter().enumerate() {
        let sides = [(0, Driver::Model(others)), (0, Driver::Ensemble), (1, Driver::Ensemble)];
        let outcomes = sides.par_iter().map(|&(learner, driver)| play(&trained[learner], driver, others, &games));
        let outcomes: Vec<Outcome> = outcomes.collect::<Result<_, _>>()?;
        let verdict = |at: usize| outcomes[at].lead.verdict(&outcomes[0].lead, "helps", "does harm");
        for (at, (Outcome { blue, red, lead, turns }, side)) in
            outcomes.iter().zip(["none", "neighbours", "tree"]).enumerate()
        {
            let (share, decided) = PAPER[others][at.min(1)];
            let paper = (at < 2).then_some(share * decided);
            rows.push(vec![
                name.to_string(),
                side.to_owned(),
                paper.map_or(String::new(), |wins| format!("{} and {}", blue.number(wins), red.number(decided - wins))),
                blue.to_string(),
                red.to_string(),
                turns.short(),
                if at == 0 { String::new() } else { verdict(at) },
            ]);
            page.results["teams"][name][side] = json!({ "blue": blue.json(), "red": red.json(), "lead": lead.json_against(&outcomes[0].lead), "turns": turns.json() });
            wins.push((format!("among {name}, {}", if at == 0 { "no ensemble" } else { side }), blue.clone(), paper));
        }
        let learners = outcomes[1].lead.verdict(&outcomes[2].lead, "neighbours are better", "the tree is better");
        rows.push([name, "the two learners", "", "", "", "", &learners].map(str::to_owned).into());
        page.results["teams"][name]["learners_p"] = outcomes[1].lead.p(&outcomes[2].lead).into();
        let [before, after] = PAPER[others].map(|(share, decided)| outcomes[0].blue.number(share * decided));
        let ours = format!("{} to {}: {}", outcomes[0].blue.short(), outcomes[1].blue.short(), verdict(1));
        page.headline(&format!("Blue's wins with an ensemble, among {name}"), &format!("{before} to {after}"), ours);
    }
    let headings = ["the others", "ensemble", "the paper's wins", "blue wins", "red wins", "turns", "test"];
    page.table("Games won", &headings, &rows);
    let all: Vec<Bar> =
        wins.iter().map(|(name, ours, paper)| Bar { name: name.clone(), ours, paper: *paper }).collect();
    page.figures([(bars(&all), "Games that blue wins.".to_owned())]);
    page.training("teams", &trained)
}

fn picture(take: &Take<Match>) -> Canvas {
    let (side, end) = (10.0, &take.end().game);
    let (size, legend) = (side * SIDE as f32, [0, 1, 2].map(|model| (MODELS[model].0, MODEL_COLOURS[model])));
    let mut canvas = Canvas::field(Vec2::splat(size), &legend);
    canvas.line([vec2(size / 2.0, 0.0), vec2(size / 2.0, size)], 1.0, GREY);
    for at in (0..SIDE * SIDE).map(|at| ivec2(at % SIDE, at / SIDE)).filter(|&at| !end.is_free(at)) {
        canvas.rectangle(at.as_vec2() * side, Vec2::splat(side), FAINT);
    }
    let places: Vec<[IVec2; 4]> = [take.watch(|it, _| it.game.agents), vec![end.agents]].concat();
    for (agent, colour) in [RED, RED, BLUE, BLUE].into_iter().enumerate().map(|(at, colour)| (3 - at, colour)) {
        let place = |at| square(at, side) + (agent as f32 - 1.5) * 1.2;
        for (pair, step) in places.windows(2).zip(take.steps()) {
            let (from, to) = (pair[0][agent], pair[1][agent]);
            match step.model {
                _ if from.manhattan_distance(to) > 1 => canvas.cross(place(from), 4.0, YELLOW),
                Some(model) if agent == 0 => canvas.line([from, to].map(place), 3.0, MODEL_COLOURS[model]),
                _ => canvas.line([from, to].map(place), 1.0, colour),
            }
        }
        canvas.disc(place(end.agents[agent]), 4.5, colour);
    }
    for (team, colour) in [BLUE, RED].into_iter().enumerate() {
        canvas.flag(square(end.bases[team], side).max(vec2(0.0, 18.0)), colour);
    }
    canvas
}
