//! Ctrl-C, a polite kill and a hangup.

use std::{
    sync::OnceLock,
    time::{Duration, Instant},
};

use super::{Error, Result};

const SIGINT: i32 = 2;
/// `timeout` and some shells send one signal twice in a row, which must not count as a second Ctrl-C.
const ECHO: Duration = Duration::from_secs(1);

static FIRST: OnceLock<(i32, Instant)> = OnceLock::new();

/// Calls `handler`, on a thread of its own, in place of ending the process. A second request ends it at once.
pub fn on_interrupt(handler: impl Fn() + Send + 'static) -> Result<()> {
    let mut handler = Some(handler);
    listen(move |signal| {
        let (_, since) = FIRST.get_or_init(|| (signal, Instant::now()));
        match handler.take() {
            Some(handler) => drop(std::thread::spawn(handler)),
            None if since.elapsed() > ECHO => signal_hook::low_level::exit(exit_code().into()),
            None => {}
        }
    })
}

/// For work that was stopped: 128 plus the signal's number, as shells report it.
pub fn exit_code() -> u8 {
    128 + FIRST.get().map_or(SIGINT, |(signal, _)| *signal) as u8
}

#[cfg(unix)]
fn listen(heard: impl FnMut(i32) + Send + 'static) -> Result<()> {
    use signal_hook::{
        consts::{SIGHUP, SIGTERM},
        iterator::Signals,
    };

    // Without unsafe code, only Linux tells which signals are ignored. Elsewhere hangups are left alone, for `nohup`.
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mask = status.lines().find_map(|line| u128::from_str_radix(line.strip_prefix("SigIgn:")?.trim(), 16).ok());
    let ignored = |signal: i32| mask.map_or(signal == SIGHUP, |mask| mask >> (signal - 1) & 1 == 1);
    let wanted = [SIGINT, SIGTERM, SIGHUP].into_iter().filter(|&signal| !ignored(signal));
    let mut signals = Signals::new(wanted).map_err(Error::failure)?;
    std::thread::spawn(move || signals.forever().for_each(heard));
    Ok(())
}

#[cfg(not(unix))]
fn listen(mut heard: impl FnMut(i32) + Send + 'static) -> Result<()> {
    ctrlc::set_handler(move || heard(SIGINT)).map_err(Error::failure)
}
