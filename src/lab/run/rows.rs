//! What is kept in memory of a run's rows. It stays small however long the run.

use std::sync::Arc;

use super::Row;
use crate::base::maths;

const MOST_SPANS: u64 = 512;

/// The steps are cut into equal spans. Each keeps its first row, and the rows that hold the minimum and
/// the maximum of each column, so a chart loses no spike. Results come from sums over every row.
#[derive(Clone, Debug, Default)]
pub struct History {
    spans: Vec<Arc<[Arc<Row>]>>,
    even: Vec<Arc<Row>>,
    sums: Sums,
}

/// Over every row, where x is the logarithm of the step.
#[derive(Clone, Debug, Default)]
struct Sums {
    rows: f64,
    mean: f64,
    x: f64,
    xx: f64,
    /// Of y, and of x times y: for the best, then for each of the learner's own columns.
    trends: Vec<(f64, f64)>,
}

impl History {
    pub fn push(&mut self, row: Row) {
        self.sums.add(&row);
        let row = Arc::new(row);
        let stride = row.step.div_ceil(MOST_SPANS).next_power_of_two();
        let place = |span: &[Arc<Row>]| (span[0].step - 1) / stride;

        self.spans.push([row.clone()].into());
        // Only the newest span can have grown, unless the stride has just doubled.
        let settled = if self.spans.len() as u64 > MOST_SPANS + 1 { 0 } else { self.spans.len().saturating_sub(2) };
        let unsettled = self.spans.split_off(settled);
        self.spans.extend(unsettled.chunk_by(|one, next| place(one) == place(next)).map(merge));

        self.even.truncate(settled);
        self.even.extend(self.spans[settled..].iter().map(|span| span[0].clone()));
        if self.even.last().is_some_and(|last| last.step != row.step) {
            self.even.push(row);
        }
    }

    /// Evenly spaced rows, with the first and the newest.
    pub fn rows(&self) -> &[Arc<Row>] {
        &self.even
    }

    /// The rows that each span keeps, in order of step.
    pub fn spans(&self) -> impl Iterator<Item = &[Arc<Row>]> {
        self.spans.iter().map(|span| &**span)
    }

    /// The rows to draw one column's curve through: the first, each span's lowest and highest, and the newest.
    pub fn outline(&self, value: impl Fn(&Row) -> f64) -> Vec<&Row> {
        let inner = self.spans().flat_map(|span| extremes(span, |row| value(row)).map(|index| &span[index]));
        let all = self.even.first().into_iter().chain(inner).chain(self.even.last());
        let mut rows: Vec<&Row> = all.map(|row| &**row).collect();
        rows.dedup_by_key(|row| row.step);
        rows
    }

    /// The mean of every step's mean.
    pub fn overall_mean(&self) -> f64 {
        self.sums.mean / self.sums.rows
    }

    /// The least-squares fit of a + b ln(step) to every step's best, or to one of the learner's own columns.
    pub fn log_trend(&self, column: Option<usize>) -> Option<impl Fn(&Row) -> f64 + use<>> {
        let Sums { rows, x, xx, .. } = self.sums;
        let (y, xy) = *self.sums.trends.get(column.map_or(0, |column| column + 1)).filter(|_| rows >= 3.0)?;
        let slope = (rows * xy - x * y) / (rows * xx - x * x);
        Some(move |row: &Row| y / rows + slope * (maths::ln(row.step as f64) - x / rows))
    }
}

impl Sums {
    fn add(&mut self, row: &Row) {
        let x = maths::ln(row.step as f64);
        self.rows += 1.0;
        self.mean += row.mean;
        self.x += x;
        self.xx += x * x;
        self.trends.resize(row.own.len() + 1, (0.0, 0.0));
        for ((sum, products), y) in self.trends.iter_mut().zip([&row.best].into_iter().chain(&row.own)) {
            *sum += y;
            *products += x * y;
        }
    }
}

fn merge(spans: &[Arc<[Arc<Row>]>]) -> Arc<[Arc<Row>]> {
    if let [only] = spans {
        return only.clone();
    }
    let rows = spans.concat();
    let ends = |column: usize| extremes(&rows, |row| row.values().nth(column).unwrap_or(0.0));
    let mut kept: Vec<usize> = (0..rows[0].values().count()).flat_map(ends).chain([0]).collect();
    kept.sort_unstable();
    kept.dedup();
    kept.into_iter().map(|index| rows[index].clone()).collect()
}

/// The places of the lowest and the highest of some items, the earlier first.
pub fn extremes<T>(items: &[T], value: impl Fn(&T) -> f64) -> [usize; 2] {
    let order = |one: &usize, other: &usize| value(&items[*one]).total_cmp(&value(&items[*other]));
    let lowest = (0..items.len()).min_by(order).unwrap_or(0);
    let highest = (0..items.len()).max_by(order).unwrap_or(0);
    [lowest.min(highest), lowest.max(highest)]
}

#[cfg(test)]
mod tests {
    use super::*;

    fn history(steps: u64, row: impl Fn(u64) -> Row) -> History {
        let mut history = History::default();
        (1..=steps).for_each(|step| history.push(Row { step, ..row(step) }));
        history
    }

    #[test]
    fn a_long_history_stays_small_and_even() {
        let history = history(100_000, |step| Row { best: (step % 97) as f64, ..Row::default() });
        let steps: Vec<u64> = history.rows().iter().map(|row| row.step).collect();
        assert!((256..=514).contains(&steps.len()) && history.spans().flatten().count() < 2_500);
        assert_eq!((steps[0], steps[steps.len() - 1]), (1, 100_000));
        assert!(steps.windows(2).all(|pair| (1..=256).contains(&(pair[1] - pair[0]))));
    }

    #[test]
    fn an_outline_keeps_the_spikes_of_its_column() {
        let history = history(5_000, |step| Row {
            best: if step == 1_234 { 9.0 } else { 0.0 },
            own: vec![if step == 1_236 { -9.0 } else { 0.0 }],
            ..Row::default()
        });
        assert!(history.outline(|row| row.best).iter().any(|row| row.best == 9.0));
        let own = history.outline(|row| row.own[0]);
        assert!(own.iter().any(|row| row.own[0] == -9.0) && own.is_sorted_by_key(|row| row.step));
    }

    #[test]
    fn the_mean_and_the_trend_are_of_every_row() {
        let sawtooth = |step: u64| if step.is_multiple_of(2) { 10.0 } else { 0.0 };
        let history = history(2_000, |step| Row { best: sawtooth(step), mean: sawtooth(step), ..Row::default() });
        assert_eq!(history.overall_mean(), 5.0);
        let fitted = history.log_trend(None).unwrap()(&Row { step: 1_000, ..Row::default() });
        assert!((fitted - 5.0).abs() < 0.1, "{fitted}");
    }
}
