//! The passive avatar.

use std::path::Path;

use passerby_belief::{
    Builder, Cases, Evaluator, FitOptions, Input, Kind, MAX_STATES, Network, NodeId, Output, Program,
};
use passerby_source::{Problem, Source, csv_cell};

use super::{ACTION, MAX_ACTIONS, MAX_CHOICES, MAX_CUES, MAX_TABLE, PLAYER_TYPE, row_of, state_counts};
use crate::sheet::{self, check_names};

const KIND: &str = "record";

/// An ability of the avatar or a feature of its surroundings. Give it a state such as `unknown` if it can go unseen.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cue {
    pub name: String,
    pub states: Vec<String>,
}

impl Cue {
    pub fn new<S: Into<String>>(name: impl Into<String>, states: impl IntoIterator<Item = S>) -> Self {
        Self { name: name.into(), states: states.into_iter().map(Into::into).collect() }
    }

    /// A number, in bands between rising `cuts`. [`band`](Self::band) gives its state.
    pub fn banded(name: impl Into<String>, cuts: &[f32]) -> Self {
        let lowest = cuts.first().map_or("any".to_owned(), |cut| format!("below {cut}"));
        Self::new(name, std::iter::once(lowest).chain(cuts.iter().map(|cut| format!("from {cut}"))))
    }

    pub fn band(cuts: &[f32], value: f32) -> usize {
        cuts.partition_point(|&cut| cut <= value)
    }
}

/// What a player saw and chose. Its file is also a file of cases for `passerby net learn`.
#[derive(Clone, Debug)]
pub struct Record {
    /// With even tables. Its nodes are the cues, the action and the type of player, in this order.
    blank: Network,
    /// With a column for each node.
    cases: Cases,
}

/// Each node gets the parents and the table that the two functions give, or else an even table.
fn build(
    nodes: &[Cue],
    parents: impl Fn(usize) -> Vec<NodeId>,
    table: impl Fn(usize) -> Option<Vec<f64>>,
) -> Result<Network, Problem> {
    let mut builder = Builder::new();
    builder.title("What a player chooses");
    nodes.iter().try_for_each(|node| builder.add(Kind::Chance, &node.name, &node.states).map(drop))?;
    for (at, node) in nodes.iter().enumerate() {
        builder.parents(NodeId(at), &parents(at))?;
        let size = builder.table_size(NodeId(at))?;
        builder.table(NodeId(at), table(at).unwrap_or_else(|| vec![1.0 / node.states.len() as f64; size]))?;
    }
    builder.finish()
}

/// Cues, then the action, then the type of player.
fn chain(nodes: &[Cue], actions: Option<&[f64]>) -> Result<Network, Problem> {
    let action = nodes.len() - 2;
    let parents = |at: usize| match at.cmp(&action) {
        std::cmp::Ordering::Less => Vec::new(),
        std::cmp::Ordering::Equal => (0..action).map(NodeId).collect(),
        std::cmp::Ordering::Greater => vec![NodeId(action)],
    };
    build(nodes, parents, |at| actions.filter(|_| at == action).map(<[f64]>::to_vec))
}

impl Record {
    pub fn new(cues: &[Cue], actions: &[impl AsRef<str>], player_types: &[impl AsRef<str>]) -> Result<Self, Problem> {
        let names: Vec<&str> = cues.iter().map(|cue| cue.name.as_str()).collect();
        check_names("cue", &names, MAX_CUES, &[ACTION, PLAYER_TYPE])?;
        cues.iter().try_for_each(|cue| check_names("state", &cue.states, MAX_STATES, &[]).map(drop))?;
        let mut nodes = cues.to_vec();
        nodes.push(Cue::new(ACTION, check_names("action", actions, MAX_ACTIONS, &[])?));
        if nodes.iter().fold(1usize, |size, node| size.saturating_mul(node.states.len())) > MAX_TABLE {
            let cause = format!("the actions times the combinations of cues are past the limit of {MAX_TABLE}");
            return Err(Problem::new(cause).hint("use fewer cues, or fewer states of each"));
        }
        nodes.push(Cue::new(PLAYER_TYPE, check_names("player type", player_types, MAX_ACTIONS, &[])?));
        let blank = chain(&nodes, None)?;
        Ok(Self { cases: Cases::new(&blank.ids().collect::<Vec<_>>()), blank })
    }

    fn action(&self) -> NodeId {
        NodeId(self.blank.nodes().len() - 2)
    }

    pub fn len(&self) -> usize {
        self.cases.len()
    }

