//! A challenge's budget of games, which a run and all its branches spend together.

use std::{
    fs,
    path::{Path, PathBuf},
};

use super::{Branch, EXPERIMENT, Experiment, METRICS, RunRecord, branches_of, original_of};
use crate::base::{Error, Result, files::Source};

impl RunRecord {
    /// With those of its relatives, as last counted.
    pub fn games_spent(&self) -> u64 {
        self.progress.games.saturating_add(self.experiment.challenge.as_ref().map_or(0, |it| it.spent_elsewhere))
    }

    /// Whether it is of a challenge whose budget has no room for the next step.
    pub fn is_spent(&self) -> bool {
        self.experiment.challenge.as_ref().is_some_and(|challenge| {
            let islands = self.experiment.islands_at(self.progress.step + 1).into_iter();
            let next: u64 = islands.filter_map(|island| (self.experiment.method.most_games)(&island.settings)).sum();
            self.games_spent().saturating_add(next) > challenge.goal.games
        })
    }

    /// Looks at what its relatives have spent. One that has since been deleted gives nothing back.
    pub fn count_relatives(&mut self) {
        let Some(challenge) = &mut self.experiment.challenge else { return };
        let family = family(&self.folder);
        let Some((own, others)) = family.split_first() else { return };
        let spent: u64 = others.iter().map(|(folder, branch)| logged_games(folder).saturating_sub(branch.games)).sum();
        let known = others.iter().filter_map(|(folder, _)| known_total(folder)).max().unwrap_or(0);
        let elsewhere = spent.saturating_sub(own.1.games).max(known.saturating_sub(self.progress.games));
        challenge.spent_elsewhere = challenge.spent_elsewhere.max(elsewhere);
    }

    /// Lets this run and its new branch in `folder` find each other, wherever that is.
    pub(super) fn share_budget_with(&self, folder: &Path) -> Result<()> {
        let link = |from: &Path, to: &Path| {
            let [from, to] = [from, to].map(|path| path.canonicalize().map_err(|cause| Error::unreadable(path, cause)));
            let (from, to) = (from?, to?);
            let mut branch = Branch::read(&from)?;
            branch.relatives.push(pathdiff::diff_paths(&to, &from).unwrap_or(to));
            branch.write(&from)
        };
        if self.experiment.challenge.is_none() || original_of(folder) == original_of(&self.folder) {
            return Ok(());
        }
        link(&self.folder, folder).and_then(|()| link(folder, &self.folder))
    }
}

/// The run in `folder` comes first. A folder that a link leads to counts only if it links back, as a copy's does not.
fn family(folder: &Path) -> Vec<(PathBuf, Branch)> {
    let read = |folder: &Path| Some((folder.canonicalize().ok()?, Branch::read(folder).ok()?));
    let linked = |(folder, branch): &(PathBuf, Branch)| {
        Vec::from_iter(branch.relatives.iter().filter_map(|to| read(&folder.join(to))))
    };
    let mut found = Vec::from_iter(read(folder));
    let mut next = 0;
    while let Some(member) = found.get(next).cloned() {
        let original = original_of(&member.0);
        let inside = branches_of(original).into_iter().chain([original.into()]).filter_map(|it| read(&it));
        let outside = linked(&member).into_iter().filter(|other| linked(other).iter().any(|back| back.0 == member.0));
        for relative in inside.chain(outside) {
            if found.iter().all(|known| known.0 != relative.0) {
                found.push(relative);
            }
        }
        next += 1;
    }
    found
}

/// What a relative has counted, which may include runs that are gone.
fn known_total(folder: &Path) -> Option<u64> {
    let experiment = Experiment::parse(&Source::read(&folder.join(EXPERIMENT)).ok()?).ok()?;
    Some(logged_games(folder).saturating_add(experiment.challenge?.spent_elsewhere))
}

/// The rows are written with every step, and the checkpoint only now and then.
fn logged_games(folder: &Path) -> u64 {
    let rows = fs::read_to_string(folder.join(METRICS)).unwrap_or_default();
    rows.lines().next_back().and_then(|row| row.split(',').nth(1)?.parse().ok()).unwrap_or(0)
}
