//! The run's curves, with the runs that compare with it.

use egui::{Button, PointerButton, Response, Ui, vec2};

use crate::{
    base::{
        files,
        names::{self, Choice},
        numbers::{count, measure},
    },
    behaviour::{HABITS, Profile},
    lab::{Row, RunRecord, TrainerStatus, lineage::Place},
    scene::{
        Chart, Colour, Name, Rect, Scene, Stroke,
        chart::{self, draw_with_legend},
        pos2, theme,
    },
    view::{Axis, ChartOptions},
    window::{
        shell::{
            Action, Actions, ChartSubject, ChartView, Figure, MOST_OVERLAYS, OpenRuns, Page, Pick, Relative, Request,
            RunAction, Shell, ShellAction, Table,
        },
        toolkit::{
            canvas, controls,
            style::styled,
            widgets::{self, entry, link, menu},
        },
    },
};

/// What a tab makes of the chart.
#[derive(Clone, Copy, Default)]
pub struct ChartFocus {
    /// The step on view.
    pub step: Option<u64>,
    /// The step up to which results may be shown.
    pub revealed: Option<f64>,
    /// The steps that the tab shows above the chart, if the two must line up. `Some(None)` is all of them.
    pub shared_zoom: Option<Option<(f64, f64)>>,
    /// Whether a click goes back to a step within this tab, where otherwise it watches that step's leader.
    pub goes_back: bool,
}

impl ChartFocus {
    fn zoom(self, options: ChartOptions) -> Option<Option<(f64, f64)>> {
        self.shared_zoom.filter(|_| options.axis == Axis::Steps)
    }
}

/// The chart of the run on view, with the others that compare with it.
pub fn of_run(Shell { runs, screen, story, .. }: &Shell, focus: ChartFocus) -> Option<Chart> {
    let TrainerStatus { record, lineage, .. } = runs.status()?;
    if screen.chart.subject == ChartSubject::Shares {
        return Some(Chart { revealed: focus.revealed, ..Chart::of_shares(record) });
    }
    if screen.chart.subject == ChartSubject::Habits {
        let leaders = story.habits.answer().map_or(&[][..], Vec::as_slice);
        return Some(Chart { revealed: focus.revealed, ..Chart::of_habits(record.experiment.method, leaders) });
    }
    let options = screen.chart.options;
    let zoom = focus.zoom(options).unwrap_or(screen.chart.zoom);
    let revealed = focus.revealed.filter(|_| options.axis == Axis::Steps && runs.is_alone());
    let mut chart = Chart { zoom, revealed, ..Chart::of_run(record.curves(), options) };
    chart.flag(record, options, lineage.tree.milestones.iter());
    for (relative, colour) in other_branches(runs) {
        chart.overlay(&relative.record.history, options, relative.branch.name.clone(), colour);
    }
    for (index, name) in overlays(runs, record) {
        chart.overlay(&runs.overlays[index].record.history, options, name, theme::overlay(index));
    }
    focus.step.into_iter().for_each(|step| chart.point_at(&record.history, options, step));
    Some(chart)
}

pub fn figure(shell: &Shell, focus: ChartFocus) -> Option<Figure> {
    let (runs, record) = (&shell.runs, shell.runs.record()?);
    if shell.screen.chart.subject == ChartSubject::Habits {
        let heading =
            ["step"].into_iter().chain(HABITS.iter().map(|habit| habit.feature.name())).map(String::from).collect();
        let row = |(step, profile): &(u64, Profile)| {
            [step.to_string()].into_iter().chain(profile.0.map(|it| it.to_string())).collect()
        };
        let rows = [heading].into_iter().chain(shell.story.habits.answer()?.iter().map(row)).collect();
        return Some(Figure { chart: of_run(shell, focus)?, table: Table::Rows(rows) });
    }
    let own = runs.branches.all.iter().find(|relative| relative.current).map(|relative| relative.branch.name.clone());
    let mut all = vec![(own.unwrap_or_else(|| files::short_name(&record.folder)), record.folder.clone())];
    all.extend(other_branches(runs).map(|(other, _)| (other.branch.name.clone(), other.record.folder.clone())));
    all.extend(
        overlays(runs, record).into_iter().map(|(index, name)| (name, runs.overlays[index].record.folder.clone())),
    );
    Some(Figure { chart: of_run(shell, focus)?, table: Table::Runs(all) })
}

