//! The few controls that panels share.

use std::hash::Hash;

use egui::{
    Align, Button, Id, Label, Layout, Rect, Response, Sense, TextEdit, Ui, UiBuilder, pos2,
    text::{CCursor, CCursorRange},
    vec2,
};

use super::{
    controls,
    style::{colour, font, styled},
};
use crate::{
    base::{
        Result,
        files::Catalogue,
        names::{self, Choice},
    },
    game::{RULES, Rules},
    player::PLAYERS,
    scene::{Colour, Font, Style, theme},
};

/// What a button would act on, or why there is nothing.
pub type Available<'a, T> = std::result::Result<T, &'a str>;

pub const SLIDER_HEIGHT: f32 = 18.0;
pub const SLIDER_HANDLE: f32 = 7.0;

/// A child in `rect`, whose controls keep their ids whatever comes and goes before it. egui numbers its own children in
/// order, so a picture that arrived would end a click or a drag further on. `name` must differ from its siblings'.
pub fn part(ui: &mut Ui, name: impl Hash, rect: Rect) -> Ui {
    part_laid_out(ui, name, rect, *ui.layout())
}

pub fn part_laid_out(ui: &mut Ui, name: impl Hash, rect: Rect, layout: Layout) -> Ui {
    let builder = UiBuilder::new().layer_id(ui.layer_id()).style(ui.style().clone()).max_rect(rect).layout(layout);
    let mut part = Ui::new(ui.ctx().clone(), ui.id().with(name), builder);
    part.set_clip_rect(ui.clip_rect());
    if !ui.is_enabled() {
        part.disable();
    }
    part
}

/// A panel: its contents are laid out downwards, and clipped to it.
pub fn card(ui: &mut Ui, name: &str, rect: Rect, contents: impl FnOnce(&mut Ui)) {
    ui.painter().rect_filled(rect, 10.0, colour(theme::PANEL));
    let mut inside = part(ui, name, rect.shrink2(vec2(14.0, 9.0)));
    inside.set_clip_rect(rect);
    contents(&mut inside);
}

/// A panel's first row. `right` is laid out from the right, and the title gets what is left.
pub fn header(ui: &mut Ui, title: &str, right: impl FnOnce(&mut Ui)) {
    row(ui, right, |ui| _ = ui.add(Label::new(styled(title, theme::HEADING)).truncate()));
}

/// One line: first `right`, from the right, then `left` in what remains. Returns what `right` does.
pub fn row<T>(ui: &mut Ui, right: impl FnOnce(&mut Ui) -> T, left: impl FnOnce(&mut Ui)) -> T {
    let size = vec2(ui.available_width(), ui.spacing().interact_size.y);
    let both = |ui: &mut Ui| {
        // Made first, so that its ids do not depend on how much is on the right.
        let mut rest = ui.new_child(UiBuilder::new().layout(Layout::left_to_right(Align::Center)));
        let result = right(ui);
        rest.set_style(ui.style().clone());
        rest.set_max_width(ui.available_width().max(0.0));
        left(&mut rest);
        ui.advance_cursor_after_rect(rest.min_rect());
        result
    };
    ui.allocate_ui_with_layout(size, Layout::right_to_left(Align::Center), both).inner
}

/// A control on the right, and its name on the left.
pub fn labelled<T>(ui: &mut Ui, name: &str, control: impl FnOnce(&mut Ui) -> T) -> T {
    row(ui, control, |ui| _ = ui.label(name))
}

/// Returns whether it was clicked.
pub fn button(ui: &mut Ui, text: &str, hint: &str) -> bool {
    ui.button(text).on_hover_text(hint).clicked()
}

/// A button that needs `what`. Without it, the button stays in its place, greyed, and says why when pointed at.
/// Returns `what` if it was clicked.
pub fn button_for<T>(ui: &mut Ui, text: &str, hint: &str, what: Available<T>) -> Option<T> {
    add_for(ui, Button::new(text), hint, what)
}

/// The same for a button of any look.
pub fn add_for<T>(ui: &mut Ui, button: Button, hint: &str, what: Available<T>) -> Option<T> {
    let response = ui.add_enabled(what.is_ok(), button);
    let what = what.map_err(|reason| response.clone().on_disabled_hover_text(reason)).ok()?;
    if hint.is_empty() { response } else { response.on_hover_text(hint) }.clicked().then_some(what)
}

/// The same for an entry of a [`menu`].
pub fn entry_for<T>(ui: &mut Ui, text: &str, what: Available<T>) -> Option<T> {
    button_for(ui, text, "", what).inspect(|_| ui.close_menu())
}

/// For a button that needs only a condition.
pub fn only_if(holds: bool, otherwise: &str) -> Available<'_, ()> {
    if holds { Ok(()) } else { Err(otherwise) }
}

/// Makes the buttons of a toolbar smaller.
pub fn compact(ui: &mut Ui) {
    ui.spacing_mut().button_padding = vec2(9.0, 3.0);
    ui.spacing_mut().interact_size.y = 22.0;
}

