//! Co-evolution: the genetic algorithm, with fitness won in duels against the population and against past leaders.

use std::sync::Arc;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    blueprint::Blueprint,
    genetic::{self, Genetic},
    population::{self, GAMES, POPULATION, best_first, diversity, founders},
    tournament::Tournament,
};
use crate::{
    base::{Result, Seed, maths},
    diagram::{Diagram, HeatMap, Ruler},
    game::{Cap, Duel, Rules, Tally},
    learn::{Arena, Games, Individual, Learner, Snapshot, Stream},
    player::{PLAYERS, Player, SavedPlayer},
    settings::{Category, Declaration, Setting, Settings},
};

const HALL_GAMES: Setting<usize> = Setting::size("hall_games", 2, 0, 1_000)
    .slider(0.0, 10.0)
    .live_in(Category::Games)
    .titled("Duels with past leaders")
    .help("Duels that each plays against past leaders, so that old tricks are not forgotten");
const RATING_GAMES: Setting<u64> = Setting::count("rating_games", 8, 1, 10_000)
    .slider(1.0, 50.0)
    .live_in(Category::Games)
    .titled("Duels for the rating").help("Duels that the leader plays against each fixed opponent, and half as many against each past leader. They are only for the charts");

/// The fixed opponents. Together they are a rating of 0.
const FIXED_OPPONENTS: [&str; 3] = ["dellacherie", "bcts", "dt20"];
/// When the hall has more leaders than this, every other one goes.
const HALL: usize = 24;

#[derive(Clone, Serialize, Deserialize)]
pub struct Coevolution {
    ranked: Arc<[Individual]>,
    /// Past leaders at even steps, oldest first, and then the newest.
    hall: Vec<HallOfFameEntry>,
}

#[derive(Clone, Serialize, Deserialize)]
struct HallOfFameEntry {
    step: u64,
    player: Arc<dyn Player>,
    /// Its share of the points against each earlier leader, by that one's step.
    against: Vec<(u64, f32)>,
}

