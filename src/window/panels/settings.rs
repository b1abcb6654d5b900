//! The preset's few important settings, the rest folded away, and a preview of the one in hand.

use egui::{CollapsingHeader, ScrollArea, StrokeKind, TextEdit, Ui, UiBuilder, vec2};

use super::{preview, setting_row};
use crate::{
    base::names,
    scene::theme,
    settings::Declaration,
    window::{
        action::{Action, Actions},
        controls,
        live_run::LiveRun,
        preview::Previews,
        runs::RunAction,
        style::{colour, styled},
        widgets::{self, primary, quiet},
    },
};

/// `pointed` is the setting that a lesson asks the user to move.
pub fn show(
    ui: &mut Ui,
    run: &LiveRun,
    previews: &Previews,
    search: &str,
    pointed: Option<&str>,
    actions: &mut Actions,
) {
    let record = run.record();
    widgets::header(ui, "Settings", |ui| _ = quiet(ui, format!("for the next {}", record.experiment.method.step)));
    let rest = ui.available_rect_before_wrap();
    let (list, mut below) = rest.split_top_bottom_at_y(rest.bottom() - preview::height(run, rest.height()));
    below.min.y += 8.0;
    preview::show(&mut ui.new_child(UiBuilder::new().id_salt("preview").max_rect(below)), previews, run, actions);

    let ui = &mut ui.new_child(UiBuilder::new().id_salt("list").max_rect(list));
    if run.awaits_restart() {
        let restart = ui.add_sized(vec2(ui.available_width(), 26.0), primary("Restart to apply"));
        actions.when(restart.clicked(), RunAction::Restart(record.seed()));
    }
    let focus = previews.setting(run).map(|declared| declared.name);
    let row = |ui: &mut Ui, declared: &Declaration, actions: &mut Actions| {
        let shown =
            ui.push_id(declared.name, |ui| setting_row::show(ui, run, declared, focus == Some(declared.name), actions));
        if pointed == Some(declared.name) {
            let around = shown.response.rect.expand2(vec2(2.0, 2.0));
            ui.painter().rect_stroke(around, 6.0, (1.5, colour(theme::GOAL)), StrokeKind::Middle);
        }
        ui.add_space(3.0);
    };
    let sliders = run.sliders();
    let others =
        || run.settings.iter().map(|(declared, _)| declared).filter(|declared| !sliders.contains(&declared.name));
    ScrollArea::vertical().auto_shrink(false).drag_to_scroll(false).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 3.0;
        ui.spacing_mut().interact_size.y = 22.0;
        ui.spacing_mut().button_padding = vec2(8.0, 3.0);
        ui.spacing_mut().indent = 16.0;
        sliders
            .iter()
            .filter_map(|name| run.settings.find(name).ok())
            .for_each(|(declared, _)| row(ui, declared, actions));
        search_field(ui, search, actions);
        if !search.trim().is_empty() {
            let found: Vec<_> = others().filter(|declared| matches(declared, search)).collect();
            found.iter().for_each(|declared| row(ui, declared, actions));
            found.is_empty().then(|| quiet(ui, "No other setting has those words."));
            return;
        }
        let mut headings: Vec<&str> = Vec::new();
        for heading in others().filter(|declared| declared.live).map(heading).chain([RESTART]) {
            headings.extend((!headings.contains(&heading)).then_some(heading));
        }
        let fold = |title: &str| CollapsingHeader::new(styled(title, theme::BODY.coloured(theme::QUIET)));
        fold("More settings").show_unindented(ui, |ui| {
            for title in headings {
                fold(title).show_unindented(ui, |ui| {
                    if title == RESTART
                        && let Some(rules) =
                            widgets::labelled(ui, "Rules", |ui| widgets::pick_rules(ui, &run.rules.name))
                    {
                        actions.attempt(rules.map(RunAction::SetRules));
                    }
                    others()
                        .filter(|declared| heading(declared) == title)
                        .for_each(|declared| row(ui, declared, actions));
                });
            }
        });
    });
}

const RESTART: &str = "Needs a restart";

fn heading(declared: &Declaration) -> &'static str {
    match declared.group {
        "" => RESTART,
        "Mutation" => "More on mutation",
        "Breeding" | "Selection" => "Who has children",
        "Fitness" => "What counts as fit",
        "Games" => "The games",
        "Garbage" => "The rising floor",
        other => other,
    }
}

fn search_field(ui: &mut Ui, search: &str, actions: &mut Actions) {
    let mut text = search.to_owned();
    let field = TextEdit::singleline(&mut text)
        .hint_text(styled("Search all settings", theme::QUIET_TEXT))
        .margin(vec2(6.0, 4.0));
    let response = controls::name(ui.add(field.desired_width(f32::INFINITY)), "settings search");
    actions.when(response.changed(), Action::SearchSettings(text));
}

/// Whether its name or its help has every word.
fn matches(declared: &Declaration, search: &str) -> bool {
    let text = format!("{} {} {}", names::spoken(declared.name), heading(declared), declared.help).to_lowercase();
    names::spoken(&search.to_lowercase()).split_whitespace().all(|word| text.contains(word))
}
