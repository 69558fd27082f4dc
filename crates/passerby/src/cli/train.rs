//! `train`: run an ensemble's models, rate what they did, and run again.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use passerby_action::ticks;
use passerby_record::{RunOptions, scene_of_run, verdicts};
use passerby_sim::learn::save_file;
use passerby_sim::{Files, Options, Registry, Scene, Verdict, World};
use passerby_source::{Problem, Problems, Source};

use super::{print, remark, seconds};

#[derive(clap::Subcommand)]
pub enum Train {
    /// Run a scene into runs/, and list what someone's ensemble decided
    Run(Rehearsal),
    /// List what someone's ensemble decided in a run
    Show { run: PathBuf, person: String },
    /// Rate what someone did in a stretch of a run
    Rate {
        #[command(flatten)]
        stretch: Stretch,
        /// From 0, disliked, through 0.5, neutral, to 1, liked
        #[arg(allow_negative_numbers = true)]
        rating: f32,
    },
    /// Mark a stretch as disliked and the rest as accepted, and run each other model in its place
    Dislike(Stretch),
    /// Take one of the runs that `dislike` offered
    Prefer(Stretch),
    /// List a scene's ratings
    List { scene: PathBuf },
    /// Take back a rating that `list` shows
    Forget { scene: PathBuf, ensemble: String, model: String, number: u64 },
    /// Learn each imitator's network anew from its record of a player's choices
    Imitate { scene: PathBuf },
}

#[derive(clap::Args)]
pub struct Rehearsal {
    scene: PathBuf,
    /// Someone who has an ensemble
    person: String,
    /// Have this model alone decide for them
    #[arg(long, value_name = "NAME")]
    model: Option<String>,
    /// Make a run for each model alone
    #[arg(long, conflicts_with = "model")]
    each: bool,
    /// [default: the scene's, or 1]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Simulated seconds, at most [default: the scene's]
    #[arg(long, value_name = "S", value_parser = seconds)]
    duration: Option<f64>,
}

#[derive(clap::Args)]
pub struct Stretch {
    /// The scene whose ratings are changed
    scene: PathBuf,
    /// A run folder of that scene
    run: PathBuf,
    person: String,
    #[arg(long, value_name = "S", value_parser = seconds, default_value = "0")]
    from: f64,
    /// [default: the end of the run]
    #[arg(long, value_name = "S", value_parser = seconds)]
    to: Option<f64>,
}

/// A stretch, with its files read.
struct Lesson {
    scene: Scene,
    verdicts: Vec<Verdict>,
    stretch: [f64; 2],
    seed: u64,
}

fn load(scene: &Path) -> Result<Scene, Problems> {
    Scene::load(Files::open(scene)?, Registry::standard())
}

fn save(scene: &Scene, files: Vec<(String, String)>) -> Result<(), Problem> {
    let given = scene.files().folder().unwrap_or(Path::new(""));
    // The scene names these files, and may be someone else's.
    let folder = passerby_studio::Folder::new(given)?;
    let targets = files.iter().map(|file| folder.resolve(&file.0)).collect::<Result<Vec<_>, _>>()?;
    for ((path, text), target) in files.iter().zip(targets) {
        save_file(&target, text)?;
        remark(&format!("Wrote {}", given.join(path).display()));
    }
    Ok(())
}

fn decided(run: &Path, person: &str) -> Result<Vec<Verdict>, Problem> {
    let none = || Problem::in_file(run.display(), format!("no ensemble decided anything for `{person}` in this run"));
    Some(verdicts(run, person)?).filter(|verdicts| !verdicts.is_empty()).ok_or_else(none)
}

/// Users' names may hold anything, and must not steer the terminal.
fn show(line: &str) -> Result<(), Problem> {
    print(&line.replace(char::is_control, "\u{fffd}"))
}

/// A line for each decision, but for repeats.
fn list(verdicts: &[Verdict]) -> Result<(), Problem> {
    verdicts.chunk_by(|a, b| (&a.option, &a.models) == (&b.option, &b.models)).try_for_each(|alike| {
        let Verdict { time, option, models, .. } = &alike[0];
        let by = if models.is_empty() { String::new() } else { format!(", by {}", models.join(" > ")) };
        let times = if alike.len() > 1 { format!(" ({} times)", alike.len()) } else { String::new() };
        show(&format!("{time:9.1} s  {}{by}{times}", option.as_deref().unwrap_or("nothing")))
    })
}

fn perform(files: Files, seed: u64, duration: f64) -> Result<PathBuf, Problems> {
    let options = RunOptions {
        out: None,
        overwrite: false,
        seed,
        duration,
        threads: 0,
        scalar: false,
        record_every: Some(1),
        watch: Vec::new(),
        instructions: Vec::new(),
    };
    let scene = Scene::load(files, Registry::standard())?;
    Ok(passerby_record::run(scene.into(), &options, &mut |_| ControlFlow::Continue(()))?.folder)
}

