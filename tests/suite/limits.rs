//! Input past a limit is refused by name, and before any memory is spent on it.

use std::fs::File;

use crate::support::{Desk, fails};

#[test]
fn every_limit_is_refused_within_a_gigabyte() {
    let desk = Desk::new();
    let piece = |index: u32| format!(r##"(letter: "{}", shape: "#")"##, char::from_u32(0x4e00 + index).unwrap());
    desk.write("many.ron", format!("(pieces: [{}])", (0..65).map(piece).collect::<Vec<_>>().join(",")));
    desk.write("unclosed.ron", desk.read("many.ron").replace("])", ", and so on"));
    desk.write("large.ron", r#######"(pieces: [(letter: "A", shape: "######")])"#######);
    desk.write("deep.ron", format!(r#"(settings: {{"elite": {}"#, "[".repeat(100_000)));
    File::create(desk.path("huge.ron")).unwrap().set_len(65 << 20).unwrap();
    desk.write("long.ron", format!(r#"(settings: {{"elite": [{}]}})"#, "1,".repeat(30_000_000)));
    desk.write("list.ron", format!(r#"(settings: {{"elite": [{}]}})"#, "1,".repeat(300)));
    desk.write("shots.ron", format!(r#"(kind: "film", shots: [{}])"#, r#"(view: "title"),"#.repeat(1_001)));
    desk.write("lesson.ron", desk.run("show lessons/drift").replace("steps: 25", "steps: 1025"));
    desk.write(
        "duel.ron",
        format!(r#"(rules: "versus", seed: 1, names: ["a", "b"], sides: [["{}"], []])"#, "1:0.0.0.0 ".repeat(50_001)),
    );
    let league = format!("duel {}", "dt10 ".repeat(33));
    let cases: [(&str, &[&str]); 28] = [
        ("record shots.ron --out a.gif", &["1,000 shots"]),
        ("open lesson.ron", &["steps", "1,000"]),
        ("open duel.ron", &["50,000 moves"]),
        (&league, &["32 players"]),
        ("duel dt10 dt20 --games 10000001", &["games", "10000000"]),
        ("train long.ron", &["long.ron", "17 million values"]),
        ("train list.ron", &["list.ron", "at most 256"]),
        ("eval dt10 --width 2", &["width", "3 to 16"]),
        ("eval dt10 --width 17", &["width", "3 to 16"]),
        ("eval dt10 --height -1", &["height", "2 to 40"]),
        ("train genetic --set height=41", &["height", "2 to 40"]),
        ("eval dt10 --previews 7", &["previews", "0 to 6"]),
        ("eval dt10 --rules many.ron", &["pieces", "1 to 64"]),
        ("eval dt10 --rules unclosed.ron", &["pieces", "1 to 64"]),
        ("eval dt10 --rules large.ron", &["5x5"]),
        ("train genetic --set population=1", &["population", "2 to 100,000"]),
        ("train genetic --set population=100001", &["population", "2 to 100,000"]),
        ("train genetic --set population=100000 --set hidden_layers=1024,1024", &["GiB", "memory_limit"]),
        ("train single-parent-1 --set population=100000", &["GiB", "memory_limit"]),
        ("train dqn --set memory=10000000 --set samples=10000000", &["GiB", "memory_limit"]),
        ("train risk --set hidden_layers=1024,1024,1024 --set memory_limit=1", &["GiB", "memory_limit"]),
        ("train huge.ron", &["64 MiB"]),
        ("eval dt10 --sequence huge.ron", &["64 MiB"]),
        ("moves dt10 --piece T --board huge.ron", &["64 MiB"]),
        ("train deep.ron", &["deep.ron", "recursion"]),
        ("record dt10 --out a.gif --size 3842x2160", &["size", "3840x2160"]),
        ("record dt10 --out a.gif --size 2162x3840", &["size", "3840x2160"]),
        ("record dt10 --out a.gif --seconds 25h", &["seconds", "86,400"]),
    ];
    for (line, parts) in cases {
        fails(if cfg!(target_os = "linux") { desk.limited("-v 1000000", line) } else { desk.command(line) }, 2, parts);
    }
    assert!(!desk.path("runs").exists() && !desk.path("a.gif").exists());
}
