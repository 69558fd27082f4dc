//! Running the minds that are awake. They read the world as the last tick left it, and what they want changed is
//! applied afterwards, in order.

use std::sync::Arc;

use fearless_simd::Level;
use passerby_action::expression::Registers;
use passerby_action::{Agenda, MachineId, NEVER, Outcome, Symbol, Tick, Value};
use passerby_belief::{Batch, Kind, LANES};
use passerby_space::prefetch;

use super::fetching::prefetch_thinkers;
use super::state::remember;
use super::{Body, Course, Handling, Index, Intent, Poll, Request, Signal, Site, State, Tally, World};

use crate::registry::NOBODY;
use crate::{DecisionEntry, Doer, Journal, NoteEntry, NoteKind, Scene, View};

/// Consults in a chain that one tick can answer. A longer chain goes on in the next.
const WAVES: u32 = 6;
/// Minds whose consults are batched together. It is fixed, so that the order of effects is too.
pub(super) const GROUP: usize = 256;
/// Minds that are fetched together. Many more would push each other out of the cache.
const FETCHED: usize = 32;
/// Ticks over which the second thoughts of those who enter together are spread. Else they would poll in the same ticks.
const STAGGER: Tick = 3;

/// A change to the world that a mind asks for.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Effect {
    Signal(Signal),
    Request(Request),
    Release { goal: u32 },
    Ended { goal: u32 },
    Intend(Intent),
    Meet { other: u32 },
    LeaveGroup,
    Start { kind: u32, site: Site, parent: Option<u32> },
    Respond { event: u32, name: Symbol },
    Responded { response: MachineId, topic: Value, outcome: Outcome },
    Mark { event: u32, mark: Symbol },
    Played { role: MachineId, topic: Value },
    Handle(Handling),
    Directed { machine: MachineId, outcome: Outcome },
    Leave,
}

#[derive(Clone, Copy, Debug)]
struct Asked {
    consult: u32,
    question: u32,
    person: u32,
    goal: MachineId,
    /// Where its inputs start among the outbox's values. The answer follows them.
    inputs: usize,
    answer: usize,
}

/// What a group of minds has asked for and reported.
#[derive(Default)]
pub(crate) struct Outbox {
    pub effects: Vec<(u32, Effect)>,
    /// `None` if no journal is kept.
    pub journal: Option<Journal>,
    pub values: Vec<Value>,
    asked: Vec<Asked>,
}

impl Outbox {
    /// Queues a consult, and returns where in `values` its answer will be.
    pub fn ask(&mut self, view: &View, consult: u32, goal: MachineId, values: &[Value]) -> usize {
        let (scene, person) = (view.scene, view.me());
        let (inputs, answer) = (self.values.len(), self.values.len() + values.len());
        self.values.extend(values);
        let question = scene.question_of(scene.library.consults[consult as usize].question, person, || view.role());
        self.values.resize(
            answer + 1 + scene.library.networks.questions[question as usize].program.output_slots(),
            Value::Unknown,
        );
        self.asked.push(Asked { consult, question, person, goal, inputs, answer });
        answer
    }
}

/// An agenda that has been taken out of the world to be run.
pub(super) struct Thinker {
    pub person: u32,
    /// The row or the event that it came from.
    pub owner: usize,
    pub agenda: Agenda,
    pub wake: Tick,
    pub body: Body,
    pub activity: Option<(Symbol, MachineId)>,
    unfinished: bool,
}

impl Thinker {
    pub fn new(person: u32, owner: usize, agenda: Agenda, scene: &Scene) -> Self {
        Self {
            person,
            owner,
            agenda,
            wake: NEVER,
            body: Body::at_rest(scene.library.standing),
            activity: None,
            unfinished: true,
        }
    }

