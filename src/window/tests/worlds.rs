//! The World tab, and replays.

use super::*;
use crate::{
    lab::{Island, study::REPLAYS},
    settings::Value,
    window::{
        shell::{ChartSubject, Request, RunAction},
        tabs::{compare::CompareTab, world::WorldTab},
    },
};

fn on_the_world_of(preset: &str) -> TestWindow {
    let mut window = TestWindow::on(preset);
    window.click("World tab");
    window.until(|window| window.tab::<WorldTab>().census.answer().is_some());
    window
}

impl TestWindow {
    fn next_islands(&self) -> Vec<Island> {
        self.record().experiment.islands_at(self.record().progress.step + 1)
    }

    fn until_step(&mut self, step: u64) {
        self.until(|window| window.tab::<WorldTab>().census.answer().is_some_and(|census| census.0 == step));
    }
}

#[test]
fn a_dragged_world_is_previewed_then_played_and_can_be_undone() {
    let mut window = on_the_world_of("quickstart");
    let pos = window.hold_and_move("odds of I", vec2(0.0, 80.0));
    window.area("Today's players would clear");
    assert!(window.record().experiment.changes.is_empty(), "nothing changes until the bar is let go");
    window.let_go(pos);
    window.until(|window| window.next_islands()[0].rules.odds("I") == 0.0);
    window.press(Key::Z, Modifiers::COMMAND);
    window.until(|window| window.record().experiment.changes.is_empty());

    for (grip, by) in [("wall", vec2(-32.0, 0.0)), ("ceiling", vec2(0.0, 48.0)), ("floor", vec2(0.0, -50.0))] {
        let before = window.next_islands();
        let pos = window.hold_and_move(grip, by);
        window.let_go(pos);
        window.until(|window| window.next_islands() != before);
    }
    window.generation();
    let record = window.record();
    let played = record.experiment.rules_of(&record.progress.champion.as_ref().unwrap().judging);
    assert_eq!((played.width, played.height, played.garbage.rate), (8, 17, 0.1));
    window.area("The world changes: the well is 8 wide");

    window.press(Key::Z, Modifiers::COMMAND);
    window.until(|window| window.record().progress.step == 3);
    assert_eq!((window.next_islands()[0].rules.width, window.app.on_view().name()), (10, "World"));
}

#[test]
fn a_learner_that_cannot_follow_says_why_and_offers_a_new_run() {
    let mut window = on_the_world_of("melax");
    let width = window.record().experiment.rules.width;
    let pos = window.hold_and_move("wall", vec2(-16.0, 0.0));
    window.let_go(pos);
    window.area("what it has learned is about a well of");
    assert!(window.record().experiment.changes.iter().all(|change| !change.logged));
    window.click("Start a new run there");
    window.until(|window| window.record().experiment.rules.width == width - 1);
}

#[test]
fn a_population_is_struck_split_given_a_rival_and_joined() {
    let mut window = on_the_world_of("quickstart");
    window.click("Cause a disaster");
    window.until_step(4);
    let census = &window.tab::<WorldTab>().census.answer().unwrap().1[0];
    assert_eq!((census.players.len(), census.dead.len()), (3, 5));
    (0..2).for_each(|_| window.generation());

    window.click("Split into two islands");
    window.until_step(7);
    window.area("from West");
    window.click("for all islands menu");
    window.act(RunAction::Scope("east".into()));
    window.press(Key::Escape, Modifiers::NONE);
    window.act(RunAction::Set("mutation_rate", Value::Number(0.5)));
    let rate = |island: &Island| island.settings.find("mutation_rate").unwrap().1.number().unwrap();
    window.until(|window| window.next_islands().iter().map(rate).eq([0.015, 0.5]));

    window.click("Release a player menu");
    window.click(", your champion");
    window.until_step(8);
    assert_eq!(window.record().progress.shares[0].1, 10.0 / 16.0);
    assert!(window.app.shell.screen.chart.subject == ChartSubject::Shares);

    window.click("Join them again");
    window.until_step(9);
    assert_eq!(window.tab::<WorldTab>().census.answer().unwrap().1[0].size, 16);
    window.act(ShellAction::GoTo(Some(7)));
    window.until_step(7);
    window.area("from East");
    assert_eq!(window.errors(), [""; 0]);
}

#[test]
fn a_restart_begins_on_the_islands_that_were_made_by_hand() {
    let mut window = on_the_world_of("quickstart");
    window.click("Split into two islands");
    window.until_step(4);
    window.act(RunAction::MoveTo("east".into(), crate::testing::rules("drought")));
    window.until(|window| window.next_islands()[1].rules.name == "drought");
    let experiment = window.run().as_experiment(None).unwrap();
    let worlds = experiment.islands_at(1).into_iter().map(|island| (island.name, island.rules.name.clone()));
    assert_eq!(Vec::from_iter(worlds), [("west", "rising"), ("east", "drought")].map(|(a, b)| (a.into(), b.into())));
}

#[test]
fn a_replay_that_is_kept_goes_as_it_was_shown() {
    let mut window = on_the_world_of("genetic");
    window.act(Request::Replay { origin: 2, steps: 3 });
    let replays = |window: &TestWindow| window.tab::<CompareTab>().replays.as_ref().unwrap().work.answer().cloned();
    window.until(|window| replays(window).is_some_and(|all| all.futures.iter().all(|it| it.curve.len() == 3)));
    let futures = replays(&window).unwrap().futures;
    assert_eq!(futures.len() as u64, REPLAYS);
    assert!(futures[1..].iter().all(|other| other.curve != futures[0].curve));

    window.act(RunAction::Replay { origin: 2, seed: futures[7].seed, steps: 3 });
    window.until(|window| window.record().progress.step == 5);
    let means: Vec<f64> = window.record().history.rows()[2..].iter().map(|row| row.mean).collect();
    assert!(means.iter().zip(&futures[7].curve).all(|(a, b)| (a - b).abs() < 1e-9), "{means:?}");
}

#[test]
fn slowing_the_hands_changes_the_world() {
    let mut window = on_the_world_of("nes");
    window.area("30 taps a second");
    let pos = window.hold_and_move("tap speed", vec2(-400.0, 0.0));
    window.area("ands manage 5 taps a second");
    window.let_go(pos);
    window.until(|window| window.next_islands()[0].rules.hands.tap == Some(12));
    window.generation();
    window.click("Watch tab");
    window.area("WAIT FOR I");
    assert_eq!(window.errors(), [""; 0]);
}
