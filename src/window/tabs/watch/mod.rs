//! The Watch tab: who is on its stage.

mod histogram;
mod panel;
mod population;
mod scrubber;
mod wall;
mod why;
mod why_panel;

use std::sync::Arc;

use egui::Key;

use self::{
    wall::{LiveWall, Roster},
    why::{Why, WhyAction},
};
use crate::{
    base::{Result, Stop},
    lab::{
        Leader, TrainerStatus,
        lineage::{Place, Population},
    },
    play::Actor,
    player::SavedPlayer,
    view::{ViewKind, shot::Shot},
    window::{
        jobs::{Job, JobQueue},
        live_game::{LiveGame, Tick},
        panels::chart::{self, ChartFocus},
        shell::{
            Action, Figure, NamedPlayer, Page, Pick, Request, RunAction, Shell, Tab, TabAction, shot_of, shot_of_games,
        },
    },
};

type Fetch = Job<(Leader, u64)>;

/// In seconds: the longest that one leader is followed, and how long a finished game stays on view.
const FOLLOW_FOR: f64 = 8.0;
const LINGER: f64 = 1.0;
/// The pieces of play that lead up to a milestone.
const LEAD_IN: u64 = 3;

pub enum WatchAction {
    LightChanges(bool),
    /// How many wells the wall has room for.
    WallPlaces(usize),
    WallColumns(usize),
    MarkAsParent(NamedPlayer),
    Unmark(NamedPlayer),
    BreedFromMarked,
}

impl TabAction for WatchAction {
    type Tab = WatchTab;

    fn apply(self, tab: &mut WatchTab, shell: &mut Shell) -> Result<()> {
        match self {
            Self::LightChanges(on) => tab.light_changes = on,
            Self::WallPlaces(places) => tab.wall.resize(places),
            Self::WallColumns(columns) => tab.wall.columns = columns,
            Self::MarkAsParent(named) if tab.parents.iter().any(|parent| parent.is(&named)) => {}
            Self::MarkAsParent(named) => tab.parents.push(named),
            Self::Unmark(named) => tab.parents.retain(|parent| !parent.is(&named)),
            Self::BreedFromMarked => {
                shell.next.push(RunAction::BreedFrom(std::mem::take(&mut tab.parents)));
                tab.following = true;
            }
        }
        Ok(())
    }
}

#[derive(Default)]
pub struct WatchTab {
    pub game: Option<LiveGame>,
    /// Who plays it, unless it is a replay.
    pub player: Option<NamedPlayer>,
    /// The individual on the stage and which of its games, if it is of this run.
    pub subject: Option<(Leader, usize)>,
    /// Where the subject stands in the run.
    place: Option<Place>,
    /// Whether the stage moves on to each newest leader.
    pub following: bool,
    /// Whether the weights that no parent had are lit.
    pub light_changes: bool,
    /// What is new in a network that grows.
    pub growth: Option<(String, Vec<usize>)>,
    pub wall: LiveWall,
    pub why: Why,
    /// Marked to be the parents of the next generation.
    parents: Vec<NamedPlayer>,
    shown_for: f64,
    /// Someone who is being looked up or bred again, with what to call it. The job also gives the piece to start from.
    fetching: Option<(Place, String, Fetch)>,
    queue: JobQueue,
}

