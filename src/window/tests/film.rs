//! The Film tab.

use super::*;
use crate::{
    film::{Container, Script, Size},
    view::ViewKind,
    window::{
        shell::{FileAction, Request, same_folder},
        tabs::{
            family::FamilyTab,
            film::{FilmAction, FilmTab},
            generation::GenerationTab,
            play::PlayTab,
        },
    },
};

impl TestWindow {
    fn views(&mut self) -> Vec<ViewKind> {
        self.until(|window| window.tab::<FilmTab>().preview.current().is_some());
        self.tab::<FilmTab>().script.shots.iter().map(|shot| shot.view).collect()
    }
}

#[test]
fn the_directors_cut_is_reordered_trimmed_recaptioned_saved_and_opened_again() {
    let mut window = TestWindow::evolved(12);
    window.click("Film tab");
    let mut views = window.views();
    window.click("Pause the film");
    window.click("shot 3");
    window.click("Earlier");
    views.swap(1, 2);
    assert_eq!(window.views(), views);
    window.area("Shot 2 of");

    window.type_in("caption", "My words");
    window.views();
    window.type_in("seconds", "0.2");
    window.views();
    window.type_in("seconds", "9");
    window.views();
    window.click("shot 1");
    window.click("Delete");
    assert_eq!(window.views(), views[1..]);
    let script = window.tab::<FilmTab>().script.clone();
    window.act(ShellAction::File(FileAction::SaveScript(script), window.path("film.ron")));
    let saved = Script::read(&window.path("film.ron")).unwrap();
    assert_eq!((saved.shots[0].caption.as_str(), saved.shots[0].seconds), ("My words", Some(9.0)));

    window.click("Undo");
    assert_eq!(window.views(), views);
    window.act(ShellAction::File(FileAction::OpenFile, window.path("film.ron")));
    assert_eq!(window.views(), views[1..]);

    window.act(FilmAction::Delete(0));
    window.start_again();
    window.click("Film tab");
    assert_eq!(window.views(), views[2..]);
}

#[test]
fn an_unedited_cut_follows_the_run_and_is_dropped_with_it() {
    let mut window = TestWindow::evolved(4);
    window.click("Film tab");
    window.area("The director's cut, up to generation 4");
    window.generation();
    window.area("The director's cut, up to generation 5");
    window.click("Watch tab");
    window.act(Action::Adopt(Run::open(&window.path("run")).unwrap()));
    window.click("Film tab");
    window.area("The director's cut, up to generation 3");
    assert!(same_folder(window.tab::<FilmTab>().script.run.as_ref(), &window.path("run")));
}

#[test]
fn a_caption_is_kept_with_the_cursor_still_in_it_and_through_a_new_cut() {
    for recut in [false, true] {
        let mut window = TestWindow::on("quickstart");
        window.click("Film tab");
        window.views();
        window.click("shot 1");
        window.click("caption field");
        window.press(Key::A, Modifiers::COMMAND);
        ["My ", "words"].into_iter().for_each(|typed| window.send(Event::Text(typed.into())));
        if recut {
            window.act(FilmAction::Direct(15.0));
            window.area("Undo brings it back");
            window.click("Undo");
        }
        window.start_again();
        window.click("Film tab");
        window.views();
        assert_eq!(window.tab::<FilmTab>().script.shots[0].caption, "My words");
    }
}

#[test]
fn what_is_on_view_is_added_and_the_film_is_exported_or_cancelled() {
    let mut window = TestWindow::evolved(12);
    window.until(|window| window.tab::<GenerationTab>().life().is_some());
    let tabs = [
        Request::Generation.into(),
        Action::show::<FamilyTab>(),
        Action::show::<WatchTab>(),
        Request::LastRace.into(),
        Action::show::<PlayTab>(),
    ];
    for (added, tab) in tabs.into_iter().enumerate() {
        window.act(tab);
        window.press(Key::A, Modifiers::NONE);
        window.until(|window| window.tab::<FilmTab>().script.shots.len() > added);
    }
    window.click("Film tab");
    assert_eq!(
        window.views(),
        [ViewKind::Generation, ViewKind::Tree, ViewKind::Network, ViewKind::Race, ViewKind::Well]
    );
    assert_eq!(window.tab::<FilmTab>().script.shots[4].replays.len(), 1);

    window.click("Export GIF");
    window.click("Cancel");
    (1..5).for_each(|_| window.act(FilmAction::Delete(0)));
    window.act(FilmAction::Shape(Size { width: 160, height: 90 }));
    window.act(FilmAction::Export(Container::Gif));
    window.area("Saved ");
    assert!(window.path("data/recordings").read_dir().unwrap().count() == 1 && window.errors().is_empty());

    window.app.apply(FilmAction::Export(Container::Gif).into()).unwrap();
    window.app.close().unwrap();
    assert_eq!(window.path("data/recordings").read_dir().unwrap().count(), 2, "closing finishes an export");
}

#[test]
fn the_help_steps_through_how_the_runs_own_players_work() {
    let mut window = TestWindow::evolved(12);
    window.press(Key::F1, Modifiers::NONE);
    window.click("Show me how it works");
    window.area("Step 1 of");
    window.click("Next");
    window.area("Step 2 of");
    assert!(window.errors().is_empty());
}
