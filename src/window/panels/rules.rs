use egui::{ScrollArea, Sense, Ui, UiBuilder, WidgetInfo, WidgetType, vec2};

use super::play;
use crate::{
    base::{Error, Result, Seed},
    game::{HEIGHTS, MAX_PIECE_SIZE, RuleBook, Rules, WIDTHS},
    lab::find_player,
    play::{Actor, Frame},
    scene::{Colour, Rect, Vec2, stage::Stage, theme},
    settings::Value,
    window::{
        App, Mode, canvas,
        editor::{Editor, Sketch},
        files::FileAction,
        style::{colour, styled},
        widgets::{self, link, pick_choice, primary, quiet, row, section},
    },
};

const FORM_WIDTH: f32 = 356.0;
const SKETCH_CELL: f32 = 15.0;
const SKETCHES_ACROSS: usize = 4;

pub fn enter(app: &mut App) {
    let watched = app.watch.actor.as_ref().map(|actor| actor.playback.rules.clone());
    if app.editor.is_none() {
        app.editor = watched.or_else(|| Rules::find("rules/classic").ok()).map(Editor::new);
    }
}

pub fn show(app: &mut App, ui: &mut Ui) {
    let room = ui.available_rect_before_wrap();
    let (left, right) = room.split_left_right_at_x(room.left() + FORM_WIDTH);
    let form = &mut ui.new_child(UiBuilder::new().id_salt("form").max_rect(left));
    actions(app, form);
    let adviser = app.watched().map(|watched| (watched.name, watched.saved.player));
    let adviser = adviser.or_else(|| Some(("dt20".into(), find_player("players/dt20").ok()?.player)));
    let Some(editor) = &mut app.editor else { return };
    ScrollArea::vertical().auto_shrink(false).drag_to_scroll(false).show(form, |ui| {
        ui.set_width(FORM_WIDTH - 14.0);
        let mut base = None;
        row(ui, |ui| base = widgets::pick_rules(ui, &editor.book.name), |ui| _ = ui.label("Start from"));
        if let Some(rules) = base.and_then(Result::ok) {
            *editor = Editor::new(rules);
        }
        let before = (editor.book.clone(), editor.sketches.clone());
        numbers_and_choices(ui, &mut editor.book);
        app.messages.check(pieces(ui, editor));
        if (&editor.book, &editor.sketches) != (&before.0, &before.1) {
            editor.revise();
        }
    });
    position(
        &mut ui.new_child(UiBuilder::new().id_salt("position").max_rect(right.with_min_x(right.left() + 22.0))),
        editor,
        adviser,
    );
}

fn actions(app: &mut App, ui: &mut Ui) {
    let Some((rules, sound)) = app.editor.as_ref().map(|editor| (editor.rules.clone(), editor.fault.is_none())) else {
        return;
    };
    ui.add_enabled_ui(sound, |ui| {
        ui.horizontal(|ui| {
            if let Some(session) = &mut app.session
                && ui.add(primary("Train on these")).clicked()
            {
                session.rules = rules.clone();
                let seed = session.record().seed();
                app.restart(seed);
            }
            if let Some(watched) = app.watched()
                && ui.button("Watch").on_hover_text(format!("{} plays these rules", watched.name)).clicked()
                && app.messages.check(watched.saved.player.check(&rules)).is_some()
            {
                app.watch.show_guest(Actor::fresh(watched.name, &rules, watched.saved.player, Seed::fresh()));
                (app.mode, app.playing) = (Mode::Watch, true);
            }
            if ui.button("Play these").clicked() {
                play::new_game(app, &rules);
            }
            if ui.button("Save…").clicked() {
                app.ask_for_path(FileAction::SaveRules(rules));
            }
        });
    });
}

fn numbers_and_choices(ui: &mut Ui, book: &mut RuleBook) {
    for (name, value, range) in [
        ("Width", &mut book.width, WIDTHS),
        ("Height", &mut book.height, HEIGHTS),
        ("Previews", &mut book.previews, 0..=6),
    ] {
        let (low, high) = (*range.start() as f32, *range.end() as f32);
        ui.horizontal(|ui| {
            ui.spacing_mut().interact_size.y = 20.0;
            ui.add_sized(
                vec2(96.0, 20.0),
                egui::Label::new(styled(
                    format!("{name:<9}{value:>3}"),
                    theme::FIGURE.sized(13.0).coloured(theme::TEXT),
                )),
            );
            if let (_, Some(share)) = widgets::slider(ui, name, emath::remap(f32::from(*value), low..=high, 0.0..=1.0))
            {
                *value = emath::lerp(low..=high, share).round() as u8;
            }
        });
    }
    row(ui, |ui| book.hold ^= widgets::switch(ui, "hold", book.hold), |ui| _ = ui.label("Hold"));
    row(ui, |ui| pick_choice(ui, &mut book.randomizer), |ui| _ = ui.label("Randomizer"));
    if book.randomizer == crate::game::Randomizer::Sequence {
        ui.add(
            egui::TextEdit::singleline(&mut book.sequence)
                .hint_text("The letters of the pieces, in order")
                .desired_width(f32::INFINITY),
        );
    } else {
        book.sequence.clear();
    }
    row(ui, |ui| pick_choice(ui, &mut book.movement), |ui| _ = ui.label("Movement"));
    row(ui, |ui| pick_choice(ui, &mut book.overflow), |ui| _ = ui.label("A drop that overflows"));
    row(ui, |ui| pick_choice(ui, &mut book.ending), |ui| _ = ui.label("The game is lost on"));
}

