//! The thread that owns the world. It answers between steps, and never waits for a page.

mod account;
mod clock;
mod frame;
mod inspect;
mod recording;
mod rehearsal;
mod session;
mod take;
mod timeline;

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::Duration;

use passerby_sim::Scene;
use passerby_source::Problem;
use serde_json::Value;

pub use self::frame::Lens;
pub use self::recording::Recording;
pub use self::rehearsal::Lesson;
pub use self::session::{Command, Session};

/// The most questions answered between two steps that are both due.
const JOBS_PER_STEP: usize = 4;

type Job = Box<dyn FnOnce(&mut Stage) + Send>;

pub struct Engine(Sender<Job>);

#[derive(Default)]
pub struct Stage {
    /// `None` until there has been a scene that loads.
    session: Option<Session>,
    /// Counts changes to the project, so that the page knows when to ask for it.
    project_edition: u64,
}

impl Engine {
    pub fn start() -> Self {
        let (sender, jobs) = mpsc::channel();
        std::thread::spawn(move || Stage::default().run(&jobs));
        Self(sender)
    }

    pub fn ask<T: Send + 'static>(&self, job: impl FnOnce(&mut Stage) -> T + Send + 'static) -> Result<T, Problem> {
        let (reply, answer) = mpsc::channel();
        let _ = self.0.send(Box::new(move |stage| _ = reply.send(job(stage))));
        answer.recv().map_err(|_| Problem::new("the simulation has stopped"))
    }

    pub fn with_session<T: Send + 'static>(
        &self,
        job: impl FnOnce(&mut Session) -> Result<T, Problem> + Send + 'static,
    ) -> Result<T, Problem> {
        self.ask(|stage| job(stage.session.as_mut().ok_or_else(|| Problem::new("no scene is running"))?))?
    }
}

impl Stage {
    fn run(mut self, jobs: &Receiver<Job>) {
        loop {
            let wait = self.session.as_ref().and_then(Session::time_to_step).unwrap_or(Duration::from_secs(3600));
            match jobs.recv_timeout(wait) {
                Ok(job) => [job].into_iter().chain(jobs.try_iter()).take(JOBS_PER_STEP).for_each(|job| job(&mut self)),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return,
            }
            self.session.iter_mut().for_each(Session::step_if_due);
        }
    }

    /// After any change to the project. With no scene, the one that is running goes on.
    pub fn follow(&mut self, scene: Option<Arc<Scene>>) -> Result<(), Problem> {
        self.project_edition += 1;
        match (&mut self.session, scene) {
            (Some(session), Some(scene)) => session.follow(scene)?,
            (None, Some(scene)) => self.session = Some(Session::new(take::Take::first(scene))?),
            (_, None) => {}
        }
        Ok(())
    }

    pub fn replay(&mut self, recording: Recording) -> Result<(), Problem> {
        self.session = Some(Session::new(recording.into_take())?);
        Ok(())
    }

    pub fn account(&self) -> Option<Value> {
        self.session.as_ref().map(Session::account)
    }
}
