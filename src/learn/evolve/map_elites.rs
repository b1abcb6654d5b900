//! MAP-Elites (Mouret and Clune, 2015): a grid of playing styles, each held by the best player that has had it.

use std::{collections::HashSet, sync::Arc};

use rand::RngExt;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    blueprint::Blueprint,
    mutation::Mutation,
    population::{self, Offspring, POPULATION, START, fill, founders, game_seed, judging, parents},
};
use crate::{
    base::{Result, names::Choice},
    behaviour::{PlayingStyle, StyleMeter, Trait},
    diagram::{Archive, ArchiveAxis, Diagram},
    game::Rules,
    learn::{Arena, GameRecord, Individual, Judging, Learner, Snapshot},
    player::Player,
    settings::{Category, Declaration, Setting, Settings, Value},
};

const ACROSS: Setting<Trait> = Setting::choice("style_across", "favoured_side")
    .live_in(Category::Styles)
    .titled("Grid's columns")
    .help("What the grid's columns tell apart");
const UP: Setting<Trait> = Setting::choice("style_up", "stack_height")
    .live_in(Category::Styles)
    .titled("Grid's rows")
    .help("What the grid's rows tell apart");
const GRID: Setting<usize> = Setting::size("grid_size", 10, 2, 40)
    .slider(2.0, 20.0)
    .live_in(Category::Styles)
    .help("The cells along each side of the grid");

/// From 0 to 1 for each [`Trait`], in their order.
type GridPlace = [f32; 4];

/// What the ends of an axis mean.
fn axis(style: Trait, rules: &Rules) -> ArchiveAxis {
    let ends = match style {
        Trait::StackHeight => ["0".into(), format!("{} rows", rules.height)],
        Trait::Fours => ["0".into(), "100 %".into()],
        Trait::Holes => ["0".into(), format!("{} or more", most_holes(rules))],
        Trait::Side => ["left".into(), "right".into()],
    };
    ArchiveAxis { name: style.label(), ends }
}

fn most_holes(rules: &Rules) -> f32 {
    (f32::from(rules.width) * f32::from(rules.height) / 10.0).ceil()
}

#[derive(Clone, Serialize, Deserialize)]
pub struct MapElites {
    /// Best first, one for each cell that is held.
    elites: Arc<[Individual]>,
    styles: Vec<GridPlace>,
    /// What their fitness was earned under. They play again only if this changes.
    judged: Option<(Judging, u64)>,
    grid: Option<Archive>,
}

