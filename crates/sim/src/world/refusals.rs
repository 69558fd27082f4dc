//! Why a behaviour did not start.

use passerby_action::{MachineId, Tick, Value, seconds};
use serde::Serialize;

use super::World;
use crate::library::{Role, Start};

/// Someone had the occasion to take up a role, and did not.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Refusal {
    pub tick: Tick,
    pub person: u32,
    pub role: MachineId,
    topic: Value,
    /// Whether they had played it too lately. Otherwise its condition did not hold.
    too_soon: bool,
}

/// A role that is not on someone's agenda.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Unstarted {
    pub behaviour: String,
    pub goal: String,
    /// A sentence.
    pub why: String,
    /// The role's `when`, if that is what did not hold.
    pub condition: String,
    /// When they last had the occasion.
    pub time: Option<f64>,
}

impl World {
    /// Those since the last call. None are kept before the first.
    pub fn take_refusals(&mut self) -> Vec<Refusal> {
        self.refusals.replace(Vec::new()).unwrap_or_default()
    }

    /// `takers` are in the order of `noticers`.
    pub(super) fn note_refusals(&mut self, role: &Role, topic: Value, noticers: &[u32], takers: &[u32]) {
        let Some(refusals) = &mut self.refusals else { return };
        let (state, mut takers) = (&self.state, takers.iter().peekable());
        for &person in noticers.iter().filter(|person| takers.next_if_eq(person).is_none()) {
            if !state.agendas[person as usize].has(role.machine, topic) {
                let too_soon = !state.may_play(&self.scene, person, role, topic);
                refusals.push(Refusal { tick: state.tick, person, role: role.machine, topic, too_soon });
            }
        }
    }

    /// Every role that is not on their agenda, the latest occasion first. `refusals` are their own, in time order.
    pub fn unstarted(&self, person: u32, refusals: &[Refusal]) -> Vec<Unstarted> {
        let agenda = &self.state.agendas[person as usize];
        let present: Vec<_> = agenda.standings(&self.index.script.repertoire).map(|goal| goal.machine).collect();
        let roles = self.scene.library.roles.iter().filter(|role| !present.contains(&role.machine));
        let explain = |role: &Role| {
            let refusal = refusals.iter().rfind(|it| it.role == role.machine && it.tick < self.state.tick);
            self.why_not(person, role, refusal)
        };
        let mut all: Vec<_> = roles.map(explain).collect();
        all.sort_by(|a, b| b.time.unwrap_or(-1.0).total_cmp(&a.time.unwrap_or(-1.0)));
        all
    }

    fn why_not(&self, person: u32, role: &Role, refusal: Option<&Refusal>) -> Unstarted {
        let scene = &*self.scene;
        let behaviour = scene.library.behaviour_name(role.machine);
        let has_it = scene.cast.crowds[scene.members()[person as usize].crowd].behaviours[role.behaviour];
        let has_played = self.state.memories[person as usize].played.iter().any(|played| played.0 == role.machine);
        let refusal = refusal.filter(|_| has_it);
        let occasion = |refusal: &Refusal| match self.target_name(refusal.topic) {
            _ if role.start == Start::Entering => "On entering".to_owned(),
            topic if topic.is_empty() => "On noticing it".to_owned(),
            topic => format!("On noticing {topic}"),
        };
        let why = match (refusal, &role.start) {
            _ if !has_it => format!("Their crowd does not have the behaviour “{behaviour}”."),
            (Some(refusal), _) if refusal.too_soon => format!("{}, they had done it too lately.", occasion(refusal)),
            (Some(refusal), _) => format!("{}, its condition did not hold.", occasion(refusal)),
            (None, _) if has_played => "It did start, and is over.".to_owned(),
            (None, Start::Entering) => "It starts only on entering.".to_owned(),
            (None, Start::Told) => "It is a response to an event, and no event has given it to them.".to_owned(),
            (None, Start::Chosen) => "It is an option of an ensemble, which has not chosen it for now.".to_owned(),
            (None, Start::Notices(kinds)) => {
                let kinds: Vec<_> = kinds.iter().map(|&kind| format!("“{}”", self.text(kind))).collect();
                format!("It waits until they notice {}.", kinds.join(" or ").replace('_', " "))
            }
        };
        Unstarted {
            behaviour: behaviour.to_owned(),
            goal: role.goal.clone(),
            why,
            condition: refusal.filter(|it| !it.too_soon).map_or(String::new(), |_| role.condition.clone()),
            time: refusal.map(|refusal| seconds(refusal.tick)),
        }
    }
}
