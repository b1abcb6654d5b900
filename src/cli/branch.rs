use std::path::PathBuf;

use clap::Args;
use serde_json::json;

use super::output::{interruption, print, tell};
use crate::{
    base::{Error, Result, files},
    lab::{self, Assignment, RunAddress, RunRecord, key, lineage::Lineage},
    require,
    settings::Value,
};

const MOST_TOLD: usize = 8;

#[derive(Args)]
pub struct BranchCommand {
    /// A run folder, and the last step to keep of it
    #[arg(value_name = "DIR@STEP")]
    from: String,
    /// The run folder to make
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Change a setting or the world from the next step on; may be repeated
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<Assignment>,
    /// Give the steps after it new luck [default: the luck that they had]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

impl BranchCommand {
    pub fn run(mut self) -> Result<()> {
        self.set
            .extend(self.seed.map(|seed| Assignment { key: key::SEED.into(), value: Value::Name(seed.to_string()) }));
        let address = RunAddress::parse(&self.from).ok_or_else(|| {
            Error::Input(format!("`{}` is not a run folder and a step, such as runs/first@10", self.from))
        })?;
        require!(address.rank.is_none(), "a branch starts from a whole step, so give no rank");
        let record = RunRecord::read(address.folder)?;
        let step = address.step(&record)?;
        let branch = lab::Branch::new(files::short_name(&self.out), step);
        let lineage = Lineage::read(&record)?;
        let mut to_come = Vec::new();
        record.branch(&lineage, &branch, &self.out, &interruption()?, |experiment| {
            experiment.assign_from(step + 1, &self.set).map(|()| to_come = experiment.captions())
        })?;
        to_come.retain(|(later, _)| *later > step);
        let shown: Vec<_> =
            to_come.iter().take(MOST_TOLD).map(|(step, what)| format!("\n  step {step}: {what}")).collect();
        if !shown.is_empty() {
            let more = if to_come.len() > MOST_TOLD {
                format!("\n  and {} more", to_come.len() - MOST_TOLD)
            } else {
                String::new()
            };
            tell(format_args!(
                "with the original's later changes, which --set overrides, it has to come:{}{more}",
                shown.concat()
            ));
        }
        let out = self.out.display();
        let more = if step < record.experiment.steps { "" } else { " --steps N" };
        tell(format_args!("`tetrarium resume {out}{more}` goes on from {} {step}", record.experiment.method.step));
        if self.json { print(json!({ "folder": out.to_string(), "step": step })) } else { print(out) }
    }
}
