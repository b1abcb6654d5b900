//! The fitness landscape on view, and what moves over it.

use std::sync::Arc;

use crate::{
    base::Result,
    lab::landscape::{Directions, Landscape, Plane},
    learn::{Judging, Mutation},
    view::landscape::LandscapeOverlay,
    window::{
        jobs::Latest,
        shell::{LiveRun, probe},
    },
};

/// A landscape is kept for this many steps, so that the population can be seen to move over it.
const KEPT_FOR: u64 = 5;

#[derive(Default)]
pub struct LandscapeView {
    pub directions: Directions,
    pub enlarged: bool,
    /// With the step of its leader.
    pub map: Latest<(Directions, Judging, u64), (u64, Landscape)>,
    /// By the plane's address, the newest step and the mutation. The answer holds the plane, so that is never reused.
    overlay: Latest<(usize, u64, Mutation), (Arc<Plane>, LandscapeOverlay)>,
}

impl LandscapeView {
    /// Whether there is a population with genes to spread one around.
    pub fn suits(run: &LiveRun) -> bool {
        let population = run.status.last_step.as_ref().map(|last| &last.population);
        population.is_some_and(|it| it.size > 1 && it.individuals[0].1.player.as_evolvable().is_some())
    }

    pub fn overlay(&self) -> Option<&LandscapeOverlay> {
        let (_, landscape) = self.map.answer()?;
        self.overlay.answer().filter(|(plane, _)| Arc::ptr_eq(plane, &landscape.plane)).map(|(_, it)| it)
    }

    pub fn advance(&mut self, run: &LiveRun) -> Result<()> {
        self.map.poll()?;
        self.overlay.poll()?;
        let Some(population) =
            run.status.last_step.as_ref().filter(|_| Self::suits(run)).map(|last| last.population.clone())
        else {
            return Ok(());
        };
        let record = run.status.record.clone();
        let mutation = Mutation::new(&run.settings);
        if let Some((_, landscape)) = self.map.answer().filter(|_| !self.overlay.is_busy()) {
            let (plane, population, record) = (landscape.plane.clone(), population.clone(), record.clone());
            self.overlay.ask((Arc::as_ptr(&plane).addr(), population.step, mutation), move |_| {
                let dots = population.individuals.iter().map(|(_, it)| plane.project(&*it.player)).collect();
                let path =
                    record.progress.leaders.all().iter().map(|it| plane.project(&*it.individual.player)).collect();
                let overlay =
                    LandscapeOverlay { dots, path, reach: record.experiment.mutates().then(|| plane.reach(mutation)) };
                Ok((plane, overlay))
            });
        }

        let directions = self.directions;
        let centre = probe(&record, &population.individuals[0].1, &run.settings);
        let judging = centre.judging;
        let last_step =
            self.map.asked().filter(|(known, judged, _)| (*known, *judged) == (directions, judging)).map(|it| it.2);
        let training = run.status.training();
        if last_step
            .is_some_and(|last| !self.map.has_rested(training) || (training && population.step < last + KEPT_FOR))
        {
            return Ok(());
        }
        self.map.ask_in_parts((directions, judging, population.step), move |stop, show| {
            let players: Vec<_> = population.individuals.iter().map(|(_, it)| it.player.clone()).collect();
            let plane = Plane::new(centre, &players, directions, mutation.size);
            let coarse = |so_far: &Landscape| _ = last_step.is_none().then(|| show((population.step, so_far.clone())));
            Ok((population.step, Landscape::play(plane, stop, coarse)?))
        });
        Ok(())
    }
}
