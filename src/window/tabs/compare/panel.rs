//! The Compare tab: a column for each value of one setting.

use egui::{Align, Label, Layout, Ui, vec2};

use super::{KeepColumn, side_by_side::SideBySide};
use crate::{
    base::{Seed, names, numbers::count},
    lab::study::SIDE_BY_SIDE_SEEDS,
    player::SavedPlayer,
    scene::{Name, Rect, theme},
    view::columns::{self, ColumnScales},
    window::{
        panels::setting_row,
        shell::{Actions, FileAction, LiveRun, NamedPlayer, Pick, Proposal, Request, Shell},
        toolkit::{
            canvas, controls,
            style::styled,
            widgets::{self, button, button_for, entry, menu, primary, quiet},
        },
    },
};

const HEAD: f32 = 30.0;
const FOOT: f32 = 30.0;
const VERDICT: f32 = 62.0;

pub fn show(ui: &mut Ui, comparison: Option<&SideBySide>, shell: &Shell, actions: &mut Actions) {
    let run = shell.run();
    widgets::compact(ui);
    let title = comparison.map_or("Compare".into(), |it| format!("{}, side by side", it.proposal.setting.title()));
    widgets::header(ui, &title, |ui| {
        actions.when(button(ui, "Race players", "Two to four players on the same pieces"), Request::LastRace);
        let origin = shell
            .past
            .or(run.map(|run| run.record().progress.step))
            .filter(|step| *step > 0)
            .ok_or("Train a run first");
        let replay = button_for(ui, "Replay history", "Many futures of this generation, each with new luck", origin);
        actions.maybe(replay.map(|origin| Request::Replay { origin, steps: Proposal::LENGTHS[1] }));
        comparison.zip(run).into_iter().for_each(|(comparison, run)| toolbar(ui, comparison, run, actions));
    });
    let Some(comparison) = comparison else { return invitation(ui, run, actions) };
    let method = comparison.study.base.method;
    let steps = comparison.proposal.steps;
    let done = comparison.columns().first().map_or(0, |column| column.population.step);
    let rest = ui.available_rect_before_wrap();
    let (area, foot) = rest.split_top_bottom_at_y(rest.bottom() - VERDICT);

    let mut below = widgets::part(ui, "foot", foot.with_min_y(foot.top() + 8.0));
    below.spacing_mut().item_spacing.y = 1.0;
    let shown = comparison.showings.first().map_or(0, |showing| showing.population.step);
    let progress = match comparison.work.is_busy() {
        true if done < steps => format!(
            "{} {done} of {steps}, with {SIDE_BY_SIDE_SEEDS} seeds for each value. The wells show {} {shown} of the first seed.",
            names::title(method.step),
            method.step
        ),
        true => "Each champion is playing fresh games…".into(),
        false => format!("Stopped after {} {done}.", method.step),
    };
    for sentence in comparison.findings().map_or(&[progress][..], |(_, sentences)| sentences) {
        let style = theme::BODY.sized(theme::BODY.shrunk_to(sentence, foot.width()).size.max(10.0));
        below.add(Label::new(styled(sentence, style)).wrap());
    }

    let name = format!("mean {}", method.measure);
    let scales = ColumnScales::of(comparison.columns(), &name, method.step, steps);
    for (index, place) in columns::places(area, comparison.labels.len()).into_iter().enumerate() {
        ui.push_id(index, |ui| column(ui, place, comparison, index, &scales, actions));
    }
}

fn invitation(ui: &mut Ui, run: Option<&LiveRun>, actions: &mut Actions) {
    ui.add_space(ui.available_height() * 0.3);
    ui.vertical_centered(|ui| {
        let Some(run) = run else { return drop(quiet(ui, "Choose a preset, to compare its settings.")) };
        ui.label(styled(
            "Train several values of one setting side by side, and see which differences are real.",
            theme::BODY.sized(15.0),
        ));
        ui.add_space(8.0);
        for (declared, _) in run.sliders().into_iter().filter_map(|name| run.settings.find(name).ok()) {
            if ui.add_sized(vec2(260.0, 28.0), primary(&format!("Try values of “{}”", declared.title()))).clicked()
            {
                actions.attempt(Proposal::of(declared, run));
            }
        }
        quiet(ui, "For any other setting, click its name on the left, and then the button under the settings.");
    });
}

