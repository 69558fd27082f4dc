//! From the recorded rows of what someone shows, to the changes of their performance.

use std::collections::VecDeque;

use foldhash::HashMap;
use passerby_motion::{Change, Gesture, HeadGesture, LOOK_AHEAD, Motif, Side, Style, Vec3};
use passerby_source::Problem;

use super::cast::Cast;
use super::{Production, changes_between, routines, style_of};
use crate::Shown;
use crate::schema::bodies::{Column, TABLE};
use crate::table::TableReader;

/// Seconds from the end of a motion within which the thing that it was about changes hands.
const SOON_AFTER: f64 = 0.6;

/// Something in a hand, from one time until another.
#[derive(Clone, Copy, Debug)]
pub(super) struct Holding {
    pub thing: usize,
    pub side: Side,
    pub from: f64,
    pub until: f64,
}

/// A gesture as it is named, from one time until another.
#[derive(Clone, Debug)]
pub(super) struct Bout {
    pub word: String,
    pub from: f64,
    pub until: f64,
    pub gesture: Gesture,
}

#[derive(Default)]
pub(super) struct Script {
    pub style: Style,
    /// Those of each kind are in order of time.
    pub changes: Vec<(f64, Change)>,
    pub fixtures: VecDeque<(f64, String)>,
    pub holdings: Vec<Holding>,
}

/// One for each of the cast, in its order.
pub(super) fn scripts(production: &mut Production, cast: &Cast) -> Result<Vec<Script>, Problem> {
    let (dir, people) = (production.dir, &production.setting.people);
    let places: HashMap<&str, usize> = cast.0.keys().map(|&person| people[person].name.as_str()).zip(0..).collect();
    let (mut own, mut towards) = (vec![Vec::new(); cast.0.len()], vec![Vec::new(); cast.0.len()]);
    if dir.join(TABLE.file).exists() {
        for group in TableReader::open(dir, &TABLE)?.groups() {
            if *group.span(Column::Time)?.start() > production.filter.to + 2.0 * LOOK_AHEAD {
                break;
            }
            let is_wanted =
                |person: u32, other: &str| cast.0.contains_key(&(person as usize)) || places.contains_key(other);
            for row in Shown::read(group, people.len(), is_wanted)? {
                if let Some(&place) = places.get(row.other.as_str()).filter(|_| row.is_handing()) {
                    towards[place].push(row.clone());
                }
                cast.0.get_index_of(&(row.person as usize)).into_iter().for_each(|place| own[place].push(row.clone()));
            }
        }
    } else {
        production.notes.push(
            "this run is from before bodies were recorded, so it has no gestures, seats or steps on stairs".into(),
        );
    }

    let (deeds, mut played) = (routines::deeds(production, cast)?, vec![false; production.wardrobe.routines.len()]);
    let scripts = cast.0.keys().enumerate().map(|(place, &person)| {
        let mut writer = Writer { production, person, script: Script::default() };
        writer.add_holdings();
        writer.add_rows(&own[place]);
        let bouts = writer.add_gestures(&own[place], &towards[place]);
        writer.script.changes.extend(routines::changes(
            production,
            person,
            &own[place],
            &bouts,
            &deeds[place],
            &mut played,
        ));
        writer.script
    });
    let scripts = scripts.collect();
    for (routine, _) in production.wardrobe.routines.iter().zip(played).filter(|routine| !routine.1) {
        production.notes.push(format!(
            "the clip `{}` is not played: none of those it is for does {}",
            routine.name,
            routine.words.join(" or ")
        ));
    }
    Ok(scripts)
}

struct Writer<'a> {
    production: &'a Production<'a>,
    person: usize,
    script: Script,
}

