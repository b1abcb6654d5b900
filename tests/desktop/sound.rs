use std::process::Command;

use crate::{
    films::{analysis, last_figure},
    support::Desk,
};

/// Four seconds of a faint chord, between two of silence at each end.
fn compose(desk: &Desk, name: &str) -> Vec<u8> {
    let chord = "aevalsrc=0.02*sin(1382*t)+0.005*random(0)|0.02*sin(2073*t):d=4,adelay=2000|2000,apad=pad_dur=2";
    let made = Command::new("ffmpeg").args(["-v", "error", "-f", "lavfi", "-i", chord]).arg(desk.path(name)).status();
    assert!(made.unwrap().success());
    std::fs::read(desk.path(name)).unwrap()
}

#[test]
fn with_music_and_a_voice_a_film_is_loud_enough_unclipped_and_never_silent() {
    let desk = Desk::new();
    compose(&desk, "music.mp3");
    let shots = r#"(view: "title", seconds: 1, say: "Nobody taught it this, and its ancestor could not play at all."),
        (view: "title", seconds: 9), (view: "race", of: ["dt10", "random"], seconds: 6, say: "Here are both.")"#;
    desk.write("film.ron", format!(r#"(kind: "film", shots: [{shots}])"#));
    let mut record = desk.command("record film.ron --out film.mp4 --size 160x90 --fps 10 --music music.mp3 --json");
    let output = record.args(["--voice", "espeak-ng --stdout"]).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let film: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    assert!(film["seconds"].as_f64().unwrap() > 17.5, "the first shot has grown to fit its line: {film}");

    let report = analysis(&desk, "film.mp4", "-af ebur128=peak=true,silencedetect=n=-45dB:d=1.5");
    assert!(report.contains("48000 Hz, stereo") && !report.contains("silence_start"), "{report}");
    assert!((-18.0..-13.0).contains(&last_figure(&report, " I:")) && last_figure(&report, "Peak:") < -1.0, "{report}");
}

#[test]
fn each_format_of_music_is_heard_and_is_refused_if_it_is_damaged() {
    let desk = Desk::new();
    desk.write("film.ron", r#"(kind: "film", shots: [(view: "title", seconds: 3)])"#);
    let record = |music: &str| format!("record film.ron --out film.mp4 --size 64x36 --fps 2 --force --music {music}");
    for name in ["music.WAV", "music.mp3", "music.flac", "music.ogg"] {
        let mut bytes = compose(&desk, name);
        desk.run(&record(name));
        let report = analysis(&desk, "film.mp4", "-af ebur128");
        assert!((-18.0..-13.0).contains(&last_figure(&report, " I:")), "{name}: {report}");

        let middle = bytes.len() / 2;
        desk.write(name, &bytes[..middle]);
        desk.refuses(&record(name), &[name, "cut short"]);
        // Only these two have checksums.
        if name.ends_with("flac") || name.ends_with("ogg") {
            bytes[middle..middle + 100].fill(0x55);
            desk.write(name, bytes);
            desk.refuses(&record(name), &[name, "damaged"]);
        }
    }
}
