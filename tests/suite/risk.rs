//! The risk learner and its players.

use crate::support::Desk;

#[test]
fn it_overtakes_its_own_scout_within_a_budget() {
    let desk = Desk::new();
    let small = "--set hidden_layers=48,16 --set practice_games=32 --set batch_size=64 --set memory=1000";
    let brief = "--set updates=300 --set schedule_steps=10 --steps 10 --set max_pieces=1 --set learning_rate=0.005";
    desk.run(&format!("train risk --seed 1 --out run --set width=6 --set height=7 {small} {brief}"));
    let lines = |player: &str| {
        desk.json(&format!("eval {player} --width 6 --height 7 --games 1000 --seed 0"))["mean_lines"].as_f64().unwrap()
    };
    let (learned, scout) = (lines("run"), lines("dt10"));
    assert!(learned > 1.2 * scout, "{learned} against {scout}");
}

#[test]
fn other_wells_and_other_movement_are_refused() {
    let desk = Desk::new();
    desk.refuses("eval risk10 --rules classic", &["10x10", "10x20"]);
    desk.refuses("train risk --set rules=modern", &["\"drop\" movement"]);
}
