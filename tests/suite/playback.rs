//! Stepping, scrubbing and steering a game on view.

use tetrarium::{
    base::Seed,
    game::{Cap, Game, Key, Movement, Paint, Pose, RULES, Rules, Status},
    lab::find_player,
    learn::{Fitness, Trial},
    play::{Control, HumanInput, Playback},
};

use crate::support::rules;

fn watch(player: &str, rules: &Rules, pieces: u64) -> Playback {
    let trial = Trial { cap: Cap::pieces(pieces), fitness: Fitness::default() };
    Playback::fresh(rules, find_player(player).unwrap().player, Seed(7)).judged_by(trial)
}

fn on_view(playback: &Playback) -> (Game, Paint, Option<Pose>, Option<(u64, f32)>) {
    let frame = playback.frame();
    (*playback.game(), frame.paint.clone(), frame.piece.map(|(pose, ..)| pose), frame.clearing)
}

#[test]
fn back_over_holds_clears_and_bag_refills_then_forward_shows_the_same_frames() {
    let holding = rules("bag").edited(|book| (book.hold, book.previews) = (true, 2)).unwrap();
    for rules in RULES.names().map(rules).chain([holding]) {
        let mut playback = watch(if rules.movement == Movement::Keys { "random" } else { "dt10" }, &rules, 40);
        let mut frames = vec![on_view(&playback)];
        while !playback.is_over() {
            playback.next_frame();
            frames.push(on_view(&playback));
            let painted =
                playback.frame().paint.cells(64).filter(|&(x, y, _)| playback.game().well.filled(x, y)).count();
            assert_eq!(painted as u32, playback.game().well.cells(), "{}", rules.name);
        }
        for frame in frames.iter().rev() {
            assert_eq!(&on_view(&playback), frame, "{}", rules.name);
            playback.previous_frame();
        }
        for frame in &frames {
            assert_eq!(&on_view(&playback), frame, "{}", rules.name);
            playback.next_frame();
        }
    }
}

#[test]
fn a_game_of_a_million_pieces_can_be_scrubbed_both_ways() {
    let classic = rules("classic");
    let mut playback = watch("dt20", &classic, 1_000_000);
    assert!(playback.seek_piece(u64::MAX, None));
    assert_eq!(playback.length(), Some(1_000_000));
    for piece in [54_321, 3, 20_000] {
        let mut straight = watch("dt20", &classic, piece);
        straight.advance(1e9, None);
        playback.seek_piece(piece + 1, None);
        playback.previous_piece();
        assert_eq!((playback.game(), playback.frame().paint), (straight.game(), straight.frame().paint));
    }
}

#[test]
fn racers_keep_abreast() {
    let classic = rules("classic");
    let (mut tidy, mut messy) = (watch("dt20", &classic, 99), watch("random", &classic, 99));
    while !messy.is_over() {
        Playback::advance_abreast(&mut [&mut tidy, &mut messy], 7.3, None);
        assert!(tidy.game().tally.pieces.abs_diff(messy.game().tally.pieces) <= 1);
    }
    Playback::advance_abreast(&mut [&mut tidy, &mut messy], 1e5, None);
    assert_eq!(tidy.game().tally.pieces, 99);
}

fn steer(rules: &Rules) -> (Playback, HumanInput) {
    let mut playback = Playback::new(rules.clone(), None, Game::new(rules, Seed(3)));
    let pilot = HumanInput::take_over(&mut playback);
    (playback, pilot)
}

#[test]
fn a_held_key_repeats_until_it_is_let_go() {
    let (mut playback, mut pilot) = steer(&rules("classic"));
    let column = |pilot: &HumanInput, playback: &Playback| pilot.frame(playback).unwrap().piece.unwrap().0.column;
    let start = column(&pilot, &playback);
    pilot.update(&mut playback, &[Control::Press(Key::Left)], 0.0, 1.0);
    pilot.update(&mut playback, &[], 0.1, 1.0);
    assert_eq!(column(&pilot, &playback), start - 1);
    pilot.update(&mut playback, &[], 0.1, 1.0);
    assert_eq!(column(&pilot, &playback), start - 2);
    pilot.update(&mut playback, &[Control::Release(Key::Left)], 0.0, 1.0);
    pilot.update(&mut playback, &[], 0.5, 1.0);
    assert_eq!(column(&pilot, &playback), start - 2);
}

#[test]
fn whatever_a_person_presses_makes_a_legal_replay_under_any_rules() {
    let keys = [Key::Left, Key::Right, Key::Down, Key::Clockwise, Key::Anticlockwise, Key::HardDrop];
    for rules in RULES.names().map(rules) {
        let (mut playback, mut pilot) = steer(&rules);
        for moment in 0..3_000 {
            let control = keys.get(Seed(moment).child(0).below(7)).map_or(Control::Hold, |&key| Control::Press(key));
            pilot.update(&mut playback, &[control], 0.1, 4.0);
        }
        assert!(playback.game().status == Status::Lost || playback.game().tally.pieces > 100, "{}", rules.name);
        let text = tetrarium::base::files::to_ron(&playback.replay().unwrap()).unwrap();
        let mut again = Playback::of_replay(tetrarium::base::files::Source::new("replay", &text).parse().unwrap());
        again.seek_piece(u64::MAX, None);
        assert_eq!(again.game(), playback.game(), "{}", rules.name);
    }
}

#[test]
fn a_person_can_take_over_mid_game_and_hand_back() {
    let mut playback = watch("dt10", &rules("classic"), 60);
    playback.seek_piece(60, None);
    let unaided = playback.game().well;
    playback.seek_piece(20, None);
    let mut pilot = HumanInput::take_over(&mut playback);
    for _ in 0..3 {
        pilot.update(&mut playback, &[Control::Press(Key::HardDrop)], 1.0, 0.1);
    }
    playback.seek_piece(60, None);
    let helped = *playback.game();
    assert!(helped.tally.pieces == 60 && helped.well != unaided && !playback.is_over());
    playback.seek_piece(0, None);
    playback.seek_piece(60, None);
    assert_eq!(playback.game(), &helped);
}