    /// Works out what the body does, from the primitives that are running.
    fn show(&mut self, scene: &Scene, state: &State, index: &Index) {
        let (Self { person, agenda, body, activity, .. }, library, repertoire) =
            (self, &scene.library, &index.script.repertoire);
        let view = View::new(scene, state, index, *person, 0);
        agenda.primitives(|run| {
            body.manner = run.manner.over(body.manner.nominal());
            library.registry.primitive(run.primitive).show(&view, run, body);
        });
        *activity = agenda.activity(repertoire);
        if let Some(rest) = view.memory().rest.filter(|_| !body.course.is_going() && body.posture == library.standing) {
            (body.posture, body.course) = (rest, Course::Fixed);
        }
    }
}

/// What one thread needs.
pub(super) struct Desk {
    pub outbox: Outbox,
    pub registers: Registers,
    /// Those of the consult that an ensemble is making.
    pub inputs: Vec<Value>,
    /// For each question, made when it is first asked.
    batches: Vec<Option<Batch<f32>>>,
    tally: Tally,
}

#[derive(Default)]
pub(super) struct Buffers {
    pub thinkers: Vec<Thinker>,
    pub polls: Vec<Poll>,
    pub desks: Vec<Desk>,
}

impl Buffers {
    pub fn new(scene: &Scene, parts: usize) -> Self {
        let batches = || scene.library.networks.questions.iter().map(|_| None).collect();
        let desk = |_| Desk {
            outbox: Outbox::default(),
            registers: Registers::default(),
            inputs: Vec::new(),
            batches: batches(),
            tally: Tally::for_scene(scene),
        };
        Self { thinkers: Vec::new(), polls: Vec::new(), desks: (0..parts).map(desk).collect() }
    }
}

impl World {
    pub(super) fn decide(&mut self) {
        self.follow_host();
        self.choose();
        let (scene, now) = (Arc::clone(&self.scene), self.state.tick);
        self.index.awake.sort_unstable();
        self.index.awake.dedup();
        for (position, &row) in self.index.awake.iter().enumerate() {
            if let Some(&later) = self.index.awake.get(position + FETCHED / 2) {
                prefetch(&self.state.agendas[self.state.walkers[later as usize].person as usize]);
            }
            if let Some(&later) = self.index.awake.get(position + FETCHED) {
                prefetch(&self.state.walkers[later as usize].person);
            }
            let person = self.state.walkers[row as usize].person;
            self.deciding.thinkers.push(Thinker::new(
                person,
                row as usize,
                std::mem::take(&mut self.state.agendas[person as usize]),
                &scene,
            ));
        }
        self.index.awake.clear();
        self.think(|world, thinker| {
            world.state.agendas[thinker.person as usize] = thinker.agenda;
            let walker = &mut world.state.walkers[thinker.owner];
            walker.obey(thinker.body, now);
            walker.wake = thinker.wake;
            if thinker.wake == now + STAGGER && world.state.people[thinker.person as usize].entry == now {
                walker.wake -= (scene.members()[thinker.person as usize].key % u64::from(STAGGER)) as Tick;
            }
            let before = std::mem::replace(
                &mut walker.activity,
                thinker.activity.map_or(scene.library.standing, |(activity, _)| activity),
            );
            if let Some((activity, goal)) = thinker.activity.filter(|&(activity, _)| activity != before) {
                world.note(thinker.person, NoteKind::Doing { activity, goal });
            }
        });
    }

    /// Runs the queued thinkers, hands each back to `put_back`, and applies their effects.
    pub(super) fn think(&mut self, mut put_back: impl FnMut(&mut Self, Thinker)) {
        if self.deciding.thinkers.is_empty() {
            return;
        }
        let mut buffers = std::mem::take(&mut self.deciding);
        let (scene, state, index, simd, journal) =
            (&*self.scene, &self.state, &self.index, self.simd, self.options.journal);
        self.workers.share(&mut buffers.thinkers, GROUP, &mut buffers.desks, |_, thinkers, desk| {
            desk.keep_journal(journal);
            thinkers.chunks_mut(GROUP).for_each(|group| desk.run(group, scene, state, index, simd));
        });

        self.clear_desks(&mut buffers.desks);
        buffers.thinkers.drain(..).for_each(|thinker| put_back(self, thinker));
        for (person, effect) in buffers.desks.iter_mut().flat_map(|desk| desk.outbox.effects.drain(..)) {
            self.apply(person, effect);
        }
        self.deciding = buffers;
    }

