//! The Generation tab's show: each generation's life in turn, at a pace that training waits for.

mod panel;
pub mod side;

use std::sync::Arc;

use self::side::Card;
use crate::{
    base::Result,
    lab::{
        Description, GenerationPlayback, Phase, PlayedGeneration, TrainerStatus,
        lineage::{Milestone, Place},
    },
    view::{ViewKind, shot::Shot},
    window::{
        jobs::{Job, JobQueue},
        live_game::Tick,
        panels::chart::{self, ChartFocus},
        shell::{
            Audible, Figure, NamedPlayer, Pace, Page, Request, Shell, Tab, TabAction, nothing_to_film, shot_of_run,
        },
    },
};

/// Seconds for a generation, when the pace is left to the show.
const OPENING: f64 = 4.5;
const ALL_ALIKE: f64 = 2.0;
const FIRST_TO_DIFFER: f64 = 8.0;
const QUICKEST: f64 = 2.4;
const DISCOVERY: f64 = 8.0;
const MILESTONE: f64 = 4.5;
/// Each generation that differs gets this share of the time that the last one had.
const QUICKENING: f64 = 0.72;
/// How many times as fast it goes under a tab that is about many generations.
const HURRY: f64 = 2.5;
/// For a learner with no population.
const SINGLE_STEP: f64 = 1.0;
/// A milestone is announced once this much of its generation has been shown, and for this many seconds.
const NEWS_AT: f32 = 0.8;
const NEWS_LASTS: f64 = 3.5;

/// Shows the generation on view again, from its start.
struct ShowAgain;

impl TabAction for ShowAgain {
    type Tab = GenerationTab;

    fn apply(self, tab: &mut GenerationTab, shell: &mut Shell) -> Result<()> {
        tab.time = 0.0;
        tab.seconds = tab.seconds.max(FIRST_TO_DIFFER);
        shell.playing = true;
        Ok(())
    }
}

#[derive(Default)]
pub struct GenerationTab {
    pub card: Card,
    /// Those that the user had given when the generation on view was named.
    names: Vec<(Place, String)>,
    /// The shell's pace and past step, as they last stood.
    pace: Pace,
    past: Option<u64>,
    /// With the seconds for which it has been on view.
    pub news: Option<(Milestone, f64)>,
    generation: Option<Arc<PlayedGeneration>>,
    parents: Option<Arc<PlayedGeneration>>,
    /// The step on view, how much of it has been shown, and the seconds that the whole takes.
    step: u64,
    time: f32,
    seconds: f64,
    /// How many generations have been shown in which not all played alike.
    differing: i32,
    /// The step that is being made ready.
    coming: Option<u64>,
    job: Option<Job<PlayedGeneration>>,
    queue: JobQueue,
}

impl Tab for GenerationTab {
    fn name(&self) -> &'static str {
        "Generation"
    }

    fn show(&self, page: Page) {
        panel::show(self, page);
    }

    fn answer(&mut self, request: &Request, shell: &mut Shell) -> Result<()> {
        match request {
            Request::NewRun => *self = Self::default(),
            Request::Generation => shell.show::<Self>(true),
            Request::Card(place) => {
                (self.card.chosen, self.card.is_renaming) = (Some(*place), false);
                shell.show::<Self>(shell.playing);
            }
            _ => {}
        }
        Ok(())
    }

    fn advance(&mut self, tick: Tick, shell: &mut Shell) -> Result<()> {
        let Some((run, population)) = shell.runs.status().zip(shell.generation.as_ref()) else { return Ok(()) };
        if self.names != run.record.experiment.names {
            self.names.clone_from(&run.record.experiment.names);
            for generation in self.generation.iter_mut().chain(&mut self.parents).map(Arc::make_mut) {
                let step = generation.population.step;
                for game in &mut generation.games {
                    game.identity = run.record.identity(&run.lineage.tree, Place { step, rank: game.rank });
                }
            }
        }
        self.card.advance(population, run, tick)?.into_iter().for_each(|news| shell.messages.tell(news));
        Ok(())
    }

    /// Training keeps its pace under a paused game, but waits for a frozen show.
    fn poll(&mut self, seconds: f64, shell: &mut Shell) -> Result<()> {
        let Some(run) = shell.run() else { return Ok(()) };
        if std::mem::replace(&mut self.pace, shell.pace) != shell.pace {
            self.seconds = self.usual_seconds();
        }
        if std::mem::replace(&mut self.past, shell.past) != shell.past {
            (self.time, self.news) = (1.0, None);
        }
        let seen = shell.shows::<Self>();
        let seconds = if shell.is_hurried && self.pace == Pace::Automatic { HURRY * seconds } else { seconds };
        let shown = self.play(&run.status, if seen && !shell.playing { 0.0 } else { seconds }, seen);
        run.permit(self.permit());
        shell.generation = self.life().filter(|_| seen).map(|life| life.on_view().population.clone());
        shown
    }

    fn is_moving(&self) -> bool {
        (self.step > 0 && self.time < 1.0) || self.news.is_some()
    }

    fn audible(&self) -> Audible {
        self.life().map(Audible::Generation).unwrap_or_default()
    }

    fn is_moving_unseen(&self) -> bool {
        self.is_moving()
    }

    fn shot(&self, shell: &Shell) -> Result<Shot> {
        let step = self.life().ok_or_else(nothing_to_film)?.on_view().population.step;
        Ok(Shot { seconds: Some(7.0), ..shot_of_run(ViewKind::Generation, step, shell)? })
    }

    fn player(&self, shell: &Shell) -> Option<NamedPlayer> {
        let (place, shown, _) = self.card.shown.answer()?;
        Some(NamedPlayer::in_run(shell.runs.status()?, *place, shown))
    }

    fn card(&self) -> Option<&Description> {
        self.card.shown.answer().map(|(.., description)| description)
    }

    fn figure(&self, shell: &Shell) -> Option<Figure> {
        chart::figure(shell, self.focus())
    }
}

