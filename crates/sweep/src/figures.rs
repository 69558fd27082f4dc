//! The numbers that a run's summary comes to.

use indexmap::IndexMap;
use serde_json::Value;

pub(crate) const CLEARED: &str = "cleared_s";

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Figure {
    pub value: f64,
    /// The run ended first, so the true value is larger than this.
    pub is_cut_short: bool,
}

pub(crate) struct Figures {
    pub ended: String,
    pub digest: String,
    /// By column. `None` where there was nothing to measure.
    pub numbers: IndexMap<String, Option<Figure>>,
}

fn exact(value: &Value) -> Option<Figure> {
    Some(Figure { value: value.as_f64()?, is_cut_short: false })
}

fn entries(value: &Value) -> impl Iterator<Item = (&String, &Value)> {
    value.as_object().into_iter().flatten()
}

impl Figures {
    /// `None` unless the run came to its end. The first `events` events are those that the scene lists.
    pub fn of(summary: &Value, events: usize) -> Option<Self> {
        let ended = summary["ended"].as_str().filter(|ended| matches!(*ended, "duration" | "empty"))?;
        let end = summary["simulated_s"].as_f64()?;
        let time_of = |time: &Value| exact(time).unwrap_or(Figure { value: end, is_cut_short: true });
        let has_leavers = summary["clearing"]["people"].as_u64()? > 0;

        let mut numbers = IndexMap::new();
        numbers.insert(CLEARED.to_owned(), has_leavers.then(|| time_of(&summary[CLEARED])));
        for (key, time) in entries(&summary["clearing"]).filter(|(key, _)| key.ends_with("_s")) {
            numbers.insert(format!("clearing.{key}"), has_leavers.then(|| time_of(time)));
        }
        for key in ["simulated_s", "people", "arrived", "remaining", "not_entered"] {
            numbers.insert(key.to_owned(), exact(&summary[key]));
        }
        numbers.insert("stuck".to_owned(), exact(&summary["stuck"].as_array()?.len().into()));
        for (name, measure) in entries(&summary["measures"]) {
            let figures = entries(measure).filter(|(_, value)| !value.is_string());
            numbers.extend(figures.map(|(key, value)| (format!("measures.{name}.{key}"), exact(value))));
        }
        let mut seen: IndexMap<&str, usize> = IndexMap::new();
        for event in summary["events"].as_array()?.iter().take(events) {
            let (name, started) = (event["name"].as_str()?, exact(&event["started_s"]));
            let count = *seen.entry(name).and_modify(|count| *count += 1).or_insert(1);
            let name = if count == 1 { name.to_owned() } else { format!("{name} {count}") };
            let end = time_of(&event["ended_s"]);
            // Times are whole tenths, which a plain difference would blur.
            let lasted =
                started.map(|start| Figure { value: ((end.value - start.value) * 10.0).round() / 10.0, ..end });
            let figures =
                [("started_s", started), ("lasted_s", lasted), ("responses", started.and(exact(&event["responses"])))];
            numbers.extend(figures.map(|(key, figure)| (format!("events.{name}.{key}"), figure)));
        }
        let readings = entries(&summary["readings"]);
        numbers.extend(readings.map(|(name, it)| (format!("readings.{name}.accuracy"), exact(&it["accuracy"]))));
        numbers.extend(entries(&summary["consults"]).map(|(name, count)| (format!("consults.{name}"), exact(count))));
        Some(Self { ended: ended.to_owned(), digest: summary["digest"].as_str()?.to_owned(), numbers })
    }

    pub fn get(&self, column: &str) -> Option<Figure> {
        *self.numbers.get(column)?
    }

    /// `None` if nobody was bound for an exit.
    pub fn cleared(&self) -> Option<bool> {
        self.get(CLEARED).map(|time| !time.is_cut_short)
    }
}

/// What a column that heads the page is called there. Any other is left to the tables.
pub(crate) fn title(column: &str) -> Option<String> {
    let whole = match column {
        CLEARED => Some("Time to clear (s)"),
        "clearing.p90_s" => Some("Time until 90% have left (s)"),
        "arrived" => Some("People who left"),
        "stuck" => Some("People stuck at the end"),
        _ => None,
    };
    whole.map(str::to_owned).or_else(|| {
        let (group, (name, key)) =
            column.split_once('.').and_then(|(group, rest)| Some((group, rest.rsplit_once('.')?)))?;
        let what = match (group, key) {
            ("measures", "flow_per_s") => "flow (people/s)",
            ("measures", "mean_density_per_m2") => "mean density (people/m²)",
            ("measures", "peak_density_per_m2") => "peak density (people/m²)",
            ("measures", "mean_speed_m_per_s") => "mean speed (m/s)",
            ("measures", "mean_s") => "mean travel time of those who arrived (s)",
            ("events", "lasted_s") => "how long it lasted (s)",
            ("events", "responses") => "responses",
            _ => return None,
        };
        Some(format!("“{name}”: {what}"))
    })
}
