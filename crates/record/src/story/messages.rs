//! Phrases for what primed someone, and for what they made of an event's message.

use passerby_action::{MachineId, Symbol};
use passerby_sim::{Change, NoteKind as Kind, Primer, Unheeded, World};

use super::wording::spoken;
use crate::NoteKind;

/// To follow "was primed as a teacher".
pub fn primer(world: &World, by: Primer) -> String {
    match by {
        Primer::Scene => "from the start".into(),
        Primer::Entered(place) => format!("on entering {}", world.scene().places()[place as usize].name),
        Primer::Met(other) => format!("on meeting {}", world.scene().members()[other as usize].name),
        Primer::Event(category) => format!("on hearing of an event of the type “{}”", world.text(category)),
    }
}

/// The kind of note, and the phrase that follows the event's name.
pub fn about_event(world: &World, note: Kind) -> (NoteKind, String) {
    let way = |board: Option<u32>| {
        board.map_or("by being near it".into(), |board| format!("by the board “{}”", world.board_name(board)))
    };
    let stage = |event: u32| spoken(world.event(event).stage.unwrap_or("over"));
    let response = |primed: Option<Symbol>, response: MachineId| {
        let primed =
            primed.map_or("Not being primed".into(), |identity| format!("Primed as {}", spoken(world.text(identity))));
        format!("{primed}, their response was “{}”", world.goal_name(response))
    };
    match note {
        Kind::Happened { change: Change::Began, .. } => (NoteKind::Happened, "began".into()),
        Kind::Happened { change: Change::Became(state), .. } => {
            (NoteKind::Happened, format!("was now {}", world.text(state)))
        }
        Kind::TookUp { event, board, level, busy, primed, response: machine } => {
            let news = format!("({}) {}, and took it up", stage(event), way(board));
            (
                NoteKind::TookUp,
                format!("{news}: its level of {level:.2} was above their {busy:.2}. {}", response(primed, machine)),
            )
        }
        Kind::Unheeded { event, board, level, why } => {
            let why = match why {
                Unheeded::Full => "enough people were seeing to it".into(),
                Unheeded::Busy { goal, urgency } => {
                    format!("its level of {level:.2} was not above the {urgency:.2} of “{}”", world.goal_name(goal))
                }
                Unheeded::Chance => "by chance, their response was to do nothing".into(),
            };
            (NoteKind::Unheeded, format!("({}) {}, and ignored it: {why}", stage(event), way(board)))
        }
        Kind::Updated { event, board, level, primed, response: machine } => {
            let now = machine.map_or("It had no more need of them".into(), |machine| response(primed, machine));
            (NoteKind::Updated, format!("{}: it was now {}, at a level of {level:.2}. {now}", way(board), stage(event)))
        }
        Kind::Dismissed { board, .. } => (NoteKind::Updated, format!("{}: it was over", way(board))),
        Kind::TurnedTo { response, .. } => {
            (NoteKind::Updated, format!("and went over to the response “{}”", world.goal_name(response)))
        }
        _ => (NoteKind::Happened, "ended".into()),
    }
}