fn other_branches(runs: &OpenRuns) -> impl Iterator<Item = (&Relative, Colour)> {
    runs.branches.all.iter().zip((MOST_OVERLAYS..).map(theme::overlay)).filter(|(relative, _)| !relative.current)
}

/// The place and name of each overlay that is drawn.
fn overlays(runs: &OpenRuns, record: &RunRecord) -> Vec<(usize, String)> {
    let drawn = runs.overlays.iter().enumerate().filter(|(_, overlay)| comparable(record, &overlay.record));
    drawn.map(|(index, overlay)| (index, overlay.name.clone())).collect()
}

/// Scores under other rules, or by another learner's measure, would only wreck the scale.
fn comparable(record: &RunRecord, other: &RunRecord) -> bool {
    let (ours, theirs) = (&record.experiment, &other.experiment);
    (ours.method.measure, ours.method.columns) == (theirs.method.measure, theirs.method.columns)
        && ours.rules.plays_like(&theirs.rules)
}

/// Cuts its card from the bottom of the page.
pub fn card(page: &mut Page, focus: ChartFocus) {
    let shell = page.shell;
    if let Some(chart) = page.roomy_run().and_then(|_| of_run(shell, focus)) {
        page.low().card("chart", |ui, actions| show(ui, shell, &chart, focus, actions));
    }
}

fn show(ui: &mut Ui, shell: &Shell, chart: &Chart, focus: ChartFocus, actions: &mut Actions) {
    let (runs, before, goes_back) = (&shell.runs, shell.screen.chart, focus.goes_back);
    let Some(TrainerStatus { record, lineage, .. }) = runs.status() else { return };
    let mut view = before;
    let axis = view.options.axis;
    let note = match view.subject {
        ChartSubject::Scores => None,
        ChartSubject::Habits => Some("of the leaders: +1 is always, 0 is by chance, -1 is never"),
        ChartSubject::Shares => Some("% of the population that descends from each rival"),
    };
    if let Some(note) = note {
        widgets::row(ui, |ui| _ = widgets::quiet(ui, note), |ui| subjects(ui, record, view, actions));
        canvas::show(ui, ui.available_rect_before_wrap(), 1.0, |scene, room| draw_with_legend(scene, room, chart));
        return;
    }
    let mut asked = Actions::default();
    let right = |ui: &mut Ui| {
        choices(ui, record, chart, &mut view);
        branches(ui, runs, shell.past, &mut asked);
    };
    widgets::row(ui, right, |ui| {
        subjects(ui, record, before, actions);
        legend(ui, runs, record, chart, before.options, actions)
    });
    actions.0.append(&mut asked.0);

    let hint = if goes_back { "Click or drag to go back to it." } else { "Click to watch its leader." };
    let (response, (step, flag)) = canvas::show(ui, ui.available_rect_before_wrap(), 1.0, |scene, room| {
        let step = point_out(scene, chart::plot_area(room), chart, record, axis, hint);
        chart::draw(scene, room, chart);
        let flag =
            if let Some(Name::Flag(id)) = scene.pointed() { lineage.tree.milestones.get(id).copied() } else { None };
        if let Some(flag) = flag {
            scene.tip = Some(format!(
                "{}\n{}\nClick to see it.",
                record.step_title(flag.step),
                record.tell(&lineage.tree, &flag)
            ));
        }
        (step, flag)
    });
    let response = controls::name(response, "chart");
    if focus.zoom(view.options).is_none() {
        zoom(&mut view, ui, &response, chart, record.history.rows().last().map_or(0.0, |row| axis.of(row)));
    }
    actions.when(view != before, ShellAction::Chart(view));
    let scrubbed = response.dragged_by(PointerButton::Primary) || (goes_back && response.clicked());
    match (flag.filter(|_| response.clicked()), step, lineage.steps()) {
        (Some(milestone), ..) => actions.push(Pick::Milestone(milestone)),
        (None, Some(step), Some(known)) if scrubbed => {
            actions.push(ShellAction::GoTo(Some(step.clamp(*known.start(), *known.end()))));
            actions.when(!goes_back, Request::Generation);
        }
        (None, Some(step), _) if response.clicked() => actions.push(Pick::Place(Place { step, rank: 0 })),
        _ => {}
    }
}

