//! Work that would hold up a frame, done on other threads.
//!
//! A [`JobQueue`] runs work and gives a [`Job`] for its answer. Dropping the job cancels the work, so
//! putting a newer job in its place is all that it takes to cancel an older one.

use std::{
    cell::Cell,
    panic::{AssertUnwindSafe, catch_unwind},
    sync::{
        Arc, Mutex, OnceLock,
        mpsc::{self, Receiver, Sender, TryRecvError},
    },
    thread,
    time::{Duration, Instant},
};

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::base::{Error, Result, Stop, lock, panic_message};
use crate::scene::Theme;

thread_local! {
    static AWAITED: Cell<bool> = const { Cell::new(false) };
}

/// Whether this thread has started a job or asked for an answer in vain since the last call. No other
/// thread can wake a window that sleeps on X11, so it stays awake for as long as this holds.
pub fn answer_is_awaited() -> bool {
    AWAITED.take()
}

type Work = Box<dyn FnOnce() + Send>;

/// Runs jobs in order, on a thread that starts with the first and ends with the last clone.
#[derive(Clone, Default)]
pub struct JobQueue(Arc<OnceLock<Sender<Work>>>);

impl JobQueue {
    /// Long work should look at its [`Stop`] now and then. A panic becomes an error. It draws in the caller's theme.
    pub fn run<T: Send + 'static>(&self, work: impl FnOnce(&Stop) -> Result<T> + Send + 'static) -> Job<T> {
        let (reply, answer) = mpsc::channel();
        let job = Job::answered_by(answer);
        let stop = job.stop.clone();
        let queue = self.0.get_or_init(|| {
            let (queue, inbox) = mpsc::channel::<Work>();
            thread::spawn(move || inbox.into_iter().for_each(|work| work()));
            queue
        });
        let theme = Theme::current();
        let guarded = move || {
            let _theme = theme.enter();
            let outcome = catch_unwind(AssertUnwindSafe(|| stop.check().and_then(|()| work(&stop))));
            let crashed = |message: &str| Error::Failure(format!("something crashed, which is a bug: {message}"));
            // Nobody listens to a job that was cancelled.
            let _ = reply.send(outcome.unwrap_or_else(|panic| Err(crashed(panic_message(&*panic)))));
        };
        queue.send(Box::new(guarded)).expect("the thread outlives its queue");
        job
    }
}

#[must_use = "dropping a job cancels it"]
pub struct Job<T> {
    stop: Stop,
    answer: Receiver<Result<T>>,
    started: Instant,
}

impl<T> Job<T> {
    /// For work that runs elsewhere, such as on a trainer's thread.
    pub fn answered_by(answer: Receiver<Result<T>>) -> Self {
        AWAITED.set(true);
        Self { stop: Stop::default(), answer, started: Instant::now() }
    }

    /// How long it has taken, once a person would wonder whether anything is happening.
    pub fn long_wait(&self) -> Option<Duration> {
        Some(self.started.elapsed()).filter(|time| *time > Duration::from_millis(500))
    }

    /// Takes the answer of the job in `slot`, and empties the slot, if it has come.
    pub fn take(slot: &mut Option<Self>) -> Option<Result<T>> {
        slot.as_ref()?.poll().inspect(|_| *slot = None)
    }

    /// The same for each of several jobs.
    pub fn take_all(jobs: &mut Vec<Self>) -> Vec<Result<T>> {
        let mut answers = Vec::new();
        jobs.retain(|job| job.poll().map(|answer| answers.push(answer)).is_none());
        answers
    }

    pub fn wait(self) -> Result<T> {
        self.answer.recv().unwrap_or(Err(Error::Stopped))
    }

    pub fn poll(&self) -> Option<Result<T>> {
        // An answer needs a frame too, to be seen.
        AWAITED.set(true);
        match self.answer.try_recv() {
            Ok(answer) => Some(answer),
            Err(TryRecvError::Empty) => None,
            Err(TryRecvError::Disconnected) => Some(Err(Error::Stopped)),
        }
    }
}

impl<T> Drop for Job<T> {
    fn drop(&mut self) {
        self.stop.request();
    }
}

/// The answer to a question that keeps changing. The last answer stays until the next arrives.
pub struct Latest<Question, Answer> {
    queue: JobQueue,
    asked: Option<Question>,
    job: Option<Job<Answer>>,
    answer: Option<Answer>,
    /// What the job has shown of its answer so far.
    part: Arc<Mutex<Option<Answer>>>,
    pool: Arc<OnceLock<ThreadPool>>,
    asked_at: Instant,
    rests_until: Instant,
}

