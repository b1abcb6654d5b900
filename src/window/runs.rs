//! Starting, opening, forking and ending runs.

use std::{
    path::{Path, PathBuf},
    sync::mpsc::TryRecvError,
    time::{Duration, Instant},
};

use super::{
    App, Mode,
    editor::Editor,
    lanes::Named,
    panels::{chart::ChartPanel, recent::RecentRuns},
    places::same_folder,
    session::{Overlay, Session},
    watch::Watch,
};
use crate::{
    base::{Result, Seed, files},
    lab::{Experiment, Openable, Run, Trainer, delete_run, study::Findings},
    play::{Actor, Playback},
    scene::theme,
};

impl App {
    /// Trains in `folder`, or in a new one among the user's data.
    pub fn start_run(&mut self, mut experiment: Experiment, folder: Option<PathBuf>) -> Result<()> {
        experiment.seed.get_or_insert_with(Seed::fresh);
        let folder = folder.unwrap_or_else(|| self.places.new_run(&experiment.run_name()));
        self.adopt(Run::create(experiment, &folder)?);
        self.train_for(None, None);
        Ok(())
    }

    /// Makes `run` the one on view, paused. The one before is saved, and stays on the chart.
    pub fn adopt(&mut self, run: Run) {
        let discarded = self.discard_if_unwanted();
        self.messages.check(discarded);
        if let Some(Session { trainer, status, .. }) = self.replace_session(run) {
            self.overlay(Overlay { record: status.record, trainer: None });
            self.retire(trainer);
        }
        let forks: Vec<Trainer> = self.overlays.iter_mut().filter_map(|overlay| overlay.trainer.take()).collect();
        forks.into_iter().for_each(|trainer| self.retire(trainer));
    }

    fn replace_session(&mut self, run: Run) -> Option<Session> {
        self.messages.check(self.places.remember(&run.record.folder));
        (self.parents, self.chart) = (Vec::new(), ChartPanel::of(&run.record));
        let session = Session::new(run);
        session.trainer.set_pace(self.pace);
        let mut earlier = self.session.replace(session);
        earlier.iter_mut().for_each(Session::send_change);
        (self.watch, self.mode, self.playing) = (Watch::following(), Mode::Watch, true);
        earlier
    }

    pub fn open(&mut self, thing: Openable, path: &Path, seed: Seed) -> Result<()> {
        let name = files::short_name(path);
        match thing {
            Openable::Preset(experiment) => return self.start_run(experiment, None),
            Openable::Run(folder) => return self.open_run(&folder),
            Openable::Study(folder) => {
                self.study = Findings::gather(&[folder])?.pop();
                return Ok(());
            }
            Openable::Player(saved) => {
                self.watch.show_guest(Actor::fresh(&name, &saved.rules, saved.player.clone(), seed));
                self.pin(Named { name, saved });
            }
            Openable::Replay(replay) => {
                self.watch.show_guest(Actor { title: name, playback: Playback::of_replay(replay) })
            }
            Openable::Rules(rules) => {
                (self.editor, self.mode) = (Some(Editor::new(rules)), Mode::Rules);
                return Ok(());
            }
        }
        (self.mode, self.playing) = (Mode::Watch, true);
        Ok(())
    }

    fn open_run(&mut self, folder: &Path) -> Result<()> {
        let is_it = |other: &Path| same_folder(folder, other);
        if self.session.as_ref().is_some_and(|session| is_it(&session.record().folder)) {
            self.messages.tell("That run is open already");
            return Ok(());
        }
        self.release(folder)?;
        self.adopt(Run::open(folder)?);
        Ok(())
    }

    /// Starts again with the settings on view.
    pub(super) fn restart(&mut self, seed: Seed) {
        self.touch();
        let Some(session) = &self.session else { return };
        let started = self.start_run(session.as_experiment(Some(seed)), None);
        self.messages.check(started);
    }

    pub(super) fn fork(&mut self) {
        self.touch();
        let Some(session) = &mut self.session else { return };
        session.trainer.pause();
        let folder = self.places.new_run(&format!("{}-fork", session.record().experiment.run_name()));
        self.copying = Some((session.copy_to(folder), true));
    }

