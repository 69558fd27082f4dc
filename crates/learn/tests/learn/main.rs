//! One program, so that it is linked once.

mod choosing;
mod files;
mod imitation;
mod learning;
mod training;

use passerby_learn::{Controller, Rating, Ratings};

/// Trains on a model, a rating and a state each.
fn train(controller: &mut Controller, rated: impl IntoIterator<Item = (usize, f32, Vec<f32>)>) {
    let ratings = ratings(controller, rated);
    controller.train(&ratings).unwrap();
}

fn ratings(controller: &Controller, rated: impl IntoIterator<Item = (usize, f32, Vec<f32>)>) -> Ratings {
    let mut ratings = Ratings::new(controller);
    for (model, value, state) in rated {
        ratings.add(Rating { model, value, note: String::new(), states: vec![state] }).unwrap();
    }
    ratings
}

fn cause<T>(result: Result<T, impl ToString>) -> String {
    result.err().expect("it is refused").to_string()
}
