//! The attack table, the clock and the garbage. The numbers are those of battletris's `ppt` rules.

use crate::{
    base::{
        Seed, Stop,
        files::{Source, to_ron},
    },
    game::{Duel, DuelEvent, DuelReplay, Game, Placement, Pose, Rules, Spin, Status, Streak},
    play::DuelPlayback,
    testing::{player, rules, stored, well},
};

#[test]
fn clears_send_and_take_what_the_table_says() {
    let rules = rules("versus");
    let clear = |hard, combo, lines, spin, perfect| {
        rules.duelling().unwrap().clear(Streak { hard, combo }, lines, spin, perfect)
    };
    assert_eq!(
        [0, 1, 2, 3, 4].map(|lines| clear(false, 0, lines, Spin::None, false)),
        [(0, 0), (0, 36), (1, 41), (2, 41), (4, 46)]
    );
    assert_eq!([1, 2, 3].map(|lines| clear(false, 0, lines, Spin::Full, false).0), [2, 4, 6]);
    assert_eq!([1, 2].map(|lines| clear(false, 0, lines, Spin::Mini, false).0), [0, 1]);
    let back_to_back = [(4, Spin::None), (2, Spin::Full), (1, Spin::Mini), (3, Spin::None)];
    assert_eq!(back_to_back.map(|(lines, spin)| clear(true, 0, lines, spin, false).0), [5, 5, 1, 2]);
    let combos: Vec<u32> = (0..13).map(|combo| clear(false, combo, 1, Spin::None, false).0).collect();
    assert_eq!(combos, [0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 4, 5, 5]);
    assert_eq!(clear(true, 5, 4, Spin::None, true), (10, 1));
}

/// The left side has an I, over four rows that wait for it.
fn about_to_send_four(rules: &Rules) -> (Duel, Placement) {
    let mut duel = Duel::new(rules, Seed(1));
    let piece = rules.piece_lettered('I').unwrap();
    duel.games[0] =
        Game::posed(rules, well(rules, &["#.........", "#########.", "#########.", "#########.", "#########."]), piece);
    (duel, Placement::new(Pose { piece, rotation: 1, column: 9, row: 0 }, false))
}

fn run(duel: &mut Duel, rules: &Rules) -> Vec<(u64, usize, DuelEvent)> {
    std::iter::from_fn(|| duel.advance(rules).map(|(side, event)| (duel.now, side, event))).collect()
}

#[test]
fn garbage_is_due_after_thirty_ticks_and_enters_after_a_placement() {
    let rules = rules("versus");
    // A turn and four shifts, after the tick that the answer takes.
    let sent = 1 + 5 * 2;
    for (locks, raised) in [(sent + 29, 0), (sent + 30, 4)] {
        let (mut duel, four) = about_to_send_four(&rules);
        duel.choose(&rules, 0, four, 0);
        let any = duel.games[1].placements(&rules).next().unwrap();
        duel.choose_at(&rules, 1, any, locks).unwrap();
        let events = run(&mut duel, &rules);
        assert!(matches!(events[0], (11, 0, DuelEvent::Locked(_, locked)) if locked.sent == 4));
        assert!(events.contains(&(locks, 1, DuelEvent::Settled { raised })));
        assert_eq!(duel.games[1].incoming.rows(), 4 - u32::from(raised));
        assert_eq!(duel.games.map(|game| game.tally.ticks), [sent + 46 + 7, locks + 7]);
    }
}

#[test]
fn an_attack_first_cancels_what_waits() {
    let rules = rules("versus");
    for (waiting, left, sent) in [(&[1, 2][..], 0, 1), (&[3, 3], 2, 0)] {
        let (mut duel, four) = about_to_send_four(&rules);
        waiting.iter().for_each(|&rows| duel.games[0].incoming.add(rules.duelling().unwrap(), 1_000, rows));
        duel.choose(&rules, 0, four, 0);
        run(&mut duel, &rules);
        assert_eq!(duel.games.map(|game| game.incoming.rows()), [left, sent]);
    }
}

