//! `staging.json`: what an animated export needs beside the setting. Runs of earlier releases have none.

use std::path::Path;

use indexmap::IndexMap;
use passerby_sim::World;
use passerby_source::Problem;
use serde::{Deserialize, Serialize};

use crate::Casting;
use crate::folder::{damaged, unreadable, write_whole};

const FILE: &str = "staging.json";

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Kind {
    /// Its name, and then that of each more general kind.
    pub lineage: Vec<String>,
    /// Where a hand takes it: ahead, to the left and up.
    pub grasp: [f32; 3],
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Staging {
    pub kinds: IndexMap<String, Kind>,
    /// Its paths lead from the run's `inputs`.
    pub casting: Casting,
}

impl Staging {
    pub fn of(world: &World) -> Self {
        let kind = |kind: passerby_sim::KindOfObject| {
            let lineage: Vec<String> = kind.lineage.into_iter().map(str::to_owned).collect();
            (lineage.first().cloned().unwrap_or_default(), Kind { lineage, grasp: kind.grasp })
        };
        Self { kinds: world.kinds_of_object().map(kind).collect(), casting: Casting::of(world.scene()) }
    }

    pub fn write(&self, dir: &Path) -> Result<(), Problem> {
        write_whole(dir.join(FILE), &serde_json::to_vec(self).map_err(|error| Problem::new(error.to_string()))?)
    }

    pub fn read(dir: &Path) -> Result<Self, Problem> {
        let path = dir.join(FILE);
        match std::fs::read(&path) {
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => Ok(Self::default()),
            Err(error) => Err(unreadable(&path, &error)),
            Ok(bytes) => serde_json::from_slice(&bytes).map_err(|error| damaged(&path, error)),
        }
    }
}
