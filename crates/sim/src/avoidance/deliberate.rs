//! The three networks in turn, for a batch of people.

use fearless_simd::Level;
use passerby_action::Tick;
use passerby_belief::{Batch, LANES};
use passerby_space::Vec2;
use passerby_space::walking::{Around, CENTRE_SECTOR, Dodge, Neighbour, SECTORS, Sectors, Threat, sector_of};

use super::networks::OTHERS_STRATEGIES;
use super::weights::{STOPPED, Situation, weights};
use super::{Avoiding, STRATEGIES, Side, Strategy};
use crate::library::Question;
use crate::random::mix;
use crate::world::{Index, State, Tally, Walker};
use crate::{DecisionEntry, Journal, NoteEntry, NoteKind, Scene};

/// Someone who seems to be making no way, or has stopped, is this many times the threat.
const UNYIELDING: f32 = 1.3;
/// Changes in a tick, in metres a second, that the eye picks up.
const NOTICEABLE_SWERVE: f32 = 0.04;
const NOTICEABLE_PACE: f32 = 0.05;
/// Someone has seen me if their gaze is within 60° of me.
const LOOKING_AT: f32 = 0.5;
/// The size of the sidestep into the centre sector and each one outward.
const SIDESTEPS: [f32; 4] = [0.8, 1.0, 1.2, 1.4];
// Factors on speed.
const FASTER: f32 = 1.2;
const SLOWER: f32 = 0.7;
const SHUFFLING: f32 = 0.4;
/// Ticks for which a stop may last, and after its start before another may.
const LONGEST_STOP: Tick = 8;
const BETWEEN_STOPS: Tick = 30;
/// The thesis's f: a weight less this for keeping to one's course, and else the next.
const KEEPING: f32 = 0.3;
const RULED_OUT: f32 = -10.0;
/// Metres by which a course is misjudged at most, for each chance in one of getting a cue wrong.
const MISJUDGED: f32 = 4.0;
/// With more than this many in view, people step every way and nobody checks their stride for it.
const FEW: u32 = 2;

/// Someone who has to decide, and what they saw.
struct Pending {
    /// Their position among the rows being moved.
    offset: usize,
    goal: Vec2,
    sectors: Sectors,
    /// The greatest threat by position, and the next if reading their minds could reverse the two.
    first: (Neighbour, f32),
    second: Option<(Neighbour, f32)>,
}

/// What was settled by the first two networks.
struct Chosen {
    read_lane: usize,
    /// Whether `read_lane` is in the batch of runners-up.
    second: bool,
    obstacle: Neighbour,
    they_pass_first: bool,
    reading: u8,
}

/// One of the three networks with its buffers.
struct Asker {
    number: u32,
    batch: Batch<f32>,
    lanes: usize,
}

pub(crate) struct Deliberations {
    pending: Vec<Pending>,
    chosen: Vec<Chosen>,
    read: [Asker; 2],
    strategy: Asker,
    sector: Asker,
    tally: Tally,
    journal: Journal,
}

impl Asker {
    fn new(scene: &Scene, number: u32) -> Self {
        Self { number, batch: Batch::new(&scene.library.networks.questions[number as usize].program), lanes: 0 }
    }

