//! A film as a file: a list of shots.

use std::path::Path;

use serde::{Deserialize, Deserializer, Serialize};

use super::as_of::AsOf;
use crate::{
    base::{
        Error, Result, Seed,
        files::{Format, Source},
        numbers::count,
    },
    choices,
    game::{DuelReplay, Replay, Rules, name_or_rules},
    lab::{RunAddress, holds_run},
    player::SavedPlayer,
    require,
};

pub const LONGEST_SECONDS: f64 = 86_400.0;
const MOST_SHOTS: usize = 1_000;
const MOST_SUBJECTS: usize = 64;
/// A game has to be played up to the piece that a shot shows.
const FURTHEST_PIECE: u64 = 10_000_000;
pub const LONGEST_TEXT: usize = 240;

choices! {
    #[derive(Default)]
    pub enum ScriptKind as "kind" {
        #[default]
        Film = "film",
    }
}

choices! {
    #[derive(Default)]
    pub enum View as "view" {
        #[default]
        Well = "well",
        Network = "network",
        Race = "race",
        /// A parent beside its child.
        Mutation = "mutation",
        Wall = "wall",
        Generation = "generation",
        Tree = "tree",
        Landscape = "landscape",
        Chart = "chart",
        /// The settings that were changed by hand.
        Sliders = "sliders",
        /// A study's cases.
        Comparison = "comparison",
        Title = "title",
        /// The Watch tab's dashboard.
        Lab = "lab",
        /// The same, with the learner's own view in place of the player's.
        Learner = "learner",
        Why = "why",
        Versus = "versus",
    }
}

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

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Script {
    pub kind: ScriptKind,
    #[serde(default)]
    pub format: Format,
    /// The run of the shots that name nothing, or only a step.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub run: String,
    /// Of the pieces. With none, a run's wall shows its own games.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub seed: Option<Seed>,
    /// Across the top of every shot.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub title: String,
    /// In place of each player's own.
    #[serde(default, deserialize_with = "some_rules", skip_serializing_if = "Option::is_none")]
    pub rules: Option<Rules>,
    pub shots: Vec<Shot>,
    /// With none, `@champion` and the views of the run show it as it is when it is filmed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub as_of: Option<AsOf>,
    /// The file that it came from, to say where a mistake is.
    #[serde(skip)]
    pub source: Option<Source>,
    /// Why the director had to leave something out.
    #[serde(skip)]
    pub notice: Option<String>,
}

fn some_rules<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Rules>, D::Error> {
    name_or_rules(from).map(Some)
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Shot {
    pub view: View,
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
    #[serde(default, skip_serializing_if = "is_default")]
    pub transition: Entrance,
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

impl Script {
    /// Its paths count from its own folder.
    pub fn read(path: &Path) -> Result<Self> {
        let source = Source::read(path)?;
        let mut script = Self { source: Some(source.clone()), ..source.parse()? };
        let folder = std::path::absolute(path).map_err(|cause| Error::unreadable(path, cause))?.with_file_name("");
        let names = script.shots.iter_mut().flat_map(|shot| &mut shot.of).chain([&mut script.run]);
        for name in names.filter(|name| !name.is_empty() && !name.starts_with('@')) {
            if name.contains("tbp:") || name.contains("tbp@") {
                return Err(source.blame(
                    name,
                    0,
                    Error::input("a script cannot start a program; film a replay of the bot's game"),
                ));
            }
            let beside = folder.join(&*name).display().to_string();
            if Path::new(&beside).exists() || RunAddress::parse(&beside).is_some() {
                *name = beside;
            }
        }
        if !script.run.is_empty() && !holds_run(Path::new(&script.run)) {
            return Err(source.blame("run", 0, Error::Input(format!("{} is not a run folder", script.run))));
        }
        script.check().map(|()| script)
    }

    pub fn check(&self) -> Result<()> {
        let name = self.source.as_ref().map_or("the film", |source| &source.name);
        require!((1..=MOST_SHOTS).contains(&self.shots.len()), "{name} must have from 1 to 1,000 shots");
        self.shots
            .iter()
            .enumerate()
            .try_for_each(|(index, shot)| shot.check().map_err(|error| self.blame(index, error)))
    }

    /// Puts an error on the line of a shot.
    pub(super) fn blame(&self, shot: usize, error: Error) -> Error {
        match &self.source {
            Some(source) => source.blame("view", shot, error),
            None if self.shots.len() > 1 => error.at(format_args!("shot {}", shot + 1)),
            None => error,
        }
    }
}

impl Shot {
    pub fn of(view: View, names: impl IntoIterator<Item = String>) -> Self {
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

    pub(super) fn pieces_a_second(&self) -> f64 {
        const NORMAL: f64 = 3.0;
        const USUAL_SPEED: f64 = 2.0;
        NORMAL * self.speed.unwrap_or(USUAL_SPEED)
    }

    pub(super) fn subject_count(&self) -> usize {
        self.of.len() + self.players.len() + self.replays.len()
    }

    /// The last piece that it needs, as far as that is known before any play.
    fn furthest_piece(&self) -> u64 {
        let from = self.from.unwrap_or(0);
        // A duel is played once, to its end, and `why` shows one move.
        let passes = !matches!(self.view, View::Versus | View::Why) && (self.to, self.until) == (None, None);
        let passing = if passes { self.pieces_a_second() * self.seconds.unwrap_or(0.0) } else { 0.0 };
        from.saturating_add(passing as u64).max(self.to.or(self.slow).unwrap_or(0))
    }

    fn check(&self) -> Result<()> {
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
        require!(self.duel.is_none() || self.view == View::Versus, "only the view `versus` takes a `duel`");
        require!(
            self.view.has_games() || (until, slow, speed, self.game) == (None, None, None, None),
            "this view shows no game of its own, so it takes no `until`, `slow`, `speed` or `game`"
        );
        let texts = self.labels.iter().chain([&self.heading, &self.caption]);
        require!(
            texts.into_iter().all(|text| text.chars().count() <= LONGEST_TEXT),
            "a text may have at most {LONGEST_TEXT} characters"
        );
        Ok(())
    }
}

impl View {
    pub fn about(self) -> &'static str {
        match self {
            Self::Well => "One game, large, with its lines",
            Self::Network => "A game beside what goes on inside its player: its network, table, keys or plan",
            Self::Race => "Two to five players on the same pieces",
            Self::Mutation => "A parent beside its child, and the weight that changed most",
            Self::Wall => "Many small games: a population, a run's leaders, or one player's games",
            Self::Generation => "A generation plays or fights, is ranked, and has children",
            Self::Tree => "The family tree as it grows",
            Self::Landscape => "The fitness of really played games around the leader",
            Self::Chart => "The curves of one run or several",
            Self::Sliders => "The settings that were changed during a run",
            Self::Comparison => "A study's cases side by side",
            Self::Title => "Only words",
            Self::Lab => "The Watch tab: a game, its best moves, its player's workings and the chart",
            Self::Learner => "How a run learns: its samples, species, updates, exploration or cycles",
            Self::Why => "One move beside the next best, and each input's share of the difference",
            Self::Versus => "A duel between two players, or a replay of one",
        }
    }

    pub fn has_games(self) -> bool {
        matches!(
            self,
            Self::Well
                | Self::Network
                | Self::Race
                | Self::Mutation
                | Self::Wall
                | Self::Lab
                | Self::Learner
                | Self::Why
                | Self::Versus
        )
    }

    /// These keep the window's small text.
    pub fn is_dashboard(self) -> bool {
        matches!(self, Self::Lab | Self::Learner | Self::Comparison | Self::Why)
    }
}
