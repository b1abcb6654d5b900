//! Under the settings: what the one in hand would do, and the way to try several values of it.

use egui::{Button, Label, Ui, vec2};

use crate::{
    learn::SHARED_GAMES,
    scene::{Name, theme},
    settings::Declaration,
    view::previews,
    window::{
        shell::{Actions, Lineup, LiveRun, Preview, PreviewKind, Previews, Proposal},
        toolkit::{canvas, style::styled, widgets},
    },
};

const BUTTON: f32 = 26.0;

/// It keeps its room while sliders move, so that none moves from under the pointer.
pub fn height(run: &LiveRun, room: f32) -> f32 {
    let has_previews = run.settings.has(&SHARED_GAMES) || run.record().experiment.method.fights;
    if has_previews { (room * 0.36).clamp(150.0, 250.0) } else { BUTTON + 8.0 }
}

pub fn show(ui: &mut Ui, previews: &Previews, run: &LiveRun, actions: &mut Actions) {
    previews.is_on_view.set(true);
    let Some(setting) = previews.setting(run) else { return };
    let whole = ui.max_rect();
    let (area, foot) = whole.split_top_bottom_at_y(whole.bottom() - BUTTON);
    match (PreviewKind::of(setting, run), previews.latest.answer()) {
        (Some(PreviewKind::Mutants), Some(preview @ Preview::Mutants(..)))
        | (Some(PreviewKind::Children), Some(preview @ Preview::Children(_)))
        | (Some(PreviewKind::Ranking), Some(preview @ Preview::Ranking(_))) => {
            picture(ui, area.with_max_y(area.bottom() - 8.0), preview, actions)
        }
        _ => {}
    }
    try_values(ui, foot, setting, run, actions);
}

fn picture(ui: &mut Ui, area: egui::Rect, preview: &Preview, actions: &mut Actions) {
    let caption = match preview {
        Preview::Mutants(_, parent, _) => format!("Mutants of {}", parent.name),
        Preview::Children(_) => "Who would have children".into(),
        Preview::Ranking(_) => "This generation, ranked anew".into(),
    };
    ui.add(Label::new(styled(caption.to_uppercase(), theme::CAPTION)).truncate());
    let clicked =
        canvas::clickable(ui, area.with_min_y(area.top() + 19.0), 1.0, "preview", |scene, room| match preview {
            Preview::Mutants(batch, parent, sample) => {
                previews::draw_mutants(scene, room, batch, sample, parent.saved.family)
            }
            Preview::Children(children) => previews::draw_children(scene, room, children),
            Preview::Ranking(places) => previews::draw_ranking(scene, room, places),
        });
    if let (Preview::Mutants(batch, parent, _), Some(Name::Mutant(number))) = (preview, clicked) {
        actions.push(Lineup::of_kin((**parent).clone(), parent.mutant(batch.mutant(number)), &batch.parent));
    }
}

fn try_values(ui: &mut Ui, room: egui::Rect, setting: &Declaration, run: &LiveRun, actions: &mut Actions) {
    let proposal = Proposal::of(setting, run).map_err(|refusal| refusal.to_string());
    let values = proposal.as_ref().map_or(&[][..], |proposal| &proposal.values);
    let labels: Vec<_> = values.iter().map(|value| setting.label(value)).collect();
    let number = ["several", "one", "two", "three", "four", "five"][labels.len()];
    ui.spacing_mut().button_padding = vec2(4.0, 3.0);
    let button = Button::new(format!("Try {number} values side by side")).truncate();
    let layout = egui::Layout::centered_and_justified(egui::Direction::TopDown);
    let ui = &mut widgets::part_laid_out(ui, "try", room, layout);
    let hint = format!("{}: {}", setting.title(), labels.join(", "));
    actions.maybe(widgets::add_for(ui, button, &hint, proposal.as_ref().map_err(String::as_str)).cloned());
}
