//! What runs have shown, case by case. It holds no timings and no paths, so the same runs give the
//! same findings wherever and however they were done.

use std::{collections::BTreeMap, path::PathBuf};

use crate::{
    base::{
        names::Choice,
        numbers::{count, measure},
    },
    choices,
    lab::{
        measure::statistics::{Estimate, pairs},
        run::{Experiment, History, Row, extremes},
    },
    learn::CutOffs,
};

/// A curve keeps the lowest and the highest point of this many stretches.
const CURVE_SPANS: usize = 256;

/// One number for one run, with what [`Estimate::never_negative`] needs to know of it.
#[derive(Clone, Copy, Default)]
pub struct RunFigure {
    pub value: f64,
    pub(super) unit: f64,
    pub(super) survived: f64,
}

fn over_seeds(samples: &[RunFigure]) -> Estimate {
    let values: Vec<f64> = samples.iter().map(|sample| sample.value).collect();
    let mean = |of: fn(&RunFigure) -> f64| samples.iter().map(of).sum::<f64>() / samples.len() as f64;
    let plain = Estimate::of(&values);
    if values.iter().any(|value| *value < 0.0) {
        return plain;
    }
    plain.never_negative(mean(|sample| sample.unit), mean(|sample| sample.survived))
}

/// One finished run.
#[derive(Clone)]
pub struct RunResult {
    /// Its folder's name, if it belongs to no study.
    pub name: Option<String>,
    pub history: History,
    pub champion: RunFigure,
    /// In the last step. 0 if the learner does not measure it.
    pub diversity: f64,
    /// In training, and in the final games.
    pub cut_offs: [CutOffs; 2],
}

impl RunResult {
    /// The mean of the steps' means: the sooner a run learns, the better this is.
    pub fn training(&self) -> RunFigure {
        let games = self.history.rows().last().map_or(1, |row| row.games.max(1));
        RunFigure { value: self.history.overall_mean(), unit: 1.0 / games as f64, survived: 0.0 }
    }
}

/// What a case has a learning curve of.
#[derive(Clone, Copy)]
pub enum Tracked {
    Mean,
    Champion,
}

impl Tracked {
    pub fn of(self, row: &Row) -> f64 {
        match self {
            Self::Mean => row.mean,
            Self::Champion => row.champion,
        }
    }
}

/// Runs that differ only in their seed.
#[derive(Clone)]
pub struct Case {
    pub label: String,
    /// By seed.
    pub runs: BTreeMap<u64, RunResult>,
    curves: [Vec<[f64; 4]>; 2],
}

impl Case {
    /// `rows` has every row of each run.
    pub(super) fn new(label: String, runs: BTreeMap<u64, RunResult>, rows: &[Vec<Row>]) -> Self {
        Self { label, runs, curves: [Tracked::Mean, Tracked::Champion].map(|tracked| curve(rows, tracked)) }
    }

    /// In training, and in the final games.
    pub fn cut_offs(&self) -> [CutOffs; 2] {
        [0, 1].map(|part| self.runs.values().map(|run| run.cut_offs[part]).sum())
    }

    /// Over the steps that all its runs took: the games played by then, the mean, and the ends of its interval.
    pub fn curve(&self, tracked: Tracked) -> &[[f64; 4]] {
        &self.curves[tracked as usize]
    }
}

fn curve(runs: &[Vec<Row>], tracked: Tracked) -> Vec<[f64; 4]> {
    let estimate = |index: usize| {
        let samples = runs.iter().map(|rows| RunFigure { value: tracked.of(&rows[index]), ..RunFigure::default() });
        over_seeds(&samples.collect::<Vec<_>>())
    };
    let steps = runs.iter().map(Vec::len).min().unwrap_or(0);
    let all: Vec<usize> = (0..steps).collect();
    let spans = all.chunks(steps.div_ceil(CURVE_SPANS).max(1));
    let inner = spans.flat_map(|span| extremes(span, |index| estimate(*index).mean).map(|place| &span[place]));
    let mut kept: Vec<usize> = all.first().into_iter().chain(inner).chain(all.last()).copied().collect();
    kept.dedup();
    let point = |index: usize| {
        let games = runs.iter().map(|rows| rows[index].games as f64).sum::<f64>() / runs.len() as f64;
        let estimate = estimate(index);
        let (low, high) = estimate.interval(1).unwrap_or((estimate.mean, estimate.mean));
        [games, estimate.mean, low, high]
    };
    kept.into_iter().map(point).collect()
}

/// One way to put a number on a run.
#[derive(Clone)]
pub struct Metric {
    pub name: String,
    pub lower_is_better: bool,
    pub of: fn(&RunResult) -> RunFigure,
}

impl Metric {
    fn estimate(&self, case: &Case) -> Estimate {
        over_seeds(&case.runs.values().map(self.of).collect::<Vec<_>>())
    }

