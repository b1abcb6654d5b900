//! The Family tab: the part of the tree on view, the champion's line, and the mutations on it that mattered.

use std::sync::{Arc, Mutex};

use egui::ColorImage;

use super::{
    jobs::Latest,
    live_game::{LiveGame, Tick},
};
use crate::{
    base::{Result, lock},
    film::{Raster, Size},
    lab::{
        TrainerStatus,
        lineage::{Descent, Genealogy, KeyMutation, Place, Trials, WeightHistory},
    },
    learn::Judging,
    play::{Actor, Playback},
    scene::{
        Rect, Scene, Vec2, range, theme,
        tree::{TreeLayout, Viewport},
        vec2,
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
}

/// The area that the tree and the weights are drawn in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sheet {
    pub size: Vec2,
    pub pixels_per_point: f32,
}

impl Sheet {
    /// The room for the tree and for the weights, from the sheet's corner. Their sides line up with the chart's.
    pub fn rooms(&self, has_weights: bool) -> (Rect, Rect) {
        let whole = Rect::from_min_max(vec2(42.0, 8.0).to_pos2(), (self.size - vec2(12.0, 2.0)).to_pos2());
        let (tree, weights) = whole.split_top_bottom_at_fraction(if has_weights { 0.68 } else { 0.98 });
        (tree, weights.with_min_y((weights.top() + 30.0).min(weights.bottom())))
    }
}

/// The tree and the weights as pixels: thousands of curves are too many to shape in every frame.
pub struct TreePicture {
    pub image: Arc<ColorImage>,
    pub viewport: Viewport,
}

pub struct ChampionsLine {
    pub descent: Descent,
    pub weights: WeightHistory,
}

#[derive(Default)]
pub struct FamilyTab {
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
    trials: Arc<Mutex<Trials>>,
}

impl FamilyTab {
    pub fn apply(&mut self, action: FamilyAction) {
        match action {
            FamilyAction::Zoom(zoom) => self.zoom = zoom,
            FamilyAction::Choose(place) => self.chosen = place,
            FamilyAction::ShowMutation(place) => {
                self.wanted = Some(place);
                self.chosen = Some(place);
                self.duel = None;
            }
            FamilyAction::Resize(sheet) => self.sheet = Some(sheet),
        }
    }

    pub fn viewport(&self, run: &TrainerStatus) -> Viewport {
        self.zoom.unwrap_or(Viewport::whole(run.record.progress.step))
    }

    pub fn weights(&self) -> Option<&WeightHistory> {
        self.line.answer().map(|line| &line.weights).filter(|weights| weights.columns.len() > 1)
    }

    /// Each job finishes before the next is asked for, or a fast run would leave nothing to show.
    pub fn advance(&mut self, run: &TrainerStatus, tick: Tick) -> Result<()> {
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
            let trials = self.trials.clone();
            self.mutations.ask(end, move |stop| line.descent.key_mutations(&record, &mut lock(&trials), stop));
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
    let trial: Judging = mutation.trial;
    let rules = trial.rules(&run.record.experiment.rules);
    [("parent", &mutation.parent, mutation.typical[0]), ("child", &mutation.child, mutation.typical[1])].map(
        |(title, player, game)| {
            LiveGame::new(Actor {
                title: title.into(),
                playback: Playback::of_record(&rules, player.clone(), trial, game),
            })
        },
    )
}

/// Where no one has parents, fitness gives the tree its height.
pub fn fitness_range(run: &TrainerStatus) -> Option<(f64, f64)> {
    let scores = run.record.history.rows().iter().flat_map(|row| [row.best, row.worst]);
    (!run.lineage.tree.has_descent())
        .then(|| range(scores))
        .map(|(low, high)| if low < high { (low, high) } else { (low - 1.0, low + 1.0) })
}

fn paint(
    tree: &Genealogy,
    viewport: Viewport,
    fitness: Option<(f64, f64)>,
    sheet: Sheet,
    line: Option<Place>,
    weights: Option<&WeightHistory>,
) -> ColorImage {
    let (room, below) = sheet.rooms(weights.is_some());
    let layout = TreeLayout { tree, room, viewport, fitness };
    let mut scene = Scene::default();
    let whole = Rect::from_min_size(Default::default(), sheet.size).expand(2.0);
    scene.fill(whole, 0.0, theme::PANEL);
    scene.clipped(room.expand(6.0), |scene| layout.draw(scene, line));
    weights.into_iter().for_each(|weights| layout.draw_weights(&mut scene, below, weights));
    let pixels = (sheet.size * sheet.pixels_per_point).round().max(Vec2::splat(1.0));
    let pixmap =
        Raster::new(Size { width: pixels.x as u32, height: pixels.y as u32 }, sheet.pixels_per_point).paint(&scene);
    ColorImage::from_rgba_premultiplied([pixels.x as usize, pixels.y as usize], pixmap.data())
}
