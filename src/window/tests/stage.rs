//! The tabs, and the games in them.

use std::{
    sync::{Arc, RwLock},
    thread::{self, ThreadId},
};

use serde::{Deserialize, Serialize};

use super::*;
use crate::{
    base::{Result, Seed},
    game::Rules,
    lab::PRESETS,
    player::{Candidate, Player},
    window::{
        app::id_of,
        shell::{NamedPlayer, Pick, Request, TransportAction},
    },
};

#[test]
fn a_picked_individual_plays_the_game_that_earned_its_fitness_and_stays_on_view() {
    let mut window = TestWindow::on("four-lines");
    window.click("rank 3");
    window.generation();
    window.click("Game 1 of 2");
    window.click("Game 2: fitness");
    window.click("End of the game");
    window.until(|window| !window.app.is_moving());
    let watch = &window.tab::<WatchTab>();
    let (shown, _) = watch.subject.as_ref().unwrap();
    assert_eq!(watch.game.as_ref().unwrap().playback().fitness(), Some(shown.individual.games[1].fitness));
    window.area("Rank 3 of generation 3");

    let end = window.game().tally.pieces;
    window.press(Key::ArrowLeft, Modifiers::SHIFT);
    assert_eq!(window.game().tally.pieces, end - 1);
    window.click("Follow");
    window.area("Leader of generation 4");
}

#[test]
fn a_hovered_move_follows_the_frame_on_view() {
    let mut window = TestWindow::on("four-lines");
    let tip = |window: &mut TestWindow, key: Key| {
        window.press(key, Modifiers::SHIFT);
        window.until(|window| !window.awake && window.find("bumpiness  ").is_some());
        window.find("bumpiness  ").unwrap().0.clone()
    };
    let heading = window.area("BEST MOVES");
    window.send(Event::PointerMoved(heading.center() + vec2(0.0, 22.0)));
    let first = tip(&mut window, Key::ArrowRight);
    assert_ne!(tip(&mut window, Key::ArrowRight), first);
    assert_eq!(tip(&mut window, Key::ArrowLeft), first);
}

#[test]
fn clicking_the_chart_shows_that_steps_leader() {
    let mut window = TestWindow::on("four-lines");
    let chart = window.area("chart");
    window.click_at(chart.lerp_inside(vec2(0.15, 0.5)));
    window.area("Leader of generation 1");
}

#[test]
fn a_mutant_races_its_parent() {
    let mut window = TestWindow::on("four-lines");
    window.click("Mutate");
    let [parent, child] = [0, 1].map(|lane| window.app.on_view().games()[lane].playback());
    assert_eq!(parent.game().seed(), child.game().seed());
    assert_ne!(parent.player().unwrap().genes(), child.player().unwrap().genes());
    window.area("Mutant, ");
}

#[test]
fn a_person_takes_over_plays_and_hands_back() {
    let mut window = TestWindow::on("four-lines");
    window.click("Take over");
    let before = window.game().tally.pieces;
    window.press(Key::Space, Modifiers::NONE);
    window.until(|window| window.game().tally.pieces == before + 1);
    assert!(window.find("BEST MOVES").is_none());
    window.press(Key::H, Modifiers::NONE);
    window.area("BEST MOVES");
    window.click("Hand back");
    window.until(|window| window.game().tally.pieces > before + 3);
}

#[test]
fn rules_are_edited_checked_and_trained_on() {
    let mut window = TestWindow::on("four-lines");
    window.edit_rules();
    window.slide_to_the_end("Width");
    let far_corner = window.area("piece O").right_bottom() - vec2(5.0, 5.0);
    window.click_at(far_corner);
    window.area("piece O: ");
    window.click_at(far_corner);
    let beside_the_well = window.area("BEST MOVES").center();
    window.click_at(beside_the_well - vec2(120.0, 0.0));
    assert_eq!(window.game().well.cells(), 1);
    window.click("Train on these");
    window.area("A NEW RUN");
    let champion = window.app.shell.champion().unwrap().saved.player;
    window.click("From copies of your champion");
    window.until(|window| window.record().experiment.rules.width == 16);
    assert_eq!(window.record().experiment.chosen_parents[0].player.genes(), champion.genes());
}

