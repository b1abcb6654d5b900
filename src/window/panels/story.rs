//! The story so far, newest first, and at a plateau some things to try.

use egui::{Label, ScrollArea, Sense, Ui};

use super::players;
use crate::{
    base::Seed,
    lab::{StoryLine, lineage::MilestoneKind},
    learn::StepKind,
    scene::{face::Mood, theme},
    settings::Value,
    window::{
        shell::{Action, Actions, LiveRun, Pick, Proposal, Request, RunAction, Shell},
        toolkit::{
            style::styled,
            widgets::{self, link, quiet},
        },
    },
};

const FACE: f32 = 26.0;

/// Nothing after the step `revealed` is told.
pub fn show(ui: &mut Ui, shell: &Shell, run: &LiveRun, revealed: Option<f64>, actions: &mut Actions) {
    let record = run.record();
    shell.story.wanted.set(Some(revealed.map_or(u64::MAX, |step| step as u64)));
    let lines = shell.story.lines.answer().map_or(&[][..], Vec::as_slice);
    widgets::header(ui, "The story so far", |ui| _ = quiet(ui, if lines.is_empty() { "" } else { "click a line" }));
    if lines.is_empty() {
        quiet(ui, "Nobody has found anything yet.");
    }
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 5.0;
        for (index, (StoryLine { milestone, text }, looks)) in lines.iter().enumerate() {
            let line = ui.horizontal_top(|ui| {
                players::face(ui, *looks, Mood::Calm, FACE);
                let ink = if milestone.discovery.is_some() { theme::GOAL } else { theme::TEXT };
                ui.vertical(|ui| {
                    ui.spacing_mut().item_spacing.y = 0.0;
                    ui.add(Label::new(styled(text, theme::QUIET_TEXT.coloured(ink))).wrap());
                    ui.label(styled(record.step_title(milestone.step).to_lowercase(), theme::QUIET_TEXT.sized(10.5)));
                });
            });
            let line = ui.interact(line.response.rect, ui.id().with(index), Sense::click());
            if line.on_hover_cursor(egui::CursorIcon::PointingHand).clicked() {
                let has_card = milestone.game.is_none() && record.experiment.method.step_kind == StepKind::Generation;
                let subject = record.subject(&run.status.lineage.tree, milestone);
                actions.push(if has_card {
                    Request::Card(subject)
                } else {
                    Request::Watch(Pick::Milestone(*milestone))
                });
            }
            if milestone.kind == MilestoneKind::Stall && shell.lesson.is_none() {
                things_to_try(ui, run, actions);
            }
        }
    });
}

fn things_to_try(ui: &mut Ui, run: &LiveRun, actions: &mut Actions) {
    let doubled = |name: &str, text: &str| {
        let (declared, value) = run.settings.find(name).ok().filter(|(declared, _)| declared.live)?;
        let value = declared.check(&Value::Number(2.0 * value.number().filter(|number| *number > 0.0)?)).ok()?;
        Some((text.to_owned(), RunAction::Set(declared.name, value).into()))
    };
    let compared = run.sliders().first().and_then(|name| Proposal::of(&run.settings.find(name).ok()?.0, run).ok());
    let ideas: [Option<(String, Action)>; 4] = [
        doubled("mutation_rate", "Mutate twice as often"),
        doubled("population", "Double the population"),
        compared.map(|proposal| (format!("Compare values of “{}”", proposal.setting.title()), proposal.into())),
        Some(("Start again, with new luck".into(), RunAction::Restart(Seed::fresh()).into())),
    ];
    quiet(ui, "It has levelled off. Things to try:");
    for (text, action) in ideas.into_iter().flatten().take(3) {
        actions.when(link(ui, &text, theme::ACCENT).clicked(), action);
    }
}
