//! The leader's network at work, with the buttons that add and remove its nodes.

use egui::{Button, Ui};

use super::{DesignAction, Sample};
use crate::{
    base::numbers::counted,
    learn::Design,
    scene::diagrams,
    settings::{FromValue, Value},
    window::{
        shell::{Actions, LiveRun},
        toolkit::{canvas, controls, widgets},
    },
};

/// More can be typed in a preset, but would not fit the picture.
const MOST_NODES: usize = 32;
const MOST_LAYERS: usize = 3;
/// The fewest with which a new layer changes nobody's play.
const NEW_LAYER: usize = 2;

pub fn show(ui: &mut Ui, run: &LiveRun, sample: Option<&Sample>, actions: &mut Actions) {
    let weights = sample.map(|sample| sample.weights).filter(|weights| *weights > 0);
    widgets::header(ui, "Brain", |ui| _ = weights.map(|weights| widgets::quiet(ui, counted(weights as u64, "weight"))));
    let rest = ui.available_rect_before_wrap();
    let (picture, foot) = rest.split_top_bottom_at_y(rest.bottom() - 26.0);
    if let Some(sample) = sample {
        canvas::show(ui, picture, 1.0, |scene, room| diagrams::draw(scene, room, &sample.brain));
    }
    let ui = &mut widgets::part(ui, "layers", foot.with_min_y(foot.top() + 4.0));
    widgets::compact(ui);
    match run.settings.find(Design::BRAIN) {
        Ok((declared, _)) if !run.record().experiment.leaves_free(declared) => {
            _ = widgets::quiet(ui, "This challenge fixes the brain.")
        }
        Ok((_, layers)) => _ = ui.horizontal(|ui| buttons(ui, &Vec::from_value(layers), actions)),
        Err(_) => _ = widgets::quiet(ui, "This learner has its own way with nodes."),
    }
}

fn buttons(ui: &mut Ui, layers: &[usize], actions: &mut Actions) {
    let mut button = |ui: &mut Ui, text: &str, name: String, is_on: bool, layer: usize, size: usize| {
        let response = controls::name(ui.add_enabled(is_on, Button::new(text)), &name).on_hover_text(&name);
        let sizes =
            layers.iter().take(layer).chain([&size]).chain(layers.iter().skip(layer + 1)).filter(|size| **size > 0);
        actions.when(
            response.clicked(),
            DesignAction::Set(Design::BRAIN, sizes.map(|size| Value::Number(*size as f64)).collect()),
        );
    };
    ui.spacing_mut().item_spacing.x = 4.0;
    for (layer, &size) in layers.iter().enumerate() {
        let is_last = layer + 1 == layers.len();
        button(ui, "−", format!("Remove a node from layer {}", layer + 1), size > 1 || is_last, layer, size - 1);
        ui.label(if layers.len() == 1 { counted(size as u64, "node") } else { size.to_string() });
        button(ui, "+", format!("Add a node to layer {}", layer + 1), size < MOST_NODES, layer, size + 1);
        ui.add_space(8.0);
    }
    button(ui, "+ layer", "Add a layer of nodes".into(), layers.len() < MOST_LAYERS, layers.len(), NEW_LAYER);
}