impl Tab for WatchTab {
    fn name(&self) -> &'static str {
        "Watch"
    }

    fn show(&self, page: Page) {
        panel::show(self, page);
    }

    fn answer(&mut self, request: &Request, shell: &mut Shell) -> Result<()> {
        match request {
            Request::NewRun => {
                let mut wall = std::mem::take(&mut self.wall);
                wall.show(None);
                *self = Self { following: true, wall, ..Self::default() };
            }
            Request::Watch(pick) => {
                self.pick(pick.clone(), shell.runs.status())?;
                self.why = Why::default();
                shell.show::<Self>(true);
            }
            Request::Why(actor, asked) => {
                self.pick(Pick::Replay(actor.clone()), shell.runs.status())?;
                self.why = Why::asking(asked.clone());
                shell.show::<Self>(false);
            }
            _ => return Ok(()),
        }
        shell.chosen = self.player.clone();
        Ok(())
    }

    fn advance(&mut self, tick: Tick, shell: &mut Shell) -> Result<()> {
        let run = shell.runs.status();
        run.into_iter().for_each(|run| self.follow(run, tick.seconds));
        let wall =
            run.filter(|_| !shell.screen.presenting).map_or(Ok(()), |run| self.wall.advance(&run.record, tick.seconds));
        self.play(run, tick).and(self.game.iter().try_for_each(|game| self.why.advance(game))).and(wall)
    }

    fn poll(&mut self, _: f64, shell: &mut Shell) -> Result<()> {
        if let Some(run) = shell.runs.status().filter(|_| !shell.shows::<Self>()) {
            let shown = self.subject.as_ref().map_or(0, |(shown, _)| shown.step);
            let newest = run.last_step.as_ref().map_or(0, |last| last.population.step);
            match &shell.generation {
                Some(population) => self.keep_up_with(run, population),
                None if self.following && self.has_population() && shown < newest => self.show_newest(run),
                None => self.follow(run, 0.0),
            }
        }
        if shell.chosen.as_ref().zip(self.player.as_ref()).is_none_or(|(known, player)| !known.is(player)) {
            shell.chosen = self.player.clone();
        }
        Ok(())
    }

    fn is_moving(&self) -> bool {
        true
    }

    fn games(&self) -> &[LiveGame] {
        self.game.as_slice()
    }

    fn games_mut(&mut self) -> &mut [LiveGame] {
        self.game.as_mut_slice()
    }

    fn shortcut(&self, key: Key) -> Option<Action> {
        (key == Key::W).then(|| WhyAction::Open(!self.why.is_open).into())
    }

    fn shot(&self, shell: &Shell) -> Result<Shot> {
        match self.why.latest.answer().filter(|_| self.why.is_open && self.why.asked.is_none()) {
            Some((_, why)) => Ok(Shot { from: Some(why.game.tally.pieces), ..shot_of(ViewKind::Why, self.games())? }),
            None => shot_of_games(self.games(), shell),
        }
    }

    fn figure(&self, shell: &Shell) -> Option<Figure> {
        chart::figure(shell, self.focus()).filter(|_| !self.why.is_open)
    }

    fn player(&self, _: &Shell) -> Option<NamedPlayer> {
        self.player.clone()
    }
}

impl WatchTab {
    fn focus(&self) -> ChartFocus {
        ChartFocus { step: self.subject.as_ref().map(|(shown, _)| shown.step), ..ChartFocus::default() }
    }

    fn has_population(&self) -> bool {
        matches!(self.wall.roster, Some(Roster::Population(_)))
    }

    fn pick(&mut self, pick: Pick, run: Option<&TrainerStatus>) -> Result<()> {
        self.following = matches!(pick, Pick::Newest);
        self.fetching = None;
        match (pick, run) {
            (Pick::Player(named, seed), _) => {
                let SavedPlayer { rules, player, .. } = &named.saved;
                player.check(rules)?;
                self.show(Actor::fresh(&named.name, rules, player.clone(), seed), Some(named), None);
            }
            (Pick::Replay(actor), _) => self.show(actor, None, None),
            (Pick::Newest, Some(run)) => self.show_newest(run),
            (Pick::Place(place), Some(run)) => {
                let role = run.record.rank_title(place.step, place.rank);
                self.fetch(run, place, role, move |run, stop| {
                    Ok((run.lineage.individual(&run.record, place, stop)?, 0))
                });
            }
            (Pick::Milestone(milestone), Some(run)) => {
                let role = format!("{}: {}", run.record.step_title(milestone.step), milestone.label());
                self.fetch(run, milestone.place(), role, move |run, stop| {
                    let (shown, before) = run.record.moment(&run.lineage, &milestone, stop)?;
                    Ok((shown, before.saturating_sub(LEAD_IN)))
                });
            }
            (Pick::Game(game), Some(run)) => self.show_game(run, game),
            (Pick::Individual(place, shown), Some(run)) => self.show_individual(run, place, None, shown, 0),
            (_, None) => {}
        }
        Ok(())
    }

