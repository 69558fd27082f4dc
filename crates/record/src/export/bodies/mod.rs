//! Animated people: `.glb` with the building and its objects, and `.bvh`.

mod acting;
mod building;
mod cast;
mod furniture;
mod glb;
mod routines;
mod script;
mod site;
mod things;

use std::path::{Path, PathBuf};

use passerby_motion::{Asset, Character, Detail};
use passerby_source::{Problem, Problems};

pub(crate) use self::acting::{changes_between, figure_of, style_of};
use self::cast::{Cast, Frames};
pub(crate) use self::furniture::Form;
pub(crate) use self::site::Site;
use self::things::Things;
use super::target::{Target, beside};
use crate::selection::Filter;
use crate::staging::Staging;
use crate::wardrobe::{Casting, Wardrobe};
use crate::{Selection, Setting};

/// Frames a second, unless others are asked for.
const USUAL_FPS: f64 = 30.0;
/// About what a frame of BVH takes, and the most bytes and files of one export.
const BVH_BYTES: u64 = 500;
const MOST_BVH_BYTES: u64 = 4 << 30;
const MOST_BVH_FILES: usize = 1000;

/// How people look in an animated export. The default is as the scene said.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Dressing {
    /// For everyone who has no character of their own.
    pub character: Option<PathBuf>,
    /// A bodies file, in place of the scene's.
    pub bodies: Option<PathBuf>,
    /// Of generated characters; by the size of the cast if `None`.
    pub detail: Option<Detail>,
}

/// All that is known before the trajectories are read.
pub(super) struct Production<'a> {
    dir: &'a Path,
    setting: &'a Setting,
    filter: &'a Filter,
    frames: Frames,
    site: Site,
    things: Things,
    wardrobe: Wardrobe,
    stand_in: Option<Character>,
    dressing: &'a Dressing,
    /// What the user should know of the result.
    pub notes: Vec<String>,
}

impl<'a> Production<'a> {
    pub fn new(
        dir: &'a Path,
        setting: &'a Setting,
        filter: &'a Filter,
        selection: &Selection,
        dressing: &'a Dressing,
    ) -> Result<Self, Problems> {
        let Staging { kinds, casting } = Staging::read(dir)?;
        let whole = |path: &PathBuf| std::path::absolute(path).unwrap_or_default().to_string_lossy().into_owned();
        let casting = Casting { bodies: dressing.bodies.as_ref().map(whole).or(casting.bodies), ..casting };
        let names = setting.people.iter().map(|person| (person.name.as_str(), person.crowd.as_str())).unzip();
        let wardrobe = Wardrobe::load(&dir.join(crate::run::INPUTS), &casting, &Some(<[Vec<&str>; 2]>::from(names)))?;
        let stand_in =
            dressing.character.as_ref().map(|path| Character::from_asset(&Asset::open(path, None)?)).transpose()?;
        let site = Site::new(setting);
        let frames = Frames::new(dir, filter, selection.fps.unwrap_or(USUAL_FPS))?;
        let [x, y, z] = site.origin;
        let notes = vec![format!(
            "time 0 is {} s of the run, and the origin is ({x}, {y}, {z}) of the plan; y is up",
            frames.time(0)
        )];
        let things = Things::read(dir, setting, &kinds, &site, filter.to)?;
        Ok(Self { dir, setting, filter, frames, site, things, wardrobe, stand_in, dressing, notes })
    }

    /// Whether a file is one that the people are made from.
    pub fn reads(&self, file: &Path) -> bool {
        let mut read = self.wardrobe.sources().chain(self.dressing.character.as_deref());
        file.canonicalize().is_ok_and(|file| read.any(|read| read.canonicalize().is_ok_and(|read| read == file)))
    }

    fn too_large(&self, cause: String) -> Problem {
        let hint = "narrow it with `--from` and `--to`, `--person` or `--level`, or lower `--fps`";
        Problem::in_file(self.dir.display(), cause).hint(hint)
    }

    /// A file for each person, unless there is only one.
    pub fn write_bvh(&mut self, file: &Path) -> Result<Vec<Target>, Problem> {
        let fits = |production: &Production, people: usize, seconds: f64| {
            if people > MOST_BVH_FILES {
                Err(production.too_large(format!(
                    "BVH has one person to a file, and this selection has more than {MOST_BVH_FILES}"
                )))
            } else if seconds * production.frames.fps * BVH_BYTES as f64 > MOST_BVH_BYTES as f64 {
                Err(production
                    .too_large(format!("this selection would be more than {} GiB of BVH", MOST_BVH_BYTES >> 30)))
            } else {
                Ok(())
            }
        };
        let cast = Cast::gather(self, fits)?;
        let players = cast.perform(self)?;
        // Each file starts at the first frame, whenever its person enters.
        fits(
            self,
            players.len(),
            players.iter().map(|player| player.frames.end as f64).sum::<f64>() / self.frames.fps,
        )?;
        let names: Vec<&str> = players.iter().map(|player| self.setting.people[player.person].name.as_str()).collect();
        let paths = if players.len() == 1 { vec![file.to_owned()] } else { beside(file, names) };
        if players.iter().any(|player| player.frames.start > 0) {
            self.notes.push("someone who enters later stands where they will enter until then".into());
        }
        let write = |(player, path): (&cast::Player, PathBuf)| {
            let (mut target, mut text) = (Target::create(path, b"")?, Vec::new());
            let poses = (0..player.frames.end)
                .map(|frame| player.performance.pose(self.frames.time(frame.max(player.frames.start))));
            passerby_motion::bvh::write(&mut text, player.performance.skeleton(), self.frames.fps, poses)
                .map_err(|error| Problem::new(error.to_string()))?;
            target.write(&text)?;
            target.close().map(|()| target)
        };
        players.iter().zip(paths).map(write).collect()
    }
}
