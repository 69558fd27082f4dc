//! A model that chooses as a player did.

use passerby_learn::imitation::{Cue, Experience, Imitator, MAX_CUES, Prospect, Record, Rules};
use passerby_source::{Problem, Problems};

use super::file::ModelFile;
use super::{Ensemble, MOST_OPTIONS, learnt_file};
use crate::Files;
use crate::library::Networks;
use crate::scene::find;

const USUAL_TYPE: &str = "player";

pub(crate) struct Imitation {
    pub network_path: String,
    pub record_path: String,
    pub record: Record,
    pub rules: Rules,
    /// The type of player that new choices are recorded as.
    pub player_type: usize,
    /// Each is a feature, and the values at which its bands start.
    cues: Vec<(usize, Vec<f32>)>,
    /// `None` until a player has been learnt from.
    pub avatar: Option<Avatar>,
}

/// An imitator, and the ensemble's numbers for its network's parts.
pub(crate) struct Avatar {
    pub imitator: Imitator,
    /// Its number among the scene's networks.
    pub network: usize,
    cues: Vec<(usize, Vec<f32>)>,
    options: Vec<usize>,
}

/// What an imitator chooses from.
pub(crate) struct Outlook {
    seen: [usize; MAX_CUES],
    prospects: [Option<Prospect>; MOST_OPTIONS],
}

fn bands<'a>(cues: &'a [(usize, Vec<f32>)], features: &'a [f32]) -> impl Iterator<Item = usize> + 'a {
    cues.iter().map(|(feature, cuts)| Cue::band(cuts, features[*feature]))
}

impl Imitation {
    pub(super) fn load(
        network_path: String,
        cues: Vec<(usize, Vec<f32>)>,
        file: &ModelFile,
        ensemble: &Ensemble,
        files: &mut Files,
        networks: &mut Networks,
    ) -> Result<Self, Problems> {
        let stem = network_path.strip_suffix(".toml").ok_or_else(|| Problem::new("this path must end in .toml"))?;
        let record_path = format!("{stem}.csv");
        let rules = file.rules.as_ref().map_or_else(Rules::default, |rules| rules.get_ref().clone());
        let types = if file.types.is_empty() { &[USUAL_TYPE.to_owned()][..] } else { &file.types };
        let type_called = |name: &String| find(name, "type of player", types.iter().map(String::as_str));
        rules.check()?;
        rules.type_weights.keys().try_for_each(|name| type_called(name).map(drop))?;
        let player_type = rules.play_as.as_ref().map_or(Ok(0), type_called)?;

        let banded: Vec<Cue> = cues.iter().map(|(at, cuts)| Cue::banded(&ensemble.features[*at].name, cuts)).collect();
        let options: Vec<&str> = ensemble.options.iter().map(|option| option.name.as_str()).collect();
        let mut record = Record::new(&banded, &options, types)?;
        learnt_file(files, &record_path)?.iter().try_for_each(|source| record.read(source))?;

        let mut avatar = None;
        if learnt_file(files, &network_path)?.is_some() {
            let unfit = |problem: Problem| Problem { file: network_path.clone(), ..problem };
            let network = networks.require(&network_path, "", files)?;
            let imitator = Imitator::new(networks.network(network), rules.clone()).map_err(unfit)?;
            let cue = |node: &passerby_belief::Node| {
                let same = banded.iter().position(|cue| cue.name == node.name() && cue.states == node.states());
                let stray = || Problem::new(format!("`{}` and its states are not among the `cues`", node.name()));
                same.map(|at| cues[at].clone()).ok_or_else(|| stray().hint("move the file away to learn afresh"))
            };
            let cues = imitator.cues().map(cue).collect::<Result<_, _>>().map_err(unfit)?;
            let options = imitator.actions().iter().map(|action| find(action, "option", options.iter().copied()));
            let options = options.collect::<Result<_, _>>().map_err(unfit)?;
            avatar = Some(Avatar { imitator, network, cues, options });
        }
        Ok(Self { network_path, record_path, record, rules, player_type, cues, avatar })
    }

    /// The state of each of the record's cues.
    pub fn seen(&self, features: &[f32]) -> Vec<usize> {
        bands(&self.cues, features).collect()
    }
}

impl Avatar {
    /// `prospect` is asked of each of the ensemble's options that the network has.
    pub fn outlook(&self, features: &[f32], mut prospect: impl FnMut(usize) -> Option<Prospect>) -> Outlook {
        let mut outlook = Outlook { seen: [0; _], prospects: [None; _] };
        outlook.seen.iter_mut().zip(bands(&self.cues, features)).for_each(|(seen, band)| *seen = band);
        outlook.prospects.iter_mut().zip(&self.options).for_each(|(slot, &option)| *slot = prospect(option));
        outlook
    }

    fn parts<'a>(&self, outlook: &'a Outlook) -> (&'a [usize], &'a [Option<Prospect>]) {
        (&outlook.seen[..self.cues.len()], &outlook.prospects[..self.options.len()])
    }

    pub fn choose(&self, outlook: &Outlook, experience: &Experience) -> Option<usize> {
        let (seen, prospects) = self.parts(outlook);
        self.imitator.choose(seen, prospects, experience).map(|choice| self.options[choice.action])
    }

    pub fn learn(&self, outlook: &Outlook, taken: usize, experience: &mut Experience) {
        let (seen, prospects) = self.parts(outlook);
        if let Some(action) = self.options.iter().position(|&option| option == taken) {
            self.imitator.learn(seen, prospects, action, experience);
        }
    }
}
