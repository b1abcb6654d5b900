//! Branches: runs that share their past with another.

use std::{
    fs,
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};

use super::{
    CHECKPOINT, Experiment, Run, RunRecord,
    folder::{BRANCH, BRANCHES, FILES, Folder, is_half_copied, require_vacant},
    unused_folder,
};
use crate::{
    base::{
        Error, Result, Stop,
        files::{self, Format, Source},
        is_default,
    },
    lab::history::Lineage,
    require,
};

/// Each branch is a whole run on disk, and a curve on the chart.
const MOST_BRANCHES: usize = 100;

/// A branch's name, and where it left the run that it came from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Branch {
    #[serde(default)]
    format: Format,
    pub name: String,
    /// The last step that it shares with the run that it came from. 0 for the original.
    #[serde(default)]
    pub step: u64,
    /// In a challenge: the games of those steps, and the relatives that are kept elsewhere, as paths from its folder.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) games: u64,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) relatives: Vec<PathBuf>,
}

impl Branch {
    pub fn new(name: impl Into<String>, step: u64) -> Self {
        Self { format: Format, name: name.into(), step, games: 0, relatives: Vec::new() }
    }

    pub fn read(folder: &Path) -> Result<Self> {
        let file = folder.join(BRANCH);
        if file.exists() { Source::read(&file)?.parse() } else { Ok(Self::new("Original", 0)) }
    }

    pub fn write(&self, folder: &Path) -> Result<()> {
        files::write_ron(&folder.join(BRANCH), self)
    }
}

/// The run that holds `folder` among its branches, or else `folder`.
pub fn original_of(folder: &Path) -> &Path {
    let holder = folder.parent().filter(|parent| parent.ends_with(BRANCHES)).and_then(Path::parent);
    holder.filter(|holder| holder.join(CHECKPOINT).is_file()).unwrap_or(folder)
}

/// The folders of the branches that are kept inside `original`, in the order of their making.
pub fn branches_of(original: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(original.join(BRANCHES)).into_iter().flatten().flatten();
    let mut folders: Vec<_> = entries
        .map(|entry| entry.path())
        .filter(|folder| folder.join(CHECKPOINT).is_file() && !is_half_copied(folder))
        .collect();
    folders.sort_by_key(|folder| (folder.as_os_str().len(), folder.clone()));
    folders
}

/// The names of the branches that are deleted together with `run`. A branch with a damaged name goes by its folder's.
pub fn branch_names(run: &Path) -> Vec<String> {
    let name = |folder: &PathBuf| Branch::read(folder).map_or_else(|_| files::short_name(folder), |branch| branch.name);
    branches_of(run).iter().map(name).collect()
}

/// A place for a new branch beside the others of this run.
pub fn new_branch_folder(run: &Path) -> Result<PathBuf> {
    let original = original_of(run);
    require!(
        branches_of(original).len() < MOST_BRANCHES,
        "a run holds at most {MOST_BRANCHES} branches; delete some from {}",
        original.join(BRANCHES).display()
    );
    Ok(unused_folder(&original.join(BRANCHES), "branch"))
}

/// Copies the original of `run`, and all its branches, to `to`. `run` itself is in use, so `write` is given its place.
pub(super) fn copy_relatives(run: &Path, to: &Path, write: impl Fn(&Folder) -> Result<()>) -> Result<()> {
    let original = original_of(run);
    for from in std::iter::once(original.into()).chain(branches_of(original)) {
        let place = to.join(from.strip_prefix(original).map_err(Error::failure)?);
        Folder::fill(&place, |folder| {
            for name in FILES.iter().filter(|name| from.join(name).exists() && (from != run || **name == BRANCH)) {
                fs::copy(from.join(name), folder.file(name))
                    .map_err(|cause| Error::unwritable(&folder.file(name), cause))?;
            }
            if from == run { write(folder) } else { Ok(()) }
        })?;
    }
    Ok(())
}

impl RunRecord {
    /// Makes a run in `path` that is this one as it was after `branch.step`. It has the changes that this one made
    /// later too, unless `edit` takes them out.
    pub fn branch(
        &self,
        lineage: &Lineage,
        branch: &Branch,
        path: &Path,
        stop: &Stop,
        edit: impl FnOnce(&mut Experiment) -> Result<()>,
    ) -> Result<()> {
        let step = branch.step;
        let mut experiment = self.experiment.clone();
        // A run from before there was history can still branch where it stands.
        let saved = (step == self.progress.step).then(|| RunRecord::read_with_learner(&self.folder).ok()).flatten();
        let newest = saved.filter(|(saved, _)| saved.progress.step == step);
        if newest.is_none() && step > 0 {
            lineage.require_step(self, step)?;
        }
        // Later births will be of other players.
        experiment.names.retain(|(born, _)| born.step <= step);
        edit(&mut experiment)?;
        require_vacant(path)?;
        let (past, learner) = newest.map_or_else(|| lineage.rerun(self, (step, step), stop, |_, _| {}), Ok)?;
        let mut record = RunRecord { experiment, ..past };
        record.progress.unlogged = self.progress.unlogged.min(step);
        record.progress.has_births = step > 0 && lineage.tree.generation(step).is_some();
        record.hold_play_off(stop)?;
        let mut branch = branch.clone();
        if let Some(challenge) = &mut record.experiment.challenge {
            branch.games = record.progress.games;
            challenge.spent_elsewhere = self.games_spent() - branch.games;
        }
        Folder::fill(path, |folder| {
            Run::write_copy(&record, lineage, &*learner, folder).and_then(|()| branch.write(path))
        })?;
        self.share_budget_with(path)
    }
}
