//! The objects of a run through time.

use std::path::Path;

use indexmap::IndexMap;
use passerby_motion::{LOOK_AHEAD, Quat, Vec2, Vec3};
use passerby_source::Problem;

use super::furniture::Form;
use super::site::Site;
use crate::Setting;
use crate::schema::objects::TABLE;
use crate::staging::Kind;
use crate::stored::Objects;
use crate::table::TableReader;

/// Seconds before and after it is recorded as open or shut, in which a door moves.
const SWING: (f64, f64) = (0.35, 0.55);
/// Metres from a door within which a handle is its own, and is drawn with it.
const ON_DOOR: f32 = 0.6;
/// Metres. Something whose grasp site would leave it no further off the floor than this stands on the floor.
const NEAR_FLOOR: f32 = 0.1;

#[derive(Clone, Debug)]
pub(super) struct State {
    pub time: f64,
    pub level: u16,
    /// On the floor.
    at: Vec3,
    heading: f32,
    holder: String,
    /// Whether it is there to be seen.
    is_there: bool,
    is_open: bool,
    slides: bool,
}

pub(super) struct Thing {
    pub name: String,
    pub form: Form,
    /// At least one, in order of time.
    pub states: Vec<State>,
}

pub(super) struct Things {
    pub all: Vec<Thing>,
    numbers: foldhash::HashMap<String, usize>,
    /// By a person's name, each thing that they hold, from when and until when, in order of time.
    holdings: foldhash::HashMap<String, Vec<(usize, f64, f64)>>,
    /// Those that others can be put on.
    supports: Vec<usize>,
}

impl State {
    pub fn is_held(&self) -> bool {
        !self.holder.is_empty()
    }

    fn turn(&self) -> Quat {
        Quat::from_rotation_z(self.heading)
    }
}

impl Thing {
    /// `None` before it is made.
    pub fn state(&self, time: f64) -> Option<&State> {
        self.states[..self.states.partition_point(|state| state.time <= time + 1e-6)].last()
    }

    /// From 0 for shut to 1 for open.
    fn opening(&self, time: f64) -> f32 {
        let moved = |pair: &[State]| {
            let share = ((time - pair[1].time + SWING.0) / (SWING.0 + SWING.1)).clamp(0.0, 1.0) as f32;
            (f32::from(pair[1].is_open) - f32::from(pair[0].is_open)) * share * share * (3.0 - 2.0 * share)
        };
        f32::from(self.states[0].is_open) + self.states.windows(2).map(moved).sum::<f32>()
    }
}

impl Things {
    pub fn read(
        dir: &Path,
        setting: &Setting,
        kinds: &IndexMap<String, Kind>,
        site: &Site,
        to: f64,
    ) -> Result<Self, Problem> {
        let mut things =
            Self { all: Vec::new(), numbers: Default::default(), holdings: Default::default(), supports: Vec::new() };
        for group in TableReader::open(dir, &TABLE)?.groups() {
            for (object, holder) in
                Objects::read(group, setting)?.iter().take_while(|row| row.0.time <= to + 2.0 * LOOK_AHEAD)
            {
                let number = *things.numbers.entry(object.name.into()).or_insert_with(|| {
                    let unknown = Kind { lineage: vec![object.kind.into()], grasp: [0.0, 0.0, 1.0] };
                    let form = Form::new(kinds.get(object.kind).unwrap_or(&unknown), object.size);
                    things.all.push(Thing { name: object.name.into(), form, states: Vec::new() });
                    things.all.len() - 1
                });
                let has = |state: &str| object.state.split(' ').any(|it| it == state);
                things.all[number].states.push(State {
                    time: object.time,
                    level: object.level,
                    at: site.flat(object.position).extend(site.floors[usize::from(object.level)]),
                    heading: object.heading,
                    holder: holder.into(),
                    is_there: !object.gone && !has("arrived=false"),
                    is_open: has("open=true"),
                    slides: has("slides=true"),
                });
            }
        }
        for (number, Thing { states, form, .. }) in things.all.iter().enumerate() {
            let turns: Vec<&State> = states.chunk_by(|a, b| a.holder == b.holder).map(|alike| &alike[0]).collect();
            for (at, state) in turns.iter().enumerate().filter(|turn| turn.1.is_held()) {
                let until = turns.get(at + 1).map_or(f64::INFINITY, |next| next.time);
                things.holdings.entry(state.holder.clone()).or_default().push((number, state.time, until));
            }
            things.supports.extend(form.top().map(|_| number));
        }
        things.holdings.values_mut().for_each(|held| held.sort_by(|a, b| a.1.total_cmp(&b.1)));
        Ok(things)
    }

