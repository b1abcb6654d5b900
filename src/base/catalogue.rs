//! The files that are compiled in, and how a name picks between one of them and a file of the user's.

use std::{path::Path, sync::Mutex};

use serde::Deserialize;

use super::{
    Result,
    files::{Source, looks_like_path},
    lock, names,
};

/// Fields that several kinds of file have, and so do not tell the kinds apart.
const COMMON_FIELDS: [&str; 4] = ["format", "name", "about", "rules"];

/// Built-in files of one kind, as (name, text).
pub struct Catalogue {
    pub what: &'static str,
    /// Where they are in the source. `PREFIX/NAME`, with its last part, always names the built-in.
    pub folder: &'static str,
    pub entries: &'static [(&'static str, &'static str)],
    /// The entries added by a program that is built on the library.
    pub added: Mutex<Vec<(&'static str, &'static str)>>,
}

impl Catalogue {
    fn all(&self) -> Vec<(&'static str, &'static str)> {
        [self.entries, &lock(&self.added)].concat()
    }

    pub fn prefix(&self) -> &'static str {
        self.folder.trim_start_matches("assets/")
    }

    pub fn names(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.all().into_iter().map(|(name, _)| name)
    }

    pub fn built_in(&self, name: &str) -> Result<Source> {
        let (name, text) = self.all()[names::position(self.what, name, self.names())?];
        Ok(Source::new(name, text))
    }

    /// The built-in that `PREFIX/NAME` names.
    pub fn prefixed(&self, name: &str) -> Option<Source> {
        let (_, name) = name.split_once('/').filter(|(prefix, _)| names::same(prefix, self.prefix()))?;
        self.built_in(name).ok()
    }

    /// The line that a built-in gives about itself.
    pub fn about(&self, name: &str) -> Result<String> {
        #[derive(Deserialize)]
        struct Description {
            #[serde(default)]
            about: String,
        }
        self.built_in(name)?.parse().map(|description: Description| description.about)
    }

    /// A path or a built-in name. The user's own file wins, unless it is plainly of another kind.
    pub fn find(&self, name: &str) -> Result<Source> {
        self.find_beside(name, Path::new(""))
    }

    /// The same, with a path counted from `folder`.
    pub fn find_beside(&self, name: &str, folder: &Path) -> Result<Source> {
        let path = folder.join(name);
        match self.prefixed(name).map_or_else(|| self.built_in(name), Ok) {
            Ok(built_in) if !path.is_file() || name.contains('/') => Ok(built_in),
            Ok(built_in) => Ok(Source::read(&path).ok().filter(|own| self.could_hold(own)).unwrap_or(built_in)),
            Err(_) if looks_like_path(name) || path.exists() => Source::read(&path),
            Err(unknown) => Err(unknown),
        }
    }

    /// Whether `source` has a field that only this kind of file has.
    pub fn recognises(&self, source: &Source) -> bool {
        let mut fields = source.fields();
        fields.retain(|field| !COMMON_FIELDS.contains(&field.as_str()));
        self.all().iter().flat_map(|(name, text)| Source::new(name, text).fields()).any(|known| fields.contains(&known))
    }

    fn could_hold(&self, source: &Source) -> bool {
        let fields = source.fields();
        let is_plain = !fields.is_empty() && fields.iter().all(|field| COMMON_FIELDS.contains(&field.as_str()));
        is_plain || self.recognises(source)
    }
}

/// Builds a [`Catalogue`] from `FOLDER/NAME.ron`.
macro_rules! catalogue {
    ($what:literal in $folder:literal: $($name:literal,)+) => {
        $crate::base::files::Catalogue {
            what: $what,
            folder: $folder,
            entries: &[$(
                ($name, include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/", $folder, "/", $name, ".ron"))),
            )+],
            added: std::sync::Mutex::new(Vec::new()),
        }
    };
}
pub(crate) use catalogue;
