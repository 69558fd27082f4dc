//! The 180° view in seven sectors, and how occupied each is (Yu's algorithm 2).
//!
//! The increments are the thesis's. Its distances are not given, and are reconstructed.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x8, f32x16};
use glam::Vec2;

use super::{Around, Bodies, Setting, Squad, VIEW_RANGE};
use crate::Grid;

/// Sectors are numbered from the left.
pub const SECTORS: usize = 7;
pub const CENTRE_SECTOR: usize = 3;

/// The cosines of the borders between sectors, from the centre outward.
const BORDERS: [f32; 3] = [0.974_927_9, 0.781_831_5, 0.433_883_74];
/// The cosine and sine of each sector's middle, and a spare lane.
const MIDDLE_COSINES: [f32; 8] =
    [0.222_520_93, 0.623_489_8, 0.900_968_85, 1.0, 0.900_968_85, 0.623_489_8, 0.222_520_93, 1.0];
const MIDDLE_SINES: [f32; 8] =
    [0.974_927_9, 0.781_831_5, 0.433_883_74, 0.0, -0.433_883_74, -0.781_831_5, -0.974_927_9, 0.0];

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
}

/// The sector that holds the unit vector `direction`; what is behind counts as the outermost on its side.
#[inline]
pub fn sector_of(ahead: Vec2, direction: Vec2) -> usize {
    let outward = BORDERS.iter().filter(|&&border| ahead.dot(direction) < border).count();
    if ahead.perp_dot(direction) > 0.0 { CENTRE_SECTOR - outward } else { CENTRE_SECTOR + outward }
}

/// The occupancy of the view about the unit vector `ahead`. Call it after [`Steps::plan`](super::Steps::plan), which finds who is
/// likely to collide.
#[inline(always)]
pub fn sectors<S: Simd>(simd: S, around: Around, ahead: Vec2) -> Sectors {
    let mut sums = [splat(simd, 0.0); SECTORS];
    let mut people = [0; 2];
    for at in around.vectors() {
        let (x, y) = (around.squad.x.load(simd, at), around.squad.y.load(simd, at));
        let distance = around.squad.seen_at.load(simd, at) - around.squad.girth.load(simd, at);
        let (forward, on_left) = (x * ahead.x + y * ahead.y, (y * ahead.x - x * ahead.y).simd_gt(0.0));
        let in_view = forward.simd_gt(0.0) & distance.simd_lt(VIEW_RANGE);
        let alike = around.squad.heading[0].load(simd, at) * ahead.x + around.squad.heading[1].load(simd, at) * ahead.y;

        let colliding =
            around.squad.threat.load(simd, at).simd_gt(0.0).select((-alike + 1.0) * PER_OPPOSITION, splat(simd, 0.0));
        let weight = alike.simd_gt(0.5).select(splat(simd, 0.1), (-distance + VIEW_RANGE) * 0.2 + colliding);
        let weight = distance.simd_gt(QUITE_FAR).select(splat(simd, 0.2), weight);
        let weight =
            in_view.select(distance.simd_lt(EXTREMELY_CLOSE).select(splat(simd, BLOCKED), weight), splat(simd, 0.0));

        let mut outward = splat(simd, 0.0);
        for border in BORDERS {
            outward += forward.simd_lt(border).select(splat(simd, 1.0), splat(simd, 0.0));
        }
        let sector = on_left.select(-outward, outward) + CENTRE_SECTOR as f32;
        for (number, sum) in sums.iter_mut().enumerate() {
            *sum += sector.simd_eq(number as f32).select(weight, splat(simd, 0.0));
        }
        people[0] += (in_view & on_left).to_bitmask().count_ones();
        people[1] += (in_view & !on_left).to_bitmask().count_ones();
    }

    let free = free_distances(simd, around, ahead);
    let mut occupancy = [0.0; SECTORS];
    for sector in 0..SECTORS {
        let wall = match free[sector] {
            distance if distance < EXTREMELY_CLOSE => BLOCKED,
            distance if distance <= QUITE_FAR => 0.5,
            distance if distance < VIEW_RANGE => 0.1,
            _ => 0.0,
        };
        occupancy[sector] = sums[sector].reduce_sum() + wall;
    }
    Sectors { occupancy, people }
}

/// As [`sectors`], for a row outside the walk. Nobody counts as likely to collide.
pub fn sectors_of_row(grid: &Grid, bodies: &Bodies, setting: Setting, row: usize, ahead: Vec2) -> Sectors {
    let mut squad = Squad::default();
    squad.start_at(grid, row);
    dispatch!(Level::fallback(), simd => {
        let member = squad.add(simd, grid, bodies, setting, row, ahead);
        squad.measure(simd, bodies);
        sectors(simd, squad.around(member), ahead)
    })
}

/// How far a ray down the middle of each sector goes before it meets a wall.
#[inline(always)]
fn free_distances<S: Simd>(simd: S, around: Around, ahead: Vec2) -> [f32; 8] {
    let (cosine, sine) = (f32x8::load_array(simd, MIDDLE_COSINES), f32x8::load_array(simd, MIDDLE_SINES));
    let (x, y) = (cosine * ahead.x - sine * ahead.y, sine * ahead.x + cosine * ahead.y);
    let mut free = f32x8::splat(simd, VIEW_RANGE);
    for wall in around.walls() {
        if wall.facing {
            let (after_from, before_to) = (y * wall.from.x - x * wall.from.y, x * wall.to.y - y * wall.to.x);
            let distance = f32x8::splat(simd, wall.from.perp_dot(wall.to)) / (after_from + before_to).max(1e-9);
            free = (after_from.simd_ge(0.0) & before_to.simd_ge(0.0)).select(free.min(distance), free);
        }
    }
    free.to_array()
}

#[inline(always)]
fn splat<S: Simd>(simd: S, value: f32) -> f32x16<S> {
    f32x16::splat(simd, value)
}
