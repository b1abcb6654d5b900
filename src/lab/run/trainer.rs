//! Trains a run on a thread of its own. The command line and the window hold the same handle.

use std::{
    io::{self, Write},
    sync::{
        Arc, Mutex,
        mpsc::{self, Receiver, RecvTimeoutError, Sender},
    },
    thread::{self, JoinHandle},
    time::Duration,
};

use super::{
    Experiment, Run, RunRecord,
    training::{CHECKPOINT_INTERVAL, crashed},
};
use crate::{
    base::{Error, Result, Stop, lock},
    diagram::Diagram,
    lab::history::{Lineage, Population},
    learn::Snapshot,
};

/// What there is to show of a step. It holds only a sample of the players, so that the others can be freed.
pub struct LastStep {
    pub population: Arc<Population>,
    /// The learner's picture of its own state.
    pub diagram: Diagram,
}

impl LastStep {
    fn of(step: u64, snapshot: Snapshot) -> Self {
        Self { population: Arc::new(Population::of(step, &snapshot)), diagram: snapshot.view }
    }

    /// The last step of a run that has just been opened. The history knows the parents, which a checkpoint does not.
    fn recall(run: &Run) -> Option<Self> {
        let step = run.record.progress.step;
        let Some(population) = run.lineage().stored_population(step).ok().flatten().map(Arc::new) else {
            return run.last_snapshot().map(|snapshot| Self::of(step, snapshot));
        };

        Some(Self { population, diagram: run.last_snapshot().map(|snapshot| snapshot.view).unwrap_or_default() })
    }
}

/// The run as it was after the last step or edit.
#[derive(Clone)]
pub struct TrainerStatus {
    pub record: Arc<RunRecord>,
    /// The last step, unless it was taken before the run was opened and the learner keeps no population.
    pub last_step: Option<Arc<LastStep>>,
    pub lineage: Lineage,
    /// Training goes on until this many steps are done.
    pub goal: u64,
    /// Training waits after this step until the permit is raised, so that the screen can keep up.
    pub permit: u64,
    /// Whether a step or a play-off is under way, as one can still be just after a pause.
    pub stepping: bool,
    /// Whether anyone looks at `last_step`. If not, no players are kept, so all of a generation's losers are freed before the next is bred.
    watched: bool,
    /// Why training has halted.
    pub failure: Option<Error>,
}

impl TrainerStatus {
    pub fn training(&self) -> bool {
        self.record.progress.step < self.goal
    }
}

type Request = Box<dyn FnOnce(&mut Run) + Send>;

/// No method but `finish` waits for the trainer's thread. Dropping the handle finishes it.
pub struct Trainer {
    status: Arc<Mutex<TrainerStatus>>,
    requests: Sender<Request>,
    stop: Stop,
    thread: Option<JoinHandle<Result<()>>>,
}

impl Trainer {
    /// Starts paused.
    pub fn start(run: Run) -> Self {
        let status = TrainerStatus {
            record: Arc::new(run.record.clone()),
            last_step: LastStep::recall(&run).map(Arc::new),
            lineage: run.lineage().clone(),
            goal: 0,
            permit: u64::MAX,
            stepping: false,
            watched: true,
            failure: None,
        };
        let status = Arc::new(Mutex::new(status));
        let stop = Stop::default();
        let (requests, inbox) = mpsc::channel();
        let worker = Worker { run, status: status.clone(), stop: stop.clone(), has_stepped: false };
        Self { status, requests, stop, thread: Some(thread::spawn(move || worker.work(&inbox))) }
    }

    /// For a caller that never looks at [`TrainerStatus::last_step`].
    pub fn unwatched(self) -> Self {
        self.steer(|status| (status.watched, status.last_step) = (false, None));
        self
    }

    pub fn status(&self) -> TrainerStatus {
        lock(&self.status).clone()
    }

    /// What the step under way is working through, how many are done, and of how many.
    pub fn progress(&self) -> Option<(&'static str, u64, u64)> {
        self.stop.progress()
    }

    pub fn train_until(&self, goal: u64) {
        self.steer(|status| (status.goal, status.failure) = (goal, None));
    }

    /// The step under way is completed.
    pub fn pause(&self) {
        self.steer(|status| status.goal = 0);
    }

    pub fn step_once(&self) {
        self.steer(|status| (status.goal, status.failure) = (status.record.progress.step + 1, None));
    }

    pub fn permit(&self, step: u64) {
        self.steer(|status| status.permit = step);
    }

    /// Edits and saves the experiment before the next step, whose number `edit` is given.
    pub fn edit(&self, edit: impl FnOnce(&mut Experiment, u64) -> Result<()> + Send + 'static) -> Receiver<Result<()>> {
        let status = self.status.clone();
        self.between_steps(move |run| {
            edit(&mut run.record.experiment, run.record.progress.step + 1)?;
            lock(&status).record = Arc::new(run.record.clone());
            run.save_experiment()
        })
    }

