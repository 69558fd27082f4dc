//! Where the rows of a journal go.

use passerby_source::Problem;

use crate::{Action, Decision, Note, Object, Recorder};

/// Rows of a kind that it does not take are passed over.
pub(super) trait Sink {
    fn action(&mut self, row: &Action) -> Result<(), Problem>;

    fn decision(&mut self, _: &Decision) -> Result<(), Problem> {
        Ok(())
    }

    fn note(&mut self, _: &Note) -> Result<(), Problem> {
        Ok(())
    }

    fn object(&mut self, _: &Object) -> Result<(), Problem> {
        Ok(())
    }
}

impl Sink for Recorder {
    fn action(&mut self, row: &Action) -> Result<(), Problem> {
        Recorder::action(self, row)
    }

    fn decision(&mut self, row: &Decision) -> Result<(), Problem> {
        Recorder::decision(self, row)
    }

    fn note(&mut self, row: &Note) -> Result<(), Problem> {
        Recorder::note(self, row)
    }

    fn object(&mut self, row: &Object) -> Result<(), Problem> {
        Recorder::object(self, row)
    }
}
