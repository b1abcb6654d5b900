//! The one place that knows what is unsaved. Whatever a person makes in a tab is a draft: an ordinary file in the data
//! folder, written soon after each change and again on closing, and listed with the recent runs.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    sync::{Arc, Weak},
    time::{Duration, Instant},
};

use serde::Serialize;

use super::{DiskJobs, DiskWork, Places, write_anywhere};

/// Changes that come within this time of the first are written together.
const DELAY: Duration = Duration::from_secs(1);

/// Where one draft is kept. It cannot be deleted while a tab holds this.
pub type Draft = Arc<PathBuf>;

#[derive(Default)]
pub struct Drafts {
    held: Vec<Weak<PathBuf>>,
    unsaved: BTreeMap<PathBuf, DiskWork>,
    changed: Option<Instant>,
}

impl Drafts {
    /// The time goes before `name`, so that no draft replaces another.
    pub fn begin(&mut self, places: &Places, name: &str) -> Draft {
        let draft = Arc::new(places.new_draft(name));
        self.held.push(Arc::downgrade(&draft));
        draft
    }

    pub fn change(&mut self, draft: &Draft, value: impl Serialize + Send + 'static) {
        let file = draft.to_path_buf();
        self.unsaved.insert(file.clone(), Box::new(move |_| write_anywhere(&file, &value).map(|()| Vec::new())));
        self.changed.get_or_insert_with(Instant::now);
    }

    pub fn is_held(&self, path: &Path) -> bool {
        self.held.iter().filter_map(Weak::upgrade).any(|draft| *draft == path)
    }

    pub fn any_unsaved(&self) -> bool {
        self.changed.is_some()
    }

    pub fn save_if_due(&mut self, disk: &mut DiskJobs) {
        if self.changed.is_some_and(|time| time.elapsed() > DELAY) {
            self.save(disk);
        }
    }

    pub fn save(&mut self, disk: &mut DiskJobs) {
        self.changed = None;
        std::mem::take(&mut self.unsaved).into_values().for_each(|work| disk.add(work));
    }
}
