//! Settings, restarts and files.

use super::*;
use crate::{
    base::{Seed, files::Source},
    lab::{Experiment, Openable, Row},
    play::Playback,
    settings::Value,
    window::{
        shell::{FileAction, RunAction, ShelfAction},
        tabs::rules::RulesTab,
    },
};

impl TestWindow {
    /// Closes the window, and checks that the run's `experiment.ron` trains to the same rows.
    pub(super) fn check_that_the_run_repeats(&mut self) {
        let untimed = |record: &RunRecord| {
            let rows = record.history.rows().iter();
            rows.map(|row| Row { seconds: 0.0, ..Row::clone(row) }).collect::<Vec<_>>()
        };
        let shown = self.record().clone();
        self.app.close().unwrap();
        let experiment = Experiment::parse(&Source::read(&shown.folder.join("experiment.ron")).unwrap()).unwrap();
        let mut again = Run::create(experiment, &self.path("again")).unwrap();
        (0..shown.progress.step).for_each(|_| drop(again.step(&Stop::default()).unwrap()));
        assert_eq!(untimed(&again.record), untimed(&shown));
    }
}

#[test]
fn a_moved_slider_marks_the_chart_and_the_run_repeats() {
    let mut window = TestWindow::on("four-lines");
    window.slide_to_the_end("mutation_rate");
    window.generation();
    window.generation();
    window.area("mutation rate 10 % → 100 %");
    let [change] = &window.record().experiment.changes[..] else { panic!("one change") };
    assert_eq!((change.step, &change.value), (4, &Value::Number(1.0)));
    window.check_that_the_run_repeats();
}

#[test]
fn a_typed_value_applies_or_is_refused_and_can_be_reset() {
    let mut window = TestWindow::on("four-lines");
    window.type_in("mutation_size", "lots");
    window.area("mutation_size must be a number from 0 to 100");
    window.type_in("mutation_size", "2.5");
    window.until(|window| window.record().experiment.changes.iter().any(|change| change.value == Value::Number(2.5)));
    window.click("↺");
    window.until(|window| window.record().experiment.changes.is_empty());
}

#[test]
fn a_typed_number_means_what_its_field_shows_or_is_refused() {
    let mut window = TestWindow::on("four-lines");
    for (text, rate) in [("0.6", 0.006), ("20", 0.2), ("0.5 %", 0.005), ("0,7", 0.005), ("1 0", 0.005)] {
        window.type_in("mutation_rate", text);
        assert_eq!(window.run().settings.find("mutation_rate").unwrap().1, Value::Number(rate), "{text}");
    }
    window.area("not `0,7`");
    window.edit_rules();
    for (text, odds) in [("2.5", 2.5), ("0,5", 2.5), ("1 5", 2.5)] {
        window.type_in("odds of O", text);
        let pieces = &window.tab::<RulesTab>().editor.as_ref().unwrap().draft.book.pieces;
        assert_eq!(pieces.iter().find(|piece| piece.letter == "O").unwrap().weight, odds, "{text}");
    }
}

#[test]
fn parents_marked_by_hand_breed_the_next_generation_and_the_run_repeats() {
    let mut window = TestWindow::on("four-lines");
    window.click("rank 8");
    let chosen = window.tab::<WatchTab>().player.clone().unwrap().saved.player;
    window.click("Mark as parent");
    window.click("Breed from these");
    window.until(|window| window.record().progress.step == 4);
    let population = window.run().status.last_step.as_ref().unwrap().population.clone();
    let children: Vec<_> =
        population.individuals.iter().map(|(_, it)| it).filter(|individual| individual.id.step == 4).collect();
    assert!(children.len() == 7 && children.iter().all(|child| child.parents[0].player.genes() == chosen.genes()));
    window.check_that_the_run_repeats();
}

#[test]
fn two_players_with_one_title_are_both_kept_under_different_names() {
    let mut window = TestWindow::on("four-lines");
    for rank in [0, 1, 0] {
        window.click(&format!("rank {}", rank + 1));
        let mut player = window.tab::<WatchTab>().player.clone().unwrap();
        player.name = "champion".into();
        window.act(ShelfAction::Pin(player));
    }
    assert!(window.app.shell.shelf.players().map(|pinned| &pinned.name).eq(["champion", "champion (2)"]));
}

#[test]
fn a_setting_that_needs_a_restart_waits_for_one() {
    let mut window = TestWindow::on("four-lines");
    window.search("scale");
    window.click("scale_inputs");
    assert!(window.record().experiment.changes.is_empty());
    window.click("Restart to apply");
    window.until(|window| window.record().experiment.settings.find("scale_inputs").unwrap().1 == Value::Flag(true));
    assert_eq!(window.app.shell.runs.overlays[0].record.progress.step, 3);
}

#[test]
fn a_restart_keeps_the_planned_length_and_the_scheduled_changes() {
    let mut window = TestWindow::on("four-lines");
    let plan = r#"(steps: 70, settings: {"population": 8, "max_pieces": 20}, changes: [
        (step: 2, setting: "population", value: 6), (step: 50, setting: "mutation_rate", value: 0.5)])"#;
    let plan = Experiment::parse(&Source::new("plan", plan)).unwrap();
    window.act(Action::Adopt(Run::create(plan.clone(), &window.path("plan")).unwrap()));
    window.generation();
    window.generation();
    window.type_in("mutation_size", "3");
    window.generation();
    window.act(RunAction::Restart(Seed(1)));
    let Experiment { steps, changes, settings, .. } = &window.record().experiment;
    assert_eq!((*steps, &changes[..]), (70, &plan.changes[..]));
    assert_eq!(["population", "mutation_size"].map(|name| settings.find(name).unwrap().1.to_string()), ["8", "3"]);
    assert_eq!(RunRecord::read(&window.path("plan")).unwrap().experiment.steps, 70);
}

