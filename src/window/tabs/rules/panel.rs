//! The form for the rules, and the well beside it.

use egui::{Button, Label, ScrollArea, Sense, TextEdit, Ui, vec2};

use super::editor::{EditorAction, PieceCells, RulesDraft, RulesEditor};
use crate::{
    base::{Error, Result, Seed, names::capitalised},
    game::{HEIGHTS, Hands, MAX_PIECE_SIZE, Movement, Randomizer, RuleBook, Rules, WIDTHS},
    lab::Island,
    scene::{
        Colour, Rect, Scene, Vec2,
        stage::{Placed, Stage},
        theme,
    },
    settings::Value,
    window::{
        panels::stage,
        shell::{Action, Actions, FileAction, LiveRun, NamedPlayer, Pick, Request, RunAction, Shell},
        tabs::world::WorldTab,
        toolkit::{
            canvas, controls,
            style::{colour, styled},
            widgets::{self, button_for, entry, entry_for, labelled, link, menu, only_if, pick_choice, quiet, section},
        },
    },
};

const FORM_WIDTH: f32 = 356.0;
const CELL: f32 = 15.0;
const PIECES_ACROSS: usize = 4;

pub fn show(ui: &mut Ui, editor: &RulesEditor, is_kept: bool, shell: &Shell, actions: &mut Actions) {
    if shell.screen.presenting {
        let picture = stage::frame(ui, shell, "A painted position", |_| ());
        let (_, placed) = picture.show(ui, |scene, room| draw(scene, room, editor));
        return stage::point_at(&editor.position, placed.pointed, actions);
    }
    let note = if is_kept { "Your rules are kept under Recent runs, in the File menu" } else { "" };
    widgets::header(ui, "Rules, and a position to try them on", |ui| {
        actions.when(link(ui, "back to the world", theme::ACCENT).clicked(), Action::show::<WorldTab>());
        quiet(ui, note);
    });
    let room = ui.available_rect_before_wrap();
    let (left, right) = room.split_left_right_at_x(room.left() + FORM_WIDTH);
    let form = &mut widgets::part(ui, "form", left);
    let buttons =
        form.add_enabled_ui(editor.fault.is_none(), |ui| ui.horizontal(|ui| uses(ui, editor.rules(), shell, actions)));
    buttons.response.on_disabled_hover_text("These rules have a mistake, which is named above the well");
    ScrollArea::vertical().auto_shrink(false).drag_to_scroll(false).show(form, |ui| {
        ui.set_width(FORM_WIDTH - 14.0);
        if let Some(rules) = labelled(ui, "Start from", |ui| widgets::pick_rules(ui, &editor.draft.book.name)) {
            actions.attempt(rules.map(Request::EditRules));
        }
        let mut draft = editor.draft.clone();
        numbers_and_choices(ui, &mut draft.book, actions);
        pieces(ui, &mut draft, actions);
        actions.when(draft != editor.draft, EditorAction::Revise(draft));
    });
    let right = right.with_min_x(right.left() + 22.0);
    position(&mut widgets::part(ui, "position", right), editor, actions);
}

/// What can be done with the rules.
fn uses(ui: &mut Ui, rules: &Rules, shell: &Shell, actions: &mut Actions) {
    let training = ui.add_enabled_ui(shell.run().is_some(), |ui| {
        menu(ui, "Train on these", |ui| shell.run().into_iter().for_each(|run| train(ui, rules, run, shell, actions)))
    });
    training.response.on_disabled_hover_text("Choose a preset first");
    let chosen = shell.chosen.as_ref().ok_or("Watch a player first");
    let hint = chosen.map_or(String::new(), |named| format!("{} plays these rules", named.name));
    if let Some(mut named) = button_for(ui, "Watch", &hint, chosen).cloned() {
        named.saved.rules = rules.clone();
        actions.push(Pick::Player(named, Seed::fresh()));
    }
    actions.when(ui.button("Play these").clicked(), Request::Play(rules.clone()));
    actions.when(ui.button("Save…").clicked(), FileAction::SaveRules(rules.clone()));
}

