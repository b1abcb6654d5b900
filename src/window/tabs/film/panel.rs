//! The Film tab: a preview over a strip of shots, and a form beside it.

use std::sync::Arc;

use egui::{Button, ColorImage, ProgressBar, Rect, ScrollArea, Ui, Vec2, vec2};

use super::{FilmAction, FilmTab, Origin, SHAPES, film_form, shot_form, strip};
use crate::{
    film::Container,
    scene::theme,
    view::{ViewKind, shot::Shot},
    window::{
        shell::{Action, Actions, FileAction, Shell, TransportAction},
        toolkit::{
            canvas, controls,
            style::{colour, styled},
            widgets::{self, button_for, entry, entry_for, menu, only_if, primary, quiet},
        },
    },
};

const STRIP: f32 = 104.0;
const MOST_WARNINGS: usize = 2;
const SCRUBBER: f32 = 38.0;
const SIDE: f32 = 300.0;

pub fn show(ui: &mut Ui, film: &FilmTab, shell: &Shell, actions: &mut Actions) {
    widgets::compact(ui);
    // A click on a button also ends the typing in a field, and that edit is of the film as it was before the click.
    let mut clicked = Actions::default();
    widgets::header(ui, &title(film, shell), |ui| toolbar(ui, film, shell, &mut clicked));
    editor(ui, film, shell.playing, actions, &mut clicked);
    actions.0.append(&mut clicked.0);
}

fn editor(ui: &mut Ui, film: &FilmTab, playing: bool, actions: &mut Actions, clicked: &mut Actions) {
    if let Some(job) = &film.directing {
        let wait = job.long_wait().map_or(String::new(), |wait| format!(" {:.1} s", wait.as_secs_f64()));
        quiet(ui, format!("The director is watching the run, and choosing its shots…{wait}"));
        return;
    } else if film.script.shots.is_empty() {
        quiet(ui, "Choose a length under Director's cut. Or press A in any tab, to add what is on view there.");
        return;
    }
    // The film stops for typing, or the next shot would take the box away.
    actions.when(playing && ui.ctx().wants_keyboard_input(), TransportAction::Toggle);
    let rest = ui.available_rect_before_wrap();
    let (upper, strip) = rest.split_top_bottom_at_y(rest.bottom() - STRIP);
    let (upper, form) = upper.split_left_right_at_x(upper.right() - SIDE);
    let (screen, scrubber) = upper.with_max_x(upper.right() - 16.0).split_top_bottom_at_y(upper.bottom() - SCRUBBER);
    let shape = vec2(film.size().width as f32, film.size().height as f32);
    let screen = Rect::from_center_size(screen.center(), shape * (screen.size() / shape).min_elem().max(0.0));
    film.preview.frame.answer().into_iter().for_each(|picture| image(ui, picture, screen));
    let mut within = |room: Rect, name: &str| widgets::part(ui, name, room);
    warnings(&mut within(screen.shrink(8.0), "warnings"), film);
    side(&mut within(form.with_max_y(form.bottom() - 8.0), "side"), film, actions, clicked);
    scrub(&mut within(scrubber.shrink2(vec2(0.0, 7.0)), "scrubber"), film, playing, actions);
    strip::show(&mut within(strip, "strip"), film, actions);
}

/// They come a moment after an edit, so they lie over the picture, where they move no control from under the pointer.
fn warnings(ui: &mut Ui, film: &FilmTab) {
    for warning in film.preview.current().iter().flat_map(|prepared| &prepared.warnings).take(MOST_WARNINGS) {
        ui.label(styled(warning, theme::QUIET_TEXT.coloured(theme::NEGATIVE)).background_color(colour(theme::PANEL)));
    }
}

fn title(film: &FilmTab, shell: &Shell) -> String {
    match (&film.origin, shell.runs.record()) {
        (&Origin::Cut { step, .. }, Some(record)) => {
            let later = if step < record.progress.step { ". Pause training for a new one" } else { "" };
            format!("The director's cut, up to {}{later}", record.step_title(step).to_lowercase())
        }
        (Origin::Edited(_) | Origin::File, _) => "Your film".into(),
        _ => "Film".into(),
    }
}

fn image(ui: &Ui, picture: &Arc<ColorImage>, place: Rect) {
    canvas::image(
        ui,
        picture,
        Vec2::splat(1.0),
        Rect::from_min_size(Default::default(), Vec2::splat(1.0)),
        place,
        place,
    );
}

