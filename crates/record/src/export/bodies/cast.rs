//! Who is in an export and when, and their performances.

use std::collections::VecDeque;
use std::ops::{Range, RangeInclusive};
use std::path::Path;

use indexmap::IndexMap;
use passerby_motion::{Change, Character, Detail, LOOK_AHEAD, Performance, Posture, Sample, seed_of};
use passerby_source::Problem;

use super::script::{Holding, Script, scripts};
use super::{Production, figure_of};

use crate::export::frames::for_each_frame;
use crate::schema::trajectories::{Column, TABLE};
use crate::selection::{Filter, SAME_TIME};
use crate::table::TableReader;

/// Seconds between times that what lies before the export is planned and let go.
const TIDYING: f64 = 30.0;
/// The most people who get high detail, and medium.
const DETAILED: [usize; 2] = [100, 1500];

/// Frames are counted from the start of the run, as in every export, and numbered here from the first that is shown.
#[derive(Clone, Copy)]
pub(super) struct Frames {
    first: f64,
    pub count: usize,
    pub fps: f64,
}

impl Frames {
    pub fn new(dir: &Path, filter: &Filter, fps: f64) -> Result<Self, Problem> {
        let table = TableReader::open(dir, &TABLE)?;
        let [start, end] = [table.groups().next(), table.groups().next_back()]
            .map(|group| group.map(|it| it.span(Column::Time)).transpose());
        let (from, to) = (start?.map_or(0.0, |span| *span.start()), end?.map_or(0.0, |span| *span.end()));
        let first = ((from.max(filter.from) - SAME_TIME) * fps).ceil() + 0.0;
        Ok(Self { first, count: (((to.min(filter.to) + SAME_TIME) * fps).floor() - first + 1.0) as usize, fps })
    }

    pub fn time(&self, frame: usize) -> f64 {
        (self.first + frame as f64) / self.fps
    }

    pub fn during(&self, times: &RangeInclusive<f64>) -> Range<usize> {
        let before = |time: f64| (((time * self.fps).ceil() - self.first) as usize).min(self.count);
        before(times.start() - SAME_TIME)..before(times.end() + SAME_TIME)
    }
}

/// For each person in the selection, the spans of time for which they are.
pub(super) struct Cast(pub IndexMap<usize, Vec<RangeInclusive<f64>>>);

pub(super) struct Player {
    pub person: usize,
    /// From the first in which they are seen to the last.
    pub frames: Range<usize>,
    pub seen: Vec<Range<usize>>,
    pub performance: Performance,
    pub holdings: Vec<Holding>,
}

impl Production<'_> {
    /// Their skeleton is the same at any `detail`.
    pub(super) fn character_of(&self, person: usize, detail: Detail) -> Character {
        let info = &self.setting.people[person];
        let person = figure_of(info);
        let own = self.wardrobe.costume_of(info).map(|costume| (&costume.character, costume.height));
        match own.or(self.stand_in.as_ref().map(|character| (character, None))) {
            Some((character, height)) => character.sized(height.unwrap_or(person.height())),
            None => Character::generate(&person, detail),
        }
    }

    pub(super) fn detail_for(&self, people: usize) -> Detail {
        self.dressing
            .detail
            .unwrap_or([Detail::High, Detail::Medium, Detail::Low][DETAILED.partition_point(|&most| most < people)])
    }
}

/// Someone whose samples are being read.
struct Rehearsal {
    performance: Performance,
    /// From when they are on which flight or lift.
    fixtures: VecDeque<(f64, String)>,
    on: String,
    /// For a run that has no table of bodies: the last posture of the trajectories.
    posture: Option<u32>,
}

