//! Users' own characters and clips, and who has which.

mod file;
mod shelf;

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexMap;
use passerby_action::file::CodeList;
use passerby_motion::{Character, Clip, Cut, Parts, seed_of};
use passerby_sim::Scene;
use passerby_source::{Problem, Problems, Source, Span, Spanned};
use serde::{Deserialize, Serialize};

pub use self::file::bodies_schema;
use self::file::{BodiesFile, CharacterFile, ClipFile};
use self::shelf::Shelf;
use crate::PersonInfo;

const HEIGHTS: std::ops::RangeInclusive<f32> = 0.3..=3.0;

/// What a scene says of bodies.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Casting {
    /// The path of a bodies file.
    pub bodies: Option<String>,
    /// By a person's name: the name of a character in that file, or the path of one.
    pub characters: IndexMap<String, String>,
}

impl Casting {
    pub fn of(scene: &Scene) -> Self {
        let own =
            scene.members().iter().filter_map(|member| Some((member.name.clone(), member.character()?.to_owned())));
        Self { bodies: scene.bodies.clone(), characters: own.collect() }
    }
}

#[derive(Default)]
struct Audience {
    people: HashSet<String>,
    crowds: HashSet<String>,
    roles: HashSet<String>,
}

impl Audience {
    /// 2 for someone whom it names, 1 for one of its crowds or roles, and otherwise 0.
    fn claim_on(&self, person: &PersonInfo) -> u8 {
        let by_group = self.crowds.contains(&person.crowd) || self.roles.contains(&person.role);
        if self.people.contains(&person.name) { 2 } else { by_group.into() }
    }

    fn is_empty(&self) -> bool {
        self.people.is_empty() && self.crowds.is_empty() && self.roles.is_empty()
    }
}

pub(crate) struct Costume {
    pub character: Character,
    pub height: Option<f32>,
    audience: Audience,
}

/// A clip, and when it is played.
pub(crate) struct Routine {
    pub name: String,
    pub clip: Arc<Clip>,
    pub words: Vec<String>,
    pub parts: Parts,
    pub repeats: bool,
    pub reaches: bool,
    audience: Audience,
}

#[derive(Default)]
pub struct Wardrobe {
    shelf: Shelf,
    /// By name, or by path for those that only a people file gives.
    costumes: IndexMap<String, Costume>,
    pub(crate) routines: Vec<Routine>,
    own: IndexMap<String, String>,
}

/// The names of a scene's people and crowds, if it is known.
pub(crate) type Names<'a> = Option<[Vec<&'a str>; 2]>;

struct Reader<'a> {
    shelf: &'a mut Shelf,
    source: &'a Source,
    /// Of the bodies file from the scene, with its last slash.
    folder: &'a str,
    names: &'a Names<'a>,
}

impl Reader<'_> {
    /// Reads an asset and makes something of it. A problem that is in no line of another file is put at its path.
    fn take<T>(
        &mut self,
        file: &Spanned<String>,
        joints: Option<&Spanned<String>>,
        make: impl Fn(&passerby_motion::Asset) -> Result<T, Problem>,
    ) -> Result<T, Problem> {
        let from_scene =
            |path: &Spanned<String>| Path::new(self.folder).join(path.get_ref()).to_string_lossy().into_owned();
        self.shelf.asset(&from_scene(file), joints.map(from_scene)).and_then(make).map_err(|problem| {
            match problem.line {
                Some(_) => problem,
                None => {
                    self.source.problem(file.span(), format!("{}: {}", problem.file, problem.cause)).hint(problem.hint)
                }
            }
        })
    }

    fn audience(&self, lists: [&CodeList; 3]) -> Result<Audience, Problem> {
        for ((list, known), what) in lists.into_iter().zip(self.names.iter().flatten()).zip(["person", "crowd"]) {
            if let Some(name) = list.0.iter().find(|name| !known.contains(&name.text())) {
                return Err(self
                    .refuse(name.span(), &format!("there is no {what} called `{}`", name.text()))
                    .suggest(name.text(), known));
            }
        }
        let [people, crowds, roles] =
            lists.map(|list| list.0.iter().map(|name| name.text().to_owned()).collect::<HashSet<_>>());
        Ok(Audience { people, crowds, roles: roles.into_iter().map(|role| role.to_lowercase()).collect() })
    }

    fn refuse(&self, span: Span, cause: &str) -> Problem {
        self.source.problem(span, cause)
    }

    fn costume(&mut self, file: &CharacterFile) -> Result<Costume, Problem> {
        if let Some(height) = file.height.as_ref().filter(|height| !HEIGHTS.contains(height.get_ref())) {
            return Err(self.refuse(
                height.span(),
                &format!("`height` must be from {} to {} metres", HEIGHTS.start(), HEIGHTS.end()),
            ));
        }
        Ok(Costume {
            audience: self.audience([&file.people, &file.crowds, &file.roles])?,
            character: self.take(&file.file, file.joints.as_ref(), Character::from_asset)?,
            height: file.height.as_ref().map(|height| *height.get_ref()),
        })
    }

    fn routine(&mut self, name: &str, file: &ClipFile) -> Result<Routine, Problem> {
        let cut = Cut { animation: file.animation.clone(), from: file.from, to: file.to };
        let words: Vec<String> = file.actions.0.iter().map(|word| word.text().to_owned()).collect();
        Ok(Routine {
            name: name.into(),
            audience: self.audience([&file.people, &file.crowds, &file.roles])?,
            clip: self.take(&file.file, file.joints.as_ref(), |asset| Clip::from_asset(asset, &cut))?.into(),
            words: if words.is_empty() { vec![name.into()] } else { words },
            parts: file.parts,
            repeats: file.repeat,
            reaches: file.reach,
        })
    }
}

