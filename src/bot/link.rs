//! A bot's process. Threads do its reading and writing, so that no bot can make us wait for ever.

use std::{
    io::{BufReader, Write},
    process::{Child, Command, ExitStatus, Stdio},
    sync::mpsc::{self, Receiver, RecvTimeoutError, Sender},
    thread,
    time::{Duration, Instant},
};

use super::messages::{self, FromBot, ToBot};
use crate::base::{Error, Result};

/// How long a bot has to exit before it is killed.
const GRACE: Duration = Duration::from_millis(500);

#[derive(Debug)]
pub struct Link {
    child: Child,
    outbox: Sender<String>,
    inbox: Receiver<Result<FromBot>>,
}

impl Link {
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
        Ok(Self { child, outbox, inbox })
    }

    pub fn send(&self, message: &ToBot) {
        // A bot that has gone is noticed when its answer is due.
        let _ = self.outbox.send(messages::line(message));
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
                    let end = self.wait().map_or("closed its output".into(), |status| format!("ended ({status})"));
                    return Err(Error::Failure(format!("{end} before it sent `{what}`")));
                }
            }
        }
        Err(Error::Failure(format!("sent no `{what}` within {} seconds", patience.as_secs())))
    }

    fn wait(&mut self) -> Option<ExitStatus> {
        let deadline = Instant::now() + GRACE;
        loop {
            match self.child.try_wait() {
                Ok(None) if Instant::now() < deadline => thread::sleep(Duration::from_millis(2)),
                status => return status.ok().flatten(),
            }
        }
    }
}

impl Drop for Link {
    fn drop(&mut self) {
        self.send(&ToBot::Quit);
        if self.wait().is_none() {
            // There is nothing more to try if this fails.
            let _ = self.child.kill().and_then(|()| self.child.wait());
        }
    }
}
