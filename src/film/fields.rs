//! Which of a shot's fields its view has a use for.

use super::{Shot, View, script::Happening};
use crate::base::names::Choice;

impl Shot {
    /// A sentence for each field that is given and has no effect.
    pub(super) fn unused_fields(&self) -> Vec<String> {
        let view = self.view;
        let is_timed = view.has_games() && view != View::Why;
        let has_range = is_timed || matches!(view, View::Tree | View::Chart | View::Sliders);
        // A duel's replay has its own players, rules and pieces.
        let has_cast = view.has_games() && self.duel.is_none();
        let only_replays = self.of.is_empty() && self.players.is_empty() && !self.replays.is_empty();
        let deals = has_cast && !only_replays;
        let fields = [
            ("of", !self.of.is_empty(), view != View::Title && self.duel.is_none()),
            ("players", !self.players.is_empty(), has_cast),
            ("replays", !self.replays.is_empty(), has_cast),
            ("labels", !self.labels.is_empty(), view.has_games() || view == View::Chart),
            ("rules", self.rules.is_some(), deals),
            ("game", self.game.is_some(), deals),
            ("from", self.from.is_some(), has_range || view == View::Why),
            ("to", self.to.is_some(), has_range),
            ("until", self.until.is_some(), is_timed),
            ("slow", self.slow.is_some(), is_timed && view != View::Versus),
            ("speed", self.speed.is_some(), is_timed),
        ];
        let unused = fields.into_iter().filter(|(_, is_given, is_used)| *is_given && !is_used);
        let mut found: Vec<String> =
            unused.map(|(field, ..)| format!("`{field}` has no effect on this `{}` shot", view.name())).collect();

        let subjects = if view == View::Versus { 2 } else { self.subject_count().max(1) };
        if self.labels.len() > subjects && (view.has_games() || view == View::Chart) {
            found.push(format!("there are {} `labels`, and only the first {subjects} can be shown", self.labels.len()));
        }
        if view == View::Sliders && self.of.len() > 1 {
            found.push("a `sliders` shot shows only the first run that it is `of`".into());
        }
        if view == View::Versus && self.until.is_some_and(|event| event != Happening::Death) {
            found.push("a duel has no `until` but `death`, so this shot runs to the duel's end".into());
        }
        found
    }
}
