//! Stanley and Miikkulainen's NEAT: networks start with no hidden node, and grow their own shape.

mod genome;
mod species;

use std::sync::Arc;

use rand::RngExt;
use serde::{Deserialize, Serialize};

use self::{
    genome::Variation,
    species::{Birth, Speciation},
};
use super::{
    Mutation,
    blueprint::{SCALE_INPUTS, chosen_inputs, describe, inputs},
    population::{self, *},
    weights::{NINE_FEATURES, Weights},
};
use crate::{
    base::{Error, Result},
    diagram::Diagram,
    game::Rules,
    learn::{Arena, Individual, Learner, Snapshot, Stream},
    net::topology::Topology,
    player::{GrownNetwork, Player},
    require,
    settings::{Declaration, Settings},
};

/// Indices for `Seed::child` that no individual uses.
const PLANNING: u64 = u64::MAX;
const SORTING: u64 = u64::MAX - 1;

#[derive(Clone, Serialize, Deserialize)]
pub struct Neat {
    ranked: Arc<[Individual]>,
    #[serde(rename = "ecosystem")]
    speciation: Speciation,
}

impl Learner for Neat {
    const NAME: &'static str = "neat";
    const ABOUT: &'static str = "Networks start with no hidden node, and mutation adds nodes and links as well as changing weights. \
        Similar networks form species, which protect new structure while it is tuned.";
    const COLUMNS: &'static [&'static str] = &["species", "hidden_nodes", "links"];

    fn settings() -> Vec<Declaration> {
        [
            &Mutation::SETTINGS[..],
            &Variation::SETTINGS,
            &[POPULATION.starting_at(150.0).declared()],
            &Speciation::settings(),
            &judging(1.0, 0.0),
            &[inputs(NINE_FEATURES).declared(), SCALE_INPUTS.declared(), START.declared()],
        ]
        .concat()
    }

    fn check(rules: &Rules, settings: &Settings) -> Result<u64> {
        // A link weighs about ten plain weights, and the networks grow.
        const GROWTH: u64 = 20;
        Ok(Weights::check(rules, settings)? * GROWTH)
    }

    fn accepts_parent(player: &dyn Player, _: u64, _: &Rules, settings: &Settings) -> Result<()> {
        let GrownNetwork { inputs, .. } = player.downcast().ok_or_else(|| {
            Error::Input(format!("a player of the kind `{}` cannot breed with grown networks", player.typetag_name()))
        })?;
        let theirs = describe(inputs);
        let ours = describe(&chosen_inputs(settings));
        require!(theirs == ours, "the player sees {theirs}, but this run's inputs are {ours}");
        Ok(())
    }

    fn follows(old: &Rules, new: &Rules, settings: &Settings) -> Result<()> {
        Weights::follows(old, new, settings)
    }

    fn start(_: &Arena) -> Self {
        Self { ranked: Arc::new([]), speciation: Speciation::default() }
    }

    fn individuals(&self) -> Arc<[Individual]> {
        self.ranked.clone()
    }

    fn view(&self) -> Diagram {
        self.speciation.view()
    }

    fn is_sound(&self, _: &Rules, _: &Settings) -> bool {
        self.ranked.iter().all(|individual| individual.player.downcast::<GrownNetwork>().is_some())
            && self.speciation.is_of(self.ranked.len())
    }

    fn step(&mut self, arena: &Arena) -> Result<Snapshot> {
        let inputs = chosen_inputs(arena.settings);
        let player = |network| -> Arc<dyn Player> { Arc::new(GrownNetwork { inputs: inputs.clone(), network }) };
        let generation = if self.ranked.is_empty() {
            let count = inputs.count(arena.rules.width.into());
            founders(arena, |rng| player(genome::minimal((0..count).map(|_| rng.random_range(-1.0..=1.0)))))?
        } else {
            self.offspring(arena, player)?
        };
        let judging = population::judging_of(arena);
        self.ranked = rank(arena, &judging, generation)?;

        let networks: Vec<_> =
            self.ranked.iter().map(|individual| (network(&*individual.player), individual.fitness)).collect();
        let mut rng = arena.seed(Stream::Learning).child(SORTING).rng();
        self.speciation.sort(&networks, arena.settings, arena.stop, &mut rng)?;
        let mean = |count: fn(&Topology) -> usize| {
            networks.iter().map(|(network, _)| count(network)).sum::<usize>() as f64 / networks.len() as f64
        };
        let links = mean(|network| network.links().iter().filter(|link| link.enabled).count());
        Ok(Snapshot {
            columns: vec![self.speciation.species_count() as f64, mean(Topology::hidden_count), links],
            view: self.view(),
            species: self.speciation.species_by_rank(),
            ..Snapshot::of_population(self.ranked.clone(), judging)
        })
    }
}

impl Neat {
    fn offspring(&self, arena: &Arena, player: impl Fn(Topology) -> Arc<dyn Player> + Sync) -> Result<Vec<Individual>> {
        let size = arena.get(&POPULATION);
        let rng = &mut arena.seed(Stream::Learning).child(PLANNING).rng();
        let parents = parents(arena, &self.ranked);
        let births = if arena.chosen_parents.is_empty() {
            self.speciation.plan(size, arena.settings, rng)
        } else {
            let mut anyone = || rng.random_range(0..parents.len());
            (0..size).map(|_| species::child_of(anyone(), anyone())).collect()
        };
        let mut unchanged = Vec::new();
        let mut couples = Vec::new();
        for birth in births {
            match birth {
                Birth::Unchanged(rank) => unchanged.push(self.ranked[rank].clone()),
                Birth::Child { fitter, mate } => couples.push((&parents[fitter], mate.map(|mate| &parents[mate]))),
            }
        }
        let variation = Variation::new(arena.settings);
        let first_child = unchanged.len();
        fill(arena, unchanged, |index, rng| {
            let (fitter, mate) = couples[index - first_child];
            let child = variation.bear(network(&*fitter.player), mate.map(|mate| network(&*mate.player)), rng);
            let changed = genome::links_changed(network(&*fitter.player), &child);
            Offspring { player: player(child), parents: [fitter].into_iter().chain(mate).cloned().collect(), changed }
        })
    }
}

fn network(player: &dyn Player) -> &Topology {
    &player.downcast::<GrownNetwork>().expect("only grown networks are born here or welcomed").network
}
