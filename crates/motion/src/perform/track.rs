//! A sequence of values, each fading in over those before it, so that no change and no interruption can jump.

use crate::math::ease;

#[derive(Clone, Debug)]
pub(super) struct Entry<T> {
    pub start: f64,
    /// Seconds.
    pub fade: f32,
    /// When the next one starts.
    pub until: f64,
    pub value: T,
}

/// It always has an entry, and the first has no beginning.
#[derive(Clone, Debug)]
pub(super) struct Track<T>(Vec<Entry<T>>);

impl<T> Entry<T> {
    #[inline]
    fn progress(&self, time: f64) -> f32 {
        (time - self.start) as f32 / self.fade
    }
}

impl<T: Default> Default for Track<T> {
    fn default() -> Self {
        Self::new(T::default())
    }
}

impl<T> Track<T> {
    pub fn new(value: T) -> Self {
        Self(vec![Entry { start: f64::NEG_INFINITY, fade: 1.0, until: f64::INFINITY, value }])
    }

    pub fn last(&self) -> &Entry<T> {
        &self.0[self.0.len() - 1]
    }

    /// It starts no sooner than the one before it.
    pub fn set(&mut self, start: f64, fade: f32, value: T) {
        let last = self.0.len() - 1;
        let start = start.max(self.0[last].start);
        self.0[last].until = start;
        self.0.push(Entry { start, fade, until: f64::INFINITY, value });
    }

    #[inline]
    fn position(&self, time: f64) -> usize {
        self.0.partition_point(|entry| entry.start <= time).max(1) - 1
    }

    /// The latest to have started.
    pub fn at(&self, time: f64) -> &T {
        &self.0[self.position(time)].value
    }

    /// Those that show at `time`, the first of them in full.
    #[inline]
    fn showing(&self, time: f64) -> &[Entry<T>] {
        let begun = &self.0[..=self.position(time)];
        &begun[begun.iter().rposition(|entry| entry.progress(time) >= 1.0).unwrap_or(0)..]
    }

    #[inline]
    pub fn blend<V>(&self, time: f64, value: impl Fn(&Entry<T>) -> V, mix: impl Fn(V, V, f32) -> V) -> V {
        let showing = self.showing(time);
        showing[1..]
            .iter()
            .fold(value(&showing[0]), |under, entry| mix(under, value(entry), ease(entry.progress(time))))
    }

    pub fn forget_before(&mut self, time: f64) {
        self.0.drain(..self.position(time) + 1 - self.showing(time).len());
        self.0[0].start = f64::NEG_INFINITY;
    }
}

impl<T> Track<Option<T>> {
    #[inline]
    pub fn is_idle(&self, time: f64) -> bool {
        self.showing(time).iter().all(|entry| entry.value.is_none())
    }

    /// Takes back a rest that began after `time`, so that one thing leads straight into the next.
    pub fn skip_rest_since(&mut self, time: f64) {
        if self.0.pop_if(|last| last.value.is_none() && last.start > time).is_some() {
            let last = self.0.len() - 1;
            self.0[last].until = f64::INFINITY;
        }
    }

    pub fn rest(&mut self, start: f64, fade: f32) {
        if self.last().value.is_some() {
            self.set(start, fade, None);
        }
    }
}
