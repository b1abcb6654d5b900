//! Trains a run on a thread of its own. The command line and the window hold the same handle.

use std::{
    io::{self, Write},
    panic::{AssertUnwindSafe, catch_unwind},
    sync::{
        Arc, Mutex,
        mpsc::{self, Receiver, RecvTimeoutError, Sender},
    },
    thread::{self, JoinHandle},
    time::{Duration, Instant},
};

use super::{Experiment, Run, RunRecord};
use crate::{
    base::{Error, Result, Stop, lock, panic_message},
    learn::Snapshot,
};

const CHECKPOINT_INTERVAL: Duration = Duration::from_secs(2);
/// Checkpoints that are slow to write come further apart, to take one part in this many of the time.
const WORK_PER_CHECKPOINT: u32 = 20;

/// The run as it was after the last step or edit.
#[derive(Clone)]
pub struct TrainerStatus {
    pub record: Arc<RunRecord>,
    /// The last step, unless it was taken before the run was opened and the learner keeps no population.
    pub snapshot: Option<Arc<Snapshot>>,
    /// Training goes on until this many steps are done.
    pub goal: u64,
    /// The least time from the start of one step to the start of the next.
    pub pace: Duration,
    /// Whether a step or a play-off is under way, as one can still be just after a pause.
    pub stepping: bool,
    /// If not, no snapshot is kept, so a generation's losers are freed before the next is bred.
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
            snapshot: run.last_snapshot().map(Arc::new),
            goal: 0,
            pace: Duration::ZERO,
            stepping: false,
            watched: true,
            failure: None,
        };
        let status = Arc::new(Mutex::new(status));
        let stop = Stop::default();
        let (requests, inbox) = mpsc::channel();
        let worker = Worker {
            unsaved: false,
            run,
            status: status.clone(),
            stop: stop.clone(),
            last_start: None,
            next_save: Instant::now(),
        };
        Self { status, requests, stop, thread: Some(thread::spawn(move || worker.work(&inbox))) }
    }

    /// For a caller that never looks at [`TrainerStatus::snapshot`].
    pub fn unwatched(self) -> Self {
        self.steer(|status| (status.watched, status.snapshot) = (false, None));
        self
    }

    pub fn status(&self) -> TrainerStatus {
        lock(&self.status).clone()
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

    pub fn set_pace(&self, pace: Duration) {
        self.steer(|status| status.pace = pace);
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
    last_start: Option<Instant>,
    unsaved: bool,
    next_save: Instant,
}

impl Worker {
    fn work(mut self, inbox: &Receiver<Request>) -> Result<()> {
        while !self.stop.requested() {
            let (training, pace) = {
                let status = lock(&self.status);
                (status.training(), status.pace)
            };
            let wait = self.last_start.map_or(Duration::ZERO, |start| pace.saturating_sub(start.elapsed()));
            let outcome = match inbox.recv_timeout(if training { wait } else { CHECKPOINT_INTERVAL }) {
                Ok(request) => {
                    request(&mut self.run);
                    // Only after steps of our own: opening a run changes nothing.
                    if self.last_start.is_some() { self.finish_if_paused() } else { Ok(()) }
                }
                Err(RecvTimeoutError::Disconnected) => break,
                Err(RecvTimeoutError::Timeout) if training => {
                    lock(&self.status).stepping = true;
                    let stepped = self.step().and_then(|()| self.finish_if_paused());
                    lock(&self.status).stepping = false;
                    stepped.and_then(|()| self.save_if_due())
                }
                Err(RecvTimeoutError::Timeout) => self.save_if_due(),
            };
            if let Err(failure) = outcome
                && failure != Error::Stopped
            {
                let mut status = lock(&self.status);
                (status.goal, status.failure) = (0, Some(failure));
            }
        }
        inbox.try_iter().for_each(|request| request(&mut self.run));
        self.save()?;
        // The work is safe by now, so a user who will not wait for this loses nothing.
        self.play_off(&Stop::default())?;
        self.save()?;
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
        let outcome = catch_unwind(AssertUnwindSafe(|| self.run.finish(stop)));
        self.unsaved = true;
        let mut status = lock(&self.status);
        status.record = Arc::new(self.run.record.clone());
        status.stepping = false;
        outcome.unwrap_or_else(|panic| Err(crashed(&*panic)))
    }

    fn step(&mut self) -> Result<()> {
        self.last_start = Some(Instant::now());
        // The run is as it was after a panic too, since a step works on a copy.
        let outcome = catch_unwind(AssertUnwindSafe(|| self.run.step(&self.stop)));
        let snapshot = Arc::new(outcome.unwrap_or_else(|panic| Err(crashed(&*panic)))?);
        self.unsaved = true;
        let record = Arc::new(self.run.record.clone());
        let mut status = lock(&self.status);
        status.record = record;
        let outdated = if status.watched { status.snapshot.replace(snapshot) } else { Some(snapshot) };
        // Freeing a large population takes a while, and must not keep the window waiting for the lock.
        drop(status);
        drop(outdated);
        Ok(())
    }

    fn save(&mut self) -> Result<()> {
        if self.unsaved {
            self.run.save()?;
            self.unsaved = false;
        }
        Ok(())
    }

    fn save_if_due(&mut self) -> Result<()> {
        let started = Instant::now();
        if self.unsaved && started >= self.next_save {
            self.save()?;
            self.next_save = Instant::now() + CHECKPOINT_INTERVAL.max(started.elapsed() * WORK_PER_CHECKPOINT);
        }
        Ok(())
    }
}

fn crashed(panic: &(dyn std::any::Any + Send)) -> Error {
    Error::Failure(format!("the learner crashed, which is a bug: {}", panic_message(panic)))
}
