//! Previews, the landscape, editing by hand, comparisons and lessons.

use super::*;
use crate::{
    base::Seed,
    lab::{Fate, study::Findings},
    window::{
        shell::{FileAction, Preview, RunAction, TransportAction},
        tabs::{
            compare::CompareTab,
            workbench::{WorkbenchTab, bench::WorkbenchAction},
        },
    },
};

impl TestWindow {
    fn preview(&self) -> Option<&Preview> {
        self.app.shell.previews.latest.answer().filter(|_| !self.app.shell.previews.latest.is_busy())
    }

    fn fates(&mut self) -> [usize; 4] {
        self.until(|window| matches!(window.preview(), Some(Preview::Mutants(..))));
        let Some(Preview::Mutants(batch, ..)) = self.preview() else { unreachable!() };
        [Fate::Broken, Fate::Worse, Fate::Alike, Fate::Better].map(|fate| batch.count(fate))
    }

    pub(super) fn search(&mut self, words: &str) {
        self.click("settings search");
        self.enter(words);
    }

    /// Moves the pointer over the stage until a tip with these words shows.
    pub(super) fn point_until(&mut self, area: Rect, words: &str) -> Pos2 {
        let points = (0..30u8)
            .flat_map(|x| (0..60u8).map(move |y| area.lerp_inside(vec2(f32::from(x) / 30.0, f32::from(y) / 60.0))));
        let mut shows = |&point: &Pos2| {
            self.send(Event::PointerMoved(point));
            self.find(words).is_some()
        };
        let found = points.into_iter().find(|point| shows(point));
        found.unwrap_or_else(|| panic!("no `{words}` within {area:?}, among {:?}", self.areas))
    }

    fn measured(&mut self) -> [f64; 2] {
        self.until(|window| {
            window
                .tab::<WorkbenchTab>()
                .bench
                .as_ref()
                .is_some_and(|it| it.fitness.answer().is_some() && !it.fitness.is_busy())
        });
        *self.tab::<WorkbenchTab>().bench.as_ref().unwrap().fitness.answer().unwrap()
    }
}

#[test]
fn mutants_answer_the_sliders_and_change_nothing_that_is_learned() {
    let mut window = TestWindow::evolved(12);
    window.type_in("mutation_rate", "0");
    assert_eq!(window.fates(), [0, 0, 300, 0]);
    window.slide_to_the_end("mutation_rate");
    window.slide_to_the_end("mutation_size");
    let [broken, worse, ..] = window.fates();
    assert!(broken + worse > 150);

    let dots = window.area("preview");
    let face = window.point_until(dots, "Click to watch them side by side");
    window.click_at(face);
    window.area("A mutant beside its parent. ");
    let [parent, mutant] = [0, 1].map(|lane| window.app.on_view().games()[lane].playback().game().seed());
    let leader = &window.run().status.last_step.as_ref().unwrap().population.individuals[0].1;
    assert_eq!([parent, mutant], [leader.games[0].seed; 2]);

    window.click("mutation_rate reset");
    window.click("mutation_size reset");
    window.generation();
    assert!(window.record().experiment.changes.is_empty());
    window.check_that_the_run_repeats();
}

#[test]
fn selection_and_fitness_sliders_have_previews_of_their_own() {
    let mut window = TestWindow::evolved(12);
    window.type_in("tournament_size", "1");
    window.until(|window| matches!(window.preview(), Some(Preview::Children(each)) if each.iter().all(|it| (it - 59.0 / 60.0).abs() < 1e-9)));
    window.search("piece survived");
    window.type_in("reward_pieces", "-20");
    window.until(
        |window| matches!(window.preview(), Some(Preview::Ranking(places)) if places[0] > 50 && places[59] < 10),
    );
}

