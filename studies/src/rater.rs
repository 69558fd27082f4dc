//! A script in the animator's place. It uses only what the training loop offers anyone.

use std::ops::Range;

use fastrand::Rng;
use passerby_learn::{Driver, Ensemble, LearnerKind, Ratings, Scenario, Settings, Step, Take, Trainer};
use passerby_source::Problem;
use rayon::prelude::*;

use crate::{Options, Purpose};

pub const LEARNERS: [(LearnerKind, &str); 2] = [(LearnerKind::Neighbours, "neighbours"), (LearnerKind::Tree, "tree")];

/// How far a rating may miss the script's liking, either way.
const NOISE: f32 = 0.1;
/// A step is disliked if another model would have been liked this much more.
const REGRET: f32 = 0.4;
/// The script stops watching a take after so many dislikes.
const MOST_MARKS: usize = 3;
/// How many takes are watched before the ensemble is run with the new ratings.
const SITTING: usize = 10;

type EnsembleOf<W> = Ensemble<<W as Scenario>::State, <W as Scenario>::Action>;

pub trait Scripted: Scenario {
    /// How the script likes this model to be in control now, from 0 to 1.
    fn liking(&self, model: usize) -> f32;

    /// A take that ends so is not looked at in the second round.
    fn is_success(&self) -> bool {
        false
    }
}

pub struct Rater<W: Scripted> {
    pub trainer: Trainer<W::State, W::Action>,
    noise: Rng,
}

/// The ranges over which `values` stay the same.
fn stretches<T: PartialEq>(values: &[T]) -> impl Iterator<Item = (Range<usize>, &T)> {
    values.chunk_by(|a, b| a == b).scan(0, |end, alike| {
        *end += alike.len();
        Some((*end - alike.len()..*end, &alike[0]))
    })
}

impl<W: Scripted> Rater<W> {
    pub fn new(ensemble: EnsembleOf<W>, options: &Options) -> Self {
        Self { trainer: Trainer::new(ensemble), noise: options.random(Purpose::Noise, 0) }
    }

    /// Runs each model alone from each start, and rates all of it.
    pub fn first_round(&mut self, starts: &[W], steps: usize) -> Result<(), Problem> {
        for start in starts {
            self.trainer.run_each(start, steps).iter().try_for_each(|take| self.rate(take))?;
        }
        Ok(())
    }

    /// Runs the ensemble from each start, marks what is disliked, and rates the alternatives that are offered.
    pub fn second_round(&mut self, starts: &[W], steps: usize) -> Result<(), Problem> {
        for sitting in starts.chunks(SITTING) {
            let marked: Vec<_> = sitting.iter().filter_map(|start| self.mark(start, steps)).collect();
            for (take, marks) in marked {
                let offers = self.trainer.dislike(&take, &marks)?;
                offers.iter().flat_map(|offer| &offer.alternatives).try_for_each(|take| self.rate(take))?;
            }
        }
        Ok(())
    }

    /// The part of a take that was watched, and the stretches in it that are disliked.
    fn mark(&mut self, start: &W, steps: usize) -> Option<(Take<W>, Vec<Range<usize>>)> {
        let take = self.trainer.run(start, Driver::Ensemble, steps);
        if take.end().is_success() {
            return None;
        }
        let models = 0..self.trainer.ratings().models().len();
        let is_wrong = |world: &W, model| models.clone().any(|it| world.liking(it) > world.liking(model) + REGRET);
        let wrong = take.watch(|world, step| step.model.filter(|&model| is_wrong(world, model)));
        let marks = stretches(&wrong).filter(|(_, model)| model.is_some()).map(|(stretch, _)| stretch);
        let marks: Vec<_> = marks.take(MOST_MARKS).collect();
        Some((self.trainer.run(start, Driver::Ensemble, marks.last()?.end), marks))
    }

    fn rate(&mut self, take: &Take<W>) -> Result<(), Problem> {
        let likings = take.watch(|world, Step { model, .. }| model.map_or(0.0, |model| world.liking(model)));
        for (stretch, liking) in stretches(&likings) {
            let value = (liking + NOISE * (2.0 * self.noise.f32() - 1.0)).clamp(0.0, 1.0);
            self.trainer.rate(take, stretch, (value * 100.0).round() / 100.0)?;
        }
        Ok(())
    }
}

pub struct Trained<W: Scenario> {
    pub ensemble: EnsembleOf<W>,
    pub ratings: Ratings,
}

/// Both rounds, with each of the [`LEARNERS`].
pub fn train_both<W: Scripted + Sync>(
    options: &Options,
    ensemble: fn(Settings) -> Result<EnsembleOf<W>, Problem>,
    rounds: &[Vec<W>; 2],
    steps: usize,
) -> Result<Vec<Trained<W>>, Problem> {
    let train = |&(learner, _): &(_, &str)| {
        let mut rater = Rater::new(ensemble(Settings { learner, ..Settings::default() })?, options);
        rater.first_round(&rounds[0], steps)?;
        rater.second_round(&rounds[1], steps)?;
        Ok(Trained { ensemble: rater.trainer.ensemble().clone(), ratings: rater.trainer.ratings().clone() })
    };
    LEARNERS.par_iter().map(train).collect()
}
