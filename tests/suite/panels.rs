//! The window's panels, driven through egui with no display.

use std::time::Duration;

use egui::{Event, Key, Modifiers, PointerButton, Pos2, Rect, Shape, accesskit::Role, vec2};
use egui_kittest::{Harness, kittest::Queryable};
use tetrarium::{
    base::{Seed, Stop, files::Source},
    game::Game,
    lab::{Experiment, Openable, PRESETS, Run, RunRecord},
    settings::Value,
    window::{App, Mode, Places},
};

use crate::{
    presets::shrunken,
    support::{Desk, wait_until},
};

struct Window {
    harness: Harness<'static, (App, bool)>,
    desk: Desk,
}

impl Window {
    /// On a paused run of `preset` that has had three steps.
    fn on(preset: &str) -> Self {
        let desk = Desk::new();
        let mut run = Run::create(shrunken(preset), &desk.path("run")).unwrap();
        (0..3).for_each(|_| drop(run.step(&Stop::default()).unwrap()));
        run.save().unwrap();
        let mut app = App::new(Places::within(&desk.path("data")));
        app.pace = Duration::ZERO;
        app.adopt(run);
        // Fonts take effect from the frame after they are set.
        let frame = |context: &egui::Context, (app, ready): &mut (App, bool)| {
            if std::mem::replace(ready, true) { app.update(context) } else { App::prepare(context) }
        };
        let builder = Harness::builder().with_size(vec2(1400.0, 900.0)).with_step_dt(1.0 / 30.0);
        let mut window = Self { harness: builder.build_state(frame, (app, false)), desk };
        window.harness.run_steps(2);
        window
    }

    fn app(&mut self) -> &mut App {
        &mut self.harness.state_mut().0
    }

    fn record(&mut self) -> RunRecord {
        RunRecord::clone(self.app().session.as_ref().unwrap().record())
    }

    fn game(&mut self) -> Game {
        *self.app().watch.actor.as_ref().unwrap().playback.game()
    }

    fn area(&self, label: &str) -> Rect {
        let matches = self.harness.query_all_by_label_contains(label);
        // An exact match wins, and then the highest.
        let node = matches.min_by_key(|node| {
            (node.label().or(node.value()).as_deref() != Some(label), node.raw_bounds().unwrap().y0 as i64)
        });
        let bounds = node.unwrap_or_else(|| panic!("nothing is labelled {label}")).raw_bounds().unwrap();
        Rect::from_x_y_ranges(bounds.x0 as f32..=bounds.x1 as f32, bounds.y0 as f32..=bounds.y1 as f32)
    }

    fn send(&mut self, event: Event) {
        self.harness.input_mut().events.push(event);
        self.harness.run_steps(2);
    }

    fn click_at(&mut self, pos: Pos2) {
        self.send(Event::PointerMoved(pos));
        for pressed in [true, false] {
            self.send(Event::PointerButton {
                pos,
                button: PointerButton::Primary,
                pressed,
                modifiers: Modifiers::NONE,
            });
        }
    }

    fn click(&mut self, label: &str) {
        self.click_at(self.area(label).center());
    }

    fn press(&mut self, key: Key, modifiers: Modifiers) {
        for pressed in [true, false] {
            self.send(Event::Key { key, physical_key: None, pressed, repeat: false, modifiers });
        }
    }

    #[track_caller]
    fn until(&mut self, done: impl Fn(&mut Self) -> bool) {
        wait_until(|| {
            self.harness.step();
            done(self)
        });
    }

    fn generation(&mut self) {
        let step = self.record().progress.step;
        self.click("One generation");
        self.until(|window| window.record().progress.step == step + 1);
    }

    /// Every text that is drawn, and where.
    fn texts(&self) -> Vec<(String, Pos2)> {
        let text = |shape: &egui::epaint::ClippedShape| match &shape.shape {
            Shape::Text(text) => Some((text.galley.text().to_string(), text.visual_bounding_rect().center())),
            _ => None,
        };
        self.harness.output().shapes.iter().filter_map(text).collect()
    }

