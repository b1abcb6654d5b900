//! The run that the window is training, and the runs that it is compared with.

use std::{
    path::PathBuf,
    sync::{
        Arc,
        mpsc::{Receiver, TryRecvError},
    },
    time::{Duration, Instant},
};

use super::{messages::Messages, places::StoredRun};
use crate::{
    base::{Error, Result, Seed},
    game::Rules,
    lab::{ChosenParent, Experiment, Run, RunRecord, Status, Trainer},
    player::Player,
    scene::chart::Histogram,
    settings::{Declaration, Settings, Value},
};

/// A slider that is held still for this long counts as moved, without being let go.
const SLIDER_REST: Duration = Duration::from_millis(400);

/// A default run that is left untouched is kept only if it lasts this long.
const CASUAL_START: Duration = Duration::from_secs(60);
const LARGE_RUN: u64 = 100_000_000;

pub struct Session {
    pub trainer: Trainer,
    pub status: Status,
    /// What the settings panel shows: the live settings, and the others as a restart will have them.
    pub settings: Settings,
    pub rules: Rules,
    pub histogram: Option<Histogram>,
    /// A live setting that is being moved, and when it last did.
    moving: Option<(&'static str, Instant)>,
    /// Requests that the trainer has yet to get to.
    requests: Vec<Receiver<Result<()>>>,
    pause_at: Option<Instant>,
    reported: Option<Error>,
    /// When a default run began, until the user does anything to it.
    pub untouched_since: Option<Instant>,
    /// The size in bytes that is next announced.
    large: u64,
    last_measured: Instant,
}

impl Session {
    pub fn new(run: Run) -> Self {
        let (settings, rules) = (run.record.settings(), run.record.experiment.rules.clone());
        let trainer = Trainer::start(run);
        let status = trainer.status();
        let histogram = status.snapshot.as_ref().map(|snapshot| Histogram::of(&snapshot.scores));
        Self {
            trainer,
            status,
            settings,
            rules,
            histogram,
            moving: None,
            requests: Vec::new(),
            pause_at: None,
            reported: None,
            untouched_since: None,
            large: LARGE_RUN,
            last_measured: Instant::now(),
        }
    }

    pub fn record(&self) -> &Arc<RunRecord> {
        &self.status.record
    }

    pub fn is_busy(&self) -> bool {
        self.status.training() || self.status.stepping || self.moving.is_some() || !self.requests.is_empty()
    }

    pub fn train_for(&mut self, steps: Option<u64>, time: Option<Duration>) {
        self.trainer.train_until(steps.map_or(u64::MAX, |steps| self.record().progress.step.saturating_add(steps)));
        self.pause_at = time.and_then(|time| Instant::now().checked_add(time));
    }

    /// Takes in what the trainer has done since the last frame.
    pub fn poll(&mut self, pointer_down: bool, messages: &mut Messages) {
        if self.moving.is_some_and(|(_, since)| !pointer_down || since.elapsed() > SLIDER_REST) {
            self.send_change();
        }
        if self.pause_at.take_if(|time| Instant::now() >= *time).is_some() {
            self.trainer.pause();
        }
        self.watch_size(messages);
        let waiting = self.requests.len();
        self.requests.retain(|request| match request.try_recv() {
            Ok(outcome) => {
                messages.check(outcome);
                false
            }
            Err(cause) => cause == TryRecvError::Empty,
        });

        let earlier = std::mem::replace(&mut self.status, self.trainer.status());
        let stepped = earlier.record.progress.step != self.record().progress.step;
        if stepped {
            self.histogram = self.status.snapshot.as_ref().map(|snapshot| Histogram::of(&snapshot.scores));
        }
        // The run has the last word: it may refuse a change, or be repeating logged ones.
        if (stepped || waiting > 0) && self.moving.is_none() && self.requests.is_empty() {
            for (declared, value) in self.record().settings().iter().filter(|(declared, _)| declared.live) {
                messages.check(self.settings.set(declared.name, value));
            }
        }
        if self.reported != self.status.failure {
            self.reported = self.status.failure.clone();
            messages.check(self.reported.clone().map_or(Ok(()), |failure| Err(failure.at("training has stopped"))));
        }
    }

