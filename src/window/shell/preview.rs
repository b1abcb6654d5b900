//! What the setting in hand would do, worked out while the slider moves.

use std::{cell::Cell, sync::Arc};

use rayon::prelude::*;

use super::{LiveRun, NamedPlayer};
use crate::{
    base::{Error, Result, Seed, Stop},
    lab::{
        MutantBatch, Probe, RunRecord, ShownMutant,
        lineage::{Place, Population},
    },
    learn::{GAMES, Individual, Stream, garbage},
    settings::{Category, Declaration, Settings},
    window::jobs::Latest,
};

const MOST_FACES: usize = 24;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PreviewKind {
    Mutants,
    Children,
    Ranking,
}

impl PreviewKind {
    pub fn of(setting: &Declaration, run: &LiveRun) -> Option<Self> {
        let method = run.record().experiment.method;
        let has_population = run.status.last_step.as_ref().is_some_and(|last| last.population.size > 1);
        let kind = match setting.category {
            Category::Mutation => Self::Mutants,
            Category::Breeding if (method.expected_children)(&run.settings, &[1.0, 0.0]).is_some() => Self::Children,
            Category::Fitness | Category::Games | Category::Garbage if !method.fights => Self::Ranking,
            _ => return None,
        };
        has_population.then_some(kind)
    }
}

pub enum Preview {
    /// With their parent, and those whose faces are shown.
    Mutants(Box<MutantBatch>, Box<NamedPlayer>, Vec<ShownMutant>),
    /// How many each can expect, best first.
    Children(Vec<f64>),
    /// For each, best first, the place that it would have.
    Ranking(Vec<usize>),
}

#[derive(Default)]
pub struct Previews {
    /// The setting that was touched last.
    pub focus: Option<&'static str>,
    /// Set by the panel in each frame that shows it, since no preview is worked out unseen.
    pub is_on_view: Cell<bool>,
    pub latest: Latest<(PreviewKind, Settings, u64), Preview>,
}

impl Previews {
    /// Until one is touched, it is the first of the panel.
    pub fn setting<'a>(&self, run: &'a LiveRun) -> Option<&'a Declaration> {
        let name = self.focus.or(run.sliders().first().copied())?;
        run.settings.find(name).ok().map(|(declared, _)| declared)
    }

    pub fn advance(&mut self, run: &LiveRun) -> Result<()> {
        self.latest.poll()?;
        let kind = self.setting(run).and_then(|setting| PreviewKind::of(setting, run));
        let Some((kind, last)) = kind.zip(run.status.last_step.as_ref()).filter(|_| self.is_on_view.take()) else {
            return Ok(());
        };
        let is_refresh =
            self.latest.asked().is_some_and(|(known, settings, _)| (*known, settings) == (kind, &run.settings));
        if is_refresh && !self.latest.has_rested(run.status.training()) {
            return Ok(());
        }
        let (status, last, settings) = (run.status.clone(), last.clone(), run.settings.clone());
        self.latest.ask_in_parts((kind, run.settings.clone(), last.population.step), move |stop, show| {
            let (record, population) = (&status.record, &last.population);
            match kind {
                PreviewKind::Mutants => {
                    let parent = probe(record, &population.individuals[0].1, &settings);
                    let batch = MutantBatch::new(parent, &settings, None, Seed(population.step), stop)?;
                    let leader = population.entrant(0).ok_or(Error::Stopped)?;
                    let mut parent = NamedPlayer::in_run(&status, Place { step: population.step, rank: 0 }, &leader);
                    parent.saved.rules = batch.parent.rules.clone();
                    let preview = |batch: &MutantBatch| {
                        let sample = batch.sample(MOST_FACES, &record.experiment.rules, stop)?;
                        Ok(Preview::Mutants(batch.clone().into(), parent.clone().into(), sample))
                    };
                    // Faces that vanished and came back with each generation would only distract.
                    preview(&batch.play(stop, |so_far| _ = (!is_refresh).then(|| preview(so_far).map(show)))?)
                }
                PreviewKind::Children => Ok(Preview::Children(
                    (record.experiment.method.expected_children)(&settings, &population.scores).unwrap_or_default(),
                )),
                PreviewKind::Ranking => ranking(record, population, &settings, stop).map(Preview::Ranking),
            }
        });
        Ok(())
    }
}

/// An individual of the run in its own games, in its island's next world, judged by `settings`.
pub fn probe(record: &RunRecord, individual: &Individual, settings: &Settings) -> Probe {
    let spare = Stream::Watching.of(record.seed());
    let island = record.experiment.island_at(record.progress.step + 1, individual.island);
    let mut settings = settings.clone();
    // Unless a slider has moved it, the floor is the island's own.
    if garbage::changed(&settings, &island.rules) == garbage::changed(&record.settings(), &island.rules) {
        garbage::adopt(&mut settings, &island.played()).expect("the garbage of sound rules is in range");
    }
    let mut probe = Probe::new(individual.player.clone(), &individual.games, &island.rules, &settings, spare);
    probe.judging.world = island.world;
    probe
}

fn ranking(record: &RunRecord, population: &Arc<Population>, settings: &Settings, stop: &Stop) -> Result<Vec<usize>> {
    let fitness = |(_, individual): &(u32, Individual)| {
        let probe = probe(record, individual, settings);
        if probe.judging == population.judging_of(individual) && individual.games.len() as u64 == settings.get(&GAMES) {
            return Ok(individual.fitness);
        }
        probe.score(&*individual.player, stop).map(|score| score.fitness)
    };
    let fitness = population.individuals.par_iter().with_max_len(1).map(fitness).collect::<Result<Vec<_>>>()?;
    let ahead = |one: usize| (0..fitness.len()).filter(|&other| (fitness[other], one) > (fitness[one], other)).count();
    Ok((0..fitness.len()).map(ahead).collect())
}
