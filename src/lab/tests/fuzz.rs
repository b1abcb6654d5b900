//! Sound files with seeded damage go through each reader, and whatever is accepted is put to use.
//! Refusing is fine; a panic is not. `FUZZ_ROUNDS=20000` for a longer trial.

use std::{
    fs,
    io::Write,
    panic::{AssertUnwindSafe, catch_unwind},
    path::Path,
};

use ciborium::Value;
use flate2::{Compression, read::GzDecoder, write::GzEncoder};
use rand::{RngExt, seq::IndexedRandom};
use tempfile::TempDir;

use crate::{
    base::{Result, Rng, Seed, Stop, files::Source},
    game::{Game, RULES, Replay, Rules},
    lab::{Experiment, PRESETS, Run},
    play::Playback,
    player::SavedPlayer,
    scene::{Chart, Rect, Scene, chart, diagrams, stage::Stage},
    testing::{copy_folder, effort, rules, stored, stored_runs},
    view::ChartOptions,
};

const NUMBERS: [&str; 16] = [
    "0",
    "1",
    "2",
    "3",
    "5",
    "16",
    "17",
    "40",
    "64",
    "255",
    "256",
    "-1",
    "65535",
    "1e38",
    "NaN",
    "18446744073709551615",
];
const SCRAPS: [&str; 16] =
    ["#", ".", "/", "\"", ",", "\n", "\r", " ", "(", "]", "h", "é", "\u{feff}", "\0", "=", "####/#..#/"];

fn room() -> Rect {
    Rect::from_min_max((0.0, 0.0).into(), (900.0, 500.0).into())
}

/// Tries `each` with many generators, and fails with the rounds that panicked. Some input must get through.
fn fuzz(usual_rounds: u64, each: impl Fn(&mut Rng) -> Result<()>) {
    let (mut accepted, mut panicked) = (0, Vec::new());
    for round in 0..effort("FUZZ_ROUNDS", usual_rounds) {
        match catch_unwind(AssertUnwindSafe(|| each(&mut Seed(round).rng()))) {
            Ok(outcome) => accepted += u64::from(outcome.is_ok()),
            Err(_) => panicked.push(round),
        }
    }
    assert!(panicked.is_empty() && accepted > usual_rounds / 50, "accepted {accepted}; panics in {panicked:?}");
}

fn damaged(text: &str, rng: &mut Rng) -> Source {
    let in_word = |letter: char| letter.is_alphanumeric() || "_-".contains(letter);
    let letters: Vec<char> = text.chars().collect();
    let mut words: Vec<String> = letters.chunk_by(|a, b| in_word(*a) && in_word(*b)).map(String::from_iter).collect();
    for _ in 0..rng.random_range(1..4) {
        let numeric = (0..words.len()).filter(|&at| words[at].parse::<f64>().is_ok()).collect::<Vec<_>>();
        let (at, other) = (rng.random_range(0..words.len()), words.choose(rng).unwrap().clone());
        match (rng.random_range(0..8), numeric.choose(rng)) {
            (0..4, Some(&at)) => words[at] = NUMBERS.choose(rng).unwrap().to_string(),
            (4, _) => words[at].clear(),
            (5, _) => words[at] = other,
            _ => words[at].push_str(SCRAPS.choose(rng).unwrap()),
        }
    }
    Source::new("fuzzed", &words.concat())
}

/// Plays a little and draws it, as the window would.
fn watch(mut playback: Playback) {
    for _ in 0..3 {
        Stage::of(&playback).draw(&mut Scene::default(), room());
        playback.advance(90.0, None);
    }
}

fn try_out(rules: &Rules, game: Game) {
    for name in ["linear.ron", "random.ron"] {
        let player = SavedPlayer::parse(&Source::read(&stored(name)).unwrap()).unwrap().player;
        if player.check(rules).is_ok() {
            watch(Playback::new(rules.clone(), Some(player), game));
        }
    }
}

#[test]
fn rules_and_pieces() {
    let texts: Vec<_> = RULES.names().map(|name| RULES.built_in(name).unwrap().text).collect();
    fuzz(600, |rng| {
        let rules: Rules = damaged(texts.choose(rng).unwrap(), rng).parse()?;
        try_out(&rules, Game::new(&rules, Seed(0)));
        Ok(())
    });
}

#[test]
fn boards_and_sequences() {
    let all: Vec<_> = RULES.names().map(rules).collect();
    fuzz(400, |rng| {
        let rules = all.choose(rng).unwrap();
        let row = |rng: &mut Rng| (0..rules.width).map(|_| *b"##.".choose(rng).unwrap() as char).collect::<String>();
        let board = (0..rng.random_range(0..rules.height + 4)).map(|_| row(rng) + "\n").collect::<String>() + "\n";
        let letters = rules.pieces.iter().map(|piece| piece.letter.clone() + ", ").collect::<String>();
        let (board, sequence) = match rng.random() {
            true => (damaged(&board, rng), Source::new("sequence", &letters)),
            false => (Source::new("board", &board), damaged(&letters, rng)),
        };
        let (well, rules) = (rules.empty_well().with_board(&board)?, rules.with_sequence(&sequence)?);
        try_out(&rules, Game::posed(&rules, well, 0));
        Ok(())
    });
}

