//! The risk learner and its players.

use tempfile::TempDir;
use tetrarium::{
    base::{Seed, Stop, files::Source},
    diagram::Diagram,
    game::{Cap, Game, Rules},
    lab::{Experiment, Run, find_player},
    play::Playback,
    player::first_best,
};

use crate::support::Desk;

/// In a well 3 wide and 2 high, a bar always clears itself and a block of three rows never fits. With
/// the block's odds p, the chance r of losing solves r = p + (1 - p) γ r, however the practice is dealt.
#[test]
fn the_learned_risk_is_the_true_discounted_chance_of_losing() {
    let pieces = r####"[(letter: "A", shape: "###", weight: 49), (letter: "B", shape: "###/###/###")]"####;
    let rules: Rules = Source::new("rules", &format!("(width: 3, height: 2, pieces: {pieces})")).parse().unwrap();
    for hostility in [0.0, 2.0] {
        let mut experiment =
            Experiment { rules: rules.clone(), seed: Some(Seed(0)), ..Experiment::find("risk").unwrap() };
        let small = "hidden_layers=8 practice_games=8 batch_size=8 memory=16 updates=300 schedule_steps=5 discount=0.8";
        for assignment in small.split(' ').chain([format!("hostility={hostility}").as_str(), "learning_rate=0.01"]) {
            experiment.assign(&[assignment.parse().unwrap()], "".as_ref()).unwrap();
        }
        let desk = TempDir::new().unwrap();
        let mut run = Run::create(experiment, desk.path()).unwrap();
        let player = (0..6).map(|_| run.step(&Stop::default()).unwrap()).last().unwrap().individuals[0].player.clone();
        let learned = (-player.explain(&rules, &Game::posed(&rules, rules.empty_well(), 0))[0].value).exp();
        let exact = 0.02 / (1.0 - 0.98 * 0.8);
        assert!((learned / exact - 1.0).abs() < 0.05, "{learned} against {exact}");
    }
}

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
fn the_shipped_players_play_as_they_explain_and_only_in_their_own_well() {
    for name in ["risk10", "risk20"] {
        let saved = find_player(name).unwrap();
        let (rules, player) = (&saved.rules, &saved.player);
        let (mut played, mut explained) = (Game::new(rules, Seed(1)), Game::new(rules, Seed(1)));
        player.play(rules, &mut played, Cap::pieces(3_000), &Stop::default());
        for _ in 0..3_000 {
            explained.play(rules, first_best(player.explain(rules, &explained)).choice);
        }
        assert!(played == explained && played.tally.lines > 1_180, "{name}");
    }
    let desk = Desk::new();
    desk.refuses("eval risk10 --rules classic", &["10x10", "10x20"]);
    desk.refuses("train risk --set rules=modern", &["\"drop\" movement"]);
}

#[test]
fn the_chart_of_a_game_holds_the_risk_of_each_move_made_however_one_got_there() {
    let saved = find_player("risk10").unwrap();
    let mut playback = Playback::fresh(&saved.rules, saved.player, Seed(2));
    let trace = |playback: &Playback| match &playback.analysis().history {
        Some(Diagram::Trace(trace)) => trace.values.clone(),
        other => panic!("{other:?}"),
    };
    let mut risks = Vec::new();
    for _ in 0..150 {
        risks.push(-playback.analysis().candidates[0].value);
        playback.next_piece();
    }
    for (piece, shown) in [(149, 30..150), (0, 0..1), (37, 0..38)] {
        playback.seek_piece(piece, None);
        assert_eq!(trace(&playback), risks[shown]);
    }
}
