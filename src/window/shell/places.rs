//! Where the window puts what the user has not named a place for.

use std::{
    cmp::Reverse,
    collections::BTreeSet,
    fs,
    path::{Path, PathBuf},
    time::SystemTime,
};

use directories::{ProjectDirs, UserDirs};
use serde::Serialize;

use crate::{
    base::{Error, Result, files},
    lab::{CHECKPOINT, branch_names, branches_of, delete_run, is_run_file, unused_folder},
};

const MOST_REMEMBERED: usize = 1_000;

#[derive(Clone)]
pub struct Places {
    data: PathBuf,
    recordings: PathBuf,
}

impl Places {
    pub fn of_user() -> Result<Self> {
        if let Some(folder) = std::env::var_os("TETRARIUM_DATA").filter(|folder| !folder.is_empty()) {
            return Ok(Self::within(&std::path::absolute(folder).map_err(Error::failure)?));
        }
        let project = ProjectDirs::from("", "", "Tetrarium")
            .ok_or_else(|| Error::failure("cannot find a home folder to keep runs in"))?;
        let places = Self::within(project.data_dir());
        let videos = UserDirs::new().and_then(|user| Some(user.video_dir()?.join("Tetrarium")));
        Ok(Self { recordings: videos.unwrap_or(places.recordings), ..places })
    }

    pub fn within(folder: &Path) -> Self {
        Self { data: folder.into(), recordings: folder.join("recordings") }
    }

    pub fn new_run(&self, name: &str) -> PathBuf {
        unused_folder(&self.runs(), name)
    }

    pub fn keys(&self) -> PathBuf {
        self.data.join("keys.ron")
    }

    /// Holds the name of the theme that was last chosen.
    pub fn theme(&self) -> PathBuf {
        self.data.join("last-theme")
    }

    /// Holds the size that the window last had.
    pub fn size(&self) -> PathBuf {
        self.data.join("last-size")
    }

    pub fn crash_report(&self) -> PathBuf {
        self.data.join("crash-report.txt")
    }

    pub fn runs(&self) -> PathBuf {
        self.data.join("runs")
    }

    /// Whatever lessons are in this folder are in the menu.
    pub fn lessons(&self) -> PathBuf {
        self.data.join("lessons")
    }

    pub fn library(&self) -> PathBuf {
        self.data.join("stars-and-lessons.ron")
    }

    pub fn pins(&self) -> PathBuf {
        self.data.join("pins")
    }

    pub fn new_draft(&self, name: &str) -> PathBuf {
        self.data.join("drafts").join(timed(name))
    }

    /// The newest first.
    pub fn drafts(&self) -> Vec<PathBuf> {
        timed_entries(&self.data.join("drafts")).into_iter().rev().collect()
    }

    pub fn new_recording(&self, extension: &str) -> Result<PathBuf> {
        fs::create_dir_all(&self.recordings).map_err(|cause| Error::unwritable(&self.recordings, cause))?;
        Ok(self.recordings.join(format!("tetrarium-{}.{extension}", time_stamp())))
    }

    /// The runs that the window has had open, the latest first. The file has one path a line. A run that is missing stays
    /// in it, since its disk may come back.
    fn remembered(&self) -> Vec<PathBuf> {
        let list = fs::read_to_string(self.data.join("last-run")).unwrap_or_default();
        list.lines().map(PathBuf::from).collect()
    }

    pub fn last_run(&self) -> Option<PathBuf> {
        self.remembered().into_iter().find(|folder| folder.join(CHECKPOINT).is_file())
    }

    pub fn remember(&self, run: &Path) -> Result<()> {
        let run = fs::create_dir_all(&self.data).and_then(|()| std::path::absolute(run));
        let run = run.map_err(|cause| Error::unwritable(&self.data, cause))?;
        let mut runs = self.remembered();
        runs.retain(|other| *other != run);
        runs.insert(0, run);
        runs.truncate(MOST_REMEMBERED);
        let lines: Vec<String> = runs.iter().map(|run| run.display().to_string()).collect();
        files::write_text(&self.data.join("last-run"), &lines.join("\n"))
    }

