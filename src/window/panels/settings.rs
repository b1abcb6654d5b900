//! The preset's few important settings, the rest folded away, and a preview of the one in hand.

use egui::{CollapsingHeader, ScrollArea, StrokeKind, TextEdit, Ui, vec2};

use super::{preview, setting_row};
use crate::{
    base::names,
    scene::theme,
    settings::{Category, Declaration},
    window::{
        shell::{Actions, LiveLesson, LiveRun, Margin, Page, Request, RunAction, Shell, ShellAction},
        toolkit::{
            controls,
            style::{colour, styled},
            widgets::{self, link, primary, quiet},
        },
    },
};

const DESIGN: &str = "Design the senses and the brain";

/// Cuts its card from the left of the page.
pub fn card(page: &mut Page) {
    let shell = page.shell;
    if let Some(run) = page.roomy_run() {
        let width = page.width(0.165, 226.0, 260.0);
        page.cut(Margin::Left, width).card("settings", |ui, actions| show(ui, shell, run, actions));
    }
}

fn show(ui: &mut Ui, Shell { previews, screen, lesson, .. }: &Shell, run: &LiveRun, actions: &mut Actions) {
    let (record, search) = (run.record(), &screen.search);
    // In the header, so that nothing moves as the button comes.
    widgets::header(ui, "Settings", |ui| {
        widgets::compact(ui);
        if run.awaits_restart() {
            restart(ui, run, actions);
        } else if run.islands.len() > 1 {
            scope(ui, run, actions);
        } else {
            quiet(ui, format!("for the next {}", record.experiment.method.step));
        }
    });
    let rest = ui.available_rect_before_wrap();
    let (list, mut below) = rest.split_top_bottom_at_y(rest.bottom() - preview::height(run, rest.height()));
    below.min.y += 8.0;
    preview::show(&mut widgets::part(ui, "preview", below), previews, run, actions);

    let ui = &mut widgets::part(ui, "list", list);
    ui.spacing_mut().item_spacing.y = 3.0;
    ui.spacing_mut().interact_size.y = 22.0;
    ui.spacing_mut().button_padding = vec2(8.0, 3.0);
    ui.spacing_mut().indent = 16.0;
    let focus = previews.setting(run).map(|declared| declared.name);
    let row = |ui: &mut Ui, declared: &Declaration, actions: &mut Actions| {
        let shown =
            ui.push_id(declared.name, |ui| setting_row::show(ui, run, declared, focus == Some(declared.name), actions));
        ui.add_space(3.0);
        shown.response.rect
    };
    // What a lesson asks the user to move stays above the list, where it cannot be scrolled away.
    let pointed = lesson.as_ref().and_then(LiveLesson::pointed);
    if let Some((declared, _)) = pointed.and_then(|name| run.settings.find(name).ok()) {
        let around = row(ui, declared, actions).expand(3.0);
        ui.painter().rect_stroke(around, 6.0, (1.5, colour(theme::GOAL)), StrokeKind::Middle);
        ui.add_space(4.0);
    }
    let sliders = run.sliders();
    let listed = || run.applying().filter(|declared| Some(declared.name) != pointed);
    let others = || {
        listed().filter(|declared| {
            !sliders.contains(&declared.name)
                && ![Category::Limits, Category::Islands, Category::Design].contains(&declared.category)
        })
    };
    ScrollArea::vertical().auto_shrink(false).drag_to_scroll(false).show(ui, |ui| {
        for declared in sliders.iter().filter_map(|name| listed().find(|declared| declared.name == *name)) {
            row(ui, declared, actions);
        }
        search_field(ui, search, actions);
        if !search.trim().is_empty() {
            let found =
                others().filter(|declared| matches(declared, search)).map(|declared| row(ui, declared, actions));
            let is_design = listed().any(|it| it.category == Category::Design && matches(it, search));
            (found.count() == 0 && !is_design).then(|| quiet(ui, "No other setting of this run has those words."));
            actions.when(is_design && link(ui, DESIGN, theme::ACCENT).clicked(), Request::Design);
            return;
        }

        let has_design = listed().any(|declared| declared.category == Category::Design);
        actions.when(has_design && link(ui, DESIGN, theme::ACCENT).clicked(), Request::Design);
        let mut categories = Vec::new();
        for category in
            others().map(|declared| declared.category).filter(|it| *it != Category::Setup).chain([Category::Setup])
        {
            categories.extend((!categories.contains(&category)).then_some(category));
        }
        let fold = |title: &str| CollapsingHeader::new(styled(title, theme::BODY.coloured(theme::QUIET)));
        fold("More settings").show_unindented(ui, |ui| {
            for category in categories {
                fold(category.title()).show_unindented(ui, |ui| {
                    others().filter(|declared| declared.category == category).for_each(|it| _ = row(ui, it, actions));
                });
            }
        });
    });
}

/// The button that applies settings which cannot change in the middle of a run.
pub fn restart(ui: &mut Ui, run: &LiveRun, actions: &mut Actions) {
    let hint = "Start again with untrained players. This run stays under Recent runs, in the File menu";
    let button = ui.add(primary("Restart to apply")).on_hover_text(hint);
    actions.when(button.clicked(), RunAction::Restart(run.record().seed()));
}

/// The menu of the island that the sliders are for.
pub fn scope(ui: &mut Ui, run: &LiveRun, actions: &mut Actions) {
    let title = |name: &str| if name.is_empty() { "all islands".into() } else { names::capitalised(name) };
    widgets::menu(ui, &format!("for {}", theme::BODY.fit(&title(&run.scope), 80.0)), |ui| {
        for name in std::iter::once("").chain(run.islands.iter().map(|island| &*island.name)) {
            actions.when(widgets::entry(ui, title(name), name == run.scope), RunAction::Scope(name.into()));
        }
    });
}

fn search_field(ui: &mut Ui, search: &str, actions: &mut Actions) {
    let mut text = search.to_owned();
    let field = TextEdit::singleline(&mut text)
        .hint_text(styled("Search all settings", theme::QUIET_TEXT))
        .margin(vec2(6.0, 4.0));
    let response = controls::name(ui.add(field.desired_width(f32::INFINITY)), "settings search");
    actions.when(response.changed(), ShellAction::SearchSettings(text));
}

/// Whether its name or its help has every word.
fn matches(declared: &Declaration, search: &str) -> bool {
    let text = [&names::spoken(declared.name), &declared.title(), declared.category.title(), declared.help]
        .join(" ")
        .to_lowercase();
    names::spoken(&search.to_lowercase()).split_whitespace().all(|word| text.contains(word))
}
