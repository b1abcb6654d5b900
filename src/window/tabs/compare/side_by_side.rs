//! A comparison as it is trained, which is a study, and the games that are shown of it.

use std::{
    fs,
    sync::{Arc, Mutex},
    time::{Duration, Instant},
};

use crate::{
    base::{Error, Result, Seed, lock, numbers::spread},
    lab::{
        Run,
        lineage::Population,
        study::{Column, Findings, SIDE_BY_SIDE_SEEDS, Study},
    },
    play::{Actor, FRAMES_PER_SECOND, Playback},
    window::{
        jobs::{JobQueue, Latest},
        live_game::{LiveGame, Tick},
        shell::{Action, DiskJobs, Draft, LiveRun, Proposal},
    },
};

/// One that is replaced unfinished within this time was only a step towards the one that the user wanted.
const FALSE_START: Duration = Duration::from_secs(60);
const SMALL_WELLS: usize = 8;
/// Times the normal speed.
const SPEED: f64 = 12.0;
/// In seconds: how long a column's games stay on view at least, and at most while there are newer players.
const SHORTEST_SHOWING: f64 = 3.0;
const LONGEST_SHOWING: f64 = 8.0;

#[derive(Clone, Default)]
pub struct Standings {
    pub columns: Vec<Column>,
    /// Once all are trained and their champions measured, with a sentence for each criterion.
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
    pub folder: Draft,
    started: Instant,
    queue: JobQueue,
}

impl SideBySide {
    pub fn start(proposal: Proposal, run: &LiveRun, folder: Draft) -> Result<Self> {
        let Proposal { setting, values, steps, criteria, .. } = proposal.clone();
        let labels: Vec<String> = values.iter().map(|value| setting.label(value)).collect();
        let study = Arc::new(Study::of_one_setting(proposal.base(run)?, &setting, values, steps, SIDE_BY_SIDE_SEEDS)?);
        let mut work = Latest::default();
        let held = (study.clone(), folder.clone(), labels.clone());
        work.ask_in_parts((), move |stop, show| {
            let (study, folder, labels) = held;
            let newest = Mutex::new(Standings::default());
            let findings = study.run_side_by_side(&folder, stop, |columns| {
                lock(&newest).columns = columns;
                show(lock(&newest).clone());
            })?;
            let sentences = criteria.iter().map(|criterion| findings.sentence(&criterion.metric(&findings), &labels));
            // The tab has room for only one more line.
            let capped = Some(findings.cap_warnings().join(" ")).filter(|line| !line.is_empty());
            let sentences = sentences.chain(capped).collect();
            Ok(Standings { findings: Some((findings.into(), sentences)), ..lock(&newest).clone() })
        });
        let origin = proposal.present_generation(run).filter(|_| proposal.from_now).map(|population| population.step);
        Ok(Self {
            proposal,
            labels,
            origin,
            study,
            work,
            showings: Vec::new(),
            folder,
            started: Instant::now(),
            queue: JobQueue::default(),
        })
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
            self.proposal.setting.title().to_lowercase(),
            self.labels[column]
        );
        disk.follow(self.work.instead(move |_| {
            let run = Run::open(&study.first_run(&folder, column)?)?;
            let copy = places.new_run(&run.record.experiment.run_name());
            run.copy(&copy)?;
            Ok(vec![Action::Adopt(Run::open(&copy)?), Action::tell(news)])
        }));
    }

    /// Stops it. It stays among the drafts, unless it was a false start.
    pub fn replaced(mut self, disk: &mut DiskJobs) {
        let is_false_start = self.findings().is_none() && self.started.elapsed() < FALSE_START;
        disk.follow(self.work.instead(move |_| {
            if is_false_start && self.folder.exists() {
                fs::remove_dir_all(&*self.folder).map_err(|cause| Error::unwritable(&self.folder, cause))?;
            }
            Ok(Vec::new())
        }));
    }

    /// Waits until its runs have stopped, and are saved.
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

        let game = |index: usize| {
            let individual = &population.individuals[index].1;
            let seed = individual.games.first().map_or(Seed(population.step), |game| game.seed);
            let judging = population.judging_of(individual);
            let playback = Playback::fresh(&self.study.base.rules_of(&judging), individual.player.clone(), seed)
                .judged_by(judging);
            (index, LiveGame::on_queue(Actor::new("", playback), self.queue.clone()))
        };
        let indices =
            [0, size / 2].into_iter().chain(spread(size, SMALL_WELLS)).take(if size > 1 { usize::MAX } else { 1 });
        Showing { population: population.clone(), games: indices.map(game).collect(), seconds: 0.0 }
    }
}
