//! `record`, as far as it can be checked with no decoder. `tests/desktop` decodes the films.

#[cfg(unix)]
use std::process::Stdio;

use tiny_skia::Pixmap;

use crate::support::{Desk, contents};
#[cfg(unix)]
use crate::support::{fails, interrupt};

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
        desk.read("words.srt").contains("The best is played.") && desk.read("words.srt").contains("--> 00:00:20,000")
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

#[test]
fn numbered_frames_replace_the_whole_of_an_earlier_film_and_nothing_else() {
    let desk = Desk::new();
    let call = "record dt10 --layout well --out frame.png --transparent --size 64x36 --fps 10 --seconds";
    desk.run(&format!("{call} 1"));
    let others = ["frame-7.png", "frame-20240101.png", "frame-b-00009.png"];
    others.iter().for_each(|name| desk.write(name, "mine"));
    desk.run(&format!("{call} 0.5 --force"));
    assert!(desk.path("frame-00005.png").exists() && others.iter().all(|name| desk.read(name) == "mine"));
    assert_eq!(contents(&desk.path("")).len(), 5 + others.len());

    std::fs::remove_file(desk.path("frame-00001.png")).unwrap();
    desk.refuses(&format!("{call} 0.1"), &["frame-00002.png", "--force"]);
}

#[cfg(unix)]
#[test]
fn unfinished_frames_are_not_mixed_into_a_whole_film() {
    use std::io::{BufRead, BufReader};

    let desk = Desk::new();
    desk.write("frame-00001.png", "a good film");
    let mut call = desk.command("record dt10 --out frame.png --transparent --force --size 64x36 --seconds 86400");
    let mut child = call.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    BufReader::new(child.stderr.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
    interrupt(&mut child);
    assert!(!child.wait().unwrap().success());
    assert!(desk.read("frame-00001.png") == "a good film" && desk.path("frame.part1-00001.png").exists());
}

#[test]
fn words_that_are_not_drawn_may_be_in_any_language() {
    let desk = Desk::new();
    desk.write(
        "film.ron",
        r#"(kind: "film", title: "題", shots: [(view: "well", of: ["dt10"], heading: "テトリス")])"#,
    );
    let call = "record film.ron --out film.png --size 64x36 --subtitles words.srt";
    desk.refuses(call, &["--no-text"]);
    desk.run(&format!("{call} --no-text"));
    assert!(desk.read("words.srt").contains("テトリス"));
}

#[test]
fn a_film_may_have_a_fractional_rate() {
    let desk = Desk::new();
    let film = desk.json("record dt10 --layout well --out film.gif --size 64x36 --seconds 1 --fps 29.97");
    assert!(film["frames"] == 30 && film["seconds"] == 1.001, "{film}");
    desk.refuses("record dt10 --out other.gif --fps 0.5", &["from 1 to 120"]);
}
