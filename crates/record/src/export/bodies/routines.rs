//! When someone plays which of the user's clips.

use passerby_motion::{Aim, Change, Playing};
use passerby_source::Problem;

use super::Production;
use super::cast::Cast;
use super::script::Bout;
use crate::Shown;
use crate::schema::actions::{Column, TABLE};
use crate::selection::SAME_TIME;
use crate::stored::Actions;
use crate::table::{Rows, TableReader};

/// Seconds: a preparation starts within this of the end of the one before.
const STRAIGHT_AFTER: f64 = 0.25;

#[derive(Clone)]
pub(super) struct Deed {
    action: String,
    purpose: String,
    start: f64,
    end: f64,
}

/// The actions of each of the cast, if any clip could be bound to one.
pub(super) fn deeds(production: &Production, cast: &Cast) -> Result<Vec<Vec<Deed>>, Problem> {
    let mut deeds = vec![Vec::new(); cast.0.len()];
    if !production.wardrobe.routines.is_empty() {
        let places: Vec<_> = (0..production.setting.people.len()).map(|person| cast.0.get_index_of(&person)).collect();
        TableReader::open(production.dir, &TABLE)?.for_rows_of(
            Column::PersonIndex,
            &places,
            |group, rows, places| {
                for (action, &place) in Actions::read(group, Rows::Only(rows), production.setting)?.iter().zip(places) {
                    let (start, end) = (action.start, action.end.unwrap_or(f64::INFINITY));
                    deeds[place].push(Deed {
                        action: action.action.into(),
                        purpose: action.purpose.into(),
                        start,
                        end,
                    });
                }
                Ok(())
            },
        )?;
    }
    Ok(deeds)
}

/// When an action's own steps begin. Its preparations are the actions at its start that have a purpose of their own.
fn prepared(deed: &Deed, all: &[Deed]) -> f64 {
    let prepares = |other: &&Deed| !other.purpose.is_empty() && other.purpose != deed.purpose && other.end < deed.end;
    let next = |&time: &f64| {
        let follows =
            |other: &&Deed| (time - SAME_TIME..time + STRAIGHT_AFTER).contains(&other.start) && other.end > time;
        all.iter().filter(prepares).filter(follows).map(|other| other.end).reduce(f64::max)
    };
    std::iter::successors(Some(deed.start), next).last().unwrap_or(deed.start)
}

/// Marks the clips that are `played`.
pub(super) fn changes(
    production: &Production,
    person: usize,
    rows: &[Shown],
    bouts: &[Bout],
    deeds: &[Deed],
    played: &mut [bool],
) -> Vec<(f64, Change)> {
    let (wardrobe, info) = (&production.wardrobe, &production.setting.people[person]);
    let mut spans: Vec<(f64, f64, usize, Option<Aim>)> = Vec::new();
    for alike in bouts.chunk_by(|a, b| (&a.word, a.until) == (&b.word, b.until)) {
        let Bout { word, from, until, gesture } = &alike[0];
        let aim = gesture.target.zip(gesture.ends).map(|(target, arrives)| Aim { side: gesture.side, target, arrives });
        spans.extend(wardrobe.routine_of(info, word).map(|routine| (*from, *until, routine, aim)));
    }
    let postures: Vec<&Shown> = rows.chunk_by(|a, b| a.posture == b.posture).map(|alike| &alike[0]).collect();
    for (at, row) in postures.iter().enumerate() {
        let until = postures.get(at + 1).map_or(f64::INFINITY, |next| next.time);
        spans.extend(wardrobe.routine_of(info, &row.posture).map(|routine| (row.time, until, routine, None)));
    }
    // An action that makes a gesture of its own name has been seen to.
    let has_gesture = |deed: &&Deed| {
        bouts.iter().any(|bout| bout.word == deed.action && (deed.start..=deed.end).contains(&bout.from))
    };
    for deed in deeds.iter().filter(|deed| !has_gesture(deed)) {
        spans.extend(
            wardrobe.routine_of(info, &deed.action).map(|routine| (prepared(deed, deeds), deed.end, routine, None)),
        );
    }

    // The latest to begin has the body, and gives it back to any that is still going.
    spans.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut times: Vec<f64> = spans.iter().flat_map(|span| [span.0, span.1]).filter(|time| time.is_finite()).collect();
    times.sort_by(f64::total_cmp);
    let mut turns: Vec<_> =
        times.into_iter().map(|time| (time, spans.iter().rposition(|span| (span.0..span.1).contains(&time)))).collect();
    turns.dedup_by_key(|turn| turn.1);
    let mut playing = |span: usize| {
        let ((began, _, number, aim), routines) = (spans[span], &wardrobe.routines);
        let routine = &routines[number];
        played[number] = true;
        Playing {
            clip: routine.clip.clone(),
            parts: routine.parts,
            began,
            repeats: routine.repeats,
            aim: aim.filter(|_| routine.reaches),
        }
    };
    turns.into_iter().map(|(time, span)| (time, Change::Clip(span.map(&mut playing)))).collect()
}