    pub fn between_steps<T: Send + 'static>(
        &self,
        request: impl FnOnce(&mut Run) -> T + Send + 'static,
    ) -> Receiver<T> {
        let (answer, receiver) = mpsc::channel();
        // Nobody need listen for the answer, and a worker that is gone simply gives none.
        let _ = self.requests.send(Box::new(move |run| drop(answer.send(request(run)))));
        receiver
    }

    /// Abandons the step under way, and has the run saved.
    pub fn stop(&self) {
        self.stop.request();
        self.between_steps(|_| ());
    }

    /// Stops, and waits until the run is saved and its folder is free.
    pub fn finish(&mut self) -> Result<()> {
        self.stop();
        self.thread.take().map_or(Ok(()), |thread| thread.join().unwrap_or_else(|panic| Err(crashed(&*panic))))
    }

    fn steer(&self, steer: impl FnOnce(&mut TrainerStatus)) {
        steer(&mut lock(&self.status));
        self.between_steps(|_| ());
    }
}

impl Drop for Trainer {
    fn drop(&mut self) {
        if let Err(error) = self.finish() {
            // Standard error may have gone with the terminal.
            let _ = writeln!(io::stderr(), "error: {error}");
        }
    }
}

struct Worker {
    run: Run,
    status: Arc<Mutex<TrainerStatus>>,
    stop: Stop,
    has_stepped: bool,
}

impl Worker {
    fn work(mut self, inbox: &Receiver<Request>) -> Result<()> {
        while !self.stop.requested() {
            let training = {
                let status = lock(&self.status);
                status.training() && status.record.progress.step < status.permit
            };
            let outcome = match inbox.recv_timeout(if training { Duration::ZERO } else { CHECKPOINT_INTERVAL }) {
                Ok(request) => {
                    request(&mut self.run);
                    // A play-off is held only after this trainer has stepped, since opening a run must change nothing.
                    if self.has_stepped { self.finish_if_paused() } else { Ok(()) }
                }
                Err(RecvTimeoutError::Disconnected) => break,
                Err(RecvTimeoutError::Timeout) if training => {
                    lock(&self.status).stepping = true;
                    let stepped = self.step().and_then(|()| self.finish_if_paused());
                    lock(&self.status).stepping = false;
                    stepped
                }
                Err(RecvTimeoutError::Timeout) => self.run.save_if_due(),
            };
            // Saving may have pruned it.
            lock(&self.status).lineage = self.run.lineage().clone();
            if let Err(failure) = outcome
                && failure != Error::Stopped
            {
                let mut status = lock(&self.status);
                (status.goal, status.failure) = (0, Some(failure));
            }
        }
        inbox.try_iter().for_each(|request| request(&mut self.run));
        self.run.save_if_changed()?;
        // The run is saved by now, so a user who does not wait for the play-off loses nothing.
        self.play_off(&Stop::default())?;
        self.run.save_if_changed()?;
        self.run.save_experiment()
    }

    fn finish_if_paused(&mut self) -> Result<()> {
        if lock(&self.status).training() { Ok(()) } else { self.play_off(&self.stop.clone()) }
    }

    fn play_off(&mut self, stop: &Stop) -> Result<()> {
        if !self.run.record.awaits_play_off() {
            return Ok(());
        }
        lock(&self.status).stepping = true;
        let outcome = self.run.finish(stop);
        let mut status = lock(&self.status);
        status.record = Arc::new(self.run.record.clone());
        status.stepping = false;
        outcome
    }

    /// Only one, since requests are served between steps.
    fn step(&mut self) -> Result<()> {
        self.has_stepped = true;
        self.stop.begin("", 0);
        let next = self.run.record.progress.step + 1;
        self.run.train(
            &self.stop,
            |progress| progress.step >= next,
            |run, snapshot| publish(&self.status, run, snapshot),
        )?;
        if self.run.record.is_spent() {
            let mut status = lock(&self.status);
            (status.goal, status.record) = (0, Arc::new(self.run.record.clone()));
        }
        Ok(())
    }
}

fn publish(status: &Mutex<TrainerStatus>, run: &Run, snapshot: Snapshot) {
    let watched = lock(status).watched;
    let last_step = watched.then(|| Arc::new(LastStep::of(run.record.progress.step, snapshot)));
    let record = Arc::new(run.record.clone());
    let mut status = lock(status);
    status.record = record;
    status.lineage = run.lineage().clone();
    let outdated = std::mem::replace(&mut status.last_step, last_step);
    // Freeing a large population takes a while, and must not keep the window waiting for the lock.
    drop(status);
    drop(outdated);
}
