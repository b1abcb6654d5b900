//! `metrics.csv`, and the thinned copy of it that charts draw.

use std::{
    fs::{File, OpenOptions},
    io,
    ops::RangeInclusive,
    path::{Path, PathBuf},
    sync::Arc,
};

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
}

impl Row {
    fn fields(&self) -> impl Iterator<Item = String> {
        let counts = [self.step, self.games, self.pieces].map(|count| count.to_string());
        let rest = [self.best, self.mean, self.worst].into_iter().chain(self.own.iter().copied());
        let rest = rest.chain([self.quartiles.0, self.quartiles.1, self.champion]);
        counts.into_iter().chain([format!("{:.3}", self.seconds)]).chain(rest.map(|value| value.to_string()))
    }

    fn from_fields(fields: &[f64]) -> Option<Self> {
        let &[step, games, pieces, seconds, best, mean, worst, ref own @ .., lower, upper, champion] = fields else {
            return None;
        };
        let (step, games, pieces) = (step as u64, games as u64, pieces as u64);
        Some(Self {
            step,
            games,
            pieces,
            seconds,
            best,
            mean,
            worst,
            own: own.into(),
            quartiles: (lower, upper),
            champion,
        })
    }
}

/// Evenly spaced rows, with the first and the newest. It stays small however long the run.
#[derive(Clone, Debug, Default)]
pub struct History(Vec<Arc<Row>>);

impl History {
    const MOST_ROWS: u64 = 512;

    pub fn push(&mut self, row: Row) {
        let stride = row.step.div_ceil(Self::MOST_ROWS).next_power_of_two();
        let kept = |row: &Arc<Row>| (row.step - 1).is_multiple_of(stride);
        self.0.pop_if(|newest| !kept(newest));
        if self.0.len() as u64 >= Self::MOST_ROWS {
            self.0.retain(kept);
        }
        self.0.push(Arc::new(row));
    }

    pub fn rows(&self) -> &[Arc<Row>] {
        &self.0
    }

    /// From the first rows of a file, which are to be of these steps.
    pub(super) fn read(path: &Path, method: &Method, steps: RangeInclusive<u64>) -> Result<Self> {
        let mut history = Self::default();
        read_rows(path, method, steps, |row| {
            history.push(row);
            Ok(())
        })?;
        Ok(history)
    }
}

fn read_rows(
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
    let mut records = reader.deserialize::<Vec<f64>>();
    for step in steps.clone() {
        let fields = records.next().transpose().map_err(|cause| damaged(cause.to_string()))?;
        let sound = |row: &Row| row.step == step && row.own.len() == method.columns.len();
        let row = fields.filter(|fields| fields.iter().all(|field| field.is_finite()));
        let row = row.as_deref().and_then(Row::from_fields).filter(sound);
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
}

impl MetricsFile {
    /// Writes `path` anew with the rows of these steps from `earlier`, which may be the same file.
    pub fn start(path: PathBuf, method: &Method, earlier: &Path, steps: RangeInclusive<u64>) -> Result<Self> {
        files::replace(&path, |file| {
            let mut writer = csv::Writer::from_writer(file);
            writer.write_record([&FIRST_COLUMNS, method.columns, &LAST_COLUMNS].concat())?;
            read_rows(earlier, method, steps, |row| writer.write_record(row.fields()).map_err(Error::failure))
                .map_err(io::Error::other)?;
            writer.flush()
        })?;
        let file = OpenOptions::new().append(true).open(&path).map_err(|cause| Error::unwritable(&path, cause))?;
        Ok(Self { path, writer: csv::Writer::from_writer(file) })
    }

    pub fn append(&mut self, row: &Row) -> Result<()> {
        let written = self.writer.write_record(row.fields()).map_err(io::Error::from);
        written.and_then(|()| self.writer.flush()).map_err(|cause| Error::unwritable(&self.path, cause))
    }

    /// Makes sure that the rows are on the disk before a checkpoint counts on them.
    pub fn sync(&self) -> Result<()> {
        self.writer.get_ref().sync_data().map_err(|cause| Error::unwritable(&self.path, cause))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_history_stays_small_and_even() {
        let mut history = History::default();
        (1..=100_000).for_each(|step| history.push(Row { step, ..Row::default() }));
        let steps: Vec<u64> = history.rows().iter().map(|row| row.step).collect();
        assert!((256..=513).contains(&steps.len()));
        assert_eq!((steps[0], steps[steps.len() - 1]), (1, 100_000));
        assert!(steps.windows(2).all(|pair| pair[1] - pair[0] <= 256));
    }
}
