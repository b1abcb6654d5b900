//! A theme or a piece of music, as a script names it.

use std::{
    fmt,
    sync::{Arc, OnceLock},
};

use serde::{Deserialize, Serialize};

use crate::base::Result;

/// It is read once, and its clones share what was read. So a script is cheap to prepare again after each edit.
#[derive(Clone, Serialize, Deserialize)]
#[serde(transparent, bound = "")]
pub struct Asset<T> {
    pub name: String,
    #[serde(skip)]
    contents: Arc<OnceLock<Arc<T>>>,
}

impl<T> Asset<T> {
    /// Reads it at once, so that a bad file is refused at once.
    pub fn read(name: &str, read: fn(&str) -> Result<T>) -> Result<Self> {
        let asset = Self { name: name.into(), contents: Arc::default() };
        asset.get(read).map(|_| asset)
    }

    pub(super) fn get(&self, read: fn(&str) -> Result<T>) -> Result<Arc<T>> {
        let contents = self.contents.get().cloned().map_or_else(|| read(&self.name).map(Arc::new), Ok)?;
        Ok(self.contents.get_or_init(|| contents).clone())
    }
}

impl<T> fmt::Debug for Asset<T> {
    fn fmt(&self, to: &mut fmt::Formatter) -> fmt::Result {
        self.name.fmt(to)
    }
}
