//! A network that is edited while it plays, and the list of its weights.

use egui::{Label, ScrollArea, Ui, vec2};

use super::bench::{Workbench, WorkbenchAction};
use crate::{
    base::{Error, Seed, numbers::measure},
    game::Move,
    scene::{Font, Name, Style, stage::Stage, theme},
    window::{
        panels::{
            stage::{self, Picture},
            transport,
        },
        shell::{Action, Actions, FileAction, LiveRun, Page, Pick, RunAction, ShelfAction, Tab},
        tabs::watch::WatchTab,
        toolkit::{
            style::styled,
            widgets::{self, button, button_for, only_if, quiet},
        },
    },
};

const ROW: f32 = 36.0;
/// A drag of this many points changes a weight by as much as the largest one.
const FULL_DRAG: f32 = 150.0;

pub fn show(tab: &dyn Tab, bench: &Workbench, mut page: Page) {
    let shell = page.shell;
    if !shell.screen.presenting {
        page.side().card("weights", |ui, actions| weights(ui, bench, actions));
    }
    page.card("stage", |ui, actions| {
        let title = format!("{}: {}", if bench.is_mutation { "A mutation of" } else { "Editing" }, bench.original.name);
        let picture = stage::frame(ui, shell, &title, |ui| toolbar(ui, bench, shell.run(), actions));
        let pointed = network(ui, picture, bench, actions);
        stage::point_at(&bench.game, pointed, actions);
        transport::show(ui, picture, shell, tab, actions, |_, _| ());
    });
}

fn toolbar(ui: &mut Ui, bench: &Workbench, run: Option<&LiveRun>, actions: &mut Actions) {
    if ui.add(widgets::primary("Done")).clicked() {
        let watch = || Pick::Player(bench.edited(), Seed::fresh()).into();
        actions.push(if bench.can_undo() { watch() } else { Action::show::<WatchTab>() });
    }
    let edited = only_if(bench.can_undo(), "There is no edit to take back");
    actions.maybe(button_for(ui, "Undo", "", edited).map(|()| WorkbenchAction::Undo));
    let hint = "Go to the first move on which the two disagree";
    actions.when(button(ui, "First disagreement", hint), WorkbenchAction::FindDisagreement);
    actions.maybe(button(ui, "Pin", "Keep this player as it is now").then(|| ShelfAction::Pin(bench.edited())));
    actions.maybe(button(ui, "Save…", "As a player file").then(|| FileAction::SavePlayer(bench.edited().saved)));
    let fits = run.is_some_and(|run| run.accepts_newcomer(&*bench.player));
    let hint = "It joins the next generation. This is logged, so the run still repeats";
    if button_for(ui, "Put into the population", hint, only_if(fits, "No population on view has players like this one"))
        .is_some()
    {
        actions.push(RunAction::Admit(bench.player.clone()));
        actions.push(Action::tell("It joins the next generation."));
    }
}

/// Returns the move under the pointer.
fn network(ui: &mut Ui, picture: Picture, bench: &Workbench, actions: &mut Actions) -> Option<Move> {
    let mut analysis = bench.game.analysis().clone();
    if let Some(graph) = analysis.view.graph_mut() {
        bench.edits.off.iter().for_each(|&(node, _)| graph.nodes[node].off = true);
    }
    let (response, (pointed, part)) = picture.show(ui, |scene, room| {
        let pointed = Stage { analysis: Some(&analysis), ..bench.game.stage() }.draw(scene, room).pointed;
        let weight = |gene: usize| format!("{}: {:+.3}", bench.names[gene], bench.value(gene));
        match (bench.held, scene.pointed(), &mut scene.tip) {
            (Some((gene, _)), _, tip) => *tip = Some(weight(gene)),
            (None, Some(Name::Edge { gene }), tip) => *tip = Some(weight(gene) + "\nDrag up or down to change it."),
            (None, Some(Name::Node(_)), Some(tip)) => *tip += "\nClick to switch it off or on.",
            _ => {}
        }
        (pointed, scene.pointed())
    });
    let is_down = response.is_pointer_button_down_on();
    match (bench.held, part) {
        (Some(_), _) if !is_down => actions.push(WorkbenchAction::Grab(None)),
        (Some(_), _) => {
            let largest = bench.old.iter().fold(0.2, |most: f32, gene| most.max(gene.abs()));
            let rise = -ui.input(|input| input.pointer.delta().y);
            actions.when(rise != 0.0, WorkbenchAction::Nudge(rise / FULL_DRAG * largest));
        }
        (None, Some(Name::Edge { gene })) if is_down && ui.input(|input| input.pointer.primary_pressed()) => {
            actions.push(WorkbenchAction::Grab(Some(gene)))
        }
        (None, Some(Name::Node(node))) if response.clicked() => {
            let edges = analysis.view.graph_mut().into_iter().flat_map(|graph| &graph.edges);
            let genes: Vec<usize> = edges.filter(|edge| edge.from == node).map(|edge| edge.gene).collect();
            actions.when(!genes.is_empty(), WorkbenchAction::SwitchNode(node, genes));
        }
        _ => {}
    }
    pointed
}

