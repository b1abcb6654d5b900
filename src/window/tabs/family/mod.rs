//! The Family tab: the part of the tree on view, the champion's line, and the mutations on it that mattered.

mod landscape;
mod landscape_panel;
mod mutations;
mod panel;
mod picture;

use std::sync::{Arc, Mutex};

use self::{
    landscape::LandscapeView,
    picture::{Sheet, TreePicture, fitness_range, paint},
};
use crate::{
    base::{Result, lock},
    lab::{
        TrainerStatus,
        landscape::Directions,
        lineage::{AncestorGames, Descent, KeyMutation, Place, WeightHistory},
    },
    learn::Judging,
    play::{Actor, Playback},
    view::{ViewKind, shot::Shot, tree::Viewport},
    window::{
        jobs::Latest,
        live_game::{LiveGame, Tick},
        panels::{
            chart::{self, ChartFocus},
            settings, story,
        },
        shell::{Figure, Page, Request, Shell, Tab, TabAction, nothing_to_film, shot_of_run},
        toolkit::widgets,
    },
};

/// Seconds for which parent and child stay on view after both games have ended.
const LINGER: f64 = 2.5;
/// Their games are shown this many times as fast as a game on the stage.
const DUEL_SPEED: f64 = 4.0;

#[derive(Clone, Copy)]
pub enum FamilyAction {
    /// `None` is the whole run, as it grows.
    Zoom(Option<Viewport>),
    Choose(Option<Place>),
    /// By the birth of its child.
    ShowMutation(Place),
    Resize(Sheet),
    /// Of the landscape.
    Directions(Directions),
    /// Puts the landscape on the stage, in place of the tree.
    Enlarge(bool),
    ListWeights(bool),
}

pub struct ChampionsLine {
    pub descent: Descent,
    pub weights: WeightHistory,
}

#[derive(Default)]
pub struct FamilyTab {
    pub landscape: LandscapeView,
    /// Whether a mutation's weights are listed under it.
    pub lists_weights: bool,
    pub zoom: Option<Viewport>,
    pub chosen: Option<Place>,
    pub sheet: Option<Sheet>,
    /// By the champion.
    pub line: Latest<Place, Arc<ChampionsLine>>,
    pub mutations: Latest<Place, Vec<KeyMutation>>,
    /// By the newest step, the line's end, and what is on view.
    pub picture: Latest<(u64, Option<Place>, Viewport, Sheet), TreePicture>,
    /// The mutation whose parent and child are playing, and their games.
    pub duel: Option<(KeyMutation, [LiveGame; 2])>,
    /// The mutation that the user asked for.
    wanted: Option<Place>,
    games_played: Arc<Mutex<AncestorGames>>,
}

impl TabAction for FamilyAction {
    type Tab = FamilyTab;

    fn apply(self, tab: &mut FamilyTab, _: &mut Shell) -> Result<()> {
        match self {
            Self::Zoom(zoom) => tab.zoom = zoom,
            Self::Choose(place) => tab.chosen = place,
            Self::ShowMutation(place) => (tab.wanted, tab.chosen, tab.duel) = (Some(place), Some(place), None),
            Self::Resize(sheet) => tab.sheet = Some(sheet),
            Self::Directions(directions) => tab.landscape.directions = directions,
            Self::ListWeights(on) => tab.lists_weights = on,
            Self::Enlarge(enlarged) => tab.landscape.enlarged = enlarged,
        }
        Ok(())
    }
}

impl Tab for FamilyTab {
    fn name(&self) -> &'static str {
        "Family"
    }

    fn show(&self, mut page: Page) {
        let shell = page.shell;
        if let Some(run) = page.roomy_run() {
            let mut side = page.side();
            side.low().card("corner", |ui, actions| match LandscapeView::suits(run) && !self.landscape.enlarged {
                true => landscape_panel::show(ui, &self.landscape, false, actions),
                false => story::show(ui, shell, run, None, actions),
            });
            side.card("side", |ui, actions| mutations::show(ui, self, &run.status, actions));
        }
        settings::card(&mut page);
        chart::card(&mut page, self.focus(shell));
        page.card("stage", |ui, actions| match shell.run() {
            Some(_) if self.landscape.enlarged => landscape_panel::show(ui, &self.landscape, true, actions),
            Some(run) => panel::show(ui, self, &run.status, shell.past, actions),
            None => _ = widgets::quiet(ui, "Choose a preset, or open a run."),
        });
    }

    fn answer(&mut self, request: &Request, _: &mut Shell) -> Result<()> {
        if let Request::NewRun = request {
            *self = Self::default();
        }
        Ok(())
    }

    fn advance(&mut self, tick: Tick, shell: &mut Shell) -> Result<()> {
        shell.run().map_or(Ok(()), |run| self.follow(&run.status, tick).and(self.landscape.advance(run)))
    }

    fn is_moving(&self) -> bool {
        self.duel.is_some()
    }

    fn shot(&self, shell: &Shell) -> Result<Shot> {
        let run = shell.runs.status().filter(|run| run.record.progress.step > 0).ok_or_else(nothing_to_film)?;
        let newest = run.record.progress.step;
        if self.landscape.enlarged {
            return Ok(shot_of_run(ViewKind::Landscape, newest, shell)?.saying("The fitness landscape", ""));
        } else if !run.lineage.tree.has_descent() {
            return Ok(Shot { to: Some(newest), ..shot_of_run(ViewKind::Chart, newest, shell)? });
        }
        let (from, to) =
            self.zoom.map_or((0, newest), |zoom| (zoom.steps.0 as u64, newest.min(zoom.steps.1.ceil() as u64)));
        let shot = Shot { from: Some(from.min(to)), to: Some(to), ..shot_of_run(ViewKind::Tree, newest, shell)? };
        Ok(shot.saying("The family tree", ""))
    }

    fn figure(&self, shell: &Shell) -> Option<Figure> {
        chart::figure(shell, self.focus(shell))
    }
}

