//! The small games beside the stage. Each starts again a moment after it ends.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use crate::{
    base::{Result, numbers::spread},
    lab::{Leader, RunRecord, TrainerStatus, lineage::Population},
    play::FRAMES_PER_SECOND,
    window::{
        jobs::JobQueue,
        live_game::{LiveGame, Tick},
    },
};

/// Times the normal speed. Small wells say most when they fill or clear quickly.
const SPEED: f64 = 5.0;
/// The longest that all the small games together may take of one frame.
const BUDGET: Duration = Duration::from_millis(3);
const SECONDS_BEFORE_REPLAY: f64 = 3.0;

/// Those whom the wall samples, from best to worst.
pub enum Roster {
    Population(Arc<Population>),
    /// For a learner with no population. The newest comes first.
    Leaders(Arc<RunRecord>),
}

impl Roster {
    pub fn newest(run: &TrainerStatus) -> Self {
        match &run.last_step {
            Some(last) if last.population.size > 1 => Self::Population(last.population.clone()),
            _ => Self::Leaders(run.record.clone()),
        }
    }

    fn count(&self) -> usize {
        match self {
            Self::Population(population) => population.individuals.len(),
            Self::Leaders(record) => record.progress.leaders.all().len(),
        }
    }

    /// With its rank in its own step.
    pub fn get(&self, index: usize) -> Option<(u32, Leader)> {
        match self {
            Self::Population(population) => Some((population.individuals.get(index)?.0, population.entrant(index)?)),
            Self::Leaders(record) => Some((0, record.progress.leaders.all().iter().nth_back(index)?.clone())),
        }
    }
}

pub struct LiveWall {
    pub roster: Option<Roster>,
    pub columns: usize,
    /// How many wells it has room for.
    pub places: usize,
    /// Each with its rank.
    pub games: Vec<(u32, Leader, LiveGame)>,
    queue: JobQueue,
}

impl Default for LiveWall {
    fn default() -> Self {
        Self { roster: None, columns: 5, places: 0, games: Vec::new(), queue: JobQueue::default() }
    }
}

impl LiveWall {
    pub fn show(&mut self, roster: Option<Roster>) {
        self.roster = roster;
        self.games.clear();
    }

    pub fn resize(&mut self, places: usize) {
        self.places = places;
        self.games.clear();
    }

    pub fn advance(&mut self, record: &RunRecord, seconds: f64) -> Result<()> {
        if let Some(roster) = self.roster.as_ref().filter(|_| self.games.is_empty()) {
            for (rank, shown) in spread(roster.count(), self.places).filter_map(|index| roster.get(index)) {
                let game = LiveGame::on_queue(record.actor(String::new(), &shown, 0), self.queue.clone());
                self.games.push((rank, shown, game));
            }
        }
        let frames = seconds * FRAMES_PER_SECOND * SPEED;
        let tick =
            Tick { seconds, frames, handling: Default::default(), controls: &[], deadline: Instant::now() + BUDGET };
        for (_, _, game) in &mut self.games {
            game.think(frames)?;
            game.advance(tick);
            if game.over_for > SECONDS_BEFORE_REPLAY {
                game.seeking = Some(0);
            }
        }
        Ok(())
    }
}
