//! A model of models.

use std::sync::Arc;

use passerby_source::Problem;

use crate::{
    Action, Controller, Explanation, MAX_DEPTH, MAX_FEATURES, MAX_MODELS, Model, Proposal, Ratings, Selection,
    Settings, Turn,
};

/// A model, and the name that it has in ratings and explanations.
pub struct Member<S: ?Sized, A> {
    name: String,
    model: Box<dyn Model<S, A>>,
}

struct Rule<F>(F);

impl<S: ?Sized, A, F: Fn(&S) -> Option<A> + Send + Sync> Model<S, A> for Rule<F> {
    fn propose(&self, state: &S, _: Turn) -> Option<Proposal<A>> {
        self.0(state).map(|action| Proposal::new(action, 0.0))
    }
}

impl<S: ?Sized, A> Member<S, A> {
    pub fn new(name: impl Into<String>, model: impl Model<S, A> + 'static) -> Self {
        Self { name: name.into(), model: Box::new(model) }
    }

    /// A model that is a plain function of the state, with an urgency of 0.
    pub fn rule(name: impl Into<String>, rule: impl Fn(&S) -> Option<A> + Send + Sync + 'static) -> Self {
        Self::new(name, Rule(rule))
    }
}

type Describe<S> = dyn Fn(&S, &mut [f32]) + Send + Sync;

/// Polls its members, and proposes what its [`Controller`] makes of their proposals. It is a [`Model`] itself. A clone
/// shares the members, and is trained apart.
pub struct Ensemble<S: ?Sized, A> {
    members: Arc<[Member<S, A>]>,
    describe: Arc<Describe<S>>,
    pub(crate) controller: Controller,
}

impl<S: ?Sized, A> Clone for Ensemble<S, A> {
    fn clone(&self) -> Self {
        Self { members: self.members.clone(), describe: self.describe.clone(), controller: self.controller.clone() }
    }
}

impl<S: ?Sized, A: Action> Ensemble<S, A> {
    /// `describe` writes a number for each of `features`.
    pub fn new(
        members: Vec<Member<S, A>>,
        features: &[impl AsRef<str>],
        describe: impl Fn(&S, &mut [f32]) + Send + Sync + 'static,
        settings: Settings,
    ) -> Result<Self, Problem> {
        if settings.selection == Selection::Blend && !A::BLENDS {
            return Err(Problem::new("these actions cannot be blended").hint("select by `top` or `chance`"));
        }
        if let Some(Member { name, .. }) = members.iter().find(|member| member.model.depth() >= MAX_DEPTH) {
            return Err(Problem::new(format!("`{name}` takes ensembles past the limit of {MAX_DEPTH} levels")));
        }
        let names: Vec<&str> = members.iter().map(|member| member.name.as_str()).collect();
        let controller = Controller::new(&names, features, settings)?;
        Ok(Self { members: members.into(), describe: Arc::new(describe), controller })
    }

    pub fn controller(&self) -> &Controller {
        &self.controller
    }

    /// See [`Controller::train`]. An inner ensemble has ratings of its own, and is trained before it is put in.
    pub fn train(&mut self, ratings: &Ratings) -> Result<(), Problem> {
        self.controller.train(ratings)
    }

    /// The features of a state.
    pub fn describe(&self, state: &S) -> Vec<f32> {
        let mut features = vec![0.0; self.controller.features().len()];
        (self.describe)(state, &mut features);
        features
    }

    /// What the ensemble would propose if it had only this model.
    pub fn propose_alone(&self, model: usize, state: &S, turn: Turn) -> Option<Proposal<A>> {
        let proposal = self.members.get(model)?.model.propose(state, turn.of_member(model))?;
        Some(Proposal { control: proposal.control.under(model, turn), ..proposal })
    }

    fn poll<T>(&self, state: &S, turn: Turn, then: impl FnOnce(&[f32], &[Option<Proposal<A>>]) -> T) -> T {
        let features = &mut [0.0; MAX_FEATURES][..self.controller.features().len()];
        (self.describe)(state, features);
        let proposals = &mut [const { None }; MAX_MODELS][..self.members.len()];
        for (at, (proposal, member)) in proposals.iter_mut().zip(self.members.iter()).enumerate() {
            *proposal = member.model.propose(state, turn.of_member(at));
        }
        then(features, proposals)
    }
}

impl<S: ?Sized, A: Action> Model<S, A> for Ensemble<S, A> {
    fn propose(&self, state: &S, turn: Turn) -> Option<Proposal<A>> {
        self.poll(state, turn, |features, proposals| self.controller.decide(features, proposals, turn))
    }

    fn explain(&self, state: &S, turn: Turn) -> Option<Explanation> {
        let mut why = self.poll(state, turn, |features, proposals| self.controller.explain(features, proposals, turn));
        for (at, (opinion, member)) in why.opinions.iter_mut().zip(self.members.iter()).enumerate() {
            opinion.inner = member.model.explain(state, turn.of_member(at));
        }
        Some(why)
    }

    fn depth(&self) -> usize {
        1 + self.members.iter().map(|member| member.model.depth()).max().unwrap_or(0)
    }
}
