//! What the real window keeps when it is closed or crashes, and what it says at the next start.

use crate::{
    support::wait_until,
    window::{SMALL, Screen},
};

/// The run has every step that its metrics have, though training was under way and no checkpoint was due.
fn assert_saved_whole(screen: &Screen) {
    let steps = screen.desk.read("run/metrics.csv").lines().count() - 1;
    assert_eq!(screen.desk.json("resume run --steps 1")["steps"], steps + 1);
}

#[test]
fn a_window_closed_during_training_comes_back_with_its_size_theme_and_run() {
    let mut screen = Screen::new();
    screen.open(&format!("{SMALL} --out run"));
    screen.click("⏷");
    screen.click("paper");
    screen.xdotool("search --onlyvisible --name Tetrarium windowsize 1100 700");
    wait_until(|| screen.settle().width() == 1100);
    screen.wait_for_step(2);
    screen.close();
    assert_saved_whole(&screen);

    screen.open("");
    screen.find("Your last run, run, is under Recent runs in the File menu.");
    let shown = screen.settle();
    assert_eq!((shown.width(), shown.height()), (1100, 700));
    assert!(shown.pixel(2, 400).unwrap().red() > 230);
}

#[test]
fn a_crash_saves_the_run_and_the_next_start_says_where_its_report_is() {
    let mut screen = Screen::new();
    screen.open(&format!("{SMALL} --out run"));
    screen.wait_for_step(2);
    screen.xdotool("key shift+F12");
    assert_eq!(screen.exit_code(), Some(1));
    assert_saved_whole(&screen);
    assert!(screen.desk.read("data/tetrarium/crash-report.txt").contains("a test asked for a crash"));

    for is_news in [true, false] {
        screen.open("dt10");
        screen.find("BEST MOVES");
        assert_eq!(screen.desk.read("controls.txt").contains("crash-report.txt"), is_news);
        screen.close();
    }
}
