use std::path::PathBuf;

use clap::Args;

use super::{options::TrainingOptions, train::train};
use crate::{
    base::Result,
    lab::{Release, Run, find_named_player},
};

#[derive(Args)]
pub struct Resume {
    /// A run folder
    dir: PathBuf,
    #[command(flatten)]
    training: TrainingOptions,
    /// Release a player into the next generation, and count its descendants; may be repeated
    #[arg(long, value_name = "PLAYER")]
    release: Vec<String>,
    /// How many copies of each released player join
    #[arg(long, value_name = "N", default_value_t = 1, requires = "release", value_parser = clap::value_parser!(u32).range(1..=100_000))]
    copies: u32,
    /// The island to release them on [default: every island]
    #[arg(long, value_name = "NAME", requires = "release")]
    island: Option<String>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

impl Resume {
    pub fn run(self) -> Result<()> {
        let rivals = self.release.iter().map(|name| find_named_player(name)).collect::<Result<Vec<_>>>()?;
        let mut run = Run::open(&self.dir)?;
        self.training.change(&mut run)?;
        let release = Release {
            step: run.record.progress.step + 1,
            copies: Some(self.copies as usize),
            island: self.island.unwrap_or_default(),
            living: run.lineage().tree.living_families(),
        };
        for (name, rival) in self.release.iter().zip(&rivals) {
            run.record.experiment.release(rival, release.clone()).map_err(|error| error.at(name))?;
        }
        train(run, &self.training, self.json)
    }
}
