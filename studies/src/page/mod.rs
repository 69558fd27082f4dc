//! The folder of results: one page that needs no other file, and the same figures as JSON.

pub mod plots;

use std::path::PathBuf;

use passerby_learn::Scenario;
use passerby_report::canvas::Canvas;
use passerby_report::html::{document, escape, tag};
use passerby_source::Problem;
use serde_json::{Value, json};

use crate::Options;
use crate::rater::{LEARNERS, Trained};

const METHOD: &str = "\
    The experiments of J.-F. Chen and others, Building an Intelligent Behavior Avatar in the Virtual World, and of \
    J. Whiting, Cognitive and Behavioral Model Ensembles for Autonomous Virtual Characters (2007). Neither gives the \
    full rules of its games, so ours are reconstructed: compare directions, not digits. Whiting's ratings came from \
    a person; ours are scripted, with noise of up to 0.1. No test game was trained on. Brackets hold 95% intervals. \
    Whatever is compared plays the same games, and p is from a two-sided paired t-test, not corrected for the number \
    of tests.";

/// Keeps what is in brackets on one line.
fn unbroken(cell: &str) -> String {
    let parts = cell.split_inclusive(['(', ')']);
    parts.map(|part| if part.ends_with(')') { part.replace(' ', "\u{a0}") } else { part.to_owned() }).collect()
}

fn table(headings: &[&str], rows: &[Vec<String>]) -> String {
    let head: String = headings.iter().map(|heading| tag("th", heading)).collect();
    let row = |cells: &Vec<String>| {
        format!("<tr>{}</tr>\n", cells.iter().map(|it| tag("td", &unbroken(it))).collect::<String>())
    };
    format!("<div class=\"wide\"><table><tr>{head}</tr>\n{}</table></div>\n", rows.iter().map(row).collect::<String>())
}

pub struct Page {
    folder: PathBuf,
    opening: String,
    headlines: Vec<Vec<String>>,
    body: String,
    pub results: Value,
}

impl Page {
    /// Makes the folder, so that a bad one is known before anything is run.
    pub fn new(options: &Options) -> Result<Self, Problem> {
        std::fs::create_dir_all(&options.out)
            .map_err(|error| Problem::in_file(options.out.display(), format!("cannot be made a folder: {error}")))?;
        let size = if options.quick { " This is a quick run, with too few games for conclusions." } else { "" };
        Ok(Self {
            folder: options.out.clone(),
            opening: format!("{METHOD} The seed is {}.{size}", options.seed),
            headlines: Vec::new(),
            body: String::new(),
            results: json!({ "format": 1, "seed": options.seed, "quick": options.quick }),
        })
    }

    /// A row of the table at the top, which is also printed.
    pub fn headline(&mut self, what: &str, paper: &str, ours: String) {
        self.headlines.push(vec![what.to_owned(), paper.to_owned(), ours]);
    }

    pub fn section(&mut self, title: &str) {
        self.body += &tag("h2", title);
    }

    pub fn text(&mut self, text: &str) {
        self.body += &tag("p", text);
    }

    pub fn listing(&mut self, title: &str, text: &str) {
        self.body += &(tag("h3", title) + &tag("pre", text));
    }

    pub fn table(&mut self, title: &str, headings: &[&str], rows: &[Vec<String>]) {
        self.body += &(tag("h3", title) + &table(headings, rows));
    }

    /// Side by side, each with its caption.
    pub fn figures(&mut self, figures: impl IntoIterator<Item = (Canvas, String)>) {
        let figure = |(canvas, caption): (Canvas, String)| {
            format!("<figure>{}{}</figure>\n", canvas.svg(&caption), tag("figcaption", &caption))
        };
        self.body += &format!("<div class=\"figures\">{}</div>\n", figures.into_iter().map(figure).collect::<String>());
    }

    /// Writes a file beside the page, and links to it.
    pub fn attach(&mut self, name: &str, text: &str) -> Result<(), Problem> {
        self.body += &format!("<a href=\"{0}\">{0}</a> \n", escape(name));
        self.write(name, text)
    }

    /// What each learner made of its ratings, and the ratings themselves.
    pub fn training<W: Scenario>(&mut self, name: &str, by_learner: &[Trained<W>]) -> Result<(), Problem> {
        let row = |(model, name): (usize, &String)| {
            let cells = by_learner.iter().flat_map(|Trained { ensemble, ratings }| {
                let used: Vec<&str> = ensemble.controller().features_used(model).collect();
                [ratings.iter().filter(|(_, it)| it.model == model).count().to_string(), used.join(", ")]
            });
            std::iter::once(name.clone()).chain(cells).collect()
        };
        let rows: Vec<_> = by_learner[0].ratings.models().iter().enumerate().map(row).collect();
        let headings = ["model", "ratings", "features that neighbours use", "ratings", "features that the tree uses"];
        self.table(&format!("Scripted ratings after both rounds: {name}"), &headings, &rows);
        for (trained, (_, learner)) in by_learner.iter().zip(LEARNERS) {
            self.attach(&format!("{name}-{learner}.csv"), &trained.ratings.to_csv())?;
        }
        Ok(())
    }

    fn write(&self, name: &str, text: &str) -> Result<(), Problem> {
        let path = self.folder.join(name);
        std::fs::write(&path, text).map_err(|it| Problem::in_file(path.display(), format!("cannot be written: {it}")))
    }

    pub fn finish(self) -> Result<(), Problem> {
        let (opening, headlines) = (tag("p", &self.opening), table(&["", "the paper", "ours"], &self.headlines));
        let body = format!("<h1>Characters that learn</h1>\n{opening}\n{headlines}{}", self.body);
        self.write("index.html", &document("Passerby: characters that learn", "", &body))?;
        self.write("results.json", &format!("{:#}\n", self.results))?;
        self.headlines.iter().for_each(|row| println!("{}: {}", row[0], row[2]));
        println!("{}", self.folder.join("index.html").display());
        Ok(())
    }
}
