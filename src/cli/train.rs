use std::{
    path::Path,
    thread,
    time::{Duration, Instant},
};

use clap::Args;
use serde_json::json;

use super::{
    options::{StartOptions, TrainingOptions},
    output::{interruption, print, progress_bar, tell},
};
use crate::{
    base::{
        Error, Result, Stop,
        numbers::{count, counted, measure},
    },
    lab::{CHAMPION, Exam, Progress, Run, RunRecord, Trainer, find_experiment, unused_folder},
    require,
};

const POLL: Duration = Duration::from_millis(10);
const BAR_STEPS: u64 = 1_000;

#[derive(Args)]
pub struct Train {
    /// A built-in preset, challenges/NAME, lessons/NAME, or a file such as a run's experiment.ron
    preset: String,
    #[command(flatten)]
    start: StartOptions,
    #[command(flatten)]
    training: TrainingOptions,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

impl Train {
    pub fn run(self) -> Result<()> {
        require!(
            !Path::new(&self.preset).join(CHAMPION).exists() || crate::lab::PRESETS.built_in(&self.preset).is_ok(),
            "{} is a run folder: `resume` goes on with it, and `train` on its experiment.ron repeats it",
            self.preset
        );
        let experiment = self.start.prepare(find_experiment(&self.preset)?, &self.training)?;
        let folder = self.start.out.unwrap_or_else(|| unused_folder(Path::new("runs"), &experiment.run_name()));
        train(Run::create(experiment, &folder)?, &self.training, self.json)
    }
}

/// Trains to the end, or until Ctrl-C, and prints the result.
pub fn train(run: Run, options: &TrainingOptions, json: bool) -> Result<()> {
    run.notice.iter().for_each(tell);
    let interruption = interruption()?;
    let started = Instant::now();
    let first = run.record.progress.step;
    let goal = match (options.steps, options.time) {
        (Some(steps), _) => first.saturating_add(steps),
        (None, Some(_)) => u64::MAX,
        (None, None) if run.record.experiment.challenge.is_some() => u64::MAX,
        (None, None) => run.record.experiment.steps,
    };

    if let Some(challenge) = run.record.experiment.challenge.as_ref().filter(|_| run.record.is_spent()) {
        let spent = challenge.budget_in_words(run.record.games_spent());
        tell(format_args!(
            "the budget has no room for another generation: with any branches, the run has spent {spent}"
        ));
    } else if goal <= first {
        tell(format_args!("the run has had its {}; give --steps or --time for more", counted(first, "step")));
    }
    run.save_experiment()?;
    run.record.experiment.world_events(first + 1).iter().for_each(|event| tell(&event.sentence));

    let mut trainer = Trainer::start(run).unwatched();
    trainer.train_until(goal);
    let bar = progress_bar(BAR_STEPS);
    loop {
        let status = trainer.status();
        let by_time = options.time.map_or(0.0, |time| started.elapsed().div_duration_f64(time));
        if !status.training() || by_time >= 1.0 || interruption.requested() {
            break;
        }
        let by_steps = (status.record.progress.step - first) as f64 / (goal - first) as f64;
        let budget = status.record.experiment.challenge.as_ref().map_or(f64::INFINITY, |it| it.goal.games as f64);
        let by_steps = by_steps.max(status.record.games_spent() as f64 / budget);
        bar.set_message(latest(&status.record));
        bar.set_position((by_steps.max(by_time) * BAR_STEPS as f64) as u64);
        thread::sleep(POLL);
    }
    bar.set_message("choosing the champion and saving");
    bar.enable_steady_tick(Duration::from_millis(200));
    let saved = trainer.finish();
    bar.finish_and_clear();
    let status = trainer.status();
    status.failure.map_or(saved, Err)?;
    report(&status.record, json)?;
    if interruption.requested() && status.record.progress.step < goal {
        tell(format_args!("stopped and saved; `tetrarium resume {}` goes on", status.record.folder.display()));
        return Err(Error::Stopped);
    }
    Ok(())
}

fn latest(record: &RunRecord) -> String {
    let Some(row) = record.history.rows().last() else { return "starting".into() };
    let step = record.experiment.method.step;
    format!("{step} {}  best {}  mean {}", count(row.step), measure(row.best), measure(row.mean))
}

fn report(record: &RunRecord, json: bool) -> Result<()> {
    let progress = &record.progress;
    let method = record.experiment.method;
    let path = record.folder.join(CHAMPION).display().to_string();
    let experiment = &record.experiment;
    let island = |(id, own): &(u8, Progress)| {
        Some((experiment.island_at(progress.step, *id).name, own.champion.as_ref()?.individual.fitness))
    };
    let islands: Vec<_> = progress.islands.iter().filter_map(island).collect();
    let shares: Vec<_> =
        progress.shares.iter().filter_map(|&(family, share)| Some((&experiment.rival(family)?.name, share))).collect();
    let rated = experiment.challenge.as_ref().zip(progress.champion.as_ref());
    let rated = rated
        .map(|(terms, champion)| {
            Ok((terms, terms.rate(&*champion.individual.player, Exam::VERDICT, &Stop::default())?))
        })
        .transpose()?;
    if json {
        return print(json!({
        "challenge": rated.map(|(terms, rating)| json!({ "name": terms.name, "result": rating.result, "stars": rating.stars, "budget": terms.goal.games, "spent": record.games_spent() })),
                "steps": progress.step,
                "games": progress.games,
                "pieces": progress.pieces,
                "seconds": progress.seconds,
                "champion": progress.champion.as_ref().map(|_| path),
                "champion_step": progress.champion.as_ref().map(|champion| champion.step),
                "validation": progress.champion.as_ref().map(|champion| champion.individual.fitness),
                "validation_games": progress.validation_games,
                "validation_pieces": progress.validation_pieces,
                "seed": record.seed(),
                "islands": Vec::from_iter(islands.iter().map(|(name, result)| json!({ "name": name, "validation": result }))),
                "rivals": Vec::from_iter(shares.iter().map(|(name, share)| json!({ "name": name, "share": share }))),
            }));
    }
    let Some(champion) = &progress.champion else { return print("no step was completed") };
    let islands = islands
        .iter()
        .map(|(name, result)| format!("\n{}@{name}: {} in the test games", record.folder.display(), measure(*result)));
    let shares =
        shares.iter().map(|(name, share)| format!("\nthe line of {name}: {:.0} % of the population", 100.0 * share));
    let verdict =
        rated.map(|(terms, rating)| format!("\n{}: {}", terms.about, terms.verdict_in_words(&rating, Exam::VERDICT)));
    let others: String = islands.chain(shares).chain(verdict).collect();
    print(format_args!(
        "{}\n{} and {} in {:.1} s\nchampion: {path} ({} {}, {} {} in the test games){others}",
        latest(record),
        counted(progress.games, "game"),
        counted(progress.pieces, "piece"),
        progress.seconds,
        method.step,
        count(champion.step),
        method.solo_measure(),
        measure(champion.individual.fitness),
    ))
}
