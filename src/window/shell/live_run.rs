//! The run on view: its trainer, and the settings as the user has them.

use std::{
    path::PathBuf,
    time::{Duration, Instant},
};

use indicatif::DecimalBytes;

use super::{Action, Messages, NamedPlayer, Stored};
use crate::{
    base::{Error, Result, Seed, numbers::count},
    game::Rules,
    lab::{Change, ChosenParent, Experiment, Island, Release, Run, RunRecord, Trainer, TrainerStatus, key},
    learn::{START, Start},
    player::Player,
    settings::{Category, Declaration, Settings, Value},
    window::jobs::{Job, Latest},
};

/// A slider that is held still for this long counts as moved, without being let go.
const SLIDER_REST: Duration = Duration::from_millis(400);

/// A default run that is left untouched is kept only if it lasts this long.
const CASUAL_START: Duration = Duration::from_secs(60);
const LARGE_RUN: u64 = 100_000_000;

pub struct LiveRun {
    pub trainer: Trainer,
    pub status: TrainerStatus,
    /// What the settings panel shows: the live settings, and the others as a restart will have them.
    pub settings: Settings,
    /// The island that `settings` are for. With no name, they are for all.
    pub scope: String,
    /// As the next step will have them.
    pub islands: Vec<Island>,

    /// A live setting that is being moved, and when it last did.
    moving: Option<(&'static str, Instant)>,
    /// Edits that the trainer has yet to get to.
    edits: Vec<Job<()>>,
    pause_at: Option<Instant>,
    reported: Option<Error>,
    opened: Instant,
    /// When a default run began, until the user does anything to it.
    pub untouched_since: Option<Instant>,
    /// Its bytes on disk, by seconds since it was opened.
    size: Latest<u64, u64>,
    /// The size that is next announced.
    large: u64,
}

impl LiveRun {
    pub fn new(run: Run) -> Self {
        let trainer = Trainer::start(run);
        trainer.permit(0);
        let status = trainer.status();
        Self {
            settings: status.record.settings(),
            scope: String::new(),
            islands: status.record.experiment.islands_at(status.record.progress.step + 1),

            trainer,
            status,
            moving: None,
            edits: Vec::new(),
            pause_at: None,
            reported: None,
            opened: Instant::now(),
            untouched_since: None,
            size: Latest::default(),
            large: LARGE_RUN,
        }
    }

    pub fn record(&self) -> &RunRecord {
        &self.status.record
    }

    /// How far the step under way has come, in words and as a share.
    pub fn progress(&self) -> Option<(String, f32)> {
        let (what, done, total) = self.trainer.progress().filter(|_| self.status.stepping)?;
        Some((format!("{} of {} {what}", count(done), count(total)), done as f32 / total as f32))
    }

    pub fn is_busy(&self) -> bool {
        self.status.training() || self.status.stepping || self.moving.is_some()
    }

    /// Lets training go as far as `step`.
    pub fn permit(&self, step: u64) {
        if self.status.permit != step {
            self.trainer.permit(step);
        }
    }

    pub fn train_for(&mut self, steps: Option<u64>, time: Option<Duration>) {
        self.send_change();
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
        let edited = Job::take_all(&mut self.edits).into_iter().map(|outcome| messages.check(outcome)).count() > 0;

        let earlier = std::mem::replace(&mut self.status, self.trainer.status());
        let stepped = earlier.record.progress.step != self.record().progress.step;

        // The run has the last word: it may refuse a change, or be repeating logged ones.
        if (stepped || edited) && self.moving.is_none() && self.edits.is_empty() {
            self.follow(&self.status.record.clone().experiment);
        }
        if self.reported != self.status.failure {
            self.reported = self.status.failure.clone();
            messages.check(self.reported.clone().map_or(Ok(()), |failure| Err(failure.at("training has stopped"))));
        }
    }

