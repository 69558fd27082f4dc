//! A step's journal as one list, for a host to go through.

use passerby_sim::World;
use passerby_source::Problem;
use serde::Serialize;

use super::diary::stored;
use crate::run::journal;
use crate::run::sink::Sink;
use crate::story::wording::{self, spoken};
use crate::{Action, Decision, Note};

/// Something that someone perceived, decided, said, did or underwent.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Happening {
    /// The name of a [`NoteKind`](crate::NoteKind), which says what `subject` and `detail` are. Or `decided`, with the
    /// network and the choice; or `acted`, with the action and its outcome.
    pub kind: &'static str,
    pub time: f64,
    pub person: u32,
    pub subject: String,
    pub detail: String,
    /// Another person.
    pub other: Option<u32>,
    /// All of it, as a sentence.
    pub text: String,
}

struct Listing<'a>(&'a World, Vec<Happening>);

/// Those of the last step of a world that keeps a journal: decisions, then actions that ended, then the rest.
pub fn happenings(world: &World) -> Result<Vec<Happening>, Problem> {
    let mut listing = Listing(world, Vec::new());
    journal::last_step(world, &mut listing).map(|()| listing.1)
}

impl Listing<'_> {
    fn add(&mut self, kind: &'static str, time: f64, person: u32, words: [&str; 2], did: String) {
        let [subject, detail] = words.map(str::to_owned);
        let text = format!("{} {did}.", self.0.scene().members()[person as usize].name);
        self.1.push(Happening { kind, time, person, subject, detail, other: None, text });
    }
}

impl Sink for Listing<'_> {
    fn decision(&mut self, row: &Decision) -> Result<(), Problem> {
        let did = format!("came to “{}” by the network `{}`", spoken(row.choice), row.network);
        self.add("decided", row.time, row.person, [row.network, row.choice], did);
        Ok(())
    }

    fn action(&mut self, row: &Action) -> Result<(), Problem> {
        let did = format!("had set out to {}: {}", wording::deed(row.action, row.target), row.outcome);
        self.add("acted", row.end.unwrap_or(row.start), row.person, [row.action, row.outcome], did);
        Ok(())
    }

    fn note(&mut self, row: &Note) -> Result<(), Problem> {
        let (note, &Note { time, person, other, .. }) = (stored(self.0, row), row);
        let text = wording::note(&note, Some(&self.0.scene().members()[person as usize].name));
        self.1.push(Happening {
            kind: row.kind.name(),
            time,
            person,
            subject: note.subject,
            detail: note.detail,
            other,
            text,
        });
        Ok(())
    }
}
