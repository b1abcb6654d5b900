use std::{
    io::{BufRead, BufReader},
    process::{Command, Stdio},
};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;
use tiny_skia::Pixmap;

use crate::support::Desk;

pub fn probe(desk: &Desk, film: &str) -> Value {
    let output = Command::new("ffprobe")
        .args("-v error -count_frames -show_streams -show_format -of json".split(' '))
        .arg(desk.path(film))
        .output()
        .unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{}", String::from_utf8_lossy(&output.stderr));
    let mut probed: Value = serde_json::from_slice(&output.stdout).unwrap();
    probed["streams"][0]["seconds"] = probed["format"]["duration"].as_str().unwrap().parse::<f64>().unwrap().into();
    probed["streams"][0].take()
}

pub fn last_frame(desk: &Desk, film: &str) -> Pixmap {
    let mut ffmpeg = Command::new("ffmpeg");
    ffmpeg.args(["-v", "error", "-y", "-i"]).arg(desk.path(film)).args([
        "-update",
        "1",
        "-sws_flags",
        "accurate_rnd+full_chroma_int",
    ]);
    assert!(ffmpeg.arg(desk.path("decoded.png")).status().unwrap().success());
    Pixmap::load_png(desk.path("decoded.png")).unwrap()
}

/// The mean difference of a channel, from 0 to 255, where the first picture is bright enough to matter.
pub fn difference(drawn: &Pixmap, decoded: &Pixmap) -> f64 {
    let pairs = drawn
        .data()
        .chunks(4)
        .zip(decoded.data().chunks(4))
        .filter(|(drawn, _)| drawn[..3].iter().any(|&channel| channel > 200));
    let gaps: Vec<f64> = pairs
        .flat_map(|(drawn, decoded)| (0..3).map(|channel| drawn[channel].abs_diff(decoded[channel]).into()))
        .collect();
    gaps.iter().sum::<f64>() / gaps.len() as f64
}

#[test]
fn a_decoded_film_is_what_was_drawn() {
    let desk = Desk::new();
    let call = "record random --layout well --size 1280x720 --seconds 2 --fps 20 --seed 1 --out";
    desk.run(&format!("{call} drawn.png"));
    let drawn = Pixmap::load_png(desk.path("drawn.png")).unwrap();
    let mut upside_down = drawn.clone();
    upside_down.data_mut().copy_from_slice(&drawn.data().rchunks(4 * 1280).collect::<Vec<_>>().concat());

    for (film, codec) in [("film.mp4", "h264"), ("film.gif", "gif")] {
        desk.run(&format!("{call} {film}"));
        let stream = probe(&desk, film);
        assert!(stream["codec_name"] == codec && stream["width"] == 1280 && stream["height"] == 720, "{stream}");
        assert!(stream["nb_read_frames"] == "40" && stream["seconds"] == 2.0, "{stream}");
        let decoded = last_frame(&desk, film);
        assert!(difference(&drawn, &decoded) < 6.0, "{film}: {}", difference(&drawn, &decoded));
        assert!(difference(&upside_down, &decoded) > 40.0, "{film}");
    }

    let place = |film: &str, mark: &[u8]| {
        std::fs::read(desk.path(film)).unwrap().windows(mark.len()).position(|bytes| bytes == mark).unwrap()
    };
    assert!(place("film.mp4", b"moov") < place("film.mp4", b"mdat"));
    assert_eq!(probe(&desk, "film.mp4")["pix_fmt"], "yuv420p");
    assert!(place("film.gif", b"NETSCAPE2.0\x03\x01\x00\x00") < 1_000, "it loops for ever");
}

