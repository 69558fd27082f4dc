//! From what an animator thinks of someone's decisions, and what a player chose, to the files that an ensemble learns from.

use std::collections::BTreeMap;

use passerby_learn::imitation::Rules;
use passerby_learn::{ACCEPTED, NEUTRAL, Rating, Ratings};
use passerby_source::Problem;
use serde::{Deserialize, Serialize};

use super::{Ensemble, Imitation, ModelKind};
use crate::scene::find;
use crate::{Scene, Verdict};

/// An option that a player chose, and the features then.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Played {
    pub(crate) features: Vec<f32>,
    pub(crate) option: usize,
}

/// One line of a list of ratings.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Rated {
    pub model: String,
    /// Its `stretch` in the file that has this model's ratings.
    pub number: u64,
    pub value: f32,
    pub note: String,
    pub states: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ImitatorOutline {
    pub model: String,
    /// The paths of its network and of its record.
    pub network: String,
    pub record: String,
    pub choices: usize,
    pub rules: Rules,
}

/// One ensemble's ratings, being changed. The scene stays as it is: write the [changes](Self::changes), and load it again.
pub struct Training<'a> {
    ensemble: &'a Ensemble,
    /// By the number of each model that has members.
    ratings: BTreeMap<usize, Ratings>,
}

impl Scene {
    pub fn ensemble_names(&self) -> impl Iterator<Item = &str> + Clone {
        self.library.ensembles.keys().map(String::as_str)
    }

    pub fn training(&self, ensemble: &str) -> Result<Training<'_>, Problem> {
        let ensemble = &self.library.ensembles[find(ensemble, "ensemble", self.ensemble_names())?];
        let ratings = (0..ensemble.models.len()).filter_map(|at| Some((at, ensemble.panel(at)?.ratings.clone())));
        Ok(Training { ensemble, ratings: ratings.collect() })
    }

    /// Whether any ratings differ from those of `earlier`.
    pub fn is_rated_otherwise(&self, earlier: &Self) -> bool {
        fn all(scene: &Scene) -> impl Iterator<Item = &Ratings> {
            let ensembles = scene.library.ensembles.values();
            ensembles.flat_map(|it| (0..it.models.len()).filter_map(|model| Some(&it.panel(model)?.ratings)))
        }
        !all(self).eq(all(earlier))
    }
}

fn stretch_note(what: &str, person: &str, [from, to]: [f64; 2]) -> String {
    format!("{what}{person} from {from:.1} to {to:.1} s")
}

impl<'a> Training<'a> {
    /// The path of the library file that has the ensemble.
    pub fn file(&self) -> &str {
        &self.ensemble.file
    }

