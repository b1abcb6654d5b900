//! The report of a crash, and the word of it at the next start.

use std::{
    backtrace::Backtrace,
    env::consts::{ARCH, OS},
    fmt::Display,
    fs,
    path::PathBuf,
    time::SystemTime,
};

use crate::{base::files, window::shell::Places};

/// A job may crash again in every frame.
const MOST_BYTES: usize = 20_000;
const MOST_LINES_OF_CALLS: usize = 60;

#[derive(Clone)]
pub struct CrashReport {
    pub path: PathBuf,
    /// This file exists until the user has been told.
    untold: PathBuf,
}

impl CrashReport {
    pub fn among(places: &Places) -> Self {
        let path = places.crash_report();
        Self { untold: path.with_extension("untold"), path }
    }

    /// A report that the user has been told of is replaced. Any other is added to, since the first crash says most.
    pub fn add(&self, panic: impl Display) {
        let earlier = self.untold.exists().then(|| fs::read_to_string(&self.path).ok()).flatten().unwrap_or_default();
        if earlier.len() > MOST_BYTES {
            return;
        }
        let calls = Backtrace::force_capture().to_string();
        let text = format!(
            "{earlier}Tetrarium {} on {OS} {ARCH}, at {}\n{panic}\n{}\n\n",
            env!("CARGO_PKG_VERSION"),
            humantime::format_rfc3339_seconds(SystemTime::now()),
            calls.lines().take(MOST_LINES_OF_CALLS).collect::<Vec<_>>().join("\n"),
        );
        // In the middle of a crash, nothing more can be done about a failure.
        let _ = fs::create_dir_all(self.path.with_file_name(""));
        let _ = files::write_text(&self.path, &text).and_then(|()| files::write_text(&self.untold, ""));
    }

    /// What to say of a crash since the last start. It is given once.
    pub fn news(&self) -> Option<String> {
        fs::remove_file(&self.untold).ok()?;
        Some(format!("Something crashed last time, which is a bug. There is a report in {}", self.path.display()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_report_stays_short_and_is_told_of_once() {
        let desk = tempfile::tempdir().unwrap();
        let report = CrashReport::among(&Places::within(&desk.path().join("data")));
        let text = || fs::read_to_string(&report.path).unwrap();
        assert_eq!(report.news(), None);
        report.add("the cause");
        (0..9).for_each(|_| report.add("an echo ".repeat(1_000)));
        assert!(text().contains("the cause") && text().contains("an echo") && text().len() < 2 * MOST_BYTES);
        assert!(report.news().unwrap().contains("crash-report.txt"));
        assert_eq!(report.news(), None);
        report.add("another day");
        assert!(text().contains("another day") && !text().contains("the cause"));
    }
}
