//! Rules that count frames: the cartridge's known answers, and what the hands can reach.

use proptest::prelude::*;
use rand::RngExt;

use crate::{
    base::{
        Seed, Stop,
        files::{Source, to_ron},
    },
    game::{Buttons, Cap, Descent, Game, Hands, Key, Move, Placement, Pose, RULES, Replay, Rules, Status, Travel},
    testing::{player, rules, seeded, well},
};

fn nes_at(level: u8) -> Rules {
    rules("nes").edited(|book| (book.timing.level, book.timing.first_piece_hangs) = (level, 0)).unwrap()
}

fn posed(rules: &Rules, rows: &[&str], letter: char) -> Game {
    Game::posed(rules, well(rules, rows), rules.piece_lettered(letter).unwrap())
}

/// Every frame of the piece, with `keys` giving those that are down in each.
fn descend(rules: &Rules, game: &Game, keys: impl Fn(u32) -> Buttons) -> Vec<Descent> {
    let mut frames = vec![Descent::new(rules, game, Buttons::NONE, 0)];
    while let Some(mut next) = frames.last().copied().filter(|last| !last.locked) {
        next.step(rules, &game.well, keys(next.frames));
        frames.push(next);
    }
    frames
}

fn frames_in_which(frames: &[Descent], changes: impl Fn(Pose) -> u8) -> Vec<u32> {
    let changed = frames.windows(2).filter(|pair| changes(pair[0].falling.pose) != changes(pair[1].falling.pose));
    changed.map(|pair| pair[0].frames).collect()
}

fn by_hand(rules: &Rules, game: &mut Game, keys: impl Fn(u32) -> Buttons) {
    let choice = Move::Place(descend(rules, game, keys).last().unwrap().by_hand());
    assert!(game.allows(rules, choice));
    game.play(rules, choice);
}

#[test]
fn a_held_shift_repeats_after_sixteen_frames_and_then_every_six() {
    let nes = nes_at(0);
    let game = posed(&nes, &[], 'O');
    let frames = descend(&nes, &game, |_| Buttons::of(Key::Left));
    assert_eq!(frames_in_which(&frames, |pose| pose.column), [0, 16, 22, 28]);
    assert_eq!(frames.last().unwrap().charge, 16, "the wall has charged it");
    let both = descend(&nes, &game, |_| Buttons::of(Key::Left) | Buttons::of(Key::Down));
    assert_eq!(frames_in_which(&both, |pose| pose.column), [0; 0]);
}

#[test]
fn the_first_piece_hangs_until_down_is_pressed() {
    let nes = rules("nes");
    let game = Game::new(&nes, Seed(1));
    let falls = |keys: fn(u32) -> Buttons| frames_in_which(&descend(&nes, &game, keys), |pose| pose.row)[..3].to_vec();
    assert_eq!(falls(|_| Buttons::NONE), [96, 144, 192]);
    assert_eq!(falls(|frame| if frame < 10 { Buttons::NONE } else { Buttons::of(Key::Down) }), [12, 14, 16]);
}

#[test]
fn delays_and_points_are_the_cartridges() {
    let nes = nes_at(19);
    let mut game = posed(&nes, &[], 'O');
    by_hand(&nes, &mut game, |_| Buttons::NONE);
    assert_eq!(game.tally.ticks, 19 * 2 + 10);

    let mut game = posed(&nes, &["#####.####"; 4], 'I').after_lines(&nes, 138);
    by_hand(&nes, &mut game, |frame| if frame == 0 { Buttons::of(Key::Clockwise) } else { Buttons::NONE });
    assert_eq!((game.level(&nes), game.tally.score), (20, 1_200 * 21), "the level after the clear counts");
    assert_eq!(game.tally.ticks, 68, "48 frames, and five steps of four");

    let nes = nes_at(0);
    for (before, after) in [(0, 12), (5, 17), (8, 20), (95, 100), (999_990, 999_999)] {
        let mut game = posed(&nes, &[], 'O');
        game.tally.score = before;
        by_hand(&nes, &mut game, |_| Buttons::of(Key::Down));
        assert_eq!(game.tally.score, after, "eighteen points, added in binary to {before}");
    }
}

