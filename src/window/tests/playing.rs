//! Asking why, sharing, a person's keys, and duels.

use super::*;
use crate::{
    base::Seed,
    game::{Status, fumen},
    lab::Openable,
    window::{
        shell::{
            CTRL, FileAction, KeyAction, KeyMap, Lineup, Matchup, NAMELESS, NamedPlayer, SHIFT, TransportAction,
            paste_fumen,
        },
        tabs::{generation::GenerationTab, versus::VersusTab},
    },
};

impl TestWindow {
    fn key(&mut self, key: Key, pressed: bool) {
        self.send(Event::Key { key, physical_key: None, pressed, repeat: false, modifiers: Modifiers::NONE });
    }

    fn drop_pieces_until(&mut self, done: impl Fn(&Self) -> bool) {
        for round in 0..2_000 {
            if done(self) {
                return;
            }
            // A tall stack leaves few places that fit, so every turn and column is tried.
            let keys = [
                &[Key::X][..usize::from(round % 10 == 9)],
                &[Key::ArrowLeft; 10],
                &[Key::ArrowRight; 10][..round % 10],
                &[Key::Space],
            ]
            .concat();
            let event = |key, pressed| Event::Key {
                key,
                physical_key: None,
                pressed,
                repeat: false,
                modifiers: Modifiers::NONE,
            };
            self.frame(keys.into_iter().flat_map(|key| [event(key, true), event(key, false)]).collect());
            std::thread::sleep(Duration::from_millis(2));
        }
        panic!("it never happened");
    }
}

#[test]
fn a_move_is_explained_put_to_another_player_and_edited() {
    let mut window = TestWindow::on("four-lines");
    window.click("End of the game");
    window.until(|window| window.app.on_view().games()[0].playback().is_over());
    window.press(Key::W, Modifiers::NONE);
    let reason = window.area("bumpiness");
    assert!(window.find("hole depth").is_none());
    window.send(Event::PointerMoved(reason.center()));
    window.area("Bumpiness: The steps");

    window.click("Ask another player menu");
    window.click("dt10");
    window.area("What dt10 makes of this move");
    window.area("hole depth");
    let well = window.tab::<WatchTab>().why.latest.answer().unwrap().1.game.well;
    window.click("Edit this position");
    assert_eq!((window.app.on_view().name(), window.game().well), ("Rules", well));
}

#[test]
fn a_fumen_is_pasted_as_a_position_or_a_game_or_refused() {
    let mut window = TestWindow::on("four-lines");
    window.act(paste_fumen("https://fumen.zui.jp/?v115@9gF8DeF8DeF8DeF8NeAgH".into(), window.app.on_view()));
    assert_eq!((window.app.on_view().name(), window.game().well.cells()), ("Rules", 24));
    let copied = window.app.on_view().games()[0].playback().position_as_fumen().unwrap();
    assert_eq!(fumen::decode(&copied).unwrap()[0].well(&crate::testing::rules("classic")).unwrap().cells(), 24);
    window.send(Event::Paste("v115@vhGRQYHAvItJEJmhCAUGJKJJvMJTNJGBJFKYPAUEzP?EJG98AQmqhECDdCA".into()));
    window.area("A game from a fumen");
    window.send(Event::Paste("v115@vnvqSEJFT0e".into()));
    window.area("broken on page 1");
    window.send(Event::Paste("v115@vhAAgHbhzhPeAAAHhRpHeRpbeAAA".into()));
    window.area("page 1 of 2");
    assert_eq!(window.game().well.cells(), 4);
    window.click("Next");
    assert_eq!(window.game().well.cells(), 8);
}

#[test]
fn a_persons_game_has_a_preview_and_is_reviewed() {
    let mut window = TestWindow::on("four-lines");
    window.click("Play tab");
    window.area("NEXT");
    assert!(window.find("C hold").is_none() && window.find("Space drop").is_some());
    window.drop_pieces_until(|window| window.game().status == Status::Lost);
    window.until(|window| {
        window.app.on_view().games()[0].blunders().is_some_and(|it| it.pieces == window.game().tally.pieces)
    });
    window.click("Review: ");
    window.click("Next blunder");
    window.area("What dt20 makes of this move");
    window.area("B is worth");
}

