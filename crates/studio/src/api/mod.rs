//! What the page can ask. `page/src/studio/api.ts` in the viewer crate mirrors the types.

mod training;

use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use passerby_belief::Case;
use passerby_source::{Problem, Problems};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::MakeRegistry;
use crate::edit::{network, scene};
use crate::engine::{Command, Engine, Lens, Recording};
use crate::project::Project;
use crate::server::Response;

const HTML: &str = "text/html; charset=utf-8";
const REPLAY: &str = "replay.html";

pub struct Api {
    project: Mutex<Project>,
    engine: Engine,
    /// The run folder that was opened.
    run: Option<PathBuf>,
}

#[derive(Deserialize)]
#[serde(tag = "do", rename_all = "snake_case", deny_unknown_fields)]
enum Edit {
    Network { name: String, change: network::Change },
    Scene { changes: Vec<scene::Change> },
    Undo,
    Redo,
    Save,
    Discard,
}

#[derive(Deserialize)]
struct Query {
    name: String,
    #[serde(default)]
    case: Case,
}

fn parse<T: DeserializeOwned>(body: &[u8]) -> Result<T, Problem> {
    serde_json::from_slice(body).map_err(|error| Problem::new(format!("the request cannot be read: {error}")))
}

pub fn listed(problems: &Problems) -> Value {
    const MOST: usize = 30;
    let one = |Problem { file, line, cause, excerpt, hint }: &Problem| json!({ "file": file, "line": line, "cause": cause, "excerpt": excerpt, "hint": hint });
    problems.0.iter().take(MOST).map(one).collect()
}

impl Api {
    pub fn open(target: &Path, here: &Path, registry: MakeRegistry) -> Result<Self, Problems> {
        let engine = Engine::start();
        let is_run = target.join("summary.json").is_file() && !target.join("scene.toml").exists();
        let project = if is_run {
            match Recording::read(target, registry) {
                Ok(recording) => {
                    let project = Project::copy_of(recording.latest_scene(), "run", here, registry)?;
                    engine.ask(move |stage| stage.replay(recording))??;
                    project
                }
                Err(problems) if target.join(REPLAY).is_file() => Project::unusable(problems, target, registry)?,
                Err(problems) => return Err(problems),
            }
        } else {
            Project::open(target, here, registry)?
        };
        let api = Self { project: project.into(), engine, run: is_run.then(|| target.to_owned()) };
        if !is_run {
            api.run_scene(&mut api.project());
        }
        Ok(api)
    }

    fn project(&self) -> MutexGuard<'_, Project> {
        self.project.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn problems(&self) -> Problems {
        self.project().problems.clone()
    }

    /// Hands the engine the last good scene, and has the page look at the project again.
    fn run_scene(&self, project: &mut Project) {
        let scene = project.scene.clone().filter(|_| project.problems.is_empty());
        if let Err(problem) = self.engine.ask(move |stage| stage.follow(scene)).flatten() {
            project.problems.push(problem);
        }
    }

    pub fn notice_changes(&self) {
        let mut project = self.project();
        if project.has_changed_outside() {
            project.reload();
            self.run_scene(&mut project);
        }
    }

    pub fn page(&self, path: &str) -> Option<Response> {
        match path.strip_prefix('/')? {
            "" => Some(Response::new(HTML, passerby_viewer::studio_page())),
            REPLAY => {
                let folder = self.run.as_ref()?.canonicalize().ok()?;
                let path = folder.join(REPLAY).canonicalize().ok().filter(|path| path.starts_with(&folder))?;
                // Whoever made the run may have changed its page, so that does not get the studio's origin.
                let policy = "sandbox allow-scripts; frame-ancestors 'none'";
                Some(Response { policy, ..Response::new(HTML, std::fs::read(path).ok()?) })
            }
            _ => None,
        }
    }

    /// What cannot be done is an answer like any other, with `refused` and the problems.
    pub fn answer(&self, name: &str, body: &[u8]) -> Option<Response> {
        let frame = || {
            self.engine.ask({
                let lens: Lens = parse(body)?;
                move |stage| stage.frame(&lens)
            })
        };
        let answer = match name {
            "frame" => match frame() {
                Ok(bytes) => return Some(Response::new("application/octet-stream", bytes)),
                Err(problem) => Err(problem.into()),
            },
            _ => self.json(name, body).transpose()?,
        };
        let answer = answer.unwrap_or_else(|problems| json!({ "refused": listed(&problems) }));
        Some(Response::new("application/json", answer.to_string()))
    }

    fn json(&self, name: &str, body: &[u8]) -> Result<Option<Value>, Problems> {
        let engine = &self.engine;
        Ok(Some(match name {
            "scene" => engine.with_session(|session| Ok(session.scene()))?,
            "state" => {
                let project = self.project().account();
                json!({ "project": project, "recorded": self.run.is_some(), "session": engine.ask(|stage| stage.account())? })
            }
            "command" => {
                let command: Command = parse(body)?;
                engine.with_session(move |session| session.obey(command))?;
                json!({})
            }
            "inspect" => {
                let person: String = parse(body)?;
                engine.with_session(move |session| session.inspect(&person))?
            }
            "story" => {
                let person: String = parse(body)?;
                json!(engine.with_session(move |session| session.tale(&person))?.tell())
            }
            "record" => {
                let (recording, out) =
                    (engine.with_session(|it| Ok(it.recording()))?, self.project().next_run_folder()?);
                recording.write(&out)?;
                json!({ "folder": out.display().to_string() })
            }
            "network" => {
                let Query { name, case } = parse(body)?;
                network::view(&self.project(), &name, &case)?
            }
            "outline" => scene::view(&self.project())?,
            "edit" => self.edit(parse(body)?)?,
            "train" => json!({ "said": self.train(parse(body)?)? }),
            _ => return Ok(None),
        }))
    }

    fn edit(&self, edit: Edit) -> Result<Value, Problems> {
        let mut project = self.project();
        match edit {
            Edit::Network { name, change } => network::edit(&mut project, &name, &change)?,
            Edit::Scene { changes } => scene::edit(&mut project, &changes)?,
            Edit::Undo => project.undo()?,
            Edit::Redo => project.redo()?,
            Edit::Save => project.save()?,
            Edit::Discard => project.discard(),
        }
        project.reload();
        self.run_scene(&mut project);
        Ok(json!({}))
    }
}