    pub fn is_empty(&self) -> bool {
        self.cases.is_empty()
    }

    /// Notes a choice: the state of each cue, the action, and the type of the player if that is known.
    pub fn push(&mut self, seen: &[usize], action: usize, player_type: Option<usize>) -> Result<(), Problem> {
        let counts = state_counts(&self.blank, self.cases.columns());
        let states = [seen, &[action, player_type.unwrap_or(0)]].concat();
        if row_of(&counts, &states).is_none() {
            return Err(Problem::new(format!("the choice {states:?} does not fit nodes with {counts:?} states")));
        }
        self.check_room(1)?;
        self.cases.push(&seen.iter().copied().map(Some).chain([Some(action), player_type]).collect::<Vec<_>>());
        Ok(())
    }

    fn check_room(&self, more: usize) -> Result<(), Problem> {
        match self.len() + more <= MAX_CHOICES {
            true => Ok(()),
            false => Err(Problem::new(format!("the record is past the limit of {MAX_CHOICES} choices"))),
        }
    }

    /// Adds the choices in a file. An empty cell is unobserved. After an error nothing has changed.
    pub fn read(&mut self, source: &Source) -> Result<(), Problem> {
        sheet::check_format(source, KIND)?;
        let cases = Cases::read(source, &self.blank).map_err(passerby_source::Problems::first)?;
        if let Some(missing) = (0..=self.action().0).map(NodeId).find(|id| !cases.columns().contains(id)) {
            let name = self.blank.node(missing).name();
            return Err(Problem::in_file(source.name(), format!("the column `{name}` is missing")));
        }
        let filled = || (0..cases.len()).filter(|&row| cases.findings(row).next().is_some());
        self.check_room(filled().count()).map_err(|problem| Problem::in_file(source.name(), problem.cause))?;
        for row in filled() {
            let mut states = vec![None; self.blank.nodes().len()];
            cases.findings(row).for_each(|(id, state)| states[id.0] = Some(state));
            self.cases.push(&states);
        }
        Ok(())
    }

    pub fn to_csv(&self) -> String {
        let line = |cells: Vec<&str>| cells.into_iter().map(csv_cell).collect::<Vec<_>>().join(",") + "\n";
        let nodes = self.blank.nodes();
        let rows = (0..self.len()).map(|row| {
            let cells = nodes.iter().zip(self.cases.row(row));
            line(cells.map(|(node, state)| state.map_or("", |state| &node.states()[state])).collect())
        });
        [sheet::title(KIND), line(nodes.iter().map(|node| node.name()).collect())].into_iter().chain(rows).collect()
    }

    /// Writes [`to_csv`](Self::to_csv). A failure leaves the old file whole.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Problem> {
        sheet::save_file(path.as_ref(), &self.to_csv())
    }

    /// The network of this player. Each row starts from what its cues suggest one by one, which counts as one choice,
    /// so that a situation which the player never met still has a fitting answer.
    pub fn fit(&self) -> Result<Network, Problem> {
        if self.is_empty() {
            return Err(Problem::new("the record has no choices to learn from"));
        }
        let nodes: Vec<Cue> = self.blank.nodes().iter().map(|node| Cue::new(node.name(), node.states())).collect();
        let prior = chain(&nodes, Some(&self.naive_rows(&nodes)?))?;
        Ok(prior.fit(&self.cases, FitOptions::default())?.network)
    }

    /// The action's table according to naive Bayes.
    fn naive_rows(&self, nodes: &[Cue]) -> Result<Vec<f64>, Problem> {
        let action = self.action();
        let naive = build(nodes, |at| if at == action.0 { Vec::new() } else { vec![action] }, |_| None)?;
        let naive = naive.fit(&self.cases, FitOptions::default())?.network;
        let cues: Vec<Input> = (0..action.0).map(|cue| Input::Likelihood(NodeId(cue))).collect();
        let mut evaluator = Evaluator::<f64>::new(&Program::compile(&naive, &cues, &[Output::Belief(action)])?);
        let counts = state_counts(&self.blank, self.blank.node(action).parents());
        let mut table = Vec::new();
        for mut row in 0..counts.iter().product() {
            for (cue, count) in counts.iter().enumerate().rev() {
                evaluator.observe(cue, Some(row % count));
                row /= count;
            }
            // The even prior leaves no probability at zero, so every case is possible.
            _ = evaluator.run();
            table.extend(evaluator.output(0));
        }
        Ok(table)
    }
}
