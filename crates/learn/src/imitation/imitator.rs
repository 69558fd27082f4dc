//! The active avatar.

use passerby_belief::{Builder, Kind, Network, NodeId};
use passerby_source::Problem;
use serde::{Deserialize, Serialize};

use super::{ACTION, MAX_ACTIONS, MAX_CUES, MAX_TABLE, PLAYER_TYPE, Rules, row_of, state_counts};

/// What the avatar expects of an action that is possible now.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Prospect {
    /// What would be left. Below zero is death.
    pub health: f32,
    /// On any scale: only the order counts.
    pub benefit: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Choice {
    pub action: usize,
    /// How likely the player would be to take it, among the possible actions.
    pub probability: f32,
    /// The action that would have been taken, had it not been fatal.
    pub passed_over: Option<usize>,
}

/// What one avatar has learnt by itself. Get it from [`Imitator::experience`]; parts that fit another are ignored.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Experience {
    /// For each action, how often it has been possible since it was last taken. Empty without that rule.
    waited: Vec<u32>,
    /// Its own table of actions. Empty without feedback.
    table: Vec<f32>,
}

/// Never changes, so one serves a crowd. Neither choosing nor learning allocates.
///
/// # Panics
///
/// Its methods panic unless `seen` has a state of each cue, and `prospects` an entry for each action: `None` for one
/// that is not possible now.
#[derive(Clone, Debug)]
pub struct Imitator {
    network: Network,
    action: NodeId,
    /// The number of states of each cue.
    counts: Vec<usize>,
    table: Vec<f32>,
    /// For each action, the likelihood of the type of player that is acted as.
    style: Vec<f32>,
    /// For each action, what its probability gains when it is the most beneficial.
    feedback: Vec<f32>,
    rules: Rules,
}

/// Of equals, the first.
fn best(scores: impl Iterator<Item = (usize, f32)>) -> Option<usize> {
    scores.reduce(|best, next| if next.1 > best.1 { next } else { best }).map(|(action, _)| action)
}

fn possible(prospects: &[Option<Prospect>]) -> impl Iterator<Item = (usize, Prospect)> {
    prospects.iter().enumerate().filter_map(|(action, prospect)| Some((action, (*prospect)?)))
}

impl Imitator {
    /// The network has a node [`ACTION`], whose parents are the cues, and a node [`PLAYER_TYPE`] given only that.
    pub fn new(network: &Network, rules: Rules) -> Result<Self, Problem> {
        let (action, player_type) = (network.require(ACTION)?, network.node(network.require(PLAYER_TYPE)?));
        let (node, types) = (network.node(action), player_type.states().len());
        if network.nodes().iter().any(|node| node.kind() != Kind::Chance) || player_type.parents() != [action] {
            let cause =
                format!("an imitator's network has only chance nodes, and `{PLAYER_TYPE}` is given `{ACTION}` alone");
            return Err(Problem::new(cause));
        }
        if node.parents().len() > MAX_CUES
            || node.states().len() > MAX_ACTIONS
            || node.probabilities().len() > MAX_TABLE
        {
            let cause = format!(
                "`{ACTION}` is past the limit of {MAX_CUES} cues, {MAX_ACTIONS} actions or {MAX_TABLE} numbers"
            );
            return Err(Problem::new(cause));
        }
        rules.check()?;
        let mut weights = vec![1.0; types];
        for (name, &weight) in &rules.type_weights {
            weights[player_type.state(name)?] = weight;
        }
        let acted = rules.play_as.as_deref().map(|name| player_type.state(name)).transpose()?;
        let by_action = || player_type.probabilities().chunks(types);
        let weighted = |row: &[f64]| row.iter().zip(&weights).map(|(&p, weight)| p as f32 * weight).sum::<f32>();
        Ok(Self {
            network: network.clone(),
            action,
            counts: state_counts(network, node.parents()),
            table: node.probabilities().iter().map(|&p| p as f32).collect(),
            style: by_action().map(|row| acted.map_or(1.0, |acted| row[acted] as f32)).collect(),
            feedback: by_action().map(|row| rules.feedback * weighted(row)).collect(),
            rules,
        })
    }

