//! The Compare tab: a few values of one setting, or many replays of one generation, trained side by side.

mod panel;
mod replays;
mod side_by_side;

use self::{replays::LiveReplays, side_by_side::SideBySide};
use crate::{
    base::Result,
    lab::study::SIDE_BY_SIDE_SEEDS,
    scene::{Chart, Series, theme},
    view::{ViewKind, shot::Shot},
    window::{
        jobs::Latest,
        live_game::Tick,
        panels::settings,
        shell::{Figure, Page, Proposal, Request, Shell, Tab, TabAction, Table, nothing_to_film, shot_of},
    },
};

#[derive(Default)]
pub struct CompareTab {
    pub comparison: Option<SideBySide>,
    /// While there are any, they are shown in place of the comparison.
    pub replays: Option<LiveReplays>,
}

/// Makes the first seed of this column the run on view.
struct KeepColumn(usize);

impl TabAction for KeepColumn {
    type Tab = CompareTab;

    fn apply(self, tab: &mut CompareTab, shell: &mut Shell) -> Result<()> {
        tab.comparison.iter_mut().for_each(|comparison| comparison.keep(self.0, &mut shell.disk));
        Ok(())
    }
}

impl Tab for CompareTab {
    fn name(&self) -> &'static str {
        "Compare"
    }

    fn show(&self, mut page: Page) {
        let shell = page.shell;
        if let Some((replays, record)) = self.replays.as_ref().zip(shell.runs.record()) {
            return page.card("stage", |ui, actions| replays.show(ui, record.experiment.method.step, actions));
        }
        settings::card(&mut page);
        page.card("stage", |ui, actions| panel::show(ui, self.comparison.as_ref(), shell, actions));
    }

    fn answer(&mut self, request: &Request, shell: &mut Shell) -> Result<()> {
        match (request, shell.runs.status()) {
            (&Request::Replay { origin, steps }, Some(run)) => {
                self.replays = Some(LiveReplays::start(run, origin, steps));
                shell.show::<Self>(true);
            }
            (Request::NewRun, _) => _ = self.replays.take_if(|replays| !std::mem::take(&mut replays.is_branching)),
            (Request::Compare(_), _) => self.replays = None,
            _ => {}
        }
        if let (Request::Compare(proposal), Some(run)) = (request, &shell.runs.current) {
            let name = format!("Comparison of {}", proposal.setting.title().to_lowercase());
            let folder = shell.drafts.begin(&shell.disk.places, &name);
            let earlier = self.comparison.replace(SideBySide::start(proposal.clone(), run, folder)?);
            earlier.into_iter().for_each(|earlier| earlier.replaced(&mut shell.disk));
            shell.show::<Self>(true);
        }
        Ok(())
    }

    fn advance(&mut self, tick: Tick, _: &mut Shell) -> Result<()> {
        self.comparison.iter_mut().try_for_each(|comparison| comparison.advance(tick.seconds))
    }

    fn poll(&mut self, _: f64, shell: &mut Shell) -> Result<()> {
        self.replays.iter_mut().try_for_each(|replays| replays.work.poll()).inspect_err(|_| self.replays = None)?;
        let replays = self.replays.as_ref().map(|replays| &replays.work);
        shell
            .lesson
            .iter_mut()
            .for_each(|it| it.follow_replays(replays.and_then(Latest::answer), replays.is_some_and(Latest::is_busy)));
        let Some(comparison) = &mut self.comparison else { return Ok(()) };
        let polled = comparison.work.poll();
        let findings = comparison.findings().map(|(findings, _)| findings);
        shell
            .lesson
            .iter_mut()
            .for_each(|it| it.follow_comparison(&comparison.proposal, comparison.work.is_busy(), findings));
        polled
    }

    fn is_moving(&self) -> bool {
        self.comparison.is_some()
    }

    fn shot(&self, _: &Shell) -> Result<Shot> {
        let comparison = self.comparison.as_ref().filter(|it| !it.showings.is_empty()).ok_or_else(nothing_to_film)?;
        let typical = comparison.showings.iter().filter_map(|showing| showing.games.get(1).or(showing.games.first()));
        let race = shot_of(ViewKind::Race, typical.map(|(_, game)| game))?;
        let shot = Shot { from: None, labels: comparison.labels.clone(), speed: Some(8.0), ..race };
        Ok(shot.saying(comparison.proposal.setting.title(), "A typical player of each, on the same pieces."))
    }

    fn figure(&self, _: &Shell) -> Option<Figure> {
        let comparison = self.comparison.as_ref().filter(|comparison| !comparison.columns().is_empty());
        self.replays.as_ref().map_or_else(|| comparison.map(figure), LiveReplays::figure)
    }

    fn close(&mut self, _: &mut Shell) -> Result<()> {
        self.comparison.take().map_or(Ok(()), SideBySide::close)
    }
}

/// The columns' curves, on one chart.
fn figure(comparison: &SideBySide) -> Figure {
    let Proposal { setting, values, .. } = &comparison.proposal;
    let method = comparison.study.base.method;
    let title = format!("Mean {} of {SIDE_BY_SIDE_SEEDS} seeds, by {}", method.measure, setting.title().to_lowercase());
    let mut chart = Chart { title, x_name: method.step.into(), ..Chart::default() };
    let mut rows = vec![[setting.name, "step", "mean", "low95", "high95"].map(String::from).into()];
    for (index, column) in comparison.columns().iter().enumerate() {
        let colour = theme::case(index);
        let curve = || column.curve.iter().zip(1u32..).map(|(&[mean, low, high], step)| [step.into(), mean, low, high]);
        let points = curve().map(|[step, mean, ..]| [step, mean]).collect();
        chart.series.push(Series { name: comparison.labels[index].clone(), colour, width: 2.0, points });
        chart.bands.push((colour.faded(0.14), curve().map(|[step, _, low, high]| [step, low, high]).collect()));
        let row = |numbers: [f64; 4]| {
            [values[index].to_string()].into_iter().chain(numbers.map(|it| it.to_string())).collect()
        };
        rows.extend(curve().map(row));
    }
    Figure { chart, table: Table::Rows(rows) }
}
