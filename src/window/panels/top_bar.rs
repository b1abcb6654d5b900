use std::time::Duration;

use egui::{Button, Label, Rect, Ui, UiBuilder, text::LayoutJob, vec2};

use crate::{
    base::{Seed, names::Choice, numbers::count},
    film::Container,
    lab::{Experiment, METRICS, Openable, PRESETS},
    player::PLAYERS,
    scene::{Font, Style, theme},
    window::{
        App, Mode,
        files::FileAction,
        style::{colour, font, styled},
        widgets::{self, entry, menu, primary},
    },
};

/// The least time for a step, in milliseconds.
const PACES: [(&str, u64); 5] =
    [("1 in 4 s", 4_000), ("1 a second", 1_000), ("4 a second", 250), ("20 a second", 50), ("Flat out", 0)];

pub fn show(app: &mut App, ui: &mut Ui, rect: Rect) {
    let mut ui = ui.new_child(
        UiBuilder::new().id_salt("top").max_rect(Rect::from_center_size(rect.center(), vec2(rect.width(), 28.0))),
    );
    ui.spacing_mut().interact_size.y = 28.0;
    ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
        files_and_recording(app, ui);
        ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| {
            ui.add_space(6.0);
            ui.label(styled("Tetrarium", Style::new(Font::Bold, 18.0, theme::TEXT)));
            ui.add_space(12.0);
            presets(app, ui);
            training(app, ui);
        });
    });
}

fn presets(app: &mut App, ui: &mut Ui) {
    let current =
        app.session.as_ref().map_or("Choose a preset".into(), |session| session.record().experiment.name.clone());
    menu(ui, &theme::BODY.fit(&current, 150.0), |ui| {
        for name in PRESETS.names() {
            if entry(ui, described(name, &PRESETS.about(name).unwrap_or_default()), name == current) {
                let started =
                    Experiment::find(&format!("presets/{name}")).and_then(|experiment| app.start_run(experiment, None));
                app.messages.check(started);
            }
        }
    });
}

/// A name, with a quiet line about it.
fn described(name: &str, about: &str) -> LayoutJob {
    let format = |style: Style| egui::TextFormat::simple(font(style.font, style.size), colour(style.colour));
    let mut job = LayoutJob::default();
    job.append(name, 0.0, format(theme::BODY));
    job.append(
        &theme::QUIET_TEXT.fit(about, 620.0),
        (170.0 - theme::BODY.measure(name).x).max(12.0),
        format(theme::QUIET_TEXT),
    );
    job
}

fn training(app: &mut App, ui: &mut Ui) {
    let Some(session) = &app.session else { return };
    let (record, training) = (session.record().clone(), session.status.training());
    let step = record.experiment.method.step;
    if ui
        .add_sized(vec2(116.0, 28.0), primary(if training { "Pause training" } else { "Train" }))
        .on_hover_text("T")
        .clicked()
    {
        app.toggle_training();
    }
    if ui.button(format!("One {step}")).clicked() {
        app.touch();
        app.session.iter().for_each(|session| session.trainer.step_once());
    }
    menu(ui, "Restart", |ui| {
        for (text, seed) in [("With the same seed", record.seed()), ("With a new seed", Seed::fresh())] {
            if entry(ui, text, false) {
                app.restart(seed);
            }
        }
        if entry(ui, "Fork from here, to compare settings", false) {
            app.fork();
        }
    });
    let pace =
        PACES.iter().find(|(_, least)| Duration::from_millis(*least) == app.pace).map_or("Pace", |(name, _)| name);
    let paces = menu(ui, pace, |ui| {
        for (name, least) in PACES {
            if entry(ui, name, name == pace) {
                app.pace = Duration::from_millis(least);
                app.session.iter().for_each(|session| session.trainer.set_pace(app.pace));
            }
        }
    });
    paces.on_hover_text(format!("How fast one {step} may follow another. It does not change what is learned."));

    ui.add_space(10.0);
    let progress = &record.progress;
    let parts = [
        format!("{step} {}", count(progress.step)),
        format!("{} games", count(progress.games)),
        format!("seed {}", record.seed().0),
    ];
    let style = theme::FIGURE.sized(12.0);
    let fitting = (1..=3)
        .rev()
        .map(|parts_shown| parts[..parts_shown].join(" · "))
        .find(|text| style.measure(text).x < ui.available_width());
    ui.add(Label::new(styled(fitting.unwrap_or_default(), style)).truncate()).on_hover_text(format!(
        "{}\nSaved in {}",
        parts.join(" · "),
        record.folder.display()
    ));
}

