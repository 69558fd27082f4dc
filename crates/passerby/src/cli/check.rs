//! `check`: reads a file as a run would, and says what it holds.

use std::path::{Path, PathBuf};

use passerby_belief::Network;
use passerby_record::Wardrobe;
use passerby_sim::{Files, Options, Registry, Scene, World, check_library_file, check_people_file, shipped_network};
use passerby_source::{Problem, Problems, Source};

use super::new::Authored;
use super::{assets, plans};

#[derive(clap::Args)]
pub struct Check {
    /// A path, or the name of a shipped scene or network
    file: PathBuf,
    /// Draw what was understood of a plan or a scene
    #[arg(long, value_name = "FILE.svg")]
    draw: Option<PathBuf>,
    /// Change the scene, or how a plan is read, as in plans.units=mm
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
}

impl Check {
    pub fn execute(&self) -> Result<String, Problems> {
        let path = &self.file;
        let holds = match shipped_network(&path.to_string_lossy()) {
            _ if path.is_file() => self.file()?,
            Some(source) if !path.exists() => self.plain(Network::check(&source))?,
            _ => self.scene()?,
        };
        Ok(format!("{}: {holds}", path.display()))
    }

    fn file(&self) -> Result<String, Problems> {
        let (path, ending) = (&self.file, ending(&self.file));
        match ending.as_str() {
            ending if passerby_drawing::ENDINGS.contains(&ending) || ending == "dwg" => self.plan(),
            ending if passerby_motion::ENDINGS.contains(&ending) || ending == "fbx" => self.plain(assets::check(path)),
            "csv" | "tsv" => {
                let source = Source::read(path)?;
                let learnt = passerby_sim::learn::check_file(&source);
                self.plain(learnt.unwrap_or_else(|| check_people_file(&source, Registry::standard())))
            }
            "toml" => {
                let source = Source::read(path)?;
                let table = source.toml_table()?;
                match Authored::of(&table) {
                    _ if table.contains_key("joints") => self.plain(assets::check_mapping(&source)),
                    Authored::Bodies => self.plain(Wardrobe::check(path)),
                    Authored::Network => self.plain(Network::check(&source)),
                    Authored::Scene => self.scene(),
                    Authored::Library => self.plain(check_library_file(&source, Registry::standard())),
                }
            }
            _ => self.plain(Network::check(&Source::read(path)?)),
        }
    }

    /// The verdict on a file that is neither a scene nor a plan.
    fn plain(&self, verdict: Result<String, Problems>) -> Result<String, Problems> {
        if self.draw.is_some() || !self.set.is_empty() {
            return Err(Problem::in_file(self.file.display(), "`--draw` and `--set` are for plans and scenes").into());
        }
        verdict
    }

    fn scene(&self) -> Result<String, Problems> {
        let mut files = Files::open(&self.file)?;
        self.set.iter().try_for_each(|assignment| files.set(assignment))?;
        let scene = Scene::load(files, Registry::standard())?;
        Wardrobe::of_scene(&scene)?;
        let exits = scene.places().iter().filter(|place| place.is_exit).count();
        let text = format!(
            "a scene of at most {} s. Levels: {}. Places: {}, of which exits: {exits}. People: {}. \
             Objects: {}. Events: {}. Measures: {}.\n{}{}",
            scene.duration,
            scene.levels().len(),
            scene.places().len(),
            scene.members().len(),
            scene.object_count(),
            scene.event_count(),
            scene.measures().len(),
            plans::of_scene(&scene),
            self.draw(&scene)?,
        );
        let seed = scene.seed;
        World::new(scene.into(), seed, &Options { threads: 1, ..Options::default() })?;
        Ok(text)
    }

    fn plan(&self) -> Result<String, Problems> {
        let scene = Scene::of_plan(&self.file, &self.set)?;
        Ok(plans::of_plan(&scene) + &self.draw(&scene)?)
    }

    /// Writes the picture, if one is asked for, and gives a line that says so.
    fn draw(&self, scene: &Scene) -> Result<String, Problem> {
        let Some(path) = &self.draw else { return Ok(String::new()) };
        let refuse = |cause: String| Problem::in_file(path.display(), cause);
        let is_input =
            |input: &str| path.canonicalize().is_ok_and(|path| Path::new(input).canonicalize().ok() == Some(path));
        if ending(path) != "svg" {
            return Err(refuse("the picture's name must end in .svg".into()));
        } else if scene.files().all().any(|(_, source)| is_input(source.name())) {
            return Err(refuse("this is the plan itself; give the picture another name".into()));
        }
        std::fs::write(path, scene.picture()).map_err(|error| refuse(format!("cannot be written: {error}")))?;
        Ok(format!("\nThe picture is {}", path.display()))
    }
}

fn ending(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}
