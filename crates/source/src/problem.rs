//! Errors in users' input.

use std::fmt;

use unicode_normalization::UnicodeNormalization;

/// More problems than this are counted but not printed.
const MOST_SHOWN: usize = 30;
/// Where no name is near, a list of candidates up to this long is given whole.
const MOST_LISTED: usize = 12;

/// One thing wrong with the input.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Problem {
    /// The file as the user named it; empty for input that came from no file.
    pub file: String,
    /// Counted from 1.
    pub line: Option<usize>,
    pub cause: String,
    /// The offending line, shortened if long.
    pub excerpt: String,
    pub hint: String,
}

impl Problem {
    pub fn new(cause: impl Into<String>) -> Self {
        Self { cause: cause.into(), ..Self::default() }
    }

    pub fn in_file(file: impl fmt::Display, cause: impl Into<String>) -> Self {
        Self { file: file.to_string(), ..Self::new(cause) }
    }

    #[must_use]
    pub fn hint(mut self, hint: impl Into<String>) -> Self {
        self.hint = hint.into();
        self
    }

    /// Hints at the candidate nearest to `word`, or lists the candidates if there are few.
    #[must_use]
    pub fn suggest<S: AsRef<str>>(self, word: &str, candidates: impl IntoIterator<Item = S>) -> Self {
        let candidates: Vec<S> = candidates.into_iter().collect();
        let names = || candidates.iter().map(AsRef::as_ref);
        match nearest(word, names()) {
            Some(name) => self.hint(format!("did you mean `{name}`?")),
            None if (1..=MOST_LISTED).contains(&candidates.len()) => {
                self.hint(format!("expected one of: {}", names().collect::<Vec<_>>().join(", ")))
            }
            None => self,
        }
    }
}

/// Whether two names differ at most in ASCII capitals, and in how their accents are stored.
pub fn is_same_name(a: &str, b: &str) -> bool {
    let folded = |name| UnicodeNormalization::nfd(name).map(|letter: char| letter.to_ascii_lowercase());
    a.eq_ignore_ascii_case(b) || !(a.is_ascii() || b.is_ascii()) && folded(a).eq(folded(b))
}

/// A number for a message, with an exponent where its digits would run on.
pub fn brief(number: f64) -> String {
    if number == 0.0 || (1e-6..1e15).contains(&number.abs()) { number.to_string() } else { format!("{number:e}") }
}

/// The candidate that `word` is most likely a slip for, if any is close.
pub fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = word.to_lowercase();
    let tolerated = (word.chars().count() / 3).clamp(1, 4);
    candidates
        .into_iter()
        .filter(|name| name.len().abs_diff(word.len()) <= 4 * tolerated && name.len() < 200)
        .map(|name| (strsim::osa_distance(&word, &name.to_lowercase()), name))
        .filter(|&(distance, _)| distance <= tolerated)
        .min_by_key(|&(distance, _)| distance)
        .map(|(_, name)| name)
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.file.as_str(), self.line) {
            ("", _) => {}
            (file, Some(line)) => write!(f, "{file}:{line}: ")?,
            (file, None) => write!(f, "{file}: ")?,
        }
        f.write_str(&self.cause)?;
        if !self.excerpt.is_empty() {
            write!(f, "\n    | {}", self.excerpt)?;
        }
        if !self.hint.is_empty() {
            write!(f, "\n    {}", self.hint)?;
        }
        Ok(())
    }
}

impl std::error::Error for Problem {}

/// Everything found wrong with the input, to be reported together.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Problems(pub Vec<Problem>);

impl Problems {
    pub fn push(&mut self, problem: Problem) {
        self.0.push(problem);
    }

    /// For a caller that can pass on only one.
    pub fn first(self) -> Problem {
        self.0.into_iter().next().unwrap_or_default()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The value of `result`, or `None` after noting what went wrong, so that checking can go on.
    pub fn keep<T>(&mut self, result: Result<T, impl Into<Problems>>) -> Option<T> {
        result.map_err(|problems| self.0.extend(problems.into().0)).ok()
    }

    /// `value` if nothing was wrong.
    pub fn or<T>(self, value: T) -> Result<T, Problems> {
        if self.is_empty() { Ok(value) } else { Err(self) }
    }
}

impl From<Problem> for Problems {
    fn from(problem: Problem) -> Self {
        Self(vec![problem])
    }
}

impl fmt::Display for Problems {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let shown: Vec<String> = self.0.iter().take(MOST_SHOWN).map(Problem::to_string).collect();
        f.write_str(&shown.join("\n"))?;
        if self.0.len() > MOST_SHOWN {
            write!(f, "\nand {} more", self.0.len() - MOST_SHOWN)?;
        }
        Ok(())
    }
}

impl std::error::Error for Problems {}