impl Writer<'_> {
    fn held_at(&self, time: f64) -> impl Iterator<Item = &Holding> {
        self.script.holdings.iter().filter(move |held| (held.from..held.until).contains(&time))
    }

    /// The right, unless it is full and the left is not.
    fn free_hand(&self, time: f64) -> Side {
        let is_full = |side: Side| self.held_at(time).any(|held| held.side == side);
        if is_full(Side::Right) && !is_full(Side::Left) { Side::Left } else { Side::Right }
    }

    fn add_holdings(&mut self) {
        let things = &self.production.things;
        for (thing, from, until) in things.held_by(&self.production.setting.people[self.person].name) {
            let side = self.free_hand(from);
            self.script.holdings.push(Holding { thing, side, from, until });
        }
        let mut turns: Vec<(f64, Side)> =
            self.script.holdings.iter().flat_map(|held| [(held.from, held.side), (held.until, held.side)]).collect();
        turns.sort_by(|a, b| a.0.total_cmp(&b.0));
        for (time, side) in turns.into_iter().filter(|turn| turn.0.is_finite()) {
            let load = self.held_at(time).find(|held| held.side == side).map(|held| things.all[held.thing].form.load());
            self.script.changes.push((time, Change::Carry(side, load)));
        }
    }

    fn add_rows(&mut self, rows: &[Shown]) {
        let (Production { setting, things, site, .. }, script) = (self.production, &mut self.script);
        script.style = style_of(&setting.people[self.person]);
        for (at, row) in rows.iter().enumerate() {
            let last = at.checked_sub(1).map(|last| &rows[last]);
            let seat = row
                .seat
                .as_ref()
                .and_then(|(name, place)| Some(site.flat(*place).extend(things.seat_height(name, row.time)?)));
            let changes = changes_between(last, row, || script.style, seat);
            script.changes.extend(changes.into_iter().map(|change| (row.time, change)));
            if last.is_none_or(|last| last.on != row.on) {
                script.fixtures.push_back((row.time, row.on.clone()));
            }
        }
    }

    /// `row` is the last of a motion that ends at `until`.
    fn gesture(&self, row: &Shown, from: f64, until: f64) -> Gesture {
        let Production { things, site, .. } = self.production;
        let motif = Motif::named(row.motion());
        // What is given, put down or eaten is what they next stop holding; what is lifted, what they last took.
        let held = self.held_at(from + 0.15).filter(|_| motif.uses_load());
        let held = if motif == Motif::Lift { held.last() } else { held.min_by(|a, b| a.until.total_cmp(&b.until)) };
        let given = site.aim_of(row);
        let target = match motif {
            _ if row.is_handing() => given,
            Motif::Put => held
                .filter(|held| held.until < until + SOON_AFTER)
                .and_then(|held| things.grip(held.thing, held.until))
                .or(given),
            _ => given.map(|site| Vec3::Z * things.raised(&row.object, row.time) + site),
        };
        let (began, ends) = (row.span.map_or(from, |span| span[0]), row.span.map(|span| span[1]));
        Gesture {
            motif,
            side: held.map_or_else(|| self.free_hand(from), |held| held.side),
            target,
            began,
            ends,
            manner: row.manner.into(),
        }
    }

    /// `towards` has the rows of others who give to them or take from them, for which they hold out a hand too.
    fn add_gestures(&mut self, rows: &[Shown], towards: &[Shown]) -> Vec<Bout> {
        let (mut bouts, mut next) = (Vec::<Bout>::new(), 0);
        for alike in rows.chunk_by(|a, b| (&a.gesture, a.span, &a.object) == (&b.gesture, b.span, &b.object)) {
            next += alike.len();
            let (first, last, until) =
                (&alike[0], &alike[alike.len() - 1], rows.get(next).map_or(f64::INFINITY, |row| row.time));
            if first.gesture.is_empty() || HeadGesture::named(&first.gesture).is_some() {
                continue;
            }
            // A hand goes straight to where it will touch, but follows what it points at.
            let aims = alike.chunk_by(|a, b| a.target == b.target).map(|rows| (rows[0].time, &rows[0]));
            let aims = if Motif::named(&first.gesture).touches() { vec![(first.time, last)] } else { aims.collect() };
            let bout = |(from, row): (f64, &Shown)| Bout {
                word: row.gesture.clone(),
                from,
                until,
                gesture: self.gesture(row, first.time, until),
            };
            bouts.extend(aims.into_iter().map(bout));
        }
        for last in towards.chunk_by(|a, b| (a.person, a.span) == (b.person, b.span)).filter_map(<[Shown]>::last) {
            let Some([began, ends]) = last.span else { continue };
            let (from, until, word) = (began + 0.1, ends + 0.3, if last.gesture == "give" { "take" } else { "give" });
            if bouts.iter().all(|bout| bout.until < from || bout.from > until) {
                let gesture = self.gesture(&Shown { gesture: word.into(), ..last.clone() }, from, until);
                bouts.push(Bout { word: word.into(), from, until, gesture });
            }
        }
        bouts.sort_by(|a, b| a.from.total_cmp(&b.from));
        for (at, bout) in bouts.iter().enumerate() {
            self.script.changes.push((bout.from, Change::Hands(Some(bout.gesture))));
            if bouts.get(at + 1).map_or(bout.until.is_finite(), |next| next.from > bout.until) {
                self.script.changes.push((bout.until, Change::Hands(None)));
            }
        }
        bouts
    }
}
