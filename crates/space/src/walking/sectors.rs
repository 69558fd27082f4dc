//! The 180° view in seven sectors, and how occupied each is (Yu's algorithm 2).
//!
//! The increments are the thesis's. Its distances are not given, and are reconstructed.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x8};
use glam::Vec2;

use super::squad::Octet;
use super::{Bodies, Setting, Squad, VIEW_RANGE};
use crate::Grid;
use crate::lanes::{Numbers, OCTET};

/// Sectors are numbered from the left.
pub const SECTORS: usize = 7;
pub const CENTRE_SECTOR: usize = 3;

/// The cosines of the borders between sectors, from the centre outward.
const BORDERS: [f32; 3] = [0.974_927_9, 0.781_831_5, 0.433_883_74];
/// The cosine and sine of each sector's middle.
const MIDDLES: [[f32; 2]; SECTORS] = [
    [0.222_520_93, 0.974_927_9],
    [0.623_489_8, 0.781_831_5],
    [0.900_968_85, 0.433_883_74],
    [1.0, 0.0],
    [0.900_968_85, -0.433_883_74],
    [0.623_489_8, -0.781_831_5],
    [0.222_520_93, -0.974_927_9],
];

const EXTREMELY_CLOSE: f32 = 0.5;
const QUITE_FAR: f32 = 2.0;
const BLOCKED: f32 = 10.0;
/// The thesis adds 0.02 a degree of difference in direction; this is that, for 1 minus the cosine of the difference.
const PER_OPPOSITION: f32 = 1.8;

/// How occupied the view is.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Sectors {
    /// The dynamic and static occupancy of each sector: 0 is free, and 10 or more is blocked.
    pub occupancy: [f32; SECTORS],
    /// The people in view on the left and on the right.
    pub people: [u32; 2],
    /// The direction and distance of the nearest wall on the left and on the right.
    pub walls: [(Vec2, f32); 2],
}

/// The sector that holds the unit vector `direction`; what is behind counts as the outermost on its side.
#[inline]
pub fn sector_of(ahead: Vec2, direction: Vec2) -> usize {
    let outward = BORDERS.iter().filter(|&&border| ahead.dot(direction) < border).count();
    if ahead.perp_dot(direction) > 0.0 { CENTRE_SECTOR - outward } else { CENTRE_SECTOR + outward }
}

/// The [`Sectors`] of a squad's members, about the way that each looked for neighbours in.
#[derive(Clone, Debug, Default)]
pub struct Views {
    occupancy: [Numbers; SECTORS],
    people: [Numbers; 2],
    walls: [[Numbers; 3]; 2],
}

impl Views {
    /// Works them out for at least the members whose bits are `wanted`. Call it after
    /// [`Steps::plan`](super::Steps::plan), which finds who is likely to collide.
    #[inline(always)]
    pub fn survey<S: Simd>(&mut self, simd: S, squad: &Squad, wanted: u64) {
        for (number, octet) in squad.octets.iter().enumerate() {
            if (wanted >> (number * OCTET)) as u8 != 0 {
                let ahead = squad.ahead.octet(simd, number);
                self.count_people(simd, octet, number, ahead);
                self.add_walls(simd, octet, number, ahead);
            }
        }
    }

    #[inline(always)]
    pub fn of(&self, member: usize) -> Sectors {
        let wall = |[x, y, distance]: &[Numbers; 3]| (Vec2::new(x.0[member], y.0[member]), distance.0[member]);
        Sectors {
            occupancy: std::array::from_fn(|sector| self.occupancy[sector].0[member]),
            people: [self.people[0].0[member] as u32, self.people[1].0[member] as u32],
            walls: [wall(&self.walls[0]), wall(&self.walls[1])],
        }
    }