    /// Until the true individual comes, the nearest leader that the run has kept stands in.
    fn fetch(
        &mut self,
        run: &TrainerStatus,
        place: Place,
        role: String,
        find: impl FnOnce(&TrainerStatus, &Stop) -> Result<(Leader, u64)> + Send + 'static,
    ) {
        if let Some(nearest) = run.record.progress.leaders.nearest(place.step) {
            self.show_individual(run, Place { step: nearest.step, rank: 0 }, None, nearest.clone(), 0);
        }
        let run = run.clone();
        self.fetching = Some((place, role, self.queue.run(move |stop| find(&run, stop))));
    }

    fn title(&self) -> String {
        let title = self.game.as_ref().map_or("Getting ready", |game| &game.actor.title);
        match &self.fetching {
            Some((_, role, _)) => format!("{title}, the nearest one kept. Looking for {}…", role.to_lowercase()),
            None => title.into(),
        }
    }

    /// While another tab shows `population`, has it ready on the wall, and its leader on the stage if following.
    fn keep_up_with(&mut self, run: &TrainerStatus, population: &Arc<Population>) {
        if !matches!(&self.wall.roster, Some(Roster::Population(known)) if Arc::ptr_eq(known, population)) {
            self.wall.show(Some(Roster::Population(population.clone())));
            if self.following {
                self.show_leader(run);
            }
        }
    }

    /// While following, changes who is on the stage when it is time.
    fn follow(&mut self, run: &TrainerStatus, seconds: f64) {
        let step = run.record.progress.step;
        self.shown_for += seconds;
        match &self.subject {
            _ if !self.following || step == 0 => {}
            None => self.show_newest(run),
            Some((shown, game)) => {
                let ended = self.game.as_ref().is_some_and(|game| game.over_for > LINGER);
                if step > shown.step && seconds > 0.0 && (ended || self.shown_for > FOLLOW_FOR || !run.training()) {
                    self.show_newest(run);
                } else if ended {
                    self.show_game(run, game + 1);
                }
            }
        }
    }

    fn play(&mut self, run: Option<&TrainerStatus>, tick: Tick) -> Result<()> {
        let found = self.fetching.as_ref().and_then(|(.., job)| job.poll());
        if let Some((found, run)) = found.zip(run)
            && let Some((place, role, _)) = self.fetching.take()
        {
            let (shown, piece) = found?;
            self.show_individual(run, place, Some(role), shown, 0);
            self.game.iter_mut().for_each(|game| game.seeking = Some(piece));
        }
        let Some(game) = &mut self.game else { return Ok(()) };
        let compared = self.subject.iter().filter(|_| self.light_changes);
        let parents = compared.flat_map(|(shown, _)| &shown.individual.parents);
        game.rewinds = !self.following;
        game.think(tick.frames)?;
        game.advance(tick);
        game.review(tick.seconds > 0.0);
        game.analyse(&parents.map(|parent| parent.player.clone()).collect::<Vec<_>>())
    }

    fn show(&mut self, actor: Actor, player: Option<NamedPlayer>, subject: Option<(Leader, usize)>) {
        self.game = Some(LiveGame::new(actor));
        self.player = player;
        self.subject = subject;
        self.place = None;
        self.growth = None;
        self.shown_for = 0.0;
    }

    /// With no `role`, it is called by its rank.
    fn show_individual(&mut self, run: &TrainerStatus, place: Place, role: Option<String>, shown: Leader, game: usize) {
        let named = NamedPlayer::in_run(run, place, &shown);
        let role = role.unwrap_or_else(|| run.record.rank_title(place.step, place.rank));
        let actor = run.record.actor(format!("{} · {role}", named.name), &shown, game);
        let growth = run.record.growth(shown.step, &*named.saved.player);
        self.show(actor, Some(named), Some((shown, game)));
        (self.place, self.growth) = (Some(place), growth);
    }

    fn show_game(&mut self, run: &TrainerStatus, game: usize) {
        if let (Some(place), Some((shown, _))) = (self.place, &self.subject) {
            self.show_individual(run, place, None, shown.clone(), game);
        }
    }

    fn show_leader(&mut self, run: &TrainerStatus) {
        if let Some((rank, leader)) = self.wall.roster.as_ref().and_then(|roster| roster.get(0)) {
            self.show_individual(run, Place { step: leader.step, rank }, None, leader, 0);
        }
    }

    fn show_newest(&mut self, run: &TrainerStatus) {
        self.wall.show(Some(Roster::newest(run)));
        self.show_leader(run);
    }
}