impl Cast {
    /// `fits` is asked as the cast grows, with its size and the seconds of all of them, so that it can refuse early.
    pub fn gather(
        production: &Production,
        fits: impl Fn(&Production, usize, f64) -> Result<(), Problem>,
    ) -> Result<Self, Problem> {
        let (filter, interval) = (production.filter, production.setting.seconds_per_pose());
        let wider =
            Filter { from: filter.from - interval, to: filter.to + interval, fps: 1.0 / interval, ..filter.clone() };
        let (mut cast, mut seconds) = (IndexMap::<usize, Vec<RangeInclusive<f64>>>::new(), 0.0);
        for_each_frame(production.dir, production.setting, &wider, |frame| {
            for row in frame.rows {
                let spans = cast.entry(row.person as usize).or_default();
                let start = spans
                    .pop_if(|span| frame.time - span.end() < 1.5 * interval)
                    .map_or(frame.time, |span| *span.start());
                spans.push(start..=frame.time);
            }
            seconds += frame.rows.len() as f64 * interval * f64::from((filter.from..filter.to).contains(&frame.time));
            fits(production, cast.len(), seconds)
        })?;
        cast.values_mut().for_each(|spans| spans.retain(|span| !production.frames.during(span).is_empty()));
        cast.retain(|_, spans| !spans.is_empty());
        cast.sort_unstable_keys();
        Ok(Self(cast))
    }

    /// Steps are planned from each person's entry, so that an instant looks the same whatever span it is exported in.
    pub fn perform(&self, production: &mut Production) -> Result<Vec<Player>, Problem> {
        let mut scripts = scripts(production, self)?;
        let Production { dir, setting, site, frames, .. } = &*production;
        let (from, to, interval) = (frames.time(0), frames.time(frames.count.max(1) - 1), setting.seconds_per_pose());
        let people = Some((0..setting.people.len()).map(|person| self.0.contains_key(&person)).collect());
        let filter = Filter { from: 0.0, to: to + LOOK_AHEAD + interval, fps: 1.0 / interval, level: None, people };
        let (mut rehearsals, mut tidied) = (Vec::from_iter(self.0.keys().map(|_| None::<Rehearsal>)), 0.0);
        for_each_frame(dir, setting, &filter, |frame| {
            for (row, place) in
                frame.rows.iter().filter_map(|row| Some((row, self.0.get_index_of(&(row.person as usize))?)))
            {
                let position = site.local(row.position);
                let mut sample =
                    Sample { time: frame.time, position, heading: row.heading, gaze: row.gaze, ..Sample::default() };
                let rehearsal = rehearsals[place]
                    .get_or_insert_with(|| begin(production, row.person as usize, &mut scripts[place], &sample));
                while let Some((_, on)) = rehearsal.fixtures.pop_front_if(|change| change.0 <= frame.time + SAME_TIME) {
                    rehearsal.on = on;
                }
                sample.footing = site.footing(&rehearsal.on, position);
                rehearsal.performance.push(sample);
                if rehearsal.posture.as_mut().is_some_and(|last| std::mem::replace(last, row.posture) != row.posture) {
                    rehearsal
                        .performance
                        .change(frame.time, Change::Posture(Posture::named(&frame.words[row.posture as usize], None)));
                }
            }
            if frame.time > tidied + TIDYING && frame.time < from {
                tidied = frame.time;
                let settled = tidied - LOOK_AHEAD - interval;
                for Rehearsal { performance, .. } in
                    rehearsals.iter_mut().flatten().filter(|it| it.performance.span()[0] < settled)
                {
                    performance.settle(settled);
                    performance.forget_before(settled);
                }
            }
            Ok(())
        })?;
        let players =
            self.0.iter().zip(rehearsals).zip(scripts).filter_map(|(((&person, spans), rehearsal), script)| {
                let (mut performance, seen) =
                    (rehearsal?.performance, spans.iter().map(|span| frames.during(span)).collect::<Vec<_>>());
                performance.settle(to);
                Some(Player {
                    person,
                    frames: seen.first()?.start..seen.last()?.end,
                    seen,
                    performance,
                    holdings: script.holdings,
                })
            });
        Ok(players.collect())
    }
}

fn begin(production: &Production, person: usize, script: &mut Script, first: &Sample) -> Rehearsal {
    let skeleton = production.character_of(person, Detail::Low).skeleton().clone();
    let mut performance =
        Performance::new(skeleton, &script.style, seed_of(&production.setting.people[person].name), first.clone());
    let posture = script.changes.iter().all(|change| !matches!(change.1, Change::Posture(_))).then_some(u32::MAX);
    std::mem::take(&mut script.changes).into_iter().for_each(|(time, change)| performance.change(time, change));
    Rehearsal { performance, fixtures: std::mem::take(&mut script.fixtures), on: String::new(), posture }
}
