//! The real window under Xvfb, at its opening size of 1280x800.

use std::{
    io::{BufRead, BufReader},
    process::{Child, Command, Stdio},
    thread::sleep,
    time::Duration,
};

use rustix::process::{Pid, Signal, kill_process};
use tiny_skia::{IntRect, Pixmap};

use crate::{
    films::{analysis, difference, last_figure, last_frame, probe},
    support::{Desk, wait_until},
    x11,
};

pub const SMALL: &str = "quickstart --seed 0 --set population=20 --set max_pieces=60 --set validation_games=2";

/// Killed when dropped, so that a failed test leaves nothing running.
pub struct Process(pub Child);

impl Drop for Process {
    fn drop(&mut self) {
        let _ = kill_process(Pid::from_child(&self.0), Signal::TERM);
        let _ = self.0.wait();
    }
}

pub struct Screen {
    pub window: Option<Process>,
    _server: Process,
    pub display: String,
    pub desk: Desk,
}

impl Screen {
    pub fn new() -> Self {
        let mut xvfb = Command::new("Xvfb");
        let mut server = xvfb
            .args("-displayfd 1 -noreset -nolisten tcp -screen 0 1400x900x24".split(' '))
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let mut number = String::new();
        BufReader::new(server.stdout.take().unwrap()).read_line(&mut number).unwrap();
        Self { window: None, _server: Process(server), display: format!(":{}", number.trim()), desk: Desk::new() }
    }

    pub fn open(&mut self, line: &str) {
        self.launch(self.desk.command(&format!("open {line}")));
    }

    fn launch(&mut self, mut command: Command) {
        command.env("DISPLAY", &self.display).env("HOME", self.desk.path("")).env_remove("XDG_CONFIG_HOME");
        command.env("TETRARIUM_CONTROLS", self.desk.path("controls.txt"));
        // Windows places a click by the pointer's last move, so it must not be on its target already.
        self.xdotool("mousemove 1399 899");
        self.window = Some(Process(command.spawn().unwrap()));
        // Wine may lose a key that comes before the first frame.
        wait_until(|| x11::is_anything_drawn(&self.display));
        wait_until(|| self.try_xdotool("search --onlyvisible --name Tetrarium windowmove 0 0 windowfocus"));
        self.settle();
    }

    /// As its close button does.
    pub fn close(&mut self) {
        x11::ask_to_close(&self.display, self.id());
        assert_eq!(self.exit_code(), Some(0));
    }

    pub fn exit_code(&mut self) -> Option<i32> {
        let mut window = self.window.take().unwrap();
        wait_until(|| window.0.try_wait().unwrap().is_some());
        window.0.wait().unwrap().code()
    }

    pub fn id(&self) -> u32 {
        let mut search = Command::new("xdotool");
        search.args(["search", "--onlyvisible", "--name", "Tetrarium"]).env("DISPLAY", &self.display);
        String::from_utf8(search.output().unwrap().stdout).unwrap().trim().parse().unwrap()
    }

    fn end_by_signal(&mut self) {
        let mut window = self.window.take().unwrap();
        kill_process(Pid::from_child(&window.0), Signal::TERM).unwrap();
        assert_eq!(window.0.wait().unwrap().code(), Some(143), "a signal is not a success");
    }

    fn try_xdotool(&self, line: &str) -> bool {
        Command::new("xdotool").args(line.split(' ')).env("DISPLAY", &self.display).output().unwrap().status.success()
    }

    pub fn xdotool(&self, line: &str) {
        assert!(self.try_xdotool(line), "{line}");
        sleep(Duration::from_millis(100));
    }

    /// Waits until the window has drawn all that came before, by having it take a screenshot.
    pub fn settle(&self) -> Pixmap {
        self.xdotool("key F12");
        let name = self.recording("png");
        let picture = Pixmap::load_png(self.desk.path(&name)).unwrap();
        std::fs::remove_file(self.desk.path(&name)).unwrap();
        picture
    }

    fn recording(&self, extension: &str) -> String {
        let files = || std::fs::read_dir(self.desk.path("data/tetrarium/recordings")).into_iter().flatten();
        let found = || {
            files()
                .map(|file| file.unwrap().path().display().to_string())
                .find(|name| name.ends_with(&format!(".{extension}")))
        };
        wait_until(|| found().is_some());
        found().unwrap()
    }

    /// The middle of the control or text of that name, as "X Y". The window lists them with each screenshot.
    pub fn find(&self, name: &str) -> String {
        let mut place = None;
        wait_until(|| {
            self.settle();
            let list = self.desk.read("controls.txt");
            let named = list.lines().filter_map(|line| line.strip_suffix(name));
            place = named.map(str::trim).find(|place| place.split(' ').count() == 2).map(String::from);
            place.is_some()
        });
        place.unwrap()
    }

