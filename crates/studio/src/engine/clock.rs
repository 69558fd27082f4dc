//! When the next step is due, and how fast steps really come.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use passerby_action::seconds;

/// Steps that are late by more than this are not made up for.
const MOST_LATE: Duration = Duration::from_secs(1);
/// The pace is measured over so many steps.
const MEASURED: usize = 30;

pub struct Clock {
    /// Simulated seconds in each real one.
    pub speed: f64,
    /// `None` while paused.
    due: Option<Instant>,
    stepped: VecDeque<Instant>,
}

impl Clock {
    pub fn paused() -> Self {
        Self { speed: 1.0, due: None, stepped: VecDeque::new() }
    }

    pub fn is_playing(&self) -> bool {
        self.due.is_some()
    }

    pub fn play(&mut self, playing: bool) {
        self.due = playing.then(Instant::now);
        self.stepped.clear();
    }

    pub fn time_to_step(&self) -> Option<Duration> {
        self.due.map(|due| due.saturating_duration_since(Instant::now()))
    }

    pub fn note_step(&mut self) {
        let now = Instant::now();
        let earliest = now.checked_sub(MOST_LATE).unwrap_or(now);
        self.due = self.due.map(|due| due.max(earliest) + Duration::from_secs_f64(seconds(1) / self.speed));
        self.stepped.truncate(MEASURED);
        self.stepped.push_front(now);
    }

    /// The speed that is being reached, once there have been enough steps to tell.
    pub fn pace(&self) -> Option<f64> {
        let elapsed = self.stepped.front()?.duration_since(*self.stepped.get(MEASURED)?);
        Some(seconds(MEASURED as u32) / elapsed.as_secs_f64().max(1e-6))
    }
}