/// The living move there, or a new run starts there.
fn train(ui: &mut Ui, rules: &Rules, run: &LiveRun, shell: &Shell, actions: &mut Actions) {
    for Island { name, .. } in &run.islands {
        let text = if name.is_empty() {
            "Move today's players here".into()
        } else {
            format!("Make it the world of {}", capitalised(name))
        };
        if entry(ui, text, false) {
            actions.push(RunAction::MoveTo(name.clone(), rules.clone()));
            actions.push(Action::show::<WorldTab>());
        }
    }
    section(ui, "A new run");
    quiet(ui, "The one on view stays under\nRecent runs, in the File menu.");
    let champion = shell.champion().ok_or("This run has no champion yet").and_then(|champion| {
        only_if(
            run.can_start_from(&*champion.saved.player, rules),
            "This learner cannot start from its champion under these rules",
        )
        .map(|()| champion)
    });
    let evolved = entry_for(ui, "From copies of your champion", champion).map(Some);
    let untrained = entry(ui, "From the very beginning", false).then_some(None);
    actions.maybe(evolved.or(untrained).map(|ancestor| RunAction::RestartIn(rules.clone(), ancestor)));
}

fn slider(ui: &mut Ui, name: &str, value: &mut u8, range: std::ops::RangeInclusive<i64>) {
    let range = *range.start() as f32..=*range.end() as f32;
    ui.horizontal(|ui| {
        ui.spacing_mut().interact_size.y = 20.0;
        let text = styled(format!("{name:<9}{value:>3}"), theme::FIGURE.sized(13.0).coloured(theme::TEXT));
        ui.add_sized(vec2(96.0, 20.0), Label::new(text));
        if let Some(share) = widgets::slider(ui, name, emath::remap(f32::from(*value), range.clone(), 0.0..=1.0)) {
            *value = emath::lerp(range, share).round() as u8;
        }
    });
}

fn level_and_hands(ui: &mut Ui, book: &mut RuleBook) {
    slider(ui, "Level", &mut book.timing.level, 0..=29);
    section(ui, "A player's hands, in frames");
    let Hands { tap, reaction } = &mut book.hands;
    if labelled(ui, "Taps, in place of held keys", |ui| widgets::switch(ui, "taps", tap.is_some())) {
        *tap = tap.xor(Some(Hands::QUICKEST_TAP));
    }
    if let Some(tap) = tap {
        slider(ui, "Tap every", tap, Hands::QUICKEST_TAP.into()..=20);
    }
    slider(ui, "Reaction", reaction, 0..=60);
}

fn numbers_and_choices(ui: &mut Ui, book: &mut RuleBook, actions: &mut Actions) {
    slider(ui, "Width", &mut book.width, WIDTHS);
    slider(ui, "Height", &mut book.height, HEIGHTS);
    slider(ui, "Previews", &mut book.previews, 0..=6);
    if book.movement == Movement::Frames {
        level_and_hands(ui, book);
    }
    section(ui, "Garbage that rises from the floor");
    let garbage = &mut book.garbage;
    for (name, value) in [
        ("Rows a piece", &mut garbage.rate),
        ("Acceleration", &mut garbage.acceleration),
        ("Chance that the hole moves", &mut garbage.hole_change),
    ] {
        if let Some(text) = labelled(ui, name, |ui| widgets::field(ui, name, &value.to_string())) {
            match Value::typed(&text, false).number() {
                Some(number) => *value = number,
                None => actions
                    .push(Error::Input(format!("{name} must be a number from 0 to 1, such as 0.05, not `{text}`"))),
            }
        }
    }
    section(ui, "Play");
    book.hold ^= labelled(ui, "Hold", |ui| widgets::switch(ui, "hold", book.hold));
    labelled(ui, "Randomizer", |ui| pick_choice(ui, &mut book.randomizer));
    if book.randomizer == Randomizer::Sequence {
        let field = TextEdit::singleline(&mut book.sequence).hint_text("The letters of the pieces, in order");
        ui.add(field.desired_width(f32::INFINITY));
    } else {
        book.sequence.clear();
    }
    labelled(ui, "Movement", |ui| pick_choice(ui, &mut book.movement));
    labelled(ui, "A drop that overflows", |ui| pick_choice(ui, &mut book.overflow));
    labelled(ui, "The game is lost on", |ui| pick_choice(ui, &mut book.ending));
}

