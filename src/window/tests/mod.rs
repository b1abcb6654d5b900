//! The window, driven through egui with no display. Controls are found by name.

mod evolution;
mod experiments;
mod film;
mod keeping;
mod lessons;
mod playing;
mod runs;
mod stage;
mod worlds;

use std::{
    any::Any,
    fs,
    path::PathBuf,
    time::{Duration, Instant},
};

use egui::{Event, Key, Modifiers, PointerButton, Pos2, RawInput, Rect, Vec2, ViewportId, vec2};
use tempfile::TempDir;

use crate::{
    base::Stop,
    game::Game,
    lab::{Run, RunRecord},
    testing::shrunken,
    window::{
        app::App,
        shell::{Action, LiveRun, Pace, Places, ShellAction, Tab},
        tabs::watch::WatchTab,
        toolkit::controls,
    },
};

struct TestWindow {
    app: App,
    context: egui::Context,
    size: Vec2,
    time: f64,
    /// What the last frame showed, and whether it asked for another.
    areas: Vec<(String, Rect)>,
    awake: bool,
    folder: TempDir,
}

impl TestWindow {
    /// On a paused run of `preset` that has had three steps, in the folder `run`.
    fn on(preset: &str) -> Self {
        let folder = TempDir::new().unwrap();
        let mut run = Run::create(shrunken(preset), &folder.path().join("run")).unwrap();
        (0..3).for_each(|_| drop(run.step(&Stop::default()).unwrap()));
        run.save().unwrap();
        let app = App::new(Places::within(&folder.path().join("data")));
        let context = egui::Context::default();
        App::prepare(&context);
        let mut window =
            Self { app, context, size: vec2(1400.0, 900.0), time: 0.0, areas: Vec::new(), awake: true, folder };
        window.act(Action::Adopt(run));
        window.act(ShellAction::Pace(Pace::FlatOut));
        window.act(Action::show::<WatchTab>());
        window
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn tab<T: Tab>(&self) -> &T {
        self.app.tabs.iter().find_map(|tab| (&**tab as &dyn Any).downcast_ref()).unwrap()
    }

    /// Closes the window, and starts it again on the run that it had.
    fn start_again(&mut self) {
        let run = self.app.close().unwrap().unwrap();
        self.app = App::new(Places::within(&self.path("data")));
        self.context = egui::Context::default();
        App::prepare(&self.context);
        self.act(Action::open_run(&run));
    }

    /// Picks an entry of the File menu, and saves under the name that is offered.
    fn save(&mut self, entry: &str, title: &str, file: &str) -> String {
        self.app.shell.screen.last_folder = Some(self.path(""));
        self.click("File menu");
        self.click(entry);
        self.area(title);
        self.press(Key::Enter, Modifiers::NONE);
        self.until(|window| window.path(file).exists());
        fs::read_to_string(self.path(file)).unwrap()
    }

    fn run(&self) -> &LiveRun {
        self.app.shell.runs.current.as_ref().unwrap()
    }

    fn record(&self) -> &RunRecord {
        self.run().record()
    }

    /// The first on view.
    fn game(&self) -> Game {
        *self.app.on_view().games()[0].playback().game()
    }

    fn frame(&mut self, events: Vec<Event>) {
        self.time += 1.0 / 30.0;
        let screen_rect = Some(Rect::from_min_size(Pos2::ZERO, self.size));
        let input = RawInput { screen_rect, time: Some(self.time), events, ..Default::default() };
        // egui is built without debug assertions, so it would not look for clashes.
        self.context.options_mut(|options| options.warn_on_id_clash = true);
        let output = self.context.run(input, |context| {
            self.areas = controls::list(context, || self.app.update(context));
            let warns = context.graphics(|all| all.get(egui::LayerId::debug()).is_some_and(|it| !it.is_empty()));
            assert!(!warns, "two controls of the {} tab share an id", self.app.on_view().name());
        });
        self.awake = output.viewport_output[&ViewportId::ROOT].repaint_delay.is_zero();
    }

    fn send(&mut self, event: Event) {
        self.frame(vec![event]);
        self.frame(Vec::new());
    }

    fn act(&mut self, action: impl Into<Action>) {
        self.app.apply_and_wait(action.into()).unwrap();
        self.frame(Vec::new());
    }

    /// Draws frames until it comes true, and fails if it has not in a minute.
    #[track_caller]
    fn until(&mut self, done: impl Fn(&Self) -> bool) {
        let deadline = Instant::now() + Duration::from_secs(60);
        while !done(self) {
            assert!(Instant::now() < deadline, "it never happened: {:?}", self.errors());
            std::thread::sleep(Duration::from_millis(2));
            self.frame(Vec::new());
        }
    }

    fn errors(&self) -> Vec<&str> {
        self.app.shell.messages.0.iter().filter(|message| message.is_error).map(|message| &*message.text).collect()
    }

    /// The control or text of that name, or else the first whose name contains it.
    fn find(&self, name: &str) -> Option<&(String, Rect)> {
        self.areas.iter().filter(|(known, _)| known.contains(name)).min_by_key(|(known, _)| known != name)
    }

    /// Waits until it is on view.
    #[track_caller]
    fn area(&mut self, name: &str) -> Rect {
        self.until(|window| window.find(name).is_some());
        // A dialog takes a few frames to find its size and its place.
        let mut area = Rect::NOTHING;
        for _ in 0..5 {
            let Some(&(_, now)) = self.find(name).filter(|(_, now)| *now != area) else { break };
            area = now;
            self.frame(Vec::new());
        }
        area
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

    #[track_caller]
    fn click(&mut self, name: &str) {
        let area = self.area(name);
        self.click_at(area.center());
    }

    fn slide_to_the_end(&mut self, name: &str) {
        let area = self.area(&format!("{name} slider"));
        self.click_at(area.right_center() - vec2(2.0, 0.0));
    }

    fn press(&mut self, key: Key, modifiers: Modifiers) {
        for pressed in [true, false] {
            self.send(Event::Key { key, physical_key: None, pressed, repeat: false, modifiers });
        }
    }

    /// Into the field that has the focus, in place of what is there.
    fn enter(&mut self, text: &str) {
        self.press(Key::A, Modifiers::COMMAND);
        self.send(Event::Text(text.into()));
        self.press(Key::Enter, Modifiers::NONE);
    }

    fn type_in(&mut self, field: &str, text: &str) {
        self.click(&format!("{field} field"));
        self.enter(text);
    }

    fn edit_rules(&mut self) {
        self.click("World tab");
        self.click("More menu");
        self.click("Edit every rule");
    }

    /// Presses in the middle of a control and moves, without letting go.
    fn hold_and_move(&mut self, name: &str, by: Vec2) -> Pos2 {
        let pos = self.area(name).center();
        self.send(Event::PointerMoved(pos));
        self.send(Event::PointerButton {
            pos,
            button: PointerButton::Primary,
            pressed: true,
            modifiers: Modifiers::NONE,
        });
        self.send(Event::PointerMoved(pos + by));
        pos + by
    }

    fn let_go(&mut self, pos: Pos2) {
        self.send(Event::PointerButton {
            pos,
            button: PointerButton::Primary,
            pressed: false,
            modifiers: Modifiers::NONE,
        });
    }

    fn generation(&mut self) {
        let step = self.record().progress.step;
        self.click("One generation");
        self.until(|window| window.record().progress.step == step + 1);
    }
}
