use clap::Args;
use serde_json::json;

use super::output::{interruption, print, seed_or_fresh, table};
use crate::{
    base::{
        Result, Seed,
        names::Choice,
        numbers::{count, counted, measure},
    },
    game::Rules,
    lab::{Assignment, Experiment, Fate, MutantBatch, Probe, RunAddress, find_in_run, find_player},
    learn::{Arena, Mutation, Stream, garbage},
    settings::Settings,
};

#[derive(Args)]
pub struct MutantsCommand {
    /// A player file, a run folder, DIR@STEP:RANK or a built-in player
    player: String,
    /// How many mutants to play
    #[arg(long, value_name = "N", default_value_t = MutantBatch::USUAL_SIZE as u32, value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    count: u32,
    /// Change how they are mutated or judged; may be repeated
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<Assignment>,
    /// Picks the mutations and the pieces [default: a random one]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

impl MutantsCommand {
    pub fn run(self) -> Result<()> {
        let saved = find_player(&self.player)?;
        let settings = self.settings(&saved.rules)?;
        let seed = seed_or_fresh(self.seed.map(Seed));
        let stop = interruption()?;
        let parent = Probe::new(saved.player, &[], &saved.rules, &settings, Stream::Evaluation.of(seed));
        let batch = MutantBatch::new(parent, &settings, Some(self.count as usize), Stream::Learning.of(seed), &stop)?;
        let batch = batch.play(&stop, |_| {})?;

        let games = batch.parent.seeds.len() as u64;
        let fitness = batch.parents_score.fitness;
        if self.json {
            let mut report = json!({ "seed": seed, "count": self.count, "games": games, "parent_fitness": fitness });
            Fate::ALL.iter().for_each(|fate| report[fate.name()] = batch.count(*fate).into());
            return print(report);
        }
        let row = |&fate: &Fate| {
            let number = batch.count(fate);
            vec![
                fate.name().into(),
                count(number as u64),
                format!("{:.0} %", 100.0 * number as f64 / f64::from(self.count)),
            ]
        };
        let heading = format!(
            "The parent has fitness {} in {}. In the same games, its mutants are:",
            measure(fitness),
            counted(games, "game")
        );
        print(format!("{heading}\n{}", table(Fate::ALL.iter().map(row))))
    }

    /// The settings that affect mutants: `quickstart`'s, overridden by the run's own, and then by `--set`.
    fn settings(&self, rules: &Rules) -> Result<Settings> {
        let mut settings = Settings::defaults([&Mutation::SETTINGS[..], &Arena::ranking_settings()].concat());
        settings.adopt(&Experiment::find("presets/quickstart")?.settings);
        if let Some((record, lineage, place)) = find_in_run(&self.player)? {
            let is_champion = RunAddress::parse(&self.player).is_none_or(|address| address.names_an_island());
            let step = if is_champion { record.progress.step } else { place.step };
            let island = lineage.tree.generation(place.step).map_or(0, |generation| generation.island(place.rank));
            let [lived, next] = [step, step + 1].map(|step| record.experiment.island_at(step, island));
            settings.adopt(&next.settings);
            if lived.world != next.world || island != next.id() {
                garbage::adopt(&mut settings, rules)?;
            }
        }
        Assignment::apply_all(&self.set, &mut settings).map(|()| settings)
    }
}