#[test]
fn reset_goes_back_to_the_preset_even_after_a_restart() {
    let mut window = TestWindow::on("quickstart");
    window.type_in("mutation_rate", "40");
    let folder = window.record().folder.clone();
    window.act(RunAction::Restart(Seed(2)));
    window.until(|window| window.record().folder != folder);
    assert_eq!(RunRecord::read(&window.record().folder).unwrap().experiment.usual, window.record().experiment.usual);
    window.click("mutation_rate reset");
    assert_eq!(window.run().settings.find("mutation_rate").unwrap().1.number(), Some(0.015));
}

#[test]
fn the_landscape_fills_in_takes_two_weights_as_axes_and_any_point_can_be_watched() {
    let mut window = TestWindow::evolved(12);
    window.click("Family tab");
    window.click("enlarge");
    window.area("1,089 players");
    window.click("Across menu");
    window.click("holes → node 1");
    window.area("Across: holes → node 1");
    let map = window.area("landscape");
    window.click_at(map.min + Vec2::splat(2.0));
    let leader = &window.run().status.last_step.as_ref().unwrap().population.individuals[0].1.player;
    let watched = &window.tab::<WatchTab>().player.as_ref().unwrap().saved.player;
    assert_eq!(watched.genes().iter().zip(leader.genes()).filter(|(new, old)| new != old).count(), 2);
}

#[test]
fn a_network_is_edited_by_hand_measured_undone_and_put_into_the_population() {
    let mut window = TestWindow::evolved(12);
    window.click("Watch tab");
    window.click("Edit");
    window.click("Pause the game");
    let [before, same] = window.measured();
    assert_eq!(before, same);

    // Until the network is drawn, "holes" would be found in the list of weights.
    let legend = window.area("pulls down");
    let network = Rect::from_min_max(window.area("holes").right_top(), legend.right_top());
    let pos = window.point_until(network, "Drag up or down");
    let button = |pos, pressed| Event::PointerButton {
        pos,
        button: PointerButton::Primary,
        pressed,
        modifiers: Modifiers::NONE,
    };
    window.send(button(pos, true));
    window.send(Event::PointerMoved(pos - vec2(0.0, 60.0)));
    window.send(button(pos - vec2(0.0, 60.0), false));
    let bench = window.tab::<WorkbenchTab>().bench.as_ref().unwrap();
    let [edit] = bench.edits.weights[..] else { panic!("one edit") };
    assert!(
        edit.value > bench.old[edit.gene] && bench.game.playback().player().unwrap().genes()[edit.gene] == edit.value
    );
    window.press(Key::Z, Modifiers::COMMAND);

    // With its last layer silenced, it values every move alike.
    window.act(WorkbenchAction::SwitchNode(7, (48..54).collect()));
    assert!(window.measured()[1] < before / 5.0);
    let edited = window.tab::<WorkbenchTab>().bench.as_ref().unwrap().player.clone();
    window.click("Put into the population");
    window.generation();
    let population = &window.run().status.last_step.as_ref().unwrap().population;
    assert_eq!(population.individuals.iter().filter(|(_, it)| it.player.genes() == edited.genes()).count(), 1);
    window.click("Undo");
    assert_eq!(window.measured(), [before; 2]);
    window.check_that_the_run_repeats();
}

#[test]
fn a_mutation_is_listed_reverted_and_followed_to_the_first_disagreement() {
    let mut window = TestWindow::evolved(12);
    window.slide_to_the_end("mutation_rate");
    window.click("Watch tab");
    window.click("Mutate");
    window.click("Inspect");
    window.click("holes → node 1 switch");
    let bench = window.tab::<WorkbenchTab>().bench.as_ref().unwrap();
    assert!(bench.player.genes()[0] == bench.old[0] && bench.player.genes()[1] != bench.old[1]);

    window.click("First disagreement");
    window.area("They first disagree");
    window.until(|window| {
        window.app.on_view().games().iter().all(|lane| lane.seeking.is_none() && lane.playback().decision().is_some())
    });
    let [parent, child] = [0, 1].map(|lane| window.app.on_view().games()[lane].playback().decision().unwrap());
    assert!(parent.0 == child.0 && parent.1 != child.1);
}

