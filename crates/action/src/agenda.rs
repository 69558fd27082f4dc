//! The one arbiter of a person: Yu's goal stack, ordered by urgency.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::expression::Registers;
use crate::machine::{Frame, Pass, Status, addresses};
use crate::{
    Channels, Deed, Host, MachineId, NEVER, Outcome, PrimitiveRun, Reason, Repertoire, Report, Symbol, Tick, Value,
};

/// When more than this many goals with a topic are on one agenda, the least urgent of them is given up. A goal with no
/// topic is never proposed a second time, so it is kept.
const MOST_GOALS: usize = 16;

/// A goal that could be taken up. Proposing has no effect on the body: a goal acts only when it wins.
#[derive(Clone, Copy, Debug)]
pub struct Proposal<'a> {
    pub machine: MachineId,
    /// The machine's first variables, starting with `me`.
    pub given: &'a [Value],
    /// What it is about. A machine is on an agenda at most once for each topic.
    pub topic: Value,
    pub urgency: f32,
    pub expires: Tick,
    pub turn: Turn,
}

/// How a goal stands to those that are as urgent as it is.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Turn {
    /// Whichever has the body keeps it.
    Incumbent,
    /// It takes the body from those of earlier ticks, which resume after it.
    First,
    /// It does not start until the earlier ones have ended.
    Last,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Goal {
    frame: Frame,
    topic: Value,
    serial: u32,
    urgency: f32,
    expires: Tick,
    holds: Channels,
    set_aside: bool,
    turn: Turn,
    /// Among equals the highest runs.
    rank: Tick,
    cancelled: bool,
    /// Until it has first been run.
    is_new: bool,
}

/// How one goal stands, for whoever inspects a mind.
#[derive(Clone, Copy, Debug)]
pub struct Standing {
    pub machine: MachineId,
    pub topic: Value,
    pub urgency: f32,
    pub set_aside: bool,
    pub activity: Option<Symbol>,
}

/// Goals run together where they need different parts of the body. Otherwise the more urgent one runs, a tie goes to
/// the one that is already running, and the other is suspended until the body is free again or it expires.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Agenda {
    goals: Vec<Goal>,
    next_serial: u32,
}

impl Agenda {
    pub fn is_empty(&self) -> bool {
        self.goals.is_empty()
    }

    pub fn has(&self, machine: MachineId, topic: Value) -> bool {
        self.goals.iter().any(|goal| goal.is(machine, topic))
    }

    /// Adds the goal and returns true, unless it is there already. It starts in the next [`run`](Self::run).
    pub fn propose(&mut self, repertoire: &Repertoire, proposal: Proposal, now: Tick) -> bool {
        let Proposal { machine, given, topic, urgency, expires, turn } = proposal;
        let is_new = !self.has(machine, topic);
        if is_new {
            let frame = Frame::new(repertoire, machine, given.iter().copied(), now);
            self.goals.reserve_exact(1);
            self.goals.push(Goal {
                frame,
                topic,
                serial: self.next_serial,
                urgency,
                expires,
                holds: Channels::NONE,
                set_aside: false,
                turn,
                rank: if turn == Turn::First { now + 1 } else { 0 },
                cancelled: false,
                is_new: true,
            });
            self.next_serial = self.next_serial.wrapping_add(1);
        }
        is_new
    }

    /// Has the next [`run`](Self::run) end the goals whose machines are `chosen`, as interrupted.
    pub fn cancel(&mut self, chosen: impl Fn(MachineId) -> bool) {
        self.goals.iter_mut().for_each(|goal| goal.cancelled |= chosen(goal.frame.machine));
    }

    /// As [`cancel`](Self::cancel), for one goal.
    pub fn cancel_about(&mut self, machine: MachineId, topic: Value) {
        self.goals.iter_mut().for_each(|goal| goal.cancelled |= goal.is(machine, topic));
    }

    pub fn set_urgency(&mut self, machine: MachineId, topic: Value, urgency: f32) {
        self.goals.iter_mut().filter(|goal| goal.is(machine, topic)).for_each(|goal| goal.urgency = urgency);
    }

    /// The urgency and the machine of the most urgent goal that has a part of the body, or is about to ask for one.
    pub fn most_urgent_action(&self) -> Option<(f32, MachineId)> {
        let acting = self.goals.iter().filter(|goal| !goal.cancelled && (goal.holds != Channels::NONE || goal.is_new));
        acting.map(|goal| (goal.urgency, goal.frame.machine)).max_by(|a, b| a.0.total_cmp(&b.0))
    }

    /// The most urgent first, as of the last [`run`](Self::run).
    pub fn standings(&self, repertoire: &Repertoire) -> impl Iterator<Item = Standing> {
        self.goals.iter().map(|&Goal { ref frame, topic, urgency, set_aside, .. }| Standing {
            machine: frame.machine,
            topic,
            urgency,
            set_aside,
            activity: frame.activity(repertoire),
        })
    }

    /// The position of the state that the first goal is in.
    pub fn first_state(&self) -> Option<u16> {
        self.goals.first().map(|goal| goal.frame.state)
    }

