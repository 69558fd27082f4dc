//! A take as a run folder, and a run folder as a take.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use passerby_action::{Tick, seconds, ticks};
use passerby_record::{last_world, run_directed, scene_of_run};
use passerby_sim::{Files, Input, MAX_SECONDS, Scene};
use passerby_source::{Problem, Problems, Source};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::Session;
use super::take::{Act, Cue, Origin, Take};
use crate::MakeRegistry;

const FILE: &str = "directed.json";
const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Log {
    format: u32,
    inputs: Vec<Line>,
}

#[derive(Serialize, Deserialize)]
struct Line {
    tick: Tick,
    #[serde(flatten)]
    act: Written,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Written {
    Input(Input),
    /// The text of each file that differs from those that the run started with.
    Files(BTreeMap<String, String>),
}

#[derive(Deserialize)]
struct Summary {
    seed: u64,
    simulated_s: f64,
    digest: String,
}

/// A take up to the furthest that it has been played.
pub struct Recording(Take);

fn read_json<T: DeserializeOwned>(path: &Path) -> Result<T, Problem> {
    serde_json::from_str(Source::read(path)?.text()).map_err(|error| Problem {
        line: Some(error.line()),
        ..Problem::in_file(path.display(), format!("is damaged: {error}"))
    })
}

fn read_cues(path: &Path, scene: &Scene, registry: MakeRegistry) -> Result<Vec<Cue>, Problems> {
    let Log { format, mut inputs } = read_json(path)?;
    if format != FORMAT {
        return Err(
            Problem::in_file(path.display(), format!("has format {format}, and this release reads {FORMAT}")).into()
        );
    }
    inputs.sort_by_key(|line| line.tick);
    let cue = |Line { tick, act }| match act {
        Written::Input(input) => Ok(Cue { tick, act: Act::Input(input) }),
        Written::Files(changed) => {
            let first = scene.files().all().map(|(key, source)| (key.to_owned(), source.clone()));
            let changed = changed.into_iter().map(|(key, text)| (key.clone(), Source::new(key, text)));
            Ok(Cue { tick, act: Act::Revise(Scene::load(Files::stored(first.chain(changed)), registry())?.into()) })
        }
    };
    inputs.into_iter().map(cue).collect()
}

impl Session {
    pub fn recording(&self) -> Recording {
        Recording(self.take().clone())
    }
}

impl Recording {
    pub fn read(folder: &Path, registry: MakeRegistry) -> Result<Self, Problems> {
        let (scene, summary) = (scene_of_run(folder, registry())?, folder.join("summary.json"));
        let Summary { seed, simulated_s, digest } = read_json(&summary)?;
        let digest = u64::from_str_radix(&digest, 16).ok().filter(|_| (0.0..=MAX_SECONDS).contains(&simulated_s));
        let digest = digest.ok_or_else(|| Problem::in_file(summary.display(), "holds a value that no run writes"))?;
        let has_log = folder.join(FILE).exists();
        let mut cues = if has_log { read_cues(&folder.join(FILE), &scene, registry)? } else { Vec::new() };
        // Those of `--instruct` are only in the saved world. One that cannot be loaded shows in the digest, if it matters.
        for (tick, text) in last_world(folder, 1, registry()).iter().flat_map(|world| world.instructions_given()) {
            let cue = Cue { tick: *tick, act: Act::Input(Input::Instruct { text: text.clone() }) };
            if !has_log || !cues.contains(&cue) {
                cues.insert(cues.partition_point(|known| known.tick <= *tick), cue);
            }
        }
        let ended = ticks(simulated_s);
        Ok(Self(Take { scene: scene.into(), seed, cues, reached: ended, origin: Origin::Run { ended, digest } }))
    }

    pub(super) fn into_take(self) -> Take {
        self.0
    }

    pub fn latest_scene(&self) -> Arc<Scene> {
        Arc::clone(self.0.latest_scene())
    }

    /// Runs it again, into a new folder.
    pub fn write(&self, out: &Path) -> Result<(), Problems> {
        let take = &self.0;
        if take.reached == 0 {
            return Err(Problem::new("there is nothing to record yet").hint("play the scene first").into());
        }
        let mut direct =
            |world: &mut _| take.cues_at(passerby_sim::World::tick(world)).for_each(|act| _ = act.apply(world));
        run_directed(take.new_world()?, seconds(take.reached), out, &mut direct)?;

        let first: BTreeMap<_, _> = take.scene.files().all().map(|(key, source)| (key, source.text())).collect();
        let line = |cue: &Cue| {
            let act = match &cue.act {
                Act::Input(input) => Written::Input(input.clone()),
                Act::Revise(scene) => {
                    let changed = scene.files().all().filter(|(key, source)| first.get(key) != Some(&source.text()));
                    Written::Files(changed.map(|(key, source)| (key.to_owned(), source.text().to_owned())).collect())
                }
            };
            Line { tick: cue.tick, act }
        };
        let log =
            Log { format: FORMAT, inputs: take.cues.iter().filter(|cue| cue.tick < take.reached).map(line).collect() };
        let written = serde_json::to_vec_pretty(&log)
            .map_err(std::io::Error::other)
            .and_then(|bytes| std::fs::write(out.join(FILE), bytes));
        Ok(written
            .map_err(|error| Problem::in_file(out.join(FILE).display(), format!("cannot be written: {error}")))?)
    }
}