    /// Takes in their counts and their journals.
    pub(super) fn clear_desks(&mut self, desks: &mut [Desk]) {
        for desk in desks {
            self.state.tally.take_from(&mut desk.tally);
            desk.outbox.journal.iter_mut().for_each(|journal| self.journal.take_from(journal));
        }
    }

    pub(super) fn apply(&mut self, person: u32, effect: Effect) {
        let now = self.state.tick;
        self.overheard.iter_mut().for_each(|effects| effects.push((person, effect)));
        match effect {
            Effect::Signal(signal) => self.state.signals.push(signal),
            Effect::Request(request) => self.requests.push(request),
            Effect::Release { goal } => self.release_place(person, goal),
            Effect::Ended { goal } => {
                self.release_place(person, goal);
                self.state.memories[person as usize].intents.retain(|intent| intent.goal != goal);
            }
            Effect::Intend(new) => remember(&mut self.state.memories[person as usize].intents, new, |old| {
                (old.goal, old.towards, old.name.is_some()) == (new.goal, new.towards, new.name.is_some())
            }),
            Effect::LeaveGroup => self.state.people[person as usize].apart = true,
            Effect::Meet { other } => self.meet(person, other),
            Effect::Handle(handling) => self.handle(person, handling),
            Effect::Directed { machine, outcome } => self.end_direction(person, machine, outcome),
            Effect::Mark { event, mark } => self.state.events[event as usize].mark(mark, now),
            Effect::Start { kind, site, parent } => self.start_sub_event(kind, site, parent),
            Effect::Respond { event, name } => self.change_response(person, event, name),
            Effect::Responded { response, topic, outcome } => self.end_response(person, response, topic, outcome),
            Effect::Played { role, topic } => {
                let until = now.saturating_add(self.scene.library.role_of(role).map_or(0, |role| role.again_after));
                remember(&mut self.state.memories[person as usize].played, (role, topic, until), |played| {
                    (played.0, played.1) == (role, topic)
                });
            }
            Effect::Leave => {
                let Some(row) = self.index.row(person) else { return };
                let spot = self.state.walkers[row].spot();
                let goal = self.state.people[person as usize].goal;
                self.note(
                    person,
                    NoteKind::Left {
                        exit: goal.filter(|&goal| self.scene.places()[goal as usize].level == spot.surface),
                    },
                );
                self.state.walkers[row].leaving = true;
                self.give_up_belongings(person);
                self.drop_out(person, Outcome::Interrupted);
                self.state.people[person as usize].left = Some(now);
                self.state.memories[person as usize] = Default::default();
            }
        }
    }
}

impl Desk {
    pub fn keep_journal(&mut self, is_wanted: bool) {
        if is_wanted {
            self.outbox.journal.get_or_insert_default();
        }
    }

    fn run(&mut self, group: &mut [Thinker], scene: &Scene, state: &State, index: &Index, simd: Level) {
        let repertoire = &index.script.repertoire;
        self.outbox.values.clear();
        for wave in 0..=WAVES {
            for position in 0..group.len() {
                if wave == 0 && position.is_multiple_of(FETCHED) {
                    prefetch_thinkers(&group[position..group.len().min(position + FETCHED)], scene, state, index);
                }
                let thinker = &mut group[position];
                if !thinker.unfinished {
                    continue;
                }
                let asked_before = self.outbox.asked.len();
                let mut doer =
                    Doer::new(View::new(scene, state, index, thinker.person, 0), &mut self.outbox, wave, wave < WAVES);
                doer.view.anonymous_key = thinker.owner as u64;
                thinker.wake = thinker.agenda.run(repertoire, &mut doer, &mut self.registers);
                if doer.is_leaving() {
                    thinker.agenda.clear(repertoire, &mut doer, &mut self.registers);
                    self.outbox.effects.push((thinker.person, Effect::Leave));
                }
                thinker.unfinished = self.outbox.asked.len() > asked_before;
                if !thinker.unfinished {
                    thinker.show(scene, state, index);
                }
            }
            if self.outbox.asked.is_empty() {
                break;
            }
            self.answer(scene, state, index, simd);
        }
    }

