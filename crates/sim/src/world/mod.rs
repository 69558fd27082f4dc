//! A running scene.

mod acquaintances;
mod body;
mod choosing;
mod company;
mod congestion;
mod crossing;
mod decide;
mod direct;
mod doorways;
mod enter;
mod events;
mod fetching;
mod footprints;
mod goals;
mod host;
mod inputs;
mod inspect;
mod inventory;
mod lifts;
mod objects;
mod offers;
mod outward;
mod perceive;
mod priming;
mod publish;
mod queueing;
mod readings;
mod recognition;
mod refusals;
mod renewal;
mod report;
mod retake;
mod revise;
mod routing;
mod snapshot;
mod starts;
mod state;
mod steer;
mod takeover;
mod turning;
mod walk;
mod words;
mod workers;

use std::sync::Arc;
use std::time::{Duration, Instant};

use fearless_simd::Level;
use passerby_action::{seconds, ticks};
use passerby_source::Problem;

pub(crate) use self::body::Walker;
pub use self::body::{Body, Course, Focus};
pub use self::choosing::{Poll, Verdict};
pub use self::company::Bond;
pub(crate) use self::decide::{Effect, Outbox};
pub(crate) use self::direct::Directing;
pub use self::direct::{DirectionFailure, DirectionSummary};
pub(crate) use self::enter::unit;
pub(crate) use self::events::{Event, Site};
pub use self::events::{EventState, EventSummary, StageSummary};
pub use self::footprints::Footprint;
pub use self::host::{Contact, Drive, NewPerson, Wish};
pub use self::inputs::Input;
pub use self::inspect::{Goal, Recollection, Sight};
pub use self::inventory::ObjectState;
pub(crate) use self::objects::{Destination, Handling, Object};
pub(crate) use self::offers::{RESTING, Request, lay_out};
pub use self::outward::*;
pub(crate) use self::perceive::SIGHT_RANGE;
pub(crate) use self::publish::Index;
pub use self::readings::Accuracy;
pub(crate) use self::readings::Score;
pub use self::refusals::{Refusal, Unstarted};
pub use self::report::{Location, Stuck, Summary};
pub use self::retake::{Recast, Retake};
pub(crate) use self::state::{HeldPlace, Intent, Memory, Sense, Sighting, Signal, Slot, State, Tally};
pub use self::takeover::Steering;
pub use self::words::DecisionWords;
use self::workers::Workers;
use crate::{Journal, NoteEntry, NoteKind, Scene};

/// How to run. None of it changes what happens.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// 0 uses every core.
    pub threads: usize,
    /// Uses only the instructions that every processor of this kind has: on x86-64, no AVX.
    pub scalar: bool,
    /// Whether to keep each tick's decisions, actions and notes.
    pub journal: bool,
    /// People whose avoidance decisions go in the journal too.
    pub watched: Vec<u32>,
}

type Phase = (&'static str, fn(&mut World));

/// The tick. Each phase reads what the ones before it left, and whatever is contested is settled in a fixed order.
const PHASES: [Phase; 14] = [
    ("host", World::heed_host),
    ("routes", World::reroute),
    ("events", World::evolve_events),
    ("objects", World::change_objects),
    ("directions", World::direct),
    ("messages", World::deliver_messages),
    ("perceive", World::perceive),
    ("decide", World::decide),
    ("offers", World::settle_offers),
    ("company", World::keep_company),
    ("walk", World::walk_among_outsiders),
    ("cross", World::cross),
    ("drive", World::obey_host),
    ("publish", World::publish),
];

pub struct World {
    scene: Arc<Scene>,
    state: State,
    index: Index,
    options: Options,
    simd: Level,
    journal: Journal,
    workers: Workers,
    /// Time spent in each phase. It is reported, and never read by the simulation.
    timings: [Duration; PHASES.len()],
    /// While a retake listens, the effects that have been applied.
    overheard: Option<Vec<(u32, Effect)>>,
    /// Kept once a host has asked for them.
    refusals: Option<Vec<Refusal>>,
    contacts: Vec<Contact>,
    // Buffers, kept so that a tick need not allocate them.
    moved: Vec<Walker>,
    requests: Vec<Request>,
    entered: enter::Entered,
    deciding: decide::Buffers,
    perceiving: perceive::Buffers,
    walking: Vec<walk::Buffers>,
    recognised: Vec<recognition::Finds>,
    orders: Vec<company::Orders>,
}

impl World {
    /// The world at time 0, with everyone in it who is due then.
    pub fn new(scene: Arc<Scene>, seed: u64, options: &Options) -> Result<Self, Problem> {
        let state = enter::initial_state(&scene, seed);
        let mut world = Self::with_state(scene, state, options)?;
        world.admit();
        world.entered = Default::default();
        world.sort_moved();
        world.settle_in();
        Ok(world)
    }

    fn with_state(scene: Arc<Scene>, mut state: State, options: &Options) -> Result<Self, Problem> {
        let workers = Workers::new(options.threads)?;
        let mut world = Self {
            index: Index::new(&scene, &state),
            options: options.clone(),
            simd: if options.scalar { Level::baseline() } else { Level::new() },
            journal: Journal::default(),
            timings: Default::default(),
            moved: std::mem::take(&mut state.walkers),
            overheard: None,
            requests: Vec::new(),
            refusals: None,
            contacts: Vec::new(),
            entered: Default::default(),
            deciding: decide::Buffers::new(&scene, workers.parts()),
            perceiving: perceive::Buffers::default(),
            walking: (0..workers.parts()).map(|_| walk::Buffers::new(&scene)).collect(),
            recognised: vec![Default::default(); workers.parts()],
            orders: vec![Vec::new(); workers.parts()],
            workers,
            scene,
            state,
        };
        world.recall_additions()?;
        world.sort_moved();
        Ok(world)
    }

    /// Advances by a tenth of a second.
    pub fn step(&mut self) {
        self.journal.clear();
        let mut began = Instant::now();
        for (phase, (_, run)) in PHASES.iter().enumerate() {
            run(self);
            let ended = Instant::now();
            self.timings[phase] += ended - std::mem::replace(&mut began, ended);
        }
    }

    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    pub fn tick(&self) -> u32 {
        self.state.tick
    }

    /// Seconds since the start.
    pub fn time(&self) -> f64 {
        seconds(self.state.tick)
    }

    /// Whether nobody is left or due.
    pub fn is_empty(&self) -> bool {
        self.state.walkers.is_empty() && self.state.due.is_empty() && self.state.waiting.is_empty()
    }

    /// Whether a run of `duration` seconds would stop here.
    pub fn is_over(&self, duration: f64) -> bool {
        self.is_empty() || self.state.tick >= ticks(duration)
    }

    /// A hash of where everyone was, faced and looked and what they did, in every tick so far.
    pub fn digest(&self) -> u64 {
        self.state.digest
    }

    /// What happened in the last step.
    pub fn journal(&self) -> &Journal {
        &self.journal
    }

    fn note(&mut self, person: u32, kind: NoteKind) {
        if self.options.journal {
            let spot =
                self.index.walker(&self.state, person).map(Walker::spot).or(self.state.people[person as usize].start);
            self.journal.notes.push(NoteEntry { tick: self.state.tick, person, spot: spot.unwrap_or_default(), kind });
        }
    }
}
