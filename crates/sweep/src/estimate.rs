//! Means and paired differences, where some runs may have ended before their value was reached.

use passerby_report::statistics::Sample;

use crate::figures::Figure;

/// How the true mean stands to the one that was worked out.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Bound {
    Exact,
    AtLeast,
    AtMost,
    Unknown,
}

#[derive(Debug)]
pub(crate) struct Estimate {
    /// Each value, and whether it rests on a run that was cut short.
    pub points: Vec<(f64, bool)>,
    pub mean: f64,
    pub bound: Bound,
    /// 95%, by Student's t. A bound has none, nor has a single run.
    pub interval: Option<[f64; 2]>,
    /// Of a difference that has an interval.
    pub p: Option<f64>,
}

impl Bound {
    pub fn words(self) -> &'static str {
        match self {
            Self::Exact => "",
            Self::AtLeast => "at least",
            Self::AtMost => "at most",
            Self::Unknown => "unknown",
        }
    }
}

impl Estimate {
    /// Leaving out the runs that were cut short would favour the worst setting, so they count, as a bound.
    pub fn mean(figures: &[Option<Figure>]) -> Option<Self> {
        let points: Vec<_> = figures.iter().flatten().map(|it| (it.value, it.is_cut_short)).collect();
        let bound = if points.iter().any(|point| point.1) { Bound::AtLeast } else { Bound::Exact };
        Self::new(points, bound)
    }

    /// Over the seeds for which both have a figure.
    pub fn difference(own: &[Option<Figure>], first: &[Option<Figure>]) -> Option<Self> {
        let pairs: Vec<(Figure, Figure)> = own.iter().zip(first).filter_map(|(own, first)| own.zip(*first)).collect();
        let bound = match (pairs.iter().any(|it| it.0.is_cut_short), pairs.iter().any(|it| it.1.is_cut_short)) {
            (false, false) => Bound::Exact,
            (true, false) => Bound::AtLeast,
            (false, true) => Bound::AtMost,
            (true, true) => Bound::Unknown,
        };
        let points = pairs.iter().map(|(own, first)| (own.value - first.value, own.is_cut_short || first.is_cut_short));
        let estimate = Self::new(points.collect(), bound)?;
        let p = estimate.interval.map(|_| Sample::of(&pairs, |it| it.0.value).p(&Sample::of(&pairs, |it| it.1.value)));
        Some(Self { p, ..estimate })
    }

    fn new(points: Vec<(f64, bool)>, bound: Bound) -> Option<Self> {
        let sample = Sample::of(&points, |point| point.0);
        let interval = (bound == Bound::Exact && points.len() > 1).then(|| sample.interval());
        (!points.is_empty()).then(|| Self { mean: sample.mean(), bound, interval, p: None, points })
    }

    pub fn cut_short(&self) -> usize {
        self.points.iter().filter(|point| point.1).count()
    }

    /// As in `12.3 (11.0 to 13.6)`, with signs for a difference.
    pub fn phrase(&self, decimals: usize, is_signed: bool) -> String {
        let number = |value: f64| {
            let size = format!("{:.decimals$}", value.abs());
            match value < 0.0 {
                _ if !size.contains(|digit| ('1'..='9').contains(&digit)) => size,
                true => format!("−{size}"),
                false => format!("{}{size}", if is_signed { "+" } else { "" }),
            }
        };
        match (self.bound, self.interval) {
            (Bound::Unknown, _) => self.bound.words().to_owned(),
            (_, Some([low, high])) => format!("{} ({} to {})", number(self.mean), number(low), number(high)),
            _ => format!("{} {}", self.bound.words(), number(self.mean)).trim_start().to_owned(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Negative for a run that was cut short, and 0 for one without a figure.
    fn runs(values: &[f64]) -> Vec<Option<Figure>> {
        values.iter().map(|&it| (it != 0.0).then_some(Figure { value: it.abs(), is_cut_short: it < 0.0 })).collect()
    }

    #[test]
    fn pairing_by_seed_finds_a_difference_that_the_spread_would_hide() {
        let difference =
            Estimate::difference(&runs(&[11.0, 0.0, 52.0, 93.0]), &runs(&[10.0, 7.0, 50.0, 90.0])).unwrap();
        // The differences are 1, 2 and 3, and t is 4.303 for two degrees of freedom.
        assert_eq!(difference.phrase(2, true), "+2.00 (−0.48 to +4.48)");
        assert!((difference.p.unwrap() - 0.0742).abs() < 1e-4);
    }

    #[test]
    fn runs_that_were_cut_short_give_bounds() {
        let (whole, cut) = (runs(&[20.0, 30.0]), runs(&[10.0, -60.0]));
        assert_eq!(Estimate::mean(&cut).unwrap().phrase(0, false), "at least 35");
        let phrase = |own, first| Estimate::difference(own, first).unwrap().phrase(0, true);
        assert_eq!(
            [phrase(&cut, &whole), phrase(&whole, &cut), phrase(&cut, &cut)],
            ["at least +10", "at most −10", "unknown"]
        );
    }
}
