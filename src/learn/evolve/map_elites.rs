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
    choices,
    diagram::{Archive, ArchiveAxis, Diagram},
    game::{Cap, Game, Rules},
    learn::{Arena, GameRecord, Individual, Judging, Learner, Snapshot},
    player::Player,
    settings::{Category, Declaration, Setting, Settings, Value},
};

choices! {
    enum Trait as "style" {
        StackHeight = "stack_height",
        Fours = "share_of_fours",
        Holes = "holes_tolerated",
        Side = "favoured_side",
    }
}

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

/// The well is looked at after every so many pieces.
const GLANCE_EVERY: u64 = 5;

/// From 0 to 1 for each [`Trait`], in their order.
type PlayingStyle = [f32; 4];

impl Trait {
    /// What its ends mean.
    fn axis(self, rules: &Rules) -> ArchiveAxis {
        let ends = match self {
            Self::StackHeight => ["0".into(), format!("{} rows", rules.height)],
            Self::Fours => ["0".into(), "100 %".into()],
            Self::Holes => ["0".into(), format!("{} or more", most_holes(rules))],
            Self::Side => ["left".into(), "right".into()],
        };
        ArchiveAxis { name: self.name().replace('_', " "), ends }
    }
}

fn most_holes(rules: &Rules) -> f32 {
    (f32::from(rules.width) * f32::from(rules.height) / 10.0).ceil()
}

#[derive(Clone, Serialize, Deserialize)]
pub struct MapElites {
    /// Best first, one for each cell that is held.
    elites: Arc<[Individual]>,
    styles: Vec<PlayingStyle>,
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
        let trial = population::trial(arena);
        let judged = Some((trial, arena.get(&population::GAMES)));
        let mut everyone: Vec<_> = self.elites.iter().cloned().zip(self.styles.iter().copied()).collect();
        let settled = if self.judged == judged { everyone.len() } else { 0 };
        everyone.extend(self.children(arena)?.into_iter().map(|child| (child, PlayingStyle::default())));

        let players = everyone[settled..].par_iter_mut().with_max_len(1).enumerate();
        players.try_for_each(|(index, (individual, style))| {
            observe(arena, &trial, index, individual).map(|seen| *style = seen)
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
        self.grid = Some(Archive { axes: axes.map(|axis| axis.axis(arena.rules)), size, cells });
        Ok(Snapshot {
            games,
            pieces,
            columns: vec![self.elites.len() as f64, self.elites.iter().map(|elite| elite.fitness).sum()],
            view: self.view(),
            ..Snapshot::of_population(everyone.into_iter().map(|(individual, _)| individual).collect(), trial)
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
fn observe(arena: &Arena, trial: &Judging, index: usize, individual: &mut Individual) -> Result<PlayingStyle> {
    let rules = trial.rules(arena.rules);
    let half = usize::from(rules.width / 2);
    let player = individual.player.clone();
    let mut thinker = player.thinker(&rules);
    let [mut glances, mut height, mut holes, mut left, mut right] = [0.0f32; 5];
    individual.games.clear();
    for number in 0..arena.get(&population::GAMES) {
        let mut game = Game::new(&rules, game_seed(arena, index).child(number));
        while !trial.cap.ends(&game) {
            let pieces = trial.cap.pieces.min(game.tally.pieces + GLANCE_EVERY);
            thinker.play(&rules, &mut game, Cap { pieces, ..trial.cap }, arena.stop);
            arena.go_on()?;
            let total = |columns: &[u8]| columns.iter().copied().map(f32::from).sum::<f32>();
            let columns = game.well.heights();
            glances += 1.0;
            height += game.well.top() as f32;
            holes += game.well.holes() as f32;
            left += total(&columns[..half]);
            right += total(&columns[columns.len() - half..]);
        }
        individual.games.push(GameRecord::of(&game, trial));
    }
    individual.fitness = GameRecord::mean_fitness(&individual.games);
    let (lines, fours) = individual.games.iter().fold((0, 0), |sum, game| (sum.0 + game.lines, sum.1 + game.fours));
    let glances = glances.max(1.0);
    Ok([
        height / glances / f32::from(rules.height),
        4.0 * fours as f32 / lines.max(1) as f32,
        holes / glances / most_holes(&rules),
        // The ends are where one half of the well is three times as high as the other.
        0.5 + (right - left) / (right + left).max(1.0),
    ]
    .map(|share| share.clamp(0.0, 1.0)))
}
