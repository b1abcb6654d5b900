//! A shot as a script writes it, and what views use to make one ready and to lay it out.

mod as_of;
mod cast;
mod cues;
mod fields;
mod lanes;
mod moment;

use std::path::PathBuf;

use serde::{Deserialize, Deserializer, Serialize};

use super::ViewKind;
use crate::{
    base::{Result, Seed, is_default, numbers::count},
    choices,
    game::{DuelReplay, Replay, Rules, name_or_rules},
    player::SavedPlayer,
    require,
};

pub use as_of::AsOf;
pub use cast::{CHAMPION, Cast, champion, name_of, of_run};
pub use cues::{CameraMove, Flow, Mark, Pointer, TimedCaption};
pub use fields::Field;
pub use lanes::{Lanes, Tempo, USUAL_SECONDS, too_fast};
pub use moment::{CAPTION, Moment, Words, dashboard, growth, is_wide, steps_passed};

pub const LONGEST_SECONDS: f64 = 86_400.0;
pub const LONGEST_TEXT: usize = 240;
/// In pieces a second. A shot's `speed` multiplies it.
pub const NORMAL_PACE: f64 = 3.0;
const USUAL_SPEED: f64 = 2.0;
const MOST_SUBJECTS: usize = 64;
/// A game has to be played up to the piece that a shot shows.
const FURTHEST_PIECE: u64 = 10_000_000;

choices! {
    /// Something that happens in a game.
    pub enum Happening as "event" {
        Line = "line",
        Four = "four",
        Death = "death",
    }
}

choices! {
    #[derive(Default)]
    pub enum Entrance as "transition" {
        #[default]
        Cut = "cut",
        Fade = "fade",
        Zoom = "zoom",
    }
}

/// What a view finds out about its shot while it prepares it.
#[derive(Default)]
pub struct Notes {
    /// For a shot that has no words.
    pub heading: String,
    /// Whose rules the games have. It follows the caption.
    pub rules: Option<String>,
    /// The subtitle of a shot that has no words, even with `heading`. By default it is the view's own line.
    pub summary: Option<String>,
    /// The length that its games need.
    pub seconds: Option<f64>,
    /// Mistakes in the shot that do not keep it from being filmed.
    pub warnings: Vec<String>,
}

pub fn some_rules<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Rules>, D::Error> {
    name_or_rules(from).map(Some)
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Shot {
    pub view: ViewKind,
    /// Names as on the command line, or `@STEP` and `@STEP:RANK` of the script's run, or `@champion`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub of: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub labels: Vec<String>,
    /// In place of each player's own, unless the script has rules.
    #[serde(default, deserialize_with = "some_rules", skip_serializing_if = "Option::is_none")]
    pub rules: Option<Rules>,
    /// The seed of one game, in place of the script's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub game: Option<Seed>,
    /// Pieces, or in a view of a run, steps.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub from: Option<u64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub to: Option<u64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub until: Option<Happening>,
    /// The piece that falls in slow motion, counted from 0.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub slow: Option<u64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub seconds: Option<f64>,
    /// Times the normal speed of play.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub speed: Option<f64>,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub heading: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub caption: String,
    /// Later words, each in place of those before it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub captions: Vec<TimedCaption>,
    /// The line that is spoken over it, which is also its subtitle.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub say: String,
    /// A sound file of that line.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub voice: Option<PathBuf>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub camera: Vec<CameraMove>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub pointers: Vec<Pointer>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub transition: Entrance,
    /// In place of a transition.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub flow: Option<Flow>,
    /// Whether it opens with the sound of a milestone.
    #[serde(default, skip_serializing_if = "is_default")]
    pub chime: bool,
    /// Written out, for those that have no name. They follow those of `of`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub players: Vec<SavedPlayer>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub replays: Vec<Replay>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub duel: Option<DuelReplay>,
}

impl Shot {
    pub fn of(view: ViewKind, names: impl IntoIterator<Item = String>) -> Self {
        Self { view, of: names.into_iter().collect(), ..Self::default() }
    }

    pub fn saying(self, heading: impl Into<String>, caption: impl Into<String>) -> Self {
        Self { heading: heading.into(), caption: caption.into(), ..self }
    }

    /// An end or a slow moment that would lie before `piece` is dropped.
    pub fn starting_at(self, piece: u64) -> Self {
        Self {
            from: Some(piece),
            to: self.to.filter(|to| *to > piece),
            slow: self.slow.filter(|slow| *slow >= piece),
            ..self
        }
    }

    pub fn pieces_a_second(&self) -> f64 {
        NORMAL_PACE * self.speed.unwrap_or(USUAL_SPEED)
    }

    pub fn subject_count(&self) -> usize {
        self.of.len() + self.players.len() + self.replays.len()
    }

    /// All that it writes on the screen.
    pub fn texts(&self) -> impl Iterator<Item = &String> {
        let later = self.captions.iter().flat_map(|timed| [&timed.heading, &timed.caption]);
        self.labels.iter().chain([&self.heading, &self.caption]).chain(later)
    }

    /// The last piece that it needs, as far as that is known before any play.
    fn furthest_piece(&self) -> u64 {
        let from = self.from.unwrap_or(0);
        // Only solo games in motion go on for as long as the shot does.
        let passes = self.view.uses(Field::Slow) && (self.to, self.until) == (None, None);
        let passing = if passes { self.pieces_a_second() * self.seconds.unwrap_or(0.0) } else { 0.0 };
        from.saturating_add(passing as u64).max(self.to.or(self.slow).unwrap_or(0))
    }

    pub fn check(&self) -> Result<()> {
        let Self { seconds, speed, from, to, until, slow, .. } = *self;
        require!(
            seconds.is_none_or(|it| it > 0.0 && it <= LONGEST_SECONDS),
            "seconds must be above 0 and at most 86,400"
        );
        require!(
            speed.is_none_or(|it| (0.01..=1_000.0).contains(&it)),
            "speed must be from 0.01 to 1,000, not {}",
            speed.unwrap_or(0.0)
        );
        require!(self.subject_count() <= MOST_SUBJECTS, "a shot is of at most {MOST_SUBJECTS} things");
        require!(to.is_none_or(|to| to >= from.unwrap_or(0)), "`to` must not be before `from`");
        require!(slow.is_none_or(|slow| slow >= from.unwrap_or(0)), "`slow` must not be before `from`");
        let ends = usize::from(to.is_some()) + usize::from(until.is_some()) + usize::from(slow.is_some());
        require!(ends <= 1, "a shot takes only one of `to`, `until` and `slow`");
        require!(
            !self.view.has_games() || self.furthest_piece() <= FURTHEST_PIECE,
            "a shot can reach at most piece {} of a game, and this one would reach piece {}",
            count(FURTHEST_PIECE),
            count(self.furthest_piece())
        );
        require!(self.duel.is_none() || self.view.uses(Field::Duel), "only the view `versus` takes a `duel`");
        require!(
            self.view.has_games() || (until, slow, speed, self.game) == (None, None, None, None),
            "this view shows no game of its own, so it takes no `until`, `slow`, `speed` or `game`"
        );
        self.check_cues(seconds.unwrap_or(LONGEST_SECONDS))?;
        require!(
            self.texts().all(|text| text.chars().count() <= LONGEST_TEXT),
            "a text may have at most {LONGEST_TEXT} characters"
        );
        Ok(())
    }
}
