//! Reach rules: kicks, spins, bonuses and the lock-out.

use std::collections::{HashMap, HashSet};

use proptest::prelude::*;

use crate::{
    base::files::Source,
    game::{Falling, Game, Key, Kicks, Move, Placement, Pose, Rules, Spin, Status, Streak, perft},
    testing::{rules, seeded, well},
};

const SLOT: [&str; 3] = ["####......", "###...####", "####.#####"];

fn with_t(rules: &Rules, rows: &[&str]) -> Game {
    Game::posed(rules, well(rules, rows), rules.piece_lettered('T').unwrap())
}

fn steer(rules: &Rules, game: &Game, piece: u8, keys: &[Key]) -> Falling {
    let start = Falling::new(rules.spawn_in(&game.well, piece));
    keys.iter().fold(start, |piece, &key| piece.pressed(rules, &game.well, key).unwrap())
}

/// The most that one move without a hold can score.
fn best_score(rules: &Rules, game: &Game) -> u64 {
    let score = |placement| {
        let mut game = *game;
        game.play(rules, Move::Place(placement));
        game.tally.score
    };
    game.placements(rules).filter(|placement| !placement.hold).map(score).max().unwrap()
}

#[test]
fn perft_gives_the_counts_of_the_cobra_move_generator() {
    let guideline = rules("guideline");
    let count = |queue| perft(&guideline, &guideline.empty_well(), &guideline.pieces_lettered(queue).unwrap());
    assert_eq!(
        ["I", "IO", "IOL", "IOLJ", "IOLJS", "IOLJSZ", "TIOL"].map(count),
        [17, 153, 5_266, 188_374, 3_497_187, 67_002_200, 201_082]
    );
}

#[test]
fn a_piece_appears_standing_on_the_top_visible_row() {
    for rules in ["modern", "guideline"].map(rules) {
        let spawns = [0, 1, 2].map(|piece| rules.spawn_pose(piece)).map(|pose| (pose.column, pose.row));
        assert_eq!(spawns, [(3, 19), (4, 19), (3, 19)]);
    }
}

#[test]
fn the_routes_of_a_blocked_guideline_piece_start_one_row_higher() {
    let guideline = rules("guideline");
    let game = with_t(&guideline, &["....#....."; 20]);
    for choice in game.moves(&guideline) {
        let route = game.route(&guideline, choice);
        assert_eq!((route[0].row, route[route.len() - 1]), (20, choice.pose(&game)));
    }
}

#[test]
fn t_spins_pay_their_own_points() {
    let triple = ["##........", "#.........", "#.########", "#..#######", "#.########"];
    let mini = [".#########"];
    for (name, points) in [("modern", [100, 150, 10]), ("guideline", [1200, 1600, 200])] {
        let rules = rules(name);
        assert_eq!([&SLOT[..], &triple, &mini].map(|rows| best_score(&rules, &with_t(&rules, rows))), points, "{name}");
    }
}

#[test]
fn a_person_gets_a_spin_only_by_turning_last() {
    let guideline = rules("guideline");
    let game = with_t(&guideline, &[".#########"]);
    let spin = |keys: &[Key]| {
        let piece = steer(&guideline, &game, game.piece(), keys);
        game.placement_of(&guideline, piece, false).map(|placement| (placement.pose, placement.spin))
    };
    let (left, pose) = (Key::Left, Pose { piece: game.piece(), rotation: 1, column: 0, row: 0 });
    assert_eq!(spin(&[left, left, left, Key::HardDrop, Key::Clockwise, Key::HardDrop]), Some((pose, Spin::Mini)));
    assert_eq!(spin(&[Key::Clockwise, left, left, left, left, Key::HardDrop]), Some((pose, Spin::None)));
    assert_eq!(spin(&[left]), None);
    assert!(!game.allows(&guideline, Move::Place(Placement { spin: Spin::Full, ..Placement::new(pose, false) })));
    for text in ["2.1.0.0", "2.1.0.0m", "h2.1.0.0s"] {
        assert_eq!(text.parse::<Move>().unwrap().to_string(), text);
    }
}

#[test]
fn streaks_and_perfect_clears_add_to_the_points() {
    let rules = rules("guideline").edited(|book| book.bonuses.perfect_clear_points = vec![800, 1200]).unwrap();
    let (mut streak, littered) = (Streak::default(), well(&rules, &["#........."]));
    let clears = [(4, Spin::None), (0, Spin::None), (2, Spin::Full), (1, Spin::None), (4, Spin::None), (0, Spin::Full)];
    let points = clears.map(|(lines, spin)| streak.score(&rules, lines, spin, &littered));
    assert_eq!(points, [800, 0, 1200 + 600, 100 + 50, 800 + 100, 400]);
    assert_eq!(streak.score(&rules, 4, Spin::None, &rules.empty_well()), 800 + 400 + 1200);
}

