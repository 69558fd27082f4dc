//! Streaming a run into its folder.

use std::path::Path;

use passerby_source::Problem;

use crate::folder::Draft;
use crate::schema::{actions, bodies, decisions, notes, objects, trajectories};
use crate::stored::Actions;
use crate::table::Cell::{Double, Flag, Float, Index, OptionalDouble, Text};
use crate::table::{Layout, Rows, TableReader, TableWriter};
use crate::{Action, Decision, Note, Object, Pose, Setting, Shown};

/// Writes a run's tables, holding one row group of each in memory.
///
/// The tables get their names only in [`finish`](Self::finish); a recorder that is dropped leaves them as they were.
pub struct Recorder {
    people: Names,
    levels: Names,
    trajectories: TableWriter,
    decisions: TableWriter,
    actions: TableWriter,
    notes: TableWriter,
    objects: TableWriter,
    bodies: TableWriter,
    /// While it is set, rows of anyone for whom it does not hold are passed over. Its last value is for objects.
    pub(crate) only: Option<std::sync::Arc<[bool]>>,
}

/// Bytes on disk for each pose, with room for the decisions, notes and actions that come with it. A pose alone takes
/// about 21 when everyone is moving, and would take 53 with no compression at all.
const BYTES_PER_POSE: u64 = 40;
/// The page grows more slowly than the tables, and only to its limit.
const REPLAY_BYTES_PER_POSE: u64 = 12;
/// The setting, the empty tables and the page's own code.
const FIXED_BYTES: u64 = 4_000_000;

/// A safe estimate of the size of a run folder with so many rows of trajectories.
pub fn estimated_bytes(poses: u64) -> u64 {
    let replay = poses.saturating_mul(REPLAY_BYTES_PER_POSE).min(crate::MAX_REPLAY_BYTES as u64);
    poses.saturating_mul(BYTES_PER_POSE).saturating_add(FIXED_BYTES + replay)
}

struct Names {
    of: &'static str,
    names: Vec<String>,
}

impl Names {
    fn get(&self, index: impl Into<u32>) -> Result<&str, Problem> {
        let index = index.into();
        let unknown = || format!("a row names {} {index}, and the setting has {}", self.of, self.names.len());
        self.names.get(index as usize).map(String::as_str).ok_or_else(|| Problem::new(unknown()))
    }
}

impl Recorder {
    /// Starts a run in `dir`, which is made if need be.
    pub fn create(dir: &Path, setting: &Setting) -> Result<Self, Problem> {
        std::fs::create_dir_all(dir)
            .map_err(|error| Problem::in_file(dir.display(), format!("cannot be made: {error}")))?;
        setting.write(dir)?;
        Self::new(dir, setting, TableWriter::create)
    }

    /// Continues the finished run in `dir`. Actions that were still running are dropped, to be reported again.
    pub fn reopen(dir: &Path) -> Result<Self, Problem> {
        let setting = Setting::read(dir)?;
        let mut recorder = Self::new(dir, &setting, TableWriter::continue_from)?;
        for group in TableReader::open(dir, &actions::TABLE)?.groups() {
            let stored = Actions::read(group, Rows::All, &setting)?;
            stored
                .iter()
                .filter(|action| action.outcome != "running")
                .try_for_each(|action| recorder.action(&action))?;
        }
        Ok(recorder)
    }

    fn new(
        dir: &Path,
        setting: &Setting,
        open: fn(&Path, &Layout) -> Result<TableWriter, Problem>,
    ) -> Result<Self, Problem> {
        Ok(Self {
            people: Names { of: "person", names: setting.people.iter().map(|person| person.name.clone()).collect() },
            levels: Names { of: "level", names: setting.levels.iter().map(|level| level.name.clone()).collect() },
            trajectories: open(dir, &trajectories::TABLE)?,
            decisions: open(dir, &decisions::TABLE)?,
            notes: open(dir, &notes::TABLE)?,
            objects: open(dir, &objects::TABLE)?,
            // A run of an earlier release has none to continue.
            bodies: if dir.join(bodies::TABLE.file).exists() { open } else { TableWriter::create }(
                dir,
                &bodies::TABLE,
            )?,
            only: None,
            // Never copied whole, since some of its rows are dropped.
            actions: TableWriter::create(dir, &actions::TABLE)?,
        })
    }

