//! Pictures of a network's beliefs, as text and as SVG.

mod board;
mod layout;
mod svg;
mod text;

pub use board::StateBar;
pub(crate) use layout::layered;

/// An expected utility in a few digits.
pub fn format_utility(value: f64) -> String {
    match value.abs() {
        f64::INFINITY => "ruled out".to_owned(),
        size if size < 1e-12 => "0".to_owned(),
        size if !(1e-3..1e7).contains(&size) => format!("{value:.3e}"),
        _ => format!("{value:.4}").trim_end_matches('0').trim_end_matches('.').to_owned(),
    }
}

/// A probability that never looks certain or impossible unless it is.
fn percent(probability: f64) -> String {
    match probability {
        p if p > 0.0 && p < 0.0005 => "<0.1%".to_owned(),
        p if (0.9995..1.0).contains(&p) => ">99.9%".to_owned(),
        p => format!("{:.1}%", 100.0 * p),
    }
}

/// What one state of a node shows.
struct Bar {
    /// From 0 to 1.
    length: f64,
    /// Empty if nothing is known.
    figure: String,
    is_best_option: bool,
}

/// Options are drawn from the worst that is allowed to the best.
fn bars(network: &crate::Network, answer: &crate::Answer, id: crate::NodeId) -> Vec<Bar> {
    let utilities = answer.utilities(id).unwrap_or_default();
    let allowed = || utilities.iter().copied().filter(|utility| utility.is_finite());
    let (worst, best) = (allowed().fold(f64::MAX, f64::min), allowed().fold(f64::MIN, f64::max));
    let chosen = answer.best(id);
    let bar = |state: usize| {
        let (length, figure) = match (answer.belief(id), utilities.get(state), answer.observed(id)) {
            (Some(belief), ..) => (belief[state], percent(belief[state])),
            (_, Some(&utility), _) if utility.is_infinite() => (0.0, format_utility(utility)),
            (_, Some(&utility), _) if best == worst => (1.0, format_utility(utility)),
            (_, Some(&utility), _) => (0.05 + 0.95 * (utility - worst) / (best - worst), format_utility(utility)),
            (.., Some(made)) if made == state => (1.0, "chosen".to_owned()),
            _ => (0.0, String::new()),
        };
        Bar { length, figure, is_best_option: !utilities.is_empty() && chosen == Some(state) }
    };
    (0..network.node(id).states().len()).map(bar).collect()
}

/// A title on one line.
fn one_line(text: &str) -> String {
    text.replace(char::is_control, " ")
}
