//! What a chart shows, apart from where.

use super::{
    Colour, Rect, Scale,
    scale::{range, round_numbers, widened},
    theme,
};
use crate::{
    base::names::{self, Choice},
    choices,
    lab::{Curves, History, Row, lineage::Milestone},
    learn::Method,
};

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

#[derive(Clone, Debug, PartialEq)]
pub struct Series {
    pub name: String,
    pub colour: Colour,
    pub width: f32,
    pub points: Vec<[f64; 2]>,
}

/// All heights are as plotted: on a log chart, [`Chart::value`] turns them back.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Chart {
    pub title: String,
    pub x_name: String,
    pub log: bool,
    pub series: Vec<Series>,
    /// Each band's colour, and its (x, low, high).
    pub bands: Vec<(Colour, Vec<[f64; 3]>)>,
    /// Captioned upright lines.
    pub marks: Vec<(f64, String)>,
    /// Oldest first, each on the point of the curve where it happened.
    pub flags: Vec<([f64; 2], Milestone)>,
    /// A captioned level line.
    pub level: Option<(f64, String)>,
    /// The point on view.
    pub cursor: Option<[f64; 2]>,
    /// Nothing to the right of this is drawn, though the axes leave room for it.
    pub revealed: Option<f64>,
    /// The range of x on view, if not all.
    pub zoom: Option<(f64, f64)>,
}

impl Chart {
    pub fn of_run(Curves { method, history, benchmark, captions }: Curves, options: ChartOptions) -> Self {
        let column = options.column.and_then(|column| method.columns.get(column));
        let mut chart = Self {
            title: names::title(column.unwrap_or(&method.measure))
                + if method.lower_is_better && column.is_none() { " (lower is better)" } else { "" },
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
            add("best", theme::ACCENT, 2.0, &|row| row.best);
            add("mean", theme::POSITIVE, 2.0, &|row| row.mean);
            add("worst", theme::QUIET, 1.0, &|row| row.worst);
            let middle_half = history.spans().chain(history.rows().rchunks(1).take(1)).map(|span| {
                let (low, high) = range(span.iter().flat_map(|row| <[f64; 2]>::from(row.quartiles)));
                [options.axis.of(&span[0]), chart.height(low), chart.height(high)]
            });
            chart.bands.push((theme::POSITIVE.faded(0.16), middle_half.collect()));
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
        for (step, caption) in captions {
            // A change is marked on the last step before it, which is where the slider was moved.
            let x = row_near(history, step - 1).map_or(0.0, |row| options.axis.of(row));
            match chart.marks.last_mut() {
                Some((last, text)) if *last == x => *text = caption + " and more",
                _ => chart.marks.push((x, caption)),
            }
        }
        chart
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

    /// Of a long run, only the newest of the minor ones are flagged.
    pub fn flag<'a>(
        &mut self,
        history: &History,
        options: ChartOptions,
        milestones: impl DoubleEndedIterator<Item = &'a Milestone>,
    ) {
        let rows = history.rows();
        for (milestone, _) in
            milestones.rev().zip(0..).filter(|(milestone, newer)| milestone.is_major() || *newer < 200)
        {
            let Some(row) = rows.get(rows.partition_point(|row| row.step < milestone.step)) else { continue };
            let x = if options.axis == Axis::Steps { milestone.step as f64 } else { options.axis.of(row) };
            self.flags.push(([x, self.height(headline(row, options))], *milestone));
        }
        self.flags.reverse();
    }

    pub fn point_at(&mut self, history: &History, options: ChartOptions, step: u64) {
        self.cursor = row_near(history, step).map(|row| [options.axis.of(row), self.height(headline(row, options))]);
    }

    pub fn height(&self, value: f64) -> f64 {
        height(value, self.log)
    }

    pub fn value(&self, height: f64) -> f64 {
        if self.log { height.signum() * (10f64.powf(height.abs()) - 1.0) } else { height }
    }

    /// The ranges of x and of height that hold everything, and on a linear chart, zero.
    fn bounds(&self) -> [(f64, f64); 2] {
        let on_view = |x: f64| self.zoom.is_none_or(|(left, right)| (left..=right).contains(&x));
        let points = || self.series.iter().flat_map(|series| &series.points).filter(|point| on_view(point[0]));
        let open = |(low, high): (f64, f64)| if low < high { (low, high) } else { (low.min(0.0), high.max(0.0) + 1.0) };
        let bands = self
            .bands
            .iter()
            .flat_map(|(_, band)| band)
            .filter(|point| on_view(point[0]))
            .flat_map(|&[_, low, high]| [low, high]);
        let levels = self.level.iter().map(|(level, _)| *level).chain((!self.log).then_some(0.0));
        [
            self.zoom.unwrap_or_else(|| range(points().map(|point| point[0]).chain([0.0, 10.0]))),
            widened(open(range(points().map(|point| point[1]).chain(levels))), bands),
        ]
    }

    /// Across and up the area in which it is plotted.
    pub fn scales(&self, plot: Rect) -> [Scale; 2] {
        let [(left, right), (low, high)] = self.bounds();
        let headroom = (high - low) * 0.04;
        [Scale::new(left..=right, plot.x_range()), Scale::new(low..=high + headroom, plot.bottom()..=plot.top())]
    }

    /// About `count` heights between `low` and `high` whose values are round.
    pub fn ticks(&self, low: f64, high: f64, count: f64) -> Vec<f64> {
        if self.log && high - low > 1.5 {
            let decades = round_numbers(low, high + 0.1, count.min(high - low));
            let heights = decades.into_iter().map(|decade| {
                if decade == 0.0 { 0.0 } else { self.height(decade.signum() * 10f64.powf(decade.abs())) }
            });
            return heights.filter(|height| *height <= high).collect();
        }
        round_numbers(self.value(low), self.value(high), count).into_iter().map(|value| self.height(value)).collect()
    }
}

/// The log scale is one that also holds zero and less.
fn height(value: f64, log: bool) -> f64 {
    if log { value.signum() * (value.abs() + 1.0).log10() } else { value }
}

fn headline(row: &Row, options: ChartOptions) -> f64 {
    options.column.map_or(row.best, |column| row.own.get(column).copied().unwrap_or(0.0))
}

fn points(history: &History, options: ChartOptions, value: &dyn Fn(&Row) -> f64) -> Vec<[f64; 2]> {
    history.outline(value).into_iter().map(|row| [options.axis.of(row), height(value(row), options.log)]).collect()
}

fn row_near(history: &History, step: u64) -> Option<&Row> {
    let mut kept = history.spans().flatten();
    kept.find(|row| row.step >= step).or(history.rows().last()).map(|row| &**row)
}
