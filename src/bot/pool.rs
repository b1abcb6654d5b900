//! The running copies of one bot that nobody is talking to just now.

use std::{
    sync::{Arc, Mutex},
    thread::{self, ThreadId},
    time::Duration,
};

use super::frontend::{Frontend, randomizer};
use crate::{
    base::lock,
    game::{Game, Rules},
};

/// A bot that is not asked for its move within this long of having had its time is sent `stop`.
/// Its search tree would otherwise grow for as long as a game stays paused.
const IDLE_LIMIT: Duration = Duration::from_secs(1);
const IDLE_CHECK: Duration = Duration::from_millis(200);

/// Each frontend is kept with the thread that used it last.
#[derive(Debug)]
pub struct Pool(Arc<Mutex<Vec<(ThreadId, Frontend)>>>);

impl Pool {
    pub fn new(time_per_move: Duration) -> Self {
        let pool = Self(Arc::default());
        let watched = Arc::downgrade(&pool.0);
        thread::spawn(move || {
            while let Some(frontends) = watched.upgrade() {
                for (_, frontend) in lock(&frontends).iter_mut() {
                    if frontend.thinking_time() > Some(time_per_move + IDLE_LIMIT) {
                        frontend.rest();
                    }
                }
                drop(frontends);
                thread::sleep(IDLE_CHECK);
            }
        });
        pool
    }

    /// The bot that is thinking about this game, or else one that is free. Another thread's bot is
    /// not free while it thinks: that thread may be back for its search tree.
    pub fn take(&self, rules: &Rules, game: &Game) -> Option<Frontend> {
        let mut frontends = lock(&self.0);
        frontends.retain(|(_, frontend)| frontend.randomizer == randomizer(rules));
        let thinking = frontends.iter().position(|(_, frontend)| frontend.is_thinking_of(game));
        let resting = frontends.iter().position(|(_, frontend)| frontend.thinking_time().is_none());
        let own = frontends.iter().position(|(user, _)| *user == thread::current().id());
        thinking.or(resting).or(own).map(|index| frontends.remove(index).1)
    }

    pub fn put(&self, frontend: Frontend) {
        lock(&self.0).push((thread::current().id(), frontend));
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        // The watching thread may hold the list last, and the program does not wait for that thread.
        lock(&self.0).clear();
    }
}
