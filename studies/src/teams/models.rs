//! The three ways to play, and the game as the blue agent with an ensemble sees it.

use glam::{IVec2, Vec2};
use passerby_learn::{Ensemble, Member, Scenario, Settings};
use passerby_source::Problem;
use pathfinding::prelude::astar;

use super::game::{Game, enemies, team};
use crate::board::Move;
use crate::rater::Scripted;

type Way = fn(&Game, usize) -> IVec2;

pub const MODELS: [(&str, Way); 3] =
    [("A*", shortest_path), ("potential field", potential_field), ("arc defence", arc_defence)];
/// The thesis's, and two on the enemy, without which no rating could depend on where they are.
const FEATURES: [&str; 12] =
    ["x", "y", "red_x", "red_y", "blue_x", "blue_y", "red_held", "blue_held", "to_blue", "to_red", "to_enemy", "lead"];
/// In squares.
const ARC_RADIUS: f32 = 3.0;
const THREAT: f32 = 5.0;

/// Mirrored for red, so that ties favour neither team.
fn free_steps(game: &Game, agent: usize, from: IVec2) -> impl Iterator<Item = IVec2> {
    let forward = if team(agent) == 0 { IVec2::X } else { IVec2::NEG_X };
    [forward, IVec2::Y, IVec2::NEG_Y, -forward].into_iter().filter(move |&step| game.is_free(from + step))
}

fn goal(game: &Game, agent: usize) -> IVec2 {
    let (own, other) = (team(agent), 1 - team(agent));
    game.bases[if game.carriers[other] == Some(agent) { own } else { other }]
}

fn distance(from: IVec2, to: IVec2) -> f32 {
    (to - from).as_vec2().length()
}

fn shortest_path(game: &Game, agent: usize) -> IVec2 {
    let (from, goal) = (game.agents[agent], goal(game, agent));
    let next = |&at: &IVec2| free_steps(game, agent, at).map(move |step| (at + step, 1));
    let path = astar(&from, next, |at| at.manhattan_distance(goal), |&at| at == goal);
    path.and_then(|(path, _)| Some(*path.get(1)? - from)).unwrap_or_default()
}

/// A step down a potential. It is shaken, to get out of shallow hollows.
fn descend(game: &Game, agent: usize, potential: impl Fn(IVec2) -> f32) -> IVec2 {
    let (from, mut random) = (game.agents[agent], game.random(agent));
    let heights = free_steps(game, agent, from).map(|step| (step, potential(from + step) + 1.5 * random.f32()));
    heights.min_by(|a, b| a.1.total_cmp(&b.1)).map_or(IVec2::ZERO, |(step, _)| step)
}

fn potential_field(game: &Game, agent: usize) -> IVec2 {
    let goal = goal(game, agent);
    descend(game, agent, |at| {
        let walls = if at == goal { 0 } else { 4 - free_steps(game, agent, at).count() };
        let push = |enemy: usize| (1.0 / distance(at, game.agents[enemy]).max(0.5) - 1.0 / THREAT).max(0.0);
        let threat = if game.is_home(agent, at) { 0.0 } else { enemies(agent).map(push).iter().sum() };
        distance(at, goal) + 0.2 * walls as f32 + 12.0 * threat
    })
}

/// Stands between the flag and the enemy nearest to it, which is on the carrier once it is taken.
fn arc_defence(game: &Game, agent: usize) -> IVec2 {
    let flag = game.flag(team(agent));
    let post: Vec2 = flag.as_vec2() + (game.nearest_enemy(agent, flag) - flag).as_vec2().clamp_length_max(ARC_RADIUS);
    descend(game, agent, |at| 2.0 * at.as_vec2().distance(post))
}

/// Agent 0 is driven from outside. The other three all play by one model.
#[derive(Clone, Debug)]
pub struct Match {
    pub game: Game,
    pub others: usize,
}

/// How much nearer agent 0 is to the red base than any enemy is to the blue.
fn lead(game: &Game) -> f32 {
    distance(game.bases[0], game.nearest_enemy(0, game.bases[0])) - distance(game.agents[0], game.bases[1])
}

fn describe(game: &Game, features: &mut [f32]) {
    let at = game.agents[0];
    let [blue, red] = [0, 1].map(|team| (game.flag(team) - at).as_vec2());
    let held = [1, 0].map(|team| f32::from(game.carriers[team].is_some()));
    let enemy = [distance(at, game.nearest_enemy(0, at)), lead(game)];
    let pairs = [at.as_vec2().into(), red.into(), blue.into(), held, [blue.length(), red.length()], enemy];
    features.copy_from_slice(pairs.as_flattened());
}

pub fn ensemble(settings: Settings) -> Result<Ensemble<Game, Move>, Problem> {
    let members = MODELS.map(|(name, way)| Member::rule(name, move |game: &Game| Some(Move(way(game, 0)))));
    Ensemble::new(members.into(), &FEATURES, describe, settings)
}

impl Scenario for Match {
    type State = Game;
    type Action = Move;

    fn state(&self) -> &Game {
        &self.game
    }

    fn now(&self) -> f32 {
        self.game.turns as f32
    }

    fn advance(&mut self, action: Option<&Move>) {
        let [second, third, fourth] = [1, 2, 3].map(|agent| MODELS[self.others].1(&self.game, agent));
        self.game.play([action.map_or(IVec2::ZERO, |step| step.0), second, third, fourth]);
    }

    fn is_over(&self) -> bool {
        self.game.is_over()
    }
}

impl Scripted for Match {
    /// Defend at home when behind in the race, dodge an enemy in their half, and else take the shortest way.
    fn liking(&self, model: usize) -> f32 {
        let (game, at) = (&self.game, self.game.agents[0]);
        let is_home = game.is_home(0, at);
        let is_behind = game.carriers[0].is_some() || lead(game) < 0.0;
        let wanted = if is_home && is_behind && game.carriers[1] != Some(0) {
            2
        } else {
            usize::from(!is_home && distance(at, game.nearest_enemy(0, at)) < THREAT)
        };
        f32::from(model == wanted)
    }
}
