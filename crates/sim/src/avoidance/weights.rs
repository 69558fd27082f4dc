//! Yu's algorithm 1: a weight for each avoidance strategy.
//!
//! The increments for stopping and steering are published. The distances that they depend on, and the weights for
//! doing nothing and for the four strategies that change speed, are reconstructed.

use passerby_space::Vec2;
use passerby_space::walking::{CENTRE_SECTOR, KEEP_RIGHT, Neighbour, Sectors};

use super::{STRATEGIES, Side, Strategy};

// Metres to the obstacle.
const VERY_CLOSE: f32 = 0.7;
const CLOSE: f32 = 1.5;
/// Metres to a wall that leave no room on that side.
const TIGHT: f32 = 0.4;
/// Metres to a wall ahead at which one steers away from it.
const WALL_AHEAD: f32 = 1.0;
/// A side whose three sectors add up to this occupancy is heavily crowded.
const HEAVILY_CROWDED: f32 = 10.0;
/// Metres a second below which someone has stopped.
pub(super) const STOPPED: f32 = 0.25;
/// Courses whose cosine is beyond plus or minus this run alike or head-on; the rest cross.
const ALIGNED: f32 = 0.8;
/// The sine of the least deviation from the way to the goal that counts (10°).
const OFF_COURSE: f32 = 0.17;

/// What someone knows of their own position when they decide.
#[derive(Clone, Copy, Debug)]
pub(super) struct Situation {
    /// The unit vector along their route.
    pub goal: Vec2,
    pub facing: Vec2,
    pub speed: f32,
    pub haste: f32,
    pub sectors: Sectors,
    pub previous: Strategy,
    pub same_obstacle: bool,
    /// False for a while after a stop, or two people could wait for each other for ever.
    pub may_stop: bool,
    /// Metres by which they misjudge where the obstacle will pass, to the left.
    pub error: f32,
}

pub(super) struct Weights {
    pub by_strategy: [f32; STRATEGIES.len()],
    /// The way to steer for a wall ahead: the thesis's static avoidance strategy.
    pub wall: Option<Side>,
    /// Whether the obstacle crosses in front.
    pub they_pass_first: bool,
}

/// `threat` is the obstacle's, from 0 to about 1.
pub(super) fn weights(me: &Situation, obstacle: &Neighbour, threat: f32) -> Weights {
    use Side::{Left, Right};
    let distance = obstacle.distance - obstacle.girth;
    let moving = obstacle.velocity.length() > STOPPED;
    let alike = if moving { obstacle.velocity.normalize().dot(me.goal) } else { 0.0 };
    let (crossing, following) = (moving && alike.abs() < ALIGNED, alike >= ALIGNED);
    // The obstacle's side is the one that it would pass on. If that is not where it is now, it crosses in front.
    let closing = (me.goal * me.speed.max(0.5) - obstacle.velocity).normalize_or(me.goal);
    let obstacle_side =
        Side::of(closing.perp_dot(obstacle.direction) * obstacle.distance + me.error + KEEP_RIGHT * (-alike).max(0.0));
    let free_side = obstacle_side.opposite();
    let they_pass_first = crossing && obstacle_side != Side::of(me.goal.perp_dot(obstacle.direction));

    let occupancy = &me.sectors.occupancy;
    let crowding: [f32; 2] = [occupancy[..CENTRE_SECTOR].iter().sum(), occupancy[CENTRE_SECTOR + 1..].iter().sum()];
    let (crowded, tight) =
        (crowding.map(|sum| sum >= HEAVILY_CROWDED), me.sectors.walls.map(|(_, metres)| metres < TIGHT));
    let nearer_wall = if me.sectors.walls[0].1 < me.sectors.walls[1].1 { Left } else { Right };
    let (to_wall, wall_distance) = me.sectors.walls[nearer_wall as usize];
    let wall = (wall_distance < WALL_AHEAD && to_wall.dot(me.goal) > 0.5).then_some(nearer_wall.opposite());
    let off_course = me.facing.perp_dot(me.goal);
    let goal_side = (off_course.abs() > OFF_COURSE).then_some(Side::of(off_course));

    let (mut steer, mut stop) = ([0.0f32; 2], 0.0);
    let mut add = |side: Option<Side>, weight: f32| side.into_iter().for_each(|side| steer[side as usize] += weight);
    let only = |sides: [bool; 2]| (sides[0] != sides[1]).then_some(if sides[0] { Left } else { Right });
    add(wall, 1.0);
    if distance < VERY_CLOSE && moving {
        stop = 1.5;
    }
    add(Some(if me.sectors.people[0] > me.sectors.people[1] { Right } else { Left }), 0.1);
    add(only(tight), -1.0);
    add(only(tight).map(Side::opposite), 0.2);
    if tight == [true; 2] {
        stop += 2.0;
    }
    add(
        Some(free_side),
        if crossing && distance >= CLOSE {
            0.5
        } else if crossing {
            0.0
        } else {
            0.2
        },
    );
    if distance < CLOSE {
        add(Some(free_side), 0.2);
        add(Some(obstacle_side), -2.0);
    }
    add(only(crowded), -1.0);
    add(only(crowded).map(Side::opposite), 0.1);
    if crowded == [true; 2] {
        stop += 3.0;
    }
    if crowded == [false; 2] && crowding[0] != crowding[1] {
        add(Some(if crowding[0] < crowding[1] { Left } else { Right }), 0.2);
    }
    if tight == [false; 2] {
        add(me.previous.side(), 0.6);
    }
    add(goal_side, 0.2);
    add(goal_side.filter(|&side| !crowded[side as usize]), 0.2);
    add(goal_side.filter(|_| !me.same_obstacle), 0.3);
    add(goal_side.filter(|_| me.facing.dot(me.goal) < 0.0), 0.5);
    if steer[0] == steer[1] {
        let (side, weight) = me.previous.side().map_or((goal_side.unwrap_or(free_side), 0.2), |side| (side, 0.1));
        steer[side as usize] += weight;
    }

    // Changing speed settles a crossing without leaving one's line. Those in haste would rather speed up.
    let speed_up = if crossing && !they_pass_first && distance > VERY_CLOSE && crowded == [false; 2] {
        0.2 + me.haste
    } else {
        0.0
    };
    let mut slow_down = if they_pass_first { 1.2 - 0.8 * me.haste } else { 0.0 };
    // Stopping settles only a crossing. Behind someone, slowing takes its place; face to face, it would be a deadlock.
    if following {
        slow_down = slow_down.max(stop - 1.5);
    }
    if !(crossing && me.may_stop) {
        stop = 0.0;
    }
    let paced = steer.map(|weight| if crossing && distance < CLOSE && weight > 0.0 { weight + 0.1 } else { 0.0 });
    let carry_on = (1.2 - 4.0 * threat).max(0.0);

    let halted = me.speed < STOPPED && distance < VERY_CLOSE && me.may_stop;
    let ([left, right], [stop_left, stop_right], paced) =
        if halted { ([0.0; 2], steer, [0.0; 2]) } else { (steer, [0.0; 2], paced) };
    Weights {
        by_strategy: [carry_on, speed_up, slow_down, stop, left, right, paced[0], paced[1], stop_left, stop_right],
        wall,
        they_pass_first,
    }
}
