//! Drawing people's traits, and finding them room when their time comes.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};
use std::iter::successors;

use passerby_action::{NEVER, Tick, ticks};
use passerby_space::route::Footing;
use passerby_space::walking::{Motion, SEPARATION, TICK, TOP_SPEED, WALL_GAP};
use passerby_space::{Spot, Vec2};

use super::state::Person;
use super::{Body, State, Tally, Walker, World};
use crate::Scene;
use crate::avoidance::Avoiding;
use crate::random::{Random, hash, mix};
use crate::scene::{Crowd, Timetable};

/// Metres a second at each age in years, for middling haste. Reconstructed, to give adults Weidmann's mean of 1.34.
const SPEED_BY_AGE: [(f32, f32); 8] =
    [(0.0, 0.5), (5.0, 0.9), (10.0, 1.2), (20.0, 1.43), (40.0, 1.38), (60.0, 1.25), (80.0, 0.9), (120.0, 0.5)];
/// A drawn start is first sought with more room than it strictly needs: metres, and how many tries each.
const SPACINGS: [f32; 3] = [0.6, 0.4, SEPARATION + 0.01];
const TRIES: usize = 12;
/// Starts that are drawn at a spacing fill up at about this many people for each spacing squared.
const PACKING: f32 = 0.45;
/// Metres by which a given start may be shifted. If that finds no room, the person waits.
const SHIFTS: [f32; 6] = [0.02, 0.06, 0.12, 0.19, 0.27, 0.36];
const SHIFT_DIRECTIONS: usize = 12;
/// When this many of a crowd have found no room in one tick, the rest of it waits without trying.
const MOST_FAILURES: u8 = 8;
/// Someone starts at least these metres from one of their group who was due at most these ticks before.
const BESIDE: f32 = 0.7;
const JUST_COME: Tick = 50;

pub(super) fn initial_state(scene: &Scene, seed: u64) -> State {
    let purposes = trait_purposes(scene);
    let (count, mut first_of_crowd) = (scene.members().len(), 0);
    let (mut people, mut traits) = (Vec::with_capacity(count), Vec::with_capacity(count * purposes.len()));
    for (person, member) in scene.members().iter().enumerate() {
        if person == 0 || scene.members()[person - 1].crowd != member.crowd {
            first_of_crowd = person;
        }
        let crowd = &scene.cast.crowds[member.crowd];
        let random = |purpose| Random::new(seed, member.key, 0, purpose);
        draw_traits(scene, seed, person, &purposes, &mut traits);
        let entry_time = member.given.as_ref().and_then(|given| given.entry_time);
        let entry_time = entry_time.unwrap_or_else(|| crowd.entry_time.draw(&mut random(hash("entry time"))));
        let timetabled = |timetable: &Timetable| {
            timetable.time_of((person - first_of_crowd) as u64, random(hash("timetable")).uniform())
        };
        let own = ticks(entry_time + crowd.timetable.as_ref().map_or(0.0, timetabled));
        let is_given = member.given.as_ref().is_some_and(|given| given.entry_time.is_some());
        let first = scene.cast.group_of(person as u32).first().and_then(|&first| people.get(first as usize));
        people.push(Person {
            entry: first.filter(|_| !is_given).map_or(own, |first: &Person| first.entry),
            ..Person::default()
        });
    }
    let mut due: Vec<u32> = (0..count as u32).collect();
    due.sort_unstable_by_key(|&person| std::cmp::Reverse((people[person as usize].entry, person)));
    State {
        seed,
        people,
        traits,
        due,
        memories: vec![Default::default(); count],
        agendas: vec![Default::default(); count],
        objects: super::Object::all_of(scene),
        changes: scene.furniture.schedule.clone(),
        board: scene.library.board.values().map(|&(value, _)| value).collect(),
        awaited: super::events::Awaited::all_of(scene),
        posts: vec![Default::default(); scene.boards.len()],
        doors_open: scene.ground.doors.iter().map(|door| door.starts_open).collect(),
        cabins: vec![Default::default(); scene.ground.joins.len()],
        next_boarding: vec![0.0; scene.ground.joins.len()],
        tally: Tally::for_scene(scene),
        ..State::default()
    }
}

