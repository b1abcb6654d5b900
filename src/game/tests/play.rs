use proptest::prelude::*;

use crate::{
    base::{Seed, files},
    game::{Game, Key, Move, Overflow, RULES, Replay, Rules, Status},
    player::{Player, Random},
    testing::{any_position, rules, seeded, well},
};

fn posed(rules: &Rules, rows: &[&str], letter: char) -> Game {
    Game::posed(rules, well(rules, rows), rules.piece_lettered(letter).unwrap())
}

fn dealt(rules: &Rules, seed: u64, count: usize) -> Vec<u8> {
    let mut game = Game::new(rules, Seed(seed));
    let mut next = || {
        let piece = game.piece();
        game.play(rules, game.moves(rules)[0]);
        game.well = rules.empty_well();
        piece
    };
    (0..count).map(|_| next()).collect()
}

#[test]
fn an_empty_well_offers_the_known_number_of_drops() {
    let classic = rules("classic");
    assert_eq!(
        ['O', 'I', 'S', 'Z', 'T', 'J', 'L'].map(|letter| posed(&classic, &[], letter).moves(&classic).len()),
        [9, 17, 17, 17, 34, 34, 34]
    );
}

#[test]
fn a_drop_that_overflows_fits_only_if_lines_clear_first() {
    let strict = rules("classic").resized(Some(4), Some(3)).unwrap();
    let lenient = strict.edited(|book| book.overflow = Overflow::ClearFirst).unwrap();
    let rows = ["##..", "##.#", "###."];
    assert_eq!(posed(&strict, &rows, 'O').status, Status::Lost);
    assert_eq!(posed(&lenient, &rows, 'O').moves(&lenient).len(), 1);
}

#[test]
fn each_ending_has_its_own_test_of_the_new_piece() {
    let bag = rules("bag").resized(None, Some(4)).unwrap();
    let tower = ["....#.....", "....#....."];
    assert_eq!(posed(&bag, &tower, 'O').status, Status::Lost);
    assert_eq!(posed(&bag, &tower, 'I').status, Status::Playing);
    let narrow = rules("narrow").resized(None, Some(4)).unwrap();
    assert_eq!(posed(&narrow, &[".#...", ".#..."], 'E').status, Status::Lost);
    assert_eq!(posed(&narrow, &[".#...", ".#..."], 'A').status, Status::Playing);
}

#[test]
fn melaxs_well_throws_away_its_bottom_rows() {
    let melax = rules("melax");
    let mut game = posed(&melax, &["#.....", "##...."], 'E');
    game.play(&melax, game.moves(&melax)[0]);
    assert_eq!((game.tally.discarded, game.status), (2, Status::Playing));
    assert_eq!(game.well.picture(), ["##....", "##...."]);
}

#[test]
fn keys_act_before_gravity_and_a_piece_that_cannot_fall_locks() {
    let keypress = rules("keypress");
    let mut game = posed(&keypress, &[], 'T');
    for key in [Key::Left, Key::Down, Key::Clockwise] {
        assert!(game.play(&keypress, Move::Press(key)).is_none());
    }
    assert_eq!(game.falling.pose.row, 15);
    assert!(game.play(&keypress, Move::Press(Key::HardDrop)).is_some());
    assert_eq!(game.well.picture(), ["...#......", "...##.....", "...#......"]);
}

#[test]
fn a_bag_deals_each_piece_once_in_seven() {
    let pieces = dealt(&rules("bag"), 0, 7_000);
    assert!(pieces.chunks(7).all(|bag| (0..7).all(|piece| bag.contains(&piece))));
    assert!((0..7).all(|piece| pieces.iter().step_by(7).filter(|&&first| first == piece).count().abs_diff(143) < 40));
}

#[test]
fn pieces_come_at_their_odds() {
    let odds = [0.0, 1.0, 2.0, 3.0, 4.0, 0.0, 0.0];
    let weighted = rules("classic")
        .edited(|book| book.pieces.iter_mut().zip(odds).for_each(|(piece, odds)| piece.weight = odds))
        .unwrap();
    let pieces = dealt(&weighted, 1, 50_000);
    for (piece, odds) in (0..).zip(odds) {
        let count = pieces.iter().filter(|&&dealt| dealt == piece).count() as f64;
        assert!((count - odds * 5_000.0).abs() <= odds * 150.0, "piece {piece} came {count} times");
    }
}

#[test]
fn holding_neither_loses_nor_doubles_a_piece() {
    let plain = rules("bag");
    let holding = plain.edited(|book| (book.hold, book.previews) = (true, 3)).unwrap();
    let (mut game, mut seen, mut expected) = (Game::new(&holding, Seed(5)), Vec::new(), dealt(&plain, 5, 42));
    assert_eq!(game.previews(&holding).collect::<Vec<_>>(), expected[1..4]);
    for _ in 0..40 {
        seen.push(game.play(&holding, <dyn Player>::choose(&Random {}, &holding, &game)).unwrap().0.piece);
        game.well = holding.empty_well();
    }
    seen.extend([game.held.unwrap(), game.piece()]);
    seen.sort();
    expected.sort();
    assert_eq!(seen, expected);
}

#[test]
fn a_replay_of_any_rules_reads_back_and_a_false_move_is_refused() {
    for name in RULES.names() {
        let mut replay = Replay { rules: rules(name), seed: Seed(9), moves: Vec::new() };
        let mut game = Game::new(&replay.rules, replay.seed);
        while game.status == Status::Playing && replay.moves.len() < 200 {
            let choice = <dyn Player>::choose(&Random {}, &replay.rules, &game);
            game.play(&replay.rules, choice);
            replay.moves.push(choice);
        }
        let read = |replay: &Replay| files::Source::new("replay", &files::to_ron(replay).unwrap()).parse::<Replay>();
        assert_eq!(read(&replay).as_ref(), Ok(&replay), "{name}");
        replay.moves[2] = "0.0.0.50".parse().unwrap();
        assert!(read(&replay).unwrap_err().to_string().contains("move 3"), "{name}");
    }
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn cells_are_conserved_and_each_clear_pays_once((rules, well, piece) in any_position()) {
        let before = Game::posed(&rules, well, piece);
        for choice in before.moves(&rules) {
            let mut game = before;
            let (pose, landing) = game.play(&rules, choice).unwrap();
            let cells: u32 = game.well.rows().iter().map(|row| row.count_ones()).sum();
            prop_assert_eq!(cells + u32::from(landing.lines * rules.width), well.cells() + u32::from(rules.shape(pose).size));
            prop_assert_eq!(game.well, well.with_rows(game.well.rows()));
            prop_assert!(!game.well.rows().contains(&well.full_row()) && game.well.top() <= well.height());
            prop_assert_eq!(game.tally.score, u64::from(landing.lines.min(4)));
        }
    }

    #[test]
    fn a_route_ends_at_its_move_and_never_passes_through_the_stack((rules, well, piece) in any_position()) {
        let game = Game::posed(&rules, well, piece);
        for choice in game.moves(&rules) {
            let route = game.route(&rules, choice);
            prop_assert_eq!(route.last(), Some(&choice.pose(&game)));
            prop_assert!(route.iter().all(|&pose| well.has_room(rules.shape(pose), pose.column.into(), pose.row.into())));
        }
    }
}
