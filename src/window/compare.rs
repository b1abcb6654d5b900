//! The Compare tab: a few values of one setting, trained side by side as a study.

use std::{
    path::PathBuf,
    sync::{Arc, Mutex},
    time::{Duration, Instant},
};

use tempfile::TempDir;

use super::{
    action::Action,
    files::DiskJobs,
    jobs::{JobQueue, Latest},
    live_game::{LiveGame, Tick},
    live_run::LiveRun,
};
use crate::{
    base::{Error, Result, Seed, files, lock, names, numbers::spread},
    lab::{
        ChosenParent, Experiment, Run, Schedule,
        lineage::Population,
        study::{Column, Findings, Gauge, SEEDS_ABREAST, Study},
    },
    learn::START,
    play::{Actor, FRAMES_PER_SECOND, Playback},
    require,
    settings::{Declaration, Value},
};

pub const LENGTHS: [u64; 4] = [10, 30, 100, 300];
const SMALL_WELLS: usize = 8;
/// Times the normal speed.
const SPEED: f64 = 12.0;
/// In seconds: how long a column's games stay on view at least, and at most while there are newer players.
const SHORTEST_SHOWING: f64 = 3.0;
const LONGEST_SHOWING: f64 = 8.0;

/// What to compare.
#[derive(Clone)]
pub struct Proposal {
    pub setting: Declaration,
    pub values: Vec<Value>,
    pub steps: u64,
    /// Whether all start from the newest generation, and not from the beginning.
    pub from_now: bool,
    /// What the verdict goes by.
    pub gauges: Vec<Gauge>,
    /// In place of the run on view.
    pub base: Option<Box<Experiment>>,
}

impl Proposal {
    pub fn of(setting: &Declaration, run: &LiveRun) -> Result<Self> {
        let values = setting.values_to_try(&run.settings.find(setting.name)?.1);
        require!(values.len() > 1, "{} has no values to set side by side", names::spoken(setting.name));
        // Fitness cannot judge between settings that change what it means.
        let judges =
            ["Fitness", "Games", "Garbage", "Reward"].contains(&setting.group) || setting.name.starts_with("reward_");
        let gauges = if judges { vec![Gauge::Champion] } else { vec![Gauge::Typical, Gauge::Champion] };
        let steps = LENGTHS[1].min(run.record().experiment.steps);
        Ok(Self { setting: *setting, values, steps, from_now: false, gauges, base: None })
    }

    /// The newest generation, if it is all at hand and its learner can start from one.
    pub fn present_generation<'a>(&self, run: &'a LiveRun) -> Option<&'a Population> {
        let population = &*run.status.last_step.as_ref()?.population;
        let is_whole = population.individuals.len() == population.size;
        (is_whole && self.setting.live && self.base.is_none() && run.settings.has(&START)).then_some(population)
    }

    fn base(&self, run: &LiveRun) -> Result<Experiment> {
        let seed = Some(run.record().seed());
        let Some(population) = self.present_generation(run).filter(|_| self.from_now) else {
            return Ok(self.base.as_deref().cloned().unwrap_or_else(|| run.as_experiment(seed)));
        };
        // The leader comes first once more, as the ancestor of any places that are left.
        let founders = population.individuals[..1].iter().chain(&population.individuals);
        let mut base = Experiment {
            settings: run.record().settings(),
            changes: Schedule::default(),
            chosen_parents: founders.map(|(_, it)| ChosenParent::new(1, it.player.clone())).collect(),
            ..run.record().experiment.clone()
        };
        base.settings.set(START.declared().name, &Value::Name("copies".into())).map(|()| base)
    }
}

pub enum CompareAction {
    Try(Proposal),
    /// Makes the first seed of this column the run on view.
    Keep(usize),
    SaveTo(PathBuf),
}

#[derive(Clone, Default)]
pub struct Standings {
    pub columns: Vec<Column>,
    /// Once all are trained and their champions measured, with a sentence for each gauge.
    pub findings: Option<(Arc<Findings>, Vec<String>)>,
}

/// The games on view in one column.
pub struct Showing {
    pub population: Arc<Population>,
    /// Each with its index in the population.
    pub games: Vec<(usize, LiveGame)>,
    seconds: f64,
}

pub struct SideBySide {
    pub proposal: Proposal,
    pub labels: Vec<String>,
    /// The step that they started from, if not the beginning.
    pub origin: Option<u64>,
    pub study: Arc<Study>,
    pub work: Latest<(), Standings>,
    pub showings: Vec<Showing>,
    /// Removed with the last holder, unless the user has saved a copy.
    folder: Arc<TempDir>,
    queue: JobQueue,
}

