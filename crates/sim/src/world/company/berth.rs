//! Others go round a party, and not through it.

use passerby_space::Spot;
use passerby_space::walking::KEEP_RIGHT;

use super::{Bond, Order, Orders, Setting};
use crate::world::Course;

/// Metres over which the crowd round a party is judged, and within which others make out that it is one.
const AROUND: f32 = 3.5;
const IN_VIEW: f32 = 5.5;
/// Metres between the outermost member and someone who passes.
const CLEARANCE: f32 = 0.55;
/// Seconds ahead within which someone starts to turn, and by which they mean to be clear before they pass.
const HORIZON: f32 = 4.0;
const MARGIN: f32 = 0.4;
const MOST_LEAN: f32 = 1.2;

/// People a square metre round the party, the nearer counting for more.
pub(super) fn density(Setting { state, index, party, rows, .. }: Setting) -> f32 {
    let centre = Spot { surface: state.walkers[rows[0]].surface, at: party.centre };
    let others = index.within(state, centre, AROUND).filter(|(row, _)| !rows.contains(row));
    // The weights add up to a third of the disc.
    others.map(|(_, other)| 1.0 - other.motion.at.distance(centre.at) / AROUND).sum::<f32>() * 3.0
        / (std::f32::consts::PI * AROUND * AROUND)
}

pub(super) fn keep_others_off(
    Setting { state, index, party, rows, .. }: Setting,
    surface: u16,
    radius: f32,
    orders: &mut Orders,
) {
    if radius < 0.1 {
        return;
    }
    for (row, other) in index.within(state, Spot { surface, at: party.centre }, IN_VIEW) {
        let comes_to_it = matches!(other.body.bond, Some(Bond::Pursues(..) | Bond::Converses(_)))
            || matches!(other.body.course, Course::Point { aim, .. } if aim.at.distance(party.centre) < radius + 1.0);
        if !other.striding || comes_to_it || rows.contains(&row) {
            continue;
        }
        // Another party goes round as one.
        let (at, breadth) = index.parties.of(row).map_or((other.motion.at, 0.0), |own| (own.centre, own.radius));
        let (aim, speed) = (other.queueing.aim(), other.motion.velocity.length().max(0.5));
        let (offset, closing) = (party.centre - at, aim * speed - party.velocity);
        let seconds = offset.dot(closing) / closing.length_squared().max(1e-3);
        if closing.dot(aim) < 0.1 || !(0.0..HORIZON).contains(&seconds) {
            continue;
        }
        let miss = closing.normalize().perp_dot(offset);
        let short = radius + breadth + CLEARANCE - miss.abs();
        if short > 0.0 {
            let lean = (short / ((seconds - MARGIN).max(MARGIN) * speed)).min(MOST_LEAN);
            orders.push((row, Order::Berth(lean.copysign(-(miss + KEEP_RIGHT / 2.0)))));
        }
    }
}