    fn question<'s>(&self, scene: &'s Scene) -> &'s Question {
        &scene.library.networks.questions[self.number as usize]
    }

    /// Adds a case: `numbers` from the given slot on, 1 in the slots of the `observed` states, and 0 in the rest.
    #[inline(always)]
    fn push<const N: usize>(&mut self, numbers: (usize, [f32; N]), observed: &[usize]) {
        let lane = self.lanes % LANES;
        if lane == 0 {
            self.batch.inputs_mut().fill([0.0; LANES]);
        }
        let inputs = self.batch.inputs_mut();
        inputs[numbers.0..][..N].iter_mut().zip(numbers.1).for_each(|(slot, value)| slot[lane] = value);
        observed.iter().for_each(|&slot| inputs[slot][lane] = 1.0);
        self.lanes += 1;
    }

    /// Runs the cases, and returns each lane's choice.
    fn run(&mut self, scene: &Scene, level: Level, tally: &mut Tally) -> [u8; LANES] {
        let (question, lanes) = (self.question(scene), std::mem::take(&mut self.lanes));
        self.batch.run(&question.program, lanes, level);
        tally.consults[self.number as usize] += lanes as u64;
        let (mut choices, mut highest) = ([0u32; LANES], [f32::MIN; LANES]);
        for (state, slot) in question.answer().enumerate() {
            for ((choice, highest), &value) in choices.iter_mut().zip(&mut highest).zip(self.batch.output(slot)) {
                // Without a branch, so that it is done in vectors.
                *choice = (*choice).max(state as u32 * u32::from(value > *highest));
                *highest = if value > *highest { value } else { *highest };
            }
        }
        choices.map(|choice| choice as u8)
    }

    fn record(
        &self,
        scene: &Scene,
        lane: usize,
        choices: &[u8; LANES],
        person: u32,
        tick: Tick,
        journal: &mut Journal,
    ) {
        let entry = DecisionEntry {
            tick,
            person,
            goal: None,
            question: self.number,
            choice: Some(usize::from(choices[lane])),
            truth: None,
            about: None,
            inputs: 0..0,
        };
        journal.decide(entry, (0..self.question(scene).program.input_slots()).map(|slot| self.batch.input(slot)[lane]));
    }
}

/// 0 for neither, as the networks list it first.
fn side_state(side: Option<Side>) -> usize {
    side.map_or(0, |side| 1 + side as usize)
}

/// The evidence for reading another's strategy: this tick's observation of them against the last one's. It is
/// the slot of a state of each of three nodes.
#[inline]
fn observe(other: &Walker, seen: &Neighbour, goal: Vec2) -> [usize; 3] {
    let (velocity, change) = (other.motion.velocity, other.motion.velocity - other.last_velocity);
    let (along, speed) = (velocity.normalize_or_zero(), velocity.length());
    let leftward = along.perp_dot(change) * along.dot(goal);
    let turn = (leftward.abs() > NOTICEABLE_SWERVE).then_some(Side::of(leftward));
    let pace = match along.dot(change) {
        _ if speed < STOPPED => 3,
        gain if gain > NOTICEABLE_PACE => 1,
        gain if gain < -NOTICEABLE_PACE => 2,
        _ => 0,
    };
    let saw_me = other.gaze.dot(seen.direction) < -LOOKING_AT;
    [usize::from(!saw_me), 2 + side_state(turn), 5 + pace]
}

impl Deliberations {
    pub fn new(scene: &Scene) -> Self {
        let avoidance = &scene.library.avoidance;
        Self {
            pending: Vec::with_capacity(LANES),
            chosen: Vec::with_capacity(LANES),
            read: [(); 2].map(|()| Asker::new(scene, avoidance.read)),
            strategy: Asker::new(scene, avoidance.strategy),
            sector: Asker::new(scene, avoidance.sector),
            tally: Tally::for_scene(scene),
            journal: Journal::default(),
        }
    }

    #[inline]
    pub fn is_full(&self) -> bool {
        self.pending.len() == LANES
    }

    /// Notes what someone sees, for [`decide`](Self::decide). Their choice takes effect in the next tick.
    #[inline]
    pub fn queue(&mut self, offset: usize, goal: Vec2, [worst, next]: [Threat; 2], around: Around, sectors: Sectors) {
        self.pending.push(Pending {
            offset,
            goal,
            sectors,
            first: (around.neighbour(worst.index), worst.level),
            second: (next.level * UNYIELDING > worst.level).then(|| (around.neighbour(next.index), next.level)),
        });
    }

