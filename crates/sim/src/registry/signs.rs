//! Primitives that reach other people and events.

use passerby_action::Type::{Event, Name, Number, Target};
use passerby_action::{Channels, PrimitiveRun, Progress, Symbol, Tick, Value};

use super::{Doer, Registry};
use crate::NoteKind;
use crate::world::{Effect, Request, Sense};

/// Speech takes this many ticks, and one more for every so many bytes: about 150 words a minute.
const BREATH: Tick = 4;
const BYTES_PER_TICK: f32 = 1.5;
/// Ticks between one chance of seeing something that goes on and the next.
const SIGHT_PULSE: Tick = 3;
/// The farthest that a sight or sound carries, in metres.
const FARTHEST: f64 = 200.0;

pub(super) fn register(registry: &mut Registry) {
    registry.add_primitive("speak", &[Name, Name, Number, Event], Channels::VOICE, speak);
    registry.add_primitive("make_sound", &[Name, Number, Event], Channels::NONE, make_sound);
    registry.add_primitive("be_seen", &[Name, Number, Event], Channels::NONE, be_seen);
    registry.add_primitive("mark", &[Event, Name], Channels::NONE, mark);
    registry.add_primitive("take_place", &[Target, Name], Channels::NONE, take_place);
    registry.add_primitive("leave_place", &[], Channels::NONE, leave_place);
}

pub(super) const UNKNOWN: Progress = Progress::Failed("one of its arguments is unknown");

pub(super) fn metres(range: f64) -> f32 {
    range.min(FARTHEST) as f32
}

fn speak(doer: &mut Doer, run: &mut PrimitiveRun) -> Progress {
    let [Value::Name(kind), Value::Name(words), Value::Number(range), event] = run.arguments[..] else {
        return UNKNOWN;
    };
    if run.fresh {
        doer.signal(kind, Sense::Speech(words), metres(range), event.event());
        doer.note(NoteKind::Said { kind, words });
    }
    time_to_say(doer, run, words)
}

pub(super) fn time_to_say(doer: &Doer, run: &PrimitiveRun, words: Symbol) -> Progress {
    let end = run.started
        + BREATH
        + (doer.view.index.script.symbols.text(words).len() as f32 / (BYTES_PER_TICK * run.manner.tempo())) as Tick;
    if doer.view.now() < end { Progress::Until(end) } else { Progress::Done }
}

fn make_sound(doer: &mut Doer, run: &mut PrimitiveRun) -> Progress {
    let [Value::Name(kind), Value::Number(range), event] = run.arguments[..] else { return UNKNOWN };
    doer.sound(kind, metres(range), event.event());
    Progress::Done
}

/// Goes on until it is stopped. Its memory holds the tick of its next pulse.
fn be_seen(doer: &mut Doer, run: &mut PrimitiveRun) -> Progress {
    let [Value::Name(kind), Value::Number(range), event] = run.arguments[..] else { return UNKNOWN };
    let (now, mut next) = (doer.view.now(), run.memory[0].number().unwrap_or(0.0) as Tick);
    if now >= next {
        doer.signal(kind, Sense::Sight, metres(range), event.event());
        next = now + SIGHT_PULSE;
        run.memory[0] = f64::from(next).into();
    }
    Progress::Until(next)
}

fn mark(doer: &mut Doer, run: &mut PrimitiveRun) -> Progress {
    let [Value::Event(event), Value::Name(mark)] = run.arguments[..] else { return UNKNOWN };
    doer.request(Effect::Mark { event, mark });
    Progress::Done
}

fn take_place(doer: &mut Doer, run: &mut PrimitiveRun) -> Progress {
    let (owner, offer) = (run.arguments[0], run.arguments[1].name());
    if doer.view.state.offering(owner).is_none() {
        return Progress::Failed("only an event or an object has places");
    }
    let (person, now) = (doer.view.me(), doer.view.now());
    let (Some(from), Some(goal), true) = (doer.view.here(), doer.view.goal, doer.is_person()) else {
        return Progress::Failed("only a person can take a place");
    };
    if run.fresh {
        doer.request(Effect::Request(Request { person, from, goal, owner, offer }));
    }
    let mut held = doer.view.state.memories[person as usize].places.iter();
    match held.any(|held| (held.goal, held.owner) == (goal, owner) && offer.is_none_or(|offer| held.offer == offer)) {
        _ if now == run.started => Progress::Until(now + 1),
        true => Progress::Done,
        false => Progress::Failed("no place was free"),
    }
}

fn leave_place(doer: &mut Doer, _: &mut PrimitiveRun) -> Progress {
    if let Some(goal) = doer.view.goal.filter(|_| doer.is_person()) {
        doer.request(Effect::Release { goal });
    }
    Progress::Done
}
