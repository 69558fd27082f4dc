//! The training loop: run, scrub, rate, and run again.

mod take;

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use passerby_source::Problem;

use crate::{Action, Control, Ensemble, NEUTRAL, Rating, Ratings};
pub use take::{Driver, Scenario, Step, Take};

/// The rating of what was watched and not marked as disliked. It is above neutral, so that a model which was never
/// tried does not displace one that did no wrong.
pub const ACCEPTED: f32 = 0.75;

/// What could have been done instead of a disliked stretch.
pub struct Offer<W: Scenario> {
    /// A take of each other model, to [`prefer`](Trainer::prefer) or to [`rate`](Trainer::rate).
    pub alternatives: Vec<Take<W>>,
    accepted: Arc<[Step<W::Action>]>,
}

/// An ensemble and its ratings. Whatever is rated counts from the next run on; only the models concerned are retrained.
pub struct Trainer<S: ?Sized, A> {
    ensemble: Ensemble<S, A>,
    ratings: Ratings,
    /// The models whose ratings have changed since they were trained.
    stale: BTreeSet<usize>,
}

impl<S: ?Sized, A: Action> Trainer<S, A> {
    /// Starts without ratings, whatever the ensemble had learnt.
    pub fn new(ensemble: Ensemble<S, A>) -> Self {
        let ratings = Ratings::new(ensemble.controller());
        Self { stale: (0..ratings.models().len()).collect(), ensemble, ratings }
    }

    /// Goes on from earlier ratings.
    pub fn resume(mut ensemble: Ensemble<S, A>, ratings: Ratings) -> Result<Self, Problem> {
        ensemble.train(&ratings)?;
        Ok(Self { ensemble, ratings, stale: BTreeSet::new() })
    }

    pub fn ratings(&self) -> &Ratings {
        &self.ratings
    }

    /// Trained on all ratings so far.
    pub fn ensemble(&mut self) -> &Ensemble<S, A> {
        while let Some(model) = self.stale.pop_first() {
            self.ensemble.controller.train_model(model, &self.ratings);
        }
        &self.ensemble
    }

    /// Runs until the scenario is over, or for `most` decisions.
    pub fn run<W: Scenario<State = S, Action = A>>(&mut self, start: &W, driver: Driver, most: usize) -> Take<W> {
        let ensemble = if driver == Driver::Ensemble { self.ensemble() } else { &self.ensemble };
        Take::run(ensemble, driver, start.clone(), Control::default(), most)
    }

    /// A take of each model alone.
    pub fn run_each<W: Scenario<State = S, Action = A>>(&mut self, start: &W, most: usize) -> Vec<Take<W>> {
        (0..self.ratings.models().len()).map(|model| self.run(start, Driver::Model(model), most)).collect()
    }

    /// Rates some steps of a take from 0 to 1. Each model that was in control gets a rating for its own steps; their
    /// numbers are returned. After an error nothing has changed.
    pub fn rate<W: Scenario<State = S, Action = A>>(
        &mut self,
        take: &Take<W>,
        stretch: Range<usize>,
        value: f32,
    ) -> Result<Vec<u64>, Problem> {
        self.rate_all([(steps_of(take, stretch)?, value)])
    }

    fn rate_all<'a>(&mut self, stretches: impl IntoIterator<Item = (&'a [Step<A>], f32)>) -> Result<Vec<u64>, Problem>
    where
        A: 'a,
    {
        let mut numbers = Vec::new();
        for (steps, value) in stretches {
            for model in steps.iter().filter_map(|step| step.model).collect::<BTreeSet<_>>() {
                let own = steps.iter().filter(|step| step.model == Some(model));
                let states = own.map(|step| step.features.clone()).collect();
                let added = self.add(Rating { model, value, note: String::new(), states });
                numbers.push(added.inspect_err(|_| numbers.iter().for_each(|&number| _ = self.remove(number)))?);
            }
        }
        Ok(numbers)
    }

    /// See [`Ratings::add`].
    pub fn add(&mut self, rating: Rating) -> Result<u64, Problem> {
        let model = rating.model;
        self.ratings.add(rating).inspect(|_| _ = self.stale.insert(model))
    }

    /// Takes a rating back.
    pub fn remove(&mut self, number: u64) -> Option<Rating> {
        self.ratings.remove(number).inspect(|rating| _ = self.stale.insert(rating.model))
    }

    /// What each other model would have done from the first step of `stretch`, for as many steps. Changes no rating.
    pub fn alternatives<W: Scenario<State = S, Action = A>>(
        &self,
        take: &Take<W>,
        stretch: Range<usize>,
    ) -> Result<Vec<Take<W>>, Problem> {
        let (steps, moment) = (steps_of(take, stretch.clone())?, take.scrub(stretch.start));
        let others = (0..self.ratings.models().len()).filter(|&model| steps[0].model != Some(model));
        let run =
            |model| Take::run(&self.ensemble, Driver::Model(model), moment.clone(), steps[0].turn.control, steps.len());
        Ok(others.map(run).collect())
    }

    /// For someone who has watched a whole take and marks only what they dislike. Those stretches are rated 0 and the
    /// rest [`ACCEPTED`]. Returns an offer for each stretch.
    pub fn dislike<W: Scenario<State = S, Action = A>>(
        &mut self,
        take: &Take<W>,
        stretches: &[Range<usize>],
    ) -> Result<Vec<Offer<W>>, Problem> {
        let others: Vec<_> =
            stretches.iter().map(|it| self.alternatives(take, it.clone())).collect::<Result<_, _>>()?;
        let mut values = vec![ACCEPTED; take.steps().len()];
        stretches.iter().for_each(|stretch| values[stretch.clone()].fill(0.0));
        let mut steps = take.steps();
        let alike = values.chunk_by(|a, b| a == b);
        self.rate_all(alike.map(|alike| (steps.split_off(..alike.len()).unwrap_or_default(), alike[0])))?;
        let accepted = take.steps().iter().zip(values).filter(|(_, value)| *value == ACCEPTED);
        let accepted: Arc<[_]> = accepted.map(|(step, _)| step.clone()).collect();
        Ok(others.into_iter().map(|alternatives| Offer { alternatives, accepted: accepted.clone() }).collect())
    }

    /// Rates one of the offer's alternatives 1. Where another model was accepted it is rated [`NEUTRAL`], since a
    /// model whose only rating is 1 would take over everywhere.
    pub fn prefer<W: Scenario<State = S, Action = A>>(
        &mut self,
        offer: &Offer<W>,
        alternative: usize,
    ) -> Result<Vec<u64>, Problem> {
        let missing = || Problem::new(format!("there is no alternative number {alternative}"));
        let liked = offer.alternatives.get(alternative).ok_or_else(missing)?.steps();
        let model = liked.first().and_then(|step| step.model);
        let others = offer.accepted.iter().filter(|step| step.model != model);
        let elsewhere: Vec<_> = others.map(|step| Step { model, ..step.clone() }).collect();
        self.rate_all([(liked, 1.0), (&elsewhere, NEUTRAL)])
    }
}

fn steps_of<W: Scenario>(take: &Take<W>, stretch: Range<usize>) -> Result<&[Step<W::Action>], Problem> {
    let outside = || Problem::new(format!("a take of {} steps has no stretch {stretch:?}", take.steps().len()));
    take.steps().get(stretch.clone()).filter(|steps| !steps.is_empty()).ok_or_else(outside)
}
