//! Playing, seeking and branching.

use std::sync::Arc;
use std::time::Duration;

use passerby_action::{Tick, ticks};
use passerby_sim::{Input, MAX_SECONDS, Scene, World};
use passerby_source::Problem;
use serde::Deserialize;

use super::clock::Clock;
use super::rehearsal::Offer;
use super::take::{Act, Origin, Take};
use super::timeline::Timeline;

const SPEEDS: std::ops::RangeInclusive<f64> = 0.05..=1000.0;

#[derive(Deserialize)]
#[serde(tag = "do", rename_all = "snake_case", deny_unknown_fields)]
pub enum Command {
    Play {
        playing: bool,
    },
    Speed {
        speed: f64,
    },
    Seek {
        time: f64,
    },
    Give {
        input: Input,
    },
    /// A new take from this time, with the later changes to minds brought forward to it.
    Branch {
        time: f64,
    },
    /// A new take without these of the present one's cues.
    Omit {
        cues: Vec<usize>,
    },
    Switch {
        take: usize,
    },
    /// A new take from this time, in which one model decides for someone, or with none their whole ensemble.
    Rehearse {
        person: String,
        model: Option<String>,
        time: f64,
    },
    /// The take of one of the alternatives on offer.
    Watch {
        alternative: usize,
    },
}

pub struct Session {
    pub(super) takes: Vec<Take>,
    pub(super) current: usize,
    pub(super) timeline: Timeline,
    pub(super) clock: Clock,
    /// The tick that is being stepped to at full speed.
    pub(super) sought: Option<Tick>,
    /// These count changes: to the scene, to the takes and their cues, and to anything that a frame shows.
    pub(super) scene_edition: u64,
    pub(super) edition: u64,
    pub(super) serial: u64,
    pub(super) notice: Option<String>,
    /// The project's scene, which an earlier take or moment need not have.
    pub(super) followed: Arc<Scene>,
    pub(super) offer: Option<Offer>,
}

fn tick_of(time: f64) -> Result<Tick, Problem> {
    let is_time = (0.0..=MAX_SECONDS).contains(&time);
    is_time.then(|| ticks(time)).ok_or_else(|| Problem::new(format!("{time} is not a time in a run")))
}

fn has_same_networks(scene: &Scene, other: &Scene) -> bool {
    scene.networks_revised_since(other).next().is_none() && scene.can_follow(other)
}

/// Whether both would run alike.
pub(super) fn is_like(scene: &Scene, other: &Scene) -> bool {
    !scene.is_rated_otherwise(other) && has_same_networks(scene, other)
}

impl Session {
    pub(super) fn new(take: Take) -> Result<Self, Problem> {
        let (timeline, warm_up) = (Timeline::new(&take)?, ticks(take.scene.warm_up));
        let (followed, takes, clock) = (Arc::clone(take.latest_scene()), vec![take], Clock::paused());
        let mut session = Self {
            takes,
            current: 0,
            timeline,
            clock,
            sought: None,
            scene_edition: 1,
            edition: 0,
            serial: 0,
            notice: None,
            followed,
            offer: None,
        };
        session.seek(warm_up)?;
        Ok(session)
    }

    pub(super) fn take(&self) -> &Take {
        &self.takes[self.current]
    }

    pub(super) fn world(&self) -> &World {
        &self.timeline.world
    }

    /// The tick that the user is at, although the world may still be on its way there.
    fn playhead(&self) -> Tick {
        self.sought.unwrap_or(self.world().tick())
    }

    /// Seconds. A run that was given a longer `--duration` than its scene's keeps it.
    pub(super) fn duration(&self) -> f64 {
        let reached =
            self.takes.iter().filter(|take| matches!(take.origin, Origin::Run { .. })).map(|take| take.reached);
        reached.map(passerby_action::seconds).fold(self.take().scene.duration, f64::max)
    }

    pub(super) fn is_over(&self) -> bool {
        self.world().is_over(self.duration())
    }

    /// `None` if no step is wanted.
    pub(super) fn time_to_step(&self) -> Option<Duration> {
        self.sought.map(|_| Duration::ZERO).or_else(|| self.clock.time_to_step())
    }

    pub(super) fn step_if_due(&mut self) {
        if self.time_to_step() != Some(Duration::ZERO) {
            return;
        }
        self.serial += 1;
        if !self.is_over() {
            self.step();
        }
        if self.is_over() {
            self.sought = None;
            self.clock.play(false);
        } else if self.sought.take_if(|tick| *tick <= self.timeline.world.tick()).is_some() {
            self.clock.play(self.clock.is_playing());
        } else if self.sought.is_none() {
            self.clock.note_step();
        }
    }

    fn step(&mut self) {
        let (take, happenings) = (&mut self.takes[self.current], self.timeline.logbook.scene().happenings.len());
        let mut notice = self.timeline.step(take).err().map(|problem| problem.to_string());
        let world = &self.timeline.world;
        take.reached = take.reached.max(world.tick());
        if let Origin::Run { ended, digest } = take.origin
            && (world.tick() == ended || world.is_empty())
            && world.digest() != digest
        {
            let cause = "another release made it, it is a retake, or an event was started by `--instruct`";
            notice = Some(format!("This is not how the run went when it was recorded: {cause}."));
        }
        self.edition += u64::from(notice.is_some() || happenings != self.timeline.logbook.scene().happenings.len());
        self.notice = notice.or(self.notice.take());
    }

