//! Means with 95% intervals, and t-tests.

use std::fmt;

use serde_json::{Value, json};
use statrs::distribution::{ContinuousCDF, StudentsT};

const SIGNIFICANT: f64 = 0.05;
pub const NO_DIFFERENCE: &str = "no significant difference";

/// One number from each game or run. Samples that are compared come from the same seeds, in the same order.
#[derive(Clone, Debug)]
pub struct Sample {
    values: Vec<f64>,
    is_rate: bool,
}

fn students(count: usize) -> Option<StudentsT> {
    StudentsT::new(0.0, 1.0, count as f64 - 1.0).ok()
}

impl Sample {
    pub fn of<T>(games: &[T], measure: impl Fn(&T) -> f64) -> Self {
        Self { values: games.iter().map(measure).collect(), is_rate: false }
    }

    /// Shown as a percentage.
    pub fn shares<T>(games: &[T], share: impl Fn(&T) -> f64) -> Self {
        Self { is_rate: true, ..Self::of(games, share) }
    }

    pub fn rate<T>(games: &[T], happened: impl Fn(&T) -> bool) -> Self {
        Self::shares(games, |game| f64::from(happened(game)))
    }

    /// NaN without games.
    pub fn mean(&self) -> f64 {
        self.values.iter().sum::<f64>() / self.values.len() as f64
    }

    fn standard_error(&self) -> f64 {
        let (mean, count) = (self.mean(), self.values.len() as f64);
        (self.values.iter().map(|it| (it - mean) * (it - mean)).sum::<f64>() / (count - 1.0) / count).sqrt()
    }

    /// Wilson's for yes or no, which holds near 0 and 100% too, and Student's otherwise.
    pub fn interval(&self) -> [f64; 2] {
        let (mean, count) = (self.mean(), self.values.len() as f64);
        if self.is_rate && self.values.iter().all(|&it| it == 0.0 || it == 1.0) {
            let spread = 1.959_964 * 1.959_964 / count;
            let half = (spread * (mean * (1.0 - mean) + spread / 4.0)).sqrt();
            return [-half, half].map(|half| ((mean + spread / 2.0 + half) / (1.0 + spread)).clamp(0.0, 1.0));
        }
        let half = students(self.values.len()).map_or(f64::NAN, |t| t.inverse_cdf(0.975) * self.standard_error());
        [mean - half, mean + half]
    }

    /// The two-sided paired t-test.
    pub fn p(&self, other: &Self) -> f64 {
        let pairs: Vec<_> = self.values.iter().zip(&other.values).collect();
        let differences = Self::of(&pairs, |(own, other)| *own - *other);
        match students(pairs.len()) {
            Some(t) if differences.mean() != 0.0 => 2.0 * t.sf(differences.mean().abs() / differences.standard_error()),
            _ => 1.0,
        }
    }

    /// `up` or `down` if the mean differs significantly from that of `other`, with the test's result.
    pub fn verdict(&self, other: &Self, up: &str, down: &str) -> String {
        let p = self.p(other);
        let word = if self.mean() > other.mean() { up } else { down };
        let word = if p < SIGNIFICANT { word } else { NO_DIFFERENCE };
        if p < 0.001 { format!("{word} (p < 0.001)") } else { format!("{word} (p = {p:.3})") }
    }

    pub fn number(&self, value: f64) -> String {
        match value {
            _ if value.is_nan() => "none".to_owned(),
            _ if self.is_rate => format!("{:.1}%", 100.0 * value),
            _ if value.abs() < 20.0 => format!("{value:.2}"),
            _ => format!("{value:.1}"),
        }
    }

    pub fn short(&self) -> String {
        self.number(self.mean())
    }

    pub fn json(&self) -> Value {
        json!({ "mean": self.mean(), "interval": self.interval(), "games": self.values.len() })
    }

    /// With the p-value against `other`.
    pub fn json_against(&self, other: &Self) -> Value {
        let mut value = self.json();
        value["p"] = self.p(other).into();
        value
    }
}

impl fmt::Display for Sample {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [low, high] = self.interval().map(|end| self.number(end).replace('%', ""));
        if self.values.len() < 2 { f.write_str(&self.short()) } else { write!(f, "{} ({low} to {high})", self.short()) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Student's own data on two sleeping drugs, for which t is 4.062 with 9 degrees of freedom.
    #[test]
    fn the_paired_test_gives_the_textbook_value() {
        let first = Sample::of(&[0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0.0, 2.0], |it| *it);
        let second = Sample::of(&[1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4], |it| *it);
        assert!((first.p(&second) - 0.002833).abs() < 1e-6);
        assert_eq!(first.to_string(), "0.75 (-0.53 to 2.03)");
        assert_eq!(first.verdict(&second, "more", "less"), "less (p = 0.003)");
        assert_eq!(first.verdict(&first, "more", "less"), "no significant difference (p = 1.000)");
        assert_eq!(Sample::of(&[1.0; 3], |it| *it).p(&Sample::of(&[2.0; 3], |it| *it)), 0.0);
    }

    #[test]
    fn a_rate_without_failures_still_has_an_interval() {
        assert_eq!(Sample::rate(&[true; 10], |it| *it).to_string(), "100.0% (72.2 to 100.0)");
    }
}
