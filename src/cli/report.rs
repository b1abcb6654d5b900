use std::path::PathBuf;

use clap::Args;
use serde_json::json;

use super::{
    output::{check_target, print, tell},
    study::as_json,
};
use crate::{
    base::{Result, files},
    lab::study::Findings,
    report::ReportKind,
};

#[derive(Args)]
pub struct Report {
    /// Folders of studies or of runs. Shards of one study are merged
    #[arg(required = true, value_name = "DIR")]
    folders: Vec<PathBuf>,
    /// The file to write: .html, .csv or .svg
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Replace the file if it exists
    #[arg(long)]
    force: bool,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

impl Report {
    pub fn run(self) -> Result<()> {
        let kind = ReportKind::of(&self.out)?;
        check_target(&self.out, self.force)?;
        let all = Findings::gather(&self.folders)?;
        files::write_text(&self.out, &kind.write(&all)?)?;
        for folder in all.iter().flat_map(|findings| &findings.damaged) {
            tell(format_args!("{} is damaged and left out; running its study again does it anew", folder.display()));
        }
        all.iter().filter_map(Findings::shortfall).for_each(tell);
        let path = self.out.display().to_string();
        if self.json {
            print(json!({ "file": path, "sections": all.iter().map(as_json).collect::<Vec<_>>() }))
        } else {
            print(path)
        }
    }
}
