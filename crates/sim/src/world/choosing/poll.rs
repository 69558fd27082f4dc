//! Asking every model of someone's ensemble, and weighing what they propose. Nothing here changes the world.

use fearless_simd::Level;
use passerby_action::expression::{Expression, Registers};
use passerby_action::{Tick, Value, seconds};
use passerby_learn::imitation::{Experience, Prospect};
use passerby_learn::{Control, Explanation, MAX_FEATURES, MAX_MODELS, Proposal, Turn};

use super::Chooser;
use crate::library::{Avatar, Ensemble, MOST_MODELS, ModelKind, Outlook, Panel, Pick};
use crate::random::hash;
use crate::world::decide::Desk;
use crate::world::{Index, State};
use crate::{Scene, View};

const PURPOSE: u64 = hash("ensemble");
/// Above errands and keeping with a group, and below meeting someone.
const USUAL_URGENCY: f32 = 0.35;
/// Any feature can then be rated.
const LARGEST_FEATURE: f64 = 1e9;

/// What a model that has no members says.
#[derive(Clone, Copy, Debug, Default)]
enum Answer {
    #[default]
    Abstains,
    /// Where among the outbox's values a network's answer will be.
    Awaited(u32),
    /// An option, and its urgency if the model has one of its own.
    Proposes(u8, Option<f32>),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Outcome {
    pub option: usize,
    /// The model that first proposed it.
    pub model: usize,
    pub urgency: f32,
    pub control: Control,
}

/// One decision of an ensemble, as plain numbers. [`World::verdict`](crate::World::verdict) puts it in words.
#[derive(Clone, Debug)]
pub struct Poll {
    pub person: u32,
    pub tick: Tick,
    pub(super) ensemble: usize,
    pub(super) alone: Option<usize>,
    pub(super) turn: Turn,
    pub(super) features: [f32; MAX_FEATURES],
    /// A bit for each option that is possible. One that is under way is.
    possible: u32,
    answers: [Answer; MOST_MODELS],
    pub(super) outcome: Option<Outcome>,
}

impl Ensemble {
    /// One that is unknown counts as 0.
    pub(super) fn describe(&self, view: &View, registers: &mut Registers, into: &mut [f32]) {
        for (number, feature) in into.iter_mut().zip(&self.features) {
            *number = match view.value(&feature.value, &[Value::Person(view.me())], registers) {
                Value::Number(number) => number.clamp(-LARGEST_FEATURE, LARGEST_FEATURE) as f32,
                value => f32::from(value.is_true()),
            };
        }
    }
}

pub(super) fn holds(test: &Option<Expression>, view: &View, variables: &[Value], registers: &mut Registers) -> bool {
    test.as_ref().is_none_or(|test| view.value(test, variables, registers).is_true())
}

fn number(code: &Option<Expression>, view: &View, variables: &[Value], registers: &mut Registers) -> Option<f32> {
    view.value(code.as_ref()?, variables, registers).number().map(|number| number as f32)
}

impl Poll {
    pub(super) fn new(person: u32, chooser: &Chooser, tick: Tick, alone: Option<usize>, busy: Option<usize>) -> Self {
        Self {
            person,
            tick,
            ensemble: chooser.ensemble,
            alone,
            turn: Turn { now: seconds(tick) as f32, chance: 0.0, control: chooser.control },
            features: [0.0; _],
            possible: busy.map_or(0, |option| 1 << option),
            answers: [Answer::Abstains; _],
            outcome: None,
        }
    }

    fn offer(&self, option: Option<usize>, urgency: Option<f32>) -> Answer {
        let possible = option.filter(|&option| self.possible & 1 << option != 0);
        possible.map_or(Answer::Abstains, |option| Answer::Proposes(option as u8, urgency))
    }

    pub(super) fn outlook(
        &self,
        avatar: &Avatar,
        ensemble: &Ensemble,
        view: &View,
        variables: &[Value],
        registers: &mut Registers,
    ) -> Outlook {
        avatar.outlook(&self.features, |option| {
            let mut or_zero = |code| number(code, view, variables, registers).unwrap_or(0.0);
            let choice = &ensemble.options[option];
            (self.possible & 1 << option != 0)
                .then(|| Prospect { health: or_zero(&choice.health), benefit: or_zero(&choice.benefit) })
        })
    }

    /// Hands `then` the features, and what each member of a panel proposes.
    fn members<'a, T>(
        &self,
        ensemble: &'a Ensemble,
        panel: &Panel,
        turn: Turn,
        then: impl FnOnce(&[f32], &[Option<Proposal<Pick<'a>>>]) -> T,
    ) -> T {
        let proposals = &mut [None; MAX_MODELS][..panel.members.len()];
        for (at, (proposal, &member)) in proposals.iter_mut().zip(&panel.members).enumerate() {
            *proposal = self.proposal(ensemble, member, turn.of_member(at));
        }
        then(&self.features[..ensemble.features.len()], proposals)
    }

    fn proposal<'a>(&self, ensemble: &'a Ensemble, model: usize, turn: Turn) -> Option<Proposal<Pick<'a>>> {
        match (ensemble.panel(model), self.answers[model]) {
            (Some(panel), _) => self.members(ensemble, panel, turn, |features, proposals| {
                panel.controller.decide(features, proposals, turn)
            }),
            // Urgency is worked out for the winner alone.
            (None, Answer::Proposes(option, _)) => {
                Some(Proposal::new(Pick { ensemble, option: option.into(), model }, 0.0))
            }
            (None, _) => None,
        }
    }

