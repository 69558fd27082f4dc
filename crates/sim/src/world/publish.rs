//! The end of a tick: people leave and enter, and the rows are sorted for the next one.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use fearless_simd::dispatch;
use passerby_action::Tick;
use passerby_space::walking::{Bodies, Neighbour};
use passerby_space::{Grid, Spot, Vec2, prefetch};

use super::acquaintances::Acquaintances;
use super::company::Parties;
use super::recognition::Looker;
use super::routing::Routing;
use super::{State, Walker, World};
use crate::Scene;
use crate::random::mix;

const ABSENT: u32 = u32::MAX;
/// In place of the surface of someone who is known to have left.
const GONE: u32 = u32::MAX - 1;
/// Fewer rows than this are not worth a thread.
const GRAIN: usize = 1024;
/// How many rows ahead memory is asked for.
const AHEAD: usize = 16;

/// A person's row, surface, x and y. They are atomic only so that threads can each write those of their own rows.
#[repr(align(16))]
struct Whereabouts([AtomicU32; 4]);

impl Whereabouts {
    fn absent() -> Self {
        Self([ABSENT; 4].map(AtomicU32::new))
    }

    fn clear(&self, has_left: bool) {
        self.0[0].store(ABSENT, Relaxed);
        self.0[1].store(if has_left { GONE } else { ABSENT }, Relaxed);
    }

    #[inline]
    fn set(&self, row: u32, Spot { surface, at }: Spot) {
        let values = [row, surface.into(), at.x.to_bits(), at.y.to_bits()];
        self.0.iter().zip(values).for_each(|(field, value)| field.store(value, Relaxed));
    }
}

/// What one thread has found in its rows. Each has cache lines of its own.
#[derive(Default)]
#[repr(align(128))]
struct Listed {
    awake: Vec<u32>,
    lookers: Vec<Looker>,
    bonded: Vec<u32>,
    hash: u64,
}

/// Ways into the walkers, and through the place. All of it follows from the state, so none of it is saved.
pub(crate) struct Index {
    pub grid: Grid,
    pub bodies: Bodies,
    pub routing: Routing,
    /// For each member of the scene.
    whereabouts: Vec<Whereabouts>,
    /// The rows whose minds must run in this tick, in any order and perhaps repeated.
    pub awake: Vec<u32>,
    pub script: crate::scene::Script,
    pub acquaintances: Acquaintances,
    pub(super) lookers: Vec<Looker>,
    pub parties: Parties,
    /// `None` while no event is live.
    pub census: Option<super::events::Census>,
    pub outsiders: super::host::Nearby,
    keys: Vec<u32>,
    listed: Vec<Listed>,
}

impl Index {
    pub fn new(scene: &Scene, state: &State) -> Self {
        Self {
            grid: scene.ground.empty_grid.clone(),
            bodies: Bodies::default(),
            script: Default::default(),
            routing: Routing::new(scene, state),
            whereabouts: scene.members().iter().map(|_| Whereabouts::absent()).collect(),
            awake: Vec::new(),
            acquaintances: Acquaintances::new(scene, state.seed),
            lookers: Vec::new(),
            parties: Parties::default(),
            census: None,
            outsiders: Default::default(),
            keys: Vec::new(),
            listed: Vec::new(),
        }
    }

    /// For when a host has added people.
    pub fn make_room(&mut self, people: usize) {
        self.whereabouts.resize_with(people, Whereabouts::absent);
    }

    #[inline]
    pub fn row(&self, person: u32) -> Option<usize> {
        let row = self.whereabouts.get(person as usize)?.0[0].load(Relaxed);
        (row != ABSENT).then_some(row as usize)
    }

    /// Where someone is. This is quicker than reading their walker.
    #[inline]
    pub fn spot(&self, person: u32) -> Option<Spot> {
        let [row, surface, x, y] = self.whereabouts.get(person as usize)?.0.each_ref().map(|field| field.load(Relaxed));
        (row != ABSENT).then_some(Spot { surface: surface as u16, at: Vec2::new(f32::from_bits(x), f32::from_bits(y)) })
    }

    /// Without a branch: the square of the distance to someone, or `f32::MAX` unless they are on the same surface; and
    /// whether they might yet come on to it.
    #[inline(always)]
    pub(super) fn range(&self, from: Spot, person: u32) -> (f32, bool) {
        let [_, surface, x, y] = self.whereabouts[person as usize].0.each_ref().map(|field| field.load(Relaxed));
        let squared = Vec2::new(f32::from_bits(x), f32::from_bits(y)).distance_squared(from.at);
        let is_here = surface == u32::from(from.surface);
        let bits = std::hint::select_unpredictable(is_here, squared.to_bits(), f32::MAX.to_bits());
        (f32::from_bits(bits), !is_here & (surface != GONE))
    }

