//! Training an ensemble. Ratings and what is learnt from a player are edits to the project's files, like any others.

use std::sync::Arc;

use passerby_sim::{Input, Scene, Training};
use passerby_source::{Problem, Problems};
use serde::Deserialize;

use super::Api;
use crate::edit::ensemble;
use crate::engine::{Command, Lesson};
use crate::project::Project;

#[derive(Deserialize)]
#[serde(tag = "do", rename_all = "snake_case", deny_unknown_fields)]
pub(super) enum Train {
    /// To a person, or to their whole `crowd`.
    Give {
        person: String,
        crowd: bool,
        ensemble: Option<String>,
    },
    Rate {
        person: String,
        stretch: [f64; 2],
        value: f32,
    },
    Dislike {
        person: String,
        stretch: [f64; 2],
    },
    Prefer {
        alternative: usize,
    },
    Forget {
        ensemble: String,
        model: String,
        number: u64,
    },
    /// Lets go of someone. If the player chose options, the imitator, or else the first, learns them and carries on.
    HandBack {
        person: String,
        imitator: Option<String>,
    },
    Rules {
        ensemble: String,
        model: String,
        survive: bool,
        starvation: f64,
        feedback: f64,
    },
}

impl Api {
    /// Changes the files, given the scene that they now make, and has the running scene follow.
    fn teach<T>(&self, change: impl FnOnce(&mut Project, &Scene) -> Result<T, Problem>) -> Result<T, Problem> {
        // A file that was changed a moment ago would otherwise be written over with its old content.
        self.notice_changes();
        let mut project = self.project();
        let scene = project.scene.as_ref().filter(|_| project.problems.is_empty()).map(Arc::clone);
        let scene = scene.ok_or_else(|| Problem::new("the project's files must be mended first"))?;
        let outcome = change(&mut project, &scene)?;
        project.reload();
        self.run_scene(&mut project);
        Ok(outcome)
    }

    fn rate<T>(&self, ensemble: &str, rate: impl FnOnce(&mut Training) -> Result<T, Problem>) -> Result<T, Problem> {
        self.teach(|project, scene| {
            let mut training = scene.training(ensemble)?;
            let outcome = rate(&mut training)?;
            project.change(training.changes()).map(|()| outcome)
        })
    }

    fn hand_back(&self, person: String, imitator: Option<String>) -> Result<String, Problem> {
        let name = person.clone();
        let Some((ensemble, played)) = self.engine.with_session(move |session| session.hand_back(&name))? else {
            return Ok(String::new());
        };
        let learnt = self.teach(|project, scene| {
            let training = scene.training(&ensemble)?;
            let is_wanted = |model: &String| imitator.as_ref().is_none_or(|wanted| wanted == model);
            let found = training.imitators().find(|it| is_wanted(&it.model));
            let found =
                found.ok_or_else(|| Problem::new(format!("`{ensemble}` has no such imitator to learn from you")))?;
            project.change(training.imitate(&found.model, &played)?).map(|()| found)
        })?;
        let said = format!(
            "{person} carries on as you would. “{}” has learnt {} of your choices, into {}.",
            learnt.model,
            learnt.choices + played.len(),
            learnt.network
        );
        let input = Input::Solo { person, model: Some(learnt.model) };
        self.engine.with_session(move |session| session.obey(Command::Give { input })).map(|()| said)
    }

    /// Returns a sentence on what was done, or nothing.
    pub(super) fn train(&self, train: Train) -> Result<String, Problems> {
        let lesson = |person: String, stretch| self.engine.with_session(move |it| it.lesson(&person, stretch));
        match train {
            Train::Give { person, crowd, ensemble } => self.teach(|project, scene| {
                let member = &scene.members()[scene.person(&person)? as usize];
                let who = if crowd { scene.crowd_name(member) } else { &member.name };
                ensemble::give(project, scene, who, ensemble.as_deref())
            })?,
            Train::Rate { person, stretch, value } => {
                let Lesson { person, ensemble, verdicts, .. } = lesson(person, stretch)?;
                let models = self.rate(&ensemble, |training| training.rate(&person, &verdicts, stretch, value))?;
                return Ok(format!("Rated “{}” {value}, and retrained.", models.join("” and “")));
            }
            Train::Dislike { person, stretch } => {
                let lesson = lesson(person, stretch)?;
                self.rate(&lesson.ensemble, |training| training.dislike(&lesson.person, &lesson.verdicts, stretch))?;
                self.engine.with_session(move |session| session.offer_alternatives(&lesson))?;
            }
            Train::Prefer { alternative } => {
                let Lesson { person, ensemble, verdicts, stretch } =
                    self.engine.with_session(move |session| session.alternative(alternative))?;
                self.rate(&ensemble, |training| training.prefer(&person, &verdicts, stretch))?;
                self.engine.with_session(|session| session.close_offer())?;
                return Ok(format!("Retrained. This take has the ensemble again from {:.1} s.", stretch[0]));
            }
            Train::Forget { ensemble, model, number } => self.rate(&ensemble, |it| it.remove(&model, number))?,
            Train::HandBack { person, imitator } => return Ok(self.hand_back(person, imitator)?),
            Train::Rules { ensemble, model, survive, starvation, feedback } => self.teach(|project, scene| {
                ensemble::set_rules(project, scene, [&ensemble, &model], survive, [starvation, feedback])
            })?,
        }
        Ok(String::new())
    }
}
