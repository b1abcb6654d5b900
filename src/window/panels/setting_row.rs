//! One setting: its name, its value and its slider.

use egui::{Label, Sense, Ui};

use crate::{
    base::{Error, Result},
    scene::theme,
    settings::{Declaration, Kind, Range, Value},
    window::{
        shell::{Actions, LiveRun, RunAction, ShellAction},
        toolkit::{
            controls,
            style::styled,
            widgets::{self, link, row},
        },
    },
};

/// `focused` says whether it is the one that is previewed.
pub fn show(ui: &mut Ui, run: &LiveRun, declared: &Declaration, focused: bool, actions: &mut Actions) {
    let [value, usual] = [&run.settings, &run.record().experiment.usual]
        .map(|settings| settings.find(declared.name).map(|(_, value)| value));
    let (Ok(value), Ok(usual)) = (value, usual) else { return };
    let label = |ui: &mut Ui| {
        let restart = if declared.live { "" } else { "\nApplies after a restart." };
        let title = declared.title();
        let room = ui.available_width() - if value == usual { 0.0 } else { 18.0 };
        let style = theme::BODY.sized(theme::BODY.shrunk_to(&title, room).size.max(10.0));
        let style = if focused { style.coloured(theme::ACCENT) } else { style };
        let name = ui.add(Label::new(styled(style.fit(&title, room), style)).sense(Sense::click())).on_hover_ui(|ui| {
            _ = ui.label(format!("{}.\n\n{}: {}{restart}", declared.help, declared.name, declared.allowed()))
        });
        actions.when(name.clicked(), ShellAction::Focus(declared.name));
        if value != usual {
            let reset = controls::name(link(ui, "↺", theme::QUIET), &format!("{} reset", declared.name));
            let reset = reset.on_hover_text(format!("Back to the preset's {}", declared.show(usual)));
            actions.when(reset.clicked(), RunAction::Set(declared.name, usual.clone()));
        }
    };
    let mut edited = row(ui, |ui| control(ui, declared, value), label);
    if let Some((scale, number)) = declared.slider_scale().zip(value.number()).filter(|_| declared.live) {
        let moved = widgets::slider(ui, declared.name, scale.share_of(number) as f32);
        edited = edited.or(moved.map(|share| Ok(Value::Number(scale.number_at(share.into())))));
    }
    edited.into_iter().for_each(|value| actions.attempt(value.map(|value| RunAction::Set(declared.name, value))));
}

/// The right-hand part of a setting's row. Returns a value if the user gave one.
pub fn control(ui: &mut Ui, declared: &Declaration, value: &Value) -> Option<Result<Value>> {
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
                    if ui.checkbox(&mut chosen.contains(&item), declared.option_label(option)).changed()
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
