//! The Film tab.

use super::*;
use crate::{
    base::files,
    film::{Container, Script, Size},
    view::{ViewKind, shot::Shot},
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

impl TestWindow {
    /// On a script of a title card, a game and another title card.
    fn on_a_script() -> Self {
        let mut window = Self::on("quickstart");
        let shots = r#"(view: "title", heading: "A", seconds: 4), (view: "well", of: ["dt10"], seconds: 6, speed: 1),
            (view: "title", heading: "C", seconds: 4)"#;
        fs::write(window.path("film.ron"), format!(r#"(kind: "film", shots: [{shots}])"#)).unwrap();
        window.size.y = 2_000.0;
        window.act(ShellAction::File(FileAction::OpenFile, window.path("film.ron")));
        window.views();
        window
    }

    fn shot(&mut self, index: usize) -> Shot {
        self.views();
        self.tab::<FilmTab>().script.shots[index].clone()
    }

    fn drag(&mut self, name: &str, by: f32) {
        let start = self.area(name).center();
        let button = |pos, pressed| Event::PointerButton {
            pos,
            button: PointerButton::Primary,
            pressed,
            modifiers: Modifiers::NONE,
        };
        self.send(Event::PointerMoved(start));
        self.send(button(start, true));
        [0.5, 1.0].into_iter().for_each(|share| self.send(Event::PointerMoved(start + vec2(share * by, 0.0))));
        self.send(button(start + vec2(by, 0.0), false));
        self.views();
    }
}

#[test]
fn shots_are_reordered_and_trimmed_by_dragging() {
    let mut window = TestWindow::on_a_script();
    let second = window.area("shot 2").width() / 6.0;
    window.drag("end of shot 1", 1.5 * second);
    assert_eq!(window.shot(0).seconds, Some(5.5));
    window.drag("start of shot 2", 2.0 * second);
    assert_eq!((window.shot(1).seconds, window.shot(1).from), (Some(4.0), Some(6)), "two seconds are six pieces");
    window.drag("shot 1", 9.0 * second);
    assert_eq!([0, 1, 2].map(|index| window.shot(index).heading), ["", "C", "A"]);
    window.click("Undo");
    assert_eq!((window.shot(0).heading, window.shot(1).seconds), ("A".into(), Some(4.0)));
}

#[test]
fn what_a_script_can_say_is_set_in_the_forms() {
    let mut window = TestWindow::on_a_script();
    window.click("shot 2");
    for button in ["Add a label", "Add a camera move", "Add a timed caption", "Add a pointer", "chime switch"] {
        window.click(button);
    }
    window.click("flows from the shot before switch");
    let typed = [
        ("say", "Watch this"),
        ("speed", "1.5"),
        ("slow piece", "4"),
        ("ends at piece", "30"),
        ("label 1 text", "Ada"),
        ("camera move 1 at second", "1"),
        ("camera move 1 on", "face"),
        ("timed caption 1 at second", "2"),
        ("timed caption 1 heading", "Later"),
        ("pointer 1 at second", "3"),
        ("flows from", "all"),
    ];
    typed.into_iter().for_each(|(field, text)| window.type_in(field, text));
    let written: String = files::to_ron(&window.shot(1)).unwrap().split_whitespace().collect();
    let expected = r#"labels:["Ada",],to:30,seconds:6.0,speed:1.5,captions:[(at:2.0,heading:"Later",),],say:"Watchthis",
        camera:[(at:1.0,on:"face",seconds:1.0,),],pointers:[(at:3.0,on:"well",),],flow:(from:"all",into:"well",),chime:true"#;
    assert!(written.contains(&expected.split_whitespace().collect::<String>()), "{written}");

    for (field, text, refusal) in
        [("pointer 1 at second", "7", "lasts from 0 to 6"), ("subject 1 name", "tbp:x", "program")]
    {
        window.type_in(field, text);
        assert!(window.errors().iter().any(|error| error.contains(refusal)), "{:?}", window.errors());
    }
    assert_eq!((window.shot(1).pointers[0].at, window.shot(1).of), (3.0, vec!["dt10".into()]));

    window.click("Add a title card");
    assert_eq!(window.views(), [ViewKind::Title, ViewKind::Well, ViewKind::Title, ViewKind::Title]);
    for control in ["Whole film", "subtitles switch", "night menu", "paper"] {
        window.click(control);
    }
    window
        .until(|window| window.tab::<FilmTab>().preview.frame.answer().is_some_and(|frame| frame.pixels[0].r() > 230));
    window.act(FilmAction::Shape(Size { width: 160, height: 90 }));
    (1..4).for_each(|_| window.act(FilmAction::Delete(1)));
    window.act(FilmAction::Export(Container::Gif));
    window.area("Saved ");
    let files = window.path("data/recordings").read_dir().unwrap().map(|file| file.unwrap().path());
    let subtitles = files.filter(|path| path.extension().is_some_and(|it| it == "srt")).flat_map(fs::read_to_string);
    assert_eq!(subtitles.collect::<String>(), "1\n00:00:00,000 --> 00:00:04,000\nA\n\n");
}

#[test]
fn the_window_keeps_the_theme_that_was_chosen() {
    let mut window = TestWindow::on("quickstart");
    let is_light = |window: &TestWindow| window.context.style().visuals.panel_fill.r() > 230;
    assert!(!is_light(&window));
    window.click("⏷");
    window.click("paper");
    window.until(is_light);
    window.start_again();
    assert!(is_light(&window));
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
            window.act(FilmAction::Direct(Some(15.0)));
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
