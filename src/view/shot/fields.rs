//! Which of a shot's fields its view has a use for.

use super::Shot;
use crate::{base::names::Choice, view::ViewKind};

#[derive(Clone, Copy, PartialEq)]
pub enum Field {
    Of,
    /// `players`, `replays`, `rules` and `game`.
    Games,
    Labels,
    From,
    To,
    /// `until` and `speed`.
    Pace,
    Slow,
    Duel,
}

impl Field {
    /// Those of a view of solo games in motion.
    pub const SOLO_GAMES: &[Self] =
        &[Self::Of, Self::Games, Self::Labels, Self::From, Self::To, Self::Pace, Self::Slow];
}

impl ViewKind {
    pub fn uses(self, field: Field) -> bool {
        self.about().fields.contains(&field)
    }

    pub fn has_games(self) -> bool {
        self.uses(Field::Games)
    }
}

impl Shot {
    /// A sentence for each field that is given and has no effect.
    pub fn unused_fields(&self) -> Vec<String> {
        let uses = |field| self.view.uses(field);
        // A replay has its own rules and pieces, and a duel's has its own players too.
        let has_cast = uses(Field::Games) && self.duel.is_none();
        let only_replays = self.of.is_empty() && self.players.is_empty() && !self.replays.is_empty();
        let deals = has_cast && !only_replays;
        let fields = [
            ("of", !self.of.is_empty(), uses(Field::Of) && self.duel.is_none()),
            ("players", !self.players.is_empty(), has_cast),
            ("replays", !self.replays.is_empty(), has_cast),
            ("labels", !self.labels.is_empty(), uses(Field::Labels)),
            ("rules", self.rules.is_some(), deals),
            ("game", self.game.is_some(), deals),
            ("from", self.from.is_some(), uses(Field::From)),
            ("to", self.to.is_some(), uses(Field::To)),
            ("until", self.until.is_some(), uses(Field::Pace)),
            ("slow", self.slow.is_some(), uses(Field::Slow)),
            ("speed", self.speed.is_some(), uses(Field::Pace)),
        ];
        let unused = fields.into_iter().filter(|(_, is_given, is_used)| *is_given && !is_used);
        let mut found: Vec<String> =
            unused.map(|(field, ..)| format!("`{field}` has no effect on this `{}` shot", self.view.name())).collect();
        let subjects = self.shown_subjects();
        if self.labels.len() > subjects && uses(Field::Labels) {
            found.push(format!("there are {} `labels`, and only the first {subjects} can be shown", self.labels.len()));
        }
        found
    }

    /// A shot that names nothing is of the champion, and a duel has two sides even if it is one replay.
    pub fn shown_subjects(&self) -> usize {
        if self.view.uses(Field::Duel) { 2 } else { self.subject_count().max(1) }
    }
}