/// From the right.
fn toolbar(ui: &mut Ui, film: &FilmTab, shell: &Shell, actions: &mut Actions) {
    let has_shots = only_if(!film.script.shots.is_empty(), "The film has no shots yet");
    let is_free = only_if(film.directing.is_none(), "The director is making a new cut");
    let ready = has_shots.and(is_free);
    if let Some(export) = &film.export {
        if ui.button("Cancel").clicked() {
            actions.push(FilmAction::Cancel);
            actions.push(Action::tell("The export is cancelled, and left no file."));
        }
        ui.add(ProgressBar::new(export.share()).desired_width(160.0).desired_height(8.0).fill(colour(theme::ACCENT)));
        quiet(ui, format!("Exporting, {:.0} %", 100.0 * export.share()))
            .on_hover_text("It is finished even if you close the window");
    } else {
        let mp4 = only_if(cfg!(feature = "mp4"), "This build has no MP4 encoder").and(ready);
        actions
            .maybe(widgets::add_for(ui, primary("Export MP4"), "", mp4).map(|()| FilmAction::Export(Container::Mp4)));
        actions.maybe(
            button_for(ui, "Export GIF", "Smaller, and with no sound", ready)
                .map(|()| FilmAction::Export(Container::Gif)),
        );
        let poster = button_for(ui, "Thumbnail", "A poster of the champion, its best moment and the title", ready);
        actions.maybe(poster.map(|()| FilmAction::Poster));
        let save = button_for(ui, "Save the script…", "To edit as text, and film with `tetrarium record`", ready);
        actions.maybe(save.map(|()| FileAction::SaveScript(film.script.clone())));
    }
    let name = SHAPES.iter().find(|(_, size)| *size == film.size()).map_or("", |(name, _)| name);
    menu(ui, name, |ui| {
        for (name, size) in SHAPES {
            actions.when(entry(ui, format!("{name}: {size}"), size == film.size()), FilmAction::Shape(size));
        }
    });
    menu(ui, "Director's cut", |ui| {
        let run = shell.run().ok_or("The director needs a run: choose a preset, or open one");
        actions.maybe(entry_for(ui, "As long as the story needs", run).map(|_| FilmAction::Direct(None)));
        for seconds in [15.0, 30.0, 45.0, 60.0, 90.0, 120.0, 300.0] {
            actions.maybe(entry_for(ui, &format!("{seconds} seconds"), run).map(|_| FilmAction::Direct(Some(seconds))));
        }
    });
    let card = Shot { seconds: Some(3.0), ..Shot::of(ViewKind::Title, []) }.saying("Your title", "");
    let after_chosen = film.script.shots.len().min(film.chosen() + 1);
    let hint = "Press A in any other tab to add what is on view there";
    actions.maybe(button_for(ui, "Add a title card", hint, is_free).map(|()| FilmAction::Insert(after_chosen, card)));
    let edited = only_if(!film.earlier.is_empty(), "There is no edit to take back");
    actions.maybe(button_for(ui, "Undo", "", edited).map(|()| FilmAction::Undo));
}

fn scrub(ui: &mut Ui, film: &FilmTab, playing: bool, actions: &mut Actions) {
    ui.horizontal(|ui| {
        let (sign, name) = if playing { ("⏸", "Pause the film") } else { ("▶", "Play the film") };
        actions.when(
            controls::name(ui.add_sized(vec2(32.0, 24.0), primary(sign)), name).clicked(),
            TransportAction::Toggle,
        );
        ui.label(styled(
            format!("{:5.1} / {:.1} s", film.preview.time, film.preview.seconds()),
            theme::FIGURE.sized(12.0),
        ));
        if let Some(share) = widgets::slider(ui, "time", (film.preview.time / film.preview.seconds().max(1e-3)) as f32)
        {
            actions.push(FilmAction::Seek(f64::from(share.min(0.999)) * film.preview.seconds()));
        }
    });
}

/// The chosen shot's form, or the whole film's.
fn side(ui: &mut Ui, film: &FilmTab, actions: &mut Actions, clicked: &mut Actions) {
    let index = film.chosen();
    ui.horizontal(|ui| {
        let of_shot = format!("Shot {} of {}", index + 1, film.script.shots.len());
        for (text, whole) in [(of_shot.as_str(), false), ("Whole film", true)] {
            let button = Button::new(text).selected(film.shows_whole == whole);
            actions.when(ui.add(button).clicked(), FilmAction::ShowWhole(whole));
        }
    });
    if !film.shows_whole {
        shot_form::buttons(ui, film, clicked);
    }
    ScrollArea::vertical().id_salt(film.shows_whole).auto_shrink(false).show(ui, |ui| match film.shows_whole {
        true => film_form::show(ui, film, actions),
        false => _ = ui.push_id(index, |ui| shot_form::show(ui, film, actions)),
    });
}
