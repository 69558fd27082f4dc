//! Standing in a circle, which opens for whoever joins it and closes when they go.

use std::f32::consts::TAU;

use passerby_space::{Spot, Vec2};

use super::{Bond, Order, Orders, Setting, berth};
use crate::world::{Course, Focus, unit};

/// Metres of the circle for each person, and the least radius.
const ARC: f32 = 1.3;
const LEAST_RADIUS: f32 = 0.55;
/// Metres beyond the circle from which it opens for someone.
const OPENING: f32 = 1.6;
/// Metres from their place at which someone stops, and from which they move again.
const SETTLED: (f32, f32) = (0.2, 0.35);
/// Metres a second, within the circle.
const SHUFFLE: f32 = 0.6;
/// Ticks without progress after which someone settles for where they are.
const BLOCKED: u32 = 15;
const MOST: usize = 32;

pub(super) fn stand_together(setting @ Setting { scene, state, index, rows, party }: Setting, orders: &mut Orders) {
    let radius = |count: usize| (ARC * count as f32 / TAU).max(LEAST_RADIUS);
    let surface = state.walkers[rows[0]].surface;
    let (mut circle, mut count) = ([(0, 0.0); MOST], 0);
    for &row in rows {
        let walker = &state.walkers[row];
        let Some(Bond::Converses(other)) = walker.body.bond else { continue };
        let is_near =
            walker.surface == surface && walker.motion.at.distance(party.centre) < radius(rows.len()) + OPENING;
        if rows.len() == 1 {
            orders.push((row, Order::Course(Course::Stand { facing: Some(Focus::Person(other)) })));
        } else if is_near && count < MOST {
            (circle[count].0, count) = (row, count + 1);
        } else {
            let speed = state.trait_of(scene, walker.person, scene.library.traits.speed);
            let course = index.course_to(scene, walker, Spot { surface, at: party.centre }, radius(rows.len()), speed);
            orders.extend(course.map(|course| (row, Order::Course(course))));
        }
    }
    let circle = &mut circle[..count];
    let at = |row: usize| state.walkers[row].motion.at;
    let centre = circle.iter().map(|&(row, _)| at(row)).sum::<Vec2>() / count as f32;
    for (row, angle) in circle.iter_mut() {
        *angle = libm::atan2f(at(*row).y - centre.y, at(*row).x - centre.x);
    }
    // They keep their order, and the circle takes the turn that moves them least.
    circle.sort_unstable_by(|a, b| a.1.total_cmp(&b.1).then(a.0.cmp(&b.0)));
    let even = |position: usize| TAU * position as f32 / count as f32;
    let turn = circle
        .iter()
        .enumerate()
        .map(|(position, &(_, angle))| unit(angle - even(position)))
        .sum::<Vec2>()
        .normalize_or(Vec2::X);
    for (position, &(row, _)) in circle.iter().enumerate() {
        let (walker, place) = (&state.walkers[row], centre + turn.rotate(unit(even(position))) * radius(count));
        let is_going = walker.body.course.is_going();
        let must_move = count > 1
            && at(row).distance(place) > if is_going { SETTLED.0 } else { SETTLED.1 }
            && !(is_going && state.tick - walker.progressed > BLOCKED)
            && scene.ground.surface(surface).mesh.under(place).is_some();
        let course =
            must_move.then(|| index.course_to(scene, walker, Spot { surface, at: place }, 0.0, SHUFFLE)).flatten();
        let facing = Some(Focus::Point(if count > 1 { centre } else { party.centre }));
        orders.push((row, Order::Course(course.unwrap_or(Course::Stand { facing }))));
    }
    if count > 1 {
        let crowding = (berth::density(setting) - 1.0).clamp(0.0, 1.0);
        berth::keep_others_off(setting, surface, radius(count) * (1.0 - crowding), orders);
    }
}
