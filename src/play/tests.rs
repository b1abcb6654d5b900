//! Stepping, scrubbing and steering a game on view.

use std::sync::Arc;

use super::{Control, DuelPlayback, Event, EventKind, HumanInput, MoveExplanation, Playback, Review, Timeline};
use crate::{
    base::{
        Error, Result, Seed, Stop,
        files::{Source, to_ron},
    },
    game::{Cap, Game, Key, Move, Movement, Paint, Pose, RULES, Rules, Status},
    learn::Judging,
    player::{Candidate, Player, Rewards, Thinker},
    testing::{falling_at, player, rules, well},
};

fn watch(name: &str, rules: &Rules, pieces: u64) -> Playback {
    let judging = Judging::new(Cap::pieces(pieces), Rewards::default());
    Playback::fresh(rules, player(name), Seed(7)).judged_by(judging)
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
    let mut tidy = watch("dt20", &classic, 99);
    let mut messy = watch("random", &classic, 99);
    while !messy.is_over() {
        Playback::advance_abreast(&mut [&mut tidy, &mut messy], 7.3, None);
        assert!(tidy.game().tally.pieces.abs_diff(messy.game().tally.pieces) <= 1);
    }
    Playback::advance_abreast(&mut [&mut tidy, &mut messy], 1e5, None);
    assert_eq!(tidy.game().tally.pieces, 99);
}

fn steer(rules: &Rules) -> (Playback, HumanInput) {
    let mut playback = Playback::new(rules.clone(), None, Game::new(rules, Seed(3)));
    let person = HumanInput::take_over(&mut playback);
    (playback, person)
}

#[test]
fn a_held_key_repeats_until_it_is_let_go() {
    let (mut playback, mut person) = steer(&rules("classic"));
    let column = |person: &HumanInput, playback: &Playback| person.frame(playback).unwrap().piece.unwrap().0.column;
    let start = column(&person, &playback);
    person.update(&mut playback, &[Control::Press(Key::Left)], 0.0, falling_at(1.0));
    person.update(&mut playback, &[], 0.1, falling_at(1.0));
    assert_eq!(column(&person, &playback), start - 1);
    person.update(&mut playback, &[], 0.1, falling_at(1.0));
    assert_eq!(column(&person, &playback), start - 2);
    person.update(&mut playback, &[Control::Release(Key::Left)], 0.0, falling_at(1.0));
    person.update(&mut playback, &[], 0.5, falling_at(1.0));
    assert_eq!(column(&person, &playback), start - 2);
}

