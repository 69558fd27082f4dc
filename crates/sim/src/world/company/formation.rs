//! Walking together: abreast where there is room, in a V in a crowd, and in file in a crush or a passage.
//!
//! The spacing, and the loss of speed with size, are those that Moussaïd and others (2010) measured in a sparse crowd.

use passerby_space::route::Footing;
use passerby_space::walking::TOP_SPEED;
use passerby_space::{Spot, Vec2};

use super::{Bond, Order, Orders, Setting, berth, is_together};
use crate::world::{Course, Focus, Walker};

/// Metres between those abreast, between ranks, and by which the middle of a full V hangs back.
const ABREAST: f32 = 0.78;
const BEHIND: f32 = 0.9;
const DEPTH_OF_V: f32 = 0.45;
/// More than this many walk in ranks, each of which talks on its own.
const IN_A_RANK: usize = 3;
/// The share of speed that each companion in a rank costs.
const TALKING: f32 = 0.032;
/// People a square metre round about: from the first a line closes up and bends, and from the second to the third it
/// becomes a file.
const FOLDING: [f32; 3] = [0.08, 0.45, 0.9];
/// The share of its spacing that a full V keeps.
const CLOSED_UP: f32 = 0.7;
/// Metres kept between the end of a line and a wall, and how far ahead that is judged too.
const FROM_WALL: f32 = 0.3;
const FORESIGHT: f32 = 1.5;
/// How fast someone makes for their place, for each metre from it: metres a second, and the tangent of an angle.
const CATCHING_UP: f32 = 0.7;
const EDGING: f32 = 1.4;
const MOST_LEAN: f32 = 0.6;
/// The bounds on speed: as a share of the party's, and of one's own.
const HANGING_BACK: f32 = 0.35;
const HURRYING: f32 = 1.35;
/// The share of its speed that a party keeps while someone is behind.
const WAITING: f32 = 0.75;
/// Metres from a leader who stands at which one stops, for the root of the party's size; and how much farther will do.
const AROUND_LEADER: f32 = 0.85;
const NEAR_ENOUGH: f32 = 1.3;
/// Ticks between looks at whether the way to a point is straight.
const STEERING: u32 = 5;
/// Metres beside someone who is pursued, and the speed under which they have stopped.
const ALONGSIDE: f32 = 0.9;
const STOPPED: f32 = 0.3;
/// The most who keep a formation. Any more just take the same route.
const MOST: usize = 64;