fn pieces(ui: &mut Ui, draft: &mut RulesDraft, actions: &mut Actions) {
    section(ui, "Pieces and their odds: click to draw");
    let count = draft.cells.len();
    let mut removed = None;
    egui::Grid::new("pieces").spacing(vec2(11.0, 10.0)).show(ui, |ui| {
        for (index, (piece, cells)) in draft.book.pieces.iter_mut().zip(&mut draft.cells).enumerate() {
            ui.vertical(|ui| {
                let ink = theme::lettered(piece.letter.chars().next().unwrap_or(' '), index);
                piece_cells(ui, cells, &piece.letter, ink);
                ui.horizontal(|ui| {
                    ui.spacing_mut().item_spacing.x = 3.0;
                    quiet(ui, &piece.letter);
                    let typed = widgets::field(ui, &format!("odds of {}", piece.letter), &piece.weight.to_string());
                    match typed.map(|text| odds(&text)) {
                        Some(Ok(weight)) => piece.weight = weight,
                        Some(Err(refusal)) => actions.push(refusal),
                        None => {}
                    }
                    if count > 1 && link(ui, "×", theme::QUIET).on_hover_text("Remove this piece").clicked() {
                        removed = Some(index);
                    }
                });
            });
            if (index + 1).is_multiple_of(PIECES_ACROSS) {
                ui.end_row();
            }
        }
        if ui.button("Add one").clicked() {
            draft.add_piece();
        }
    });
    removed.into_iter().for_each(|index| draft.remove_piece(index));
}

fn odds(text: &str) -> Result<f64> {
    let number = Value::typed(text, false).number().filter(|number| (0.0..=1e6).contains(number));
    number.ok_or_else(|| Error::Input(format!("a piece's odds must be a number from 0 up, such as 1.5, not `{text}`")))
}

fn piece_cells(ui: &mut Ui, rows: &mut PieceCells, letter: &str, ink: Colour) {
    let (area, response) = ui.allocate_exact_size(Vec2::splat(CELL * MAX_PIECE_SIZE as f32), Sense::click());
    let response = controls::name(response, &format!("piece {letter}"));
    for (y, cells) in rows.iter_mut().enumerate() {
        for (x, filled) in cells.iter_mut().enumerate() {
            let square = Rect::from_min_size(area.min + vec2(x as f32, y as f32) * CELL, Vec2::splat(CELL - 0.01));
            let pointed = response.hover_pos().is_some_and(|pointer| square.contains(pointer));
            *filled ^= pointed && response.clicked();
            let empty = if pointed { theme::LINE } else { theme::BACKGROUND };
            ui.painter().rect_filled(square.shrink(1.0), 2.0, colour(if *filled { ink } else { empty }));
        }
    }
}

/// A well to fill by hand, and the adviser's answer to it.
fn position(ui: &mut Ui, editor: &RulesEditor, actions: &mut Actions) {
    let rules = editor.rules();
    let game = editor.game();
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().button_padding.x = 8.0;
        for piece in 0..rules.pieces.len() as u8 {
            let button = Button::new(rules.piece(piece).letter.to_string()).selected(piece == game.piece());
            actions.when(ui.add(button).clicked(), EditorAction::Pose(game.well, piece));
        }
        actions.when(ui.button("Clear").clicked(), EditorAction::Pose(rules.empty_well(), game.piece()));
        let (pages, page) = (editor.pages.0.len(), editor.pages.1);
        if pages > 1 {
            quiet(ui, format!("page {} of {pages}", page + 1));
            actions.maybe(
                button_for(ui, "Previous", "", page.checked_sub(1).ok_or("This is the first")).map(EditorAction::Page),
            );
            let next = only_if(page + 1 < pages, "This is the last");
            actions.maybe(button_for(ui, "Next", "", next).map(|()| EditorAction::Page(page + 1)));
        }
    });
    let verdict = editor.adviser.as_ref().map(|NamedPlayer { name, saved }| match saved.player.check(rules) {
        Ok(()) => format!("{name} answers."),
        Err(reason) => format!("{name} cannot answer: {reason}."),
    });
    match &editor.fault {
        Some(fault) => ui.label(styled(fault.to_string(), theme::QUIET_TEXT.coloured(theme::ALERT))),
        None => quiet(ui, format!("Paint in the well; the right button rubs out. {}", verdict.unwrap_or_default())),
    };

    let area = ui.available_rect_before_wrap();
    let (response, cell) = canvas::show(ui, area.with_max_y(area.bottom() - 4.0), 1.0, |scene, room| {
        let placed = draw(scene, room, editor);
        stage::point_at(&editor.position, placed.pointed, actions);
        placed.grid.cell_at(scene.pointer()?)
    });
    let rubbing = ui.input(|input| input.pointer.secondary_down()) || response.secondary_clicked();
    let painting = response.is_pointer_button_down_on() || response.clicked() || response.secondary_clicked();
    if let Some((x, y)) = cell.filter(|_| painting) {
        actions.push(EditorAction::Paint { x, y, filled: !rubbing });
    }
}

fn draw(scene: &mut Scene, room: Rect, editor: &RulesEditor) -> Placed {
    let frame = editor.position.playback().still_frame(editor.game().falling.pose, None);
    Stage { frame, ..editor.position.stage() }.draw(scene, room)
}
