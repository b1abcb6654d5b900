//! Files that are dropped on the window. miniquad reads each one before it tells of it, so it tells of no folder.

use macroquad::input::get_dropped_files;

use crate::{
    base::files::has_extension,
    lab::{CHECKPOINT, is_run_file},
    window::shell::{FileAction, ShellAction},
};

/// Opens the first of the files that have just been dropped.
pub fn take() -> Option<ShellAction> {
    let path = get_dropped_files().into_iter().find_map(|file| file.path)?;
    // A run's champion and its experiment are things of their own. Its other files stand for the run.
    let is_for_run = is_run_file(&path) && !has_extension(&path, "ron");
    Some(ShellAction::File(FileAction::OpenFile, if is_for_run { path.with_file_name(CHECKPOINT) } else { path }))
}

/// On Windows miniquad tells of no drop, and aborts the program if it is a folder.
#[cfg(windows)]
pub fn refuse() {
    // It fails only if the thread has no window.
    let _ = winsafe::EnumThreadWindows(winsafe::GetCurrentThreadId(), |window| {
        window.set_style_ex(window.style_ex() & !winsafe::co::WS_EX::ACCEPTFILES);
        true
    });
}
