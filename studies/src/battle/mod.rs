//! Whiting's third case study: ensembles of troops, under ensembles of commanders.

mod commanders;
mod field;
mod picture;
mod troops;

use passerby_learn::{Model, Scenario, Turn};
use passerby_source::Problem;
use rayon::prelude::*;

use crate::page::Page;
use crate::page::plots::{Bar, bars};
use crate::rater::{Trained, train_both};
use crate::{Options, Purpose};
use commanders::COMMANDERS;
use field::{Battle, Deed, MOST_STEPS};
use passerby_report::statistics::{NO_DIFFERENCE, Sample};
use troops::{Drill, REPLACED, View};

/// The plain commanders, and then the ensemble by each learner.
const COMMANDS: [&str; 4] = ["rush", "end-around", "neighbours", "tree"];
const TROOPS: [&str; 3] = ["plain", "neighbours", "tree"];

/// Indexes into [`COMMANDS`] and [`TROOPS`].
type Army = (usize, usize);

/// With the wins and seconds of tables 4.5 to 4.8, 4.15 and 4.16 of the thesis.
const ARMIES: [(Army, Option<(f64, f64)>); 10] = [
    ((0, 0), Some((0.588, 170.6))),
    ((0, 1), Some((0.784, 181.7))),
    ((0, 2), None),
    ((1, 0), Some((0.804, 222.9))),
    ((1, 1), Some((0.98, 232.6))),
    ((1, 2), None),
    ((2, 0), Some((0.882, 193.7))),
    ((2, 1), Some((0.941, 191.2))),
    ((3, 0), Some((0.843, 191.6))),
    ((3, 2), Some((0.98, 200.5))),
];

/// Indexes into [`ARMIES`]: one to judge, and one to judge it against.
const COMPARISONS: [(usize, usize); 14] =
    [(1, 0), (2, 0), (4, 3), (5, 3), (7, 6), (9, 8), (6, 0), (6, 3), (8, 0), (8, 3), (2, 1), (5, 4), (8, 6), (9, 7)];
const MEASURES: [&str; 7] = ["wins", "seconds", "own damage", "own deaths", "enemy damage", "enemy deaths", "healing"];

struct Ensembles {
    commanders: Vec<Trained<Battle>>,
    troops: Vec<Trained<Drill>>,
}

impl Ensembles {
    fn train(options: &Options) -> Result<Self, Problem> {
        let battles =
            |count| [Purpose::FirstRound, Purpose::SecondRound].map(|it| options.games(it, count, Battle::new));
        let drill = |(at, battle)| Drill::new(battle, at % 2, REPLACED[at / 2 % REPLACED.len()]);
        let drills = battles(options.size(24, 4)).map(|round| round.into_iter().enumerate().map(drill).collect());
        let commanders = train_both(options, commanders::ensemble, &battles(options.size(6, 2)), MOST_STEPS)?;
        let troops = train_both(options, troops::ensemble, &drills, 160)?;
        Ok(Self { commanders, troops })
    }

    /// Fights to the end, and shows each moment to `watch`.
    fn fight(&self, (command, troops): Army, mut battle: Battle, mut watch: impl FnMut(&Battle)) -> Battle {
        let (turn, troops) = (Turn::default(), troops.checked_sub(1).map(|learner| &self.troops[learner].ensemble));
        while !battle.is_over() {
            watch(&battle);
            let order = match command.checked_sub(COMMANDERS.len()) {
                Some(learner) => {
                    self.commanders[learner].ensemble.propose(&battle, turn).expect("none abstains").action
                }
                None => COMMANDERS[command].1(&battle),
            };
            battle.fight(order.is_defensive(), |battle, me| {
                let view = View::new(battle, me, order);
                match troops.filter(|_| REPLACED.contains(&me.number)) {
                    Some(ensemble) => ensemble.propose(&view, turn).map_or(Deed::Wait, |proposal| proposal.action),
                    None => view.plain_deed(),
                }
            });
        }
        battle
    }

    fn pictures(&self, page: &mut Page, battle: &Battle) {
        let moments = |army| {
            let mut moments = Vec::new();
            self.fight(army, battle.clone(), |moment| moments.push(moment.clone()));
            moments
        };
        let routes = [("rush", moments((0, 0))), ("end-around", moments((1, 0))), ("ensemble", moments((2, 1)))];
        let busy = |it: &&Battle| it.units.iter().filter(|unit| !matches!(unit.deed, Deed::Wait | Deed::Go(_))).count();
        let busiest = routes[2].1.iter().max_by_key(busy).unwrap_or(battle);
        let caption =
            format!("Ensemble commander and troops at {} s. Lines are blows, fireballs and healing.", busiest.now());
        page.figures([
            (picture::routes(&routes), "The attackers' way in the first test battle, by commander.".to_owned()),
            (picture::close_up(busiest), caption),
        ]);
    }
}