impl Wardrobe {
    /// Reads and checks all that a scene's bodies need.
    pub fn of_scene(scene: &Scene) -> Result<Self, Problems> {
        let (casting, members) = (Casting::of(scene), scene.members());
        let names = casting.bodies.is_some().then(|| {
            let mut crowds: Vec<&str> = members.iter().map(|member| scene.crowd_name(member)).collect();
            crowds.dedup();
            [members.iter().map(|member| member.name.as_str()).collect(), crowds]
        });
        let folder = scene.files().folder();
        Self::load(
            folder.unwrap_or(Path::new("")),
            &if folder.is_some() { casting } else { Casting::default() },
            &names,
        )
    }

    /// Checks a bodies file without its scene, and says what it holds.
    pub fn check(path: &Path) -> Result<String, Problems> {
        let casting = Casting { bodies: Some(path.to_string_lossy().into_owned()), ..Casting::default() };
        let wardrobe = Self::load(Path::new(""), &casting, &None)?;
        Ok(format!("a bodies file. Characters: {}. Clips: {}.", wardrobe.costumes.len(), wardrobe.routines.len()))
    }

    /// The paths of the `casting` lead from `folder`.
    pub(crate) fn load(folder: &Path, casting: &Casting, names: &Names) -> Result<Self, Problems> {
        let (mut shelf, mut problems) = (Shelf::new(folder), Problems::default());
        let (mut costumes, mut routines) = (IndexMap::new(), Vec::new());
        if let Some(path) = &casting.bodies {
            let source = shelf.text(path)?;
            let (file, folder) =
                (BodiesFile::read(&source)?, &path[..path.rfind(['/', '\\']).map_or(0, |slash| slash + 1)]);
            let mut reader = Reader { shelf: &mut shelf, source: &source, folder, names };
            for (name, file) in &file.character {
                costumes.extend(problems.keep(reader.costume(file)).map(|costume| (name.get_ref().clone(), costume)));
            }
            routines.extend(
                file.clip.iter().filter_map(|(name, file)| problems.keep(reader.routine(name.get_ref(), file))),
            );
        }
        problems.or(())?;
        for (person, given) in &casting.characters {
            if !costumes.contains_key(given) {
                let character = shelf.asset(given, None).and_then(Character::from_asset).map_err(|problem| {
                    let problem = Problem {
                        cause: format!("{} (it is the `character` of `{person}`)", problem.cause),
                        ..problem
                    };
                    if given.contains('.') { problem } else { problem.suggest(given, costumes.keys()) }
                })?;
                costumes.insert(given.clone(), Costume { character, height: None, audience: Audience::default() });
            }
        }
        Ok(Self { shelf, costumes, routines, own: casting.characters.clone() })
    }

    /// Each file that a copy of the scene needs, by its path from that copy.
    pub fn copies(&self) -> IndexMap<PathBuf, &[u8]> {
        self.shelf.copies()
    }

    pub(crate) fn sources(&self) -> impl Iterator<Item = &Path> {
        self.shelf.sources()
    }

    /// The people file has the first word. Where several suit someone equally, their name draws one.
    pub(crate) fn costume_of(&self, person: &PersonInfo) -> Option<&Costume> {
        self.own.get(&person.name).and_then(|given| self.costumes.get(given)).or_else(|| {
            let claimed = self.costumes.values().map(|costume| (costume.audience.claim_on(person), costume));
            drawn(claimed.filter(|claim| claim.0 > 0).collect(), person)
        })
    }

    /// The number of the clip that someone plays for an action, a gesture or a posture.
    pub(crate) fn routine_of(&self, person: &PersonInfo, word: &str) -> Option<usize> {
        let bound = self.routines.iter().enumerate().filter(|(_, routine)| routine.words.iter().any(|it| it == word));
        let claimed = bound.map(|(number, routine)| (routine.audience.claim_on(person), number));
        drawn(
            claimed.filter(|&(claim, number)| claim > 0 || self.routines[number].audience.is_empty()).collect(),
            person,
        )
    }
}

/// One of those with the strongest claim.
fn drawn<T>(mut claims: Vec<(u8, T)>, person: &PersonInfo) -> Option<T> {
    let strongest = claims.iter().map(|claim| claim.0).max()?;
    claims.retain(|claim| claim.0 == strongest);
    Some(claims.swap_remove((seed_of(&person.name) % 1_000_003) as usize % claims.len()).1)
}