    pub fn held_by(&self, person: &str) -> impl Iterator<Item = (usize, f64, f64)> {
        self.holdings.get(person).into_iter().flatten().copied()
    }

    pub fn is_on_a_door(&self, thing: &Thing) -> bool {
        let is_near = |door: &Thing| {
            door.form.is_door() && door.states[0].at.distance(thing.states[0].at) < ON_DOOR.max(0.5 * door.form.size.y)
        };
        thing.form.is_handle() && self.all.iter().any(is_near)
    }

    /// Of the top of the object with this name.
    pub fn seat_height(&self, name: &str, time: f64) -> Option<f32> {
        let seat = &self.all[*self.numbers.get(name)?];
        Some(seat.state(time)?.at.z + seat.form.seat())
    }

    /// The height above the floor of whatever furniture a portable thing is over.
    fn support(&self, thing: &Thing, state: &State) -> f32 {
        let under = self.supports.iter().filter(|_| thing.form.is_portable()).filter_map(|&other| {
            let (form, other) = (&self.all[other].form, self.all[other].state(state.time)?);
            let offset = (other.turn().conjugate() * (state.at - other.at)).abs();
            form.top().filter(|_| other.is_there && offset.cmple((0.5 * form.size).extend(0.1)).all())
        });
        under.fold(0.0, f32::max)
    }

    /// How far above the height that its kind gives an object's grasp site is, because it stands on furniture.
    pub fn raised(&self, name: &str, time: f64) -> f32 {
        let raised =
            |thing: &Thing| Some(self.support(thing, thing.state(time)?) + thing.form.hang() - thing.form.grasp.z);
        let thing = self.numbers.get(name).map(|&number| &self.all[number]);
        thing.filter(|thing| thing.form.is_portable()).and_then(raised).unwrap_or(0.0).max(0.0)
    }

    /// Where a hand takes something that lies.
    pub fn grip(&self, thing: usize, time: f64) -> Option<Vec3> {
        let (thing, state) = (&self.all[thing], self.all[thing].state(time)?);
        let grip = state.at + state.turn() * thing.form.grasp + Vec3::Z * self.raised(&thing.name, time);
        (state.is_there && !state.is_held()).then_some(grip)
    }

    /// Where the origin of its shape is when nobody holds it, how it is turned, and whether it is seen.
    pub fn lying(&self, thing: &Thing, time: f64) -> ((Vec3, Quat), bool) {
        let made = thing.state(time);
        let (state, form) = (made.unwrap_or(&thing.states[0]), &thing.form);
        let (mut at, mut turn) = (state.at, state.turn());
        if form.is_door() {
            // It turns on the edge away from its handle.
            let (opening, hinge) = (thing.opening(time), Vec2::new(0.0, -0.5 * form.size.y).extend(0.0));
            let swing = Quat::from_rotation_z(if state.slides { 0.0 } else { -1.5 * opening });
            at += turn * if state.slides { 1.9 * opening * hinge } else { hinge - swing * hinge };
            turn *= swing;
        } else if form.is_portable() {
            let (support, floating) = (self.support(thing, state), form.grasp.z - form.hang());
            at.z += if floating > support + NEAR_FLOOR { floating } else { support };
        }
        ((at, turn), made.is_some_and(|state| state.is_there && !state.is_held()))
    }
}