    pub(super) fn poll_other_runs(&mut self) {
        if let Some(session) = &self.session {
            for overlay in &mut self.overlays {
                // The original of a fork keeps step with it.
                let Some(trainer) = &overlay.trainer else { continue };
                let status = trainer.status();
                if status.goal != session.record().progress.step && status.failure.is_none() {
                    trainer.train_until(session.record().progress.step);
                }
                overlay.record = status.record;
            }
        }
        for mut trainer in self.retiring.extract_if(.., |trainer| trainer.finished()) {
            self.messages.check(trainer.finish());
        }
        match self.copying.take().map(|(answer, fork)| (answer.try_recv(), answer, fork)) {
            Some((Ok(copied), _, fork)) => {
                let outcome = copied.and_then(|folder| self.finish_copy(&folder, fork));
                self.messages.check(outcome);
            }
            Some((Err(TryRecvError::Empty), answer, fork)) => self.copying = Some((answer, fork)),
            _ => {}
        }
    }

    fn finish_copy(&mut self, folder: &Path, fork: bool) -> Result<()> {
        if !fork {
            self.messages.tell(format!("Saved {}", folder.display()));
        } else if let Some(Session { trainer, status, .. }) = self.replace_session(Run::open(folder)?) {
            trainer.set_pace(Duration::ZERO);
            self.overlay(Overlay { record: status.record, trainer: Some(trainer) });
            self.messages
                .tell("This is the copy. Change a setting and train: the original goes on beside it on the chart.");
        }
        Ok(())
    }

    pub(super) fn overlay(&mut self, overlay: Overlay) {
        self.overlays.push(overlay);
        if self.overlays.len() > theme::OVERLAYS.len() {
            self.remove_overlay(0);
        }
    }

    pub(super) fn remove_overlay(&mut self, index: usize) {
        self.overlays.remove(index).trainer.into_iter().for_each(|trainer| self.retire(trainer));
    }

    fn retire(&mut self, trainer: Trainer) {
        trainer.stop();
        self.retiring.push(trainer);
    }

    pub fn train_for(&mut self, steps: Option<u64>, time: Option<Duration>) {
        self.session.iter_mut().for_each(|session| session.train_for(steps, time));
    }

    pub(super) fn toggle_training(&mut self) {
        self.touch();
        match &self.session {
            Some(session) if session.trainer.status().training() => session.trainer.pause(),
            _ => self.train_for(None, None),
        }
    }

    /// The run of a start with no arguments. It is discarded if it ends young and untouched.
    pub fn start_default_run(&mut self, experiment: Experiment) -> Result<()> {
        if let Some(folder) = self.places.last_run() {
            let name = files::short_name(&folder);
            self.messages.offer(format!("Your last run, {name}, is under Open ▸ Recent runs."), folder);
        }
        self.start_run(experiment, None)?;
        self.session.iter_mut().for_each(|session| session.untouched_since = Some(Instant::now()));
        Ok(())
    }

    pub(super) fn touch(&mut self) {
        self.session.iter_mut().for_each(|session| session.untouched_since = None);
    }

    pub(super) fn list_recent_runs(&mut self) {
        self.recent = Some(RecentRuns { runs: self.places.recent_runs(), doomed: None });
    }

    pub(super) fn delete_run(&mut self, folder: &Path) -> Result<()> {
        self.release(folder)?;
        delete_run(folder)
    }

    /// This window may itself still hold the folder.
    fn release(&mut self, folder: &Path) -> Result<()> {
        self.overlays.retain(|overlay| !same_folder(folder, &overlay.record.folder));
        self.retiring.drain(..).try_for_each(|mut trainer| trainer.finish())
    }

    fn discard_if_unwanted(&mut self) -> Result<()> {
        let Some(mut session) = self.session.take_if(|session| session.is_unwanted()) else { return Ok(()) };
        session.trainer.finish()?;
        delete_run(&session.record().folder)
    }

    /// Saves everything, and waits for that. Returns the folder of the run on view.
    pub fn close(&mut self) -> Result<Option<PathBuf>> {
        let discarded = self.discard_if_unwanted();
        self.session.iter_mut().for_each(Session::send_change);
        let folder = self.session.as_ref().map(|session| session.record().folder.clone());
        let forks = self.overlays.drain(..).filter_map(|overlay| overlay.trainer);
        let trainers =
            self.session.take().map(|session| session.trainer).into_iter().chain(forks).chain(self.retiring.drain(..));
        let outcomes: Vec<_> =
            trainers.map(|mut trainer| trainer.finish()).chain([self.recorder.close(), discarded]).collect();
        outcomes.into_iter().collect::<Result<()>>().map(|()| folder)
    }
}
