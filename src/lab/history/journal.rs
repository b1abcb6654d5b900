//! A file of records, one for a step, that is only ever added to or replaced whole.
//!
//! A record is its step, its length and its checksum, then its bytes. A kill can tear only the last.

use std::{
    fs::File,
    io::{self, BufReader, Read, Seek, SeekFrom, Write},
    path::{Path, PathBuf},
    sync::{Arc, Mutex},
};

use rpds::VectorSync;

use crate::base::{Error, Result, Seed, files, lock};

/// A step, and what is stored for it.
pub type JournalEntry = (u64, Vec<u8>);

const HEADER: usize = 16;

/// A view of the file as it was. Clones are cheap, and stay valid when the file grows or is replaced.
#[derive(Clone, Default)]
pub struct Journal {
    path: PathBuf,
    file: Option<Arc<Mutex<File>>>,
    /// The step of each record, and where it starts.
    index: VectorSync<(u64, u64)>,
    length: u64,
    hash: u64,
}

impl Journal {
    /// Finds the sound records of the steps before `end`. A missing file is an empty one.
    pub fn read(path: &Path, end: u64) -> Result<Self> {
        let mut journal = Self { path: path.into(), ..Self::default() };
        let file = match File::open(path) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(journal),
            opened => opened.map_err(|cause| Error::unreadable(path, cause))?,
        };
        let mut reader = BufReader::new(&file);
        while let Ok((step, bytes)) = read_record(&mut reader)
            && step < end
            && journal.last_step().is_none_or(|last| step > last)
        {
            journal.note(step, &bytes);
        }
        journal.file = Some(Arc::new(Mutex::new(file)));
        Ok(journal)
    }

    /// Writes `path` anew with these records, in place of any file there.
    pub fn write(path: &Path, mut records: impl Iterator<Item = Result<JournalEntry>>) -> Result<Self> {
        let mut journal = Self { path: path.into(), ..Self::default() };
        files::replace(path, |file| {
            records.try_for_each(|record| {
                let (step, bytes) = record.map_err(io::Error::other)?;
                journal.note(step, &bytes);
                file.write_all(&framed(step, &bytes)?)
            })
        })?;
        journal.for_appending()
    }

    /// Cuts off whatever was not read: a torn record, or steps that no checkpoint holds.
    pub fn for_appending(self) -> Result<Self> {
        if self.file.is_none() && self.index.is_empty() || self.path.is_symlink() {
            // Replacing a link leaves alone the file that it points to.
            files::replace(&self.path, |file| {
                self.records().try_for_each(|it| {
                    it.map_err(io::Error::other).and_then(|(step, bytes)| file.write_all(&framed(step, &bytes)?))
                })
            })?;
        }
        let file = File::options().read(true).write(true).open(&self.path);
        let file = file.and_then(|file| file.set_len(self.length).map(|()| file));
        let file = file.map_err(|cause| Error::unwritable(&self.path, cause))?;
        Ok(Self { file: Some(Arc::new(Mutex::new(file))), ..self })
    }

    pub fn append(&mut self, step: u64, bytes: &[u8]) -> Result<()> {
        let written = self.at(self.length, |file| file.write_all(&framed(step, bytes)?));
        written.map_err(|cause| Error::unwritable(&self.path, cause))?;
        self.note(step, bytes);
        Ok(())
    }

    pub fn sync(&self) -> Result<()> {
        self.at(0, |file| file.sync_data()).map_err(|cause| Error::unwritable(&self.path, cause))
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// In bytes.
    pub fn length(&self) -> u64 {
        self.length
    }

    /// Of all its records.
    pub fn hash(&self) -> u64 {
        self.hash
    }

    pub fn last_step(&self) -> Option<u64> {
        self.index.last().map(|(step, _)| *step)
    }

    /// The last record that is not after `step`, with its own step.
    pub fn up_to(&self, step: u64) -> Result<Option<JournalEntry>> {
        let mut range = 0..self.index.len();
        while !range.is_empty() {
            let middle = range.start.midpoint(range.end);
            range = if self.index[middle].0 <= step { middle + 1..range.end } else { range.start..middle };
        }
        range.start.checked_sub(1).map(|place| self.record_at(self.index[place].1)).transpose()
    }

    pub fn records(&self) -> impl DoubleEndedIterator<Item = Result<JournalEntry>> {
        self.index.iter().map(|&(_, start)| self.record_at(start))
    }

    fn record_at(&self, start: u64) -> Result<JournalEntry> {
        self.at(start, read_record).map_err(|cause| Error::unreadable(&self.path, cause))
    }

    fn at<T>(&self, position: u64, work: impl FnOnce(&mut File) -> io::Result<T>) -> io::Result<T> {
        let mut file = lock(self.file.as_ref().ok_or(io::ErrorKind::NotFound)?);
        file.seek(SeekFrom::Start(position))?;
        work(&mut file)
    }

    fn note(&mut self, step: u64, bytes: &[u8]) {
        self.index.push_back_mut((step, self.length));
        self.length += (HEADER + bytes.len()) as u64;
        self.hash = Seed(self.hash).child(checksum(step, bytes).into()).0;
    }
}

fn header(step: u64, bytes: &[u8]) -> io::Result<Vec<u8>> {
    let length = u32::try_from(bytes.len()).map_err(|_| io::Error::other("a step's record is over 4 GiB"))?;
    Ok([&step.to_le_bytes()[..], &length.to_le_bytes(), &checksum(step, bytes).to_le_bytes()].concat())
}

fn checksum(step: u64, bytes: &[u8]) -> u32 {
    let mut checksum = flate2::Crc::new();
    checksum.update(&step.to_le_bytes());
    checksum.update(bytes);
    checksum.sum()
}

fn framed(step: u64, bytes: &[u8]) -> io::Result<Vec<u8>> {
    Ok([&header(step, bytes)?, bytes].concat())
}

fn read_record(from: &mut impl Read) -> io::Result<JournalEntry> {
    let mut stored = [0; HEADER];
    from.read_exact(&mut stored)?;
    let fields = u128::from_le_bytes(stored);
    let step = fields as u64;
    let mut bytes = Vec::new();
    from.take(u64::from((fields >> 64) as u32)).read_to_end(&mut bytes)?;
    if header(step, &bytes)? == stored { Ok((step, bytes)) } else { Err(io::Error::other("a record is damaged")) }
}