    #[inline(always)]
    fn count_people<S: Simd>(&mut self, simd: S, octet: &Octet, number: usize, [ahead_x, ahead_y]: [f32x8<S>; 2]) {
        let (zero, one) = (f32x8::splat(simd, 0.0), f32x8::splat(simd, 1.0));
        let (mut sums, mut people) = ([zero; SECTORS], [zero; 2]);
        for rank in octet.ranks() {
            let (x, y, distance) =
                (rank.x.load(simd), rank.y.load(simd), rank.seen_at.load(simd) - rank.girth.load(simd));
            let (forward, on_left) = (x * ahead_x + y * ahead_y, (y * ahead_x - x * ahead_y).simd_gt(0.0));
            let in_view = forward.simd_gt(0.0) & distance.simd_lt(VIEW_RANGE);
            let alike = rank.heading[0].load(simd) * ahead_x + rank.heading[1].load(simd) * ahead_y;

            let colliding = rank.threat.load(simd).simd_gt(0.0).select((one - alike) * PER_OPPOSITION, zero);
            let weight = alike.simd_gt(0.5).select(one * 0.1, (one * VIEW_RANGE - distance) * 0.2 + colliding);
            let weight = distance.simd_gt(QUITE_FAR).select(one * 0.2, weight);
            let weight = in_view.select(distance.simd_lt(EXTREMELY_CLOSE).select(one * BLOCKED, weight), zero);

            // What lies beyond one border but not the next is all of the weight or none, so the differences are exact.
            let mut beyond = [zero; 4];
            for (beyond, border) in beyond.iter_mut().zip(BORDERS) {
                *beyond = forward.simd_lt(border).select(weight, zero);
            }
            sums[CENTRE_SECTOR] += weight - beyond[0];
            for outward in 1..=BORDERS.len() {
                let weight = beyond[outward - 1] - beyond[outward];
                sums[CENTRE_SECTOR - outward] += on_left.select(weight, zero);
                sums[CENTRE_SECTOR + outward] += on_left.select(zero, weight);
            }
            people[0] += (in_view & on_left).select(one, zero);
            people[1] += (in_view & !on_left).select(one, zero);
        }
        for (into, sum) in self.occupancy.iter_mut().zip(&sums) {
            into.set_octet(number, *sum);
        }
        self.people[0].set_octet(number, people[0]);
        self.people[1].set_octet(number, people[1]);
    }

    /// A wall counts by how far a ray down the middle of the sector goes before it meets one.
    #[inline(always)]
    fn add_walls<S: Simd>(&mut self, simd: S, octet: &Octet, number: usize, ahead: [f32x8<S>; 2]) {
        let sides = octet.walls.beside(simd, ahead);
        for (into, lanes) in self.walls.as_flattened_mut().iter_mut().zip(sides.as_flattened()) {
            into.set_octet(number, *lanes);
        }
        if octet.walls.ranks.is_empty() {
            return;
        }
        let (zero, one) = (f32x8::splat(simd, 0.0), f32x8::splat(simd, 1.0));
        for (occupancy, &[cosine, sine]) in self.occupancy.iter_mut().zip(&MIDDLES) {
            let (x, y) = (ahead[0] * cosine - ahead[1] * sine, ahead[0] * sine + ahead[1] * cosine);
            let mut free = one * VIEW_RANGE;
            for wall in &octet.walls.ranks {
                let ([from_x, from_y, to_x, to_y], span) = (wall.load_ends(simd), wall.span.load(simd));
                let (after_from, before_to) = (y * from_x - x * from_y, x * to_y - y * to_x);
                let meets = after_from.min(before_to).simd_ge(0.0) & span.simd_gt(0.0);
                free = meets.select(free.min(span / (after_from + before_to).max(1e-9)), free);
            }
            let weight = free.simd_le(QUITE_FAR).select(one * 0.5, free.simd_lt(VIEW_RANGE).select(one * 0.1, zero));
            let weight = free.simd_lt(EXTREMELY_CLOSE).select(one * BLOCKED, weight);
            occupancy.set_octet(number, occupancy.octet(simd, number) + weight);
        }
    }
}

/// The sectors of a row outside the walk. Nobody counts as likely to collide.
pub fn sectors_of_row(grid: &Grid, bodies: &Bodies, setting: Setting, row: usize, ahead: Vec2) -> Sectors {
    let (mut squad, mut views) = (Squad::default(), Views::default());
    squad.start_at(grid, row);
    dispatch!(Level::baseline(), simd => {
        squad.add(simd, (grid, bodies), setting, 0, row, ahead);
        squad.measure(simd, bodies);
        views.survey(simd, &squad, 1);
    });
    views.of(0)
}