#[test]
fn losing_the_focus_releases_keys_and_pauses() {
    let mut window = TestWindow::on("four-lines");
    window.click("Play tab");
    window.key(Key::ArrowDown, true);
    window.send(Event::WindowFocused(false));
    assert!(!window.app.shell.playing);
    window.press(Key::P, Modifiers::NONE);
    (0..60).for_each(|_| window.frame(Vec::new()));
    assert_eq!(window.game().tally.pieces, 0);
}

#[test]
fn a_key_is_rebound_and_kept() {
    let mut window = TestWindow::on("four-lines");
    window.click("Play tab");
    window.click("Keys…");
    window.click("hard_drop key");
    window.press(Key::J, Modifiers::NONE);
    assert_eq!(window.app.shell.keys.keys_of(KeyAction::HardDrop), "J");
    window.click("Close");
    assert!(window.app.shell.screen.dialog.is_none());
    window.press(Key::J, Modifiers::NONE);
    assert_eq!(window.game().tally.pieces, 1);
    window.app.shell.disk.finish().unwrap();
    assert_ne!(window.app.shell.keys, KeyMap::default());
    assert_eq!(App::new(Places::within(&window.path("data"))).shell.keys, window.app.shell.keys);
}

#[test]
fn bots_wait_for_a_person_who_gets_a_verdict_on_topping_out() {
    let mut window = TestWindow::on("four-lines");
    window.act(Lineup::first(None).unwrap().with(1, None));
    window.act(TransportAction::Speed(9));
    window.press(Key::ArrowLeft, Modifiers::NONE);
    window.until(|window| window.game().tally.pieces > 0);
    (0..30).for_each(|_| window.frame(Vec::new()));
    assert!(window.game().tally.pieces <= window.app.on_view().games()[1].playback().game().tally.pieces + 1);
    window.drop_pieces_until(|window| window.app.on_view().persons_rules().is_none());
    window.area("dt20 wins");
}

#[test]
fn opening_a_menu_closes_the_last_even_under_a_quick_click() {
    let mut window = TestWindow::on("four-lines");
    window.click("File menu");
    window.area("Recent runs");
    let pos = window.area("Run menu").center();
    let button =
        |pressed| Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers: Modifiers::NONE };
    window.send(Event::PointerMoved(pos));
    window.frame(vec![button(true), button(false)]);
    window.area("With a new seed");
    window.frame(Vec::new());
    assert!(window.find("Recent runs").is_none());
}

#[test]
fn the_wall_and_the_histogram_show_one_generation_and_buttons_stay_put() {
    let mut window = TestWindow::on("four-lines");
    let why = window.area("Why this move?");
    window.click("rank 3");
    window.area("Follow");
    assert_eq!(window.area("Why this move?"), why);
    window.generation();
    window.area("in generation 3");
    window.area("Generation 3");
}

#[test]
fn a_person_loses_a_duel_which_is_saved_and_stepped_back() {
    let mut window = TestWindow::on("four-lines");
    let sides = ["dt20", "bcts"].map(|name| NamedPlayer::built_in(name).unwrap());
    window.act(Matchup::of(sides, crate::testing::rules("versus"), Seed(1)).with(0, None));
    window.area("Press a key to play");
    window.drop_pieces_until(|window| window.app.on_view().persons_rules().is_none());
    window.area("0-1");

    let fought = window.tab::<VersusTab>().live.as_ref().unwrap().duel.clone();
    window.act(ShellAction::File(FileAction::SaveDuel(fought.replay()), window.path("duel.ron")));
    window.act(ShellAction::Open(Openable::read(&window.path("duel.ron")).unwrap(), window.path("duel.ron"), Seed(0)));
    window.slide_to_the_end("tick");
    window.area("Topped out");
    assert_eq!(window.tab::<VersusTab>().live.as_ref().unwrap().duel.duel().games[0], fought.duel().games[0]);
    (0..3).for_each(|_| window.click("Previous piece"));
    assert!(window.find("Topped out").is_none());
}

