//! Kills, full disks, folders that cannot be written, and damaged files.

use std::{
    collections::BTreeMap,
    fs,
    process::Stdio,
    thread::sleep,
    time::{Duration, Instant},
};

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::support::{Desk, contents, copy_folder, effort, stored, stored_runs};

const QUICKSTART: &str =
    "four-lines --seed 0 --set population=8 --set games=2 --set max_pieces=60 --set validation_games=2";

/// A desk with `small.ron`, its unbroken run in `whole`, and the time that that took. `preset` may have
/// options after it, and may be in `stored`, which holds a small run of every learner.
fn desk_with(preset: &str, steps: u64) -> (Desk, Duration) {
    let desk = Desk::new();
    copy_folder(&stored("runs"), &desk.path("stored"));
    let started = Instant::now();
    desk.run(&format!("train {preset} --steps {steps} --out whole"));
    desk.write("small.ron", desk.read("whole/experiment.ron"));
    (desk, started.elapsed())
}

/// What a user would type next.
fn go_on(desk: &Desk) -> &'static str {
    if desk.path("run/checkpoint.bin").exists() { "resume run" } else { "train small.ron --out run" }
}

/// `KILLS=200` for a longer trial.
#[test]
fn runs_of_every_learner_killed_at_any_moment_end_where_unbroken_ones_do() {
    let describe = |run: std::path::PathBuf| {
        let text = fs::read_to_string(run.join("experiment.ron")).unwrap();
        let learner = text.lines().find(|line| line.contains("learner:")).unwrap().to_owned();
        (learner, format!("stored/{}/experiment.ron", run.file_name().unwrap().display()))
    };
    let presets: BTreeMap<_, _> = stored_runs().into_iter().rev().map(describe).collect();
    let each = effort("KILLS", 24).div_ceil(presets.len() as u64);
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(0);
    for preset in presets.values() {
        let (desk, time) = desk_with(preset, 6);
        let mut kills = 0;
        while kills < each {
            let mut child = desk.command(go_on(&desk)).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
            // Squared, so that some kills come early however much quicker this run is than the first.
            sleep(time.mul_f64(rng.random::<f64>().powi(2)));
            kills += u64::from(child.try_wait().unwrap().is_none());
            child.kill().unwrap();
            child.wait().unwrap();
            // The others go on to be killed again while they resume.
            if kills == each || rng.random_bool(0.7) {
                desk.run(go_on(&desk));
                assert_eq!(desk.results("run"), desk.results("whole"), "{preset}");
                let names = |run: &str| contents(&desk.path(run)).into_iter().map(|(name, _)| name);
                assert!(names("run").eq(names("whole")), "{preset} left litter");
                fs::remove_dir_all(desk.path("run")).unwrap();
            }
        }
    }
}

#[test]
fn of_two_processes_that_start_on_one_folder_one_is_refused() {
    let (desk, _) = desk_with(QUICKSTART, 6);
    let start = |_| desk.command("train small.ron --out run").stdout(Stdio::null()).stderr(Stdio::null()).spawn();
    let mut codes = [0, 1].map(start).map(|child| child.unwrap().wait().unwrap().code());
    codes.sort();
    assert_eq!(codes, [Some(0), Some(2)]);
    assert_eq!(desk.results("run"), desk.results("whole"));
}

#[cfg(unix)]
#[test]
fn a_disk_that_fills_up_is_reported_and_the_run_goes_on_once_there_is_room() {
    let (desk, _) = desk_with(QUICKSTART, 150);
    let mut failures = 0;
    // In blocks of 512 bytes. Each size lets the run get further, and fail on another file.
    for blocks in [0, 2, 8, 16, 24, 32, 64] {
        let output = desk.limited(&format!("-f {blocks}"), go_on(&desk)).output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.success() || (output.status.code() == Some(1) && message.contains("cannot write run")));
        assert!(!message.contains("Os {"), "{message}");
        failures += u32::from(!output.status.success());
    }
    assert!(failures >= 5);
    desk.run(go_on(&desk));
    assert_eq!(desk.results("run"), desk.results("whole"));

    desk.write("film.gif", "an earlier film");
    crate::support::fails(desk.limited("-f 8", "record dt10 --out film.gif --seconds 1 --force"), 1, &["film.gif"]);
    assert_eq!(desk.read("film.gif"), "an earlier film");
}

