//! What differs most from one system to another: names, files that are open, and the paths of programs.

use std::{
    fs::{self, File},
    io::Read,
    process::Stdio,
};

use crate::support::{Desk, fails, wait_until};

const SMALL: &str = "four-lines --seed 0 --set population=8 --set games=2 --set max_pieces=60 --set validation_games=2";
const FOLDER: &str = "Élève n° 1 à l'école";

/// With `name` as one last argument.
fn run_with(desk: &Desk, line: &str, name: &str) -> String {
    let output = desk.command(line).arg(name).output().unwrap();
    assert!(output.status.success(), "{line} {name}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn a_run_may_have_spaces_and_accents_in_its_path() {
    let desk = Desk::new();
    let run = desk.path(FOLDER).join("première course").display().to_string();
    run_with(&desk, &format!("train {SMALL} --steps 2 --out"), &run);
    run_with(&desk, "resume --steps 1", &run);
    run_with(&desk, "branch --out twig", &format!("{run}@2"));
    desk.run("resume twig --steps 1");
    assert_eq!(desk.results("twig").1, desk.results(&run).1);
    desk.write("script.ron", run_with(&desk, "script --seconds 5", &run));
    run_with(&desk, "record script.ron --size 320x180 --out", &format!("{FOLDER}/vidéo finale.png"));
    assert!(desk.path(FOLDER).join("vidéo finale.png").exists());
}

#[test]
fn a_bot_may_be_named_by_a_quoted_path_as_the_system_writes_it() {
    let desk = Desk::new();
    let bot = desk.path(FOLDER).join(format!("my bot{}", std::env::consts::EXE_SUFFIX));
    fs::create_dir(desk.path(FOLDER)).unwrap();
    // A copy that was only just written may be refused as busy on Linux.
    #[cfg(unix)]
    std::os::unix::fs::symlink(env!("CARGO_BIN_EXE_tetrarium"), &bot).unwrap();
    #[cfg(not(unix))]
    fs::copy(env!("CARGO_BIN_EXE_tetrarium"), &bot).unwrap();
    let lines = |player: &str| {
        let said = run_with(&desk, "eval --rules guideline --games 1 --max-pieces 40 --seed 1 --json", player);
        serde_json::from_str::<serde_json::Value>(&said).unwrap()["score"].clone()
    };
    let direct = lines("dellacherie");
    assert!(!direct.is_null());
    assert_eq!(lines(&format!(r#"tbp@0s:"{}" bot dellacherie"#, bot.display())), direct);
}

#[test]
fn a_run_in_training_can_be_read_but_not_trained_twice_and_a_kill_frees_it() {
    let desk = Desk::new();
    let mut command = desk.command(&format!("train {SMALL} --steps 1000000 --out run"));
    let mut training = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    let checked = std::panic::catch_unwind(|| {
        wait_until(|| desk.path("run/champion.ron").exists());
        fails(desk.command("resume run"), 2, &["in use"]);
        assert_eq!(desk.json("eval run --games 1 --max-pieces 9")["games"], 1);
    });
    let was_training = training.try_wait().unwrap().is_none();
    training.kill().unwrap();
    training.wait().unwrap();
    assert!(checked.is_ok() && was_training);
    desk.run("resume run --steps 1");
}

#[test]
fn a_file_that_another_program_has_open_is_replaced_and_that_program_keeps_the_old_one() {
    let desk = Desk::new();
    desk.run(&format!("train {SMALL} --steps 1 --out run"));
    let before = fs::read(desk.path("run/checkpoint.bin")).unwrap();
    let mut reader = File::open(desk.path("run/checkpoint.bin")).unwrap();
    assert_eq!(desk.json("resume run --steps 1")["steps"], 2);
    let mut read = Vec::new();
    reader.read_to_end(&mut read).unwrap();
    assert!(read == before && fs::read(desk.path("run/checkpoint.bin")).unwrap() != before);
}
