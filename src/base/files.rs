//! Reading what users wrote, and writing so that a crash loses nothing.

use std::{
    fs::File,
    io::{self, BufWriter, Read, Write},
    path::Path,
    sync::Mutex,
};

use ron::{Options, extensions::Extensions, ser::PrettyConfig};
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use super::{Error, Result, lock, names};
use crate::require;

const MAX_TEXT_BYTES: u64 = 64 << 20;

/// The version that every stored file carries.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "u32", into = "u32")]
pub struct Format;

impl From<Format> for u32 {
    fn from(_: Format) -> u32 {
        1
    }
}

impl TryFrom<u32> for Format {
    type Error = Error;

    fn try_from(version: u32) -> Result<Self> {
        let known = u32::from(Self);
        require!(
            version == known,
            "this file has format {version}, and this release of Tetrarium reads format {known}"
        );
        Ok(Self)
    }
}

/// A text, and the name by which errors refer to it.
#[derive(Clone, Debug)]
pub struct Source {
    pub name: String,
    pub text: String,
}

impl Source {
    pub fn new(name: &str, text: &str) -> Self {
        Self { name: name.into(), text: text.into() }
    }

    pub fn read(path: &Path) -> Result<Self> {
        let mut bytes = Vec::new();
        File::open(path)
            .and_then(|file| file.take(MAX_TEXT_BYTES + 1).read_to_end(&mut bytes))
            .map_err(|cause| Error::unreadable(path, cause))?;
        let name = path.display().to_string();
        require!(bytes.len() as u64 <= MAX_TEXT_BYTES, "{name} is larger than the limit of 64 MiB for a text file");
        let (text, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
        require!(!malformed, "{name} is not UTF-8 text");
        Ok(Self { name, text: text.into_owned() })
    }

    pub fn parse<T: DeserializeOwned>(&self) -> Result<T> {
        ron_options().from_str(&self.text).map_err(|error| {
            let cause = match error.code {
                ron::Error::NoSuchStructField { expected, found, .. } => names::unknown("field", &found, expected),
                ron::Error::NoSuchEnumVariant { expected, found, .. } => names::unknown("name", &found, expected),
                other => Error::input(other),
            };
            self.blame_line(error.span.end.line, cause)
        })
    }

    pub fn blame_line(&self, line: usize, error: Error) -> Error {
        error.at(format_args!("{}, line {line}", self.name))
    }
}

fn ron_options() -> Options {
    Options::default().with_default_extension(Extensions::IMPLICIT_SOME)
}

pub fn to_ron(value: &impl Serialize) -> Result<String> {
    let style = PrettyConfig::new().depth_limit(3).new_line("\n");
    let text = ron_options().to_string_pretty(value, style);
    Ok(text.map_err(Error::failure)? + "\n")
}

pub fn write_ron(path: &Path, value: &impl Serialize) -> Result<()> {
    write_text(path, &to_ron(value)?)
}

pub fn write_text(path: &Path, text: &str) -> Result<()> {
    replace(path, |file| file.write_all(text.as_bytes()))
}

/// Leaves either the old file or the whole new one, whatever happens on the way.
pub fn replace(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let attempt = || {
        let mut file = BufWriter::new(atomic_write_file::AtomicWriteFile::open(path)?);
        write(&mut file)?;
        file.into_inner().map_err(io::IntoInnerError::into_error)?.commit()
    };
    attempt().map_err(|cause| Error::unwritable(path, cause))
}

/// Files of one kind that are compiled in, as (name, text).
pub struct Catalogue {
    pub what: &'static str,
    pub entries: &'static [(&'static str, &'static str)],
    /// By a program that is built on the library.
    pub added: Mutex<Vec<(&'static str, &'static str)>>,
}

impl Catalogue {
    fn all(&self) -> Vec<(&'static str, &'static str)> {
        [self.entries, &lock(&self.added)].concat()
    }

    pub fn names(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.all().into_iter().map(|(name, _)| name)
    }

    pub fn built_in(&self, name: &str) -> Result<Source> {
        let (name, text) = self.all()[names::position(self.what, name, self.names())?];
        Ok(Source::new(name, text))
    }

    /// The line that a built-in gives about itself.
    pub fn about(&self, name: &str) -> Result<String> {
        #[derive(Deserialize)]
        struct Head {
            #[serde(default)]
            about: String,
        }
        self.built_in(name)?.parse().map(|head: Head| head.about)
    }

    /// A built-in name or a path. The name wins; `./name` is the file.
    pub fn find(&self, name: &str) -> Result<Source> {
        self.built_in(name).or_else(
            |unknown| {
                if looks_like_path(name) { Source::read(Path::new(name)) } else { Err(unknown) }
            },
        )
    }
}

/// What to call the thing in a file or folder.
pub fn short_name(path: &Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).display().to_string().trim_end_matches(".ron").into()
}

pub fn looks_like_path(name: &str) -> bool {
    name.contains(['/', '\\', '.']) || Path::new(name).exists()
}

/// Builds a [`Catalogue`] from `FOLDER/NAME.ron`.
#[doc(hidden)]
#[macro_export]
macro_rules! catalogue {
    ($what:literal in $folder:literal: $($name:literal,)+) => {
        $crate::base::files::Catalogue {
            what: $what,
            entries: &[$(
                ($name, include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/", $folder, "/", $name, ".ron"))),
            )+],
            added: std::sync::Mutex::new(Vec::new()),
        }
    };
}
