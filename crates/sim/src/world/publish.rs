//! The end of a tick: people leave and enter, and the rows are sorted for the next one.

use passerby_space::walking::Bodies;
use passerby_space::{Grid, Spot, Vec2};

use super::acquaintances::Acquaintances;
use super::company::Parties;
use super::recognition::Looker;
use super::routing::Routing;
use super::{State, Walker, World};
use crate::Scene;
use crate::random::mix;

const ABSENT: u32 = u32::MAX;

/// Ways into the walkers, and through the place. All of it follows from the state, so none of it is saved.
pub(crate) struct Index {
    pub grid: Grid,
    pub bodies: Bodies,
    pub routing: Routing,
    /// For each member of the scene.
    rows: Vec<u32>,
    /// The rows whose minds must run in this tick, in any order and perhaps repeated.
    pub awake: Vec<u32>,
    pub script: crate::scene::Script,
    pub acquaintances: Acquaintances,
    pub(super) lookers: Vec<Looker>,
    pub parties: Parties,
    /// `None` while no event is live.
    pub census: Option<super::events::Census>,
    pub outsiders: super::host::Nearby,
}

impl Index {
    pub fn new(scene: &Scene, state: &State) -> Self {
        let rows = vec![ABSENT; scene.members().len()];
        Self {
            grid: scene.ground.empty_grid.clone(),
            bodies: Bodies::default(),
            script: Default::default(),
            routing: Routing::new(scene, state),
            rows,
            awake: Vec::new(),
            acquaintances: Acquaintances::new(scene, state.seed),
            lookers: Vec::new(),
            parties: Parties::default(),
            census: None,
            outsiders: Default::default(),
        }
    }

    /// For when a host has added people.
    pub fn make_room(&mut self, people: usize) {
        self.rows.resize(people, ABSENT);
    }

    #[inline]
    pub fn row(&self, person: u32) -> Option<usize> {
        self.rows.get(person as usize).filter(|&&row| row != ABSENT).map(|&row| row as usize)
    }

    #[inline]
    pub fn walker<'s>(&self, state: &'s State, person: u32) -> Option<&'s Walker> {
        self.row(person).map(|row| &state.walkers[row])
    }

    /// The row and the walker of everyone within `radius` of `centre`.
    pub fn within<'s>(&self, state: &'s State, centre: Spot, radius: f32) -> impl Iterator<Item = (usize, &'s Walker)> {
        let candidates = self.grid.rows_near(centre, radius).flatten().map(|row| (row, &state.walkers[row]));
        candidates.filter(move |(_, walker)| walker.motion.at.distance_squared(centre.at) <= radius * radius)
    }
}

impl World {
    pub(super) fn publish(&mut self) {
        self.state.tick += 1;
        self.admit();
        self.entered.clear();
        let hash = self.sort_moved();
        self.state.digest = mix(self.state.digest.rotate_left(1) ^ hash);
        self.settle_in();
    }

    /// Makes the moved walkers the present ones, less those who leave, and returns a hash of them.
    pub(super) fn sort_moved(&mut self) -> u64 {
        let Self { state, index: Index { grid, bodies, rows, awake, lookers, parties, .. }, moved, .. } = self;
        let staying = moved.iter().zip(0..).filter(|(walker, _)| {
            if walker.leaving {
                rows[walker.person as usize] = ABSENT;
            }
            !walker.leaving
        });
        let order = grid.sort(staying.map(|(walker, row)| (walker.spot(), row)));
        state.walkers.clear();
        state.walkers.extend(order.iter().map(|&(_, row)| moved[row as usize]));

        awake.clear();
        lookers.clear();
        let mut hash = 0u64;
        bodies.fill(state.walkers.iter().enumerate().map(|(row, walker)| {
            rows[walker.person as usize] = row as u32;
            if walker.wake <= state.tick {
                awake.push(row as u32);
            }
            if walker.looks_round <= state.tick {
                lookers.push(Looker { row: row as u32, next: 0 });
            }
            if walker.body.bond.is_some() {
                parties.bonded.push(row as u32);
            }
            hash = hash.wrapping_add(fingerprint(walker));
            walker.outward()
        }));
        self.index.gather_parties(&self.state);
        hash
    }
}

#[inline]
fn fingerprint(walker: &Walker) -> u64 {
    // Adding zero makes -0 and +0 the same.
    let bits = |vector: Vec2| u64::from((vector.x + 0.0).to_bits()) << 32 | u64::from((vector.y + 0.0).to_bits());
    let who = u64::from(walker.person) << 32 | u64::from(walker.activity.0 ^ u32::from(walker.surface) << 16);
    mix(mix(who ^ bits(walker.facing).rotate_left(17)) ^ bits(walker.motion.at)) ^ mix(bits(walker.gaze) ^ who)
}
