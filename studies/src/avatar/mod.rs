//! Chen's two experiments: imitating a player who lives dangerously, and one who does not.

mod world;

use passerby_learn::imitation::{Imitator, Record, Rules};
use passerby_source::Problem;
use serde_json::json;

use crate::page::{Page, plots};
use crate::{Options, Purpose};
use passerby_report::canvas::{BLUE, GREEN, INK, RED};
use passerby_report::statistics::Sample;
use world::{ACTIONS, Avatar, Encounter, Object, Player};

const ENCOUNTERS: usize = 200;
const RECORDED_EPISODES: usize = 20;

struct Life {
    choices: Vec<(Avatar, Encounter, usize)>,
    end: Avatar,
}

impl Life {
    fn live(episode: &[Encounter], mut choose: impl FnMut(&Avatar, Encounter) -> usize) -> Self {
        let (mut choices, mut me) = (Vec::new(), Avatar::NEW);
        for &met in episode {
            let action = choose(&me, met);
            choices.push((me, met, action));
            me = me.after(met, action).expect("only what is offered is chosen");
            if me.health < 0 {
                break;
            }
        }
        Self { choices, end: me }
    }

    fn of_player(player: Player, episode: &[Encounter]) -> Self {
        Self::live(episode, |me, met| player.choose(me, met))
    }

    fn of_imitator(imitator: &Imitator, episode: &[Encounter]) -> Self {
        let mut experience = imitator.experience();
        Self::live(episode, |me, met| {
            let (seen, prospects) = (me.sees(met), me.prospects(met));
            let choice = imitator.choose(&seen, &prospects, &experience).expect("one can always leave");
            imitator.learn(&seen, &prospects, choice.action, &mut experience);
            choice.action
        })
    }

    /// The part of the choices that count in which `other` would have done the same.
    fn agreement(&self, counts: impl Fn(Encounter) -> bool, other: impl Fn(&Avatar, Encounter) -> usize) -> f64 {
        let counted = || self.choices.iter().filter(|(_, met, _)| counts(*met));
        counted().filter(|(me, met, action)| other(me, *met) == *action).count() as f64 / counted().count() as f64
    }

    fn healths(&self) -> Vec<i32> {
        self.choices.iter().map(|(me, ..)| me.health).chain([self.end.health]).collect()
    }
}

/// The paper's three active strategies, with their colours in the life graphs, and then each rule alone.
fn strategies() -> [(&'static str, Option<&'static str>, Rules); 6] {
    let (survive, starvation, feedback, none) = (true, 0.03, 0.05, Rules::default);
    [
        ("reasoning", Some(RED), none()),
        ("self-learning without feedback", Some(GREEN), Rules { survive, starvation, ..none() }),
        ("self-learning", Some(BLUE), Rules { survive, starvation, feedback, ..none() }),
        ("only the rule to survive", None, Rules { survive, ..none() }),
        ("only starvation", None, Rules { starvation, ..none() }),
        ("only feedback", None, Rules { feedback, ..none() }),
    ]
}

fn record(player: Player, episodes: &[Vec<Encounter>]) -> Result<Record, Problem> {
    let mut record = Record::new(&world::cues(), &ACTIONS, &Player::NAMES)?;
    for (me, met, action) in episodes.iter().flat_map(|episode| Life::of_player(player, episode).choices) {
        record.push(&me.sees(met), action, Some(player as usize))?;
    }
    Ok(record)
}

pub fn study(options: &Options, page: &mut Page) -> Result<(), Problem> {
    let episodes = |purpose, count| {
        options.games(purpose, count, |mut random| (0..ENCOUNTERS).map(|_| Encounter::draw(&mut random)).collect())
    };
    let (recorded, held_out) =
        (episodes(Purpose::FirstRound, RECORDED_EPISODES), episodes(Purpose::Test, options.size(500, 40)));
    page.section("Imitating a player");
    page.text(&format!(
        "In an episode an avatar meets {ENCOUNTERS} weapons, health kits and enemies. Two rule-based players are each \
         recorded for {RECORDED_EPISODES} episodes, and their imitators are tested on {} others. The bold one attacks \
         whatever they would survive; the cautious one mostly talks. Players go by exact numbers and act on a whim 3% \
         of the time, while the record has only bands, so no imitator can agree always. Leaving is free and prospects \
         are exact, so the rule to survive cannot fail in this world.",
        held_out.len()
    ));
    let mut imitators = Vec::new();
    let mut networks = Vec::new();
    for (player, name) in Player::ALL.into_iter().zip(Player::NAMES) {
        let record = record(player, &recorded)?;
        let network = record.fit()?;
        page.attach(&format!("{name}-record.csv"), &record.to_csv())?;
        page.attach(&format!("{name}-network.toml"), &network.to_toml())?;
        imitators.push(Imitator::new(&network, Rules::default())?);
        networks.push(network);
    }
    agreement(page, &imitators, &held_out);

    let mut graphs = Vec::new();
    for ((player, name), network) in Player::ALL.into_iter().zip(Player::NAMES).zip(&networks) {
        let own = held_out.iter().map(|episode| Life::of_player(player, episode)).collect();
        let mut lives: Vec<(&str, Option<&str>, Vec<Life>)> = vec![("the player", Some(INK), own)];
        for (strategy, colour, rules) in strategies() {
            let imitator = Imitator::new(network, rules)?;
            lives.push((strategy, colour, held_out.iter().map(|it| Life::of_imitator(&imitator, it)).collect()));
        }
        survival(page, player, &lives);
        let fatal = lives[1].2.iter().position(|life| life.end.health < 0).filter(|_| player == Player::Bold);
        let shown = lives
            .iter()
            .filter_map(|(name, colour, lives)| Some((*name, (*colour)?, lives[fatal.unwrap_or(0)].healths())));
        let which = if fatal.is_some() { " in which reasoning dies, at the cross" } else { "" };
        let caption =
            format!("The {name} player and their imitators: health by encounter, in the first test episode{which}.");
        graphs.push((plots::lives(&shown.collect::<Vec<_>>(), ENCOUNTERS), caption));
    }
    page.figures(graphs);
    Ok(())
}

