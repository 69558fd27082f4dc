//! Whiting's feasibility study: fetch a flag with four models that each know one move.

use fastrand::Rng;
use glam::{IVec2, ivec2};
use passerby_learn::{Ensemble, Member, Scenario, Settings};
use passerby_source::Problem;

use crate::board::{MOVES, Move};
use crate::rater::Scripted;

pub const SIDE: i32 = 16;
pub const MOST_TURNS: usize = 200;
/// The thesis's, less one that never changes, and then the way to whichever flag is the goal now.
const FEATURES: [&str; 9] = ["x", "y", "red_x", "red_y", "blue_x", "blue_y", "holding", "goal_x", "goal_y"];
const THESIS_FEATURES: usize = 7;

#[derive(Clone, Debug)]
pub struct Game {
    pub agent: IVec2,
    /// Where the red flag starts.
    pub red: IVec2,
    pub blue: IVec2,
    pub holding: bool,
    pub turns: usize,
    random: Rng,
}

impl Game {
    /// The agent and the flags are on three different squares.
    pub fn new(mut random: Rng) -> Self {
        loop {
            let [agent, red, blue] = [(); 3].map(|()| ivec2(random.i32(0..SIDE), random.i32(0..SIDE)));
            if agent != red && agent != blue && red != blue {
                return Self { agent, red, blue, holding: false, turns: 0, random };
            }
        }
    }

    fn goal(&self) -> IVec2 {
        if self.holding { self.blue } else { self.red }
    }

    fn describe(&self, features: &mut [f32]) {
        let red = if self.holding { IVec2::ZERO } else { self.red - self.agent };
        let (blue, goal) = (self.blue - self.agent, self.goal() - self.agent);
        let all = [self.agent.x, self.agent.y, red.x, red.y, blue.x, blue.y, self.holding.into(), goal.x, goal.y];
        features.iter_mut().zip(all).for_each(|(feature, value)| *feature = value as f32);
    }
}

/// Either the way to the goal is chosen as the features, or they are selected from the thesis's.
pub fn ensemble(knows_goal: bool, settings: Settings) -> Result<Ensemble<Game, Move>, Problem> {
    let members = MOVES.map(|(name, step)| Member::rule(name, move |_: &Game| Some(Move(step))));
    let (thesis, goal) = FEATURES.split_at(THESIS_FEATURES);
    let chosen = knows_goal.then(|| goal.iter().map(|name| name.to_string()).collect());
    let features = if knows_goal { &FEATURES } else { thesis };
    Ensemble::new(members.into(), features, Game::describe, Settings { features: chosen, ..settings })
}

impl Scenario for Game {
    type State = Self;
    type Action = Move;

    fn state(&self) -> &Self {
        self
    }

    fn now(&self) -> f32 {
        self.turns as f32
    }

    fn chance(&self) -> f64 {
        self.random.clone().f64()
    }

    fn advance(&mut self, action: Option<&Move>) {
        let step = action.map_or(IVec2::ZERO, |step| step.0);
        self.agent = (self.agent + step).clamp(IVec2::ZERO, IVec2::splat(SIDE - 1));
        self.holding |= self.agent == self.red;
        self.turns += 1;
        self.random.f64();
    }

    fn is_over(&self) -> bool {
        self.holding && self.agent == self.blue
    }
}

impl Scripted for Game {
    fn liking(&self, model: usize) -> f32 {
        f32::from((self.goal() - self.agent).dot(MOVES[model].1) > 0)
    }

    fn is_success(&self) -> bool {
        self.is_over()
    }
}