#[test]
fn a_paused_window_asks_for_no_frames() {
    let mut window = TestWindow::on("four-lines");
    window.act(TransportAction::Toggle);
    window.until(|window| !window.awake);
    window.press(Key::Space, Modifiers::NONE);
    for _ in 0..10 {
        window.frame(Vec::new());
        assert!(window.awake);
    }
}

#[test]
fn every_preset_shows_in_every_tab_at_any_size() {
    for preset in PRESETS.names() {
        let mut window = TestWindow::on(preset);
        window.area("Leader of ");
        let tabs: Vec<_> =
            window.app.tabs.iter().filter(|tab| tab.within().is_none()).map(|tab| id_of(&**tab)).collect();
        for tab in tabs.into_iter().rev().map(Action::ShowTab).chain([Request::LastRace.into()]) {
            window.act(tab);
            window.until(|window| {
                !window.app.shell.shows::<WatchTab>() || window.app.on_view().games()[0].analysis().game.is_some()
            });
            for size in [Vec2::ZERO, vec2(481.0, 321.0), vec2(901.0, 521.0), vec2(500.0, 1500.0), vec2(1400.0, 900.0)] {
                window.size = size;
                window.frame(Vec::new());
            }
        }
        assert_eq!(window.errors(), [""; 0], "{preset}");
    }
}

#[test]
fn a_slow_click_counts() {
    let mut window = TestWindow::on("four-lines");
    let pos = window.hold_and_move("Play tab", Vec2::ZERO);
    window.time += 3.0;
    window.frame(Vec::new());
    window.let_go(pos);
    assert_eq!(window.app.on_view().name(), "Play");
}

#[test]
#[should_panic(expected = "share an id")]
fn these_tests_notice_controls_that_share_an_id() {
    let mut window = TestWindow::on("four-lines");
    let clash = |context: &egui::Context| {
        for x in [0.0, 100.0] {
            let place = Rect::from_min_size(egui::pos2(x, 0.0), vec2(20.0, 20.0));
            context.check_for_id_clash(egui::Id::new("twin"), place, "widget");
        }
    };
    window.context.on_begin_pass("clash", std::sync::Arc::new(clash));
    window.frame(Vec::new());
}

#[test]
fn a_failed_bot_is_reported() {
    let mut window = TestWindow::on("four-lines");
    window.act(Action::open_named("tbp:./absent".into()));
    window.area("cannot be started");
    window.area("The bot stopped");
}

/// Thinks for as long as its gate is locked.
#[derive(Debug, Serialize, Deserialize)]
struct Ponderer {
    #[serde(skip)]
    gate: Arc<RwLock<()>>,
    #[serde(skip)]
    drawing_thread: Option<ThreadId>,
}

#[typetag::serde(name = "ponderer")]
impl Player for Ponderer {
    fn check(&self, _: &Rules) -> Result<()> {
        Ok(())
    }

    fn explain(&self, rules: &Rules, game: &Game) -> Vec<Candidate> {
        assert_ne!(Some(thread::current().id()), self.drawing_thread);
        drop(self.gate.read());
        game.moves(rules).into_iter().map(|choice| Candidate { choice, value: 0.0 }).collect()
    }
}

#[test]
fn every_tab_answers_while_its_player_is_still_thinking() {
    let mut window = TestWindow::on("four-lines");
    let gate = Arc::new(RwLock::new(()));
    let thinking = gate.write().unwrap();
    let mut slow = NamedPlayer::built_in("dt10").unwrap();
    slow.saved.player = Arc::new(Ponderer { gate: gate.clone(), drawing_thread: Some(thread::current().id()) });
    window.act(Pick::Player(slow, Seed(1)));
    window.click("End of the game");
    window.act(Request::LastRace);
    window.edit_rules();
    window.click("Play tab");
    window.press(Key::H, Modifiers::NONE);
    window.press(Key::Space, Modifiers::NONE);
    assert_eq!(window.game().tally.pieces, 1);
    window.generation();
    window.click("Watch tab");
    assert!(window.game().tally.pieces == 0 && window.awake);

    drop(thinking);
    window.until(|window| window.app.on_view().games()[0].playback().is_over());
    assert!(window.game().tally.pieces > 0 && window.errors().is_empty());
}
