//! The two learners.

use fastrand::Rng;
use passerby_learn::{Controller, LearnerKind, NEUTRAL, Settings};

use crate::train;

const LEARNERS: [LearnerKind; 2] = [LearnerKind::Neighbours, LearnerKind::Tree];
const FEATURES: [&str; 6] = ["noise", "millimetres", "more noise", "kilometres", "constant", "yet more noise"];

fn state(random: &mut Rng) -> Vec<f32> {
    [1e4, 1e3, 1.0, 1e-3, 0.0, 50.0].map(|scale| scale * random.f32()).into()
}

fn liking(state: &[f32]) -> f32 {
    f32::from(state[1] > 400.0 && state[3] < 0.0007)
}

/// The mean error on new states.
fn trained(settings: Settings) -> (Controller, f32) {
    let (mut controller, mut random) = (Controller::new(&["a", "b"], &FEATURES, settings).unwrap(), Rng::with_seed(1));
    train(&mut controller, (0..300).map(|_| state(&mut random)).map(|state| (0, liking(&state), state)));
    let misses = (0..500).map(|_| state(&mut random)).map(|it| (controller.rating(0, &it) - liking(&it)).abs());
    let error = misses.sum::<f32>() / 500.0;
    (controller, error)
}

#[test]
fn both_find_the_features_that_matter_whatever_their_units() {
    for learner in LEARNERS {
        let (controller, error) = trained(Settings { learner, ..Settings::default() });
        assert_eq!(controller.features_used(0).collect::<Vec<_>>(), ["millimetres", "kilometres"]);
        assert!(error < 0.05, "{learner:?}: {error}");
        let state = [1.0; 6];
        assert_eq!(controller.rating(1, &state), NEUTRAL);
        assert_eq!(allocation_counter::measure(|| _ = controller.rating(0, &state)).count_total, 0);
    }
}

#[test]
fn selection_does_better_than_all_features() {
    let all = Settings { features: Some(FEATURES.map(str::to_owned).into()), ..Settings::default() };
    assert!(2.0 * trained(Settings::default()).1 < trained(all).1);
}

#[test]
fn chosen_features_are_the_only_ones_used() {
    for learner in LEARNERS {
        let settings = Settings { learner, features: Some(vec!["noise".to_owned()]), ..Settings::default() };
        assert_eq!(trained(settings).0.features_used(0).collect::<Vec<_>>(), ["noise"]);
    }
}

#[test]
fn one_dislike_among_many_likes_counts_where_it_was_given() {
    for learner in LEARNERS {
        let mut controller = Controller::new(&["a"], &["x"], Settings { learner, ..Settings::default() }).unwrap();
        train(&mut controller, (0..30).map(|x| (0, f32::from(x != 20), vec![x as f32])));
        assert!(controller.rating(0, &[20.0]) <= 0.5 && controller.rating(0, &[3.0]) > 0.99, "{learner:?}");
    }
}

#[test]
fn a_rating_is_from_0_to_1_for_any_numbers() {
    let odd = [0.0, -0.0, 1.0, 1.0f32.next_up(), 1e-30, 1e-5, 1e12, -1e12];
    let mut random = Rng::with_seed(2);
    for (case, learner) in (1..200).zip(LEARNERS.into_iter().cycle()) {
        let mut controller = Controller::new(&["a"], &["x", "y"], Settings { learner, ..Settings::default() }).unwrap();
        let pool = &odd[..random.usize(1..=odd.len())];
        train(
            &mut controller,
            (0..case)
                .map(|_| (0, random.f32(), vec![pool[random.usize(..pool.len())], pool[random.usize(..pool.len())]])),
        );
        for x in odd.into_iter().chain([f32::NAN, f32::INFINITY, f32::MIN]) {
            assert!((0.0..=1.0).contains(&controller.rating(0, &[x, x])), "case {case} at {x}");
        }
    }
}
