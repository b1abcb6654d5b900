//! The Film tab: a preview over a strip of shots, and the chosen shot's words and length beside it.

use std::sync::Arc;

use egui::{ColorImage, Label, ProgressBar, Rect, ScrollArea, Sense, StrokeKind, TextEdit, Ui, UiBuilder, Vec2, vec2};

use super::{FilmAction, FilmTab, Origin, SHAPES};
use crate::{
    base::{
        Error,
        names::{self, Choice},
    },
    film::Container,
    scene::theme,
    view::shot::{Entrance, LONGEST_SECONDS, LONGEST_TEXT, Shot},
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
const THUMBNAIL: f32 = 70.0;
const SCRUBBER: f32 = 38.0;
const SIDE: f32 = 280.0;

pub fn show(ui: &mut Ui, film: &FilmTab, shell: &Shell, actions: &mut Actions) {
    let playing = shell.playing;
    widgets::compact(ui);
    widgets::header(ui, &title(film, shell), |ui| toolbar(ui, film, shell, actions));
    if film.directing.is_some() {
        quiet(ui, "The director is watching the run, and choosing its shots…");
        return;
    } else if film.script.shots.is_empty() {
        quiet(ui, "Choose a length under Director's cut. Or press A in any tab, to add what is on view there.");
        return;
    }
    // The film stops for typing, or the next shot would take the box away.
    actions.when(playing && ui.ctx().wants_keyboard_input(), TransportAction::Toggle);
    let rest = ui.available_rect_before_wrap();
    let (upper, strip) = rest.split_top_bottom_at_y(rest.bottom() - STRIP);
    let (upper, scrubber) = upper.split_top_bottom_at_y(upper.bottom() - SCRUBBER);
    let (screen, side) = upper.split_left_right_at_x(upper.right() - SIDE);
    let shape = vec2(film.size().width as f32, film.size().height as f32);
    let screen = screen.with_max_x(screen.right() - 16.0);
    let screen = Rect::from_center_size(screen.center(), shape * (screen.size() / shape).min_elem().max(0.0));
    film.preview.frame.answer().into_iter().for_each(|picture| image(ui, picture, screen));
    let mut within = |room: Rect, name: &str| ui.new_child(UiBuilder::new().id_salt(name).max_rect(room));
    details(&mut within(side, "details"), film, actions);
    scrub(&mut within(scrubber.shrink2(vec2(0.0, 7.0)), "scrubber"), film, playing, actions);
    shots(&mut within(strip, "strip"), film, shape / shape.y * THUMBNAIL, actions);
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
    let ready = has_shots.and(only_if(film.directing.is_none(), "The director is making a new cut"));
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
        for seconds in [15.0, 30.0, 45.0, 60.0, 120.0, 300.0] {
            actions.maybe(entry_for(ui, &format!("{seconds} seconds"), run).map(|_| FilmAction::Direct(seconds)));
        }
    });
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

fn shots(ui: &mut Ui, film: &FilmTab, size: Vec2, actions: &mut Actions) {
    let Some(prepared) = film.preview.prepared.answer() else { return };
    ScrollArea::horizontal().show(ui, |ui| {
        ui.horizontal(|ui| {
            for (index, (thumbnail, span)) in prepared.thumbnails.iter().zip(prepared.starts.windows(2)).enumerate() {
                let (place, response) = ui.allocate_exact_size(size + vec2(0.0, 20.0), Sense::click());
                let picture = Rect::from_min_size(place.min, size);
                image(
                    &ui.new_child(UiBuilder::new().id_salt(index).max_rect(place)),
                    thumbnail,
                    picture.intersect(ui.clip_rect().expand2(size)),
                );
                let ink = if index == film.chosen() { theme::ACCENT } else { theme::LINE };
                ui.painter().rect_stroke(picture, 2.0, (2.0, colour(ink)), StrokeKind::Inside);
                let length = Label::new(styled(format!("{:.1} s", span[1] - span[0]), theme::FIGURE)).selectable(false);
                ui.new_child(UiBuilder::new().max_rect(place.with_min_y(picture.bottom()))).add(length.extend());
                let clicked = controls::name(response, &format!("shot {}", index + 1)).clicked();
                actions.when(clicked, FilmAction::Seek((span[0] + span[1]) / 2.0));
            }
        });
    });
}

