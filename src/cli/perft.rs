use std::time::Instant;

use clap::Args;
use serde_json::json;

use super::output::{print, tell};
use crate::{
    base::{Result, numbers},
    game::{Bonuses, Rules, perft},
    require,
};

/// A longer queue would take years.
const MOST_PIECES: usize = 10;

#[derive(Args)]
pub struct Perft {
    /// The pieces to place in turn, such as IOLJSZT
    queue: String,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

impl Perft {
    pub fn run(self) -> Result<()> {
        let rules = Rules::find("rules/guideline")?.edited(|book| book.bonuses = Bonuses::NONE)?;
        let queue = rules.pieces_lettered(&self.queue)?;
        require!(
            (1..=MOST_PIECES).contains(&queue.len()),
            "the queue must hold from 1 to {MOST_PIECES} pieces, not {}",
            queue.len()
        );
        let started = Instant::now();
        let count = perft(&rules, &rules.empty_well(), &queue);
        let seconds = started.elapsed().as_secs_f64();
        if self.json {
            return print(json!({ "count": count, "seconds": seconds }));
        }
        print(count)?;
        if seconds >= 0.1 {
            tell(format_args!("{} million a second", numbers::measure(count as f64 / seconds / 1e6)));
        }
        Ok(())
    }
}
