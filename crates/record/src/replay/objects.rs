//! The objects of a run, for the page.

use std::path::Path;

use foldhash::HashMap;
use passerby_source::Problem;
use passerby_viewer::{Object, ObjectChange, Scene};

use crate::Setting;
use crate::schema::objects::TABLE;
use crate::selection::Filter;
use crate::stored::Objects;
use crate::table::TableReader;

/// Later changes are left out.
const MOST_CHANGES: usize = 200_000;

pub fn read(dir: &Path, setting: &Setting, filter: &Filter, scene: &mut Scene) -> Result<(), Problem> {
    let (mut numbers, mut count) = (HashMap::<String, usize>::default(), 0);
    for group in TableReader::open(dir, &TABLE)?.groups() {
        for (row, holder) in Objects::read(group, setting)?.iter() {
            let (time, level) = (row.time, filter.level_number(row.level));
            if time > filter.to {
                return Ok(());
            }
            count += 1;
            if count > MOST_CHANGES {
                scene.thinning.push(format!("Objects are shown as they were at {time:.0} s from then on."));
                return Ok(());
            }
            let number = *numbers.entry(row.name.to_owned()).or_insert_with_key(|name| {
                let (kind, size) = (row.kind.to_owned(), row.size);
                scene.objects.push(Object { name: name.clone(), kind, size, changes: Vec::new() });
                scene.objects.len() - 1
            });
            scene.objects[number].changes.push(ObjectChange {
                time,
                level: level.unwrap_or(0),
                position: super::local(row.position, scene.origin),
                heading: row.heading,
                holder: holder.to_owned(),
                gone: row.gone || level.is_none() && holder.is_empty(),
                state: row.state.to_owned(),
            });
        }
    }
    Ok(())
}
