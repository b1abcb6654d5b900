use std::path::PathBuf;

use clap::Args;
use serde_json::{Value, json};

use super::output::{check_target, interruption, print, table, tell};
use crate::{
    base::{Error, Result, Seed, files, numbers::count},
    lab::{Class, Entry, Exam, find_experiment, lesson::judge, study::read_runs},
    report::ReportKind,
    require,
};

#[derive(Args)]
pub struct Judge {
    /// Run folders, or a folder that holds them
    #[arg(required = true, value_name = "RUN")]
    runs: Vec<PathBuf>,
    /// challenges/NAME or a lesson's file, to judge by [default: the challenge that most of the runs have]
    #[arg(long, value_name = "CHALLENGE")]
    challenge: Option<String>,
    /// The seed of the fresh games [default: the games of the window's verdict]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Also write the ranking as a page with faces
    #[arg(long, value_name = "FILE.html")]
    out: Option<PathBuf>,
    /// Replace the file if it exists
    #[arg(long, requires = "out")]
    force: bool,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

impl Judge {
    pub fn run(self) -> Result<()> {
        if let Some(out) = &self.out {
            require!(matches!(ReportKind::of(out), Ok(ReportKind::Html)), "{} must end in .html", out.display());
            check_target(out, self.force)?;
        }
        let terms = |name: &String| {
            find_experiment(name)?.challenge.ok_or_else(|| Error::Input(format!("{name} has no goal to judge by")))
        };
        let terms = self.challenge.as_ref().map(terms).transpose()?;
        let exam = Exam { seed: self.seed.map_or(Exam::VERDICT.seed, Seed), ..Exam::VERDICT };
        let class = judge(read_runs(&self.runs), terms, exam, &interruption()?)?;
        if class.terms.goal.stars.is_empty() {
            tell("none of these is a challenge's run, so they are ranked by their lines, with no stars");
        }
        if let Some(out) = &self.out {
            files::write_text(out, &ReportKind::Html.write(Some(&class), &[])?)?;
        }
        if self.json { print(as_json(&class)) } else { print(as_text(&class)) }
    }
}

pub fn as_json(class: &Class) -> Value {
    let entry = |entry: &Entry| {
        let rating = entry.rating.as_ref().ok();
        json!({
            "name": entry.name,
            "result": rating.map(|rating| rating.result),
            "stars": entry.stars(),
            "ci95": rating.and_then(|rating| rating.interval),
            "lines": rating.map(|rating| rating.lines),
            "reason": class.reason(entry),
            "student": Some(&entry.student).filter(|name| !name.is_empty()),
            "champion": entry.champion.as_ref().map(|(name, _)| name),
            "games": entry.games,
            "folder": entry.folder.display().to_string(),
        })
    };
    json!({
        "challenge": Some(&class.terms.name).filter(|_| !class.terms.goal.stars.is_empty()),
        "measure": class.terms.goal.measure,
        "games": class.exam.games,
        "seed": class.exam.seed,
        "entries": Vec::from_iter(class.entries.iter().map(entry)),
    })
}

fn as_text(class: &Class) -> String {
    let terms = &class.terms;
    // A name is the student's own text, and must not steer the terminal.
    let plain = |text: &str| text.replace(char::is_control, " ");
    let row = |(entry, rank): (&Entry, u64)| {
        let rating = entry.rating.as_ref().ok();

        let rank = rating.map_or(String::new(), |_| count(rank));
        vec![
            rank,
            plain(&entry.name),
            plain(&entry.student),
            terms.stars_in_signs(entry.stars()),
            plain(&class.result_in_words(entry)),
        ]
    };
    let rows = class.entries.iter().zip(1..).map(row);
    format!(
        "{}\nEach champion played {}.\n\n{}",
        plain(&terms.about),
        plain(&terms.exam_in_words(class.exam)),
        table(rows)
    )
}
