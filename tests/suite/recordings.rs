//! `record`, as far as it can be checked with no decoder. `tests/desktop` decodes the films.

use std::process::Stdio;

use tiny_skia::Pixmap;

use crate::support::{Desk, contents, fails, interrupt};

#[test]
fn a_wrong_call_is_refused_and_leaves_nothing() {
    let desk = Desk::new();
    desk.write("mine.png", "precious");
    desk.refuses("record dt10 --out film.avi", &[".mp4, .gif or .png"]);
    desk.refuses("record dt10 --out film.gif --size 641x360", &["even"]);
    desk.refuses("record dt10 --out film.gif --size 4000x2000", &["3840x2160"]);
    desk.refuses("record dt10 --out nowhere/film.gif", &["cannot write nowhere/film.gif"]);
    desk.refuses("record dt10 --out mine.png", &["--force"]);
    desk.refuses("record dt10 --out mine.png --force --layout story", &["run folder"]);
    desk.refuses("record dt10 --out film.gif --layout race", &["two to five"]);
    desk.refuses("record genetic --out film.gif", &["preset"]);
    desk.refuses("record dt10 --out film.gif --fps 60", &["50 frames"]);
    assert!(!desk.command("record tbp:./no-such-bot --out mine.png --force").output().unwrap().status.success());
    assert_eq!(desk.read("mine.png"), "precious");
    assert_eq!(std::fs::read_dir(desk.path("")).unwrap().count(), 1);
}

#[test]
fn one_seed_gives_one_picture() {
    let desk = Desk::new();
    let picture = |options: &str| {
        desk.run(&format!("record dt10 --out still.png --force --size 320x180 --seconds 1 {options}"));
        Pixmap::load_png(desk.path("still.png")).unwrap()
    };
    let first = picture("--seed 0");
    assert_eq!((first.width(), first.height()), (320, 180));
    assert!(picture("--seed 0") == first && picture("--seed 1") != first && picture("--seed 0 --start 50") != first);
}

#[test]
fn a_story_and_a_wall_obey_the_rules_and_the_seed() {
    let desk = Desk::new();
    desk.run("train genetic --steps 1 --seed 1 --set population=4 --set max_ticks=500 --out run");
    for layout in ["story", "wall"] {
        let picture = |options: &str| {
            desk.run(&format!(
                "record run --layout {layout} --out still.png --force --size 320x180 --seconds 1 {options}"
            ));
            std::fs::read(desk.path("still.png")).unwrap()
        };
        let seeded = picture("--seed 1");
        assert!(seeded != picture("--seed 2") && seeded != picture("--seed 1 --rules classic-10"), "{layout}");
    }
    desk.refuses("record run --layout chart --out chart.png --speed 3", &["--speed"]);
}

#[cfg(unix)]
#[test]
fn an_unfinished_film_replaces_nothing_and_a_kill_leaves_nothing() {
    use std::io::{BufRead, BufReader};

    for (politely, left) in [(false, &["film.gif"][..]), (true, &["film.gif", "film.part1.gif"])] {
        let desk = Desk::new();
        desk.write("film.gif", "a good film");
        let mut call = desk.command("record dt10 --out film.gif --force --size 64x36 --seconds 86400");
        let mut child = call.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
        // It tells its seed once the film is started.
        BufReader::new(child.stderr.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
        if politely {
            interrupt(&mut child)
        } else {
            child.kill().unwrap()
        }
        assert!(!child.wait().unwrap().success());
        let names: Vec<_> = contents(&desk.path("")).into_iter().map(|(name, _)| name.display().to_string()).collect();
        assert_eq!(names, left);
        assert_eq!(desk.read("film.gif"), "a good film");
    }
}

#[cfg(unix)]
#[test]
fn a_full_disk_is_told_in_plain_words() {
    let desk = Desk::new();
    for film in ["film.gif", "film.png"].into_iter().chain(cfg!(feature = "mp4").then_some("film.mp4")) {
        let call = desk.limited("-f 1", &format!("record dt10 --out {film} --size 640x360 --seconds 0.3"));
        fails(call, 1, &[&format!("cannot write {film}: File too large")]);
    }
}

#[test]
fn the_printed_script_films_as_the_run_does_from_any_folder() {
    let desk = Desk::new();
    desk.run("train quickstart --seed 1 --steps 14 --out run");
    std::fs::create_dir(desk.path("elsewhere")).unwrap();
    desk.write("elsewhere/film.ron", desk.run("script run --seconds 20"));
    desk.run("record run --seconds 20 --out run.gif --size 160x90 --fps 4");
    desk.run("record elsewhere/film.ron --out script.gif --size 160x90 --fps 4 --subtitles words.srt");
    assert!(std::fs::read(desk.path("run.gif")).unwrap() == std::fs::read(desk.path("script.gif")).unwrap());
    assert!(
        desk.read("words.srt").contains("Every weight is zero.") && desk.read("words.srt").contains("--> 00:00:20,000")
    );
    desk.refuses("record elsewhere/film.ron --out other.gif --seconds 3", &["--seconds"]);
    desk.refuses("record run --out other.gif --subtitles words.srt", &["--force"]);
}

#[test]
fn frames_can_be_numbered_transparent_and_wordless() {
    let desk = Desk::new();
    let call = "record dt10 --layout well --out frame.png --transparent --size 320x180 --seconds 0.1 --seed 1";
    let painted_on_the_left = || {
        let picture = Pixmap::load_png(desk.path("frame-00003.png")).unwrap();
        assert!(picture.pixel(0, 0).unwrap().alpha() == 0 && picture.pixels().iter().any(|pixel| pixel.is_opaque()));
        (0..150).any(|x| (0..180).any(|y| picture.pixel(x, y).unwrap().alpha() > 0))
    };
    desk.run(call);
    assert!(painted_on_the_left() && contents(&desk.path("")).len() == 3);
    desk.refuses(call, &["frame-00001.png", "--force"]);
    desk.run(&format!("{call} --no-text --force"));
    assert!(!painted_on_the_left());
    desk.refuses("record dt10 --out film.gif --transparent", &[".png"]);
}
