//! Whatever a person made is there at the next start.

use super::*;
use crate::{
    lab::lineage::Place,
    window::{
        shell::{Dialog, KeyAction, KeyMap, Proposal, RunAction, ShelfAction},
        tabs::{compare::CompareTab, rules::RulesTab, workbench::bench::WorkbenchAction},
    },
};

#[test]
fn pins_and_edited_players_are_there_at_the_next_start() {
    let mut window = TestWindow::on("quickstart");
    window.click("Pin");
    let mut genes = window.app.shell.chosen.clone().unwrap().saved.player.genes().to_vec();
    let mut wanted = vec![genes.clone()];
    for leaves_by_done in [true, false] {
        window.click("Edit");
        window.area("First disagreement");
        genes[0] += 1.0;
        window.act(WorkbenchAction::Set(0, genes[0]));
        wanted.push(genes.clone());
        if leaves_by_done {
            window.click("Done");
            assert_eq!(window.tab::<WatchTab>().player.as_ref().unwrap().saved.player.genes(), genes);
        }
    }
    fs::write(window.path("data/pins/damaged.ron"), "(").unwrap();
    window.start_again();
    assert!(window.app.shell.shelf.players().map(|pin| pin.saved.player.genes()).eq(&wanted));
    window.area("A pinned player cannot be read");

    let first = window.app.shell.shelf.players().next().unwrap().clone();
    assert_eq!(
        first.name,
        window.record().identity(&window.run().status.lineage.tree, Place { step: 3, rank: 0 }).name
    );
    window.act(ShelfAction::Unpin(first));
    window.start_again();
    assert_eq!(window.app.shell.shelf.players().count(), 2);
}

#[test]
fn edited_rules_and_an_unsaved_comparison_are_among_the_recent_runs() {
    let mut window = TestWindow::on("four-lines");
    let setting = window.run().settings.find("mutation_rate").unwrap().0;
    window.act(Proposal { steps: 2, ..Proposal::of(&setting, window.run()).unwrap() });
    window.until(|window| window.tab::<CompareTab>().comparison.as_ref().unwrap().findings().is_some());
    window.edit_rules();
    window.slide_to_the_end("Width");
    window.start_again();

    window.act(ShellAction::ListRecent);
    window.click("Open Your rules");
    window.until(|window| window.tab::<RulesTab>().editor.as_ref().is_some_and(|editor| editor.rules().width == 16));
    window.act(ShellAction::ListRecent);
    window.click("Open Comparison of mutation rate");
    window.area("Study: ");
    window.act(ShellAction::ListRecent);
    window.click("Delete Comparison of mutation rate");
    window.click("Delete for good");
    window.until(|window| window.app.shell.disk.places.drafts().len() == 1);
}

#[test]
fn a_bad_entry_in_the_keys_costs_no_other_and_the_file_is_set_aside() {
    let mut window = TestWindow::on("four-lines");
    let typed =
        r#"(keys: {"A":"left","D":"right","Shift":"hold","Hyper":"left","Q":"jump"}, delay: 90, repeat: 9000, das: 1)"#;
    fs::write(window.path("data/keys.ron"), typed).unwrap();
    let (_, mistakes) = KeyMap::read(&window.path("data/keys.ron"));
    assert_eq!(mistakes.len(), 4, "{mistakes:?}");
    window.start_again();
    window.act(Dialog::Keys(Some(KeyAction::HardDrop)));
    window.press(Key::J, Modifiers::NONE);
    window.start_again();

    let keys = &window.app.shell.keys;
    let actions = [KeyAction::Left, KeyAction::Right, KeyAction::Hold, KeyAction::HardDrop];
    assert_eq!((actions.map(|action| keys.keys_of(action)).join(" "), keys.delay), ("A D Shift J".into(), 90));
    let mut files = window.path("data").read_dir().unwrap().flatten();
    assert!(
        window.errors().is_empty() && files.any(|file| fs::read_to_string(file.path()).is_ok_and(|it| it == typed))
    );
}

#[test]
fn a_run_is_not_deleted_under_its_open_branch_and_the_question_names_the_branches() {
    let mut window = TestWindow::on("four-lines");
    for (step, all) in [(2, 2), (1, 3)] {
        window.act(RunAction::Branch(step));
        window.until(|window| window.app.shell.runs.branches.all.len() == all);
    }
    window.act(ShellAction::ListRecent);
    window.click("Delete run");
    assert!(window.find("Delete for good").is_none());

    window.act(Action::Adopt(Run::create(shrunken("four-lines"), &window.path("other")).unwrap()));
    window.click("Delete run");
    window.area("Its branches go with it: From generation 2, From generation 1.");
    window.click("Delete for good");
    window.until(|window| !window.path("run").exists());
}

#[test]
fn slow_work_on_files_shows_after_half_a_second_and_takes_no_click() {
    let mut window = TestWindow::on("quickstart");
    window.act(Action::tell("Ready"));
    let (release, released) = std::sync::mpsc::channel();
    let started = Instant::now();
    window.app.apply(Action::after(move || Ok(Action::tell(released.recv().unwrap_or("Dropped"))))).unwrap();
    let sign = window.area("Working… ").center();
    assert!(started.elapsed() > Duration::from_millis(500));
    window.send(Event::PointerMoved(sign));
    let hovered = window.context.interaction_snapshot(|now| now.contains_pointer.clone());
    let layer = |id: &egui::Id| window.context.read_response(*id).unwrap().layer_id.order;
    assert!(hovered.iter().map(layer).any(|order| order == egui::Order::Background));

    release.send("Finished").unwrap();
    window.area("Finished");
    window.until(|window| window.find("Working… ").is_none());
}