/// The measured fitness, then the changed weights, and then all of them.
fn weights(ui: &mut Ui, bench: &Workbench, actions: &mut Actions) {
    widgets::header(ui, "Fitness", |ui| _ = quiet(ui, format!("in the same {} games", bench.probe.seeds.len())));
    let ink = |[before, after]: [f64; 2]| if after < before { theme::NEGATIVE } else { theme::ACCENT };
    let (text, ink) =
        bench.fitness.answer().map_or(("…".into(), theme::QUIET), |&both| (both.map(measure).join(" → "), ink(both)));
    ui.label(styled(
        &text,
        Style::new(Font::Mono, 22.0, ink.faded(if bench.fitness.is_busy() { 0.6 } else { 1.0 }))
            .shrunk_to(&text, ui.available_width()),
    ));
    let changed = &bench.edits.weights;
    quiet(
        ui,
        if bench.is_mutation {
            "The parent's, then the child's. A switch reverts one change."
        } else {
            "Drag an edge up or down, click a node to switch it off, or type a weight below."
        },
    );
    let sources = bench.edits.off.iter().filter_map(|(_, genes)| bench.names[genes[0]].split(" →").next());
    if !bench.edits.off.is_empty() {
        ui.label(styled(
            format!("Switched off: {}", sources.collect::<Vec<_>>().join(", ")),
            theme::BODY.coloured(theme::ALERT),
        ));
    }
    ui.spacing_mut().item_spacing.y = 0.0;
    ui.spacing_mut().interact_size.y = ROW / 2.0;
    ScrollArea::vertical().auto_shrink(false).show_rows(ui, ROW, changed.len() + 1 + bench.old.len(), |ui, rows| {
        for row in rows {
            ui.allocate_ui(vec2(ui.available_width(), ROW), |ui| {
                ui.set_min_height(ROW);
                match row.checked_sub(changed.len()) {
                    None => weight(ui, bench, changed[row].gene, Some((changed[row].value, changed[row].on)), actions),
                    Some(0) => {
                        ui.add_space(8.0);
                        widgets::section(ui, "Every weight");
                    }
                    Some(later) => weight(ui, bench, later - 1, None, actions),
                }
            });
        }
    });
}

/// `edit` is its new value, and whether that is in force.
fn weight(ui: &mut Ui, bench: &Workbench, gene: usize, edit: Option<(f32, bool)>, actions: &mut Actions) {
    let name = &bench.names[gene];
    let value = edit.map_or(bench.value(gene), |(value, _)| value);
    ui.push_id((gene, edit.is_some()), |ui| {
        let control = |ui: &mut Ui| match edit {
            Some((_, on)) => {
                actions.when(widgets::switch(ui, &format!("{name} switch"), on), WorkbenchAction::Switch(gene))
            }
            None => widgets::field(ui, name, &format!("{value:+.3}")).into_iter().for_each(|text| {
                let typed = text.trim().parse::<f32>().ok().filter(|value| value.is_finite());
                let refusal = || Error::Input(format!("a weight is a number such as -0.25, and `{text}` is not"));
                actions.attempt(typed.map(|value| WorkbenchAction::Set(gene, value)).ok_or_else(refusal));
            }),
        };
        widgets::row(ui, control, |ui| _ = ui.add(Label::new(name).truncate()));
        if let Some((_, on)) = edit {
            let ink = if on { theme::signed(value - bench.old[gene]) } else { theme::QUIET };
            ui.label(styled(format!("{:+.3} to {value:+.3}", bench.old[gene]), theme::FIGURE.coloured(ink)));
        }
    });
}
