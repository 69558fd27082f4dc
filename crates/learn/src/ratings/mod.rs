//! All that an ensemble has been told. What it learnt follows from these, so nothing else is stored.

mod file;

use std::collections::{BTreeMap, BTreeSet};

use passerby_source::Problem;

use crate::Controller;
use crate::learner::{LARGEST_FEATURE, Sample};
use crate::settings::check_range;
pub(crate) use file::OWN_COLUMNS;

/// The most states in all the ratings of an ensemble.
pub const MAX_RATED_STATES: usize = 200_000;

const MOST_NOTE_BYTES: usize = 2_000;

/// How well one model did over one stretch.
#[derive(Clone, Debug, PartialEq)]
pub struct Rating {
    /// An index into [`Controller::models`].
    pub model: usize,
    /// From 0, disliked, through 0.5, neutral, to 1, liked.
    pub value: f32,
    /// Up to 2,000 bytes of text, such as who was watched and when.
    pub note: String,
    /// The features at each decision of the stretch.
    pub states: Vec<Vec<f32>>,
}

/// Ratings by their numbers, which stay the same when others are removed.
#[derive(Clone, Debug, PartialEq)]
pub struct Ratings {
    models: Vec<String>,
    features: Vec<String>,
    by_number: BTreeMap<u64, Rating>,
    states: usize,
}

impl Ratings {
    /// None yet, for the models and features of `controller`.
    pub fn new(controller: &Controller) -> Self {
        let (models, features) = (controller.models().to_vec(), controller.features().to_vec());
        Self { models, features, by_number: BTreeMap::new(), states: 0 }
    }

    pub fn models(&self) -> &[String] {
        &self.models
    }

    pub fn features(&self) -> &[String] {
        &self.features
    }

    pub fn len(&self) -> usize {
        self.by_number.len()
    }

    pub fn is_empty(&self) -> bool {
        self.by_number.is_empty()
    }

    /// In the order of their numbers.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (u64, &Rating)> {
        self.by_number.iter().map(|(&number, rating)| (number, rating))
    }

    /// Returns the rating's number. After an error nothing has changed.
    pub fn add(&mut self, rating: Rating) -> Result<u64, Problem> {
        let number = self.by_number.last_key_value().map_or(1, |(last, _)| last + 1);
        self.put(number, rating).map(|()| number)
    }

    /// As [`add`](Self::add), but its model's earlier ratings no longer hold in the same states. Any that is left with
    /// no state goes.
    pub fn replace(&mut self, rating: Rating) -> Result<u64, Problem> {
        let (model, states) = (rating.model, rating.states.iter().map(|state| bits(state)).collect::<BTreeSet<_>>());
        let number = self.add(rating)?;
        for (_, earlier) in self.by_number.range_mut(..number).filter(|(_, earlier)| earlier.model == model) {
            self.states -= earlier.states.extract_if(.., |state| states.contains(&bits(state))).count();
        }
        self.by_number.retain(|_, rating| !rating.states.is_empty());
        Ok(number)
    }

    /// Those of `states` in which a model has no rating, each once.
    pub fn unrated(&self, model: usize, mut states: Vec<Vec<f32>>) -> Vec<Vec<f32>> {
        let mut known: BTreeSet<_> = self.samples(model).iter().map(|sample| bits(sample.features)).collect();
        states.retain(|state| known.insert(bits(state)));
        states
    }

    /// Adds a rating, or more states to the one that has this number.
    fn put(&mut self, number: u64, mut rating: Rating) -> Result<(), Problem> {
        self.check(&rating)?;
        let added = rating.states.len();
        // Minus zero would be written with its sign.
        (rating.note, rating.value) = (check_note(&rating.note)?, rating.value.abs());
        match self.by_number.get_mut(&number) {
            None => _ = self.by_number.insert(number, rating),
            Some(known) if (known.model, known.value) != (rating.model, rating.value) => {
                let cause = format!("stretch {number} has another model or rating in an earlier row");
                return Err(Problem::new(cause).hint("change all its rows, or give this one a new number"));
            }
            Some(known) => {
                if !known.note.contains(&rating.note) {
                    let both = format!("{}\n{}", known.note, rating.note);
                    known.note = check_note(&both)?;
                }
                known.states.append(&mut rating.states);
            }
        }
        self.states += added;
        Ok(())
    }

    fn check(&self, rating: &Rating) -> Result<(), Problem> {
        let cause = if rating.model >= self.models.len() {
            format!("there is no model number {}", rating.model)
        } else if rating.states.is_empty() {
            "a rating needs at least one state".to_owned()
        } else if self.states + rating.states.len() > MAX_RATED_STATES {
            format!("the ratings are past the limit of {MAX_RATED_STATES} states")
        } else if let Some(state) = rating.states.iter().find(|state| state.len() != self.features.len()) {
            format!("a rated state has {} features, and needs {}", state.len(), self.features.len())
        } else {
            check_range("rating", rating.value, 0.0, 1.0)?;
            let mut features = rating.states.iter().flat_map(|state| self.features.iter().zip(state));
            return features.try_for_each(|(name, &it)| check_range(name, it, -LARGEST_FEATURE, LARGEST_FEATURE));
        };
        Err(Problem::new(cause))
    }

    pub fn remove(&mut self, number: u64) -> Option<Rating> {
        self.by_number.remove(&number).inspect(|rating| self.states -= rating.states.len())
    }

    pub(crate) fn samples(&self, model: usize) -> Vec<Sample<'_>> {
        let own = self.by_number.values().filter(|rating| rating.model == model).enumerate();
        own.flat_map(|(stretch, rating)| {
            rating.states.iter().map(move |features| Sample { features, value: rating.value, stretch })
        })
        .collect()
    }
}

fn bits(state: &[f32]) -> Vec<u32> {
    state.iter().map(|feature| feature.to_bits()).collect()
}

/// Trimmed, as a file's cells are.
fn check_note(note: &str) -> Result<String, Problem> {
    match note.trim() {
        note if note.len() <= MOST_NOTE_BYTES => Ok(note.to_owned()),
        _ => Err(Problem::new(format!("the note is past the limit of {MOST_NOTE_BYTES} bytes"))),
    }
}