/// The chart's title, which is also the switch between its subjects.
fn subjects(ui: &mut Ui, record: &RunRecord, view: ChartView, actions: &mut Actions) {
    let scores = Chart::title_of(record.experiment.method, view.options);
    let shares = (view.subject == ChartSubject::Shares || !record.experiment.rivals().is_empty())
        .then_some((ChartSubject::Shares, "Shares"));
    for (subject, title) in
        [(ChartSubject::Scores, &*scores), (ChartSubject::Habits, "Habits")].into_iter().chain(shares)
    {
        let ink = if subject == view.subject { theme::TEXT } else { theme::QUIET };
        let button = Button::new(styled(title, theme::HEADING.coloured(ink))).frame(subject == view.subject);
        ui.spacing_mut().button_padding = vec2(8.0, 2.0);
        actions.when(ui.add(button).clicked(), ShellAction::Chart(ChartView { subject, ..view }));
    }
}

/// From the right: the way on from a past step, and the menu of branches.
fn branches(ui: &mut Ui, runs: &OpenRuns, past: Option<u64>, actions: &mut Actions) {
    if let Some(current) = runs.branches.all.iter().find(|relative| relative.current) {
        menu(ui, &theme::BODY.fit(&current.branch.name, 130.0), |ui| {
            widgets::section(ui, "Branches");
            for Relative { branch, record, current } in &runs.branches.all {
                if entry(ui, &branch.name, *current) && !current {
                    actions.push(Action::open_run(&record.folder));
                }
            }
            ui.set_min_width(260.0);
            widgets::section(ui, "Rename this one");
            let typed = widgets::field(ui, "branch name", &current.branch.name).filter(|name| !name.trim().is_empty());
            typed.into_iter().for_each(|name| actions.push(RunAction::RenameBranch(name)));
        });
    }
    if runs.branches.is_busy() {
        widgets::quiet(ui, "Branching…");
    } else if let Some(step) = past {
        actions.when(ui.button("Back to now").clicked(), ShellAction::GoTo(None));
        let branch = ui.add(widgets::primary(&format!("Branch from {}", count(step))));
        let hint = "Start another future here, without the changes that you made later. This one stays.";
        actions.when(branch.on_hover_text(hint).clicked(), RunAction::Branch(step));
    }
}

fn choices(ui: &mut Ui, record: &RunRecord, chart: &Chart, ChartView { options, zoom, .. }: &mut ChartView) {
    let method = record.experiment.method;
    ui.spacing_mut().item_spacing.x = 12.0;
    ui.spacing_mut().button_padding = egui::vec2(8.0, 2.0);
    ui.spacing_mut().interact_size.y = 22.0;
    menu(ui, &format!("by {}", chart.x_name), |ui| {
        widgets::section(ui, "Across");
        for &axis in Axis::ALL {
            if entry(ui, if axis == Axis::Steps { method.step } else { axis.name() }, axis == options.axis) {
                options.axis = axis;
                *zoom = None;
            }
        }
        widgets::section(ui, "Up");
        for (name, column) in [(&method.measure, None)].into_iter().chain(method.columns.iter().zip((0..).map(Some))) {
            if entry(ui, names::spoken(name), column == options.column) {
                options.column = column;
            }
        }
        widgets::section(ui, "Also");
        options.log ^= entry(ui, "A logarithmic scale", options.log);
        options.trend ^= entry(ui, "The best fit of a + b ln(step)", options.trend);
    });

    if zoom.is_some() && link(ui, "show all", theme::ACCENT).clicked() {
        *zoom = None;
    }
}

