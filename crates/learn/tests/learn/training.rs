//! The training loop, on a walk along a line that should stop at a kerb.

use passerby_learn::{ACCEPTED, Driver, Ensemble, Member, Scenario, Settings, Take, Trainer};

use crate::cause;

const KERB: f32 = 5.0;

#[derive(Clone, Debug, Default, PartialEq)]
struct Walk {
    position: f32,
    time: f32,
}

impl Scenario for Walk {
    type State = f32;
    type Action = [f32; 1];

    fn state(&self) -> &f32 {
        &self.position
    }

    fn now(&self) -> f32 {
        self.time
    }

    fn advance(&mut self, speed: Option<&[f32; 1]>) {
        self.position += speed.map_or(0.0, |speed| speed[0]);
        self.time += 1.0;
    }
}

fn ensemble() -> Ensemble<f32, [f32; 1]> {
    let members =
        [("walk", 1.0), ("wait", 0.0), ("back", -1.0)].map(|(name, speed)| Member::rule(name, move |_| Some([speed])));
    Ensemble::new(members.into(), &["position"], |at, features| features[0] = *at, Settings::default()).unwrap()
}

fn run(trainer: &mut Trainer<f32, [f32; 1]>) -> Take<Walk> {
    trainer.run(&Walk::default(), Driver::Ensemble, 10)
}

#[test]
fn rating_each_model_makes_a_behaviour_that_none_has() {
    let mut trainer = Trainer::new(ensemble());
    let takes = trainer.run_each(&Walk::default(), 10);
    assert_eq!(takes.iter().map(|take| take.end().position).collect::<Vec<_>>(), [10.0, 0.0, -10.0]);
    assert_eq!(takes[0].scrub(3), Walk { position: 3.0, time: 3.0 });
    trainer.rate(&takes[0], 0..5, 1.0).unwrap();
    let dislike = trainer.rate(&takes[0], 5..10, 0.0).unwrap();
    assert_eq!(run(&mut trainer).end().position, KERB);

    let mut resumed = Trainer::resume(ensemble(), trainer.ratings().clone()).unwrap();
    assert_eq!(run(&mut resumed).end().position, KERB);
    trainer.remove(dislike[0]).unwrap();
    assert_eq!(run(&mut trainer).end().position, 10.0);
}

#[test]
fn a_rating_goes_to_whichever_model_was_in_control() {
    let mut trainer = Trainer::new(ensemble());
    let first = run(&mut trainer);
    trainer.dislike(&first, std::slice::from_ref(&(5..10))).unwrap();
    let second = run(&mut trainer);
    trainer.rate(&second, 3..8, 0.9).unwrap();
    let given: Vec<_> = trainer.ratings().iter().map(|(_, it)| (it.model, it.value, it.states.len())).collect();
    assert_eq!(given, [(0, ACCEPTED, 5), (0, 0.0, 5), (0, 0.9, 2), (1, 0.9, 3)]);
}

#[test]
fn a_dislike_brings_the_alternatives_from_that_moment() {
    let mut trainer = Trainer::new(ensemble());
    let take = run(&mut trainer);
    let offer = trainer.dislike(&take, &[5..8, 8..10]).unwrap().remove(0);
    let ends: Vec<_> = offer.alternatives.iter().map(|it| (it.driver(), it.end().position, it.end().time)).collect();
    assert_eq!(ends, [(Driver::Model(1), KERB, 8.0), (Driver::Model(2), 2.0, 8.0)]);
    assert!(cause(trainer.prefer(&offer, 2)).contains("no alternative"));
    trainer.prefer(&offer, 0).unwrap();
    // Waiting was liked at the kerb, which says nothing about the way there.
    assert_eq!(run(&mut trainer).end().position, KERB);
}

#[test]
fn a_refused_rating_changes_nothing() {
    let mut trainer = Trainer::new(ensemble());
    let take = trainer.run(&Walk { position: 2e12, time: 0.0 }, Driver::Ensemble, 4);
    assert!(cause(trainer.rate(&take, 2..5, 1.0)).contains("4 steps has no stretch 2..5"));
    assert!(cause(trainer.dislike(&take, &[0..1, 3..3])).contains("no stretch 3..3"));
    assert!(cause(trainer.rate(&take, 0..1, 1.5)).contains("`rating` must be from 0 to 1"));
    assert!(cause(trainer.rate(&take, 0..1, 1.0)).contains("`position` must be"));
    assert!(trainer.ratings().is_empty());
}