    /// The drafts, the runs in the data folder and those that were opened from elsewhere, the last changed first.
    pub fn recent(&self) -> Vec<Stored> {
        let folders: BTreeSet<_> = entries(&self.runs()).chain(self.remembered()).flat_map(fs::canonicalize).collect();
        let drafts = self.drafts().into_iter().filter_map(Stored::draft);
        let mut all: Vec<_> = folders.into_iter().filter_map(Stored::run).chain(drafts).collect();
        all.sort_by_key(|stored| Reverse(stored.saved));
        all
    }
}

/// A run or a draft on disk.
#[derive(Clone)]
pub struct Stored {
    pub path: PathBuf,
    pub name: String,
    pub saved: SystemTime,
    /// For a run, of its own files and its branches, whatever else is in its folder.
    pub bytes: u64,
    /// The names of a run's branches.
    pub branches: Vec<String>,
    is_draft: bool,
}

impl Stored {
    pub fn run(path: PathBuf) -> Option<Self> {
        let saved = fs::metadata(path.join(CHECKPOINT)).ok()?.modified().ok()?;
        let folders = branches_of(&path);
        let own = folders.iter().chain([&path]).flat_map(|folder| entries(folder)).filter(|file| is_run_file(file));
        let bytes = own.map(|file| bytes_in(&file)).sum();
        let branches = branch_names(&path);
        Some(Self { name: files::short_name(&path), path, saved, bytes, branches, is_draft: false })
    }

    fn draft(path: PathBuf) -> Option<Self> {
        let saved = fs::metadata(&path).ok()?.modified().ok()?;
        Some(Self { name: untimed(&path), bytes: bytes_in(&path), path, saved, branches: Vec::new(), is_draft: true })
    }

    pub fn delete(&self) -> Result<()> {
        if !self.is_draft {
            return delete_run(&self.path);
        }
        let removed = if self.path.is_dir() { fs::remove_dir_all(&self.path) } else { fs::remove_file(&self.path) };
        removed.map_err(|cause| Error::unwritable(&self.path, cause))
    }
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

fn bytes_in(path: &Path) -> u64 {
    let size =
        |it: fs::Metadata| if it.is_dir() { entries(path).map(|inner| bytes_in(&inner)).sum() } else { it.len() };
    path.symlink_metadata().map_or(0, size)
}

/// Down to the millisecond, so that a file named for it replaces nothing.
fn time_stamp() -> String {
    humantime::format_rfc3339_millis(SystemTime::now()).to_string().replace([':', '.', 'T'], "-").replace('Z', "")
}

/// A file name of the time and then `name`, less what some systems forbid in one.
pub fn timed(name: &str) -> String {
    let is_allowed = |letter: &char| !letter.is_control() && !r#"/\:*?"<>|"#.contains(*letter);
    format!("{} {}", time_stamp(), name.chars().filter(is_allowed).collect::<String>())
}

/// The name that was given to [`timed`].
pub fn untimed(path: &Path) -> String {
    let name = files::short_name(path);
    name.split_once(' ').filter(|(time, _)| time.len() == time_stamp().len()).map_or(&*name, |(_, rest)| rest).into()
}

/// What is in `folder`, the oldest first, less what is hidden.
pub fn timed_entries(folder: &Path) -> BTreeSet<PathBuf> {
    entries(folder).filter(|path| !files::short_name(path).starts_with('.')).collect()
}

/// Writes a file, and first its folder if need be.
pub fn write_anywhere(file: &Path, value: &impl Serialize) -> Result<()> {
    fs::create_dir_all(file.with_file_name("")).map_err(|cause| Error::unwritable(file, cause))?;
    files::write_ron(file, value)
}

pub fn same_folder(one: &Path, other: &Path) -> bool {
    one.canonicalize().is_ok_and(|one| other.canonicalize().is_ok_and(|other| one == other))
}
