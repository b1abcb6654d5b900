//! Results go to standard output; messages and progress to standard error.

use std::{
    fmt::Display,
    io::{self, Write},
    path::Path,
};

use indicatif::{ProgressBar, ProgressStyle};

use crate::{
    base::{Error, Result, Seed, Stop, signals},
    lab::is_run_file,
    player::Player,
    require,
};

pub fn print(result: impl Display) -> Result<()> {
    match writeln!(io::stdout().lock(), "{result}") {
        // A reader such as `head` that has seen enough is no failure.
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
            Err(Error::Failure(format!("cannot print: {cause}")))
        }
        _ => Ok(()),
    }
}

pub fn tell(message: impl Display) {
    // There is nowhere left to report that standard error is closed.
    let _ = writeln!(io::stderr(), "{message}");
}

/// Draws a seed if none was given, and says which.
pub fn seed_or_fresh(seed: Option<Seed>) -> Seed {
    seed.unwrap_or_else(|| {
        let seed = Seed::fresh();
        tell(format_args!("seed {}", seed.0));
        seed
    })
}

/// Shown only on a terminal.
pub fn progress_bar(length: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:28.cyan/238} {percent:>3}% {elapsed:>4}  {wide_msg}");
    ProgressBar::new(length).with_style(style.expect("the template is valid").progress_chars("━╸━"))
}

/// Requested by Ctrl-C, or by a polite kill, in place of ending the process.
pub fn interruption() -> Result<Stop> {
    let stop = Stop::default();
    let handle = stop.clone();
    signals::on_interrupt(move || handle.request())?;
    Ok(stop)
}

/// Says which outside bots forfeited games. It is an error if one broke down, since the results then mean nothing.
pub fn check_bots(players: &[&dyn Player]) -> Result<()> {
    players.iter().try_for_each(|player| player.fault())?;
    players.iter().filter_map(|player| player.forfeits()).for_each(tell);
    Ok(())
}

/// Refuses to write over a folder, over a run's own file, or unless forced over any other.
pub fn check_target(path: &Path, force: bool) -> Result<()> {
    let shown = path.display();
    require!(!path.is_dir(), "{shown} is a folder");
    require!(!is_run_file(path), "{shown} belongs to a run; choose another name");
    require!(force || !path.exists(), "{shown} exists already; give --force to replace it");
    Ok(())
}

/// Rows of cells, with each column as wide as its widest.
pub fn table(rows: impl Iterator<Item = Vec<String>>) -> String {
    let rows: Vec<_> = rows.collect();
    let width = |column: usize| rows.iter().filter_map(|row| row.get(column)).map(|cell| cell.chars().count()).max();
    let line = |row: &Vec<String>| {
        let cells = row.iter().enumerate().map(|(column, cell)| format!("{cell:<0$}   ", width(column).unwrap_or(0)));
        cells.collect::<String>().trim_end().to_owned()
    };
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}
