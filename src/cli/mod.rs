//! The command line: one file a command.

mod bot;
mod branch;
mod compare;
mod completions;
mod describe;
mod duel;
mod eval;
mod judge;
mod lineage;
mod list;
mod moves;
mod mutants;
mod open;
mod options;
mod output;
mod perft;
mod rare;
mod record;
mod report;
mod resume;
mod script;
mod show;
mod study;
mod train;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::base::{Error, Result, signals};

/// A laboratory for Tetris players that learn. With no command, opens the window.
#[derive(Parser)]
#[command(name = "tetrarium", version)]
struct Call {
    #[command(subcommand)]
    command: Option<Command>,
    /// Threads to work on [default: one for each core]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

#[derive(Subcommand)]
enum Command {
    /// Open the window on a preset, challenge, lesson, run folder, player or replay
    Open(open::Open),
    /// List the built-in presets, rules, players, studies, lessons, challenges and themes
    List(list::List),
    /// Print a built-in as RON, ready to save and edit
    Show(show::Show),
    /// Train a preset or a challenge into a new run folder
    Train(train::Train),
    /// Go on with a run
    Resume(resume::Resume),
    /// Make a new run from a past step of another
    Branch(branch::BranchCommand),
    /// Show the champion's line of descent, the mutations that mattered, and the milestones
    Lineage(lineage::LineageCommand),
    /// Say what a player does, in plain words, and draw its card
    Describe(describe::Describe),
    /// Count how many mutants of a player are broken, worse, alike and better
    Mutants(mutants::MutantsCommand),
    /// Measure a player on fresh games
    Eval(eval::Eval),
    /// Measure players on the same pieces, and say whether they really differ
    Compare(compare::Compare),
    /// Have players fight each other, and count the wins
    Duel(duel::DuelCommand),
    /// Show what a player makes of each move in one position
    Moves(moves::Moves),
    /// Count the ways to place a queue of tetrominoes by SRS moves
    Perft(perft::Perft),
    /// Film a run, a script, players or replays as MP4, GIF or PNG
    Record(record::Record),
    /// Print the director's script for a run, to edit and then record
    Script(script::ScriptCommand),
    /// Train a preset with varied settings and many seeds, to learn which is better
    Study(study::StudyOptions),
    /// Rank the runs of a challenge on fresh games, and give their stars
    Judge(judge::Judge),
    /// Write up studies, runs or a whole class as HTML, CSV or SVG
    Report(report::Report),
    /// Speak the Tetris Bot Protocol for a player, on standard input and output
    Bot(bot::Bot),
    /// Print a script that completes commands and options in your shell
    Completions(completions::Completions),
}

/// Runs the `tetrarium` command with this process's arguments.
pub fn run() -> ExitCode {
    match execute(Call::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        // The command has already printed its partial results, and how to resume.
        Err(Error::Stopped) => ExitCode::from(signals::exit_code()),
        Err(error) => {
            output::tell(format_args!("error: {error}"));
            ExitCode::from(if matches!(error, Error::Input(_)) { 2 } else { 1 })
        }
    }
}

fn execute(call: Call) -> Result<()> {
    if let Some(threads) = call.threads {
        rayon::ThreadPoolBuilder::new().num_threads(threads.into()).build_global().map_err(Error::failure)?;
    }
    match call.command.unwrap_or(Command::Open(open::Open::default())) {
        Command::Open(command) => command.run(),
        Command::List(command) => command.run(),
        Command::Show(command) => command.run(),
        Command::Train(command) => command.run(),
        Command::Resume(command) => command.run(),
        Command::Branch(command) => command.run(),
        Command::Lineage(command) => command.run(),
        Command::Describe(command) => command.run(),
        Command::Mutants(command) => command.run(),
        Command::Eval(command) => command.run(),
        Command::Compare(command) => command.run(),
        Command::Duel(command) => command.run(),
        Command::Moves(command) => command.run(),
        Command::Perft(command) => command.run(),
        Command::Record(command) => command.run(),
        Command::Script(command) => command.run(),
        Command::Study(command) => command.run(),
        Command::Judge(command) => command.run(),
        Command::Report(command) => command.run(),
        Command::Bot(command) => command.run(),
        Command::Completions(command) => command.run(),
    }
}
