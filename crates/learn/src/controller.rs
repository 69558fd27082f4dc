//! Weighs proposals and chooses among them: all of an ensemble but the polling.

use passerby_source::Problem;

use crate::learner::Learnt;
use crate::ratings::OWN_COLUMNS;
use crate::sheet::check_names;
use crate::{Action, Explanation, Opinion, Proposal, Ratings, Selection, Settings, Turn, Weight};

pub const MAX_MODELS: usize = 16;
pub const MAX_FEATURES: usize = 64;

/// For a host that gathers features and proposals itself, for instance in batches. An [`Ensemble`](crate::Ensemble)
/// does that too.
///
/// # Panics
///
/// Methods that take features or proposals panic unless there is one for each name.
#[derive(Clone, Debug)]
pub struct Controller {
    models: Vec<String>,
    features: Vec<String>,
    settings: Settings,
    /// The features that the settings name.
    chosen: Option<Vec<usize>>,
    learnt: Vec<Learnt>,
}

/// The weights of one decision.
struct Ballot {
    weights: [Weight; MAX_MODELS],
    /// The models that selection takes in, heaviest first, each with its part of their whole weight.
    finalists: [(usize, f32); MAX_MODELS],
    count: usize,
}

impl Ballot {
    fn finalists(&self) -> &[(usize, f32)] {
        &self.finalists[..self.count]
    }

    fn winner(&self, selection: Selection, chance: f64) -> Option<usize> {
        if selection != Selection::Chance {
            return self.finalists().first().map(|&(model, _)| model);
        }
        let (mut left, mut winner) = (chance, None);
        for &(model, share) in self.finalists().iter().filter(|(_, share)| *share > 0.0) {
            (left, winner) = (left - f64::from(share), Some(model));
            if left < 0.0 {
                break;
            }
        }
        winner
    }
}

impl Controller {
    /// Untrained: every model is rated [`NEUTRAL`](crate::NEUTRAL) everywhere.
    pub fn new(models: &[impl AsRef<str>], features: &[impl AsRef<str>], settings: Settings) -> Result<Self, Problem> {
        let models = check_names("model", models, MAX_MODELS, &[])?;
        let features = check_names("feature", features, MAX_FEATURES, &OWN_COLUMNS)?;
        settings.check()?;
        let find = |name: &String| {
            (features.iter().position(|known| known == name))
                .ok_or_else(|| Problem::new(format!("there is no feature `{name}`")).suggest(name, &features))
        };
        let chosen = match &settings.features {
            Some(names) => {
                Some(check_names("feature", names, MAX_FEATURES, &[])?.iter().map(find).collect::<Result<_, _>>()?)
            }
            None => None,
        };
        Ok(Self { learnt: vec![Learnt::default(); models.len()], models, features, settings, chosen })
    }

    pub fn models(&self) -> &[String] {
        &self.models
    }

