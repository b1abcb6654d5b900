//! The World tab: where the living play, and all that can be done to them from outside.

mod controls;
mod handles;
mod menus;
mod panel;

use std::{sync::Arc, time::Instant};

use crate::{
    base::{Error, Result, Seed},
    game::Rules,
    lab::{Census, HomeAndAway, Island, Outlook, TrainerStatus},
    play::{Actor, FRAMES_PER_SECOND},
    view::{ViewKind, islands::CROSSING, shot::Shot},
    window::{
        jobs::{JobQueue, Latest},
        live_game::{LiveGame, Tick},
        panels::chart::{self, ChartFocus},
        shell::{Figure, LiveRun, Page, Request, Shell, Tab, TabAction, nothing_to_film, shot_of_run},
    },
};

/// Times the normal speed, for each island's best player.
const SPEED: f64 = 8.0;

/// A world that the user is trying on an island, or why it cannot be played.
#[derive(Clone, PartialEq)]
pub struct Trial {
    island: u8,
    rules: std::result::Result<Rules, Error>,
}

enum WorldAction {
    Try(Option<Trial>),
    Survivors(usize),
    Copies(usize),
}

impl TabAction for WorldAction {
    type Tab = WorldTab;

    fn apply(self, tab: &mut WorldTab, _: &mut Shell) -> Result<()> {
        match self {
            Self::Try(trial) => tab.trial = trial,
            Self::Survivors(survivors) => tab.survivors = survivors,
            Self::Copies(copies) => tab.copies = copies,
        }
        Ok(())
    }
}

pub struct WorldTab {
    trial: Option<Trial>,
    /// How many outlive a disaster, and how many copies of a rival are released.
    survivors: usize,
    copies: usize,
    /// Of the step on view, with the time at which it was counted.
    pub census: Latest<u64, (u64, Arc<[Census]>, Instant)>,
    /// By the island, its other world and the step whose players are tried there.
    pub outlook: Latest<(u8, Rules, u64), (Census, Outlook)>,
    /// By the step.
    pub table: Latest<u64, HomeAndAway>,
    /// Each by its island, with the step of its player.
    games: Vec<(u8, u64, LiveGame)>,
    games_begun: u64,
    queue: JobQueue,
}

impl Default for WorldTab {
    fn default() -> Self {
        Self {
            trial: None,
            survivors: 3,
            copies: 5,
            census: Latest::default(),
            outlook: Latest::default(),
            table: Latest::default(),
            games: Vec::new(),
            games_begun: 0,
            queue: JobQueue::default(),
        }
    }
}

impl Tab for WorldTab {
    fn name(&self) -> &'static str {
        "World"
    }

    fn show(&self, page: Page) {
        panel::show(self, page);
    }

    fn answer(&mut self, request: &Request, shell: &mut Shell) -> Result<()> {
        if let Request::World = request {
            shell.show::<Self>(true);
        }
        if let Request::NewRun = request {
            *self = Self { survivors: self.survivors, copies: self.copies, ..Self::default() };
        }
        Ok(())
    }

    fn advance(&mut self, tick: Tick, shell: &mut Shell) -> Result<()> {
        let Some(run) = shell.run() else { return Ok(()) };
        let islands = islands_on_view(run, shell.past);
        self.count(&run.status, shell.past)?;
        self.look_ahead(&run.status, &islands)?;
        self.send_abroad(&run.status, shell.past)?;
        self.play(&islands, tick)
    }

    fn poll(&mut self, _: f64, shell: &mut Shell) -> Result<()> {
        shell.is_hurried = shell.shows::<Self>();
        Ok(())
    }

    fn is_moving(&self) -> bool {
        !self.games.is_empty()
    }

    fn shot(&self, shell: &Shell) -> Result<Shot> {
        let (step, ..) = self.census.answer().ok_or_else(nothing_to_film)?;
        Ok(Shot { seconds: Some(6.0), ..shot_of_run(ViewKind::Islands, *step, shell)? })
    }

    fn figure(&self, shell: &Shell) -> Option<Figure> {
        chart::figure(shell, focus(shell))
    }
}

fn focus(shell: &Shell) -> ChartFocus {
    ChartFocus { step: shell.past, goes_back: true, ..ChartFocus::default() }
}

/// Those of the next step, unless the user has gone back.
fn islands_on_view(run: &LiveRun, past: Option<u64>) -> Vec<Island> {
    past.map_or_else(|| run.islands.clone(), |step| run.record().experiment.islands_at(step))
}

impl WorldTab {
    fn census_of(&self, island: &Island) -> Option<&Census> {
        self.census.answer()?.1.iter().find(|census| census.island.name == island.name)
    }