    /// Answers the queued consults, a batch for each network.
    pub fn answer(&mut self, scene: &Scene, state: &State, index: &Index, simd: Level) {
        let (script, tick) = (&index.script, state.tick);
        let Outbox { asked, values, journal, .. } = &mut self.outbox;
        asked.sort_by_key(|asked| (asked.consult, asked.question));
        for calls in asked
            .chunk_by(|a, b| (a.consult, a.question) == (b.consult, b.question))
            .flat_map(|calls| calls.chunks(LANES))
        {
            let consult = &scene.library.consults[calls[0].consult as usize];
            let number = calls[0].question as usize;
            let [question, usual] =
                [number, consult.question as usize].map(|number| &scene.library.networks.questions[number]);
            let batch = self.batches[number].get_or_insert_with(|| Batch::new(&question.program));
            for (lane, call) in calls.iter().enumerate() {
                consult.fill(question, &values[call.inputs..call.answer], batch, lane);
            }
            batch.run(&question.program, calls.len(), simd);
            self.tally.consults[number] += calls.len() as u64;

            // Impossible evidence leaves the answer unknown.
            for (lane, &Asked { person, goal, inputs, answer, .. }) in calls.iter().enumerate() {
                let pinned = script.pinned(person, usual.network, tick);
                let pinned = pinned.and_then(|pinned| consult.states.iter().position(|&state| state == pinned));
                let choice = pinned.or_else(|| batch.possible(lane).then(|| batch.best(question.answer(), lane)));
                if let Some(choice) = choice {
                    values[answer] = consult.states[choice].into();
                    for (value, slot) in values[answer + 1..].iter_mut().zip(0..question.program.output_slots()) {
                        *value = batch.output(slot)[lane].into();
                    }
                }
                // Whatever is handed a pinned belief takes it as certain.
                if pinned.is_some()
                    && scene.library.networks.network(question.network).node(question.asked).kind() == Kind::Chance
                {
                    let beliefs = values[answer + 1..][..consult.states.len()].iter_mut().enumerate();
                    beliefs.for_each(|(state, belief)| *belief = f64::from(Some(state) == pinned).into());
                }
                let (truth, about) = consult.truth(&values[inputs..answer]);
                truth
                    .zip(choice)
                    .into_iter()
                    .for_each(|(truth, choice)| self.tally.scores[number].add(truth == choice));
                if let Some(journal) = journal.as_mut().filter(|_| person != NOBODY) {
                    if let (Some(truth), Some(choice), Some(other), Some(walker)) =
                        (truth, choice, about, index.walker(state, person))
                        && truth != choice
                    {
                        let kind = NoteKind::Misread {
                            other,
                            question: number as u32,
                            believed: consult.states[choice],
                            truth: consult.states[truth],
                        };
                        journal.notes.push(NoteEntry { tick, person, spot: walker.spot(), kind });
                    }
                    let entry = DecisionEntry {
                        tick,
                        person,
                        goal: Some(goal),
                        question: number as u32,
                        choice,
                        truth,
                        about,
                        inputs: 0..0,
                    };
                    journal.decide(entry, (0..question.program.input_slots()).map(|slot| batch.input(slot)[lane]));
                }
            }
        }
        asked.clear();
    }
}
