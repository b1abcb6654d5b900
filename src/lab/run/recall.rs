//! Any past generation of a run, or any individual in it: from its history if that has them, or else bred again.

use super::{RunRecord, folder::BIRTHS};
use crate::{
    base::{Error, Result, Stop, numbers::count},
    lab::history::{Leader, Lineage, Place, Population},
    learn::{Id, Individual},
    require,
};

impl Lineage {
    pub fn read(record: &RunRecord) -> Result<Self> {
        let path = record.folder.join(BIRTHS);
        let lineage = Self::read_file(&path, record.progress.step)?;
        let may_be_empty = !record.progress.has_births || !path.exists();
        require!(
            lineage.tree.steps().map_or(may_be_empty, |steps| *steps.end() == record.progress.step),
            "{} is damaged, so the run's past cannot be shown. The run itself still opens and resumes",
            path.display()
        );
        Ok(lineage)
    }

    /// Refuses a step that is not in the history, with the range of those that are.
    pub fn require_step(&self, record: &RunRecord, step: u64) -> Result<()> {
        let folder = record.folder.display();
        let name = record.experiment.method.step;
        let steps = self.steps().ok_or_else(|| {
            Error::Input(format!("{folder} has no history yet: it begins with the next {name} that is trained"))
        })?;
        let part = if *steps.start() > 1 { "a history of " } else { "" };
        require!(
            steps.contains(&step),
            "{folder} has {part}steps {} to {}, and {step} is not one of them",
            steps.start(),
            steps.end()
        );
        Ok(())
    }

    /// Everyone in `step` who is on view, bred again if need be.
    pub fn population(&self, record: &RunRecord, step: u64, stop: &Stop) -> Result<Population> {
        self.require_step(record, step)?;
        self.stored_population(step)?
            .map_or_else(|| Ok(Population::of(step, &self.rerun_step(record, step, stop)?)), Ok)
    }

    /// The one at `place`, if the run has it at hand.
    pub fn stored_individual(&self, record: &RunRecord, place: Place) -> Result<Option<Leader>> {
        if let Some(individual) = self.stored_with_parents(&[place])?.and_then(|mut found| found.pop()) {
            individual.player.check(&record.experiment.rules)?;
            let details = self.details(place.step)?;
            let judging = details.judging.or_of_island(&details.islands, &individual);
            return Ok(Some(Leader { step: place.step, individual, judging, rank: place.rank }));
        }
        let leader =
            record.progress.leaders.nearest(place.step).filter(|leader| (leader.step, 0) == (place.step, place.rank));
        Ok(leader.cloned())
    }

    /// The one at `place`, bred again if need be. One past the last rank is the step's contender.
    pub fn individual(&self, record: &RunRecord, place: Place, stop: &Stop) -> Result<Leader> {
        if let Some(stored) = self.stored_individual(record, place)? {
            return Ok(stored);
        }
        if place.step == 0 && self.tree.node(place).is_some() {
            return self.first_ancestor(record, stop);
        }
        self.require_step(record, place.step)?;
        let snapshot = self.rerun_step(record, place.step, stop)?;
        let size = snapshot.individuals.len();
        let contender = snapshot.contender.clone().filter(|_| place.rank as usize == size);
        let contender =
            contender.map(|player| Individual::newborn(Id { step: place.step, index: size }, player, Vec::new()));
        let individual = snapshot.individuals.get(place.rank as usize).cloned().or(contender);
        let individual = individual.ok_or_else(|| no_such_rank(record, place, size))?;
        Ok(Leader { step: place.step, judging: snapshot.judging_of(&individual), individual, rank: place.rank })
    }

    /// The player of step 0, bred again. It is the parent of the copies in step 1.
    fn first_ancestor(&self, record: &RunRecord, stop: &Stop) -> Result<Leader> {
        let copies = self.rerun_step(record, 1, stop)?;
        let parent = copies.individuals.iter().flat_map(|copy| &copy.parents).next();
        let player = parent.ok_or_else(|| Error::input("this run did not start from one ancestor"))?.player.clone();
        let individual = Individual::newborn(Id { step: 0, index: 0 }, player, Vec::new());
        Ok(Leader { step: 0, individual, judging: copies.judging, rank: 0 })
    }
}

fn no_such_rank(record: &RunRecord, place: Place, size: usize) -> Error {
    let step = record.experiment.method.step;
    let rank = u64::from(place.rank) + 1;
    Error::Input(format!(
        "{step} {} of {} has ranks 1 to {}, and {rank} is not one of them",
        place.step,
        record.folder.display(),
        count(size as u64)
    ))
}
