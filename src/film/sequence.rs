//! A film as numbered pictures: `NAME-00001.png` and so on.

use std::{
    fs::{self, File},
    io::{self, Read, Write},
    path::{Path, PathBuf},
};

use tiny_skia::Pixmap;

use super::encoder::{Encoder, Spool, rewound};
use crate::base::{Error, Result, files};

const LAST_OF_FIVE_DIGITS: u64 = 99_999;

/// Where the picture of `frame` goes. Frames count from 0, and their files from 1.
pub fn numbered(path: &Path, frame: u64) -> PathBuf {
    path.with_file_name(format!("{}-{:05}.png", path.file_stem().unwrap_or_default().display(), frame + 1))
}

/// The numbered pictures that `path` has now, in order. A longer number, which may be a date, counts only if the
/// pictures lead up to it.
pub fn existing(path: &Path) -> Vec<PathBuf> {
    let entries = std::path::absolute(path).and_then(|path| fs::read_dir(path.with_file_name("")));
    let picture = |entry: fs::DirEntry| {
        let name = entry.file_name();
        let number: u64 = name.to_string_lossy().strip_suffix(".png")?.rsplit_once('-')?.1.parse().ok()?;
        let picture = numbered(path, number.checked_sub(1).filter(|frame| *frame < LAST_OF_FIVE_DIGITS)?);
        (picture.file_name() == Some(&name)).then_some(picture)
    };
    let mut pictures: Vec<_> = entries.into_iter().flatten().flatten().filter_map(picture).collect();
    pictures.sort();
    if pictures.last() == Some(&numbered(path, LAST_OF_FIVE_DIGITS - 1)) {
        pictures.extend((LAST_OF_FIVE_DIGITS..).map(|frame| numbered(path, frame)).take_while(|it| it.exists()));
    }
    pictures
}

pub(super) struct Sequence {
    spool: Spool,
    /// The bytes of each picture in the spool.
    lengths: Vec<u64>,
}

impl Sequence {
    pub fn new(spool: Spool) -> Self {
        Self { spool, lengths: Vec::new() }
    }

    /// The earlier film's pictures go only once all the new ones are on the disk, and before any takes its place.
    fn replace(self, path: &Path) -> io::Result<()> {
        let folder = std::path::absolute(path)?.with_file_name("");
        let staging = tempfile::Builder::new().prefix(files::UNFINISHED).tempdir_in(folder)?;
        let staged = |frame: u64| staging.path().join(frame.to_string());
        let mut spool = rewound(self.spool)?;
        for (frame, &length) in (0..).zip(&self.lengths) {
            io::copy(&mut (&mut spool).take(length), &mut File::create_new(staged(frame))?)?;
        }
        existing(path).iter().try_for_each(fs::remove_file)?;
        (0..self.lengths.len() as u64).try_for_each(|frame| fs::rename(staged(frame), numbered(path, frame)))
    }
}

impl Encoder for Sequence {
    fn add(&mut self, picture: &Pixmap, start: u64, end: u64) -> io::Result<()> {
        let bytes = picture.encode_png()?;
        (start..end).try_for_each(|_| {
            self.lengths.push(bytes.len() as u64);
            self.spool.write_all(&bytes)
        })
    }

    fn finish(self: Box<Self>, path: &Path) -> Result<()> {
        self.replace(path).map_err(|cause| Error::unwritable(path, cause))
    }
}