#[test]
fn the_first_new_level_depends_on_the_start() {
    for (level, lines) in [(0, 10), (9, 100), (15, 100), (16, 110), (18, 130), (19, 140), (29, 200)] {
        let timing = &nes_at(level).timing;
        let levels = [lines - 1, lines, lines + 9, lines + 10].map(|lines| timing.level_at(lines) - u64::from(level));
        assert_eq!(levels, [0, 1, 1, 2], "from level {level}");
    }
    let timing = &rules("nes-30hz").timing;
    let speeds = [0, 130, 230, 330].map(|lines| (timing.pace_at(lines).frames, timing.pace_at(lines).rows));
    assert_eq!(speeds, [(3, 1), (2, 1), (1, 1), (1, 2)]);
}

#[test]
fn a_piece_seldom_repeats() {
    let nes = rules("nes").edited(|book| book.previews = 2).unwrap();
    let mut counts = [[0.0f64; 7]; 7];
    for seed in 0..70_000 {
        let next: Vec<u8> = Game::new(&nes, Seed(seed)).previews(&nes).collect();
        counts[usize::from(next[0])][usize::from(next[1])] += 1.0;
    }
    for (row, piece) in counts.iter().zip(&nes.pieces) {
        let total: f64 = row.iter().sum();
        assert!(row.iter().zip(&piece.next).all(|(count, odds)| (32.0 * count / total - odds).abs() < 0.45), "{row:?}");
    }
}

#[test]
fn a_piece_that_appears_inside_the_stack_loses_unless_it_gets_out() {
    let rows = ["....#.....", "....#....."].into_iter().chain([".#########"; 18]).collect::<Vec<_>>();
    assert_eq!(posed(&rules("nes-30hz"), &rows, 'O').status, Status::Lost);
    let nes = nes_at(0);
    let mut game = posed(&nes, &rows, 'O');
    assert!(game.placements(&nes).all(|it| it.pose.column >= 5) && game.status == Status::Playing);
    by_hand(&nes, &mut game, |_| Buttons::NONE);
    assert_eq!((game.status, game.tally.pieces), (Status::Lost, 0));
}

#[test]
fn slow_hands_cannot_get_a_bar_over_a_high_stack() {
    // Five taps take 8 frames at 30 Hz and 20 at 12 Hz. At level 19 the bar has then fallen 4 rows, or 10.
    for (name, highest) in [("nes-30hz", 14), ("nes-12hz", 8)] {
        let rules = rules(name);
        let scores_four = |height: usize| {
            let rows = [vec![".##......."; height - 4], vec![".#########"; 4]].concat();
            let game = posed(&rules, &rows, 'I').after_lines(&rules, 130);
            let is_four = |pose: Pose| (pose.column, pose.row) == (0, 0);
            let reached = game.placements(&rules).any(|it| is_four(it.pose));
            assert_eq!(game.out_of_reach(&rules).into_iter().any(is_four), !reached);
            reached
        };
        assert_eq!([highest, highest + 1].map(scores_four), [true, false], "{name}");
    }
}

fn any_game() -> impl Strategy<Value = (Rules, Game)> {
    let taps = prop::option::of(2..8u8);
    let speeds = prop::sample::select(&[0.25, 0.5, 1.0, 2.0, 3.0, 7.0][..]);
    (taps, prop::sample::select(&[0, 0, 7, 18][..]), speeds, 5..=12u8, any::<u64>()).prop_map(
        |(tap, reaction, speed, width, seed)| {
            let mut rng = Seed(seed).rng();
            let rules = rules("nes").edited(|book| {
                (book.hands, book.timing.gravity, book.width) = (Hands { tap, reaction }, vec![(0, speed)], width);
                // Pieces that turn by themselves, and one of five cells.
                if seed % 3 == 0 {
                    book.pieces.iter_mut().for_each(|piece| piece.states.clear());
                    book.pieces[0].shape = String::from(["#####", "#.#/###"][seed as usize % 2]).try_into().unwrap();
                }
            });
            let rules = rules.unwrap();
            let rows = (0..rng.random_range(0..=20)).map(|_| rng.random::<u16>() & rng.random::<u16>() & !1);
            let well = rules.empty_well().with_rows(&rows.collect::<Vec<_>>());
            let mut game = Game::posed(&rules, well, rng.random_range(0..7));
            game.charged = tap.is_none() && rng.random();
            (rules, game)
        },
    )
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn a_place_is_offered_exactly_if_keys_get_there((rules, game) in any_game()) {
        let offered: Vec<Placement> = game.placements(&rules).collect();
        for (shape, rotation) in rules.piece(game.piece()).shapes.iter().zip(0..) {
            for (column, row) in (0..rules.width).flat_map(|column| (0..=22 - shape.height).map(move |row| (column, row))) {
                let room = |fall: i32| game.well.has_room(shape, column.into(), i32::from(row) - fall);
                let pose = Pose { piece: game.piece(), rotation, column, row };
                let place = Placement::new(pose, false);
                let is_direct = offered.iter().any(|it| *it == place && it.travel == Travel::Direct);
                prop_assert_eq!(room(0) && !room(1) && game.key_run(&rules, place).is_some(), is_direct, "{:?}", pose);
            }
        }
        for &placement in &offered {
            let run = game.key_run(&rules, placement).unwrap();
            let mut descent = Descent::new(&rules, &game, run.before, if game.charged { 10 } else { 0 });
            run.frames.iter().for_each(|&(keys, _)| descent.step(&rules, &game.well, keys));
            prop_assert!(descent.locked && descent.falling.pose == placement.pose);
            let [mut placed, mut pressed] = [game; 2];
            placed.play(&rules, Move::Place(placement));
            pressed.play(&rules, Move::Place(descent.by_hand()));
            prop_assert_eq!((placed.well, placed.tally), (pressed.well, pressed.tally));
        }
    }
}