    fn find(&self, part: &str) -> Option<(String, Pos2)> {
        self.texts().into_iter().find(|(text, _)| text.contains(part))
    }
}

#[test]
fn a_moved_slider_marks_the_chart_and_train_repeats_the_run() {
    let mut window = Window::on("quickstart");
    window.click_at(window.area("mutation_rate").right_center() - vec2(2.0, 0.0));
    window.generation();
    window.generation();
    assert!(window.find("mutation rate 10 % → 100 %").is_some());
    window.app().close().unwrap();
    window.desk.run("train run/experiment.ron --out again --steps 5");
    assert_eq!(window.desk.results("again"), window.desk.results("run"));
    let logged = Experiment::parse(&Source::read(&window.desk.path("run/experiment.ron")).unwrap()).unwrap().changes;
    assert_eq!((logged.len(), logged[0].step, &logged[0].value), (1, 4, &Value::Number(1.0)));
}

#[test]
fn a_typed_value_applies_or_is_refused_and_can_be_reset() {
    let mut window = Window::on("quickstart");
    window.type_in("mutation_size", "lots");
    assert!(window.find("mutation_size must be a number from 0 to 100").is_some());
    window.type_in("mutation_size", "2.5");
    window.until(|window| {
        window.record().experiment.changes.first().is_some_and(|change| change.value == Value::Number(2.5))
    });
    window.click("↺");
    window.until(|window| window.record().experiment.changes.is_empty());
}

#[test]
fn a_picked_individual_plays_the_game_that_earned_its_fitness_and_stays_on_view() {
    let mut window = Window::on("quickstart");
    window.click("rank 3");
    window.generation();
    window.click("Game 1 of 2");
    window.click("Game 2: fitness");
    window.click("End of the game");
    window.until(|window| window.app().watch.seeking.is_none());
    let watch = &window.app().watch;
    let (individual, _) = watch.subject.as_ref().unwrap();
    assert_eq!(watch.actor.as_ref().unwrap().playback.fitness(), Some(individual.member.games[1].fitness));
    assert!(window.find("Rank 3 of generation 3").is_some());

    let end = window.game().tally.pieces;
    window.press(Key::ArrowLeft, Modifiers::SHIFT);
    assert_eq!(window.game().tally.pieces, end - 1);
    window.click("Follow");
    assert!(window.find("Leader of generation 4").is_some());
}

#[test]
fn a_hovered_move_follows_the_frame_on_view() {
    let mut window = Window::on("quickstart");
    window.click("Next piece");
    window.send(Event::PointerMoved(window.find("BEST MOVES").unwrap().1 + vec2(0.0, 22.0)));
    let tip = |window: &Window| window.find("row transitions  ").unwrap().0;
    let first = tip(&window);
    window.press(Key::ArrowRight, Modifiers::SHIFT);
    assert_ne!(tip(&window), first);
    window.press(Key::ArrowLeft, Modifiers::SHIFT);
    assert_eq!(tip(&window), first);
}

#[test]
fn clicking_the_chart_shows_that_steps_leader() {
    let mut window = Window::on("quickstart");
    window.click_at(window.area("best").center() + vec2(10.0, 80.0));
    assert!(window.find("Leader of generation 1").is_some());
}

#[test]
fn parents_marked_by_hand_breed_the_next_generation_and_are_logged() {
    let mut window = Window::on("quickstart");
    window.click("rank 8");
    let chosen = window.app().watch.subject.as_ref().unwrap().0.member.player.clone();
    window.click("Mark as parent");
    window.click("Breed from these");
    window.until(|window| window.record().progress.step == 4);
    let snapshot = window.app().session.as_ref().unwrap().status.snapshot.clone().unwrap();
    let children: Vec<_> = snapshot.members.iter().filter(|member| member.id.step == 4).collect();
    assert!(children.len() == 7 && children.iter().all(|child| child.parents[0].player.genes() == chosen.genes()));
    window.app().close().unwrap();
    window.desk.run("train run/experiment.ron --out again --steps 4");
    assert_eq!(window.desk.results("again"), window.desk.results("run"));
}

