//! What a side-by-side experiment is judged by, and its verdict in a sentence.

use super::findings::{Findings, Metric, RunFigure, RunResult, Standing, Verdict};
use crate::{
    base::{Result, numbers::measure},
    choices,
    lab::run::Row,
    learn::Method,
    require,
};

choices! {
    pub enum Criterion as "measure" {
        /// The mean score of the last step.
        Typical = "typical",
        /// The champion's result in fresh games.
        Champion = "champion",
        Diversity = "diversity",
        /// The mean score of the last step, over the champion's in games that it never trained on.
        Flattery = "flattery",
    }
}

impl Criterion {
    pub fn check(self, method: &Method) -> Result<()> {
        let has_diversity = method.diversity.is_some();
        require!(self != Self::Diversity || has_diversity, "the {} learner does not measure diversity", method.name);
        Ok(())
    }

    pub fn metric(self, findings: &Findings) -> Metric {
        fn last(run: &RunResult, value: fn(&Row) -> f64) -> RunFigure {
            RunFigure { value: run.history.rows().last().map_or(0.0, |row| value(row)), ..RunFigure::default() }
        }
        let [champion, training] = &findings.metrics;
        let score = findings.experiments[0].1.method.measure;
        let (name, of): (String, fn(&RunResult) -> RunFigure) = match self {
            Self::Champion => return champion.clone(),
            Self::Typical => (format!("mean {score} at the end"), |run| last(run, |row| row.mean)),
            Self::Diversity => {
                ("diversity at the end".into(), |run| RunFigure { value: run.diversity, ..RunFigure::default() })
            }
            Self::Flattery => (format!("training {score} as a multiple of the champion's on unseen pieces"), |run| {
                last(run, |row| row.mean / row.champion.abs().max(1.0))
            }),
        };
        Metric { name, lower_is_better: self == Self::Typical && training.lower_is_better, of }
    }
}

impl Findings {
    /// Which cases lead by `metric`, and which clearly trail. `labels` has one for each case.
    pub fn sentence(&self, metric: &Metric, labels: &[String]) -> String {
        let standings = self.standings(metric);
        let those = |verdict: Verdict| {
            let shown =
                |(standing, label): (&Standing, &String)| format!("{label} ({})", measure(standing.estimate.mean));
            let found = standings.iter().zip(labels).filter(|(standing, _)| standing.verdict == verdict);
            found.map(shown).collect::<Vec<_>>().join(", ")
        };
        let (first, behind) = if metric.lower_is_better { ("lowest", "higher") } else { ("highest", "lower") };
        let mut sentence = format!("The {} came out {first} with {}.", metric.name, those(Verdict::Best));
        let (worse, close) = (those(Verdict::Worse), those(Verdict::Chance));
        if !worse.is_empty() {
            sentence += &format!(" Clearly {behind}: {worse}.");
        }
        if !close.is_empty() {
            sentence += &format!(" Seeds differ so much that the gap to {close} could be luck.");
        }
        sentence
    }
}