#[test]
fn words_that_fade_in_end_up_sharp_on_any_number_of_threads() {
    let desk = Desk::new();
    let title = |words: &str| format!(r#"(view: "title", heading: "{words}", seconds: 1.5, transition: "fade")"#);
    desk.write(
        "film.ron",
        &format!(r#"(kind: "film", shots: [{}, {}])"#, title("The first words"), title("And the last words")),
    );
    let frames = |threads: u8| {
        desk.run(&format!("record film.ron --size 640x360 --mute --force --out film.mp4 --threads {threads}"));
        assert_eq!(probe(&desk, "film.mp4")["nb_read_frames"], "90");
        last_frame(&desk, "film.mp4")
    };
    let decoded = frames(1);
    assert!(decoded == frames(3));
    desk.run("record film.ron --size 640x360 --out drawn.png");
    let gap = difference(&Pixmap::load_png(desk.path("drawn.png")).unwrap(), &decoded);
    assert!(gap < 2.0, "{gap}");
}

#[test]
fn an_mp4_states_its_level_and_its_colours() {
    let desk = Desk::new();
    desk.run("record dt10 --out film.mp4 --size 1920x1080 --fps 120 --seconds 0.02");
    let stream = probe(&desk, "film.mp4");
    assert!(stream["level"] == 51 && stream["height"] == 1080 && stream["color_space"] == "bt709", "{stream}");
}

#[test]
fn an_mp4_at_a_television_rate_decodes_at_exactly_that_rate() {
    let desk = Desk::new();
    desk.run("record dt10 --layout well --out film.mp4 --size 160x90 --fps 29.97 --seconds 2");
    let stream = probe(&desk, "film.mp4");
    assert!(stream["avg_frame_rate"] == "30000/1001" && stream["nb_read_frames"] == "60", "{stream}");
}

#[test]
fn ctrl_c_leaves_a_playable_film() {
    let desk = Desk::new();
    let mut child = desk
        .command("record dt20 --out film.mp4 --size 320x180 --seconds 86400")
        .stdout(Stdio::null())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    // It tells its seed once Ctrl-C is being caught.
    BufReader::new(child.stderr.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
    std::thread::sleep(std::time::Duration::from_millis(500));
    kill_process(Pid::from_child(&child), Signal::INT).unwrap();
    assert!(!child.wait().unwrap().success());
    assert!((0.03..86_000.0).contains(&probe(&desk, "film.mp4")["seconds"].as_f64().unwrap()));
}

#[cfg(target_os = "linux")]
#[test]
fn ten_thousand_frames_take_no_more_memory_than_one_thousand() {
    let desk = Desk::new();
    let peak = |seconds: u32| {
        let line = format!(
            "record dt20 --layout well --out film.mp4 --force --mute --size 128x72 --fps 100 --seconds {seconds}"
        );
        let mut child = desk.command(&line).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        let mut peak = 0;
        while child.try_wait().unwrap().is_none() {
            let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap_or_default();
            let kib =
                status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.trim_end_matches("kB").trim().parse().ok());
            peak = kib.unwrap_or(peak);
            std::thread::sleep(std::time::Duration::from_millis(10));
        }
        peak
    };
    let (short, long): (u64, u64) = (peak(10), peak(100));
    assert!(short > 0 && long < short + 4_096, "{short} KiB, then {long} KiB");
}

/// What ffmpeg prints as it reads a film through these filters.
pub fn analysis(desk: &Desk, film: &str, filters: &str) -> String {
    let output = Command::new("ffmpeg")
        .arg("-i")
        .arg(desk.path(film))
        .args(filters.split(' '))
        .args(["-f", "null", "-"])
        .output();
    String::from_utf8(output.unwrap().stderr).unwrap()
}

pub fn last_figure(report: &str, label: &str) -> f64 {
    report.rsplit_once(label).unwrap().1.split_whitespace().next().unwrap().parse().unwrap()
}

#[test]
fn the_story_never_freezes_and_its_sound_is_neither_faint_nor_clipped() {
    let desk = Desk::new();
    desk.run("train quickstart --seed 2 --steps 30 --out run");
    desk.run("record run --out film.mp4 --seconds 45 --size 480x270 --fps 12");
    let report = analysis(&desk, "film.mp4", "-vf freezedetect=d=2 -af ebur128=peak=true");
    assert!(report.contains("Audio: aac") && !report.contains("freeze_start"), "{report}");
    assert!((-24.0..-14.0).contains(&last_figure(&report, " I:")) && last_figure(&report, "Peak:") < -1.0, "{report}");

    desk.run("record run --out mute.mp4 --seconds 1 --size 160x90 --mute");
    assert!(!analysis(&desk, "mute.mp4", "-v info").contains("Audio:"));
}

#[test]
fn a_sound_comes_with_its_picture() {
    let desk = Desk::new();
    // At one piece a second, the first locks at one second exactly.
    desk.run("record dt10 --layout well --speed 0.33334 --seconds 1.8 --size 160x90 --out film.mp4");
    let report = analysis(&desk, "film.mp4", "-af silencedetect=n=-40dB:d=0.9");
    assert!((last_figure(&report, "silence_end:") - 1.0).abs() < 0.01, "{report}");
}