impl Learner for Coevolution {
    const NAME: &'static str = "coevolution";
    const ABOUT: &'static str = "The players fight each other and past leaders, and the winners have the most children. \
        Rivals improve too, so progress shows only against fixed opponents.";
    const MEASURE: &'static str = "win percentage";
    const COLUMNS: &'static [&'static str] = &["rating", "attack_per_piece", "diversity"];
    const DIVERSITY: Option<usize> = Some(2);
    const CHARTED: Option<usize> = Some(0);
    const FIGHTS: bool = true;

    fn settings() -> Vec<Declaration> {
        let rounds = GAMES
            .starting_at(6.0)
            .titled("Rounds")
            .help("Rounds of the tournament. In each, players with similar scores are paired for a duel");
        genetic::settings_with(&[rounds.declared(), HALL_GAMES.declared(), RATING_GAMES.declared()])
    }

    fn check(rules: &Rules, settings: &Settings) -> Result<u64> {
        rules.duelling()?;
        Genetic::check(rules, settings)
    }

    fn accepts_parent(player: &dyn Player, step: u64, rules: &Rules, settings: &Settings) -> Result<()> {
        Genetic::accepts_parent(player, step, rules, settings)
    }

    fn expected_children(settings: &Settings, fitness: &[f64]) -> Option<Vec<f64>> {
        Genetic::expected_children(settings, fitness)
    }

    fn most_games(settings: &Settings) -> Option<u64> {
        let (players, rating) = (settings.get(&POPULATION) as u64, settings.get(&RATING_GAMES));
        let each = players.div_ceil(2) * settings.get(&GAMES) + players * settings.get(&HALL_GAMES) as u64;
        Some(each + rating * FIXED_OPPONENTS.len() as u64 + rating.div_ceil(2) * HALL as u64)
    }

    fn follows(old: &Rules, new: &Rules, settings: &Settings) -> Result<()> {
        Blueprint::follows(old, new, settings)
    }

    fn start(_: &Arena) -> Self {
        Self { ranked: Arc::new([]), hall: Vec::new() }
    }

    fn individuals(&self) -> Arc<[Individual]> {
        self.ranked.clone()
    }

    fn is_sound(&self, rules: &Rules, _: &Settings) -> bool {
        self.hall.iter().all(|entry| entry.player.check(rules).is_ok())
    }

    fn view(&self) -> Diagram {
        let [earlier @ .., _] = &self.hall[..] else { return Diagram::Nothing };
        let later = || self.hall[1..].iter().rev();
        let lead = |one: &HallOfFameEntry, other: &HallOfFameEntry| {
            one.against.iter().find(|(step, _)| *step == other.step).map_or(f32::NAN, |(_, share)| 100.0 * share - 50.0)
        };
        Diagram::HeatMap(HeatMap {
            title: "Leaders against earlier ones: blue wins, orange loses (a cycle)".into(),
            columns: earlier.len().max(1),
            values: later().flat_map(|one| earlier.iter().map(|other| lead(one, other))).collect(),
            unit: "points over 50%".into(),
            across: Ruler::new("earlier generation", earlier.iter().map(|it| it.step)),
            down: Ruler::new("generation", later().map(|it| it.step)),
            ..HeatMap::default()
        })
    }

    fn step(&mut self, arena: &Arena) -> Result<Snapshot> {
        let mut generation = if self.ranked.is_empty() {
            let blueprint = Blueprint::new(arena.rules, arena.settings)?;
            founders(arena, |rng| blueprint.founder(arena.settings, rng))?
        } else {
            genetic::breed(arena, &self.ranked)?
        };
        let seed = arena.seed(Stream::Games);
        let rounds = arena.get(&GAMES);
        let entrants: Vec<&Individual> = generation.iter().collect();
        let tournament = Tournament::play(&entrants, arena.rules, seed, rounds, arena.stop)?;
        // Everyone meets the same past leaders on the same pieces, which ranks them more fairly.
        let past_leaders: Vec<&dyn Player> = (0..arena.get(&HALL_GAMES) as u64)
            .filter_map(|game| self.hall.get(seed.child(u64::MAX - game).below(self.hall.len())))
            .map(|entry| &*entry.player)
            .collect();
        let in_hall =
            |individual: &Individual| duels(arena, &*individual.player, &past_leaders, seed.child(1 << 32), 1);
        let in_hall: Vec<Vec<Duel>> = generation.par_iter().with_max_len(1).map(in_hall).collect();
        for ((individual, won), duels) in generation.iter_mut().zip(&tournament.points).zip(&in_hall) {
            individual.fitness = 100.0 * (won + Duel::points(duels)) / (rounds + duels.len() as u64) as f64;
        }
        self.ranked = best_first(generation);

        let leader = self.ranked[0].player.clone();
        let fixed_opponents = fixed_opponents(arena.rules)?;
        let fixed_opponents: Vec<&dyn Player> = fixed_opponents.iter().map(|player| &**player).collect();
        let rated = duels(arena, &*leader, &fixed_opponents, seed.child(2 << 32), arena.get(&RATING_GAMES));
        let met = self.enter_hall(arena, leader);
        arena.stop.check()?;
        // Half a point more for each side keeps the rating finite if one wins every duel.
        let rating =
            400.0 * maths::log10((Duel::points(&rated) + 0.5) / (rated.len() as f64 - Duel::points(&rated) + 0.5));
        let own = |count: fn(&Tally) -> u64| rated.iter().map(|duel| count(&duel.games[0].tally)).sum::<u64>();
        let attack = own(|tally| tally.attack) as f64 / own(|tally| tally.pieces).max(1) as f64;
        let others = || in_hall.iter().flatten().chain(&rated).chain(&met);
        Ok(Snapshot {
            columns: vec![rating, attack, diversity(&self.ranked)],
            games: tournament.games + others().count() as u64,
            pieces: tournament.pieces + others().map(Duel::pieces).sum::<u64>(),
            view: self.view(),
            ..Snapshot::of_population(self.ranked.clone(), population::judging_of(arena))
        })
    }
}

impl Coevolution {
    /// Has the new leader meet the earlier ones, and gives those duels.
    fn enter_hall(&mut self, arena: &Arena, player: Arc<dyn Player>) -> Vec<Duel> {
        let stride = arena.step.div_ceil(HALL as u64).next_power_of_two();
        self.hall.retain(|entry| (entry.step - 1).is_multiple_of(stride));
        let rivals: Vec<&dyn Player> = self.hall.iter().map(|entry| &*entry.player).collect();
        let each = arena.get(&RATING_GAMES).div_ceil(2);
        let met = duels(arena, &*player, &rivals, arena.seed(Stream::Games).child(3 << 32), each);
        let shares = met.chunks(each as usize).map(|duels| Duel::points(duels) as f32 / each as f32);
        let against = self.hall.iter().map(|entry| entry.step).zip(shares).collect();
        self.hall.push(HallOfFameEntry { step: arena.step, player, against });
        met
    }
}

/// Those of [`FIXED_OPPONENTS`] that can play these rules.
fn fixed_opponents(rules: &Rules) -> Result<Vec<Arc<dyn Player>>> {
    let read = |name| PLAYERS.built_in(name).and_then(|source| SavedPlayer::parse(&source));
    let all = FIXED_OPPONENTS.into_iter().map(read).collect::<Result<Vec<_>>>()?;
    Ok(all.into_iter().map(|saved| saved.player).filter(|player| player.check(rules).is_ok()).collect())
}

fn duels(arena: &Arena, player: &dyn Player, rivals: &[&dyn Player], seed: Seed, each: u64) -> Vec<Duel> {
    Games { rules: arena.rules, cap: Cap::NONE, seed, stop: arena.stop }.duels(player, rivals, each)
}
