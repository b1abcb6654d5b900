use std::time::{Duration, Instant};

use egui::{Label, Rect, ScrollArea, Sense, Ui, WidgetInfo, WidgetType, vec2};

use crate::{
    base::{
        Seed,
        numbers::{count, measure},
    },
    lab::RunRecord,
    play::{Actor, FRAMES_PER_SECOND},
    scene::{
        theme,
        wall::{self, Wall},
    },
    window::{
        App, Mode, canvas,
        lanes::Named,
        style::styled,
        watch::{Miniature, Roster},
        widgets::{self, link, primary},
    },
};

/// Times the normal speed. Small wells say most when they fill or clear quickly.
const WALL_SPEED: f64 = 5.0;
/// The longest that all the small games together may take of one frame.
const WALL_BUDGET: Duration = Duration::from_millis(3);

pub fn show(app: &mut App, ui: &mut Ui) {
    let Some(record) = app.session.as_ref().map(|session| session.record().clone()) else { return };
    let (title, note) = match &app.watch.roster {
        Some(Roster::Leaders(_)) => ("Past leaders", "newest first".into()),
        Some(roster @ Roster::Population { step, .. }) => (
            "Population",
            format!("{} in {}, best first", count(roster.count() as u64), record.step_title(*step).to_lowercase()),
        ),
        None => ("Population", String::new()),
    };
    widgets::header(ui, title, |ui| {
        ui.spacing_mut().item_spacing.x = 12.0;
        for (sign, hint, columns) in
            [("+", "Larger wells", app.wall_columns - 1), ("−", "Smaller wells", app.wall_columns + 1)]
        {
            if ui
                .add(egui::Button::new(styled(sign, theme::QUIET_TEXT.sized(17.0))).frame(false))
                .on_hover_text(hint)
                .clicked()
            {
                app.wall_columns = columns.clamp(2, 10);
            }
        }
    });
    ui.add_space(-8.0);
    ui.add(Label::new(styled(note, theme::QUIET_TEXT)).truncate());
    shelves(app, ui);
    let Some(roster) = app.watch.roster.clone() else { return };
    ScrollArea::vertical()
        .auto_shrink(false)
        .show_viewport(ui, |ui, viewport| wall(app, ui, viewport, &record, &roster));
}

fn wall(app: &mut App, ui: &mut Ui, viewport: Rect, record: &RunRecord, roster: &Roster) {
    let layout = Wall::with_columns(&record.experiment.rules, ui.available_width(), app.wall_columns);
    let corner = ui.cursor().min.to_vec2();
    ui.set_height(layout.size(roster.count()).y.max(0.0));
    let rank_at = |y: f32| ((y / layout.pitch.y) as usize * layout.columns).min(roster.count());
    let on_view = rank_at(viewport.top())..rank_at(viewport.bottom() + layout.pitch.y);
    app.watch.wall.retain(|rank, _| on_view.contains(rank));

    let (deadline, mut picked) = (Instant::now() + WALL_BUDGET, None);
    for rank in on_view.clone() {
        if let (false, Some(individual)) = (app.watch.wall.contains_key(&rank), roster.get(rank)) {
            app.watch.wall.insert(rank, Miniature::new(record, individual));
        }
    }
    // A slow player may use up the budget, so the turn to go first passes round.
    let first = ui.ctx().cumulative_pass_nr() as usize % on_view.len().max(1);
    for rank in on_view.clone().cycle().skip(first).take(on_view.len()).take_while(|_| Instant::now() < deadline) {
        if let Some(miniature) = app.watch.wall.get_mut(&rank) {
            miniature.advance(app.seconds, app.seconds * FRAMES_PER_SECOND * WALL_SPEED, deadline);
        }
    }
    for rank in on_view {
        let Some(Miniature { individual, playback, .. }) = app.watch.wall.get(&rank) else { continue };
        let response = ui.interact(layout.place(rank).translate(corner), ui.id().with(rank), Sense::click());
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, format!("rank {}", rank + 1)));
        let member = &individual.member;
        let staged = app
            .watch
            .subject
            .as_ref()
            .is_some_and(|(subject, _)| (subject.step, subject.member.id) == (individual.step, member.id));
        let mark = if staged { Some(theme::ACCENT) } else { response.hovered().then_some(theme::TEXT) };
        canvas::paint(ui, &response, 1.0, |scene, place| {
            let (label, who) = match roster {
                Roster::Population { .. } => {
                    (wall::fitness_label(member.fitness, place.width()), format!("rank {}", rank + 1))
                }
                Roster::Leaders(_) => (count(individual.step), record.step_title(individual.step)),
            };
            wall::draw_place(scene, place, playback, &label, mark);
            scene.tip(place, || {
                format!("{who}, {}\n{} {}", member.id, record.experiment.method.measure, measure(member.fitness))
            });
        });
        picked = picked.or(response.clicked().then_some(rank));
    }
    if let Some(rank) = picked {
        app.watch.pick_rank(record, rank);
        (app.mode, app.playing) = (Mode::Watch, true);
    }
}

/// The pinned players and the marked parents.
fn shelves(app: &mut App, ui: &mut Ui) {
    let mut watched = shelf(ui, "Pinned", &mut app.pinned);
    watched = watched.or(shelf(ui, "Marked as parents", &mut app.parents));
    if let Some(session) = app.session.as_mut().filter(|_| !app.parents.is_empty())
        && ui.add_sized(vec2(ui.available_width(), 24.0), primary("Breed from these")).clicked()
    {
        session.breed_from(app.parents.drain(..).map(|parent| parent.saved.player).collect());
        app.watch.following = true;
    }
    if let Some(Named { name, saved }) = watched {
        app.watch.show_guest(Actor::fresh(name, &saved.rules, saved.player, Seed::fresh()));
        (app.mode, app.playing) = (Mode::Watch, true);
    }
}

/// Returns a player that was clicked.
fn shelf(ui: &mut Ui, name: &str, players: &mut Vec<Named>) -> Option<Named> {
    if players.is_empty() {
        return None;
    }
    let mut watched = None;
    ui.label(styled(name.to_uppercase(), theme::CAPTION));
    ScrollArea::vertical().id_salt(name).max_height(66.0).min_scrolled_height(0.0).show(ui, |ui| {
        (ui.spacing_mut().interact_size.y, ui.spacing_mut().item_spacing.y) = (18.0, 1.0);
        players.retain(|player| {
            let mut kept = true;
            widgets::row(
                ui,
                |ui| kept = !link(ui, "×", theme::QUIET).on_hover_text("Remove").clicked(),
                |ui| {
                    if link(ui, &theme::QUIET_TEXT.fit(&player.name, ui.available_width()), theme::TEXT).clicked() {
                        watched = Some(player.clone());
                    }
                },
            );
            kept
        });
    });
    watched
}