    /// The nodes whose states `seen` holds, in order.
    pub fn cues(&self) -> impl Iterator<Item = &passerby_belief::Node> {
        self.network.node(self.action).parents().iter().map(|&id| self.network.node(id))
    }

    pub fn actions(&self) -> &[String] {
        self.network.node(self.action).states()
    }

    /// That of a new avatar.
    pub fn experience(&self) -> Experience {
        Experience {
            waited: if self.rules.starvation > 0.0 { vec![0; self.style.len()] } else { Vec::new() },
            table: if self.rules.feedback > 0.0 { self.table.clone() } else { Vec::new() },
        }
    }

    fn table<'a>(&'a self, experience: &'a Experience) -> &'a [f32] {
        if experience.table.len() == self.table.len() { &experience.table } else { &self.table }
    }

    fn row(&self, seen: &[usize], prospects: &[Option<Prospect>]) -> std::ops::Range<usize> {
        assert_eq!(prospects.len(), self.style.len(), "there is an entry for each action");
        let start = row_of(&self.counts, seen).expect("there is a state of each cue") * prospects.len();
        start..start + prospects.len()
    }

    /// `None` if no action is possible. If all are fatal, the rule to survive takes the least harmful.
    pub fn choose(&self, seen: &[usize], prospects: &[Option<Prospect>], experience: &Experience) -> Option<Choice> {
        // Equation 3.1 of the paper: the evidence from the parents, times that from the child.
        let row = &self.table(experience)[self.row(seen, prospects)];
        let whole: f32 = possible(prospects).map(|(action, _)| row[action] * self.style[action]).sum();
        let probability = |action: usize| if whole > 0.0 { row[action] * self.style[action] / whole } else { 0.0 };
        let priority = |(action, _): (usize, Prospect)| {
            let waited = experience.waited.get(action).copied().unwrap_or(0);
            (action, probability(action) + self.rules.starvation * waited as f32)
        };
        let first = best(possible(prospects).map(priority))?;
        let action = match self.rules.survive {
            true => best(possible(prospects).filter(|(_, prospect)| prospect.health >= 0.0).map(priority))
                .or_else(|| best(possible(prospects).map(|(action, prospect)| (action, prospect.health))))?,
            false => first,
        };
        Some(Choice { action, probability: probability(action), passed_over: (action != first).then_some(first) })
    }

    /// Call it when `taken` is carried out, with what it was chosen from.
    pub fn learn(&self, seen: &[usize], prospects: &[Option<Prospect>], taken: usize, experience: &mut Experience) {
        let row = self.row(seen, prospects);
        for (action, waited) in experience.waited.iter_mut().enumerate().take(prospects.len()) {
            *waited = if action == taken { 0 } else { waited.saturating_add(prospects[action].is_some().into()) };
        }
        let benefits = || possible(prospects).map(|(action, prospect)| (action, prospect.benefit));
        let Some(most) = best(benefits()).filter(|_| experience.table.len() == self.table.len()) else { return };
        // Where nothing is more beneficial than anything else, there is nothing to learn.
        if benefits().all(|(_, benefit)| Some(benefit) == prospects[most].map(|prospect| prospect.benefit)) {
            return;
        }
        let (row, gain, others) = (&mut experience.table[row], self.feedback[most], benefits().count() - 1);
        for (action, _) in benefits() {
            let change = if action == most { gain } else { -gain / others as f32 };
            row[action] = (row[action] + change).clamp(0.0, 1.0);
        }
        let whole: f32 = row.iter().sum();
        row.iter_mut().for_each(|probability| *probability /= whole);
    }

    /// The network, with the table that feedback has made of it in one avatar.
    pub fn network(&self, experience: &Experience) -> Result<Network, Problem> {
        let mut builder = Builder::new();
        builder.title(self.network.title());
        for node in self.network.nodes() {
            let id = builder.add(Kind::Chance, node.name(), node.states())?;
            builder.node_title(id, node.title());
        }
        let own = || self.table(experience).iter().map(|&probability| f64::from(probability)).collect();
        for (id, node) in self.network.ids().zip(self.network.nodes()) {
            builder.parents(id, node.parents())?;
            builder.table(id, if id == self.action { own() } else { node.probabilities().to_vec() })?;
        }
        builder.finish()
    }
}