pub fn quiet(ui: &mut Ui, text: impl Into<String>) -> Response {
    ui.label(styled(text, theme::QUIET_TEXT))
}

/// `text`, with this system's name for the key.
pub fn with_command_key(text: &str) -> String {
    text.replace("Ctrl+", if cfg!(target_os = "macos") { "Cmd+" } else { "Ctrl+" })
}

pub fn section(ui: &mut Ui, name: &str) {
    ui.add_space(8.0);
    ui.label(styled(name.to_uppercase(), theme::CAPTION));
}

/// The button that most people will want.
pub fn primary(text: &str) -> Button<'static> {
    Button::new(styled(text, Style::new(Font::Regular, 13.0, theme::BACKGROUND))).fill(colour(theme::ACCENT))
}

/// Text that can be clicked.
pub fn link(ui: &mut Ui, text: &str, ink: Colour) -> Response {
    let response = ui.add(Label::new(styled(text, theme::QUIET_TEXT.coloured(ink))).sense(Sense::click()).extend());
    if response.hovered() {
        ui.painter().hline(response.rect.x_range(), response.rect.bottom() + 1.0, (1.0, colour(ink)));
    }
    response.on_hover_cursor(egui::CursorIcon::PointingHand)
}

pub fn menu(ui: &mut Ui, text: &str, contents: impl FnOnce(&mut Ui)) {
    let list = |ui: &mut Ui| {
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
        ui.spacing_mut().button_padding = vec2(8.0, 3.0);
        ui.spacing_mut().item_spacing.y = 2.0;
        let room = ui.ctx().screen_rect().height() - 90.0;
        egui::ScrollArea::vertical().max_height(room).min_scrolled_height(room).show(ui, contents);
    };
    controls::name(menu_under(ui, &format!("{text} ⏷"), list), &format!("{text} menu"));
}

/// A menu that closes when another is opened. egui's own do so only within one row, or under a slow click.
pub fn menu_under(ui: &mut Ui, button: &str, contents: impl FnOnce(&mut Ui)) -> Response {
    let newest = Id::new("newest menu");

    let response = ui.menu_button(button, |ui| {
        let own = ui.layer_id();
        let pass = ui.ctx().cumulative_pass_nr();
        // Each remembers the pass in which it was last shown, and so knows when it has just been opened.
        let was_open = ui.data_mut(|data| std::mem::replace(data.get_temp_mut_or(own.id, 0), pass)) + 1 == pass;

        if was_open && ui.data(|data| data.get_temp(newest)) != Some(own) {
            return ui.close_menu();
        }
        ui.data_mut(|data| data.insert_temp(newest, own));
        contents(ui);
    });
    response.response
}

/// An entry of a [`menu`]. Returns whether it was picked.
pub fn entry(ui: &mut Ui, text: impl Into<egui::WidgetText>, current: bool) -> bool {
    let picked = ui.add(Button::new(text).selected(current)).clicked();
    if picked {
        ui.close_menu();
    }
    picked
}

/// An entry for each built-in player, which says what it is when pointed at. Returns the one picked.
pub fn built_in_players(ui: &mut Ui) -> Option<&'static str> {
    let mut picked = None;
    for name in PLAYERS.names() {
        if ui.button(name).on_hover_ui(|ui| _ = ui.label(about(ui, &PLAYERS, name))).clicked() {
            picked = Some(name);
            ui.close_menu();
        }
    }
    picked
}

/// What a built-in says of itself. It is read once, since a large player takes longer than a frame.
pub fn about(ui: &Ui, catalogue: &Catalogue, name: &str) -> String {
    let read = || catalogue.about(name).unwrap_or_default();
    ui.data_mut(|data| data.get_temp_mut_or_insert_with(Id::new((catalogue.what, name)), read).clone())
}

/// A menu of names. Returns the one picked.
pub fn pick<'a>(ui: &mut Ui, current: &str, options: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let mut picked = None;
    menu(ui, &theme::BODY.fit(&names::spoken(current), 96.0), |ui| {
        picked = options.into_iter().fold(None, |picked, option| {
            picked.or(entry(ui, names::spoken(option), option == current).then_some(option))
        });
    });
    picked
}

/// A menu of the built-in rules.
pub fn pick_rules(ui: &mut Ui, current: &str) -> Option<Result<Rules>> {
    pick(ui, current, RULES.names()).map(|name| Rules::find(&format!("rules/{name}")))
}

pub fn pick_choice<T: Choice>(ui: &mut Ui, choice: &mut T) {
    if let Some(picked) = pick(ui, choice.name(), T::NAMES.iter().copied()).and_then(|name| T::named(name).ok()) {
        *choice = picked;
    }
}

/// Returns whether it was flipped.
pub fn switch(ui: &mut Ui, name: &str, on: bool) -> bool {
    let (rect, response) = ui.allocate_exact_size(vec2(32.0, 17.0), Sense::click());
    let response = controls::name(response, name);
    let (track, knob, side) =
        if on { (theme::ACCENT, theme::BACKGROUND, 7.5) } else { (theme::LINE, theme::QUIET, -7.5) };
    ui.painter().rect_filled(rect, 9.0, colour(track));
    ui.painter().circle_filled(rect.center() + vec2(side, 0.0), 6.0, colour(knob));
    response.clicked()
}

