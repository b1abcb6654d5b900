//! Every wait, on the command line and in the window, for a usual input and for one ten times as large.
//!
//! `cargo bench --bench waits -- PRESET` takes its runs from another preset that evolves.

use std::{
    env,
    path::Path,
    process::Command,
    thread,
    time::{Duration, Instant},
};

use tetrarium::{
    Error, Result,
    benchmarks::{SteppedRun, window_waits},
};

/// Each runs in the folder that the ones before it have filled. `N` stands for the number, and then for ten times that.
const COMMANDS: [(&str, u64); 17] = [
    ("train PRESET --seed 7 --steps N --out run", 100),
    ("train PRESET --seed 7 --steps 5 --set population=N --out crowd", 200),
    ("branch run@N --out branch", 90),
    ("lineage run --out births.csv", 1),
    ("describe run --out card.png", 1),
    ("mutants run --count N --seed 1", 300),
    ("eval run --games N --seed 1", 1_000),
    ("compare run run@1 --games N --seed 1", 1_000),
    ("duel dt20 bcts --games N --seed 1", 100),
    ("script run", 1),
    ("record run --seconds N --out film.mp4", 12),
    ("record run --layout lab --seconds N --size 640x360 --out film.gif", 2),
    ("study mutation-rate --seeds N --steps 1 --out study", 2),
    ("report study run --out report.html", 1),
    ("train challenges/drought --seed 7 --steps N --out entry", 3),
    ("judge entry", 1),
    ("resume run --steps N", 10),
];

fn time(command: &str, folder: &Path) -> Result<Duration> {
    let started = Instant::now();
    let mut program = Command::new(env!("CARGO_BIN_EXE_tetrarium"));
    let output = program.args(command.split(' ')).current_dir(folder).env("TETRARIUM_DATA", "data").output();
    match output.map_err(Error::failure)? {
        output if output.status.success() => Ok(started.elapsed()),
        output => Err(Error::failure(format!("{command}: {}", String::from_utf8_lossy(&output.stderr)))),
    }
}

/// Training is of another run, since a view that keeps changing would never be done waiting.
fn while_training<T: Send>(work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    let mut run = SteppedRun::with(&[])?;
    thread::scope(|scope| {
        let work = scope.spawn(work);
        while !work.is_finished() {
            run.step()?;
        }
        work.join().map_err(|_| Error::failure("the window crashed"))?
    })
}

fn main() -> Result<()> {
    let preset = env::args().skip(1).find(|word| !word.starts_with('-')).unwrap_or("quickstart".into());
    let folders = [tempfile::tempdir().map_err(Error::failure)?, tempfile::tempdir().map_err(Error::failure)?];
    let sizes = [(1, folders[0].path()), (10, folders[1].path())];
    println!("Seconds, for the usual input and for ten times as much");
    for (command, number) in COMMANDS {
        let [usual, large] = sizes.map(|(factor, folder)| {
            time(&command.replace('N', &(factor * number).to_string()).replace("PRESET", &preset), folder)
        });
        println!("{:7.2} {:7.2}  {command}", usual?.as_secs_f64(), large?.as_secs_f64());
    }
    println!("The same in the window, then the usual input while `quickstart` trains flat out, and the longest frame");
    let [usual, large] =
        sizes.map(|(factor, folder)| window_waits(&folder.join("data"), &folder.join("run"), 100 * factor));
    let busy = while_training(|| window_waits(&sizes[0].1.join("busy"), &sizes[0].1.join("run"), 100));
    for ((usual, large), busy) in usual?.iter().zip(&large?).zip(&busy?) {
        let frame = usual.longest_frame.max(large.longest_frame).max(busy.longest_frame).as_secs_f64();
        let [first, second, third] = [usual, large, busy].map(|wait| wait.whole.as_secs_f64());
        println!("{first:7.2} {second:7.2} {third:7.2} {frame:7.3}  {}", usual.name);
    }
    Ok(())
}