fn details(ui: &mut Ui, film: &FilmTab, actions: &mut Actions) {
    let index = film.chosen();
    let shot = &film.script.shots[index];
    let count = film.script.shots.len();
    widgets::header(ui, &format!("Shot {} of {count}: {}", index + 1, names::spoken(shot.view.name())), |_| ());
    ui.push_id(index, |ui| {
        if let Some(heading) = words(ui, "Heading", &shot.heading) {
            actions.push(FilmAction::Reword(index, Shot { heading, ..shot.clone() }));
        }
        if let Some(caption) = words(ui, "Caption", &shot.caption) {
            actions.push(FilmAction::Reword(index, Shot { caption, ..shot.clone() }));
        }
        let found = film.preview.current().map(|prepared| prepared.starts[index + 1] - prepared.starts[index]);
        let seconds = shot.seconds.or(found).map_or("…".into(), |seconds| format!("{seconds:.1}"));
        if let Some(text) = widgets::labelled(ui, "Seconds", |ui| widgets::field(ui, "seconds", &seconds)) {
            let typed = text.trim().parse().ok().filter(|seconds| (0.1..=LONGEST_SECONDS).contains(seconds));
            let refusal = || Error::Input(format!("a length is a number of seconds such as 3.5, and `{text}` is not"));
            actions.attempt(
                typed.map(|_| FilmAction::Replace(index, Shot { seconds: typed, ..shot.clone() })).ok_or_else(refusal),
            );
        }
        let start = shot.from.map_or("auto".into(), |from| from.to_string());
        let field = |ui: &mut Ui| widgets::field(ui, "start", &start);
        if let Some(text) = shot.view.has_games().then(|| widgets::labelled(ui, "Starts at piece", field)).flatten() {
            let from = text
                .trim()
                .parse()
                .map_err(|_| Error::Input(format!("a piece is a whole number, and `{text}` is not")));
            actions.attempt(from.map(|from| FilmAction::Replace(index, shot.clone().starting_at(from))));
        }
        let mut transition: Entrance = shot.transition;
        widgets::labelled(ui, "Comes in by", |ui| widgets::pick_choice(ui, &mut transition));
        if transition != shot.transition {
            actions.push(FilmAction::Replace(index, Shot { transition, ..shot.clone() }));
        }
    });
    ui.add_space(6.0);
    ui.horizontal(|ui| {
        for (text, to) in [("Earlier", index.checked_sub(1)), ("Later", Some(index + 1).filter(|next| *next < count))] {
            actions.maybe(
                button_for(ui, text, "", to.ok_or("It is at that end already")).map(|to| FilmAction::Swap(index, to)),
            );
        }
        actions.when(ui.button("Delete").clicked(), FilmAction::Delete(index));
    });
    ui.add_space(10.0);
    quiet(ui, "Press A in any other tab to add what is on view there.");
    for warning in film.preview.current().iter().flat_map(|prepared| &prepared.warnings) {
        ui.label(styled(warning, theme::QUIET_TEXT.coloured(theme::NEGATIVE)));
    }
}

/// A box of text. Returns the new text at each letter, so that none is lost with the cursor still in it.
fn words(ui: &mut Ui, name: &str, shown: &str) -> Option<String> {
    quiet(ui, name);
    let mut text = shown.to_owned();
    let field = TextEdit::multiline(&mut text).id(ui.id().with(name)).desired_rows(2).desired_width(f32::INFINITY);
    let response = ui.add(field.return_key(None).char_limit(LONGEST_TEXT));
    let response = controls::name(response, &format!("{} field", name.to_lowercase()));
    if ui.input(|input| input.key_pressed(egui::Key::Enter)) {
        response.surrender_focus();
    }
    (text != shown).then_some(text)
}
