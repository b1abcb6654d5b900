//! A bot's process. Threads do its reading and writing, so that no bot can make us wait for ever.

use std::{
    io::{BufReader, Write},
    process::{Child, Command, ExitStatus, Stdio},
    sync::{
        Arc, Mutex, Weak,
        mpsc::{self, Receiver, RecvTimeoutError, Sender},
    },
    thread,
    time::{Duration, Instant},
};

use super::messages::{self, FromBot, ToBot};
use crate::base::{Error, Result, lock};

/// How long a bot has to exit before it is killed.
const GRACE: Duration = Duration::from_millis(500);

static RUNNING: Mutex<Vec<Weak<Process>>> = Mutex::new(Vec::new());

/// Ends every outside bot, for a program that is about to exit without running destructors.
pub fn quit_all() {
    let running: Vec<_> = lock(&RUNNING).iter().filter_map(Weak::upgrade).collect();
    thread::scope(|scope| running.iter().for_each(|process| drop(scope.spawn(|| process.quit()))));
}

#[derive(Debug)]
struct Process {
    child: Mutex<Child>,
    outbox: Sender<String>,
}

#[derive(Debug)]
pub struct Connection {
    process: Arc<Process>,
    inbox: Receiver<Result<FromBot>>,
}

impl Connection {
    /// Starts the program itself, with no shell. What it writes to standard error goes to ours.
    pub fn open(program: &str, arguments: &[String]) -> Result<Self> {
        let child = Command::new(program).args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
        let mut child = child.map_err(|cause| Error::Input(format!("cannot be started: {cause}")))?;
        let (mut input, output) = child.stdin.take().zip(child.stdout.take()).expect("both were piped");
        let ((outbox, lines), (heard, inbox)) = (mpsc::channel::<String>(), mpsc::sync_channel(16));
        thread::spawn(move || lines.iter().try_for_each(|line| input.write_all(line.as_bytes())));
        thread::spawn(move || {
            let mut output = BufReader::new(output);
            std::iter::from_fn(|| messages::read(&mut output).transpose()).all(|message| heard.send(message).is_ok())
        });
        let process = Arc::new(Process { child: Mutex::new(child), outbox });
        let mut running = lock(&RUNNING);
        running.retain(|process| process.strong_count() > 0);
        running.push(Arc::downgrade(&process));
        Ok(Self { process, inbox })
    }

    pub fn send(&self, message: &ToBot) {
        self.process.send(message);
    }

    /// Waits for the message that `wanted` takes, and passes over others. `what` names it.
    pub fn expect<T>(&mut self, what: &str, patience: Duration, wanted: impl Fn(FromBot) -> Option<T>) -> Result<T> {
        let deadline = Instant::now() + patience;
        while let Some(left) = deadline.checked_duration_since(Instant::now()) {
            match self.inbox.recv_timeout(left) {
                Ok(Ok(FromBot::Error { reason })) => {
                    return Err(Error::Failure(format!("refused to play: {reason:.200}")));
                }
                Ok(Ok(message)) => match wanted(message) {
                    Some(found) => return Ok(found),
                    None => continue,
                },
                Ok(Err(cause)) => return Err(Error::Failure(format!("broke the protocol: {cause}"))),
                Err(RecvTimeoutError::Timeout) => break,
                Err(RecvTimeoutError::Disconnected) => {
                    let end =
                        self.process.wait().map_or("closed its output".into(), |status| format!("ended ({status})"));
                    return Err(Error::Failure(format!("{end} before it sent `{what}`")));
                }
            }
        }
        Err(Error::Failure(format!("sent no `{what}` within {} seconds", patience.as_secs())))
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.process.quit();
    }
}

impl Process {
    fn send(&self, message: &ToBot) {
        // A bot that has gone is noticed when its answer is due.
        let _ = self.outbox.send(messages::line(message));
    }

    fn wait(&self) -> Option<ExitStatus> {
        let deadline = Instant::now() + GRACE;
        loop {
            let status = lock(&self.child).try_wait();
            match status {
                Ok(None) if Instant::now() < deadline => thread::sleep(Duration::from_millis(2)),
                status => return status.ok().flatten(),
            }
        }
    }

    fn quit(&self) {
        self.send(&ToBot::Quit);
        if self.wait().is_none() {
            let mut child = lock(&self.child);
            // There is nothing more to try if this fails.
            let _ = child.kill().and_then(|()| child.wait());
        }
    }
}