    pub fn set(&mut self, declared: &Declaration, value: &Value) -> Result<()> {
        if self.settings.find(declared.name)?.1 == *value {
            return Ok(());
        }
        self.untouched_since = None;
        self.settings.set(declared.name, value)?;
        if declared.live {
            if self.moving.is_some_and(|(name, _)| name != declared.name) {
                self.send_change();
            }
            self.moving = Some((declared.name, Instant::now()));
        }
        Ok(())
    }

    pub fn send_change(&mut self) {
        if let Some((name, _)) = self.moving.take()
            && let Ok((_, value)) = self.settings.find(name).cloned()
        {
            self.requests.push(self.trainer.edit(move |experiment, step| experiment.change(step, name, &value)));
        }
    }

    /// Whether `player` can be a parent in this run.
    pub fn accepts_parent(&self, player: &dyn Player) -> Result<()> {
        let Experiment { method, rules, settings, .. } = &self.record().experiment;
        (method.accepts_parent)(player, self.record().progress.step + 1, rules, settings)
    }

    /// Has the next step bred from these alone.
    pub fn breed_from(&mut self, parents: Vec<Arc<dyn Player>>) {
        let invite = |experiment: &mut Experiment, step| {
            parents.into_iter().try_for_each(|player| experiment.invite(ChosenParent { step, player }))
        };
        self.untouched_since = None;
        self.requests.push(self.trainer.edit(invite));
        if !self.status.training() {
            self.trainer.step_once();
        }
    }

    pub fn copy_to(&mut self, folder: PathBuf) -> Receiver<Result<PathBuf>> {
        self.send_change();
        self.trainer.between_steps(move |run| run.fork(&folder).map(|()| folder))
    }

    /// Whether a setting or the rules have been changed in a way that only a restart applies.
    pub fn awaits_restart(&self) -> bool {
        let experiment = &self.record().experiment;
        let mut pairs = self.settings.iter().zip(experiment.settings.iter());
        self.rules != experiment.rules || pairs.any(|((declared, now), (_, then))| !declared.live && now != then)
    }

    /// The run's plan, with what the user has changed since as its starting settings.
    pub fn as_experiment(&self, seed: Option<Seed>) -> Experiment {
        let record = self.record();
        let mut experiment = Experiment { seed, rules: self.rules.clone(), ..record.experiment.clone() };
        experiment.guests.retain(|guest| guest.step == 1 && !self.awaits_restart());
        let next = record.progress.step + 1;
        let applied = record.settings();
        let unapplied = self.settings.iter().zip(applied.iter()).filter(|(shown, applied)| shown != applied);
        let unapplied = unapplied.map(|((declared, value), _)| (next, declared.name, value));
        let logged = record.experiment.changes.iter().filter(|change| change.logged && change.step <= next);
        let logged = logged.map(|change| (change.step, change.setting.as_str(), &change.value));
        for (step, setting, value) in logged.chain(unapplied) {
            experiment.settings.set(setting, value).expect("it was checked as it was set");
            // What the plan did to this setting before then, the user has overruled.
            experiment.changes.retain(|change| change.setting != setting || change.step > step);
        }
        experiment
    }

    pub fn is_unwanted(&self) -> bool {
        self.untouched_since.is_some_and(|start| start.elapsed() < CASUAL_START)
    }

    /// Says where the run is once it is large, and again whenever it has doubled.
    fn watch_size(&mut self, messages: &mut Messages) {
        if self.last_measured.elapsed() < Duration::from_secs(1) {
            return;
        }
        self.last_measured = Instant::now();
        if let Some(run) = StoredRun::at(self.record().folder.clone()).filter(|run| run.bytes >= self.large) {
            self.large = 2 * run.bytes;
            let place = std::path::absolute(&run.folder).unwrap_or(run.folder.clone());
            messages.announce(format!("This run takes {} in {}.", run.size(), place.display()));
        }
    }
}

/// Another run on the chart. The original of a fork trains on beside it.
pub struct Overlay {
    pub record: Arc<RunRecord>,
    pub trainer: Option<Trainer>,
}
