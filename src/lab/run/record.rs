use std::{
    io::Read,
    ops::RangeInclusive,
    path::{Path, PathBuf},
    sync::Arc,
};

use serde::{Deserialize, Serialize};

use super::{
    CHECKPOINT, Experiment, History, Island, METRICS,
    champion::PlayOff,
    checkpoint::{self, Head},
    folder::{EXPERIMENT, is_half_copied},
};
use crate::{
    base::{Error, Result, Seed, Stop, files::Source, names},
    diagram::Diagram,
    game::Rules,
    lab::history::{Leader, Leaders, MilestoneTracker, Place},
    learn::{Arena, CutOffs, Part, Snapshot, Stepper},
    player::{Player, SavedPlayer},
    require,
    settings::Settings,
};

/// How far a run has come.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Progress {
    pub step: u64,
    pub games: u64,
    pub pieces: u64,
    pub seconds: f64,
    /// How many games were cut off, not counting validation.
    #[serde(default)]
    pub cut_offs: CutOffs,
    pub validation_games: u64,
    pub validation_pieces: u64,
    /// The leader that did best in validation. Its fitness and games are those of the validation.
    pub champion: Option<Leader>,
    /// The player that stands in for the newest leader in validation, such as the mean of a distribution.
    #[serde(default)]
    pub contender: Option<Leader>,
    /// Set while the champion is the winner of a play-off after the last step.
    #[serde(default)]
    pub play_off: Option<PlayOff>,
    pub leaders: Leaders,
    /// The last leader to be validated. If it leads again, its games need not be played again.
    #[serde(skip)]
    pub validated: Option<Leader>,
    /// The median individual of the first step, to show where the run began.
    pub novice: Option<Leader>,
    /// The last champion to show a new habit, or else the first that was looked at.
    #[serde(default)]
    pub discoverer: Option<Leader>,
    /// A level to draw across the chart, and its name.
    pub benchmark: Option<(String, f64)>,
    /// The first steps, whose rows went with a `metrics.csv` that was removed.
    #[serde(default)]
    pub unlogged: u64,
    /// Whether `births.bin` has the last step.
    #[serde(default)]
    pub has_births: bool,
    #[serde(default, rename = "lookout")]
    pub milestones: MilestoneTracker,
    /// While the population is split, each island has a champion and milestones of its own, by its id. The run's
    /// champion is then the fittest of theirs.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub islands: Vec<(u8, Progress)>,
    /// By its family, the share of the last generation that descends from each rival.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub shares: Vec<(u32, f64)>,
    /// What was given to the population, and no champion has used yet.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unused: Vec<Part>,
}

impl Progress {
    /// That of the island with this id, or else the whole run's.
    pub fn of_island(&self, id: u8) -> &Self {
        self.islands.iter().find(|(island, _)| *island == id).map_or(self, |(_, progress)| progress)
    }

    /// One past the last rank, if the champion is a contender.
    pub fn champions_place(&self) -> Option<Place> {
        let champion = self.champion.as_ref()?;
        let rank = if self.contender.is_some() { champion.individual.id.index as u32 } else { champion.rank };
        Some(Place { step: champion.step, rank })
    }

    /// The steps that have a row.
    pub(super) fn logged(&self) -> RangeInclusive<u64> {
        self.unlogged.saturating_add(1)..=self.step
    }

    /// Checks progress read from a checkpoint, whose checksum would pass a file that another program wrote.
    pub(super) fn check(&self, rules: &Rules) -> Result<()> {
        let counts = [self.step, self.games, self.pieces, self.validation_games, self.validation_pieces];
        require!(counts.iter().all(|count| *count < 1 << 62) && self.seconds.is_finite(), "a total is impossible");
        for leader in self
            .leaders
            .all()
            .iter()
            .chain([&self.champion, &self.contender, &self.novice, &self.discoverer].into_iter().flatten())
            .chain(self.play_off.iter().map(|it| &it.holder))
        {
            require!((1..=self.step).contains(&leader.step), "a leader is of a step that was not run");
            leader.individual.player.check(rules)?;
        }
        self.islands.iter().try_for_each(|(_, island)| island.check(rules))
    }
}

/// A run, without the learner's state. Reading one takes no lock.
#[derive(Clone)]
pub struct RunRecord {
    pub folder: PathBuf,
    pub experiment: Experiment,
    pub progress: Progress,
    pub history: History,
}

impl RunRecord {
    pub fn read(folder: &Path) -> Result<Self> {
        Self::read_checkpoint(folder).and_then(|(record, _)| record.with_final_champion())
    }

    /// A run that was killed, or is still going, has the champion that it would have if it had ended here.
    fn with_final_champion(mut self) -> Result<Self> {
        if self.overlooks_newest_leader() {
            self.hold_play_off(&Stop::default())?;
        }
        Ok(self)
    }

    /// Also gives the last step's population, if the learner keeps one.
    pub fn read_with_population(folder: &Path) -> Result<(Self, Option<Snapshot>)> {
        let (record, learner) = Self::read_with_learner(folder)?;
        let snapshot = record.last_snapshot(&*learner);
        Ok((record.with_final_champion()?, snapshot))
    }