/// A slider across the free width, at `share` of its way. Returns where it was moved to.
pub fn slider(ui: &mut Ui, name: &str, share: f32) -> Option<f32> {
    let (_, rect) = ui.allocate_space(vec2(ui.available_width().max(30.0), SLIDER_HEIGHT));
    // By name, so that a drag outlasts a note that appears above it.
    let response = ui.interact(rect, ui.id().with((name, "slider")), Sense::click_and_drag());
    let response = controls::name(response, &format!("{name} slider"));
    let track = rect.left() + SLIDER_HANDLE..=rect.right() - SLIDER_HANDLE;
    let dragged =
        response.interact_pointer_pos().map(|pointer| emath::remap_clamp(pointer.x, track.clone(), 0.0..=1.0));
    let handle = pos2(emath::lerp(track, dragged.unwrap_or(share).clamp(0.0, 1.0)), rect.center().y);
    let rail = rect.shrink2(vec2(0.0, 7.0));
    ui.painter().rect_filled(rail, 2.0, colour(theme::LINE));
    ui.painter().rect_filled(rail.with_max_x(handle.x), 2.0, colour(theme::ACCENT));
    ui.painter().circle_filled(handle, SLIDER_HANDLE + f32::from(response.hovered()), colour(theme::TEXT));
    dragged
}

/// A value that can be typed over. Returns the new text once it is whole: on Enter, or a click elsewhere.
pub fn field(ui: &mut Ui, name: &str, shown: &str) -> Option<String> {
    let id = ui.id().with(name);
    let mut text = ui.data_mut(|data| data.remove_temp::<String>(id)).unwrap_or(shown.into());
    let width =
        theme::FIGURE.sized(12.5).measure(&text).x.clamp(34.0, (ui.available_width() - 80.0).clamp(110.0, 220.0)) + 3.0;
    let field = TextEdit::singleline(&mut text).id(id).font(font(Font::Mono, 12.5)).text_color(colour(theme::ACCENT));
    let focused = ui.memory(|memory| memory.has_focus(id));
    let mut output =
        field.frame(focused).horizontal_align(Align::RIGHT).desired_width(width).margin(vec2(2.0, 2.0)).show(ui);
    output.response = controls::name(output.response, &format!("{name} field"));
    if output.response.gained_focus() {
        let everything = CCursorRange::two(CCursor::new(0), CCursor::new(text.chars().count()));
        output.state.cursor.set_char_range(Some(everything));
        output.state.store(ui.ctx(), id);
    }
    if output.response.has_focus() {
        ui.data_mut(|data| data.insert_temp(id, text));
        return None;
    }
    let cancelled = ui.input(|input| input.key_pressed(egui::Key::Escape));
    (text != shown && !cancelled).then_some(text)
}

#[cfg(test)]
mod tests {
    use egui::{CentralPanel, Context, Event, Modifiers, PointerButton, RawInput};

    use super::*;

    /// Presses on the control, makes other things appear, and lets go. Returns whether it then acted.
    fn outlasts_an_arrival(show: impl Fn(&mut Ui, bool) -> bool) -> bool {
        let pos = pos2(24.0, 18.0);
        let button =
            |pressed| Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers: Modifiers::NONE };
        let (context, moved) = (Context::default(), || Event::PointerMoved(pos));
        let mut acted = false;
        for (frame, event) in [moved(), moved(), button(true), moved(), moved(), button(false)].into_iter().enumerate()
        {
            let _ = context.run(RawInput { events: vec![event], ..Default::default() }, |context| {
                CentralPanel::default().show(context, |ui| acted = show(ui, frame >= 3));
            });
        }
        acted
    }

    #[test]
    fn a_click_or_a_drag_outlasts_what_appears_before_it() {
        let elsewhere = |ui: &mut Ui, arrived: bool| _ = arrived.then(|| ui.new_child(UiBuilder::new()));
        let button = |ui: &mut Ui| ui.button("Press me").clicked();
        assert!(outlasts_an_arrival(|ui, _| button(ui)));
        assert!(!outlasts_an_arrival(|ui, arrived| {
            elsewhere(ui, arrived);
            button(ui)
        }));
        assert!(outlasts_an_arrival(|ui, arrived| {
            elsewhere(ui, arrived);
            button(&mut part(ui, "part", ui.max_rect()))
        }));
        assert!(outlasts_an_arrival(|ui, arrived| {
            elsewhere(ui, arrived);
            slider(ui, "rate", 0.5).is_some()
        }));
        assert!(outlasts_an_arrival(|ui, arrived| {
            let mut clicked = false;
            row(ui, |ui| _ = arrived.then(|| ui.label("News")), |ui| clicked = button(ui));
            clicked
        }));
    }
}
