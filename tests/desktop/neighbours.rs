//! The real window among other programs: copying, pasting and dropping.

use std::process::{Command, Stdio};

use rustix::process::{Pid, Signal, kill_process};
use tiny_skia::Pixmap;

use crate::{
    support::{copy_folder, stored, wait_until},
    window::{Process, SMALL, Screen},
    x11,
};

fn xclip(screen: &Screen) -> Command {
    let mut command = Command::new("xclip");
    command.args(["-selection", "clipboard"]).env("DISPLAY", &screen.display).stderr(Stdio::null());
    command
}

fn pasted(screen: &Screen, format: &str) -> Vec<u8> {
    xclip(screen).args(["-out", "-target", format]).output().unwrap().stdout
}

/// Another program, which owns the clipboard for as long as it runs.
fn copy(screen: &Screen, text: &str) -> Process {
    screen.desk.write("copied.txt", text);
    let owner = Process(xclip(screen).arg("-quiet").arg(screen.desk.path("copied.txt")).spawn().unwrap());
    wait_until(|| pasted(screen, "UTF8_STRING") == text.as_bytes());
    owner
}

#[test]
fn another_program_pastes_a_fumen_a_card_and_a_chart() {
    let mut screen = Screen::new();
    screen.open(&format!("{SMALL} --out run --steps 2"));
    screen.wait_for_step(2);
    screen.find("Rename");
    for (entry, size) in [("Copy the player's card", (1280, 720)), ("Copy the chart", (1800, 900))] {
        screen.click("File menu");
        screen.click(entry);
        let is_there = |picture: Pixmap| {
            (picture.width(), picture.height()) == size && picture.pixels().iter().any(|it| *it != picture.pixels()[0])
        };
        wait_until(|| Pixmap::decode_png(&pasted(&screen, "image/png")).is_ok_and(is_there));
    }

    screen.click("Watch tab");
    screen.click("rank 3");
    screen.xdotool("key ctrl+c");
    wait_until(|| pasted(&screen, "UTF8_STRING").starts_with(b"https://fumen.zui.jp/?v115@"));
    // A browser asks for this list first, and pastes nothing without it.
    assert!(String::from_utf8(pasted(&screen, "TARGETS")).unwrap().contains("UTF8_STRING"));
}

#[test]
fn text_from_another_program_is_pasted_once() {
    let mut screen = Screen::new();
    screen.open(&format!("{SMALL} --out run --steps 1"));
    screen.wait_for_step(1);
    screen.xdotool("key space");
    let _owner = copy(&screen, "37");
    screen.click("mutation_rate field");
    screen.xdotool("key ctrl+a ctrl+v");
    screen.find("37");
    screen.xdotool("key Return");
    wait_until(|| screen.desk.read("run/experiment.ron").contains("value: 0.37"));
}

#[test]
fn copying_nothing_leaves_the_clipboard_as_it_was() {
    let mut screen = Screen::new();
    screen.open("dt10 --seed 1");
    screen.find("File menu");
    screen.desk.write("copied.txt", "mine");
    // This owner ends once it has been read.
    let mut command = xclip(&screen);
    let mut owner =
        Process(command.args(["-quiet", "-loops", "1"]).arg(screen.desk.path("copied.txt")).spawn().unwrap());
    wait_until(|| x11::has_clipboard_owner(&screen.display));
    screen.xdotool("keydown ctrl");
    wait_until(|| owner.0.try_wait().unwrap().is_some() && !x11::has_clipboard_owner(&screen.display));
    screen.xdotool("keydown x");
    wait_until(|| x11::has_clipboard_owner(&screen.display));
    screen.xdotool("keyup x keyup ctrl");
    wait_until(|| pasted(&screen, "UTF8_STRING") == b"mine");
}

#[test]
fn a_dropped_folder_leaves_the_window_working() {
    let mut screen = Screen::new();
    screen.open("dt10 --seed 1");
    screen.find("File menu");
    x11::drop_file(&screen.display, screen.id(), screen.desk.path("").to_str().unwrap());
    screen.click("File menu");
    screen.find("Copy the chart");
}

#[test]
fn pasting_from_an_owner_that_hangs_leaves_the_window_working() {
    let mut screen = Screen::new();
    screen.open("dt10 --seed 1");
    let mut owner = copy(&screen, "never sent");
    kill_process(Pid::from_child(&owner.0), Signal::STOP).unwrap();
    let drew = std::panic::catch_unwind(|| {
        screen.xdotool("key ctrl+v");
        screen.click("File menu");
        screen.find("Copy the chart");
    });
    // A stopped process would not hear a polite request.
    owner.0.kill().unwrap();
    assert!(drew.is_ok());
}

#[test]
fn a_dropped_run_player_lesson_or_script_is_opened() {
    let mut screen = Screen::new();
    copy_folder(&stored(""), &screen.desk.path("stored"));
    screen.open("rules/classic");
    for (file, shown) in [
        ("linear.ron", "Take over"),
        ("runs/quickstart/metrics.csv", "One generation"),
        ("script.ron", "Add a title card"),
        ("lesson.ron", "End the lesson"),
    ] {
        assert!(!screen.desk.read("controls.txt").contains(shown), "{shown}");
        x11::drop_file(&screen.display, screen.id(), screen.desk.path("stored").join(file).to_str().unwrap());
        screen.find(shown);
    }
}