    /// A hint that someone will soon be looked up.
    #[inline]
    pub fn prefetch(&self, person: u32) {
        self.whereabouts.get(person as usize).into_iter().for_each(prefetch);
    }

    #[inline]
    pub fn walker<'s>(&self, state: &'s State, person: u32) -> Option<&'s Walker> {
        self.row(person).map(|row| &state.walkers[row])
    }

    #[inline]
    pub fn neighbour<'s>(&self, state: &'s State, near: &Neighbour) -> Option<&'s Walker> {
        near.row.map_or_else(|| self.walker(state, near.id), |row| Some(&state.walkers[row as usize]))
    }

    /// The row and the walker of everyone within `radius` of `centre`.
    pub fn within<'s>(&self, state: &'s State, centre: Spot, radius: f32) -> impl Iterator<Item = (usize, &'s Walker)> {
        let near =
            self.grid.rows_near(centre, radius).flat_map(move |rows| self.bodies.within(rows, centre.at, radius));
        near.map(|row| (row, &state.walkers[row]))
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
        let Self { state, index, moved, workers, simd, .. } = self;
        let Index { grid, bodies, whereabouts, awake, lookers, parties, keys, listed, .. } = index;
        keys.resize(moved.len(), 0);
        let size = workers.part_size(moved.len(), GRAIN);
        workers.each(moved.chunks(size).zip(keys.chunks_mut(size)), |_, (walkers, keys)| {
            for (offset, (walker, key)) in walkers.iter().zip(keys).enumerate() {
                if let Some(later) = walkers.get(offset + 2 * AHEAD) {
                    prefetch(&later.motion.at.x);
                    prefetch(&later.leaving);
                }
                *key = if walker.leaving { ABSENT } else { grid.key(walker.spot()) };
                if walker.leaving {
                    whereabouts[walker.person as usize].clear(state.people[walker.person as usize].left.is_some());
                }
            }
        });
        let order = grid.sort(keys.iter().copied().zip(0..).filter(|&(key, _)| key != ABSENT));
        state.walkers.truncate(order.len());
        state.walkers.extend_from_slice(&moved[state.walkers.len()..order.len()]);

        listed.resize_with(workers.parts(), Listed::default);
        let (size, now) = (workers.part_size(order.len(), GRAIN), state.tick);
        let parts = state.walkers.chunks_mut(size).zip(order.chunks(size)).zip(bodies.renew(order.len(), size));
        workers.each(parts.zip(listed.iter_mut()), |part, (((walkers, order), mut bodies), listed)| {
            // Wider registers copy a row in a few moves.
            dispatch!(*simd, _ => for (offset, (walker, &(_, from))) in walkers.iter_mut().zip(order).enumerate() {
                if let Some(&(_, later)) = order.get(offset + AHEAD) {
                    prefetch(&moved[later as usize]);
                    prefetch(&whereabouts[moved[order[offset + AHEAD / 2].1 as usize].person as usize]);
                }
                let (row, source) = ((part * size + offset) as u32, &moved[from as usize]);
                *walker = *source;
                bodies.set(offset, source.outward());
                whereabouts[source.person as usize].set(row, source.spot());
                listed.add(row, source, now);
            });
        });

        awake.clear();
        lookers.clear();
        let mut hash = 0u64;
        for listed in listed {
            awake.append(&mut listed.awake);
            lookers.append(&mut listed.lookers);
            parties.bonded.append(&mut listed.bonded);
            hash = hash.wrapping_add(std::mem::take(&mut listed.hash));
        }
        self.index.gather_parties(&self.state);
        hash
    }
}

impl Listed {
    #[inline(always)]
    fn add(&mut self, row: u32, walker: &Walker, now: Tick) {
        if walker.wake <= now {
            self.awake.push(row);
        }
        if walker.looks_round <= now {
            self.lookers.push(Looker { row, person: walker.person, next: 0 });
        }
        if walker.body.bond.is_some() {
            self.bonded.push(row);
        }
        self.hash = self.hash.wrapping_add(fingerprint(walker));
    }
}

#[inline(always)]
fn fingerprint(walker: &Walker) -> u64 {
    // Adding zero makes -0 and +0 the same.
    let bits = |vector: Vec2| u64::from((vector.x + 0.0).to_bits()) << 32 | u64::from((vector.y + 0.0).to_bits());
    let who = u64::from(walker.person) << 32 | u64::from(walker.activity.0 ^ u32::from(walker.surface) << 16);
    mix(mix(who ^ bits(walker.facing).rotate_left(17)) ^ bits(walker.motion.at)) ^ mix(bits(walker.gaze) ^ who)
}
