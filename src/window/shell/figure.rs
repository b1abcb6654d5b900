//! A chart on view, as the File menu exports it.

use std::{
    io,
    path::{Path, PathBuf},
};

use crate::{
    base::{Result, files},
    lab::METRICS,
    report::inert,
    scene::{Chart, Vec2, vec2},
};

pub struct Figure {
    pub chart: Chart,
    pub table: Table,
}

impl Figure {
    /// Of the chart as a picture.
    pub const SIZE: Vec2 = vec2(900.0, 450.0);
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
    let readers = runs.iter().map(|(_, folder)| csv::Reader::from_path(folder.join(METRICS)));
    let mut readers = readers.collect::<csv::Result<Vec<_>>>()?;
    // Runs with other islands or rivals have other columns.
    let mut columns: Vec<String> = Vec::new();
    for reader in &mut readers {
        reader
            .headers()?
            .iter()
            .for_each(|name| columns.extend((!columns.iter().any(|it| it == name)).then(|| name.into())));
    }
    let first = |cell: &str| (runs.len() > 1).then(|| inert(cell));
    writer.write_record(first("run").iter().chain(&columns))?;
    for ((name, _), reader) in runs.iter().zip(&mut readers) {
        let own = reader.headers()?;
        let places: Vec<_> = columns.iter().map(|column| own.iter().position(|name| name == column)).collect();
        for row in reader.records() {
            let row = row?;
            let cells = places.iter().map(|place| place.and_then(|place| row.get(place)).unwrap_or(""));
            writer.write_record(first(name).as_deref().into_iter().chain(cells))?;
        }
    }
    Ok(())
}
