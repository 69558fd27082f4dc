//! What a sweep found, as tables and in words.

use indexmap::IndexSet;
use passerby_source::csv_cell;

use crate::Plan;
use crate::estimate::{Bound, Estimate};
use crate::figures::{self, CLEARED, Figure, Figures};
use crate::plan::Setting;

/// Settings in the account.
const MOST_LISTED: usize = 20;

pub(crate) struct Row {
    /// `None` if it has not been run, or has failed.
    pub figures: Option<Figures>,
    pub folder: String,
    pub error: Option<String>,
}

pub(crate) struct Results<'a> {
    pub plan: &'a Plan,
    pub settings: &'a [Setting],
    /// By setting, and then by seed.
    pub rows: Vec<Vec<Row>>,
    pub columns: IndexSet<String>,
}

/// One quantity in one setting.
pub(crate) struct Finding {
    pub mean: Option<Estimate>,
    /// From the first setting.
    pub difference: Option<Estimate>,
}

fn line(cells: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    cells.into_iter().map(|cell| csv_cell(cell.as_ref())).collect::<Vec<_>>().join(",") + "\n"
}

fn cell(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

/// Enough to show the largest mean to three or four digits.
pub(crate) fn decimals(findings: &[Finding]) -> usize {
    let largest = findings.iter().flat_map(|it| &it.mean).map(|it| it.mean.abs()).fold(0.0, f64::max);
    [1000.0, 10.0, 1.0].iter().filter(|&&size| largest < size).count()
}

impl<'a> Results<'a> {
    pub fn new(plan: &'a Plan, settings: &'a [Setting], rows: Vec<Vec<Row>>) -> Self {
        let all = rows.iter().flatten().flat_map(|row| &row.figures);
        let columns: IndexSet<&String> = all.flat_map(|it| it.numbers.keys()).collect();
        Self { plan, settings, columns: columns.into_iter().cloned().collect(), rows }
    }

    pub fn all(&self) -> impl Iterator<Item = &Figures> {
        self.rows.iter().flatten().flat_map(|row| &row.figures)
    }

    pub fn done(&self) -> usize {
        self.all().count()
    }

    /// One for each setting.
    pub fn findings(&self, column: &str) -> Vec<Finding> {
        let by_seed = |rows: &Vec<Row>| rows.iter().map(|row| row.figures.as_ref()?.get(column)).collect();
        let all: Vec<Vec<Option<Figure>>> = self.rows.iter().map(by_seed).collect();
        let finding = |(at, own): (usize, &Vec<_>)| Finding {
            mean: Estimate::mean(own),
            difference: Estimate::difference(own, &all[0]).filter(|_| at > 0),
        };
        all.iter().enumerate().map(finding).collect()
    }

    fn headings<'h>(&'h self, rest: impl IntoIterator<Item = &'h str>) -> String {
        line(["scene"].into_iter().chain(self.plan.vary.iter().map(|it| it.key.as_str())).chain(rest))
    }

    /// A row for each run. A time that was not reached is empty.
    pub fn table(&self) -> String {
        let numbers = self.columns.iter().map(String::as_str);
        let mut text =
            self.headings(["seed", "ended", "cleared"].into_iter().chain(numbers).chain(["digest", "run", "error"]));
        for (setting, rows) in self.settings.iter().zip(&self.rows) {
            for (Row { figures, folder, error }, seed) in rows.iter().zip(1..) {
                let figures = figures.as_ref();
                let ended = figures.map_or(if error.is_some() { "failed" } else { "not run" }, |it| &it.ended);
                let number = |column: &String| Some(figures?.get(column).filter(|it| !it.is_cut_short)?.value);
                let mut cells = [std::slice::from_ref(&setting.scene), &setting.values].concat();
                cells.extend([format!("{seed}"), ended.to_owned(), cell(figures.and_then(Figures::cleared))]);
                cells.extend(self.columns.iter().map(number).map(cell));
                cells.extend([figures.map(|it| &it.digest), figures.and(Some(folder)), error.as_ref()].map(cell));
                text += &line(cells);
            }
        }
        text
    }

    /// A row for each quantity and setting.
    pub fn means(&self) -> String {
        let headings = "quantity runs cut_short mean mean_is low high pairs difference difference_is difference_low difference_high p";
        let mut text = self.headings(headings.split(' '));
        let described = |estimate: Option<&Estimate>| {
            let [low, high] = [0, 1].map(|end| cell(estimate.and_then(|it| Some(it.interval?[end]))));
            let mean = estimate.filter(|it| it.bound != Bound::Unknown).map(|it| it.mean);
            [cell(mean), cell(estimate.map(|it| it.bound.words())), low, high]
        };
        for column in &self.columns {
            for (setting, Finding { mean, difference }) in self.settings.iter().zip(self.findings(column)) {
                let Some(mean) = mean else { continue };
                let mut cells = [std::slice::from_ref(&setting.scene), &setting.values].concat();
                cells.extend([column.clone(), mean.points.len().to_string(), mean.cut_short().to_string()]);
                cells.extend(described(Some(&mean)));
                cells.push(cell(difference.as_ref().map(|it| it.points.len())));
                cells.extend(described(difference.as_ref()));
                cells.push(cell(difference.and_then(|it| it.p)));
                text += &line(cells);
            }
        }
        text
    }

    /// What nobody should miss, a sentence each.
    pub fn warnings(&self) -> Vec<String> {
        let (runs, done) = (self.rows.iter().flatten().count(), self.done());
        let failed = self.rows.iter().flatten().filter(|row| row.error.is_some()).count();
        let uncleared = self.all().filter(|it| it.cleared() == Some(false)).count();
        let stuck = self.all().filter(|it| it.get("stuck").is_some_and(|stuck| stuck.value > 0.0)).count();
        [
            (runs - done - failed, runs, "have not been run"),
            (failed, runs, "failed"),
            (uncleared, done, "did not clear"),
            (stuck, done, "ended with people stuck"),
        ]
        .into_iter()
        .filter(|warning| warning.0 > 0)
        .map(|(count, of, what)| format!("{count} of {of} runs {what}"))
        .collect()
    }

    /// The time to clear if any run cleared, and otherwise how many left.
    pub fn account(&self) -> String {
        let column = if self.all().any(|it| it.cleared() == Some(true)) { CLEARED } else { "arrived" };
        let findings = self.findings(column);
        let decimals = decimals(&findings);
        let shown = self
            .settings
            .iter()
            .zip(&findings)
            .filter_map(|(setting, it)| Some((&setting.label, it.mean.as_ref()?, it)));
        let width = shown.clone().take(MOST_LISTED).map(|it| it.0.chars().count()).max();

        let mut lines = Vec::from_iter(width.and(figures::title(column)).map(|title| title + ", with 95% intervals:"));
        for (label, mean, finding) in shown.clone().take(MOST_LISTED) {
            let mut line = format!("  {label:0$}  {1}", width.unwrap_or(0), mean.phrase(decimals, false));
            line.extend(
                finding.difference.iter().map(|it| format!("; against the first, {}", it.phrase(decimals, true))),
            );
            if mean.cut_short() > 0 {
                line += &format!("; {} of {} did not clear", mean.cut_short(), mean.points.len());
            }
            lines.push(line);
        }
        lines.extend(shown.count().checked_sub(MOST_LISTED + 1).map(|more| format!("  and {} more", more + 1)));
        lines.extend(self.warnings().iter().map(|warning| format!("*** {warning} ***")));
        lines.join("\n")
    }
}
