//! Reading what users wrote, and writing so that a crash loses nothing.

use std::{
    fs::File,
    io::{self, BufWriter, Read, Write},
    path::{Path, PathBuf},
    time::Duration,
};

use ron::{Options, extensions::Extensions, ser::PrettyConfig};
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use super::{
    Error, Result, names,
    tokens::{self, Token, TokenKind},
};
use crate::require;

pub use super::catalogue::Catalogue;

const MAX_TEXT_BYTES: u64 = 64 << 20;
/// Starts the name of a file that is still being written. No file of a user's is named so.
pub const UNFINISHED: &str = ".tetrarium-unfinished-";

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
        require!(!self.text.trim().is_empty(), "{} is empty", self.name);
        let text = tokens::standardised(&self.text).map_err(|error| Error::Input(format!("{}, {error}", self.name)))?;
        ron_options().from_str(&text).map_err(|error| {
            let end = error.span.end;
            let next = text.lines().nth(end.line - 1).and_then(|line| line.chars().nth(end.col - 1));
            let cause = match error.code {
                ron::Error::NoSuchStructField { expected, found, .. } => names::unknown("field", &found, expected),
                ron::Error::NoSuchEnumVariant { expected, found, .. } => names::unknown("name", &found, expected),
                ron::Error::ExpectedComma if next == Some('.') => {
                    Error::input("expected a whole number, with no point in it")
                }
                ron::Error::ExpectedInteger | ron::Error::ExpectedFloat | ron::Error::ExpectedBoolean
                    if next == Some('"') =>
                {
                    Error::Input(format!("{}, but found a name or a value in quotes", error.code))
                }
                // These would name a type of ours.
                ron::Error::ExpectedDifferentStructName { found, .. } => {
                    Error::Input(format!("expected fields in round brackets, but found `{found}`"))
                }
                ron::Error::ExpectedNamedStructLike(_) | ron::Error::ExpectedStructLike => {
                    Error::input("expected fields in round brackets")
                }
                other => Error::input(other),
            };
            self.blame_line(end.line, cause)
        })
    }

    /// The names of its outermost fields, which tell one kind of file from another.
    pub fn fields(&self) -> Vec<String> {
        tokens::fields(&self.text).take(100).collect()
    }

    pub fn blame_line(&self, line: usize, error: Error) -> Error {
        error.at(format_args!("{}, line {line}", self.name))
    }

    /// Puts an error on the line that has `name` in one item of the outermost field `list`, or else on the item's first.
    /// If there is no such item, it is as [`Self::blame`].
    pub fn blame_item(&self, list: &str, index: usize, name: &str, error: Error) -> Error {
        let is = |token: &Token, name: &str| names::same(token.text.trim_matches('"'), name);
        let mut inside = tokens::tokens(&self.text)
            .skip_while(|token| !(token.depth == 1 && token.kind == TokenKind::Word && is(token, list)));
        let mut depth = 0;
        let mut opens_an_item = |token: &Token| std::mem::replace(&mut depth, token.depth) < 3 && token.depth >= 3;
        let Some(first) = inside.by_ref().filter(|token| opens_an_item(token)).nth(index) else {
            return self.blame(name, 0, error);
        };
        let found =
            std::iter::once(first).chain(inside.take_while(|token| token.depth >= 3)).find(|token| is(token, name));
        self.blame_line(tokens::line_at(&self.text, found.unwrap_or(first).start), error)
    }

    /// Puts an error on the line that has `name`, after skipping `earlier` mentions of it.
    pub fn blame(&self, name: &str, earlier: usize, error: Error) -> Error {
        let names = tokens::tokens(&self.text).filter(|token| matches!(token.kind, TokenKind::Text | TokenKind::Word));
        match names.filter(|token| token.text.trim_matches('"') == name).nth(earlier) {
            Some(token) => self.blame_line(tokens::line_at(&self.text, token.start), error),
            None => error.at(&self.name),
        }
    }
}

/// Opens a sound, a font or a picture. A pipe or a device is refused, since reading it might never end.
pub fn open_plain(path: &Path) -> Result<File> {
    let is_plain = path.metadata().map_err(|cause| Error::unreadable(path, cause))?.is_file();
    require!(is_plain, "{} is not a file", path.display());
    File::open(path).map_err(|cause| Error::unreadable(path, cause))
}