#[test]
fn whatever_a_person_presses_makes_a_legal_replay_under_any_rules() {
    let keys = [Key::Left, Key::Right, Key::Down, Key::Clockwise, Key::Anticlockwise, Key::HardDrop];
    for rules in RULES.names().map(rules) {
        let (mut playback, mut person) = steer(&rules);
        for moment in 0..3_000 {
            let control = keys.get(Seed(moment).child(0).below(7)).map_or(Control::Hold, |&key| Control::Press(key));
            person.update(&mut playback, &[control], 0.1, falling_at(4.0));
        }
        assert!(playback.game().status == Status::Lost || playback.game().tally.pieces > 100, "{}", rules.name);
        let text = to_ron(&playback.replay().unwrap()).unwrap();
        let mut again = Playback::of_replay(Source::new("replay", &text).parse().unwrap());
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
    let mut person = HumanInput::take_over(&mut playback);
    for _ in 0..3 {
        person.update(&mut playback, &[Control::Press(Key::HardDrop)], 1.0, falling_at(0.1));
    }
    playback.seek_piece(60, None);
    let helped = *playback.game();
    assert!(helped.tally.pieces == 60 && helped.well != unaided && !playback.is_over());
    playback.seek_piece(0, None);
    playback.seek_piece(60, None);
    assert_eq!(playback.game(), &helped);
}

/// Works out a few moves, as a job would, if any are wanted.
fn feed(playback: &mut Playback) {
    if let Some(work) = playback.forecast_work(3) {
        playback.feed(work(&Stop::default())).unwrap();
    }
}

#[test]
fn a_game_fed_by_forecasts_is_the_same_game_whatever_a_person_does_meanwhile() {
    let mut direct = watch("dt10", &rules("classic"), 60);
    let mut fed = direct.clone().fed_by_forecasts();
    assert!(fed.is_waiting() && !fed.is_over() && fed.frame().piece.is_some());
    let both_go_to = |piece: u64, fed: &mut Playback, direct: &mut Playback| {
        direct.seek_piece(piece, None);
        while !fed.seek_piece(piece, None) {
            feed(fed);
        }
        assert_eq!(fed.game(), direct.game());
    };
    [30, 4, 31, 20].into_iter().for_each(|piece| both_go_to(piece, &mut fed, &mut direct));

    // The player is still working on the course that the person then leaves.
    let mut people = [&mut fed, &mut direct].map(HumanInput::take_over);
    let overtaken = fed.forecast_work(3).unwrap();
    for (person, playback) in people.iter_mut().zip([&mut fed, &mut direct]) {
        person.update(playback, &[Control::Press(Key::HardDrop)], 0.0, falling_at(0.1));
        person.update(playback, &[], 1.0, falling_at(0.1));
    }
    fed.feed(overtaken(&Stop::default())).unwrap();
    both_go_to(50, &mut fed, &mut direct);
}

#[test]
fn a_shift_that_is_still_held_goes_on_once_a_later_one_is_let_go() {
    let (mut playback, mut person) = steer(&rules("classic"));
    let controls = [Control::Press(Key::Right), Control::Press(Key::Left), Control::Release(Key::Left)];
    person.update(&mut playback, &controls, 0.0, falling_at(1.0));
    person.update(&mut playback, &[], 0.6, falling_at(1.0));
    let pose = person.frame(&playback).unwrap().piece.unwrap().0;
    assert_eq!(pose.column + playback.rules.shape(pose).width, 10);
}

#[test]
fn a_drop_that_does_not_fit_says_so_until_the_piece_is_moved() {
    let rules = rules("classic-10");
    let game = Game::posed(&rules, well(&rules, &["....##...."; 9]), rules.piece_lettered('O').unwrap());
    let mut playback = Playback::new(rules, None, game);
    let mut person = HumanInput::take_over(&mut playback);
    for (key, refused) in [(Key::HardDrop, true), (Key::Left, false)] {
        person.update(&mut playback, &[Control::Press(key)], 0.0, falling_at(1.0));
        assert_eq!(person.frame(&playback).unwrap().refused, refused);
    }
}

#[test]
fn a_linear_players_shares_are_its_weights_times_the_differences() {
    let rules = rules("classic");
    let linear = player("dellacherie");
    let game = Game::posed(&rules, well(&rules, &["##.####...", "#########."]), 2);
    let explanation = MoveExplanation::new(&*linear, &rules, &game, linear.choose(&rules, &game), [None; 2]);
    assert_eq!(explanation.pair, explanation.candidates[..2]);
    assert_eq!(explanation.reasons.len(), linear.genes().len());
    for (reason, weight) in explanation.reasons.iter().zip(linear.genes()) {
        let [a, b] = reason.values.unwrap();
        assert!((reason.share - weight * (a - b)).abs() < 1e-3, "{reason:?}");
    }
}

#[test]
fn a_review_finds_the_one_bad_move_in_a_good_game() {
    let mut playback = watch("dt20", &rules("classic"), 60);
    playback.seek_piece(30, None);
    let worst = playback.analysis().candidates.last().unwrap().choice;
    playback.overrule(worst);
    playback.seek_piece(40, None);
    let part = Review::of(playback.recording(), None, &Stop::default()).unwrap();
    playback.seek_piece(60, None);
    let whole = Review::of(playback.recording(), Some(part), &Stop::default()).unwrap();
    assert_eq!(whole, Review { reviewer: "dt20", pieces: 60, blunders: vec![30] });
}

/// The locks, lines and losses among the events of one game.
fn totals(events: &[Event], game: usize) -> [u64; 3] {
    events.iter().filter(|event| event.game == game).fold([0; 3], |[locks, cleared, losses], event| match event.kind {
        EventKind::Lock => [locks + 1, cleared, losses],
        EventKind::Clear { lines } => [locks, cleared + u64::from(lines), losses],
        _ => [locks, cleared, losses + 1],
    })
}

/// The events up to `end`, which must be the same whether they are asked for at once or in slices from the end.
fn all_events(timeline: &mut impl Timeline, end: f64) -> Vec<Event> {
    let mut between = |frames| timeline.events(frames, &Stop::default()).unwrap();
    let slice = |index: u32| end * f64::from(index) / 64.0;
    let slices: Vec<_> = (0..64).rev().map(|index| between(slice(index)..slice(index + 1))).collect();
    let whole = between(0.0..end);
    assert!(slices.into_iter().rev().flatten().eq(whole.clone()));
    whole
}

#[test]
fn a_solo_games_clock_counts_its_frames_and_its_events_add_up_to_its_tally() {
    for (name, rules) in [("dt10", rules("classic")), ("dt10", rules("guideline")), ("random", rules("keypress"))] {
        let mut stepped = watch(name, &rules, 70);
        let mut sought = stepped.clone();
        sought.seek_piece(50, None);
        let mut frames = vec![on_view(&stepped)];
        while !stepped.is_over() {
            stepped.next_frame();
            frames.push(on_view(&stepped));
        }
        for (frame, seen) in frames.iter().enumerate().rev().step_by(7) {
            sought.seek(frame as f64, &Stop::default()).unwrap();
            assert_eq!(&on_view(&sought), seen, "{}", rules.name);
        }
        let end = sought.frame_of_piece(1e9, &Stop::default()).unwrap();
        assert_eq!(end, (frames.len() - 1) as f64);
        let game = stepped.game();
        let lost = u64::from(game.status == Status::Lost);
        assert_eq!(totals(&all_events(&mut sought, end), 0), [game.tally.pieces, game.tally.lines, lost]);
    }
}

#[test]
fn a_duels_events_add_up_to_its_tallies() {
    let duel = DuelPlayback::new(rules("versus"), Seed(1), Default::default()).unwrap();
    let mut duel = duel.fought([&*player("dt20"), &*player("random")], &Stop::default()).unwrap();
    let end = duel.frames(duel.duel().now as f64 + 1.0);
    let events = all_events(&mut duel, end);
    for (side, game) in duel.duel().games.iter().enumerate() {
        assert_eq!(totals(&events, side), [game.tally.pieces, game.tally.lines, side as u64]);
    }
}

/// Makes the first move on offer, and gives up after five pieces, as a bot may.
#[derive(Debug, serde::Serialize, serde::Deserialize)]
struct Quitter;

#[typetag::serde(name = "quitter")]
impl Player for Quitter {
    fn check(&self, _: &Rules) -> Result<()> {
        Ok(())
    }

    fn explain(&self, rules: &Rules, game: &Game) -> Vec<Candidate> {
        vec![Candidate { choice: game.moves(rules)[0], value: 0.0 }]
    }

    fn thinker<'a>(&'a self, rules: &'a Rules) -> Box<dyn Thinker + 'a> {
        Box::new(Quitting(rules))
    }
}

struct Quitting<'a>(&'a Rules);

