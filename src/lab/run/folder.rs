//! The files of a run folder, and the lock that gives one process the right to write them.

use std::{
    fs::{self, File, TryLockError},
    io,
    path::{Path, PathBuf},
};

use crate::{
    base::{Error, Result, files},
    require,
};

pub const EXPERIMENT: &str = "experiment.ron";
pub const METRICS: &str = "metrics.csv";
pub const CHAMPION: &str = "champion.ron";
pub const CHECKPOINT: &str = "checkpoint.bin";
pub(super) const WEIGHTS: &str = "champion.safetensors";
pub(super) const BIRTHS: &str = "births.bin";
pub(super) const STATES: &str = "states.bin";
pub(super) const BRANCH: &str = "branch.ron";
/// A folder of runs.
pub(super) const BRANCHES: &str = "branches";
pub(super) const FILES: [&str; 8] = [EXPERIMENT, METRICS, CHAMPION, WEIGHTS, BIRTHS, STATES, BRANCH, CHECKPOINT];

const LOCK: &str = ".lock";
/// This file exists while a branch or a copy is being made, so that one cut short by a kill can be recognised.
const COPYING: &str = ".copying";

pub(super) fn is_half_copied(folder: &Path) -> bool {
    folder.join(COPYING).exists()
}

pub fn holds_run(folder: &Path) -> bool {
    !is_half_copied(folder) && FILES.iter().any(|file| folder.join(file).symlink_metadata().is_ok())
}

/// Deletes a run's own files and its branches, and its folder if nothing else is in it. If any of them is in use or
/// cannot be written, nothing is deleted.
pub fn delete_run(path: &Path) -> Result<()> {
    require!(holds_run(path), "{} holds no run", path.display());
    let mut folders = Vec::new();
    lock_with_branches(path, &mut folders)?;
    folders.into_iter().rev().try_for_each(Folder::delete)
}

/// Adds each folder before those of its branches.
fn lock_with_branches(path: &Path, folders: &mut Vec<Folder>) -> Result<()> {
    folders.push(Folder::lock(path)?);
    // A lock can be taken in a folder whose files cannot be removed.
    tempfile::tempfile_in(path).map_err(|cause| Error::unwritable(path, cause))?;
    super::branches_of(path).iter().try_for_each(|branch| lock_with_branches(branch, folders))
}

/// Whether `path` is one of a run's own files, which only the run may write.
pub fn is_run_file(path: &Path) -> bool {
    FILES.iter().any(|file| path.ends_with(file)) && path.with_file_name(CHECKPOINT).exists()
}

/// A name may come from a file, and must not lead into another folder.
pub fn folder_name(name: &str) -> String {
    name.chars().take(80).map(|letter| if letter.is_alphanumeric() { letter } else { '-' }).collect()
}

/// `parent/name`, or the first of `name-2`, `name-3`… that is free.
pub fn unused_folder(parent: &Path, name: &str) -> PathBuf {
    let name = folder_name(name);
    let numbered = (2u64..).map(|number| parent.join(format!("{name}-{number}")));
    std::iter::once(parent.join(&name)).chain(numbered).find(|path| !path.exists()).expect("there is no last number")
}

pub(super) fn require_vacant(path: &Path) -> Result<()> {
    let shown = path.display();
    require!(!path.is_file(), "{shown} is a file, not a folder");
    require!(!holds_run(path), "{shown} already holds a run: go on with `tetrarium resume`, or choose another folder");
    Ok(())
}

/// A folder that this process alone may write, until the value is dropped or the process dies.
pub(super) struct Folder {
    pub path: PathBuf,
    _lock: File,
}

impl Folder {
    pub fn create(path: &Path) -> Result<Self> {
        require_vacant(path)?;
        fs::create_dir_all(path).map_err(|cause| Error::unwritable(path, cause))?;
        let folder = Self::lock(path)?;
        // Another process may have come and gone since the first look.
        require_vacant(path)?;
        if is_half_copied(path) {
            FILES.iter().chain([&COPYING]).try_for_each(|name| folder.remove(name))?;
        }
        Ok(folder)
    }

    /// Makes a new folder, which counts as a run only once `fill` has ended.
    pub fn fill(path: &Path, fill: impl FnOnce(&Self) -> Result<()>) -> Result<()> {
        let folder = Self::create(path)?;
        files::write_text(&folder.file(COPYING), "")?;
        fill(&folder)?;
        folder.remove(COPYING)
    }

    fn delete(self) -> Result<()> {
        FILES.iter().try_for_each(|name| self.remove(name))?;
        let Self { path, _lock } = self;
        drop(_lock);
        // What is left is the user's, and keeps the folder.
        if path.join(LOCK).metadata().is_ok_and(|lock| lock.len() == 0) {
            let _ = fs::remove_file(path.join(LOCK));
        }
        let _ = fs::remove_dir(path.join(BRANCHES));
        let _ = fs::remove_dir(path);
        Ok(())
    }

    fn remove(&self, name: &str) -> Result<()> {
        match fs::remove_file(self.file(name)) {
            Err(cause) if cause.kind() != io::ErrorKind::NotFound => Err(Error::unwritable(&self.file(name), cause)),
            _ => Ok(()),
        }
    }

    pub fn lock(path: &Path) -> Result<Self> {
        // It may be a link to a file of the user's, so one that is there is neither emptied nor made anew.
        let file = path.join(LOCK);
        let lock = File::create_new(&file).or_else(|cause| match cause.kind() {
            io::ErrorKind::AlreadyExists => File::options().write(true).open(&file),
            _ => Err(cause),
        });
        let lock = lock.map_err(|cause| Error::unwritable(&file, cause))?;
        lock.try_lock().map_err(|cause| match cause {
            TryLockError::WouldBlock => Error::Input(format!("{} is in use by another Tetrarium", path.display())),
            TryLockError::Error(cause) => Error::unwritable(path, cause),
        })?;
        let folder = Self { path: path.into(), _lock: lock };
        folder.remove_half_written_files();
        Ok(folder)
    }

    pub fn file(&self, name: &str) -> PathBuf {
        self.path.join(name)
    }

    /// A kill in the middle of a write leaves a temporary file behind.
    fn remove_half_written_files(&self) {
        for entry in fs::read_dir(&self.path).into_iter().flatten().flatten() {
            if entry.file_name().to_string_lossy().starts_with(files::UNFINISHED) {
                // A leftover that cannot be removed does no harm.
                let _ = fs::remove_file(entry.path());
            }
        }
    }
}
