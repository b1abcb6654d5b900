//! What a chart shows, apart from where.

use super::{
    Colour, Rect, Scale,
    scale::{range, round_numbers, widened},
};

#[derive(Clone, Debug, PartialEq)]
pub struct Series {
    pub name: String,
    pub colour: Colour,
    pub width: f32,
    pub points: Vec<[f64; 2]>,
}

/// A dot on a curve.
#[derive(Clone, Debug, PartialEq)]
pub struct Flag {
    /// Its name is `Name::Flag(id)`.
    pub id: usize,
    pub at: [f64; 2],
    /// With one it is larger, and the label is shown if there is room.
    pub label: Option<String>,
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
    /// Oldest first.
    pub flags: Vec<Flag>,
    /// A captioned level line.
    pub level: Option<(f64, String)>,
    /// The point on view.
    pub cursor: Option<[f64; 2]>,
    /// Nothing to the right of this is drawn, though the axes leave room for it.
    pub revealed: Option<f64>,
    /// The range of x on view, if not all.
    pub zoom: Option<(f64, f64)>,
    /// The range of heights, where several charts must share one.
    pub heights: Option<(f64, f64)>,
}

impl Chart {
    /// Each named series with its colour.
    pub fn legend(&self) -> impl Iterator<Item = (&str, Colour)> {
        self.series.iter().map(|series| (series.name.as_str(), series.colour))
    }

    /// The log scale is one that also holds zero and less.
    pub fn height(&self, value: f64) -> f64 {
        if self.log { value.signum() * (value.abs() + 1.0).log10() } else { value }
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
            self.heights.unwrap_or_else(|| widened(open(range(points().map(|point| point[1]).chain(levels))), bands)),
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
