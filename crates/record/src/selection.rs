//! A part of a run: some of its time, its people and its levels.

use std::path::Path;

use passerby_action::TICKS_PER_SECOND;
use passerby_source::Problem;

use crate::Setting;
use crate::schema::trajectories::{self, Column};
use crate::table::{Group, TableReader};

/// Seconds. Times closer than this are the same, rounded differently.
pub(crate) const SAME_TIME: f64 = 1e-6;
const RATES: std::ops::RangeInclusive<f64> = 0.001..=1000.0;

/// The default is the whole run.
#[derive(Clone, Debug, Default)]
pub struct Selection {
    /// Seconds; both ends are included.
    pub from: Option<f64>,
    pub to: Option<f64>,
    /// Frames a second; as recorded if `None`.
    pub fps: Option<f64>,
    pub level: Option<String>,
    /// Everyone if empty.
    pub people: Vec<String>,
}

/// A selection, checked against a run.
#[derive(Clone)]
pub(crate) struct Filter {
    pub from: f64,
    pub to: f64,
    pub fps: f64,
    pub level: Option<u16>,
    /// For each of the setting's people, whether they are wanted.
    pub people: Option<Vec<bool>>,
}

impl Filter {
    pub fn new(selection: &Selection, dir: &Path, setting: &Setting) -> Result<Self, Problem> {
        let (from, to) = (selection.from.unwrap_or(0.0), selection.to.unwrap_or(f64::INFINITY));
        if !(0.0..=to).contains(&from) {
            return Err(Problem::new(format!("the selection from {from} s to {to} s holds no time")));
        }
        let fps = selection.fps.unwrap_or(TICKS_PER_SECOND / f64::from(setting.ticks_per_pose.max(1)));
        if selection.fps.is_some() && !RATES.contains(&fps) {
            let (least, most) = RATES.into_inner();
            return Err(Problem::new(format!("the rate must be from {least} to {most} frames a second, not {fps}")));
        }
        if let Some(last) = TableReader::open(dir, &trajectories::TABLE)?.groups().next_back()
            && let end = *last.span(Column::Time)?.end()
            && from > end + SAME_TIME
        {
            return Err(Problem::in_file(dir.display(), format!("nobody was recorded after {end} s")));
        }

        let level = selection.level.as_ref().map(|name| {
            let names = || setting.levels.iter().map(|level| &level.name);
            let unknown = || Problem::in_file(dir.display(), format!("there is no level called `{name}` in this run"));
            names().position(|known| known == name).ok_or_else(|| unknown().suggest(name, names()))
        });
        let mut people = None;
        for name in &selection.people {
            people.get_or_insert_with(|| vec![false; setting.people.len()])[setting.person(dir, name)?] = true;
        }
        Ok(Self { from, to, fps, level: level.transpose()?.map(|level| level as u16), people })
    }

    pub fn has_level(&self, level: u16) -> bool {
        self.level.is_none_or(|wanted| wanted == level)
    }

    /// The row groups of the trajectories with any time in the selection, or within `margin` seconds of it.
    pub fn groups<'t>(&self, table: &'t TableReader, margin: f64) -> Result<Vec<Group<'t>>, Problem> {
        let mut groups = Vec::new();
        for group in table.groups() {
            let span = group.span(Column::Time)?;
            if *span.end() >= self.from - margin - SAME_TIME && *span.start() <= self.to + margin + SAME_TIME {
                groups.push(group);
            }
        }
        Ok(groups)
    }
}

#[cfg(feature = "replay")]
impl Filter {
    pub fn has_time(&self, time: f64) -> bool {
        (self.from - SAME_TIME..=self.to + SAME_TIME).contains(&time)
    }

    pub fn has_person(&self, person: usize) -> bool {
        self.people.as_ref().is_none_or(|wanted| wanted[person])
    }

    /// A level's position among those selected.
    pub fn level_number(&self, level: u16) -> Option<u16> {
        self.has_level(level).then(|| level - self.level.unwrap_or(0))
    }
}
