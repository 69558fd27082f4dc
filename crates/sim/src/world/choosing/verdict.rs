//! An ensemble's decision in words.

use passerby_action::{seconds, ticks};
use passerby_learn::Explanation;
use passerby_source::Problem;
use serde::{Deserialize, Serialize};

use super::Poll;
use crate::World;

/// What an ensemble chose for someone, with each model's proposal and weight. It is all that a rating needs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Verdict {
    pub time: f64,
    pub ensemble: String,
    /// `None` if every model that had a say abstained.
    pub option: Option<String>,
    /// The model in control, and the one in control of that, if it is an ensemble too, and so on.
    pub models: Vec<String>,
    /// Whether the first of those was made to decide, whatever its weight.
    pub alone: bool,
    pub ballot: Explanation,
}

impl Verdict {
    /// Those of one person's `verdicts`, which are in time order, that were in force between two times.
    pub fn during(verdicts: &[Self], [from, to]: [f64; 2]) -> Result<&[Self], Problem> {
        if !(0.0 <= from && from <= to) {
            return Err(Problem::new(format!("there is no stretch from {from} to {to} s")));
        }
        let begun = verdicts.partition_point(|verdict| ticks(verdict.time) <= ticks(from));
        let end = verdicts.partition_point(|verdict| ticks(verdict.time) < ticks(to)).max(begun);
        let stretch = Some(&verdicts[begun.saturating_sub(1)..end]).filter(|stretch| !stretch.is_empty());
        stretch.ok_or_else(|| Problem::new(format!("their ensemble had decided nothing by {to} s")))
    }
}

impl World {
    /// `poll` must be from the present [`journal`](Self::journal).
    pub fn verdict(&self, poll: &Poll) -> Option<Verdict> {
        let (name, ensemble) = self.scene.library.ensembles.get_index(poll.ensemble)?;
        let winners = std::iter::successors(poll.outcome.map(|it| it.model), |&at| Some(ensemble.models[at].parent));
        let below = winners.take_while(|&model| model != poll.alone.unwrap_or(0));
        let mut models: Vec<String> = below.chain(poll.alone).map(|at| ensemble.models[at].name.clone()).collect();
        models.reverse();
        Some(Verdict {
            time: seconds(poll.tick),
            ensemble: name.clone(),
            option: poll.outcome.map(|outcome| ensemble.options[outcome.option].name.clone()),
            models,
            alone: poll.alone.is_some(),
            ballot: poll.explain(ensemble, 0, poll.turn)?,
        })
    }

    /// The behaviour that the options of someone's ensemble belong to.
    pub fn behaviour_of(&self, poll: &Poll) -> &str {
        self.behaviour_name(self.scene.library.ensembles[poll.ensemble].options[0].machine)
    }
}