fn legend(
    ui: &mut Ui,
    runs: &OpenRuns,
    record: &RunRecord,
    chart: &Chart,
    options: ChartOptions,
    actions: &mut Actions,
) {
    ui.spacing_mut().item_spacing.x = 14.0;
    ui.set_clip_rect(ui.max_rect().expand2(egui::vec2(0.0, 4.0)));

    let overlays = overlays(runs, record);
    let others = overlays.len() + other_branches(runs).count();
    // The names of other runs are links, so they get the room first.
    let has_room = options.column.is_none() && ui.available_width() > 150.0 + 90.0 * others as f32;
    for series in chart.series.iter().take(3).filter(|_| has_room) {
        ui.label(styled(&series.name, theme::QUIET_TEXT.coloured(series.colour)));
    }
    for island in record.islands_so_far().iter().filter(|_| has_room) {
        ui.label(styled(names::capitalised(&island.name), theme::QUIET_TEXT.coloured(theme::island(island.id()))));
    }
    let width = ui.available_width() / others as f32 - 26.0;
    for (Relative { branch, record, .. }, colour) in other_branches(runs) {
        let response = link(ui, &theme::QUIET_TEXT.fit(&branch.name, width + 12.0), colour);
        if response.on_hover_text(format!("{}: click to switch to this branch", branch.name)).clicked() {
            actions.push(Action::open_run(&record.folder));
        }
    }
    for (index, name) in overlays {
        let response = link(ui, &format!("{} ×", theme::QUIET_TEXT.fit(&name, width)), theme::overlay(index));
        let response = response.on_hover_text(format!("{name}: click to take it off the chart"));
        actions.when(response.clicked(), ShellAction::RemoveOverlay(index));
    }
    let note = format!("new games each {}, so the curves can fall", record.experiment.method.step);
    if options.column.is_none() && theme::QUIET_TEXT.measure(&note).x < ui.available_width() {
        ui.label(styled(note, theme::QUIET_TEXT.coloured(theme::QUIET.faded(0.7))));
    }
}

/// Marks and describes the step under the pointer, and returns it.
fn point_out(scene: &mut Scene, plot: Rect, chart: &Chart, record: &RunRecord, axis: Axis, hint: &str) -> Option<u64> {
    let pointer = scene.pointer().filter(|&pointer| plot.expand(8.0).contains(pointer))?;
    let [across, _] = chart.scales(plot);
    let distance = |row: &Row| (axis.of(row) - across.value(pointer.x)).abs();
    let row = record.history.rows().iter().min_by(|a, b| distance(a).total_cmp(&distance(b)))?;
    // A long run keeps the figures of only some steps, but any step can be gone to.
    let step = if axis == Axis::Steps {
        (across.value(pointer.x).round() as u64).clamp(1, record.progress.step)
    } else {
        row.step
    };
    let x = across.place(axis.of(row));
    scene.line([pos2(x, plot.top()), pos2(x, plot.bottom())], Stroke::new(1.0, theme::QUIET.faded(0.5)));
    let [best, mean, worst] = Chart::spread_names(record.experiment.method);
    let common = [(best, row.best), (mean, row.mean), (worst, row.worst), ("champion", row.champion)];
    let values =
        common.into_iter().chain(record.experiment.method.columns.iter().copied().zip(row.own.iter().copied()));
    let values = values.chain(row.named.iter().map(|(name, value)| (name.as_str(), *value)));
    let lines: Vec<String> =
        values.map(|(name, value)| format!("{:<18}{:>9}", names::spoken(name), measure(value))).collect();
    scene.tip = Some(format!("{}\n{}\n{hint}", record.step_title(row.step), lines.join("\n")));
    Some(step)
}

/// The wheel zooms about the pointer, and dragging with another button than the first pans.
fn zoom(view: &mut ChartView, ui: &Ui, response: &Response, chart: &Chart, end: f64) {
    let Some(pointer) = response.hover_pos() else { return };
    let wheel = ui.input(|input| input.smooth_scroll_delta.y);
    let drag = if response.dragged_by(PointerButton::Primary) { 0.0 } else { response.drag_delta().x };
    if wheel == 0.0 && drag == 0.0 {
        return;
    }
    let [across, _] = chart.scales(chart::plot_area(response.rect));
    let (left, right) = across.values.clone().into_inner();
    let span = ((right - left) * (-f64::from(wheel) / 300.0).exp()).max(end / 100.0).max(4.0);
    let start = across.value(pointer.x - drag) - (across.value(pointer.x) - left) * span / (right - left);
    view.zoom = (span < end).then(|| start.clamp(0.0, end - span)).map(|start| (start, start + span));
}
