//! The curves of one run or several.

use std::{ops::Range, sync::Arc};

use super::{
    About, View,
    shot::{Cast, Field, Moment, Notes, Shot, growth, steps_passed},
};
use crate::{
    base::{
        Error, Result, Stop,
        names::{self, Choice},
    },
    behaviour::{HABITS, Habit, Profile},
    choices,
    lab::{Curves, History, Row, RunRecord, lineage::Milestone},
    learn::{Method, StepKind},
    play::{Event, EventKind},
    scene::{Chart, Colour, Flag, Rect, Scene, Series, chart, range, theme},
};

/// Of a long run's minor milestones, only so many of the newest are flagged.
const MOST_MINOR_FLAGS: usize = 200;

pub struct ChartView {
    chart: Chart,
    /// The steps through which its curves grow.
    steps: Range<f64>,
}

impl ChartView {
    /// Its curves grow through the steps that the shot asks for.
    pub(super) fn of(chart: Chart, shot: &Shot) -> Self {
        let end = chart.series.iter().filter_map(|series| series.points.last()).fold(1.0, |end, [x, _]| x.max(end));
        Self { chart, steps: shot.from.unwrap_or(0) as f64..shot.to.map_or(end, |to| end.min(to as f64)) }
    }
}

impl View for ChartView {
    fn about() -> About {
        About {
            text: "The curves of one run or several",
            fields: &[Field::Of, Field::Labels, Field::From, Field::To],
            small_print: false,
        }
    }

    fn prepare(shot: &Shot, cast: &mut Cast, notes: &mut Notes, _: &Stop) -> Result<Self> {
        let names = cast.names(shot)?;
        // Later steps would stretch the axes.
        let shown = |name: &String| {
            let (record, step) = cast.run(name)?;
            record.up_to(shot.to.or(step).unwrap_or(u64::MAX).clamp(1, record.progress.step))
        };
        let runs = names.iter().map(shown).collect::<Result<Vec<_>>>()?;
        let first = runs.first().ok_or_else(|| Error::input("a chart is of run folders"))?;
        // Other learners have other columns, so runs are compared by their scores.
        let options =
            if runs.len() == 1 { ChartOptions::usual(first.experiment.method) } else { ChartOptions::default() };
        let mut chart = Chart { level: None, ..Chart::of_run(first.curves(), options) };
        // A film keeps the best and the mean, and leaves the naming of changes to the `sliders` view.
        chart.series.drain(chart.series.len().min(2)..chart.series.len().min(3));
        chart.series.iter_mut().for_each(|series| series.width *= 0.8);
        chart.marks.iter_mut().for_each(|(_, caption)| caption.clear());
        if let Some((label, series)) = shot.labels.first().zip(chart.series.first_mut()) {
            series.name = format!("{label} {}", series.name).trim_end().into();
        }
        for (index, (record, name)) in runs.iter().zip(cast.titles(&names, &shot.labels)).skip(1).enumerate() {
            chart.overlay(&record.history, options, name, theme::overlay(index));
        }
        notes.heading = format!("{} by {}", chart.title, chart.x_name);
        Ok(Self::of(chart, shot))
    }

    fn play(&mut self, times: Range<f64>, seconds: f64, _: &Stop) -> Result<Vec<Event>> {
        Ok(steps_passed(self.steps.clone(), times, seconds, EventKind::Step))
    }

    fn draw(&self, scene: &mut Scene, room: Rect, moment: &Moment) {
        let room = moment.below_words(scene, room);
        let reached = emath::lerp(self.steps.start..=self.steps.end, growth(moment.share()));
        let tip = |series: &Series| chart::between(&series.points, f64::NEG_INFINITY, reached).pop();
        let so_far =
            Chart { revealed: Some(reached), cursor: self.chart.series.first().and_then(tip), ..self.chart.clone() };
        chart::draw_with_legend(scene, room, &so_far);
    }
}

choices! {
    pub enum Axis as "axis" {
        Steps = "steps",
        Games = "games",
        Seconds = "seconds",
    }
}