/// What the random numbers of each trait are drawn for.
pub(super) fn trait_purposes(scene: &Scene) -> Vec<u64> {
    scene.library.traits.all.keys().map(|name| hash(name)).collect()
}

/// Adds one person's traits to those of the people before them.
pub(super) fn draw_traits(scene: &Scene, seed: u64, person: usize, purposes: &[u64], traits: &mut Vec<f32>) {
    let (declared, member) = (&scene.library.traits, &scene.members()[person]);
    let (crowd, random) = (&scene.cast.crowds[member.crowd], |purpose| Random::new(seed, member.key, 0, purpose));
    let first = traits.len();
    traits.extend(crowd.traits.iter().zip(purposes).map(|(distribution, &purpose)| {
        distribution.as_ref().map_or(f32::NAN, |distribution| distribution.draw(&mut random(purpose)) as f32)
    }));
    let own = &mut traits[first..];
    for &(index, value) in member.given.iter().flat_map(|given| &given.traits) {
        own[index] = value;
    }
    let is_stated = |index: usize| {
        crowd.stated[index] || member.given.iter().flat_map(|given| &given.traits).any(|given| given.0 == index)
    };
    declared.follow_personality(own, is_stated);
    if own[declared.speed].is_nan() {
        own[declared.speed] = usual_speed(own[declared.age], own[declared.haste]);
    }
}

pub(super) fn usual_speed(age: f32, haste: f32) -> f32 {
    let after = SPEED_BY_AGE.partition_point(|&(years, _)| years < age).clamp(1, SPEED_BY_AGE.len() - 1);
    let ((from, before), (to, later)) = (SPEED_BY_AGE[after - 1], SPEED_BY_AGE[after]);
    (before + (later - before) * ((age - from) / (to - from)).clamp(0.0, 1.0)) * (0.8 + 0.4 * haste.clamp(0.0, 1.0))
}

pub(crate) fn unit(angle: f32) -> Vec2 {
    Vec2::new(libm::cosf(angle), libm::sinf(angle))
}

/// Those who have come on to a surface in this tick, by surface and square metre. It is only looked up, never iterated.
#[derive(Default)]
pub(super) struct Entered {
    /// The last in each square, and for each the one before it there.
    last: HashMap<u64, u32, BuildHasherDefault<Mixer>>,
    points: Vec<(Vec2, Option<u32>)>,
}

/// The standard hasher is slow enough to show in the time that a large crowd takes to load.
#[derive(Default)]
struct Mixer(u64);

impl Hasher for Mixer {
    fn write(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|&byte| self.write_u64(byte.into()));
    }

    fn write_u64(&mut self, bits: u64) {
        self.0 = mix(self.0 ^ bits);
    }

    fn finish(&self) -> u64 {
        self.0
    }
}

fn square(surface: u16, x: i32, y: i32) -> u64 {
    u64::from(surface) << 48 | (x as u64 & 0xff_ffff) << 24 | y as u64 & 0xff_ffff
}

impl Entered {
    pub fn clear(&mut self) {
        self.last.clear();
        self.points.clear();
    }

    pub fn add(&mut self, Spot { surface, at }: Spot) {
        let before =
            self.last.insert(square(surface, at.x.floor() as i32, at.y.floor() as i32), self.points.len() as u32);
        self.points.push((at, before));
    }

    fn any_within(&self, Spot { surface, at }: Spot, radius: f32) -> bool {
        let span = |centre: f32| (centre - radius).floor() as i32..=(centre + radius).floor() as i32;
        let squares = span(at.x).flat_map(|x| span(at.y).map(move |y| square(surface, x, y)));
        let in_square = |square| successors(self.last.get(&square).copied(), |&point| self.points[point as usize].1);
        squares.flat_map(in_square).any(|point| self.points[point as usize].0.distance(at) < radius)
    }
}

