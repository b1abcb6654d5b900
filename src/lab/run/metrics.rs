//! `metrics.csv`, which has a row for each step.

use std::{
    collections::BTreeSet,
    fs::{File, OpenOptions},
    io,
    ops::RangeInclusive,
    path::{Path, PathBuf},
};

use super::History;
use crate::{
    base::{Error, Result, files},
    learn::Method,
};

const FIRST_COLUMNS: [&str; 7] = ["step", "games", "pieces", "seconds", "best", "mean", "worst"];
const LAST_COLUMNS: [&str; 3] = ["lower_quartile", "upper_quartile", "champion"];

/// One step. `games`, `pieces` and `seconds` count from the start of the run.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Row {
    pub step: u64,
    pub games: u64,
    pub pieces: u64,
    pub seconds: f64,
    pub best: f64,
    pub mean: f64,
    pub worst: f64,
    /// The learner's own columns.
    pub own: Vec<f64>,
    pub quartiles: (f64, f64),
    /// The champion's mean over the validation games.
    pub champion: f64,
    /// The figures of islands and rivals, by column. A step has only those that there are in it.
    pub named: Vec<(String, f64)>,
}

impl Row {
    pub fn figure(&self, column: &str) -> Option<f64> {
        self.named.iter().find(|(name, _)| name == column).map(|(_, value)| *value)
    }

    /// The columns from `best` on, in the file's order.
    pub(super) fn values(&self) -> impl Iterator<Item = f64> {
        let last = [self.quartiles.0, self.quartiles.1, self.champion];
        [self.best, self.mean, self.worst].into_iter().chain(self.own.iter().copied()).chain(last)
    }

    fn fields(&self, named: &[String]) -> impl Iterator<Item = String> {
        let counts = [self.step, self.games, self.pieces].map(|count| count.to_string());
        let named = named.iter().map(|column| self.figure(column).map_or(String::new(), |value| value.to_string()));
        let values = self.values().map(|value| value.to_string());
        counts.into_iter().chain([format!("{:.3}", self.seconds)]).chain(values).chain(named)
    }

    /// The last of the `fields` are those of the `named` columns.
    fn from_fields(fields: &[Option<f64>], named: &[String]) -> Option<Self> {
        let (fields, figures) = fields.split_at(fields.len().checked_sub(named.len())?);
        let fields: Vec<f64> = fields.iter().copied().collect::<Option<_>>()?;
        let mut named: Vec<_> =
            named.iter().zip(figures).filter_map(|(name, value)| Some((name.clone(), (*value)?))).collect();
        named.sort_by(|a, b| a.0.cmp(&b.0));
        let &[step, games, pieces, seconds, best, mean, worst, ref own @ .., lower, upper, champion] = &fields[..]
        else {
            return None;
        };
        Some(Self {
            step: step as u64,
            games: games as u64,
            pieces: pieces as u64,
            seconds,
            best,
            mean,
            worst,
            own: own.into(),
            quartiles: (lower, upper),
            champion,
            named,
        })
    }
}

impl History {
    /// Reads the first rows of a file, which must be those of `steps`.
    pub(super) fn read(path: &Path, method: &Method, steps: RangeInclusive<u64>) -> Result<Self> {
        let mut history = Self::default();
        read_rows(path, method, steps, |row| {
            history.push(row);
            Ok(())
        })?;
        Ok(history)
    }
}

pub fn read_rows(
    path: &Path,
    method: &Method,
    steps: RangeInclusive<u64>,
    mut each: impl FnMut(Row) -> Result<()>,
) -> Result<()> {
    if steps.is_empty() {
        return Ok(());
    }
    let damaged = |cause: String| {
        Error::Input(format!("{} is damaged: {cause}. Move it away, and the run goes on without it", path.display()))
    };
    let mut reader = csv::Reader::from_path(path).map_err(|cause| Error::unreadable(path, cause))?;
    let columns = reader.headers().map_err(|cause| damaged(cause.to_string()))?.iter().map(String::from);
    let named: Vec<String> = columns.skip(FIRST_COLUMNS.len() + method.columns.len() + LAST_COLUMNS.len()).collect();
    let mut records = reader.deserialize::<Vec<Option<f64>>>();
    for step in steps.clone() {
        let fields = records.next().transpose().map_err(|cause| damaged(cause.to_string()))?;
        let sound = |row: &Row| row.step == step && row.own.len() == method.columns.len();
        let row = fields.filter(|fields| fields.iter().flatten().all(|field| field.is_finite()));
        let row = row.and_then(|fields| Row::from_fields(&fields, &named)).filter(sound);
        each(
            row.ok_or_else(|| damaged(format!("it has no row for step {step} of the {} that were run", steps.end())))?,
        )?;
    }
    Ok(())
}

/// The file, open for adding rows.
pub(super) struct MetricsFile {
    path: PathBuf,
    writer: csv::Writer<File>,
    /// The columns of islands and rivals, in order of name.
    named: Vec<String>,
}

impl MetricsFile {
    /// Writes `path` anew with the rows of these steps from `earlier`, which may be the same file.
    pub fn start(path: PathBuf, method: &Method, earlier: &Path, steps: RangeInclusive<u64>) -> Result<Self> {
        let mut named = BTreeSet::new();
        read_rows(earlier, method, steps.clone(), |row| {
            named.extend(row.named.into_iter().map(|(name, _)| name));
            Ok(())
        })?;
        Self::with_columns(path, method, earlier, steps, named.into_iter().collect())
    }

    fn with_columns(
        path: PathBuf,
        method: &Method,
        earlier: &Path,
        steps: RangeInclusive<u64>,
        named: Vec<String>,
    ) -> Result<Self> {
        files::replace(&path, |file| {
            let mut writer = csv::Writer::from_writer(file);
            let usual = [&FIRST_COLUMNS, method.columns, &LAST_COLUMNS].concat();
            writer.write_record(usual.into_iter().chain(named.iter().map(String::as_str)))?;
            read_rows(earlier, method, steps, |row| writer.write_record(row.fields(&named)).map_err(Error::failure))
                .map_err(io::Error::other)?;
            writer.flush()
        })?;
        let file = OpenOptions::new().append(true).open(&path).map_err(|cause| Error::unwritable(&path, cause))?;
        Ok(Self { path, writer: csv::Writer::from_writer(file), named })
    }

    /// A new island or rival needs new columns, so the rows of the `earlier` steps are then written again.
    pub fn append(&mut self, row: &Row, method: &Method, earlier: RangeInclusive<u64>) -> Result<()> {
        if row.named.iter().any(|(name, _)| !self.named.contains(name)) {
            let named: BTreeSet<_> = row.named.iter().map(|(name, _)| name).chain(&self.named).cloned().collect();
            *self = Self::with_columns(self.path.clone(), method, &self.path, earlier, named.into_iter().collect())?;
        }
        let written = self.writer.write_record(row.fields(&self.named)).map_err(io::Error::from);
        written.and_then(|()| self.writer.flush()).map_err(|cause| Error::unwritable(&self.path, cause))
    }

    /// Makes sure that the rows are on the disk before a checkpoint counts on them.
    pub fn sync(&self) -> Result<()> {
        self.writer.get_ref().sync_data().map_err(|cause| Error::unwritable(&self.path, cause))
    }
}
