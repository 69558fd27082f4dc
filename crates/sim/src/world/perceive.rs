//! Noticing: sights and sounds reach people, seize their attention, and start the roles that wait for them.

use std::sync::Arc;

use passerby_action::expression::{Inputs, Registers};
use passerby_action::{CueId, Proposal, Tick, Turn, Value};

use super::state::{Sighting, remember};
use super::{Sense, Signal, Walker, World};
use crate::library::{Role, Start};
use crate::registry::NOBODY;
use crate::{NoteKind, View};

/// Metres within which people can be made out.
pub(crate) const SIGHT_RANGE: f32 = 25.0;
/// Ticks for which a sudden stimulus holds the gaze.
const STARTLE: Tick = 15;
/// Ticks between one chance of seeing a memorable person and the next.
const GLIMPSE: Tick = 10;
/// A sighting after this many ticks without one is worth a note.
const FRESH_SIGHTING: Tick = 150;
/// Signals whose hearers' minds are fetched together.
const AT_A_TIME: usize = 32;
/// What a role's random numbers are drawn for, beside its [`purpose`].
const FOR_WHEN: u64 = 0xff;
const FOR_URGENCY: u64 = 0xfe;

fn purpose(role: &Role) -> u64 {
    u64::from(role.machine) << 8
}

#[derive(Default)]
pub(super) struct Buffers {
    rows: Vec<usize>,
    noticers: Vec<u32>,
    candidates: Vec<u32>,
    urgencies: Vec<Value>,
    registers: Registers,
}

/// A role's `when` or `urgency`, for many people at once.
struct Lanes<'a> {
    world: &'a World,
    people: &'a [u32],
    about: [Value; 3],
    purpose: u64,
}

impl Inputs for Lanes<'_> {
    fn variable(&self, lane: usize, variable: usize) -> Value {
        if variable == 0 { Value::Person(self.people[lane]) } else { self.about[variable - 1] }
    }

    fn cue(&self, lane: usize, cue: CueId, arguments: &[Value]) -> Value {
        let World { scene, state, index, .. } = self.world;
        View::new(scene, state, index, self.people[lane], self.purpose).cue(cue, arguments)
    }
}

impl World {
    pub(super) fn perceive(&mut self) {
        let (scene, mut buffers) = (Arc::clone(&self.scene), std::mem::take(&mut self.perceiving));
        buffers.noticers.clear();
        buffers.noticers.append(&mut self.state.newcomers);
        for &person in &buffers.noticers {
            self.note(person, NoteKind::Entered { goal: self.state.people[person as usize].goal });
        }
        for role in scene.library.roles.iter().filter(|role| role.start == Start::Entering) {
            self.propose(role, None, &mut buffers);
        }

        self.take_in_signals(&mut buffers);
        self.recognise();
        self.take_in_signals(&mut buffers);

        self.glimpse_memorable(&mut buffers.rows);
        self.perceiving = buffers;
    }

    fn take_in_signals(&mut self, buffers: &mut Buffers) {
        let scene = Arc::clone(&self.scene);
        let mut signals = std::mem::take(&mut self.state.signals);
        for signals in signals.chunks(AT_A_TIME) {
            let hearers = signals.iter().filter_map(|signal| match signal.sense {
                Sense::Attention { to } | Sense::Message { to } => Some(to),
                _ => None,
            });
            self.prefetch_noticers(hearers);
            for signal in signals {
                self.spread(signal, buffers);
                if buffers.noticers.len() > 1 && scene.library.roles_noticing(signal.kind).next().is_some() {
                    buffers.noticers.chunks(AT_A_TIME).for_each(|some| self.prefetch_noticers(some.iter().copied()));
                }
                for role in scene.library.roles_noticing(signal.kind) {
                    self.propose(role, Some(signal), buffers);
                }
            }
        }
        signals.clear();
        self.state.signals = signals;
    }

    /// Finds those to whom a signal is news. Walls stop sight and sound alike, but only sight needs the right gaze.
    fn spread(&mut self, signal: &Signal, Buffers { rows, noticers, .. }: &mut Buffers) {
        let Signal { kind, sense, source, spot, .. } = *signal;
        let (from, now) = (signal.source().person(), self.state.tick);
        let sight = (kind, signal.topic());
        let reaches = |(_, walker): &(usize, &Walker)| {
            let own = walker.person == source;
            let is_news = || !self.state.memories[walker.person as usize].seen.contains(&sight);
            let open = match sense {
                Sense::Sight => (own || walker.has_in_view(spot.at)) && is_news(),
                Sense::Glimpse => !own && walker.has_in_view(spot.at),
                Sense::Sound => true,
                Sense::Address { to, .. } => walker.person == to,
                _ => !own,
            };
            open && self.index.routing.clear_between(&self.scene, walker.spot(), spot.at)
        };
        match sense {
            Sense::Message { to } | Sense::Attention { to } => rows.extend(self.index.row(to)),
            _ => rows.extend(self.index.within(&self.state, spot, signal.range).filter(reaches).map(|(row, _)| row)),
        }

        noticers.clear();
        if sense.is_quiet() {
            return noticers.extend(rows.drain(..).map(|row| self.state.walkers[row].person));
        }
        for row in rows.drain(..) {
            let walker = &mut self.state.walkers[row];
            let (person, memory) = (walker.person, &mut self.state.memories[walker.person as usize]);
            noticers.push(person);
            let note = if sense == Sense::Sight {
                remember(&mut memory.seen, sight, |_| false);
                NoteKind::Saw { kind, source: from }
            } else {
                remember(&mut memory.heard, (kind, now), |heard| heard.0 == kind);
                self.index.awake.push(row as u32);
                NoteKind::Heard {
                    kind,
                    source: from,
                    words: if let Sense::Speech(words) | Sense::Address { words, .. } = sense {
                        Some(words)
                    } else {
                        None
                    },
                }
            };
            if person != source {
                if !matches!(sense, Sense::Message { .. }) {
                    (walker.startled_by, walker.startled_until) = (source, now + STARTLE);
                }
                self.note(person, note);
            }
            if matches!(sense, Sense::Address { .. }) {
                self.meet(source, person);
            }
        }
    }

