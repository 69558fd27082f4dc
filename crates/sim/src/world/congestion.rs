//! Where people are held up, as a cost that routes go round.
//!
//! A metre of queue counts for as many metres as could be walked in the time that it takes. Summed across a crowd before
//! a door, that is the wait at the door.

use passerby_action::Tick;
use passerby_space::route::Hindrances;
use passerby_space::{Spot, Vec2};
use serde::{Deserialize, Serialize};

use super::World;
use super::queueing::HELD_UP;
use crate::scene::{Ground, Means, Passage};

/// Metres along a cell's side.
const CELL: f32 = 2.0;
/// Ticks between looks at who is held up, and the share of what was known that each look keeps.
pub(super) const LOOK_EVERY: Tick = 10;
const KEPT: f32 = 0.8;
/// The share of a wait that people reckon with. At all of it, too many turn away before the other way has filled.
const HEEDED: f32 = 0.8;
/// A cell's delay counts from the first number of people held up in it, and in full from the second.
const QUEUE: (f32, f32) = (2.0, 5.0);
/// The most extra metres that a metre counts for, the least worth a new route, and the fewest people worth remembering.
const MOST_DELAY: f32 = 60.0;
const LEAST_DELAY: f32 = 0.3;
const FORGOTTEN: f32 = 0.1;
/// Routes are renewed at least this many ticks apart, and at most that. Between them, the wait is such that a tick
/// marches this many triangles for each person.
const RENEWAL: (Tick, Tick) = (20, 300);
const TRIANGLES_A_STEP: f64 = 0.5;
/// Making them is spread over this share of that wait, so that no tick is slow; but a tick may march this many triangles.
const SPREAD: f64 = 0.25;
const TRIANGLES_A_TICK: usize = 4000;

/// Those held up within these metres of a lift wait for it, and the wait counts for at most the second.
const LIFT_QUEUE: (f32, f32) = (7.0, 1000.0);

/// A surface, a column and a row.
type Cell = (u16, i16, i16);

/// Sums over those who are held up in a cell.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct HeldUp {
    cell: Cell,
    people: f32,
    speed: f32,
    wanted_speed: f32,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Congestion {
    /// A fading mean, in order of cell.
    sensed: Vec<HeldUp>,
    /// What the present routes were made with.
    #[serde(flatten)]
    pub(super) heeded: Delays,
    /// What the next ones are being made with, and when they take over.
    #[serde(default)]
    pub(super) coming: Option<(Delays, Tick)>,
    renew_at: Tick,
}

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Delays {
    /// In order of cell.
    delays: Vec<(Cell, f32)>,
    /// By link.
    lift_waits: Vec<(u32, f32)>,
}

impl HeldUp {
    pub fn one(Spot { surface, at }: Spot, speed: f32, wanted_speed: f32) -> Self {
        let cell = (at / CELL).floor();
        Self { cell: (surface, cell.x as i16, cell.y as i16), people: 1.0, speed, wanted_speed }
    }

    fn scaled(self, share: f32) -> Self {
        Self { people: self.people * share, speed: self.speed * share, wanted_speed: self.wanted_speed * share, ..self }
    }

    fn delay(&self) -> f32 {
        let weight = ((self.people - QUEUE.0) / (QUEUE.1 - QUEUE.0)).clamp(0.0, 1.0);
        HEEDED * weight * (self.wanted_speed / self.speed.max(1e-6) - 1.0 / HELD_UP).clamp(0.0, MOST_DELAY)
    }
}

impl Congestion {
    /// A lift's queue hardly moves, so its speed tells little. Its wait is a round trip for each cabinful but the first.
    fn weigh_lift_queues(&self, ground: &Ground) -> Vec<(u32, f32)> {
        let wait = |(passage, number): (&Passage, u32)| {
            let (Means::Lift(lift), true) = (&ground.joins[passage.join].means, passage.boarding) else { return None };
            let link = ground.site.link(number);
            let is_near = |&&HeldUp { cell: (surface, x, y), .. }: &&HeldUp| {
                surface == link.from
                    && ((Vec2::new(x.into(), y.into()) + 0.5) * CELL).distance(link.entry.middle()) < LIFT_QUEUE.0
            };
            let trips = (self.sensed.iter().filter(is_near).map(|sums| sums.people).sum::<f32>()
                / lift.capacity as f32)
                .floor();
            (trips > 0.0).then_some((number, (HEEDED * trips * lift.round_trip).min(LIFT_QUEUE.1)))
        };
        ground.passages.iter().zip(0..).filter_map(wait).collect()
    }