/// In the order of [`MEASURES`].
fn measure(ends: &[Battle]) -> [Sample; MEASURES.len()] {
    [
        Sample::rate(ends, Battle::is_won),
        Sample::of(ends, |end| end.now().into()),
        Sample::of(ends, |end| end.damage[0].into()),
        Sample::of(ends, |end| end.deaths()[0] as f64),
        Sample::of(ends, |end| end.damage[1].into()),
        Sample::of(ends, |end| end.deaths()[1] as f64),
        Sample::of(ends, |end| end.healing.into()),
    ]
}

fn name(army: usize) -> String {
    let ((command, troops), _) = ARMIES[army];
    format!("{} commander, {} troops", COMMANDS[command], TROOPS[troops])
}

pub fn study(options: &Options, page: &mut Page) -> Result<(), Problem> {
    let ensembles = Ensembles::train(options)?;
    let battles = options.games(Purpose::Test, options.size(300, 6), Battle::new);
    page.section("The battle");
    page.text(&format!(
        "Four paladins, four mages and four nurses have to secure two targets against eight skeletons. With ensemble \
         troops, two paladins and two mages can act as any of the three; the script likes the sword at arm's length, \
         healing with no enemy in range, and else fireballs. For the ensemble commander it likes the rush while the \
         enemy is far, and the end-around's defence when they are near. An ensemble is named here by its learner. The \
         skeletons' strength and the shelter of a defensive stand were set, on other seeds, to bring the two rows \
         without any ensemble near the paper's. Each row is the same {} battles.",
        battles.len()
    ));
    ensembles.pictures(page, &battles[0]);
    let ends = |army| battles.par_iter().map(|it| ensembles.fight(army, it.clone(), |_| ())).collect::<Vec<_>>();
    let measured = ARMIES.map(|(army, _)| measure(&ends(army)));

    let mut rows = Vec::new();
    for (army, ((_, paper), samples)) in ARMIES.iter().zip(&measured).enumerate() {
        let paper = paper.map_or(String::new(), |(wins, seconds)| format!("{:.1}%, {seconds}\u{a0}s", 100.0 * wins));
        rows.push(
            [name(army), paper, samples[0].to_string()]
                .into_iter()
                .chain(samples[1..].iter().map(Sample::short))
                .collect(),
        );
        MEASURES
            .iter()
            .zip(samples)
            .for_each(|(key, it)| page.results["battle"]["armies"][name(army)][key] = it.json());
    }
    page.table("Means over all battles", &[&["army", "the paper"][..], &MEASURES].concat(), &rows);
    let bar =
        |army: usize| Bar { name: name(army), ours: &measured[army][0], paper: ARMIES[army].1.map(|(wins, _)| wins) };
    page.figures([(bars(&(0..ARMIES.len()).map(bar).collect::<Vec<_>>()), "Battles won.".to_owned())]);

    let rows = COMPARISONS.map(|(army, other)| {
        let pairs = || measured[army].iter().zip(&measured[other]);
        for (key, (own, against)) in MEASURES.iter().zip(pairs()) {
            page.results["battle"]["p"][name(army)][name(other)][key] = own.p(against).into();
        }
        let verdicts =
            pairs().map(|(own, against)| own.verdict(against, "more", "less").replace(NO_DIFFERENCE, "n.s."));
        [name(army), name(other)].into_iter().chain(verdicts).collect()
    });
    page.table("t-tests (n.s.: no significant difference)", &[&["army", "against"][..], &MEASURES].concat(), &rows);
    for (what, paper, army, other) in [
        ("Wins with ensemble troops, under the rush", "58.8% to 78.4%", 1, 0),
        ("Wins with ensemble troops, under the end-around", "80.4% to 98.0%", 4, 3),
        ("Wins with an ensemble commander, from the end-around's", "80.4% to 88.2%", 6, 3),
    ] {
        let (after, before) = (&measured[army][0], &measured[other][0]);
        page.headline(
            what,
            paper,
            format!("{} to {}: {}", before.short(), after.short(), after.verdict(before, "helps", "does harm")),
        );
    }
    page.training("troops", &ensembles.troops)?;
    page.training("commanders", &ensembles.commanders)
}
