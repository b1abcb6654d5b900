//! The learner of points to come, and its player.

use crate::{
    base::{Seed, Stop},
    game::{Cap, Game, Move, Randomizer, Rules, Status},
    lab::Experiment,
    play::MoveExplanation,
    player::Player,
    testing::{player, rules, train, well},
};

fn mean_score(player: &dyn Player, rules: &Rules, games: u64, pieces: u64) -> u64 {
    let score = |seed: u64| {
        let mut game = Game::new(rules, Seed(seed));
        player.play(rules, &mut game, Cap::pieces(pieces), &Stop::default());
        game.tally.score
    };
    (0..games).map(score).sum::<u64>() / games
}

#[test]
fn a_little_practice_beats_the_untrained_start_on_every_seed() {
    let small = "hidden_layers=32,16 samples=2048 batch_size=64 search_depth=1 validation_games=1 max_pieces=1";
    for seed in 1..=3 {
        let [untrained, trained] = [("learning_rate=0", 1), ("learning_rate=0.004", 24)].map(|(rate, steps)| {
            let experiment = Experiment { seed: Some(Seed(seed)), ..Experiment::find("presets/maxout").unwrap() };
            let (_, snapshots, _desk) = train(experiment, &format!("{small} {rate}"), steps);
            mean_score(&*snapshots.last().unwrap().individuals[0].player, &rules("nes-30hz"), 10, 100)
        });
        assert!(trained > 3 * untrained + 2_000, "seed {seed}: {trained} against {untrained}");
    }
}

#[test]
fn the_shipped_player_goes_for_fours_with_any_hands() {
    for name in ["nes", "nes-30hz", "nes-30hz-18", "nes-12hz"] {
        let [maxout, dt20] = ["maxout", "dt20"].map(|it| mean_score(&*player(it), &rules(name), 2, 150));
        assert!(maxout > 2 * dt20, "{name}: {maxout} against {dt20}");
    }
}

#[test]
fn its_first_keys_do_not_depend_on_the_next_piece() {
    let (rules, maxout) = (rules("nes-30hz-18"), player("maxout"));
    let mut game = Game::new(&rules, Seed(2));
    let mut adjusted = 0;
    while game.tally.pieces < 25 && game.status == Status::Playing {
        let moves = "TJZOSLI".chars().map(|next| {
            let told =
                rules.edited(|book| (book.randomizer, book.sequence) = (Randomizer::Sequence, next.into())).unwrap();
            let posed = Game::posed(&told, game.well, game.piece());
            let Move::Place(placement) = maxout.choose(&told, &posed) else { panic!("it places") };
            let keys = posed.key_run(&told, placement).unwrap().frames;
            (Vec::from_iter(keys.into_iter().take(18)), placement.pose)
        });
        let moves: Vec<_> = moves.collect();
        assert!(moves.iter().all(|(first_keys, _)| *first_keys == moves[0].0));
        adjusted += u32::from(moves.iter().any(|(_, pose)| *pose != moves[0].1));
        game.play(&rules, maxout.choose(&rules, &game));
    }
    assert!(adjusted >= 3, "it should use the next piece once it may");
}

#[test]
fn an_explanation_says_when_the_best_move_was_out_of_reach() {
    let maxout = player("maxout");
    for (name, is_missed) in [("nes-30hz", false), ("nes-12hz", true)] {
        let rules = rules(name);
        let stack = well(&rules, &[".#########"; 10]);
        let game = Game::posed(&rules, stack, rules.piece_lettered('I').unwrap()).after_lines(&rules, 130);
        let why = MoveExplanation::new(&*maxout, &rules, &game, maxout.choose(&rules, &game), [None; 2]);
        assert_eq!(why.missed.map(|pose| (pose.column, pose.row)), is_missed.then_some((0, 0)), "{name}");
    }
}

#[test]
fn a_game_that_starts_high_is_played_as_that_level_was_learned() {
    let (usual, maxout) = (rules("nes-12hz"), player("maxout"));
    let high = usual.edited(|book| book.timing.level = 29).unwrap();
    let values = |rules: &Rules, lines: u64| {
        let game = Game::posed(rules, well(rules, &["#########."; 3]), 0).after_lines(rules, lines);
        maxout.first_impressions(rules, &game)
    };
    assert_eq!(values(&high, 0), values(&usual, 230));
    assert_ne!(values(&high, 0), values(&usual, 0));
}
