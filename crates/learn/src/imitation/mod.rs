//! Imitating a player, after J.-F. Chen and others, *Building an Intelligent Behavior Avatar in the Virtual World*.
//!
//! A [`Record`] is the passive avatar: it notes what a player saw and chose. [`Record::fit`] makes an ordinary network
//! of it, in which the cues lead to the action and the action to the type of player. An [`Imitator`] is the active
//! avatar: it acts by such a network, under the three self-learning [`Rules`].
//!
//! ```
//! use passerby_learn::imitation::{Cue, Imitator, Prospect, Record, Rules};
//!
//! let cues = [Cue::new("object", ["enemy", "kit"])];
//! let mut record = Record::new(&cues, &["attack", "use", "leave"], &["fighter"])?;
//! record.push(&[0], 0, None)?;
//! record.push(&[1], 1, None)?;
//!
//! let imitator = Imitator::new(&record.fit()?, Rules { survive: true, ..Rules::default() })?;
//! let experience = imitator.experience();
//! let mut prospects = [Some(Prospect::default()), None, Some(Prospect::default())];
//! assert_eq!(imitator.choose(&[0], &prospects, &experience).unwrap().action, 0);
//! prospects[0] = Some(Prospect { health: -5.0, benefit: 1.0 });
//! assert_eq!(imitator.choose(&[0], &prospects, &experience).unwrap().action, 2);
//! # Ok::<(), passerby_source::Problem>(())
//! ```

mod imitator;
mod record;
mod rules;

pub use imitator::{Choice, Experience, Imitator, Prospect};
pub use record::{Cue, Record};
pub use rules::Rules;

use passerby_belief::{Network, NodeId};

/// The name of the node whose parents are the cues.
pub const ACTION: &str = "action";
/// The name of the node whose parent is the action.
pub const PLAYER_TYPE: &str = "player_type";

pub const MAX_CUES: usize = 16;
pub const MAX_ACTIONS: usize = 64;
/// The most actions times combinations of cues.
pub const MAX_TABLE: usize = 65_536;
/// The most choices in a record.
pub const MAX_CHOICES: usize = 1_000_000;

fn state_counts(network: &Network, nodes: &[NodeId]) -> Vec<usize> {
    nodes.iter().map(|&id| network.node(id).states().len()).collect()
}

/// The row of the action's table, if `seen` has a state of each cue.
fn row_of(counts: &[usize], seen: &[usize]) -> Option<usize> {
    let row = counts.iter().zip(seen).try_fold(0, |row, (&count, &state)| (state < count).then(|| row * count + state));
    row.filter(|_| counts.len() == seen.len())
}
