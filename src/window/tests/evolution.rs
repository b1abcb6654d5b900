//! The Generation and Family tabs, and going back.

use super::*;
use crate::{
    base::Seed,
    lab::{
        Experiment, Phase,
        lineage::{MilestoneKind, Place},
    },
    window::{
        benchmark::quickstart,
        shell::{Pick, Request, RunAction},
        tabs::{
            family::FamilyTab,
            generation::{GenerationTab, side::CardAction},
        },
    },
};

impl TestWindow {
    /// On the Generation tab of a whole `quickstart`, paused after `steps` generations.
    pub(super) fn evolved(steps: u64) -> Self {
        let mut window = Self::on("quickstart");
        let experiment = Experiment { seed: Some(Seed(1)), ..Experiment::find("presets/quickstart").unwrap() };
        let mut run = Run::create(experiment, &window.path("evolved")).unwrap();
        (0..steps).for_each(|_| drop(run.step(&Stop::default()).unwrap()));
        window.act(Action::Adopt(run));
        window.act(ShellAction::Pace(Pace::Automatic));
        window
    }

    fn shown(&self) -> Option<(u64, Phase)> {
        self.tab::<GenerationTab>().life().map(|life| (life.generation.population.step, life.phase().0))
    }

    fn click_on_step(&mut self, step: u64) {
        let chart = self.area("chart");
        let share = step as f32 / self.record().progress.step as f32;
        self.click_at(egui::pos2(egui::lerp(chart.left() + 42.0..=chart.right() - 12.0, share), chart.center().y));
    }
}

#[test]
fn training_waits_for_the_show_so_a_slider_acts_on_the_next_generation_seen() {
    let mut window = TestWindow::evolved(0);
    window.act(RunAction::ToggleTraining);
    window.until(|window| window.shown() == Some((1, Phase::Play)));
    window.area("60 of 60 alive, all in the very same game");
    window.click("Freeze the show");
    window.slide_to_the_end("mutation_rate");
    (0..200).for_each(|_| window.frame(Vec::new()));
    assert_eq!(window.record().progress.step, 1);

    window.click("Go on with the show");
    for phase in [Phase::Select, Phase::Breed, Phase::Play, Phase::Rank] {
        window.until(|window| window.shown() == Some((2, phase)));
    }
    let generation = window.tab::<GenerationTab>().life().unwrap().generation;
    assert!(generation.games.iter().all(|child| child.survivor || child.changed > 40));
}

#[test]
fn each_well_ends_as_one_of_its_players_real_games_did_and_can_be_watched() {
    let mut window = TestWindow::evolved(12);
    window.until(|window| window.shown() == Some((12, Phase::Rank)) && !window.tab::<GenerationTab>().is_moving());
    let generation = window.tab::<GenerationTab>().life().unwrap().generation;
    for (contestant, (_, individual)) in generation.games.iter().zip(&generation.population.individuals) {
        let end = contestant.still(usize::MAX);
        assert!(individual.games.iter().any(|game| (game.pieces, game.lines) == (end.pieces, end.lines)));
    }
    window.click("Replay");
    window.until(|window| window.shown() == Some((12, Phase::Play)));
    (0..20).for_each(|_| window.frame(Vec::new()));
    window.click("Freeze the show");
    let wells = window.area("wells");
    let well = window.point_until(wells, "Click to watch it");
    window.click_at(well);
    assert!(window.app.shell.shows::<WatchTab>() && window.tab::<WatchTab>().subject.as_ref().unwrap().0.step == 12);
}