#[test]
fn a_bad_file_gives_a_message_and_the_window_lives_on() {
    let mut window = TestWindow::on("four-lines");
    fs::write(window.path("bad.ron"), r#"(settings: {"populaton": 5})"#).unwrap();
    window.click("File menu");
    window.click("A preset, player");
    window.click("🖊");
    window.enter(&window.path("bad.ron").display().to_string());
    window.area("did you mean `population`");
    window.generation();
}

#[test]
fn the_player_and_the_game_that_are_saved_are_those_on_the_stage() {
    let mut window = TestWindow::on("four-lines");
    window.click("rank 3");
    window.click("End of the game");
    window.until(|window| !window.app.is_moving());
    window.press(Key::ArrowLeft, Modifiers::SHIFT);
    window.save("The player on the stage", "Save the player", "player.ron");
    window.save("The game so far", "Save the game as a replay", "replay.ron");
    let third = RunRecord::read_with_population(&window.path("run")).unwrap().1.unwrap().individuals[2].clone();
    let Ok(Openable::Player(saved)) = Openable::read(&window.path("player.ron")) else { panic!("no player") };
    let Ok(Openable::Replay(replay)) = Openable::read(&window.path("replay.ron")) else { panic!("no replay") };
    assert_eq!(saved.player.genes(), third.player.genes());
    assert_eq!((replay.seed, Playback::of_replay(replay).length()), (third.games[0].seed, Some(third.games[0].pieces)));
}

#[test]
fn saving_over_a_file_asks_first() {
    let mut window = TestWindow::on("four-lines");
    fs::write(window.path("player.ron"), "my notes").unwrap();
    window.app.shell.screen.last_folder = Some(window.path(""));
    window.click("File menu");
    window.click("The champion");
    window.area("Save the player");
    window.press(Key::Enter, Modifiers::NONE);
    window.area("Do you want to overwrite");
    assert_eq!(fs::read_to_string(window.path("player.ron")).unwrap(), "my notes");
    window.click("Overwrite");
    window.area("Saved ");
    assert!(fs::read_to_string(window.path("player.ron")).unwrap().contains("Champion of"));
}

#[test]
fn recent_runs_open_and_are_deleted_only_after_a_yes() {
    let mut window = TestWindow::on("four-lines");
    for folder in ["data/runs/own", "elsewhere"] {
        Run::create(shrunken("four-lines"), &window.path(folder)).unwrap();
    }
    // As the first release left it.
    fs::write(window.path("data/last-run"), window.path("elsewhere").display().to_string()).unwrap();
    fs::write(window.path("elsewhere/notes.txt"), "mine").unwrap();
    window.click("File menu");
    window.click("Recent runs");
    window.click("Delete elsewhere");
    assert!(window.path("elsewhere/checkpoint.bin").exists());
    window.click("Delete for good");
    window.until(|window| window.find("elsewhere").is_none());
    assert!(!window.path("elsewhere/checkpoint.bin").exists() && window.path("elsewhere/notes.txt").exists());
    window.click("Open own");
    window.until(|window| window.record().folder.ends_with("own"));
}

#[test]
fn a_default_run_is_discarded_only_if_it_is_young_and_untouched() {
    for (age, touched, kept) in [(0, false, false), (0, true, true), (61, false, true)] {
        let mut window = TestWindow::on("four-lines");
        window.app.start_default_run(shrunken("four-lines")).unwrap();
        *window.app.shell.runs.current.as_mut().unwrap().untouched_since.as_mut().unwrap() -= Duration::from_secs(age);
        if touched {
            window.act(RunAction::Set("mutation_size", Value::Number(3.0)));
        }
        let folder = window.record().folder.clone();
        window.app.close().unwrap();
        assert_eq!(folder.exists(), kept);
        assert!(window.path("run/checkpoint.bin").exists());
    }
}

#[test]
fn a_large_run_is_announced_with_its_folder() {
    let mut window = TestWindow::on("four-lines");
    fs::File::create(window.path("run/champion.safetensors")).unwrap().set_len(150_000_000).unwrap();
    window.until(|window| window.find("This run takes 150").is_some_and(|(text, _)| text.ends_with("run.")));
}

#[test]
fn a_list_of_choices_stays_open_as_they_are_ticked() {
    let mut window = TestWindow::on("keypress-pro");
    window.search("inputs");
    assert!(window.find("Scale inputs").is_none(), "a setting that does not apply is not listed");
    window.click(" chosen menu");
    window.click("ground");
    window.area("Restart to apply");
    window.click("ground");
    window.until(|window| !window.run().awaits_restart());
}

#[test]
fn a_button_that_does_not_apply_stays_and_says_why() {
    let mut window = TestWindow::on("melax");
    let edit = window.area("Edit");
    window.send(Event::PointerMoved(edit.center()));
    window.area("This player has no weights to edit");
}

#[test]
fn presets_are_grouped_and_the_open_dialog_lists_only_what_opens() {
    let mut window = TestWindow::on("quickstart");
    window.click("quickstart menu");
    window.area("preset neat");
    assert!(window.find("melax-sarsa").is_none());
    window.click("Tables that learn");
    window.area("melax-sarsa");
    window.press(Key::Escape, Modifiers::NONE);

    window.app.shell.screen.last_folder = Some(window.path("run"));
    window.act(FileAction::OpenFile);
    window.area("champion.ron");
    assert!(window.find("metrics.csv").is_none() && window.find("births.bin").is_none());
}
