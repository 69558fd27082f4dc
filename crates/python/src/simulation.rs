//! A running scene. Columns cross as NumPy arrays.

use std::collections::BTreeMap;
use std::path::PathBuf;

use numpy::{Element, PyArray1, PyArray2, PyArrayMethods, PyReadonlyArray1, PyReadonlyArray2};
use passerby::motion::{EXPRESSIONS, JOINTS, Joint};
use passerby::{Drive, NewPerson, Settings, Setup, TraitValue};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyTuple};

use crate::bridge::{Signals, assignments, refused, to_json, warn};

#[pyclass(module = "passerby._native")]
pub struct Simulation(passerby::Simulation);

type Point = (f64, f64, Option<f64>);
type Mesh<'py> = (String, PyReadonlyArray2<'py, f64>, PyReadonlyArray2<'py, u32>, f64);
type Skeleton<'py> = (Bound<'py, PyArray1<i64>>, Bound<'py, PyArray2<f32>>, f32);

#[derive(FromPyObject)]
enum Trait {
    Name(String),
    Number(f32),
}

impl Trait {
    fn value(&self) -> TraitValue<'_> {
        match self {
            Self::Name(name) => TraitValue::Name(name),
            Self::Number(number) => TraitValue::Number(*number),
        }
    }
}

fn settings_of((threads, explains): (usize, bool)) -> Settings {
    Settings { threads, explains, ..Settings::default() }
}

fn table<'py, T: Element, const N: usize>(py: Python<'py>, rows: &[[T; N]]) -> PyResult<Bound<'py, PyArray2<T>>> {
    PyArray1::from_slice(py, rows.as_flattened()).reshape([rows.len(), N])
}

/// The array must be contiguous, with `N` columns.
fn rows<'a, T: Element, const N: usize>(array: &'a PyReadonlyArray2<T>) -> PyResult<&'a [[T; N]]> {
    Ok(array.as_slice()?.as_chunks().0)
}

/// Those of the joints, and of the face's expressions.
#[pyfunction]
pub fn names_in_poses() -> (Vec<&'static str>, Vec<&'static str>) {
    (Joint::ALL.map(Joint::name).into(), EXPRESSIONS.into())
}

impl Simulation {
    /// With no height, it is that of `person` if they are there, and otherwise of the only level.
    fn position(&self, (x, y, z): Point, person: Option<u32>) -> PyResult<[f64; 3]> {
        let world = self.0.world();
        let own = || Some(world.figure(person?)?.position[2]);
        let z = z.or_else(own).or((world.scene().levels().len() == 1).then_some(0.0));
        z.map(|z| [x, y, z]).ok_or_else(|| refused("the scene has several levels, so a position needs x, y and z"))
    }
}

#[pymethods]
impl Simulation {
    /// `scene` is a path, or else TOML.
    #[staticmethod]
    fn start(
        py: Python,
        scene: (PathBuf, Option<String>),
        seed: Option<u64>,
        set: &str,
        files: Vec<(String, String)>,
        meshes: Vec<Mesh>,
        settings: (usize, bool),
    ) -> PyResult<Self> {
        let mut setup =
            scene.1.map_or_else(|| Setup::open(scene.0), |text| Ok(Setup::from_text(&text))).map_err(refused)?;
        seed.into_iter().for_each(|seed| _ = setup.seed(seed));
        files.iter().for_each(|(path, text)| _ = setup.file(path, text));
        assignments(set)?.iter().try_for_each(|assignment| setup.set(assignment).map(drop)).map_err(refused)?;
        for (path, vertices, triangles, agent_radius) in &meshes {
            setup.triangles(path, rows(vertices)?, rows(triangles)?, *agent_radius).map_err(refused)?;
        }
        let simulation = py.detach(|| setup.start(settings_of(settings))).map_err(refused)?;
        warn(py, &simulation.world().scene().notices).map(|()| Self(simulation))
    }

    #[staticmethod]
    fn load(py: Python, path: PathBuf, settings: (usize, bool)) -> PyResult<Self> {
        py.detach(|| passerby::Simulation::load(path, settings_of(settings))).map(Self).map_err(refused)
    }