    /// Shows the world and the live settings that `experiment` has for the next step.
    pub fn follow(&mut self, experiment: &Experiment) {
        let next = self.record().progress.step + 1;
        self.islands = experiment.islands_at(next);
        let own = self.islands.iter().find(|island| island.id() != 0 && island.name == self.scope);
        let live = own.map_or_else(|| experiment.settings_at(next), |island| island.settings.clone());
        if own.is_none() {
            self.scope.clear();
        }
        for (declared, value) in live.iter().filter(|(declared, _)| declared.live) {
            self.settings.set(declared.name, value).expect("it is a value of the same setting");
        }
    }

    pub fn show_sliders_of(&mut self, island: String) {
        self.send_change();
        self.scope = island;
        self.follow(&self.status.record.clone().experiment);
    }

    /// The change that gives an island another world. In a season, that is the season's.
    pub fn move_to(&self, island: &str, rules: Rules) -> Change {
        let home = self.islands.iter().find(|it| it.name == island);
        let is_away = home.is_some_and(|home| home.seasons.as_ref().is_some_and(|seasons| seasons.is_away));
        let key = if is_away { key::SEASON_RULES } else { key::RULES };
        Change::of_rules(0, &home.map_or(key.into(), |home| home.key(key)), rules)
    }

    /// The run's plan with these changes in its next step, unless they would be refused.
    pub fn planned_with(&self, changes: Vec<Change>) -> Result<Experiment> {
        let mut experiment = self.record().experiment.clone();
        log_in(&mut experiment, self.record().progress.step + 1, changes).map(|()| experiment)
    }

    pub fn change(&mut self, changes: Vec<Change>) -> Result<()> {
        self.send_change();
        self.follow(&self.planned_with(changes.clone())?);
        self.edit(|experiment, step| log_in(experiment, step, changes));
        Ok(())
    }

    pub fn release(&mut self, NamedPlayer { name, saved }: NamedPlayer, copies: usize, island: String) -> Result<()> {
        let living = self.status.lineage.tree.living_families();
        let release = Release { step: self.record().progress.step + 1, copies: Some(copies), island, living };
        self.record().experiment.clone().release(&saved, release.clone()).map_err(|error| error.at(name))?;
        self.edit(move |experiment, step| experiment.release(&saved, Release { step, ..release }));
        Ok(())
    }

    /// Takes a step if training is paused, so that what was just done can be seen.
    pub fn show_it(&self) {
        if !self.trainer.status().training() {
            self.trainer.step_once();
        }
    }

    pub fn set(&mut self, setting: &'static str, value: &Value) -> Result<()> {
        let (declared, shown) = self.settings.find(setting)?.clone();
        self.settings.set(setting, value)?;
        if declared.live && shown != *value {
            if self.moving.is_some_and(|(name, _)| name != setting) {
                self.send_change();
            }
            self.moving = Some((setting, Instant::now()));
        }
        Ok(())
    }

    /// Hands the setting that was being moved to the trainer, which logs it.
    pub fn send_change(&mut self) {
        if let Some((name, _)) = self.moving.take()
            && let Ok((_, value)) = self.settings.find(name).cloned()
        {
            let key = if self.scope.is_empty() { name.into() } else { format!("{}.{name}", self.scope) };
            self.edit(move |experiment, step| experiment.change(step, &key, &value));
        }
    }

    pub fn edit(&mut self, edit: impl FnOnce(&mut Experiment, u64) -> Result<()> + Send + 'static) {
        self.edits.push(Job::answered_by(self.trainer.edit(edit)));
    }

    pub fn accepts_parent(&self, player: &dyn Player) -> bool {
        let Experiment { method, rules, challenge, .. } = &self.record().experiment;
        challenge.is_none()
            && (method.accepts_parent)(player, self.record().progress.step + 1, rules, &self.record().settings())
                .is_ok()
    }

    pub fn accepts_newcomer(&self, player: &dyn Player) -> bool {
        self.settings.has(&START) && self.accepts_parent(player)
    }

    /// Whether a restart under `rules` could begin from copies of the player.
    pub fn can_start_from(&self, player: &dyn Player, rules: &Rules) -> bool {
        let fits = (self.record().experiment.method.accepts_parent)(player, 1, rules, &self.settings);
        self.settings.has(&START)
            && self.record().experiment.challenge.is_none()
            && player.check(rules).and(fits).is_ok()
    }