/// From the right.
fn toolbar(ui: &mut Ui, comparison: &SideBySide, run: &LiveRun, actions: &mut Actions) {
    let proposal = &comparison.proposal;
    let step = comparison.study.base.method.step;
    let finished = comparison.findings().ok_or("It can be saved once it has finished");
    let hint = "A copy of every run, in a folder of your choice. Recent runs, in the File menu, keeps it too";
    actions.maybe(
        button_for(ui, "Save as a study…", hint, finished).map(|_| FileAction::SaveStudy(comparison.folder.clone())),
    );
    if run.record().experiment.method.name != comparison.study.base.method.name {
        return;
    }
    menu(ui, &format!("{} {step}s", proposal.steps), |ui| {
        for steps in Proposal::LENGTHS {
            if entry(ui, format!("{steps} {step}s"), steps == proposal.steps) {
                actions.push(Proposal { steps, ..proposal.clone() });
            }
        }
    });
    let from =
        |origin: Option<u64>| origin.map_or("From the start".into(), |origin| format!("From {step} {}", count(origin)));
    menu(ui, &from(comparison.origin), |ui| {
        let present = proposal.present_generation(run).map(|population| population.step);
        for origin in std::iter::once(None).chain(present.map(Some)) {
            if entry(ui, from(origin), origin == comparison.origin) {
                actions.push(Proposal { from_now: origin.is_some(), ..proposal.clone() });
            }
        }
    });
}

fn column(
    ui: &mut Ui,
    place: Rect,
    comparison: &SideBySide,
    index: usize,
    scales: &ColumnScales,
    actions: &mut Actions,
) {
    let proposal = &comparison.proposal;
    let label = &comparison.labels[index];
    let colour = theme::case(index);
    let (head, rest) = place.split_top_bottom_at_y(place.top() + HEAD);
    let (area, foot) = rest.split_top_bottom_at_y(rest.bottom() - FOOT);
    let mut heading = widgets::part_laid_out(ui, "heading", head, Layout::left_to_right(Align::Center));
    heading.label(styled(label, theme::HEADING.sized(20.0).coloured(colour).shrunk_to(label, head.width() - 50.0)));
    let changed = heading.with_layout(Layout::right_to_left(Align::Center), |ui| {
        let mut value = None;
        ui.menu_button(styled("change", theme::QUIET_TEXT), |ui| {
            ui.horizontal(|ui| {
                ui.label(proposal.setting.title());
                value = setting_row::control(ui, &proposal.setting, &proposal.values[index]);
            });
            value.iter().for_each(|_| ui.close_menu());
        });
        value
    });
    if let Some(value) = changed.inner {
        let mut proposal = proposal.clone();
        actions.attempt(value.map(|value| proposal.values[index] = value).map(|()| proposal));
    }

    let Some((column, showing)) = comparison.columns().get(index).zip(comparison.showings.get(index)) else { return };
    let games: Vec<_> = showing.games.iter().map(|(_, game)| game.playback()).collect();
    let clicked = canvas::clickable(ui, area, 1.0, "column", |scene, room| {
        columns::draw(scene, room, column, &games, scales, colour)
    });
    if let Some(Name::Well(game)) = clicked {
        let (rank, individual) = &showing.population.individuals[showing.games[game].0];
        let name = format!("Rank {} with {} {label}", rank + 1, proposal.setting.title().to_lowercase());
        let saved = SavedPlayer::new(name.clone(), games[game].rules.clone(), individual.player.clone());
        actions.push(Pick::Player(NamedPlayer { name, saved }, Seed::fresh()));
    }
    let keep = ui.put(foot.with_min_y(foot.top() + 7.0), egui::Button::new("Keep as the main run").truncate());
    actions.when(controls::name(keep, &format!("keep {label}")).clicked(), KeepColumn(index));
}