#[test]
fn a_generation_of_coevolution_is_a_tournament_whose_duels_open() {
    let mut window = TestWindow::on("coevolution");
    window.click("Generation tab");
    window.area("Ranked by duels won");
    window.click("Replay");
    window.area("still on");
    (0..20).for_each(|_| window.frame(Vec::new()));
    window.act(TransportAction::Toggle);
    let wells = window.area("wells");
    for share in [0.3, 0.35, 0.4, 0.45, 0.5, 0.6, 0.7] {
        if window.app.shell.shows::<GenerationTab>() {
            window.click_at(wells.lerp_inside(vec2(share, share)));
        }
    }
    assert_eq!(window.app.on_view().name(), "Versus");
    let (record, tree) = (window.record(), &window.run().status.lineage.tree);
    let places = tree.generations().flat_map(|generation| generation.places());
    let everyone: Vec<_> = places.map(|place| record.identity(tree, place).name).collect();
    assert!(window.tab::<VersusTab>().live.as_ref().unwrap().duel.names.iter().all(|name| everyone.contains(name)));
}

#[test]
fn a_person_plays_with_shift_and_ctrl_and_is_told_of_a_key_that_will_not_do() {
    let mut window = TestWindow::on("four-lines");
    window.click("Play tab");
    window.click("Keys…");
    for (action, key) in [("hold", NAMELESS), ("hard_drop", SHIFT), ("soft_drop", CTRL)] {
        window.click(&format!("{action} key"));
        window.press(key, Modifiers::NONE);
    }
    window.area("That key cannot be played with");
    window.click("Close");
    window.press(SHIFT, Modifiers::COMMAND);
    assert_eq!(window.game().tally.pieces, 1);
    window.start_again();
    assert_eq!(
        [KeyAction::HardDrop, KeyAction::SoftDrop].map(|it| window.app.shell.keys.keys_of(it)),
        ["Shift", "Ctrl"]
    );
}

#[test]
fn versus_opens_on_the_users_champion() {
    let mut window = TestWindow::on("quickstart");
    window.click("Versus tab");
    let left = window.tab::<VersusTab>().live.as_ref().unwrap().matchup.as_ref().unwrap().sides[0].clone().unwrap();
    assert_eq!(
        left.saved.player.genes(),
        window.record().progress.champion.as_ref().unwrap().individual.player.genes()
    );
}

#[test]
fn a_person_plays_by_the_frame_from_any_level_and_is_reviewed_by_maxout() {
    let mut window = TestWindow::on("nes");
    window.act(crate::window::shell::Request::Play(crate::testing::rules("nes")));
    window.click("From level 0 menu");
    window.click("A new game at level 29");
    assert!(window.find("Space drop").is_none());
    window.press(Key::ArrowLeft, Modifiers::NONE);
    window.until(|window| window.game().status == Status::Lost);
    window.until(|window| window.app.on_view().games()[0].blunders().is_some_and(|it| !it.blunders.is_empty()));
    window.click("Review: ");
    window.click("Next blunder");
    window.area("What maxout makes of this move");
}

#[test]
fn a_duels_move_is_explained_by_its_player_and_its_game_is_reviewed() {
    let mut window = TestWindow::on("quickstart");
    window.act(Matchup::first(None).unwrap());
    window.until(|window| window.tab::<VersusTab>().live.as_ref().unwrap().duel.tick > 60.0);
    window.click("Why this move? menu");
    window.click("Explain the move on the right");
    window.area("What fitted-value-pro makes of this move");
    window.area("A: played");
    window.click("Versus tab");
    window.click("Why this move? menu");
    window.click("Review the right side's game");
    window.until(|window| window.app.on_view().games()[0].blunders().is_some_and(|it| it.reviewer == "duelist"));
}
