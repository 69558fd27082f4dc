//! Who knows whom, as a scene gives it.

use std::collections::HashMap;

use passerby_source::{Problem, Problems, Source, Spanned};
use schemars::JsonSchema;
use serde::Deserialize;

use super::Cast;
use super::file::{Name, SceneFile};
use super::sheet::Sheet;
use crate::Files;
use crate::library::{locate, within};

/// How much two people like each other, if the file does not say.
pub(super) const USUAL_LIKING: f64 = 0.7;

/// Two people who know each other.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct TieFile {
    between: [Name; 2],
    /// From 0 to 1: one number for both, or how much the first likes the second and then the reverse.
    liking: Option<Spanned<Liking>>,
}

#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected a number from 0 to 1, or a list of two")]
enum Liking {
    Mutual(f64),
    Each([f64; 2]),
}

/// One direction of an acquaintance. The other is the same, unless it has a tie of its own.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tie {
    pub from: u32,
    pub to: u32,
    pub liking: f32,
}

/// Finds many people by name.
pub(super) struct Roll<'a> {
    cast: &'a Cast,
    numbers: HashMap<&'a str, u32>,
}

impl<'a> Roll<'a> {
    pub fn new(cast: &'a Cast) -> Self {
        Self { cast, numbers: cast.members.iter().map(|member| member.name.as_str()).zip(0..).collect() }
    }

    pub fn find(&self, name: &str) -> Result<u32, Problem> {
        self.numbers.get(name).map_or_else(|| self.cast.find(name), |&person| Ok(person))
    }

    fn tie(&self, [from, to]: [&str; 2], liking: f64) -> Result<Tie, Problem> {
        let tie =
            Tie { from: self.find(from)?, to: self.find(to)?, liking: within(liking, "liking", [0.0, 1.0])? as f32 };
        if tie.from == tie.to { Err(Problem::new(format!("`{from}` is on both sides of this tie"))) } else { Ok(tie) }
    }
}

pub(super) fn load(source: &Source, file: &SceneFile, files: &mut Files, cast: &Cast) -> Result<Vec<Tie>, Problems> {
    if file.tie.is_empty() && file.ties.is_none() {
        return Ok(Vec::new());
    }
    let (roll, mut ties, mut problems) = (Roll::new(cast), Vec::new(), Problems::default());
    for TieFile { between: [a, b], liking } in &file.tie {
        let [there, back] = match liking.as_ref().map_or(Liking::Mutual(USUAL_LIKING), |liking| *liking.get_ref()) {
            Liking::Mutual(liking) => [liking; 2],
            Liking::Each(likings) => likings,
        };
        let both = roll
            .tie([a.get_ref(), b.get_ref()], there)
            .and_then(|tie| Ok([tie, roll.tie([b.get_ref(), a.get_ref()], back)?]));
        ties.extend(problems.keep(both.map_err(|problem| locate(problem, source, a))).into_iter().flatten());
    }
    if let Some(path) = &file.ties {
        let table = files.beside_scene(path.get_ref()).map_err(|problem| locate(problem, source, path));
        ties.extend(problems.keep(table.and_then(|table| read(&table, &roll))).unwrap_or_default());
    }
    problems.or(ties)
}

fn read(source: &Source, roll: &Roll) -> Result<Vec<Tie>, Problems> {
    let mut listed = HashMap::new();
    Sheet::read(source, &["person", "knows", "liking"], 2)?.each_row(|cells| {
        let names = [cells.required("person")?, cells.required("knows")?];
        let tie = roll.tie(names, cells.number("liking", [0.0, 1.0])?.unwrap_or(USUAL_LIKING))?;
        match listed.insert((tie.from, tie.to), tie.liking) {
            Some(before) if before != tie.liking => {
                Err(Problem::new(format!("an earlier row gives `{}` another liking for `{}`", names[0], names[1]))
                    .into())
            }
            _ => Ok(tie),
        }
    })
}
