//! What every population does: be born, play its games and be ranked.

use std::{collections::HashMap, sync::Arc};

use rayon::prelude::*;

use super::design;
use crate::{
    base::{Result, Rng, Seed},
    choices,
    game::{Cap, Game, Rules},
    learn::{Arena, CutOffs, GameRecord, Id, Individual, Judging, Parent, Stream, WorldId, garbage},
    player::{Player, Relatives, Rewards},
    settings::{Category, Declaration, Setting, Settings},
};

choices! {
    pub enum Start as "start" {
        Random = "random",
        Blank = "blank",
        Copies = "copies",
    }
}

pub const POPULATION: Setting<usize> = Setting::size("population", 200, 2, 100_000)
    .slider(2.0, 2_000.0)
    .live_in(Category::Breeding)
    .help("How many players there are in each generation");
pub const START: Setting<Start> = Setting::choice("start", "random").titled("First generation").help(
    "The first generation: random players, copies of one ancestor whose weights are all zero, or copies of the player given with --from",
);
pub const GAMES: Setting<u64> = Setting::count("games", 1, 1, 10_000)
    .slider(1.0, 20.0)
    .live_in(Category::Games)
    .titled("Games for each player")
    .help("How many games each player plays. Its fitness is its average over them");
const MAX_PIECES: Setting<u64> = Setting::count("max_pieces", 1_000_000, 1, 1_000_000_000)
    .slider(10.0, 100_000.0)
    .live_in(Category::Games)
    .titled("Piece limit")
    .help("A game is cut off, and not lost, after this many pieces");
const MAX_TICKS: Setting<u64> = Setting::count("max_ticks", 1_000_000, 1, 100_000_000_000)
    .slider(1_000.0, 10_000_000.0)
    .live_in(Category::Games)
    .titled("Time limit")
    .help(
        "A game is also cut off after this many ticks. A piece takes one tick, and one more for each row that it falls",
    );
pub const SHARED_GAMES: Setting<bool> = Setting::flag("shared_games", false)
    .live_in(Category::Games)
    .titled("Same pieces for all")
    .help("Whether all the players of a generation get the same pieces, which ranks them more fairly");

const FIXED_GAMES: Setting<bool> = Setting::flag("fixed_games", false)
    .live_in(Category::Games)
    .titled("Same pieces every time").help("Whether every generation gets the same pieces. Players may then learn those games by heart, which is called overfitting");

const fn reward(name: &'static str, default: f64, slider: f64, help: &'static str) -> Setting<f64> {
    Setting::number(name, default, -1e6, 1e6).slider(0.0, slider).live_in(Category::Fitness).help(help)
}

const REWARD_PIECES: Setting<f64> =
    reward("reward_pieces", 0.0, 20.0, "Fitness for each piece survived").titled("Reward for a piece");
const REWARD_LINES: Setting<f64> =
    reward("reward_lines", 0.0, 100.0, "Fitness for each line cleared").titled("Reward for a line");
const REWARD_FOURS: Setting<f64> =
    reward("reward_fours", 0.0, 2_000.0, "Fitness for each clear of four lines at once").titled("Reward for fours");
const REWARD_SCORE: Setting<f64> =
    reward("reward_score", 0.0, 10.0, "Fitness for each point that the rules pay").titled("Reward for a point");
const REWARD_TICKS: Setting<f64> = reward(
    "reward_ticks",
    0.0,
    1.0,
    "Fitness for each tick survived. A piece takes one tick, and one more for each row that it falls",
)
.titled("Reward for time alive");
const REWARD_BALANCE: Setting<f64> = reward(
    "reward_balance",
    0.0,
    10.0,
    "Fitness for the sum of b × |b| over the rows of the final well, b being a row's filled less its empty cells",
)
.titled("Reward for full rows");
const PENALTY_HEIGHT: Setting<f64> =
    reward("penalty_height", 0.0, 0.1, "Fitness lost after each piece for each unit of the columns' total height")
        .slider(-0.1, 0.1)
        .titled("Penalty for height");
const PENALTY_HOLES: Setting<f64> = reward("penalty_holes", 0.0, 1.0, "Fitness lost after each piece for each hole")
    .slider(-1.0, 1.0)
    .titled("Penalty for holes");