/// From the right.
fn files_and_recording(app: &mut App, ui: &mut Ui) {
    let formats = ui.menu_button("⏷", |ui| {
        for container in [Container::Mp4, Container::Gif].into_iter().skip(usize::from(!cfg!(feature = "mp4"))) {
            if entry(ui, format!("Record as {}", container.name().to_uppercase()), app.recorder.container == container)
            {
                app.recorder.container = container;
            }
        }
        app.presenting |= entry(ui, "Presentation (F11)", false);
        app.help |= entry(ui, "Help (F1)", false);
    });
    formats.response.on_hover_text("More");
    let button = match app.recorder.elapsed() {
        Some(elapsed) => Button::new(styled(format!("■ {elapsed}"), Style::new(Font::Mono, 13.0, theme::BACKGROUND)))
            .fill(colour(theme::ALERT)),
        None => Button::new(styled("● Record", theme::BODY.coloured(theme::ALERT))),
    };
    app.recorder.rolling ^=
        ui.add_sized(vec2(88.0, 28.0), button).on_hover_text("Film the window as you use it (R)").clicked();
    menu(ui, "Save", |ui| save(app, ui));
    menu(ui, "Open", |ui| {
        if entry(ui, "Recent runs…", false) {
            app.list_recent_runs();
        }
        let errands =
            [("A preset, player, replay or rules…", FileAction::OpenFile), ("A run or a study…", FileAction::OpenRun)];
        let overlay = app.session.is_some().then_some(("A run to compare on the chart…", FileAction::OverlayRun));
        for (text, errand) in errands.into_iter().chain(overlay) {
            if entry(ui, text, false) {
                app.ask_for_path(errand);
            }
        }
        widgets::section(ui, "Built-in players");
        for name in PLAYERS.names() {
            if entry(ui, name, false) {
                let opened = crate::lab::find_player(&format!("players/{name}"))
                    .and_then(|saved| app.open(Openable::Player(saved), name.as_ref(), Seed::fresh()));
                app.messages.check(opened);
            }
        }
    });
}

fn save(app: &mut App, ui: &mut Ui) {
    let mut errand = None;
    if let Some(watched) = app.watched()
        && entry(ui, "The player on the stage…", false)
    {
        errand = Some(FileAction::SavePlayer(watched.saved));
    }
    let game =
        if app.mode == Mode::Play { app.play.as_ref().map(|lane| &lane.actor) } else { app.watch.actor.as_ref() };
    if let Some(actor) = game
        && entry(ui, "The game so far, as a replay…", false)
    {
        errand = app.messages.check(actor.playback.replay()).map(FileAction::SaveReplay);
    }
    if let Some(session) = &app.session {
        let record = session.record();
        if let Some(champion) = &record.progress.champion
            && entry(ui, "The champion…", false)
        {
            errand = Some(FileAction::SavePlayer(record.player(champion, "Champion")));
        }
        if entry(ui, "The settings, as a preset…", false) {
            errand = Some(FileAction::SavePreset(session.as_experiment(None)));
        }
        if entry(ui, "A copy of the run…", false) {
            errand = Some(FileAction::SaveRun);
        }
        if entry(ui, "The chart, as CSV…", false) {
            errand = Some(FileAction::SaveMetrics(record.folder.join(METRICS)));
        }
        if entry(ui, "The chart, as PNG…", false) {
            errand = Some(FileAction::SaveChart(super::chart::chart(app, record)));
        }
    }
    errand.into_iter().for_each(|errand| app.ask_for_path(errand));
}