    /// Whether a role's `when` holds for someone who notices another, as [`propose`](Self::propose) would find.
    pub(super) fn suits(&self, role: &Role, person: u32, other: u32, registers: &mut Registers) -> bool {
        let about = [Value::Unknown, Value::Person(other), Value::Unknown];
        role.when
            .value(&Lanes { world: self, people: &[person], about, purpose: purpose(role) | FOR_WHEN }, registers)
            .is_true()
    }

    /// Puts a role on the agendas of those noticers whom it suits.
    fn propose(&mut self, role: &Role, signal: Option<&Signal>, buffers: &mut Buffers) {
        let Buffers { noticers, candidates, urgencies, registers, .. } = buffers;
        let (scene, now) = (&*Arc::clone(&self.scene), self.state.tick);
        let topic = signal.map_or(Value::Unknown, Signal::topic);
        let about = signal.map_or([Value::Unknown; 3], |signal| {
            [signal.event.map(Value::Event).into(), signal.source(), signal.object.map(Value::Object).into()]
        });
        candidates.clear();
        candidates.extend(noticers.iter().filter(|&&person| {
            self.state.may_play(scene, person, role, topic)
                && !self.state.agendas[person as usize].has(role.machine, topic)
        }));
        if candidates.is_empty() {
            return self.note_refusals(role, topic, noticers, candidates);
        }

        let purpose = purpose(role);
        let mut suits = role
            .when
            .column(
                candidates.len(),
                &Lanes { world: self, people: candidates, about, purpose: purpose | FOR_WHEN },
                registers,
            )
            .iter();
        candidates.retain(|_| suits.next().is_some_and(|suits| suits.is_true()));
        self.note_refusals(role, topic, noticers, candidates);
        urgencies.clear();
        urgencies.extend(role.urgency.column(
            candidates.len(),
            &Lanes { world: self, people: candidates, about, purpose: purpose | FOR_URGENCY },
            registers,
        ));

        for (&person, urgency) in candidates.iter().zip(urgencies) {
            let all = [Value::Person(person), about[0], about[1], about[2]];
            let given = if signal.is_some() { &all[..] } else { &all[..1] };
            let (urgency, expires) = (urgency.number().unwrap_or(0.0) as f32, now.saturating_add(role.expires));
            // What is quiet escapes someone who is doing something more urgent.
            let busy = || self.state.agendas[person as usize].most_urgent_action().map_or(0.0, |action| action.0);
            if signal.is_some_and(|signal| signal.sense.is_quiet()) && busy() > urgency {
                continue;
            }
            let proposal = Proposal { machine: role.machine, given, topic, urgency, expires, turn: Turn::Incumbent };
            self.state.agendas[person as usize].propose(&scene.library.repertoire, proposal, now);
            self.index.awake.extend(self.index.row(person).map(|row| row as u32));
            if let Some(&Signal { kind, source, .. }) = signal.filter(|signal| signal.sense.is_quiet()) {
                self.note(person, NoteKind::Noticed { kind, source: Some(source).filter(|&source| source != NOBODY) });
            }
        }
    }

    /// People note where they see someone whose role they may need later.
    fn glimpse_memorable(&mut self, rows: &mut Vec<usize>) {
        let (scene, now) = (Arc::clone(&self.scene), self.state.tick);
        self.state.memorable.retain(|&person| self.index.row(person).is_some());
        for position in 0..self.state.memorable.len() {
            let person = self.state.memorable[position];
            let Some(seen) = self.index.walker(&self.state, person).filter(|_| now % GLIMPSE == person % GLIMPSE)
            else {
                continue;
            };
            let role = self.state.role_of(&scene, person);
            let sighting = Sighting { role, person, spot: seen.spot(), velocity: seen.motion.velocity, tick: now };
            let at = sighting.spot.at;
            let seers = self.index.within(&self.state, sighting.spot, SIGHT_RANGE).filter(|(_, walker)| {
                walker.person != person
                    && walker.has_in_view(at)
                    && scene.cast.crowds[scene.members()[walker.person as usize].crowd].remembers.contains(&role)
                    && self.index.routing.clear_between(&scene, walker.spot(), at)
            });
            rows.extend(seers.map(|(row, _)| row));
            for row in rows.drain(..) {
                let seer = self.state.walkers[row].person;
                let sightings = &mut self.state.memories[seer as usize].sightings;
                let fresh = !sightings.iter().any(|known| known.role == role && now - known.tick < FRESH_SIGHTING);
                remember(sightings, sighting, |known| known.role == role);
                if fresh {
                    self.note(seer, NoteKind::Remembered { role, other: person });
                }
            }
        }
    }
}
