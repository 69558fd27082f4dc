//! Running a sweep on this machine's cores.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use passerby_source::{Problem, Problems};

use crate::Sweep;

const MOST_THREADS: usize = 1024;
const BETWEEN_CALLS: Duration = Duration::from_millis(100);

impl Sweep {
    /// Does the pending runs, on every core if `threads` is 0. A run that fails does not stop the others.
    ///
    /// `watcher` is called on this thread, at least ten times a second, with the number of runs that are done or have
    /// failed. Breaking drops the runs that are under way, and keeps the rest.
    pub fn run_here(&self, threads: usize, watcher: &mut dyn FnMut(usize) -> ControlFlow<()>) -> Result<(), Problem> {
        if threads > MOST_THREADS {
            return Err(Problem::new(format!("at most {MOST_THREADS} threads can be used")));
        }
        let threads = if threads == 0 { std::thread::available_parallelism().map_or(1, usize::from) } else { threads };
        let (pending, next, stop) = (self.pending(), AtomicUsize::new(0), AtomicBool::new(false));
        // Whole runs share the cores best. A run gets more than one only where there are too few runs.
        let workers = threads.min(pending.len());
        let work = |ended: mpsc::Sender<()>| {
            while let Some(&run) = pending.get(next.fetch_add(1, Relaxed)).filter(|_| !stop.load(Relaxed)) {
                match self.run_one(run, threads / workers, &stop) {
                    Ok(false) => return,
                    Ok(true) => {}
                    Err(problems) => self.fail(run, problems.to_string()),
                }
                let _ = ended.send(());
            }
        };
        std::thread::scope(|scope| {
            let (sender, ended) = mpsc::channel();
            for sender in vec![sender; workers] {
                std::thread::Builder::new().spawn_scoped(scope, || work(sender)).map_err(|error| {
                    stop.store(true, Relaxed);
                    Problem::new(format!("cannot start {workers} threads: {error}"))
                })?;
            }
            let mut done = self.runs() - pending.len();
            while watcher(done).is_continue() {
                match ended.recv_timeout(BETWEEN_CALLS) {
                    Ok(()) => done += 1,
                    Err(RecvTimeoutError::Timeout) => {}
                    Err(RecvTimeoutError::Disconnected) => break,
                }
            }
            stop.store(true, Relaxed);
            Ok(())
        })
    }

    /// Returns false if it was stopped.
    fn run_one(&self, run: usize, threads: usize, stop: &AtomicBool) -> Result<bool, Problems> {
        let mut watcher = |_: &_| if stop.load(Relaxed) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
        let is_whole = self.job_of(run).run(&self.working_folder(run), threads, &mut watcher)?;
        if is_whole {
            self.put_in_place(run)?;
        }
        Ok(is_whole)
    }
}