fn pieces(ui: &mut Ui, editor: &mut Editor) -> Result<()> {
    let mut outcome = Ok(());
    section(ui, "Pieces and their odds: click to draw");
    let (mut removed, count) = (None, editor.sketches.len());
    egui::Grid::new("pieces").spacing(vec2(11.0, 10.0)).show(ui, |ui| {
        for (index, (piece, sketch)) in editor.book.pieces.iter_mut().zip(&mut editor.sketches).enumerate() {
            ui.vertical(|ui| {
                draw_sketch(
                    ui,
                    sketch,
                    &piece.letter,
                    theme::lettered(piece.letter.chars().next().unwrap_or(' '), index),
                );
                ui.horizontal(|ui| {
                    (ui.spacing_mut().button_padding, ui.spacing_mut().item_spacing.x) = (vec2(5.0, 1.0), 3.0);
                    ui.spacing_mut().interact_size = vec2(40.0, 20.0);
                    quiet(ui, &piece.letter);
                    let name = format!("odds of {}", piece.letter);
                    match widgets::field(ui, &name, &piece.weight.to_string()).map(|text| odds(&text)) {
                        Some(Ok(weight)) => piece.weight = weight,
                        Some(Err(refusal)) => outcome = Err(refusal),
                        None => {}
                    }
                    removed = removed
                        .or((count > 1 && link(ui, "×", theme::QUIET).on_hover_text("Remove this piece").clicked())
                            .then_some(index));
                });
            });
            if (index + 1).is_multiple_of(SKETCHES_ACROSS) {
                ui.end_row();
            }
        }
        if ui.button("Add one").clicked() {
            editor.add_piece();
        }
    });
    removed.into_iter().for_each(|index| editor.remove_piece(index));
    outcome
}

fn odds(text: &str) -> Result<f64> {
    let number = Value::typed(text, false).number().filter(|number| (0.0..=1e6).contains(number));
    number.ok_or_else(|| Error::Input(format!("a piece's odds must be a number from 0 up, such as 1.5, not `{text}`")))
}

fn draw_sketch(ui: &mut Ui, sketch: &mut Sketch, letter: &str, ink: Colour) {
    let (area, response) = ui.allocate_exact_size(Vec2::splat(SKETCH_CELL * MAX_PIECE_SIZE as f32), Sense::click());
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, format!("piece {letter}")));
    for (y, cells) in sketch.iter_mut().enumerate() {
        for (x, filled) in cells.iter_mut().enumerate() {
            let square =
                Rect::from_min_size(area.min + vec2(x as f32, y as f32) * SKETCH_CELL, Vec2::splat(SKETCH_CELL - 0.01));
            let pointed = response.hover_pos().is_some_and(|pointer| square.contains(pointer));
            *filled ^= pointed && response.clicked();
            let empty = if pointed { theme::LINE } else { theme::BACKGROUND };
            ui.painter().rect_filled(square.shrink(1.0), 2.0, colour(if *filled { ink } else { empty }));
        }
    }
}

/// The painter: a well to fill by hand, and the player's answer to it.
fn position(ui: &mut Ui, editor: &mut Editor, adviser: Option<(String, std::sync::Arc<dyn crate::player::Player>)>) {
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().button_padding.x = 8.0;
        for piece in 0..editor.rules.pieces.len() as u8 {
            if ui
                .add(egui::Button::new(editor.rules.piece(piece).letter.to_string()).selected(piece == editor.piece))
                .clicked()
            {
                editor.pose(editor.well, piece);
            }
        }
        if ui.button("Clear").clicked() {
            editor.pose(editor.rules.empty_well(), editor.piece);
        }
    });
    let verdict = adviser.as_ref().map(|(name, player)| match player.check(&editor.rules) {
        Ok(()) => format!("{name} answers."),
        Err(reason) => format!("{name} cannot answer: {reason}."),
    });
    match &editor.fault {
        Some(fault) => ui.label(styled(fault.to_string(), theme::QUIET_TEXT.coloured(theme::ALERT))),
        None => quiet(ui, format!("Paint in the well; the right button rubs out. {}", verdict.unwrap_or_default())),
    };

    let (area, answer) = (ui.available_rect_before_wrap(), editor.answer(adviser.map(|(_, player)| player)));
    let (response, cell) = canvas::show(ui, area.with_max_y(area.bottom() - 4.0), 1.0, |scene, room| {
        let grid = Stage { frame: Frame::waiting(answer, answer.game().falling.pose, None), ..Stage::of(answer) }
            .draw(scene, room)
            .grid;
        grid.cell_at(scene.pointer()?)
    });
    let rubbing = ui.input(|input| input.pointer.secondary_down()) || response.secondary_clicked();
    if let Some((x, y)) =
        cell.filter(|_| response.is_pointer_button_down_on() || response.clicked() || response.secondary_clicked())
    {
        editor.paint(x, y, !rubbing);
    }
}
