//! Changing a running world's networks and ratings, with everything else as it is.

use std::collections::BTreeMap;
use std::sync::Arc;

use passerby_belief::Network;
use passerby_source::{Problem, Source};

use super::World;
use crate::Scene;

/// Whether they give the same answers in the same words, whatever their layout and their `expect` cases.
fn mean_the_same(a: &Network, b: &Network) -> bool {
    let same_nodes = a.nodes().iter().zip(b.nodes()).all(|(a, b)| {
        (a.name(), a.title(), a.kind(), a.states(), a.parents(), a.probabilities(), a.utilities())
            == (b.name(), b.title(), b.kind(), b.states(), b.parents(), b.probabilities(), b.utilities())
    });
    same_nodes && (a.nodes().len(), a.parameters(), a.carried()) == (b.nodes().len(), b.parameters(), b.carried())
}

/// The text of a file, less comments and layout if it is TOML, and less the scene's list of networks.
fn content(source: &Source) -> String {
    let Some(mut table) = source.toml_table().ok() else { return source.text().to_owned() };
    table.remove("networks");
    table.to_string()
}

impl Scene {
    /// The names of the networks that mean something else than in `earlier`.
    pub fn networks_revised_since<'a>(&'a self, earlier: &Self) -> impl Iterator<Item = &'a str> {
        let is_same = |name, now| earlier.networks().any(|(known, then)| known == name && mean_the_same(then, now));
        self.networks().filter(move |&(name, network)| !is_same(name, network)).map(|(name, _)| name)
    }

    /// Whether a world of `earlier` can [adopt](World::adopt) it: only ratings and networks differ, and not in what
    /// minds hold of their answers.
    pub fn can_follow(&self, earlier: &Self) -> bool {
        let [now, then] = [self, earlier].map(|scene| scene.files().all().collect::<BTreeMap<_, _>>());
        let learnt = self.library.ensembles.values().flat_map(|ensemble| ensemble.learnt_files());
        let learnt: Vec<&Source> = learnt
            .flat_map(|path| [self, earlier].map(|scene| scene.files().own().find(|file| file.0 == path)))
            .filter_map(|file| Some(file?.1))
            .collect();
        let is_kept = |from: &BTreeMap<&str, &Source>, to: &BTreeMap<&str, &Source>| {
            from.iter().all(|(key, source)| {
                let other = to.get(key);
                learnt.iter().any(|&learnt| std::ptr::eq(learnt, *source))
                    || other.is_some_and(|other| other.text() == source.text() || content(other) == content(source))
                    || Network::read(source).is_ok_and(|network| !network.nodes().is_empty())
            })
        };
        let answers = |scene: &Self| {
            let networks = &scene.library.networks;
            let answer = |question: &crate::library::Question| {
                let network = networks.network(question.network);
                let carried = network.carried().iter().map(|link| network.node(link.from).name().to_owned());
                let states = network.node(question.asked).states().to_vec();
                (states, question.program.output_slots(), carried.collect::<Vec<_>>())
            };
            networks.questions.iter().map(answer).collect::<Vec<_>>()
        };
        is_kept(&now, &then)
            && is_kept(&then, &now)
            && self.library.symbols.texts().eq(earlier.library.symbols.texts())
            && answers(self) == answers(earlier)
    }
}

impl World {
    /// Goes on with the ratings and networks of `scene`. Decisions by a network that has changed name it with the time,
    /// as [`edition`](Self::edition) does, so that each is explained by the tables that made it.
    pub fn adopt(&mut self, scene: Arc<Scene>) -> Result<(), Problem> {
        if !scene.can_follow(&self.scene) || scene.members().len() != self.scene.members().len() {
            return Err(Problem::new("more than the networks has changed, so the run must start again"));
        }
        for name in scene.networks_revised_since(&self.scene) {
            let edition = (name.to_owned(), format!("{name} from {} s", self.time()));
            self.state.hosting.editions.retain(|known| known.0 != name);
            self.state.hosting.editions.push(edition);
        }
        self.forget_experience(&scene);
        let revised = Self::with_state(scene, std::mem::take(&mut self.state), &self.options)?;
        *self = Self { refusals: self.refusals.take(), timings: self.timings, ..revised };
        Ok(())
    }

    /// What decisions call a network: its name, unless it has been revised during the run.
    pub fn edition<'a>(&'a self, network: &'a str) -> &'a str {
        self.state.hosting.editions.iter().find(|known| known.0 == network).map_or(network, |known| &known.1)
    }

    pub fn shared_scene(&self) -> &Arc<Scene> {
        &self.scene
    }
}
