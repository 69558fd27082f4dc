//! Timetables: what people do at set times, unless something more urgent comes up.

use passerby_action::file::{Code, CodeList};
use passerby_action::{NEVER, ticks};
use passerby_source::{Problem, Problems, Source, Spanned};
use schemars::JsonSchema;
use serde::Deserialize;

use super::file::SceneFile;
use super::sheet::Sheet;
use super::{Audience, MAX_SECONDS, Script};
use crate::Scene;
use crate::library::{locate, within};

/// Above errands, and below meeting someone.
const USUAL_URGENCY: f64 = 0.36;
const MOST_ENTRIES: usize = 5000;
const DAY: f64 = 24.0 * 60.0 * 60.0;

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct EntryFile {
    /// People, crowds or roles.
    who: CodeList,
    /// Seconds, or a time of day such as "09:30".
    from: Code,
    until: Option<Code>,
    /// In English.
    #[serde(rename = "do")]
    task: Spanned<String>,
    urgency: Option<f64>,
}

/// Seconds since midnight, for such as `9:30`, `09:30:15` and `1:05 PM`.
pub(super) fn time_of_day(text: &str) -> Result<f64, Problem> {
    let lower = text.to_lowercase().replace(['.', ' ', '\u{a0}', '\u{202f}'], "");
    let (digits, half) = [("am", 0), ("pm", 12)]
        .iter()
        .find_map(|&(ending, hours)| Some((lower.strip_suffix(ending)?, Some(hours))))
        .unwrap_or((&lower, None));
    let parts: Option<Vec<u32>> = digits.split(':').map(|part| part.parse().ok()).collect();
    let seconds = |hours: u32, minutes: u32, seconds: u32| match half {
        _ if minutes > 59 || seconds > 59 => None,
        Some(half) => (1..=12).contains(&hours).then(|| (hours % 12 + half) * 3600 + minutes * 60 + seconds),
        None => (hours <= 24).then(|| hours * 3600 + minutes * 60 + seconds),
    };
    let found = match parts.as_deref() {
        Some(&[hours]) if half.is_some() => seconds(hours, 0, 0),
        Some(&[hours, minutes]) => seconds(hours, minutes, 0),
        Some(&[hours, minutes, second]) => seconds(hours, minutes, second),
        _ => None,
    };
    found.map(f64::from).ok_or_else(|| Problem::new(format!("`{text}` is not a time of day, such as 09:30")))
}

pub(super) fn needs_a_clock() -> Problem {
    Problem::new("a time of day needs the scene's `clock`").hint("add `clock = \"08:55\"` for the time at the start")
}

struct Planner<'a> {
    scene: &'a Scene,
    script: &'a mut Script,
    /// The time of day at the start.
    clock: Option<f64>,
    count: usize,
}

impl Planner<'_> {
    /// Seconds from the start. `number` is what the text comes to if it is a number.
    fn time(&self, text: &str, number: Option<f64>) -> Result<f64, Problem> {
        match (number, self.clock) {
            // A spreadsheet that has lost a time's format shows 09:30 as 0.396, and some people write it 9.30.
            (Some(_), Some(_)) => {
                Err(Problem::new(format!("the scene has a `clock`, so `{text}` must be a time of day, such as 09:30")))
            }
            (Some(seconds), None) => within(seconds, "a time", [0.0, MAX_SECONDS]),
            (None, Some(clock)) => Ok(time_of_day(text)? - clock),
            (None, None) => time_of_day(text).and(Err(needs_a_clock())),
        }
    }

    fn add(
        &mut self,
        who: Vec<Audience>,
        from: f64,
        until: Option<f64>,
        task: &str,
        urgency: Option<f64>,
    ) -> Result<(), Problem> {
        self.count += 1;
        if self.count > MOST_ENTRIES {
            return Err(Problem::new(format!("a scene's timetables may have {MOST_ENTRIES} entries")));
        } else if until.is_some_and(|until| until <= from) {
            return Err(Problem::new("its `until` must come after its `from`"));
        }
        let is_tomorrow = self.clock.is_some() && until.is_some_and(|until| until <= 0.0);
        let (from, until) = if is_tomorrow { (from + DAY, until.map(|until| until + DAY)) } else { (from, until) };
        let urgency = within(urgency.unwrap_or(USUAL_URGENCY), "urgency", [0.0, 100.0])?;
        let order = self.script.add(task, who, self.scene)?;
        if order.at.is_some() || order.trigger.is_some() {
            return Err(Problem::new("a timetable's task cannot have a time or a cue of its own"));
        }
        (order.at, order.urgency) = (Some(ticks(from.max(0.0))), urgency as f32);
        order.until = Some(until.map_or(NEVER, |until| ticks(until.max(0.0))));
        Ok(())
    }

    fn entry(&mut self, source: &Source, file: &EntryFile) -> Result<(), Problems> {
        let time = |code: &Code| {
            self.time(code.text(), code.text().parse().ok())
                .map_err(|problem| locate(problem, source, &Spanned::new(code.span(), ())))
        };
        let (who, from, until) = (
            Audience::all_named(source, &file.who, self.scene)?,
            time(&file.from)?,
            file.until.as_ref().map(time).transpose()?,
        );
        self.add(who, from, until, file.task.get_ref(), file.urgency)
            .map_err(|problem| locate(problem, source, &file.task))
    }

    fn sheet(&mut self, source: &Source) -> Result<(), Problems> {
        let rows = Sheet::read(source, &["who", "from", "do", "until", "urgency"], 3)?.each_row(|cells| {
            let time = |column: &str| {
                cells
                    .text(column)
                    .map(|text| self.time(text, cells.number(column, [f64::MIN, f64::MAX]).ok().flatten()))
                    .transpose()
            };
            let named = |who: &str| {
                who.split('|').map(|name| Audience::named(name.trim(), self.scene)).collect::<Result<_, _>>()
            };
            let mut problems = Problems::default();
            let who = problems.keep(cells.required("who").and_then(named)).unwrap_or_default();
            let from = problems.keep(cells.required("from").and(time("from"))).flatten().unwrap_or(0.0);
            let until = problems.keep(time("until")).flatten();
            let task = problems.keep(cells.required("do")).unwrap_or_default();
            let urgency = problems.keep(cells.number("urgency", [0.0, 100.0])).flatten();
            problems.or(())?;
            Ok(self.add(who, from, until, task, urgency)?)
        });
        rows.map(|_| ())
    }
}

/// Adds the scene's entries to the script, and then those of its `sheet`.
pub(super) fn plan(
    source: &Source,
    file: &SceneFile,
    sheet: Option<&Source>,
    scene: &Scene,
    script: &mut Script,
) -> Result<(), Problems> {
    let clock = file
        .clock
        .as_ref()
        .map(|clock| time_of_day(clock.get_ref()).map_err(|problem| locate(problem, source, clock)))
        .transpose()?;
    let (mut planner, mut problems) = (Planner { scene, script, clock, count: 0 }, Problems::default());
    file.schedule.iter().for_each(|entry| _ = problems.keep(planner.entry(source, entry)));
    sheet.into_iter().for_each(|sheet| _ = problems.keep(planner.sheet(sheet)));
    problems.or(())
}
