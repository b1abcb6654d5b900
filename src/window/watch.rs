//! Who is on the stage of the Watch tab, and whom the wall shows.

use std::{
    collections::BTreeMap,
    ops::Range,
    sync::Arc,
    time::{Duration, Instant},
};

use super::{
    jobs::JobQueue,
    live_game::{LiveGame, Tick},
    shelf::NamedPlayer,
};
use crate::{
    base::{Result, Seed, numbers::count},
    lab::{Leader, RunRecord, TrainerStatus},
    learn::Snapshot,
    play::{Actor, FRAMES_PER_SECOND},
    player::SavedPlayer,
};

/// In seconds: the longest that one leader is followed, and how long a finished game stays on view.
const FOLLOW_FOR: f64 = 8.0;
const LINGER: f64 = 1.0;
/// Times the normal speed. Small wells say most when they fill or clear quickly.
const WALL_SPEED: f64 = 5.0;
/// The longest that all the small games together may take of one frame.
const WALL_BUDGET: Duration = Duration::from_millis(3);

/// What to put on the stage.
#[allow(clippy::large_enum_variant, reason = "there are only a few in a frame")]
pub enum Pick {
    /// The newest leader, and each one after it.
    Newest,
    /// From the wall, counted from 0.
    Rank(usize),
    LeaderOf {
        step: u64,
    },
    /// Another game of the individual on the stage.
    Game(usize),
    /// One of this run, under a title.
    Individual(String, Leader),
    Player(NamedPlayer, Seed),
    Replay(Actor),
}

#[derive(Default)]
pub struct Watch {
    pub game: Option<LiveGame>,
    /// Who plays it, unless it is a replay.
    pub player: Option<NamedPlayer>,
    /// The individual on the stage and which of its games, if it is of this run.
    pub subject: Option<(Leader, usize)>,
    /// Whether the stage moves on to each newest leader.
    pub following: bool,
    /// Whether the weights that no parent had are lit.
    pub light_changes: bool,
    pub wall: LiveWall,
    shown_for: f64,
}

impl Watch {
    pub fn start_following(&mut self) {
        let wall = LiveWall { columns: self.wall.columns, ..LiveWall::default() };
        *self = Self { following: true, wall, ..Self::default() };
    }

    pub fn pick(&mut self, pick: Pick, run: Option<&TrainerStatus>) -> Result<()> {
        self.following = matches!(pick, Pick::Newest);
        match (pick, run) {
            (Pick::Player(named, seed), _) => {
                let SavedPlayer { rules, player, .. } = &named.saved;
                player.check(rules)?;
                self.show(Actor::fresh(&named.name, rules, player.clone(), seed), Some(named), None);
            }
            (Pick::Replay(actor), _) => self.show(actor, None, None),
            (Pick::Newest, Some(run)) => self.show_newest(run),
            (Pick::Rank(rank), Some(run)) => self.show_rank(&run.record, rank),
            (Pick::LeaderOf { step }, Some(TrainerStatus { record, .. })) => {
                if let Some(leader) = record.progress.leaders.nearest(step) {
                    self.show_individual(record, leader_title(record, leader.step), leader.clone(), 0);
                }
            }
            (Pick::Game(game), Some(run)) => self.show_game(&run.record, game),
            (Pick::Individual(title, shown), Some(run)) => self.show_individual(&run.record, title, shown, 0),
            (_, None) => {}
        }
        Ok(())
    }

    /// While following, changes who is on the stage when it is time.
    pub fn direct(&mut self, run: &TrainerStatus, seconds: f64) {
        let step = run.record.progress.step;
        self.shown_for += seconds;
        match &self.subject {
            _ if !self.following || step == 0 => {}
            None => self.show_opening(run),
            Some((shown, game)) => {
                let ended = self.game.as_ref().is_some_and(|game| game.over_for > LINGER);
                if step > shown.step && seconds > 0.0 && (ended || self.shown_for > FOLLOW_FOR || !run.training()) {
                    self.show_newest(run);
                } else if ended {
                    self.show_game(&run.record, game + 1);
                }
            }
        }
    }

    pub fn advance(&mut self, tick: Tick) -> Result<()> {
        let Some(game) = &mut self.game else { return Ok(()) };
        let compared = self.subject.iter().filter(|_| self.light_changes);
        let parents = compared.flat_map(|(shown, _)| &shown.individual.parents);
        game.think(tick.frames)?;
        game.advance(tick);
        game.analyse(&parents.map(|parent| parent.player.clone()).collect::<Vec<_>>())
    }

    fn show(&mut self, actor: Actor, player: Option<NamedPlayer>, subject: Option<(Leader, usize)>) {
        self.game = Some(LiveGame::new(actor));
        self.player = player;
        self.subject = subject;
        self.shown_for = 0.0;
    }

