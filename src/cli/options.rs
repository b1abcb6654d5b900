//! Options that several commands share.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use clap::Args;

use super::output::seed_or_fresh;
use crate::{
    base::{Result, Seed, files::Source},
    bot::Outside,
    game::{Cap, Rules},
    lab::{Assignment, ChosenParent, Experiment, Release, Run, find_named_player, find_player, takes_others_rules},
    player::{Player, SavedPlayer},
    require,
    settings::Value,
};

#[derive(Args, Default, PartialEq)]
pub struct RulesOptions {
    /// A built-in rule set or a file [default: the player's own]
    #[arg(long)]
    rules: Option<String>,
    /// The well's width, 3 to 16
    #[arg(long, value_name = "W", allow_negative_numbers = true)]
    width: Option<i64>,
    /// The well's height, 2 to 40
    #[arg(long, value_name = "H", allow_negative_numbers = true)]
    height: Option<i64>,
    /// Pieces on view after the current one, 0 to 6. A player named ahead:PLAYER uses them
    #[arg(long, value_name = "N")]
    pub previews: Option<u8>,
}

impl RulesOptions {
    /// The player, with the rules that it is to play now.
    pub fn player(&self, name: &str) -> Result<SavedPlayer> {
        let mut saved = find_player(name)?;
        saved.rules = self.applied_to(&saved.rules)?;
        saved.player.check(&saved.rules).map_err(|error| error.at(name))?;
        Ok(saved)
    }

    /// The players, and the rules that all of them are to play. Trained players must agree on those.
    pub fn players(&self, names: &[String]) -> Result<(Vec<Arc<dyn Player>>, Rules)> {
        let saved = names.iter().map(|name| find_player(name)).collect::<Result<Vec<_>>>()?;
        let all = || names.iter().zip(&saved);
        let trained: Vec<_> = all().filter(|(name, _)| !takes_others_rules(name)).collect();
        // A bot can play few rules, and a reference player any.
        let bot = all().find(|(name, _)| Outside::named(name).is_some());
        let (first_name, first) = trained.first().copied().or(bot).unwrap_or((&names[0], &saved[0]));
        let rules = self.applied_to(&first.rules)?;
        let described = |rules: &Rules| format!("`{}` ({}x{})", rules.name, rules.width, rules.height);
        for (name, other) in trained {
            let theirs = self.applied_to(&other.rules)?;
            let differ = match [described(&rules), described(&theirs)] {
                [ours, theirs] if ours == theirs => format!("two variants of {ours}"),
                [ours, theirs] => format!("{ours} and {theirs}"),
            };
            require!(
                theirs.plays_like(&rules),
                "{first_name} and {name} were trained under different rules, {differ}: say which to play, with --rules"
            );
        }
        for (name, saved) in all() {
            saved
                .player
                .check(&rules)
                .map_err(|error| error.at(format_args!("{name}, under the rules {}", rules.name)))?;
        }
        Ok((saved.into_iter().map(|saved| saved.player).collect(), rules))
    }

    fn applied_to(&self, own: &Rules) -> Result<Rules> {
        let rules = self.rules.as_deref().map_or(Ok(own.clone()), Rules::find)?.resized(self.width, self.height)?;
        self.previews.map_or(Ok(rules.clone()), |previews| rules.edited(|book| book.previews = previews))
    }
}

/// The games on which players are measured.
#[derive(Args)]
pub struct GamesOptions {
    /// Games to play [default: 100]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=u32::MAX.into()))]
    games: Option<u64>,
    /// Cut a game off after this many pieces [default: 100000, but none with a sequence or a budget]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    pub max_pieces: Option<u64>,
    /// The seed of the games [default: a new one]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Play one game with the piece letters in this file
    #[arg(long, value_name = "FILE")]
    pub sequence: Option<PathBuf>,
}