fn agreement(page: &mut Page, imitators: &[Imitator], held_out: &[Vec<Encounter>]) {
    let (mut rows, mut own, mut crossed) = (Vec::new(), Vec::new(), Vec::new());
    for (player, name) in Player::ALL.into_iter().zip(Player::NAMES) {
        let lives: Vec<Life> = held_out.iter().map(|episode| Life::of_player(player, episode)).collect();
        let with = |imitator: &Imitator, counts: fn(Encounter) -> bool| {
            let fresh = imitator.experience();
            let choice =
                |me: &Avatar, met| imitator.choose(&me.sees(met), &me.prospects(met), &fresh).map_or(0, |it| it.action);
            Sample::shares(&lives, |life| life.agreement(counts, choice))
        };
        let (mine, other) = (&imitators[player as usize], &imitators[1 - player as usize]);
        let [all, at_enemies, others] =
            [with(mine, |_| true), with(mine, |met| met.object == Object::Enemy), with(other, |_| true)];
        let verdict = all.verdict(&others, "their own is closer", "the other is closer");
        rows.push(vec![name.to_owned(), all.to_string(), at_enemies.to_string(), others.to_string(), verdict]);
        page.results["imitation"][name]["agreement"] =
            json!({ "own": all.json(), "at_enemies": at_enemies.json(), "other": others.json_against(&all) });
        own.push(all);
        crossed.push(others);
    }
    page.results["imitation_agreement"] = own[0].mean().min(own[1].mean()).into();
    let both = |it: &[Sample]| format!("{} for the bold player, {} for the cautious", it[0].short(), it[1].short());
    page.headline("Imitator agrees with its player", "no figure", both(&own));
    page.headline("The other player's imitator agrees", "no figure", both(&crossed));
    let headings = ["player", "their own imitator", "at enemies only", "the other's imitator", "test"];
    page.table("Agreement with the player's choices, self-learning off", &headings, &rows);
}

/// `lives` has the player's own, and then those of the [`strategies`].
fn survival(page: &mut Page, player: Player, lives: &[(&str, Option<&str>, Vec<Life>)]) {
    let name = Player::NAMES[player as usize];
    let alive: Vec<Sample> = lives.iter().map(|(.., lives)| Sample::rate(lives, |life| life.end.health >= 0)).collect();
    let (reasoning, self_learning) = (&alive[1], &alive[3]);
    let mut rows = Vec::new();
    for ((strategy, _, lives), alive) in lives.iter().zip(&alive) {
        let experience = Sample::of(lives, |life| life.end.experience.into());
        let style = Sample::shares(lives, |life| life.agreement(|_| true, |me, met| player.choose(me, met)));
        let verdict = if *strategy == "reasoning" { String::new() } else { alive.verdict(reasoning, "more", "fewer") };
        rows.push(vec![strategy.to_string(), alive.to_string(), verdict, experience.to_string(), style.short()]);
        page.results["imitation"][name]["strategies"][strategy] = json!({
            "survival": alive.json_against(reasoning),
            "experience": experience.json(),
            "style": style.json(),
        });
    }
    let headings =
        ["strategy", "survive the episode", "against reasoning", "experience gained", "acts as the player would"];
    page.table(&format!("Living after the {name} player"), &headings, &rows);
    if player == Player::Bold {
        let ours = format!("{} by reasoning, {} by self-learning", reasoning.short(), self_learning.short());
        page.headline("The bold player's imitator survives", "only by self-learning", ours);
    }
}
