use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    path::Path,
    time::{Duration, Instant},
};

use super::{
    CHAMPION, CHECKPOINT, Experiment, History, METRICS, Progress, Row, RunRecord,
    branch::copy_relatives,
    checkpoint::{self, Head},
    folder::{BIRTHS, EXPERIMENT, Folder, WEIGHTS},
    metrics::MetricsFile,
    record::require_checkpoint,
    rewind::{StateLog, budgets},
    step::Stepped,
};
use crate::{
    base::{
        Error, Result, Seed, Stop,
        files::{self, Format},
        numbers::quantile,
        panic_message,
    },
    lab::history::{BirthLog, Lineage},
    learn::{Snapshot, Stepper},
};

pub(super) const CHECKPOINT_INTERVAL: Duration = Duration::from_secs(2);
/// Checkpoints that are slow to write come further apart, to take one part in this many of the time.
const WORK_PER_CHECKPOINT: u32 = 20;

/// A run that this process is training, in its folder.
pub struct Run {
    pub record: RunRecord,
    /// A message about what had to be repaired to open the run.
    pub notice: Option<String>,
    learner: Box<dyn Stepper>,
    folder: Folder,
    metrics: MetricsFile,
    births: BirthLog,
    states: StateLog,
    unsaved: bool,
    next_save: Instant,
    save_interval: Duration,
}

impl Run {
    pub fn create(mut experiment: Experiment, path: &Path) -> Result<Self> {
        experiment.check()?;
        experiment.seed.get_or_insert_with(Seed::fresh);
        experiment.challenge.iter_mut().for_each(|challenge| challenge.spent_elsewhere = 0);
        let folder = Folder::create(path)?;
        let record =
            RunRecord { folder: path.into(), experiment, progress: Progress::default(), history: History::default() };
        let learner = record.start_learner();
        // First of all the files, so that a folder that holds a run can always be resumed.
        write_checkpoint(&folder, &record, &*learner)?;
        let lineage = Lineage::read(&record)?;
        Self::assemble(record, lineage, learner, folder)
    }

    pub fn open(path: &Path) -> Result<Self> {
        require_checkpoint(path)?;
        let folder = Folder::lock(path)?;
        let (mut record, learner) = RunRecord::read_with_learner(path)?;
        record.experiment.check()?;
        record.count_relatives();
        let lineage = Lineage::read(&record);
        let is_damaged = lineage.is_err() && folder.file(BIRTHS).is_file();
        let notice = is_damaged.then(|| set_births_aside(&folder)).transpose()?;
        let lineage = if is_damaged { Lineage::read(&record) } else { lineage }?;
        let lost_births = record.progress.has_births && !folder.file(BIRTHS).exists();
        record.progress.has_births &= !lost_births;
        if lost_births || !folder.file(METRICS).exists() {
            // The checkpoint must say so before a new file is begun, or that file would look cut short.
            write_checkpoint(&folder, &record, &*learner)?;
        }
        Ok(Self { notice, ..Self::assemble(record, lineage, learner, folder)? })
    }

    fn assemble(record: RunRecord, lineage: Lineage, learner: Box<dyn Stepper>, folder: Folder) -> Result<Self> {
        let births = BirthLog::open(lineage, budgets(&record.experiment.settings).0)?;
        let states = StateLog::open(&record)?;
        let file = folder.file(METRICS);
        let metrics = MetricsFile::start(file.clone(), record.experiment.method, &file, record.progress.logged())?;
        let run = Self {
            record,
            notice: None,
            learner,
            folder,
            metrics,
            births,
            states,
            unsaved: false,
            next_save: Instant::now(),
            save_interval: CHECKPOINT_INTERVAL,
        };
        run.save_experiment()?;
        write_champion(&run.folder, &run.record, run.lineage()).map(|()| run)
    }

    /// What the learner still has of its last step.
    pub fn last_snapshot(&self) -> Option<Snapshot> {
        self.record.last_snapshot(&*self.learner)
    }

    pub fn lineage(&self) -> &Lineage {
        &self.births.lineage
    }

    /// Copies the run as it stands into a new folder, together with the others of its branches.
    pub fn copy(&self, path: &Path) -> Result<()> {
        copy_relatives(&self.record.folder, path, |folder| {
            Self::write_copy(&self.record, self.lineage(), &*self.learner, folder)
        })
    }