impl GamesOptions {
    /// The number of games, their cap and their seed. A sequence goes into `rules`.
    pub fn plan(&self, rules: &mut Rules) -> Result<(u64, Cap, Seed)> {
        let (games, max_pieces, seed) = match &self.sequence {
            Some(path) => {
                require!(
                    self.games.is_none_or(|games| games == 1),
                    "a sequence makes one game, so --games cannot be more"
                );
                *rules = rules.with_sequence(&Source::read(path)?)?;
                (1, u64::MAX, Seed(self.seed.unwrap_or(0)))
            }
            None => (self.games.unwrap_or(100), 100_000, seed_or_fresh(self.seed.map(Seed))),
        };
        Ok((games, Cap::pieces(self.max_pieces.unwrap_or(max_pieces)), seed))
    }
}

/// How long to train, and with what changes.
#[derive(Args, Default)]
pub struct TrainingOptions {
    /// Take this many further steps [default: to the planned length]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    pub steps: Option<u64>,
    /// Stop after this long, such as 90s or 1h30m, whatever the planned length
    #[arg(long, value_parser = duration)]
    pub time: Option<Duration>,
    /// Change a setting or the world, such as rules=drought, width=8 or islands=2; may be repeated
    #[arg(long, value_name = "KEY=VALUE")]
    pub set: Vec<Assignment>,
}

impl TrainingOptions {
    /// Logs the changes for a run's next step, and lengthens its plan if more steps are asked for.
    pub fn change(&self, run: &mut Run) -> Result<()> {
        let next = run.record.progress.step + 1;
        let experiment = &mut run.record.experiment;
        experiment.assign_from(next, &self.set)?;
        // The steps asked for join the plan, so that a plain `resume` finishes them if they are cut short.
        let asked = self.steps.filter(|_| self.time.is_none()).map_or(0, |steps| steps.saturating_add(next - 1));
        experiment.steps = experiment.steps.max(asked);
        Ok(())
    }
}

/// How a new run starts.
#[derive(Args, Default)]
pub struct StartOptions {
    /// The run folder to make
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// The seed of all the run's randomness [default: the preset's, or a new one]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Put a saved player into the first generation. In a genetic algorithm, --set start=copies makes everyone its copy.
    /// If repeated, the players share the first generation equally, and their descendants are counted
    #[arg(long, value_name = "PLAYER")]
    pub from: Vec<String>,
}

impl StartOptions {
    pub fn prepare(&self, mut experiment: Experiment, training: &TrainingOptions) -> Result<Experiment> {
        experiment.assign(&training.set, Path::new(""))?;
        experiment.steps = training.steps.unwrap_or(experiment.steps);
        for name in &self.from {
            let entered = match self.from.len() {
                1 => experiment.invite(ChosenParent::new(1, find_player(name)?.player)),
                _ => experiment.release(&find_named_player(name)?, Release { step: 1, ..Release::default() }),
            };
            entered.map_err(|error| error.at(name))?;
        }
        experiment.check()?;
        experiment.seed = Some(seed_or_fresh(self.seed.map(Seed).or(experiment.seed)));
        Ok(experiment)
    }
}

/// A bare number is seconds.
pub fn duration(text: &str) -> Result<Duration, String> {
    let seconds = text.trim().parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    let duration = seconds.or_else(|| humantime::parse_duration(&text.to_lowercase()).ok());
    duration
        .filter(|duration| !duration.is_zero())
        .ok_or_else(|| "give a time above zero, such as 90s, 10m or 1h30m".into())
}

/// A whole number above zero, which may have separators, or end in k, M or G.
pub fn large_count(text: &str) -> Result<u64, String> {
    let suffixed = [('k', 1e3), ('m', 1e6), ('g', 1e9)]
        .into_iter()
        .find_map(|(suffix, factor)| Some((text.trim().to_lowercase().strip_suffix(suffix)?.to_owned(), factor)));
    let whole = suffixed.is_none();
    let (digits, factor) = suffixed.unwrap_or((text.into(), 1.0));
    let number = Value::typed(&digits, whole).number().map(|number| number * factor);
    let sound = number.filter(|number| (1.0..=1e15).contains(number) && (number - number.round()).abs() < 1e-3);
    sound
        .map(|number| number.round() as u64)
        .ok_or_else(|| "give a whole number above zero, such as 20k or 400M".into())
}