impl SideBySide {
    pub fn start(proposal: Proposal, run: &LiveRun) -> Result<Self> {
        let Proposal { setting, values, steps, gauges, .. } = proposal.clone();
        let labels: Vec<String> = values.iter().map(|value| setting.label(value)).collect();
        let study = Arc::new(Study::of_one_setting(proposal.base(run)?, &setting, values, steps, SEEDS_ABREAST)?);
        let folder = Arc::new(TempDir::with_prefix("tetrarium-comparison-").map_err(Error::failure)?);
        let mut work = Latest::default();
        let held = (study.clone(), folder.clone(), labels.clone());
        work.ask_in_parts((), move |stop, show| {
            let (study, folder, labels) = held;
            let newest = Mutex::new(Standings::default());
            let findings = study.carry_out_abreast(folder.path(), stop, |columns| {
                lock(&newest).columns = columns;
                show(lock(&newest).clone());
            })?;
            let sentences = gauges.iter().map(|gauge| findings.sentence(&gauge.metric(&findings), &labels));
            let sentences = sentences.chain(findings.cap_warning()).collect();
            Ok(Standings { findings: Some((findings.into(), sentences)), ..lock(&newest).clone() })
        });
        let origin = proposal.present_generation(run).filter(|_| proposal.from_now).map(|population| population.step);
        Ok(Self { proposal, labels, origin, study, work, showings: Vec::new(), folder, queue: JobQueue::default() })
    }

    pub fn columns(&self) -> &[Column] {
        self.work.answer().map_or(&[], |standings| &standings.columns)
    }

    pub fn findings(&self) -> Option<&(Arc<Findings>, Vec<String>)> {
        self.work.answer()?.findings.as_ref()
    }

    /// It stops the comparison, if that is still going.
    pub fn keep(&mut self, column: usize, disk: &mut DiskJobs) {
        let (study, folder, places) = (self.study.clone(), self.folder.clone(), disk.places.clone());
        let news = format!(
            "The run with {} {} is now the main one.",
            names::spoken(self.proposal.setting.name),
            self.labels[column]
        );
        disk.follow(self.work.instead(move |_| {
            let run = Run::open(&study.first_run(folder.path(), column)?)?;
            let copy = places.new_run(&run.record.experiment.run_name());
            run.copy(&copy)?;
            Ok(vec![Action::Adopt(Run::open(&copy)?), Action::Tell(news)])
        }));
    }

    pub fn save_to(&self, path: PathBuf, disk: &mut DiskJobs) {
        let folder = self.folder.clone();
        disk.add(move |_| {
            files::copy_folder(folder.path(), &path)?;
            Ok(vec![Action::Tell(format!("Saved {}, which `open` and `report` read as a study", path.display()))])
        });
    }

    /// Waits until its runs have stopped, so that their folder can go.
    pub fn close(mut self) -> Result<()> {
        self.work.instead(|_| Ok(())).wait()
    }

    pub fn advance(&mut self, seconds: f64) -> Result<()> {
        // All change together, so that the columns always show one generation.
        let newer = self
            .columns()
            .first()
            .zip(self.showings.first())
            .filter(|(now, shown)| now.population.step > shown.population.step);
        let have_ended = self.showings.iter().flat_map(|showing| &showing.games).all(|(_, game)| game.over_for > 1.0);
        let age = self.showings.first().map_or(f64::INFINITY, |showing| showing.seconds);
        let is_last = !self.work.is_busy();
        if age > SHORTEST_SHOWING && (have_ended || (newer.is_some() && (is_last || age > LONGEST_SHOWING))) {
            self.showings = self.columns().iter().map(|column| self.showing(&column.population)).collect();
        }
        let frames = seconds * FRAMES_PER_SECOND * SPEED;
        let deadline = Instant::now() + Duration::from_millis(3);
        self.showings.iter_mut().for_each(|showing| showing.seconds += seconds);
        let mut games: Vec<_> =
            self.showings.iter_mut().flat_map(|showing| &mut showing.games).map(|(_, game)| game).collect();
        games.iter_mut().try_for_each(|game| game.think(frames))?;
        let mut playbacks: Vec<_> = games.iter_mut().map(|game| &mut game.actor.playback).collect();
        Playback::advance_abreast(&mut playbacks, frames, Some(deadline));
        let tick = Tick { seconds, frames: 0.0, handling: Default::default(), controls: &[], deadline };
        games.into_iter().for_each(|game| game.advance(tick));
        Ok(())
    }

    fn showing(&self, population: &Arc<Population>) -> Showing {
        let size = population.individuals.len();
        let rules = population.trial.rules(&self.study.base.rules);
        let game = |index: usize| {
            let individual = &population.individuals[index].1;
            let seed = individual.games.first().map_or(Seed(population.step), |game| game.seed);
            let playback = Playback::fresh(&rules, individual.player.clone(), seed).judged_by(population.trial);
            (index, LiveGame::on_queue(Actor { title: String::new(), playback }, self.queue.clone()))
        };
        let indices =
            [0, size / 2].into_iter().chain(spread(size, SMALL_WELLS)).take(if size > 1 { usize::MAX } else { 1 });
        Showing { population: population.clone(), games: indices.map(game).collect(), seconds: 0.0 }
    }
}