impl World {
    /// Adds to the moved walkers everyone who is due and finds room.
    pub(super) fn admit(&mut self) {
        let state = &mut self.state;
        while let Some(person) = state.due.pop_if(|person| state.people[*person as usize].entry <= state.tick) {
            state.waiting.push(person);
        }
        if state.waiting.is_empty() {
            return;
        }
        let mut waiting = std::mem::take(&mut state.waiting);
        let mut failures = vec![0; self.scene.cast.crowds.len()];
        let mut waiting_in = vec![0u32; failures.len()];
        waiting.iter().for_each(|&person| waiting_in[self.scene.members()[person as usize].crowd] += 1);
        let widest_spacing = |(crowd, count): (&Crowd, u32)| {
            let room: f64 = crowd.from.iter().map(|origin| origin.region(&self.scene.ground).size()).sum();
            (PACKING * room as f32 / count.max(1) as f32).sqrt().max(SPACINGS[2])
        };
        let widest: Vec<f32> = self.scene.cast.crowds.iter().zip(waiting_in).map(widest_spacing).collect();
        // Those with given starts go first, so that a drawn start never takes theirs.
        for given in [true, false] {
            waiting.retain(|&person| {
                let member = &self.scene.members()[person as usize];
                let start = match member.given.as_ref().and_then(|given| given.start) {
                    start if start.is_some() != given => return true,
                    _ if self.state.people[person as usize].driven => self.state.driven_to(person),
                    Some(start) => self.room_near(start),
                    None if failures[member.crowd] == MOST_FAILURES => return true,
                    None => self.room_with_group(person).or_else(|| self.room_anywhere(person, widest[member.crowd])),
                };
                match start {
                    Some((surface, footing)) => {
                        self.entered.add(Spot { surface, at: footing.at });
                        self.enter(person, surface, footing);
                    }
                    None => failures[member.crowd] += u8::from(!given),
                }
                start.is_none()
            });
        }
        self.state.waiting = waiting;
    }

    pub(super) fn has_room(&self, spot: Spot) -> bool {
        self.is_free(spot, SEPARATION)
    }

    fn is_free(&self, spot: Spot, spacing: f32) -> bool {
        // The grid is a step old, and its rows are still those of the moved walkers.
        let mut near =
            self.index.grid.rows_near(spot, spacing + TOP_SPEED * TICK).flatten().map(|row| &self.moved[row]);
        !near
            .any(|other| !other.leaving && other.surface == spot.surface && other.motion.at.distance(spot.at) < spacing)
            && !self.entered.any_within(spot, spacing)
    }

    pub(super) fn room_near(&self, (level, start): (u16, Footing)) -> Option<(u16, Footing)> {
        let surface = self.scene.ground.surface(level);
        let turn = std::f32::consts::TAU / SHIFT_DIRECTIONS as f32;
        let shifts =
            SHIFTS.iter().flat_map(|&shift| (0..SHIFT_DIRECTIONS).map(move |step| unit(step as f32 * turn) * shift));
        let on_mesh = surface.mesh.follow(start.triangle, start.at, &surface.walls).at;
        let fits = |&at: &Vec2| {
            self.has_room(Spot { surface: level, at })
                && surface.walls.distance(at) >= WALL_GAP
                && self.index.routing.clear_between(&self.scene, Spot { surface: level, at }, on_mesh)
        };
        let at = [start.at].into_iter().chain(shifts.map(|shift| start.at + shift)).chain([on_mesh]).find(fits)?;
        Some((level, Footing { at, ..surface.mesh.follow(start.triangle, at, &surface.walls) }))
    }

    /// The record of someone of their group who has only just come in.
    fn forerunner(&self, person: u32) -> Option<&Person> {
        let mut records = self.scene.cast.group_of(person).iter().map(|&other| &self.state.people[other as usize]);
        records.find(|record| record.start.is_some() && self.state.tick <= record.entry + JUST_COME)
    }