impl GenerationTab {
    fn focus(&self) -> ChartFocus {
        ChartFocus { step: self.past, revealed: self.revealed(), goes_back: true, ..ChartFocus::default() }
    }

    pub fn life(&self) -> Option<GenerationPlayback> {
        let frame = f64::from(self.time) * GenerationPlayback::FRAMES;
        Some(GenerationPlayback { generation: self.generation.clone()?, parents: self.parents.clone(), frame })
    }

    /// The curves reach a generation as it is ranked, so that they do not give its result away.
    fn revealed(&self) -> Option<f64> {
        let life = self.life().filter(|_| self.past.is_none() && self.pace != Pace::FlatOut)?;
        let ranked = if let (Phase::Rank, share) = life.phase() { (share * 3.0).min(1.0) } else { 0.0 };
        Some((self.step - 1) as f64 + f64::from(ranked))
    }

    /// The step that is being made ready.
    fn coming(&self) -> Option<u64> {
        self.coming.filter(|_| self.job.is_some())
    }

    /// How far training may go. It waits for the show, so that a slider acts on the next generation seen.
    fn permit(&self) -> u64 {
        match self.pace {
            Pace::FlatOut => u64::MAX,
            _ if self.past.is_some() => 0,
            _ if self.step == 0 || self.time >= 1.0 => self.step + 1,
            _ => self.step,
        }
    }

    /// `seen` says whether anyone is looking at the wells.
    fn play(&mut self, run: &TrainerStatus, seconds: f64, seen: bool) -> Result<()> {
        let before = self.time;
        self.time = (self.time + (seconds / self.seconds.max(1e-3)) as f32).min(1.0);
        self.news = self.news.map(|(milestone, age)| (milestone, age + seconds)).filter(|(_, age)| *age < NEWS_LASTS);
        if before < NEWS_AT
            && self.time >= NEWS_AT
            && let Some(milestone) = self.milestone(run).filter(Milestone::is_major)
        {
            self.news = Some((milestone, 0.0));
        }
        if let Some(generation) = Job::take(&mut self.job) {
            // A step that cannot be shown is not tried again, and does not hold training up.
            let generation = generation.inspect_err(|_| self.step = self.coming.unwrap_or(self.step))?;
            self.begin(run, generation);
        }
        let wanted = self.past.unwrap_or(run.record.progress.step);
        let is_due = self.past.is_some() || self.step == 0 || self.time >= 1.0;
        // While the newest step races on, the one in hand is finished first.
        let is_free = self.job.is_none()
            || self.past.is_some()
            || self.coming.is_some_and(|step| step + 1 < wanted && self.pace != Pace::FlatOut);
        if wanted != self.step && self.coming() != Some(wanted) && is_due && is_free {
            self.prepare(run, wanted, seen);
        } else if wanted == self.step {
            self.job = None;
        }
        Ok(())
    }

    fn prepare(&mut self, run: &TrainerStatus, step: u64, seen: bool) {
        let newest =
            run.last_step.as_ref().map(|last| last.population.clone()).filter(|population| population.step == step);
        let has_population = run.last_step.as_ref().is_some_and(|last| last.population.size > 1);
        if !has_population {
            self.step = step;
            self.time = 0.0;
            self.seconds = self.usual_seconds();
        } else if seen || self.pace != Pace::FlatOut {
            let TrainerStatus { record, lineage, .. } = run.clone();
            self.coming = Some(step);
            self.job = Some(self.queue.run(move |stop| {
                let population = newest.map_or_else(|| lineage.population(&record, step, stop).map(Arc::new), Ok)?;
                PlayedGeneration::play(&record, population, &lineage.tree, stop)
            }));
        }
    }

    fn begin(&mut self, run: &TrainerStatus, generation: PlayedGeneration) {
        let step = generation.population.step;
        let follows = self.past.is_none() && step == self.step + 1 && !generation.children.is_empty();
        self.differing += i32::from(!generation.is_tied() && self.past.is_none());
        self.parents = self
            .generation
            .replace(Arc::new(generation))
            .filter(|parents| follows && parents.population.step == self.step);
        // Beside a much later generation, old news would seem to be about that one.
        self.news.take_if(|(milestone, _)| step != milestone.step + 1);
        self.step = step;
        self.time = if self.past.is_some() { 1.0 } else { 0.0 };
        self.seconds = self.usual_seconds();
        if let Some(milestone) = self.milestone(run).filter(|it| it.is_major() && self.pace == Pace::Automatic) {
            self.seconds = self.seconds.max(if milestone.discovery.is_some() { DISCOVERY } else { MILESTONE });
        }
    }

    fn usual_seconds(&self) -> f64 {
        match (self.pace, &self.generation) {
            (Pace::Seconds(seconds), _) => seconds,
            (Pace::FlatOut, _) => QUICKEST,
            (Pace::Automatic, None) => SINGLE_STEP,
            (Pace::Automatic, Some(generation)) if generation.is_tied() => {
                if self.step == 1 {
                    OPENING
                } else {
                    ALL_ALIKE
                }
            }
            (Pace::Automatic, _) => (FIRST_TO_DIFFER * QUICKENING.powi(self.differing - 1)).max(QUICKEST),
        }
    }

    fn milestone(&self, run: &TrainerStatus) -> Option<Milestone> {
        run.lineage.tree.chief_milestone(self.step)
    }
}