#[test]
fn a_milestone_opens_just_before_it_happens() {
    let mut window = TestWindow::evolved(12);
    let milestones = &window.run().status.lineage.tree.milestones;
    let first_line = *milestones.iter().find(|it| it.kind == MilestoneKind::FirstLine).unwrap();
    window.act(Pick::Milestone(first_line));
    window.area(&format!("Generation {}: first line", first_line.step));
    window.until(|window| window.app.on_view().games()[0].seeking.is_none());
    let start = window.game();
    assert_eq!((Some(start.seed()), start.tally.lines), (first_line.game, 0));
    window.until(|window| window.game().tally.lines > 0);
    assert!(window.game().tally.pieces <= start.tally.pieces + 5);
}

#[test]
fn the_family_tab_zooms_ranks_the_mutations_and_lets_an_ancestor_be_watched() {
    let mut window = TestWindow::evolved(20);
    window.click("Family tab");
    window.click("mutation 1");
    window.area("child: ");
    let born = window.tab::<FamilyTab>().chosen.unwrap();
    let tree = window.area("tree");
    window.send(Event::PointerMoved(tree.center()));
    let unit = egui::MouseWheelUnit::Point;
    window.send(Event::MouseWheel { unit, delta: vec2(0.0, 200.0), modifiers: Modifiers::NONE });
    window.until(|window| window.tab::<FamilyTab>().zoom.is_some_and(|zoom| zoom.steps.1 - zoom.steps.0 < 15.0));
    window.click("Watch this one");
    let title = window.record().rank_title(born.step, born.rank);
    window.until(|window| window.app.on_view().games().first().is_some_and(|game| game.actor.title.ends_with(&title)));
}

#[test]
fn a_branch_starts_where_the_chart_was_clicked_and_both_futures_stay() {
    let mut window = TestWindow::evolved(12);
    let original = window.record().clone();
    window.click_on_step(6);
    window.until(|window| window.shown().is_some_and(|(step, _)| step == 6));
    window.click("Branch from 6");
    window.until(|window| window.record().folder != original.folder);
    window.slide_to_the_end("mutation_rate");
    window.generation();
    let [old, new] = [&original, window.record()].map(|record| record.history.rows().to_vec());
    assert!(new.len() == 7 && new[5].mean == old[5].mean && new[6].mean != old[6].mean);

    window.click("Original");
    window.until(|window| window.record().folder == original.folder);
    assert_eq!(window.record().progress.step, 12);
    window.area("From generation 6");
}

#[test]
fn undo_takes_a_slider_back_and_keeps_what_was_bred_under_it() {
    let mut window = TestWindow::on("quickstart");
    window.slide_to_the_end("mutation_rate");
    window.until(|window| !window.record().experiment.changes.is_empty());
    window.press(Key::Z, Modifiers::COMMAND);
    window.until(|window| window.record().experiment.changes.is_empty());
    assert!(window.app.shell.runs.branches.all.is_empty());

    window.slide_to_the_end("mutation_rate");
    window.generation();
    window.generation();
    window.press(Key::Z, Modifiers::COMMAND);
    window.until(|window| window.app.shell.runs.branches.all.len() == 2);
    assert!(window.record().progress.step == 3 && window.record().experiment.changes.is_empty());
    let left = RunRecord::read(&window.path("run")).unwrap();
    assert!(left.progress.step == 5 && left.experiment.changes.len() == 1);
}

#[test]
fn a_branch_escapes_the_changes_that_were_made_after_it_and_both_futures_are_exported() {
    let mut window = TestWindow::on("quickstart");
    let original = window.record().folder.clone();
    window.slide_to_the_end("mutation_rate");
    window.generation();
    window.act(RunAction::Branch(2));
    window.until(|window| window.app.shell.runs.branches.all.len() == 2);
    window.generation();
    window.generation();
    assert!(window.record().folder != original && window.record().experiment.changes.is_empty());
    assert_eq!(window.run().settings.find("mutation_rate").unwrap().1.number(), Some(0.015));

    let table = window.save("The chart, as CSV", "Export every step", "chart.csv");
    let rows_of = |run: &str| table.lines().filter(|row| row.starts_with(run)).count();
    assert_eq!(["run,step,", "Original,", "From generation 2,"].map(rows_of), [1, 4, 4]);
}

