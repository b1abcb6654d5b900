//! Helpers that need no binary. The unit tests share them, through `src/testing.rs`.

use std::{
    fs,
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

/// Fails if it has not come true in a minute.
#[track_caller]
#[cfg_attr(not(unix), allow(dead_code, reason = "of the unit tests, only those of bots wait"))]
pub fn wait_until(mut done: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(60);
    while !done() {
        assert!(Instant::now() < deadline, "it never happened");
        std::thread::sleep(Duration::from_millis(3));
    }
}

/// Every file under a folder, with its path from there.
pub fn contents(folder: &Path) -> Vec<(PathBuf, Vec<u8>)> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap).filter(|entry| entry.file_name() != ".lock") {
        let name = PathBuf::from(entry.file_name());
        if entry.path().is_dir() {
            files.extend(contents(&entry.path()).into_iter().map(|(inner, bytes)| (name.join(inner), bytes)));
        } else {
            files.push((name, fs::read(entry.path()).unwrap()));
        }
    }
    files.sort();
    files
}

pub fn copy_folder(from: &Path, to: &Path) {
    for (name, bytes) in contents(from) {
        fs::create_dir_all(to.join(&name).parent().unwrap()).unwrap();
        fs::write(to.join(name), bytes).unwrap();
    }
}

/// How much of something a test does. The variable asks for more than the usual.
pub fn effort(variable: &str, usual: u64) -> u64 {
    std::env::var(variable).map_or(usual, |text| text.parse().unwrap())
}

pub fn stored(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/format-1").join(name)
}

pub fn stored_runs() -> Vec<PathBuf> {
    let mut runs: Vec<_> = fs::read_dir(stored("runs")).unwrap().map(|entry| entry.unwrap().path()).collect();
    runs.sort();
    runs
}