    #[staticmethod]
    fn from_bytes(py: Python, saved: &[u8], settings: (usize, bool)) -> PyResult<Self> {
        py.detach(|| passerby::Simulation::from_bytes(saved, settings_of(settings))).map(Self).map_err(refused)
    }

    fn to_bytes<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyBytes>> {
        py.detach(|| self.0.to_bytes()).map(|bytes| PyBytes::new(py, &bytes)).map_err(refused)
    }

    fn save(&self, py: Python, path: PathBuf) -> PyResult<()> {
        py.detach(|| self.0.save(path)).map_err(refused)
    }

    fn step(&mut self, py: Python, ticks: u64) -> PyResult<()> {
        Signals::during(py, |signals| {
            (0..ticks).take_while(|_| signals.check().is_continue()).for_each(|_| self.0.step())
        })
    }

    fn clock(&self) -> (f64, u64, bool) {
        (self.0.time(), self.0.digest(), self.0.is_over())
    }

    fn positions<'py>(&mut self, py: Python<'py>) -> PyResult<Bound<'py, PyArray2<f64>>> {
        table(py, &self.0.people().position)
    }

    fn people<'py>(&mut self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        let people = self.0.people();
        let [person, posture, gesture, activity] =
            [&people.person, &people.posture, &people.gesture, &people.activity].map(|it| PyArray1::from_slice(py, it));
        let [velocity, facing, gaze] = [&people.velocity, &people.facing, &people.gaze].map(|it| table(py, it));
        let level = PyArray1::from_slice(py, &people.level);
        (person, table(py, &people.position)?, velocity?, facing?, gaze?, level, posture, gesture, activity)
            .into_pyobject(py)
    }

    fn wishes<'py>(&mut self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        let wishes = self.0.wishes();
        (table(py, &wishes.target)?, PyArray1::from_slice(py, &wishes.speed), table(py, &wishes.velocity)?)
            .into_pyobject(py)
    }

    fn word(&self, number: u32) -> Option<&str> {
        self.0.word(number)
    }

    fn person(&self, name: &str) -> PyResult<u32> {
        self.0.person(name).map_err(refused)
    }

    fn name(&self, person: u32) -> PyResult<&str> {
        self.0.name(person).map_err(refused)
    }

    fn report(&self, what: &str, person: u32) -> PyResult<String> {
        match what {
            "summary" => to_json(&self.0.summary()),
            "happenings" => to_json(&self.0.happenings()),
            "contacts" => to_json(&self.0.contacts()),
            "objects" => to_json(&self.0.objects().collect::<Vec<_>>()),
            "events" => to_json(&self.0.events().collect::<Vec<_>>()),
            "traits" => to_json(&self.0.traits(person).map_err(refused)?.into_iter().collect::<BTreeMap<_, _>>()),
            "goals" => to_json(&self.0.goals(person).map_err(refused)?),
            "actions" => to_json(&self.0.actions(person).map_err(refused)?),
            _ => Err(refused(format!("there is no report of `{what}`"))),
        }
    }

    /// As text and as JSON.
    fn why(&self, person: u32) -> PyResult<(String, String)> {
        let story = self.0.why(person).map_err(refused)?;
        Ok((story.to_string(), to_json(&story)?))
    }

    /// `names` are their own, their crowd's and their goal's.
    fn add_person(
        &mut self,
        names: [Option<String>; 3],
        position: Option<Point>,
        heading: Option<f32>,
        traits: Vec<(String, Trait)>,
    ) -> PyResult<u32> {
        let [name, crowd, goal] = names.each_ref().map(Option::as_deref);
        let traits: Vec<_> = traits.iter().map(|(name, given)| (name.as_str(), given.value())).collect();
        let position = position.map(|position| self.position(position, None)).transpose()?;
        self.0.add_person(&NewPerson { name, crowd, position, heading, goal, traits: &traits }).map_err(refused)
    }

    fn remove_person(&mut self, person: u32) -> PyResult<()> {
        self.0.remove_person(person).map_err(refused)
    }

    fn set_trait(&mut self, person: u32, name: &str, value: Trait) -> PyResult<()> {
        self.0.set_trait(person, name, value.value()).map_err(refused)
    }

    fn instruct(&mut self, text: &str) -> PyResult<()> {
        self.0.instruct(text).map_err(refused)
    }

    fn add_object(&mut self, kind: &str, position: Point, heading: f32) -> PyResult<u32> {
        self.0.add_object(kind, self.position(position, None)?, heading).map_err(refused)
    }

    fn remove_object(&mut self, object: u32) -> PyResult<()> {
        self.0.remove_object(object).map_err(refused)
    }

    fn start_event_at(&mut self, kind: &str, person: u32) -> PyResult<()> {
        self.0.start_event_at(kind, person).map_err(refused)
    }

    fn start_event_on(&mut self, kind: &str, position: Point) -> PyResult<()> {
        self.0.start_event_on(kind, self.position(position, None)?).map_err(refused)
    }

    fn trigger(&mut self, event: &str) -> PyResult<()> {
        self.0.trigger(event).map_err(refused)
    }

    fn stop_event(&mut self, event: u32) -> PyResult<()> {
        self.0.stop_event(event).map_err(refused)
    }

    fn set_door(&mut self, door: &str, open: bool) -> PyResult<()> {
        self.0.set_door(door, open).map_err(refused)
    }

    /// `angles` are the heading and the gaze, and `words` the posture and the gesture.
    fn drive(
        &mut self,
        person: u32,
        position: Point,
        angles: [Option<f32>; 2],
        words: [Option<String>; 2],
        radius: f32,
        heeded: f32,
    ) -> PyResult<()> {
        let ([heading, gaze], [posture, gesture]) = (angles, words.each_ref().map(Option::as_deref));
        let position = self.position(position, Some(person))?;
        self.0.drive(person, &Drive { position, heading, gaze, posture, gesture, radius, heeded }).map_err(refused)
    }

    fn let_go(&mut self, person: u32) -> PyResult<()> {
        self.0.let_go(person).map_err(refused)
    }

    fn say(&mut self, person: u32, sentence: &str) -> PyResult<Option<u32>> {
        self.0.say(person, sentence).map_err(refused)
    }

    fn set_minds_only(&mut self, on: bool) {
        self.0.set_minds_only(on);
    }

    fn place(
        &mut self,
        people: PyReadonlyArray1<u32>,
        positions: PyReadonlyArray2<f64>,
        headings: Option<PyReadonlyArray1<f32>>,
    ) -> PyResult<()> {
        let headings = headings.as_ref().map(|headings| headings.as_slice()).transpose()?;
        self.0.place(people.as_slice()?, rows(&positions)?, headings).map_err(refused)
    }

    /// Of those who are there: their numbers, their joints' positions and turns, their fingers and their faces.
    fn poses<'py>(
        &mut self,
        py: Python<'py>,
        people: PyReadonlyArray1<u32>,
        time: f64,
    ) -> PyResult<Bound<'py, PyTuple>> {
        let (mut present, mut joints, mut turns, mut curls, mut face) = (vec![], vec![], vec![], vec![], vec![]);
        let origin = self.0.pose_origin();
        for &person in people.as_slice()? {
            let Some(pose) = self.0.pose(person, time).map_err(refused)? else { continue };
            let placed = self.0.skeleton(person).map_err(refused)?.place(&pose);
            present.push(person);
            joints.extend(placed.positions.0.map(|at| [0, 1, 2].map(|axis| origin[axis] + f64::from(at[axis]))));
            turns.extend(pose.turns.0.map(|turn| turn.to_array()));
            curls.extend(pose.curls.map(|curl| curl.to_array()));
            face.push(pose.face);
        }
        let count = present.len();
        let (joints, turns) =
            (table(py, &joints)?.reshape([count, JOINTS, 3])?, table(py, &turns)?.reshape([count, JOINTS, 4])?);
        (PyArray1::from_vec(py, present), joints, turns, table(py, &curls)?.reshape([count, 2, 3])?, table(py, &face)?)
            .into_pyobject(py)
    }

    fn skeleton<'py>(&mut self, py: Python<'py>, person: u32) -> PyResult<Skeleton<'py>> {
        let skeleton = self.0.skeleton(person).map_err(refused)?;
        let parents = Joint::ALL.map(|joint| joint.parent().map_or(-1, |parent| parent as i64));
        Ok((
            PyArray1::from_slice(py, &parents),
            table(py, &skeleton.offsets.0.map(|offset| offset.to_array()))?,
            skeleton.height,
        ))
    }
}
