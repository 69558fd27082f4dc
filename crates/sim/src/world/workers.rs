//! Sharing a slice among threads.

use std::sync::{Mutex, PoisonError};

use passerby_source::Problem;
use rayon::{ThreadPool, ThreadPoolBuilder};

const MOST_THREADS: usize = 1024;
/// More parts than threads, so that one slow part does not hold up the rest.
const PARTS_PER_THREAD: usize = 8;

/// The threads that help the caller's, if any do.
pub(super) struct Workers(Option<ThreadPool>);

impl Workers {
    pub fn new(threads: usize) -> Result<Self, Problem> {
        match if threads == 0 { std::thread::available_parallelism().map_or(1, usize::from) } else { threads } {
            1 => Ok(Self(None)),
            threads if threads > MOST_THREADS => {
                Err(Problem::new(format!("at most {MOST_THREADS} threads can be used")))
            }
            threads => match ThreadPoolBuilder::new().num_threads(threads - 1).build() {
                Ok(pool) => Ok(Self(Some(pool))),
                Err(error) => Err(Problem::new(format!("cannot start {threads} threads: {error}"))),
            },
        }
    }

    pub fn threads(&self) -> usize {
        self.0.as_ref().map_or(1, |pool| pool.current_num_threads() + 1)
    }

    /// How many buffers [`share`](Self::share) can use.
    pub fn parts(&self) -> usize {
        self.0.as_ref().map_or(1, |pool| (pool.current_num_threads() + 1) * PARTS_PER_THREAD)
    }

    /// Cuts `items` at multiples of `grain` and calls `work` with each part's offset, the part and the next buffer.
    /// Reading the buffers in order therefore gives results in the order of the items.
    pub fn share<T: Send, B: Send>(
        &self,
        items: &mut [T],
        grain: usize,
        buffers: &mut [B],
        work: impl Fn(usize, &mut [T], &mut B) + Sync,
    ) {
        let size = self.part_size(items.len(), grain);
        self.each(items.chunks_mut(size).zip(buffers), |part, (items, buffer)| work(part * size, items, buffer));
    }

    /// The multiple of `grain` that cuts `count` items into at most [`parts`](Self::parts).
    pub fn part_size(&self, count: usize, grain: usize) -> usize {
        count.div_ceil(self.parts()).next_multiple_of(grain).max(grain)
    }

    /// Calls `work` with the number of each part, and the part.
    pub fn each<P: Send>(&self, parts: impl Iterator<Item = P> + Send, work: impl Fn(usize, P) + Sync) {
        let (is_one, parts) = (parts.size_hint().1.is_some_and(|most| most <= 1), parts.enumerate());
        let Some(pool) = self.0.as_ref().filter(|_| !is_one) else {
            return parts.for_each(|(number, part)| work(number, part));
        };
        let parts = Mutex::new(parts);
        let next = || parts.lock().unwrap_or_else(PoisonError::into_inner).next();
        let take_turns = || std::iter::from_fn(next).for_each(|(number, part)| work(number, part));
        // The caller works too, so the first part need not wait for a thread to wake.
        pool.in_place_scope(|scope| {
            (0..pool.current_num_threads()).for_each(|_| scope.spawn(|_| take_turns()));
            take_turns();
        });
    }
}