/// All of such a file, which holds a `what`.
pub fn read_bytes(path: &Path, what: &str, most_mib: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    open_plain(path)?
        .take((most_mib << 20) + 1)
        .read_to_end(&mut bytes)
        .map_err(|cause| Error::unreadable(path, cause))?;
    require!(
        bytes.len() as u64 <= most_mib << 20,
        "{} is larger than the limit of {most_mib} MiB for a {what}",
        path.display()
    );
    Ok(bytes)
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
        let folder = std::path::absolute(path)?.with_file_name("");
        let open = |name: &Path| File::create_new(name);
        let (file, mut unfinished) = tempfile::Builder::new().prefix(UNFINISHED).make_in(&folder, open)?.into_parts();
        if let Ok(old) = path.metadata() {
            file.set_permissions(old.permissions())?;
        }
        let mut writer = BufWriter::new(&file);
        write(&mut writer)?;
        writer.flush()?;
        file.sync_all()?;
        rename(&unfinished, path)?;
        unfinished.disable_cleanup(true);
        // The new name is on the disk once the folder is. Only Unix can ask for that.
        if cfg!(unix) { File::open(&folder)?.sync_all() } else { Ok(()) }
    };
    attempt().map_err(|cause| Error::unwritable(path, cause))
}

/// Unlike tempfile's `persist`, this can replace a file that is open on Windows. A reader that forbids all moves, as a
/// virus scanner does for a moment, is given two seconds.
fn rename(from: &Path, to: &Path) -> io::Result<()> {
    const DENIED_OR_IN_USE: [Option<i32>; 2] = [Some(5), Some(32)];
    let mut outcome = std::fs::rename(from, to);
    for attempt in 0..100 {
        if !(cfg!(windows) && outcome.as_ref().is_err_and(|cause| DENIED_OR_IN_USE.contains(&cause.raw_os_error()))) {
            break;
        }
        std::thread::sleep(Duration::from_millis(20));
        outcome = if attempt < 5 || !to.is_file() { std::fs::rename(from, to) } else { rename_in_two_moves(from, to) };
    }
    outcome
}

/// Some of Windows' file systems, and Wine, can move an open file but not replace it. This is the last resort, since
/// a kill between the two moves leaves no file of that name.
fn rename_in_two_moves(from: &Path, to: &Path) -> io::Result<()> {
    let aside = from.with_added_extension("old");
    std::fs::rename(to, &aside)?;
    let outcome = std::fs::rename(from, to);
    // The old file goes when its last reader closes it. One that stays is only litter.
    let _ = if outcome.is_ok() { std::fs::remove_file(&aside) } else { std::fs::rename(&aside, to) };
    outcome
}

/// Copies all of `from` into a folder that must be new or empty.
pub fn copy_folder(from: &Path, to: &Path) -> Result<()> {
    fn copy(from: &Path, to: &Path) -> io::Result<()> {
        std::fs::create_dir_all(to)?;
        from.read_dir()?.try_for_each(|entry| {
            let (source, target) = entry.map(|entry| (entry.path(), to.join(entry.file_name())))?;
            if source.is_dir() { copy(&source, &target) } else { std::fs::copy(source, target).map(drop) }
        })
    }
    require!(
        !to.exists() || to.read_dir().is_ok_and(|mut it| it.next().is_none()),
        "{} is in use; choose a new name",
        to.display()
    );
    copy(from, to).map_err(|cause| Error::unwritable(to, cause))
}

/// In any letter case.
pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|it| it.eq_ignore_ascii_case(extension))
}

/// What to call the thing in a file or folder.
pub fn short_name(path: &Path) -> String {
    without_ron(path).file_name().unwrap_or(path.as_os_str()).display().to_string()
}

pub fn without_ron(path: &Path) -> PathBuf {
    if has_extension(path, "ron") { path.with_extension("") } else { path.into() }
}

pub fn looks_like_path(name: &str) -> bool {
    name.contains(['/', '\\', '.']) || Path::new(name).exists()
}
