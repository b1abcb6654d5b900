//! The Generation tab's show: each generation's life in turn, at a pace that training waits for.

use std::sync::Arc;

use super::jobs::{Job, JobQueue};
use crate::{
    base::Result,
    lab::{Contest, TrainerStatus, lineage::Milestone},
    scene::generation::{Life, Phase},
};

/// Seconds for a generation, when the pace is left to the show.
const OPENING: f64 = 4.5;
const ALL_ALIKE: f64 = 2.0;
const FIRST_TO_DIFFER: f64 = 8.0;
const QUICKEST: f64 = 1.8;
const MILESTONE: f64 = 4.5;
/// Each generation that differs gets this share of the time that the last one had.
const QUICKENING: f64 = 0.72;
/// For a learner with no population.
const SINGLE_STEP: f64 = 1.0;
/// A milestone is announced once this much of its generation has been shown, and for this many seconds.
const NEWS_AT: f32 = 0.8;
const NEWS_LASTS: f64 = 2.5;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Pace {
    /// Slow at first and for milestones, and otherwise ever quicker.
    #[default]
    Automatic,
    Seconds(f64),
    /// Training does not wait, and the show takes whichever generation is newest.
    FlatOut,
}

impl Pace {
    pub const ALL: [(Self, &str); 6] = [
        (Self::Automatic, "Automatic"),
        (Self::Seconds(12.0), "12 s each"),
        (Self::Seconds(5.0), "5 s each"),
        (Self::Seconds(2.0), "2 s each"),
        (Self::Seconds(0.5), "0.5 s each"),
        (Self::FlatOut, "Flat out"),
    ];
}

#[derive(Clone, Copy)]
pub enum GenerationAction {
    Pace(Pace),
    /// A past step, or with `None` the newest again.
    GoTo(Option<u64>),
    /// The generation on view, from its start.
    Replay,
}

#[derive(Default)]
pub struct GenerationShow {
    pub pace: Pace,
    /// The step that the user has gone back to.
    pub past: Option<u64>,
    /// With the seconds for which it has been on view.
    pub news: Option<(Milestone, f64)>,
    contest: Option<Arc<Contest>>,
    parents: Option<Arc<Contest>>,
    /// The step on view, how much of it has been shown, and the seconds that the whole takes.
    step: u64,
    time: f32,
    seconds: f64,
    /// How many generations have been shown in which not all played alike.
    differing: i32,
    /// The step that is being made ready.
    coming: Option<u64>,
    job: Option<Job<Contest>>,
    queue: JobQueue,
}

impl GenerationShow {
    pub fn restart(&mut self) {
        *self = Self { pace: self.pace, ..Self::default() };
    }

    pub fn life(&self) -> Option<Life<'_>> {
        Some(Life { contest: self.contest.as_deref()?, parents: self.parents.as_deref(), time: self.time })
    }

    /// The curves reach a generation as it is ranked, so that they do not give its result away.
    pub fn revealed(&self) -> Option<f64> {
        let life = self.life().filter(|_| self.past.is_none() && self.pace != Pace::FlatOut)?;
        let ranked = if let (Phase::Rank, share) = life.phase() { (share * 3.0).min(1.0) } else { 0.0 };
        Some((self.step - 1) as f64 + f64::from(ranked))
    }

    /// The step that is being made ready.
    pub fn coming(&self) -> Option<u64> {
        self.coming.filter(|_| self.job.is_some())
    }

    pub fn is_moving(&self) -> bool {
        (self.step > 0 && self.time < 1.0) || self.news.is_some()
    }

    /// How far training may go. It waits for the show, so that a slider acts on the next generation seen.
    pub fn permit(&self) -> u64 {
        match self.pace {
            Pace::FlatOut => u64::MAX,
            _ if self.past.is_some() => 0,
            _ if self.step == 0 || self.time >= 1.0 => self.step + 1,
            _ => self.step,
        }
    }

    pub fn apply(&mut self, action: GenerationAction) {
        match action {
            GenerationAction::Pace(pace) => {
                self.pace = pace;
                self.seconds = self.usual_seconds();
            }
            GenerationAction::GoTo(step) => {
                self.past = step;
                self.time = 1.0;
                self.news = None;
            }
            GenerationAction::Replay => {
                self.time = 0.0;
                self.seconds = self.seconds.max(FIRST_TO_DIFFER);
            }
        }
    }

    /// `seen` says whether anyone is looking at the wells.
    pub fn advance(&mut self, run: &TrainerStatus, seconds: f64, seen: bool) -> Result<()> {
        let before = self.time;
        self.time = (self.time + (seconds / self.seconds.max(1e-3)) as f32).min(1.0);
        self.news = self.news.map(|(milestone, age)| (milestone, age + seconds)).filter(|(_, age)| *age < NEWS_LASTS);
        if before < NEWS_AT
            && self.time >= NEWS_AT
            && let Some(milestone) = self.milestone(run)
        {
            self.news = Some((milestone, 0.0));
        }
        if let Some(contest) = Job::take(&mut self.job) {
            // A step that cannot be shown is not tried again, and does not hold training up.
            let contest = contest.inspect_err(|_| self.step = self.coming.unwrap_or(self.step))?;
            self.begin(run, contest);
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
                Contest::play(&record, population, &lineage.tree, stop)
            }));
        }
    }

    fn begin(&mut self, run: &TrainerStatus, contest: Contest) {
        let step = contest.population.step;
        let follows = self.past.is_none() && step == self.step + 1 && !contest.children.is_empty();
        self.differing += i32::from(!contest.is_tied() && self.past.is_none());
        self.parents =
            self.contest.replace(Arc::new(contest)).filter(|parents| follows && parents.population.step == self.step);
        self.step = step;
        self.time = if self.past.is_some() { 1.0 } else { 0.0 };
        self.seconds = self.usual_seconds();
        if self.pace == Pace::Automatic && self.milestone(run).is_some_and(|milestone| milestone.is_major()) {
            self.seconds = self.seconds.max(MILESTONE);
        }
    }

    fn usual_seconds(&self) -> f64 {
        match (self.pace, &self.contest) {
            (Pace::Seconds(seconds), _) => seconds,
            (Pace::FlatOut, _) => QUICKEST,
            (Pace::Automatic, None) => SINGLE_STEP,
            (Pace::Automatic, Some(contest)) if contest.is_tied() => {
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