    pub fn options(&self) -> impl Iterator<Item = &'a str> {
        self.ensemble.options.iter().map(|option| option.name.as_str())
    }

    /// The ensemble's own models, without their members.
    pub fn models(&self) -> impl Iterator<Item = &'a str> {
        self.ensemble.models[1..].iter().filter(|model| model.parent == 0).map(|model| model.name.as_str())
    }

    /// The names that lead from the ensemble to a model at any level, with its own last.
    pub fn lineage(&self, model: &str) -> Result<Vec<&'a str>, Problem> {
        let models = &self.ensemble.models;
        let numbers = std::iter::successors(Some(self.ensemble.model(model)?), |&at| Some(models[at].parent));
        let mut names: Vec<&str> = numbers.take_while(|&at| at != 0).map(|at| models[at].name.as_str()).collect();
        names.reverse();
        Ok(names)
    }

    /// The models that could have decided in place of the one that did.
    pub fn rivals(&self, verdict: &Verdict) -> Vec<&'a str> {
        self.models().filter(|&model| verdict.models.first().is_none_or(|own| own != model)).collect()
    }

    pub fn imitators(&self) -> impl Iterator<Item = ImitatorOutline> {
        self.ensemble.models.iter().filter_map(|model| {
            let ModelKind::Imitator(imitation) = &model.kind else { return None };
            Some(ImitatorOutline {
                model: model.name.clone(),
                network: imitation.network_path.clone(),
                record: imitation.record_path.clone(),
                choices: imitation.record.len(),
                rules: imitation.rules.clone(),
            })
        })
    }

    pub fn list(&self) -> impl DoubleEndedIterator<Item = Rated> {
        self.ratings.values().flat_map(|ratings| {
            ratings.iter().map(|(number, Rating { model, value, note, states })| Rated {
                model: ratings.models()[*model].clone(),
                number,
                value: *value,
                note: note.clone(),
                states: states.len(),
            })
        })
    }

    /// The ratings that have a model's, and its number in them.
    fn sheet(&mut self, name: &str) -> Result<(&mut Ratings, usize), Problem> {
        let model = self.ensemble.model(name)?;
        let parent = self.ensemble.models[model].parent;
        let member = self.ensemble.panel(parent).and_then(|panel| panel.members.iter().position(|&it| it == model));
        self.ratings.get_mut(&parent).zip(member).ok_or_else(|| Problem::new(format!("`{name}` cannot be rated")))
    }

    /// The states in which each model had control.
    fn states<'v>(
        &self,
        verdicts: impl IntoIterator<Item = &'v Verdict>,
    ) -> Result<BTreeMap<&'v str, Vec<Vec<f32>>>, Problem> {
        let mut states: BTreeMap<&str, Vec<Vec<f32>>> = BTreeMap::new();
        for Verdict { models, ballot, .. } in verdicts {
            let state = self.ensemble.features.iter().map(|feature| {
                let missing =
                    || Problem::new(format!("these decisions were taken without the feature `{}`", feature.name));
                ballot.features.get(&feature.name).copied().ok_or_else(missing)
            });
            let state: Vec<f32> = state.collect::<Result<_, _>>()?;
            models.iter().for_each(|model| states.entry(model).or_default().push(state.clone()));
        }
        Ok(states)
    }

    /// Rates a model in those states that it has no rating for.
    fn fill_in(&mut self, name: &str, states: Vec<Vec<f32>>, value: f32, note: String) -> Result<(), Problem> {
        let (ratings, model) = self.sheet(name)?;
        let states = ratings.unrated(model, states);
        if states.is_empty() { Ok(()) } else { ratings.add(Rating { model, value, note, states }).map(drop) }
    }

    fn rate_as<'v>(&mut self, stretch: &'v [Verdict], value: f32, note: &str) -> Result<Vec<&'v str>, Problem> {
        let states = self.states(stretch)?;
        if states.is_empty() {
            return Err(Problem::new("every model abstained in that stretch, so there is none to rate"));
        }
        let names = states.keys().copied().collect();
        for (name, states) in states {
            let (ratings, model) = self.sheet(name)?;
            ratings.replace(Rating { model, value, note: note.to_owned(), states })?;
        }
        Ok(names)
    }

    /// Rates a stretch of someone's `verdicts` from 0 to 1, and returns the models that had control in it. It takes
    /// the place of what they were rated in the same states before.
    pub fn rate<'v>(
        &mut self,
        person: &str,
        verdicts: &'v [Verdict],
        stretch: [f64; 2],
        value: f32,
    ) -> Result<Vec<&'v str>, Problem> {
        self.rate_as(Verdict::during(verdicts, stretch)?, value, &stretch_note("", person, stretch))
    }

    /// For someone who has `watched` these decisions, and marks only what they dislike. That is rated 0, and what has no
    /// rating yet [`ACCEPTED`], or else one dislike would count everywhere.
    pub fn dislike(&mut self, person: &str, watched: &[Verdict], stretch: [f64; 2]) -> Result<(), Problem> {
        self.rate_as(Verdict::during(watched, stretch)?, 0.0, &stretch_note("disliked: ", person, stretch))?;
        for (model, states) in self.states(watched)? {
            self.fill_in(model, states, ACCEPTED, format!("accepted: the rest of {person}"))?;
        }
        Ok(())
    }

    /// Rates 1 what a model did alone in place of a disliked stretch. Where one of its fellows was accepted it is rated
    /// [`NEUTRAL`], since a model whose only rating is 1 would take over everywhere.
    pub fn prefer(&mut self, person: &str, alternative: &[Verdict], stretch: [f64; 2]) -> Result<(), Problem> {
        let liked = Verdict::during(alternative, stretch)?;
        for name in self.rate_as(liked, 1.0, &stretch_note("preferred: ", person, stretch))? {
            let accepted = self.sheet(name)?.0.iter().filter(|(_, rating)| rating.value == ACCEPTED);
            let states = accepted.flat_map(|(_, rating)| rating.states.clone()).collect();
            self.fill_in(name, states, NEUTRAL, "untried where another model was accepted".to_owned())?;
        }
        Ok(())
    }

    /// Takes back a rating of the [list](Self::list).
    pub fn remove(&mut self, model: &str, number: u64) -> Result<(), Problem> {
        let (ratings, member) = self.sheet(model)?;
        let is_there = ratings.iter().any(|(known, rating)| (known, rating.model) == (number, member));
        let removed = is_there.then(|| ratings.remove(number));
        removed.map(drop).ok_or_else(|| Problem::new(format!("`{model}` has no rating number {number}")))
    }

    /// Each file of ratings that has changed: its path from the scene, and its new text.
    pub fn changes(&self) -> Vec<(String, String)> {
        let changed = |(&model, ratings): (&usize, &Ratings)| {
            let panel = self.ensemble.panel(model).filter(|panel| panel.ratings != *ratings)?;
            Some((panel.path.clone(), ratings.to_csv()))
        };
        self.ratings.iter().filter_map(changed).collect()
    }

    /// An imitator's record with `played` added, and the network that is learnt from it, each as a path and a text.
    pub fn imitate(&self, model: &str, played: &[Played]) -> Result<Vec<(String, String)>, Problem> {
        let imitation = self.ensemble.imitation(self.ensemble.model(model)?);
        let imitation: &Imitation = imitation.ok_or_else(|| Problem::new(format!("`{model}` is no imitator")))?;
        let mut record = imitation.record.clone();
        for Played { features, option } in played {
            if features.len() != self.ensemble.features.len() {
                return Err(Problem::new("these choices were made with other features than the ensemble has now"));
            }
            record.push(&imitation.seen(features), *option, Some(imitation.player_type))?;
        }
        let network = record.fit().map_err(|problem| Problem::in_file(&imitation.record_path, problem.cause))?;
        let record = (!played.is_empty()).then(|| (imitation.record_path.clone(), record.to_csv()));
        Ok(record.into_iter().chain([(imitation.network_path.clone(), network.to_toml())]).collect())
    }
}
