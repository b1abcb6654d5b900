use std::path::PathBuf;

use clap::Args;
use serde_json::{Value, json};

use super::output::{check_target, interruption, print, table, tell};
use crate::{
    base::{
        Error, Result, files,
        numbers::{count, measure},
    },
    behaviour::HabitChange,
    lab::{
        RunAddress, RunRecord,
        lineage::{Ancestor, AncestorGames, Descent, Genealogy, KeyMutation, Lineage},
    },
    require,
};

/// The changed weights that the text lists for each mutation. JSON has them all.
const MOST_CHANGES_LISTED: usize = 3;

#[derive(Args)]
pub struct LineageCommand {
    /// A run folder
    dir: PathBuf,
    /// Write every birth, in the phylogeny format of the ALife Data Standards
    #[arg(long, value_name = "FILE.csv")]
    out: Option<PathBuf>,
    /// In that file, give each child only the parent that gave it more weights, for tools that need a tree
    #[arg(long, requires = "out")]
    one_parent: bool,
    /// Replace that file if it exists
    #[arg(long, requires = "out")]
    force: bool,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

impl LineageCommand {
    pub fn run(self) -> Result<()> {
        if let Some(out) = &self.out {
            require!(files::has_extension(out, "csv"), "{} must end in .csv", out.display());
            check_target(out, self.force)?;
        }
        let has_step = RunAddress::parse(&self.dir.display().to_string()).is_some();
        require!(!has_step, "lineage is of a whole run, so give its folder with no step");
        let record = RunRecord::read(&self.dir)?;
        let lineage = Lineage::read(&record)?;
        lineage.require_step(&record, record.progress.step)?;
        if let Some(out) = &self.out {
            let champion =
                record.champions_place().zip(record.progress.champion.as_ref().map(|it| it.individual.fitness));
            files::replace(out, |file| lineage.tree.write_phylogeny(file, self.one_parent, champion))?;
            if !self.json {
                return print(out.display());
            }
        }
        let stop = interruption()?;
        let descent = Descent::of(&record, &lineage, true, &stop).or_else(|error| match error {
            Error::Failure(_) => Descent::of(&record, &lineage, false, &stop),
            other => Err(other),
        })?;
        if descent.ancestors.is_empty() {
            tell("the champion is from before this run's history begins, so its line is not known");
        } else if !descent.is_complete() {
            tell(
                "these players are too large to store and too slow to breed again, so their mutations were not tested",
            );
        }
        let mutations = descent.key_mutations(&record, &mut AncestorGames::default(), &stop)?;
        let report = LineageReport { record: &record, tree: &lineage.tree, descent, mutations };
        if self.json { print(report.as_json()) } else { print(report.as_text()) }
    }
}

struct LineageReport<'a> {
    record: &'a RunRecord,
    tree: &'a Genealogy,
    descent: Descent,
    mutations: Vec<KeyMutation>,
}

impl LineageReport<'_> {
    fn as_json(&self) -> Value {
        let tree = self.tree;
        let ancestor = |&Ancestor { place, .. }: &Ancestor| {
            let parents = tree.parent(place).into_iter().chain(tree.other_parent(place));
            // A contender plays only validation games.
            let validated = self.record.progress.champion.as_ref().map(|champion| champion.individual.fitness);
            json!({
                "id": tree.number(place),
                "name": self.record.identity(tree, place).name,
            "step": place.step,
                "rank": tree.node(place).map(|node| node.rank + 1),
                "parents": parents.map(|parent| tree.number(parent)).collect::<Vec<_>>(),
                "fitness": tree.node(place).map(|node| node.fitness).or(validated),
            })
        };
        let mutation = |mutation: &KeyMutation| {
            let changes = mutation.changes.iter().map(|it| json!({ "weight": it.name, "old": it.old, "new": it.new }));
            json!({
                "id": tree.number(mutation.place),
                "step": mutation.place.step,
                "rank": mutation.place.rank + 1,
                "name": self.record.identity(tree, mutation.place).name,
            "says": mutation.says,
            "games": AncestorGames::GAMES,
                "before": mutation.before,
                "after": mutation.after,
                "changes": changes.collect::<Vec<_>>(),
            })
        };
        let milestones = tree.milestones.iter().map(|milestone| {
            let mut told = json!({ "step": milestone.step, "kind": milestone.kind, "text": self.record.tell(tree, milestone) });
            if let Some(HabitChange { feature, before, after }) = milestone.discovery.map(|found| found.change) {
                let foil = self.record.foil(tree, milestone);
                let facts = json!({ "rank": milestone.rank + 1, "since": foil.step, "since_rank": foil.rank + 1, "habit": feature, "before": before, "after": after });
                facts.as_object().into_iter().flatten().for_each(|(key, value)| told[key] = value.clone());
            }
            told
        });
        json!({
            "line": self.descent.ancestors.iter().map(ancestor).collect::<Vec<_>>(),
            "key_mutations": self.mutations.iter().map(mutation).collect::<Vec<_>>(),
            "milestones": milestones.collect::<Vec<_>>(),
        })
    }

    fn as_text(&self) -> String {
        let method = self.record.experiment.method;
        let mut sections = Vec::new();
        if let [first, .., last] = &self.descent.ancestors[..] {
            let births = count(self.descent.ancestors.len() as u64 - 1);
            sections.push(format!(
                "The champion's line has {births} births, from {} {} to {}.",
                method.step, first.place.step, last.place.step
            ));
        }
        let row = |mutation: &KeyMutation| {
            let changes = mutation
                .changes
                .iter()
                .take(MOST_CHANGES_LISTED)
                .map(|it| format!("{} {:+.2} to {:+.2}", it.name, it.old, it.new));
            let more = mutation
                .changes
                .len()
                .checked_sub(MOST_CHANGES_LISTED)
                .filter(|more| *more > 0)
                .map(|more| format!("{} more", count(more as u64)));
            vec![
                format!("  @{}:{}", mutation.place.step, mutation.place.rank + 1),
                self.record.identity(self.tree, mutation.place).name,
                format!("{} to {}", measure(mutation.before), measure(mutation.after)),
                mutation.says.clone(),
                changes.chain(more).collect::<Vec<_>>().join("; "),
            ]
        };
        if !self.mutations.is_empty() {
            let heading = format!(
                "The mutations that mattered, by {} in {} fresh games:",
                method.solo_measure(),
                AncestorGames::GAMES
            );
            sections.push(format!(
                "{heading}\n{}",
                table(
                    [vec![
                        "  child".into(),
                        "name".into(),
                        "parent to child".into(),
                        "what is new".into(),
                        "weights".into()
                    ]]
                    .into_iter()
                    .chain(self.mutations.iter().map(row))
                )
            ));
        } else if self.descent.ancestors.len() > 1 && self.descent.is_complete() {
            sections.push("No single birth on it made a clear gain.".into());
        }
        let milestones = self
            .tree
            .milestones
            .iter()
            .map(|it| vec![format!("  {} {}", method.step, it.step), self.record.tell(self.tree, it)]);
        sections.push(if self.tree.milestones.is_empty() {
            "No milestones yet.".into()
        } else {
            format!("Milestones:\n{}", table(milestones))
        });
        sections.join("\n\n")
    }
}
