//! Players that the user keeps at hand.

use std::sync::Arc;

use crate::{
    base::Result,
    lab::find_player,
    player::{Player, SavedPlayer},
};

/// A player, and what the window calls it.
#[derive(Clone)]
pub struct NamedPlayer {
    pub name: String,
    pub saved: SavedPlayer,
}

impl NamedPlayer {
    pub fn built_in(name: &str) -> Result<Self> {
        Ok(Self { name: name.into(), saved: find_player(&format!("players/{name}"))? })
    }

    /// Its child, named for how many weights differ.
    pub fn mutant(&self, child: Arc<dyn Player>) -> Self {
        let changed = child.genes().iter().zip(self.saved.player.genes()).filter(|(new, old)| new != old).count();
        let saved = SavedPlayer::new(format!("A mutant of {}", self.name), self.saved.rules.clone(), child);
        Self { name: format!("Mutant, {changed} changed"), saved }
    }

    pub fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.saved.player, &other.saved.player)
    }
}

#[derive(Clone, Copy)]
pub enum ShelfKind {
    Pinned,
    Parents,
}

#[derive(Default)]
pub struct Shelves {
    /// Pinned or opened.
    pub pinned: Vec<NamedPlayer>,
    /// Marked to be the parents of the next generation.
    pub parents: Vec<NamedPlayer>,
}

impl Shelves {
    /// Adds the player unless it is there, under a name that no other there has.
    pub fn add(&mut self, kind: ShelfKind, mut player: NamedPlayer) {
        let shelf = self.shelf(kind);
        if !shelf.iter().any(|known| known.is(&player)) {
            player.name = unused_name(&player.name, shelf.iter().map(|known| &known.name));
            shelf.push(player);
        }
    }

    pub fn remove(&mut self, kind: ShelfKind, index: usize) {
        self.shelf(kind).remove(index);
    }

    fn shelf(&mut self, kind: ShelfKind) -> &mut Vec<NamedPlayer> {
        match kind {
            ShelfKind::Pinned => &mut self.pinned,
            ShelfKind::Parents => &mut self.parents,
        }
    }
}

/// `name`, or the first of "name (2)", "name (3)"… that is not taken.
pub fn unused_name<'a>(name: &str, taken: impl Iterator<Item = &'a String> + Clone) -> String {
    let mut names = std::iter::once(name.into()).chain((2..).map(|number| format!("{name} ({number})")));
    names.find(|name| taken.clone().all(|other| other != name)).expect("there is no last number")
}