    /// Makes a run in `folder` of the steps that `record` has had. Their rows and births come from its folder.
    pub(super) fn write_copy(
        record: &RunRecord,
        lineage: &Lineage,
        learner: &dyn Stepper,
        folder: &Folder,
    ) -> Result<()> {
        let path = &folder.path;
        let progress = &record.progress;
        MetricsFile::start(
            folder.file(METRICS),
            record.experiment.method,
            &record.folder.join(METRICS),
            progress.logged(),
        )?;
        lineage.copy(progress.step, &folder.file(BIRTHS))?;
        StateLog::copy(record, progress.step, path)?;
        write_checkpoint(folder, record, learner)?;
        record.experiment.write(&folder.file(EXPERIMENT))?;
        write_champion(folder, record, lineage)
    }

    /// Gives the newest leader its chance to be the champion. Call it when training ends or pauses, before saving.
    pub fn finish(&mut self, stop: &Stop) -> Result<()> {
        self.unsaved |= self.record.awaits_play_off();
        catch_crash(|| self.record.hold_play_off(stop))
    }

    /// For a run that is cheap to repeat, and one of many: its checkpoints come this far apart, from now on.
    pub fn saved_every(self, interval: Duration) -> Self {
        Self { save_interval: interval, next_save: Instant::now() + interval, ..self }
    }

    /// The training loop. Takes steps until `is_done` or a challenge's budget is spent,
    /// shows each to `each`, and writes checkpoints as they fall due.
    pub fn train(
        &mut self,
        stop: &Stop,
        is_done: impl Fn(&Progress) -> bool,
        mut each: impl FnMut(&Self, Snapshot),
    ) -> Result<()> {
        while !is_done(&self.record.progress) {
            self.record.count_relatives();
            if self.record.is_spent() {
                break;
            }
            let snapshot = catch_crash(|| self.step(stop))?;
            each(self, snapshot);
            self.save_if_due()?;
        }
        Ok(())
    }

    /// Takes one step. If it is stopped or fails, nothing has changed.
    pub fn step(&mut self, stop: &Stop) -> Result<Snapshot> {
        self.states.add_if_due(&self.record, &*self.learner)?;
        let Stepped { learner, snapshot, mut progress, milestones } = self.record.stepped(&*self.learner, stop)?;
        let picked = self.record.chosen_parents(progress.step);
        let picked = self.births.locate(picked, &self.learner.population(), &self.record.progress.leaders, stop)?;
        let is_refitted = self.record.experiment.refits_in(progress.step);
        let births = self.births.with(progress.step, &snapshot, &picked, milestones, is_refitted)?;
        progress.has_births = births.is_on();
        let row = self.row(&progress, &snapshot);
        self.metrics.append(&row, self.record.experiment.method, self.record.progress.logged())?;
        self.record.history.push(row);
        self.record.experiment.steps = self.record.experiment.steps.max(progress.step);
        self.record.progress = progress;
        self.learner = learner;
        self.births = births;
        self.unsaved = true;
        Ok(snapshot)
    }

    fn row(&self, progress: &Progress, snapshot: &Snapshot) -> Row {
        let mut scores = snapshot.scores.clone();
        scores.sort_by(f64::total_cmp);
        let low = scores[0];
        let high = scores[scores.len() - 1];
        let (best, worst) = if self.record.experiment.method.lower_is_better { (low, high) } else { (high, low) };
        Row {
            step: progress.step,
            games: progress.games,
            pieces: progress.pieces,
            seconds: progress.seconds,
            best,
            mean: scores.iter().sum::<f64>() / scores.len() as f64,
            worst,
            own: snapshot.columns.clone(),
            quartiles: (quantile(&scores, 0.25), quantile(&scores, 0.75)),
            champion: progress.champion.as_ref().map_or(best, |champion| champion.individual.fitness),
            named: self.named_figures(progress, snapshot),
        }
    }