impl Learner for MapElites {
    const NAME: &'static str = "map-elites";
    const ABOUT: &'static str = "Players are sorted into a grid by their style of play, and each square keeps its best, however weak. \
        New players are mutants of those who hold a square.";
    const COLUMNS: &'static [&'static str] = &["cells_filled", "total_fitness"];

    fn settings() -> Vec<Declaration> {
        let own = [ACROSS.declared(), UP.declared(), GRID.declared(), POPULATION.starting_at(60.0).declared()];
        [&Mutation::SETTINGS[..], &own, &judging(1.0, 0.0), &[START.declared()], &Blueprint::SETTINGS].concat()
    }

    fn check(rules: &Rules, settings: &Settings) -> Result<u64> {
        let genes = Blueprint::new(rules, settings)?.gene_count();
        Ok(population::memory(settings, genes) + (settings.get(&GRID).pow(2) * genes * size_of::<f32>()) as u64)
    }

    fn accepts_parent(player: &dyn Player, _: u64, rules: &Rules, settings: &Settings) -> Result<()> {
        Blueprint::new(rules, settings)?.accepts_parent(player)
    }

    fn follows(old: &Rules, new: &Rules, settings: &Settings) -> Result<()> {
        Blueprint::follows(old, new, settings)
    }

    fn start(_: &Arena) -> Self {
        Self { elites: Arc::new([]), styles: Vec::new(), judged: None, grid: None }
    }

    fn individuals(&self) -> Arc<[Individual]> {
        self.elites.clone()
    }

    fn view(&self) -> Diagram {
        self.grid.clone().map_or(Diagram::Nothing, Diagram::Archive)
    }

    fn is_sound(&self, _: &Rules, _: &Settings) -> bool {
        let is_drawable = |grid: &Archive| GRID.declared().check(&Value::Number(grid.size as f64)).is_ok();
        self.elites.len() == self.styles.len() && self.grid.iter().all(is_drawable)
    }

    fn step(&mut self, arena: &Arena) -> Result<Snapshot> {
        let judging = population::judging_of(arena);
        let judged = Some((judging, arena.get(&population::GAMES)));
        let mut everyone: Vec<_> = self.elites.iter().cloned().zip(self.styles.iter().copied()).collect();
        if !arena.survivors.is_empty() {
            everyone.clear();
        }
        let settled = if self.judged == judged { everyone.len() } else { 0 };
        everyone.extend(self.children(arena)?.into_iter().map(|child| (child, GridPlace::default())));

        let players = everyone[settled..].par_iter_mut().with_max_len(1).enumerate();
        players.try_for_each(|(index, (individual, style))| {
            observe(arena, &judging, index, individual).map(|seen| *style = seen)
        })?;
        let played = everyone[settled..].iter().flat_map(|(individual, _)| &individual.games);
        let (games, pieces) = played.fold((0, 0), |(games, pieces), game| (games + 1, pieces + game.pieces));

        // The sort is stable, so a child must beat the holder of its cell.
        everyone.sort_by(|a, b| b.0.fitness.total_cmp(&a.0.fitness));
        let size = arena.get(&GRID);
        let axes = [arena.get(&ACROSS), arena.get(&UP)];
        let mut taken = HashSet::new();
        let holders = everyone.iter().enumerate().filter_map(|(rank, (_, style))| {
            let cell = axes.map(|axis| ((style[axis as usize] * size as f32) as usize).min(size - 1));
            taken.insert(cell).then_some((cell, rank))
        });
        let holders: Vec<([usize; 2], usize)> = holders.collect();
        // Links to parents would keep discarded players in memory.
        self.elites =
            holders.iter().map(|&(_, rank)| Individual { parents: Vec::new(), ..everyone[rank].0.clone() }).collect();
        self.styles = holders.iter().map(|&(_, rank)| everyone[rank].1).collect();
        self.judged = judged;

        let cells = holders.iter().map(|&(cell, rank)| (cell, rank as u32, everyone[rank].0.fitness)).collect();
        self.grid = Some(Archive { axes: axes.map(|style| axis(style, arena.rules)), size, cells });
        Ok(Snapshot {
            games,
            pieces,
            columns: vec![self.elites.len() as f64, self.elites.iter().map(|elite| elite.fitness).sum()],
            view: self.view(),
            ..Snapshot::of_population(everyone.into_iter().map(|(individual, _)| individual).collect(), judging)
        })
    }
}

impl MapElites {
    /// Every elite is as likely a parent as any other, however poorly it plays.
    fn children(&self, arena: &Arena) -> Result<Vec<Individual>> {
        if self.elites.is_empty() {
            let blueprint = Blueprint::new(arena.rules, arena.settings)?;
            return founders(arena, |rng| blueprint.founder(arena.settings, rng));
        }
        let parents = parents(arena, &self.elites);
        let mutation = Mutation::new(arena.settings);
        fill(arena, Vec::new(), |_, rng| {
            let parent = &parents[rng.random_range(0..parents.len())];
            Offspring::of(&[parent], mutation.apply(parent.player.genes().to_vec(), rng))
        })
    }
}

/// Plays its games, gives it its fitness, and returns how it played them.
fn observe(arena: &Arena, judging: &Judging, index: usize, individual: &mut Individual) -> Result<GridPlace> {
    let rules = judging.rules(arena.rules);
    let player = individual.player.clone();
    let mut thinker = player.thinker(&rules);
    let mut meter = StyleMeter::default();
    individual.games.clear();
    for number in 0..arena.get(&population::GAMES) {
        let game = meter.play(&mut *thinker, &rules, game_seed(arena, index).child(number), judging.cap, arena.stop)?;
        individual.games.push(GameRecord::of(&game, judging));
    }
    individual.fitness = GameRecord::mean_fitness(&individual.games);
    let PlayingStyle { stack_height, share_of_fours, holes, side } = meter.style();
    // The ends of the sides are where one half of the well is three times as high as the other.
    let shares = [stack_height / f32::from(rules.height), share_of_fours, holes / most_holes(&rules), 0.5 + side];
    Ok(shares.map(|share| share.clamp(0.0, 1.0)))
}
