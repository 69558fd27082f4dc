//! Finding people by name, and adding those whom a host brings during a run.

use std::sync::OnceLock;

use passerby_source::{Problem, Problems, Source};
use passerby_space::route::Footing;
use serde::{Deserialize, Serialize};

use super::crowd::Given;
use super::file::CrowdFile;
use super::{Member, Scene, find};
use crate::random::hash;

/// The last crowd of every scene. It starts empty, and has those who are added to no other.
const ADDED: &str = "added people";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Guest {
    pub name: String,
    pub crowd: usize,
    pub start: Option<(u16, Footing)>,
    pub heading: Option<f32>,
    pub goal: Option<u32>,
    pub traits: Vec<(usize, f32)>,
}

pub(super) fn crowd_of_the_added(others: &[CrowdFile]) -> Result<Option<CrowdFile>, Problems> {
    let is_taken = others.iter().any(|crowd| crowd.name.get_ref() == ADDED);
    (!is_taken).then(|| Source::new("", format!("name = '{ADDED}'\ncount = 0")).toml()).transpose()
}

impl Scene {
    /// The number of the person with this name.
    pub fn person(&self, name: &str) -> Result<u32, Problem> {
        self.exactly(name).map_or_else(|| self.cast.find(name), Ok)
    }

    fn exactly(&self, name: &str) -> Option<u32> {
        self.cast.exactly(name).or_else(|| self.added.get(name).copied())
    }

    pub(crate) fn crowd_to_join(&self, name: Option<&str>) -> Result<usize, Problem> {
        find(name.unwrap_or(ADDED), "crowd", self.cast.crowds.iter().map(|crowd| crowd.name.as_str()))
    }

    /// The name that is asked for, if nobody has it; with none, one after the crowd.
    pub(crate) fn free_name(&self, asked: Option<&str>, crowd: Option<&str>) -> Result<String, Problem> {
        match asked {
            Some(name) if self.exactly(name).is_some() => {
                Err(Problem::new(format!("there is already someone called `{name}`")))
            }
            Some(name) => Ok(name.to_owned()),
            None => {
                let mut names =
                    (self.members().len() + 1..).map(|number| format!("{}-{number}", crowd.unwrap_or("person")));
                Ok(names.find(|name| self.exactly(name).is_none()).unwrap_or_default())
            }
        }
    }

    pub(crate) fn enrol(&mut self, guest: &Guest) {
        let &Guest { crowd, start, goal, .. } = guest;
        let (heading, traits, key) = (guest.heading.map(f64::from), guest.traits.clone(), hash(&guest.name));
        let given = Some(Box::new(Given { start, heading, goal, traits, ..Given::default() }));
        self.added.insert(guest.name.clone(), self.cast.members.len() as u32);
        self.cast.members.push(Member { name: guest.name.clone(), key, crowd, given, group: None });
        self.names = OnceLock::new();
    }
}