    /// The figures of each island, and the share of each rival.
    fn named_figures(&self, progress: &Progress, snapshot: &Snapshot) -> Vec<(String, f64)> {
        let experiment = &self.record.experiment;
        let mut figures = Vec::new();
        for island in experiment.islands_at(progress.step).iter().filter(|island| island.id() != 0) {
            let own = snapshot.individuals.iter().filter(|it| it.island == island.id());
            let scores: Vec<f64> = own.map(|individual| individual.fitness).collect();
            let champion =
                progress.of_island(island.id()).champion.as_ref().map_or(scores[0], |it| it.individual.fitness);
            let mean = scores.iter().sum::<f64>() / scores.len() as f64;
            for (figure, value) in [("best", scores[0]), ("mean", mean), ("champion", champion)] {
                figures.push((island.column(figure), value));
            }
        }
        let shares =
            progress.shares.iter().filter_map(|&(family, share)| Some((experiment.rival(family)?.column(), share)));
        figures.extend(shares);
        figures.sort_by(|a, b| a.0.cmp(&b.0));
        figures
    }

    pub fn save(&mut self) -> Result<()> {
        self.metrics.sync()?;
        self.births.sync()?;
        self.save_experiment()?;
        write_checkpoint(&self.folder, &self.record, &*self.learner)?;
        write_champion(&self.folder, &self.record, self.lineage())?;
        // Pruning comes last, since a resumed run needs the whole generation that its checkpoint has.
        self.births.prune(self.record.champions_place())?;
        self.unsaved = false;
        Ok(())
    }

    pub(super) fn save_if_changed(&mut self) -> Result<()> {
        if self.unsaved { self.save() } else { Ok(()) }
    }

    pub(super) fn save_if_due(&mut self) -> Result<()> {
        let started = Instant::now();
        if self.unsaved && started >= self.next_save {
            self.save()?;
            self.next_save = Instant::now() + self.save_interval.max(started.elapsed() * WORK_PER_CHECKPOINT);
        }
        Ok(())
    }

    pub fn save_experiment(&self) -> Result<()> {
        self.record.experiment.write(&self.folder.file(EXPERIMENT))
    }
}

/// A run is as it was after a panic too, since steps and play-offs work on a copy.
fn catch_crash<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| Err(crashed(&*panic)))
}

pub(super) fn crashed(panic: &(dyn std::any::Any + Send)) -> Error {
    Error::Failure(format!("the learner crashed, which is a bug: {}", panic_message(panic)))
}

/// Keeps a damaged history under a free name, and says so.
fn set_births_aside(folder: &Folder) -> Result<String> {
    let births = folder.file(BIRTHS);
    let mut names = (1u64..).map(|number| births.with_extension(format!("damaged{number}.bin")));
    let aside = names.find(|name| name.symlink_metadata().is_err()).expect("there is no last number");
    std::fs::rename(&births, &aside).map_err(|cause| Error::unwritable(&aside, cause))?;
    Ok(format!(
        "{} is damaged, and is now {}. The family tree starts again from here.",
        births.display(),
        aside.display()
    ))
}

fn write_champion(folder: &Folder, record: &RunRecord, lineage: &Lineage) -> Result<()> {
    let Some(champion) = record.named_champion(&lineage.tree) else { return Ok(()) };
    if let Some(weights) = champion.player.safetensors() {
        files::replace(&folder.file(WEIGHTS), |file| file.write_all(&weights))?;
    }
    files::write_ron(&folder.file(CHAMPION), &champion)
}

fn write_checkpoint(folder: &Folder, record: &RunRecord, learner: &dyn Stepper) -> Result<()> {
    let head = Head { format: Format, experiment: record.experiment.to_ron()?, progress: record.progress.clone() };
    checkpoint::write(&folder.file(CHECKPOINT), &head, learner)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lab::{delete_run, find_player};

    #[test]
    fn a_copy_is_a_whole_run_and_deleting_it_spares_the_users_files() {
        let desk = tempfile::tempdir().unwrap();
        let preset = files::Source::new("small", r#"(settings: {"population": 2, "max_pieces": 9})"#);
        let mut run = Run::create(Experiment::parse(&preset).unwrap(), &desk.path().join("run")).unwrap();
        run.step(&Stop::default()).unwrap();
        let copy = desk.path().join("copy");
        run.copy(&copy).unwrap();
        assert!(find_player(copy.to_str().unwrap()).is_ok());
        assert!(Experiment::find(copy.join(EXPERIMENT).to_str().unwrap()).is_ok());

        assert!(delete_run(&run.record.folder).unwrap_err().to_string().contains("in use"));
        std::fs::write(copy.join("notes.txt"), "mine").unwrap();
        delete_run(&copy).unwrap();
        assert!(std::fs::read_dir(&copy).unwrap().map(|entry| entry.unwrap().file_name()).eq(["notes.txt"]));
    }
}
