//! What the fuzz targets require of ratings and of a player's record.

use passerby_learn::imitation::{Cue, Imitator, Prospect, Record, Rules};
use passerby_learn::{Controller, LearnerKind, Ratings, Settings};
use passerby_source::Source;

/// The text is refused, or it gives ratings that read back the same, and from which both learners rate from 0 to 1.
pub fn ratings(text: &str) {
    let source = Source::new("fuzzed.csv", text);
    let _ = passerby_learn::check_file(&source);
    for learner in [LearnerKind::Neighbours, LearnerKind::Tree] {
        let settings = Settings { learner, ..Settings::default() };
        let mut controller =
            Controller::new(&["stroll", "flee"], &["distance", "crowding"], settings).expect("the names are valid");
        let Ok(ratings) = Ratings::read(&source, &controller) else { return };
        assert_eq!(Ratings::read(&Source::new("written.csv", ratings.to_csv()), &controller).as_ref(), Ok(&ratings));
        controller.train(&ratings).expect("they were read for this ensemble");
        let rated = ratings.iter().map(|(_, rating)| &rating.states[0][..]);
        for state in rated.chain([&[0.0, 1e12][..]]) {
            assert!((0..2).all(|model| (-1e-5..=1.0 + 1e-5).contains(&controller.rating(model, state))));
        }
    }
}

/// The text is refused, or it gives a record that reads back the same, and an imitator that chooses.
pub fn record(text: &str) {
    let blank = || {
        let cues = [Cue::banded("health", &[50.0]), Cue::new("object", ["enemy", "kit"])];
        Record::new(&cues, &["attack", "use", "leave"], &["fighter", "collector"]).expect("the names are valid")
    };
    let (mut record, mut copy) = (blank(), blank());
    if record.read(&Source::new("fuzzed.csv", text)).is_err() {
        return assert!(record.is_empty());
    }
    let Ok(network) = record.fit() else { return assert!(record.is_empty()) };
    copy.read(&Source::new("written.csv", record.to_csv())).expect("what is written can be read");
    assert_eq!(copy.to_csv(), record.to_csv());
    let imitator = Imitator::new(&network, Rules::default()).expect("what is fitted can be acted by");
    let choice = imitator.choose(&[1, 0], &[Some(Prospect::default()); 3], &imitator.experience());
    assert!(choice.is_some_and(|choice| (0.0..=1.0).contains(&choice.probability)));
}
