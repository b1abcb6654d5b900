//! What counts as fit: a slider for each reward, and all of them read back as a sentence.

use egui::{Label, ScrollArea, Ui};

use crate::{
    learn::Judging,
    scene::theme,
    settings::{Category, Declaration},
    window::{
        panels::setting_row,
        shell::{Actions, LiveRun},
        toolkit::{style::styled, widgets},
    },
};

/// One for pieces, for lines, and for each measure of style. The others are shown only while they count.
const USUAL: [&str; 6] =
    ["reward_pieces", "reward_lines", "reward_fours", "penalty_holes", "penalty_height", "reward_side"];

/// Those that decide how far a budget of games goes.
const PACE: [&str; 4] = ["mutation_rate", "mutation_size", "population", "games"];

pub fn show(ui: &mut Ui, run: &LiveRun, actions: &mut Actions) {
    widgets::header(ui, "Rewards", |ui| _ = widgets::quiet(ui, "the fittest have more children"));
    let sentence = match run.record().experiment.method.fights {
        true => "A player is rewarded for each duel that it wins, and for nothing else.".into(),
        false => Judging::of(&run.settings, &run.islands[0].rules).sentence(),
    };
    let counts = |it: &Declaration| run.settings.find(it.name).is_ok_and(|(_, value)| value.number() != Some(0.0));
    let shown: Vec<&Declaration> = run
        .applying()
        .filter(|it| it.category == Category::Fitness && (USUAL.contains(&it.name) || counts(it)))
        .collect();
    ScrollArea::vertical().auto_shrink(false).drag_to_scroll(false).show(ui, |ui| {
        ui.spacing_mut().item_spacing = egui::vec2(14.0, 2.0);
        ui.spacing_mut().interact_size.y = 20.0;
        sliders(ui, run, &shown, actions);
        ui.add_space(3.0);
        ui.add(Label::new(styled(sentence, theme::BODY.coloured(theme::GOAL))).wrap());
        if run.record().experiment.challenge.is_some() {
            widgets::section(ui, "Evolution");
            sliders(ui, run, &Vec::from_iter(run.applying().filter(|it| PACE.contains(&it.name))), actions);
        }
    });
}

fn sliders(ui: &mut Ui, run: &LiveRun, settings: &[&Declaration], actions: &mut Actions) {
    for pair in settings.chunks(2) {
        ui.columns(2, |columns| {
            for (ui, declared) in columns.iter_mut().zip(pair) {
                ui.push_id(declared.name, |ui| setting_row::show(ui, run, declared, false, actions));
            }
        });
    }
}