    pub fn click(&self, name: &str) {
        // egui finds what is under the pointer from the frame before.
        for action in [format!("mousemove {}", self.find(name)), "click 1".into()] {
            self.xdotool(&action);
            self.settle();
        }
    }

    /// Saves under the name that the file picker offers.
    fn save(&self, entry: &str, name: &str) {
        self.click("File menu");
        self.click(entry);
        self.xdotool("key Return");
        wait_until(|| self.desk.path(name).exists());
    }

    pub fn wait_for_step(&self, step: usize) {
        wait_until(|| {
            self.desk.path("run/metrics.csv").exists() && self.desk.read("run/metrics.csv").lines().count() > step
        });
    }
}

#[test]
fn pick_step_back_move_a_slider_save_and_reopen() {
    let mut screen = Screen::new();
    screen.open(&format!("{SMALL} --out run --steps 1"));
    screen.wait_for_step(1);
    screen.click("Watch tab");
    screen.click("rank 3");
    screen.click("End of the game");
    screen.xdotool("key shift+Left");
    screen.save("The player on the stage…", "player.ron");
    screen.save("The game so far, as a replay…", "replay.ron");

    assert_eq!(screen.desk.json("eval player.ron --games 1 --max-pieces 9")["games"], 1);
    screen.desk.run("record replay.ron --out replay.png --size 320x180 --seconds 1");

    screen.click("mutation_rate slider");
    screen.click("One generation");
    screen.wait_for_step(2);
    screen.close();
    let log: String = screen.desk.read("run/experiment.ron").split_whitespace().collect();
    assert!(log.matches("setting:").count() == 1 && log.contains(r#"step:2,setting:"mutation_rate""#), "{log}");

    screen.open("run");
    screen.click("One generation");
    screen.wait_for_step(3);
    screen.close();
    screen.desk.run("train run/experiment.ron --out headless --threads 1 --steps 3");
    assert_eq!(screen.desk.results("headless"), screen.desk.results("run"));
}

#[test]
fn the_window_films_itself_the_right_way_up_through_any_resizing() {
    let mut screen = Screen::new();
    screen.open("dt10 --seed 1");
    screen.xdotool("key shift+Right shift+Right shift+Right F11 r");
    screen.settle();
    for size in ["1 1", "701 333", "1280 800"] {
        screen.xdotool(&format!("search --onlyvisible --name Tetrarium windowsize {size}"));
        screen.settle();
    }
    let shown = screen.settle();
    screen.xdotool("key r");
    let film = screen.recording("mp4");
    screen.close();

    let stream = probe(&screen.desk, &film);
    assert!(
        stream["width"] == 1280 && stream["height"] == 800 && stream["seconds"].as_f64().unwrap() > 0.7,
        "{stream}"
    );
    // The messages at the bottom name each screenshot by its time, so they differ.
    let upper = |picture: &Pixmap| picture.clone_rect(IntRect::from_xywh(0, 0, 1280, 600).unwrap()).unwrap();
    assert!(difference(&upper(&shown), &upper(&last_frame(&screen.desk, &film))) < 12.0);
    // Three pieces lie on the floor of the well, and nothing is in the middle of it.
    let bright = |y: u32| {
        (30..330).any(|x| shown.pixel(x, y).is_some_and(|pixel| pixel.red().max(pixel.green()).max(pixel.blue()) > 200))
    };
    assert!(bright(755) && !bright(300));
}

#[test]
fn a_recording_of_the_window_has_its_theme_and_the_games_sounds() {
    let mut screen = Screen::new();
    screen.open("dt10 --seed 1 --theme paper");
    screen.xdotool("key r");
    screen.settle();
    for _ in 0..3 {
        screen.xdotool("key shift+Right");
        screen.settle();
    }
    screen.xdotool("key r");
    let film = screen.recording("mp4");
    screen.close();
    assert!(last_frame(&screen.desk, &film).pixel(2, 400).unwrap().red() > 230);
    let report = analysis(&screen.desk, &film, "-af volumedetect");
    assert!(last_figure(&report, "max_volume:") > -20.0, "{report}");
}

#[test]
fn a_display_that_cannot_be_opened_is_reported_without_a_panic() {
    let desk = Desk::new();
    let output = desk.command("open dt10").env("DISPLAY", "no display").output().unwrap();
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(
        output.status.code() == Some(1) && message.contains("tetrarium train") && !message.contains("panicked"),
        "{message}"
    );
}

#[test]
fn the_example_learner_trains_in_the_window_and_repeats_without_it() {
    let mut cargo = Command::new(env!("CARGO"));
    let built = cargo.args("build --locked --example annealing --message-format json".split(' ')).output().unwrap();
    let messages = serde_json::Deserializer::from_slice(&built.stdout).into_iter::<serde_json::Value>();
    let example = messages.filter_map(|message| Some(message.unwrap()["executable"].as_str()?.to_owned())).last();
    let (mut screen, example) = (Screen::new(), example.unwrap());
    let call = |desk: &Desk, line: &str| desk.prepare(Command::new(&example), line);

    screen.launch(call(&screen.desk, "open annealing --seed 1 --set max_pieces=200 --out run --steps 1"));
    screen.wait_for_step(1);
    screen.click("neighbours slider");
    screen.click("One generation");
    screen.wait_for_step(2);
    screen.end_by_signal();
    assert!(screen.desk.read("run/experiment.ron").contains("setting: \"neighbours\""));
    assert!(call(&screen.desk, "train run/experiment.ron --out again --steps 2").output().unwrap().status.success());
    assert_eq!(screen.desk.results("again"), screen.desk.results("run"));
}

#[test]
fn the_commands_in_the_readme_and_the_tutorial_work_as_written() {
    let mut screen = Screen::new();
    let pages = [include_str!("../../README.md"), include_str!("../../docs/tutorial.md")];
    let lines = pages.into_iter().flat_map(str::lines).filter_map(|line| line.strip_prefix("tetrarium"));
    let lines: Vec<&str> = lines.map(|line| line.split('#').next().unwrap().trim()).collect();
    assert!(lines.len() >= 5);
    for line in lines {
        if line.is_empty() || line.starts_with("open") {
            screen.launch(screen.desk.command(line));
            screen.close();
        } else {
            assert!(!screen.desk.run(line).is_empty(), "{line}");
        }
    }
}

#[test]
fn a_quick_chord_shows_at_once_in_a_window_that_was_asleep() {
    let mut screen = Screen::new();
    screen.open("dt10 --seed 1");
    screen.xdotool("key space");
    // Not by F12, since a key would wake the window.
    let grab = || {
        let line = format!("-v error -f x11grab -draw_mouse 0 -i {} -frames:v 1 -f rawvideo -", screen.display);
        Command::new("ffmpeg").args(line.split(' ')).output().unwrap().stdout
    };
    for _ in 0..3 {
        sleep(Duration::from_secs(1));
        let before = grab();
        screen.xdotool("key shift+Right");
        wait_until(|| grab() != before);
    }
}

#[test]
fn typing_and_the_wheel_work_straight_after_a_modifier() {
    let mut screen = Screen::new();
    screen.open(&format!("{SMALL} --out run --steps 1"));
    screen.wait_for_step(1);
    screen.xdotool("key space");
    screen.click("mutation_rate field");
    screen.xdotool("key ctrl+a 3 5 Return");
    wait_until(|| screen.desk.read("run/experiment.ron").contains("value: 0.35"));

    screen.click("More settings");
    screen.click("What counts as fit");
    let before = screen.find("mutation_size slider");
    screen.xdotool(&format!("mousemove {before} key ctrl click 5"));
    wait_until(|| screen.find("mutation_size slider") != before);
}

#[test]
fn a_study_opens_with_its_cases() {
    let mut screen = Screen::new();
    screen.desk.run("study q-table-rows --out rows --seeds 2 --steps 2");
    screen.open("rows");
    screen.find("top_rows=3");
    screen.click("Close");
    assert!(!screen.desk.read("controls.txt").contains("top_rows=3"));
}

#[test]
fn an_outside_bot_is_told_to_quit_when_a_signal_ends_the_window() {
    let mut screen = Screen::new();
    screen.desk.write("bot.sh", format!("tee heard | '{}' bot dt20", env!("CARGO_BIN_EXE_tetrarium")));
    let mut command = screen.desk.command("open");
    command.arg("tbp:sh bot.sh");
    screen.launch(command);
    screen.find("BEST MOVES");
    screen.end_by_signal();
    assert!(screen.desk.read("heard").contains("quit"));
}

/// Headless, weston has no seat, and miniquad needs one. So weston gets an X server, which the window is not told of.
#[test]
fn the_window_runs_on_wayland_filling_a_screen_smaller_than_itself() {
    let screen = Screen::new();
    let desk = &screen.desk;
    let mut weston = Command::new("weston");
    weston.args(["--backend=x11-backend.so", "--use-pixman", "--width=1024", "--height=600"]);
    weston.args(["--socket=wayland-test", "--no-config", "--shell=kiosk-shell.so"]).env("DISPLAY", &screen.display);
    let _server = Process(weston.env("XDG_RUNTIME_DIR", desk.path("")).stderr(Stdio::null()).spawn().unwrap());
    wait_until(|| desk.path("wayland-test").exists());
    let mut command = desk.command(&format!("open {SMALL} --out run"));
    command.env("XDG_RUNTIME_DIR", desk.path("")).env("WAYLAND_DISPLAY", "wayland-test").env("HOME", desk.path(""));
    let _window = Process(command.env_remove("DISPLAY").spawn().unwrap());
    // Training waits for each generation to be shown, so a second one proves that frames are drawn.
    wait_until(|| desk.path("run/metrics.csv").exists() && desk.read("run/metrics.csv").lines().count() > 2);
}
