//! Rows read back from one row group of a table.

use passerby_source::Problem;

use crate::schema::{actions, decisions, notes, objects, trajectories};
use crate::table::{Group, Rows, Words};
use crate::{Action, NoteKind, Object, Pose, Setting};

/// Each row's position in the setting's levels.
fn levels(group: Group<'_>, names: &Words, setting: &Setting) -> Result<Vec<u16>, Problem> {
    let find = |name: &String| {
        let level = setting.levels.iter().position(|level| level.name == *name);
        level
            .map(|level| level as u16)
            .ok_or_else(|| group.damaged(format!("the level `{name}` is not in setting.json")))
    };
    let levels = names.dictionary.iter().map(find).collect::<Result<Vec<u16>, _>>()?;
    Ok(names.ids.iter().map(|&id| levels[id as usize]).collect())
}

pub struct Poses {
    time: Vec<f64>,
    person: Vec<u32>,
    level: Vec<u16>,
    position: [Vec<f64>; 3],
    heading: Vec<f32>,
    gaze: Vec<f32>,
    speed: Vec<f32>,
    pub posture: Words,
    pub activity: Words,
}

impl Poses {
    pub fn read(group: Group<'_>, rows: Rows<'_>, setting: &Setting) -> Result<Self, Problem> {
        use trajectories::Column::*;
        Ok(Self {
            time: group.doubles(Time, rows)?,
            person: group.people(PersonIndex, rows, setting.people.len())?,
            level: levels(group, &group.words(Level, rows)?, setting)?,
            position: [group.doubles(X, rows)?, group.doubles(Y, rows)?, group.doubles(Z, rows)?],
            heading: group.floats(Heading, rows)?,
            gaze: group.floats(Gaze, rows)?,
            speed: group.floats(Speed, rows)?,
            posture: group.words(Posture, rows)?,
            activity: group.words(Activity, rows)?,
        })
    }

    pub fn iter(&self) -> impl Iterator<Item = Pose<'_>> {
        (0..self.time.len()).map(|row| Pose {
            time: self.time[row],
            person: self.person[row],
            level: self.level[row],
            x: self.position[0][row],
            y: self.position[1][row],
            z: self.position[2][row],
            heading: self.heading[row],
            gaze: self.gaze[row],
            speed: self.speed[row],
            posture: self.posture.get(row),
            activity: self.activity.get(row),
        })
    }
}

pub struct Actions {
    person: Vec<u32>,
    action: Words,
    target: Words,
    start: Vec<f64>,
    end: Vec<Option<f64>>,
    outcome: Words,
    reason: Words,
    purpose: Words,
}

impl Actions {
    pub fn read(group: Group<'_>, rows: Rows<'_>, setting: &Setting) -> Result<Self, Problem> {
        use actions::Column;
        Ok(Self {
            person: group.people(Column::PersonIndex, rows, setting.people.len())?,
            action: group.words(Column::Action, rows)?,
            target: group.words(Column::Target, rows)?,
            start: group.doubles(Column::Start, rows)?,
            end: group.optional_doubles(Column::End, rows)?,
            outcome: group.words(Column::Outcome, rows)?,
            reason: group.words(Column::Reason, rows)?,
            purpose: group.words(Column::Purpose, rows)?,
        })
    }

    pub fn iter(&self) -> impl Iterator<Item = Action<'_>> {
        (0..self.person.len()).map(|row| Action {
            person: self.person[row],
            action: self.action.get(row),
            target: self.target.get(row),
            start: self.start[row],
            end: self.end[row],
            outcome: self.outcome.get(row),
            reason: self.reason.get(row),
            purpose: self.purpose.get(row),
        })
    }
}

pub struct Objects {
    /// The time, x and y; the heading, depth and width; and the name, kind, holder and state.
    doubles: [Vec<f64>; 3],
    floats: [Vec<f32>; 3],
    words: [Words; 4],
    level: Vec<u16>,
    gone: Vec<bool>,
}