impl Rehearsal {
    fn execute(self) -> Result<(), Problems> {
        let scene = load(&self.scene)?;
        let (seed, duration) = (self.seed.unwrap_or(scene.seed), self.duration.unwrap_or(scene.duration));
        let world = World::new(scene.into(), seed, &Options { threads: 1, ..Options::default() })?;
        let training = world.scene().training(world.ensemble_of(world.scene().person(&self.person)?)?)?;
        self.model.iter().try_for_each(|model| training.lineage(model).map(drop))?;
        let models = if self.each { training.models().map(Some).collect() } else { vec![self.model.as_deref()] };
        for model in models {
            let mut files = Files::open(&self.scene)?;
            model.iter().try_for_each(|model| files.add_solo(&self.person, model, None))?;
            let run = perform(files, seed, duration)?;
            show(&format!("{}: {}", run.display(), model.map_or("the ensemble".into(), |it| format!("{it} alone"))))?;
            list(&verdicts(&run, &self.person)?)?;
        }
        remark("To scrub through a run, open its replay.html.");
        Ok(())
    }
}

impl Stretch {
    fn read(&self) -> Result<Lesson, Problems> {
        let (scene, verdicts) = (load(&self.scene)?, decided(&self.run, &self.person)?);
        let path = self.run.join("summary.json");
        let summary: serde_json::Value = serde_json::from_str(Source::read(&path)?.text()).unwrap_or_default();
        let known = summary["seed"].as_u64().zip(summary["simulated_s"].as_f64());
        let (seed, end) = known.ok_or_else(|| Problem::in_file(path.display(), "is damaged"))?;
        if self.from > end {
            return Err(Problem::in_file(self.run.display(), format!("this run is only {end} s long")).into());
        }
        Ok(Lesson { scene, verdicts, stretch: [self.from, self.to.unwrap_or(end).min(end)], seed })
    }

    fn dislike(&self) -> Result<(), Problems> {
        let Lesson { scene, verdicts, stretch, seed } = self.read()?;
        let mut training = scene.training(&verdicts[0].ensemble)?;
        training.dislike(&self.person, &verdicts, stretch)?;
        save(&scene, training.changes())?;

        let first = &Verdict::during(&verdicts, stretch)?[0];
        let (from, to) = (first.time, stretch[1].max(passerby_action::seconds(ticks(first.time) + 1)));
        let recorded = scene_of_run(&self.run, Registry::standard())?;
        for model in recorded.training(&first.ensemble)?.rivals(first) {
            let mut files = Files::stored(recorded.files().all().map(|(key, source)| (key.to_owned(), source.clone())));
            files.add_solo(&self.person, model, Some([from, to]))?;
            let run = perform(files, seed, to)?;
            let instead = passerby_record::verdicts(&run, &self.person)?;
            let instead = Verdict::during(&instead, [from, to])?;
            if instead[0].ballot.features != first.ballot.features {
                remark("note: this run does not reach the same moment, since the one that you marked was directed");
            }
            show(&format!("{}: {model} instead", run.display()))?;
            list(instead)?;
        }
        remark("To take one: passerby train prefer SCENE RUN PERSON");
        Ok(())
    }
}

impl Train {
    pub fn execute(self) -> Result<(), Problems> {
        match self {
            Self::Run(rehearsal) => rehearsal.execute()?,
            Self::Show { run, person } => list(&decided(&run, &person)?)?,
            Self::Rate { stretch: given, rating } => {
                let Lesson { scene, verdicts, stretch, .. } = given.read()?;
                let mut training = scene.training(&verdicts[0].ensemble)?;
                let models = training.rate(&given.person, &verdicts, stretch, rating)?;
                save(&scene, training.changes())?;
                show(&format!("Rated {} {rating}", models.join(" and ")))?;
            }
            Self::Dislike(stretch) => stretch.dislike()?,
            Self::Prefer(given) => {
                let Lesson { scene, verdicts, stretch: [from, to], .. } = given.read()?;
                // An alternative ends with its model's solo, and what came before that is the disliked run's.
                let is_same_solo =
                    |a: &Verdict, b: &Verdict| b.alone && a.alone && a.models.first() == b.models.first();
                let solo = verdicts.chunk_by(is_same_solo).next_back().map(|solo| &solo[0]).filter(|it| it.alone);
                let solo =
                    solo.ok_or_else(|| Problem::in_file(given.run.display(), "no model decided alone in this run"))?;
                let mut training = scene.training(&solo.ensemble)?;
                training.prefer(&given.person, &verdicts, [from.max(solo.time), to])?;
                save(&scene, training.changes())?;
                show(&format!("Preferred {}", solo.models.first().map_or("", String::as_str)))?;
            }
            Self::List { scene } => {
                let scene = load(&scene)?;
                for name in scene.ensemble_names() {
                    let training = scene.training(name)?;
                    show(&format!("{name}: {} ratings", training.list().count()))?;
                    for it in training.list() {
                        show(&format!(
                            "  {} {}: {} for {} decisions. {}",
                            it.model, it.number, it.value, it.states, it.note
                        ))?;
                    }
                }
            }
            Self::Forget { scene, ensemble, model, number } => {
                let scene = load(&scene)?;
                let mut training = scene.training(&ensemble)?;
                training.remove(&model, number)?;
                save(&scene, training.changes())?;
            }
            Self::Imitate { scene: path } => {
                let (scene, mut files) = (load(&path)?, Vec::new());
                for name in scene.ensemble_names() {
                    let training = scene.training(name)?;
                    for imitator in training.imitators().filter(|imitator| imitator.choices > 0) {
                        files.extend(training.imitate(&imitator.model, &[])?);
                    }
                }
                if files.is_empty() {
                    return Err(Problem::in_file(path.display(), "no imitator has a record with any choices").into());
                }
                save(&scene, files)?;
            }
        }
        Ok(())
    }
}
