//! One action that a machine has started.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::frame::POLL;
use super::{Call, Deed, Frame, Host, Outcome, Pass, PrimitiveRun, Progress, Reason, Report, Status, Verb, addresses};
use crate::{Channels, NEVER, Repertoire, Symbol, Tick, Value, ticks};

#[derive(Clone, Debug, Serialize, Deserialize)]
enum Work {
    Primitive(PrimitiveRun),
    /// A primitive that has had its effect, and waits only for the world to show it.
    Committed(PrimitiveRun),
    Action(Frame),
    /// An action that this person's role cannot do.
    Refused(Frame),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Task {
    work: Work,
    started: Tick,
    /// When a primitive is done, whatever it says itself.
    ends: Tick,
    /// Its position in its step, or in the accompaniment.
    pub call: u16,
    pub accompanies: bool,
    recorded: bool,
    purpose: Option<Symbol>,
}

impl Task {
    pub fn new<H: Host>(call: &Call, position: usize, accompanies: bool, caller: &Frame, pass: &mut Pass<H>) -> Self {
        let (started, repertoire, variables) = (pass.host.now(), pass.repertoire, &caller.variables);
        let manner = call.manner.over(caller.manner);
        let [lasts, limit] =
            [&call.lasts, &call.limit].map(|code| code.as_ref().map(|code| pass.value(code, variables)));
        let arguments = call.arguments.iter().map(|argument| pass.value(argument, variables));
        // The first variable of every machine is `me`.
        let me = [variables[0]].into_iter();
        let mut work = match call.verb {
            Verb::Action(machine) => Work::Action(Frame::new(repertoire, machine, me.chain(arguments), started)),
            Verb::Primitive(primitive) => {
                let arguments: Box<[Value]> = arguments.collect();
                match pass.host.stand_in(primitive, &arguments, pass.registers) {
                    Some(machine) => Work::Action(Frame::new(repertoire, machine, me.chain(arguments), started)),
                    None => {
                        let memory = Default::default();
                        Work::Primitive(PrimitiveRun { primitive, arguments, manner, started, fresh: true, memory })
                    }
                }
            }
        };
        let (mut purpose, mut ends) = (call.purpose, NEVER);
        work = match work {
            Work::Action(mut frame) => {
                let action = &repertoire.machine(frame.machine).action;
                // An instance's own ending replaces both of the action's.
                let replaced = call.until.is_some();
                let lasts = lasts.or(replaced.then_some(f64::INFINITY.into()));
                frame.variables[action.overrides..][..3].copy_from_slice(&[
                    lasts.into(),
                    limit.into(),
                    replaced.into(),
                ]);
                purpose = purpose.or(action.purpose);
                let rate = pass.host.rate(frame.machine);
                frame.manner = manner.over(action.manner).at_rate(rate.unwrap_or(1.0));
                if rate.is_some() { Work::Action(frame) } else { Work::Refused(frame) }
            }
            work => {
                ends = lasts.map_or(NEVER, |lasts| started.saturating_add(lasts.number().map_or(0, ticks)));
                work
            }
        };
        let is_detail = caller.state(repertoire).in_action || accompanies || call.assigns;
        let recorded = !is_detail || !matches!(work, Work::Primitive(_));
        Self { work, started, ends, call: position as u16, accompanies, recorded, purpose }
    }

    /// `None` while it goes on. `variables` are the caller's.
    pub fn advance<H: Host>(&mut self, call: &Call, variables: &[Value], pass: &mut Pass<H>) -> Option<Outcome> {
        let now = pass.host.now();
        let over = now >= self.ends || call.until.as_ref().is_some_and(|until| pass.value(until, variables).is_true());
        let outcome = match &mut self.work {
            Work::Refused(_) => Some(Outcome::Failed(Reason::Fixed("someone in their role cannot do that"))),
            Work::Committed(_) => (now >= self.ends).then_some(Outcome::Done),
            Work::Primitive(_) if over => Some(Outcome::Done),
            Work::Primitive(run) => {
                let progress = pass.host.advance(run);
                run.fresh = false;
                match progress {
                    Progress::Until(tick) => {
                        pass.wake_by(tick);
                        None
                    }
                    Progress::Committed => {
                        let run = PrimitiveRun { arguments: std::mem::take(&mut run.arguments), ..*run };
                        (self.work, self.ends) = (Work::Committed(run), now + 1);
                        None
                    }
                    Progress::Done => Some(Outcome::Done),
                    Progress::Failed(reason) => Some(Outcome::Failed(Reason::Fixed(reason))),
                }
            }
            Work::Action(frame) => {
                if over {
                    frame.terminate(pass);
                }
                if let Status::Ended(outcome) = frame.advance(pass, Channels::NONE) { Some(outcome) } else { None }
            }
        };
        match outcome {
            Some(outcome) => self.report(outcome, pass),
            None => pass.wake_by(if call.until.is_some() { self.ends.min(now + POLL) } else { self.ends }),
        }
        outcome
    }

    /// Halts it, in a way that [`resume`](Self::resume) can undo.
    pub fn stop<H: Host>(&mut self, outcome: Outcome, pass: &mut Pass<H>) {
        if let Work::Action(frame) = &mut self.work {
            frame.suspend(pass);
        }
        self.report(outcome, pass);
    }

    pub fn resume<H: Host>(&mut self, pass: &mut Pass<H>) {
        self.started = pass.host.now();
        match &mut self.work {
            Work::Primitive(run) => (run.started, run.fresh, run.memory) = (self.started, true, Default::default()),
            Work::Action(frame) => frame.prepare_again_if_lapsed(pass),
            Work::Committed(_) | Work::Refused(_) => {}
        }
    }

    fn report<H: Host>(&self, outcome: Outcome, pass: &mut Pass<H>) {
        if let Some(deed) = self.deed() {
            pass.host.report(Report::Action { deed, outcome });
        }
    }

    /// `None` if it does not belong on the record.
    pub fn deed(&self) -> Option<Deed> {
        let (verb, arguments) = match &self.work {
            Work::Primitive(run) | Work::Committed(run) => (Verb::Primitive(run.primitive), &run.arguments[..]),
            Work::Action(frame) | Work::Refused(frame) => (Verb::Action(frame.machine), &frame.variables[1..]),
        };
        let target = || arguments.iter().copied().find(|value| value.is_target()).unwrap_or_default();
        self.recorded.then(|| Deed { verb, target: target(), started: self.started, purpose: self.purpose })
    }

    pub fn primitive(&self) -> Option<&PrimitiveRun> {
        if let Work::Primitive(run) | Work::Committed(run) = &self.work { Some(run) } else { None }
    }

    pub fn activity(&self, repertoire: &Repertoire) -> Option<Symbol> {
        if let Work::Action(frame) = &self.work { frame.activity(repertoire) } else { None }
    }

    #[inline]
    pub fn blocks(&self, depth: usize, visit: impl Fn(Range<*const u8>) + Copy) {
        match &self.work {
            Work::Action(frame) => frame.blocks(depth, visit),
            Work::Primitive(run) if depth == 0 => visit(addresses(&run.arguments)),
            _ => {}
        }
    }

    /// Calls `visit` with this task and all that it has started.
    pub fn visit(&self, visit: &mut impl FnMut(&Self)) {
        visit(self);
        if let Work::Action(frame) = &self.work {
            frame.tasks.iter().for_each(|task| task.visit(visit));
        }
    }
}