    /// The settings that make a difference, as the others now stand, and that no challenge has fixed.
    pub fn applying(&self) -> impl Iterator<Item = &Declaration> {
        self.settings
            .iter()
            .map(|(declared, _)| declared)
            .filter(|it| self.settings.applies(it) && self.record().experiment.leaves_free(it))
    }

    /// Those that the preset names, or else the first few that are live.
    pub fn sliders(&self) -> Vec<&'static str> {
        let live =
            self.applying().filter(|it| it.live && it.category != Category::Design).map(|declared| declared.name);
        Some(self.record().experiment.sliders.clone())
            .filter(|named| !named.is_empty())
            .unwrap_or_else(|| live.take(4).collect())
    }

    /// Has the next step bred from these alone.
    pub fn breed_from(&mut self, parents: Vec<NamedPlayer>) {
        self.edit(|experiment, step| {
            parents.into_iter().try_for_each(|named| experiment.invite(ChosenParent::new(step, named.saved.player)))
        });
        self.show_it();
    }

    /// Copies the run between two steps, with its branches.
    pub fn copy_to(&mut self, folder: PathBuf) -> Job<Vec<Action>> {
        self.send_change();
        let copy =
            move |run: &mut Run| run.copy(&folder).map(|()| vec![Action::tell(format!("Saved {}", folder.display()))]);
        Job::answered_by(self.trainer.between_steps(copy))
    }

    /// Whether a setting has been changed in a way that only a restart applies.
    pub fn awaits_restart(&self) -> bool {
        let experiment = &self.record().experiment;
        let mut pairs = self.settings.iter().zip(experiment.settings.iter());
        pairs.any(|((declared, now), (_, then))| !declared.live && now != then)
    }

    /// The run's plan, with what the user has changed since as its starting settings.
    pub fn as_experiment(&self, seed: Option<Seed>) -> Result<Experiment> {
        let record = self.record();
        let mut experiment = Experiment { seed, names: Vec::new(), ..record.experiment.clone() };
        experiment.chosen_parents.retain(|guest| {
            guest.is_founder() && (!self.awaits_restart() || self.settings.get(&START) == Start::Copies)
        });
        let next = record.progress.step + 1;
        let applied = record.settings();
        let unapplied = self
            .settings
            .iter()
            .zip(applied.iter())
            .filter(|(shown, applied)| shown != applied && (self.scope.is_empty() || !shown.0.live));
        let unapplied = unapplied.map(|((declared, value), _)| (next, declared.name, value));
        let logged = record.experiment.changes.iter().filter(|change| change.logged && change.step <= next);
        let logged = logged.filter(|change| applied.find(&change.setting).is_ok());
        let logged = logged.map(|change| (change.step, change.setting.as_str(), &change.value));
        for (step, setting, value) in logged.chain(unapplied) {
            experiment.settings.set(setting, value).expect("it was checked as it was set");
            // What the plan did to this setting before then, the user has overruled.
            experiment.changes.retain(|change| change.setting != setting || change.step > step);
        }
        if record.experiment.has_edited_world(next) {
            experiment.start_on(&self.islands, &applied)?;
        }
        Ok(experiment)
    }

    pub fn is_unwanted(&self) -> bool {
        self.untouched_since.is_some_and(|start| start.elapsed() < CASUAL_START)
    }

    /// Says where the run is once it is large, and again whenever it has doubled.
    fn watch_size(&mut self, messages: &mut Messages) {
        let folder = self.record().folder.clone();
        self.size.ask(self.opened.elapsed().as_secs(), |_| Ok(Stored::run(folder).map_or(0, |run| run.bytes)));
        messages.check(self.size.poll());
        if let Some(&bytes) = self.size.answer().filter(|&&bytes| bytes >= self.large) {
            self.large = 2 * bytes;
            let folder = std::path::absolute(&self.record().folder).unwrap_or_default();
            messages.announce(format!("This run takes {} in {}.", DecimalBytes(bytes), folder.display()));
        }
    }
}

fn log_in(experiment: &mut Experiment, step: u64, changes: Vec<Change>) -> Result<()> {
    experiment.log(changes.into_iter().map(|change| Change { step, ..change }).collect())
}