    /// The one's result less the other's, over the seeds that they have in common.
    fn difference(&self, one: &Case, other: &Case) -> Option<Estimate> {
        let pair = |(seed, run)| Some(((self.of)(run), (self.of)(other.runs.get(seed)?)));
        let (ours, theirs): (Vec<RunFigure>, Vec<RunFigure>) = one.runs.iter().filter_map(pair).unzip();
        let gaps: Vec<f64> = ours.iter().zip(&theirs).map(|(ours, theirs)| ours.value - theirs.value).collect();
        (!gaps.is_empty()).then(|| Estimate::of(&gaps).between(over_seeds(&ours), over_seeds(&theirs)))
    }
}

/// How a case does by one metric.
pub struct Standing<'a> {
    pub case: &'a Case,
    pub values: Vec<f64>,
    pub estimate: Estimate,
    /// The case's result less the best case's, seed by seed. `None` for the best, and with no seed in common.
    pub difference: Option<Estimate>,
    pub verdict: Verdict,
}

choices! {
    pub enum Verdict as "verdict" {
        Alone = "",
        Best = "best mean",
        Worse = "worse",
        Chance = "could be chance",
        TooFewSeeds = "too few seeds in common",
    }
}

#[derive(Clone)]
pub struct Findings {
    pub title: String,
    /// Sentences on what was run.
    pub notes: Vec<String>,
    /// Only those with a finished run.
    pub cases: Vec<Case>,
    /// The two metrics: the champion's result, then the mean over training.
    pub metrics: [Metric; 2],
    /// What the cases have in common, under a name; or for runs of no study, each case in full.
    pub experiments: Vec<(String, Experiment)>,
    /// The runs that a study has yet to finish.
    pub missing: u64,
    /// The folders of those among them that are damaged. No report shows these.
    pub damaged: Vec<PathBuf>,
}

impl Findings {
    /// A sentence on the runs that are missing, if any are.
    pub fn shortfall(&self) -> Option<String> {
        let all = self.missing + self.cases.iter().map(|case| case.runs.len() as u64).sum::<u64>();
        (self.missing > 0)
            .then(|| format!("{}: {} of the {} runs are not finished", self.title, count(self.missing), count(all)))
    }

    /// A sentence for each kind of game that was stopped by its cap.
    pub fn cap_warnings(&self) -> Vec<String> {
        let parts = [("training", "so good players look alike"), ("final", "so results are of shortened games")];
        let said = parts.into_iter().enumerate().filter_map(|(part, (name, effect))| {
            let each = || self.cases.iter().map(|case| case.cut_offs()[part]);
            let CutOffs { games, cut_off } = each().sum();
            let percents = || each().filter_map(CutOffs::share).map(|share| (100.0 * share).round() as u8);
            let (least, most) = percents().min().zip(percents().max())?;
            let by_case = if least < most { format!(" ({least}% to {most}% by case)") } else { String::new() };
            (cut_off > 0)
                .then(|| format!("{} of {} {name} games hit the cap{by_case}, {effect}.", count(cut_off), count(games)))
        });
        said.collect()
    }

    /// The best is picked after the fact, so its leads are judged as some among all pairs of cases.
    pub fn comparisons(&self) -> usize {
        pairs(self.cases.len()).count()
    }

    pub fn standings(&self, metric: &Metric) -> Vec<Standing<'_>> {
        let merit = |case: &Case| metric.estimate(case).mean * if metric.lower_is_better { -1.0 } else { 1.0 };
        let Some(best) = self.cases.iter().rev().max_by(|a, b| merit(a).total_cmp(&merit(b))) else {
            return Vec::new();
        };
        let standings = self.cases.iter().map(|case| {
            let is_best = std::ptr::eq(case, best);
            let difference = metric.difference(case, best).filter(|_| !is_best);
            let verdict = match difference {
                _ if self.cases.len() == 1 => Verdict::Alone,
                _ if is_best => Verdict::Best,
                Some(gap) if gap.is_real(self.comparisons()) && (gap.mean > 0.0) == metric.lower_is_better => {
                    Verdict::Worse
                }
                Some(gap) if gap.samples >= Estimate::FEWEST_TO_JUDGE => Verdict::Chance,
                _ => Verdict::TooFewSeeds,
            };
            let values = case.runs.values().map(|run| (metric.of)(run).value).collect();
            Standing { case, estimate: metric.estimate(case), values, difference, verdict }
        });
        standings.collect()
    }

    /// A heading, then a row for each case.
    pub fn table(&self, metric: &Metric) -> Vec<Vec<String>> {
        let heading = ["case", "runs", &format!("{} (95%)", metric.name), "range", "against the best (95%)", "verdict"];
        let row = |Standing { case, mut values, estimate, difference, verdict }: Standing| {
            values.sort_by(f64::total_cmp);
            let [low, high] = [values[0], values[values.len() - 1]].map(measure);
            let difference = difference.map(|difference| difference.show(self.comparisons())).unwrap_or_default();
            vec![
                case.label.clone(),
                count(estimate.samples),
                estimate.show(1),
                format!("{low} to {high}"),
                difference,
                verdict.name().into(),
            ]
        };
        std::iter::once(heading.map(String::from).into()).chain(self.standings(metric).into_iter().map(row)).collect()
    }
}
