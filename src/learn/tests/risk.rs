//! The risk learner and its players.

use tempfile::TempDir;

use crate::{
    base::{Seed, Stop, files::Source},
    diagram::Diagram,
    game::{Cap, Game, Rules},
    lab::{Experiment, Run, find_player},
    play::Playback,
    player::first_best,
    testing::{rules, shrunken, train, well},
};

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
fn the_shipped_players_play_as_they_explain() {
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
}

#[test]
fn looking_both_ways_gives_a_well_and_its_mirror_image_the_same_risk() {
    for both_ways in [true, false] {
        let (run, snapshots, _desk) = train(shrunken("risk-10"), &format!("both_ways={both_ways}"), 1);
        let rules = &run.record.experiment.rules;
        let square = rules.pieces.iter().position(|piece| piece.letter == "O").unwrap() as u8;
        let [one, other] = [["#.........", "##.##.....", "#.####..##"], [".........#", ".....##.##", "##..####.#"]]
            .map(|rows| Game::posed(rules, well(rules, &rows), square))
            .map(|game| first_best(snapshots[0].individuals[0].player.explain(rules, &game)).value);
        assert_eq!(one == other, both_ways, "{one} and {other}");
    }
}

#[test]
fn wells_are_mirrored_only_if_the_pieces_are_the_same_in_a_mirror() {
    let classic = rules("classic-10");
    let without =
        |letters: &str| classic.edited(|book| book.pieces.retain(|it| !letters.contains(&it.letter))).unwrap();
    let more_of_s = classic.edited(|book| book.pieces.iter_mut().find(|it| it.letter == "S").unwrap().weight = 2.0);
    for (rules, symmetric) in
        [(without(""), true), (without("SZ"), true), (without("ZL"), false), (more_of_s.unwrap(), false)]
    {
        let [on, off] = ["mirror=true", "mirror=false"].map(|setting| {
            let (_, snapshots, _desk) = train(Experiment { rules: rules.clone(), ..shrunken("risk-10") }, setting, 2);
            snapshots[1].individuals[0].player.explain(&rules, &Game::new(&rules, Seed(1)))
        });
        assert_eq!(on != off, symmetric, "{:?}", rules.pieces);
    }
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
        playback.seek_piece(playback.game().tally.pieces + 1, None);
    }
    for (piece, shown) in [(149, 30..150), (0, 0..1), (37, 0..38)] {
        playback.seek_piece(piece, None);
        assert_eq!(trace(&playback), risks[shown]);
    }
}
