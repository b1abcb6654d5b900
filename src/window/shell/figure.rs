//! A chart on view, as the File menu exports it.

use std::{
    io,
    path::{Path, PathBuf},
};

use crate::{
    base::{Result, files},
    lab::METRICS,
    report::inert,
    scene::Chart,
};

pub struct Figure {
    pub chart: Chart,
    pub table: Table,
}

/// The numbers behind a chart.
#[derive(Clone)]
pub enum Table {
    /// Each run on it, by its name and its folder.
    Runs(Vec<(String, PathBuf)>),
    /// The heading first.
    Rows(Vec<Vec<String>>),
}

impl Table {
    pub fn save(&self, path: &Path) -> Result<()> {
        files::replace(path, |file| {
            let mut writer = csv::Writer::from_writer(file);
            match self {
                Self::Rows(rows) => rows.iter().try_for_each(|row| writer.write_record(row))?,
                Self::Runs(runs) => write_runs(&mut writer, runs)?,
            }
            writer.flush()
        })
    }
}

/// Their `metrics.csv`. Where there are several, a first column tells them apart.
fn write_runs(writer: &mut csv::Writer<impl io::Write>, runs: &[(String, PathBuf)]) -> csv::Result<()> {
    for (index, (name, folder)) in runs.iter().enumerate() {
        let mut reader = csv::Reader::from_path(folder.join(METRICS))?;
        let first = |cell: &str| (runs.len() > 1).then(|| inert(cell));
        if index == 0 {
            writer.write_record(first("run").as_deref().into_iter().chain(reader.headers()?))?;
        }
        for row in reader.records() {
            writer.write_record(first(name).as_deref().into_iter().chain(&row?))?;
        }
    }
    Ok(())
}