    /// Takes in one look, which must list people in the same order on every run.
    pub(super) fn sense(&mut self, look: impl Iterator<Item = HeldUp>) {
        self.sensed.iter_mut().for_each(|sums| *sums = sums.scaled(KEPT));
        self.sensed.extend(look.map(|one| one.scaled(1.0 - KEPT)));
        self.sensed.sort_by_key(|sums| sums.cell);
        self.sensed.dedup_by(|next, sums| {
            if next.cell == sums.cell {
                (sums.people, sums.speed) = (sums.people + next.people, sums.speed + next.speed);
                sums.wanted_speed += next.wanted_speed;
            }
            next.cell == sums.cell
        });
        self.sensed.retain(|sums| sums.people >= FORGOTTEN);
    }
}

impl Delays {
    pub fn are_any(&self) -> bool {
        !self.delays.is_empty() || !self.lift_waits.is_empty()
    }

    /// Adds the delays to each surface's hindrances, blended between the middles of cells.
    pub fn hinder(&self, ground: &Ground, hindrances: &mut Vec<Hindrances>) {
        let corners =
            |(surface, x, y): Cell| [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(right, up)| (surface, x + right, y + up));
        let mut squares: Vec<Cell> =
            self.delays.iter().flat_map(|&((surface, x, y), _)| corners((surface, x - 1, y - 1))).collect();
        squares.sort_unstable();
        squares.dedup();
        let delay = |cell: Cell| {
            self.delays.binary_search_by_key(&cell, |delay| delay.0).map_or(0.0, |found| self.delays[found].1)
        };
        hindrances.resize_with(ground.site.surfaces().len(), Hindrances::default);
        for &wait in &self.lift_waits {
            hindrances[usize::from(ground.site.link(wait.0).from)].waits.push(wait);
        }
        for square @ (surface, x, y) in squares {
            let (low, [a, b, c, d]) = ((Vec2::new(x.into(), y.into()) + 0.5) * CELL, corners(square).map(delay));
            hindrances[usize::from(surface)].delay(&ground.surface(surface).mesh, low, low + CELL, |point| {
                let share = (point - low) / CELL;
                (a + (b - a) * share.x) * (1.0 - share.y) + (c + (d - c) * share.x) * share.y
            });
        }
    }
}

impl World {
    /// If it is time and the delays have changed, sets a tick from which routes go by the new ones.
    pub(super) fn weigh_congestion(&mut self) {
        let (congestion, now) = (&self.state.congestion, self.state.tick);
        if now < congestion.renew_at {
            return;
        }
        let delays: Vec<_> = congestion
            .sensed
            .iter()
            .map(|sums| (sums.cell, sums.delay()))
            .filter(|delay| delay.1 >= LEAST_DELAY)
            .collect();
        let delays = Delays { delays, lift_waits: congestion.weigh_lift_queues(&self.scene.ground) };
        let changed = delays != congestion.heeded;
        let work = if changed { self.scene.ground.triangles * self.places_in_demand().len() } else { 0 };
        let wait = work as f64 / (TRIANGLES_A_STEP * self.state.walkers.len().max(1) as f64);
        let wait = (wait as Tick).clamp(RENEWAL.0, RENEWAL.1);
        let spread =
            if delays.are_any() { (work / TRIANGLES_A_TICK).min((f64::from(wait) * SPREAD) as usize) } else { 0 };
        self.state.congestion.coming = changed.then_some((delays, now + spread as Tick));
        self.state.congestion.renew_at = now + wait;
    }
}
