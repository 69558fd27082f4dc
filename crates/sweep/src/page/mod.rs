//! The page of a sweep: for each main quantity, a row of plots for each setting.

mod strip;

use passerby_report::html::{document, escape, tag};

use crate::estimate::{Bound, Estimate};
use crate::figures::{self, CLEARED};
use crate::results::{Finding, Results, decimals};
use crate::sweep::{MEANS_FILE, RESULTS_FILE};
use strip::Axis;

/// These keep the page of the largest sweep to a few megabytes.
const MOST_ROWS: usize = 3000;
const MOST_DOTS: usize = 20_000;
const MOST_QUANTITIES: usize = 40;
const MOST_FAILURES: usize = 20;

const METHOD: &str = "\
    Each dot is a run. The dark mark and line are the mean and its 95% confidence interval, by Student's t. Differences \
    are from the first setting and are paired by seed; p is from a two-sided paired t-test, not corrected for the \
    number of tests. A cross is a run that ended before the time was reached. It counts with the time at which it \
    ended, so its mean is only a bound, drawn as an arrow.";

pub(crate) fn html(results: &Results) -> String {
    let mut scenes: Vec<&str> = results.settings.iter().map(|it| it.scene.as_str()).collect();
    scenes.dedup();
    let title = format!("A sweep of {}", scenes.join(", "));
    let mut body = tag("h1", &title) + &tag("p", &opening(results));
    body.extend(results.warnings().iter().map(|it| format!("<p class=\"warning\">{}.</p>\n", escape(it))));
    body += &tag("p", METHOD);
    body += &format!(
        "<p>Every run is in <a href=\"{RESULTS_FILE}\">{RESULTS_FILE}</a>, and the means of every quantity in \
         <a href=\"{MEANS_FILE}\">{MEANS_FILE}</a>.</p>\n"
    );

    let titled = results.columns.iter().filter_map(|column| Some((column, figures::title(column)?)));
    let measured: Vec<_> = titled.filter(|(column, _)| results.all().any(|it| it.get(column).is_some())).collect();
    let shown = measured.len().min(MOST_QUANTITIES).min(MOST_ROWS / results.settings.len());
    let dots = MOST_DOTS / (shown * results.settings.len()).max(1);
    body.extend(measured[..shown].iter().map(|(column, title)| section(results, column, title, dots)));
    if shown < measured.len() {
        body += &tag("p", &format!("{} more are only in the tables.", measured.len() - shown));
    }
    if dots < results.plan.seeds as usize {
        body += &tag("p", &format!("Only the first {dots} runs of each setting are drawn. The means are of all."));
    }
    document(&title, include_str!("style.css"), &(body + &failures(results)))
}

fn opening(results: &Results) -> String {
    let plan = results.plan;
    let mut sentences = vec![match plan.seeds {
        1 => "Each setting has one run, with seed 1.".to_owned(),
        seeds => format!("Each setting is run with the seeds 1 to {seeds}."),
    }];
    sentences.extend(plan.duration.map(|seconds| format!("Runs last at most {seconds} s.")));
    sentences.extend(plan.vary.iter().map(|it| format!("{} is varied.", it.key)));
    sentences.extend(plan.set.iter().map(|assignment| format!("Throughout, {assignment}.")));
    sentences.join(" ")
}

fn failures(results: &Results) -> String {
    let rows = results.settings.iter().zip(&results.rows).flat_map(|(setting, rows)| {
        rows.iter()
            .zip(1..)
            .filter_map(|(row, seed)| Some(format!("{}, seed {seed}: {}", setting.label, row.error.as_ref()?)))
    });
    let listed: String = rows.take(MOST_FAILURES).map(|text| tag("pre", &text)).collect();
    if listed.is_empty() { listed } else { tag("h2", "Runs that failed") + &listed }
}

fn section(results: &Results, column: &str, title: &str, dots: usize) -> String {
    let findings = results.findings(column);
    let heading = format!("<h2>{}{}</h2>\n", escape(title), tag("code", column));
    let mut points = findings.iter().flat_map(|it| &it.mean).flat_map(|it| &it.points);
    let short = if column == CLEARED { "did not clear" } else { "ended too soon" };
    if let Some(first) = points.next().filter(|first| points.all(|point| point == *first))
        && findings.iter().all(|it| it.mean.as_ref().is_some_and(|it| it.points.len() as u64 == results.plan.seeds))
    {
        let (value, is_cut_short) = *first;
        let text =
            if is_cut_short { format!("Over {value}: all runs {short}.") } else { format!("{value} in every run.") };
        return heading + &tag("p", &text);
    }

    let decimals = decimals(&findings);
    let means = Axis::over(findings.iter().flat_map(|it| &it.mean), false);
    let differences =
        Axis::over(findings.iter().flat_map(|it| &it.difference).filter(|it| it.bound != Bound::Unknown), true);
    let cells = |estimate: &Estimate, axis: &Axis, is_difference, remarks: String| {
        let phrase = estimate.phrase(decimals, is_difference);
        let plot =
            if estimate.bound == Bound::Unknown { String::new() } else { axis.strip(estimate, dots).svg(&phrase) };
        format!("<td>{}{remarks}</td><td>{plot}</td>", escape(&phrase))
    };
    let is_compared = results.settings.len() > 1;
    let row = |at: usize, Finding { mean, difference }: &Finding| {
        let mut row = tag("td", &results.settings[at].label);
        row += &mean.as_ref().map_or("<td>none</td><td></td>".into(), |mean| {
            let (runs, mut remarks) = (mean.points.len(), String::new());
            if mean.cut_short() > 0 {
                remarks += &format!("<small class=\"warning\">{} of {runs} {short}</small>", mean.cut_short());
            }
            if (runs as u64) < results.plan.seeds {
                remarks += &format!("<small class=\"warning\">from {runs} of {} runs</small>", results.plan.seeds);
            }
            cells(mean, &means, false, remarks)
        });
        row += &match difference {
            Some(it) => {
                let p = it.p.map(|p| if p < 0.001 { "p < 0.001".to_owned() } else { format!("p = {p:.3}") });
                cells(it, &differences, true, p.map(|p| tag("small", &p)).unwrap_or_default())
            }
            None if is_compared => "<td></td><td></td>".into(),
            None => String::new(),
        };
        format!("<tr>{row}</tr>\n")
    };
    let mut head = r#"<th style="width:18%">setting</th><th style="width:16%">mean</th><th></th>"#.to_owned();
    let mut foot = format!("<td></td><td></td><td>{}</td>", means.scale().svg("the scale"));
    if is_compared {
        head += r#"<th style="width:17%">difference from the first</th><th></th>"#;
        foot += &format!("<td></td><td>{}</td>", differences.scale().svg("the scale"));
    }
    let rows: String = findings.iter().enumerate().map(|(at, finding)| row(at, finding)).collect();
    format!("{heading}<div class=\"wide\"><table class=\"plot\"><tr>{head}</tr>\n{rows}<tr>{foot}</tr></table></div>\n")
}