    fn room_with_group(&self, person: u32) -> Option<(u16, Footing)> {
        let (anchor, ground) = (self.forerunner(person)?.start?, &self.scene.ground);
        let mut random =
            Random::new(self.state.seed, self.scene.members()[person as usize].key, self.state.tick, hash("beside"));
        (0..4 * TRIES).find_map(|attempt| {
            let at =
                anchor.at + unit(random.uniform() as f32 * std::f32::consts::TAU) * (BESIDE + 0.05 * attempt as f32);
            let (spot, footing) = (Spot { at, ..anchor }, ground.surface(anchor.surface).mesh.under(at)?);
            (self.is_free(spot, SPACINGS[1])
                && !ground.in_an_exit(spot)
                && self.index.routing.clear_between(&self.scene, anchor, at))
            .then_some((anchor.surface, footing))
        })
    }

    fn room_anywhere(&self, person: u32, widest: f32) -> Option<(u16, Footing)> {
        let (member, ground) = (&self.scene.members()[person as usize], &self.scene.ground);
        let mut random = Random::new(self.state.seed, member.key, self.state.tick, hash("start"));
        let own_goal = member.given_goal();
        SPACINGS.iter().flat_map(|&spacing| [spacing.min(widest); TRIES]).find_map(|spacing| {
            let (surface, footing) = self.scene.cast.crowds[member.crowd].draw_start(ground, &mut random)?;
            let reaches = own_goal.is_none_or(|goal| {
                ground.reaches(surface, ground.surface(surface).mesh.island(footing.triangle), goal)
            });
            (reaches && self.is_free(Spot { surface, at: footing.at }, spacing)).then_some((surface, footing))
        })
    }

    pub(super) fn note_whether_memorable(&mut self, person: u32) {
        let role = self.state.role_of(&self.scene, person);
        if self.scene.library.behaviours.values().any(|behaviour| behaviour.remembers.contains(&role)) {
            self.state.memorable.push(person);
        }
    }

    fn enter(&mut self, person: u32, level: u16, start: Footing) {
        let (scene, now) = (&*self.scene, self.state.tick);
        let member = &scene.members()[person as usize];
        let (crowd, given) = (&scene.cast.crowds[member.crowd], member.given.as_deref());
        let mut random = Random::new(self.state.seed, member.key, 0, hash("goal"));
        let island = scene.ground.surface(level).mesh.island(start.triangle);
        let shared = self
            .forerunner(person)
            .and_then(|record| record.goal)
            .filter(|&goal| scene.ground.reaches(level, island, goal));
        let goal = member.given_goal().or(shared).or_else(|| self.choose_goal(crowd, level, start, &mut random));
        let way = goal
            .or(crowd.round.first().copied())
            .map(|place| self.index.routing.way_to_place(scene, place, level, start));
        let heading = given.and_then(|given| given.heading).map(|heading| unit(heading as f32));
        let facing = heading
            .or(way.map(|way| way.direction))
            .unwrap_or_else(|| unit(random.uniform() as f32 * std::f32::consts::TAU));

        // Someone who comes in later was already walking.
        let urge = if now > 0 && way.is_some() { facing } else { Vec2::ZERO };
        let velocity = urge * self.state.trait_of(scene, person, scene.library.traits.speed);
        self.moved.push(Walker {
            person,
            surface: level,
            triangle: start.triangle,
            motion: Motion { at: start.at, velocity, urge },
            last_velocity: velocity,
            facing,
            gaze: facing,
            body: Body::at_rest(scene.library.standing),
            activity: scene.library.standing,
            startled_by: person,
            startled_until: 0,
            wake: NEVER,
            looks_round: if self.index.acquaintances.of(person).len() >= scene.cast.group_of(person).len().max(1) {
                now + member.key as Tick % 5
            } else {
                NEVER
            },
            avoiding: Avoiding::NOBODY,
            closest: f32::MAX,
            progressed: now,
            lingering_at: start.at,
            lingering_since: now,
            queueing: Default::default(),
            striding: way.is_some(),
            avoids: crowd.avoids,
            arrived: false,
            leaving: false,
        });
        self.note_whether_memorable(person);
        let record = &mut self.state.people[person as usize];
        (record.start, record.goal) = (Some(Spot { surface: level, at: start.at }), goal);
        self.state.newcomers.push(person);
    }
}
