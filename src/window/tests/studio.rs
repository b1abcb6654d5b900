//! The Film tab.

use super::*;
use crate::{
    film::{Container, Script, Size, View},
    window::{files::FileAction, studio::StudioAction},
};

impl TestWindow {
    fn views(&mut self) -> Vec<View> {
        self.until(|window| window.app.tabs.studio.current().is_some());
        self.app.tabs.studio.script.shots.iter().map(|shot| shot.view).collect()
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
    let script = window.app.tabs.studio.script.clone();
    window.act(Action::File(FileAction::SaveScript(script), window.path("film.ron")));
    let saved = Script::read(&window.path("film.ron")).unwrap();
    assert_eq!((saved.shots[0].caption.as_str(), saved.shots[0].seconds), ("My words", Some(9.0)));

    window.click("Undo");
    assert_eq!(window.views(), views);
    window.act(Action::File(FileAction::OpenFile, window.path("film.ron")));
    assert_eq!(window.views(), views[1..]);

    window.act(StudioAction::Delete(0));
    window.app.close().unwrap();
    let kept = window.path("data/recordings").read_dir().unwrap().next().unwrap().unwrap().path();
    assert_eq!(Script::read(&kept).unwrap().shots.len(), views.len() - 2);
}

#[test]
fn what_is_on_view_is_added_and_the_film_is_exported_or_cancelled() {
    let mut window = TestWindow::evolved(12);
    window.until(|window| window.app.tabs.generation.life().is_some());
    for (added, tab) in [Tab::Generation, Tab::Family, Tab::Watch, Tab::Race, Tab::Play].into_iter().enumerate() {
        window.act(Action::ShowTab(tab));
        window.press(Key::A, Modifiers::NONE);
        window.until(|window| window.app.tabs.studio.script.shots.len() > added);
    }
    window.click("Film tab");
    assert_eq!(window.views(), [View::Generation, View::Tree, View::Network, View::Race, View::Well]);
    assert_eq!(window.app.tabs.studio.script.shots[4].replays.len(), 1);

    window.click("Export GIF");
    window.click("Cancel");
    (1..5).for_each(|_| window.act(StudioAction::Delete(0)));
    window.act(StudioAction::Shape(Size { width: 160, height: 90 }));
    window.act(StudioAction::Export(Container::Gif));
    window.area("Saved ");
    assert!(window.path("data/recordings").read_dir().unwrap().count() == 1 && window.errors().is_empty());
}
