//! Weights, the three selections, and ensembles within ensembles.

use passerby_learn::{
    Action, Control, Controller, Ensemble, MAX_DEPTH, Member, Model, Proposal, Selection, Settings, Turn,
};

use crate::{cause, ratings, train};

/// Each member has the same rating everywhere.
fn rated<A: Action>(members: Vec<(Member<(), A>, f32)>, settings: Settings) -> Ensemble<(), A> {
    let (members, values): (Vec<_>, Vec<f32>) = members.into_iter().unzip();
    let mut ensemble = Ensemble::new(members, &["x"], |(), _| (), settings).unwrap();
    let rated = values.into_iter().enumerate().map(|(model, value)| (model, value, vec![0.0]));
    ensemble.train(&ratings(ensemble.controller(), rated)).unwrap();
    ensemble
}

fn always<A: Copy + Send + Sync + 'static>(name: &str, action: A, rating: f32) -> (Member<(), A>, f32) {
    (Member::rule(name, move |()| Some(action)), rating)
}

fn by(selection: Selection) -> Settings {
    Settings { selection, ..Settings::default() }
}

/// How often each of three actions is taken, over evenly spread draws.
fn frequencies(ensemble: &Ensemble<(), usize>) -> [f64; 3] {
    let (mut counts, mut random) = ([0.0; 3], fastrand::Rng::with_seed(1));
    for _ in 0..20_000 {
        counts[ensemble.propose(&(), Turn { chance: random.f64(), ..Turn::default() }).unwrap().action] += 1.0;
    }
    counts.map(|count: f64| (count / 1000.0).round() / 20.0)
}

#[test]
fn a_weight_is_the_rating_plus_agreement_plus_a_decaying_boost() {
    let members = vec![always("a", [1.0, 0.0], 0.8), always("b", [0.5, 0.0], 0.4), always("c", [0.0, 1.0], 0.9)];
    let ensemble = rated(members, Settings { boost: 2.0, decay: 0.5, ..Settings::default() });
    assert_eq!(ensemble.propose(&(), Turn::default()).unwrap().action, [1.0, 0.0]);

    let control = ensemble.propose_alone(2, &(), Turn { now: 7.0, ..Turn::default() }).unwrap().control;
    let why = ensemble.explain(&(), Turn { now: 10.0, chance: 0.0, control }).unwrap();
    let expected = "\
[0.00, 1.00], by the top weight
given x 0.00
  model  rating  agreement  boost  weight  share  proposes
  a        0.80       0.20   0.00    1.00     0%  [1.00, 0.00]
  b        0.40       0.40   0.00    0.80     0%  [0.50, 0.00]
* c        0.90       0.00   0.25    1.15   100%  [0.00, 1.00]";
    assert_eq!(why.to_string(), expected);
}

#[test]
fn the_boost_is_not_renewed_while_a_model_keeps_control() {
    let settings = Settings { boost: 1.0, decay: 0.5, ..Settings::default() };
    let ensemble = rated(vec![always("a", 0, 0.7), always("b", 1, 0.5)], settings);
    let mut control = ensemble.propose_alone(1, &(), Turn::default()).unwrap().control;
    let actions = [1.0, 2.0, 3.0, 4.0].map(|now| {
        let saved: Control = serde_json::from_str(&serde_json::to_string(&control).unwrap()).unwrap();
        let proposal = ensemble.propose(&(), Turn { now, chance: 0.0, control: saved }).unwrap();
        control = proposal.control;
        proposal.action
    });
    assert_eq!(actions, [1, 1, 0, 0]);
}

#[test]
fn of_models_that_agree_the_better_rated_has_control() {
    let ensemble = rated(vec![always("a", 0, 0.1), always("b", 0, 0.7), always("c", 0, 0.3)], Settings::default());
    assert_eq!(ensemble.propose(&(), Turn::default()).unwrap().control.model(), Some(1));
}

#[test]
fn chance_follows_the_top_weights() {
    let with = |among, [a, b, c]: [f32; 3]| {
        let members = vec![always("a", 0, a), always("b", 1, b), always("c", 2, c)];
        frequencies(&rated(members, Settings { among, ..by(Selection::Chance) }))
    };
    assert_eq!(with(3, [0.2, 0.6, 0.2]), [0.2, 0.6, 0.2]);
    assert_eq!(with(2, [0.1, 0.6, 0.2]), [0.0, 0.75, 0.25]);
    assert_eq!(with(2, [0.0; 3]), [0.5, 0.5, 0.0]);
}

