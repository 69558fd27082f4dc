//! Trajectories as PedPy's text, which knows only whole-number ids and one floor.

use std::path::{Path, PathBuf};

use passerby_source::{Problem, csv_cell};

use super::frames::for_each_frame;
use super::target::{Target, beside};
use crate::Setting;
use crate::decimal::push_decimal;
use crate::selection::Filter;

/// Micrometres, so that rounding moves nobody across a line: PedPy takes 10 µm from one as on it.
const DECIMALS: u32 = 6;

/// Someone's unbroken stay on one level.
#[derive(Clone, Copy)]
struct Visit {
    id: usize,
    level: u16,
    last_frame: u64,
}

/// `out.txt` if there is only one level to write, and otherwise `out.LEVEL.txt` for each.
fn paths(file: &Path, setting: &Setting, filter: &Filter) -> Vec<PathBuf> {
    if filter.level.is_some() || setting.levels.len() == 1 {
        return vec![file.to_owned(); setting.levels.len()];
    }
    beside(&file.with_extension("txt"), setting.levels.iter().map(|level| level.name.as_str()))
}

pub(super) fn write(dir: &Path, setting: &Setting, filter: &Filter, file: &Path) -> Result<Vec<Target>, Problem> {
    // PedPy searches every comment for a rate and a unit, so no name of a user's may stand here.
    let header = format!("# framerate: {} fps\n# id frame x/m y/m z/m\n", filter.fps);
    let paths = paths(file, setting, filter);
    let mut targets: Vec<Option<Target>> = paths.iter().map(|_| None).collect();
    let mut ids = Target::create(file.with_extension("ids.csv"), b"id,person,level,file\n")?;
    let mut visits: Vec<Option<Visit>> = vec![None; setting.people.len()];
    let mut levels_visited = std::collections::HashSet::new();
    let (mut last_id, mut line) = (setting.people.len(), Vec::new());

    for_each_frame(dir, setting, filter, |frame| {
        frame.rows.iter().try_for_each(|row| {
            let (person, level) = (row.person as usize, usize::from(row.level));
            let id = match visits[person] {
                Some(visit) if visit.level == row.level && visit.last_frame + 1 == frame.number => visit.id,
                // Under their old id, PedPy would take someone who comes back to have walked straight there.
                _ => {
                    let is_back = !levels_visited.insert((person, level));
                    last_id += usize::from(is_back);
                    let id = if is_back { last_id } else { person + 1 };
                    let file = paths[level].file_name().unwrap_or_default().to_string_lossy();
                    let cells = [&*setting.people[person].name, &setting.levels[level].name, &file].map(csv_cell);
                    ids.write(format!("{id},{}\n", cells.join(",")).as_bytes())?;
                    id
                }
            };
            visits[person] = Some(Visit { id, level: row.level, last_frame: frame.number });

            line.clear();
            let [x, y, z] = row.position;
            for (number, decimals) in [(id as f64, 0), (frame.number as f64, 0), (x, DECIMALS), (y, DECIMALS), (z, 3)] {
                push_decimal(&mut line, number, decimals);
                line.push(b' ');
            }
            line.pop();
            line.push(b'\n');
            match &mut targets[level] {
                Some(target) => target,
                none => none.insert(Target::create(paths[level].clone(), header.as_bytes())?),
            }
            .write(&line)
        })
    })?;
    Ok(targets.into_iter().flatten().chain([ids]).collect())
}
