//! Who has which ensemble, and when one of its models decides alone.

use std::ops::Range;

use passerby_action::file::CodeList;
use passerby_action::{NEVER, Symbol, Tick, ticks};
use passerby_source::{Problem, Problems, Source, Spanned};
use schemars::JsonSchema;
use serde::Deserialize;

use super::file::{Name, SceneFile};
use super::{Audience, find, seconds};
use crate::library::locate;
use crate::{Files, Scene};

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct GivenFile {
    /// An ensemble of one of the scene's library files.
    name: Name,
    /// People, crowds or roles.
    who: CodeList,
}

/// One model of an ensemble decides, whatever its weight.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct SoloFile {
    /// People, crowds or roles.
    who: CodeList,
    model: Name,
    /// The seconds between which it holds.
    from: Option<Spanned<f64>>,
    until: Option<Spanned<f64>>,
}

struct Solo {
    audience: Vec<Audience>,
    /// For each ensemble, its model of that name.
    models: Vec<Option<usize>>,
    during: Range<Tick>,
}

/// Of those that fit someone, the last counts.
#[derive(Default)]
pub(crate) struct Ensembles {
    given: Vec<(Vec<Audience>, usize)>,
    solos: Vec<Solo>,
}

impl Ensembles {
    pub(super) fn load(source: &Source, file: &SceneFile, scene: &mut Scene) -> Result<Self, Problems> {
        let mut problems = Problems::default();
        let give = |GivenFile { name, who }: &GivenFile| {
            let ensemble = find(name.get_ref(), "ensemble", scene.ensemble_names());
            let ensemble = ensemble.map_err(|problem| locate(problem, source, name))?;
            Ok::<_, Problems>((Audience::all_named(source, who, scene)?, ensemble))
        };
        let given: Vec<_> = file.ensemble.iter().filter_map(|file| problems.keep(give(file))).collect();
        let solos = file.solo.iter().filter_map(|file| problems.keep(Solo::load(source, file, scene))).collect();
        for (number, (name, ensemble)) in scene.library.ensembles.iter().enumerate() {
            match given.iter().any(|given| given.1 == number) {
                true => scene.notices.extend_from_slice(&ensemble.notices),
                false => scene.notices.push(format!("no [[ensemble]] of the scene gives `{name}` to anyone")),
            }
        }
        problems.or(Self { given, solos })
    }

    pub fn is_empty(&self) -> bool {
        self.given.is_empty()
    }
}

impl Solo {
    fn load(source: &Source, file: &SoloFile, scene: &Scene) -> Result<Self, Problems> {
        let (ensembles, name) = (scene.library.ensembles.values(), file.model.get_ref());
        let all = ensembles.clone().flat_map(|ensemble| &ensemble.models[1..]).map(|model| model.name.as_str());
        find(name, "model", all).map_err(|problem| locate(problem, source, &file.model))?;
        let time = |time: &Option<Spanned<f64>>, name| {
            time.as_ref().map(|time| seconds(source, time, name).map(ticks)).transpose()
        };
        Ok(Self {
            audience: Audience::all_named(source, &file.who, scene)?,
            models: ensembles.map(|ensemble| ensemble.model(name).ok()).collect(),
            during: time(&file.from, "from")?.unwrap_or(0)..time(&file.until, "until")?.unwrap_or(NEVER),
        })
    }
}

impl Scene {
    pub(crate) fn ensemble_for(&self, person: u32, role: Symbol) -> Option<usize> {
        let fits = |audience: &Vec<Audience>| audience.iter().any(|audience| audience.includes(person, role, self));
        self.ensembles.given.iter().rfind(|given| fits(&given.0)).map(|given| given.1)
    }

    /// The model of their ensemble that the scene has decide alone for someone.
    pub(crate) fn soloist(&self, person: u32, ensemble: usize, now: Tick, role: impl Fn() -> Symbol) -> Option<usize> {
        let solos = self.ensembles.solos.iter().rev().filter(|solo| solo.during.contains(&now));
        solos
            .filter(|solo| solo.audience.iter().any(|audience| audience.includes(person, role(), self)))
            .find_map(|solo| solo.models[ensemble])
    }
}

impl Files {
    /// Adds a `[[solo]]` to the scene: `model` alone decides for `who`, `during` some seconds or throughout.
    pub fn add_solo(&mut self, who: &str, model: &str, during: Option<[f64; 2]>) -> Result<(), Problem> {
        let scene = self.scene()?.toml_table()?;
        let mut solos = scene.get("solo").and_then(toml::Value::as_array).cloned().unwrap_or_default();
        let times = during.into_iter().flat_map(|[from, until]| [("from", from.into()), ("until", until.into())]);
        let keys = [("who", who.into()), ("model", model.into())].into_iter().chain(times);
        solos.push(toml::Value::Table(keys.map(|(key, value)| (key.to_owned(), value)).collect()));
        self.set(&format!("solo={}", toml::Value::Array(solos)))
    }
}