#[test]
fn presets_and_assignments() {
    let texts: Vec<_> = PRESETS.names().map(|name| PRESETS.built_in(name).unwrap()).collect();
    fuzz(600, |rng| {
        let source = texts.choose(rng).unwrap();
        let mut experiment =
            Experiment::parse(&if rng.random() { damaged(&source.text, rng) } else { source.clone() })?;
        let mut assignments: Vec<_> =
            experiment.settings.iter().map(|(declared, value)| format!("{}={value}", declared.name)).collect();
        assignments.extend(["width=10", "height=20", "rules=modern"].map(String::from));
        let assignment = damaged(assignments.choose(rng).unwrap(), rng).text;
        experiment.assign(&[assignment.parse()?], "".as_ref())?;
        experiment.check()?;
        experiment.assign_from(2, &[assignment.parse()?])?;
        let text = experiment.to_ron().unwrap();
        assert_eq!(Experiment::parse(&Source::new("written", &text)).unwrap().to_ron().unwrap(), text);
        Ok(())
    });
}

#[test]
fn replays() {
    let text = fs::read_to_string(stored("replay.ron")).unwrap();
    fuzz(400, |rng| {
        let mut playback = Playback::of_replay(damaged(&text, rng).parse::<Replay>()?);
        playback.seek_piece(55, None);
        watch(playback);
        Ok(())
    });
}

#[test]
fn players() {
    let files = stored_runs().into_iter().map(|run| run.join("champion.ron")).chain([stored("look-ahead.ron")]);
    let texts: Vec<_> = files.map(|file| fs::read_to_string(file).unwrap()).collect();
    fuzz(600, |rng| {
        let SavedPlayer { rules, player, .. } = SavedPlayer::parse(&damaged(texts.choose(rng).unwrap(), rng))?;
        watch(Playback::fresh(&rules, player, Seed(0)));
        Ok(())
    });
}

/// Changes one value somewhere in the tree. Each level is as likely as the next, however much it holds.
fn damage(value: &mut Value, rng: &mut Rng) {
    match value {
        Value::Map(fields) if !fields.is_empty() => {
            let at = rng.random_range(0..fields.len());
            damage(&mut fields[at].1, rng);
        }
        Value::Array(items) if !items.is_empty() => match (rng.random_range(0..items.len()), rng.random_range(0..8)) {
            (at, 0) => items.truncate(at),
            (at, 1) => items.push(items[at].clone()),
            (at, _) => damage(&mut items[at], rng),
        },
        Value::Integer(_) => *value = (*[0, 1, 2, 7, 63, 255, 65_535, 1 << 31, u64::MAX].choose(rng).unwrap()).into(),
        Value::Float(number) => *number = *[0.0, -1.0, 1e30, f64::INFINITY, f64::NAN].choose(rng).unwrap(),
        Value::Bool(flag) => *flag = !*flag,
        Value::Bytes(bytes) => bytes.truncate(rng.random_range(0..=bytes.len()) & !3),
        Value::Text(text) if text.len() < 100 => *value = Value::Null,
        _ => {}
    }
}

/// With a right checksum, so that the damage reaches the readers behind it.
fn forge(checkpoint: &Path, edit: impl FnOnce(&mut [Value; 2])) {
    let mut reader = GzDecoder::new(fs::File::open(checkpoint).unwrap());
    let mut parts: [Value; 2] = [(); 2].map(|()| ciborium::from_reader(&mut reader).unwrap());
    edit(&mut parts);
    let mut writer = GzEncoder::new(Vec::new(), Compression::none());
    parts.iter().for_each(|part| ciborium::into_writer(part, &mut writer).unwrap());
    writer.flush().unwrap();
    fs::write(checkpoint, writer.finish().unwrap()).unwrap();
}

#[test]
fn checkpoints() {
    let runs = stored_runs();
    fuzz(300, |rng| {
        let desk = TempDir::new().unwrap();
        copy_folder(runs.choose(rng).unwrap(), desk.path());
        forge(&desk.path().join("checkpoint.bin"), |parts| damage(&mut parts[usize::from(rng.random_bool(0.7))], rng));
        let mut run = Run::open(desk.path())?;
        for snapshot in run.last_snapshot().into_iter().chain([run.step(&Stop::default())?]) {
            diagrams::draw(&mut Scene::default(), room(), &snapshot.view);
        }
        chart::draw(&mut Scene::default(), room(), &Chart::of_run(run.record.curves(), ChartOptions::default()));
        let leader = run.record.progress.leaders.all().choose(rng).unwrap();
        watch(run.record.actor(String::new(), leader, 0).playback);
        Ok(())
    });
}

#[test]
fn forged_states_that_once_panicked_are_refused() {
    let (empty, endless) = (Value::Array(Vec::new()), Value::Float(f64::INFINITY));
    for (run, path, value) in [
        ("cma-es", "distribution.root", &empty),
        ("cma-es", "distribution.shape_path", &empty),
        ("cross-entropy", "distribution.deviations", &empty),
        ("cross-entropy", "narrowing.stages.0.bells", &empty),
        ("differential", "narrowing.stages.0.bells", &empty),
        ("neat", "ecosystem.living", &empty),
        ("neat", "ecosystem.living.0.mean_fitness", &endless),
    ] {
        let desk = TempDir::new().unwrap();
        copy_folder(&stored("runs").join(run), desk.path());
        forge(&desk.path().join("checkpoint.bin"), |[_, state]| {
            *path.split('.').fold(state, |part, key| match part {
                Value::Map(fields) => &mut fields.iter_mut().find(|(name, _)| name.as_text() == Some(key)).unwrap().1,
                list => &mut list.as_array_mut().unwrap()[key.parse::<usize>().unwrap()],
            }) = value.clone();
        });
        let refusal = Run::open(desk.path()).err().map(|error| error.to_string());
        assert!(refusal.is_some_and(|message| message.contains("checkpoint.bin is damaged")), "{run}: {path}");
    }
}