impl Thinker for Quitting<'_> {
    fn best(&mut self, game: &Game) -> Candidate {
        Quitter.explain(self.0, game)[0]
    }

    fn choose(&mut self, game: &Game, _: &Stop) -> Option<Move> {
        (game.tally.pieces < 5).then(|| self.best(game).choice)
    }
}

#[test]
fn a_player_that_gives_up_loses_however_the_game_is_played() {
    let [mut timed, mut skipped, mut played, fed] =
        [(); 4].map(|()| Playback::fresh(&rules("classic"), Arc::new(Quitter), Seed(1)));
    assert_eq!(totals(&all_events(&mut timed, 640.0), 0), [5, 0, 1]);
    skipped.skip_to(9, &Stop::default()).unwrap();
    played.advance(640.0, None);
    let mut fed = fed.fed_by_forecasts();
    while !fed.seek_piece(9, None) {
        feed(&mut fed);
    }
    for playback in [timed, skipped, played, fed] {
        assert_eq!((playback.game().status, playback.length(), playback.fault()), (Status::Lost, Some(5), Ok(())));
    }
}

#[test]
fn every_long_seek_can_be_stopped() {
    let stop = Stop::default();
    stop.request();
    let mut endless = watch("dt20", &rules("classic"), u64::MAX);
    assert_eq!(endless.skip_to(u64::MAX, &stop), Err(Error::Stopped));
    assert_eq!(endless.seek(1e15, &stop), Err(Error::Stopped));
    assert_eq!(endless.events(0.0..1e15, &stop), Err(Error::Stopped));
    assert_eq!(endless.frame_of_piece(1e15, &stop), Err(Error::Stopped));
    assert!(!endless.is_over(), "a stop is not taken for giving up");
}