#[test]
fn five_values_run_side_by_side_save_as_a_study_and_one_is_kept() {
    let mut window = TestWindow::on("quickstart");
    let leader = window.run().status.last_step.as_ref().unwrap().population.individuals[0].1.player.clone();
    window.click("Try five values");
    window.click("From the start menu");
    window.click("From generation 3");
    window.area("The mean fitness at the end came out highest with");
    let comparison = window.tab::<CompareTab>().comparison.as_ref().unwrap();
    assert_eq!(comparison.labels, ["0 %", "0.45 %", "1.5 %", "17 %", "100 %"]);
    assert!(comparison.columns()[0].diversity < comparison.columns()[4].diversity);
    assert_eq!(comparison.study.base.chosen_parents[0].player.genes(), leader.genes());

    window.act(ShellAction::File(FileAction::SaveStudy(comparison.folder.clone()), window.path("study")));
    let [findings] = &Findings::gather(&[window.path("study")]).unwrap()[..] else { panic!("one study") };
    assert!(findings.missing == 0 && findings.cases.len() == 5 && findings.cases[0].runs.len() == 6);
    window.click("keep 17 %");
    window.until(|window| window.record().progress.step == 30);
    assert_eq!(window.run().settings.find("mutation_rate").unwrap().1.number(), Some(0.17));
    window.generation();
}

#[test]
fn a_race_ends_at_its_finish_line_with_a_winner_by_the_runs_fitness() {
    let mut window = TestWindow::on("quickstart");
    window.click("Compare tab");
    window.click("Race players");
    window.click("To piece 500 menu");
    window.click("100");
    window.act(TransportAction::Speed(9));
    window.area("Winner");
    let strong = window.app.on_view().games()[1].playback();
    assert_eq!(
        (strong.game().tally.pieces, strong.fitness()),
        (100, Some(100.0 + 10.0 * strong.game().tally.lines as f64))
    );
}

#[test]
fn a_lesson_asks_for_a_guess_points_at_its_slider_and_ends_on_the_users_result() {
    let mut window = TestWindow::on("quickstart");
    window.search("garbage");
    window.click("Lessons menu");
    window.click("Too little and too much");
    window.area("Read: step 1 of 5");
    window.click("Next");
    window.click("guess 3");
    assert_eq!(window.app.shell.pace, Pace::Automatic);
    window.click("More settings");
    window.click("Needs a restart");
    let ringed = window.area("mutation_rate slider");
    window.send(Event::MouseWheel {
        unit: egui::MouseWheelUnit::Point,
        delta: vec2(0.0, -900.0),
        modifiers: Modifiers::NONE,
    });
    assert_eq!(window.area("mutation_rate slider"), ringed);
    window.slide_to_the_end("mutation_rate");
    window.click("Now run the experiment");
    window.area("You guessed “100 %”. In your runs it was 2 %.");
    let table = window.save("The chart, as CSV", "Export every step", "chart.csv");
    let last = window.tab::<CompareTab>().comparison.as_ref().unwrap().columns().last().unwrap().curve.clone();
    let [mean, low, high] = last[last.len() - 1];
    assert!(
        table.starts_with("mutation_rate,step,mean")
            && table.ends_with(&format!("\n1,{},{mean},{low},{high}\n", last.len())),
        "{table}"
    );
    window.click("End the lesson");
    assert!(window.app.shell.lesson.is_none());
}

#[test]
fn a_style_in_the_grid_is_watched_with_a_click() {
    let mut window = TestWindow::on("map-elites");
    window.click("Generation tab");
    let grid = window.area("styles");
    let cell = window.point_until(grid, "The best of this style");
    window.click_at(cell);
    window.until(|window| {
        window.app.shell.shows::<WatchTab>() && window.tab::<WatchTab>().subject.as_ref().unwrap().0.step == 3
    });
}
