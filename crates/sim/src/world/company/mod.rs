//! Keeping company: walking together, standing in a circle, and being given room.
//!
//! Minds only say whom they are with. Each tick those bonds are gathered into parties, and each party steers its
//! members. Everyone still follows their own route, so a party gets through doors and up stairs as anyone does.

mod berth;
mod circle;
mod formation;
mod stragglers;

use std::ops::Range;

use passerby_space::Vec2;
use passerby_space::walking::{Intent, Squad};
use serde::{Deserialize, Serialize};

use super::{Body, Course, Index, State, Walker, World};
use crate::Scene;

/// The longest chain of people, each with the next, that is one party.
const LONGEST_CHAIN: usize = 8;
/// Metres from its first member within which someone is part of a party's shape.
const TOGETHER: f32 = 4.0;
/// Companions count as this many times farther off than they are, so they walk closer than strangers do.
const FAMILIARITY: f32 = 1.9;
/// Fewer parties than this are not worth a thread.
const GRAIN: usize = 64;

/// Whom someone is with.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Bond {
    /// Going where they go.
    Accompanies(u32),
    /// Keeping beside them uninvited, at up to so many metres a second.
    Pursues(u32, f32),
    /// Standing in a circle with them, and with whoever they stand with.
    Converses(u32),
}

#[derive(Clone, Debug)]
struct Party {
    /// Among the rows of all parties. A walking party's leader is first.
    members: Range<usize>,
    /// That of its last member.
    bond: Bond,
    /// Of those who are together.
    centre: Vec2,
    velocity: Vec2,
    radius: f32,
}

/// How company changes one person's step.
#[derive(Clone, Copy, Debug)]
struct Keeping {
    party: Option<u32>,
    /// The factor on speed.
    pace: f32,
    /// The tangent of the angle to the left of their route, for their place in a party and for going round another.
    lean: f32,
    berth: f32,
}

impl Keeping {
    const ALONE: Self = Self { party: None, pace: 1.0, lean: 0.0, berth: 0.0 };
}

/// What a party wants of a row.
#[derive(Clone, Copy, Debug)]
pub(super) enum Order {
    Course(Course),
    Step { pace: f32, lean: f32 },
    Berth(f32),
    Goal(u32),
    Wake,
}

pub(super) type Orders = Vec<(usize, Order)>;

/// It follows from the walkers, so it is not saved.
#[derive(Default)]
pub(crate) struct Parties {
    /// The rows that have a bond.
    pub bonded: Vec<u32>,
    all: Vec<Party>,
    /// The row and the person of each member of each.
    rows: Vec<usize>,
    people: Vec<u32>,
    /// By row; empty if there is no party.
    keeping: Vec<Keeping>,
    sorting: Vec<(u32, bool, bool, u32, usize)>,
    /// The metres by which each of one group is behind its leader, and who they are.
    strung_out: Vec<(f32, u32)>,
}

/// All that a party's steering reads.
#[derive(Clone, Copy)]
struct Setting<'a> {
    scene: &'a Scene,
    state: &'a State,
    index: &'a Index,
    party: &'a Party,
    rows: &'a [usize],
}

impl Index {
    /// The end of the chain of bonds from a walker. In a loop, that is its lowest number.
    pub fn head_of(&self, state: &State, walker: &Walker) -> u32 {
        let next = |person: u32| match (walker.body.bond?, self.walker(state, person)?.body.bond?) {
            (Bond::Accompanies(_), Bond::Accompanies(next)) | (Bond::Converses(_), Bond::Converses(next)) => {
                self.row(next).map(|_| next)
            }
            _ => None,
        };
        let mut chain = [walker.person; LONGEST_CHAIN];
        for at in 1..LONGEST_CHAIN {
            let Some(person) = next(chain[at - 1]) else { return chain[at - 1] };
            if let Some(first) = chain[..at].iter().position(|&earlier| earlier == person) {
                return chain[first..at].iter().copied().min().unwrap_or(person);
            }
            chain[at] = person;
        }
        chain[LONGEST_CHAIN - 1]
    }

