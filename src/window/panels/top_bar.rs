//! The run's controls, the tabs, and the menus.

use egui::{Align, Button, Label, Layout, Rect, Ui, UiBuilder, text::LayoutJob, vec2};

use super::file_menu;
use crate::{
    base::{Error, Seed, names::Choice, numbers::count},
    film::Container,
    lab::{LESSONS, PRESETS, RunRecord},
    learn::START,
    scene::{Chart, Colour, Font, Style, theme},
    window::{
        action::{Action, Actions},
        app::Dialog,
        controls,
        files::FileAction,
        live_run::LiveRun,
        recorder::{Recorder, RecorderAction},
        runs::{OpenRuns, RunAction},
        shortcuts::with_command_key,
        style::{colour, font, styled},
        tabs::{Tab, Tabs},
        widgets::{self, entry, menu, primary, section},
    },
};

const HEIGHT: f32 = 28.0;
const TAB_PADDING: f32 = 36.0;
/// Kept for the run's progress, so that the tabs stay put as its numbers grow.
const PROGRESS_WIDTH: f32 = 100.0;

pub fn show(
    ui: &mut Ui,
    rect: Rect,
    runs: &OpenRuns,
    tabs: &Tabs,
    recorder: &Recorder,
    chart: Option<&Chart>,
    actions: &mut Actions,
) {
    let bar = Rect::from_center_size(rect.center(), vec2(rect.width(), HEIGHT));
    let mut ui = ui.new_child(UiBuilder::new().id_salt("top").max_rect(bar));
    ui.spacing_mut().interact_size.y = HEIGHT;
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        recording(ui, recorder, actions);
        menu(ui, "File", |ui| file_menu::show(ui, runs.current.as_ref(), tabs, chart, actions));
        menu(ui, "Lessons", |ui| {
            for name in LESSONS.names() {
                actions.when(
                    entry(ui, LESSONS.about(name).unwrap_or_default(), false),
                    Action::OpenNamed(format!("lessons/{name}")),
                );
            }
            actions.when(entry(ui, "Open a lesson of your own…", false), Action::AskForPath(FileAction::OpenFile));
        });
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            ui.add_space(6.0);
            if rect.width() >= 1_340.0 {
                ui.label(styled("Tetrarium", Style::new(Font::Bold, 18.0, theme::TEXT)));
                ui.add_space(12.0);
            }
            presets(ui, runs.record(), actions);
            if let Some(run) = &runs.current {
                training(ui, run, tabs, actions);
                progress(ui, run);
            }
            tab_buttons(ui, tabs.tab().outer(), actions);
        });
    });
}

fn presets(ui: &mut Ui, record: Option<&RunRecord>, actions: &mut Actions) {
    let current = record.map_or("Choose a preset", |record| &record.experiment.name);
    menu(ui, &theme::BODY.fit(current, 104.0), |ui| {
        for name in PRESETS.names() {
            let picked = entry(ui, described(name, &PRESETS.about(name).unwrap_or_default()), name == current);
            actions.when(picked, Action::OpenNamed(format!("presets/{name}")));
        }
    });
}

/// A name, with a quiet line about it.
fn described(name: &str, about: &str) -> LayoutJob {
    let format = |style: Style| egui::TextFormat::simple(font(style.font, style.size), colour(style.colour));
    let gap = (170.0 - theme::BODY.measure(name).x).max(12.0);
    let mut job = LayoutJob::default();
    job.append(name, 0.0, format(theme::BODY));
    job.append(&theme::QUIET_TEXT.fit(about, 620.0), gap, format(theme::QUIET_TEXT));
    job
}

fn training(ui: &mut Ui, run: &LiveRun, tabs: &Tabs, actions: &mut Actions) {
    let step = run.record().experiment.method.step;
    let toggle = ui.add_sized(vec2(72.0, HEIGHT), primary(if run.status.training() { "Pause" } else { "Train" }));
    actions.when(toggle.on_hover_text("Train, or pause training (T)").clicked(), RunAction::ToggleTraining);
    let once = format!("One {step}");
    actions.when(controls::name(ui.button("+1"), &once).on_hover_text(once).clicked(), RunAction::StepOnce);
    menu(ui, "Run", |ui| {
        let record = run.record();
        section(ui, "Restart");
        actions.when(
            entry(ui, format!("With the same seed, {}", record.seed().0), false),
            RunAction::Restart(record.seed()),
        );
        actions.when(entry(ui, "With a new seed", false), RunAction::Restart(Seed::fresh()));
        let typed = ui.horizontal(|ui| {
            ui.add_space(8.0);
            ui.label("With the seed");
            widgets::field(ui, "seed", "type one")
        });
        if let Some(text) = typed.inner {
            let seed = text
                .trim()
                .parse()
                .map_err(|_| Error::Input(format!("a seed is a whole number, such as 7, and `{text}` is not")));
            actions.attempt(seed.map(|seed| RunAction::Restart(Seed(seed))));
            ui.close_menu();
        }
        let has_start = run.settings.has(&START);
        if let Some(watched) =
            tabs.watch.player.as_ref().filter(|watched| has_start && run.accepts_parent(&*watched.saved.player))
        {
            actions.when(
                entry(ui, format!("From copies of: {}", watched.name), false),
                RunAction::RestartFrom(watched.clone()),
            );
        }
        section(ui, "Try something else");
        let from = tabs.generation.past.unwrap_or(record.progress.step);
        actions.when(entry(ui, format!("Branch from {step} {}", count(from)), false), RunAction::Branch(from));
        actions.when(entry(ui, with_command_key("Undo the last change of a setting (Ctrl+Z)"), false), RunAction::Undo);
        section(ui, &format!("Pace of {step}s"));
        super::generation::pace_entries(ui, tabs.generation.pace, actions);
    });
}