#[test]
fn a_piece_that_locks_above_the_well_loses_the_game() {
    let modern = rules("modern");
    let game = with_t(&modern, &[&["###......."][..], &["#########."; 19]].concat());
    let statuses = game.placements(&modern).map(|placement| {
        let mut game = game;
        game.play(&modern, Move::Place(placement));
        (placement.pose.row >= 20, game.status)
    });
    let (above, within): (Vec<_>, Vec<_>) = statuses.partition(|(above, _)| *above);
    assert!(!above.is_empty() && above.iter().all(|(_, status)| *status == Status::Lost));
    assert!(within.iter().any(|(_, status)| *status == Status::Playing));
    assert_eq!(with_t(&modern, &["....#....."; 20]).status, Status::Lost);
}

#[test]
fn rules_that_mix_movements_are_refused() {
    for (text, cause) in [
        ("(kicks: \"srs\")", "kicks need"),
        ("(bonuses: (combo_points: 5))", "bonuses need"),
        ("(ending: \"lock-out\")", "lock-out"),
        ("(movement: \"reach\", overflow: \"discard\")", "overflow"),
        ("(movement: \"reach\", height: 2, pieces: [(letter: \"I\", shape: \"#/#/#\")])", "2 high"),
        ("(movement: \"reach\", bonuses: (spins: \"corners\"), pieces: [(letter: \"T\", shape: \"#\")])", ".#./###"),
    ] {
        let message = Source::new("rules", text).parse::<Rules>().unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

/// Presses every key in every state, one at a time.
fn plain_search(rules: &Rules, game: &Game) -> HashMap<Pose, Spin> {
    let (mut open, mut seen, mut resting) = (vec![game.falling], HashSet::new(), HashMap::new());
    while let Some(piece) = open.pop() {
        if piece.pressed(rules, &game.well, Key::Down).is_none() {
            let best = resting.entry(piece.pose).or_insert(Spin::None);
            *best = piece.spin(rules, &game.well).max(*best);
        }
        if seen.insert((piece.pose, piece.turn)) {
            let keys = [Key::Left, Key::Right, Key::Down, Key::Clockwise, Key::Anticlockwise];
            open.extend(keys.into_iter().filter_map(|key| piece.pressed(rules, &game.well, key)));
        }
    }
    resting
}

/// Wells of any size, full of caves, under each kind of kicks and spins.
fn any_reach_position() -> impl Strategy<Value = (Rules, Game)> {
    let books = ["modern", "guideline", "odd-pieces"].map(rules).to_vec();
    let kicks = prop::sample::select(vec![Kicks::Srs, Kicks::Srs, Kicks::Nearby, Kicks::None]);
    let rows = prop::collection::vec(any::<(u16, u16)>(), 0..22);
    (prop::sample::select(books), kicks, 4..=16u8, 4..=36u8, 0..5u8, rows, 0..20u8).prop_map(
        |(rules, kicks, width, height, hidden_rows, rows, piece)| {
            let rules = rules.edited(|book| {
                (book.kicks, book.width, book.height, book.hidden_rows) = (kicks, width, height, hidden_rows);
                book.hold = false;
            });
            let rules = rules.unwrap();
            let rows: Vec<u16> =
                rows.iter().take(height.into()).map(|(one, other)| one & other & !(1 << (one % 4))).collect();
            let piece =
                if usize::from(piece) < rules.pieces.len() { piece } else { rules.piece_lettered('T').unwrap() };
            let game = Game::posed(&rules, rules.empty_well().with_rows(&rows), piece);
            (rules, game)
        },
    )
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn the_fast_generator_finds_what_a_plain_search_finds((rules, game) in any_reach_position()) {
        if game.status == Status::Playing {
            let found: Vec<_> = game.placements(&rules).map(|placement| (placement.pose, placement.spin)).collect();
            let expected = plain_search(&rules, &game);
            prop_assert_eq!(found.len(), expected.len());
            prop_assert_eq!(HashMap::from_iter(found), expected);
        }
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn the_keys_of_every_move_lead_to_it((rules, game) in any_reach_position()) {
        for placement in game.placements(&rules) {
            let keys = game.keys(&rules, placement);
            let over = steer(&rules, &game, placement.pose.piece, &keys);
let piece = over.dropped(&rules, &game.well);

            prop_assert_eq!(game.placement_of(&rules, piece, false), Some(placement));
            let route = game.route(&rules, Move::Place(placement));
            prop_assert_eq!((route.len(), route.last()), (keys.len() + 1 + usize::from(over.pose.row - piece.pose.row), Some(&placement.pose)));
        }
    }
}