const REWARD_SIDE: Setting<f64> = reward(
    "reward_side", 0.0, 1.0,
    "Fitness after each piece for each unit of height that the right half has over the left. Below 0, it pays for the left",
).slider(-1.0, 1.0).titled("Lean to the right");

/// The settings that [`trial`] and [`rank`] read, with what a point and a tick are worth at first.
pub fn judging(score: f64, ticks: f64) -> Vec<Declaration> {
    let fitness = [
        REWARD_PIECES,
        REWARD_LINES,
        REWARD_FOURS,
        REWARD_SCORE.starting_at(score),
        REWARD_TICKS.starting_at(ticks),
        REWARD_BALANCE,
        PENALTY_HEIGHT,
        PENALTY_HOLES,
        REWARD_SIDE,
    ];
    let games = [
        GAMES.declared(),
        MAX_PIECES.declared(),
        MAX_TICKS.declared(),
        SHARED_GAMES.declared(),
        FIXED_GAMES.declared(),
    ];
    fitness.iter().map(Setting::declared).chain(games).chain(garbage::SETTINGS).collect()
}

impl Judging {
    /// As the settings of [`judging`] have it. `rules` are those of the world.
    pub fn of(settings: &Settings, rules: &Rules) -> Self {
        // A learner that judges by duels has no such settings.
        if !settings.has(&REWARD_SCORE) {
            return Self::new(Cap::pieces(100_000), Self::seconds(rules));
        }
        Self {
            garbage: garbage::changed(settings, rules),
            world: WorldId::default(),
            cap: Cap { pieces: settings.get(&MAX_PIECES), ticks: settings.get(&MAX_TICKS) },
            fitness: Rewards {
                score: settings.get(&REWARD_SCORE),
                ticks: settings.get(&REWARD_TICKS),
                pieces: settings.get(&REWARD_PIECES),
                lines: settings.get(&REWARD_LINES),
                fours: settings.get(&REWARD_FOURS),
                balance: settings.get(&REWARD_BALANCE),
                height_sum: -settings.get(&PENALTY_HEIGHT),
                hole_sum: -settings.get(&PENALTY_HOLES),
                lean_sum: settings.get(&REWARD_SIDE),
                ..Rewards::default()
            },
        }
    }
}

pub fn judging_of(arena: &Arena) -> Judging {
    Judging { world: arena.world, ..Judging::of(arena.settings, arena.rules) }
}

/// The first generation: any players that were picked by hand, and then as `start` says. `found` draws one at random.
pub fn founders(arena: &Arena, found: impl Fn(&mut Rng) -> Arc<dyn Player> + Sync) -> Result<Vec<Individual>> {
    let refit = design::refitter(arena);
    let mut chosen = arena.chosen_parents.iter().map(&refit);
    let ancestor = match arena.get(&START) {
        Start::Random => None,
        Start::Blank => {
            let shape = found(&mut arena.seed(Stream::Learning).rng());
            shape.with_genes(vec![0.0; shape.genes().len()])
        }
        Start::Copies => chosen.next(),
    };
    let ancestor = ancestor.map(|player| Parent { id: Some(Id { step: 0, index: 0 }), player, rival: 0 });
    let newborn = |(index, player)| Individual::newborn(arena.birth(index), player, Vec::new());
    fill(arena, chosen.enumerate().map(newborn).collect(), |_, rng| match &ancestor {
        Some(ancestor) => Offspring { player: ancestor.player.clone(), parents: vec![ancestor.clone()], changed: 0 },
        None => Offspring::founder(found(rng)),
    })
}

/// Who may breed in this step: those picked by hand if there are any, or else `individuals`.
pub fn parents(arena: &Arena, individuals: &[Individual]) -> Vec<Parent> {
    let refit = design::refitter(arena);
    if arena.chosen_parents.is_empty() {
        individuals.iter().map(|it| Parent { player: refit(&it.player), ..it.as_parent() }).collect()
    } else {
        let picked = |player: &Arc<dyn Player>| {
            let living = individuals.iter().find(|it| it.rival != 0 && it.player.genes() == player.genes());
            Parent { id: None, player: refit(player), rival: living.map_or(0, |it| it.rival) }
        };
        arena.chosen_parents.iter().map(picked).collect()
    }
}