#[test]
fn a_mutant_races_its_parent_with_the_changes_lit() {
    let mut window = Window::on("quickstart");
    window.click("Mutate");
    let race = window.app().race.as_ref().unwrap();
    let [parent, child] = [0, 1].map(|lane| &race.lanes[lane].actor.playback);
    assert_eq!(parent.game().seed(), child.game().seed());
    assert_ne!(parent.player().unwrap().genes(), child.player().unwrap().genes());
    assert!(window.find("Mutant, ").is_some());
}

#[test]
fn a_fork_trains_beside_its_original() {
    let mut window = Window::on("quickstart");
    window.click("Restart");
    window.click("Fork from here");
    window.until(|window| !window.app().overlays.is_empty());
    window.click_at(window.area("mutation_size").right_center() - vec2(2.0, 0.0));
    window.generation();
    window.until(|window| window.app().overlays[0].record.progress.step == 4);
    let (fork, original) = (window.record(), window.app().overlays[0].record.clone());
    assert_eq!(fork.history.rows()[2].mean, original.history.rows()[2].mean);
    assert_ne!(fork.history.rows()[3].own, original.history.rows()[3].own);
}

#[test]
fn a_setting_that_needs_a_restart_waits_for_one() {
    let mut window = Window::on("quickstart");
    window.send(Event::PointerMoved(window.area("mutation_rate").center()));
    window.send(Event::MouseWheel {
        unit: egui::MouseWheelUnit::Point,
        delta: vec2(0.0, -5_000.0),
        modifiers: Modifiers::NONE,
    });
    window.harness.run_steps(30);
    window.click("scale_inputs");
    assert!(window.record().experiment.changes.is_empty());
    window.click("Restart to apply");
    assert_eq!(window.record().experiment.settings.find("scale_inputs").unwrap().1, Value::Flag(true));
    assert_eq!(window.app().overlays[0].record.progress.step, 3);
}

#[test]
fn a_person_takes_over_plays_and_hands_back() {
    let mut window = Window::on("quickstart");
    window.click("Take over");
    let pieces = |window: &mut Window| window.app().play.as_ref().unwrap().actor.playback.game().tally.pieces;
    let before = pieces(&mut window);
    window.press(Key::Space, Modifiers::NONE);
    assert_eq!(pieces(&mut window), before + 1);
    assert!(window.find("BEST MOVES").is_none());
    window.press(Key::H, Modifiers::NONE);
    assert!(window.find("BEST MOVES").is_some());
    window.click("Hand back");
    window.until(|window| pieces(window) > before + 3);
}

#[test]
fn rules_are_edited_checked_and_trained_on() {
    let mut window = Window::on("quickstart");
    window.click("Rules");
    assert_eq!(window.app().mode, Mode::Rules);
    let slider = window.harness.get_by_role_and_label(Role::Slider, "Width").raw_bounds().unwrap();
    window.click_at(Pos2::new(slider.x1 as f32 - 2.0, slider.y0 as f32 + 8.0));
    let far_corner = window.area("piece O").right_bottom() - vec2(5.0, 5.0);
    window.click_at(far_corner);
    assert!(window.find("piece O: ").is_some());
    window.click_at(far_corner);
    window.click_at(window.find("BEST MOVES").unwrap().1 - vec2(120.0, 0.0));
    assert_eq!(window.app().editor.as_ref().unwrap().well.cells(), 1);
    window.click("Train on these");
    assert_eq!(window.record().experiment.rules.width, 16);
}

#[test]
fn a_bad_file_gives_a_message_and_the_window_lives_on() {
    let mut window = Window::on("quickstart");
    window.desk.write("bad.ron", "(settings: {\"populaton\": 5})");
    window.click("Open");
    window.click("A preset, player");
    window.click("🖊");
    window.press(Key::A, Modifiers::COMMAND);
    window.send(Event::Text(window.desk.path("bad.ron").display().to_string()));
    window.press(Key::Enter, Modifiers::NONE);
    window.until(|window| window.find("did you mean `population`").is_some());
    window.generation();
}