    /// The island's own, or those that are being tried on it.
    fn rules_of(&self, island: &Island) -> Rules {
        let trial = self.trial.as_ref().filter(|trial| trial.island == island.id());
        trial.and_then(|trial| trial.rules.clone().ok()).unwrap_or_else(|| island.played())
    }

    /// Whether its players have yet to play in the world on view.
    fn is_new_to_them(&self, island: &Island) -> bool {
        self.census_of(island).is_some_and(|census| !census.island.played().plays_like(&self.rules_of(island)))
    }

    /// How far the migrants have come, from 0 to 1.
    fn crossed(&self, is_playing: bool) -> f32 {
        let seconds = self.census.answer().filter(|_| is_playing).map(|(.., since)| since.elapsed().as_secs_f64());
        seconds.map_or(1.0, |seconds| (seconds / CROSSING).min(1.0) as f32)
    }

    fn count(&mut self, run: &TrainerStatus, past: Option<u64>) -> Result<()> {
        self.census.poll()?;
        let step = past.unwrap_or(run.record.progress.step);
        if step > 0 && self.census.is_new(&step) && (!self.census.is_busy() || past.is_some()) {
            let TrainerStatus { record, lineage, last_step, .. } = run.clone();
            self.census.ask(step, move |stop| {
                let newest = last_step.map(|last| last.population.clone()).filter(|population| population.step == step);
                let population = newest.map_or_else(|| lineage.population(&record, step, stop).map(Arc::new), Ok)?;
                Ok((step, Census::of(&record, &lineage, &population, stop)?.into(), Instant::now()))
            });
        }
        Ok(())
    }

    fn look_ahead(&mut self, run: &TrainerStatus, islands: &[Island]) -> Result<()> {
        // A world that the players cannot play is refused when it is chosen, and not while it is tried.
        let _ = self.outlook.poll();
        let tried = self.trial.as_ref().map(|trial| trial.island);
        let island = islands.iter().filter(|it| self.is_new_to_them(it)).max_by_key(|it| Some(it.id()) == tried);
        let Some((island, (step, all, _))) = island.zip(self.census.answer()) else { return Ok(()) };
        let (id, rules, all, record) = (island.id(), self.rules_of(island), all.clone(), run.record.clone());
        let is_under_way = self.outlook.is_busy() && self.outlook.asked().is_some_and(|asked| asked.1 == rules);
        if !is_under_way {
            self.outlook.ask_in_parts((id, rules.clone(), *step), move |stop, _| {
                let census = all.iter().find(|census| census.island.id() == id).ok_or(Error::Stopped)?;
                Ok((census.clone(), census.outlook(&record, rules, stop)?))
            });
        }
        Ok(())
    }

    /// Keeps the table of the champions at home and away up to date. In the past, the islands' best stand in.
    fn send_abroad(&mut self, run: &TrainerStatus, past: Option<u64>) -> Result<()> {
        self.table.poll()?;
        let Some((step, all, _)) = self.census.answer().filter(|(_, all, _)| all.len() > 1) else { return Ok(()) };
        let TrainerStatus { record, lineage, .. } = run.clone();
        let (step, players): (u64, Vec<_>) = match past {
            Some(_) => (*step, all.iter().filter_map(|census| Some(census.leader()?.shown.clone())).collect()),
            None => (
                record.progress.step,
                record.progress.islands.iter().filter_map(|(_, it)| it.champion.clone()).collect(),
            ),
        };
        if players.len() > 1 && !run.stepping && self.table.has_rested(run.training()) {
            self.table.ask(step, move |stop| HomeAndAway::of(&record, &lineage.tree, step, &players, stop));
        }
        Ok(())
    }

    fn play(&mut self, islands: &[Island], tick: Tick) -> Result<()> {
        let mut games = std::mem::take(&mut self.games);
        let frames = tick.seconds * FRAMES_PER_SECOND * SPEED;
        for island in islands {
            let rules = self.rules_of(island);
            let leader = self.census_of(island).and_then(Census::leader).map(|leader| leader.shown.clone());
            let Some(leader) = leader.filter(|it| it.individual.player.check(&rules).is_ok()) else { continue };
            let player = leader.individual.player;
            let goes_on = |(id, _, game): &mut (u8, u64, LiveGame)| {
                *id == island.id() && game.playback().rules == rules && game.over_for < 1.0
            };
            let mut game = match games.extract_if(.., goes_on).next() {
                Some((_, step, mut game)) => {
                    if step != leader.step && !game.playback().is_over() {
                        game.hand_to(player);
                    }
                    game
                }
                None => {
                    self.games_begun += 1;
                    LiveGame::on_queue(Actor::fresh("", &rules, player, Seed(self.games_begun)), self.queue.clone())
                }
            };
            game.think(frames)?;
            game.advance(Tick { frames, ..tick });
            self.games.push((island.id(), leader.step, game));
        }
        Ok(())
    }
}