pub struct Offspring {
    pub player: Arc<dyn Player>,
    /// The one that gave it more genes comes first.
    pub parents: Vec<Parent>,
    /// How many of its genes differ from that one's.
    pub changed: u32,
}

impl Offspring {
    pub fn founder(player: Arc<dyn Player>) -> Self {
        Self { player, parents: Vec::new(), changed: 0 }
    }

    /// The child of `parents` that has these genes. A blend takes after the parent that it is nearer to.
    pub fn of(parents: &[&Parent], genes: Vec<f32>) -> Self {
        let changed = |parent: &Parent| {
            parent.player.genes().iter().zip(&genes).map(|(old, new)| u32::from(old != new)).sum::<u32>()
        };
        let distance =
            |parent: &Parent| parent.player.genes().iter().zip(&genes).map(|(old, new)| (old - new).abs()).sum::<f32>();
        let mut ranked: Vec<(u32, &Parent)> = parents.iter().map(|&parent| (changed(parent), parent)).collect();
        ranked.sort_by(|a, b| a.0.cmp(&b.0).then_with(|| distance(a.1).total_cmp(&distance(b.1))));
        // A clone is its parent's very player, by which `judge` knows it.
        let is_clone = parents[0].player.genes().iter().zip(&genes).all(|(old, new)| old.to_bits() == new.to_bits());
        let player = if is_clone { Some(parents[0].player.clone()) } else { parents[0].player.with_genes(genes) };
        Self {
            changed: ranked[0].0,
            parents: ranked.into_iter().map(|(_, parent)| parent.clone()).collect(),
            player: player.expect("what is bred has genes"),
        }
    }
}

/// Brings `individuals` to the size of the population. `bear` is told each newborn's place in it.
/// Newcomers take the last places.
pub fn fill(
    arena: &Arena,
    mut individuals: Vec<Individual>,
    bear: impl Fn(usize, &mut Rng) -> Offspring + Sync,
) -> Result<Vec<Individual>> {
    let mut size = arena.get(&POPULATION).max(arena.newcomers.len());
    if !arena.survivors.is_empty() {
        individuals.clone_from(&arena.survivors);
        size = individuals.len() + arena.newcomers.len();
    }
    individuals.truncate(size - arena.newcomers.len());
    let member = |index: usize| {
        arena.stop.check()?;
        Ok(match arena.newcomers.get(size - 1 - index) {
            Some(migrant) if migrant.id.step < arena.step => migrant.clone(),
            Some(newcomer) => Individual { id: arena.birth(index), ..newcomer.clone() },
            None => {
                let Offspring { player, parents, changed } =
                    bear(index, &mut arena.seed(Stream::Learning).child(index as u64).rng());
                Individual { changed, ..Individual::newborn(arena.birth(index), player, parents) }
            }
        })
    };
    let others = (individuals.len()..size).into_par_iter().map(member).collect::<Result<Vec<_>>>()?;
    individuals.extend(others);
    let refit = design::refitter(arena);
    for individual in &mut individuals {
        (individual.island, individual.player) = (arena.world.island, refit(&individual.player));
    }
    Ok(individuals)
}

/// Plays everyone's games, and sorts them best first. Equals keep their order.
pub fn rank(arena: &Arena, judging: &Judging, mut individuals: Vec<Individual>) -> Result<Arc<[Individual]>> {
    judge(arena, judging, &mut individuals)?;
    Ok(best_first(individuals))
}

pub fn best_first(mut individuals: Vec<Individual>) -> Arc<[Individual]> {
    individuals.sort_by(|a, b| b.fitness.total_cmp(&a.fitness));
    individuals.into()
}