    pub(crate) fn takes(&self, person: u32) -> bool {
        self.only.as_ref().is_none_or(|only| only.get(person as usize).or(only.last()) == Some(&true))
    }

    pub fn shown(&mut self, shown: &Shown) -> Result<(), Problem> {
        self.bodies.push(shown.cells(self.people.get(shown.person)?))
    }

    pub fn pose(&mut self, pose: &Pose<'_>) -> Result<(), Problem> {
        if !self.takes(pose.person) {
            return Ok(());
        }
        self.trajectories.push([
            Double(pose.time),
            Text(self.people.get(pose.person)?),
            Text(self.levels.get(pose.level)?),
            Double(pose.x),
            Double(pose.y),
            Double(pose.z),
            Float(pose.heading),
            Float(pose.gaze),
            Float(pose.speed),
            Text(pose.posture),
            Text(pose.activity),
            Index(pose.person),
        ])
    }

    pub fn decision(&mut self, decision: &Decision<'_>) -> Result<(), Problem> {
        if !self.takes(decision.person) {
            return Ok(());
        }
        let inputs = serde_json::to_string(&decision.inputs).map_err(|error| Problem::new(error.to_string()))?;
        self.decisions.push([
            Double(decision.time),
            Text(self.people.get(decision.person)?),
            Text(decision.network),
            Text(decision.choice),
            Text(&inputs),
            Text(decision.behaviour),
            Text(decision.node),
            Index(decision.person),
        ])
    }

    pub fn action(&mut self, action: &Action<'_>) -> Result<(), Problem> {
        if !self.takes(action.person) {
            return Ok(());
        }
        self.actions.push([
            Text(self.people.get(action.person)?),
            Text(action.action),
            Text(action.target),
            Double(action.start),
            OptionalDouble(action.end),
            Text(action.outcome),
            Text(action.reason),
            Text(action.purpose),
            Index(action.person),
        ])
    }

    pub fn note(&mut self, note: &Note<'_>) -> Result<(), Problem> {
        if !self.takes(note.person) {
            return Ok(());
        }
        self.notes.push([
            Double(note.time),
            Text(self.people.get(note.person)?),
            Text(note.kind.name()),
            Text(note.subject),
            Text(note.detail),
            Text(note.other.map_or(Ok(""), |other| self.people.get(other))?),
            Text(self.levels.get(note.level)?),
            Double(note.x),
            Double(note.y),
            Flag(note.notable),
            Index(note.person),
        ])
    }

    pub fn object(&mut self, object: &Object<'_>) -> Result<(), Problem> {
        if !self.takes(u32::MAX) {
            return Ok(());
        }
        self.objects.push([
            Double(object.time),
            Text(object.name),
            Text(object.kind),
            Text(self.levels.get(object.level)?),
            Double(object.position[0]),
            Double(object.position[1]),
            Float(object.heading),
            Float(object.size[0]),
            Float(object.size[1]),
            Text(object.holder.map_or(Ok(""), |holder| self.people.get(holder))?),
            Flag(object.gone),
            Text(object.state),
        ])
    }

    /// Completes all the tables, and only then puts them in place of any old ones.
    pub fn finish(self) -> Result<(), Problem> {
        self.drafts()?.into_iter().try_for_each(Draft::commit)
    }

    /// All the tables, complete but not yet in place.
    pub(crate) fn drafts(self) -> Result<Vec<Draft>, Problem> {
        Ok(vec![
            self.trajectories.finish()?,
            self.decisions.finish()?,
            self.actions.finish()?,
            self.notes.finish()?,
            self.objects.finish()?,
            self.bodies.finish()?,
        ])
    }
}