#[test]
fn under_frames_the_clock_is_the_games_own_and_the_keys_shown_move_the_piece() {
    let rules = rules("nes-12hz");
    let mut playback = watch("dt20", &rules, 30);
    let (mut frames, mut shifts) = (0, 0);
    while !playback.is_over() {
        let (before, pieces) = (playback.frame().piece.unwrap().0, playback.game().tally.pieces);
        playback.next_frame();
        frames += 1;
        let frame = playback.frame();
        if let Some((pose, ..)) =
            frame.piece.filter(|(pose, ..)| playback.game().tally.pieces == pieces && pose.rotation == before.rotation)
        {
            let keys = [Key::Left, Key::Right].map(|key| frame.buttons.unwrap().has(key));
            assert_eq!(keys, [pose.column < before.column, pose.column > before.column]);
            shifts += u32::from(keys != [false; 2]);
        }
    }
    assert!(frames == playback.game().tally.ticks && shifts > 30);
}

#[test]
fn a_person_plays_by_the_frame_and_keeps_a_shift_charged_between_pieces() {
    let rules = rules("nes").edited(|book| (book.timing.level, book.timing.first_piece_hangs) = (19, 0)).unwrap();
    let mut playback = Playback::new(rules.clone(), None, Game::new(&rules, Seed(4)));
    let mut person = HumanInput::take_over(&mut playback);
    let mut pass = |playback: &mut Playback, controls: &[Control], frames: u64| {
        person.update(playback, controls, (frames as f64 + 1e-6) / 60.0, falling_at(1.0));
        person.frame(playback).map(|frame| frame.piece.unwrap().0.column)
    };
    let start = playback.game().falling.pose.column;
    let taps = [Control::Press(Key::Left), Control::Release(Key::Left)].repeat(2);
    assert_eq!(pass(&mut playback, &taps, 4), Some(start - 2), "taps that come together are all read");
    pass(&mut playback, &[Control::Press(Key::Left)], 1);
    let mut frames = 5;
    while playback.game().tally.pieces == 0 {
        pass(&mut playback, &[], 1);
        frames += 1;
    }
    assert_eq!(frames, playback.game().tally.ticks);
    assert_eq!(pass(&mut playback, &[], 1), Some(playback.game().falling.pose.column - 1));
}

#[test]
fn one_side_of_a_duel_plays_by_itself_with_the_garbage_that_it_got() {
    let (rules, stop) = (rules("versus"), Stop::default());
    let duel = DuelPlayback::new(rules, Seed(2), ["a", "b"].map(String::from)).unwrap();
    let mut duel = duel.fought([&*player("fitted-value-pro"), &*player("dt20")], &stop).unwrap();
    duel.tick = duel.moves(1, f64::MAX)[9].locks as f64 - 1.0;
    let mut side = duel.side(1);
    assert_eq!(side.game().tally.pieces, 9);
    for made in &duel.moves(1, f64::MAX)[9..] {
        assert_eq!(side.decision(), Some((&made.game, Move::Place(made.placement))));
        assert_eq!(side.frame().paint, duel.frame(1, made.game.tally.ticks as f64).paint);
        side.finish_move(f64::INFINITY);
    }
    assert!(side.is_over() && *side.game() == duel.duel().games[1] && side.game().tally.garbage > 0);
}
