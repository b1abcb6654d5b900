//! The run's milestones, newest first. A click goes to the very moment.

use egui::{ScrollArea, Ui};

use crate::{
    base::numbers::count,
    lab::TrainerStatus,
    scene::theme,
    window::{
        shell::{Actions, Pick},
        toolkit::{
            style::styled,
            widgets::{self, link, quiet},
        },
    },
};

const ROW: f32 = 19.0;

pub fn show(ui: &mut Ui, run: &TrainerStatus, revealed: Option<f64>, actions: &mut Actions) {
    let method = run.record.experiment.method;
    let milestones = &run.lineage.tree.milestones;
    let to_come = milestones.iter().rev().take_while(|it| revealed.is_some_and(|step| it.step as f64 > step));
    let listed = milestones.len() - to_come.count();
    widgets::header(ui, "Milestones", |ui| _ = quiet(ui, if listed == 0 { "none yet" } else { "click one to see it" }));
    ui.spacing_mut().item_spacing.y = 1.0;
    ui.spacing_mut().interact_size.y = ROW;
    ScrollArea::vertical().auto_shrink(false).show_rows(ui, ROW, listed, |ui, rows| {
        for milestone in rows.map(|row| milestones[listed - 1 - row]) {
            ui.horizontal(|ui| {
                ui.label(styled(format!("{:>4}", count(milestone.step)), theme::FIGURE));
                let ink = if milestone.is_major() { theme::GOAL } else { theme::QUIET };
                let label = link(ui, &theme::QUIET_TEXT.fit(&milestone.label(), ui.available_width()), ink);
                let label = label.on_hover_text(format!(
                    "{}: {}",
                    run.record.step_title(milestone.step),
                    milestone.sentence(method)
                ));
                actions.when(label.clicked(), Pick::Milestone(milestone));
            });
        }
    });
}