pub(super) fn walk_together(setting @ Setting { scene, state, rows, party, .. }: Setting, orders: &mut Orders) {
    let leader = &state.walkers[rows[0]];
    let follows = |&row: &usize| matches!(state.walkers[row].body.bond, Some(Bond::Accompanies(_)));
    let free_speed = |row: usize| state.trait_of(scene, state.walkers[row].person, scene.library.traits.speed);
    // The leader has gone, or leads nowhere because they are following one of the others.
    if follows(&rows[0]) || leader.leaving {
        return orders.extend(rows.iter().map(|&row| (row, Order::Wake)));
    }
    let followers = || rows[1..].iter().copied().filter(follows);
    let hurry = leader.body.course.speed().map_or(1.0, |speed| speed / free_speed(rows[0]));
    let own_speed = |row: usize| (free_speed(row) * hurry).min(TOP_SPEED);
    followers().for_each(|row| follow(setting, leader, row, own_speed(row), orders));
    if !leader.striding {
        return;
    }

    let (mut together, mut count, mut someone_behind) = ([(0, Vec2::ZERO); MOST], 0, false);
    for row in [rows[0]].into_iter().chain(followers()) {
        let walker = &state.walkers[row];
        if is_together(leader, walker) && count < MOST {
            (together[count].0, count) = (row, count + 1);
        } else {
            let is_behind = is_behind(setting, leader, walker);
            someone_behind |= is_behind;
            orders.push((row, Order::Step { pace: if is_behind { HURRYING } else { HANGING_BACK }, lean: 0.0 }));
        }
    }
    let together = &mut together[..count];
    let forward =
        together.iter().map(|&(row, _)| state.walkers[row].queueing.aim()).sum::<Vec2>().normalize_or(leader.facing);
    let middle = together.iter().map(|&(row, _)| state.walkers[row].motion.at).sum::<Vec2>() / count as f32;
    for (row, offset) in together.iter_mut() {
        let from_middle = state.walkers[*row].motion.at - middle;
        *offset = Vec2::new(forward.dot(from_middle), forward.perp_dot(from_middle));
    }
    let slowest = [rows[0]].into_iter().chain(followers()).map(own_speed).fold(f32::MAX, f32::min);
    let width = count.div_ceil(count.div_ceil(IN_A_RANK));
    let speed = slowest * (1.0 - TALKING * (width - 1) as f32) * if someone_behind { WAITING } else { 1.0 };

    let density = berth::density(setting);
    let share = |low: f32, high: f32| ((density - low) / (high - low)).clamp(0.0, 1.0);
    let (bend, walls) = (share(FOLDING[0], FOLDING[1]), &scene.ground.surface(leader.surface).walls);
    let spacing = ABREAST * (1.0 - (1.0 - CLOSED_UP) * bend);
    let room = [middle, middle + forward * FORESIGHT].map(|at| walls.distance(at) - FROM_WALL);
    let squeezed = 1.0 - (room[0].min(room[1]) / (spacing * (width - 1).max(1) as f32 / 2.0)).clamp(0.0, 1.0);
    let file = share(FOLDING[1], FOLDING[2]).max((2.0 * squeezed - 0.5).clamp(0.0, 1.0));
    if count > 1 {
        berth::keep_others_off(setting, leader.surface, party.radius * (1.0 - file), orders);
    }

    // Each takes the place nearest in order, from front to back and from right to left, so that nobody crosses over.
    together.sort_unstable_by(|a, b| b.1.x.total_cmp(&a.1.x).then(a.0.cmp(&b.0)));
    let mut places = [Vec2::ZERO; MOST];
    for (position, (&(row, offset), place)) in together.iter().zip(&mut places).enumerate() {
        let rank = together.chunks(width).nth(position / width).unwrap_or_default();
        let across = rank.iter().filter(|other| (other.1.y, other.0) < (offset.y, row)).count() as f32
            - (rank.len() - 1) as f32 / 2.0;
        let in_line =
            Vec2::new(DEPTH_OF_V * bend * across.abs() - BEHIND * (position / width) as f32, spacing * across);
        *place = in_line.lerp(Vec2::new(-BEHIND * position as f32, 0.0), file);
    }
    let mean = places[..count].iter().sum::<Vec2>() / count as f32;
    for (&(row, offset), place) in together.iter().zip(places) {
        let error = place - mean - offset;
        let wanted = (speed + CATCHING_UP * error.x).min(HURRYING * own_speed(row)).max(HANGING_BACK * speed);
        orders.push((
            row,
            Order::Step { pace: wanted / own_speed(row), lean: (EDGING * error.y).clamp(-MOST_LEAN, MOST_LEAN) },
        ));
    }
}

fn footing(scene: &crate::Scene, walker: &Walker) -> Footing {
    let surface = scene.ground.surface(walker.surface);
    surface.mesh.follow(walker.triangle, walker.motion.at, &surface.walls)
}

/// How many metres farther from the leader's place someone is than the leader.
pub(super) fn lag(scene: &crate::Scene, index: &crate::world::Index, leader: &Walker, other: &Walker) -> Option<f32> {
    let Course::Place { place, .. } = leader.body.course else { return None };
    let route = index.routing.shortest(scene, place);
    let remaining = |walker: &Walker| route.way(&scene.ground.site, walker.surface, footing(scene, walker)).remaining;
    Some(remaining(other) - remaining(leader))
}

fn is_behind(Setting { scene, index, .. }: Setting, leader: &Walker, other: &Walker) -> bool {
    lag(scene, index, leader, other).is_none_or(|metres| metres > 0.0)
}

