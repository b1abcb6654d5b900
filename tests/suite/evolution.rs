//! Evolved players, saved and used again.

use crate::support::Desk;

#[test]
fn saved_players_play_again_and_misfits_are_refused() {
    let desk = Desk::new();
    let small = "--steps 2 --seed 1 --set population=4 --set games=1 --set max_pieces=30 --set validation_games=1";
    for (preset, extra) in [("single-parent-1", "--set hidden_layers=5"), ("keypress-pro", ""), ("neat", "")] {
        desk.run(&format!("train {preset} --out {preset} {small} {extra}"));
        assert_eq!(desk.json(&format!("eval {preset}/champion.ron --games 2 --max-pieces 30"))["games"], 2);
    }
    desk.run(&format!("train cma-es --out cma --from dellacherie {small}"));
    for run in ["cma", "neat"] {
        desk.run(&format!("record {run}/ --layout learner --size 320x200 --out {run}.png"));
    }
    desk.refuses("record keypress-pro/ --layout learner --out none.png", &["view of its own"]);
    desk.refuses("eval keypress-pro/champion.ron --rules classic", &["presses a key"]);
    desk.write("two.ron", r#"(movement: "keys", pieces: [(letter: "A", shape: "A"), (letter: "B", shape: "BB")])"#);
    desk.refuses("eval keypress-pro/champion.ron --rules two.ron", &["`IOTSZJL`", "`AB`"]);
    desk.refuses("eval single-parent-1/champion.ron --width 8", &["10x20", "8x20"]);
    desk.refuses("train single-parent-1 --from single-parent-1/champion.ron", &["[213, 5, 7]", "[213, 1000, 7]"]);
    desk.refuses("train differential --from dt10", &["landing_height", "overhangs"]);
    desk.refuses("train neat --from dt10", &["linear", "cannot breed"]);
    desk.refuses("train genetic --set rules=keypress", &["network", "a key each frame"]);
    desk.write("cut.ron", desk.read("single-parent-1/champion.ron").replace("hidden: 5", "hidden: 6"));
    desk.refuses("eval cut.ron", &["take 1333 weights"]);
}