    /// `None` for a model that has no members.
    pub(super) fn explain(&self, ensemble: &Ensemble, model: usize, turn: Turn) -> Option<Explanation> {
        let panel = ensemble.panel(model)?;
        let mut why = self
            .members(ensemble, panel, turn, |features, proposals| panel.controller.explain(features, proposals, turn));
        for (at, (opinion, &member)) in why.opinions.iter_mut().zip(&panel.members).enumerate() {
            opinion.inner = self.explain(ensemble, member, turn.of_member(at));
        }
        Some(why)
    }
}

impl Desk {
    /// The consults of a group are answered together, between asking its models and weighing them.
    pub(super) fn poll(&mut self, group: &mut [Poll], scene: &Scene, state: &State, index: &Index, simd: Level) {
        self.outbox.values.clear();
        group.iter_mut().for_each(|poll| self.ask_models(poll, &View::new(scene, state, index, poll.person, PURPOSE)));
        self.answer(scene, state, index, simd);
        group.iter_mut().for_each(|poll| self.weigh(poll, &View::new(scene, state, index, poll.person, !PURPOSE)));
    }

    fn ask_models(&mut self, poll: &mut Poll, view: &View) {
        let (library, registers) = (&view.scene.library, &mut self.registers);
        let ensemble = &library.ensembles[poll.ensemble];
        poll.turn.chance = view.random();
        ensemble.describe(view, registers, &mut poll.features);
        let variables = &ensemble.variables(poll.person, &poll.features);
        for (option, choice) in ensemble.options.iter().enumerate() {
            poll.possible |= u32::from(holds(&choice.possible, view, variables, registers)) << option;
        }

        // A bit for each model whose `when` holds, as does that of each ensemble that it is in.
        let mut willing = 1u32;
        for (at, model) in ensemble.models.iter().enumerate().skip(1) {
            if willing & 1 << model.parent == 0 || !holds(&model.when, view, variables, registers) {
                continue;
            }
            willing |= 1 << at;
            poll.answers[at] = match &model.kind {
                ModelKind::Rule(rule) => {
                    poll.offer(ensemble.option_called(view.value(rule, variables, registers)), None)
                }
                ModelKind::Consult(call) => {
                    self.inputs.clear();
                    self.inputs.extend(call.inputs.iter().map(|input| view.value(input, variables, registers)));
                    self.inputs.resize(call.inputs.len() + call.carried, Value::Unknown);
                    let goal = ensemble.options[0].machine;
                    Answer::Awaited(self.outbox.ask(view, call.consult, goal, &self.inputs) as u32)
                }
                ModelKind::Primed(rows) => {
                    let row = |identity| rows.iter().find(|row| row.0 == identity).map(|row| row.1);
                    poll.offer(row(view.state.people[poll.person as usize].primed).or_else(|| row(None)), None)
                }
                ModelKind::Imitator(imitation) => {
                    let option = imitation.avatar.as_ref().and_then(|avatar| {
                        let own = view.state.choosers.get(&poll.person).and_then(|it| it.experiences.get(&at));
                        let outlook = poll.outlook(avatar, ensemble, view, variables, registers);
                        avatar.choose(&outlook, own.unwrap_or(&Experience::default()))
                    });
                    poll.offer(option, None)
                }
                ModelKind::Registered { model, features, options } => {
                    let own = &mut [0.0; MAX_FEATURES][..features.len().min(MAX_FEATURES)];
                    own.iter_mut().zip(features).for_each(|(own, &feature)| *own = poll.features[feature]);
                    let suggestion = (library.registry.models[*model].propose)(view, own);
                    let urgency = suggestion.and_then(|it| it.urgency).filter(|urgency| !urgency.is_nan());
                    poll.offer(suggestion.and_then(|it| options.get(it.option).copied()), urgency)
                }
                ModelKind::Panel(_) => Answer::Abstains,
            };
        }
    }

    fn weigh(&mut self, poll: &mut Poll, view: &View) {
        let ensemble = &view.scene.library.ensembles[poll.ensemble];
        for model in 0..ensemble.models.len() {
            if let Answer::Awaited(ticket) = poll.answers[model] {
                poll.answers[model] = poll.offer(ensemble.option_called(self.outbox.values[ticket as usize]), None);
            }
        }
        // A model alone has no rival to hold off, so it gains no boost and leaves none.
        if poll.alone.is_some() {
            poll.turn.control = Control::default();
        }
        let Some(Proposal { action: Pick { option, model, .. }, control, .. }) =
            poll.proposal(ensemble, poll.alone.unwrap_or(0), poll.turn)
        else {
            return;
        };
        let variables = &ensemble.variables(poll.person, &poll.features);
        let lineage = std::iter::successors(Some(model), |&at| (at != 0).then(|| ensemble.models[at].parent));
        let mut codes = lineage.map(|at| &ensemble.models[at].urgency).chain([&ensemble.options[option].urgency]);
        let own = if let Answer::Proposes(_, urgency) = poll.answers[model] { urgency } else { None };
        let urgency = own.or_else(|| codes.find_map(|code| number(code, view, variables, &mut self.registers)));
        let control = if poll.alone.is_some() { Control::default() } else { control };
        poll.outcome = Some(Outcome { option, model, urgency: urgency.unwrap_or(USUAL_URGENCY), control });
    }
}