    pub(super) fn gather_parties(&mut self, state: &State) {
        let mut parties = std::mem::take(&mut self.parties);
        let Parties { bonded, all, rows, people, keeping, sorting, .. } = &mut parties;
        all.clear();
        rows.clear();
        people.clear();
        keeping.clear();
        sorting.clear();
        for row in bonded.drain(..) {
            let walker = &state.walkers[row as usize];
            let (head, converses) = (self.head_of(state, walker), matches!(walker.body.bond, Some(Bond::Converses(_))));
            sorting.push((head, converses, walker.person != head, walker.person, row as usize));
            if matches!(walker.body.bond, Some(Bond::Accompanies(_))) {
                sorting.extend(self.row(head).map(|row| (head, false, false, head, row)));
            }
        }
        sorting.sort_unstable();
        sorting.dedup();
        keeping.resize(if sorting.is_empty() { 0 } else { state.walkers.len() }, Keeping::ALONE);
        for members in sorting.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
            let (first, walkers) =
                (&state.walkers[members[0].4], members.iter().map(|member| &state.walkers[member.4]));
            let Some(bond) = walkers.clone().next_back().and_then(|last| last.body.bond) else { continue };
            let together = walkers.filter(|walker| is_together(first, walker));
            let count = together.clone().count() as f32;
            let centre = together.clone().map(|walker| walker.motion.at).sum::<Vec2>() / count;
            let velocity = together.clone().map(|walker| walker.motion.velocity).sum::<Vec2>() / count;
            let radius = together.map(|walker| walker.motion.at.distance(centre)).fold(0.0, f32::max);
            members.iter().for_each(|member| keeping[member.4].party = Some(all.len() as u32));
            all.push(Party { members: rows.len()..rows.len() + members.len(), bond, centre, velocity, radius });
            rows.extend(members.iter().map(|member| member.4));
            people.extend(members.iter().map(|member| member.3));
        }
        self.parties = parties;
    }
}

fn is_together(first: &Walker, other: &Walker) -> bool {
    first.surface == other.surface && first.motion.at.distance_squared(other.motion.at) < TOGETHER * TOGETHER
}

impl Parties {
    fn of(&self, row: usize) -> Option<&Party> {
        Some(&self.all[self.keeping.get(row)?.party? as usize])
    }

    /// Everyone in a row's party, itself included; nobody if it is in none.
    pub fn with(&self, row: usize) -> &[u32] {
        self.of(row).map_or(&[], |party| &self.people[party.members.clone()])
    }

    /// Changes a step for company's sake, and returns the factor on its speed.
    #[inline(always)]
    pub(super) fn adjust(
        &self,
        row: usize,
        intent: &mut Intent,
        squad: &mut Squad,
        member: usize,
        may_lean: bool,
    ) -> f32 {
        let Some(&Keeping { party, pace, lean, berth }) = self.keeping.get(row) else { return 1.0 };
        if party.is_some() {
            squad.keep_company(member, self.with(row), FAMILIARITY);
        }
        if may_lean && lean + berth != 0.0 {
            intent.direction = (intent.direction + intent.direction.perp() * (lean + berth)).normalize_or_zero();
        }
        intent.speed *= pace;
        pace
    }
}

impl World {
    pub(super) fn keep_company(&mut self) {
        self.look_for_stragglers();
        let (scene, state, index) = (&*self.scene, &self.state, &self.index);
        self.workers.share(&mut vec![(); index.parties.all.len()], GRAIN, &mut self.orders, |first, some, orders| {
            for party in &index.parties.all[first..][..some.len()] {
                let setting = Setting { scene, state, index, party, rows: &index.parties.rows[party.members.clone()] };
                match party.bond {
                    Bond::Accompanies(_) => formation::walk_together(setting, orders),
                    Bond::Pursues(..) => {}
                    Bond::Converses(_) => circle::stand_together(setting, orders),
                }
                setting.rows.iter().for_each(|&row| formation::pursue(setting, row, orders));
            }
        });
        for (row, order) in self.orders.iter_mut().flat_map(|orders| orders.drain(..)) {
            let (walker, keeping) = (&mut self.state.walkers[row], &mut self.index.parties.keeping[row]);
            match order {
                Order::Course(course) => walker.obey(Body { course, ..walker.body }, self.state.tick),
                Order::Step { pace, lean } => (keeping.pace, keeping.lean) = (pace, lean),
                Order::Berth(lean) if lean.abs() > keeping.berth.abs() => keeping.berth = lean,
                Order::Berth(_) => {}
                Order::Goal(place) => self.state.people[walker.person as usize].goal = Some(place),
                Order::Wake => walker.wake = self.state.tick + 1,
            }
        }
    }

    /// Those whom a person is walking or talking with.
    pub fn companions(&self, person: u32) -> impl Iterator<Item = u32> {
        let party = self.index.row(person).map_or(&[][..], |row| self.index.parties.with(row));
        party.iter().copied().filter(move |&other| other != person)
    }
}