#[test]
fn a_paused_window_asks_for_no_frames() {
    let mut window = Window::on("quickstart");
    window.click("Pause");
    window.send(Event::PointerGone);
    assert!(window.harness.try_run().is_ok());
    window.press(Key::Space, Modifiers::NONE);
    assert!(window.harness.try_run().is_err());
}

#[test]
fn every_preset_shows_in_every_tab_at_any_size() {
    for preset in PRESETS.names() {
        let mut window = Window::on(preset);
        assert!(window.find("Leader of ").is_some(), "{preset}");
        for tab in ["Race", "Play", "Rules", "Watch"] {
            window.click(tab);
            for size in
                [vec2(0.0, 0.0), vec2(481.0, 321.0), vec2(901.0, 521.0), vec2(500.0, 1500.0), vec2(1400.0, 900.0)]
            {
                window.harness.set_size(size).run_steps(1);
            }
            window.harness.step();
        }
        assert!(
            window.app().messages.0.iter().all(|message| !message.is_error),
            "{preset}: {:?}",
            window.app().messages.0[0].text
        );
    }
}

#[test]
fn with_no_display_the_program_points_to_train() {
    if cfg!(target_os = "linux") {
        let desk = Desk::new();
        let output = desk.command("").output().unwrap();
        assert!(output.status.code() == Some(1) && String::from_utf8_lossy(&output.stderr).contains("tetrarium train"));
        assert!(!desk.path("data").exists());
    }
}

#[test]
fn a_study_opens_with_its_cases_and_a_failed_bot_is_reported() {
    let mut window = Window::on("melax");
    window.desk.run("study q-table-rows --out rows --seeds 2 --steps 2");
    let folder = window.desk.path("rows");
    window.app().open(Openable::read(&folder).unwrap(), &folder, Seed(0)).unwrap();
    window.harness.run_steps(3);
    assert!(window.texts().iter().any(|(text, _)| text == "top_rows=3"));
    window.click("Close");
    assert!(window.app().study.is_none());

    window.app().open(Openable::find("tbp:./absent").unwrap(), "bot".as_ref(), Seed(0)).unwrap();
    window.harness.run_steps(3);
    assert!(window.app().messages.0.iter().any(|message| message.text.contains("cannot be started")));
}

impl Window {
    fn type_in(&mut self, field: &str, text: &str) {
        self.click(&format!("{field} field"));
        self.send(Event::Text(text.into()));
        self.press(Key::Enter, Modifiers::NONE);
    }

    fn shown(&mut self, setting: &str) -> Value {
        self.app().session.as_ref().unwrap().settings.find(setting).unwrap().1.clone()
    }

    fn save_as(&mut self, entry: &str, name: &str) {
        self.click("Save");
        self.click(entry);
        self.press(Key::A, Modifiers::COMMAND);
        self.send(Event::Text(name.into()));
        self.press(Key::Enter, Modifiers::NONE);
    }
}

#[test]
fn a_typed_number_means_what_its_field_shows_or_is_refused() {
    let mut window = Window::on("quickstart");
    for (text, rate) in [("0.6", 0.006), ("20", 0.2), ("0.5 %", 0.005), ("0,7", 0.005), ("1 0", 0.005)] {
        window.type_in("mutation_rate", text);
        assert_eq!(window.shown("mutation_rate"), Value::Number(rate), "{text}");
    }
    assert!(window.find("not `0,7`").is_some());
    window.click("Rules");
    for (text, odds) in [("2.5", 2.5), ("0,5", 2.5), ("1 5", 2.5)] {
        window.type_in("odds of O", text);
        let pieces = &window.app().editor.as_ref().unwrap().book.pieces;
        assert_eq!(pieces.iter().find(|piece| piece.letter == "O").unwrap().weight, odds, "{text}");
    }
}

