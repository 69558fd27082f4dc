//! People who have their own tables for a network.

use passerby_action::Symbol;
use passerby_action::file::CodeList;
use passerby_source::{Problem, Problems, Source};
use schemars::JsonSchema;
use serde::Deserialize;

use super::Audience;
use super::file::Name;
use crate::Scene;
use crate::library::locate;

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct TablesFile {
    /// People, crowds or roles.
    who: CodeList,
    network: Name,
    /// A network with the same nodes, and other numbers.
    file: Name,
}

pub(crate) struct OwnTables {
    audience: Vec<Audience>,
    /// Each question of the usual network, and the one that takes its place.
    questions: Vec<(u32, u32)>,
}

impl OwnTables {
    pub(super) fn load(source: &Source, file: &TablesFile, scene: &mut Scene) -> Result<Self, Problems> {
        let audience = Audience::all_named(source, &file.who, scene)?;
        let usual = scene
            .library
            .consulted(file.network.get_ref())
            .map_err(|problem| locate(problem, source, &file.network))?;
        if !file.file.get_ref().contains('.') {
            return Err(locate(Problem::new("this must be the path of a network's file"), source, &file.file));
        }
        let (library, refuse) = (&mut scene.library, |problems| locate(problems, source, &file.file));
        let own = library.networks.require(file.file.get_ref(), "", &mut scene.files).map_err(refuse)?;
        let mut questions = Vec::new();
        for consult in &library.consults {
            if library.networks.questions[consult.question as usize].network == usual {
                let again =
                    library.networks.ask_again(consult.question, own).map_err(|problem| refuse(problem.into()))?;
                questions.push((consult.question, again));
            }
        }
        Ok(Self { audience, questions })
    }
}

impl Scene {
    /// The question that a person asks in place of the `usual` one. The last tables that are theirs count.
    pub(crate) fn question_of(&self, usual: u32, person: u32, role: impl Fn() -> Symbol) -> u32 {
        let own = self.own_tables.iter().rev().find_map(|tables| {
            let (_, own) = tables.questions.iter().find(|pair| pair.0 == usual)?;
            tables.audience.iter().any(|audience| audience.includes(person, role(), self)).then_some(*own)
        });
        own.unwrap_or(usual)
    }
}
