use std::{path::PathBuf, time::Duration};

use clap::Args;

use super::{
    options::duration,
    output::{interruption, print, tell},
};
use crate::{
    base::{Result, Seed, files},
    film::{Direction, director},
    lab::RunRecord,
    require,
    view::shot::LONGEST_SECONDS,
};

#[derive(Args)]
pub struct ScriptCommand {
    /// A run folder
    run: PathBuf,
    /// The film's length [default: as long as the story needs, up to 120]
    #[arg(long, value_name = "N", value_parser = duration)]
    seconds: Option<Duration>,
    /// The seed of the new games [default: the run's]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Write a short, as `record` does for a frame that is higher than wide
    #[arg(long)]
    upright: bool,
}

impl ScriptCommand {
    pub fn run(self) -> Result<()> {
        let seconds = self.seconds.map(|seconds| seconds.as_secs_f64());
        require!(seconds.is_none_or(|seconds| seconds <= LONGEST_SECONDS), "seconds must be at most 86,400");
        let direction = Direction { seconds, seed: self.seed.map(Seed), upright: self.upright, ..Direction::default() };
        let script = director::cut(&RunRecord::read(&self.run)?, &direction, &interruption()?)?;
        script.notice.iter().for_each(tell);
        print(files::to_ron(&script)?.trim_end())
    }
}