impl Axis {
    pub fn of(self, row: &Row) -> f64 {
        match self {
            Self::Steps => row.step as f64,
            Self::Games => row.games as f64,
            Self::Seconds => row.seconds,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ChartOptions {
    pub axis: Axis,
    pub log: bool,
    pub trend: bool,
    /// One of the learner's own columns, in place of best, mean and worst.
    pub column: Option<usize>,
}

impl Default for ChartOptions {
    fn default() -> Self {
        Self { axis: Axis::Steps, log: false, trend: false, column: None }
    }
}

impl ChartOptions {
    pub fn usual(method: &Method) -> Self {
        Self { column: method.charted, ..Self::default() }
    }
}

impl Chart {
    pub fn title_of(method: &Method, options: ChartOptions) -> String {
        let column = options.column.and_then(|column| method.columns.get(column));
        names::title(column.unwrap_or(&method.measure))
            + if method.lower_is_better && column.is_none() { " (lower is better)" } else { "" }
    }

    /// Of the first three curves: the players of a generation, or else the games of a step.
    pub fn spread_names(method: &Method) -> [&'static str; 3] {
        match method.step_kind {
            StepKind::Generation => ["leader", "mean", "worst"],
            StepKind::Practice => ["best game", "mean", "worst game"],
        }
    }

    pub fn of_run(Curves { method, history, benchmark, captions, islands }: Curves, options: ChartOptions) -> Self {
        let column = options.column.and_then(|column| method.columns.get(column));
        let mut chart = Self {
            title: Self::title_of(method, options),
            x_name: if options.axis == Axis::Steps { method.step } else { options.axis.name() }.into(),
            log: options.log,
            ..Self::default()
        };
        let mut add = |name: &str, colour: Colour, width: f32, value: &dyn Fn(&Row) -> f64| {
            chart.series.push(Series { name: name.into(), colour, width, points: points(history, options, value) });
        };
        if column.is_some() {
            add("", theme::ACCENT, 2.0, &|row| headline(row, options));
        } else {
            let [best, mean, worst] = Self::spread_names(method);
            add(best, theme::ACCENT, 2.0, &|row| row.best);
            add(mean, theme::POSITIVE, 2.0, &|row| row.mean);
            add(worst, theme::QUIET, 1.0, &|row| row.worst);
            let middle_half = history.spans().chain(history.rows().rchunks(1).take(1)).map(|span| {
                let (low, high) = range(span.iter().flat_map(|row| <[f64; 2]>::from(row.quartiles)));
                [options.axis.of(&span[0]), chart.height(low), chart.height(high)]
            });
            chart.bands.push((theme::POSITIVE.faded(0.16), middle_half.collect()));
            for island in &islands {
                let (name, column) = (format!("mean on {}", names::capitalised(&island.name)), island.column("mean"));
                chart.add_figure(history, options, name, theme::island(island.id()), |row| row.figure(&column));
            }
            chart.level = benchmark.map(|(name, level)| (chart.height(level), name));
        }
        if options.trend
            && let Some(trend) = history.log_trend(options.column)
        {
            chart.series.push(Series {
                name: "log trend".into(),
                colour: theme::TEXT.faded(0.6),
                width: 1.2,
                points: points(history, options, &trend),
            });
        }
        chart.mark(history, options, captions);
        chart
    }

    fn mark(&mut self, history: &History, options: ChartOptions, captions: Vec<(u64, String)>) {
        for (step, caption) in captions {
            // A change is marked on the last step before it, which is where the slider was moved.
            let x = row_near(history, step - 1).map_or(0.0, |row| options.axis.of(row));
            match self.marks.last_mut() {
                Some((last, text)) if *last == x => *text = caption + " and more",
                _ => self.marks.push((x, caption)),
            }
        }
    }

    /// A curve for each stretch of steps that has the figure. The first has the name.
    fn add_figure(
        &mut self,
        history: &History,
        options: ChartOptions,
        mut name: String,
        colour: Colour,
        figure: impl Fn(&Row) -> Option<f64>,
    ) {
        for rows in history.rows().split(|row| figure(row).is_none()).filter(|rows| !rows.is_empty()) {
            let point = |row: &Arc<Row>| [options.axis.of(row), self.height(figure(row).unwrap_or(0.0))];
            let points = rows.iter().map(point).collect();
            self.series.push(Series { name: std::mem::take(&mut name), colour, width: 2.0, points });
        }
    }

    /// How much of the population descends from each rival.
    pub fn of_shares(record: &RunRecord) -> Self {
        let Curves { method, history, captions, .. } = record.curves();
        let title = "Share of the population, in %".into();
        let mut chart = Self { title, x_name: method.step.into(), heights: Some((0.0, 100.0)), ..Self::default() };
        for (_, rival) in record.experiment.rivals() {
            let (column, colour) = (rival.column(), theme::family(rival.family));
            let percentage = |row: &Row| Some(100.0 * row.figure(&column)?);
            chart.add_figure(history, ChartOptions::default(), rival.name.clone(), colour, percentage);
        }
        let under =
            |series: &Series| (series.colour.faded(0.12), series.points.iter().map(|&[x, y]| [x, 0.0, y]).collect());
        chart.bands = chart.series.iter().map(under).collect();
        chart.mark(history, ChartOptions::default(), captions);
        chart
    }

    /// How the habits of a run's leaders have changed. `leaders` has the step and the profile of each.
    pub fn of_habits(method: &Method, leaders: &[(u64, Profile)]) -> Self {
        let series = |(index, habit): (usize, &Habit)| Series {
            name: habit.way(habit.good_side).into(),
            colour: theme::case(index),
            width: 1.8,
            points: leaders
                .iter()
                .map(|(step, it)| [*step as f64, f64::from(it.0[index] * habit.good_side) + 0.0])
                .collect(),
        };
        Self {
            title: "Habits of the leaders: +1 is always, 0 is by chance, -1 is never".into(),
            x_name: method.step.into(),
            series: HABITS.iter().enumerate().map(series).collect(),
            heights: Some((-1.0, 1.0)),
            ..Self::default()
        }
    }

    /// Adds another run's best and mean, to compare with.
    pub fn overlay(&mut self, history: &History, options: ChartOptions, name: String, colour: Colour) {
        self.series.push(Series {
            name,
            colour,
            width: 1.5,
            points: points(history, options, &|row| headline(row, options)),
        });
        if options.column.is_none() {
            self.series.push(Series {
                name: String::new(),
                colour: colour.faded(0.45),
                width: 1.2,
                points: points(history, options, &|row| row.mean),
            });
        }
    }

    /// Flags each milestone, with its index as the flag's id.
    pub fn flag<'a>(
        &mut self,
        record: &RunRecord,
        options: ChartOptions,
        milestones: impl ExactSizeIterator<Item = &'a Milestone>,
    ) {
        let (rows, islands) = (record.history.rows(), record.islands_so_far());
        let recent = milestones.len().saturating_sub(MOST_MINOR_FLAGS);
        let mut flagged: Vec<_> = milestones.enumerate().filter(|(id, it)| it.is_major() || *id >= recent).collect();
        // The first get the room for their labels.
        flagged.sort_by_key(|(_, milestone)| milestone.discovery.is_none());
        for (id, milestone) in flagged {
            let Some(row) = rows.get(rows.partition_point(|row| row.step < milestone.step)) else { continue };
            let x = if options.axis == Axis::Steps { milestone.step as f64 } else { options.axis.of(row) };
            // What was done to the run has a mark already.
            let label = (milestone.is_major() && !milestone.is_from_outside()).then(|| milestone.label());
            let home = islands.iter().filter(|it| it.id() == milestone.island && options.column.is_none());
            let value =
                home.filter_map(|island| row.figure(&island.column("mean"))).next().unwrap_or(headline(row, options));
            self.flags.push(Flag { id, at: [x, self.height(value)], label });
        }
    }

    pub fn point_at(&mut self, history: &History, options: ChartOptions, step: u64) {
        self.cursor = row_near(history, step).map(|row| [options.axis.of(row), self.height(headline(row, options))]);
    }
}

fn headline(row: &Row, options: ChartOptions) -> f64 {
    options.column.map_or(row.best, |column| row.own.get(column).copied().unwrap_or(0.0))
}

fn points(history: &History, options: ChartOptions, value: &dyn Fn(&Row) -> f64) -> Vec<[f64; 2]> {
    let scale = Chart { log: options.log, ..Chart::default() };
    history.outline(value).into_iter().map(|row| [options.axis.of(row), scale.height(value(row))]).collect()
}

fn row_near(history: &History, step: u64) -> Option<&Row> {
    let mut kept = history.spans().flatten();
    kept.find(|row| row.step >= step).or(history.rows().last()).map(|row| &**row)
}