    pub fn features(&self) -> &[String] {
        &self.features
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Forgets what was learnt, and learns from `ratings`. Fails if they are for other models or features.
    pub fn train(&mut self, ratings: &Ratings) -> Result<(), Problem> {
        if ratings.models() != self.models || ratings.features() != self.features {
            return Err(Problem::new("these ratings are for an ensemble with other models or features"));
        }
        (0..self.models.len()).for_each(|model| self.train_model(model, ratings));
        Ok(())
    }

    pub(crate) fn train_model(&mut self, model: usize, ratings: &Ratings) {
        self.learnt[model] = Learnt::fit(&ratings.samples(model), self.chosen.as_deref(), &self.settings);
    }

    /// The learnt rating of a model in a state, from 0 to 1. A feature that is NaN counts as 0.
    pub fn rating(&self, model: usize, features: &[f32]) -> f32 {
        assert_eq!(features.len(), self.features.len(), "a state has one number for each feature");
        self.learnt[model].predict(features)
    }

    /// The features on which a model's rating depends.
    pub fn features_used(&self, model: usize) -> impl Iterator<Item = &str> {
        self.learnt[model].features().into_iter().map(|feature| self.features[feature].as_str())
    }

    /// Equation 3.2 of the thesis. A model that abstains has no weight, and lends none.
    fn weigh<A: Action>(&self, features: &[f32], proposals: &[Option<Proposal<A>>], turn: Turn) -> Ballot {
        assert_eq!(proposals.len(), self.models.len(), "each model proposes or abstains");
        let Settings { agreement, boost, decay, selection, among, .. } = self.settings;
        let mut ballot = Ballot { weights: [Weight::default(); _], finalists: [(0, 0.0); _], count: 0 };
        let offered = || proposals.iter().enumerate().filter_map(|(model, it)| Some((model, &it.as_ref()?.action)));
        let weights = &mut ballot.weights;
        for (model, action) in offered() {
            weights[model].rating = self.rating(model, features);
            if let Some(since) = turn.control.since(model).filter(|_| boost > 0.0) {
                weights[model].boost = boost * libm::powf(decay, (turn.now - since).max(0.0));
            }
            for (earlier, other) in offered().take(ballot.count) {
                let similarity = action.similarity(other);
                if similarity > 0.0 {
                    weights[model].agreement += agreement * similarity.min(1.0) * weights[earlier].rating;
                    weights[earlier].agreement += agreement * similarity.min(1.0) * weights[model].rating;
                }
            }
            ballot.finalists[ballot.count].0 = model;
            ballot.count += 1;
        }
        let finalists = &mut ballot.finalists[..ballot.count];
        finalists.iter_mut().for_each(|(model, weight)| *weight = weights[*model].total());
        // Models that agree wholly have equal weights, but for rounding. Control goes to the better rated of them.
        let rank =
            |&(model, weight): &(usize, f32)| ((weight * 65536.0).round() as u32, weights[model].rating.to_bits());
        finalists.sort_unstable_by_key(|finalist| (std::cmp::Reverse(rank(finalist)), finalist.0));
        ballot.count = ballot.count.min(if selection == Selection::Top { 1 } else { among });
        let finalists = &mut ballot.finalists[..ballot.count];
        let (whole, even) = (finalists.iter().map(|(_, weight)| weight).sum::<f32>(), 1.0 / finalists.len() as f32);
        finalists.iter_mut().for_each(|(_, weight)| *weight = if whole > 0.0 { *weight / whole } else { even });
        ballot
    }

    /// The ensemble's proposal, unless all models abstain. A model that is itself an ensemble has to be asked with
    /// [`Turn::of_member`].
    pub fn decide<A: Action>(
        &self,
        features: &[f32],
        proposals: &[Option<Proposal<A>>],
        turn: Turn,
    ) -> Option<Proposal<A>> {
        self.settle(&self.weigh(features, proposals, turn), proposals, turn)
    }

    fn settle<A: Action>(&self, ballot: &Ballot, proposals: &[Option<Proposal<A>>], turn: Turn) -> Option<Proposal<A>> {
        let winner = ballot.winner(self.settings.selection, turn.chance)?;
        let mut proposal = proposals[winner].clone()?;
        proposal.control = proposal.control.under(winner, turn);
        if self.settings.selection == Selection::Blend {
            let mut mixed = ballot.finalists[0].1;
            for &(model, share) in ballot.finalists()[1..].iter().filter(|(_, share)| *share > 0.0) {
                mixed += share;
                proposal.action.mix(&proposals[model].as_ref()?.action, share / mixed);
            }
        }
        Some(proposal)
    }

    /// What [`decide`](Self::decide) does with the same arguments, and why.
    pub fn explain<A: Action>(&self, features: &[f32], proposals: &[Option<Proposal<A>>], turn: Turn) -> Explanation {
        let ballot = self.weigh(features, proposals, turn);
        let outcome = self.settle(&ballot, proposals, turn);
        let opinion = |(model, name): (usize, &String)| Opinion {
            model: name.clone(),
            proposal: proposals[model].as_ref().map(|proposal| proposal.action.describe()),
            weight: ballot.weights[model],
            share: ballot.finalists().iter().find(|finalist| finalist.0 == model).map_or(0.0, |finalist| finalist.1),
            rated_by: self.features_used(model).map(str::to_owned).collect(),
            inner: None,
        };
        Explanation {
            features: self.features.iter().cloned().zip(features.iter().copied()).collect(),
            selection: self.settings.selection,
            opinions: self.models.iter().enumerate().map(opinion).collect(),
            winner: outcome.as_ref().and_then(|proposal| proposal.control.model()),
            action: outcome.map(|proposal| proposal.action.describe()),
        }
    }
}