/// Plays everyone's games, and gives each their fitness.
pub fn judge(arena: &Arena, judging: &Judging, individuals: &mut [Individual]) -> Result<()> {
    // Clones that get the same pieces would play the same games, so they share one entry.
    let mut entries: Vec<(&dyn Player, Seed)> = Vec::new();
    let mut seen = HashMap::new();
    let mut entry_of = Vec::new();
    for (index, individual) in individuals.iter().enumerate() {
        let seed = game_seed(arena, index);
        entry_of.push(*seen.entry((Arc::as_ptr(&individual.player).addr(), seed.0)).or_insert_with(|| {
            entries.push((&*individual.player, seed));
            entries.len() - 1
        }));
    }
    let played = play_all(arena, judging, &entries)?;
    for (individual, entry) in individuals.iter_mut().zip(entry_of) {
        let (records, cut_offs) = &played[entry];
        arena.count(*cut_offs);
        (individual.games, individual.fitness) = (records.clone(), GameRecord::mean_fitness(records));
    }
    Ok(())
}

/// The games of each player, from its seed.
fn play_all(
    arena: &Arena,
    judging: &Judging,
    entries: &[(&dyn Player, Seed)],
) -> Result<Vec<(Vec<GameRecord>, CutOffs)>> {
    let games = arena.get(&GAMES);
    arena.stop.begin("games", games * entries.len() as u64);
    let rules = judging.rules(arena.rules);
    let players = entries.iter().map(|(player, _)| *player);
    let Some(relatives) = arena.get(&SHARED_GAMES).then(|| Relatives::new(players, &rules)).flatten() else {
        // One job a player: a good one's game can take a thousand times as long as a bad one's.
        let alone = entries.par_iter().with_max_len(1);
        return alone.map(|&(player, seed)| arena.play_uncounted(player, judging, seed, games)).collect();
    };
    let play = |number: u64| {
        let ends = relatives.play(Game::new(&rules, game_seed(arena, 0).child(number)), judging.cap, arena.stop);
        ends.iter().map(|end| (GameRecord::of(end, judging), CutOffs::of(end, judging.cap))).collect()
    };
    let ends: Vec<Vec<_>> = (0..games).into_par_iter().map(play).collect();
    arena.stop.check()?;
    let of = |entry: usize| {
        let (records, cut_offs): (_, Vec<_>) = ends.iter().map(|ends| ends[entry]).unzip();
        (records, cut_offs.into_iter().sum())
    };
    Ok((0..entries.len()).map(of).collect())
}

pub fn games_of_all(settings: &Settings) -> u64 {
    settings.get(&POPULATION) as u64 * settings.get(&GAMES)
}

/// The seed of the games of the individual at `index`.
pub fn game_seed(arena: &Arena, index: usize) -> Seed {
    let step = if arena.get(&FIXED_GAMES) { 0 } else { arena.step };
    Stream::Games.of(arena.run_seed).child(step).child(if arena.get(&SHARED_GAMES) { 0 } else { index as u64 })
}

pub fn genomes(individuals: &[Individual]) -> Vec<&[f32]> {
    individuals.iter().map(|individual| individual.player.genes()).collect()
}

/// The standard deviation of a gene across the population, averaged over genes. Of a large genome,
/// evenly spaced genes stand for all.
pub fn diversity(individuals: &[Individual]) -> f64 {
    const MOST_GENES: usize = 256;
    let genes = individuals[0].player.genes().len();
    let stride = genes.div_ceil(MOST_GENES);
    let mut sums = vec![(0.0, 0.0); genes.div_ceil(stride)];
    for individual in individuals {
        for ((sum, squares), &gene) in sums.iter_mut().zip(individual.player.genes().iter().step_by(stride)) {
            *sum += f64::from(gene);
            *squares += f64::from(gene).powi(2);
        }
    }
    let count = individuals.len() as f64;
    let deviation = |&(sum, squares): &(f64, f64)| (squares / count - (sum / count).powi(2)).max(0.0).sqrt();
    sums.iter().map(deviation).sum::<f64>() / sums.len() as f64
}

/// The bytes that a population takes: this generation, its parents, and theirs on view.
pub fn memory(settings: &Settings, genes: usize) -> u64 {
    const BOOKKEEPING: usize = 400;
    let each = BOOKKEEPING + genes * size_of::<f32>() + settings.get(&GAMES) as usize * size_of::<GameRecord>();
    3 * settings.get(&POPULATION) as u64 * each as u64
}
