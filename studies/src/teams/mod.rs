//! Whiting's first case study: does one agent with an ensemble tip a game of two against two?

mod game;
mod models;

use glam::{IVec2, Vec2, ivec2, vec2};
use passerby_learn::{Driver, Take, Trainer};
use passerby_source::Problem;
use rayon::prelude::*;
use serde_json::json;

use crate::board::square;
use crate::page::Page;
use crate::page::plots::{Bar, bars};
use crate::rater::{LEARNERS, Trained, train_both};
use crate::{Options, Purpose};
use game::{Game, MOST_TURNS, SIDE};
use models::{MODELS, Match};
use passerby_report::canvas::{BLUE, Canvas, FAINT, GREEN, GREY, INK, PURPLE, RED, YELLOW};
use passerby_report::statistics::Sample;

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
    let matches = |purpose, count| {
        let games = options.games(purpose, options.size(count, 6), Game::new).into_iter().enumerate();
        games.map(|(at, game)| Match { game, others: at % MODELS.len() }).collect()
    };
    let rounds = [matches(Purpose::FirstRound, 30), matches(Purpose::SecondRound, 90)];
    let trained = train_both(options, models::ensemble, &rounds, TURNS_WATCHED)?;
    let games = options.games(Purpose::Test, options.size(600, 12), Game::new);
    page.section("Capture the flag, two a side");
    page.text(&format!(
        "On a board of 32 by 32 with a tenth blocked, a team wins by bringing the other's flag home within \
         {MOST_TURNS} turns. Whoever comes beside an enemy in that enemy's half starts again. Three agents play by \
         one model, and one blue agent by any model or by an ensemble of all three. The script likes arc defence at \
         home when behind in the race, the potential field near an enemy in their half, and else A*. Each row is the \
         same {} games, and tests are on blue's wins less red's.",
        games.len()
    ));
    let mut trainer = Trainer::resume(trained[0].ensemble.clone(), trained[0].ratings.clone())?;
    page.figures(MODELS.iter().enumerate().map(|(others, (name, _))| {
        let take = trainer.run(&Match { game: games[1].clone(), others }, Driver::Ensemble, TURNS_WATCHED);
        (picture(&take), format!("The first {} turns of one game among {name}.", take.steps().len()))
    }));
    page.text(
        "The thick path is the ensemble's, in the colour of the model in control. A cross is someone being tagged.",
    );

    let mut wins = Vec::new();
    for (others, (name, _)) in MODELS.iter().enumerate() {
        let alone = (0..MODELS.len()).map(|model| (0, Driver::Model(model)));
        let sides: Vec<_> = alone.chain([(0, Driver::Ensemble), (1, Driver::Ensemble)]).collect();
        let outcomes = sides.par_iter().map(|&(learner, driver)| play(&trained[learner], driver, others, &games));
        let outcomes: Vec<Outcome> = outcomes.collect::<Result<_, _>>()?;
        report(page, others, &outcomes);
        for ((side, at), (share, decided)) in
            [("no ensemble", others), ("neighbours", MODELS.len())].into_iter().zip(PAPER[others])
        {
            wins.push((format!("among {name}, {side}"), outcomes[at].blue.clone(), Some(share * decided)));
        }
    }
    let all: Vec<Bar> =
        wins.iter().map(|(name, ours, paper)| Bar { name: name.clone(), ours, paper: *paper }).collect();
    page.figures([(bars(&all), "Games that blue wins.".to_owned())]);
    page.training("teams", &trained)
}

/// `outcomes` has each model alone, and then each learner.
fn report(page: &mut Page, others: usize, outcomes: &[Outcome]) {
    let (name, same, (alone, ensembles)) = (MODELS[others].0, &outcomes[others], outcomes.split_at(MODELS.len()));
    let best = alone.iter().max_by(|a, b| a.lead.mean().total_cmp(&b.lead.mean())).unwrap_or(same);
    let verdict = |own: &Outcome, other: &Outcome| own.lead.verdict(&other.lead, "better", "worse");
    let sides = MODELS.iter().map(|(name, _)| *name).chain(LEARNERS.map(|(_, name)| name));
    let mut rows = Vec::new();
    for (at, (own, side)) in outcomes.iter().zip(sides).enumerate() {
        let Outcome { blue, red, lead, turns } = own;
        let tests = [same, best].map(|other| if at < alone.len() { String::new() } else { verdict(own, other) });
        rows.push(
            [side.to_owned(), blue.to_string(), red.to_string(), turns.short()].into_iter().chain(tests).collect(),
        );
        page.results["teams"][name][side] = json!({
            "blue": blue.json(),
            "red": red.json(),
            "turns": turns.json(),
            "lead": lead.json_against(&same.lead),
            "p_against_best_model": lead.p(&best.lead),
        });
    }
    let headings =
        ["the one agent", "blue wins", "red wins", "turns", "against playing as the others", "against the best model"];
    page.table(&format!("Among {name}"), &headings, &rows);
    let (neighbours, tree) = (&ensembles[0], &ensembles[1]);
    page.text(&format!(
        "Between the learners: {}.",
        neighbours.lead.verdict(&tree.lead, "neighbours are better", "the tree is better")
    ));
    page.results["teams"][name]["learners_p"] = neighbours.lead.p(&tree.lead).into();
    let [before, after] = PAPER[others].map(|(share, decided)| same.blue.number(share * decided));
    let ours = format!("{} to {}: {}", same.blue.short(), neighbours.blue.short(), verdict(neighbours, same));
    let ours = format!("{ours}. Against the best model's {}: {}", best.blue.short(), verdict(neighbours, best));
    page.headline(&format!("Blue's wins with an ensemble, among {name}"), &format!("{before} to {after}"), ours);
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
    for (agent, colour) in [BLUE, BLUE, RED, RED].into_iter().enumerate().rev() {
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
        canvas.flag(square(end.bases[team], side), colour);
    }
    canvas
}
