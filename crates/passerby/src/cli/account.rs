//! The few lines that close a run.

use passerby_record::Finished;
use passerby_sim::{DirectionSummary, EventSummary, Location};

const MOST_LISTED: usize = 5;

pub fn account(Finished { folder, summary: run, recorded }: &Finished) -> String {
    let summary = &run.world;
    let why = match run.ended {
        "empty" => ", when nobody was left",
        "interrupted" => ", when it was interrupted",
        "disk full" => ", when the disk was nearly full",
        _ => "",
    };
    let mut lines = vec![format!("{}: {} s with seed {}{why}.", run.scene, summary.simulated_s, summary.seed)];
    let mut people = format!("{} entered, {} left and {} remain", summary.people, summary.arrived, summary.remaining);
    if summary.not_entered > 0 {
        people += &format!("; {} have not entered", summary.not_entered);
    }
    lines.push(people + &summary.cleared_s.map_or(".".into(), |time| format!(". Cleared at {time} s.")));
    lines.extend(run.clearing.phrase().map(|phrase| format!("Clearing: {phrase}.")));
    lines.extend(some_of(run.measures.iter().map(|(name, figures)| format!("Measure `{name}`: {figures}."))));
    lines.extend(some_of(summary.events.iter().map(event)));

    let consults: Vec<String> = summary
        .consults
        .iter()
        .filter(|(_, count)| **count > 0)
        .map(|(name, count)| format!("{name} {count}"))
        .collect();
    if !consults.is_empty() {
        lines.push(format!("Networks consulted: {}.", consults.join(", ")));
    }
    let readings = summary.readings.iter().map(|(name, it)| format!("{name} {:.0}%", 100.0 * it.accuracy));
    if !summary.readings.is_empty() {
        lines.push(format!("Readings that were right: {}.", readings.collect::<Vec<_>>().join(", ")));
    }
    let amiss: Vec<String> = summary.directions.iter().filter_map(direction).collect();
    lines.extend(some_of(amiss.into_iter()));
    if !summary.stuck.is_empty() {
        lines.push(format!(
            "\n*** STUCK: {} ***",
            if summary.stuck.len() == 1 { "1 person".into() } else { format!("{} people", summary.stuck.len()) }
        ));
        lines.extend(some_of(summary.stuck.iter().map(|stuck| {
            format!("  {} at {} since {} s: {}", stuck.who, place(&stuck.place), stuck.since_s, stuck.why)
        })));
    }

    lines.push(format!("\nSummary: {}", folder.join("summary.json").display()));
    if *recorded {
        if matches!(run.ended, "interrupted" | "disk full") {
            lines.push(format!("Go on:   passerby resume {} --duration SECONDS", folder.display()));
        }
        if !run.measures.is_empty() {
            lines.push(format!("Series:  {}", folder.join("measures.csv").display()));
        }
        lines.push(format!("Ask why: passerby why {} PERSON", folder.display()));
        lines.push(format!("Replay:  {}", folder.join("replay.html").display()));
    }
    lines.join("\n")
}

fn some_of(lines: impl ExactSizeIterator<Item = String>) -> impl Iterator<Item = String> {
    let more = lines.len().saturating_sub(MOST_LISTED);
    lines.take(MOST_LISTED).chain((more > 0).then(|| format!("  and {more} more, listed in summary.json")))
}

/// `None` if there is nothing to report: it was given, and nobody failed at it.
fn direction(direction: &DirectionSummary) -> Option<String> {
    let DirectionSummary { say, given, failed, .. } = direction;
    match direction.failures.first() {
        _ if *given == 0 => {
            Some(format!("The direction “{say}” was never given: its time, its cue or its people did not come."))
        }
        Some(first) if *given == 1 => {
            Some(format!("*** FAILED: “{say}” for {} at {} s: {}.", first.who, first.at_s, first.why))
        }
        Some(first) => Some(format!(
            "*** FAILED {failed} times in {given}: “{say}”; first for {} at {} s: {}.",
            first.who, first.at_s, first.why
        )),
        None => None,
    }
}

fn place(Location { level, x, y }: &Location) -> String {
    format!("({x:.1} {y:.1}) on {level}")
}

fn event(event: &EventSummary) -> String {
    let title = if event.name == event.kind { event.kind.clone() } else { format!("{} `{}`", event.kind, event.name) };
    let (Some(at), Some(started)) = (&event.place, event.started_s) else {
        return format!(
            "The {title} did not happen: what it waits for, or someone whom it could befall, did not come."
        );
    };
    let began = event.person.as_ref().map_or("began".into(), |person| format!("befell {person}"));
    let stages: String =
        event.stages.iter().skip(1).map(|it| format!("; {} at {} s", it.name.replace('_', " "), it.from_s)).collect();
    let marks =
        if event.marks.is_empty() { String::new() } else { format!("; {}", event.marks.join(", ").replace('_', " ")) };
    let end = event.ended_s.map_or("not over".into(), |time| format!("over at {time} s"));
    format!("The {title} {began} at {started} s, at {}{stages}{marks}; {end}.", place(at))
}
