//! The run's controls, the tabs, and the menus.

use egui::{Align, Button, Label, Layout, Rect, Ui, vec2};

use super::{App, file_menu, id_of, lessons_menu, presets};
use crate::{
    base::{Error, Seed, names::Choice, numbers::count},
    film::Container,
    scene::{Colour, Font, Style, theme},
    window::{
        panels::transport,
        shell::{Action, Actions, Dialog, LiveRun, Look, RecorderAction, RunAction, Shell, ShellAction, theme_entries},
        toolkit::{
            controls,
            style::{colour, styled},
            widgets::{self, entry, entry_for, menu, only_if, primary, section, with_command_key},
        },
    },
};

const HEIGHT: f32 = 28.0;
const TAB_PADDING: f32 = 36.0;
/// With less room beside each tab's name, the tabs go into a menu.
const LEAST_TAB_PADDING: f32 = 7.0;
/// A narrower bar has tighter buttons.
const ROOMY: f32 = 1_450.0;
/// Kept for the run's progress, so that the tabs stay put as its numbers grow.
const PROGRESS_WIDTH: f32 = 100.0;

pub fn show(ui: &mut Ui, rect: Rect, app: &App, actions: &mut Actions) {
    let shell = &app.shell;
    let bar = Rect::from_center_size(rect.center(), vec2(rect.width(), HEIGHT));
    let mut ui = widgets::part(ui, "top", bar);
    ui.spacing_mut().interact_size.y = HEIGHT;
    if rect.width() < ROOMY {
        (ui.spacing_mut().button_padding.x, ui.spacing_mut().item_spacing.x) = (6.0, 4.0);
    }
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        recording(ui, shell, actions);
        menu(ui, "File", |ui| file_menu::show(ui, shell, app.on_view(), actions));
        menu(ui, "Lessons", |ui| lessons_menu::lessons(ui, shell, actions));
        menu(ui, "Challenges", |ui| lessons_menu::challenges(ui, shell, actions));
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            ui.add_space(6.0);
            if rect.width() >= ROOMY + 100.0 {
                ui.label(styled("Tetrarium", Style::new(Font::Bold, 18.0, theme::TEXT)));
                ui.add_space(12.0);
            }
            presets::show(ui, shell.runs.record(), actions);
            if let Some(run) = shell.run() {
                training(ui, run, shell, actions);
                progress(ui, run);
            }
            tab_buttons(ui, app, actions);
        });
    });
}

fn training(ui: &mut Ui, run: &LiveRun, shell: &Shell, actions: &mut Actions) {
    let step = run.record().experiment.method.step;
    let toggle = ui.add_sized(vec2(60.0, HEIGHT), primary(if run.status.training() { "Pause" } else { "Train" }));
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
        let ancestor = shell.chosen.as_ref().ok_or("Watch a player first").and_then(|named| {
            only_if(
                run.can_start_from(&*named.saved.player, &run.record().experiment.rules),
                "This learner cannot start from that player",
            )
            .map(|()| named)
        });
        let text =
            format!("From copies of: {}", shell.chosen.as_ref().map_or("the watched player", |named| &named.name));
        actions.maybe(entry_for(ui, &text, ancestor).cloned().map(RunAction::RestartFrom));
        section(ui, "Try something else");
        let from = shell.past.unwrap_or(record.progress.step);
        actions.when(entry(ui, format!("Branch from {step} {}", count(from)), false), RunAction::Branch(from));
        actions.when(entry(ui, with_command_key("Undo the last change (Ctrl+Z)"), false), RunAction::Undo);
        section(ui, &format!("Pace of {step}s"));
        transport::pace_entries(ui, shell.pace, actions);
        ui.separator();
        actions.when(entry(ui, "Memory and disk…", false), Dialog::Limits);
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
fn tab_buttons(ui: &mut Ui, app: &App, actions: &mut Actions) {
    let open = app.on_view().within().unwrap_or(app.shell.on_view);
    let listed = || app.tabs.iter().filter(|tab| tab.within().is_none()).map(|tab| (id_of(&**tab), tab.name()));
    let count = listed().count() as f32;
    let names: f32 = listed().map(|(_, name)| theme::BODY.measure(name).x).sum();
    let padding = ((ui.available_width() - names) / count).clamp(0.0, TAB_PADDING);
    if padding < LEAST_TAB_PADDING {
        let current = listed().find(|(tab, _)| *tab == open).map_or("", |(_, name)| name);
        return menu(ui, current, |ui| {
            listed().for_each(|(tab, name)| actions.when(entry(ui, name, tab == open), Action::ShowTab(tab)))
        });
    }
    ui.spacing_mut().item_spacing.x = 0.0;
    ui.spacing_mut().button_padding.x = 0.0;
    ui.visuals_mut().widgets.inactive.weak_bg_fill = colour(Colour::CLEAR);
    ui.add_space(((ui.available_width() - names - padding * count) / 2.0).max(0.0));
    for (tab, name) in listed() {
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
fn recording(ui: &mut Ui, shell: &Shell, actions: &mut Actions) {
    let recorder = &shell.recorder;
    let more = widgets::menu_under(ui, "⏷", |ui| {
        actions.when(entry(ui, "Add to film (A)", false), Action::AddToFilm);
        for container in [Container::Mp4, Container::Gif].into_iter().skip(usize::from(!cfg!(feature = "mp4"))) {
            let text = format!("Record as {}", container.name().to_uppercase());
            actions.when(entry(ui, text, recorder.container == container), RecorderAction::Container(container));
        }
        actions.when(entry(ui, "Presentation (F11)", false), ShellAction::Present(true));
        actions.when(entry(ui, "Your keys…", false), Dialog::Keys(None));
        actions.when(entry(ui, "Help (F1)", false), Dialog::Help);
        section(ui, "Theme");
        theme_entries(ui, &shell.look.name, Look::choose, actions);
    });
    more.on_hover_text("More");
    let button = match recorder.elapsed() {
        Some(elapsed) => Button::new(styled(format!("■ {elapsed}"), Style::new(Font::Mono, 13.0, theme::BACKGROUND)))
            .fill(colour(theme::ALERT)),
        None => Button::new(styled("● Record", theme::BODY.coloured(theme::ALERT))),
    };
    let record = ui.add_sized(vec2(76.0, HEIGHT), button).on_hover_text("Film the window as you use it (R)");
    actions.when(record.clicked(), RecorderAction::Toggle);
}
