//! What a person waits for in the window, as the benchmark of waits drives it with no display.

use std::{
    path::Path,
    thread,
    time::{Duration, Instant},
};

use egui::{Context, Pos2, RawInput, Rect, vec2};

use super::{
    app::{App, id_of},
    shell::{Action, LessonAction, Places, Request, ShellAction, copy_card, copy_chart},
    tabs::{
        film::{FilmAction, FilmTab},
        watch::WatchTab,
    },
};
use crate::base::{Error, Result};

/// An answer may lead to another question in the next frames.
const QUIET_FRAMES: u32 = 3;
const PATIENCE: Duration = Duration::from_secs(600);

/// From an action until every job that it started has answered.
pub struct Wait {
    pub name: String,
    pub whole: Duration,
    /// For this long the window did not respond.
    pub longest_frame: Duration,
}

struct UnseenWindow {
    app: App,
    context: Context,
    opened: Instant,
    waits: Vec<Wait>,
}

/// Opens a window whose data folder is `data`, and goes through it on a run of so many steps.
pub fn window_waits(data: &Path, run: &Path, steps: u64) -> Result<Vec<Wait>> {
    let (opened, context) = (Instant::now(), Context::default());
    App::prepare(&context);
    let mut window = UnseenWindow { app: App::new(Places::within(data)), context, opened, waits: Vec::new() };
    window.frame();
    window.waits.push(Wait {
        name: "The first frame".into(),
        whole: opened.elapsed(),
        longest_frame: opened.elapsed(),
    });
    window.time("Opening the run", [Action::open_run(run)])?;
    let tabs: Vec<_> = window.app.tabs.iter().map(|tab| (tab.name(), id_of(&**tab))).collect();
    for (name, id) in tabs {
        window.time(&format!("The {name} tab"), [Action::ShowTab(id)])?;
    }
    window.time("Going back to the Watch tab", [Action::show::<WatchTab>()])?;
    let (tab, shell) = (window.app.on_view(), &window.app.shell);
    let (figure, player) = tab.figure(shell).zip(tab.player(shell)).ok_or(Error::failure("the tab is empty"))?;
    window.time("A picture of its chart", [copy_chart(figure.chart)])?;
    window.time("A picture of its player's card", [copy_card(player.saved, None)])?;
    window.time("The director's cut", [Action::show::<FilmTab>(), FilmAction::Direct(None).into()])?;
    window.time("Going back half way", [Request::Generation.into(), ShellAction::GoTo(Some(steps / 2)).into()])?;
    window.time("Twenty replays", [Request::Replay { origin: steps / 2, steps: 30 }.into()])?;
    window.time("Opening a lesson", [Action::open_named("lessons/mutation".into())])?;
    window.time("Its comparison", [LessonAction::GoTo(2).into(), LessonAction::Do.into()])?;
    window.app.close().map(|_| window.waits)
}

impl UnseenWindow {
    fn frame(&mut self) {
        let screen_rect = Some(Rect::from_min_size(Pos2::ZERO, vec2(1_600.0, 1_000.0)));
        let input = RawInput { screen_rect, time: Some(self.opened.elapsed().as_secs_f64()), ..Default::default() };
        let output = self.context.run(input, |context| self.app.update(context));
        drop(self.context.tessellate(output.shapes, output.pixels_per_point));
    }

    fn time(&mut self, name: &str, actions: impl IntoIterator<Item = Action>) -> Result<()> {
        let started = Instant::now();
        actions.into_iter().try_for_each(|action| self.app.apply(action))?;
        // A game that plays on would keep asking for its next moves.
        self.app.shell.playing = false;
        let mut wait = Wait { name: name.into(), whole: Duration::ZERO, longest_frame: Duration::ZERO };
        let (mut frame_started, mut quiet) = (started, 0);
        while quiet < QUIET_FRAMES {
            if started.elapsed() > PATIENCE {
                return Err(Error::failure(format!("it was not over after {} seconds", PATIENCE.as_secs())).at(name));
            }
            self.frame();
            wait.longest_frame = wait.longest_frame.max(frame_started.elapsed());
            if quiet == 0 {
                wait.whole = started.elapsed();
            }
            quiet = if self.app.is_waiting { 0 } else { quiet + 1 };
            thread::sleep(Duration::from_millis(16).saturating_sub(frame_started.elapsed()));
            frame_started = Instant::now();
        }
        self.waits.push(wait);
        let error = self.app.shell.messages.0.iter().find(|message| message.is_error);
        error.map_or(Ok(()), |message| Err(Error::failure(&message.text).at(name)))
    }
}
