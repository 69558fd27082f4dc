//! Recording what bodies show, only when it changes.

use passerby_sim::{HandWork, Showing, World};
use passerby_source::Problem;

use crate::{Recorder, Shown};

/// What each person was last recorded as showing.
#[derive(Default)]
pub(super) struct LastShown(Vec<Option<Box<Showing>>>);

impl LastShown {
    /// For a world whose present tick has been recorded already.
    pub fn of(world: &World) -> Self {
        let mut last = Self::default();
        world.showings().for_each(|(person, showing)| _ = last.changes(person, showing));
        last
    }

    fn changes(&mut self, person: u32, showing: Showing) -> bool {
        self.0.resize(self.0.len().max(person as usize + 1), None);
        match &mut self.0[person as usize] {
            Some(last) if **last == showing => false,
            last => {
                *last = Some(Box::new(showing));
                true
            }
        }
    }

    pub fn record(&mut self, world: &World, recorder: &mut Recorder) -> Result<(), Problem> {
        for (footprint, (person, showing)) in world.footprints().zip(world.showings()) {
            if recorder.takes(person) && self.changes(person, showing) {
                recorder.shown(&row(world, person, footprint.at, &showing))?;
            }
        }
        Ok(())
    }
}

pub(super) fn row(world: &World, person: u32, at: [f64; 2], showing: &Showing) -> Shown {
    let text = |symbol: Option<_>| symbol.map_or("", |symbol| world.text(symbol)).to_owned();
    let (hands, name_of) = (showing.hands, |object: u32| world.object(object).name.into_owned());
    Shown {
        time: world.time(),
        person,
        at,
        on: showing.fixture.map_or("", |fixture| world.fixture_name(fixture)).to_owned(),
        posture: text(Some(showing.posture)),
        seat: showing.seat.map(|(object, place)| (name_of(object), place)),
        gesture: match hands.map(|hands| hands.work) {
            Some(HandWork::Gesture(name)) => text(Some(name)),
            Some(HandWork::Contact { firm }) => if firm { "hold" } else { "touch" }.into(),
            None => String::new(),
        },
        span: hands.and_then(|hands| hands.span),
        target: hands.and_then(|hands| hands.target),
        object: hands.and_then(|hands| hands.object).map(name_of).unwrap_or_default(),
        other: hands
            .and_then(|hands| hands.other)
            .map_or("", |other| &world.scene().members()[other as usize].name)
            .to_owned(),
        head: text(showing.head),
        speaking: showing.speaking,
        look_down: showing.look_down,
        mood: text(showing.mood),
        haste: showing.haste,
        manner: showing.manner,
    }
}