    /// Decides for everyone queued. `moved` are the rows from `first_row` on.
    #[inline(never)]
    #[expect(clippy::too_many_arguments, reason = "the parts of the world are borrowed apart")]
    pub fn decide(
        &mut self,
        scene: &Scene,
        state: &State,
        index: &Index,
        level: Level,
        watched: Option<&[u32]>,
        first_row: usize,
        moved: &mut [Walker],
    ) {
        if self.pending.is_empty() {
            return;
        }
        let now = state.tick;
        for pending in &self.pending {
            for (asker, (seen, _)) in self.read.iter_mut().zip([pending.first].iter().chain(&pending.second)) {
                let other = index.neighbour(state, seen).unwrap_or(&state.walkers[first_row + pending.offset]);
                asker.push((0, []), &observe(other, seen, pending.goal));
            }
        }
        let readings = self.read.each_mut().map(|asker| asker.run(scene, level, &mut self.tally));

        let mut seconds = 0..;
        for (lane, pending) in self.pending.iter().enumerate() {
            let potential =
                |threat: f32, reading: u8| if matches!(reading, 0 | 3) { threat * UNYIELDING } else { threat };
            let second = pending.second.and_then(|second| Some((second, seconds.next()?)));
            let second = second.filter(|&((_, threat), other_lane)| {
                potential(threat, readings[1][other_lane]) > potential(pending.first.1, readings[0][lane])
            });
            let ((obstacle, threat), read_lane) = second.unwrap_or((pending.first, lane));
            let reading = readings[usize::from(second.is_some())][read_lane];

            let me = &state.walkers[first_row + pending.offset];
            let (previous, since_stop) = (me.avoiding.strategy, now - me.avoiding.stopped);
            let situation = Situation {
                goal: pending.goal,
                facing: me.facing,
                speed: me.motion.velocity.length(),
                haste: state.trait_of(scene, me.person, scene.library.traits.haste),
                sectors: pending.sectors,
                previous,
                same_obstacle: me.avoiding.dodge.other == obstacle.id,
                may_stop: if previous.stops() { since_stop < LONGEST_STOP } else { since_stop >= BETWEEN_STOPS },
                error: misjudgement(scene, state, me, &obstacle),
            };
            let weights = weights(&situation, &obstacle, threat);
            let keep = |strategy: Strategy| match previous == strategy || previous == Strategy::None {
                true => weights.by_strategy[strategy as usize] - KEEPING,
                false => RULED_OUT,
            };
            let mut numbers = [keep(Strategy::Right); STRATEGIES.len() + 2];
            numbers[..STRATEGIES.len()].copy_from_slice(&weights.by_strategy);
            numbers[STRATEGIES.len()] = keep(Strategy::Left);
            let readings = OTHERS_STRATEGIES.len();
            self.strategy.push((readings + 3, numbers), &[usize::from(reading), readings + side_state(weights.wall)]);
            self.chosen.push(Chosen {
                read_lane,
                second: second.is_some(),
                obstacle,
                they_pass_first: weights.they_pass_first,
                reading,
            });
        }
        let strategies = self.strategy.run(scene, level, &mut self.tally);

        for ((pending, chosen), &strategy) in self.pending.iter().zip(&self.chosen).zip(&strategies) {
            if let Some(side) = Strategy::ALL[usize::from(strategy)].side() {
                let boundary = 2 + SECTORS + sector_of(pending.goal, chosen.obstacle.direction);
                self.sector.push((2, pending.sectors.occupancy), &[side as usize, boundary]);
            }
        }
        let sectors = self.sector.run(scene, level, &mut self.tally);

        let mut steering = 0..;
        for (lane, (pending, chosen)) in self.pending.drain(..).zip(self.chosen.drain(..)).enumerate() {
            let (walker, strategy) = (&mut moved[pending.offset], Strategy::ALL[usize::from(strategies[lane])]);
            let sector_lane = strategy.side().and_then(|_| steering.next());
            let sidestep = sector_lane.map(|lane: usize| SIDESTEPS[usize::from(sectors[lane]).abs_diff(CENTRE_SECTOR)]);
            let side = match strategy {
                Strategy::None => Some(0.0),
                _ if strategy.side() == Some(Side::Right) => sidestep.map(|size| -size),
                _ => sidestep,
            };
            let other = index.neighbour(state, &chosen.obstacle).unwrap_or(&state.walkers[first_row + pending.offset]);
            let is_opposed = other.facing.dot(pending.goal) < 0.0;
            let truth = if other.striding { other.avoiding.as_read(is_opposed) } else { Strategy::Stop as u8 };
            self.tally.scores[self.read[0].number as usize].add(truth == chosen.reading);
            let mirrors = is_opposed
                && other.avoiding.dodge.other == walker.person
                && walker.avoiding.dodge.other == other.person
                && walker
                    .avoiding
                    .strategy
                    .side()
                    .is_some_and(|side| other.avoiding.strategy.side() == Some(side.opposite()));
            let mirrored = if mirrors { walker.avoiding.mirrored.saturating_add(1) } else { 0 };
            let wary = is_opposed
                && other.striding
                && strategy.side().is_some()
                && pending.sectors.people.iter().sum::<u32>() <= FEW;
            let believed = walker.avoiding.reading;
            let begins_stop = strategy.stops() && !walker.avoiding.strategy.stops();
            walker.avoiding = Avoiding {
                dodge: Dodge {
                    other: chosen.obstacle.id,
                    side,
                    pace: if wary && mirrors { SHUFFLING } else { pace(strategy, chosen.they_pass_first) },
                },
                wary,
                strategy,
                prompted_by: pending.first.0.id,
                decided: now,
                stopped: if begins_stop { now } else { walker.avoiding.stopped },
                mirrored,
                reading: chosen.reading,
            };
            self.tally.strategies[strategy as usize] += 1;
            let dances = wary && mirrored == 1;
            if watched.is_some() && dances {
                let [believed, truth] = [believed, truth].map(|state| OTHERS_STRATEGIES[usize::from(state)]);
                let kind = NoteKind::Danced { other: other.person, believed, truth };
                self.journal.notes.push(NoteEntry { tick: now, person: walker.person, spot: walker.spot(), kind });
            }
            if watched.is_some_and(|watched| dances || watched.contains(&walker.person)) {
                let (which, journal) = (usize::from(chosen.second), &mut self.journal);
                self.read[which].record(scene, chosen.read_lane, &readings[which], walker.person, now, journal);
                self.strategy.record(scene, lane, &strategies, walker.person, now, journal);
                sector_lane
                    .into_iter()
                    .for_each(|lane| self.sector.record(scene, lane, &sectors, walker.person, now, journal));
            }
        }
    }

    pub fn hand_over(&mut self, tally: &mut Tally, journal: &mut Journal) {
        tally.take_from(&mut self.tally);
        journal.take_from(&mut self.journal);
    }
}

/// It holds for one pair of people, so that thinking again does not mend it.
#[inline]
fn misjudgement(scene: &Scene, state: &State, me: &Walker, obstacle: &Neighbour) -> f32 {
    let draw =
        mix(state.seed ^ mix(u64::from(me.person) << 32 | u64::from(obstacle.id))) as i32 as f32 / i32::MAX as f32;
    draw * MISJUDGED * scene.perception.error_at(obstacle.distance)
}

fn pace(strategy: Strategy, they_pass_first: bool) -> f32 {
    match strategy {
        Strategy::None | Strategy::Left | Strategy::Right => 1.0,
        Strategy::SpeedUp => FASTER,
        Strategy::SlowDown => SLOWER,
        Strategy::LeftPaced | Strategy::RightPaced => {
            if they_pass_first {
                SLOWER
            } else {
                FASTER
            }
        }
        Strategy::StopLeft | Strategy::StopRight => SHUFFLING,
        Strategy::Stop => 0.0,
    }
}