#[test]
fn a_restart_keeps_the_planned_length_and_the_scheduled_changes() {
    let mut window = Window::on("quickstart");
    let plan = r#"(steps: 70, settings: {"population": 8, "max_pieces": 20}, changes: [
        (step: 2, setting: "population", value: 6), (step: 50, setting: "mutation_size", value: 2)])"#;
    let mut run =
        Run::create(Experiment::parse(&Source::new("plan", plan)).unwrap(), &window.desk.path("plan")).unwrap();
    run.step(&Stop::default()).unwrap();
    let scheduled = run.record.experiment.changes.clone();
    window.app().adopt(run);
    window.generation();
    window.type_in("mutation_size", "3");
    window.generation();
    window.click("Restart");
    window.click("With the same seed");
    window.until(|window| window.record().folder != window.desk.path("plan"));
    let Experiment { steps, changes, settings, .. } = window.record().experiment;
    assert_eq!((steps, &changes[..]), (70, &scheduled[..]));
    assert_eq!(["population", "mutation_size"].map(|name| settings.find(name).unwrap().1.to_string()), ["8", "3"]);
    assert_eq!(RunRecord::read(&window.desk.path("plan")).unwrap().experiment.steps, 70);
}

#[test]
fn two_players_with_one_title_are_both_kept_under_different_names() {
    let mut window = Window::on("quickstart");
    for name in ["dt10", "dt20"] {
        window
            .app()
            .open(Openable::find(&format!("players/{name}")).unwrap(), "champion.ron".as_ref(), Seed(0))
            .unwrap();
        window.harness.run_steps(2);
        window.click("Pin");
    }
    assert!(window.app().pinned.iter().map(|pinned| &pinned.name).eq(["champion", "champion (2)"]));
}

#[test]
fn saving_over_a_file_asks_first() {
    let mut window = Window::on("quickstart");
    window.desk.write("mine.ron", "my notes");
    window.save_as("The champion", &window.desk.path("mine.ron").display().to_string());
    window.until(|window| window.find("Do you want to overwrite").is_some());
    assert_eq!(window.desk.read("mine.ron"), "my notes");
}

#[test]
fn recent_runs_open_and_are_deleted_only_after_a_yes() {
    let mut window = Window::on("quickstart");
    for folder in ["data/runs/own", "elsewhere"] {
        Run::create(shrunken("quickstart"), &window.desk.path(folder)).unwrap();
    }
    // As the first release left it.
    window.desk.write("data/last-run", window.desk.path("elsewhere").display().to_string());
    window.desk.write("elsewhere/notes.txt", "mine");
    window.click("Open");
    window.click("Recent runs");
    window.until(|window| window.find("elsewhere").is_some());
    window.click("Delete elsewhere");
    assert!(window.desk.path("elsewhere/checkpoint.bin").exists());
    window.click("Delete for good");
    window.until(|window| window.find("elsewhere").is_none());
    assert!(!window.desk.path("elsewhere/checkpoint.bin").exists() && window.desk.path("elsewhere/notes.txt").exists());
    window.click("Open own");
    window.until(|window| window.record().folder.ends_with("own"));
}

#[test]
fn a_default_run_is_discarded_only_if_it_is_young_and_untouched() {
    for (age, touched, kept) in [(0, false, false), (0, true, true), (61, false, true)] {
        let mut window = Window::on("quickstart");
        window.app().start_default_run(shrunken("quickstart")).unwrap();
        let started = window.app().session.as_mut().unwrap().untouched_since.as_mut().unwrap();
        *started -= Duration::from_secs(age);
        window.harness.run_steps(2);
        if touched {
            window.type_in("mutation_size", "3");
        }
        let folder = window.record().folder;
        window.app().close().unwrap();
        assert_eq!(folder.exists(), kept);
        assert!(window.desk.path("run/checkpoint.bin").exists());
    }
}

#[test]
fn a_large_run_is_announced_with_its_folder() {
    let mut window = Window::on("quickstart");
    let weights = std::fs::File::create(window.desk.path("run/champion.safetensors")).unwrap();
    weights.set_len(150_000_000).unwrap();
    window.until(|window| window.find("This run takes 150").is_some_and(|(text, _)| text.ends_with("run.")));
}