impl<Question, Answer> Default for Latest<Question, Answer> {
    fn default() -> Self {
        Self {
            queue: JobQueue::default(),
            asked: None,
            job: None,
            answer: None,
            part: Arc::default(),
            pool: Arc::default(),
            asked_at: Instant::now(),
            rests_until: Instant::now(),
        }
    }
}

impl<Question: PartialEq, Answer: Send + 'static> Latest<Question, Answer> {
    /// Does nothing if this was the last question. Otherwise it cancels the work on that one.
    pub fn ask(&mut self, question: Question, work: impl FnOnce(&Stop) -> Result<Answer> + Send + 'static) {
        if self.is_new(&question) {
            self.asked = Some(question);
            self.job = Some(self.queue.run(work));
            self.asked_at = Instant::now();
        }
    }

    /// The same for work that shows parts of its answer on the way. It gets threads of its own, or it would wait in
    /// line behind training.
    pub fn ask_in_parts(
        &mut self,
        question: Question,
        work: impl FnOnce(&Stop, &(dyn Fn(Answer) + Sync)) -> Result<Answer> + Send + 'static,
    ) {
        if !self.is_new(&question) {
            return;
        }
        self.part = Arc::default();
        let (part, pool) = (self.part.clone(), self.pool.clone());
        self.ask(question, move |stop| {
            let threads = || {
                ThreadPoolBuilder::new()
                    .num_threads(rayon::current_num_threads())
                    .build()
                    .expect("threads can be started")
            };
            pool.get_or_init(threads).install(|| work(stop, &|answer| *lock(&part) = Some(answer)))
        });
    }

    /// Cancels the work, and does something else once it has stopped.
    pub fn instead<T: Send + 'static>(&mut self, work: impl FnOnce(&Stop) -> Result<T> + Send + 'static) -> Job<T> {
        self.job = None;
        self.queue.run(work)
    }

    /// Makes the next question a new one, whatever it is.
    pub fn forget(&mut self) {
        self.asked = None;
        self.job = None;
    }

    pub fn asked(&self) -> Option<&Question> {
        self.asked.as_ref()
    }

    /// Whether an answer that has only grown old may be worked out again. Beside training, such work takes at most a
    /// fifth of the time.
    pub fn has_rested(&self, training: bool) -> bool {
        !self.is_busy() && (!training || Instant::now() >= self.rests_until)
    }

    pub fn is_new(&self, question: &Question) -> bool {
        self.asked.as_ref() != Some(question)
    }

    /// Call once a frame. A failure is returned once, and leaves the last answer in place.
    pub fn poll(&mut self) -> Result<()> {
        lock(&self.part).take().into_iter().for_each(|part| self.answer = Some(part));
        if let Some(answer) = Job::take(&mut self.job) {
            self.part = Arc::default();
            self.rests_until = Instant::now() + (4 * self.asked_at.elapsed()).max(Duration::from_secs(1));
            self.answer = Some(answer?);
        }
        Ok(())
    }

    pub fn answer(&self) -> Option<&Answer> {
        self.answer.as_ref()
    }

    pub fn is_busy(&self) -> bool {
        self.job.is_some()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn settle(latest: &mut Latest<u8, u8>) -> Result<()> {
        while latest.is_busy() {
            latest.poll()?;
            thread::yield_now();
        }
        Ok(())
    }

    #[test]
    fn a_newer_question_cancels_the_older_and_the_last_answer_stays_meanwhile() {
        let mut latest = Latest::default();
        latest.ask(1, |_| Ok(10));
        settle(&mut latest).unwrap();
        let (begin, begun) = mpsc::channel();
        latest.ask(2, move |stop| {
            begin.send(()).unwrap();
            while !stop.requested() {
                thread::yield_now();
            }
            Ok(20)
        });
        begun.recv().unwrap();
        answer_is_awaited();
        latest.poll().unwrap();
        assert!(latest.answer() == Some(&10) && answer_is_awaited());

        latest.ask(3, |_| Ok(30));
        latest.ask(3, |_| Ok(31));
        settle(&mut latest).unwrap();
        answer_is_awaited();
        latest.poll().unwrap();
        assert!(latest.answer() == Some(&30) && !answer_is_awaited());
    }

    #[test]
    fn a_panic_is_an_error_and_the_queue_goes_on() {
        let queue = JobQueue::default();
        assert!(queue.run::<()>(|_| panic!("oh dear")).wait().unwrap_err().to_string().contains("oh dear"));
        assert_eq!(queue.run(|_| Ok(1)).wait(), Ok(1));
    }
}