#[test]
fn a_blend_is_the_weighted_mean_of_the_top() {
    let members = vec![always("a", [4.0, 0.0], 0.25), always("b", [0.0, 4.0], 0.75), always("c", [-4.0, 0.0], 0.1)];
    let blend = rated(members, Settings { among: 2, ..by(Selection::Blend) }).propose(&(), Turn::default()).unwrap();
    assert_eq!((blend.action, blend.control.model()), ([1.0, 3.0], Some(1)));
    let steps = Ensemble::new(vec![always("a", 0, 0.0).0], &["x"], |(), _| (), by(Selection::Blend));
    assert!(cause(steps).contains("cannot be blended"));
}

#[test]
fn abstainers_have_no_say_and_the_winner_keeps_its_urgency() {
    let mut controller = Controller::new(&["a", "b"], &["x"], Settings::default()).unwrap();
    train(&mut controller, [(0, 1.0, vec![0.0]), (1, 0.0, vec![0.0])]);
    let proposal = controller.decide(&[0.0], &[None, Some(Proposal::new(5, 0.3))], Turn::default()).unwrap();
    assert_eq!((proposal.action, proposal.urgency), (5, 0.3));
    assert_eq!(controller.decide::<usize>(&[0.0], &[None, None], Turn::default()), None);
    assert!(controller.explain::<usize>(&[0.0], &[None, None], Turn::default()).to_string().starts_with("nothing"));
}

#[test]
fn an_inner_ensemble_draws_for_itself_and_is_boosted_only_in_control() {
    let settings = Settings { boost: 1.0, ..by(Selection::Chance) };
    let inner = rated(vec![always("b", 1, 0.6), always("c", 2, 0.4)], settings.clone());
    let outer = rated(vec![always("a", 0, 0.5), (Member::new("inner", inner), 0.5)], settings);
    assert_eq!(frequencies(&outer), [0.5, 0.3, 0.2]);

    let inner_boosts = |model| {
        let control = outer.propose_alone(model, &(), Turn::default()).unwrap().control;
        let why = outer.explain(&(), Turn { now: 1.0, chance: 0.0, control }).unwrap();
        assert!(why.to_string().contains("\n      * b "));
        why.opinions[1].inner.as_ref().unwrap().opinions.iter().map(|it| it.weight.boost).collect::<Vec<_>>()
    };
    assert_eq!((inner_boosts(0), inner_boosts(1)), (vec![0.0, 0.0], vec![0.5, 0.0]));
    assert_eq!(allocation_counter::measure(|| assert!(outer.propose(&(), Turn::default()).is_some())).count_total, 0);
}

#[test]
fn what_is_past_a_limit_is_refused() {
    let wrap = |member| Ensemble::new(vec![member], &["x"], |(), _| (), Settings::default());
    let deepest = (0..MAX_DEPTH).fold(always("a", 0, 0.0).0, |member, _| Member::new("a", wrap(member).unwrap()));
    assert!(cause(wrap(deepest)).contains("limit of 4 levels"));

    let with = |models: &[&str], feature: &str, settings: &str| {
        cause(Controller::new(models, &[feature], passerby_source::Source::new("s", settings).toml().unwrap()))
    };
    assert_eq!(with(&["a"], "x", "decay = 1.1"), "`decay` must be from 0 to 1, not 1.1");
    assert!(with(&["a"], "x", "boost = nan").contains("`boost` must be"));
    assert!(with(&["a"], "x", "neighbours = 0").contains("from 1 to 32"));
    assert!(with(&["a"], "speed", "features = ['sped']").contains("did you mean `speed`?"));
    assert!(with(&["a"; 17], "x", "").contains("from 1 to 16 models"));
    assert!(with(&["a", "A"], "x", "").contains("twice"));
    assert!(with(&["=a"], "x", "").contains("formula"));
    assert!(with(&["a"], "Rating", "").contains("kept for another column"));
}