    pub(super) fn read_with_learner(folder: &Path) -> Result<(Self, Box<dyn Stepper>)> {
        let (record, mut state) = Self::read_checkpoint(folder)?;
        let learner = (record.experiment.method.restore)(&mut state).map_err(Error::input).and_then(|learner| {
            learner.fits(&record.experiment.rules, &record.settings())?;
            Ok(learner)
        });
        Ok((record, learner.map_err(|cause| checkpoint::damaged(&folder.join(CHECKPOINT), cause))?))
    }

    pub(super) fn last_snapshot(&self, learner: &dyn Stepper) -> Option<Snapshot> {
        let leader = self.progress.leaders.all().last()?;
        let view = learner.last_view();
        let mut individuals = learner.population();
        if individuals.is_empty() && view != Diagram::Nothing {
            individuals = [leader.individual.clone()].into();
        }
        let islands = self.progress.islands.iter().filter_map(|(_, island)| Some(island.leaders.all().last()?.judging));
        (!individuals.is_empty()).then(|| Snapshot {
            view,
            islands: islands.collect(),
            ..Snapshot::of_population(individuals, leader.judging)
        })
    }

    /// Also gives a reader that stands at the learner's state.
    fn read_checkpoint(folder: &Path) -> Result<(Self, impl Read + use<>)> {
        require_checkpoint(folder)?;
        let (Head { experiment, mut progress, .. }, state) = checkpoint::read(&folder.join(CHECKPOINT))?;
        let mut experiment = Experiment::parse(&Source::new(CHECKPOINT, &experiment))?;
        let sound = experiment.seed.ok_or(Error::input("it has no seed")).and(progress.check(&experiment.rules));
        sound.map_err(|cause| checkpoint::damaged(&folder.join(CHECKPOINT), cause))?;
        // The file is the newer of the two: it has the changes made since the checkpoint.
        let file = folder.join(EXPERIMENT);
        if file.exists() {
            let newer = Source::read(&file).and_then(|source| Experiment::parse(&source)).map_err(|cause| {
                Error::Input(format!("{cause}\nMend it, or move it away: the checkpoint has a copy"))
            })?;
            require!(
                past(&newer, progress.step)? == past(&experiment, progress.step)?,
                "{} no longer says how the steps so far were run. Undo the edit or move the file away, and use `resume --set`; or `train` on it to start anew",
                file.display()
            );
            experiment = newer;
        }
        if !folder.join(METRICS).exists() {
            progress.unlogged = progress.step;
        }
        let history = History::read(&folder.join(METRICS), experiment.method, progress.logged())?;
        Ok((Self { folder: folder.into(), experiment, progress, history }, state))
    }

    pub fn seed(&self) -> Seed {
        self.experiment.seed.expect("a run is given a seed as it starts")
    }

    pub fn champions_place(&self) -> Option<Place> {
        self.progress.champions_place()
    }

    /// The settings that the next step will use.
    pub fn settings(&self) -> Settings {
        self.experiment.settings_at(self.progress.step + 1)
    }

    pub fn player(&self, leader: &Leader, role: &str) -> SavedPlayer {
        let Experiment { name, method, .. } = &self.experiment;
        let island = self.experiment.island_of(leader.judging.world).name;
        let home = if island.is_empty() { island } else { format!(" on {}", names::capitalised(&island)) };
        let about = format!("{role} of {name}{home}, seed {}, from {} {}", self.seed().0, method.step, leader.step);
        SavedPlayer::new(about, self.experiment.rules_of(&leader.judging), leader.individual.player.clone())
    }

    /// The players picked by hand to breed `step` from.
    pub(super) fn chosen_parents(&self, step: u64) -> Vec<Arc<dyn Player>> {
        let chosen = self.experiment.chosen_parents.iter().filter(|it| it.step == step && !it.joins);
        chosen.map(|chosen| chosen.player.clone()).collect()
    }

    /// Where `island` takes a step.
    pub fn arena<'a>(&self, step: u64, island: &'a Island, stop: &'a Stop) -> Arena<'a> {
        Arena {
            chosen_parents: self.chosen_parents(step),
            newcomers: self.experiment.newcomers(step, island),
            world: island.world,
            ..Arena::new(&island.rules, &island.settings, step, self.luck(step, island.id()), stop)
        }
    }

    /// The seed of one island's luck in `step`.
    pub fn luck(&self, step: u64, island: u8) -> Seed {
        let luck = self.experiment.luck_at(step).unwrap_or(self.seed());
        if island == 0 { luck } else { luck.child(u64::MAX - u64::from(island)) }
    }
}

pub(super) fn require_checkpoint(folder: &Path) -> Result<()> {
    require!(folder.exists(), "{} is not a run folder: there is nothing of that name", folder.display());
    require!(!is_half_copied(folder), "{} is a branch or a copy that was cut short; make it again", folder.display());
    require!(folder.join(CHECKPOINT).is_file(), "{} is not a run folder: it has no {CHECKPOINT}", folder.display());
    Ok(())
}

/// The part of an experiment that decided the first `steps` steps, as text to compare.
fn past(experiment: &Experiment, steps: u64) -> Result<String> {
    let mut past = Experiment { steps, ..experiment.bare() };
    past.changes.retain(|change| change.step <= steps);
    past.chosen_parents.retain(|chosen| chosen.step <= steps);
    past.to_ron()
}
