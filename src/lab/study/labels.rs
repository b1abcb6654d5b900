//! Short names that tell things apart.

use std::path::{Path, PathBuf};

use crate::base::files::without_ron;

/// For each path, as little of its end as no other path has: `low/seed-1` beside `high/seed-1`.
pub fn distinct_names<'a>(paths: impl IntoIterator<Item = &'a Path>) -> Vec<String> {
    let paths: Vec<&Path> = paths.into_iter().collect();
    let name = |path: &&Path| {
        let is_unique =
            |parts: &usize| paths.iter().all(|other| other == path || end(other, *parts) != end(path, *parts));
        (1..=path.components().count()).find(is_unique).map_or(path.display().to_string(), |parts| end(path, parts))
    };
    paths.iter().map(name).collect()
}

fn end(path: &Path, parts: usize) -> String {
    let end: PathBuf = path.components().skip(path.components().count().saturating_sub(parts)).collect();
    without_ron(&end).display().to_string()
}