impl FamilyTab {
    fn focus(&self, shell: &Shell) -> ChartFocus {
        let shared_zoom = Some(self.zoom.map(|viewport| viewport.steps));
        ChartFocus { step: shell.past, revealed: None, shared_zoom, goes_back: true }
    }

    pub fn viewport(&self, run: &TrainerStatus) -> Viewport {
        self.zoom.unwrap_or(Viewport::whole(run.record.progress.step))
    }

    pub fn weights(&self) -> Option<&WeightHistory> {
        self.line.answer().map(|line| &line.weights).filter(|weights| weights.columns.len() > 1)
    }

    /// Each job finishes before the next is asked for, or a fast run would leave nothing to show.
    fn follow(&mut self, run: &TrainerStatus, tick: Tick) -> Result<()> {
        self.line.poll()?;
        self.mutations.poll()?;
        self.picture.poll()?;
        if let Some(champion) = run.record.champions_place().filter(|_| !self.line.is_busy()) {
            let TrainerStatus { record, lineage, .. } = run.clone();
            self.line.ask(champion, move |stop| {
                let descent = Descent::of(&record, &lineage, false, stop)?;
                Ok(Arc::new(ChampionsLine { weights: descent.weights(&record.experiment.rules), descent }))
            });
        }
        if let Some((line, end)) = self.line.answer().and_then(|line| Some((line.clone(), line.descent.end?)))
            && !self.mutations.is_busy()
        {
            let record = run.record.clone();
            let games_played = self.games_played.clone();
            self.mutations.ask(end, move |stop| line.descent.key_mutations(&record, &mut lock(&games_played), stop));
        }
        self.keep_picture_fresh(run);
        self.play_duel(run, tick)
    }

    fn keep_picture_fresh(&mut self, run: &TrainerStatus) {
        let Some(sheet) = self.sheet.filter(|_| !self.picture.is_busy()) else { return };
        let viewport = self.viewport(run);
        let line = self.line.answer().cloned();
        let end = line.as_ref().and_then(|line| line.descent.end);
        let has_weights = self.weights().is_some();
        let tree = run.lineage.tree.clone();
        let fitness = fitness_range(run);
        self.picture.ask((run.record.progress.step, end, viewport, sheet), move |_| {
            let weights = line.as_ref().map(|line| &line.weights).filter(|_| has_weights);
            Ok(TreePicture { image: Arc::new(paint(&tree, viewport, fitness, sheet, end, weights)), viewport })
        });
    }

    fn play_duel(&mut self, run: &TrainerStatus, tick: Tick) -> Result<()> {
        let mutations = self.mutations.answer().map_or(&[][..], Vec::as_slice);
        let shown = mutations.iter().find(|mutation| Some(mutation.place) == self.wanted).or(mutations.first());
        self.duel.take_if(|(playing, games)| {
            shown.is_none_or(|shown| shown.place != playing.place) || games.iter().all(|game| game.over_for > LINGER)
        });
        if let (None, Some(mutation)) = (&self.duel, shown) {
            self.duel = Some((mutation.clone(), duel(run, mutation)));
        }
        let Some((_, games)) = &mut self.duel else { return Ok(()) };
        let frames = tick.frames * DUEL_SPEED;
        games.iter_mut().try_for_each(|game| game.think(frames))?;
        Playback::advance_abreast(
            &mut games.each_mut().map(|game| &mut game.actor.playback),
            frames,
            Some(tick.deadline),
        );
        games.iter_mut().for_each(|game| game.advance(Tick { frames: 0.0, ..tick }));
        Ok(())
    }
}

fn duel(run: &TrainerStatus, mutation: &KeyMutation) -> [LiveGame; 2] {
    let judging: Judging = mutation.judging;
    let rules = run.record.experiment.rules_of(&judging);
    let sides = [(mutation.parents_place, &mutation.parent), (mutation.place, &mutation.child)];
    [0, 1].map(|side| {
        let (place, player) = sides[side];
        let playback = Playback::of_record(&rules, player.clone(), judging, mutation.typical[side]);
        let role = ["parent", "child"][side];
        LiveGame::new(Actor::new(
            format!("{}, {role}", run.record.identity(&run.lineage.tree, place).first_name()),
            playback,
        ))
    })
}
