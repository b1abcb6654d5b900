//! Who lives on each island in one generation, who has just arrived, and who has died.

use rayon::prelude::*;

use crate::{
    base::{Result, Stop},
    behaviour::{Habits, Identity, Looks},
    game::Rules,
    lab::{
        history::{Leader, Lineage, Place, Population},
        run::{Island, RunRecord},
    },
    learn::{Individual, POPULATION},
};

/// How well an island has been doing is judged over this many steps.
const RECENT_STEPS: u64 = 12;
/// A player fades if it has less than this share of that.
const FADING: f64 = 1.0 / 3.0;
const FORECAST_GAMES: u64 = 3;

#[derive(Clone)]
pub struct Islander {
    pub shown: Leader,
    pub identity: Identity,
    pub looks: Looks,
    /// The id of the island that it has just left.
    pub came_from: Option<u8>,
}

#[derive(Clone)]
pub struct Census {
    pub island: Island,
    /// All that live there. `players` may be a sample.
    pub size: usize,
    /// Relatives stand together.
    pub players: Vec<Islander>,
    /// Those whom a disaster killed, as far as no one has been born in their place.
    pub dead: Vec<Looks>,
    /// Under this fitness, a player is shown faded.
    pub fading: f64,
}

/// How an island's players would fare in another world.
#[derive(Clone)]
pub struct Outlook {
    pub rules: Rules,
    /// The fitness of each there.
    pub fitness: Vec<f64>,
    /// Their mean lines a game, in their own world and there.
    pub lines: [f64; 2],
}

impl Census {
    /// One for each island.
    pub fn of(record: &RunRecord, lineage: &Lineage, population: &Population, stop: &Stop) -> Result<Vec<Self>> {
        let (step, tree) = (population.step, &lineage.tree);
        let islander = |index: usize| {
            let shown = population.entrant(index).expect("it is one of them");
            let place = Place { step, rank: shown.rank };
            let identity = record.identity(tree, place);
            let profile = Habits::of(&shown.individual.player, &record.experiment.rules, stop)?.profile();
            let earlier = tree.parent(place).filter(|_| tree.node(place).is_some_and(|node| node.survivor));
            let before = earlier.and_then(|it| Some(tree.generation(it.step)?.island(it.rank)));
            let came_from = before.filter(|island| *island != shown.individual.island);
            Ok(Islander { looks: Looks { profile, family: identity.family }, identity, came_from, shown })
        };
        let mut everyone =
            (0..population.individuals.len()).into_par_iter().map(islander).collect::<Result<Vec<_>>>()?;
        everyone.sort_by_key(|it| tree.node(Place { step, rank: it.shown.rank }).map(|node| node.slot));

        let census = |island: Island| {
            let players: Vec<_> =
                everyone.iter().filter(|it| it.shown.individual.island == island.id()).cloned().collect();
            let counted =
                tree.generation(step).and_then(|it| it.island_sizes().get(&island.id()).map(|size| *size as usize));
            let size = counted.unwrap_or(if island.id() == 0 { population.size } else { players.len() });
            let recent = record.history.rows().iter().filter(|row| row.step <= step && row.step + RECENT_STEPS > step);
            let means = recent
                .filter_map(|row| if island.id() == 0 { Some(row.mean) } else { row.figure(&island.column("mean")) });
            let level = means.fold(0.0, f64::max);
            let fading =
                if level > 0.0 && !record.experiment.method.lower_is_better { FADING * level } else { f64::MIN };
            let dead = dead(record, lineage, &island, step, stop)?;
            Ok(Self { island, size, players, dead, fading })
        };
        record.experiment.islands_at(step).into_iter().map(census).collect()
    }

    pub fn leader(&self) -> Option<&Islander> {
        self.players.iter().min_by_key(|player| player.shown.rank)
    }

    pub fn outlook(&self, record: &RunRecord, rules: Rules, stop: &Stop) -> Result<Outlook> {
        let means = |rules: &Rules| {
            let mean = |player: &Islander| {
                let games =
                    record.visit(&*player.shown.individual.player, &self.island, rules, FORECAST_GAMES, stop)?;
                Ok([0, 1].map(|figure| games.iter().map(|game| game[figure]).sum::<f64>() / games.len() as f64))
            };
            self.players.par_iter().map(mean).collect::<Result<Vec<_>>>()
        };
        let (there, here) = (means(&rules)?, means(&self.island.played())?);
        let lines = [&here, &there].map(|all| all.iter().map(|it| it[0]).sum::<f64>() / all.len().max(1) as f64);
        Ok(Outlook { rules, fitness: there.iter().map(|it| it[1]).collect(), lines })
    }
}

fn dead(record: &RunRecord, lineage: &Lineage, island: &Island, step: u64, stop: &Stop) -> Result<Vec<Looks>> {
    let full = island.settings.get(&POPULATION);
    let Some(disaster) = island.disaster.filter(|disaster| disaster.room(step) < full) else { return Ok(Vec::new()) };
    let (Some(before), Some(after)) =
        (lineage.stored_population(disaster.step - 1)?, lineage.tree.generation(disaster.step))
    else {
        return Ok(Vec::new());
    };
    let has_died = |(rank, it): &&(u32, Individual)| {
        it.island == island.id() && after.nodes.iter().all(|node| node.parent != Some(*rank))
    };
    let looks = |(rank, it): &(u32, Individual)| {
        let family = lineage.tree.node(Place { step: before.step, rank: *rank }).map_or(0, |node| node.family);
        Ok(Looks { profile: Habits::of(&it.player, &record.experiment.rules, stop)?.profile(), family })
    };
    before.individuals.iter().filter(has_died).skip(disaster.room(step) - disaster.survivors).map(looks).collect()
}