    /// Advances every goal as far as it can go now, and returns the tick by which to run again.
    pub fn run(&mut self, repertoire: &Repertoire, host: &mut impl Host, registers: &mut Registers) -> Tick {
        let mut pass = Pass { repertoire, host, registers, wake: NEVER };
        let idle = |goal: &Goal| goal.holds == Channels::NONE;
        self.goals
            .sort_by(|a, b| b.urgency.total_cmp(&a.urgency).then(b.rank.cmp(&a.rank)).then(idle(a).cmp(&idle(b))));
        let (mut index, mut taken, mut topics) = (0, Channels::NONE, 0);
        while index < self.goals.len() {
            let (above, rest) = self.goals.split_at_mut(index);
            let goal = &mut rest[0];
            pass.host.attend_to(goal.frame.machine, goal.serial);
            let is_ahead = |other: &Goal| other.urgency == goal.urgency && other.serial < goal.serial;
            let status = if goal.cancelled {
                goal.frame.end(Outcome::Interrupted, &mut pass)
            } else if pass.host.now() >= goal.expires {
                goal.frame.end(Outcome::Failed(Reason::Fixed("it had gone on too long")), &mut pass)
            } else if goal.topic != Value::Unknown && topics >= MOST_GOALS {
                goal.frame.end(Outcome::Failed(Reason::Fixed("too much else was more urgent")), &mut pass)
            } else if goal.turn == Turn::Last && above.iter().any(is_ahead) {
                Status::Thinking
            } else {
                goal.frame.advance(&mut pass, taken)
            };
            if let Status::Ended(outcome) = status {
                self.goals.remove(index).report_end(outcome, &mut pass);
                continue;
            }
            goal.settle(status, above, &mut pass);
            goal.is_new = false;
            pass.wake_by(goal.expires);
            taken = taken | goal.holds;
            topics += usize::from(goal.topic != Value::Unknown);
            index += 1;
        }
        pass.wake
    }

    /// Ends every goal, as when the person leaves.
    pub fn clear(&mut self, repertoire: &Repertoire, host: &mut impl Host, registers: &mut Registers) {
        let mut pass = Pass { repertoire, host, registers, wake: NEVER };
        for mut goal in std::mem::take(&mut self.goals) {
            pass.host.attend_to(goal.frame.machine, goal.serial);
            goal.frame.end(Outcome::Interrupted, &mut pass);
            goal.report_end(Outcome::Interrupted, &mut pass);
        }
    }

    /// Calls `visit` with the addresses of its blocks at one depth, for a host to prefetch. Only those above are read.
    #[inline]
    pub fn blocks(&self, depth: usize, visit: impl Fn(Range<*const u8>) + Copy) {
        match depth.checked_sub(1) {
            None => visit(addresses(&self.goals)),
            Some(depth) => self.goals.iter().for_each(|goal| goal.frame.blocks(depth, visit)),
        }
    }

    fn active(&self) -> impl DoubleEndedIterator<Item = &Frame> {
        self.goals.iter().filter(|goal| !goal.set_aside).map(|goal| &goal.frame)
    }

    /// Calls `visit` with every running primitive, the most urgent last. What a body does follows from these alone,
    /// so an interruption leaves nothing to clean up.
    pub fn primitives(&self, mut visit: impl FnMut(&PrimitiveRun)) {
        for task in self.active().rev().flat_map(|frame| &frame.tasks) {
            task.visit(&mut |task| task.primitive().into_iter().for_each(&mut visit));
        }
    }

    /// Every recorded action that is under way.
    pub fn actions(&self) -> Vec<Deed> {
        let mut actions = Vec::new();
        for task in self.active().flat_map(|frame| &frame.tasks) {
            task.visit(&mut |task| actions.extend(task.deed()));
        }
        actions
    }

    /// What the most urgent goal that names its activity is doing, and which goal that is.
    pub fn activity(&self, repertoire: &Repertoire) -> Option<(Symbol, MachineId)> {
        self.active().find_map(|frame| Some((frame.activity(repertoire)?, frame.machine)))
    }
}

impl Goal {
    /// One that has been cancelled is as good as gone.
    fn is(&self, machine: MachineId, topic: Value) -> bool {
        self.frame.machine == machine && self.topic == topic && !self.cancelled
    }

    /// Notes which parts of the body it now has, and whether it has just lost or regained them.
    fn settle<H: Host>(&mut self, status: Status, above: &[Goal], pass: &mut Pass<H>) {
        let (goal, needs) = (self.frame.machine, self.frame.state(pass.repertoire).channels);
        match status {
            Status::Blocked => {
                self.holds = Channels::NONE;
                if !std::mem::replace(&mut self.set_aside, true)
                    && let Some(winner) = above.iter().find(|other| other.holds.overlaps(needs))
                {
                    let (urgency, winning_urgency) = (self.urgency, winner.urgency);
                    pass.host.report(Report::SetAside { goal, urgency, winner: winner.frame.machine, winning_urgency });
                }
            }
            Status::Running => {
                self.holds = needs;
                if std::mem::take(&mut self.set_aside) {
                    pass.host.report(Report::Resumed { goal });
                }
            }
            // Someone who stops to think keeps the body, or a lesser goal would twitch it between two actions.
            Status::Thinking | Status::Ended(_) => {}
        }
    }

    fn report_end<H: Host>(&self, outcome: Outcome, pass: &mut Pass<H>) {
        pass.host.report(Report::GoalEnded {
            goal: self.frame.machine,
            serial: self.serial,
            topic: self.topic,
            outcome,
        });
    }
}
