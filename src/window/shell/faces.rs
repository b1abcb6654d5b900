//! The faces of the players at hand. Each is measured on another thread when it is first asked for.

use std::{
    cell::RefCell,
    collections::HashMap,
    sync::{Arc, Weak},
};

use super::NamedPlayer;
use crate::{
    behaviour::Looks,
    player::Player,
    window::jobs::{Job, JobQueue},
};

type ByAddress = HashMap<usize, (Weak<dyn Player>, Entry)>;

enum Entry {
    Coming(Job<Option<Looks>>),
    Known(Option<Looks>),
}

#[derive(Default)]
pub struct Faces {
    /// By the player's address, which the weak pointer keeps from being used again.
    entries: RefCell<ByAddress>,
    queue: JobQueue,
}

impl Faces {
    pub fn of(&self, NamedPlayer { saved, .. }: &NamedPlayer) -> Option<Looks> {
        let mut entries = self.entries.borrow_mut();
        entries.retain(|_, (player, _)| player.strong_count() > 0);
        let (_, entry) = entries.entry(Arc::as_ptr(&saved.player).addr()).or_insert_with(|| {
            let own = saved.clone();
            (Arc::downgrade(&saved.player), Entry::Coming(self.queue.run(move |stop| Looks::of(&own, stop))))
        });
        // A player that fails says so in its game.
        if let Entry::Coming(job) = entry
            && let Some(looks) = job.poll()
        {
            *entry = Entry::Known(looks.ok().flatten());
        }
        if let Entry::Known(looks) = entry { *looks } else { None }
    }
}