    pub fn obey(&mut self, command: Command) -> Result<(), Problem> {
        self.serial += 1;
        match command {
            Command::Play { playing } => {
                if playing && self.is_over() {
                    self.seek(0)?;
                }
                self.clock.play(playing);
            }
            Command::Speed { speed } if SPEEDS.contains(&speed) => {
                self.clock.speed = speed;
                self.clock.play(self.clock.is_playing());
            }
            Command::Speed { speed } => return Err(Problem::new(format!("{speed} is no speed to play at"))),
            Command::Seek { time } => self.seek(tick_of(time)?)?,
            Command::Give { input } => self.give(Act::Input(input))?,
            Command::Branch { time } => {
                let tick = tick_of(time)?.min(self.take().reached);
                let mut take = self.branch_at(tick);
                take.bring_forward(tick);
                self.start(take, tick)?;
            }
            Command::Omit { cues } => {
                let first = cues.iter().min().and_then(|&first| self.take().cues.get(first));
                let mut take = self.branch_at(first.ok_or_else(|| Problem::new("there is no such input"))?.tick);
                let mut numbers = 0..;
                take.cues.retain(|_| numbers.next().is_some_and(|number| !cues.contains(&number)));
                self.start(take, self.playhead())?;
            }
            Command::Switch { take } if take < self.takes.len() => self.switch(take, self.playhead())?,
            Command::Switch { .. } => return Err(Problem::new("there is no such take")),
            Command::Rehearse { person, model, time } => self.rehearse(&person, model.as_deref(), tick_of(time)?)?,
            Command::Watch { alternative } => self.watch_alternative(alternative)?,
        }
        Ok(())
    }

    fn seek(&mut self, tick: Tick) -> Result<(), Problem> {
        self.timeline.approach(&self.takes[self.current], tick)?;
        self.sought = (tick > self.world().tick()).then_some(tick);
        Ok(())
    }

    pub(super) fn branch_at(&self, tick: Tick) -> Take {
        Take { reached: tick, origin: Origin::Branch { take: self.current, tick }, ..self.take().clone() }
    }

    /// What has been played is never lost: to act in the past is to branch.
    fn give(&mut self, act: Act) -> Result<(), Problem> {
        while self.sought.is_some() {
            self.step_if_due();
        }
        self.timeline.apply(&act)?;
        let now = self.world().tick();
        if now < self.take().reached {
            self.takes.push(self.branch_at(now));
            self.current = self.takes.len() - 1;
        }
        self.timeline.forget_from(now);
        self.takes[self.current].add(now, act);
        self.edition += 1;
        Ok(())
    }

    pub(super) fn start(&mut self, take: Take, tick: Tick) -> Result<(), Problem> {
        self.takes.push(take);
        self.switch(self.takes.len() - 1, tick).inspect_err(|_| _ = self.takes.pop())
    }

    pub(super) fn switch(&mut self, number: usize, tick: Tick) -> Result<(), Problem> {
        let take = &self.takes[number];
        match take.fork_from(&self.takes[self.current]) {
            Some(fork) if matches!(take.origin, Origin::Branch { .. }) => {
                self.timeline.diverge(take, fork.min(take.reached))?
            }
            Some(fork) => self.timeline.diverge(take, fork)?,
            None => (self.timeline, self.scene_edition) = (Timeline::new(take)?, self.scene_edition + 1),
        }
        (self.current, self.edition, self.notice) = (number, self.edition + 1, None);
        self.seek(tick)
    }

    /// Other networks hold from now on. Other ratings hold from the end of what has been played, so that more of that can
    /// be rated. After any other change the scene runs again up to now, with the same inputs.
    pub(super) fn follow(&mut self, scene: Arc<Scene>) -> Result<(), Problem> {
        self.serial += 1;
        let before = std::mem::replace(&mut self.followed, Arc::clone(&scene));
        let (reached, latest) = (self.take().reached, self.take().latest_scene());
        if is_like(&scene, &before) {
            return Ok(());
        } else if self.world().tick() < reached && scene.is_rated_otherwise(latest) && has_same_networks(&scene, latest)
        {
            self.takes[self.current].add(reached, Act::Revise(scene));
            self.edition += 1;
            return Ok(());
        } else if is_like(&scene, self.world().scene()) {
            return Ok(());
        } else if scene.can_follow(self.world().scene()) {
            return self.give(Act::Revise(scene));
        }
        self.offer = None;
        let (old, before) = (self.take(), self.current);
        let inputs = old.cues.iter().filter(|cue| matches!(cue.act, Act::Input(_))).cloned().collect();
        let is_spent = before + 1 == self.takes.len()
            && (old.origin == Origin::Reload { directed: false } || old.origin == Origin::Start && old.cues.is_empty());
        let seed = if scene.seed == old.scene.seed { old.seed } else { scene.seed };
        let take = Take { scene, seed, cues: inputs, reached: 0, origin: Origin::Reload { directed: false } };
        self.start(take, self.playhead())?;
        if is_spent {
            self.takes.remove(before);
            self.current = before;
        }
        Ok(())
    }
}
