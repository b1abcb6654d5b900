//! Where the window puts what the user has not named a place for.

use std::{
    cmp::Reverse,
    collections::BTreeSet,
    fs,
    path::{Path, PathBuf},
    time::SystemTime,
};

use directories::{ProjectDirs, UserDirs};

use crate::{
    base::{Error, Result, files},
    lab::{CHECKPOINT, branches_of, is_run_file, unused_folder},
};

#[derive(Clone)]
pub struct Places {
    data: PathBuf,
    recordings: PathBuf,
}

impl Places {
    pub fn of_user() -> Result<Self> {
        let project = ProjectDirs::from("", "", "Tetrarium")
            .ok_or_else(|| Error::failure("cannot find a home folder to keep runs in"))?;
        let places = Self::within(project.data_dir());
        let videos = UserDirs::new().and_then(|user| Some(user.video_dir()?.join("Tetrarium")));
        Ok(Self { recordings: videos.unwrap_or(places.recordings), ..places })
    }

    pub fn within(folder: &Path) -> Self {
        Self { data: folder.into(), recordings: folder.join("recordings") }
    }

    pub(super) fn new_run(&self, name: &str) -> PathBuf {
        unused_folder(&self.runs(), name)
    }

    pub(super) fn keys(&self) -> PathBuf {
        self.data.join("keys.ron")
    }

    pub(super) fn runs(&self) -> PathBuf {
        self.data.join("runs")
    }

    /// Named for the time, down to the millisecond, so that it replaces nothing.
    pub(super) fn new_recording(&self, extension: &str) -> Result<PathBuf> {
        fs::create_dir_all(&self.recordings).map_err(|cause| Error::unwritable(&self.recordings, cause))?;
        let time = humantime::format_rfc3339_millis(SystemTime::now()).to_string().replace([':', '.', 'T'], "-");
        Ok(self.recordings.join(format!("tetrarium-{}.{extension}", time.trim_end_matches('Z'))))
    }

    /// The runs that the window has had open, the latest first. The file has one path a line.
    fn remembered(&self) -> Vec<PathBuf> {
        let list = fs::read_to_string(self.data.join("last-run")).unwrap_or_default();
        list.lines().map(PathBuf::from).filter(|folder| folder.join(CHECKPOINT).is_file()).collect()
    }

    pub(super) fn last_run(&self) -> Option<PathBuf> {
        self.remembered().into_iter().next()
    }

    pub(super) fn remember(&self, run: &Path) -> Result<()> {
        let run = fs::create_dir_all(&self.data).and_then(|()| std::path::absolute(run));
        let run = run.map_err(|cause| Error::unwritable(&self.data, cause))?;
        let mut runs = self.remembered();
        runs.retain(|other| *other != run);
        runs.insert(0, run);
        let lines: Vec<String> = runs.iter().map(|run| run.display().to_string()).collect();
        files::write_text(&self.data.join("last-run"), &lines.join("\n"))
    }

    /// Those in the data folder and those that were opened from elsewhere, the last trained first.
    pub(super) fn recent_runs(&self) -> Vec<StoredRun> {
        let own = fs::read_dir(self.runs()).into_iter().flatten().flatten().map(|entry| entry.path());
        let folders: BTreeSet<_> = own.chain(self.remembered()).flat_map(fs::canonicalize).collect();
        let mut runs: Vec<_> = folders.into_iter().filter_map(StoredRun::at).collect();
        runs.sort_by_key(|run| Reverse(run.saved));
        runs
    }
}

/// A run on disk.
pub struct StoredRun {
    pub folder: PathBuf,
    pub saved: SystemTime,
    /// Of the run's own files and its branches, whatever else is in its folder.
    pub bytes: u64,
}

impl StoredRun {
    pub fn at(folder: PathBuf) -> Option<Self> {
        let saved = fs::metadata(folder.join(CHECKPOINT)).ok()?.modified().ok()?;
        let files = fs::read_dir(&folder).ok()?.flatten().filter(|entry| is_run_file(&entry.path()));
        let branches = branches_of(&folder).into_iter().filter_map(Self::at).map(|branch| branch.bytes);
        let bytes = files.flat_map(|entry| entry.metadata()).map(|file| file.len()).chain(branches).sum();
        Some(Self { folder, saved, bytes })
    }
}

pub fn same_folder(one: &Path, other: &Path) -> bool {
    one.canonicalize().is_ok_and(|one| other.canonicalize().is_ok_and(|other| one == other))
}
