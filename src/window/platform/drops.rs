//! Files that are dropped on the window. miniquad reads each one before it tells of it, so it tells of no folder.

use std::path::PathBuf;

use macroquad::{input::get_dropped_files, miniquad::window};

use crate::{
    lab::{CHECKPOINT, is_run_file},
    window::shell::{FileAction, ShellAction},
};

#[derive(Default)]
pub struct Drops {
    last: Option<PathBuf>,
}

impl Drops {
    /// Opens the first of the files that have just been dropped.
    pub fn take(&mut self) -> Option<ShellAction> {
        // On Windows miniquad sends no event, so a drop shows only as a change in its list.
        let newest = window::dropped_file_path(0);
        let is_new = !get_dropped_files().is_empty() || newest != self.last;
        self.last.clone_from(&newest);
        let path = newest.filter(|_| is_new)?;
        // A run's champion and its experiment are things of their own. Its other files stand for the run.
        let is_for_run = is_run_file(&path) && path.extension().is_none_or(|extension| extension != "ron");
        Some(ShellAction::File(FileAction::OpenFile, if is_for_run { path.with_file_name(CHECKPOINT) } else { path }))
    }
}
