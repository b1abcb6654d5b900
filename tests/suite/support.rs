use std::{
    fs,
    path::PathBuf,
    process::{Child, Command, Output},
};

use serde_json::Value;
use tempfile::TempDir;

pub use crate::common::*;

/// As Ctrl-C does. Where there are no signals, it is killed.
pub fn interrupt(child: &mut Child) {
    #[cfg(unix)]
    rustix::process::kill_process(rustix::process::Pid::from_child(child), rustix::process::Signal::INT).unwrap();
    #[cfg(not(unix))]
    child.kill().unwrap();
}

/// An empty folder in which to run the real binary.
pub struct Desk(TempDir);

impl Desk {
    pub fn new() -> Self {
        // Tests that run in the background inherit an ignored Ctrl-C. A handler is not inherited, so children hear it.
        static HEAR_CTRL_C: std::sync::Once = std::sync::Once::new();
        HEAR_CTRL_C.call_once(|| {
            let always = std::sync::Arc::new(true.into());
            signal_hook::flag::register_conditional_default(signal_hook::consts::SIGINT, always).unwrap();
        });
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn command(&self, line: &str) -> Command {
        // `.ci/cross` names the Windows build here, for the tests of the window.
        let program = std::env::var_os("TETRARIUM_UNDER_TEST").unwrap_or(env!("CARGO_BIN_EXE_tetrarium").into());
        self.prepare(Command::new(program), line)
    }

    /// The same under a shell's `ulimit`. Writing past a limit on files is then an error, not a signal.
    pub fn limited(&self, limit: &str, line: &str) -> Command {
        let mut shell = Command::new("sh");
        shell.args(["-c", &format!("trap '' XFSZ; ulimit {limit}; exec \"$0\" \"$@\"")]);
        shell.arg(env!("CARGO_BIN_EXE_tetrarium"));
        self.prepare(shell, line)
    }

    pub fn prepare(&self, mut command: Command, line: &str) -> Command {
        command.args(line.split_whitespace()).current_dir(self.0.path());
        command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").env("TETRARIUM_DATA", self.path("data/tetrarium"));
        command
    }

    fn output(&self, line: &str) -> Output {
        self.command(line).output().unwrap()
    }

    /// Standard output of a call that must succeed.
    pub fn run(&self, line: &str) -> String {
        let output = self.output(line);
        assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    pub fn json(&self, line: &str) -> Value {
        serde_json::from_str(&self.run(&format!("{line} --json"))).unwrap()
    }

    /// Checks that the call is refused as bad input, with a message that holds each of `parts`.
    pub fn refuses(&self, line: &str, parts: &[&str]) {
        fails(self.command(line), 2, parts);
    }

    /// A run's champion and metrics, without the timings.
    pub fn results(&self, run: &str) -> (String, Vec<String>) {
        let untimed = |line: &str| {
            line.split(',')
                .enumerate()
                .filter(|(column, _)| *column != 3)
                .map(|(_, field)| format!("{field},"))
                .collect()
        };
        (
            self.read(&format!("{run}/champion.ron")),
            self.read(&format!("{run}/metrics.csv")).lines().map(untimed).collect(),
        )
    }
}

/// Checks that it exits with `code`, prints no result, and gives a message that holds each of `parts`.
#[track_caller]
pub fn fails(mut command: Command, code: i32, parts: &[&str]) {
    let output = command.output().unwrap();
    let message = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.code(), Some(code), "{command:?}: {message}");
    assert!(parts.iter().all(|part| message.contains(part)), "{command:?}: {message}");
    assert!(output.stdout.is_empty());
}