fn progress(ui: &mut Ui, run: &LiveRun) {
    let record = run.record();
    let text = format!("{} {}", record.experiment.method.step, count(record.progress.step));
    let details = format!(
        "{} games, seed {}\nSaved in {}",
        count(record.progress.games),
        record.seed().0,
        record.folder.display()
    );
    ui.add_space(6.0);
    ui.allocate_ui(vec2(PROGRESS_WIDTH, HEIGHT), |ui| {
        ui.set_min_width(PROGRESS_WIDTH);
        let style = theme::FIGURE.sized(12.0).shrunk_to(&text, PROGRESS_WIDTH);
        let label = ui.add(Label::new(styled(text, style)));
        // Under quick steps a bar would only flicker.
        let is_slow = record.progress.seconds >= record.progress.step as f64;
        let Some((words, share)) = run.progress().filter(|_| is_slow) else {
            return drop(label.on_hover_text(details));
        };
        let done = Rect::from_min_size(label.rect.left_bottom(), vec2(PROGRESS_WIDTH * share, 2.0));
        ui.painter().rect_filled(done, 1.0, colour(theme::ACCENT));
        label.on_hover_text(format!("{words}\n{details}"));
    });
}

/// In the middle of the room that is left.
fn tab_buttons(ui: &mut Ui, open: Tab, actions: &mut Actions) {
    let count = Tab::ALL.len() as f32;
    let names: f32 = Tab::ALL.iter().map(|(_, name)| theme::BODY.measure(name).x).sum();
    let padding = ((ui.available_width() - names) / count).clamp(0.0, TAB_PADDING);
    ui.spacing_mut().item_spacing.x = 0.0;
    ui.spacing_mut().button_padding.x = 0.0;
    ui.visuals_mut().widgets.inactive.weak_bg_fill = colour(Colour::CLEAR);
    ui.add_space(((ui.available_width() - names - padding * count) / 2.0).max(0.0));
    for (tab, name) in Tab::ALL {
        let button = match tab == open {
            true => Button::new(styled(name, theme::BODY.coloured(theme::ACCENT))).fill(colour(theme::LINE)),
            false => Button::new(styled(name, theme::BODY.coloured(theme::QUIET))),
        };
        let response = controls::name(
            ui.add_sized(vec2(theme::BODY.measure(name).x + padding, HEIGHT), button),
            &format!("{name} tab"),
        );
        actions.when(response.clicked(), Action::ShowTab(tab));
    }
}

/// From the right.
fn recording(ui: &mut Ui, recorder: &Recorder, actions: &mut Actions) {
    let more = widgets::menu_under(ui, "⏷", |ui| {
        actions.when(entry(ui, "Add to film (A)", false), Action::AddToFilm);
        for container in [Container::Mp4, Container::Gif].into_iter().skip(usize::from(!cfg!(feature = "mp4"))) {
            let text = format!("Record as {}", container.name().to_uppercase());
            actions.when(entry(ui, text, recorder.container == container), RecorderAction::Container(container));
        }
        actions.when(entry(ui, "Presentation (F11)", false), Action::Present(true));
        actions.when(entry(ui, "Your keys…", false), Action::ShowDialog(Dialog::Keys(None)));
        actions.when(entry(ui, "Help (F1)", false), Action::ShowDialog(Dialog::Help));
    });
    more.on_hover_text("More");
    let button = match recorder.elapsed() {
        Some(elapsed) => Button::new(styled(format!("■ {elapsed}"), Style::new(Font::Mono, 13.0, theme::BACKGROUND)))
            .fill(colour(theme::ALERT)),
        None => Button::new(styled("● Record", theme::BODY.coloured(theme::ALERT))),
    };
    let record = ui.add_sized(vec2(88.0, HEIGHT), button).on_hover_text("Film the window as you use it (R)");
    actions.when(record.clicked(), RecorderAction::Toggle);
}