#[test]
fn a_replay_keeps_premoves_and_a_persons_time() {
    let rules = rules("nes-30hz-18");
    let (mut game, mut moves, maxout) = (Game::new(&rules, Seed(3)), Vec::new(), player("maxout"));
    for piece in 0..12 {
        let dropped = Move::Place(descend(&rules, &game, |_| Buttons::of(Key::Down)).last().unwrap().by_hand());
        moves.push(if piece % 4 == 3 { dropped } else { maxout.choose(&rules, &game) });
        game.play(&rules, moves[piece]);
    }
    let text = to_ron(&Replay { rules: rules.clone(), seed: Seed(3), moves }).unwrap();
    let read: Replay = Source::new("replay", &text).parse().unwrap();
    assert!(read.moves.iter().any(|it| matches!(it, Move::Place(Placement { travel: Travel::Via(_), .. }))));
    let mut again = Game::new(&read.rules, read.seed);
    read.moves.iter().for_each(|&choice| _ = again.play(&read.rules, choice));
    assert_eq!(again, game);
}

#[test]
fn a_published_game_ends_at_430_lines_and_is_not_lost() {
    let rules = rules("nes-30hz");
    let mut game = Game::new(&rules, Seed(0)).after_lines(&rules, 428);
    player("dt20").play(&rules, &mut game, Cap::NONE, &Stop::default());
    assert!(game.status == Status::Finished && (430..434).contains(&game.tally.lines));
}

#[test]
fn a_bad_table_or_speed_is_refused_with_its_cause() {
    let text = RULES.built_in("nes").unwrap().text;
    for (old, new, cause) in [
        ("(0, 48), ", "", "begin at level 0"),
        ("(13, 4)", "(9, 4)", "9 follows 10"),
        ("(29, 1)", "(29, 0)", "level 29 must be a whole number"),
        ("(29, 1)", "(29, 1.5)", "not 1.5"),
        ("(reaction: 0)", "(tap: Some(1))", "from 2 to 60, not 1"),
        ("level_lines: 10,", "level_lines: 0,", "cannot be 0"),
        ("[10, 10, 12, 12, 12, 12, 14, 14, 14, 14, 16, 16, 16, 16, 18]", "[]", "entry_delays needs"),
        ("shift_repeat: 6", "shift_repeat: 0", "shift_repeat"),
        ("[1, 5, 6, 5, 5, 5, 5]", "[1, 5]", "needs 7 odds"),
        ("[1, 5, 6, 5, 5, 5, 5]", "[0, 0, 0, 0, 0, 0, 0]", "no piece can follow piece T"),
        ("\"chain\"", "\"bag\"", "need randomizer"),
        ("\"frames\"", "\"drop\"", "needs movement"),
        (".../##./##.", "##./##.", "squares"),
        ("..#./..#./..#./..#.", "..#./..#./..#./....", "must all have 4 cells"),
        ("hidden_rows: 2", "hidden_rows: 1", "hidden_rows"),
        ("width: 10", "width: 13", "at most 12"),
    ] {
        let message = Source::new("rules", &text.replace(old, new)).parse::<Rules>().unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}
