//! A population that is split into islands, each of which breeds and plays by itself.
//!
//! The learner's state stays one population, in which everyone knows its island. So checkpoints, and splitting or
//! joining, need nothing of their own.

use rand::{RngExt, seq::index::sample};
use rayon::prelude::*;

use super::{Arena, Individual, POPULATION, Snapshot, Stepper, Stream, evolve::population::best_first};
use crate::{
    base::{Result, Rng},
    settings::{Category, Setting},
};

pub const MIGRATION: Setting<f64> = Setting::share("migration", 0.02)
    .slider(0.0, 0.5)
    .live_in(Category::Islands)
    .help("With islands, the chance in each generation that a player moves to another island");

/// An index for `Seed::child` that no individual or learner uses.
const MOVING: u64 = u64::MAX - 8;

/// Who lives where when a step begins: the last generation, by the arena that it is to breed in.
pub struct Migration(Vec<Vec<Individual>>);

impl Migration {
    /// Moves the living among the islands, and tells the `arenas` of their migrants and survivors. `disasters` has,
    /// for each arena, how many survive if one strikes there.
    pub fn settle(living: &[Individual], arenas: &mut [Arena], disasters: &[Option<usize>]) -> Self {
        let rng = &mut arenas[0].seed(Stream::Learning).child(MOVING).rng();
        let mut homes = vec![Vec::new(); arenas.len()];
        let mut homeless = Vec::new();
        for individual in living {
            let home = arenas.iter().position(|arena| arena.world.island == individual.island);
            home.map_or(&mut homeless, |home| &mut homes[home]).push(individual.clone());
        }
        // Fitness from one world says little of another, so those who are moved play there before anyone breeds.
        let regroups = !living.is_empty() && (!homeless.is_empty() || homes.iter().any(Vec::is_empty));
        if regroups {
            regroup(&mut homes, homeless);
        } else if disasters.iter().all(Option::is_none) {
            migrate(&mut homes, arenas, rng);
        }
        let mut births = 0;
        for ((arena, home), disaster) in arenas.iter_mut().zip(&homes).zip(disasters) {
            if let Some(survivors) =
                disaster.or(regroups.then_some(home.len())).filter(|_| arena.chosen_parents.is_empty())
            {
                let drawn = sample(rng, home.len(), survivors.min(home.len()));
                arena.survivors = drawn.into_iter().map(|index| home[index].clone()).collect();
            }
            arena.first_birth = births;
            births += arena.get(&POPULATION).max(arena.survivors.len() + arena.newcomers.len());
        }
        Self(homes)
    }
}

/// Deals the homeless out in turn, to new islands if there are any. An island that is still empty takes every second
/// player of the fullest.
fn regroup(homes: &mut [Vec<Individual>], homeless: Vec<Individual>) {
    let has_new = homes.iter().any(Vec::is_empty);
    let open: Vec<usize> = (0..homes.len()).filter(|&home| homes[home].is_empty() || !has_new).collect();
    homeless.into_iter().zip(open.iter().cycle()).for_each(|(individual, &home)| homes[home].push(individual));
    while let Some(empty) = homes.iter().position(Vec::is_empty) {
        let fullest = (0..homes.len()).rev().max_by_key(|&home| homes[home].len()).unwrap_or(0);
        let mut turns = [false, true].into_iter().cycle();
        let mut leaving: Vec<_> = homes[fullest].extract_if(.., |_| turns.next() == Some(true)).collect();
        if leaving.is_empty() {
            leaving.clone_from(&homes[fullest]);
        }
        homes[empty] = leaving;
    }
}

fn migrate(homes: &mut [Vec<Individual>], arenas: &mut [Arena], rng: &mut Rng) {
    let others = homes.len() - 1;
    for (from, home) in homes.iter_mut().enumerate().filter(|_| others > 0) {
        let chance = arenas[from].get(&MIGRATION);
        let mut may_leave = home.len().saturating_sub(1);
        let leaves = |_: &mut Individual| {
            let leaves = rng.random_bool(chance) && may_leave > 0;
            may_leave -= usize::from(leaves);
            leaves
        };
        for migrant in home.extract_if(.., leaves).collect::<Vec<_>>() {
            arenas[(from + 1 + rng.random_range(0..others)) % (others + 1)].newcomers.push(migrant);
        }
    }
}

/// The learner after one more step, and what happened in each arena.
pub fn step_islands(
    learner: &dyn Stepper,
    arenas: &[Arena],
    Migration(homes): Migration,
) -> Result<(Box<dyn Stepper>, Vec<Snapshot>)> {
    if let [whole] = arenas {
        return learner.stepped(whole).map(|(learner, snapshot)| (learner, vec![snapshot]));
    }
    let parts: Vec<_> = homes.into_iter().map(|home| learner.with_population(home.into())).collect();
    let stepped = parts.into_par_iter().zip(arenas).with_max_len(1).map(|(part, arena)| part.stepped(arena));
    let (parts, snapshots): (Vec<_>, _) = stepped.collect::<Result<Vec<_>>>()?.into_iter().unzip();
    let everyone = parts.iter().flat_map(|part| part.population().to_vec()).collect();
    Ok((learner.with_population(best_first(everyone)), snapshots))
}

/// All the islands as one generation, with the mean of each of their columns.
pub fn merged(parts: &[Snapshot]) -> Snapshot {
    if let [whole] = parts {
        return whole.clone();
    }
    let everyone = best_first(parts.iter().flat_map(|part| part.individuals.iter().cloned()).collect());
    let islands: Vec<_> = parts.iter().map(|part| part.judging).collect();
    let judging = islands[0].or_of_island(&islands, &everyone[0]);
    let mean = |column: usize| parts.iter().map(|part| part.columns[column]).sum::<f64>() / parts.len() as f64;
    let columns = (0..parts[0].columns.len()).map(mean).collect();
    Snapshot { islands, columns, ..Snapshot::of_population(everyone, judging) }
}
