//! Players that the user keeps at hand.

use std::{fs, path::PathBuf, sync::Arc};

use super::{Action, DiskJobs, Places, Shell, timed, timed_entries, untimed, write_anywhere};
use crate::{
    base::{Error, Result, files::Source},
    behaviour::Identity,
    bot::Outside,
    lab::{Leader, TrainerStatus, find_named_player, lineage::Place},
    player::{Player, SavedPlayer},
};

/// A player, and what the window calls it.
#[derive(Clone)]
pub struct NamedPlayer {
    pub name: String,
    pub saved: SavedPlayer,
}

impl NamedPlayer {
    pub fn of(mut saved: SavedPlayer) -> Self {
        Identity { name: saved.name, family: saved.family } = Identity::of_saved(&saved);
        Self { name: saved.name.clone(), saved }
    }

    pub fn in_run(run: &TrainerStatus, place: Place, shown: &Leader) -> Self {
        let role = if place.rank == 0 { "Leader".into() } else { format!("Rank {}", place.rank + 1) };
        Self::of(run.record.named_player(&run.lineage.tree, place, shown, &role))
    }

    pub fn built_in(name: &str) -> Result<Self> {
        find_named_player(&format!("players/{name}")).map(Self::of)
    }

    /// Another player of its family.
    pub fn relative(&self, name: String, about: String, player: Arc<dyn Player>) -> Self {
        let mut saved = self.saved.clone();
        (saved.name, saved.about, saved.player) = (name, about, player);
        Self::of(saved)
    }

    /// Its child, named for how many weights differ.
    pub fn mutant(&self, child: Arc<dyn Player>) -> Self {
        let changed = child.genes().iter().zip(self.saved.player.genes()).filter(|(new, old)| new != old).count();
        self.relative(format!("Mutant, {changed} changed"), format!("A mutant of {}", self.name), child)
    }

    pub fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.saved.player, &other.saved.player)
    }
}

pub enum ShelfAction {
    /// Keeps it at hand, and in a file for the next start.
    Pin(NamedPlayer),
    /// Keeps at hand one that has a file already: a pin's, or else the user's own.
    Hold(NamedPlayer, Option<PathBuf>),
    Unpin(NamedPlayer),
}

/// Each with the file of its pin.
#[derive(Default)]
pub struct Shelf(Vec<(NamedPlayer, Option<PathBuf>)>);

impl Shelf {
    /// The pins of earlier starts. One that cannot be read costs none of the others.
    pub fn read(places: &Places) -> Vec<Action> {
        let pin = |file: PathBuf| match Source::read(&file).and_then(|source| SavedPlayer::parse(&source)) {
            Ok(saved) => ShelfAction::Hold(NamedPlayer { name: untimed(&file), saved }, Some(file)).into(),
            Err(error) => Action::tell(format!("A pinned player cannot be read: {error}")),
        };
        timed_entries(&places.pins()).into_iter().map(pin).collect()
    }

    pub fn players(&self) -> impl Iterator<Item = &NamedPlayer> + Clone {
        self.0.iter().map(|(player, _)| player)
    }

    /// Adds the player unless it is there, under a name that no other there has. Returns its place.
    fn hold(&mut self, mut player: NamedPlayer, file: Option<PathBuf>) -> &mut (NamedPlayer, Option<PathBuf>) {
        let index = self.players().position(|known| known.is(&player)).unwrap_or(self.0.len());
        if index == self.0.len() {
            player.name = unused_name(&player.name, self.players().map(|known| &known.name));
            self.0.push((player, file));
        }
        &mut self.0[index]
    }

    /// Takes a player off the shelf. Returns whether it had a pin's file, which goes too.
    pub fn remove(&mut self, player: &NamedPlayer, disk: &mut DiskJobs) -> bool {
        let Some((_, Some(file))) = self.0.extract_if(.., |(known, _)| known.is(player)).next() else { return false };
        disk.add(move |_| fs::remove_file(&file).map(|()| Vec::new()).map_err(|cause| Error::unwritable(&file, cause)));
        true
    }
}

impl Shell {
    pub fn shelve(&mut self, action: ShelfAction) {
        match action {
            ShelfAction::Pin(player) => {
                let (NamedPlayer { name, saved }, file) = self.shelf.hold(player, None);
                // No file may start a program, so an outside bot is at hand only until the window closes.
                if file.is_none() && saved.player.downcast::<Outside>().is_none() {
                    // File systems limit a name's bytes.
                    let name = format!("{}.ron", &name[..name.floor_char_boundary(120)]);
                    let (file, saved) =
                        (file.insert(self.disk.places.pins().join(timed(&name))).clone(), saved.clone());
                    self.disk.add(move |_| write_anywhere(&file, &saved).map(|()| Vec::new()));
                }
            }
            ShelfAction::Hold(player, file) => _ = self.shelf.hold(player, file),
            ShelfAction::Unpin(player) => {
                if self.shelf.remove(&player, &mut self.disk) {
                    let text = format!("{} is no longer kept.", player.name);
                    self.messages.offer(text, "Undo", move || ShelfAction::Pin(player.clone()).into());
                }
            }
        }
    }
}

/// `name`, or the first of "name (2)", "name (3)"… that is not taken.
pub fn unused_name<'a>(name: &str, taken: impl Iterator<Item = &'a String> + Clone) -> String {
    let mut names = std::iter::once(name.into()).chain((2..).map(|number| format!("{name} ({number})")));
    names.find(|name| taken.clone().all(|other| other != name)).expect("there is no last number")
}
