use std::sync::{
    Arc, Mutex,
    atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
};

use super::{Error, Result, lock};

/// A flag that asks work on other threads to end, and a count of that work's progress. Clones share both.
#[derive(Clone, Debug, Default)]
pub struct Stop(Arc<Shared>);

#[derive(Debug, Default)]
struct Shared {
    requested: AtomicBool,
    /// What is being worked through, and how many there are.
    task: Mutex<(&'static str, u64)>,
    done: Counter,
}

/// On a cache line of its own, or counting would slow every thread that looks at the flag.
#[derive(Debug, Default)]
#[repr(align(128))]
struct Counter(AtomicU64);

impl Stop {
    pub fn request(&self) {
        self.0.requested.store(true, Relaxed);
    }

    #[inline]
    pub fn requested(&self) -> bool {
        self.0.requested.load(Relaxed)
    }

    pub fn check(&self) -> Result<()> {
        if self.requested() { Err(Error::Stopped) } else { Ok(()) }
    }

    /// Says that `total` of something, such as "games", come next.
    pub fn begin(&self, what: &'static str, total: u64) {
        *lock(&self.0.task) = (what, total);
        self.0.done.0.store(0, Relaxed);
    }

    pub fn advance(&self, by: u64) {
        self.0.done.0.fetch_add(by, Relaxed);
    }

    /// What was begun last, how many are done, and of how many.
    pub fn progress(&self) -> Option<(&'static str, u64, u64)> {
        let (what, total) = *lock(&self.0.task);
        (total > 0).then(|| (what, self.0.done.0.load(Relaxed).min(total), total))
    }
}
