//! The Film tab: a preview over a strip of shots, and the chosen shot's words and length beside it.

use std::sync::Arc;

use egui::{ColorImage, Label, ProgressBar, Rect, ScrollArea, Sense, StrokeKind, TextEdit, Ui, UiBuilder, Vec2, vec2};

use crate::{
    base::{
        Error,
        names::{self, Choice},
    },
    film::{Container, Entrance, LONGEST_SECONDS, LONGEST_TEXT, Shot},
    scene::theme,
    window::{
        action::{Action, Actions},
        canvas, controls,
        files::FileAction,
        studio::{SHAPES, Studio, StudioAction},
        style::{colour, styled},
        tabs::TransportAction,
        widgets::{self, button, entry, menu, primary, quiet},
    },
};

const STRIP: f32 = 104.0;
const THUMBNAIL: f32 = 70.0;
const SCRUBBER: f32 = 38.0;
const SIDE: f32 = 280.0;

pub fn show(ui: &mut Ui, studio: &Studio, playing: bool, actions: &mut Actions) {
    ui.spacing_mut().button_padding = vec2(9.0, 3.0);
    ui.spacing_mut().interact_size.y = 22.0;
    widgets::header(ui, "Film", |ui| toolbar(ui, studio, actions));
    if studio.directing.is_some() {
        quiet(ui, "The director is watching the run, and choosing its shots…");
        return;
    } else if studio.script.shots.is_empty() {
        quiet(ui, "Choose a length under Director's cut. Or press A in any tab, to add what is on view there.");
        return;
    }
    // The film stops for typing, or the next shot would take the box away.
    actions.when(playing && ui.ctx().wants_keyboard_input(), TransportAction::Toggle);
    let rest = ui.available_rect_before_wrap();
    let (upper, strip) = rest.split_top_bottom_at_y(rest.bottom() - STRIP);
    let (upper, scrubber) = upper.split_top_bottom_at_y(upper.bottom() - SCRUBBER);
    let (screen, side) = upper.split_left_right_at_x(upper.right() - SIDE);
    let shape = vec2(studio.size.width as f32, studio.size.height as f32);
    let screen = screen.with_max_x(screen.right() - 16.0);
    let screen = Rect::from_center_size(screen.center(), shape * (screen.size() / shape).min_elem().max(0.0));
    studio.preview.answer().into_iter().for_each(|picture| image(ui, picture, screen));
    let mut within = |room: Rect, name: &str| ui.new_child(UiBuilder::new().id_salt(name).max_rect(room));
    details(&mut within(side, "details"), studio, actions);
    scrub(&mut within(scrubber.shrink2(vec2(0.0, 7.0)), "scrubber"), studio, playing, actions);
    shots(&mut within(strip, "strip"), studio, shape / shape.y * THUMBNAIL, actions);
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
fn toolbar(ui: &mut Ui, studio: &Studio, actions: &mut Actions) {
    if let Some(share) = studio.exporting() {
        if ui.button("Cancel").clicked() {
            actions.push(StudioAction::Cancel);
            actions.push(Action::Tell("The export is cancelled, and left no file.".into()));
        }
        ui.add(ProgressBar::new(share).desired_width(160.0).desired_height(8.0).fill(colour(theme::ACCENT)));
        quiet(ui, format!("Exporting, {:.0} %", 100.0 * share));
    } else if !studio.script.shots.is_empty() {
        if cfg!(feature = "mp4") {
            actions.when(ui.add(primary("Export MP4")).clicked(), StudioAction::Export(Container::Mp4));
        }
        actions.when(button(ui, "Export GIF", "Smaller, and with no sound"), StudioAction::Export(Container::Gif));
        if button(ui, "Save the script…", "To edit as text, and film with `tetrarium record`") {
            actions.push(Action::AskForPath(FileAction::SaveScript(studio.script.clone())));
        }
    }
    let name = SHAPES.iter().find(|(_, size)| *size == studio.size).map_or("", |(name, _)| name);
    menu(ui, name, |ui| {
        for (name, size) in SHAPES {
            actions.when(entry(ui, format!("{name}: {size}"), size == studio.size), StudioAction::Shape(size));
        }
    });
    menu(ui, "Director's cut", |ui| {
        for seconds in [15.0, 30.0, 45.0, 60.0, 120.0, 300.0] {
            actions.when(entry(ui, format!("{seconds} seconds"), false), StudioAction::Direct(seconds));
        }
    });
    actions.when(ui.add_enabled(studio.can_undo(), egui::Button::new("Undo")).clicked(), StudioAction::Undo);
}

fn scrub(ui: &mut Ui, studio: &Studio, playing: bool, actions: &mut Actions) {
    ui.horizontal(|ui| {
        let (sign, name) = if playing { ("⏸", "Pause the film") } else { ("▶", "Play the film") };
        actions.when(
            controls::name(ui.add_sized(vec2(32.0, 24.0), primary(sign)), name).clicked(),
            TransportAction::Toggle,
        );
        ui.label(styled(format!("{:5.1} / {:.1} s", studio.time, studio.seconds()), theme::FIGURE.sized(12.0)));
        if let Some(share) = widgets::slider(ui, "time", (studio.time / studio.seconds().max(1e-3)) as f32) {
            actions.push(StudioAction::Seek(f64::from(share.min(0.999)) * studio.seconds()));
        }
    });
}

fn shots(ui: &mut Ui, studio: &Studio, size: Vec2, actions: &mut Actions) {
    let Some(edit) = studio.edit.answer() else { return };
    ScrollArea::horizontal().show(ui, |ui| {
        ui.horizontal(|ui| {
            for (index, (thumbnail, span)) in edit.thumbnails.iter().zip(edit.starts.windows(2)).enumerate() {
                let (place, response) = ui.allocate_exact_size(size + vec2(0.0, 20.0), Sense::click());
                let picture = Rect::from_min_size(place.min, size);
                image(
                    &ui.new_child(UiBuilder::new().id_salt(index).max_rect(place)),
                    thumbnail,
                    picture.intersect(ui.clip_rect().expand2(size)),
                );
                let ink = if index == studio.chosen() { theme::ACCENT } else { theme::LINE };
                ui.painter().rect_stroke(picture, 2.0, (2.0, colour(ink)), StrokeKind::Inside);
                let length = Label::new(styled(format!("{:.1} s", span[1] - span[0]), theme::FIGURE)).selectable(false);
                ui.new_child(UiBuilder::new().max_rect(place.with_min_y(picture.bottom()))).add(length.extend());
                let clicked = controls::name(response, &format!("shot {}", index + 1)).clicked();
                actions.when(clicked, StudioAction::Seek((span[0] + span[1]) / 2.0));
            }
        });
    });
}

fn details(ui: &mut Ui, studio: &Studio, actions: &mut Actions) {
    let index = studio.chosen();
    let shot = &studio.script.shots[index];
    let count = studio.script.shots.len();
    widgets::header(ui, &format!("Shot {} of {count}: {}", index + 1, names::spoken(shot.view.name())), |_| ());
    ui.push_id(index, |ui| {
        if let Some(heading) = words(ui, "Heading", &shot.heading) {
            actions.push(StudioAction::Replace(index, Shot { heading, ..shot.clone() }));
        }
        if let Some(caption) = words(ui, "Caption", &shot.caption) {
            actions.push(StudioAction::Replace(index, Shot { caption, ..shot.clone() }));
        }
        let found = studio.current().map(|edit| edit.starts[index + 1] - edit.starts[index]);
        let seconds = shot.seconds.or(found).map_or("…".into(), |seconds| format!("{seconds:.1}"));
        if let Some(text) = widgets::labelled(ui, "Seconds", |ui| widgets::field(ui, "seconds", &seconds)) {
            let typed = text.trim().parse().ok().filter(|seconds| (0.1..=LONGEST_SECONDS).contains(seconds));
            let refusal = || Error::Input(format!("a length is a number of seconds such as 3.5, and `{text}` is not"));
            actions.attempt(
                typed
                    .map(|_| StudioAction::Replace(index, Shot { seconds: typed, ..shot.clone() }))
                    .ok_or_else(refusal),
            );
        }
        let start = shot.from.map_or("auto".into(), |from| from.to_string());
        let field = |ui: &mut Ui| widgets::field(ui, "start", &start);
        if let Some(text) = shot.view.has_games().then(|| widgets::labelled(ui, "Starts at piece", field)).flatten() {
            let from = text
                .trim()
                .parse()
                .map_err(|_| Error::Input(format!("a piece is a whole number, and `{text}` is not")));
            actions.attempt(from.map(|from| StudioAction::Replace(index, shot.clone().starting_at(from))));
        }
        let mut transition: Entrance = shot.transition;
        widgets::labelled(ui, "Comes in by", |ui| widgets::pick_choice(ui, &mut transition));
        if transition != shot.transition {
            actions.push(StudioAction::Replace(index, Shot { transition, ..shot.clone() }));
        }
    });
    ui.add_space(6.0);
    ui.horizontal(|ui| {
        for (text, to) in [("Earlier", index.checked_sub(1)), ("Later", Some(index + 1).filter(|next| *next < count))] {
            let clicked = ui.add_enabled(to.is_some(), egui::Button::new(text)).clicked();
            to.into_iter().for_each(|to| actions.when(clicked, StudioAction::Swap(index, to)));
        }
        actions.when(ui.button("Delete").clicked(), StudioAction::Delete(index));
    });
    ui.add_space(10.0);
    quiet(ui, "Press A in any other tab to add what is on view there.");
}

/// A box of text. Returns the new text once the user leaves it.
fn words(ui: &mut Ui, name: &str, shown: &str) -> Option<String> {
    quiet(ui, name);
    let id = ui.id().with(name);
    let mut text = ui.data_mut(|data| data.remove_temp::<String>(id)).unwrap_or(shown.into());
    let field = TextEdit::multiline(&mut text)
        .id(id)
        .desired_rows(2)
        .desired_width(f32::INFINITY)
        .return_key(None)
        .char_limit(LONGEST_TEXT);
    let response = controls::name(ui.add(field), &format!("{} field", name.to_lowercase()));

    if response.has_focus() && !ui.input(|input| input.key_pressed(egui::Key::Enter)) {
        ui.data_mut(|data| data.insert_temp(id, text));
        return None;
    }
    response.surrender_focus();
    (text != shown).then_some(text)
}