#[cfg(target_os = "linux")]
#[test]
fn a_read_only_run_can_be_measured_and_is_left_as_it_was() {
    use std::os::{
        fd::AsRawFd,
        unix::{fs::PermissionsExt, process::CommandExt},
    };

    use crate::support::fails;

    let (desk, binary) = (Desk::new(), fs::File::open(env!("CARGO_BIN_EXE_tetrarium")).unwrap());
    copy_folder(&stored("runs/genetic"), &desk.path("run"));
    let before = contents(&desk.path("run"));
    let allow =
        |mode| ["", "run"].map(|it| fs::set_permissions(desk.path(it), PermissionsExt::from_mode(mode)).unwrap());
    // Root may write anywhere, and another user may not be able to reach the binary by its path.
    let call = |line: &str| {
        let mut command =
            desk.prepare(std::process::Command::new(format!("/proc/self/fd/{}", binary.as_raw_fd())), line);
        if rustix::process::geteuid().is_root() {
            command.uid(65_534);
        }
        command
    };
    allow(0o555);
    fails(call("resume run --steps 1"), 1, &["cannot write run", "denied"]);
    fails(call("train four-lines --out other"), 1, &["cannot write other", "denied"]);
    fails(call("record run --out film.gif"), 2, &["film.gif", "denied"]);
    assert!(call("eval run@2 --games 1 --max-pieces 9").output().unwrap().status.success());
    allow(0o755);
    assert_eq!(contents(&desk.path("run")), before);
}

#[test]
fn only_a_damaged_checkpoint_keeps_a_run_from_going_on_and_even_that_run_can_be_repeated() {
    let (desk, _) = desk_with("stored/dqn/experiment.ron", 4);
    desk.run("train small.ron --out half --steps 2");
    let whole = desk.results("whole");
    for (name, sound) in contents(&desk.path("half")).into_iter().filter(|(_, bytes)| !bytes.is_empty()) {
        let (name, middle) = (name.to_str().unwrap(), sound.len() / 2);
        let garbled = [&sound[..middle], &[0xff, 0, b'"', b'\n'], &sound[middle + 4..]].concat();
        for damaged in [&[][..], &sound[..middle], &garbled] {
            copy_folder(&desk.path("half"), &desk.path("run"));
            desk.write(&format!("run/{name}"), damaged);
            if name == "champion.ron" {
                desk.refuses("eval run", &[name]);
            } else if name == "births.bin" {
                desk.refuses("lineage run", &[name]);
                desk.run("script run");
                let said = desk.command("resume run --steps 1 --json").output().unwrap().stderr;
                assert!(String::from_utf8_lossy(&said).contains("births.bin is damaged"));
                assert_eq!(fs::read(desk.path("run/births.damaged1.bin")).unwrap(), damaged);
            } else if !["champion.safetensors", "states.bin"].contains(&name) {
                let before = contents(&desk.path("run"));
                desk.refuses("resume run --steps 2", &[name]);
                assert_eq!(contents(&desk.path("run")), before);
                fs::remove_file(desk.path("run").join(name)).unwrap();
            }
            if name == "checkpoint.bin" {
                fs::rename(desk.path("run/experiment.ron"), desk.path("rescued.ron")).unwrap();
                fs::remove_dir_all(desk.path("run")).unwrap();
                desk.run("train rescued.ron --out run --steps 2");
            }
            if name != "births.bin" {
                desk.run("resume run --steps 1");
            }
            desk.run("resume run --steps 1");
            let (champion, rows) = desk.results("run");
            // Names are part of the history.
            let kept = |line: &&str| name != "births.bin" || !line.starts_with("    name:");
            assert!(champion.lines().filter(kept).eq(whole.0.lines().filter(kept)), "{name}");
            assert_eq!(rows[1..], whole.1[if name == "metrics.csv" { 3 } else { 1 }..], "{name}");
            fs::remove_dir_all(desk.path("run")).unwrap();
        }
    }
}

/// `KILLS=200` for a longer trial.
#[test]
fn a_killed_branch_or_export_loses_nothing_and_can_be_made_again() {
    let (desk, _) = desk_with(QUICKSTART, 30);
    let run = contents(&desk.path("whole"));
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(0);
    let film = "record whole --layout well --out film.gif --seconds 1 --size 160x90 --seed 1 --force";
    for line in ["branch whole@20 --out twig", film] {
        let started = Instant::now();
        desk.run(line);
        let time = started.elapsed();
        let made = (desk.results("twig"), fs::read(desk.path("film.gif")).ok());
        for _ in 0..effort("KILLS", 8) / 2 {
            if line != film {
                fs::remove_dir_all(desk.path("twig")).unwrap();
            }
            let mut child = desk.command(line).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
            sleep(time.mul_f64(rng.random()));
            child.kill().unwrap();
            child.wait().unwrap();
            if !desk.path("twig/branch.ron").exists() || desk.path("twig/.copying").exists() {
                desk.run(line);
            }
            assert_eq!((desk.results("twig"), fs::read(desk.path("film.gif")).ok()), made);
        }
    }
    assert_eq!(contents(&desk.path("whole")), run);

    desk.write("twig/.copying", "");
    desk.refuses("resume twig", &["cut short"]);
    desk.run("branch whole@10 --out twig");
    assert_eq!(desk.json("resume twig --steps 1")["steps"], 11);
}