    fn show_individual(&mut self, record: &RunRecord, title: String, shown: Leader, game: usize) {
        let about = format!("{title} of {}", record.experiment.run_name());
        let saved = SavedPlayer::new(about, record.experiment.rules.clone(), shown.individual.player.clone());
        let actor = record.actor(title.clone(), &shown, game);
        self.show(actor, Some(NamedPlayer { name: title, saved }), Some((shown, game)));
    }

    fn show_game(&mut self, record: &RunRecord, game: usize) {
        if let (Some(player), Some((shown, _))) = (&self.player, &self.subject) {
            self.show_individual(record, player.name.clone(), shown.clone(), game);
        }
    }

    fn show_rank(&mut self, record: &RunRecord, rank: usize) {
        let Some(shown) = self.wall.roster.as_ref().and_then(|roster| roster.get(rank)) else { return };
        let title = match self.wall.roster {
            Some(Roster::Population { step, .. }) if rank > 0 => {
                format!("Rank {} of {}", count(rank as u64 + 1), record.step_title(step).to_lowercase())
            }
            _ => leader_title(record, shown.step),
        };
        self.show_individual(record, title, shown, 0);
    }

    fn show_newest(&mut self, run: &TrainerStatus) {
        self.wall.roster = Some(Roster::newest(run));
        self.wall.games.clear();
        self.show_rank(&run.record, 0);
    }

    /// A run that has just begun opens on a middling individual, so that one sees where it starts from.
    fn show_opening(&mut self, run: &TrainerStatus) {
        self.show_newest(run);
        let record = &run.record;
        if let Some(novice) = record.progress.novice.clone().filter(|_| run.training() && record.progress.step <= 3) {
            let title = match self.wall.roster {
                Some(Roster::Population { .. }) => {
                    format!("A middling individual of {}", record.step_title(1).to_lowercase())
                }
                _ => leader_title(record, 1),
            };
            self.show_individual(record, title, novice, 0);
        }
    }
}

fn leader_title(record: &RunRecord, step: u64) -> String {
    format!("Leader of {}", record.step_title(step).to_lowercase())
}

/// The individuals on the wall.
pub enum Roster {
    Population {
        step: u64,
        snapshot: Arc<Snapshot>,
    },
    /// For a learner with no population. The newest comes first.
    Leaders(Arc<RunRecord>),
}

impl Roster {
    fn newest(run: &TrainerStatus) -> Self {
        match &run.snapshot {
            Some(snapshot) if snapshot.individuals.len() > 1 => {
                Self::Population { step: run.record.progress.step, snapshot: snapshot.clone() }
            }
            _ => Self::Leaders(run.record.clone()),
        }
    }

    pub fn count(&self) -> usize {
        match self {
            Self::Population { snapshot, .. } => snapshot.individuals.len(),
            Self::Leaders(record) => record.progress.leaders.all().len(),
        }
    }

    fn get(&self, rank: usize) -> Option<Leader> {
        match self {
            Self::Population { step, snapshot } => {
                Some(Leader { step: *step, individual: snapshot.individuals.get(rank)?.clone(), trial: snapshot.trial })
            }
            Self::Leaders(record) => record.progress.leaders.all().iter().nth_back(rank).cloned(),
        }
    }
}

/// The small games beside the stage. Each starts again a moment after it ends.
pub struct LiveWall {
    pub roster: Option<Roster>,
    pub columns: usize,
    pub on_view: Range<usize>,
    /// By rank. Only those on view exist.
    pub games: BTreeMap<usize, (Leader, LiveGame)>,
    queue: JobQueue,
}

impl Default for LiveWall {
    fn default() -> Self {
        Self { roster: None, columns: 5, on_view: 0..0, games: BTreeMap::new(), queue: JobQueue::default() }
    }
}

impl LiveWall {
    pub fn advance(&mut self, record: &RunRecord, seconds: f64) -> Result<()> {
        let Some(roster) = &self.roster else { return Ok(()) };
        self.games.retain(|rank, _| self.on_view.contains(rank));
        for rank in self.on_view.clone() {
            if !self.games.contains_key(&rank)
                && let Some(shown) = roster.get(rank)
            {
                let game = LiveGame::on_queue(record.actor(String::new(), &shown, 0), self.queue.clone());
                self.games.insert(rank, (shown, game));
            }
        }
        let frames = seconds * FRAMES_PER_SECOND * WALL_SPEED;
        let tick = Tick { seconds, frames, gravity: 0.0, controls: &[], deadline: Instant::now() + WALL_BUDGET };
        for (_, game) in self.games.values_mut() {
            game.think(frames)?;
            game.advance(tick);
            if game.over_for > 3.0 * LINGER {
                game.seeking = Some(0);
            }
        }
        Ok(())
    }
}
