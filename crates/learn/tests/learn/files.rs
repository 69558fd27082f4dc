//! Ratings as a file.

use passerby_learn::{Controller, MAX_RATED_STATES, Rating, Ratings, Settings};
use passerby_source::{Problems, Source};

use crate::cause;

const FIXTURE: &str = include_str!("../data/ratings.csv");

fn controller() -> Controller {
    Controller::new(&["stroll", "flee"], &["distance", "crowding"], Settings::default()).unwrap()
}

fn read(text: &str) -> Result<Ratings, Problems> {
    Ratings::read(&Source::new("ratings.csv", text), &controller())
}

#[test]
fn format_1_is_read_and_written() {
    let ratings = read(FIXTURE).unwrap();
    let expected = Rating { model: 1, value: 1.0, note: "=café".to_owned(), states: vec![vec![1.5, 0.25]] };
    assert_eq!((ratings.len(), ratings.iter().nth(2)), (4, Some((4, &expected))));
    assert_eq!(ratings.to_csv(), FIXTURE);
}

#[test]
fn any_numbers_and_notes_come_back_from_a_file() {
    let (mut ratings, mut random) = (Ratings::new(&controller()), fastrand::Rng::with_seed(1));
    for _ in 0..2000 {
        let note = (0..random.usize(..5))
            .map(|_| random.choice(['=', '\'', '"', ',', '\n', ' ', 'é', '-', '1']).unwrap())
            .collect();
        let mut number = || Some(f32::from_bits(random.u32(..))).filter(|it| it.abs() < 1e12).unwrap_or(0.0);
        let states = vec![vec![number(), number()], vec![number(), number()]];
        ratings.add(Rating { model: random.usize(..2), value: random.f32(), note, states }).unwrap();
    }
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("ratings.csv");
    ratings.save(&path).unwrap();
    let again = Ratings::read(&Source::read(&path).unwrap(), &controller()).unwrap();
    assert_eq!(again.len(), ratings.len());
    again.iter().zip(ratings.iter()).for_each(|(again, before)| assert_eq!(again, before));
    assert!(cause(ratings.save(folder.path().join("no/such.csv"))).contains("cannot be written"));
    let mut locked = path.metadata().unwrap().permissions();
    locked.set_readonly(true);
    std::fs::set_permissions(&path, locked).unwrap();
    assert!(cause(ratings.save(&path)).contains("is read-only"));
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn a_spreadsheets_version_is_the_same() {
    let saved = "My ratings;;;;;\r\n# Passerby ratings format 1;;;;;\r\n;;;;;\r\nCrowding;Distance;Model;Rating;Stretch;Note;\r\n\
        2;1250,5;Flee;0,25;;\r\n0,25;1,5;flee;1;4;'=café\r\n-0,75;12;stroll;0,90;2\r\n\
        0,25;1,5;stroll;0,1;1;too near the dog, I think\r\n0,5;1,25;stroll;0,1;1\r\n;;;;;\r\n";
    assert_eq!(read(saved), read(FIXTURE));
}

#[test]
fn mistakes_are_named_with_their_line() {
    for (right, wrong, message) in [
        ("format 1", "format 2", "ratings.csv:1: this file has format 2, and this release reads format 1"),
        ("crowding", "crowdng", "did you mean `crowding`?"),
        (",crowding", "", "ratings.csv:2: the column `crowding` is missing"),
        ("note", "model", "two columns `model`"),
        ("5,flee", "5,fly", "ratings.csv:7: there is no model `fly`"),
        ("0.9", "9", "ratings.csv:5: `rating` must be from 0 to 1, not 9"),
        (",12,", ",,", "ratings.csv:5: the cell in column `distance` is empty"),
        (",12,", ",1e99,", "ratings.csv:5: `distance` must be from"),
        ("0.1,,", "0.2,,", "ratings.csv:4: stretch 1 has another model or rating"),
        ("5,flee", "5.5,flee", "whole number"),
        ("café", &"é".repeat(1001), "ratings.csv:6: the note is past the limit"),
    ] {
        let cause = cause(read(&FIXTURE.replace(right, wrong)));
        assert!(cause.contains(message), "{cause}");
    }
    let long = "model,rating,distance,crowding\n".to_owned() + &"flee,1,0,0\n".repeat(MAX_RATED_STATES + 5);
    assert!(cause(read(&long)).starts_with("ratings.csv:200002: the ratings are past the limit"));
    let mut other = Controller::new(&["stroll"], &["distance"], Settings::default()).unwrap();
    assert!(cause(other.train(&read(FIXTURE).unwrap())).contains("other models or features"));
}