#[test]
fn news_names_its_generation_and_does_not_outlive_it() {
    let mut window = TestWindow::evolved(0);
    window.act(ShellAction::Pace(Pace::Seconds(0.5)));
    window.act(RunAction::ToggleTraining);
    window.until(|window| window.tab::<GenerationTab>().news.is_some());
    let (told, _) = window.tab::<GenerationTab>().news.unwrap();
    assert!(window.find(&format!("Generation {}. ", told.step)).is_some());
    window.until(|window| window.shown().is_some_and(|(step, _)| step > told.step + 1));
    assert!(window.tab::<GenerationTab>().news.is_none_or(|(news, _)| news.step > told.step));
}

#[test]
fn a_discoverer_is_in_the_story_has_a_card_and_is_renamed_kept_and_followed() {
    let mut window = TestWindow::evolved(20);
    let status = window.run().status.clone();
    let discovery = *status.lineage.tree.milestones.iter().rfind(|it| it.discovery.is_some()).unwrap();
    let name = status.record.identity(&status.lineage.tree, discovery.place()).name;
    window.until(|window| window.shown() == Some((20, Phase::Rank)) && !window.app.is_moving());
    window.area(&status.record.tell(&status.lineage.tree, &discovery));
    window.act(Request::Card(discovery.place()));
    window.area(&format!("Born in generation {}", discovery.step));
    window.area("It now ");
    assert!(window.find(&name).is_some_and(|(text, _)| *text == name));

    window.click("Rename");
    window.area("name field");
    window.frame(vec![egui::Event::Text("Ada the Bold".into())]);
    window.press(egui::Key::Enter, egui::Modifiers::NONE);
    window.until(|window| window.tab::<GenerationTab>().card.shown.answer().unwrap().2.identity.name == "Ada the Bold");
    window.click("Keep");
    window.click("Follow");
    let descends = |rank: u32| status.lineage.tree.ancestry(Place { step: 20, rank }).any(|it| it == discovery.place());
    match (0..60).filter(|&rank| descends(rank)).count() {
        0 => window.area("Ada the Bold's line has died out"),
        heirs => window.area(&format!("{heirs} alive")),
    };
    window.start_again();
    assert_eq!(window.record().identity(&window.run().status.lineage.tree, discovery.place()).name, "Ada the Bold");
    assert!(window.app.shell.shelf.players().map(|pin| &pin.saved.name).eq(["Ada the Bold"]));

    window.click("Habits");
    window.until(|window| window.app.shell.story.habits.answer().is_some());
    window.area("builds low");
    let table = window.save("The chart, as CSV", "Export every step", "chart.csv");
    assert!(table.starts_with("step,holes,landing_height") && table.lines().count() == 21, "{table}");
}

#[test]
fn a_line_that_is_followed_is_said_to_die_out() {
    let mut window = TestWindow::evolved(20);
    let tree = &window.run().status.lineage.tree;
    let has_child = |rank: u32| tree.generation(19).unwrap().nodes.iter().any(|node| node.parent == Some(rank));
    let childless = Place { step: 18, rank: (0..60).rfind(|&rank| !has_child(rank)).unwrap() };
    window.act(CardAction::Follow(Some(childless)));
    window.area("'s line has died out, in generation 19.");
}

#[test]
fn a_plateau_is_told_with_things_to_try() {
    let mut window = TestWindow::on("quickstart");
    let mut run =
        Run::create(quickstart(&["mutation_size=0", "population=4"]).unwrap(), &window.path("stuck")).unwrap();
    (0..31).for_each(|_| drop(run.step(&Stop::default()).unwrap()));
    window.act(Action::Adopt(run));
    window.area("No better champion for 30 generations");
    window.click("Double the population");
    assert_eq!(window.run().settings.find("population").unwrap().1.number(), Some(8.0));
}
