//! One run of a character, kept so that it can be scrubbed, rated and branched.

use crate::{Action, Control, Ensemble, Model, Turn};

/// A world, with one character in it to train. A clone has to go on exactly as the original would.
pub trait Scenario: Clone {
    /// What the character's models look at.
    type State: ?Sized;
    type Action: Action;

    fn state(&self) -> &Self::State;

    /// See [`Turn::now`].
    fn now(&self) -> f32;

    /// See [`Turn::chance`]. Only selection by chance needs it.
    fn chance(&self) -> f64 {
        0.0
    }

    /// Goes on to the character's next decision. `None` means that nothing was proposed.
    fn advance(&mut self, action: Option<&Self::Action>);

    fn is_over(&self) -> bool {
        false
    }
}

/// Who decides in a take.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Driver {
    /// The model with this index, alone.
    Model(usize),
    Ensemble,
}

/// One decision of a [`Take`].
#[derive(Clone, Debug)]
pub struct Step<A> {
    pub features: Vec<f32>,
    pub turn: Turn,
    /// Whom a rating of this step goes to: the model in control, or the one that drove alone.
    pub model: Option<usize>,
    pub action: Option<A>,
}

#[derive(Clone, Debug)]
pub struct Take<W: Scenario> {
    driver: Driver,
    start: W,
    steps: Vec<Step<W::Action>>,
    end: W,
}

impl<W: Scenario> Take<W> {
    /// Runs until the scenario is over, or for `most` decisions.
    pub(super) fn run(
        ensemble: &Ensemble<W::State, W::Action>,
        driver: Driver,
        start: W,
        mut control: Control,
        most: usize,
    ) -> Self {
        let (mut world, mut steps) = (start.clone(), Vec::new());
        while steps.len() < most && !world.is_over() {
            let turn = Turn { now: world.now(), chance: world.chance(), control };
            let (proposal, alone) = match driver {
                Driver::Model(model) => (ensemble.propose_alone(model, world.state(), turn), Some(model)),
                Driver::Ensemble => (ensemble.propose(world.state(), turn), None),
            };
            control = proposal.as_ref().map(|proposal| proposal.control).unwrap_or_default();
            let (features, action) = (ensemble.describe(world.state()), proposal.map(|proposal| proposal.action));
            world.advance(action.as_ref());
            steps.push(Step { features, turn, model: alone.or(control.model()), action });
        }
        Self { driver, start, steps, end: world }
    }

    pub fn driver(&self) -> Driver {
        self.driver
    }

    pub fn steps(&self) -> &[Step<W::Action>] {
        &self.steps
    }

    /// The world after the last step.
    pub fn end(&self) -> &W {
        &self.end
    }

    /// The world before a step, found by playing the take again. Past the last step it is the end.
    pub fn scrub(&self, step: usize) -> W {
        let mut world = self.start.clone();
        self.steps.iter().take(step).for_each(|step| world.advance(step.action.as_ref()));
        world
    }

    /// Plays the take again, and gives what `look` makes of the world before each step.
    pub fn watch<T>(&self, mut look: impl FnMut(&W, &Step<W::Action>) -> T) -> Vec<T> {
        let mut world = self.start.clone();
        let seen = self.steps.iter().map(|step| {
            let seen = look(&world, step);
            world.advance(step.action.as_ref());
            seen
        });
        seen.collect()
    }
}
