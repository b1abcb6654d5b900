use egui::{Label, ScrollArea, Sense, Ui, vec2};

use crate::{
    base::{Error, Result, names},
    scene::theme,
    settings::{Declaration, Kind, Range, Value},
    window::{
        action::Actions,
        live_run::LiveRun,
        runs::RunAction,
        style::styled,
        widgets::{self, link, primary, quiet, row, section},
    },
};

const SETTING_GAP: f32 = 3.0;

pub fn show(ui: &mut Ui, run: &LiveRun, actions: &mut Actions) {
    let record = run.record();
    widgets::header(ui, "Settings", |ui| _ = quiet(ui, format!("for the next {}", record.experiment.method.step)));
    if run.awaits_restart() {
        let restart = ui.add_sized(vec2(ui.available_width(), 26.0), primary("Restart to apply"));
        actions.when(restart.clicked(), RunAction::Restart(record.seed()));
    }

    let mut groups: Vec<&str> = Vec::new();
    for (declared, _) in run.settings.iter().filter(|(declared, _)| declared.live) {
        groups.extend((!groups.contains(&declared.group)).then_some(declared.group));
    }
    ScrollArea::vertical().auto_shrink(false).drag_to_scroll(false).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 3.0;
        ui.spacing_mut().interact_size.y = 22.0;
        ui.spacing_mut().button_padding = vec2(8.0, 3.0);
        // Those that need a restart have no group.
        for group in groups.into_iter().chain([""]) {
            section(ui, if group.is_empty() { "Needs a restart" } else { group });
            if group.is_empty()
                && let Some(rules) = widgets::labelled(ui, "Rules", |ui| widgets::pick_rules(ui, &run.rules.name))
            {
                actions.attempt(rules.map(RunAction::SetRules));
            }
            for ((declared, value), (_, start)) in run.settings.iter().zip(record.experiment.settings.iter()) {
                if declared.group != group || skip_if_out_of_view(ui, declared) {
                    continue;
                }
                if let Some(edited) = ui.push_id(declared.name, |ui| setting(ui, declared, value, start)).inner {
                    actions.attempt(edited.map(|value| RunAction::Set(declared.name, value)));
                }
                ui.add_space(SETTING_GAP);
            }
        }
    });
}

/// Leaves a setting's room empty if it is scrolled away, as half of them usually are.
fn skip_if_out_of_view(ui: &mut Ui, declared: &Declaration) -> bool {
    let spacing = ui.spacing();
    let has_slider = declared.live && matches!(declared.kind, Kind::Number { .. });
    let slider = if has_slider { widgets::SLIDER_HEIGHT + spacing.item_spacing.y } else { 0.0 };
    let size = vec2(ui.available_width(), spacing.interact_size.y + slider + SETTING_GAP);
    let hidden = !ui.is_rect_visible(egui::Rect::from_min_size(ui.cursor().min, size));
    if hidden {
        ui.allocate_space(size);
    }
    hidden
}

/// Returns a value if the user gave one. `start` is what the run began with.
fn setting(ui: &mut Ui, declared: &Declaration, value: &Value, start: &Value) -> Option<Result<Value>> {
    let mut reset = false;
    let label = |ui: &mut Ui| {
        let short = declared.name.strip_prefix(&format!("{}_", declared.group.to_lowercase())).unwrap_or(declared.name);
        let restart = if declared.live { "" } else { "\nApplies after a restart." };
        let title = names::title(short);
        let style = theme::BODY.sized(theme::BODY.shrunk_to(&title, ui.available_width()).size.max(10.0));
        ui.add(Label::new(styled(title, style)).truncate().sense(Sense::hover())).on_hover_ui(|ui| {
            _ = ui.label(format!("{}.\n\n{}: {}{restart}", declared.help, declared.name, declared.allowed()))
        });
        reset = value != start
            && link(ui, "↺", theme::QUIET).on_hover_text(format!("Back to {}", declared.show(start))).clicked();
    };
    let mut edited = row(ui, |ui| control(ui, declared, value), label);
    if let (Kind::Number { range, .. }, Some(number), true) = (declared.kind, value.number(), declared.live) {
        let moved = widgets::slider(ui, declared.name, share_of(range, number));
        edited = edited.or(moved.map(|share| Ok(Value::Number(number_at(range, share)))));
    }
    edited.or(reset.then(|| Ok(start.clone())))
}

/// The right-hand part of a setting's row. Returns a value if the user gave one.
fn control(ui: &mut Ui, declared: &Declaration, value: &Value) -> Option<Result<Value>> {
    match declared.kind {
        Kind::Flag { .. } => {
            let on = *value == Value::Flag(true);
            widgets::switch(ui, declared.name, on).then_some(Ok(Value::Flag(!on)))
        }
        Kind::Choice { options, .. } => {
            widgets::pick(ui, &value.to_string(), options.iter().copied()).map(|name| Ok(Value::Name(name.into())))
        }
        Kind::Choices { options, .. } => {
            let mut chosen = value.items().to_vec();
            widgets::menu(ui, &format!("{} chosen", chosen.len()), |ui| {
                for option in options {
                    let item = Value::Name((*option).into());
                    if ui.checkbox(&mut chosen.contains(&item), names::spoken(option)).changed()
                        && chosen.extract_if(.., |other| *other == item).count() == 0
                    {
                        chosen.push(item);
                    }
                }
            });
            (chosen != value.items()).then_some(Ok(Value::List(chosen)))
        }
        Kind::Number { .. } | Kind::Sizes { .. } => typed(ui, declared, value),
    }
}

/// A field that shows a percentage reads a bare number as one.
fn typed(ui: &mut Ui, declared: &Declaration, value: &Value) -> Option<Result<Value>> {
    let text = widgets::field(ui, declared.name, &declared.show(value))?;
    let percent = matches!(declared.kind, Kind::Number { range: Range { percent: true, .. }, .. });
    if !percent {
        return Some(declared.parse(&text));
    }
    let refusal = |_| Error::Input(format!("{} must be from 0 % to 100 %, such as 2.5, not `{text}`", declared.name));
    Some(declared.parse(&format!("{}%", text.trim_end_matches([' ', '%']))).map_err(refusal))
}

/// Sliders give more of their length to the small values, where a step matters more.
enum SliderScale {
    Straight,
    Square,
    Logarithmic,
}

fn slider_scale(range: Range) -> SliderScale {
    let (low, high) = range.slider;
    match () {
        _ if low > 0.0 && high >= 50.0 * low => SliderScale::Logarithmic,
        _ if range.percent => SliderScale::Square,
        _ => SliderScale::Straight,
    }
}

fn share_of(range: Range, number: f64) -> f32 {
    let (low, high) = range.slider;
    let number = number.clamp(low, high);
    (match slider_scale(range) {
        SliderScale::Straight => (number - low) / (high - low),
        SliderScale::Square => ((number - low) / (high - low)).sqrt(),
        SliderScale::Logarithmic => (number / low).ln() / (high / low).ln(),
    }) as f32
}

/// Rounded to two digits, so that what is logged is what is shown.
fn number_at(range: Range, share: f32) -> f64 {
    let (low, high) = range.slider;
    let share = f64::from(share);
    let exact = match slider_scale(range) {
        SliderScale::Straight => low + (high - low) * share,
        SliderScale::Square => low + (high - low) * share * share,
        SliderScale::Logarithmic => low * (high / low).powf(share),
    };
    let rounded = format!("{exact:.1e}").parse().unwrap_or(exact).clamp(low, high);
    if range.whole { rounded.round() } else { rounded }
}