impl Objects {
    pub fn read(group: Group<'_>, setting: &Setting) -> Result<Self, Problem> {
        use objects::Column::*;
        let (doubles, floats) = (|column| group.doubles(column, Rows::All), |column| group.floats(column, Rows::All));
        let words = |column| group.words(column, Rows::All);
        Ok(Self {
            doubles: [doubles(Time)?, doubles(X)?, doubles(Y)?],
            floats: [floats(Heading)?, floats(Depth)?, floats(Width)?],
            words: [words(Object)?, words(Kind)?, words(Holder)?, words(State)?],
            level: levels(group, &words(Level)?, setting)?,
            gone: group.flags(Gone, Rows::All)?,
        })
    }

    /// Each row with the name of its holder, in place of their number.
    pub fn iter(&self) -> impl Iterator<Item = (Object<'_>, &str)> {
        (0..self.gone.len()).map(|row| {
            let ([time, x, y], [heading, depth, width]) =
                (self.doubles.each_ref().map(|it| it[row]), self.floats.each_ref().map(|it| it[row]));
            let ([name, kind, holder, state], level, gone) =
                (self.words.each_ref().map(|it| it.get(row)), self.level[row], self.gone[row]);
            (
                Object {
                    time,
                    name,
                    kind,
                    level,
                    position: [x, y],
                    heading,
                    size: [depth, width],
                    holder: None,
                    gone,
                    state,
                },
                holder,
            )
        })
    }
}

#[derive(Clone, Debug)]
#[cfg_attr(not(feature = "replay"), allow(dead_code, reason = "only the page uses who and where"))]
pub struct StoredNote {
    pub time: f64,
    pub person: u32,
    pub kind: NoteKind,
    pub subject: String,
    pub detail: String,
    /// A name, or empty.
    pub other: String,
    pub level: u16,
    pub position: [f64; 2],
}

pub fn read_notes(group: Group<'_>, rows: Rows<'_>, setting: &Setting) -> Result<Vec<StoredNote>, Problem> {
    use notes::Column::*;
    let (time, x, y) = (group.doubles(Time, rows)?, group.doubles(X, rows)?, group.doubles(Y, rows)?);
    let person = group.people(PersonIndex, rows, setting.people.len())?;
    let level = levels(group, &group.words(Level, rows)?, setting)?;
    let (kind, subject) = (group.words(Kind, rows)?, group.words(Subject, rows)?);
    let (detail, other) = (group.words(Detail, rows)?, group.words(Other, rows)?);
    let note = |row| {
        let kind = kind.get(row);
        Ok(StoredNote {
            time: time[row],
            person: person[row],
            kind: NoteKind::named(kind).ok_or_else(|| group.damaged(format!("`{kind}` is no kind of note")))?,
            subject: subject.get(row).to_owned(),
            detail: detail.get(row).to_owned(),
            other: other.get(row).to_owned(),
            level: level[row],
            position: [x[row], y[row]],
        })
    };
    (0..time.len()).map(note).collect()
}

#[derive(Clone, Debug)]
pub struct StoredDecision {
    pub time: f64,
    pub behaviour: String,
    pub network: String,
    pub node: String,
    pub choice: String,
    /// A case, as JSON.
    pub inputs: String,
}

pub fn read_decisions(group: Group<'_>, rows: Rows<'_>) -> Result<Vec<StoredDecision>, Problem> {
    use decisions::Column::*;
    let time = group.doubles(Time, rows)?;
    let (behaviour, network) = (group.words(Behaviour, rows)?, group.words(Network, rows)?);
    let (node, choice) = (group.words(Node, rows)?, group.words(Choice, rows)?);
    let decisions = group.texts(Inputs, rows)?.into_iter().enumerate().map(|(row, inputs)| StoredDecision {
        time: time[row],
        behaviour: behaviour.get(row).to_owned(),
        network: network.get(row).to_owned(),
        node: node.get(row).to_owned(),
        choice: choice.get(row).to_owned(),
        inputs,
    });
    Ok(decisions.collect())
}
