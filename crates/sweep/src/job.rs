//! One run, with everything that it needs.

use std::borrow::Cow;
use std::ops::ControlFlow;
use std::path::Path;

use passerby_record::folder::unwritable;
use passerby_record::{RunOptions, Wardrobe, Watcher};
use passerby_sim::{Files, Registry, Scene};
use passerby_source::{Problem, Problems, Source};
use serde::{Deserialize, Serialize};
use tempfile::TempDir;
use twox_hash::XxHash64;

use crate::parcel::{self, Bundle, RELEASE};

#[derive(Clone, Serialize, Deserialize)]
struct Text {
    /// What the scene asks for.
    key: String,
    /// What errors call it.
    name: String,
    text: String,
}

/// All that a run depends on, but its seed.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Inputs {
    title: String,
    files: Vec<Text>,
    /// Characters and clips, which only a recorded run keeps.
    bodies: Bundle,
    duration: f64,
    record_every: Option<u32>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Job<'a> {
    pub inputs: Cow<'a, Inputs>,
    pub seed: u64,
}

/// A job's result.
#[derive(Serialize, Deserialize)]
pub(crate) struct Performed {
    pub fingerprint: u64,
    pub seed: u64,
    pub run: Bundle,
}

impl Inputs {
    pub fn of(scene: &Scene, duration: f64, record_every: Option<u32>) -> Result<Self, Problems> {
        let text = |(key, source): (&str, &Source)| Text {
            key: key.to_owned(),
            name: source.name().to_owned(),
            text: source.text().to_owned(),
        };
        let wardrobe = if record_every.is_some() { Wardrobe::of_scene(scene)? } else { Wardrobe::default() };
        let copies = wardrobe.copies().into_iter();
        let bodies = copies.map(|(path, bytes)| (path.to_string_lossy().replace('\\', "/"), bytes.to_vec().into()));
        Ok(Self {
            title: scene.title.clone(),
            files: scene.files().all().map(text).collect(),
            bodies: Bundle(bodies.collect()),
            duration,
            record_every,
        })
    }

    /// It does not depend on where the files were.
    pub fn fingerprint(&self) -> u64 {
        let files: Vec<_> = self.files.iter().map(|file| (&file.key, &file.text)).collect();
        let all = (RELEASE, &self.title, files, &self.bodies, self.duration, self.record_every);
        XxHash64::oneshot(0, &parcel::encode(&all))
    }
}

impl Job<'_> {
    /// Writes the run into the new folder `out`. Returns false if the watcher stopped it.
    pub fn run(&self, out: &Path, threads: usize, watcher: Watcher) -> Result<bool, Problems> {
        let Inputs { title, files, bodies, duration, record_every } = &*self.inputs;
        let files = files.iter().map(|file| (file.key.clone(), Source::new(&file.name, &file.text)));
        let mut scene = Scene::load(Files::stored(files), Registry::standard())?;
        scene.title.clone_from(title);
        let options = RunOptions {
            out: Some(out.to_owned()),
            overwrite: false,
            seed: self.seed,
            duration: *duration,
            threads,
            scalar: false,
            record_every: *record_every,
            watch: Vec::new(),
            instructions: Vec::new(),
        };
        let finished = if bodies.0.is_empty() {
            passerby_record::run(scene.into(), &options, watcher)?
        } else {
            let shelf = scratch()?;
            bodies.write(shelf.path())?;
            passerby_record::run_with_bodies(scene.into(), shelf.path(), &options, watcher)?
        };
        match finished.summary.ended {
            "disk full" => Err(unwritable(out, "the disk is nearly full").into()),
            ended => Ok(ended != "interrupted"),
        }
    }
}

fn scratch() -> Result<TempDir, Problem> {
    tempfile::Builder::new().prefix("passerby-").tempdir().map_err(|error| unwritable(&std::env::temp_dir(), error))
}

/// Runs a [job](crate::Sweep::job) on one thread, and returns what [`Sweep::accept`](crate::Sweep::accept) takes. It
/// reads no file of the scene's, and writes only to a temporary folder.
pub fn perform(job: &[u8]) -> Result<Vec<u8>, Problems> {
    let (job, folder): (Job, _) = (parcel::unpack(job, "a sweep's job")?, scratch()?);
    let out = folder.path().join("run");
    job.run(&out, 1, &mut |_| ControlFlow::Continue(()))?;
    Ok(parcel::pack(&Performed { fingerprint: job.inputs.fingerprint(), seed: job.seed, run: Bundle::read(&out)? }))
}
