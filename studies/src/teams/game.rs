//! Capture the flag, two a side. The thesis gives the board; the rules of tagging are reconstructed.

use fastrand::Rng;
use glam::{IVec2, ivec2};

pub const SIDE: i32 = 32;
pub const MOST_TURNS: usize = 500;
const OBSTACLES: f32 = 0.1;

/// Team 0 is blue, has the left half and agents 0 and 1. Team 1 is red.
#[derive(Clone, Debug)]
pub struct Game {
    /// A bit for each square, by row.
    blocked: [u32; SIDE as usize],
    pub bases: [IVec2; 2],
    starts: [IVec2; 4],
    pub agents: [IVec2; 4],
    /// Who has each team's flag.
    pub carriers: [Option<usize>; 2],
    /// Which teams have brought the other's flag home. Both at once is a draw.
    pub captured: [bool; 2],
    pub turns: usize,
    seed: u64,
}

pub fn team(agent: usize) -> usize {
    agent / 2
}

pub fn enemies(agent: usize) -> [usize; 2] {
    if team(agent) == 0 { [2, 3] } else { [0, 1] }
}

impl Game {
    pub fn new(mut random: Rng) -> Self {
        let mut place = |team: usize| ivec2(random.i32(0..SIDE / 2) + team as i32 * SIDE / 2, random.i32(0..SIDE));
        let (bases, starts) = ([0, 1].map(&mut place), [0, 1, 2, 3].map(team).map(&mut place));
        let is_kept_clear = |at: IVec2| bases.iter().chain(&starts).any(|&it| (it - at).abs().max_element() <= 1);
        let blocked = std::array::from_fn(|y| {
            let columns = (0..SIDE).filter(|&x| random.f32() < OBSTACLES && !is_kept_clear(ivec2(x, y as i32)));
            columns.map(|x| 1 << x).sum()
        });
        Self {
            blocked,
            bases,
            starts,
            agents: starts,
            carriers: [None; 2],
            captured: [false; 2],
            turns: 0,
            seed: random.u64(..),
        }
    }

    pub fn is_free(&self, at: IVec2) -> bool {
        at.min_element() >= 0 && at.max_element() < SIDE && self.blocked[at.y as usize] >> at.x & 1 == 0
    }

    /// Whether a square is in the half of this agent's team.
    pub fn is_home(&self, agent: usize, at: IVec2) -> bool {
        usize::from(at.x >= SIDE / 2) == team(agent)
    }

    pub fn flag(&self, team: usize) -> IVec2 {
        self.carriers[team].map_or(self.bases[team], |carrier| self.agents[carrier])
    }

    pub fn nearest_enemy(&self, agent: usize, to: IVec2) -> IVec2 {
        let [first, second] = enemies(agent).map(|enemy| self.agents[enemy]);
        if first.distance_squared(to) <= second.distance_squared(to) { first } else { second }
    }

    /// The same however often a model is asked in one turn.
    pub fn random(&self, agent: usize) -> Rng {
        Rng::with_seed(self.seed.wrapping_add((self.turns * 4 + agent) as u64)).fork()
    }

    pub fn is_over(&self) -> bool {
        self.captured.contains(&true) || self.turns == MOST_TURNS
    }

    /// All move at once. Whoever then stands beside an enemy in that enemy's half starts again, and loses the flag.
    pub fn play(&mut self, steps: [IVec2; 4]) {
        let moved: [IVec2; 4] = std::array::from_fn(|agent| self.agents[agent] + steps[agent]);
        for (agent, &at) in moved.iter().enumerate() {
            let (own, other) = (team(agent), 1 - team(agent));
            self.agents[agent] = at;
            if !self.is_home(agent, at) && enemies(agent).iter().any(|&enemy| moved[enemy].manhattan_distance(at) <= 1)
            {
                self.agents[agent] = self.starts[agent];
                self.carriers[other].take_if(|carrier| *carrier == agent);
            } else if at == self.bases[other] {
                self.carriers[other].get_or_insert(agent);
            }
            self.captured[own] |= self.carriers[other] == Some(agent) && at == self.bases[own];
        }
        self.turns += 1;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_carrier_is_tagged_only_in_the_enemys_half() {
        let mut game = Game::new(Rng::with_seed(1));
        (game.agents, game.carriers) = ([ivec2(17, 5), ivec2(0, 0), ivec2(19, 5), ivec2(31, 31)], [None, Some(0)]);
        let mut safe = game.clone();
        game.play([IVec2::X, IVec2::ZERO, IVec2::ZERO, IVec2::ZERO]);
        assert_eq!((game.agents[0], game.agents[2], game.carriers[1]), (game.starts[0], ivec2(19, 5), None));

        (safe.agents[0], safe.agents[2]) = (safe.bases[0] + IVec2::X, safe.bases[0] + IVec2::Y);
        safe.play([IVec2::NEG_X, IVec2::ZERO, IVec2::ZERO, IVec2::ZERO]);
        assert_eq!((safe.captured, safe.agents[2]), ([true, false], safe.starts[2]));
    }
}