/// Gives a follower the leader's course or, while the leader stands, one to the leader.
fn follow(
    setting @ Setting { scene, state, index, rows, .. }: Setting,
    leader: &Walker,
    row: usize,
    speed: f32,
    orders: &mut Orders,
) {
    let walker = &state.walkers[row];
    let around = AROUND_LEADER * (rows.len() as f32).sqrt();
    let course = match leader.body.course {
        Course::Place { place, .. }
            if scene.ground.reaches(
                walker.surface,
                scene.ground.surface(walker.surface).mesh.island(walker.triangle),
                place,
            ) =>
        {
            let goal = |walker: &Walker| state.people[walker.person as usize].goal;
            let is_given = scene.members()[walker.person as usize].given_goal().is_some();
            if goal(leader) == Some(place)
                && goal(walker) != Some(place)
                && !is_given
                && scene.cast.group_of(walker.person).contains(&leader.person)
            {
                orders.push((row, Order::Goal(place)));
            }
            Some(Course::Place { place, speed })
        }
        Course::Point { surface, aim, within, .. } if leader.striding => {
            to_spot(setting, walker, Spot { surface, at: aim.at }, within + around, speed)
        }
        _ => {
            let has_settled = !walker.body.course.is_going() || state.tick - walker.progressed > 3 * STEERING;
            let is_near = walker.surface == leader.surface
                && walker.motion.at.distance(leader.motion.at) < around + if has_settled { NEAR_ENOUGH } else { 0.0 }
                && index.routing.clear_between(scene, walker.spot(), leader.motion.at);
            if is_near { None } else { to_spot(setting, walker, leader.spot(), around / 2.0, speed) }
        }
    };
    orders.push((row, Order::Course(course.unwrap_or(Course::Stand { facing: Some(Focus::Person(leader.person)) }))));
}

/// The course that they are on will do for a few ticks, if it leads to about the same spot.
fn to_spot(
    Setting { scene, state, index, .. }: Setting,
    walker: &Walker,
    spot: Spot,
    within: f32,
    speed: f32,
) -> Option<Course> {
    match walker.body.course {
        course @ Course::Point { surface, aim, .. }
            if surface == spot.surface
                && aim.at.distance(spot.at) < 0.5
                && !(state.tick + walker.person).is_multiple_of(STEERING) =>
        {
            Some(course)
        }
        _ => index.course_to(scene, walker, spot, within, speed),
    }
}

/// Matches the pace of whoever the row pursues, at their side.
pub(super) fn pursue(Setting { scene, state, index, .. }: Setting, row: usize, orders: &mut Orders) {
    let walker = &state.walkers[row];
    let Some(Bond::Pursues(other, fastest)) = walker.body.bond else { return };
    let Some(other) = index.walker(state, other).filter(|other| other.surface == walker.surface) else {
        return orders.push((row, Order::Wake));
    };
    let (offset, pace) = (other.motion.at - walker.motion.at, other.motion.velocity.length());
    let course = if pace > STOPPED {
        let forward = other.motion.velocity / pace;
        let beside = other.motion.at + forward.perp() * ALONGSIDE.copysign(-forward.perp_dot(offset));
        let speed = (pace + CATCHING_UP * (0.3 + forward.dot(offset))).min(fastest).max(STOPPED);
        let aims = [beside + other.motion.velocity, other.motion.at];
        let in_view = aims.into_iter().find(|&at| index.routing.clear_between(scene, walker.spot(), at));
        in_view.and_then(|at| index.course_to(scene, walker, Spot { at, ..walker.spot() }, 0.0, speed))
    } else if offset.length() > ALONGSIDE + if walker.body.course.is_going() { 0.2 } else { 0.8 } {
        index.course_to(scene, walker, other.spot(), ALONGSIDE, fastest)
    } else {
        None
    };
    orders.push((row, Order::Course(course.unwrap_or(Course::Stand { facing: Some(Focus::Person(other.person)) }))));
}