#[test]
fn the_hole_moves_with_each_attack_and_in_three_further_rows_of_ten() {
    let rules = rules("versus");
    let mut moved = 0;
    for seed in 0..500 {
        let mut game = Game::new(&rules, Seed(seed));
        [5, 5].into_iter().for_each(|rows| game.incoming.add(rules.duelling().unwrap(), 0, rows));
        assert_eq!(game.take_garbage(&rules, rules.duelling().unwrap(), 0), 10);
        let rows = game.well.rows();
        assert!(rows.iter().all(|row| row.count_ones() == 9) && rows[4] != rows[5]);
        moved += rows.windows(2).filter(|pair| pair[0] != pair[1]).count() - 1;
    }
    assert!((1_100..1_300).contains(&moved), "{moved} of 4,000");
}

#[test]
fn the_floor_ends_a_duel_in_which_nobody_attacks() {
    let rules = rules("versus")
        .edited(|book| {
            let attack = &mut book.versus.as_mut().unwrap().attack;
            (attack.lines, attack.spins, attack.mini_spins, attack.combo) = Default::default();
            (attack.back_to_back, attack.perfect_clear) = (0, 0);
        })
        .unwrap();
    let steady = player("dt20");
    let playback =
        DuelPlayback::new(rules, Seed(1), Default::default()).unwrap().fought([&*steady; 2], &Stop::default()).unwrap();
    assert!((300.0..400.0).contains(&playback.versus().seconds(playback.duel().now)));
}

#[test]
fn a_saved_duel_plays_again_just_as_it_was() {
    let players = ["dt20", "bcts"].map(player);
    let playback = DuelPlayback::new(rules("versus"), Seed(2), ["a".into(), "b".into()]).unwrap();
    let playback = playback.fought([&*players[0], &*players[1]], &Stop::default()).unwrap();
    let text = to_ron(&playback.replay()).unwrap();
    let again = DuelPlayback::of_replay(&Source::new("duel", &text).parse().unwrap()).unwrap();
    assert_eq!(again.duel(), playback.duel());
    for tick in (0..playback.duel().now).step_by(97).map(|tick| tick as f64) {
        let game = playback.game_at(1, tick);
        assert_eq!(again.game_at(1, tick), game);
        let frame = playback.frame(1, tick);
        assert!(frame.clearing.is_some() || frame.paint.cells(64).count() as u32 == game.well.cells());
    }
    let mut early = playback.replay();
    early.sides[0][5].0 = 0;
    let refusal = Source::new("duel", &to_ron(&early).unwrap()).parse::<DuelReplay>().unwrap_err();
    assert!(refusal.to_string().contains("move 6 of side 1"), "{refusal}");
}

/// As they are in a duel that was saved before they had `hold_rescues` and `most_waiting`.
fn stored_rules() -> Rules {
    Source::read(&stored("duel.ron")).unwrap().parse::<DuelReplay>().unwrap().rules
}

#[test]
fn the_held_piece_is_played_when_the_current_one_cannot_appear() {
    let blocked = |rules: &Rules, held: char| {
        // Only the I is wide enough to meet this tower as it appears.
        let tower = well(rules, &["......#..."; 22]);
        let mut game = Game::posed(rules, rules.empty_well(), rules.piece_lettered('I').unwrap());
        game.held = rules.piece_lettered(held).ok();
        game.replace_well(rules, tower);
        game
    };
    let rules = rules("versus");
    let game = blocked(&rules, 'T');
    assert_eq!(game.status, Status::Playing);
    assert!(game.placements(&rules).count() > 0 && game.placements(&rules).all(|placement| placement.hold));
    for name in ["duelist", "dt20", "fitted-value-pro", "random"] {
        let choice = player(name).thinker(&rules).best(&game).choice;
        assert!(game.allows(&rules, choice) && !game.route(&rules, choice).is_empty(), "{name}");
    }
    assert_eq!(Game::posed(&rules, game.well, game.piece()).status, Status::Lost, "no hold is made up");
    assert_eq!([blocked(&rules, 'I').status, blocked(&stored_rules(), 'T').status], [Status::Lost; 2]);
}

#[test]
fn a_ninth_attack_does_not_delay_the_eighth() {
    for (rules, due) in [(rules("versus"), 8), (stored_rules(), 7)] {
        let mut game = Game::new(&rules, Seed(1));
        (1..=9).for_each(|tick| game.incoming.add(rules.duelling().unwrap(), tick, 1));
        assert_eq!((game.incoming.rows_due(8), game.incoming.rows()), (due, 9));
    }
}
